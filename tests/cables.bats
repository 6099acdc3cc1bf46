#!/usr/bin/env bats
# ibcables on the stand-in's registers.

load lib/helper
load lib/cables
load lib/counters

@test "the list has each link once, the worst first, and fits in 100 columns" {
	cables_up "$SICK" 'leaf-02/5 signal=marginal' 'leaf-02/2 celsius=85' 'leaf-01/1 module=copper' \
		'leaf-02/4 rx=-40'
	run -0 on_standin ibcables
	assert_equal "$(tr -s ' ' <<<"${lines[1]}")" "leaf-03/7 gpu12 mlx5_2/1 3e-13 2e-5 3 -9.0 58 OSFP-SR4-400G"
	[[ ${lines[2]} == leaf-02/5\ * && ${lines[3]} == leaf-02/2\ * ]]
	assert_equal "$(grep -c ' OSFP-' <<<"$output")" 40
	assert_contains "$output" "80 link ends: 1 sick, 2 suspect, 77 good."
	printf '%s "%s"\n' "$LEAF3_GUID" "$(printf 'leaf%.0s' {1..20})" 0x0002c90300b00180 "$(printf 'host%.0s' {1..20})" >names
	run -0 on_standin ibcables --node-name-map names
	(($(wc -L <<<"$output") <= 100))
	run -0 --separate-stderr on_standin ibcables --hosts gpu12 --json
	assert_equal "$(tally)" "19 good, 1 sick" # its two links, and the uplinks of their leaves
}

@test "every byte that is sent is the fixed table's, and the list stays within its requests" {
	local zeros sweep
	cables_up
	run -0 on_standin ibsweep
	sweep=$(wire_stat mads)
	run -0 on_standin ibcables
	assert_equal "$(($(wire_stat mads) - sweep))" $((3 * 80 + 2 * 30))
	run -0 on_standin ibaudit --skip sm
	assert_equal "$(count_requests class=0xa) $(count_requests attr=0xff17)" "0 0"

	run -0 on_standin WIRE_VENDOR=sent ibcables leaf-03 7
	run -0 on_standin WIRE_VENDOR=sent ibinfo -vv leaf-03 7
	assert_no_sets
	# Each is the header with any transaction ID, then the attribute, modifier, key, block and index.
	zeros=$(printf '0%.0s' {1..424})
	assert_equal "$(sed -E "s/^010a010100000000.{16}(.{4})0000(.{8})0{24}(.{16})$zeros$/\1 \2 \3/" sent | LC_ALL=C sort -u)" \
		"0017 00000000 0000000000000000
0051 00005008 0001001200000000
0051 00005008 0001001600000000
0051 00005008 0001002300000000
0051 00005008 0007401200000000
0051 00005008 0007401600000000
0051 00005008 0007402300000000
0051 00005031 0001000000000001
0051 00005031 0001000000000006
0051 00005031 0001000020000003
0051 00005031 0007400000000001
0051 00005031 0007400000000006
0051 00005031 0007400020000003
0051 0000503e 0001000000000000
0051 0000503e 0007400000000000
0051 0000900a 0000000000000000"
}

@test "one link shows both ends, and the verdict names the module or the fibre" {
	cables_up "$SICK" 'leaf-02/3 tx=2,-7' '"gpu08 mlx5_0" rx=0,-9' 'leaf-02/4 rx=-40' 'leaf-01/2 rx=0,-40,0'
	run -0 on_standin ibcables leaf-03 7
	assert_contains "$(tr -s ' ' <<<"$output")" "Receives, lane 4 -9.0 dBm (-6.0 to 4.0) TOO LOW 0.0 dBm (-6.0 to 4.0)"
	assert_contains "$(tr -s ' ' <<<"$output")" "FEC bin 15 #### 2,619 0"
	assert_contains "$output" "a high BER"
	assert_contains "$output" "Bad signal integrity (opcode 15)"
	assert_contains "$(unwrapped)" "gpu12 mlx5_2/1 sends well, so suspect the fibre to leaf-03/7"
	run -0 on_standin ibcables 'gpu08 mlx5_0'
	assert_contains "$(unwrapped)" "the transmitter at leaf-02/3 is to blame"
	refute_contains "$output" fibre
	run -0 on_standin ibcables leaf-02/4
	assert_contains "$(unwrapped)" "that reading is ignored. What could be read shows no fault."
	run -0 on_standin ibcables leaf-01/2
	assert_contains "$(unwrapped)" "leaf-01/2 receives -40.0 dBm on lane 2"
}

