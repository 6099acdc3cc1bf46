#!/usr/bin/env bats
# ibdiagkit-health, with a mock of scontrol, and ibdiagkit-nightly.

load lib/helper
load lib/counters

setup() {
	test_begin
	mkdir mocks
	PATH=$PWD/mocks:$SOURCE_DIR/scripts:$PATH
	export SLURMD_NODENAME=gpu01
	# shellcheck disable=SC2016
	mock scontrol 'if [ "$1" = show ]; then cat node; else printf "<%s>" "$@" >>updates; fi'
}

mock() {
	printf '#!/bin/sh\n%s\n' "$2" >"mocks/$1"
	chmod +x "mocks/$1"
}

# health STATUS STATE [REASON]: on a node in that state. Sets "updates" to what Slurm was told.
health() {
	printf 'NodeName=gpu01 Arch=x86_64\n   State=%s ThreadsPerCore=2 TmpDisk=0\n' "$2" >node
	[[ -z ${3:-} ]] || echo "   Reason=$3 [root@2026-01-05T03:00:00]" >>node
	: >updates
	run "-$1" ibdiagkit-health --drain --ports 1 --expect 4xNDR
	updates=$(<updates)
}

SLOW='CRITICAL: mlx5_0/1 at 2X NDR, expected 4X NDR'
UPDATE='<update><NodeName=gpu01>'

@test "health: drains with the brief line, only where asked, and keeps another's reason" {
	sysfs_device mlx5_0 'rate=200 Gb/sec (2X NDR)'
	run -2 ibdiagkit-health --ports 1 --expect 4xNDR
	assert_equal "$output" "$SLOW"
	[[ ! -e updates ]]
	health 2 MIXED
	assert_equal "$updates" "$UPDATE<State=DRAIN><Reason=ibdiagkit: $SLOW>"
	health 2 IDLE+DRAIN "ibdiagkit: CRITICAL: something else"
	assert_equal "$updates" "$UPDATE<State=DRAIN><Reason=ibdiagkit: $SLOW>"
	health 2 IDLE+DRAIN "ibdiagkit: $SLOW"
	assert_equal "$updates" ""
	health 2 IDLE+DRAIN "bad DIMM"
	assert_equal "$updates" ""
	health 2 DOWN "bad DIMM"
	assert_equal "$updates" ""
}

@test "health: drains a node that Slurm itself has marked down, or has powered down" {
	local state reason
	sysfs_device mlx5_0 'rate=200 Gb/sec (2X NDR)'
	while IFS=/ read -r state reason; do
		health 2 "$state" "$reason"
		assert_equal "$state $updates" "$state $UPDATE<State=DRAIN><Reason=ibdiagkit: $SLOW>"
	done <<-END
		DOWN+NOT_RESPONDING/Not responding
		DOWN*/Not responding
		DOWN/Node unexpectedly rebooted
		DOWN+CLOUD+POWERED_DOWN/ResumeTimeout reached
		DOWN+REBOOT_ISSUED/new kernel : reboot issued
		IDLE+POWERED_DOWN
		MIXED+POWER_DOWN
	END
	while IFS=/ read -r state reason; do
		health 2 "$state" "$reason"
		assert_equal "$state $updates" "$state "
	done <<-END
		DOWN+NOT_RESPONDING/bad DIMM
		DOWN/Not responding to ssh; ask Sam
		DOWN+DRAIN+NOT_RESPONDING/Not responding
		DOWN+DRAIN+REBOOT_ISSUED/bad DIMM : reboot issued
		MIXED+DRAIN+REBOOT_REQUESTED/Reboot ASAP
	END
	health 2 DOWN+DRAIN+REBOOT_ISSUED "Reboot ASAP : reboot issued"
	assert_equal "$updates" "$UPDATE<State=FAIL><Reason=ibdiagkit: $SLOW>"
}

@test "health: resumes only a node that it drained itself" {
	local state
	sysfs_device mlx5_0
	health 0 IDLE+DRAIN "ibdiagkit: $SLOW"
	assert_equal "$updates" "$UPDATE<State=RESUME>"
	health 0 IDLE+FAIL "ibdiagkit: $SLOW"
	assert_equal "$updates" "$UPDATE<State=RESUME>"
	health 0 IDLE+DRAIN "ask Sam; was ibdiagkit: $SLOW"
	assert_equal "$updates" ""
	for state in IDLE DOWN+DRAIN IDLE+DRAIN+REBOOT_REQUESTED IDLE+DRAIN+POWERING_DOWN; do
		health 0 "$state" "ibdiagkit: $SLOW"
		assert_equal "$updates" ""
	done
	sysfs_device mlx5_1 ../../fw_ver=1
	health 1 IDLE
	assert_equal "$updates" ""
}

@test "health: never passes when it could not tell" {
	local behaviour
	sysfs_device mlx5_0 state=
	health 3 IDLE
	assert_contains "$updates" "<State=DRAIN><Reason=ibdiagkit: UNKNOWN: "
	sysfs_device mlx5_0
	run -3 ibdiagkit-health --ports eight
	run -3 ibdiagkit-health --list-rules
	rm node
	run -3 ibdiagkit-health --drain
	assert_contains "$output" "cannot read or change the state of gpu01"
	for behaviour in 'exit 0' 'exit 1' 'exit 127' 'exit 124' 'echo "OK: fine"; exit 139'; do
		mock ibaudit "$behaviour"
		health 3 IDLE+DRAIN "ibdiagkit: $SLOW"
		assert_contains "$updates" "<State=DRAIN><Reason=ibdiagkit: UNKNOWN: ibaudit gave status"
	done
}

