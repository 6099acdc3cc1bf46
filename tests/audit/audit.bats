#!/usr/bin/env bats
# ibaudit from end to end. tests/unit/test-rules.c has each rule's edges.

load ../lib/helper
load ../lib/audit

@test "it finds the faults planted in the example, and nothing else" {
	example_up
	run -2 on_standin ibaudit --json
	assert_no_sets
	assert_equal "$(verdict <<<"$output")" "critical true"
	assert_equal "$(findings <<<"$output")" "\
critical link.trained-low leaf-02/13 spine-01/3
critical link.trained-low leaf-03/7 gpu12 mlx5_2/1
warning link.capped leaf-04/3 gpu03 mlx5_2/1
warning link.disabled leaf-04/16
info link.mismatched leaf-01/5 gpu05 mlx5_0/1"
	jq -e '(.skipped | type == "array") and all(.findings[]; .message and .advice and .ports[0].guid)' <<<"$output"
	assert_equal "$(ibaudit --json --from "$SOURCE_DIR/tests/fabrics/example.snap" | findings)" "$(findings <<<"$output")"
}

@test "the commands that it advises cure the faults" {
	local advice
	fat_tree_up 4 1 NDR
	fabric_ports 'leaf-00-00/3 active=HDR' 'leaf-00-01/4 state=disabled' \
		'leaf-00-01/1 enabled=..EDR' '"node00002 mlx5_0" enabled=1X'
	run -2 on_standin ibaudit --json
	while read -r advice; do
		on_standin bash -c "$advice" </dev/null
	done < <(jq -r '.findings[].advice | match("ibportstate [^;]*").string' <<<"$output")
	run -0 on_standin ibaudit --expect 4xNDR
}

@test "the status is 0 for health or info, 1 for a warning, 2 for a critical finding" {
	fat_tree_up 4 1 NDR
	run -0 on_standin ibaudit --expect 4xNDR
	assert_equal "${lines[-1]}" "OK: no findings"
	run -2 on_standin ibaudit --expect 4xXDR
	fabric_ports '"node00001 mlx5_0" supported=1X,2X'
	run -0 on_standin ibaudit --json
	assert_equal "$(verdict <<<"$output")" "ok true"
	run -2 on_standin ibaudit --expect 4xNDR --json
	assert_contains "$(findings <<<"$output")" "critical link.below-expected leaf-00-00/2 node00001 mlx5_0/1"
	run -0 on_standin ibaudit --expect 4xNDR,2xNDR
	fabric_ports 'leaf-00-01/1 state=init'
	run -1 on_standin ibaudit --json
	assert_equal "$(verdict <<<"$output")" "warning true"
	run -3 --separate-stderr on_standin ibaudit --json --expect 4xFAST
	assert_equal "$(verdict <<<"$output") $(count_requests)" "unknown false 0"
}

@test "with one switch silent it names the ports that lead there, and cannot tell" {
	local expected
	fat_tree 8 2 >topology
	fabric_up topology
	fabric_route
	expected=$(awk -F'"' '/^Switch/ { name = $4 } /^Ca/ { name = "" }
		name && /^\[/ && $4 == "leaf-01-02" { print "unknown sweep.unreachable " name "/" substr($1, 2) + 0 }' topology)
	fabric_console Error "$(awk '/^Switch.*leaf-01-02/ { print $3 }' topology)" 100
	run -3 --separate-stderr on_sim ibaudit --json
	assert_equal "$(verdict <<<"$output")" "unknown false"
	assert_equal "$(findings <<<"$output" | grep -v link.capped)" "$expected"
	run -2 on_standin ibaudit --json --expect 4xNDR
	assert_equal "$(verdict <<<"$output")" "critical false"
}

@test "a local port that is down is no healthy fabric" {
	fat_tree_up 4 1
	fabric_ports 'leaf-00-00/1 cable=none'
	run -3 on_standin ibaudit --json
	assert_equal "$(findings <<<"$output")" "unknown sweep.isolated node00000 mlx5_0/1"
	run -3 on_standin ibsweep
	assert_contains "$output" "the local port is down"
}

@test "a file without masks is audited as far as it goes" {
	fat_tree 8 2 NDR | sed '/node00005/s/4xNDR/4xEDR/; /lid 6 lmc/s/4xNDR/4xEDR/' >topology
	run -1 ibaudit --from topology --json
	assert_equal "$(findings <<<"$output")" "warning link.odd-rate leaf-00-01/2 node00005 mlx5_0/1"
	jq -e '.skipped | index("link.trained-low") and index("link.capped")' <<<"$output"
}

@test "the report on a large fabric fits a screen, and -v or --json has every finding" {
	# 768 links, each too slow and capped; and no subnet manager.
	fabric_up <(fat_tree 16 4)
	on_wire ibsweep --save snapshot
	run -2 ibaudit --from snapshot --expect 4xNDR
	assert_contains "${lines[-1]}" "769 critical;"
	assert_contains "$output" "its hardware does not support that rate"
	(($(fold -w 132 <<<"$output" | wc -l) <= 40))
	assert_equal "$(ibaudit --from snapshot -v | grep -c '^warning  *link.capped')" 768
	assert_equal "$(ibaudit --from snapshot --json | jq '.findings | length')" 769
}
