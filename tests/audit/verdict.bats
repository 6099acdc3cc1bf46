#!/usr/bin/env bats
# The verdict of ibaudit: errors are seen, nothing passes without grounds, and one cause is one finding.

load ../lib/helper
load ../lib/counters

OTHER_LEAF=S-0002c90300a001a0
GPU12_FIRST=H-0002c90300b00170

# findings: those of $output that are not about the example's one older adapter.
findings() {
	json '[.findings[] | select(.rule != "link.mismatched") | .severity + " " + .rule] | join(", ")'
}

message() { json '.findings[0].message'; }
audit() { run "$1" --separate-stderr on_standin ibaudit --json "${@:2}"; }

# All agents claim 64-bit error counters, which ibsim leaves at 0.
with_wide_errors() {
	STANDIN_FAULTS="class=4 attr=1 $(put_bytes 4 4 0x40)${1:+; $1}"
	export STANDIN_FAULTS
}

@test "old totals above 10 are found, until a baseline, a clear or --skip accepts them" {
	healthy_up
	plant "$GPU12" 1 SymbolErrorCounter=10 PortXmitDiscards=5000 PortRcvSwitchRelayErrors=5000
	audit -0
	plant "$GPU12" 1 SymbolErrorCounter=11
	audit -1
	assert_equal "$(findings)" "warning counter.history"
	assert_contains "$(message)" "SymbolErrorCounter is 11 at gpu12 mlx5_2/1"
	audit -0 --skip counter.history
	ibsweep --save bare
	audit -1 --baseline bare
	ibsweep --save counted --counters
	audit -0 --baseline counted
	audit -1 --from counted
	ibcounters 'gpu12 mlx5_2' 1 --clear
	audit -0
}

@test "the advice on old totals clears both ends if both have them" {
	healthy_up
	plant "$GPU12" 1 SymbolErrorCounter=11
	plant "$LEAF3" 7 PortRcvErrors=11
	audit -1
	eval "$(json '.findings[0].advice' | grep -o 'ibcounters [^;]*')"
	audit -0
}

@test "link downs at a switch count only far above those of its neighbours and of the host's other links" {
	healthy_up
	plant "$LEAF3" 7 LinkDownedCounter=40
	audit -1
	plant "$OTHER_LEAF" 7 LinkDownedCounter=38
	audit -0
	plant "$GPU12" 1 LinkDownedCounter=11
	audit -1
	assert_contains "$(message)" "LinkDownedCounter is 11 at gpu12 mlx5_2/1"
}

@test "the larger of a counter and its twin counts, at adapters and at switches" {
	local lid
	healthy_up
	plant "$GPU12" 1 SymbolErrorCounter=500
	plant "$LEAF3" 1 SymbolErrorCounter=600
	with_wide_errors
	audit -1
	assert_equal "$(json '[.findings[].message | scan("is (\\d+)")[0]] | join(" ")')" "600 500"
	run -0 --separate-stderr on_standin ibcounters --json
	assert_equal "$(counter 'gpu12 mlx5_2' 1 SymbolErrorCounter) $(counter leaf-03 1 SymbolErrorCounter)" "500 600"
	for lid in 24 27; do
		with_wide_errors "class=4 lid=$lid attr=0x1d $(put_bytes 72 8 70000)"
		audit -1
		assert_contains "$output" "SymbolErrorCounter is 70,000"
	done
}

@test "a healthy port costs one request for each of the two readings, and an adapter one more" {
	local faults
	healthy_up
	# 24 adapters, and 6 switches whose ports are read whether they are up or down.
	local ports=$(($(ibinfo leaf-03 --json | jq '.ports | length - 1') * 6))
	for faults in '' "class=4 attr=1 $(put_bytes 4 4 0x40)"; do
		run -0 on_standin STANDIN_FAULTS="$faults" ibaudit
		assert_equal "$(count_requests class=0x4)" $((24 * 3 + 6 + ports * 2))
	done
}

