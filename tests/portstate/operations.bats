#!/usr/bin/env bats
# What each operation of ibportstate sends, and what it does not accept.

load ../lib/helper
# shellcheck source=tests/lib/portstate.bash
source "$BATS_TEST_DIRNAME/../lib/portstate.bash"

@test "a mistake on the command line sends nothing at all" {
	mistake() { try 3 0 "$@" && assert_equal "$(count_requests) requests, '$output'" "0 requests, ''"; }
	example_up
	mistake "port 'abc' is not a number" 3 abc disable
	mistake "port '1O' is not a number" 25 1O disable
	mistake "port '4294967300' is not a number" 25 4294967300 disable
	mistake "leading zero" 25 010 disable
	mistake "a target and a port number come first" 25 disable
	mistake "put a name with spaces in quotes" gpu02 mlx5_0 1 reset
	mistake "LID '25,5' is not a number" 25,5 2 disable
	mistake "LID '25x' is not a number" -L 25x 2 disable
	mistake "for a directed route add -D" 0,1 2 disable
	mistake "hop '257'" -D 0,257 1 disable
	mistake "hop 'x'" -D 0,1,x 1 disable
	mistake "'0.1.5' is not a directed route" -D 0.1.5 1 disable
	mistake "'foo' is not a speed" 25 2 speed foo
	mistake "'3x' is not a width" 25 2 width 3x
	mistake "mtu '9000' is not 256" 25 2 mtu 9000
	mistake "lid '0xc000' is not a number" 3 1 lid 0xc000
	mistake "write: speed NDR" 25 2 espeed NDR
	mistake "already sets espeed and fdr10" 25 2 speed NDR espeed 8
	mistake "speed needs a value" 25 2 reset speed
	mistake "a query changes nothing" 25 2 query width 1
	mistake "give only one" 25 2 disable enable
	mistake "'mtu' is given twice" 25 2 mtu 4 mtu 5
	mistake "'rest' is not an operation" 25 2 mtu 4 rest
	mistake "--wait=30" 25 2 reset --wait 30
	mistake "--journal needs a file" 25 2 reset --journal -
	mistake "use the operation 'disable'" 25 2 --disabled
	mistake "add --dry-run" --from "$SOURCE_DIR/tests/fabrics/example.snap" 25 2 disable
	try 3 0 "" --json 25 2 speed foo
	assert_equal "$(json '[.changed, .complete]')" "[false,false]"
}

@test "what the node or the port does not have sends no Set" {
	example_up
	try 3 0 "no node has the name '25x'" 25x 2 disable
	try 3 0 "cannot tell which port of gpu02 mlx5_0 is 1/3/2" 3 1/3/2 disable
	try 3 0 "leaf-01 has 16 ports, so there is no port 17" 25 17 disable
	try 3 0 "leaf-01 has 16 ports, so there is no port 999" 25 999
	try 3 0 "has 1 port, so there is no port 257" -D 0 257 disable
	try 2 0 "LinkWidthEnabled 4 means 8X" 25 2 width 4
	try 2 0 "does not support 12X" 25 2 width 12x reset
	try 2 0 "does not support XDR" 25 2 speed XDR
	try 2 0 "does not support XDR" 25 2 espeed 32
	try 2 0 "does not support NDR" 9 1 speed NDR
	try 2 0 "does not support FDR10" 25 2 fdr10 1
	try 2 0 "its VLCap is VL0-7" 25 2 vls 5
	try 2 0 "keeps its LID on port 0" 25 2 lid 5
	try 2 0 "keeps its M_Key on port 0" 25 2 mkey 5
}

@test "disable, off, enable, on, reset and down" {
	example_up
	try 0 1 "leaf-01/2 - gpu02 mlx5_0/1: Disabled" 25 2 disable
	assert_set 1 '32=?1' 33=30
	assert_equal "$(states 0,1 2)" Down/Disabled
	try 0 0 "already off" 25 2 off
	try 0 1 Polling 25 2 enable
	assert_set 1 '32=?0' 33=20
	try 0 0 "already on" 25 2 on
	try 0 1 Disabled 25 2 off
	try 0 1 Polling 25 2 on
	assert_equal "$(states 0,1 2)" Active/LinkUp
	try 0 1 Polling 25 2 reset
	assert_set 1 '32=?0' 33=20
	try 0 1 Initialize 25 2 down
	assert_set 1 '32=?1' 33=00
	try 0 0 "has reached that state" 25 2 arm
}

