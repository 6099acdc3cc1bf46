#!/usr/bin/env bats
# ibcounters. Offsets and bits are those of the InfiniBand specification's performance class.

load lib/helper
load lib/counters

teardown() {
	end_process "${WATCHER:-}"
	fabric_down
}

@test "planted values come out as perfquery reads them, with data in bytes" {
	local name value=2 names=(SymbolErrorCounter LinkErrorRecoveryCounter LinkDownedCounter
		PortRcvErrors PortRcvRemotePhysicalErrors PortRcvSwitchRelayErrors PortXmitDiscards
		PortXmitConstraintErrors PortRcvConstraintErrors LocalLinkIntegrityErrors
		ExcessiveBufferOverrunErrors VL15Dropped PortXmitWait)
	healthy_up
	# No request passes an empty port, so even its traffic stands still.
	for name in "${names[@]}"; do
		plant "$LEAF3" 8 "$name=$((value++))"
	done
	plant "$LEAF3" 8 PortCountersExtended.PortXmitData=5000000000000 PortCountersExtended.PortRcvPkts=6000000000
	on_sim perfquery 27 8 >narrow
	on_sim perfquery -x 27 8 >wide
	run -0 on_standin ibcounters --json 27 8
	value=2
	for name in "${names[@]}"; do
		assert_equal "$name $(counter leaf-03 8 "$name")" "$name $(diags_field "$name" <narrow)"
		assert_equal "$(diags_field "$name" <narrow)" $((value++))
	done
	assert_equal "$(counter leaf-03 8 PortXmitData)" $((4 * $(diags_field PortXmitData <wide)))
	assert_equal "$(counter leaf-03 8 PortRcvPkts)" "$(diags_field PortRcvPkts <wide)"
	assert_equal "$(counter leaf-03 8 PortXmitWait '[.delta, .saturated]')" '[null,false]'
	run -0 on_standin ibcounters leaf-03 8
	assert_contains "$output" "20.0 TB"
	run -0 ibcounters --json --from narrow
	assert_equal "$(json '.ports[0].counters.VL15Dropped.value')" 13
	run -3 ibcounters --from wide
	assert_contains "$output" "Read 0 of 1 port"
}

@test "the whole fabric needs no SA and gets no Set; links come worst first, congestion apart" {
	healthy_up
	plant "$LEAF3" 1 PortRcvSwitchRelayErrors=9000 PortXmitWait=5
	plant "$LEAF3" 2 SymbolErrorCounter=300
	plant "$LEAF3" 3 LocalLinkIntegrityErrors=1
	plant "$LEAF3" 7 SymbolErrorCounter=2
	plant "$GPU12" 1 PortRcvErrors=65535
	run -0 on_standin ibcounters
	assert_no_sets
	assert_equal "$(count_requests class=0x3) $(count_requests class=0x4 attr=0x1)" "0 30"
	assert_equal "$(sed '/^$/q' <<<"$output" | awk 'NR > 2 { print $1 }' | xargs)" \
		"leaf-03/3 gpu12 leaf-03/7 leaf-03/2 leaf-03/1"
	assert_contains "$output" "65,535 (saturated)"
	refute_contains "${output%%Congestion*}" PortXmitWait
	assert_contains "${output#*Congestion}" PortXmitWait
	assert_contains "$output" "Read 80 of 80 ports: errors on 4 links"
	run -0 on_standin ibcounters --json
	assert_equal "$(json '.ports | length')" "$(grep -c '^\[' "$SOURCE_DIR/examples/fabric.topo")"
	assert_equal "$(counter 'gpu12 mlx5_2' 1 PortRcvErrors .saturated)" true
}

@test "a rise during an interval is found, and an old total is not" {
	healthy_up
	plant "$LEAF3" 7 SymbolErrorCounter=100 LinkDownedCounter=9
	STANDIN_REAL_SLEEP=1 ibcounters 27 7 --interval 0.05 --count 2000 >out 2>&1 3>&- &
	WATCHER=$!
	wait_until "$WATCHER" grep -q 'no new errors' out
	plant "$LEAF3" 7 SymbolErrorCounter=107
	wait_until "$WATCHER" grep -q 'new errors on 1 link' out
	assert_equal "$(grep SymbolErrorCounter out | awk '{ print $1, $5, $6 }')" "leaf-03/7 107 +7"
	run -1 grep LinkDowned out
}