@test "many link downs are a fault if the last was for one, and not if it was a restart" {
	cables_up 'leaf-02/5 downs=11' 'leaf-02/4 downs=10' 'leaf-02/3 downs=50 last-down=37'
	run -0 on_standin ibcables leaf-02 5
	assert_contains "$(unwrapped)" "leaf-02/5 went down 11 times (last reason: a high BER). Verdict: suspect the cable"
	refute_contains "$(unwrapped)" "Neither end"
	run -0 on_standin ibcables leaf-02 3
	assert_contains "$output" "the peer was reset"
	assert_contains "$output" "Neither end shows a fault."
	run -0 --separate-stderr on_standin ibcables --json
	assert_equal "$(tally)" "79 good, 1 suspect"
	assert_equal "$(end leaf-02 5 .faults)" '["went down"]'
	run -0 --separate-stderr on_standin ibcables leaf-02 5 --interval 1h --json
	assert_equal "$(tally)" "2 good"
}

@test "a link that is down is explained from the end that answers" {
	cables_up 'leaf-04/16 cable=none' 'leaf-04/15 cable=none rx=0' 'leaf-04/14 state=disabled'
	run -0 on_standin ibcables leaf-04 16
	assert_contains "$output" "leaf-04/16 is down: no usable light arrives"
	assert_contains "$output" "Signal not detected (opcode 57)"
	assert_contains "$(on_standin ibcables leaf-04 15)" "light arrives, so the fibre is whole"
	assert_contains "$(on_standin ibcables leaf-04 14)" "somebody has disabled this port"
	assert_contains "$(on_standin ibcables leaf-04 10)" "nothing is plugged into this port"
}

@test "an interval or a baseline gives the rate over that time, or the bound" {
	cables_up "$SICK"
	run -0 --separate-stderr on_standin ibcables --interval 2h --json
	# 425 Gb/s for 7,200 s at 3e-13 are 918 errors, and 3 errors would be a rate of 9.8e-16.
	assert_equal "$(end leaf-03 7 '[.symbol_errors, .link_downs, (.seconds, .ber.symbol * 1e13 | round)]')" "[918,0,7200,3]"
	assert_equal "$(end leaf-03 6 '[.ber.symbol, (.ber_bound * 1e17 | round)]')" "[0,98]"
	run -0 on_standin ibcables leaf-03 6 --interval 12m
	assert_contains "$output" "<1e-14"

	on_standin ibsweep --deep --save then.snap
	fabric_ports 'leaf-01/3 downs=1'
	run -0 --separate-stderr on_standin STANDIN_HOURS=11 ibcables --baseline then.snap --json
	assert_equal "$(end leaf-03 7 '[.symbol_errors, .cleared]')" "[459,false]"
	assert_equal "$(end leaf-01 3 .faults)" '["went down"]'
	run -0 --separate-stderr on_standin STANDIN_HOURS=2 ibcables --baseline then.snap --json
	assert_equal "$(end leaf-03 7 '[.symbol_errors, .cleared]')" "[918,true]"
	run -3 ibcables --from then.snap --baseline then.snap
	run -3 on_standin ibcables --baseline "$SOURCE_DIR/tests/fabrics/example.snap"
	assert_contains "$output" "holds no bit errors"
}

@test "a node without registers is no failure, and a silent one costs one request" {
	cables_up 'leaf-01 registers=none' 'leaf-02 registers=old' 'leaf-02/1 rx=-9'
	run -0 --separate-stderr on_standin ibcables --json
	assert_equal "$(tally)" "70 good, 9 not supported, 1 suspect"
	assert_equal "$(end leaf-02 1 '.module | [.rx_dbm[0], .rx_dbm_limits]')" "[-9,[-6,4]]"
	assert_equal "$(count_requests attr=0x51 guid=0x0002c90300a00190)" 0

	run -3 --separate-stderr on_standin STANDIN_FAULTS="guid=$LEAF3_GUID attr=0x51 drop" ibcables --json
	assert_equal "$(tally)" "59 good, 9 not supported, 1 suspect, 11 unknown"
	assert_equal "$(count_requests attr=0x51 lid=0x1b)" 4 # the tries of one request
	run -3 --separate-stderr on_standin STANDIN_FAULTS="guid=$LEAF3_GUID mod=0x5031 drop" ibcables --json
	assert_equal "$(tally)" "59 good, 9 not supported, 1 suspect, 11 unknown"
	run -3 --separate-stderr on_standin STANDIN_FAULTS="guid=$LEAF3_GUID mod=0x5008 nth=3 status=0x1c" ibcables --json
	assert_equal "$(tally)" "69 good, 9 not supported, 1 suspect, 1 unknown"
	run -0 on_standin ibcables leaf-03
	run -0 on_standin ibcables -D 0,1 12
}

