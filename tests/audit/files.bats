#!/usr/bin/env bats
# ibaudit with baselines of every kind, with a choice of rules, and with an ignore file.
# shellcheck disable=SC2154

load ../lib/helper
load ../lib/audit

example=(--from "$SOURCE_DIR/tests/fabrics/example.snap")

# save_all FOLDER: the fabric in every form that holds its links.
save_all() {
	mkdir "$1"
	on_sim ibsweep --save "$1/snapshot"
	on_sim ibnetdiscover --cache "$1/cache" >"$1/topology"
	on_sim ibnetdiscover -p >"$1/ports"
	on_sim iblinkinfo >"$1/linkinfo"
	on_sim iblinkinfo -l >"$1/lines"
}

changes() { ibaudit --rule change --json "$@" | findings; }

@test "a baseline of any kind shows the same changes in a file of any kind" {
	local old new
	fabric_up "$SOURCE_DIR/tests/fabrics/mixed.topo"
	fabric_route
	save_all old
	fabric_up <(sed '/^\[7\]/d; s/\[12\]/[11]/' "$SOURCE_DIR/tests/fabrics/mixed.topo")
	fabric_route
	save_all new
	for old in old/*; do
		for new in new/*; do
			assert_equal "$old $new: $(changes --baseline "$old" --from "$new")" \
				"$old $new: critical change.lost left/7 right/7
warning change.moved right/11 host-b mlx5_0/2"
		done
	done
}

@test "ibdiagnet's database, and a host's adapters, are baselines too" {
	local database=$SOURCE_DIR/tests/samples/ibdiagnet2.db_csv
	ibsweep --from "$database" --format ibnetdiscover >topology
	run -0 ibaudit --rule change --baseline "$database" --from topology --brief
	run -0 ibaudit --rule change --baseline topology --from "$database" --brief
	fat_tree_up 4 1 HDR
	ibstat >ibstat.txt
	ibsweep --save snapshot
	assert_equal "$(changes --baseline ibstat.txt)$(changes --local --baseline snapshot)" ""
	fabric_ports 'leaf-00-00/1 active=EDR'
	assert_equal "$(changes --baseline ibstat.txt)" "critical change.slowed leaf-00-00/1 node00000 mlx5_0/1"
	assert_equal "$(changes --local --baseline snapshot)" "critical change.slowed ibsim0/1"
	fabric_ports 'leaf-00-00/1 cable=none'
	assert_equal "$(changes --local --baseline snapshot)" "critical change.lost ibsim0/1 leaf-00-00/1"
}

@test "a plan does not pass on a source that shows only part of it" {
	fat_tree_up 4 1
	ibsweep --format plan >plan.csv
	run -0 ibaudit --plan plan.csv
	assert_equal "${lines[1]}" "Compared with the plan plan.csv"
	on_sim iblinkinfo -D 0,1 >leaf.txt
	ibstat >ibstat.txt
	run -3 ibaudit --plan plan.csv --from leaf.txt --skip sweep,plan.missing,link
	run -3 ibaudit --plan plan.csv --from ibstat.txt
}

@test "topology text shows a lost cable by leaving it out" {
	fat_tree 4 1 >old
	grep -vF -e '"S-0002c90300000050"[2]' -e '"S-0002c90300000070"[4]' old >new
	assert_equal "$(changes --baseline old --from new)" "critical change.lost leaf-00-01/4 spine-00-01/2"
}

@test "healthy fat trees are quiet" {
	local shape
	for shape in '2 1' '4 1' '4 2' '6 3' '8 8' '16 4'; do
		run -0 ibaudit --from <(fat_tree "${shape% *}" "${shape#* }") --json
		assert_equal "$(findings <<<"$output")" ""
	done
}

@test "--list-rules, --rule and --skip" {
	assert_equal "$(ibaudit --list-rules --json | jq -r '.rules[].rule' | sort)" \
		"$(sed -n 's/^\.It Li \([a-z]*\.[a-z-]*\) Pq .*/\1/p' "$SOURCE_DIR/man/ibaudit.1" | sort)"
	run -1 ibaudit "${example[@]}" --json --rule 'link.*' --skip link.trained-low --skip '*.dis*,*.mis*'
	assert_equal "$(findings <<<"$output")" "warning link.capped leaf-04/3 gpu03 mlx5_2/1"
	run -0 ibaudit "${example[@]}" --rule id,sm
	run -3 ibaudit "${example[@]}" --rule change
	run -3 ibaudit "${example[@]}" --skip '*'
	run -3 ibaudit "${example[@]}" --skip link.caped
	assert_contains "$output" "'link.caped' matches no rule"
}

