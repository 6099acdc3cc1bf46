#!/usr/bin/env bats
# What the read-only tools have in common.
# shellcheck disable=SC2086

load lib/helper

tools=(ibinfo ibcapdump ibsweep ibaudit ibcounters ibcables ibpath)
questions=('ibinfo leaf-01' 'ibcapdump leaf-01' ibsweep 'ibsweep --format dot' 'ibsweep --save -' ibaudit)
snapshot=$SOURCE_DIR/tests/fabrics/example.snap

# every_tool_shows SPEED GBPS COMMAND...: on a fat tree of 8 links, run through the command.
every_tool_shows() {
	local speed=$1 rate="4X $1 ($2 Gb/s)"
	shift 2
	assert_contains "$("$@" ibinfo)" "$rate"
	assert_contains "$("$@" ibinfo -D 0,1 3)" "$rate"
	assert_contains "$("$@" ibinfo -D 0,1,2)" "at its best"
	assert_contains "$("$@" ibcapdump -D 0,1)" "IsLinkSpeed${speed}Supported"
	assert_contains "$("$@" ibportstate -D 0,1 3 2>&1)" "$rate"
	assert_equal "$("$@" ibsweep | grep -cF "$rate")" 8
	assert_equal "$("$@" ibsweep --format ibnetdiscover | ibsweep --from - | grep -cF "$rate")" 8
	assert_equal "$("$@" ibsweep --save - | ibsweep --from - --format ports | grep -c "4x $speed")" 16
	run -0 "$@" ibaudit --skip sm.master --expect "4x$speed"
	run -2 "$@" ibaudit --expect "12x$speed"
	assert_contains "$output" "at $rate"
}

@test "every tool shows NDR and XDR" {
	local both=62:0xff:0x8f,63:0x1f:0x0f,30:0xff:0x03
	fat_tree_up 4 1
	every_tool_shows NDR 400 on_wire WIRE_PORTINFO=$both,60:0x04:0x04
	every_tool_shows XDR 800 on_wire WIRE_PORTINFO=$both,56:0x7f:0x29,60:0x1c:0x1c
	fat_tree_up 4 1 XDR
	every_tool_shows XDR 800 on_standin
}

@test "help and version go to stdout; bad usage is status 3, with JSON if asked" {
	local tool bad
	for tool in "${tools[@]}"; do
		assert_contains "$($tool --help)" "Usage: $tool"
		assert_contains "$($tool -V)" "$tool (ibdiagkit)"
		for bad in --nonsense -P '-P x' '--window 0' '-t 1s' '-L -G' 'a b c' --json=1 '-z nowhere'; do
			run -3 --separate-stderr $tool --json --from "$snapshot" $bad
			assert_equal "$tool $bad $(jq .complete <<<"$output")" "$tool $bad false"
			assert_contains "${stderr?}" "$tool: "
		done
	done
}

@test "with no usable adapter, each tool says what to try" {
	local question
	for question in ibinfo ibcapdump "${questions[@]}"; do
		run -3 $question
		assert_contains "$output" --from
	done
	example_up
	for question in "${questions[@]}"; do
		run -3 on_standin STANDIN_DEVICES=mlx5_0=denied $question
		assert_contains "$output" "run as root"
		run -3 on_standin STANDIN_DEVICES=mlx5_0=ethernet $question
		assert_contains "$output" "only Ethernet"
	done
}

@test "requests leave by an InfiniBand port that is up, and by the right half of a split one" {
	left_by() {
		on_standin "STANDIN_DEVICES=$1" "${@:2}" >/dev/null 2>&1 || echo "status $?"
		cut -d' ' -f1,2 "$STANDIN_LOG" | sort -u | xargs
	}
	example_up
	fabric_ports '"gpu02 mlx5_0" cable=none'
	assert_equal "$(left_by 'a=ethernet,b=portless,c@gpu02 mlx5_0,d' ibsweep)" "device=d class=0x81"
	assert_equal "$(left_by 'a,b@gpu03 mlx5_0' ibsweep -Cb -P1)" "device=b class=0x81"
	assert_equal "$(left_by a=ethernet,b ibsweep -C a)" "status 3"
	fabric_manage
	assert_equal "$(left_by mlx5_0=gsi,smi0=smi ibsweep -C mlx5_0)" "device=smi0 class=0x81"
	assert_equal "$(left_by mlx5_0=gsi,smi0=smi ibinfo -G 0x0002c90300b00181)" \
		"device=mlx5_0 class=0x3 device=mlx5_0 class=0x4 device=smi0 class=0x81"
}

