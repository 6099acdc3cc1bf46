#!/usr/bin/env bats
# How ibportstate settles a change: --wait, lost Sets, Ctrl-C and M_Keys.

load ../lib/helper
# shellcheck source=tests/lib/portstate.bash
source "$BATS_TEST_DIRNAME/../lib/portstate.bash"

key_of() { smpquery -K -y "$2" -D portinfo "$1" | diags_field Mkey; }

# Without a terminal, the prompt reads standard input.
answering() { on_standin setsid -w ibportstate "${@:2}" <<<"$1"; }

@test "--wait follows the link to Active, and reports the rate that it reached" {
	example_up
	# This link is Active at HDR, and stays so for a moment after the Set.
	try 0 1 "leaf-02/13 - spine-01/3: Active at 4X NDR (400 Gb/s)" --json leaf-02 13 reset --wait
	assert_equal "$(json '[.before.speed, .after.speed, .after.state]')" '["HDR","NDR","Active"]'
	try 0 1 "Active at 4X NDR" leaf-04 16 enable --wait
	try 0 1 "Active at 4X NDR" leaf-04 3 speed all enable --wait
	try 0 1 "Active at 4X NDR" 25 2 down --wait
	# The only way to each of these ports is the link that retrains.
	try 0 1 "Active at 4X HDR" 3 1 speed HDR reset --wait
	try 0 1 "Active at 2X NDR" 25 1 width 2x reset --wait --force
	try 0 1 "Active at 2X NDR" -D 0 1 reset --wait
	try 0 1 "Active at" STANDIN_TRAIN_MS=50000 25 3 reset --wait
	try 0 0 "Active at" 25 3 --wait
}

@test "--wait says where a link stuck, or that it came back wrong" {
	example_up
	try 2 1 "after 60 s the link is stuck at Polling: no cable" 25 9 reset --wait
	try 2 1 "after 5 s the link is stuck at Initialize: no subnet manager" \
		STANDIN_SM=none 25 2 reset --wait=5
	try 2 1 "does not finish training" STANDIN_TRAIN_MS=10000 25 3 reset --wait=5
	try 2 1 "Active at 2X NDR (200 Gb/s), but both ends enable 4X NDR" leaf-03 7 reset --wait
	try 2 1 "the link went down and has not come back" --force 24 1 width 4x reset --wait=5
	try 2 0 "the link cannot come up, because it is Disabled" leaf-04 16 --wait
	try 2 1 "has not retrained, and still runs at 4X NDR (400 Gb/s); add 'reset'" 25 4 speed HDR --wait
	try 2 1 "the subnet manager has undone a setting: LinkSpeedExtEnabled" \
		STANDIN_SM=restores 25 13 espeed 4 reset --wait
	# The old Active state is no success.
	try 2 1 "the Set was accepted, and the port stays Active" STANDIN_IGNORE_SETS=1 25 14 reset --wait
	try 3 1 "its far end could not be read" STANDIN_FAULTS='guid=0x2c90300b00090 drop' 25 5 reset --wait
}

@test "--wait sees a real OpenSM activate the link" {
	fabric_up <(fat_tree 4 1)
	fabric_manage standin
	try 0 1 "Active at 4X HDR" STANDIN_REAL_SLEEP=1 STANDIN_TRAIN_MS=300 -D 0,1 2 reset --wait=50
	assert_equal "$(states 0,1,2 1)" Active/LinkUp
}

