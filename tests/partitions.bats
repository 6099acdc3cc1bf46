#!/usr/bin/env bats
# Partitions and subnet managers: ibinfo, ibpath, pkey.* and change.manager.

load lib/helper
load lib/routes

guid() { printf '0x0002c904%08x' $((16 * $1 + 1)); }

# node00000 has the subnet manager. 1 is a full member of red and 2 a limited one; 3 is in no other.
partitioned_up() {
	cat >partitions.conf <<-END
		Default=0x7fff : ALL=limited, ALL_SWITCHES=full, SELF=full ;
		red=0x0011 : $(guid 1)=full, $(guid 2) ;
	END
	fabric_up <(fat_tree 4 1) && route_with -P "$PWD/partitions.conf"
}

@test "who is in which partition, and who can talk" {
	local members='[.partitions[] | .pkey, (.full, .limited | map(.host // empty))]'
	partitioned_up
	run -0 --separate-stderr on_standin ibinfo --partitions --json
	assert_equal "$(json "$members")" \
		'["0x0011",["node00001"],["node00002"],"0x7fff",["node00000"],["node00001","node00002","node00003"]]'
	on_standin ibsweep --deep --save deep.snap
	assert_equal "$(ibinfo --partitions --json --from deep.snap)" "$output"
	assert_contains "$(on_standin smpquery pkeys 3)" "0x7fff 0x0011 0x0000"
	assert_contains "$(on_standin ibinfo 3)" "0x0011 limited, 0x7fff limited"
	run -0 --separate-stderr on_standin ibinfo 2 --json
	assert_equal "$(json '.ports[0].pkeys')" '[{"pkey":"0x0011","full":true},{"pkey":"0x7fff","full":false}]'
	run -0 --separate-stderr on_standin ibpath 2 3 --json
	assert_equal "$(json '[.paths[].pkeys]')" '[["0x0011"],["0x0011"]]'
	run -2 --separate-stderr on_standin ibpath 3 4 --json
	assert_equal "$(json '.paths[0] | [.outcome, .pkeys]')" '["arrives",[]]'
	assert_contains "$(json '.paths[0].cause')" "node00003 mlx5_0/1 has 0x7fff limited"
	# Limited membership of the default partition is no fault.
	run -0 on_standin ibaudit --rule pkey

	# With the subnet manager's host limited too, 0 and 3 have nobody.
	run -1 --separate-stderr on_standin STANDIN_FAULTS='attr=0x16 route=0 mod=0 patch=64:0x80:0' \
		ibaudit --rule pkey --json
	assert_equal "$(json '[.findings[] | .rule, .ports[].host] | join(" ")')" \
		"pkey.isolated node00000 pkey.isolated node00003"
	run -3 on_standin STANDIN_FAULTS='attr=0x16 route=0 drop' ibaudit --rule pkey
	refute_contains "$output" "has no partition"
}

@test "a switch port that lacks its host's key matters only if it enforces partitions" {
	local lacks='STANDIN_FAULTS=attr=0x16 route=0,1 mod=0x20000 patch=66:0xff:0,67:0xff:0'
	partitioned_up
	run -0 on_standin "$lacks" ibaudit --rule pkey
	fabric_ports 'leaf-00-00/2 patch=43:0x0c:0x0c'
	run -0 on_standin ibaudit --rule pkey
	run -1 --separate-stderr on_standin "$lacks" ibaudit --rule pkey --json
	assert_equal "$(found) $(found_ports)" "warning pkey.mismatch leaf-00-00/2 node00001 mlx5_0/1"
	run -2 on_standin "$lacks" ibpath 2 3
	assert_contains "$output" "leaf-00-00/2 drops 0x0011"
}

# second_manager OPENSM_OPTION...: on node00003, until the case ends.
second_manager() {
	mkdir -p second
	SIM_HOST=H-0002c90400000030 STANDIN_DIR=$PWD/second exec_opensm sim -s 1 "$@" &
	SECOND_PID=$!
}

has_managers() { [[ $(on_standin ibinfo --managers --json | jq -r '[.managers[] | .host, .state] | join(" ")') == "$1" ]]; }

teardown() {
	end_process "${SECOND_PID:-}"
	fabric_down
}

@test "the subnet managers are listed, a failover is noticed, and the SM_Key stays hidden" {
	local key=(--smkey 0x5ec2e75ec2e75ec2)
	fabric_up <(fat_tree 4 1) && manage_with -p 5 "${key[@]}"
	on_standin ibsweep --deep --save before.snap
	run -0 on_standin ibaudit --rule change.manager --baseline before.snap
	# With no subnet administrator to ask, a name takes a sweep, and that reads SMInfo.
	run -0 on_standin STANDIN_FAULTS='class=3 drop' ibinfo -vv -K "node00000 mlx5_0"
	assert_contains "$output" SMState
	refute_contains "$output$(cat before.snap)" 5ec2e7
	# The first stops and comes back, since a handover between two that run can stall on ibsim.
	end_process "$OPENSM_PID"
	second_manager -p 9 "${key[@]}"
	wait_until "$SECOND_PID" grep -qs 'SUBNET UP' second/opensm.log
	exec_opensm sim -s 0 -p 5 "${key[@]}" &
	OPENSM_PID=$!
	wait_until "$SECOND_PID" has_managers "node00003 master node00000 standby"
	run -0 --separate-stderr on_standin ibinfo --managers --json
	assert_equal "$(json '[.managers[] | [.host, .lid, .state, .priority]]')" \
		'[["node00003",4,"master",9],["node00000",1,"standby",5]]'
	run -1 --separate-stderr on_standin ibaudit --interval 0 --baseline before.snap --json
	assert_equal "$(found) $(found_ports)" "warning change.manager node00003 mlx5_0/1"
}

@test "a file that does not tell is not taken for a fabric that has none" {
	run -3 ibinfo --managers --from "$SOURCE_DIR/tests/samples/ibnetdiscover.txt"
	assert_contains "$output" "does not tell of subnet managers"
	run -3 ibinfo --partitions --from "$SOURCE_DIR/tests/fabrics/example.snap"
	assert_contains "$output" "holds no P_Keys"
}
