#!/usr/bin/env bats
# ibaudit on hosts: --hosts, the host.* rules, and the work order.

load ../lib/helper
load ../lib/hosts

@test "--hosts finds a job's rail that is down and its sick trunk, and no fault of others" {
	rails_up 2 4 2
	fabric_ports '*leaf02*/3 cable=none' '*leaf01*/34 cable=2X' '*leaf01*/4 cable=1X' \
		'*leaf03*/33 cable=1X'
	run -2 on_standin ibaudit --hosts 'gpu[02-03]' --json
	assert_equal "$(findings <<<"$output")" $'critical link.trained-low\nwarning host.adapters'
	assert_equal "$(jq -c '[.findings[0].ports[] | .port]' <<<"$output")" '[34,1]'
	assert_contains "$output" "it lacks mlx5_1 on leaf02"
	assert_contains "$output" "ibinfo leaf02 3"
	fabric_ports '*leaf01*/34 cable=4X'
	run -0 on_standin ibaudit --hosts gpu02
	assert_contains "$output" "Checked 1 host, 2 links, 8 trunks"
}

@test "a listed host that is absent is critical, or unknown where it could be hiding" {
	rails 1 4 2 >pod.topo
	run -2 ibaudit --from pod.topo --hosts 'gpu[03-06]'
	assert_contains "$output" "host.missing  gpu[05-06] are not on the fabric"
	sed 's/gpu04 mlx5_./MT4129 ConnectX7 Mellanox Technologies/' pod.topo >nameless.topo
	run -3 ibaudit --from nameless.topo --hosts gpu04
	assert_contains "$output" "gpu04 was not found, but 2 adapters have no host's name"
	rails_up 2 4 1
	run -3 on_standin STANDIN_FAULTS='guid=0x2c903000000c0 drop' ibaudit --hosts gpu08
	assert_contains "$output" "gpu08 was not found, but part of the fabric is silent"
	run -0 on_standin STANDIN_FAULTS='guid=0x2c903000000c0 drop' ibaudit --hosts gpu02
}

@test "a trunk that is down shows beside the other leaves, though they serve other hosts" {
	rails_up 4 4 1
	run -0 on_standin ibaudit --hosts gpu06
	fabric_ports '*leaf02*/35 cable=none'
	run -1 on_standin ibaudit --hosts gpu06 --json
	assert_equal "$(findings <<<"$output")" "warning topo.uplinks"
	run -0 on_standin ibaudit --hosts gpu10
}

@test "hosts that lack the same leaf are one finding, with a port of each" {
	rails 3 4 2 | without 'MF0;leaf04:MQM9700/U1' 'gpu0[5-8] mlx5_1' >pod.topo
	run -1 ibaudit --from pod.topo --json
	assert_equal "$(findings <<<"$output")" "warning host.adapters"
	assert_equal "$(jq -r '[.findings[0].ports[].host] | join(" ")' <<<"$output")" "gpu05 gpu06 gpu07 gpu08"
	assert_contains "$output" "gpu[05-08] each have only 1 adapter on the fabric, while 8 hosts with similar names have 2; they all lack mlx5_1"
	# Hosts of another name may be built otherwise.
	sed -E 's/gpu0([5-8])/store\1/' pod.topo >storage.topo
	run -0 ibaudit --from storage.topo
}

@test "host.adapters on real fabrics" {
	need_real
	run ibaudit --from "$REAL/topo/ndr-topograph.topo" --rule host.adapters --json
	assert_equal "$(jq -c '[.findings[] | [.ports[].host] | unique | length]' <<<"$output")" '[10]'
	run -0 ibaudit --from "$REAL/dbcsv/ndr-a.db_csv" --rule host.adapters
}

@test "a plan or a baseline is held only against the hosts' part of the fabric" {
	rails 2 4 2 >pod.topo
	without 'gpu0[27] mlx5_1' <pod.topo >now.topo
	ibsweep --from pod.topo --format plan | grep -E 'Start|gpu0[1-3]' >part.csv
	run -0 ibaudit --from pod.topo --plan part.csv --hosts 'gpu[01-03]'
	run -0 ibaudit --from now.topo --plan part.csv --hosts gpu01,gpu03
	run -2 ibaudit --from now.topo --plan part.csv --hosts 'gpu[01-03]' --json
	assert_equal "$(findings <<<"$output")" "critical plan.missing"
	run -1 ibaudit --from pod.topo --plan <(grep -v 'gpu03 mlx5_0' part.csv) --hosts gpu03 --json
	assert_equal "$(findings <<<"$output")" "warning plan.extra"
	run -0 ibaudit --from now.topo --baseline pod.topo --hosts gpu01
	run -2 ibaudit --from now.topo --baseline pod.topo --hosts gpu07 --json
	assert_equal "$(findings <<<"$output")" "critical change.lost"
	without 'gpu07 mlx5_.' <pod.topo >off.topo
	run -2 ibaudit --from off.topo --baseline pod.topo --hosts gpu07 --json
	assert_equal "$(findings <<<"$output")" "critical change.lost"
}

