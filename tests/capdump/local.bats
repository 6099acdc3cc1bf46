#!/usr/bin/env bats
# ibcapdump with no target: sysfs, verbs, mlx5 direct verbs and jumbo MADs.

load ../lib/helper
load ../lib/capdump

# Nothing here changes the fabric, so the cases share one.
setup_file() {
	fabric_up <(fat_tree 4 1 XDR)
	export SHARED_FABRIC=$STANDIN_DIR
}

setup() {
	test_begin
	export STANDIN_DIR=$SHARED_FABRIC
}

teardown() { :; }
teardown_file() { fabric_down; }

# host STATUS DEVICES VERBS [NAME=VALUE...] [OPTION...]
host() {
	local status_wanted=$1 settings=("STANDIN_DEVICES=$2" "STANDIN_VERBS=$3")
	shift 3
	while [[ ${1:-} == [A-Z]*=* ]]; do
		settings+=("$1")
		shift
	done
	run "-$status_wanted" --separate-stderr on_standin "${settings[@]}" \
		LD_PRELOAD="$LD_PRELOAD:$BUILD_DIR/tests/verbs-standin.so" ibcapdump --json "$@"
}

expect_masks() { assert_equal "$(masks "${@:2}" <<<"$output")" "$1"; }
expect_note() { assert_contains "$(jq -r '.adapters[0].note' <<<"$output")" "$1"; }

@test "CapabilityMask2 of a local port needs an SMP, and is unknown without one" {
	host 0 mlx5_0 ''
	expect_masks "capmask2=$(printf 0x%04x "$(port_field 0 1 CapabilityMask2)")" capmask2
	host 0 mlx5_0=denied ''
	expect_masks capmask2=null capmask2
	assert_contains "${stderr?}" root
	host 3 mlx5_0=denied '' --has ndr
	expect_json '[.complete, .ports[].has]' '[false,null]'
}

@test "verbs gives the device's flags, and the port's with its own bit 26" {
	need_library VERBS
	host 0 mlx5_0 mlx5_0:device=0x14e17e1c36:port=0x04010000
	expect_masks "verbs-port=0x04010000 device=0x00000014e17e1c36" verbs-port device
	expect_json '[.masks[] | select(.set == "verbs-port" or .set == "device") | .bits[] |
		select(.bit | IN(26, 31, 34, 36)).name]' \
		'["IP_BASED_GIDS","ON_DEMAND_PAGING","RAW_SCATTER_FCS","PCI_WRITE_END_PADDING"]'
	expect_json '.adapters[0].jumbo_mads' false
}

@test "verbs gives CapabilityMask2 without root, unless the kernel leaves it 0" {
	need_library VERBS
	host 0 mlx5_0=denied mlx5_0:port=0xa259e848:port2=0x32
	expect_masks capmask2=0x0032 capmask2
	host 0 mlx5_0=denied mlx5_0:port=0xa259e848:port2=0x32 --has hdr
	host 1 mlx5_0=denied mlx5_0:port=0xa259e848:port2=0x32 --has ndr
	host 3 mlx5_0=denied mlx5_0:port=0xa259e848 --has ndr
}

@test "each adapter has its own flags, RoCE ones too" {
	local devices=a=ethernet,b=ethernet verbs=b:device=0x100000:port=0x10000,a:device=0x120000:port=0x4010000
	need_library VERBS
	host 0 $devices $verbs
	assert_equal "$(jq -r '.masks[] | "\(.name) \(.set) \([.bits[].bit] | join(","))"' <<<"$output")" \
		$'a verbs-port 16,26\na device 17,20\nb verbs-port 16\nb device 20'
	host 0 $devices $verbs --has IBV_DEVICE_XRC
	host 1 $devices $verbs --has IBV_DEVICE_MEM_WINDOW
	expect_json '[.ports[] | .name, .has]' '["a",true,"b",false]'
	host 0 $devices $verbs --has IBV_DEVICE_MEM_WINDOW -C a
}

