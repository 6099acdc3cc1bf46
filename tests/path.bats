#!/usr/bin/env bats
# ibpath between two nodes, and --through.
# shellcheck disable=SC2086

load lib/helper
load lib/routes

# cables N: the Nth path of the last output, as ibtracert numbers its ports.
cables() { json "[.paths[$1].hops[].ends | \"\(.[0].port)>\(.[1].port)\"] | join(\" \")"; }
traced() { on_standin ibtracert "$@" | sed -nE 's/^\[([0-9]+)\] -> .*\}\[([0-9]+)\] .*/\1>\2/p' | xargs; }

@test "both directions agree with ibtracert, by directed route and without a sweep" {
	local pair
	fabric_up <(fat_tree 8 4) && route_with -R ftree
	for pair in '1 2' '7 64' '64 20' '30 70' '69 5'; do
		run -0 --separate-stderr on_standin STANDIN_DROP_LID_SMPS=1 ibpath $pair --json
		assert_equal "$(count_requests class=0x1)" 0
		(($(wire_stat mads) < 150)) || fail "$pair took $(wire_stat mads) requests"
		assert_equal "$(cables 0)" "$(traced $pair)"
		assert_equal "$(cables 1)" "$(traced ${pair#* } ${pair% *})"
	done
	run -0 --separate-stderr on_standin ibpath 64 --json
	assert_equal "$(json '[.paths[] | .from.lid, .to.lid, .adaptive, .pkeys]')" \
		'[1,64,"off",["0x7fff"],64,1,"off",["0x7fff"]]'
	assert_no_sets
}

@test "two hosts go rail by rail, and the narrowest and the sickest hop are marked" {
	local marked='[.paths[2].hops[] | select(.narrowest or .sickest) |
		[.ends[0].name, .ends[0].port, .narrowest, .sickest, .errors, .xmit_wait]]'
	example_up
	fabric_console PerformanceSet '"S-0002c90300a001b0"[7]' PortCounters.PortXmitWait=77
	fabric_console PerformanceSet '"S-0002c90300a001b0"[7]' PortCounters.LinkDownedCounter=90
	fabric_console PerformanceSet '"H-0002c90300b00020"[1]' PortCounters.SymbolErrorCounter=50
	run -0 --separate-stderr on_standin ibpath gpu01 gpu12 --json
	assert_equal "$(json '[.paths[] | "\(.from.name)>\(.to.name)"] | join(", ")')" \
		"gpu01 mlx5_0>gpu12 mlx5_0, gpu12 mlx5_0>gpu01 mlx5_0, gpu01 mlx5_2>gpu12 mlx5_2, gpu12 mlx5_2>gpu01 mlx5_2"
	assert_equal "$(json "$marked")" '[["gpu01 mlx5_2",1,false,true,50,0],["leaf-03",7,true,false,0,77]]'
	run -0 on_standin ibpath gpu01 gpu12
	assert_contains "$output" "Narrowest: leaf-03/7 - gpu12 mlx5_2/1, at 2X NDR"
	assert_contains "$output" "Traffic can pass in both directions on 2 of 2 rails."
	run -0 --separate-stderr on_standin ibpath gpu01 gpu12 --interval 5 --json
	assert_equal "$(json "$marked")" '[["leaf-03",7,true,false,0,0]]'
	on_standin ibsweep --deep --save deep.snap
	diff <(on_standin ibpath gpu01 gpu12 --json) <(ibpath gpu01 gpu12 --json --from deep.snap)
}

@test "a host that lacks a rail is named in the summary, unless one adapter was asked for" {
	local pair lacking='[.lacking[] | .host, .unmatched.name]'
	example_up
	fabric_console Unlink '"H-0002c90300b00100"[1]'
	for pair in 'gpu01 gpu08' 'gpu08 gpu01'; do
		run -0 --separate-stderr on_standin ibpath $pair
		assert_equal "${lines[-1]}" \
			"Traffic can pass in both directions, but gpu08 has only 1 of 2 rails: it has no link to match gpu01 mlx5_2/1."
		run -0 --separate-stderr on_standin ibpath $pair --json
		assert_equal "$(json "$lacking")" '["gpu08","gpu01 mlx5_2"]'
	done
	for pair in 'gpu01 gpu12' 'gpu01 gpu12/mlx5_0' gpu12; do
		run -0 --separate-stderr on_standin ibpath $pair --json
		assert_equal "$(json "$lacking")" '[]'
	done
}

@test "a broken path names the place and the cause; a silent switch leaves it unknown" {
	fat_tree_up 8 1
	run -0 --separate-stderr on_standin STANDIN_FAULTS='attr=0xff20 patch=67:1:1' ibpath 5 --json
	assert_equal "$(json '[.paths[].adaptive]')" '["on","on"]'
	run -0 on_standin STANDIN_FAULTS='attr=0xff20 patch=67:1:1' ibpath 5
	assert_contains "$output" "one possible path"
	run -0 --separate-stderr on_standin STANDIN_FAULTS='attr=0xff17 drop' ibpath 5 --json
	assert_equal "$(json '[.paths[].adaptive]')" '["unknown","unknown"]'
	run -3 --separate-stderr on_standin STANDIN_FAULTS='guid=0x0002c90300000100 drop' ibpath node00004 --json
	assert_equal "$(json '.paths[0] | [.outcome, .stop.name, .stop.port]')" '["unknown","leaf-00-00",5]'
	fabric_console Unlink '"S-0002c90300000140"[5]'
	run -2 on_standin ibpath 2 5
	assert_contains "$output" "leaf-00-00 sends LID 5 out of port 5, which is Polling"
	assert_contains "$output" "Traffic cannot pass."
}

@test "--through tells who uses a link" {
	local users='[.pairs, (.sources, .destinations | map(.name[7:9] | tonumber))]'
	fat_tree_up 8 1
	# minhop sends the first host of each leaf by the first spine.
	run -0 --separate-stderr on_standin ibpath --through leaf-00-00/5 --json
	assert_equal "$(json "$users")" "[24,[$(seq -s, 0 15)],[0,4,8,12]]"
	run -0 --separate-stderr on_standin ibpath --through leaf-00-00 2 --json
	assert_equal "$(json .pairs)" 30
	run -0 on_standin ibpath --through spine-00-00/1 --hosts 'node[00001,00004-00005]'
	assert_contains "$output" "of 1 pair"
	assert_contains "$output" $'Sources: 1 port, of node00001\nDestinations: 1 port, of node00004'
	run -3 on_standin ibpath --through leaf-00-00
}

@test "a question that cannot be answered is refused, with what would help" {
	local words snapshot=$SOURCE_DIR/tests/fabrics/example.snap
	for words in '' 'a b c' '--all 1' '--all --through a/1' '--all --interval 1'; do
		run -3 ibpath $words
	done
	run -3 ibpath --from "$snapshot" 1 2
	assert_contains "$output" "ibsweep --deep --save"
	run -3 ibpath --all --from "$SOURCE_DIR/tests/samples/dump_fts.txt"
	assert_contains "$output" "holds no links"
	fat_tree_up 4 1
	run -3 on_standin ibpath 1
	assert_contains "$output" "both ends of the path are the same"
}
