#!/usr/bin/env bats
# What users have stored opens whole. tests/released/N holds the files that have a format version N,
# taken on simulated fabrics; they are never edited.

load lib/helper

@test "version 1: a snapshot keeps every fact when it is read and written again" {
	local old=$SOURCE_DIR/tests/released/1/fabric.snap
	run -3 ibsweep --from "$old" --save new.snap
	facts() { jq -S -c 'del(.version)' "$1"; }
	diff <(facts "$old") <(facts new.snap)
}

@test "version 1: a snapshot means what was planted" {
	local old=$SOURCE_DIR/tests/released/1/fabric.snap
	run -2 ibaudit --from "$old"
	assert_contains "$output" "6 switches, 23 adapters, 38 links"
	assert_contains "$output" "leaf-03/7 - gpu12 mlx5_2/1: runs at 2X NDR"
	assert_contains "$output" "leaf-02/1 enables at most 4X HDR"
	assert_contains "$output" "gpu01 mlx5_0/1: PortInfo: no answer"
	run -3 --separate-stderr ibcounters --from "$old" --json
	assert_equal "$(jq '.ports[] | select(.name == "leaf-03" and .port == 7) |
		.counters.SymbolErrorCounter.value' <<<"$output")" 1234
}

@test "version 1: a journal says who switched what off, and brings it back" {
	cp "$SOURCE_DIR/tests/released/1/journal.jsonl" .
	example_up
	fabric_ports "leaf-01/2 state=disabled"
	run -0 ibportstate --disabled
	assert_contains "$output" '2026-12-31 11:17 UTC  root  login1  bad cable; ticket "4711", Zürich'
	refute_contains "$output" "journal.jsonl"
	run -0 on_standin ibportstate --peer gpu02\ mlx5_0 1 enable --wait
	assert_equal "$(port_field 0,1 2 LinkState)" Active
}

# A ring of five under dfsssp, with the partition 0x0011 of node001 and node002.
@test "version 2: a snapshot's tables mean what was planted, also when it is written again" {
	local file
	ibsweep --from "$SOURCE_DIR/tests/released/2/fabric.snap" --save new.snap
	for file in "$SOURCE_DIR/tests/released/2/fabric.snap" new.snap; do
		run -0 --separate-stderr ibpath --all --json --from "$file"
		assert_equal "$(json '[.by_hops, .adaptive]')" '[{"3":10,"4":10},"off"]'
		run -0 --separate-stderr ibpath 2 3 --json --from "$file"
		assert_equal "$(json '.paths[0].pkeys')" '["0x0011","0x7fff"]'
		# Only the SLs and the lanes show that its credit loop is none.
		run -0 ibaudit --rule route.credit-loop --from "$file"
		run -1 ibaudit --rule route.credit-loop --from <(grep -v PathRecordSL "$file" |
			jq -c 'del(.table_lines)')
	done
}