@test "health: finds the tools beside itself when it is given no environment" {
	[[ -z $(env -i sh -c 'command -v ibaudit') ]] || skip "an installed ibaudit would be found first"
	mock ibaudit 'echo "OK: from the mock"'
	cp "$SOURCE_DIR/scripts/ibdiagkit-health" mocks
	run -0 env -i mocks/ibdiagkit-health
	assert_equal "$output" "OK: from the mock"
}

# nightly STATUS DAY [OPTION...]: on that day of January.
nightly() {
	mock date "echo 202701$2T030000Z"
	run "-$1" on_standin ibdiagkit-nightly -d 'my snapshots' "${@:3}"
}

assert_baseline() { cmp 'my snapshots/baseline.snap' "my snapshots/nightly-202701$1T030000Z.snap"; }

@test "nightly: is silent while all is well, and a fault becomes the baseline only when accepted" {
	healthy_up
	nightly 0 01
	assert_contains "$output" "There was no baseline"
	nightly 0 02 -C ibsim0 -P 1 -- --expect 4xHDR
	assert_equal "$output" ""
	assert_baseline 02
	plant "$LEAF3" 2 SymbolErrorCounter=5
	fabric_console Unlink "\"$GPU12\"[1]"
	for day in 03 04; do
		nightly 2 $day
		assert_contains "$output" change.lost
		assert_contains "$output" "SymbolErrorCounter rose by 5 at leaf-03/2"
		assert_baseline 02
	done
	nightly 0 05 -a
	assert_baseline 04
	# The host still lacks an adapter, which needs no baseline to be seen.
	nightly 0 06 -- --skip host.adapters
	assert_equal "$output" ""
	assert_no_sets
}

@test "nightly: a sweep that fails or is incomplete speaks, and is never the baseline" {
	nightly 3 01
	assert_contains "$output" "no snapshot was taken"
	healthy_up
	nightly 2 02 -- --expect 4xXDR
	STANDIN_FAULTS='class=4 lid=27 drop' nightly 3 03
	assert_contains "$output" "PortCounters: no answer"
	nightly 3 04 -a
	assert_contains "$output" "cannot be the baseline"
	[[ ! -e 'my snapshots/baseline.snap' ]]
	nightly 0 05
	echo damaged >'my snapshots/baseline.snap'
	nightly 3 06
	assert_equal "$(<'my snapshots/baseline.snap')" damaged
}

@test "nightly: prunes only its own old snapshots, and never the baseline" {
	local bad
	healthy_up
	nightly 0 01
	touch 'my snapshots'/{monday.snap,nightly-keep.snap,nightly-20200101T000000Z.snap{,.bak}}
	for bad in -k0 -kx -k-1 --expect; do
		nightly 3 02 "$bad"
	done
	nightly 2 02 -k 2 -- --expect 4xXDR
	nightly 2 03 -k 2 -- --expect 4xXDR
	assert_equal "$(cd 'my snapshots' && printf '%s\n' * | LC_ALL=C sort | xargs)" \
		"$(echo baseline.snap monday.snap nightly-{20200101T000000Z.snap.bak,2027010{2,3}T030000Z.snap,keep.snap} nightly.runs)"
}

@test "nightly: only a run that judged the changes moves the baseline, or can be accepted" {
	local options
	healthy_up
	nightly 0 01
	nightly 0 02 -- --skip topo.rail --format html --output report.html
	assert_baseline 02
	fabric_console Unlink "\"$GPU12\"[1]"
	ibsweep --save other.snap
	for options in '--rule link' '--sk=change.l*,host --brief' --list-rules --help \
		'--baseline other.snap --skip host'; do
		# shellcheck disable=SC2086
		nightly 0 03 -- $options
		assert_baseline 02
	done
	nightly 0 04 -a
	assert_baseline 02
	nightly 2 05
}

@test "nightly: goes by its record when the clock was wrong, and keeps the baseline's mode" {
	healthy_up
	nightly 0 31
	chmod 600 'my snapshots/baseline.snap'
	fabric_console Unlink "\"$GPU12\"[1]"
	nightly 2 01 -k 1
	[[ ! -e 'my snapshots/nightly-20270131T030000Z.snap' ]]
	nightly 0 02 -a
	assert_baseline 01
	assert_equal "$(stat -c %a 'my snapshots/baseline.snap')" 600
}

@test "nightly: the command that it prints works for any folder" {
	healthy_up
	nightly 2 01 -d "Bob's \$HOME" -- --expect 4xXDR
	eval "$(sed -n 's/.*accept it: //p' <<<"$output")"
	[[ -s "Bob's \$HOME/baseline.snap" ]]
}

@test "health: a typo drains nothing, and a closed output does not stop a drain" {
	sysfs_device mlx5_0
	health 0 IDLE
	run -3 ibdiagkit-health --drain --prots 1
	run -3 ibdiagkit-health --drain --expect 4xNRD
	run -3 ibdiagkit-health --drain --json
	assert_equal "$(<updates)" ""
	run -3 bash -c 'ibdiagkit-health >/dev/full'
	run -2 bash -c 'ibdiagkit-health --drain --ports 2 >&-'
	assert_contains "$(<updates)" State=DRAIN
}
