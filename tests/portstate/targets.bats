#!/usr/bin/env bats
# How ibportstate finds the port that is meant, and the local port to leave by.

load ../lib/helper
# shellcheck source=tests/lib/portstate.bash
source "$BATS_TEST_DIRNAME/../lib/portstate.bash"

TWO_ADAPTERS='STANDIN_DEVICES=mlx5_0,mlx5_2@gpu01 mlx5_2'

@test "by name, by host, by a name map, and by the far end" {
	example_up
	try 0 1 "leaf-03/7 - gpu12 mlx5_2/1: Disabled" leaf-03 7 disable
	assert_equal "$(states 0,1,13,5 7)" Down/Disabled
	try 0 1 "leaf-03/6 - gpu11 mlx5_2/1: Disabled" --peer "gpu11 mlx5_2" 1 disable
	assert_equal "$(sets_logged guid) $(sets_logged mod)" "0x2c90300a001b0 0x80000006"
	try 0 1 "" --peer leaf-01 2 mtu 4
	assert_equal "$(port_field 0,1,2 1 NeighborMTU) $(port_field 0,1 2 NeighborMTU)" "2048 4096"
	try 3 0 "'gpu02' fits 2 nodes: gpu02 mlx5_0 (0x0002c90300b00030), gpu02 mlx5_2" gpu02 1 reset
	try 3 0 "leaf-01/9: it has no link" --peer leaf-01 9 disable
	echo '0x2c90300a001a0 "rack 2"' >names
	try 0 1 "rack 2/1" --node-name-map names "rack 2" 1 disable
	assert_equal "$(states 0,1,13,3 1)" Down/Disabled
}

@test "names and GUIDs need no subnet manager" {
	unmanaged_up
	try 0 1 "leaf-00-00/2 - node00001 mlx5_0/1: Disabled" --peer node00001 1 disable
	assert_equal "$(states 0,1 2)" Down/Disabled
	try 0 1 "" -G "$(smpquery -D nodeinfo 0,1 | diags_field Guid)" 2 enable
	assert_equal "$(states 0,1 2)" Initialize/LinkUp
}

@test "LIDs and GUIDs work where SMPs routed by LID are dropped, or nothing has routed" {
	fabric_up "$SOURCE_DIR/examples/fabric.topo"
	try 0 1 "leaf-03/1" 27 1 mtu 3
	fabric_route
	export STANDIN_DROP_LID_SMPS=1
	run ! smpquery nodeinfo 27
	try 0 0 "leaf-03/2 - gpu07 mlx5_2/1: Active" 27 2
	assert_contains "$output" "Peer PortInfo:"
	try 0 0 "gpu07 mlx5_2/1 - leaf-03/2: Active" -G 0x2c90300b000e1 1
	try 0 1 Disabled 27 2 disable
	try 0 1 "Active at" 0x2c90300a001b0 2 enable --wait
	assert_equal "$(states 0,1,13,5 2)" Active/LinkUp
}

@test "a LID that two ports share is not disabled" {
	example_up
	fabric_console Baselid '"S-0002c90300a001a0"[0]' 27
	try 3 0 "'27' fits 2 nodes" 27 1 disable
}

@test "the peer's route extends the port's, up to 63 hops" {
	local longest
	longest=0,1$(printf ',13,1%.0s' {1..31})
	example_up
	try 0 0 "" -D 0,1,13,5 7
	assert_contains "$output" "dlid 65535; 0,1,13,5,7 port 1"
	(($(count_requests route=0,1,13,5,7 attr=0x15) > 0))
	try 0 0 "leaf-01/2: Active" -D "$longest" 2
	refute_contains "$output" Peer
	try 3 0 "leaf-01/2" --peer -D "$longest" 2 reset
	try 3 0 "at most 63 hops" -D "$longest,2" 1 reset
}

@test "the local port can be disabled, and enabled again under any of its names" {
	local name
	example_up
	for name in "-D 0" "-C ibsim0 -P 1 -D 0" ibsim0 1 0x2c90300b00011 gpu01; do
		try 0 1 "gpu01 mlx5_0/1 - leaf-01/1: Disabled" -D 0 1 disable
		assert_equal "$(local_state)" Disabled
		# shellcheck disable=SC2086
		try 0 1 Polling $name 1 enable
		assert_equal "$(states 0 1)" Active/LinkUp
	done
	try 0 1 Disabled ibsim0 1 disable
	try 3 0 "the local port is down" 25 2 reset
}