@test "options may be attached or come last, and override the configuration file" {
	export STANDIN_DEVICES='a,b@gpu02 mlx5_0'
	example_up
	assert_equal "$(on_standin ibinfo 0,1 9 -D -Cb -P1 -t100 --window=1 --json | jq .ports[0].port)" 9
	assert_equal "$(count_requests device=a) $(wire_stat peak)" "0 1"
	printf '# comment\nCA=b\nm_key=0x77\n' >ibdiag.conf
	on_standin ibsweep -z ibdiag.conf >/dev/null
	assert_equal "$(count_requests device=b mkey=0x77)" "$(wire_stat mads)"
	on_standin ibsweep -y 0x78 --config ibdiag.conf --Ca a >/dev/null
	assert_equal "$(count_requests device=a mkey=0x78)" "$(wire_stat mads)"
	run -0 --separate-stderr on_standin STANDIN_FAULTS='nth=1 drop' ibinfo -e -D 0,1 2
	assert_equal "$stderr" "ibinfo: Get of NodeInfo at route 0,1: no usable reply"
}

@test "a name map names nodes everywhere, and its names are targets" {
	local map=(--node-name-map names)
	printf '0x0002c90300a001b0 "rack 3"\n0x2c90300a001b0 "other"\n' >names
	example_up
	run -0 --separate-stderr on_standin ibinfo "${map[@]}" --json 'rack 3' 7
	assert_equal "$(jq -r '.ports[0] | .name + "/" + .description' <<<"$output")" "rack 3/leaf-03"
	assert_contains "$stderr" "names:2:"
	assert_contains "$(on_standin ibinfo "${map[@]}" -D 0,1,13 5)" "rack 3/13"
	assert_equal "$(on_standin ibsweep "${map[@]}" | grep -c '^rack 3')" 11
	assert_contains "$(ibaudit "${map[@]}" --from "$snapshot")" "ibportstate 'rack 3' 7 reset"
	run -3 ibsweep --from "$snapshot" --node-name-map nowhere
}

# describe_as ROUTE TEXT: a fault rule that puts those 64 bytes into the node's description.
describe_as() {
	printf 'attr=0x10 route=%s patch=' "$1"
	printf '%b' "$2" | cat - /dev/zero | od -An -v -tu1 -N64 | xargs -n1 |
		awk '{ printf "%s%d:0xff:%d", (NR > 1 ? "," : ""), 63 + NR, $1 }'
}

