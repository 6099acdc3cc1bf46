#!/usr/bin/env bats
# ibportstate's journal.

load ../lib/helper
# shellcheck source=tests/lib/portstate.bash
source "$BATS_TEST_DIRNAME/../lib/portstate.bash"

last_entry() { tail -n 1 "$IBDIAGKIT_JOURNAL" | jq -cr "$1"; }

# The ports that are off, as NAME/PORT:REASON.
reasons() { json '[.ports[] | "\(.name)/\(.port):\(.reason)"] | join(" ")'; }

@test "each change is recorded with its time, user, ends and reason, and nothing else is" {
	local start
	start=$(date +%s)
	example_up
	try 0 0 "" 25 2
	try 0 0 "" 25 2 enable
	try 2 0 "" 25 1 disable
	[[ ! -e $IBDIAGKIT_JOURNAL ]]
	try 0 1 "" SUDO_USER= leaf-03 7 disable --reason 'bad "cable", ticket 7'
	assert_equal "$(last_entry '[.operations, .outcome, .reason]')" \
		'["disable","done","bad \"cable\", ticket 7"]'
	assert_equal "$(last_entry '[.port, .peer | .guid, .name, .port]')" \
		'["0x0002c90300a001b0","leaf-03",7,"0x0002c90300b00180","gpu12 mlx5_2",1]'
	assert_equal "$(last_entry .user)" "$(id -un)"
	(($(date -d "$(last_entry .time)" +%s) >= start))
	try 2 1 "" STANDIN_IGNORE_SETS=1 25 2 mtu 2048
	assert_equal "$(last_entry '[.outcome, (.fields[] | .name, .from, .to)]')" \
		'["not applied","NeighborMTU",5,4]'
	try 0 1 "" 25 2 reset --journal new/folder/other
	assert_equal "$(wc -l <"$IBDIAGKIT_JOURNAL") $(journal .operations new/folder/other)" "4 reset"
}

@test "--disabled lists what is off and why, and ibaudit quotes the reason" {
	example_up
	try 0 1 "" --peer "gpu12 mlx5_2" 1 disable --reason "câble usé"
	try 0 0 "" --disabled --json
	assert_equal "$(reasons)" "leaf-03/7:câble usé leaf-04/16:null"
	assert_equal "$(json '.ports[0] | [.peer.name, (.time | fromdate > 0)]')" '["gpu12 mlx5_2",true]'
	# As under cron.
	TIME_LIMIT=20 try 0 0 "" LC_ALL=C --disabled
	assert_contains "$(grep leaf-03 <<<"$output")" "gpu12 mlx5_2/1"
	assert_contains "$output" "câble usé"
	run on_standin ibaudit
	assert_contains "$(grep 'leaf-03/7' <<<"$output")" "câble usé"
	try 0 1 "" leaf-04 16 disable --reason "found so"
	# An enable that failed, or may have, leaves the reason.
	try 2 1 "" STANDIN_IGNORE_SETS=1 leaf-03 7 enable
	try 3 1 "outcome unknown" STANDIN_FAULTS='guid=0x2c90300a001b0 mod=0x80000007 nth=4 times=all drop' 27 7 enable
	try 0 0 "" --disabled --json
	assert_equal "$(reasons)" "leaf-03/7:câble usé leaf-04/16:found so"
	try 0 1 "" leaf-03 7 enable
	/usr/sbin/ibportstate -D 0,1,13,7 16 enable
	try 0 0 "no port is disabled" --disabled
	try 3 0 incomplete STANDIN_FAULTS='guid=0x2c90300a001c0 drop' --disabled
	# Only the journal can tell of a port that is out of reach.
	try 0 1 "" 3 1 disable --force --reason gone
	try 0 0 "" --disabled --json
	assert_equal "$(reasons)" "gpu02 mlx5_0/1:gone"
}

@test "--peer finds the far end of a link that is off in the journal" {
	local name
	example_up
	for name in "gpu11 mlx5_2" 22 0x2c90300b00161; do
		try 0 1 Disabled --peer "$name" 1 disable
		try 0 1 "the journal gives leaf-03/6 as the far end" --peer "$name" 1 enable --wait
		assert_equal "$(states 0,1,13,5 6)" Active/LinkUp
	done
	try 0 1 Disabled leaf-03 6 disable
	try 3 0 "disabled at leaf-03/6; add --peer" "gpu11 mlx5_2" 1 enable
	try 3 0 "no node has the name" --journal none --peer "gpu11 mlx5_2" 1 enable
	# The bare name now fits only the host's other adapter, which is not what it meant before.
	try 3 0 "or gpu11 mlx5_2, whose link is disabled" --peer gpu11 1 disable
	try 3 0 "or gpu11 mlx5_2, whose link is disabled" gpu11 1 reset
	# An entry from before the port was given to another host.
	sed -i 's/"port":6/"port":5/' "$IBDIAGKIT_JOURNAL"
	try 3 0 "is now cabled to gpu10 mlx5_2" --peer "gpu11 mlx5_2" 1 reset
}

@test "a host's bare name works with --peer while its only link is off" {
	unmanaged_up
	try 0 1 Disabled --peer node00001 1 disable
	try 0 1 "the journal gives leaf-00-00/2" --peer node00001 1 enable
	assert_equal "$(states 0,1 2)" Initialize/LinkUp
}

