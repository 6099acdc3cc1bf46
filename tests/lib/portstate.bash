# shellcheck shell=bash
# For the tests of ibportstate.
#
# In the example fabric this host is gpu01 mlx5_0 (LID 1), which runs the subnet manager.
#
#   0,1       leaf-01, LID 25. Ports 1 to 5 lead to gpu01 to gpu05 mlx5_0 (LIDs 1, 3, 5, 7, 9),
#             6 to 12 have no cable, 13 and 14 lead to spine-01, and 15 and 16 to spine-02.
#   0,1,13    spine-01. Ports 3, 5 and 7 lead to port 13 of leaf-02, leaf-03 and leaf-04.

# bats' "run" sets these.
status='' stderr=''

# try STATUS SETS MESSAGE [NAME=VALUE...] ARGUMENT...: runs ibportstate on the stand-in, and checks
# its status, the number of Sets, and a part of its standard error.
try() {
	local words=("${@:4}") settings=()
	while [[ ${words[0]:-} == [A-Z]*=* ]]; do
		settings+=("${words[0]}")
		words=("${words[@]:1}")
	done
	run --separate-stderr on_standin "${settings[@]}" ibportstate "${words[@]}"
	assert_equal "status $status" "status $1" && assert_sets "$2" &&
		assert_contains "$stderr" "$3" && return
	fail "from: ibportstate ${*:4}" "$stderr"
}

# assert_set N BYTE=HEX...: bytes of the Nth Set. In PortInfo:
#
#   0 M_Key   16 LID   18 MasterSMLID   26 lease   29 LinkWidthEnabled   32 (0f) PortState
#   33 (f0) physical state   34 (c0) protection, (07) LMC   35 (0f) LinkSpeedEnabled
#   36 (f0) NeighborMTU   43 (f0) OperationalVLs   56 (07) XDR enabled   63 LinkSpeedExtEnabled
#
# A "?" stands for any digit.
assert_set() {
	local pair hex got
	for pair in "${@:2}"; do
		hex=${pair#*=}
		got=$(set_data "$1" "${pair%=*}" $((${#hex} / 2)))
		# shellcheck disable=SC2053
		[[ $got == $hex ]] || fail "Set $1: expected $pair, got $got" || return
	done
}

# sets_logged KEY: that word of each Set in the request log, such as its route.
sets_logged() { sed -n "/ method=0x2 /s/.*\b$1=\([^ ]*\).*/\1/p" "$STANDIN_LOG" | paste -sd' '; }

states() { port_field "$1" "$2" LinkState PhysLinkState; }
# smpquery will not open a port that is down.
local_state() { ibstat ibsim0 1 | sed -n 's/.*Physical state: //p'; }
rate() { port_field "$1" "$2" LinkWidthActive LinkSpeedExtActive; }

# journal FILTER [FILE]: applied to each outcome in the journal, and joined by spaces.
journal() { jq -cr "select(.outcome != \"intended\") | $1" "${2:-$IBDIAGKIT_JOURNAL}" | paste -sd' '; }

# list LINE...: writes the file "list".
list() { printf '%s\n' "$@" >list; }

# A fabric that no subnet manager has seen: no LIDs, and every link at Initialize.
unmanaged_up() { fabric_up <(fat_tree 4 1 | sed 's/lid [0-9]* /lid 0 /g'); }

# A link between two ports with the vendor's attribute: leaf-00-00/2, at 0,1.
fdr10_up() {
	fat_tree_up 4 1
	fabric_ports 'leaf-00-00/2 supported=..QDR,FDR10' 'node00001* supported=..QDR,FDR10'
}
