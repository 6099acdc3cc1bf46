#!/usr/bin/env bats
# What people paste: lines behind a margin, grepped lines, many hosts, and the smaller formats.

load ../lib/helper
load ../lib/import

# adapter DEVICE GUID_END [STATE [RATE]], as ibstat prints it.
adapter() {
	local physical=LinkUp guid
	[[ ${3:-} != Down ]] || physical=Polling
	guid=$(printf '0x0002c903%08x' "$2")
	printf "CA '%s'\n\tCA type: MT4129\n\tNumber of ports: 1\n\tHardware version: 0\n" "$1"
	printf '\tNode GUID: %s\n\tPort 1:\n\t\tState: %s\n' "$guid" "${3:-Active}"
	printf '\t\tPhysical state: %s\n\t\tRate: %s\n\t\tBase lid: %s\n' $physical "${4:-400}" "$2"
	printf '\t\tSM lid: 1\n\t\tPort GUID: %s\n\t\tLink layer: InfiniBand\n' "$guid"
}

# gpu01 is healthy, gpu02 has a port down, gpu03 a slow one, and gpu04 has lost an adapter.
write_hosts() {
	{ adapter mlx5_0 10 && adapter mlx5_1 11; } >gpu01
	{ adapter mlx5_0 20 && adapter mlx5_1 21 Down 10; } >gpu02
	{ adapter mlx5_0 30 Active 200 && adapter mlx5_1 31; } >gpu03
	adapter mlx5_0 40 >gpu04
}

faults() { json '[.findings[] | select(.severity != "info") | .message | sub(":.*"; "")] | sort | join(", ")'; }

assert_each_host_checked() {
	run -2 --separate-stderr ibaudit "$@" --ports 2 --expect 400 --json
	assert_equal "$(faults)" "gpu02, gpu03 mlx5_0/1, gpu04"
}

@test "pdsh: hosts stay apart though their lines are mixed" {
	write_hosts
	for host in gpu0?; do awk -v host="$host" '{ print NR, host ": " $0 }' "$host"; done |
		sort -sn | cut -d ' ' -f 2- >mixed
	assert_each_host_checked - <mixed
	assert_contains "$output" "gpu02: 1 of 2 InfiniBand ports Active: gpu02 mlx5_1/1 is Polling"
	assert_equal "$(ports '.host, .lid' --from mixed 'gpu03 mlx5_1')" "gpu03 31"
	sed 's/^/12:00:01 /' mixed >stamped
	assert_each_host_checked stamped
	sed -E 's|^(\w+): |[pod/\1/check] |' mixed >pods
	assert_each_host_checked pods
	ibsweep mixed --save fleet.snap 2>/dev/null
	assert_each_host_checked fleet.snap
}

@test "dshbak and clush -b: a list of hosts may share one answer" {
	write_hosts
	for host in gpu0?; do printf -- '----------------\n%s\n----------------\n' "$host" && cat "$host"; done >dshbak
	assert_each_host_checked dshbak
	{
		printf -- '---------------\ngpu[01,05-06] (3)\n---------------\n' && grep -E 'CA |tate|layer' gpu01
		printf -- '---------------\ngpu02\n---------------\n' && grep -E 'CA |tate|layer' gpu02
	} >clush
	run -2 ibaudit clush --ports 2
	assert_contains "$output" "Checked 8 InfiniBand ports of 4 hosts (gpu[01-02,05-06])"
	assert_contains "$output" "gpu02: 1 of 2"
	printf '%s\n' "gpu[01-02]: CA 'mlx5_0'" 'gpu01: State: Active' 'gpu02: State: Down' \
		'gpu[01-02]: Link layer: InfiniBand' >by-line
	run -2 --separate-stderr ibaudit by-line --ports 1 --json
	assert_equal "$(faults)" gpu02
}

