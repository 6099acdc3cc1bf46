#!/usr/bin/env bats
# ibpath --all and the route.* rules, on what OpenSM's routing engines make and on planted faults.
# The figures come from a pair-by-pair walk of OpenSM's dumps, and ibdmchk gave the same verdicts.
# shellcheck disable=SC2016,SC2086

load lib/helper
load lib/routes

# audit STATUS [NAME=VALUE...]
audit() { run "-$1" --separate-stderr on_standin "${@:2}" ibaudit --rule route --json; }
survey() { run "-$1" --separate-stderr on_standin "${@:2}" ibpath --all --json; }

# Each link starts at the switch where the one before it ends, and so round to the first.
assert_circle() {
	assert_equal "$(json '.findings[0].ports | [., length] as [$ports, $n] |
		[range(1; $n; 2) | $ports[.].guid == $ports[(. + 1) % $n].guid] | unique')" '[true]'
}

@test "minhop on a ring or a torus is a credit loop, listed link by link" {
	local shape
	for shape in 5 5x5 '4 2'; do
		fabric_up <(torus $shape) && manage_with
		audit 2
		assert_equal "$shape: $(found)" "$shape: critical route.credit-loop"
		assert_circle
	done
	fabric_up <(torus 5) && route_with
	survey 0
	assert_equal "$(json .by_hops)" '{"3":10,"4":10}'
	# No subnet administrator is left to give the SLs.
	audit 1
	assert_equal "$(found) $(json '.findings[0].ports | length')" "warning route.credit-loop 10"
	assert_contains "$(json '.findings[0].message')" "if it all shares one virtual lane"
}

@test "a cycle that needs traffic of switches, or none at all, raises no alarm" {
	local shape
	for shape in 3 4 '4 2 0,2' '6 1 0,1'; do
		fabric_up <(torus $shape) && route_with
		audit 0
		refute_contains "$shape: $(found)" loop
	done
	echo 0x0002c90300000050 >roots
	fabric_up <(torus 5) && route_with -R updn -a "$PWD/roots" && assert_engine updn
	audit 0
	survey 0
	assert_equal "$(json '.by_hops["5"]')" 2
}

@test "lash and dfsssp pass by their SLs, live and in a snapshot, unless the lanes are the same" {
	local engine
	for engine in lash dfsssp; do
		fabric_up <(torus 5) && manage_with -R $engine -Q && assert_engine $engine
		audit 0
		assert_equal "$engine: $(found)" "$engine: "
		on_standin ibsweep --deep --save deep.snap
		run -0 ibaudit --rule route --from deep.snap
	done
	audit 2 STANDIN_FAULTS="attr=0x17 patch=$(seq -s, -f '%g:0xff:0' 64 71)"
	assert_equal "$(found)" "critical route.credit-loop"
	audit 1 STANDIN_FAULTS='attr=0x17 drop'
	assert_equal "$(found)" "warning route.credit-loop"
}

@test "a fat tree's loads under ftree, updn and minhop; unrouted pairs of switches are no fault" {
	local engine loads='[.pairs, .failed, .busiest[0].paths, .idle_trunk_ports, .trunk_ports]'
	fabric_up <(fat_tree 8 4) && route_with -R ftree && assert_engine ftree
	survey 0
	assert_equal "$(json "$loads")" '[4032,0,60,0,256]'
	assert_equal "$(json .by_hops)" '{"2":192,"4":768,"6":3072}'
	audit 0
	assert_equal "$(found)" ""
	for engine in updn minhop; do
		fabric_up <(fat_tree 8 4) && route_with -R $engine && assert_engine $engine
		survey 0
		assert_equal "$(json "$loads")" '[4032,0,192,96,256]'
		audit 0
		assert_equal "$(found)" "info route.imbalance"
	done
}

# planted EDIT OUTCOME PAIRS RULE PORTS: the one finding, and the same from OpenSM's files.
planted() {
	local faults='[.pairs, .failed, (.faults[] | .outcome, .pairs)] | join(" ")'
	plant_route $1
	survey 2
	assert_equal "$(json "$faults")" "240 $3 $2 $3"
	run -2 --separate-stderr ibpath --all --json --from "$STANDIN_DIR/opensm-subnet.lst" --from edited
	assert_equal "$(json "$faults")" "240 $3 $2 $3"
	run -2 --separate-stderr on_standin ibaudit --rule route,sweep --json
	assert_equal "$(found)" "critical $4"
	assert_equal "$(found_ports)" "$5"
}

@test "a black hole" {
	planted '21 16 16 none' 'no route' 4 route.unreachable "node00000 mlx5_0/1 leaf-00-00/1"
	run -2 --separate-stderr on_standin ibpath 2 16 --json
	assert_equal "$(json '[.paths[] | .outcome, .stop.name]')" '["no route","leaf-00-00","arrives",null]'
}

@test "a forwarding loop" {
	planted '20 16 16 1' loop 12 route.loop "spine-00-03/1 leaf-00-00/8 leaf-00-00/8 spine-00-03/1"
	assert_circle
	run -2 on_standin ibpath 16
	assert_contains "$output" "the route to LID 16 comes back to leaf-00-00"
}

@test "a route to the wrong host, and one that a switch swallows" {
	plant_route 24 16 16 3
	survey 2
	assert_equal "$(json '[.failed, .faults[].outcome]')" '[15,"wrong node"]'
	audit 2
	assert_equal "$(found)" "critical route.unreachable"
	assert_contains "$(json '.findings[0].message')" "leaf-00-03 sends LID 16 out of port 3, to node00014 mlx5_0/1"
	planted '21 16 16 0' 'wrong node' 4 route.unreachable "node00000 mlx5_0/1 leaf-00-00/1"
}

