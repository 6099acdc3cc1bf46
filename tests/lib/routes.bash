# shellcheck shell=bash
# What the tests of routes and partitions share.

torus() { "$SOURCE_DIR/tests/fabrics/torus" "$@"; }

# route_with OPENSM_OPTION...: one pass, which leaves OpenSM's dumps in STANDIN_DIR.
route_with() {
	need_opensm || return
	(exec_opensm sim -o -D 0x43 --dump_files_dir . "$@") && subnet_is_up || opensm_failed || return
	STANDIN_SM=present
}

# manage_with OPENSM_OPTION...: an OpenSM that stays, and so answers for the SLs.
manage_with() {
	need_opensm || return
	exec_opensm sim -s 0 "$@" &
	OPENSM_PID=$!
	export STANDIN_SM=present
	wait_until "$OPENSM_PID" subnet_is_up || opensm_failed
}

# OpenSM falls back to minhop without a word on standard output.
assert_engine() { grep -q "$1 tables configured" "$STANDIN_DIR/opensm.log" || fail "$1 did not route"; }

# edit_tables SWITCH_LID FIRST_LID LAST_LID PORT: an opensm-lfts.dump with those entries changed.
# The port "none" removes them.
edit_tables() {
	awk -v at="$1" -v first="$(printf 0x%04x "$2")" -v last="$(printf 0x%04x "$3")" -v port="$4" '
		/^Unicast/ { here = $7 == at }
		here && /^0x/ && $1 "" >= first "" && $1 "" <= last "" {
			if (port == "none") next
			$2 = sprintf("%03d", port)
		}
		{ print }'
}

# plant_route SWITCH_LID FIRST_LID LAST_LID PORT: on fat_tree 8 1, which has 240 pairs.
plant_route() {
	fabric_up <(fat_tree 8 1) && route_with || return
	edit_tables "$@" <"$STANDIN_DIR/opensm-lfts.dump" >edited
	route_with -R file -U "$PWD/edited" && assert_engine file
}

# From ibaudit's JSON in the last output: "SEVERITY RULE" for each finding, and the first one's ports.
found() { json '[.findings[] | "\(.severity) \(.rule)"] | join(", ")'; }
found_ports() { json '[.findings[0].ports[] | "\(.name)/\(.port)"] | join(" ")'; }
