#!/usr/bin/env bats
# ibinfo. In the example fabric, 0,1 is leaf-01, and leaf-03 (LID 27) is 0,1,13,5.

load lib/helper

# info FILTER [NAME=VALUE...] -- ARGUMENT...: the filter's value for each port, joined by "/".
info() {
	local filter=$1 settings=()
	while shift && [[ $1 != -- ]]; do settings+=("$1"); done
	on_standin "${settings[@]}" ibinfo --json "${@:2}" | jq -r "[.ports[] | $filter] | join(\"/\")"
}

rate='"\(.width) \(.speed) \(.gbps)"'
place='"\(.name) \(.port)"'

@test "a port has the fixed keys, its rate, its peer and a verdict" {
	example_up
	run -0 on_standin ibinfo --json leaf-03 7
	assert_equal "$(jq -c '.complete, (.ports[] | to_entries[:3] | from_entries)' <<<"$output")" \
		$'true\n{"guid":"0x0002c90300a001b0","name":"leaf-03","port":7}'
	assert_equal "$(jq -c '.ports[] | [.width, .speed, .gbps, .state, .physical_state, .link_layer]' <<<"$output")" \
		'["2X","NDR",200,"Active","LinkUp","InfiniBand"]'
	run -0 on_standin ibinfo leaf-03 7
	assert_contains "$output" "2X NDR (200 Gb/s)"
	assert_contains "$output" "gpu12 mlx5_2/1"
	assert_contains "$output" "trained low: both ends enable 4X NDR"
	assert_equal "$(info "$rate, .state, .physical_state" -- leaf-04 16)" "null null null/Down/Disabled"
	assert_equal "$(info .port -- leaf-04)" "$(seq -s/ 0 16)"
	assert_no_sets
}

