#!/usr/bin/env bats
# ibportstate beside that of infiniband-diags, and on ibsim without the port model.

load ../lib/helper
# shellcheck source=tests/lib/portstate.bash
source "$BATS_TEST_DIRNAME/../lib/portstate.bash"

# same_query ARGUMENT...
same_query() {
	limited "$DIAGS_65/ibportstate" "$@" >theirs
	on_standin ibportstate "$@" >ours 2>verdict
	assert_no_sets
	grep -q '^LinkState:' theirs
	diff theirs ours || fail "from: ibportstate $*"
}

# both_change ARGUMENT...: each tool starts from the same state.
both_change() {
	fabric_ports
	on_standin "$DIAGS_65/ibportstate" "$@" >theirs
	cp "$WIRE_SETS" their.sets
	fabric_ports
	on_standin ibportstate "$@" >ours 2>verdict
}

# The Sets without what differs on purpose: the LIDs of 0x1234, and LinkDownDefaultState.
comparable() { awk '{ print $1, $2, $3, substr($4, 1, 32) substr($4, 41, 27) substr($4, 69) }' "$1"; }

same_change() {
	both_change "$@"
	diff <(cat theirs && comparable their.sets) <(cat ours && comparable "$WIRE_SETS") ||
		fail "from: ibportstate $*"
}

@test "a query prints what infiniband-diags 65 prints, for each kind of port and address" {
	need_diags_65
	fabric_up "$SOURCE_DIR/examples/fabric.topo" "$SOURCE_DIR/examples/fabric.ports"
	fabric_manage
	fabric_ports 'gpu03* mkey=0x55'
	same_query -D 0,1 2
	assert_contains "$(cat ours)" "Peer PortInfo:"
	assert_contains "$(cat verdict)" "gpu02 mlx5_0/1: Active at 4X NDR (400 Gb/s), at its best"
	same_query -D 0,1 0
	same_query -D 0,1 9
	same_query -D 0,1,13,7 16
	same_query -D 0 1
	same_query -D 0,1,2 1 query
	same_query 25 13
	same_query -L 3 0
	same_query -C ibsim0 -P1 -t 200 25 5
	assert_contains "$(cat ours)" "# MLNX ext Port info:"
	same_query -G 0x2c90300a00190 2
	same_query -G 0x2c90300b00031 1
	same_query 25 3
	same_query -K 25 3
	assert_equal "$(diags_field Mkey <ours)" 0x0000000000000055
	# An answered query succeeds, whatever the verdict.
	same_query 27 7
	assert_contains "$(cat verdict)" "2X NDR (200 Gb/s), trained low"
}

@test "and on XDR and FDR10 links" {
	need_diags_65
	fat_tree_up 4 1 XDR
	fabric_ports 'leaf-00-00/2 supported=..QDR,FDR10' 'node00001* supported=..QDR,FDR10'
	same_query -D 0,1 3
	assert_contains "$(cat ours)" "212.5 Gbps"
	assert_contains "$(cat verdict)" "4X XDR (800 Gb/s)"
	same_query -D 0,1 0
	same_query 1 1
	same_query -D 0,1 2
	assert_contains "$(cat verdict)" "4X FDR10"
	same_change -D 0,1 3 espeed 8
}

@test "a change prints and sends what infiniband-diags 65 does" {
	need_diags_65
	example_up
	same_change -D 0,1 2 on
	same_change -D 0,1 2 down
	same_change -D 0,1 2 speed 1 espeed 7 width 2
	same_change -D 0,1 2 speed 15 espeed 31 width 255 mtu 4 vls 2
	same_change -D 0,1,13,7 16 enable
	same_change -D 0,1,13,7 16 on
	same_change -K -D 0,1,2 1 mkey 0x55 mkeylease 9 mkeyprot 2
	same_change -D 0,1,2 1 lid 3 smlid 1 lmc 0
	both_change -D 0,1 2 disable
	diff theirs ours
	both_change -D 0,1 2 off
	diff theirs ours
	# Theirs shows the reply to the Set, in which the link has not gone down yet.
	both_change -D 0,1 2 reset
	diff <(sed '/^After/q' theirs) <(sed '/^After/q' ours)
	diff <(comparable their.sets) <(comparable "$WIRE_SETS")
	assert_equal "$(diags_field PhysLinkState <ours | paste -sd' ')" "LinkUp Polling"
}

@test "on plain ibsim with OpenSM, a change is read back, and what ibsim ignores is noticed" {
	sim_field() { on_sim smpquery -D portinfo 0,1 2 | diags_field "$1"; }
	fabric_up <(fat_tree 4 1)
	fabric_manage
	run -0 on_sim ibportstate leaf-00-00 2 width 1x
	assert_equal "$(sim_field LinkWidthEnabled)" 1X
	run -0 on_sim ibportstate -G "$(on_sim smpquery -D nodeinfo 0,1 | diags_field PortGuid)" 2 speed EDR
	assert_equal "$(sim_field LinkSpeedExtEnabled)" "25.78125 Gbps"
	run -2 on_sim ibportstate -D 0,1 2 mtu 3
	assert_contains "$output" "NeighborMTU reads $(sim_field NeighborMTU), not 1024"
	run -2 on_sim ibportstate -D 0,1 2 espeed 30
	assert_contains "$output" "the Set was accepted, and LinkSpeedExtEnabled reads EDR"
	run -0 on_sim ibportstate --peer node00001 1 disable
	assert_equal "$(sim_field PhysLinkState)" Disabled
	run -0 on_sim ibportstate --peer node00001 1 enable
	assert_equal "$(sim_field PhysLinkState)" Polling
	assert_equal "$(sim_field Lid)" 0
}

@test "on the wire model, NDR and XDR are named, and a query by LID costs no sweep" {
	local ndr=30:0xff:0x03,60:0x04:0x04,62:0xff:0x8f,63:0x1f:0x0f
	local xdr=30:0xff:0x03,56:0x7f:0x29,60:0x1c:0x1c,62:0xff:0x8f,63:0x1f:0x0f
	fat_tree_up 8 2
	try 0 0 "4X NDR (400 Gb/s)" STANDIN_PORT_MODEL=0 WIRE_PORTINFO=$ndr 2 1
	(($(wire_stat mads) < 20))
	try 0 0 "4X XDR (800 Gb/s)" STANDIN_PORT_MODEL=0 WIRE_PORTINFO=$xdr -D 0,1 2
	run -0 on_wire ibportstate -D 0,1 2 width 1
	assert_sets 1
	(($(wire_stat mads) < 30))
	run -0 on_wire WIRE_LOSS=0.02 ibportstate leaf-01-03 2 disable
	assert_sets 1
	assert_contains "$(on_sim iblinkinfo -l | grep '"  *leaf-01-03"  *[0-9]*  *2\[')" Disabled
}
