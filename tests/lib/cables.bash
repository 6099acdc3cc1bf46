# shellcheck shell=bash
# For the tests of ibcables and of its rules.
# shellcheck disable=SC2034

LEAF3_GUID=0x0002c90300a001b0
SICK='leaf-03/7 signal=sick downs=3 rx=0,0,0,-9'

# cables_up LINE...: the example's cabling, 80 link ends, with that port set-up alone.
cables_up() {
	fabric_up "$SOURCE_DIR/examples/fabric.topo" <(printf '%s\n' "$@") && fabric_route
}

# end NAME PORT FILTER: from the JSON in $output.
end() { json ".ports[] | select(.name == \"$1\" and .port == $2) | $3"; }

# tally: how many ends in that JSON have each health.
tally() { json '.ports | group_by(.health) | map("\(length) \(.[0].health)") | join(", ")'; }

# Text in $output as one line, since verdicts are wrapped.
unwrapped() { paste -sd' ' <<<"${output?}"; }
