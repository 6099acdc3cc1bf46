#!/usr/bin/env bats
# Faults of the fabric, with the kernel's own time-outs.

load helper

@test "with no subnet manager the sweep is whole, and the audit names the cause" {
	tree_up
	assert_equal "$(as_root ibnetdiscover | grep -cE '^(Switch|Ca)')" 18
	run ! as_root sminfo
	run -0 --separate-stderr as_root ibsweep --json
	assert_equal "$(json '[(.nodes | length), ([.links[].state] | unique)]')" '[18,["Initialize"]]'
	run -2 --separate-stderr as_root ibaudit --json
	assert_contains "$(rules)" sm.master
	run -0 as_root ibinfo leaf-01-01 1
	run -3 as_root ibcounters
}

@test "a master and a standby are healthy, and the loss of both is critical" {
	tree_up
	vm_manage vhca_1 --priority 10
	vm_manage vhca_0
	assert_contains "$(as_root sminfo 1)" SMINFO_STANDBY
	assert_contains "$(as_root sminfo)" SMINFO_MASTER
	run -0 --separate-stderr as_root ibaudit --json
	assert_equal "$(rules)" ""
	vm_unmanage
	run -2 --separate-stderr as_root ibaudit --json
	assert_contains "$(rules)" sm.master
}

@test "a silent switch makes each tool incomplete, where ibnetdiscover passes" {
	managed_tree_up
	vm_unmanage
	vm_console Error "\"$FAR_LEAF\"" 100
	run -0 --separate-stderr as_root ibnetdiscover -t 100
	assert_equal "$(grep -cE '^(Switch|Ca)' <<<"$output")" 15
	run -3 --separate-stderr as_root ibsweep --json
	assert_equal "$(json '[.complete, (.nodes | length), [.unreachable[] | "\(.name)/\(.port)"]]')" \
		'[false,15,["spine-01-00/2","spine-01-01/2"]]'
	run --separate-stderr as_root ibaudit -t 100 --json
	assert_equal "$(json .complete)" false
	assert_contains "$(rules)" sweep.unreachable
	run -3 as_root ibcounters -t 100
	run -3 as_root ibinfo -t 100 -D "$FAR_ROUTE" 1
	run -3 as_root ibcapdump -t 100 -D "$FAR_ROUTE"
	run -3 as_root ibportstate -t 100 -D "$FAR_ROUTE" 1 disable
}

@test "what a lossy switch drops is asked again" {
	local whole
	tree_up
	run -0 as_root ibsweep
	whole=$(mads_sent "$NODE0")
	# ibsim draws from one unseeded generator, and nothing else is sending, so the losses repeat.
	vm_console Error "\"$FAR_LEAF\"" 10
	run -0 --separate-stderr as_root ibsweep --json
	assert_equal "$(json '[.nodes, .links | length]')" '[18,24]'
	(($(mads_sent "$NODE0") > 2 * whole))
}