@test "a link that is down when one looks still shows its errors" {
	healthy_up
	ibsweep --save before --counters
	plant "$LEAF3" 7 LinkDownedCounter=200 SymbolErrorCounter=9000
	fabric_console Unlink "\"$LEAF3\"[7]"
	audit -1 --rule counter
	assert_contains "$(message)" "leaf-03/7: the link is down now; LinkDownedCounter is 200"
	audit -2 --baseline before
	assert_equal "$(findings)" "critical change.lost"
	assert_contains "$(message)" "LinkDownedCounter rose by 200"
	run -0 --separate-stderr ibcounters leaf-03 --json
	assert_equal "$(counter leaf-03 7 LinkDownedCounter) $(counter leaf-03 8 LinkDownedCounter)" "200 "
	ibcounters leaf-03 --clear
	audit -0 --rule counter
}

@test "a host that restarts is one info, and one that is off is one critical" {
	healthy_up
	ibsweep --save before --counters
	ibsweep --format plan >cabling
	plant "$LEAF3" 7 LinkDownedCounter=1 PortXmitDiscards=300
	audit -1 --baseline before
	plant "$OTHER_LEAF" 7 LinkDownedCounter=1
	audit -0 --baseline before
	assert_equal "$(findings)" "info counter.errors"
	assert_contains "$output" "gpu12 seems to have restarted: all its 2 links went down once"
	plant "$GPU12" 1 LinkDownedCounter=1
	audit -1 --baseline before
	assert_equal "$(findings)" "warning counter.errors"

	fabric_console Unlink "\"$GPU12\""
	fabric_console Unlink "\"$GPU12_FIRST\""
	audit -2 --baseline before --plan cabling
	assert_equal "$(findings)" "critical change.lost"
	assert_contains "$(message)" "host gpu12 is gone, with all its 2 adapters"
	audit -2 --plan cabling --skip counter
	assert_equal "$(findings)" "critical plan.missing"
	echo 'change.lost leaf-03 7' >known
	audit -2 --baseline before --ignore known
	echo 'change.lost gpu12' >known
	audit -0 --baseline before --ignore known
}

@test "a hung switch is one finding, named from the baseline or the plan" {
	local file
	healthy_up
	ibsweep --save baseline
	ibsweep --format plan >cabling
	export STANDIN_FAULTS='guid=0x0002c90300a001b0 drop'
	mv cabling plan
	for file in baseline plan; do
		audit -3 "--$file" "$file"
		assert_equal "$(findings)" "unknown sweep.unreachable"
		assert_equal "$(message)" \
			"switch leaf-03 gave no answer, though 4 links to it are up; 7 nodes behind it could not be seen: gpu[06-12]"
	done
}

@test "a slow link is one finding, which each of its rules still gives alone" {
	healthy_up
	ibsweep --save before
	fabric_ports 'leaf-03/7 cable=1X,2X'
	audit -2 --expect 4xHDR --baseline before
	assert_equal "$(findings)" "critical link.trained-low"
	assert_contains "$(message)" "both ends enable 4X NDR; it ran at 4X NDR (400 Gb/s) in the baseline; the expected rate is 4X HDR"
	assert_equal "$(json '.findings[0].merged')" '["change.slowed","link.below-expected"]'
	audit -2 --expect 4xHDR --rule link.below-expected
	assert_equal "$(findings)" "critical link.below-expected"
	echo 'link.trained-low leaf-03 7' >known
	audit -0 --expect 4xHDR --ignore known
	# To accept a cap is not to accept any rate.
	fabric_ports 'leaf-03/2 enabled=..EDR'
	echo 'link.capped *' >>known
	audit -2 --expect 4xHDR --ignore known
	assert_equal "$(findings)" "critical link.below-expected"
}

@test "every kind of pattern in an ignore list finds its nodes, and no others" {
	local pattern count
	while read -r count pattern; do
		echo "link.* \"$pattern\"" >known
		run -2 --separate-stderr ibaudit --from "$SOURCE_DIR/examples/fabric.topo" --json \
			--rule link.below-expected --expect 4xXDR --ignore known
		assert_equal "$pattern $(json '.ignored | length')" "$pattern $count"
	done <<-END
		2 gpu12*
		3 gpu1? mlx5_2
		12 *_0
		4 gpu0[12]*
		14 gpu0[!12]*
		2 gpu[]0]1*
		6 gpu1[[:digit:]]*
		0 gpu12[
		0 a-name-that-is-longer-than-any-part*
	END
}

