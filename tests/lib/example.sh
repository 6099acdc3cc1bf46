# shellcheck shell=bash
# The example fabric as scripts/simulate shows it: examples/fabric.topo with partitions, the slow
# links of examples/fabric.ports, and a fault of each other kind. Source fabric.sh first.

# The subnet manager runs on a switch, so no host is a full member of the default partition.
EXAMPLE_MANAGER=S-0002c90300a001d0

# example_partitions [PORT_GUID]: OpenSM's partitions.conf, with that port left out of "compute".
example_partitions() {
	local members
	members=$(sed -n 's/^\[1\](\([0-9a-f]*\)).*/0x\1=full/p' "$STANDIN_DIR/topology" |
		grep -vx "${1:-}=full" | paste -sd ,)
	echo "Default=0x7fff : ALL=limited, ALL_SWITCHES=full, SELF=full ;"
	echo "compute=0x0010 : $members ;"
}

example_manage() { SIM_HOST=$EXAMPLE_MANAGER fabric_manage sim -P partitions.conf "$@"; }

# The fabric before anything went wrong. The older adapter was always there.
healthy_example_up() {
	fabric_up "$SOURCE_DIR/examples/fabric.topo" \
		<(grep supported= "$SOURCE_DIR/examples/fabric.ports") || return
	example_partitions >"$STANDIN_DIR/partitions.conf"
	example_manage
}

# OpenSM computes the routes while the disabled uplink, leaf-04/16, is unplugged, since ibsim does
# not know that it is disabled. Then leaf-04 (LID 28) loses its entry for gpu09 mlx5_2 (LID 18).
example_broken_routes() {
	local uplink='"S-0002c90300a001c0"[16]'
	need_opensm && fabric_console Unlink "$uplink" &&
		(SIM_HOST=$EXAMPLE_MANAGER exec_opensm sim -o -D 0x43 --dump_files_dir .) &&
		fabric_console ReLink "$uplink" &&
		awk '/^Unicast/ { lid = $7 } !(lid == 28 && $1 == "0x0012")' "$STANDIN_DIR/opensm-lfts.dump"
}

faulty_example_up() {
	local counter
	fabric_up "$SOURCE_DIR/examples/fabric.topo" \
		<(cat "$SOURCE_DIR"/examples/{fabric.ports,hardware.ports}) || return
	# gpu08 mlx5_2 is unplugged.
	fabric_console Unlink '"H-0002c90300b00100"[1]'
	# gpu11 mlx5_0 is in no partition but the default one.
	example_partitions 0x2c90300b00151 >"$STANDIN_DIR/partitions.conf"
	example_broken_routes >"$STANDIN_DIR/routes" && example_manage -R file -U routes || return
	# The link from leaf-02/5 to gpu10 mlx5_0 flaps.
	for counter in LinkDownedCounter=14 LinkErrorRecoveryCounter=37 PortRcvErrors=212; do
		fabric_console PerformanceSet '"S-0002c90300a001a0"[5]' "PortCounters.$counter"
	done
	fabric_console PerformanceSet '"H-0002c90300b00130"[1]' PortCounters.LinkDownedCounter=14
}