@test "mlx5: every mask, and no group that the oldest headers lack is asked for" {
	need_library VERBS
	need_library MLX5
	host 0 mlx5_0 mlx5_0:mlx5=0x8d:groups=0xffffffffffffffff
	assert_equal "$(jq -r '.masks[] | select(.set | test("^mlx5")) | "\(.set[5:])=\(.value | sub("0x0*"; ""))"' <<<"$output" | xargs)" \
		"flags=8d comp-mask=3fff cqe-comp=5 sw-parsing=7 qp-types=100 tunnel=13 flow-action=11 dc-odp=2d sig-block-size=1f sig-block-prot=3 sig-t10dif=2 sig-crc=6 crypto=1 crypto-engines=4 crypto-import="
	expect_json '.adapters[0].note' null
	host 3 mlx5_0 mlx5_0:mlx5=0x8d:groups=0xffffffffffffffff --has MLX5DV_CONTEXT_MASK_REG_C0
}

@test "mlx5: only the groups that come back are shown" {
	need_library VERBS
	need_library MLX5
	host 0 mlx5_0 mlx5_0:mlx5=1:groups=0x9
	expect_json '[.masks[].set | select(test("^mlx5"))]' '["mlx5-flags","mlx5-comp-mask","mlx5-cqe-comp","mlx5-tunnel"]'
	host 0 mlx5_0 mlx5_0:mlx5=1:groups=0x9 --has vxlan
	host 1 mlx5_0 mlx5_0:mlx5=1:groups=0x9 --has geneve
	host 3 mlx5_0 mlx5_0:mlx5=1:groups=0x9 --has MLX5DV_SW_PARSING
}

@test "another vendor's device, or a failed mlx5 query, is said so and is no failure" {
	need_library VERBS
	need_library MLX5
	host 0 qedr0 qedr0:device=0x80
	expect_note "not an mlx5 device"
	expect_masks device=0x0000000000000080 device mlx5-flags
	host 0 mlx5_0 mlx5_0:mlx5=1:mlx5-error=5
	expect_note "Input/output error"
	expect_masks "" mlx5-flags
}

@test "a device that verbs cannot open, query or find still shows its ports" {
	local verbs note
	need_library VERBS
	while read -r verbs note; do
		host 0 mlx5_0 "$verbs"
		expect_note "$note"
		expect_json '[.masks[].set | select(IN("capmask", "device"))]' '["capmask"]'
		host 3 mlx5_0 "$verbs" --has xrc
	done <<-END
		mlx5_0:open-error=13 cannot open it: Permission denied
		mlx5_0:query-error=5 Input/output error
		mlx5_1 does not list it
	END
}

@test "jumbo MADs are told by the protocol, or else by the base version" {
	local jumbo='[.adapters[].jumbo_mads]'
	host 0 hfi1_0=denied,mlx5_0=denied '' STANDIN_PROTOCOL=hfi1_0=opa
	expect_json "$jumbo" '[true,null]'
	host 0 mlx5_0=denied '' STANDIN_PROTOCOL=mlx5_0=ib
	expect_json "$jumbo" '[false]'
	host 0 other0 '' STANDIN_FAULTS='attr=0x11 patch=64:0xff:0x80'
	expect_json "$jumbo" '[true]'
	host 0 mlx5_0,roce0=ethernet ''
	expect_json "$jumbo" '[false,false]'
	run -0 on_standin STANDIN_DEVICES=hfi1_0 STANDIN_PROTOCOL=hfi1_0=opa ibcapdump
	assert_contains "$output" "yes: its protocol is opa"
}

@test "a library that was not built in is said so, and is no failure" {
	! { built_with VERBS && built_with MLX5 && built_with PCAP; } || skip "built with every optional library"
	host 0 mlx5_0 mlx5_0:mlx5=1
	expect_json '[.complete, .masks[0].set]' '[true,"capmask"]'
	if ! built_with VERBS; then
		expect_note "built without libibverbs"
	elif ! built_with MLX5; then
		expect_note "built without libmlx5"
	fi
	# Here the library is the whole job.
	built_with PCAP || refused "built without libpcap" --capture file
}

@test "an adapter that the user may not open is shown by its name, from sysfs" {
	run -0 on_standin STANDIN_DEVICES=mlx5_0=denied ibcapdump mlx5_0
	assert_contains "$output" capmask=
}