@test "enable retrains a link that is up only for a setting that waits" {
	example_up
	try 0 0 "'reset' retrains it" --json 25 2 enable
	assert_equal "$(json '[.changed, .after.state]')" '[false,"Active"]'
	try 0 1 "takes effect when the link retrains" 25 2 espeed 7
	assert_equal "$(rate 0,1 2)" "4X/106.25 Gbps"
	try 0 1 Polling 25 2 enable
	assert_equal "$(rate 0,1 2)" "4X/53.125 Gbps"
	try 0 1 Polling 25 2 espeed 31 enable
	assert_set 1 33=20 63=1f
	try 0 1 "no new rate to apply" 25 2 mtu 4 enable
	assert_set 1 33=00
}

@test "speeds, widths and MTUs, by name and by number" {
	example_up
	try 0 1 "" 25 2 speed NDR
	assert_set 1 '35=?1' 63=08 29=00 '32=?0' 33=00
	try 0 1 "" 25 2 speed hdr,NDR
	assert_set 1 '35=?1' 63=0c
	try 0 1 "" 25 2 speed QDR
	assert_set 1 '35=?5' 63=1e
	try 0 1 "" 25 2 speed all width 4x mtu 2048 vls 2
	assert_set 1 '35=?7' 63=0f 29=02 '36=4?' '43=2?'
	assert_equal "$(port_field 0,1 2 LinkWidthEnabled NeighborMTU OperVLs)" 4X/2048/VL0-1
	try 0 1 "" 25 2 width 1X,2x mtu 4096
	assert_set 1 29=11 '36=5?' '35=?0' 63=00
	try 0 1 "" 25 2 width all
	assert_set 1 29=13
	try 0 1 "" 25 2 speed 15 espeed 31 width 255 mtu 3
	assert_set 1 '35=?f' 63=1f 29=ff '36=3?'
	try 2 1 "rejected with status 0x1c, and LinkSpeedEnabled reads" 25 2 speed 2
	try 0 1 "4X HDR (200 Gb/s)" --json 25 2 speed HDR reset --wait
	assert_set 1 33=20 63=04
	assert_equal "$(json '[.before.gbps, .after.gbps, .changed, .complete]')" "[400,200,true,true]"
	assert_equal "$(rate 0,1 2)" "4X/53.125 Gbps"
}

@test "XDR can be asked for, and cannot be switched off by name" {
	fat_tree_up 4 1 XDR
	# Active and supported are 0x28 of byte 56.
	try 0 1 "4X XDR (800 Gb/s)" -D 0,1 2 speed XDR
	assert_set 1 56=29 35=?0 63=00
	try 0 1 "" -D 0,1 2 espeed 32
	assert_set 1 56=29 63=00
	try 0 1 "" -D 0,1 2 speed all
	assert_set 1 56=29 63=0f
	try 0 1 "4X XDR (800 Gb/s)" -D 0,1 2 reset --wait
	assert_set 1 56=28
	try 2 0 "no value is known to disable XDR" -D 0,1 2 speed NDR
}

@test "FDR10 is set through the vendor's attribute" {
	fdr10_up
	try 0 1 "takes effect when the link retrains" -D 0,1 2 fdr10 0
	assert_equal "$(sets_logged attr)" 0xff90
	assert_set 1 3=01 11=00
	assert_contains "$output" "After MLNXExtendedPortInfo set:"
	try 0 2 "4X FDR10" -D 0,1 2 speed FDR10 reset --wait
	assert_set 1 11=01
	assert_set 2 '35=?5' 33=20
	try 0 2 "4X QDR" -D 0,1 2 speed QDR reset --wait
	assert_equal "$(smpquery -D mepi 0,1 2 | diags_field LinkSpeedActive)" 0x00
	# Bit 31 of the modifier is only for a node with extended speeds.
	try 0 1 "" -D 0,1,2 1 mtu 4
	assert_equal "$(sets_logged mod)" 0x1
}