@test "a port disabled with a reason is one info, for as long as it has stayed off" {
	healthy_up
	ibsweep --save before
	ibsweep --format plan >cabling
	plant "$LEAF3" 14 SymbolErrorCounter=900
	ibportstate leaf-03 14 disable --reason 'flaps hourly'
	audit -0 --baseline before --plan cabling
	assert_equal "$(findings)" "info link.disabled"
	assert_contains "$output" "flaps hourly"
	refute_contains "$output" " enable"
	IBDIAGKIT_JOURNAL=other ibportstate leaf-03 14 enable
	ibsweep --save later
	IBDIAGKIT_JOURNAL=other ibportstate leaf-03 14 disable --force
	audit -2 --baseline later
	assert_equal "$(findings)" "critical change.lost"
}

@test "a port disabled without a reason does not excuse its lost link, until it is given one" {
	healthy_up
	ibsweep --save before
	ibportstate leaf-03 14 disable
	audit -2 --baseline before
	assert_equal "$(findings)" "critical change.lost"
	assert_contains "$(message)" "no reason given"
	audit -0 --rule link.disabled
	assert_equal "$(findings)" "info link.disabled"
	ibportstate leaf-03 14 disable --reason 'flaps hourly'
	audit -0 --baseline before
}

@test "P_Key violations above 10 are found, until a baseline accepts them" {
	local reply='guid=0x0002c90300b00180 attr=0x15'
	healthy_up
	# P_KeyViolations is bytes 46 and 47 of PortInfo, which starts at byte 64 of the reply.
	STANDIN_FAULTS="$reply patch=111:0xff:10" audit -0
	STANDIN_FAULTS="$reply patch=111:0xff:11" audit -1
	assert_equal "$(findings)" "warning counter.history"
	assert_contains "$(message)" "P_KeyViolations is 11 at gpu12 mlx5_2/1"
	on_standin STANDIN_FAULTS="$reply patch=111:0xff:11" ibsweep --counters --save before
	STANDIN_FAULTS="$reply patch=111:0xff:11" audit -0 --baseline before
}

@test "what could not be read or compared is unknown, with one finding that says why" {
	healthy_up
	STANDIN_FAULTS='class=4 drop' audit -3
	assert_equal "$(findings)" "unknown sweep.unreachable"
	assert_contains "$(message)" "P_Key or a PM_Key"
	STANDIN_FAULTS='guid=0x0002c90300a001b0 attr=0x15 mod=0x80000007 patch=97:0xf0:0x70' audit -3
	assert_equal "$(findings)" "unknown sweep.unreachable"
	assert_contains "$(message)" "leaf-03/7: its PortInfo cannot be true"
	run -3 on_standin STANDIN_FAULTS='class=4 lid=27 drop' ibsweep --save partial --counters
	audit -3 --baseline partial
	assert_equal "$(findings)" "unknown change.lost"
	audit -3 --baseline partial --rule link
	assert_contains "$(message)" "the baseline is incomplete"
	fabric_ports 'leaf-01/2 state=init'
	audit -1
	assert_equal "$(findings)" "warning link.not-active"
	audit -3 --rule counter
	assert_contains "$(message)" "gpu02 mlx5_0/1: PortCounters: no LID leads to it"
}

@test "an audit that left rules out says so in every format; depth alone is no narrowing" {
	local format
	healthy_up
	run -0 ibaudit
	assert_contains "$output" "--deep would add: "
	refute_contains "${lines[-1]}" "left out"
	audit -0
	jq -e '.not_examined | index("route.loop") and (index("link.loop") | not)' <<<"$output"
	audit -0 --skip link.loop
	jq -e '.not_examined | index("link.loop")' <<<"$output"
	for format in --brief --format={text,html}; do
		run -0 ibaudit --skip link.loop "$format"
		assert_contains "$output" "1 rule left out by --rule or --skip"
	done
	run -0 ibaudit --skip link.loop --format prometheus
	assert_contains "$output" "ibaudit_rules_left_out 1"
	run -2 ibaudit --skip link.loop --expect 4xNDR --brief
	assert_contains "$output" "1 rule left out"
}

