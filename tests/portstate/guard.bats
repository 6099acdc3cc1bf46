#!/usr/bin/env bats
# ibportstate's guard, and dry runs.

load ../lib/helper
# shellcheck source=tests/lib/portstate.bash
source "$BATS_TEST_DIRNAME/../lib/portstate.bash"

UNREACHABLE="this host could not reach the port to enable it again"

# Leaves leaf-04 with the uplink from its port 13 to spine-01/7.
one_uplink() { fabric_ports 'leaf-04/14 state=disabled' 'leaf-04/15 cable=none'; }

# Runs the command that the last message offered.
take_advice() {
	local command=${stderr##*: ibportstate }
	# shellcheck disable=SC2086
	try 0 1 Disabled ${command% (--force*}
}

@test "the switch port that faces this host, and an adapter's own port" {
	example_up
	try 2 0 "$UNREACHABLE; disable the near end instead: ibportstate leaf-01 2 disable" 3 1 disable
	assert_equal "$output" ""
	take_advice
	assert_equal "$(states 0,1 2)" Down/Disabled
	try 2 0 "$UNREACHABLE" --peer leaf-01 3 off
	try 2 0 "$UNREACHABLE" 5 0 disable
	try 2 0 "port 0 is the switch's management port" 25 0 disable
	try 2 0 "$UNREACHABLE" --json --peer ibsim0 1 disable
	assert_equal "$(json '[.outcome, .changed, .after.state]')" '["refused",false,"Active"]'
	try 2 0 "$UNREACHABLE, and would lose switch leaf-01" -D 0,1 1 off
	take_advice
	assert_equal "$(local_state)" Disabled
}

@test "a last uplink, from either end" {
	example_up
	one_uplink
	try 2 0 "$UNREACHABLE, and would lose switch leaf-04 and 5 more nodes" leaf-04 13 disable
	refute_contains "$stderr" instead
	try 2 0 "it would cut off switch leaf-04 and 5 more nodes (--force" spine-01 7 disable
	try 0 1 "overridden by --force: it would cut off switch leaf-04" spine-01 7 disable --force
	assert_equal "$(states 0,1,13 7)" Down/Disabled
	try 0 1 "Active at" spine-01 7 enable --wait
	# A reset is no cut: the link comes back by itself.
	try 0 1 "Active at" leaf-04 13 reset --wait
}

@test "the master subnet manager" {
	example_up
	export SIM_HOST='gpu12 mlx5_0'
	try 2 0 "it would cut off the master subnet manager on gpu01 mlx5_0" leaf-01 1 disable
	try 0 1 Disabled leaf-01 2 disable
}

@test "where only the present route crosses the link, another is used" {
	example_up
	try 0 1 "spine-01/1 - leaf-01/13: Disabled" -D 0,1,13 1 disable
	assert_equal "$(sets_logged route) $(wire_stat timeouts)" "0,1,14 0"
	try 0 1 "spine-01/2 - leaf-01/14: Disabled" -D 0,1,14 2 disable
	assert_equal "$(states 0,1,15,3,13 2)" Down/Disabled
	try 0 1 "Active at" spine-01 1 enable --wait
	try 0 1 "Active at" -D 0,1,13 1 reset --wait
	assert_equal "$(sets_logged route)" 0,1,15,3,13
}

@test "what cannot be seen is no proof of another path" {
	example_up
	try 2 0 "its far end is unknown" STANDIN_FAULTS='guid=0x2c90300b00030 drop' leaf-01 2 disable
	# The other way to leaf-04 is through spine-02, which is silent.
	fabric_ports 'leaf-04/14 state=disabled'
	try 2 0 "$UNREACHABLE" STANDIN_FAULTS='guid=0x2c90300a001e0 drop' leaf-04 13 disable
	try 2 0 "did not say whether it is the master subnet manager" \
		STANDIN_FAULTS='guid=0x2c90300b00030 attr=0x15 drop' leaf-01 2 disable
	try 0 1 Disabled leaf-04 13 disable
	try 0 1 Disabled leaf-01 9 disable
}

@test "a forced cut of the only way to a port is confirmed from the near end" {
	example_up
	try 0 1 "the near end shows that the link is down" --json --force 3 1 disable
	assert_contains "$stderr" "overridden by --force: $UNREACHABLE"
	assert_equal "$(json '[.outcome, .changed, .after.state]')" '["done",true,null]'
	assert_equal "$(states 0,1 2)" Down/Polling
	try 2 1 "the port stays Active" STANDIN_FAULTS='method=2 drop' --force 25 1 disable
	try 0 1 "the near end shows that the link is down" --force 25 1 disable
	assert_equal "$(states 0 1)" Down/Polling
}

@test "a width or speed that leaves the two ends nothing in common" {
	example_up
	fabric_ports 'gpu02* enabled=4X' 'gpu04* mkey=1 protect=2'
	try 2 0 "the link to gpu02 mlx5_0/1 would be lost: that end enables 4X" 25 2 width 1x
	try 2 0 "nothing in common" 25 2 width 16 reset
	try 2 0 "would fall to 4X SDR" 25 5 speed NDR reset --wait
	try 0 1 "4X HDR (200 Gb/s)" 25 5 speed HDR,NDR reset --wait
	try 2 0 "that its far end enables are unknown" 25 4 width 1x
	try 0 1 "" 25 4 width 4x
	# This cable carries only 2X. The switch's end can be put right afterwards.
	try 2 0 "could not reach the port; set it on leaf-03/7 instead" "gpu12 mlx5_2" 1 width 4x reset
	try 0 1 Polling leaf-03 7 width 4x reset
	# The setting waits, and it is the reset that would lose the link.
	try 0 1 "overridden by --force" 25 2 width 1x --force
	try 2 0 "nothing in common" 25 2 reset
	try 2 0 "nothing in common" 3 1 reset
	try 0 1 "Active at 4X" 25 2 width all reset --wait
}

@test "a dry run shows each field and each loss, and sends no Set" {
	example_up
	one_uplink
	try 0 0 "" --dry-run 25 2 speed HDR mtu 2048 reset --wait
	assert_equal "$output" "leaf-01/2 - gpu02 mlx5_0/1: planned (dry run)
  would change PortPhysicalState: LinkUp -> Polling
  would change LinkSpeedEnabled: SDR, DDR, QDR -> SDR
  would change NeighborMTU: 4096 -> 2048
  would change LinkSpeedExtEnabled: FDR, EDR, HDR, NDR -> HDR"
	try 0 0 "" --dry-run 25 2 disable
	assert_contains "$output" "would cut off gpu02 mlx5_0"
	try 2 0 "it would cut off switch leaf-04" --dry-run spine-01 7 disable
	assert_equal "$(grep -c 'would cut off' <<<"$output")" 6
	try 0 0 "" --dry-run --force --json spine-01 7 disable
	assert_equal "$(json '[.outcome, .changed, .cut_off[0].name]')" '["planned",false,"leaf-04"]'
	try 0 0 "" --dry-run -D 0 1 disable
	assert_contains "$output" "would cut off switch spine-02"
	[[ ! -e $IBDIAGKIT_JOURNAL ]]
}

@test "a dry run and a query work on a snapshot and on topology text, with no adapter" {
	local file
	example_up
	one_uplink
	ibsweep --save snapshot >/dev/null
	ibnetdiscover >topology
	ibportstate 25 2 >live
	fabric_down
	for file in snapshot topology; do
		try 0 0 "" --from $file --dry-run leaf-01 2 disable
		assert_contains "$output" "would cut off gpu02 mlx5_0"
		try 2 0 "$UNREACHABLE" --from $file --dry-run -D 0,1 1 disable
		try 2 0 "ibportstate leaf-01 2 disable" --from $file --dry-run 3 1 disable
		try 2 0 "it would cut off switch leaf-04" --from $file --dry-run spine-01 7 disable
		try 0 0 "" --from $file --dry-run leaf-01 13 reset
		try 0 0 "4X NDR (400 Gb/s)" --from $file 25 2
	done
	ibportstate --from snapshot 25 2 | diff live -
	try 2 0 "would fall to 4X SDR" --from snapshot --dry-run 25 5 speed NDR
	try 3 0 "the input does not give its supported speeds" --from topology --dry-run 25 2 speed HDR
	assert_contains "$output" "not tried"
	try 0 0 "which host it was taken on, so paths were checked from spine-01" \
		--from "$SOURCE_DIR/examples/fabric.topo" --dry-run leaf-01 1 disable
}

@test "the last Active uplink, where the others only wait for a subnet manager" {
	example_up
	fabric_ports 'leaf-04/14 state=init' 'leaf-04/15 state=init'
	try 2 0 "only links that are not Active would lead to switch leaf-04" leaf-04 13 disable
	try 0 1 Disabled leaf-04 14 disable
}

@test "a LID or LMC that would clash is refused, however the port is named" {
	example_up
	try 2 0 "it would share LID 1 with gpu01 mlx5_0/1" 'gpu03 mlx5_0' 1 lid 1
	try 2 0 "share LID 1 with" -D 0,1,2 1 lid 1
	try 2 0 "share LID 25 with leaf-01/0" ibsim0 1 lid 25
	try 2 0 "share LID 3 with" -D 0,1 0 lid 3
	try 2 0 "share LID" 7 1 lmc 3
	try 2 0 "share LID 30 with" 7 1 lid 31 lmc 1
	try 2 0 "share LID" --from "$SOURCE_DIR/tests/fabrics/example.snap" 7 1 lmc 1 --dry-run
	try 0 1 "" -D 0,1,2 1 lid 3
	try 0 1 "" -D 0,1,2 1 lid 64 lmc 2
	try 2 0 "share LID 67 with gpu02" 7 1 lid 67
	try 0 1 "may already have this LID" STANDIN_FAULTS='guid=0x2c90300a001b0 drop' 7 1 lid 100
	try 0 1 "overridden by --force: it would share LID 1" 5 1 lid 1 --force
}

@test "a new rate is not tried from the far end of a switch's last link" {
	example_up
	try 0 0 "" leaf-04 13 width 1x reset --dry-run
	fabric_ports 'leaf-04/14 state=disabled' 'leaf-04/15 state=disabled' 'leaf-04/13 cable=4X'
	try 2 0 "would lose switch leaf-04 and 5 more nodes; set it on spine-01/7 instead" \
		leaf-04 13 width 1x reset
	try 2 0 "cannot carry the new rate" -D 0,1,13,7 13 speed EDR
	ibsweep --save snapshot
	try 2 0 "cannot carry the new rate" --from snapshot leaf-04 13 width 1x reset --dry-run
	try 0 0 "" --from snapshot spine-01 7 width 1x reset --dry-run
	try 0 1 "Active at 4X" leaf-04 13 width 1x,4x reset --wait
	try 0 1 "" spine-01 7 width 1x reset
}