@test "a Set changes only what was asked, and a fresh Get confirms it" {
	example_up
	try 0 1 "" 25 5 mtu 4
	assert_equal "$(sets_logged mod)" 0x80000005
	assert_set 1 16=00000000 29=00 '32=?0' 33=00 '35=?0' 63=00
	assert_contains "$(tail -n 1 "$STANDIN_LOG")" "method=0x1"
	# ClientReregister reads 1, and the violation counters 1, 2 and 3.
	fabric_ports 'gpu02* patch=51:0x80:0x80,45:0xff:1,47:0xff:2,49:0xff:3'
	smpquery -D portinfo 0,1,2 1 | grep -v '^NeighborMTU' >before
	try 0 1 "" 3 1 mtu 4
	assert_set 1 16=00030001 44=000100020003 51=1f
	smpquery -D portinfo 0,1,2 1 | grep -v '^NeighborMTU' | diff before -
	# A real adapter's reply to a Set has said that no extended speed is enabled.
	try 0 1 "" STANDIN_FAULTS='method=2 patch=127:0x1f:0' 25 5 espeed 7
	assert_equal "$(diags_field LinkSpeedExtEnabled <<<"$output" | tail -n 1)" \
		"$(port_field 0,1 5 LinkSpeedExtEnabled)"
}

@test "lid, smlid and lmc, on a port that was named by its old LID" {
	example_up
	try 0 1 "" 3 1 lid 0x60 smlid 5 lmc 1
	assert_set 1 16=00600005 34=01
	assert_equal "$(port_field 0,1,2 1 Lid SMLid LMC)" 96/5/1
	assert_equal "$(diags_field Lid <<<"$output" | paste -sd' ')" "3 96"
	try 0 1 "" 25 0 lid 77
	assert_equal "$(port_field 0,1 0 Lid)" 77
}

@test "with no subnet manager: arm, active, and a placeholder only where LID 0 is rejected" {
	unmanaged_up
	try 2 1 "the port stays Initialize" -D 0,1 2 active
	try 0 1 Armed -D 0,1 2 arm
	assert_set 1 '32=?3' 16=00000000
	try 0 1 Armed -D 0,1,2 1 lid 7 smlid 1 arm
	refute_contains "$stderr" placeholder
	try 0 1 Active -D 0,1 2 active
	assert_set 1 '32=?4'
	assert_equal "$(states 0,1 2)" Active/LinkUp
	fabric_ports 'node00000* state=disabled'
	try 0 2 "it has no LID and rejected the Set, so the placeholder 0x1234" -D 0 1 enable
	assert_set 1 16=00000000
	assert_set 2 16=12341234 33=20
	assert_equal "$(port_field 0 1 PhysLinkState)" LinkUp
}

@test "an option is never taken for a value, and a key is never repeated" {
	example_up
	try 3 0 "--reason needs a value, but an option follows" leaf-01 2 disable --reason --dry-run
	try 3 0 "--reason is followed by an operation" leaf-01 2 --reason disable
	try 3 0 "'mkey' is not an operation" 25 0 mkey=0xfeedface
	refute_contains "$stderr" feedface
	try 3 0 "choose from SDR, DDR" leaf-01 2 speed 4xHDR
	try 0 1 Disabled leaf-01/2 disable --reason=--dry-run
}

@test "it says when reset switches a port on, and when a number leaves faster speeds on" {
	example_up
	try 0 1 "it is Disabled, and 'reset' enables it" leaf-04 16 reset
	try 0 1 "NDR stays enabled" leaf-01 2 speed 1
}

@test "ports with no LID get a placeholder each, and a list cannot share a LID" {
	unmanaged_up
	list '"node00001 mlx5_0" 1' '"node00002 mlx5_0" 1'
	try 0 0 "will be given a placeholder" --ports-from list width 4x --dry-run
	try 2 0 "several ports cannot be given the same LID" --ports-from list lid 77
	try 0 4 "placeholder 0x1235" --ports-from list width 4x
	assert_set 2 16=1234
	assert_set 4 16=1235
	try 0 1 "share LID 4660 with node00001 mlx5_0" "node00002 mlx5_0" 1 lid 0x1234 --force
	try 0 2 placeholder "node00003 mlx5_0" 1 reset
}

@test "reset retrains a port that has a loopback plug" {
	printf '%s\n' 'Switch 8 "S-0002c90300000010" # "lone"' \
		'[3] "S-0002c90300000010"[3] # "lone" lid 1 4xNDR' >loop
	try 0 0 "" --from loop lone 3 reset --dry-run
	assert_contains "$output" "planned"
}