@test "a node gets one register request at a time" {
	cables_up
	run -0 on_standin WIRE_SERVICE_US=1 WIRE_RTT_US=1000 ibcables -D 0,1
	# Each of the leaf's 9 linked ports takes three round trips of 1 ms, and none overlap.
	local all few
	all=$(wire_stat seconds)
	run -0 on_standin WIRE_SERVICE_US=1 WIRE_RTT_US=1000 STANDIN_FAULTS='attr=0x17 status=0x4' ibcables -D 0,1
	few=$(wire_stat seconds)
	awk -v all="$all" -v few="$few" 'BEGIN { exit !(all - few >= 0.027) }'
}

@test "another maker's node and a fabric without routes are not asked" {
	fabric_up <(sed 's/^vendid=.*/vendid=0x1175/' "$SOURCE_DIR/examples/fabric.topo")
	run -3 on_standin ibcables
	assert_contains "$output" "a running subnet manager"
	fabric_route
	run -0 on_standin ibcables
	assert_contains "$output" "80 link ends: 80 not supported."
	assert_equal "$(count_requests class=0xa) $(count_requests attr=0xff17)" "0 0"
}

@test "a deep snapshot gives what the fabric gave" {
	local question kept='.ports | map(del(.seconds, .ber_bound, .raw_errors, .fec_histogram, .firmware_advice)) | sort'
	cables_up "$SICK" 'leaf-04/16 cable=none' 'leaf-01 registers=none'
	on_standin ibsweep --deep --save deep.snap
	for question in '' leaf-03/7 leaf-04/16; do
		diff <(on_standin ibcables --json $question | jq "$kept") \
			<(ibcables --from deep.snap --json $question | jq "$kept")
	done
	run -0 --separate-stderr ibcables --from deep.snap --json leaf-03 7
	assert_equal "$(end leaf-03 7 '[.fec_histogram[15], .firmware_advice]')" '[2619,"Bad signal integrity (opcode 15)"]'
	run -3 ibcables --from "$SOURCE_DIR/tests/fabrics/example.snap"
	assert_contains "$output" "ibsweep --deep --save"
}

@test "the inventory and the metrics keep a module's text as text" {
	cables_up "$SICK" "leaf-03/7 'serial==A1;=\"x\",y'" 'leaf-01/1 module=copper'
	run -0 on_standin ibcables --format csv --output cables.csv
	assert_equal "$(wc -l <cables.csv)" 81
	assert_contains "$(cat cables.csv)" "4X NDR,optical,ACME,OSFP-SR4-400G,\"'=A1;'=\"\"x\"\",y\",,58,-8.996,2,2e-05,4e-12,3e-13,3,sick"
	assert_contains "$(cat cables.csv)" ",copper,ACME,OSFP-DAC-1.5M,SN00000P01,1.5,,,,"
	run -0 on_standin ibcables --format prometheus --output cables.prom
	grep -q '^ibcables_port_symbol_ber{.*name="leaf-03",port="7".*} 3e-13$' cables.prom
	assert_equal "$(grep -c '^ibcables_module_rx_power_dbm' cables.prom)" $((78 * 4))
	cp cables.prom whole.prom
	fabric_down
	run -3 ibcables --format prometheus --output cables.prom
	grep -qx 'ibcables_complete 0' cables.prom
	run -3 ibcables --format csv --output cables.csv
	assert_equal "$(wc -l <cables.csv)" 81
	need_promtool
	promtool check metrics <whole.prom
}

@test "ibsweep lists each node's board, firmware, uptime and temperature" {
	cables_up 'leaf-03 firmware=31.2012.1068 chip-celsius=71'
	run -0 --separate-stderr on_standin ibsweep --format nodes
	assert_equal "${#lines[@]}" 31
	assert_contains "$(tr -s ' ' <<<"$output")" "$LEAF3_GUID leaf-03 switch Quantum-2 MT_0000000579 31.2012.1068 24.0 h 71"
	run -0 --separate-stderr on_standin ibsweep --deep --json
	assert_equal "$(json '.nodes[] | select(.name == "gpu12 mlx5_2") | [.board, .firmware, .celsius]')" \
		'["MT_0000001120","28.40.1000",46]'
}
