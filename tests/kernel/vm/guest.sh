# shellcheck shell=bash
# The shell inside the VM. It runs what tests/kernel/helper.bash asks for, and owns the fabric.

daemons=() managers=()

# wait_until PID COMMAND...: fails if the process ends first, or after a minute.
wait_until() {
	local end=$((SECONDS + 60))
	until "${@:2}"; do
		kill -0 "$1" && ((SECONDS < end)) || return
		read -rt 0.05 <>/run/never || true
	done
}

file_has() { [[ -f $1 && $(<"$1") =~ $2 ]]; }

end_processes() {
	local pid
	for pid; do
		kill -KILL "$pid" && wait "$pid"
	done 2>/dev/null
	return 0
}

fabric_down() {
	end_processes "${managers[@]}" "${daemons[@]}"
	daemons=() managers=()
	rm -rf /run/fabric /run/agent.writes
}

# fabric_up [NAME=VALUE...] TOPOLOGY NODE...
fabric_up() {
	local settings=() n=0 node
	while [[ $1 == *=* ]]; do settings+=("$1") && shift; done
	fabric_down
	mkdir /run/fabric && mkfifo /run/fabric/console || return
	ibsim -s "$1" <>/run/fabric/console &>/run/fabric/ibsim.log &
	daemons=($!)
	wait_until $! file_has /run/fabric/ibsim.log 'sim> ' || return
	for node in "${@:2}"; do
		env "${settings[@]}" "$BRIDGE" "$node" &>>/run/fabric/bridge.log &
		daemons=($! "${daemons[@]}")
		wait_until $! test -e "/sys/class/infiniband_mad/issm$((n++))" || return
	done
}

# fabric_manage DEVICE [OPENSM_OPTION...]: returns once that OpenSM is master or standby.
fabric_manage() {
	local gid log=/run/fabric/opensm-$1.log
	read -r gid <"/sys/class/infiniband/$1/ports/1/gids/0" || return
	gid=${gid//:/}
	rm -f "$log"
	OSM_TMP_DIR=/run/fabric OSM_CACHE_DIR=/run/fabric LD_LIBRARY_PATH=$OPENSM_LIBRARIES \
		opensm -F /dev/null -P no-partitions -g "0x${gid:16}" -d2 -f "$log" "${@:2}" &>/dev/null &
	managers+=($!)
	wait_until $! file_has "$log" 'SUBNET UP|STANDBY'
}

fabric_unmanage() {
	end_processes "${managers[@]}"
	managers=()
}

# fabric_signal_bridge SIGNAL: to the last adapter's. While it is stopped, that adapter hangs.
fabric_signal_bridge() { kill "-$1" "${daemons[0]}"; }

# fabric_console WORD...: returns when ibsim has carried the command out.
fabric_console() {
	local before
	before=$(</run/fabric/ibsim.log)
	echo "$*" >/run/fabric/console
	wait_until "${daemons[-1]}" prompted_after "${#before}"
}

prompted_after() {
	local log
	log=$(</run/fabric/ibsim.log)
	[[ ${log:$1} == *'sim> '* ]]
}

# Each line on the second serial port names a script. The answer is its name and its status.
serve() {
	local request
	mkfifo /run/never
	echo node00000 >/proc/sys/kernel/hostname
	# A user may be unable to reach the folders where they are.
	mkdir /run/tools /run/scripts
	mount --bind "$BUILD_DIR" /run/tools && mount --bind "$SOURCE_DIR/scripts" /run/scripts || return
	export PATH=/run/tools:/run/scripts:$PATH TMPDIR=/run
	exec 3<>/dev/ttyS1
	stty raw -echo <&3
	: >"$VM_DIR/ready"
	while read -r request <&3; do
		# shellcheck source=/dev/null
		source "$VM_DIR/$request" </dev/null >"$VM_DIR/$request.out" 2>"$VM_DIR/$request.err" 3>&-
		echo "$request $?" >&3
	done
}