@test "-v shows the fields as smpquery reads them, and keys only with -K" {
	local ours theirs pair
	example_up
	ours=$(on_standin ibinfo -v --json -D 0,1,2 | jq '.ports[0].attributes.PortInfo')
	theirs=$(on_standin smpquery -D portinfo 0,1,2 1)
	for pair in LID:Lid MasterSMLID:SMLid LMC:LMC PortState:LinkState NeighborMTU:NeighborMTU \
		SubnetTimeOut:SubnetTimeout GUIDCap:GuidCap LinkWidthActive:LinkWidthActive; do
		assert_equal "$pair $(jq -r ".${pair%:*}" <<<"$ours")" "$pair $(diags_field "${pair#*:}" <<<"$theirs")"
	done
	fabric_ports 'leaf-01 mkey=0x5ec4e7'
	run -0 on_standin ibinfo -v -y 0x5ec4e7 -D 0,1 0
	refute_contains "$output" 5ec4e7
	run -0 on_standin ibinfo -vK -y 0x5ec4e7 -D 0,1 0
	assert_contains "$output" 5ec4e7
}

@test "a name, a LID, a GUID and a route find one port, however the fabric is managed" {
	local target
	# shellcheck disable=SC2086
	find_all() {
		for target in leaf-03 LEAF-03 27 '-L 27' 0x0002c90300a001b0 '-G 0x2c90300a001b0' '-D 0,1,13,5'; do
			assert_equal "$target: $(info "$place, .peer.name" "$@" -- $target 7)" "$target: leaf-03 7/gpu12 mlx5_2"
		done
	}
	# No subnet manager has ever run; one has gone; one is there.
	fabric_up "$SOURCE_DIR/examples/fabric.topo"
	find_all
	fabric_route
	find_all STANDIN_DROP_LID_SMPS=1
	fabric_manage
	find_all STANDIN_DROP_LID_SMPS=1
	assert_equal "$(info "$place, .peer.name" -- 0x0002c90300b00181)" "gpu12 mlx5_2 1/leaf-03"
	assert_equal "$(count_requests class=0x3)" 1
}

@test "a target that cannot be found says why" {
	refused() {
		run -3 --separate-stderr on_standin ibinfo "${@:2}"
		assert_equal "$output" ""
		assert_contains "${stderr?}" "$1"
	}
	example_up
	refused "no node has the name 'leaf-09'" leaf-09
	refused "no node has the LID '99'" 99
	refused "leaf-01 has 16 ports" -D 0,1 17
	refused "NodeInfo at route 0,1,9 got no answer" -D 0,1,9
	refused "must leave by the local port" -D 0,2
	refused "port '1O'" leaf-01 1O
	assert_equal "$(count_requests)" 0
	WIRE_DEAD=0002c90300a001b0 refused "in the part of the fabric that is known" leaf-03
}

@test "a port whose far end is silent is shown, and the answer is incomplete" {
	example_up
	run -3 --separate-stderr on_standin WIRE_DEAD=0002c90300a001b0 ibinfo --json -D 0,1,13 5
	assert_equal "$(jq -c '[.complete, (.ports[] | .gbps, .peer, .verdict)]' <<<"$output")" '[false,400,null,null]'
	assert_contains "$stderr" "spine-01/5: the link is up, but its far end gave no answer"
	run -3 --separate-stderr on_standin STANDIN_FAULTS='attr=0x15 mod=0x80000002 drop' ibinfo --json -D 0,1 2
	assert_equal "$(jq -c '[.complete, (.ports[] | .state, .gbps)]' <<<"$output")" '[false,null,null]'
}

@test "every local adapter is listed, without root, and an odd one hides no other" {
	local devices='STANDIN_DEVICES=mlx5_10@gpu02 mlx5_0,mlx5_0=ethernet,mlx5_2=denied'
	example_up
	assert_equal "$(info '.name, .link_layer, .lid' "$devices" --)" \
		mlx5_0/Ethernet//mlx5_2/InfiniBand/1/mlx5_10/InfiniBand/3
	assert_equal "$(info "$rate" "$devices" -- -C mlx5_2)" "4X NDR 400"
	assert_equal "$(info "$rate" "$devices" -- mlx5_2)" "4X NDR 400"
	assert_equal "$(info .peer.port "$devices" -- mlx5_10)" 2
	assert_equal "$(info .link_layer "$devices" -- mlx5_0)" Ethernet
	run -0 on_standin "$devices" ibinfo
	assert_equal "$(xargs <<<"${lines[0]}")" "NODE PORT STATE PHYSICAL RATE LAYER LID MODEL FIRMWARE"
	run -3 on_standin "$devices" ibinfo -C mlx5_3
	assert_contains "$output" "this host has no mlx5_3"

	run -3 --separate-stderr on_standin STANDIN_DEVICES=mlx5_0,mlx5_1=portless,mlx5_2 ibinfo --json
	assert_equal "$(jq -c '[.complete, .ports[].name]' <<<"$output")" '[false,"mlx5_0","mlx5_2"]'
	assert_contains "$stderr" mlx5_1
}

@test "one port's FEC mode costs one request, though its name costs a sweep" {
	example_up
	run -0 on_standin ibinfo leaf-03 7 --json
	assert_equal "$(json '.ports[0].fec')" "RS(544,514)"
	assert_equal "$(count_requests attr=0x33)" 1
}

@test "-vv shows GeneralInfo, and a node that drops it is asked for no more of it" {
	example_up
	run -0 on_standin ibinfo -vv --json leaf-03
	assert_equal "$(json '.ports[0].attributes | [.GeneralInfoFirmware[], .GeneralInfoHardware.Uptime]')" \
		"[31,2012,1024,86400]"
	assert_equal "$(count_requests attr=0xff17)" 3
	on_standin ibsweep --deep --save deep.snap
	run -0 ibinfo -v --json --from deep.snap 'gpu12 mlx5_2'
	assert_equal "$(json '[.ports[0].attributes.GeneralInfoFirmware[]]')" "[28,40,1000]"
	run -0 on_standin STANDIN_FAULTS='attr=0xff17 drop' ibinfo -vv leaf-03 7
	assert_equal "$(count_requests attr=0xff17)" "$(count_requests attr=0xff17 mod=0x4)"
	run -3 on_standin STANDIN_FAULTS='attr=0xff17 mod=1 drop' ibinfo -vv leaf-03 7
	assert_contains "$output" "GeneralInfoFirmware: no answer"
}
