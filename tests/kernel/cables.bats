#!/usr/bin/env bats
# ibcables against an agent that NVIDIA's mstlink 4.31 has read. The values are those it printed.

load helper
load ../lib/cables

# 16 hosts and 64 link ends. OpenSM gives LID 22 to a switch.
setup_file() {
	cd "$BATS_FILE_TMPDIR" && fat_tree 8 1 HDR >tree.topo &&
		vm_up SICK=22/3 tree.topo "$NODE0" H-0002c90400000080 && vm_manage vhca_1
}

sick() { json ".ports[0] | $1"; }

@test "ibcables shows the one sick end, with mstlink's values" {
	run -0 --separate-stderr as_root ibcables --json
	assert_equal "$(tally)" "63 good, 1 sick"
	assert_equal "$(sick '[.ber[], .symbol_errors, .seconds / 60, .link_downs, .firmware_advice]')" \
		'[2e-05,4e-12,3e-13,4590,600,3,"Made-up advice (opcode 15)"]'
	assert_equal "$(sick '.fec_histogram | [length, .[0], .[7], .[15]]')" '[16,2800000000000,170898437,2607]'
	assert_equal "$(sick '.module | [.vendor, .part, .serial, .kind, (.celsius | floor), .celsius_limits, .volts]')" \
		'["VENDOR","PART-NUMBER","SN0022P03","optical",58,[-5,80],3.3034]'
	assert_equal "$(sick '.module | [.rx_dbm, .rx_dbm_limits, .tx_dbm[0], .tx_dbm_limits, .bias_ma[0], .bias_ma_limits]')" \
		'[[0,0,0,-9.031],[-6.003,4],1.761,[-4.001,4],7.242,[3,13]]'
	assert_equal "$(json '.ports[1].ber | [.[]]')" '[2e-09,0,0]'
	run -0 as_root ibcables 22 3 --interval 0.2
	assert_contains "$(unwrapped)" "suspect the fibre to"
}

@test "ibaudit --deep gives one finding, and the agent saw no write" {
	run -2 --separate-stderr as_root ibaudit --deep --interval 0 --json
	assert_equal "$(json '[.findings[] | [.rule, .merged]]')" '[["phy.symbol-ber",["cable.light"]]]'
	run -0 as_root sh -c '[ ! -s /run/agent.writes ]'
}
