#!/usr/bin/env bats
# The stand-in itself, with infiniband-diags as the client.
#
# In the example fabric, 0,1 is leaf-01 (LID 25), 0,1,2 is gpu02 mlx5_0 (LID 3), 0,1,13 is
# spine-01, and its ports 3, 5 and 7 lead to leaf-02, leaf-03 and leaf-04.

load lib/helper

setup() {
	test_begin
	# Its ibportstate, which sends whatever it is told to, and not ours.
	PATH=/usr/sbin:$PATH
}

states() { port_field "$1" "$2" LinkState PhysLinkState; }
rate() { port_field "$1" "$2" LinkWidthActive LinkSpeedExtActive; }
probe() { on_standin STANDIN_FAULTS="$1" "$BUILD_DIR/tests/umad-probe" "${@:2}" | paste -sd/; }

@test "without a fabric there is no adapter, and another device stops the run" {
	assert_equal "$(ibstat -l)" ""
	mkdir bin
	printf '#!/bin/sh\necho mlx5_0\n' >bin/ibstat
	chmod +x bin/ibstat
	PATH=$PWD/bin:$PATH run -1 fabric_up <(fat_tree 4 1)
	assert_contains "$output" "must see only ibsim0"
}

@test "the wire's figures repeat, and time-outs cost only virtual time" {
	fat_tree_up 8 2
	on_wire ibnetdiscover >topology
	assert_equal "$(grep -c '^Switch\|^Ca' topology)" 52
	assert_equal "$(cat "$WIRE_STATS")" "mads=428 sets=0 seconds=0.0213 peak=2 overruns=0 timeouts=0"
	TIME_LIMIT=5 on_wire WIRE_DEAD=0002c90300000250 WIRE_LOSS=0.01 ibnetdiscover &>/dev/null
	assert_equal "$(cat "$WIRE_STATS")" "mads=402 sets=0 seconds=12.0189 peak=2 overruns=0 timeouts=4"
}

@test "the 129th unanswered SMP waits in the kernel until another ends" {
	fabric_up <(fat_tree 4 1)
	assert_equal "$(probe 'times=127 drop' {1..128} | cut -d/ -f1)" 'tid=510000000080 size=256 error=0 status=8000'
	assert_contains "$(probe 'times=128 drop' {1..129} | cut -d/ -f1)" error=110
}

@test "the kernel's rules, and faults in delivery" {
	local one='tid=510000000001 size=256 error=0 status=8000'
	local two=${one/1 size/2 size} lost='tid=510000000001 size=24 error=110 status=0'
	fat_tree_up 4 1
	assert_equal "$(probe '' 0x700000001 1)" "send: Invalid argument/$one"
	assert_equal "$(probe 'nth=1 drop' 1 2)" "$two/$lost"
	assert_equal "$(probe 'nth=1 vanish' 1 2)" "$two"
	assert_equal "$(probe 'nth=1 late=5' 1 2)" "$two/$one"
	assert_equal "$(probe 'late=1500' 1)" "$lost/$one"
	assert_equal "$(probe 'repeat' 1)" "$one/$one"
	assert_equal "$(probe 'short=100' 1)" "${one/256/100}"
	assert_equal "$(probe 'nth=1 busy; nth=2 redirect' 1 2)" "${one/8000/8001}/${two/8000/8002}"
	assert_equal "$(probe 'patch=5:0xff:0x1c' 1)" "${one/8000/801c}"
	assert_equal "$(probe 'eintr-poll' 1)" "receive: Interrupted system call/$one"
	assert_equal "$(probe 'eintr-read' 1)" "receive: Interrupted system call/$one"
}

