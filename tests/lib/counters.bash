# shellcheck shell=bash
# For the tests of counters, the node check and metrics. docs/testing.md describes the functions.
# shellcheck disable=SC2034

# ibsim's names for nodes of examples/fabric.topo. leaf-03 has LID 27, and its port 7 leads to
# gpu12 mlx5_2, which has LID 24.
LEAF3=S-0002c90300a001b0
GPU12=H-0002c90300b00180

# The example's cabling, without its faults.
healthy_up() { fabric_up "$SOURCE_DIR/examples/fabric.topo" && fabric_route; }

# plant NODE PORT COUNTER=VALUE...: in PortCounters, unless the name has an attribute and a dot.
plant() {
	local word
	for word in "${@:3}"; do
		[[ $word == *.* ]] || word=PortCounters.$word
		fabric_console PerformanceSet "\"$1\"[$2]" "$word"
	done
}

# put_bytes OFFSET SIZE VALUE: the stand-in's patch that writes a big-endian number into the data.
put_bytes() {
	local byte patches=()
	for ((byte = 0; byte < $2; byte++)); do
		patches+=("$((64 + $1 + byte)):0xff:$((($3 >> 8 * ($2 - 1 - byte)) & 0xff))")
	done
	local IFS=,
	echo "patch=${patches[*]}"
}

# counter NAME PORT COUNTER [FILTER]: from the JSON in $output.
counter() {
	jq -c --arg name "$1" ".ports[] | select(.name == \$name and .port == $2) | .counters.$3 | ${4:-.value}" \
		<<<"${output?}"
}

# sysfs_device NAME [FILE=VALUE...]: an Active 4X NDR adapter, worded as Linux words it, in the tree
# that this case's programs see as /sys. FILE is relative to the port's folder.
sysfs_device() {
	export STANDIN_SYSFS=$BATS_TEST_TMPDIR/host
	local port=$STANDIN_SYSFS/sys/class/infiniband/$1/ports/1 word
	mkdir -p "$port/counters" "$port/../../device"
	for word in ../../fw_ver=28.41.1000 ../../board_id=MT_0000000838 link_layer=InfiniBand \
		../../device/{current,max}_link_{width=16,'speed=32.0 GT/s PCIe'} \
		'state=4: ACTIVE' 'phys_state=5: LinkUp' 'rate=400 Gb/sec (4X NDR)' "${@:2}"; do
		echo "${word#*=}" >"$port/${word%%=*}"
	done
}

SYSFS_DOWN=('state=1: DOWN' 'phys_state=2: Polling' 'rate=10 Gb/sec (4X SDR)')

need_promtool() {
	PATH=$PATH:$UNPACKED_DIR/promtool/usr/bin
	command -v promtool >/dev/null || skip "promtool is missing; scripts/test unpacks it"
}