@test "hosts that gave no answer are named" {
	write_hosts
	{
		echo "gpu07: ssh: connect to host gpu07 port 22: No route to host"
		echo "pdsh@head: gpu07: ssh exited with exit code 255"
		printf 'gpu0%s: bash: ibstat: command not found\n' 8 9
		echo "clush: gpu10: command timeout"
		echo "Note: the rest is fine"
		sed 's/^/gpu01: /' gpu01
	} >ticket
	run -3 --separate-stderr ibaudit ticket --ports 2 --json
	assert_equal "$(json '[.. | strings | capture("(?<hosts>\\S+) gave no full answer").hosts] | unique')" \
		'["gpu07","gpu10","gpu[08-09]"]'
	sed 's/^/gpu01: /' gpu01 >alone
	run -0 ibaudit alone --ports 2 --hosts gpu01
	run -3 ibaudit alone --ports 2 --hosts 'gpu[01-03]'
	assert_contains "$output" "gpu[02-03] gave no answer"
}

@test "hosts without names are told apart by their files, or where a device comes again" {
	write_hosts
	assert_each_host_checked gpu0?
	cat gpu01 gpu04 >loop
	run -2 ibaudit loop --ports 2
	assert_contains "$output" "1 of 2 InfiniBand ports Active: 1 missing"
	cat gpu01 gpu01 >twice
	run -0 ibaudit twice --ports 2
	assert_contains "$output" "Checked 2 InfiniBand ports,"
}

@test "what was commented out of a topology stays out" {
	{ sed 's/^/# /' "$SAMPLES/ibnetdiscover-chassis.txt" && cat "$SAMPLES/ibnetdiscover.txt"; } >edited
	assert_equal "$(links --from edited)" "$(links --from "$SAMPLES/ibnetdiscover.txt")"
}

@test "lines without a device's name are ports of their own" {
	write_hosts
	grep -E 'State|Rate|Port 1|layer' gpu02 >grepped
	assert_equal "$(ports '.name, .state, .gbps' --from grepped | sort)" $'null Active 400\nnull Down null'
	run -2 ibaudit grepped --ports 2
	for host in gpu01 gpu02; do grep -E 'State|layer' $host | sed "s/^/$host: /"; done >fleet
	run -2 --separate-stderr ibaudit fleet --ports 2 --json
	assert_equal "$(faults)" gpu02
	tail -n +6 gpu01 >beheaded
	assert_incomplete "lacks its first line" --from beheaded
	{ echo "State: Active" && cat "$SAMPLES/iblinkinfo.txt"; } >ticket
	assert_equal "$(ports .name --from ticket)" "$(ports .name --from "$SAMPLES/iblinkinfo.txt")"
}

@test "the output of a tool that is not read is named" {
	{
		adapter mlx5_0 10
		printf '%s\n' 'sminfo: sm lid 1 sm guid 0x1, activity count 9 priority 0 state 3 SMINFO_MASTER' \
			'[root@gpu01 ~]# mlxreg --get' 'Field Name | Data' '[root@gpu01 ~]# ibstat'
		adapter mlx5_1 11
	} >ticket
	run -0 --separate-stderr ibaudit ticket --json
	assert_equal "$(json .sources)" '[{"name":"ticket","kind":"ibstat"}]'
	assert_equal "$(json '.passed_over[] | "\(.name) \(.reason)"')" "ticket:14 unread output of sminfo
ticket:15 unread output of mlxreg
ticket 2 other lines, from line 14"
	run -0 ibinfo --from ticket
	assert_contains "$output" "passed over ticket:14: unread output of sminfo; and 1 more"
}

@test "ibqueryerrors: counters of both widths, the link, and a cut" {
	local sample=$SAMPLES/ibqueryerrors.txt
	assert_equal "$(ports '.type, .speed, .peer.port' --from "$sample" host-a)" "ca EDR 1"
	run --separate-stderr ibcounters --from "$sample" sw-1 7 --json
	assert_equal "$(json '.ports[0].counters | [.LinkDownedCounter.value, .PortRcvErrors.value]')" "[5,70000]"
	run -1 ibaudit "$sample" --rule counter.saturated
	assert_contains "$output" "SymbolErrorCounter at host-a mlx4_0/1"
	refute_contains "$output" PortRcvErrors
	grep -v 'port 2:' "$sample" >shortened
	assert_incomplete "counted 3 ports with errors, but only 2 are listed" --from shortened
}