@test "fault rules pick their requests" {
	example_up
	on_standin STANDIN_FAULTS='attr=0x11 route=0,1 times=2 drop' smpquery -D nodeinfo 0,1
	assert_equal "$(count_requests attr=0x11 route=0,1 guid=0x2c90300a00190)" 3
	run on_standin STANDIN_FAULTS='distinct=2 drop' ibportstate -D 0,1 2
	assert_equal "$(sort -u "$STANDIN_LOG" | wc -l)/$(count_requests)" 2/4
	run ! on_standin STANDIN_FAULTS='method=2 drop-reply' ibportstate -D 0,1 2 disable
	assert_equal "$(states 0,1 2)" Down/Disabled
	on_standin STANDIN_IGNORE_SETS=1 ibportstate -D 0,1 3 disable
	assert_sets 1
	assert_equal "$(states 0,1 3)" Active/LinkUp
	run ! on_standin STANDIN_DROP_LID_SMPS=1 smpquery nodeinfo 25
	run -99 on_standin STANDIN_FAULTS=dorp smpquery nodeinfo 25
	# More deaths than ibsim has slots.
	for _ in {1..11}; do
		run -130 on_standin STANDIN_FAULTS=sigint env --default-signal smpquery nodeinfo 25
	done
}

@test "planted faults show, and a retrain cures only the one that it should" {
	example_up
	assert_equal "$(port_field 0,1 1 LinkWidthSupported CapMask)" "1X or 4X or 2X/0x0"
	assert_equal "$(port_field 0,1 0 CapabilityMask2)" 0x432
	assert_equal "$(rate 0,1 1), $(rate 0,1 5)" "4X/106.25 Gbps, 4X/53.125 Gbps"
	assert_equal "$(rate 0,1,13,3 13)" "4X/53.125 Gbps"
	assert_equal "$(states 0,1,13,7 16)" Down/Disabled
	ibportstate -D 0,1,13,3 13 reset
	ibportstate -D 0,1,13,5 7 reset
	assert_equal "$(rate 0,1,13,3 13), $(rate 0,1,13,5 7)" "4X/106.25 Gbps, 2X/106.25 Gbps"
}

@test "XDR, FDR10 and FEC" {
	need_diags_65
	fat_tree_up 4 1 XDR
	fabric_ports 'leaf-00-00/2 supported=..QDR,FDR10' 'node00001* supported=..QDR,FDR10'
	assert_contains "$("$DIAGS_65/ibportstate" -D 0,1 1)" "212.5 Gbps"
	assert_contains "$("$DIAGS_65/ibnetdiscover")" '"node00001 mlx5_0" lid 2 4xFDR10'
	assert_contains "$(cat /sys/class/infiniband/ibsim0/ports/1/rate)" "800 Gb/sec (4X XDR)"
	assert_equal "$(smpquery -D pie 0,1 1 | diags_field FECModeActive)" 4
}

@test "settings wait for the next training" {
	example_up
	ibportstate -D 0,1 2 espeed 7 mtu 4 vls 2
	assert_equal "$(port_field 0,1 2 LinkSpeedExtActive NeighborMTU OperVLs)" \
		"106.25 Gbps/2048/VL0-1"
	STANDIN_SM=none ibportstate -D 0,1 2 reset
	assert_equal "$(STANDIN_SM=none states 0,1,2 1)" Initialize/LinkUp
	assert_equal "$(states 0,1,2 1) $(rate 0,1,2 1)" "Active/LinkUp 4X/53.125 Gbps"
	ibportstate -D 0,1 2 reset
	assert_contains "$(STANDIN_SM=restores port_field 0,1 2 LinkSpeedExtEnabled)" 106.25
	ibportstate -D 0,1 2 espeed 30 reset
	assert_equal "$(rate 0,1 2)" "4X/No Extended Speed"
	ibportstate -D 0,1,2 1 width 2
	ibportstate -D 0,1 2 width 1 reset
	assert_equal "$(states 0,1 2)" Down/Polling
	ibportstate -D 0,1 2 width 255
	assert_equal "$(states 0,1 2)" Active/LinkUp
}

@test "a Set with a bad value is refused" {
	example_up
	run ! on_standin ibportstate -D 0,1 2 width 8
	assert_equal "$(set_data 1 29) $(port_field 0,1 2 LinkWidthEnabled)" "08 1X or 4X or 2X"
	fabric_up <(fat_tree 4 1 | sed 's/lid 1 /lid 0 /')
	assert_contains "$("$BUILD_DIR/tests/umad-probe" --retrain)" "status=801c"
}

