# shellcheck shell=bash
# Every .bats file starts by loading this. docs/testing.md describes each function.

bats_require_minimum_version 1.5.0

# shellcheck source=tests/lib/fabric.sh
source "${BASH_SOURCE[0]%/*}/fabric.sh"
use_standin

setup() { test_begin; }
teardown() { fabric_down; }

# A file that defines its own setup calls this first.
test_begin() {
	cd "$BATS_TEST_TMPDIR" || return
	export IBDIAGKIT_JOURNAL=$PWD/journal.jsonl
	export WIRE_STATS=$PWD/wire.stats WIRE_SETS=$PWD/wire.sets STANDIN_LOG=$PWD/wire.requests
	clear_logs
}

clear_logs() { truncate -s 0 "$WIRE_STATS" "$WIRE_SETS" "$STANDIN_LOG"; }

fat_tree() { "$SOURCE_DIR/tests/fabrics/fat-tree" "$@"; }

# fat_tree_up RADIX PODS [SPEED]: started and routed.
fat_tree_up() { fabric_up <(fat_tree "$@") && fabric_route; }

example_up() {
	fabric_up "$SOURCE_DIR/examples/fabric.topo" "$SOURCE_DIR/examples/fabric.ports" &&
		fabric_route
}

# on_standin [NAME=VALUE...] COMMAND...: with a time limit, and logs of this command alone.
on_standin() {
	clear_logs
	limited "$@"
}

# The timing model and the fault rules, over ibsim's own ports.
on_wire() { on_standin STANDIN_PORT_MODEL=0 "$@"; }

# Sets DIAGS_65 to the folder of infiniband-diags 65, or skips the test.
need_diags_65() {
	DIAGS_65=${RDMA_CORE_65:-}/sbin
	[[ -n ${RDMA_CORE_65:-} && -x $DIAGS_65/ibportstate ]] ||
		skip "set RDMA_CORE_65 to the prefix of rdma-core 65"
}

# Sets REAL to the folder of files from real sites, or skips the test.
need_real() {
	REAL=${REAL_SAMPLES:-$SOURCE_DIR/../shared/real}
	[[ -f $REAL/INDEX.tsv ]] ||
		skip "no real samples: set REAL_SAMPLES to a folder with an INDEX.tsv"
}

# json FILTER: applied to the last standard output.
json() { jq -cr "$1" <<<"${output?}"; }

# wire_stat NAME: one figure of the last command that sent anything.
wire_stat() { tail -n 1 "$WIRE_STATS" | tr ' ' '\n' | sed -n "s/^$1=//p"; }

# count_requests [KEY=VALUE...]: the logged requests that have all these words.
count_requests() {
	awk -v words="$*" 'BEGIN { n = split(words, word) }
		{ for (i = 1; i <= n; i++) if (!index(" " $0 " ", " " word[i] " ")) next; count++ }
		END { print count + 0 }' "$STANDIN_LOG"
}

# set_data N BYTE [COUNT]: bytes of the Nth Set's data, in hex.
set_data() {
	awk -v n="$1" -v byte="$2" -v count="${3:-1}" \
		'NR == n { print substr($4, 2 * byte + 1, 2 * count) }' "$WIRE_SETS"
}

# diags_field NAME: the values of the "NAME:....VALUE" lines on standard input.
diags_field() { sed -n "s/^$1:\.*//p"; }

# port_field ROUTE PORT NAME...: PortInfo fields as smpquery reads them, joined by "/".
port_field() {
	local info name
	info=$(limited STANDIN_LOG= STANDIN_FAULTS= WIRE_STATS= smpquery -D portinfo "$1" "$2") ||
		return
	for name in "${@:3}"; do
		diags_field "$name" <<<"$info"
	done | paste -sd/
}

fail() {
	printf '%s\n' "$@" >&2
	return 1
}

assert_equal() { [[ $1 == "$2" ]] || fail "expected: $2" "     got: $1"; }
assert_contains() { [[ $1 == *"$2"* ]] || fail "expected to find: $2" "in: $1"; }
refute_contains() { [[ $1 != *"$2"* ]] || fail "expected not to find: $2" "in: $1"; }

assert_sets() {
	(($(wc -l <"$WIRE_SETS") == $1)) || fail "expected $1 Sets, got:" "$(cat "$WIRE_SETS")"
}

assert_no_sets() { assert_sets 0; }
