#!/usr/bin/env bats
# ibcapdump --decode of records: PortInfo, qedr's context response and MADs.

load ../lib/helper
load ../lib/capdump

# 4X NDR, Active, with an M_Key. The bytes at 8 read as "ab  cd|e" beside a dump.
port_info() {
	bytes 64 0=1122334455667788 8=6162202063647c65 16=0007 20=a751e848 29=131302 32=145200 35=01 \
		60=04328f0f "$@"
}

decode() { run -0 ibcapdump --json --decode "$@"; }

@test "portinfo: smpdump's bytes give what smpquery reads" {
	local expected mask mask2
	example_up
	on_standin smpdump -D 0 0x15 1 >host
	decode portinfo=- <host
	IFS=/ read -r mask mask2 < <(port_field 0 1 CapMask CapabilityMask2)
	expected=$(printf 'capmask=0x%08x capmask2=0x%04x' "$mask" "$mask2")
	assert_equal "$(masks <<<"$output")" "$expected"
	expect_json '.records[0] | [.state, .width, .speed, .gbps]' '["Active","4X","NDR",400]'
	assert_equal "$(jq -r '.records[0].attributes.PortInfo.LID' <<<"$output")" "$(port_field 0 1 Lid)"

	on_standin smpdump -D 0,1 0x15 1 >external
	decode portinfo=- <external
	expect_json '[.masks, .records[0].speed, (.records[0].note | test("port 0"))]' '[[],"NDR",true]'

	on_standin smpdump -D 0,1 0x15 200 >failed
	refused "status 0x001c" --decode portinfo=- <failed
}

@test "portinfo: the speed follows the masks" {
	local changes expected
	while IFS=/ read -r changes expected; do
		# shellcheck disable=SC2086
		decode "portinfo=$(port_info $changes)"
		expect_json "[\"$changes\", (.records[0] | .width, .speed, .gbps)]" "[\"$changes\",$expected]"
	done <<-'END'
		56=29 60=1c32/"4X","XDR",800
		56=29/"4X","NDR",400
		31=10 62=4f/"2X","HDR",100
		20=a751a848 35=41/"4X","QDR",40
		32=1122/null,null,null
	END
}

@test "every way of printing bytes gives the same record" {
	local dump plain
	port_info | binary >record
	plain=$(ibcapdump --decode "portinfo=$(port_info)")
	assert_contains "$plain" "4X NDR (400 Gb/s)"
	for dump in xxd 'xxd -g1' 'xxd -g4 -u' 'xxd -p' 'xxd -c8' 'xxd -c32' 'xxd -o 64' 'xxd -i' 'hexdump -C' \
		'od -Ax -tx1 -v' 'od -An -tx1'; do
		assert_equal "$dump: $($dump <record | ibcapdump --decode portinfo=- 2>&1)" "$dump: $plain"
	done
	assert_equal "$(ibcapdump --decode "portinfo=$(xxd record)")" "$plain"
	assert_equal "$(ibcapdump --decode "portinfo=0x$(port_info)")" "$plain"
	{ echo '$ xxd record' && xxd record; } | sed 's/^/> /; s/$/\r/' >mail
	assert_equal "$(ibcapdump --decode portinfo=- <mail)" "$plain"
}

@test "a star stands for the lines that repeat" {
	local dump
	req 00000001 0015b3 | binary >record
	for dump in 'xxd -a' 'hexdump -C'; do
		$dump record >text
		grep -qx '\*' text
		decode mad=- <text
		expect_json '.records[0].ece_vendor_id' '"0x0015b3"'
	done
	printf '%.0s0102030405060708090a0b0c0d0e0f10' 1 2 3 | binary | hexdump -C >text
	decode qedr=- <text
	expect_json '.records[0].max_cqes' $((0x08070605))
}

@test "bytes that are swapped, missing or too many are refused with what was expected" {
	port_info | binary >record
	refused "hexdump -C" --decode portinfo=- < <(hexdump record)
	refused "without -e" --decode portinfo=- < <(xxd -e record)
	refused "standard input:2: its offset" --decode portinfo=- < <(xxd record | sed 2d)
	refused "expected 64 bytes, and got 63" --decode "portinfo=$(bytes 63)"
	refused "expected 64 bytes, and got 65" --decode "portinfo=$(bytes 65)"
	refused "line 1 is not pairs" --decode "portinfo=$(bytes 64)0"
	refused "expected 48 or 56 bytes, and got 52" --decode "qedr=$(bytes 52)"
	refused "expected 256 bytes, and got 0" --decode mad=- </dev/null
	refused "not text" --decode portinfo=- <record
}

