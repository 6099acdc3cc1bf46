#!/usr/bin/env bats
# The counter rules of ibaudit, and its thresholds file.

load ../lib/helper
load ../lib/counters

setup() {
	test_begin
	healthy_up
}

findings() { json '[.findings[] | select(.rule | startswith("counter")) | .rule + " " + .severity] | join(", ")'; }

# judge COUNTER=VALUE [OPTION...]: the status and findings for that rise since the file "before".
judge() {
	plant "$LEAF3" 7 "$1"
	run --separate-stderr on_standin ibaudit --json --baseline before "${@:2}"
	plant "$LEAF3" 7 "${1%=*}=0"
	echo "$1: $status $(findings)"
}

@test "a live audit finds a rise during its second of watching, and tells it from an old total" {
	plant "$GPU12" 1 SymbolErrorCounter=100 LocalLinkIntegrityErrors=3
	run -0 on_standin ibaudit --skip counter.history
	assert_equal "$(wire_stat seconds | cut -d. -f1)" 1
	assert_no_sets
	export STANDIN_FAULTS
	STANDIN_FAULTS="class=4 lid=24 attr=0x12 nth=2 $(put_bytes 4 2 105)"
	run -1 on_standin ibaudit --interval 30
	assert_contains "$output" "leaf-03/7 - gpu12 mlx5_2/1: SymbolErrorCounter rose by 5 at gpu12 mlx5_2/1, in 30"
	run -0 on_standin ibaudit --interval 0 --json
	assert_equal "$(count_requests class=0x4) $(json '.skipped | map(select(startswith("counter")))')" \
		'0 ["counter.errors","counter.history","counter.saturated"]'
}

@test "each counter has its limit, and one less is no finding" {
	local rise expected
	on_standin ibsweep --save before --counters
	while read -r rise expected; do
		assert_equal "$(judge "$rise" | xargs)" "$rise: $expected"
	done <<-END
		LocalLinkIntegrityErrors=1 2 counter.errors critical
		ExcessiveBufferOverrunErrors=1 2 counter.errors critical
		LinkDownedCounter=2 1 counter.errors warning
		LinkDownedCounter=3 2 counter.errors critical
		SymbolErrorCounter=1 1 counter.errors warning
		LinkErrorRecoveryCounter=1 1 counter.errors warning
		PortRcvErrors=1 1 counter.errors warning
		PortXmitDiscards=99 0
		PortXmitDiscards=100 1 counter.errors warning
		PortXmitConstraintErrors=9 0
		PortXmitConstraintErrors=10 1 counter.errors warning
		PortRcvConstraintErrors=9 0
		PortRcvConstraintErrors=10 1 counter.errors warning
		PortRcvRemotePhysicalErrors=5000 0 counter.errors info
		PortRcvSwitchRelayErrors=5000 0 counter.errors info
		VL15Dropped=5000 0 counter.errors info
		PortXmitWait=4294967295 0
	END
}

@test "an error counter at its maximum is a warning, even if its 64-bit twin stays at 0" {
	plant "$GPU12" 1 SymbolErrorCounter=65534
	run -0 on_standin ibaudit --rule counter.saturated
	plant "$GPU12" 1 SymbolErrorCounter=65535
	run -1 on_standin ibaudit --json --skip counter.history
	assert_equal "$(findings)" "counter.saturated warning"
	assert_contains "$output" "ibcounters 'gpu12 mlx5_2' 1 --clear"
	run -1 on_standin STANDIN_FAULTS="class=4 lid=24 attr=1 $(put_bytes 4 4 0x40)" ibaudit --rule counter.saturated
}

@test "counters that are silent, even in one reading of the two, make the audit unknown" {
	run -3 on_standin STANDIN_FAULTS='class=4 lid=27 drop' ibaudit
	assert_contains "$output" "leaf-03/1: PortCounters: no answer"
	run -3 on_standin STANDIN_FAULTS='class=4 lid=24 attr=0x12 times=4 drop' ibaudit --json
	assert_equal "$(findings)" "counter.errors unknown"
	run -3 on_standin STANDIN_FAULTS='class=4 lid=24 attr=0x12 nth=2 times=all drop' ibaudit
	assert_contains "$output" "gpu12 mlx5_2/1: PortCounters: no answer"
}

@test "--thresholds takes infiniband-diags' format, and refuses what it cannot use" {
	local text limits=(--thresholds limits)
	on_standin ibsweep --save before --counters
	printf '# Ours\r\n\r\nSymbolErrorCounter=10\r\n#PortRcvErrors=10\r\n VL15Dropped = 100 # noisy\r\nPortXmitWait=1000' >limits
	assert_equal "$(judge SymbolErrorCounter=10 "${limits[@]}")" "SymbolErrorCounter=10: 0 "
	assert_equal "$(judge SymbolErrorCounter=11 "${limits[@]}")" "SymbolErrorCounter=11: 1 counter.errors warning"
	assert_equal "$(judge PortRcvErrors=1 "${limits[@]}")" "PortRcvErrors=1: 1 counter.errors warning"
	assert_equal "$(judge VL15Dropped=101 "${limits[@]}")" "VL15Dropped=101: 1 counter.errors warning"
	assert_equal "$(judge PortXmitWait=1001 "${limits[@]}")" "PortXmitWait=1001: 0 counter.errors info"
	for text in SymbolErrors=1 PortXmitData=1 SymbolErrorCounter{,=,=-1,=1O,=1.5,' 10'}; do
		printf '#\n%s\n' "$text" >limits
		run -3 on_standin ibaudit "${limits[@]}"
		assert_contains "$output" "limits:2: "
		assert_equal "$(count_requests)" 0
	done
	run -3 on_standin ibaudit --thresholds nowhere
	assert_contains "$output" "nowhere: No such file"
}

@test "a baseline with other counters, or a newer one, shows no rise and does not pass" {
	ibsweep --counters --save before
	ibsweep --counters --save after
	run -3 ibaudit --from before --baseline after
	assert_contains "$output" "the wrong way round"
	jq -c 'if .description == "leaf-03" then del(.ports[].PortCounters) else . end' before >partial
	run -3 ibaudit --from after --baseline partial --rule counter.errors
	assert_contains "$output" "unknown whether the error counters at leaf-03/7 rose"
	run -3 ibcounters --from after --baseline partial
	assert_contains "$output" "leaf-03/7: its rise is unknown"
}
