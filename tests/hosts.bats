#!/usr/bin/env bats
# Hosts by name and by list in the tools that read, what that costs, and front-panel labels.

load lib/helper
load lib/hosts

names() { jq -r '[.ports[].name] | join(",")'; }

@test "a host's name means its adapters, and one adapter has several spellings" {
	rails 1 3 11 >pod.topo
	run -0 ibinfo --from pod.topo GPU02.site --json
	assert_equal "$(names <<<"$output")" "$(seq -s, -f 'gpu02 mlx5_%g' 0 10)"
	assert_equal "$(jq -c '.ports[0] | [.host, .peer.host]' <<<"$output")" '["gpu02",null]'
	for words in 'gpu02 mlx5_2' gpu02/mlx5_2 gpu02/mlx5_2/1 'gpu02 mlx5_2 1' 'gpu02 mlx5_2/1'; do
		# shellcheck disable=SC2086
		assert_equal "$(ibinfo --from pod.topo --json $words | names)" "gpu02 mlx5_2"
	done
	run -3 ibinfo --from pod.topo gup02
	assert_contains "$output" "did you mean 'gpu02'?"
	run -3 ibinfo --from pod.topo lef03 1
	assert_contains "$output" "did you mean 'leaf03'?"
	run -3 ibinfo --from pod.topo storage
	refute_contains "$output" "did you mean"
}

@test "every tool that reads takes a host, or a list, and no change does" {
	rails_up 2 4 2
	for tool in ibinfo ibcounters ibcables ibcapdump; do
		run -0 --separate-stderr on_standin "$tool" gpu06 --json
		assert_equal "$tool $(jq -c '[.. | objects | select(.host?) | .name] | unique' <<<"$output")" \
			"$tool [\"gpu06 mlx5_0\",\"gpu06 mlx5_1\"]"
	done
	for tool in ibinfo ibcounters ibcables ibcapdump ibsweep; do
		run -0 --separate-stderr on_standin "$tool" --hosts 'gpu[06-07]' --json
		assert_equal "$tool $(jq -c '[.. | .host? // empty] | unique' <<<"$output")" \
			"$tool [\"gpu06\",\"gpu07\"]"
		refute_contains "$output" leaf01
		run -3 on_standin "$tool" --hosts 'gpu[06,09]'
		assert_contains "$output" "gpu09 is not on the fabric"
	done
	assert_equal "$(on_standin ibpath --hosts 'gpu[04-05]' --json | jq .pairs)" 12
	assert_equal "$(on_standin ibpath gpu02 gpu07 --json | jq '.paths | length')" 4
	assert_equal "$(on_standin ibpath gpu02 mlx5_1 gpu07 mlx5_1 --json | jq '.paths | length')" 2
	for change in 'ibportstate gpu06 1 reset' 'ibportstate --hosts gpu06 1 reset' \
		'ibcounters gpu06 --clear' 'ibcounters --hosts gpu06 --clear --all'; do
		# shellcheck disable=SC2086
		run -3 on_standin $change
		assert_no_sets
	done
}

@test "a snapshot of some hosts is not taken for the whole fabric" {
	rails 2 4 2 >pod.topo
	run -0 ibsweep --from pod.topo --hosts gpu02 --save part.snap
	assert_contains "$output" "10 links"
	run -0 ibaudit --from pod.topo --baseline part.snap --json
	assert_equal "$(jq -c .findings <<<"$output")" '[]'
	run -0 ibaudit --from part.snap --baseline pod.topo
	run -3 ibaudit --from part.snap --hosts gpu03
}

@test "with a subnet administrator, a name costs the same on a larger fabric" {
	local counts=()
	for units in 2 6; do
		rails_up "$units" 8 2
		for command in 'ibinfo gpu12/mlx5_1' 'ibinfo gpu12 mlx5_1' 'ibinfo leaf03/7' 'ibinfo gpu12' \
			'ibaudit --hosts gpu[09-10] --interval 0 --skip counter'; do
			read -ra words <<<"$command"
			run -0 on_standin "${words[@]}"
			assert_equal "$(count_requests class=0x3 attr=0x11 | sed 's/^[12]$/few/')" few
			counts+=("$(wire_stat mads)")
		done
	done
	for i in 0 1 2 3; do
		((counts[i] < 100)) || fail "${counts[*]}"
	done
	# One more leaf is read for comparison, if there is one.
	((counts[9] < 2 * counts[4])) || fail "${counts[*]}"
	run -0 on_standin ibsweep
	((counts[9] < $(wire_stat mads) / 2)) || fail "${counts[*]}"
}