@test "the SM_Key is never shown, even with -K" {
	local format
	for format in -v --json; do
		run -0 ibcapdump "$format" -K --decode "mad=$(bytes 256 0=01010181 16=0020 72=1122334455667788)"
		assert_contains "$output" SMInfo
		refute_contains "$output" 1122334455667788
	done
}

@test "other keys are shown only with -K" {
	local record format
	for record in "portinfo=$(port_info)" "mad=$(bytes 256 0=01010181 16=0015 "64=$(port_info)")"; do
		for format in -v --json; do
			run -0 ibcapdump "$format" --decode "$record"
			refute_contains "$output" 1122334455667788
			run -0 ibcapdump "$format" -K --decode "$record"
			assert_contains "$output" 1122334455667788
		done
	done
}

@test "qedr: both layouts" {
	local common='0=0010000000000080 8=00100000 12=ff7f0000 16=fe7f0000 20=fd7f0000 24=04 28=05 32=06 36=ffff7f00 41=011001'
	local fields='[.db_pa, .db_size, .max_send_wr, .max_recv_wr, .max_srq_wr, .sges_per_send_wr,
		.sges_per_recv_wr, .sges_per_srq_wr, .max_cqes, .wids_enabled, .wid_count]'
	local values='["0x8000000000001000",4096,32767,32766,32765,4,5,6,8388607,1,272]'
	local later='[.dpm_enabled, .dpm_flags, .ldpm_limit_size, .edpm_trans_size, .edpm_limit_size]'
	# shellcheck disable=SC2086
	set -- $common
	decode "qedr=$(bytes 48 "$@" 40=01)"
	expect_json ".records[0] | $fields" "$values"
	expect_json "[(.records[0] | $later), .masks]" '[[1,null,null,null,null],[]]'
	decode "qedr=$(bytes 56 "$@" 40=19 44=000240 48=c002)"
	expect_json ".records[0] | $fields" "$values"
	expect_json ".records[0] | $later" '[null,25,512,64,704]'
	expect_json '[.masks[0].bits[].name]' '["ROCE_ENHANCED","ROCE_EDPM_MODE","SIZES_SET"]'
	# No boolean is 0x12.
	decode "qedr=$(bytes 48 "$@" 40=12 44=000240)"
	expect_json ".records[0] | $later" '[null,18,512,64,null]'
}

@test "mad: REQ, REP and SIDR_REP give the ECE vendor ID and options" {
	decode "mad=$(req 00000001 a1b2c3 10000002)" "mad=$(rep 00000002 00000001 d4e5f6 20000003)" \
		"mad=$(sidr_rep 00000003 00 0715b3 30000004)" "mad=$(req 00000004)"
	assert_equal "$(jq -r '.records[] | "\(.type) \(.qpn) \(.ece) \(.ece_vendor_id) \(.ece_options)"' <<<"$output")" \
		"REQ 0x0000a1 true 0xa1b2c3 0x10000002
REP 0x0000b2 true 0xd4e5f6 0x20000003
SIDR_REP 0x0000c3 true 0x0715b3 0x30000004
REQ 0x0000a1 false 0x000000 0x00000000"
	expect_json '.records[0].note | test("only from the Linux kernel")' true
}

@test "mad: a REJ gives its reason" {
	run -0 ibcapdump --decode "mad=$(rej 00000002 00000001 35)"
	assert_contains "$output" "35 (vendor option not supported)"
	decode "mad=$(rej 00000002 00000001 8)" "mad=$(rej 00000002 00000001 33)" \
		"mad=$(rej 00000002 00000001 34)" "mad=$(rej 00000002 00000001 291)"
	expect_json '[.records[] | .reason, .reason_name]' \
		'[8,"bad service ID",33,"bad alternate flow label",34,null,291,null]'
}

@test "mad: an answer gives its masks; a question, a refusal and Omni-Path give none" {
	local header
	decode "mad=$(bytes 256 0=01040181 16=0001 64=0101520000000052)" \
		"mad=$(bytes 256 0=01030281 16=0001 56=010226020002bd10)" \
		"mad=$(bytes 256 0=018101818000 16=0015 "64=$(port_info)")"
	assert_equal "$(masks <<<"$output")" \
		"pm=0x5200 pm2=0x0000002 sa=0x2602 sa2=0x00015e8 capmask=0xa751e848 capmask2=0x0432"
	for header in 01810101 01810181801c 80818081; do
		decode "mad=$(bytes 256 "0=$header" 16=0015 "64=$(port_info)")"
		expect_json '[.masks, .records[0].attribute]' '[[],"0x0015"]'
	done
}
