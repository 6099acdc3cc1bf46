#!/usr/bin/env bats
# ibcapdump --capture, on captures that are built here.

load ../lib/helper
load ../lib/capdump

A=0000000a B=0000000b C=0000000c

setup() {
	test_begin
	need_library PCAP
}

need_tshark() { command -v tshark >/dev/null || skip "tshark is not installed"; }

# handshake FRAMING: three frames, in which ECE is offered and answered.
handshake() {
	"$1" 1 2 "$(req $A 0015b3 10000002)"
	"$1" 2 1 "$(rep $B $A 0015b3 10000001)"
	"$1" 1 2 "$(rtu $A $B)"
}

# summary FILE [STATUS]: sets $summary, a line for each handshake.
summary() {
	run "-${2:-0}" --separate-stderr ibcapdump --json --capture "$1"
	summary=$(jq -r '.handshakes[] | "\(.client)>\(.server) \(.outcome), \(.ece): \([.messages[].frame] | join(" "))"' <<<"$output")
}

# check_framing CLIENT SERVER: of the capture on standard input.
check_framing() {
	summary -
	assert_equal "$summary" "$1>$2 established, answered: 1 2 3"
	expect_json '[.handshakes[0].messages[] | .ece_vendor_id, .ece_options]' \
		'["0x0015b3","0x10000002","0x0015b3","0x10000001",null,null]'
}

@test "InfiniBand: ibdump's ERF and link type 247, with and without a GRH" {
	handshake infiniband >local-frames
	check_framing "LID 1" "LID 2" < <(erf <local-frames | pcap 197)
	check_framing "LID 1" "LID 2" < <(erf 95 0100000000000000 <local-frames | pcapng 197)
	check_framing "LID 1" "LID 2" < <(pcap 247 <local-frames)
	check_framing fe80::1 fe80::2 < <(handshake infiniband_global | erf | pcap 197)
}

@test "RoCE: v1, v2 over IPv4 and IPv6, VLAN tags, pcapng, and tcpdump -i any" {
	handshake roce_ipv4 >frames
	check_framing 192.0.2.1 192.0.2.2 < <(pcap 1 <frames)
	check_framing 192.0.2.1 192.0.2.2 < <(pcapng 1 <frames)
	check_framing 192.0.2.1 192.0.2.2 < <(erf 02 0000 <frames | pcap 197)
	check_framing 192.0.2.1 192.0.2.2 < <(sed 's/^/0000/' frames | pcap 113)
	check_framing 192.0.2.1 192.0.2.2 < <(sed -E "s/^.{28}/$(bytes 20 0=0800)/" frames | pcap 276)
	check_framing 192.0.2.1 192.0.2.2 < <(sed -E 's/^(.{28})45(.{38})/\146\201010100/' frames | pcap 1)
	check_framing fe80::1 fe80::2 < <(TAGS=81000064 handshake roce_v1 | pcap 1)
	check_framing fe80::1 fe80::2 < <(TAGS=88a8000a81000064 handshake roce_ipv6 | pcap 1)
}

@test "each handshake says whether ECE was offered, answered or rejected" {
	{
		infiniband 1 2 "$(req $A 0015b3)"
		infiniband 3 2 "$(req $A)"
		infiniband 4 2 "$(req $A 0015b3)"
		infiniband 5 2 "$(req $A 0015b3)"
		infiniband 6 2 "$(req $A 0015b3)"
		infiniband 2 3 "$(rep $B $A)"
		infiniband 2 1 "$(rep $C $A)"
		infiniband 2 4 "$(rej 00000000 $A 35)"
		infiniband 2 5 "$(rej 00000000 $A 8)"
		infiniband 3 2 "$(rtu $A $B)"
	} | pcap 247 >file
	summary file
	assert_equal "$summary" "LID 1>LID 2 replied, not answered: 1 7
LID 3>LID 2 established, not offered: 2 6 10
LID 4>LID 2 rejected, rejected: 3 8
LID 5>LID 2 rejected, offered: 4 9
LID 6>LID 2 no reply, offered: 5"
	run -0 ibcapdump --capture file
	assert_contains "$output" "LID 4 to LID 2: rejected; ECE rejected"
	assert_contains "$output" "35 (vendor option not supported)"
}