@test "an interval gives rates and the share of capacity, and --count repeats" {
	# 4X NDR carries 50 GB/s, so 25e9 words in 10 seconds are a fifth.
	local data='class=4 lid=24 attr=0x1d'
	healthy_up
	export STANDIN_FAULTS
	STANDIN_FAULTS="$data nth=1 $(put_bytes 8 8 1000); $data nth=2 times=all $(put_bytes 8 8 25000001000)"
	run -0 on_standin ibcounters --json 24 1 --interval 10
	assert_equal "$(counter 'gpu12 mlx5_2' 1 PortXmitData '[.delta, (.per_second / 1e8, .utilization * 100 | round)]')" \
		'[100000000000,100,20]'
	run -0 on_standin ibcounters 24 1 --interval 10 --count 3
	assert_contains "$(tr -s ' ' <<<"$output")" "+100.0 GB 10.0 GB 20.0%"
	assert_equal "$(grep -c 'Compared 2 of 2 ports over 10' <<<"$output")" 3
	assert_equal "$(count_requests lid=0x18 attr=0x1d) $(count_requests lid=0x18 attr=0x1)" "4 1"
	run -0 on_standin ibcounters --json 24 1 --interval 10 --count 3
	assert_equal "$(json '[.earlier[], . | .ports[0].counters.PortXmitData.delta]')" '[100000000000,0,0]'
}

@test "snapshots keep counters; against one, one counter that went down shows that all were reset" {
	healthy_up
	plant "$LEAF3" 7 SymbolErrorCounter=100 PortRcvErrors=50 LinkDownedCounter=255
	on_standin ibsweep --save old --counters
	plant "$LEAF3" 7 SymbolErrorCounter=130 PortRcvErrors=4
	on_standin ibsweep --save new --counters
	on_standin ibsweep --save bare
	for source in '' --from=new; do
		run -0 on_standin ibcounters --json --baseline old $source
		assert_equal "$(counter leaf-03 7 SymbolErrorCounter '[.value, .delta, .reset]')" '[130,130,true]'
		assert_equal "$(counter leaf-03 7 PortRcvErrors '[.value, .delta, .reset]')" '[4,4,true]'
		assert_equal "$(counter leaf-03 7 LinkDownedCounter '[.delta, .saturated]')" '[255,true]'
	done
	run -0 ibcounters --from new --baseline old leaf-03 7
	assert_contains "$output" "+4 (since a reset)"
	assert_contains "$output" "counters were reset on 1 port"
	run -3 ibcounters --from old --baseline new
	assert_contains "$output" "its rise is unknown"
	run -3 ibcounters --from bare
	assert_contains "$output" "holds no counters"
	run -3 ibcounters --from new --baseline bare
	assert_contains "$output" "bare holds no counters"
}

@test "a leaf whose counters are silent is listed, and is status 3, also in a snapshot" {
	healthy_up
	run -3 --separate-stderr on_standin STANDIN_FAULTS='class=4 lid=27 drop' ibcounters --json
	assert_equal "$(json '[.complete, (.ports | length), (.unread | map(.name) | unique), (.unread | length)]')" \
		'[false,69,["leaf-03"],11]'
	run -3 on_standin STANDIN_FAULTS='class=4 lid=27 drop' ibsweep --save snapshot --counters
	run -3 ibcounters --from snapshot
	assert_contains "$output" "leaf-03/7: PortCounters: no answer"
	run -3 on_standin STANDIN_FAULTS='class=4 lid=24 attr=0x12 times=4 drop' ibcounters --interval 1
	assert_contains "$output" "gpu12 mlx5_2/1: its rise is unknown"
	assert_contains "$output" "Compared 79 of 80 ports"
	# ibsim's own fault: attribute 0x1d is PortCountersExtended.
	fabric_console Error "\"$LEAF3\"" 100 29
	run -3 on_standin ibcounters
	assert_contains "$output" "leaf-03/7: PortCountersExtended: no answer"
}

