#!/usr/bin/env bats
# One fault at a time on plain ibsim under OpenSM, and ibaudit as a user runs it.
#
# fat-tree 6 1 has node00000 to node00008 on ports 1 to 3 of three leaves, whose ports 4 to 6 lead
# to three spines. A node's GUID ends in its number: hosts, then spines from 9, then leaves from 12.

load ../lib/helper
load ../lib/audit

setup() {
	test_begin
	fat_tree 6 1 >sound.topo
	ibsweep --from sound.topo --format plan >plan.csv
}

host() { printf '"H-0002c904%07x0"' "$1"; }
leaf() { printf '"S-0002c903%07x0"' $((12 + $1)); }

managed_up() { fabric_up "$@" && fabric_manage; }

# reports STATUS FINDINGS [OPTION...]. ibsim claims 12X on every port, so every link seems capped.
reports() {
	run "-$1" --separate-stderr on_sim ibaudit --json "${@:3}"
	assert_equal "$(findings <<<"$output" | grep -v link.capped)" "$2"
}

# OpenSM exits when it meets a duplicate GUID, so that is planted between its sweeps.
@test "a duplicate GUID, of an adapter and of a switch" {
	managed_up sound.topo '' -I
	fabric_console Guid "$(host 7)" 0x2c90400000040
	reports 2 "critical id.duplicate-guid node00004 mlx5_0/1 node00007 mlx5_0/1"
	assert_contains "$output" "at leaf-00-01/2 and node00007 mlx5_0 at leaf-00-02/2"
	fabric_console Guid "$(host 7)" 0x2c90400000070
	fabric_console Guid "$(leaf 2)" 0x2c903000000d0
	reports 2 "critical id.duplicate-guid leaf-00-01/0 leaf-00-02/0"
}

@test "a duplicate LID" {
	managed_up sound.topo
	fabric_console Baselid "$(host 7)[1]" "$(port_field 0,1,2 1 Lid)"
	reports 2 "critical id.duplicate-lid node00001 mlx5_0/1 node00007 mlx5_0/1"
}

@test "a subnet manager that never ran, and one that has stopped" {
	fabric_up <(sed 's/lid [0-9]*/lid 0/g' sound.topo)
	reports 2 "critical sm.master "
	assert_contains "$output" "18 links cannot become Active"
	fabric_manage
	reports 0 "" --skip link.capped
	kill "$OPENSM_PID"
	wait "$OPENSM_PID"
	unset OPENSM_PID
	reports 2 "critical sm.master "
}

@test "a pulled cable, of a host and of a trunk" {
	managed_up sound.topo
	on_sim ibsweep --save baseline
	fabric_console Unlink "$(leaf 1)[2]"
	reports 2 "critical change.lost leaf-00-01/2 node00004 mlx5_0/1" --baseline baseline
	fabric_console ReLink "$(leaf 1)[2]"
	fabric_console Unlink "$(leaf 2)[5]"
	end_process "$OPENSM_PID"
	free_dead_slots
	fabric_manage
	reports 2 "critical plan.missing leaf-00-02/5 spine-00-01/3" --plan plan.csv
	reports 1 "warning topo.uplinks leaf-00-02/0"
}

@test "two swapped cables" {
	local ends="leaf-00-01/2 leaf-00-02/1 node00006 mlx5_0/1 node00004 mlx5_0/1"
	fabric_up sound.topo
	fabric_console Unlink "$(leaf 1)[2]"
	fabric_console Unlink "$(leaf 2)[1]"
	fabric_console Link "$(leaf 1)[2]" "$(host 6)[1]"
	fabric_console Link "$(leaf 2)[1]" "$(host 4)[1]"
	fabric_manage
	reports 1 "warning change.moved $ends" --baseline sound.topo
	reports 2 "critical plan.miswired $ends" --plan plan.csv
	assert_contains "$output" '"swap the cables at leaf-00-01/2 and leaf-00-02/1"'
}

@test "a slowed link" {
	managed_up <(sed '/node00005/s/4xHDR/1xHDR/; /lid 6 lmc/s/4xHDR/1xHDR/' sound.topo)
	reports 2 "critical change.slowed leaf-00-01/3 node00005 mlx5_0/1" --baseline sound.topo
	assert_contains "$output" "runs at 1X HDR (50 Gb/s); it ran at 4X HDR (200 Gb/s)"
}

@test "a switch that hangs is not lost, and one that is dead is one finding" {
	managed_up sound.topo
	fabric_console Error "$(leaf 2)" 100
	reports 3 "unknown sweep.unreachable$(printf ' spine-00-0%s/3 leaf-00-02/%s' 0 4 1 5 2 6)" --baseline sound.topo
	fabric_console Unlink "$(leaf 2)"
	reports 2 "critical change.lost leaf-00-02/0" --baseline sound.topo
	assert_contains "$output" "switch leaf-00-02 is gone, along with 3 more nodes"
}
