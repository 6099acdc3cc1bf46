# shellcheck shell=bash
# Starts and stops a simulated fabric. The bats helper and scripts/simulate source this.
# docs/testing.md describes each function.

SOURCE_DIR=$(cd "${BASH_SOURCE[0]%/*}/../.." && pwd)
BUILD_DIR=${BUILD_DIR:-$SOURCE_DIR/build}
UNPACKED_DIR=${UNPACKED_DIR:-$BUILD_DIR}
STANDIN=$BUILD_DIR/tests/standin.so

fabric_error() {
	echo "simulated fabric: $*" >&2
	return 1
}

# From here on, every program runs on the stand-in: it sees the simulated fabric or no adapter.
use_standin() {
	local library
	for library in "${UMAD2SIM:-}" /usr/lib{/*,64,}/umad2sim/libumad2sim.so; do
		[[ -f $library ]] && break
	done
	[[ -f $library ]] || fabric_error "libumad2sim is missing; install ibsim-utils" || return
	[[ -f $STANDIN ]] || fabric_error "$STANDIN is missing; run 'make check'" || return
	# The loader would split the name, warn, and run the program on the real hardware.
	[[ $STANDIN != *[\ :]* ]] || fabric_error "cannot preload from '$BUILD_DIR'" || return
	unset STANDIN_DIR IBSIM_SERVER_NAME IBSIM_PID OPENSM_PID
	export UMAD2SIM=$library LD_PRELOAD=$STANDIN
	# Changes to a simulated fabric wait neither for real ones nor for other test runs.
	export IBDIAGKIT_LOCK=ibdiagkit-test-$$
	export PATH=$BUILD_DIR:$PATH:/usr/sbin
	# A sanitizer's default status, 1, is one that the tools use.
	export ASAN_OPTIONS=suppressions=$SOURCE_DIR/tests/lib/asan.supp:verify_asan_link_order=0:exitcode=98
	export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1:exitcode=98
}

# wait_until PID COMMAND...: fails if the process ends first, or after START_LIMIT (60) seconds or more.
wait_until() {
	local pid=$1 try
	shift
	for ((try = 0; try < 100 * ${START_LIMIT:-60}; try++)); do
		"$@" && return
		kill -0 "$pid" 2>/dev/null || return
		sleep 0.01
	done
	return 1
}

console_prompts() { grep -aso 'sim> ' "$STANDIN_DIR/ibsim.log" | wc -l; }
console_prompted_after() { (($(console_prompts) > $1)); }

# fabric_up TOPOLOGY [PORT_SETUP [IBSIM_OPTION...]]
fabric_up() {
	fabric_down
	STANDIN_DIR=$(mktemp -d --tmpdir ibdiagkit.XXXXXXXX) || return
	export STANDIN_DIR STANDIN_SM=none IBSIM_SOCKNAME=${STANDIN_DIR##*/}-$$
	cat "$1" >"$STANDIN_DIR/topology" && cat "${2:-/dev/null}" >"$STANDIN_DIR/ports" || return
	FIRST_NODE=$(awk -F'"' '/^(Switch|Ca|Hca|Rt)[ \t]/ { print $2; exit }' "$STANDIN_DIR/topology")
	# ibsim holds its console open for writing too, so that it never reads an end of file.
	mkfifo "$STANDIN_DIR/console"
	LD_PRELOAD='' ibsim -s -N 50000 -S 4000 -P 320000 "${@:3}" "$STANDIN_DIR/topology" \
		<>"$STANDIN_DIR/console" >"$STANDIN_DIR/ibsim.log" 2>&1 3>&- &
	IBSIM_PID=$!
	wait_until "$IBSIM_PID" console_prompted_after 0 ||
		fabric_error "ibsim did not start: $(tail -n 3 "$STANDIN_DIR/ibsim.log")" || return
	require_isolation
}

require_isolation() {
	local seen
	# libumad2sim writes into the current folder.
	seen=$(cd "$STANDIN_DIR" && STANDIN_DEVICES=ibsim0 limited ibstat -l && on_sim ibstat -l) &&
		[[ $seen == $'ibsim0\nibsim0' ]] && return
	fabric_down
	fabric_error "stopping: the tools must see only ibsim0, but see '${seen//$'\n'/ }'"
}

# fabric_ports LINE...: adds to the port set-up, and puts the port model back to its start.
fabric_ports() {
	printf '%s\n' "$@" >>"$STANDIN_DIR/ports"
	rm -f "$STANDIN_DIR/state"
}

