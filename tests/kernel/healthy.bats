#!/usr/bin/env bats
# Each tool on a healthy fabric, as root and as a user, beside infiniband-diags.

load helper

setup_file() { cd "$BATS_FILE_TMPDIR" && managed_tree_up; }

@test "the tools run on Linux 6.12 and its ib_umad, with nothing preloaded" {
	run -0 as_root sh -c 'uname -r; cat /sys/class/infiniband_mad/umad0/ibdev; env'
	[[ $output == 6.12.*$'\nvhca_0\n'* ]]
	refute_contains "$output" LD_PRELOAD
}

@test "ibsweep finds the links that ibnetdiscover finds" {
	local links='[.links[] | [.width, .speed, (.ends | map([.guid, .port, .lid]) | sort)]] | sort' ours
	run -0 --separate-stderr as_root ibsweep --json
	assert_equal "$(json '[.nodes, .links | length]')" '[18,24]'
	ours=$(json "$links")
	as_root ibnetdiscover >theirs
	run -0 --separate-stderr ibsweep --from theirs --json
	assert_equal "$ours" "$(json "$links")"
}

@test "ibaudit and ibdiagkit-nightly find nothing" {
	run -0 --separate-stderr as_root ibaudit --json
	assert_equal "$(json '[.status, .complete, .findings]')" '["ok",true,[]]'
	run -0 as_root ibdiagkit-nightly -d night
	[[ -s night/baseline.snap ]]
}

@test "ibinfo, ibcapdump and ibportstate read what smpquery reads, however the port is named" {
	local target theirs
	theirs=$(as_root smpquery portinfo 7 1)
	for target in node00006 7 0x0002c90400000061 "-D $FAR_ROUTE,1"; do
		# shellcheck disable=SC2086
		run -0 --separate-stderr as_root ibinfo $target --json
		assert_equal "$(json '.ports[] | [.lid, .width, .state] | join(" ")')" \
			"$(diags_field '\(Lid\|LinkState\|LinkWidthActive\)' <<<"$theirs" | paste -sd' ')"
	done
	run -0 --separate-stderr as_root ibcapdump 7 --json
	assert_equal $(($(json '.masks[0].value'))) $(($(diags_field CapMask <<<"$theirs")))
	run -0 --separate-stderr as_root ibportstate 16 1 query --json
	assert_equal "$(json '[.outcome, .before.state, .before.peer.name]')" '["queried","Active","node00006 mlx5_0"]'
}

@test "ibcounters reads what perfquery reads, and clears it" {
	vm_console PerformanceSet "\"$FAR_LEAF\"[1]" PortCounters.SymbolErrorCounter=500
	assert_equal "$(as_root perfquery 16 1 | diags_field SymbolErrorCounter)" 500
	run -0 --separate-stderr as_root ibcounters 16 1 --json
	assert_equal "$(json '.ports[0].counters.SymbolErrorCounter.value')" 500
	run -0 as_root ibcounters 16 1 --clear
	assert_equal "$(as_root perfquery 16 1 | diags_field SymbolErrorCounter)" 0
}

@test "a user learns from sysfs what ibstat tells" {
	vm_console PerformanceSet "\"$NODE0\"[1]" PortCounters.PortRcvErrors=7
	run -0 --separate-stderr as_user ibcounters --local --json
	vm_console PerformanceSet "\"$NODE0\"[1]" PortCounters.PortRcvErrors=0
	assert_equal "$(json '[.ports[].counters.PortRcvErrors.value]')" '[7,0]'
	as_user ibstat vhca_0 1 >theirs
	run -0 --separate-stderr as_user ibinfo vhca_0 --json
	assert_equal "$(json '.ports[] | "\(.state) \(.gbps) \(.lid) \(.sm_lid) \(.port_guid)"')" \
		"$(sed -nE 's/^(State|Rate|Base lid|SM lid|Port GUID): //p' theirs | paste -sd' ')"
	run -0 --separate-stderr as_user ibcapdump --json
	assert_equal $(($(json '.masks[0].value'))) $(($(sed -n 's/^Capability mask: //p' theirs)))
	run -0 as_user ibdiagkit-health --ports 2 --expect 4xHDR
	run -2 as_user ibdiagkit-health --ports 3
}

@test "a user who needs the fabric is told to run as root, and sends nothing" {
	local command before
	before=$(mads_sent "$NODE0")
	run ! as_user ibnetdiscover
	for command in ibsweep ibaudit ibcounters 'ibinfo 16 1' 'ibcapdump 16' 'ibportstate 16 1 disable'; do
		# shellcheck disable=SC2086
		run -3 as_user $command
		assert_contains "$output" "run as root"
	done
	assert_equal "$(mads_sent "$NODE0")" "$before"
}
