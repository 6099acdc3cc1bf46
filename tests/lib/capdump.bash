# shellcheck shell=bash
# For the tests of ibcapdump: its JSON in short, and MADs, frames and captures built as hex.

# masks [SET...]: "SET=VALUE ..." from the JSON on standard input.
masks() {
	jq -r '[.masks[] | select($ARGS.positional == [] or (.set | IN($ARGS.positional[]))) |
		"\(.set)=\(.value)"] | join(" ")' --args "$@"
}

# expect_json FILTER EXPECTED: about $output.
expect_json() { assert_equal "$(jq -c "$1" <<<"${output?}")" "$2"; }

# refused PART ARGUMENT...: status 3, nothing on standard output, and a message with that part.
refused() {
	run -3 --separate-stderr ibcapdump "${@:2}"
	assert_equal "${*:2}: $output" "${*:2}: "
	assert_contains "${stderr?}" "$1"
}

built_with() { grep -q "^#define HAVE_$1 " "$BUILD_DIR/config.h"; }
need_library() { built_with "$1" || skip "built without ${1,,}"; }

# bytes SIZE [OFFSET=HEX...]: zeros, with those bytes over them.
bytes() {
	local hex change at value
	printf -v hex '%0*d' $((2 * $1)) 0
	for change in "${@:2}"; do
		at=$((2 * (${change%=*}))) value=${change#*=}
		hex=${hex:0:at}$value${hex:at+${#value}}
	done
	echo "$hex"
}

binary() { xxd -r -p; }

# cm ATTRIBUTE TRANSACTION MODIFIER [OFFSET=HEX...]: the message itself starts at 24.
cm() { bytes 256 0=01070203 "12=$2" "16=00$1" "20=$3" "${@:4}"; }

# ID and REMOTE have 8 digits, VENDOR 6 and OPTIONS 8.
# req ID [VENDOR OPTIONS]; rep ID REMOTE [VENDOR OPTIONS]; rtu ID REMOTE; rej ID REMOTE REASON
req() { cm 10 "${TID:-$1}" "${3:-}" "24=$1" "24+5=${2:-}" 24+8=0000000001061234 24+32=0000a1; }
rep() {
	local vendor=${3:-000000}
	cm 13 "$2" "${4:-}" "24=$1$2" 24+12=0000b2 24+16=eeeeee 24+20=dddddd \
		"24+15=${vendor:0:2}" "24+19=${vendor:2:2}" "24+23=${vendor:4:2}"
}
rtu() { cm 14 "$1" '' "24=$1$2"; }
rej() { cm 12 "$2" '' "24=$1$2" "24+10=$(printf %04x "$3")"; }

# sidr_req ID; sidr_rep ID STATUS [VENDOR OPTIONS]
sidr_req() { cm 17 "$1" '' "24=$1" 24+8=0000000001111234; }
sidr_rep() {
	local vendor=${3:-000000}
	cm 18 "$1" "${4:-}" "24=$1$2" "24+6=${vendor:0:4}" 24+8=0000c3 "24+11=${vendor:4:2}" \
		24+12=0000000001111234
}

# Each of these takes FROM, TO and a MAD, and prints a frame. FROM and TO are one digit.

datagram() { echo "6400ffff00000001000000008001000000000001${1}00000000"; }
gid() { echo "fe80000000000000000000000000000$1"; }
grh() { echo "6000000001181b40$(gid "$1")$(gid "$2")$(datagram "$3")"; }
udp() { echo "c00012b701200000$(datagram "$1")"; }

# TAGS holds any VLAN tags.
ethernet() { echo "02000000000${2}02000000000$1${TAGS:-}$3"; }

infiniband() { echo "0002000${2}0048000$1$(datagram "$3")0000"; }
infiniband_global() { echo "0003000${2}0052000$1$(grh "$@")0000"; }
roce_v1() { ethernet "$1" "$2" "8915$(grh "$@")"; }
roce_ipv4() { ethernet "$1" "$2" "0800450001340000400040110000c000020${1}c000020$2$(udp "$3")"; }
roce_ipv6() { ethernet "$1" "$2" "86dd6000000001201140$(gid "$1")$(gid "$2")$(udp "$3")"; }

# erf [TYPE [MORE_HEADER]]: wraps each frame on standard input.
erf() {
	local frame more=${2:-}
	while read -r frame; do
		printf '%016d%s04%04x0000%04x%s\n' 0 "${1:-15}" $((16 + (${#more} + ${#frame}) / 2)) \
			$((${#frame} / 2)) "$more$frame"
	done
}

# pcap LINK_TYPE [SNAP_LENGTH]: a big-endian file of the frames on standard input.
pcap() {
	local frame kept snap=${2:-65535}
	{
		printf 'a1b2c3d400020004%016d%08x%08x' 0 "$snap" "$1"
		while read -r frame; do
			kept=${frame:0:2*snap}
			printf '%016d%08x%08x%s' 0 $((${#kept} / 2)) $((${#frame} / 2)) "$kept"
		done
	} | binary
}

# pcapng LINK_TYPE: likewise.
pcapng() {
	local frame size padded
	{
		printf '0a0d0d0a0000001c1a2b3c4d00010000ffffffffffffffff0000001c'
		printf '0000000100000014%04x00000000ffff00000014' "$1"
		while read -r frame; do
			size=$((${#frame} / 2)) padded=$(((size + 3) / 4 * 4))
			printf '00000006%08x%024d%08x%08x%s%08x' $((32 + padded)) 0 "$size" "$size" \
				"$(bytes "$padded" "0=$frame")" $((32 + padded))
		done
	} | binary
}