fabric_down() {
	end_process "${OPENSM_PID:-}"
	end_process "${IBSIM_PID:-}"
	[[ -z ${STANDIN_DIR:-} ]] || rm -rf "$STANDIN_DIR"
	unset OPENSM_PID IBSIM_PID STANDIN_DIR
}

end_process() {
	[[ -z $1 ]] || { kill -KILL "$1" && wait "$1"; } 2>/dev/null || true
}

# fabric_console WORD...: returns when ibsim has carried the command out.
fabric_console() {
	local prompts
	prompts=$(console_prompts)
	echo "$*" 1<>"$STANDIN_DIR/console"
	wait_until "$IBSIM_PID" console_prompted_after "$prompts"
}

# ibsim has ten slots, and a client that is killed keeps its slot and its folder.
free_dead_slots() {
	local folder pid slot
	for folder in "$STANDIN_DIR"/sys-*; do
		pid=${folder##*-}
		[[ -d $folder && ! -d /proc/$pid ]] || continue
		fabric_console Attached
		slot=$(tail -n 11 "$STANDIN_DIR/ibsim.log" |
			sed -n "s/.*Client \([0-9]*\): pid $pid .*/\1/p" | tail -n 1)
		[[ -z $slot || ! -d $folder ]] || fabric_console X "$slot"
		rm -rf "$folder"
	done
}

# A client whose ibsim has gone would wait for ever.
limited() {
	local status=0
	timeout -k 1 "${TIME_LIMIT:-60}" env "$@" || status=$?
	((status < 124)) || [[ -z ${STANDIN_DIR:-} ]] || free_dead_slots
	return "$status"
}

# Sets PLAIN to env's arguments for ibsim as it is. Behind libumad2sim, the stand-in has no
# fabric, and only hides any real device.
plain_environment() {
	PLAIN=(-u STANDIN_DIR "LD_PRELOAD=$UMAD2SIM:$STANDIN" "SIM_HOST=${SIM_HOST:-$FIRST_NODE}")
}

# on_sim [NAME=VALUE...] COMMAND...
on_sim() {
	plain_environment
	limited "${PLAIN[@]}" "$@"
}

# exec_opensm sim|standin OPTION...: replaces the shell. The host's own configuration stays out.
exec_opensm() {
	local unpacked=$UNPACKED_DIR/opensm libraries
	PLAIN=()
	[[ $1 == standin ]] || plain_environment
	libraries=$(printf '%s:' "$unpacked"/usr/lib/*-linux-*)${LD_LIBRARY_PATH:-}
	cd "$STANDIN_DIR" && rm -f opensm.log &&
		exec env "${PLAIN[@]}" PATH="$unpacked/usr/sbin:$PATH" LD_LIBRARY_PATH="${libraries%:}" \
			OSM_TMP_DIR=. OSM_CACHE_DIR=. STANDIN_SM=none STANDIN_FAULTS= STANDIN_LOG= \
			WIRE_STATS= WIRE_SETS= \
			opensm -F /dev/null -P no-partitions -f opensm.log -d2 "${@:2}" \
			>opensm.out 2>&1 3>&-
}

# In bats, this skips the case.
need_opensm() {
	PATH=$UNPACKED_DIR/opensm/usr/sbin:$PATH command -v opensm >/dev/null ||
		"$(declare -F skip || echo fabric_error)" "OpenSM is missing; scripts/test unpacks it"
}

subnet_is_up() { grep -qs 'SUBNET UP' "$STANDIN_DIR/opensm.log"; }

opensm_failed() {
	fabric_error "OpenSM failed: $(tail -n 3 "$STANDIN_DIR/opensm.out")"
}

# One pass of OpenSM gives LIDs and routes. The modelled subnet manager then takes over.
fabric_route() {
	need_opensm || return
	(exec_opensm sim -o) && subnet_is_up || opensm_failed || return
	STANDIN_SM=present
}

# fabric_manage [sim|standin [OPENSM_OPTION...]]: an OpenSM that stays, on plain ibsim or on the stand-in.
fabric_manage() {
	need_opensm || return
	rm -f "$STANDIN_DIR/opensm.log"
	if [[ ${1:-} == standin ]]; then
		# The port model sends no traps, so OpenSM must look every second.
		exec_opensm standin -s 1 "${@:2}" &
		STANDIN_SM=none
	else
		exec_opensm sim -s 0 "${@:2}" &
		STANDIN_SM=present
	fi
	OPENSM_PID=$!
	wait_until "$OPENSM_PID" subnet_is_up || opensm_failed
}
