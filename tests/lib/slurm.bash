# shellcheck shell=bash
# Slurm's own programs, as scripts/test unpacks them. Debian calls the controller slurmctld-wlm.

# As root, slurmctld would change its groups, which a user namespace does not allow.
OWN_NETWORK=(unshare --net --map-user=nobody --map-group=65534 --keep-caps)

# Puts them in PATH, with a slurm.conf in the case's folder, or skips the case.
need_slurm() {
	local root=$UNPACKED_DIR/slurmctld-wlm plugins
	PATH=$root/usr/sbin:$root/usr/bin:$PATH
	command -v slurmctld-wlm >/dev/null || skip "Slurm is missing; scripts/test unpacks it"
	export SLURM_CONF=$PWD/slurm.conf
	printf '%s\n' ClusterName=test "SlurmctldHost=$(uname -n | cut -d. -f1)(127.0.0.1)" \
		AuthType=auth/none CredType=cred/none "StateSaveLocation=$PWD/state" \
		"SlurmctldPidFile=$PWD/slurmctld.pid" MailProg=/bin/true SlurmUser=nobody >slurm.conf
	for plugins in "$root"/usr/lib/*/slurm-wlm; do
		[[ -d $plugins ]] || continue
		export LD_LIBRARY_PATH=$plugins${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
		echo "PluginDir=$plugins" >>slurm.conf
	done
}

# with_slurmctld COMMAND...: both run in a network of their own, which has only the loopback.
with_slurmctld() {
	# shellcheck disable=SC2016
	LD_PRELOAD='' timeout 60 "${OWN_NETWORK[@]}" bash -c '
		# getaddrinfo() gives Slurm no address while the host has none but 127.0.0.1.
		ip link set lo up && ip address add 127.0.0.2/8 dev lo || exit
		slurmctld-wlm -D >slurmctld.log 2>&1 3>&- &
		trap "kill -KILL $! && wait" EXIT
		until grep -q "Running as primary" slurmctld.log; do
			kill -0 $! || { cat slurmctld.log >&2; exit 1; }
			sleep 0.1
		done
		"$@"' - "$@"
}

need_own_network() {
	"${OWN_NETWORK[@]}" ip link set lo up || skip "this user may not make a network namespace"
}
