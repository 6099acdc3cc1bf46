#!/usr/bin/env bats
# ibpath and the route rules, through the kernel's own MAD layer.
# shellcheck disable=SC2086

load helper

# cables N: the Nth path of the last output, as ibtracert numbers its ports.
cables() { json "[.paths[$1].hops[].ends | \"\(.[0].port)>\(.[1].port)\"] | join(\" \")"; }
traced() { as_root ibtracert -C vhca_0 "$@" | sed -nE 's/^\[([0-9]+)\] -> .*\}\[([0-9]+)\] .*/\1>\2/p' | xargs; }

@test "a trace agrees with ibtracert, and the tables with dump_fts" {
	local pair ours
	managed_tree_up
	for pair in '8 3' '1 16'; do
		run -0 --separate-stderr as_root ibpath $pair --json
		assert_equal "$(cables 0)" "$(traced $pair)"
		assert_equal "$(cables 1)" "$(traced ${pair#* } ${pair% *})"
		[[ -n $(cables 0) ]]
	done
	run -0 --separate-stderr as_root ibpath --all --json
	assert_equal "$(json .by_hops)" '{"2":8,"4":16,"6":32}'
	ours=$(json .busiest)
	as_root sh -c 'ibnetdiscover -C vhca_0; dump_fts -C vhca_0' >theirs
	run -0 --separate-stderr ibpath --all --json --from theirs
	assert_equal "$(json .busiest)" "$ours"
	# Without root the kernel gives the keys, which the test's adapter has fixed.
	run -0 --separate-stderr as_user ibinfo -C vhca_0 --json
	assert_equal "$(json '.ports[0].pkeys')" '[{"pkey":"0x0001","full":true},{"pkey":"0x7fff","full":true}]'
}

@test "the SLs come in whole tables, and show that dfsssp has no credit loop" {
	local before
	"$SOURCE_DIR/tests/fabrics/torus" 5 4 >ring.topo
	vm_up ring.topo "$NODE0" "$NODE2"
	vm_manage vhca_1 -R dfsssp -Q
	before=$(mads_sent "$NODE0")
	run -0 --separate-stderr as_root ibaudit --rule route.credit-loop --json
	assert_equal "$(json '[.findings, .skipped]')" '[[],[]]'
	# Asked one at a time, the 160 pairs that cross two trunks would take it past this.
	(($(mads_sent "$NODE0") - before < 340))
}
