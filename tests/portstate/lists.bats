#!/usr/bin/env bats
# ibportstate on many ports.

load ../lib/helper
# shellcheck source=tests/lib/portstate.bash
source "$BATS_TEST_DIRNAME/../lib/portstate.bash"

outcomes() { json '[.results[] | "\(.before.name)/\(.before.port) \(.outcome)"] | join(", ")'; }

@test "the forms of a list, and its mistakes" {
	local from=(--from "$SOURCE_DIR/tests/fabrics/example.snap" --json)
	printf '%s\r\n' $'\xef\xbb\xbf# to look at' 'leaf-01 2' '' $'  26\t3  # a LID' 'gpu03 mlx5_0 1' \
		'"gpu04 mlx5_2" 1' 'leaf-03/7' '0x0002c90300a001d0 4' '-D 0,1,15 5' '25 2' >list
	try 0 0 "" "${from[@]}" --ports-from list
	assert_equal "$(json '[.results[].before | "\(.name)/\(.port)"] | join(", ")')" \
		"leaf-01/2, leaf-02/3, gpu03 mlx5_0/1, gpu04 mlx5_2/1, leaf-03/7, spine-01/4, spine-02/5"
	try 0 0 "" "${from[@]}" --peer --ports-from - <<<'gpu12 mlx5_2 1'
	assert_equal "$(outcomes)" "leaf-03/7 queried"
	try 3 0 "standard input is empty" "${from[@]}" --ports-from - </dev/null
	try 3 0 "standard input:1: expected TARGET PORT" "${from[@]}" --ports-from - <<<leaf-01
	try 3 0 "not a complete report" "${from[@]}" --ports-from - <<<'{"findings": ['
	try 3 0 "absent: No such file" "${from[@]}" --ports-from absent
	try 0 0 "the list contains no port" "${from[@]}" --ports-from - <<<'{"findings": []}'
}

@test "all ports are checked before the first is changed, and each gets its result" {
	example_up
	list 'leaf-01 2' 'leaf-01 3x'
	try 3 0 "list:2: port '3x' is not a number" --ports-from list disable
	list 'leaf-01 2' 'leaf-09 3'
	try 3 0 "list:2: no node has the name 'leaf-09'" --ports-from list disable
	list 'leaf-01 2' 'gpu03 mlx5_0 1'
	try 2 0 "no port was changed" --json --ports-from list disable
	assert_equal "$(outcomes)" "leaf-01/2 not tried, gpu03 mlx5_0/1 refused"
	list 'leaf-01 2' 'leaf-01 3' 'leaf-01 4'
	try 2 3 "leaf-01/3: the Set was rejected" STANDIN_FAULTS='method=2 nth=2 status=0x1c' \
		--json --ports-from list disable --reason rack
	assert_equal "$(outcomes)" "leaf-01/2 done, leaf-01/3 not applied, leaf-01/4 done"
	assert_equal "$(journal .reason)" "rack rack rack"
	try 0 2 "leaf-01/3: it is already up" --ports-from list enable --wait
	assert_equal "$(grep -c 'Active at 4X NDR' <<<"$output")" 3
}

@test "from ibaudit's report, only the switch end of each link that trained low" {
	example_up
	ibaudit --json >report || true
	assert_contains "$(jq -c '[.findings[].rule] | unique' report)" link.disabled
	try 2 2 "leaf-03/7: the link is Active at 2X NDR" --json --ports-from - reset --wait <report
	assert_equal "$(outcomes)" "leaf-02/13 done, leaf-03/7 wait failed"
	assert_equal "$(rate 0,1,13,3 13) $(states 0,1,13,7 16)" "4X/106.25 Gbps Down/Disabled"
	jq '.findings[].ports |= reverse' report >reversed
	try 0 0 "" --json --ports-from reversed reset --dry-run
	assert_equal "$(outcomes)" "spine-01/3 planned, leaf-03/7 planned"
}