@test "the work order has both ends, the serial number and the plan's columns, and no formula" {
	rails_up 1 4 2
	fabric_ports '*leaf02*/3 cable=none' '*leaf01*/2 cable=2X serial=MT2301'
	cat >plan.csv <<-'EOF'
		Rack,StartDevice,StartPort,EndDevice,EndPort,Cable ID
		"A1, top",leaf01,1/1/2,gpu02 mlx5_0,1,=1+1
		A1,leaf02,2,gpu02 mlx5_1,1,C-2
		A2,leaf01,3,gpu03 mlx5_0,1,C-3
		A2,leaf02,3,gpu03 mlx5_1,1,C-4
	EOF
	run -2 on_standin ibaudit --deep --plan plan.csv --hosts 'gpu[02-03]' --skip route --format csv
	assert_equal "${#lines[@]}" 3
	assert_equal "${lines[0]}" severity,rule,node,port,label,peer_node,peer_port,peer_label,serial,action,finding,Rack,Cable\ ID
	assert_contains "${lines[1]}" "critical,plan.missing,leaf02,3,1/2/1,gpu03 mlx5_1,1,,,"
	assert_contains "${lines[1]}" ",A2,C-4"
	assert_contains "${lines[2]}" "critical,link.trained-low,leaf01,2,1/1/2,gpu02 mlx5_0,1,,MT2301"
	assert_contains "${lines[2]}" ",\"A1, top\",'=1+1"
	# The host's other link is healthy, and nobody must be sent to pull it.
	run -1 on_standin ibaudit --hosts gpu03 --format csv
	assert_contains "${lines[1]}" "warning,host.adapters,leaf02,3,1/2/1,,,,,"
	run -3 --separate-stderr ibaudit --from none.snap --format csv
	assert_contains "${lines[1]}" "unknown,"
}

@test "two adapters with one GUID on the hosts' leaf are found without asking for a sweep" {
	rails_up 3 4 1
	# Port 4 of leaf02 answers with the node GUID of gpu07.
	run -2 on_standin STANDIN_FAULTS='guid=0x2c90400000080 attr=0x11 patch=83:0xff:0x70' \
		ibaudit --hosts gpu07 --rule id
	assert_contains "$output" id.duplicate-guid
}

@test "--hosts names the disabled ports that explain what its hosts lack, and no others" {
	rails_up 2 4 2
	fabric_ports '*leaf02*/3 state=disabled' '*leaf03*/35 state=disabled'
	run -1 on_standin ibaudit --hosts gpu03 --json
	assert_equal "$(findings <<<"$output")" "warning link.disabled"
	assert_contains "$output" "gpu03 has only 1 adapter"
	refute_contains "$output" "its cable"
	run -1 on_standin ibaudit --hosts gpu03 --rule host
	assert_contains "$output" "its switch port is disabled"
	run -1 on_standin ibaudit --hosts gpu06 --json
	assert_equal "$(findings <<<"$output")" "warning link.disabled"
	assert_contains "$output" "leaf03 has only 3 uplinks"
	run -0 on_standin ibaudit --hosts gpu02
	assert_contains "$output" "OK: no findings"
}

@test "--hosts gives the journal's reason, and a host that is cut off stays critical" {
	rails_up 2 4 2
	on_standin ibsweep --save before
	on_standin ibportstate leaf02 3 disable --reason 'ticket 7'
	run -0 on_standin ibaudit --hosts gpu03 --json
	assert_equal "$(json '[.findings[] | .severity, .rule]')" '["info","link.disabled"]'
	assert_contains "$output" "ticket 7"
	run -0 on_standin ibaudit --hosts gpu02
	refute_contains "$output" "ticket 7"
	on_standin ibportstate leaf01 3 disable --force --reason 'ticket 8'
	run -2 on_standin ibaudit --hosts gpu03
	assert_contains "$output" "host.missing"
	assert_contains "$output" "ticket 8"
	refute_contains "$output" "its cables"
	run -2 on_standin ibaudit --hosts gpu03 --baseline before
}
