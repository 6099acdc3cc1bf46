# shellcheck shell=bash
# What the import/*.bats files share.

export SAMPLES=$SOURCE_DIR/tests/samples

# So that two commands that both give nothing do not agree.
or_else() { grep . || echo "$1"; }

# Each link on a line, as "NAME/PORT NAME/PORT RATE". The options go to ibsweep.
links() {
	ibsweep --json "$@" | jq -r '.links[] |
		"\([.ends[] | "\(.name)/\(.port)"] | sort | join(" ")) \(.width) \(.speed)"' | sort |
		or_else "no links: $*"
}

# ports FILTER OPTION...: a line for each port but a switch's own, with what the jq filter gives.
ports() {
	ibinfo --json "${@:2}" |
		jq -r ".ports[] | select(.port != 0) | [$1] | map(if type == \"array\" then join(\", \") else tostring end) |
			join(\" \")" |
		or_else "no ports: ${*:2}"
}

# Standard error must stay empty.
assert_complete() {
	local complaints status=0
	complaints=$(ibsweep --json "$@" 2>&1 >/dev/null) || status=$?
	assert_equal "status $status: $complaints" "status 0: "
}

# assert_incomplete WORDS OPTION...
assert_incomplete() {
	local complaints status=0
	complaints=$(ibsweep "${@:2}" 2>&1 >/dev/null) || status=$?
	assert_contains "$complaints" "$1" && assert_equal "$status" 3
}
