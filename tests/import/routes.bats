#!/usr/bin/env bats
# Forwarding tables, .lst files and db_csv's partitions, from files. The samples are of "torus 3".
# shellcheck disable=SC2016,SC2086,SC2154

load ../lib/helper
load ../lib/import
load ../lib/routes

LST=$SAMPLES/opensm-subnet.lst
COUNTS='[.pairs, .failed, .unknown] | join(" ")'

# survey STATUS FILE...
survey() {
	local files=("${@:2}")
	run "-$1" --separate-stderr ibpath --all --json "${files[@]/#/--from=}"
}

@test "each kind of table gives the same routes, before or after any kind of topology" {
	local tables
	torus 3 >topology
	sed -E 's/^(0x[0-9a-f]{4} [0-9]{3}) .*/\1 /' "$SAMPLES/dump_fts.txt" >no-names
	sed -E 's/^dump/osm_ucast_mgr_dump/; s/^LID/PLFT_NUM: 0\n&/; 1i # a comment' "$SAMPLES/opensm.fdbs" >ibdiagnet2.fdbs
	sed 's/$/\r/' "$SAMPLES/opensm-lfts.dump" | gzip >dump.gz
	for tables in "$SAMPLES"/{dump_fts.txt,opensm-lfts.dump,opensm.fdbs} no-names ibdiagnet2.fdbs dump.gz; do
		survey 0 "$tables" topology
		assert_equal "$tables $(json .by_hops)" "$tables {\"3\":6}"
		survey 0 "$LST" "$tables"
		assert_equal "$tables $(json .by_hops)" "$tables {\"3\":6}"
	done
	assert_equal "$(links --from "$LST")" "$(links --from topology)"
}

@test "what ibroute and dump_fts print is what the switches hold, but for a top LID that they omit" {
	local lid
	# LID 64 is the last host's, and so the top.
	torus 3 | sed -E 's/\blid 3\b/lid 64/' >topology
	fabric_up topology && route_with
	on_standin ibnetdiscover >found
	for lid in 4 5 6; do
		on_standin ibroute -a $lid
		on_standin ibroute -M $lid
	done >all
	on_standin dump_fts >valid
	survey 0 found "$STANDIN_DIR/opensm-lfts.dump"
	for tables in all valid; do
		if grep -q '^0x0040' $tables; then
			survey 0 found $tables
		else
			survey 3 found $tables
			assert_equal "$(json "$COUNTS")" "6 0 2"
		fi
	done
}

# damaged SAMPLE SED_SCRIPT WORDS: the input is to blame, and the fabric is not.
damaged() {
	sed "$2" "$SAMPLES/$1" >damaged
	survey 3 "$LST" damaged
	assert_equal "$1 $2 $(json .failed)" "$1 $2 0"
	assert_contains "$stderr" "$3"
	run -3 --separate-stderr ibaudit --from "$LST" --from damaged --json
	assert_equal "$(found)" "unknown sweep.unreachable"
}

@test "a table that is cut, repeats a LID or lacks a row is damaged input" {
	damaged dump_fts.txt '6,10d' "damaged:6: the forwarding table of sw-2 is cut off"
	damaged dump_fts.txt '5p' "damaged:6: the forwarding table of sw-2 repeats a LID"
	damaged dump_fts.txt '5d' "lacks rows that its last line counts"
	damaged opensm-lfts.dump '3s/ 001 .*/ 0/' "has a row that cannot be read"
	head -n -5 "$SAMPLES/opensm.fdbs" >cut.fdbs
	survey 3 "$LST" cut.fdbs
	assert_equal "$(json "$COUNTS")" "6 0 3"
	head -n 20 "$SAMPLES/dump_fts.txt" >two-of-three
	run -3 --separate-stderr ibaudit --from "$LST" --from two-of-three --json
	assert_equal "$(found)" "unknown route.unreachable"
	assert_contains "$output" "the forwarding table of sw-0 is not known"
	sed 's/^LID/PLFT_NUM: 1\n&/' "$SAMPLES/opensm.fdbs" >private.fdbs
	survey 3 "$LST" private.fdbs
	assert_contains "$stderr" "private tables"
}

@test "a topology that is cut is not taken for cables that are gone" {
	head -n -1 "$LST" >cut.lst
	survey 3 cut.lst "$SAMPLES/dump_fts.txt"
	head -c -2 "$LST" >cut.lst
	survey 3 cut.lst "$SAMPLES/dump_fts.txt"
	# Each link once, as ibdiagnet lists them, and without one switch.
	grep -v 'sw-2' "$LST" | awk '$1 $2 ~ /CA/ || / PN:01 \} \{ SW/' >once.lst
	survey 3 once.lst "$SAMPLES/dump_fts.txt"
	assert_contains "$stderr" "0x0002c90300000050 has a forwarding table, but no link"
}