@test "a metrics file is not left green, whatever fails; another file is left alone" {
	local tool mistake
	healthy_up
	echo timeout=abc >conf
	for tool in ibaudit ibcounters; do
		"$tool" --format prometheus --output green
		for mistake in '-z conf' --bogus '--interval x' '--format promethues' '--node-name-map nowhere'; do
			cp green metrics
			# shellcheck disable=SC2086
			run -3 "$tool" $mistake --format prometheus --output metrics
			grep -qx "${tool}_complete 0" metrics
		done
		cp green metrics
		run -3 bash -c "ulimit -f 0; $tool --format prometheus --output metrics"
		[[ ! -s metrics ]]
		run -3 "$tool" -z conf --format prometheus --output conf
		assert_equal "$(cat conf)" timeout=abc
	done
}

@test "the node check judges the counters in sysfs, and ibdiagkit-health old totals only if asked" {
	sysfs_device mlx5_0 counters/symbol_error=0 counters/link_downed=255
	sysfs_device mlx5_1
	PATH=$SOURCE_DIR/scripts:$PATH
	audit -1 --local
	assert_equal "$(findings)" "warning counter.saturated"
	run -0 ibdiagkit-health
	run -1 ibdiagkit-health --totals
	assert_contains "$output" "LinkDownedCounter at mlx5_0/1; LinkDownedCounter is at least 255"
}

@test "the node check finds a counter that rises while it waits" {
	local counter writer count=0
	sysfs_device mlx5_0 counters/symbol_error=0
	counter=$STANDIN_SYSFS/sys/class/infiniband/mlx5_0/ports/1/counters/symbol_error
	while sleep 0.1; do
		echo $((count += 100)) >next && mv next "$counter"
	done 3>&- &
	writer=$!
	run --separate-stderr on_standin STANDIN_REAL_SLEEP=1 ibaudit --local --json --rule counter.errors
	kill "$writer"
	assert_equal "$(json '[.findings[].rule]')" '["counter.errors"]'
	assert_contains "$(message)" SymbolErrorCounter
}

@test "ibinfo tells of errors, of a shared LID, and of why a port is disabled" {
	healthy_up
	plant "$GPU12" 1 SymbolErrorCounter=5000
	run -0 ibinfo leaf-03 7
	assert_contains "$output" "at full rate, but SymbolErrorCounter is 5,000 at gpu12 mlx5_2/1"
	ibportstate leaf-03 14 disable --reason 'flaps hourly'
	run -0 ibinfo leaf-03 14
	assert_contains "$output" "flaps hourly"
	fabric_console Baselid "\"$GPU12\"[1]" 3
	ibsweep --save snapshot
	run -3 ibinfo --from snapshot 3
	assert_contains "$output" "'3' fits 2 nodes"
	run -0 --separate-stderr ibinfo --from snapshot 'gpu12 mlx5_2' --json
	assert_equal "$(json '.ports[0].lid_shared_with')" "gpu02 mlx5_0/1"
}

@test "a real fabric with 14 sick links gives each once, and ibdiagnet's own rises are judged" {
	need_real
	audit -1 --from "$REAL/dbcsv/ndr-a.db_csv" --rule counter
	assert_equal "$(json '[.findings[].rule] | [length, unique]')" '[14,["counter.history","counter.saturated"]]'
	assert_equal "$(json '[.findings[].ports[] | select(.type == "ca") | .guid] | unique | length')" 14
	awk -F, -v OFS=, '/^START_PM_DELTA/ { row = NR + 2 } NR == row { $6 = 7 } 1' "$REAL/dbcsv/ndr-a.db_csv" >rising
	ibsweep --from rising --save snapshot
	for file in rising snapshot; do
		audit -1 --from "$file" --rule counter.errors
		assert_contains "$(message)" "SymbolErrorCounter rose by 7"
	done
}