@test "ignored findings are counted, and leave the status alone" {
	cat >ignore <<-'EOF'
		# Either end of a link will do.
		link.trained-low  spine-01/3      cable on order, ticket 12
		link.trained-low  GPU12 mlx5_2 1
		link.*            leaf-04         # being rebuilt
		link.capped       leaf-01 2       mended since
		plan.extra        *               # only with a plan
	EOF
	run -0 --separate-stderr ibaudit "${example[@]}" --ignore ignore
	assert_contains "${lines[-1]}" "OK: 1 info; 4 ignored"
	assert_equal "$stderr" \
		"ibaudit: ignore:5: no link.capped finding at 'leaf-01'; correct the entry, or remove it"
	printf 'Known faults;;;\r\nComment;Rule;Node;Port\r\n"a; b";link.trained-low;leaf-0[23];13.0\r\n' >ignore
	run -2 ibaudit "${example[@]}" --ignore ignore --json
	assert_equal "$(jq -r '.ignored[] | "\(.ports[0].name) \(.comment)"' <<<"$output")" "leaf-02 a; b"
	printf 'link.capped,leaf-04,3\nlink.caped,leaf-04,3\n' >ignore
	run -3 ibaudit "${example[@]}" --ignore ignore
	assert_contains "$output" "ignore:2: 'link.caped' matches no rule"
}

@test "neither --skip, --rule nor --ignore makes an incomplete audit pass" {
	local option
	echo '* *' >ignore
	fat_tree_up 4 1
	for option in '--skip=sweep.*' --rule=link --ignore=ignore; do
		run -3 --separate-stderr on_standin WIRE_DEAD=0x2c90400000030 ibaudit "$option" --json
		assert_equal "$(verdict <<<"$output")" "unknown false"
	done
}

@test "a real NDR fabric has no fault but its error counters and its firmware" {
	need_real
	run -0 ibaudit --from "$REAL/dbcsv/ndr-a.db_csv" --skip counter,node.firmware
}