@test "two adapters on one subnet" {
	example_up
	try 0 1 "" "$TWO_ADAPTERS" 25 2 mtu 4
	try 2 0 "'0' is ambiguous: mlx5_0/1 and mlx5_2/1" "$TWO_ADAPTERS" -D 0 1 disable
	try 0 1 "gpu01 mlx5_2/1 - leaf-04/1: Disabled" "$TWO_ADAPTERS" mlx5_2 1 disable
	assert_equal "$(sets_logged device) $(sets_logged route)" "mlx5_2 0"
	try 0 0 "" "$TWO_ADAPTERS" --disabled --json
	assert_equal "$(json '.ports[] | select(.name == "mlx5_2") | .peer.name')" leaf-04
	# The other port is Active, and must not be preferred.
	try 0 1 Polling "$TWO_ADAPTERS" -C mlx5_2 -P 1 -D 0 1 enable
	assert_equal "$(sets_logged device) $(states 0,1,13,7 1)" "mlx5_2 Active/LinkUp"
	try 0 1 "leaf-04/1 - gpu01 mlx5_2/1: Disabled" "$TWO_ADAPTERS" --peer mlx5_2 1 disable
	assert_equal "$(sets_logged device)" mlx5_0
	try 0 1 "the journal gives leaf-04/1" "$TWO_ADAPTERS" --peer mlx5_2 1 enable
}

@test "two adapters on two subnets, whether or not sysfs tells them apart" {
	local devices
	example_up
	fabric_ports 'spine*/5 cable=none' 'spine*/6 cable=none'
	for devices in STANDIN_DEVICES=mlx5_0,mlx5_2{=other,}@'gpu12 mlx5_2'; do
		try 2 0 "on different subnets; choose with -C and -P" "$devices" 25 2 disable
		try 2 0 "on different subnets" "$devices" -D 0,1 2 disable
		try 2 0 "'gpu12' is ambiguous" "$devices" --peer gpu12 1 disable
		try 3 0 "on another subnet; add -C mlx5_2 -P 1" "$devices" leaf-03 2 disable
		try 3 0 "try -C mlx5_2 -P 1" "$devices" 0x2c90300a001b0 2 disable
		try 0 0 leaf-01/2 "$devices" 25 2
		try 0 1 leaf-01/2 "$devices" leaf-01 2 mtu 4
		try 0 1 leaf-01/2 "$devices" 0x2c90300a00190 2 mtu 4
		try 0 1 leaf-03/2 "$devices" -C mlx5_2 -D 0,1 2 mtu 4
	done
}

@test "one adapter with its two ports on two subnets, and LID 38 on both" {
	fabric_up "$SOURCE_DIR/tests/fabrics/two-subnets.topo" <(echo 'switch-a/4 cable=none')
	export STANDIN_DEVICES='mlx5_0@host mlx5_0/1,mlx5_0@host mlx5_0/2'
	try 2 0 "'38' is ambiguous: mlx5_0/1 and mlx5_0/2" 38 2 disable
	try 0 1 "switch-b/2" -C mlx5_0 -P 2 38 2 disable
	assert_equal "$(sets_logged guid)" 0x2c90300a00020
	try 0 1 "switch-a/2" -P 1 38 2 disable
	# An adapter takes a Set only through the port that it is for.
	try 0 1 "host mlx5_0/2 - switch-b/1: Disabled" -D 0 2 smlid 38 disable
	assert_contains "$(ibstat mlx5_0 2)" "Physical state: Disabled"
	assert_contains "$(ibstat mlx5_0 1)" "Physical state: LinkUp"
	try 0 1 Polling -C mlx5_0 -P 2 -D 0 2 enable
	assert_contains "$(ibstat mlx5_0 2)" "Physical state: LinkUp"
}

@test "an Ethernet port is passed over, and a port that cannot be used is explained" {
	local mixed=STANDIN_DEVICES=mlx5_0=ethernet,mlx5_1
	try 3 0 "this host has no InfiniBand port" 25 2 reset
	example_up
	try 0 1 "" "$mixed" 25 2 reset
	assert_equal "$(sets_logged device)" mlx5_1
	try 0 1 "" "$mixed" -D 0 1 mtu 4
	try 3 0 "mlx5_0 is Ethernet" "$mixed" mlx5_0 1 disable
	try 3 0 "no InfiniBand port, only Ethernet ones" STANDIN_DEVICES=mlx5_0=ethernet 25 2 reset
	try 3 0 "run as root" STANDIN_DEVICES=mlx5_0=denied 25 2 reset
}