@test "ports that share a LID are not asked, and are status 3" {
	healthy_up
	fabric_console Baselid "\"$GPU12\"[1]" 3
	run -3 --separate-stderr on_standin ibcounters --json
	assert_equal "$(json '.unread | map(.name + ": " + .reason) | join(", ")')" \
		"gpu02 mlx5_0: PortCounters: its LID is shared, gpu12 mlx5_2: PortCounters: its LID is shared"
	assert_equal "$(count_requests class=0x4 lid=0x3)" 0
	run -2 on_standin ibcounters -D 0,1,13,5,7 1 --clear
	assert_contains "$output" "its LID is shared"
	assert_no_sets
}

@test "before any subnet manager has run, nothing is asked and nothing passes" {
	fabric_up "$SOURCE_DIR/examples/fabric.topo"
	run -3 on_standin ibcounters
	assert_contains "$output" "Read 0 of 80 ports"
	assert_contains "$output" "subnet manager"
	refute_contains "$output" "no errors"
	assert_equal "$(count_requests class=0x4)" 0
	run -3 on_standin ibcounters --interval 1
	refute_contains "$output" "no new errors"
}

@test "each agent is asked for all the counters that it has" {
	local class='class=4 lid=24 attr=1' wide='class=4 lid=24 attr=0x1d' gpu=('gpu12 mlx5_2' 1)
	asked() { echo "$(count_requests class=0x4 lid=0x18 attr=0x12) $(count_requests lid=0x18 attr=0x1d)"; }
	healthy_up
	plant "$GPU12" 1 SymbolErrorCounter=65535 PortXmitData=4294967295

	# Bit 1 of CapabilityMask2, which starts 5 bits up: 64-bit error counters.
	run -0 on_standin STANDIN_FAULTS="$class $(put_bytes 4 4 0x40); $wide $(put_bytes 72 8 70000)" ibcounters --json 24 1
	assert_equal "$(asked) $(counter "${gpu[@]}" SymbolErrorCounter '[.value, .saturated]')" '1 1 [70000,false]'
	run -0 on_standin STANDIN_FAULTS="$class $(put_bytes 4 4 0x40); $wide status=0xc" ibcounters --json 24 1
	assert_equal "$(asked) $(counter "${gpu[@]}" SymbolErrorCounter)" '1 1 65535'

	# Bit 10 alone: wide traffic, but no unicast counters and no PortXmitWait.
	run -0 on_standin STANDIN_FAULTS="$class $(put_bytes 2 2 0x400)" ibcounters --json 24 1
	assert_equal "$(asked) $(json '.ports[0].counters | keys | map(select(test("cast|Wait|QP1")))')" '1 1 []'

	for fault in "$(put_bytes 2 2 0)" status=0xc; do
		run -0 on_standin STANDIN_FAULTS="$class $fault" ibcounters --json 24 1
		assert_equal "$(asked) $(counter "${gpu[@]}" PortXmitData '[.value, .saturated]')" '1 0 [17179869180,true]'
	done
	run -3 on_standin STANDIN_FAULTS='class=4 lid=24 status=0xc' ibcounters 24 1
	assert_contains "$output" "gpu12 mlx5_2/1: PortCounters: rejected"
}

@test "on a split adapter, SMPs leave by one half and counter requests by the other" {
	healthy_up
	run -0 on_standin STANDIN_DEVICES=mlx5_0=gsi,smi0=smi ibcounters
	assert_contains "$output" "Read 80 of 80 ports"
	assert_equal "$(cut -d' ' -f1,2 "$STANDIN_LOG" | sort -u | xargs)" "device=mlx5_0 class=0x4 device=smi0 class=0x81"
}

