#!/usr/bin/env bats
# Files that disagree about a port, and the advice on files that come from other tools.

load ../lib/helper

LEAF3=S-0002c90300a001b0

@test "advice on another tool's text names commands of infiniband-diags, which work" {
	local command
	example_up
	fabric_console Unlink "\"$LEAF3\"[14]"
	fabric_route
	ibnetdiscover >theirs
	run -1 ibaudit --from theirs --rule topo.uplinks
	command=$(sed -n 's/.*ask the customer for the output of //p' <<<"$output" | head -n 1)
	assert_equal "$command" "iblinkinfo -G 0x0002c90300a001b0"
	# shellcheck disable=SC2086
	on_sim $command | grep -E '^ +[0-9]+ +14\[.*Down'
	run -2 ibaudit --from theirs --expect 4xXDR --rule link.below-expected -v
	assert_contains "$output" "ask the customer to run ibportstate -G 0x0002c90300a001b0 7 reset;"
	ibsweep --save ours
	run ibaudit --from ours
	refute_contains "$output" customer
}

# counts_alone LATER: after the file "before", it gives the same links and verdict as it does alone.
counts_alone() {
	assert_equal "$(ibsweep --from before --from "$1" --format ports 2>err | cut -d' ' -f1-40 | grep -v '??')" \
		"$(ibsweep --from "$1" --format ports | cut -d' ' -f1-40 | grep -v '??')"
	ibaudit --from before --from "$1" --json >report 2>/dev/null || true
	disputed=$(jq -r '[.findings[] | select(.rule == "sweep.conflict") | .ports[0] | "\(.name)/\(.port)"] | join(" ")' report)
}

@test "of two files that disagree about a port, the later counts wholly, and the port is named" {
	local earlier later
	example_up
	ibsweep --save before
	fabric_console Unlink "\"$LEAF3\"[7]"
	fabric_ports 'leaf-01/2 active=1X'
	ibsweep --save snapshot
	ibnetdiscover >text
	for later in snapshot text; do
		counts_alone $later
		assert_equal "$disputed" "leaf-01/2 leaf-03/7"
		assert_contains "$(<err)" "leaf-01/2: is"
		assert_contains "$(<err)" "an earlier file has it Active at 2X NDR to gpu12"
		run -2 ibaudit --from before --from $later --baseline before --rule change.lost
		assert_contains "$output" "is gone"
	done
	for earlier in snapshot text; do
		run -2 ibaudit --from $earlier --from before --brief
		assert_contains "$output" "leaf-03/7: is Active at 2X NDR to gpu12"
	done
}

@test "a switch that the later file lacks is gone with its hosts, and files that agree are quiet" {
	example_up
	ibsweep --save before
	iblinkinfo >same
	run -0 ibsweep --from before --from same --from before
	refute_contains "$output" earlier
	fabric_console Unlink "\"$LEAF3\""
	ibsweep --save after
	counts_alone after
	assert_equal "$(wc -w <<<"$disputed")" 4
}