@test "a REQ that is sent again is one handshake; an ID that is used again is two" {
	{
		infiniband 1 2 "$(req $A 0015b3)"
		infiniband 1 2 "$(req $A 0015b3)"
		infiniband 2 1 "$(rep $B $A 0015b3)"
		infiniband 1 2 "$(rej $A $B 35)"
		infiniband 1 2 "$(TID=00000099 req $A)"
		infiniband 2 3 "$(rep $C $A)"
		infiniband 3 2 "$(rtu $A $C)"
	} | pcap 247 >file
	summary file
	assert_equal "$summary" "LID 1>LID 2 rejected, rejected: 1 2 3 4
LID 1>LID 2 no reply, not offered: 5
LID 3>LID 2 established, unknown: 6 7"
}

@test "a SIDR_REP resolves the service, or with a status rejects it" {
	{
		infiniband 1 2 "$(sidr_req $A)"
		infiniband 1 2 "$(sidr_req $B)"
		infiniband 2 1 "$(sidr_rep $B 02)"
		infiniband 2 1 "$(sidr_rep $A 00 0015b3)"
	} | pcap 247 >file
	summary file
	assert_equal "$summary" $'LID 1>LID 2 resolved, answered: 1 4\nLID 1>LID 2 rejected, not offered: 2 3'
}

@test "other traffic is passed over" {
	local frame change
	frame=$(roce_ipv4 1 2 "$(req $A)")
	# ARP, a later fragment, TCP, another port, another opcode, another QP, another class.
	for change in 12=0806 20=0010 23=06 36=12b8 42=04 49=02 63=03; do
		bytes $((${#frame} / 2)) "0=$frame" "$change"
	done | pcap 1 >file
	run -0 ibcapdump --capture file
	assert_equal "$output" "ibcapdump: no handshake in 7 frames"
}

@test "a cut capture gives what came before the cut, and status 3" {
	local format
	handshake roce_ipv4 >frames
	for format in pcap pcapng; do
		"$format" 1 <frames | head -c -100 >file
		summary file 3
		assert_equal "$summary" "192.0.2.1>192.0.2.2 replied, answered: 1 2"
		expect_json .complete false
		assert_contains "${stderr?}" "after frame 2"
	done
}

@test "a snap length that hides the messages is status 3" {
	local snap
	handshake roce_ipv4 >frames
	for snap in 40 96; do
		summary - 3 < <(pcap 1 "$snap" <frames)
		assert_equal "$summary" ""
		assert_contains "${stderr?}" "3 frames too short"
	done
	check_framing 192.0.2.1 192.0.2.2 < <(pcap 1 128 <frames)
}

@test "what is no capture of MADs is refused" {
	echo "not a capture at all, though long enough" >text
	pcap 242 </dev/null >ipoib
	refused "text: not an uncompressed pcap" --capture text
	refused "link type 242" --capture ipoib
	refused "ibcapdump: absent: No such file" --capture absent
}

@test "tshark reads the same messages from the same frames" {
	local fields=(frame.number infiniband.mad.attributemodifier infiniband.cm.{req,rep,rtu.localcommid,rej.localcommid}
		infiniband.cm.{rep,rtu,rej}.remotecommid infiniband.cm.{req,rep}.localqpn infiniband.cm.req.serviceid
		infiniband.cm.rej.reason)
	need_tshark
	{
		{ handshake infiniband && infiniband_global 2 1 "$(rej $B $A 35)"; } | erf
		infiniband 3 2 "$(req $C)" | erf 95 0100000000000000
		{ roce_v1 3 2 "$(req $A)" && roce_ipv4 4 2 "$(req $B)" && TAGS=81000064 roce_ipv6 5 2 "$(req $C)"; } |
			erf 02 0000
	} | pcap 197 >file
	LD_PRELOAD='' tshark -n -r file -T fields "${fields[@]/#/-e}" 2>tshark.log | tr -s '\t' ' ' >expected
	assert_equal "$(wc -l <expected)" 8
	assert_equal "$(ibcapdump --json --capture file | jq -r '[.handshakes[].messages[]] | sort_by(.frame)[] |
		[.frame, .ece_options // "0x00000000", .local_id, .remote_id, .qpn, .service_id, .reason | values] |
		join(" ")')" "$(sed 's/ $//; s/ 0x0023$/ 35/' expected)"
}