@test "what the administrator hides, lacks or has wrong is found by a sweep" {
	rails_up 3 4 2
	for setting in 'STANDIN_SA_HIDES=gpu06 mlx5_1' 'STANDIN_SA_HIDES=gpu06*' STANDIN_SA=0 \
		'STANDIN_FAULTS=class=3 drop' 'STANDIN_FAULTS=class=3 short=168'; do
		assert_equal "$(on_standin "$setting" ibinfo gpu06 --json | names)" "gpu06 mlx5_0,gpu06 mlx5_1"
		assert_equal "$(on_standin "$setting" ibinfo gpu06 mlx5_1 --json | names)" "gpu06 mlx5_1"
		run -0 on_standin "$setting" ibaudit --hosts gpu06
		assert_contains "$output" "1 host, 2 links"
	done
	# A limited member is not told of the other limited members: here, of a whole rail.
	assert_equal "$(on_standin 'STANDIN_SA_HIDES=*mlx5_1' 'STANDIN_FAULTS=attr=0x16 route=0 patch=64:0x80:0' \
		ibinfo gpu06 --json | names)" "gpu06 mlx5_0,gpu06 mlx5_1"
	fabric_ports '*leaf04*/2 cable=none'
	run -0 --separate-stderr on_standin STANDIN_SA_STALE=1 ibinfo gpu06 --json
	assert_equal "$(names <<<"$output")" "gpu06 mlx5_0"
	# shellcheck disable=SC2154
	assert_contains "$stderr" "gpu06 has fewer adapters"
	run -1 on_standin STANDIN_SA_STALE=1 ibaudit --hosts gpu06
	fabric_ports '*leaf04*/3 state=init'
	run -1 on_standin ibaudit --hosts gpu07
	assert_contains "$output" link.not-active
}

@test "a host with a silent adapter is not shown as whole" {
	rails_up 1 4 2
	run -3 on_standin STANDIN_FAULTS='guid=0x2c90400000060 drop' ibinfo gpu03
	assert_contains "$output" "gpu03 mlx5_0"
	assert_contains "$output" "part of the fabric did not answer"
}

@test "a label is a port where the model makes it certain, and both forms are shown" {
	rails_up 1 4 2
	run -0 on_standin ibinfo leaf02 1/2/1 --json
	assert_equal "$(jq -c '.ports[] | [.name, .port, .label]' <<<"$output")" '["MF0;leaf02:MQM9700/U1",3,"1/2/1"]'
	run -0 on_standin ibinfo gpu03
	assert_contains "$output" "leaf02/3 (1/2/1)"
	run -0 on_standin ibportstate leaf02 1/2/1 disable
	assert_contains "$output" "1/2/1 of leaf02 is port 3"
	assert_sets 1
	assert_equal "$(cut -d" " -f3 "$WIRE_SETS" | cut -c7-)" 03
	run -0 on_standin ibportstate leaf02 1/1/2,1/2/2 disable --dry-run --json
	assert_equal "$(grep -v '^ibportstate' <<<"$output" | jq -c '[.results[].before.port]')" '[2,4]'
	for label in 1/33/1 1/2/1/1 2/1; do
		run -3 on_standin ibportstate leaf02 "$label" disable
		assert_no_sets
	done
	# In split mode the numbers are not certain, and another model has other labels.
	for edit in 's/^Switch\t64/Switch\t128/' s/0xd2f2/0xd2f0/; do
		rails 1 4 2 | sed "$edit" >other.topo
		run -3 ibportstate --from other.topo leaf02 1/2/1 disable --dry-run
		assert_contains "$output" "cannot tell which port of leaf02 is 1/2/1"
	done
}

@test "a managed switch keeps its long name where the short one fits another node" {
	rails 1 2 2 | sed 's/MF0;leaf02:MQM9700/MF0;leaf01:MQM8700/' >pod.topo
	run -0 ibsweep --from pod.topo
	assert_contains "$output" "MF0;leaf01:MQM8700/U1"
	refute_contains "$output" "MF0;spine"
}

@test "tables of a real fabric fit 120 columns" {
	need_real
	for command in ibsweep 'ibsweep --format nodes' ibcounters 'ibinfo is-north-7-compute-32' \
		'ibinfo ib-switch-sequoia' 'ibinfo 0xfc6a1c030091f9c0' 'ibinfo --hosts is-north-7-compute-[1-2]'; do
		read -ra words <<<"$command"
		run -0 --separate-stderr "${words[@]}" --from "$REAL/dbcsv/ndr-a.db_csv"
		(($(grep -v "^Read " <<<"$output" | wc -L) <= 120)) || fail "$command"
	done
}