@test "the leaves of a real fabric that have fewer than 18 uplinks" {
	local file expected
	need_real
	file=$REAL/topo/ndr-topograph.topo
	expected=$(awk -F'"' '/^(Switch|Ca)/ { id = $2 }
		id ~ /^S/ && /^\[/ && !/Aggregation Node/ { if ($2 ~ /^S/) trunks[id]++; else hosts[id]++ }
		END { for (id in hosts) if (trunks[id] < 18) print "0x" substr(id, 3) }' "$file" | sort)
	assert_equal "$(wc -l <<<"$expected")" 12
	run -1 ibaudit --from "$file" --json
	assert_equal "$(jq -r '.findings[] | select(.rule == "topo.uplinks").ports[0].guid' <<<"$output" | sort)" \
		"$expected"
}

@test "a plan's rates get the advice that --expect gets, and none is dropped in silence" {
	local snapshot=$SOURCE_DIR/tests/fabrics/example.snap
	ibsweep --from "$snapshot" --format plan | sed '1s/Rate/Expected/; 2,$s/[^,]*$/4xNDR/' >plan.csv
	advice() { ibaudit --from "$snapshot" --json --rule link.below-expected "$@" | jq -r '.findings[].advice'; }
	assert_equal "$(advice --plan plan.csv)" "$(advice --expect 4xNDR)"
	assert_contains "$(advice --plan plan.csv)" "ibportstate leaf-02 13 reset"
	printf '%s\n' From,Port,To,Port leaf-09,1O,node77,l "$(sed 1d plan.csv)" >typo.csv
	run -3 ibaudit --from "$snapshot" --plan typo.csv
	assert_contains "$output" typo.csv:2:
	{ echo 'Cabling plan,2026-10-01,Revision,B' && sed 1s/Expected/Transceiver/ plan.csv; } >other.csv
	run -0 ibaudit --from "$snapshot" --plan other.csv --rule plan,link.below-expected
	assert_contains "$output" "the rates after EndPort are not checked"
}

@test "what was asked for, or looks slow, and could not be judged does not pass" {
	local samples=$SOURCE_DIR/tests/samples
	run -3 ibaudit --from "$SOURCE_DIR/tests/fabrics/example.snap" --rule sweep,change.lost
	sed '0,/4xNDR$/!{/"H-0002c90300b00020"/s/4xNDR/4x???/}; /^\[1\](2c90300b00021)/s/4xNDR/4x???/' \
		"$SOURCE_DIR/examples/fabric.topo" >one-unknown
	run -3 ibaudit --from one-unknown
	assert_contains "$output" "gpu01 mlx5_2/1: its rate is unknown"
	sed 's/^\(LinkWidthActive:\.*\).*/\11X/' "$samples/smpquery.txt" >narrow
	run -1 ibaudit --from narrow
	assert_contains "$output" link.odd-rate
	assert_contains "$output" "the far end is unknown"
}

@test "sources that give one port two rates are not merged in silence" {
	sed 's/4xNDR/1xNDR/' "$SOURCE_DIR/examples/fabric.topo" >slow
	run -0 ibsweep --from slow --from "$SOURCE_DIR/examples/fabric.topo"
	assert_contains "$output" "which counts; an earlier file has it up at 1X NDR"
}

@test "-v lists what was ignored, with its comment" {
	echo 'link.trained-low leaf-03/7 cable on order' >known
	run -2 ibaudit --from "$SOURCE_DIR/tests/fabrics/example.snap" --ignore known -v
	assert_contains "$output" "ignored   link.trained-low  leaf-03/7 - gpu12 mlx5_2/1: runs at 2X NDR"
	assert_contains "$output" "(cable on order)"
}

@test "a node that does not give its name is unknown to a plan, not miswired" {
	fabric_up "$SOURCE_DIR/examples/fabric.topo" && fabric_route
	on_standin ibsweep --format plan >plan.csv
	run -3 on_standin STANDIN_FAULTS='guid=0x2c90300a001b0 attr=0x10 drop' ibaudit --plan plan.csv
	refute_contains "$output" plan.miswired
}

@test "an ignore file knows a host without its domain" {
	# Without its model, nothing shows that the adapter is an older one.
	sed 's/"gpu05 mlx5_0"/"gpu05.site mlx5_0"/; /^devid/d' "$SOURCE_DIR/examples/fabric.topo" >named
	echo 'link.odd-rate gpu05 1 an older adapter' >known
	run -1 ibaudit --from named
	run -0 ibaudit --from named --ignore known
	echo 'link.odd-rate "GPU05  mlx5_0" 1 an older adapter' >known
	run -0 ibaudit --from named --ignore known
	echo 'link.odd-rate "gpu05 mlx5_1" 1 another adapter' >known
	run -1 ibaudit --from named --ignore known
}

@test "a comment in an ignore file may have several lines in one cell" {
	printf 'rule,node,port,comment\nlink.trained-low,leaf-03,7,"ticket 12\nstill open"\n' >ignore.csv
	run ibaudit --from "$SOURCE_DIR/tests/fabrics/example.snap" --ignore ignore.csv --json
	assert_equal "$(json '.ignored[].comment')" "ticket 12 still open"
}