@test "any bytes in a description stay text, in every format" {
	local long question
	long=$(printf 'x%.0s' {1..63})
	example_up
	# shellcheck disable=SC1003,SC2016
	STANDIN_FAULTS="$(describe_as 0,1,2 'a"b\\\\ \e[2J\n\xff\xc3\xa9 $(x) %s\\');"
	STANDIN_FAULTS+="$(describe_as 0,1,3 "${long}1");$(describe_as 0,1,4 "${long}2")"
	export STANDIN_FAULTS
	on_standin ibsweep --save snapshot
	for question in 'ibinfo -v 3' 'ibcapdump 3' ibsweep 'ibsweep --format '{ibnetdiscover,ports,dot} 'ibaudit -v --expect 4xXDR'; do
		run on_standin $question
		assert_contains "$output" 'x1b[2J'
		iconv -f UTF-8 -t UTF-8 <<<"$output" >text
		run -1 grep -a $'\e\|^.xff' text
	done
	assert_contains "$(LC_ALL=C ibsweep --from snapshot)" $'\xc3\xa9'
	on_standin ibsweep --json >live.json
	ibsweep --from snapshot --json | diff live.json -
	on_standin ibsweep --format ibnetdiscover | ibsweep --from - --json | jq .nodes | diff <(jq .nodes live.json) -
	assert_equal "$(jq -r '.nodes[0, -2, -1].name' live.json)" \
		$'a"b\\\\ \e[2J\n\\xff\xc3\xa9 $(x) %s\\\n'"${long}1"$'\n'"${long}2"
	! command -v dot >/dev/null || ibsweep --from snapshot --format dot | dot -Tplain >/dev/null
}

@test "output that cannot be written is status 3, and a reader that leaves gets no complaint" {
	local question
	for question in "${questions[@]}" 'ibaudit --json' 'ibinfo --help'; do
		run -3 bash -c "$question --from '$snapshot' >/dev/full"
		assert_contains "$output" "cannot write to standard output: No space left"
	done
	fat_tree 32 4 >topology
	for question in ibsweep 'ibsweep --json' 'ibsweep --format ports' 'ibaudit -v --expect 4xNDR'; do
		# shellcheck disable=SC2086
		run $question --from topology
		run "-$status" bash -c "set -o pipefail; $question --from topology | head -n 1"
		refute_contains "$output" "cannot write"
	done
}

@test "colour and progress appear only on a terminal" {
	command -v script >/dev/null || skip "script(1) is not installed"
	fat_tree_up 8 4
	run -0 on_standin NO_COLOR= TERM=xterm script -qec ibaudit /dev/null </dev/null
	assert_contains "$output" $'\e[32mOK'
	assert_contains "$output" "sweeping: 64 nodes"
	run -0 on_standin NO_COLOR=1 script -qec ibaudit /dev/null </dev/null
	refute_contains "$output" $'\e[32m'
	run -0 on_standin ibaudit
	refute_contains "$output" $'\e'
}

@test "a second value for a question is refused, and a port may be written as reports write it" {
	local snapshot=$SOURCE_DIR/tests/fabrics/example.snap
	run -3 ibcapdump --from "$snapshot" --lacks ndr --lacks hdr
	assert_contains "$output" "--lacks is given twice"
	run -3 ibsweep --from "$snapshot" --save --counters
	[[ ! -e --counters ]]
	run -0 ibinfo --from "$snapshot" leaf-03/7
	assert_equal "$output" "$(ibinfo --from "$snapshot" leaf-03 7)"
}

@test "saving replaces no input, no log behind standard output, and no owner" {
	cp "$SOURCE_DIR/tests/fabrics/example.snap" fabric.snap
	run -3 ibaudit --from fabric.snap --format html --output ./fabric.snap
	cmp fabric.snap "$SOURCE_DIR/tests/fabrics/example.snap"
	run -3 ibaudit --from fabric.snap --json --format prometheus --output -
	echo earlier >log
	ibsweep --from fabric.snap --save /dev/stdout >>log
	assert_equal "$(head -n 1 log)" earlier
	((EUID == 0)) || skip "only root can give a file away"
	chown 1:1 log
	ibsweep --from fabric.snap --save log
	assert_equal "$(stat -c %u:%g log)" 1:1
}

@test "a configuration file's mistakes are named by their line" {
	local snapshot=$SOURCE_DIR/tests/fabrics/example.snap line
	for line in Port=255 timeout=soon MLX_EPI=maybe sa_key=s3cret; do
		printf '# comment\n%s\n' "$line" >ibdiag.conf
		run -3 ibsweep --from "$snapshot" -z ibdiag.conf
		assert_contains "$output" "ibdiag.conf:2: ${line%=*}"
		refute_contains "$output" s3cret
	done
	printf 'Port=1\ntimeout=50\nMLX_EPI=false\nnd_format=x\ncolour=red\n' >ibdiag.conf
	run -0 --separate-stderr ibsweep --from "$snapshot" -z ibdiag.conf --json
	assert_equal "$stderr" "ibsweep: ibdiag.conf:5: unknown setting"
}
