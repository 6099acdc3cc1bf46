#!/usr/bin/env bats
# Files that disagree about a port, and the advice on files that come from other tools.

load lib/helper

LEAF3=S-0002c90300a001b0

@test "advice on another tool's text names commands of infiniband-diags, which work" {
	local command
	example_up
	fabric_console Unlink "\"$LEAF3\"[14]"
	fabric_route
	ibnetdiscover >theirs
	run -1 ibaudit --from theirs --rule topo.uplinks
	command=$(sed -n 's/.*ask the customer for the output of //p' <<<"$output")
	assert_equal "$command" "iblinkinfo -G 0x0002c90300a001b0"
	# shellcheck disable=SC2086
	on_sim $command | grep -E '^ +[0-9]+ +14\[.*Down'
	run -2 ibaudit --from theirs --expect 4xXDR --rule link.below-expected -v
	assert_contains "$output" "ask the customer to run ibportstate -G 0x0002c90300a001b0 7 reset;"
	ibsweep --save ours
	run ibaudit --from ours
	refute_contains "$output" customer
}