@test "a training passes through every state on the clock of the process that began it" {
	example_up
	# PortState/PortPhysicalState: Active, Polling, Training, Initialize, Active.
	run -0 on_standin "$BUILD_DIR/tests/umad-probe" --retrain
	assert_equal "$(uniq <<<"$output" | paste -sd' ')" "4/5 1/2 1/4 2/5 4/5"
}

@test "a disabled link carries nothing" {
	example_up
	ibportstate 25 2 disable
	run ! smpquery -D nodeinfo 0,1,2
	on_sim smpquery -D nodeinfo 0,1,2
	run ! perfquery 3 1
	ibportstate 25 2 enable
	perfquery 3 1
	assert_contains "$(ibportstate 25 2)" "Peer PortInfo"
	fabric_console Unlink '"S-0002c90300a00190"[3]'
	assert_equal "$(states 0,1 3)" Down/Polling
	# The reply to this Set has no way back.
	run ! ibportstate -D 0,1,13 1 disable
	assert_equal "$(states 0,1 13)" Down/Polling
	smpquery nodeinfo 29
	ibportstate -D 0,1 14 disable
	run ! env STANDIN_SM=none smpquery nodeinfo 29
	ibportstate -D 0 1 disable
	assert_contains "$(ibstat)" "Physical state: Disabled"
	ibportstate -C ibsim0 -P 1 -D 0 1 enable
	assert_contains "$(ibstat)" "State: Active"
}

@test "M_Key protection levels" {
	example_up
	fabric_ports 'gpu02* mkey=0x55' 'gpu03* mkey=0x55 protect=1' 'gpu04* mkey=0x55 protect=2'
	assert_equal "$(smpquery -K -D portinfo 0,1,2 | diags_field Mkey)" 0x0000000000000055
	assert_equal "$(smpquery -K -D portinfo 0,1,3 | diags_field Mkey)" 0x0000000000000000
	run ! smpquery -D portinfo 0,1,4
	smpquery -y 0x55 -D portinfo 0,1,4
	run ! ibportstate -D 0,1,2 1 mtu 3
	assert_equal "$(port_field 0,1,2 1 NeighborMTU MkeyViolations)" 4096/3
	ibportstate -y 0x55 -D 0,1,2 1 mtu 3
	assert_equal "$(port_field 0,1,2 1 NeighborMTU)" 1024
}

@test "several local devices" {
	local devices='STANDIN_DEVICES=mlx5_0=ethernet,mlx5_1=gsi,mlx5_2=other@gpu12 mlx5_2,smi0=smi'
	example_up
	assert_equal "$(env "$devices" ibstat -l | sort | paste -sd' ')" "mlx5_0 mlx5_1 mlx5_2 smi0"
	assert_contains "$(env "$devices" ibstat mlx5_0)" "Link layer: Ethernet"
	run ! env "$devices" smpquery -C mlx5_1 -D nodedesc 0,1
	assert_contains "$(env "$devices" ibnetdiscover -C smi0)" leaf-01
	assert_contains "$(env "$devices" smpquery -C mlx5_2 -D nodedesc 0,1)" leaf-03
	assert_equal "$(env "$devices" ibnetdiscover -C mlx5_2 -p | grep -c ' - ')" 78
	need_diags_65
	assert_contains "$(env "$devices" "$DIAGS_65/smpquery" -C mlx5_1 -D nodedesc 0,1)" leaf-01
}

@test "OpenSM runs on the stand-in, and brings a retrained link back" {
	fabric_up "$SOURCE_DIR/examples/fabric.topo" "$SOURCE_DIR/examples/fabric.ports"
	fabric_manage standin
	assert_contains "$(sminfo)" SMINFO_MASTER
	assert_contains "$(smpquery -G nodedesc 0x2c90300a00190)" leaf-01
	ibportstate -D 0,1 2 reset
	is_active() { [[ $(states 0,1 2) == Active/LinkUp ]]; }
	wait_until "$OPENSM_PID" is_active
}