@test "on a split adapter, SMPs leave by the SMI half and SA queries by the other" {
	local split=STANDIN_DEVICES=mlx5_0=gsi,smi1=smi
	fabric_up "$SOURCE_DIR/examples/fabric.topo"
	fabric_manage
	try 0 0 "leaf-03/2" "$split" -C mlx5_0 -G 0x2c90300a001b0 2
	assert_equal "$(cut -d' ' -f1,2 "$STANDIN_LOG" | sort -u | paste -sd' ')" \
		"device=mlx5_0 class=0x3 device=smi1 class=0x81"
	try 0 1 Disabled "$split" -D 0 1 disable
	try 0 1 Polling "$split" mlx5_0 1 enable
	assert_equal "$(sets_logged device)" smi1
}

@test "a host's name does not lead to the healthy adapter while the other is hung" {
	example_up
	try 3 0 "the part of the fabric that did not answer" STANDIN_FAULTS='guid=0x2c90300b00180 drop' --peer gpu12 1 disable
	try 0 1 Disabled STANDIN_FAULTS='guid=0x2c90300b00180 drop' --peer "gpu12 mlx5_0" 1 disable
}

@test "no change goes to a LID that two nodes share" {
	example_up
	fabric_console Baselid '"H-0002c90300b00180"[1]' 3
	try 3 0 "'3' fits 2 nodes" 3 1 width 1x
	try 3 0 "'3' fits 2 nodes" 3 1 reset
	run -3 on_standin ibcounters 3 --clear
	assert_no_sets
}

@test "no change goes to a GUID that two switches share" {
	fabric_up <(sed 's/^switchguid=0x[0-9a-f]*a001c0.*/switchguid=0x2c90300a001b0(2c90300a001b0)/' \
		"$SOURCE_DIR/examples/fabric.topo") /dev/null -I
	run -3 on_wire ibportstate -G 0x2c90300a001b0 2 disable
	assert_contains "$output" "fits 2 nodes"
	assert_no_sets
}

@test "a LID still leads past a switch that forwards and does not answer" {
	example_up
	local silent='guid=0x2c90300a00190 drop'
	try 0 1 "" STANDIN_FAULTS="$silent" 27 2 width 4x
	try 2 0 "refused" STANDIN_FAULTS="$silent" 27 2 disable
	fabric_ports '"gpu01 mlx5_0" mkey=5 protect=2' 'leaf-03 mkey=7 protect=2'
	try 0 1 "" -y 7 27 2 width 4x
}

@test "an adapter with two ports: each is reached by its own link, and 0 is neither" {
	fabric_up "$SOURCE_DIR/tests/fabrics/mixed.topo" && fabric_route
	try 3 0 "give a port number other than 0" two-ports 0 mtu 3
	try 3 0 "give a port number other than 0" -G 0x2c90300c00020 0 mtu 3
	try 0 1 "two-ports mlx5_0/2" -D 0,1,2 2 mtu 3
	refute_contains "$(sets_logged route)" 0,1,2
}

@test "no Set goes down a route that has come to lead elsewhere" {
	example_up
	# The second NodeInfo is the one just before the Set; byte 83 ends its node GUID.
	try 2 0 "its route now leads to another node" \
		STANDIN_FAULTS='attr=0x11 route=0,1 nth=2 patch=83:0xff:0x77' -D 0,1 2 mtu 3
}

@test "a GUID leads past such a switch too, where the subnet administrator knows it" {
	fabric_up "$SOURCE_DIR/examples/fabric.topo" && fabric_manage
	try 0 1 "" STANDIN_FAULTS='guid=0x2c90300a001b0 drop' -G 0x2c90300b00181 1 width 4x
}

@test "a host that is on two subnets is not said to be on the other, where this one is partly silent" {
	example_up
	fabric_ports 'leaf-04/'{13,14,15,16}' cable=none'
	try 2 0 "on different subnets" STANDIN_DEVICES=mlx5_0,mlx5_2=other@H-0002c90300b00020 \
		STANDIN_FAULTS='guid=0x2c90300b00150 drop' --peer gpu03 1 disable
}