@test "a Set is sent once, and a Get settles what came of it" {
	example_up
	try 0 1 "the reply to the Set was lost, but reading the port shows that it was applied" \
		STANDIN_FAULTS='method=2 drop-reply' 25 2 disable
	assert_equal "$(states 0,1 2)" Down/Disabled
	try 0 1 "reading the port shows that it was applied" STANDIN_FAULTS='method=2 drop-reply' 25 3 reset --wait
	try 2 1 "the Set got no answer (a wrong M_Key is a likely cause" \
		STANDIN_FAULTS='method=2 drop' --json 25 3 disable
	assert_equal "$(json '[.outcome, .changed, .complete]')" '["not applied",false,true]'
	try 2 1 "NeighborMTU reads 4096, not 1024" STANDIN_FAULTS='method=2 vanish' 25 3 mtu 3
	try 2 1 "the Set was accepted, and NeighborMTU reads 4096" STANDIN_IGNORE_SETS=1 25 3 mtu 3
	try 2 1 "rejected with status 0x1c" STANDIN_FAULTS='method=2 status=0x1c' 25 3 disable
	try 0 1 "rejected with status 0x1c, but reading the port shows" STANDIN_FAULTS='method=2 status=0x1c' 25 3 mtu 5
	try 0 2 Disabled STANDIN_FAULTS='method=2 nth=1 busy' 25 3 disable
	# The port is read by the sweep, and twice more before the Set.
	try 3 1 "outcome unknown" STANDIN_FAULTS='guid=0x2c90300a00190 mod=0x80000004 nth=4 times=all drop-reply' \
		--json 25 4 mtu 3
	assert_equal "$(json '[.outcome, .changed, .complete, .after.state]')" '["unknown",null,false,null]'
	assert_equal "$(tail -n 1 "$IBDIAGKIT_JOURNAL" | jq -r .outcome)" unknown
	try 3 0 "no Set was sent" STANDIN_FAULTS='guid=0x2c90300a00190 mod=0x80000004 nth=3 times=all drop' 25 4 mtu 2
}

@test "Ctrl-C sends nothing more, and a change that has begun is seen through" {
	local nth
	example_up
	for nth in 1 30 100; do
		try 3 0 interrupted STANDIN_FAULTS="nth=$nth sigint" -D 0,1 2 disable
	done
	try 3 0 interrupted STANDIN_FAULTS="nth=100 sigint" -D 0,1 2 disable --dry-run
	[[ ! -e $IBDIAGKIT_JOURNAL ]]
	try 0 1 Disabled STANDIN_FAULTS='method=2 sigint' 25 2 disable
	try 3 1 "interrupted while waiting" STANDIN_FAULTS='method=2 sigint' 25 3 reset --wait
	assert_contains "$output" "After PortInfo set:"
	list '25 4' '25 5' '25 6'
	try 3 2 "leaf-01/6: interrupted; nothing was sent" STANDIN_FAULTS='method=2 nth=2 sigint' \
		--json --ports-from list disable
	assert_equal "$(json '[.results[].outcome]')" '["done","done","not tried"]'
	assert_equal "$(journal .port.port)" "2 3 4 5"
	list '25 13' '25 14'
	try 3 1 "leaf-01/14: interrupted; nothing was sent" STANDIN_FAULTS='method=2 sigint' \
		--ports-from list reset
}

@test "Ctrl-C while a port's own link retrains gives status 3, and blames no cable" {
	example_up
	try 3 1 "interrupted while the link retrains" STANDIN_FAULTS='method=2 sigint' 3 1 reset
	refute_contains "$stderr" cable
}

@test "a key that is typed in the wrong place is not repeated" {
	local words
	for words in -Y -t --sm_port= --wait= '3 1 mkeyprot ' '3 1 mkeylease ' '3 1 speed ' '3 1 lid ' '3 '; do
		# shellcheck disable=SC2086
		run -3 ibportstate --json ${words}0x5ec2e75ec2e7
		refute_contains "$output" 5ec2e7
		assert_contains "$output" "may be a key"
	done
	run -3 ibportstate 3 1 mkeyprot 0x1234
	refute_contains "$output" 1234
}

