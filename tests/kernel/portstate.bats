#!/usr/bin/env bats
# Changing ports. ibsim takes a new width at once, and never trains a link again.

load helper

setup_file() { cd "$BATS_FILE_TMPDIR" && managed_tree_up; }

# field ROUTE PORT NAME: as smpquery reads it.
field() { as_root smpquery -C vhca_0 -D portinfo "$1" "$2" | diags_field "$3"; }

@test "a port is disabled, and the journal says why" {
	run -0 --separate-stderr as_root ibportstate leaf-01-01 1 disable --reason "bad cable" --json
	assert_equal "$(json .outcome)" "done"
	assert_equal "$(field "$FAR_ROUTE" 1 PhysLinkState)" Disabled
	run -0 --separate-stderr as_root ibportstate --disabled --json
	assert_equal "$(json '.ports[] | [.name, .port, .reason]')" '["leaf-01-01",1,"bad cable"]'
}

@test "a new width is what smpquery reads" {
	run -0 as_root ibportstate -D 0,1 2 width 1x
	assert_equal "$(field 0,1 2 LinkWidthEnabled)" 1X
}

@test "the port that this host comes in by is refused" {
	run -2 as_root ibportstate -D 0,1 1 disable
	assert_equal "$(field 0,1 1 PhysLinkState)" LinkUp
}