@test "--clear shows the counters, and clears the named port alone with perfquery's bytes" {
	healthy_up
	plant "$LEAF3" 7 SymbolErrorCounter=12345
	plant "$GPU12" 1 SymbolErrorCounter=6
	on_standin perfquery -R 27 8 >/dev/null
	local reference
	reference=$(set_data 1 2 17)
	run -0 on_standin ibcounters leaf-03 7 --clear
	assert_contains "$output" 12,345
	assert_sets 2
	assert_equal "$(cut -c1-7 "$WIRE_SETS" | xargs)" "04 0012 04 001d"
	assert_equal "$(set_data 1 0 19) $(set_data 2 0 8)" "0007$reference 000700ff00000000"
	assert_equal "$(on_sim perfquery 27 7 | diags_field SymbolErrorCounter)" 0
	assert_equal "$(on_sim perfquery 24 1 | diags_field SymbolErrorCounter)" 6
	# With wide errors, CounterSelect2 has their twelve bits and PortXmitWait's.
	run -0 on_standin STANDIN_FAULTS="class=4 attr=1 $(put_bytes 4 4 0x40)" ibcounters 27 7 --clear
	assert_equal "$(set_data 2 0 8)" 000700ff00001fff
	run -2 on_standin STANDIN_IGNORE_SETS=1 ibcounters --clear --all
	assert_contains "$output" "were not cleared, among them gpu12 mlx5_2/1"
	run -0 on_standin ibcounters --clear --all
	assert_sets 160
	assert_equal "$(on_sim perfquery 24 1 | diags_field SymbolErrorCounter)" 0
}

@test "bad usage sends nothing, and what could not be shown is not cleared" {
	local words
	healthy_up
	for words in --clear '--clear --local' '--clear --all 27' '--clear 27 7x' '--clear 27 7 8' \
		'--clear 27 --interval 1 --count 2' '--count 2' '--interval -1' '--interval 1 --baseline x' \
		'--output x' '--format xml' '--json --format prometheus' '--local 27' \
		'--format prometheus --interval 1 --count 2'; do
		# shellcheck disable=SC2086
		run -3 on_standin ibcounters $words
		assert_equal "$words: $(count_requests)" "$words: 0"
	done
	run -3 on_standin sh -c 'ibcounters 27 7 --clear >/dev/full'
	assert_no_sets
}

@test "Ctrl-C keeps the rounds so far, in whole JSON, and clears nothing" {
	local third='STANDIN_FAULTS=class=4 lid=24 attr=0x12 nth=3 sigint'
	healthy_up
	run -3 --separate-stderr on_standin "$third" ibcounters --json --interval 1 --count 9
	assert_equal "$(json '[.complete, .error, (.earlier | map(.ports | length))]')" '[false,"interrupted",[80]]'
	run -3 on_standin STANDIN_FAULTS='class=4 attr=0x12 nth=5 sigint' ibcounters --clear --all
	assert_no_sets
}

@test "--local reads sysfs, where a port without an agent is unknown and not clean" {
	sysfs_device mlx5_0 counters/{symbol_error=3,link_downed=255,port_xmit_data=230442669431839}
	sysfs_device mlx5_1 counters/{symbol_error,link_downed,port_xmit_data}='N/A (no PMA)'
	sysfs_device roce0 link_layer=Ethernet counters/symbol_error=8
	for source in --local "--from=$STANDIN_SYSFS"; do
		run -3 --separate-stderr on_standin ibcounters --json "$source"
		assert_equal "$(json '[.ports[].name, .unread[].name]')" '["mlx5_0","mlx5_1"]'
		assert_equal "$(json '.ports[0].counters | map_values([.value, .saturated])')" \
			'{"LinkDownedCounter":[255,true],"SymbolErrorCounter":[3,false],"PortXmitData":[921770677727356,false]}'
	done
	run -0 on_standin ibcounters --local -C mlx5_0 --interval 5 --json
	assert_equal "$(counter mlx5_0 1 SymbolErrorCounter .delta) $(json '.ports[0].seconds | round')" "0 5"
	run -3 ibcounters --local -C roce0
	assert_contains "$output" "no such InfiniBand port"
}

@test "an agent that redirects is asked again where it says" {
	example_up
	# ClassPortInfo starts at byte 64: RedirectLID 27, and RedirectQP 1.
	run -0 on_standin STANDIN_FAULTS='class=4 lid=27 nth=1 redirect patch=92:0xff:0,93:0xff:27,99:0xff:1' \
		ibcounters -d -D 0,1,13,5 7
	assert_contains "$output" "at LID 27: redirected"
	refute_contains "$output" "no usable reply"
}