@test "an M_Key at each protection level is asked for, and never erased" {
	local level
	example_up
	fabric_ports 'gpu02*0 mkey=0x55' 'gpu03*0 mkey=0x55 protect=1' 'gpu04*0 mkey=0x55 protect=2' \
		'gpu05*0 mkey=0x55 protect=3' 'leaf-02 mkey=0x55 protect=1' 'leaf-03 mkey=0x55'
	try 2 0 "it is protected by an M_Key; give it with -y" 3 1 mtu 3
	try 2 0 "it is protected by another M_Key" -y 0x66 3 1 mtu 3
	try 2 0 "it is protected by an M_Key" 27 1 disable
	try 2 0 "could erase it; give the key with -y" 5 1 mtu 3
	try 2 0 "give the right key with -y" -y 0x66 5 1 mtu 3
	try 2 1 "a wrong M_Key is a likely cause" --force 5 1 mtu 3
	try 2 1 "a wrong M_Key is a likely cause" 26 1 mtu 3
	try 3 0 "need an M_Key (-y)" 7 1 mtu 3
	try 3 0 "a different M_Key" -y 0x66 -D 0,1,5 1 mtu 3
	for level in 0 1 2 3; do
		try 0 1 "" -y 0x55 -D 0,1,$((level + 2)) 1 mtu 3
		assert_set 1 0=0000000000000055 34="$(printf %02x $((level << 6)))"
		assert_equal "$(key_of 0,1,$((level + 2)) 0x55)" 0x0000000000000055
	done
	try 0 1 Disabled -y 0x55 26 1 disable
}

@test "a new M_Key is confirmed with that key" {
	example_up
	try 0 1 "" 3 1 mkey 0x55 mkeyprot 2 mkeylease 60
	assert_set 1 0=0000000000000055 26=003c 34=80
	assert_equal "$(sets_logged mkey) $(wire_stat timeouts)" "0x0 0"
	try 0 1 "Active at" -y 0x55 3 1 mkey 0x66 reset --wait
	try 0 1 "reading the port shows that it was applied" STANDIN_FAULTS='method=2 drop-reply' -y 0x66 3 1 mkey 0x77
	try 2 1 "does not have the new M_Key" STANDIN_FAULTS='method=2 drop' -y 0x77 3 1 mkey 0x88
	assert_equal "$(key_of 0,1,2 0x77)" 0x0000000000000077
	try 0 1 "" -y 0x77 3 1 mkey 0 mkeyprot 0
	assert_equal "$(key_of 0,1,2 0)" 0x0000000000000000
}

@test "a key can come from a prompt or a file, and shows only with -K" {
	local old=0x5ec2e701 new=0x5ec2e702
	example_up
	fabric_ports "gpu02*0 mkey=$old protect=2"
	printf '# keys\r\nm_key = %s\r\n' $old >config
	{
		on_standin ibportstate -z config -d 3 1 mtu 3
		assert_equal "$(sets_logged mkey)" $old
		ibportstate -z config --dry-run 3 1 mkey $new
		ibportstate -z config --dry-run --json 3 1 mkey $new
		answering "$old"$'\n'"$new" -y ask --json -v 3 1 mkey ask
		assert_set 1 0=000000005ec2e702
		ibportstate -y $new 3 1 mkeyprot 0
	} &>shown
	assert_contains "$(cat shown)" "M_Key: New M_Key: "
	try 2 0 "another M_Key" -z config 3 1 mtu 4
	echo "$output$stderr" >>shown
	try 3 0 "not a number like 0x1234" -y ${new}g 3 1 mtu 4
	echo "$output$stderr" >>shown
	try 3 0 "not a number like 0x1234" 3 1 mkey ${new}g
	echo "$output$stderr" >>shown
	try 3 0 "expected an operation but found a number" 3 1 mtu 4 $new
	echo "$output$stderr" >>shown
	echo "m_key=${new}g" >config
	try 3 0 "config:1: m_key is not a number" -z config 3 1 mtu 4
	echo "$output$stderr" >>shown
	run -3 answering "" -y ask 3 1 mtu 4
	assert_no_sets
	assert_contains "$(cat "$IBDIAGKIT_JOURNAL")" '"name":"M_Key"'
	run -1 grep -iE "5ec2e70|$((old))|$((new))" shown "$IBDIAGKIT_JOURNAL"
	try 0 0 "" -K 3 1
	assert_contains "$output" 0x000000005ec2e702
}

@test "a Set that stays BUSY is not blamed on the M_Key" {
	example_up
	run -2 on_standin STANDIN_FAULTS='method=2 busy' ibportstate 25 2 width 4x
	assert_contains "$output" "answered BUSY to every attempt"
}
