#!/usr/bin/env bats
# ibcapdump on files from real sites, against the INDEX.tsv beside them.

load ../lib/helper
load ../lib/capdump

setup() {
	test_begin
	need_real
}

expected_of() { awk -F '\t' -v file="$1" '$1 == file { print $6 }' "$REAL/INDEX.tsv"; }

@test "every real mask is read, and has no undefined bit" {
	local file expected value values count=0
	while IFS=$'\t' read -r file _ _ _ _ expected; do
		mapfile -t values < <(grep -oE '(mask|CapMa?sk2?|cap_flags(2|_ex)?)=0x0*[1-9a-f]\w*' <<<"$expected")
		((${#values[@]})) || continue
		run --separate-stderr ibcapdump --json --from "$REAL/$file"
		expect_json "[\"$file\", (.masks[] | .set + \":\" + (.bits[] | select(.name == null).bit | tostring))]" "[\"$file\"]"
		for value in "${values[@]}"; do
			# device_cap_flags is shown as the low half of device_cap_flags_ex.
			grep -qi "\"0x[0-9a-f]*${value#*=0x}\"" <<<"$output" || fail "$file: no $value"
		done
		count=$((count + 1))
	done <"$REAL/INDEX.tsv"
	((count))
}

@test "an NDR fabric's db_csv has four groups" {
	run -0 ibcapdump --all --json --from "$REAL/dbcsv/ndr-a.db_csv"
	expect_json '.groups | length' 4
	assert_equal "$(jq -r '.groups[] | "\(.count) \(.masks[0].value) \(.masks[1].value)"' <<<"$output" | sort)" \
		"$(expected_of dbcsv/ndr-a.db_csv | grep -oE '[0-9]+x\{port0? CapMsk=\w+ CapMsk2=0x\w+' |
			sed -E 's/x\{port0?//; s/CapMsk2?=//g' | sort)"
}

@test "ibdump's capture has its three handshakes" {
	need_library PCAP
	run -0 ibcapdump --json --capture "$REAL/capture/infiniband.pcap"
	expect_json '[.frames, ([.handshakes[] | .outcome, .ece] | unique[])]' '[43,"established","not offered"]'
	assert_equal "$(jq -r '[.handshakes[].messages[]] as $all |
		def frames($type): [$all[] | select(.type == $type).frame] | join(", ");
		["REQ in frames " + frames("REQ"), "REP " + frames("REP"), "RTU " + frames("RTU"),
			($all[0, 1] | "frame \(.frame) local comm ID \(.local_id), QPN \(.qpn)")] | join("; ")' <<<"$output")" \
		"$(expected_of capture/infiniband.pcap)"
}
