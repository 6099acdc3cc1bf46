#!/usr/bin/env bats
# ibportstate beside other runs, and on a fabric that changes under it.

load ../lib/helper
# shellcheck source=tests/lib/portstate.bash
source "$BATS_TEST_DIRNAME/../lib/portstate.bash"

teardown() {
	end_process "${first:-}"
	fabric_down
}

# leaf-04 is left with two uplinks: port 13 to spine-01/7, and port 15 to spine-02/7.
two_uplinks_up() {
	example_up
	fabric_ports 'leaf-04/14 state=disabled'
}

# start_first ARGUMENT...: a run that stops in the middle of its sweep, until the file "gate" is read.
start_first() {
	mkfifo gate
	STANDIN_LOG=gate ibportstate "$@" &>first.out 3>&- &
	first=$!
	wait_until $first grep -q "@$IBDIAGKIT_LOCK\$" /proc/net/unix
}

@test "a second run waits, says for whom, and is judged by what the first has done" {
	local second status=0
	two_uplinks_up
	start_first spine-01 7 disable
	try 0 0 "" spine-02 7
	try 0 0 "" spine-02 7 disable --dry-run
	limited ibportstate spine-02 7 disable 2>second.err 3>&- &
	second=$!
	wait_until $second grep -q "waiting for process $first of $(id -un)" second.err
	exec 4<>gate
	wait $first
	wait $second || status=$?
	assert_equal "$status $(states 0,1,15 7)" "2 Active/LinkUp"
	assert_contains "$(<second.err)" "it would cut off switch leaf-04"
}

@test "a run that waits can be interrupted, and one that is killed holds up no other" {
	local second status=0
	example_up
	start_first 25 2 disable
	ibportstate 25 3 disable 2>second.err 3>&- &
	second=$!
	wait_until $second grep -q waiting second.err
	kill -TERM $second
	wait $second || status=$?
	assert_equal "$status $(tail -n 1 second.err)" "3 ibportstate: interrupted; nothing was sent"
	end_process $first
	try 0 1 "" 25 3 disable
}

@test "a run that only waits for its link holds up no other" {
	example_up
	STANDIN_REAL_SLEEP=1 ibportstate 25 9 reset --wait=600 &>/dev/null 3>&- &
	first=$!
	wait_until $first grep -qs '"done"' "$IBDIAGKIT_JOURNAL"
	try 0 1 "" 25 3 disable
}

@test "the way that must remain is read again just before the Set" {
	local later='guid=0x2c90300a001e0 attr=0x15 mod=0x80000007 nth=2 times=all'
	two_uplinks_up
	try 2 0 "has changed since the sweep: spine-02/7 is Polling" \
		STANDIN_FAULTS="$later patch=96:0x0f:1,97:0xf0:0x20" spine-01 7 disable
	try 2 0 "spine-02/7 is Initialize" STANDIN_FAULTS="$later patch=96:0x0f:2" spine-01 7 disable
	try 3 0 "no Set was sent" STANDIN_FAULTS="$later drop" spine-01 7 disable
	[[ ! -e $IBDIAGKIT_JOURNAL ]]
	try 0 1 Disabled spine-01 7 disable
}