@test "a snapshot keeps the tables, in version 2 only if it has any, and notices their loss" {
	ibsweep --from "$LST" --save plain.snap
	ibsweep --from "$LST" --from "$SAMPLES/dump_fts.txt" --save deep.snap
	ibsweep --from deep.snap --save deep.snap
	assert_equal "$(jq '.version // empty' plain.snap deep.snap | xargs)" "1 2"
	survey 0 deep.snap
	jq -S -c . deep.snap >sorted.snap
	survey 0 sorted.snap
	# The first table: node 3, port 0, 7 bytes, one block that was read, and LIDs 0 to 6.
	assert_equal "$(jq -r '.gzip // empty' deep.snap | base64 -d | gunzip | xxd -p -l 16)" \
		000000030000000701ff030102000102
	sed -E 's/("gzip":".{20})./\1+/' deep.snap >garbled.snap
	run -3 ibaudit --from garbled.snap
	assert_contains "$output" "this line of LinearForwardingTable is damaged"
	# A job that needs no tables does not look at them.
	run -0 ibsweep --from garbled.snap
	grep -v '"table"' deep.snap >short.snap
	run -3 ibsweep --from short.snap
	assert_contains "$output" "lacks tables"
}

@test "db_csv gives the partitions and the subnet managers" {
	local pkeys='.ports[] | select(.pkeys) | "\(.name)/\(.port) \(.pkeys | map(.pkey, .full) | join(" "))"'
	local guid
	guid=$(ibinfo --json --from "$SAMPLES/ibdiagnet2.db_csv" | jq -r 'first(.ports[] | select(.type == "ca") | .guid)')
	printf '%s\n' START_PKEY NodeGUID,PortGUID,LocalPortNum,BlockNum,Index,PKey,Membership \
		"$guid,$guid,1,0,0,0x7fff,0" "$guid,$guid,1,1,3,0x0012,1" END_PKEY |
		cat "$SAMPLES/ibdiagnet2.db_csv" - >keys.db_csv
	run -0 --separate-stderr ibinfo --json --from keys.db_csv
	assert_contains "$(json "$pkeys")" "/1 0x0012 true 0x7fff false"
	run -3 ibinfo --partitions --from keys.db_csv
	assert_contains "$output" "the P_Keys are not known for"
}

# expected FILE KEY: its value in the real samples' index.
expected() { grep "^$1"$'\t' "$REAL/routes/INDEX.tsv" | cut -f 6 | tr ' ' '\n' | sed -n "s/^$2=//p"; }

@test "real tables give the pairs, the hops, the loads and the credit verdict of their index" {
	local pair tables key
	need_real
	for pair in avakas.ports.gz:avakas.ibroute.gz sdr-lab.lst.gz:sdr-lab.fdbs.gz; do
		tables=${pair#*:}
		survey 0 "$REAL/routes/${pair%:*}" "$REAL/routes/$tables"
		assert_equal "$(json '"ok:\(.pairs)", (.by_hops | to_entries | map("\(.key):\(.value)") | join(",")),
			.busiest[0].paths, "\(.idle_trunk_ports)/\(.trunk_ports)"')" \
			"$(for key in host_pairs hops paths idle_trunk_ports; do expected "$tables" $key; done)"
		assert_contains "$(json '.busiest[0].paths as $most | .busiest[] | select(.paths == $most) | "\(.guid)/\(.port)"')" \
			"$(expected "$tables" busiest)"
		assert_equal "$(expected "$tables" credit_loop)" no
		run -0 ibaudit --rule route --from "$REAL/routes/${pair%:*}" --from "$REAL/routes/$tables"
	done
	survey 3 "$REAL"/routes/plafrim2-a.{ports,ibroute}.gz
	assert_equal "$(json .failed)" 0
	assert_contains "$stderr" "repeats a LID"
}

@test "a real NDR fabric's .lst, partitions and subnet manager" {
	need_real
	assert_equal "$(links --from "$REAL/routes/ndr-a.lst.gz")" "$(links --from "$REAL/dbcsv/ndr-a.db_csv")"
	run -0 --separate-stderr ibinfo --partitions --json --from "$REAL/dbcsv/ndr-a.db_csv"
	assert_equal "$(json '.partitions[] | "\(.pkey) \(.full | length)"')" \
		"$(expected ndr-a.pkey.gz pkey) $(expected ndr-a.pkey.gz full)"
	run -0 --separate-stderr ibinfo --managers --json --from "$REAL/dbcsv/ndr-a.db_csv"
	assert_equal "$(json '.managers[] | "\(.lid) \(.guid) \(.priority) \(.state)"')" \
		"$(for key in lid guid priority; do expected ndr-a.sm.gz $key; done | xargs) master"
	run -0 --separate-stderr ibaudit --rule pkey --json --from "$REAL/dbcsv/ndr-a.db_csv"
	assert_equal "$(json .skipped)" "[]"
}

@test "LIDs past the range that ibroute was given are unknown, and not unrouted" {
	torus 3 >topology
	sed -E 's/0x0-0x6/0x0-0x2/; /^0x000[3-6]/d; s/^6 valid/2 valid/' "$SAMPLES/dump_fts.txt" >part
	survey 3 topology part
	assert_equal "$(json "$COUNTS")" "6 0 2"
}