@test "a run that is killed during its Set leaves its intent, in the journal and in syslog" {
	local pid
	example_up
	STANDIN_SYSLOG=syslog STANDIN_REAL_SLEEP=1 STANDIN_FAULTS='method=2 vanish' \
		ibportstate -t 600000 25 2 disable --reason killed &>/dev/null 3>&- &
	pid=$!
	wait_until $pid test -s "$WIRE_SETS"
	end_process $pid
	free_dead_slots
	/usr/sbin/ibportstate -D 0,1 2 disable
	assert_equal "$(last_entry '[.outcome, .to_switch, .switched]')" '["intended","off",null]'
	# A later attempt that fails does not wipe it out.
	try 2 1 "" STANDIN_SYSLOG=syslog STANDIN_IGNORE_SETS=1 25 2 enable
	try 0 0 "" --disabled --json
	assert_equal "$(reasons)" "leaf-01/2:killed leaf-04/16:null"
	diff <(sed 's/^<13>//' syslog) "$IBDIAGKIT_JOURNAL"
}

@test "an intent to switch off that came to nothing explains no port" {
	example_up
	try 2 1 "" STANDIN_IGNORE_SETS=1 25 2 disable --reason failed
	/usr/sbin/ibportstate -D 0,1 2 disable
	try 0 0 "" --disabled --json
	assert_equal "$(reasons)" "leaf-01/2:null leaf-04/16:null"
}

@test "a wait that fails is not called done, and the journal gives its cause" {
	example_up
	try 0 1 "" spine-01 7 disable --reason 'bad cable'
	try 2 1 "stuck at Polling: its far end, spine-01/7, was switched off by" --json leaf-04 13 enable --wait=5
	assert_contains "$(json '.outcome + .error')" "wait failed"
	assert_contains "$stderr" "bad cable"
}

@test "a torn line, and several writers at once, lose nothing else" {
	local port writers=() long
	long=$(printf 'x%.0s' {1..1000})
	example_up
	try 0 1 "" 25 2 disable --reason first
	printf '{"version":1,"ti\0\0' >>"$IBDIAGKIT_JOURNAL"
	try 0 1 "" 25 3 disable --reason second
	try 0 0 "journal.jsonl:3: skipped a line that is damaged" --disabled --json
	assert_equal "$(reasons)" "leaf-01/2:first leaf-01/3:second leaf-04/16:null"
	for port in {6..11}; do
		limited IBDIAGKIT_LOCK="$IBDIAGKIT_LOCK-$port" ibportstate 25 "$port" disable --journal shared --reason "$long" &>/dev/null 3>&- &
		writers+=($!)
	done
	wait "${writers[@]}"
	assert_equal "$(jq -sc 'map(.port.port) | unique' shared) $(wc -l <shared)" "[6,7,8,9,10,11] 12"
}

@test "a journal that cannot be used is a loud warning, and blocks nothing" {
	example_up
	touch file
	try 0 1 "WARNING: this change is not in the journal: file/x" STANDIN_SYSLOG=syslog 25 2 disable --journal file/x
	assert_equal "$(cut -c5- syslog | journal .outcome -)" 'done'
	try 0 1 "WARNING: this change is not in the journal: /dev/full" 25 2 enable --journal /dev/full
	assert_equal "$(states 0,1 2)" Active/LinkUp
	try 0 1 WARNING --peer gpu04\ mlx5_0 1 reset --json --journal .
	assert_contains "$(json '.notes[]')" WARNING
	try 0 0 "going on without the journal" --disabled --journal .
	assert_contains "$output" leaf-04
	# Another process holds the lock for good.
	run -0 on_standin flock -o locked ibportstate leaf-04 16 enable --journal locked
	assert_equal "$(journal .operations locked)" enable
}

@test "the default journal of a user is in the XDG state folder" {
	local as_user=()
	if ((EUID == 0)); then
		as_user=(unshare --user --map-user=1000)
		"${as_user[@]}" true || skip "root needs user namespaces to run as another user"
	fi
	example_up
	limited -u IBDIAGKIT_JOURNAL XDG_STATE_HOME="$PWD/state" "${as_user[@]}" ibportstate 25 2 off
	assert_equal "$(journal .operations state/ibdiagkit/journal.jsonl)" off
	limited -u IBDIAGKIT_JOURNAL -u XDG_STATE_HOME HOME="$PWD" "${as_user[@]}" ibportstate 25 2 on
	assert_equal "$(journal .operations .local/state/ibdiagkit/journal.jsonl)" on
}

@test "the journal does not lead to a port that now serves another node" {
	example_up
	try 0 1 Disabled --peer "gpu02 mlx5_0" 1 disable
	sed -i 's/"port":2,"type":"switch"/"port":3,"type":"switch"/' journal.jsonl
	try 3 0 "is now cabled to gpu03 mlx5_0" --peer "gpu02 mlx5_0" 1 reset
}

@test "an uplink that the journal explains is not missed a second time" {
	fabric_up "$SOURCE_DIR/examples/fabric.topo" && fabric_route
	try 0 1 Disabled leaf-02 13 disable --reason flapping
	run -0 on_standin ibaudit --interval 0
	assert_contains "$output" flapping
	ibsweep --from "$SOURCE_DIR/examples/fabric.topo" --save before
	run -0 on_standin ibaudit --interval 0 --baseline before
	assert_contains "$output" "flapping; the link is gone"
	refute_contains "$output" change.lost
}

@test "a source that leaves out the ports that are down cannot say that none is disabled" {
	ibsweep --from "$SOURCE_DIR/tests/fabrics/example.snap" --format snapshot |
		jq -c 'if .type == "switch" then .ports |= map(select(.port < 6)) else . end' |
		jq -c 'if .type == "switch" then .ports |= map(del(.peer_node, .peer_port)) else . end' >up-only
	try 3 0 "does not say which ports are Disabled" --disabled --from up-only
}
