#!/usr/bin/env bats
# Local devices that are not plain ports of the fabric: NVSwitch management, virtual functions,
# other fabrics; and P_Key tables that do not start with the default key.

# Each case is a process of its own.
# shellcheck disable=SC2030,SC2031

load lib/helper
load lib/counters

# check STATUS LINE OPTION...: the line up to any count of the rules that had no data.
check() {
	run "-$1" --separate-stderr on_standin ibaudit --local --brief "${@:3}"
	assert_equal "${output%%; [0-9]* rule*}" "$2"
}

# pci_function NAME ADDRESS [FILE=VALUE...]: a ConnectX-7.
pci_function() {
	local device=host/sys/class/infiniband/$1/device
	sysfs_device "$1" ../../hca_type=MT4129 "${@:3}"
	mkdir -p "$device"
	printf 'DRIVER=mlx5_core\nPCI_CLASS=20700\nPCI_SLOT_NAME=%s\n' "$2" >"$device/uevent"
}

# hgx BOARD: four functions that manage the NVSwitches, and two ports of the fabric.
hgx() {
	local n
	for n in 0 1 2 3; do
		pci_function "mlx5_$n" "0000:05:00.$n" 'rate=100 Gb/sec (2X HDR)' "../../board_id=$1" \
			"../../fw_ver=28.47.200$n"
	done
	pci_function mlx5_4 0000:18:00.0
	pci_function mlx5_5 0000:05:01.0
}

@test "the NVSwitches' management ports do not count, by their board ID, which needs no root" {
	local board
	for board in MT_0000001121 NVD0000000079; do
		hgx "$board"
		check 0 "OK: 2 InfiniBand ports, no findings" --ports 2 --expect 4xNDR
		check 0 "OK: 2 InfiniBand ports, no findings" --expect 4xNDR --from host
	done
	sysfs_device mlx5_5 "${SYSFS_DOWN[@]}"
	check 2 "CRITICAL: 1 of 2 InfiniBand ports Active: mlx5_5/1 is Polling" --ports 2
	run -0 --separate-stderr ibinfo --json
	assert_equal "$(json '[.ports[].link_layer] | join(" ")')" \
		"NVSwitch NVSwitch NVSwitch NVSwitch InfiniBand InfiniBand"
}

@test "on another board, the product data of one function tells for its whole slot" {
	hgx OEM0000000001
	run -2 ibaudit --ports 2 --expect 4xNDR
	printf '\x82\x03\x00CX7\x90\x0e\x00VA\x0bSMDL=SW_MNG\x78' >host/sys/class/infiniband/mlx5_2/device/vpd
	check 0 "OK: 2 InfiniBand ports, no findings" --ports 2 --expect 4xNDR
	ibsweep --from host --save saved >/dev/null
	check 0 "OK: 2 InfiniBand ports, no findings" --ports 2 --expect 4xNDR --from saved
}

@test "the tools leave by a management port only if it is named" {
	example_up
	export STANDIN_DEVICES=mlx5_0=nvswitch,mlx5_4
	run -0 on_standin ibsweep
	assert_equal "$(count_requests device=mlx5_0)" 0
	run -0 on_standin ibportstate --dry-run 27 2 width 1x
	run -0 on_standin ibsweep -C mlx5_0
	assert_equal "$(count_requests device=mlx5_4)" 0
	run -3 on_standin STANDIN_DEVICES=mlx5_0=nvswitch ibsweep
	assert_contains "$output" "this host has no InfiniBand port"
}

@test "Omni-Path and EFA are passed over, though sysfs calls them InfiniBand" {
	local name
	example_up
	for name in hfi1_0 efa_0 fabric0; do
		export STANDIN_DEVICES=$name,mlx5_0 STANDIN_PROTOCOL=fabric0=opa
		check 0 "OK: 1 InfiniBand port, no findings"
		run -0 on_standin ibsweep
		assert_equal "$(count_requests "device=$name")" 0
		run -3 on_standin ibsweep -C "$name"
		assert_contains "$output" "$name is not InfiniBand; the InfiniBand ports are mlx5_0/1"
	done
}

@test "on a virtual function, what needs the fabric says why it cannot be had" {
	local command
	example_up
	for command in ibsweep ibaudit ibcounters 'ibinfo 27' 'ibinfo -D 0,1' 'ibinfo leaf-03' \
		'ibcapdump 0x0002c90300a001b0' 'ibportstate 27 2 disable' 'ibportstate mlx5_2 1 disable'; do
		# shellcheck disable=SC2086
		run -3 on_standin STANDIN_DEVICES=mlx5_2=vf $command
		assert_contains "$command: $output" "mlx5_2/1 does not accept subnet management packets (SMPs), so it may be a virtual function"
		refute_contains "$output" M_Key
	done
}

@test "where the local port takes no SMPs, root learns from sysfs what a user does" {
	local port='.ports[] | [.state, .gbps, .lid]' users
	example_up
	run -0 --separate-stderr on_standin STANDIN_DEVICES=mlx5_2=denied ibinfo mlx5_2 --json
	users=$(json "$port")
	assert_contains "$users" '"Active",400'
	for settings in STANDIN_DEVICES=mlx5_2=vf 'STANDIN_FAULTS=class=0x81 drop'; do
		run -0 --separate-stderr on_standin STANDIN_DEVICES=mlx5_2 "$settings" ibinfo mlx5_2 --json
		assert_equal "$(json "$port")" "$users"
		assert_contains "${stderr?}" "may be a virtual function"
	done
}

@test "a virtual function beside its physical one is no other subnet" {
	example_up
	export STANDIN_DEVICES=mlx5_0=vf,mlx5_1
	run -0 on_standin ibportstate 27 2 width 1x
	assert_sets 1
}

@test "a virtual function that nobody has given a GUID is spare" {
	local unassigned=('state=1: DOWN' ../../node_guid=0000:0000:0000:0000)
	sysfs_device mlx5_2 "${unassigned[@]}" ../../hca_type=MT4126
	run -2 ibaudit --local
	sysfs_device mlx5_0
	sysfs_device mlx5_3 "${unassigned[@]}" 'phys_state=3: Disabled'
	mkdir -p host/sys/class/infiniband/mlx5_3/device/physfn
	run -0 "$SOURCE_DIR/scripts/ibdiagkit-health"
	assert_contains "$output" "OK: 1 InfiniBand port, no findings"
	run -2 ibaudit --ports 2
	run -2 ibaudit --device mlx5_2
	sysfs_device mlx5_2 'state=1: DOWN' ../../node_guid=0002:c903:0000:0042
	run -2 ibaudit --local
}

@test "counters are asked for with the default partition's key, wherever it is, unless -Y is given" {
	local kind
	example_up
	for kind in tenant limited; do
		export STANDIN_DEVICES=mlx5_0=$kind
		run ! on_standin perfquery 27 7
		run -0 on_standin ibcounters 27 7
		run -3 on_standin ibcounters -Y 0 27 7
	done
}