@test "rdma link and a grep of sysfs, alone and beside ibstat" {
	assert_equal "$(ports '.name, .port, .link_layer, .state' --from "$SAMPLES/rdma-link.txt")" \
		"mlx4_0 1 InfiniBand Initialize
mlx4_0 2 InfiniBand Down
mlx5_0 1 InfiniBand Active
mlx5_1 1 Ethernet Active"
	assert_equal "$(ports '.name, .state, .width, .speed' --from "$SAMPLES/sysfs-grep.txt")" \
		$'mlx5_0 Active 2X NDR\nmlx5_1 Down null null'
	cat "$SAMPLES"/{rdma-link,ibstat}.txt >both
	assert_equal "$(ports '.name, .guid' --from both)" "$(ports '.name, .guid' --from "$SAMPLES/ibstat.txt")"
}

@test "net_dump: labels, a port that is down, and a far end that is silent" {
	local sample=$SAMPLES/ibdiagnet2.net_dump
	assert_complete --from "$sample"
	assert_equal "$(links --from "$sample")" 'MF0;leaf:MQM9700/U1/1 MF0;spine: "a", b/3 2X HDR
MF0;leaf:MQM9700/U1/34 gpu01 mlx5_0/1 4X NDR'
	assert_equal "$(ports .state --from "$sample" leaf 2)" Down
	sed 's/: DOWN : POLL .*/:INI:LINK UP:5:4x:100:MLNX_RS_271_257_PLR:NO-RTR::::/' "$sample" >silent
	assert_incomplete "its far end gave no answer" --from silent
}

@test "planes, the effective speed, Omni-Path and EFA" {
	{ adapter mlx5_0 10 && adapter smi0 10 Active 100; } >planes
	run -2 ibaudit planes --ports 2
	adapter mlx5_0 10 Active 800 | sed '/Rate/a Effective speed: 600' >effective
	printf '%s\n' "Infiniband device 'mlx5_0' port 1 status:" 'state: 4: ACTIVE' 'phys state: 5: LinkUp' \
		'rate: 800 Gb/sec (4X XDR)' 'link_layer: InfiniBand' >>effective
	assert_equal "$(ports .gbps --from effective)" 600
	adapter hfi1_0 10 >opa
	printf '%s\n' 'hca_id: cloud0' 'transport: unspecified (4)' 'port: 1' 'state: PORT_ACTIVE (4)' \
		'link_layer: InfiniBand' >efa
	for file in opa efa; do run -3 ibaudit $file; done
}

@test "an old ibportstate does not say what its peer is, and a director gives its chassis's GUID" {
	grep -vE '^(Lid|SMLid|LMC|Mkey|Protect)' "$SAMPLES/ibportstate-peer.txt" | sed 's/^Switch //' >old
	assert_equal "$(ports .type --from old | grep -c switch)" 0
	printf '%s\n' 'sysimgguid=0x999' 'switchguid=0x999(100)' 'Switch 8 "S-0000000000000100"' \
		'[1] "S-0000000000000100"[2]' '[2] "S-0000000000000100"[1]' >director
	assert_complete --from director
	assert_equal "$(ports .guid --from director | uniq)" 0x0000000000000100
}

@test "a diff of two outputs is refused, and a diff of something else changes nothing" {
	local option
	write_hosts
	for option in -u -U0 -U99 --normal; do
		diff "$option" gpu01 gpu02 >changes || true
		run -3 ibaudit changes --ports 2
		assert_contains "$output" "no fabric data found"
		assert_contains "$output" "this is a diff"
		cat changes gpu01 >both
		run -3 --separate-stderr ibaudit both --ports 2 --json
		assert_equal "$(json '[.findings[] | select(.severity == "critical")] | length')" 0
		{ diff "$option" <(printf 'a\n\nb\nc\n') <(printf 'a\n\nB\nc\nd\n') || cat gpu01; } >ticket
		run -0 ibaudit ticket --ports 2
	done
}

@test "clush -b: a domain may follow the range of hosts" {
	{ printf '%s\n' --------------- 'gpu[01-02].site,gpu05.site (3)' --------------- && adapter mlx5_0 10; } >folded
	run -0 ibaudit folded --ports 1 --hosts 'gpu[01-02,05]'
	assert_contains "$output" "Checked 3 InfiniBand ports"
	run -3 ibaudit folded --ports 1 --hosts 'gpu[01-03]'
	assert_contains "$output" "gpu03 gave no answer"
}