@test "a reset passes over Disabled ports, and takes one uplink at a time" {
	example_up
	list 'leaf-04 13' 'leaf-04 14' 'spine-02 7' 'leaf-04 16'
	try 0 3 "leaf-04/16: skipped, because it is Disabled" --json --ports-from list reset
	assert_equal "$(json '[.results[].after.state]')" '["Active","Active","Active","Down"]'
	assert_equal "$(states 0,1,13,7 16)" Down/Disabled
	# The first does not come back, so the others must never have been touched.
	try 2 1 "leaf-04/14: not changed, because another inter-switch link" STANDIN_SM=none --json --ports-from list reset
	assert_equal "$(outcomes)" \
		"leaf-04/13 wait failed, leaf-04/14 not tried, spine-02/7 not tried, leaf-04/16 unchanged"
	# Hosts' links go together, and this host's own comes last.
	fabric_ports
	list 'leaf-01 1' 'leaf-01 2' 'leaf-01 3'
	try 2 3 "stuck at Initialize" STANDIN_SM=none --ports-from list reset --wait=5
	assert_equal "$(sets_logged mod)" "0x80000002 0x80000003 0x80000001"
}

@test "a link that is listed by both ends gets both settings, and is retrained once" {
	example_up
	fabric_ports 'leaf-01/2 enabled=4X' 'gpu02* enabled=4X'
	list 'leaf-01 2' 'gpu02 mlx5_0 1'
	try 2 1 "the change to its far end did not take effect" STANDIN_IGNORE_SETS=1 --ports-from list width 2x reset
	try 0 2 "retrained from the other end" --json --ports-from list width 2x reset --wait
	assert_equal "$(sets_logged route)" "0,1,2 0,1"
	assert_set 1 29=10 33=00
	assert_set 2 29=10 33=20
	assert_equal "$(json '[.results[].after.width]') $(rate 0,1 2)" '["2X","2X"] 2X/106.25 Gbps'
	list 'gpu02 mlx5_0 1' 'leaf-01 2' 'leaf-01 13' 'spine-01 1'
	try 0 2 "" --ports-from list reset --wait
}

@test "the guard judges the ports together" {
	example_up
	list 'leaf-04 13' 'spine-01 8' 'leaf-04 15'
	try 2 0 "spine-01/8: refused: with the other listed ports disabled too, it would cut off switch leaf-04" \
		--ports-from list disable
	try 2 0 "" --ports-from list disable --dry-run
	assert_contains "$output" "would cut off gpu05 mlx5_2"
	# The first of these carries the present route to both.
	list 'leaf-04 13' 'leaf-04 14'
	try 0 2 "" --ports-from list disable
	assert_equal "$(sets_logged route)" "0,1,15,7 0,1,15,7"
	# The local port alone may go, but not with the way to another.
	list 'ibsim0 1' 'leaf-01 2'
	try 2 0 "leaf-01/2: refused" --ports-from list disable
	try 0 2 "overridden by --force" --ports-from list disable --force
	assert_equal "$(sets_logged route)" "0,1 0"
}

@test "a port may be a list with ranges" {
	local from=(--from "$SOURCE_DIR/tests/fabrics/example.snap" --json) ports
	try 0 0 "" "${from[@]}" leaf-01 2-4,12,3
	assert_equal "$(json '[.results[].before.port]')" '[2,3,4,12]'
	list 'leaf-01 2-3' 'leaf-02/1,5-6 # as reports write it'
	try 0 0 "" "${from[@]}" --ports-from list
	assert_equal "$(json '[.results[].before.port]')" '[2,3,1,5,6]'
	example_up
	for ports in 4-2 '2,' 2- 2,,3 2-3-4 2-17 1-99999999999 2,x; do
		try 3 0 "" leaf-01 "$ports" disable
	done
	try 2 0 "leaf-01/1: refused" leaf-01 1-3 disable
	try 0 3 "" -D 0,1 2-3,5 disable
	assert_equal "$(sets_logged mod)" "0x80000002 0x80000003 0x80000005"
}

@test "more than 10 ports need --limit, which leaves the guard on, or --force" {
	example_up
	list 'leaf-01 '{2..12}
	try 2 0 "11 ports are more than the limit of 10; --limit 11 allows them" --ports-from list reset
	assert_contains "$stderr" "the same goes for the next 10 ports"
	try 0 0 "" --ports-from list
	try 0 11 "" --ports-from list reset --force
	try 0 11 "" --ports-from list reset --limit 11
	try 2 0 "limit of 5" --ports-from list reset --limit 5 --force
	try 2 0 "leaf-01/1: refused" leaf-01 1-12 disable --limit 12
	list 'leaf-01 '{2..11}
	try 0 10 "" --ports-from list reset
}

@test "an incomplete audit's links are retrained, and the result stays incomplete" {
	example_up
	STANDIN_FAULTS='guid=0x0002c90300a001b0 drop' ibaudit --json >report || true
	try 3 1 "the audit was incomplete" --ports-from report reset --wait
	assert_contains "$output" "leaf-02/13"
}