@test "an uplink with all the load is info, unless routing is adaptive" {
	plant_route 21 5 16 5
	audit 0
	assert_equal "$(found) $(found_ports)" "info route.imbalance leaf-00-00/5 spine-00-00/1"
	assert_contains "$(json '.findings[0].message')" "48 paths where an even share would be 12, and 3 of"
	audit 0 STANDIN_FAULTS='attr=0xff20 patch=67:1:1'
	assert_equal "$(found)" ""
	# Switches that do not answer leave the verdict on the static routes standing.
	audit 0 STANDIN_FAULTS='attr=0xff17 drop'
	assert_equal "$(found)" "info route.imbalance"
}

@test "stale tables that lead into both ends of a pulled cable are one finding" {
	fat_tree_up 8 1
	fabric_console Unlink '"S-0002c90300000140"[5]'
	survey 2
	assert_equal "$(json '[.failed, (.faults[] | .outcome, .name, .port)] | join(" ")')" \
		"24 down port leaf-00-00 5 down port spine-00-00 1"
	audit 2
	assert_equal "$(found)" "critical route.unreachable"
	assert_contains "$(json '.findings[0].message')" "24 pairs"
}

@test "a LID above every switch's top is one finding, and so is a lost subnet manager" {
	fat_tree_up 8 1
	audit 2 STANDIN_FAULTS='attr=0x12 patch=70:0xff:0,71:0xff:15'
	assert_equal "$(found)" "critical route.unreachable"
	assert_contains "$(json '.findings[0].message')" "15 pairs fail in 4 places"
	# No host's route to LID 1 passes this spine, but its own traps must get there.
	plant_route 20 1 1 none
	audit 2
	assert_contains "$(json '.findings[0].message')" "spine-00-03 has no route to LID 1"
	assert_contains "$(json '.findings[0].message')" "the subnet manager"
}

@test "every LID of a port is a destination" {
	fabric_up <(fat_tree 8 1) && route_with -l 1 -r
	survey 0
	assert_equal "$(json '[.pairs, .failed]')" '[480,0]'
}

@test "a fault that is gone on the second look is not reported" {
	local hole='attr=0x19 route=0,1 patch=80:0xff:0xff'
	fat_tree_up 8 1
	audit 0 STANDIN_FAULTS="$hole nth=1"
	assert_equal "$(count_requests attr=0x19 route=0,1)" 2
	run -0 on_standin STANDIN_FAULTS="$hole nth=1" ibpath 'node00015 mlx5_0'
	audit 2 STANDIN_FAULTS="$hole"
}

@test "a block that cannot be read is unknown, and blinds no other rule" {
	local lost='STANDIN_FAULTS=attr=0x19 route=0,1 mod=1 drop'
	fabric_up <(fat_tree 8 4) && route_with -R ftree
	fabric_ports 'leaf-01-01/1 active=1X,SDR'
	survey 3 "$lost"
	# The block holds the LID of one host, and the four hosts of that leaf send to it.
	assert_equal "$(json '[.failed, .unknown, .complete]')" '[0,4,false]'
	run -2 --separate-stderr on_standin "$lost" ibaudit --rule route,sweep,link,sm --json
	assert_equal "$(found)" "critical link.trained-low, unknown sweep.unreachable"
	assert_contains "$output" "LinearForwardingTable: no answer for 1 of 2 blocks"
	run -3 on_standin "$lost" ibsweep --deep --save deep.snap
	run -3 --separate-stderr ibpath --all --json --from deep.snap
	assert_equal "$(json .unknown)" 4
}

@test "private tables give no verdict" {
	local private='STANDIN_FAULTS=attr=0xff10 patch=67:0xff:1'
	plant_route 21 16 16 none
	audit 3 "$private"
	assert_equal "$(found)" "unknown route.unreachable"
	run -3 on_standin "$private" ibaudit --rule route.credit-loop
	run -3 --separate-stderr on_standin "$private" ibpath 2 16 --json
	assert_equal "$(json '[.paths[].outcome]')" '["unknown","unknown"]'
}

@test "only --deep and --rule read tables, and never past the top LID" {
	fabric_up <(fat_tree 8 4) && route_with -R ftree
	on_standin ibaudit --interval 0
	assert_equal "$(count_requests attr=0x19) $(count_requests attr=0x16)" "0 0"
	on_standin ibinfo -vv -D 0,1 >/dev/null
	# It may trace the switch's own LID, which is in the second block.
	assert_equal "$(count_requests attr=0x19 mod=0x0)" 0
	run -0 --separate-stderr on_standin ibaudit --deep --interval 0 --json
	assert_equal "$(found)" ""
	# 40 switches, and LIDs up to 104.
	assert_equal "$(count_requests attr=0x19) $(count_requests attr=0x19 mod=0x1)" "80 40"
	assert_no_sets
}

@test "--hosts checks the pairs among those hosts" {
	plant_route 21 16 16 none
	run -0 --separate-stderr on_standin ibpath --hosts 'node[00004-00015]' --json
	assert_equal "$(json '[.pairs, .failed]')" '[132,0]'
	run -2 --separate-stderr on_standin ibpath --hosts node00001,node00015 --json
	assert_equal "$(json '[.pairs, .failed]')" '[2,1]'
	run -0 on_standin ibaudit --rule route --hosts 'node[00004-00015]'
	run -2 on_standin ibaudit --rule route --hosts node00001,node00015
}

@test "a fabric that was never routed does not pass" {
	fabric_up <(fat_tree 4 1)
	run -2 on_standin ibpath --all
	assert_contains "$output" "not Active or have no LID: 4 ports, of node[00000-00003]"
}
