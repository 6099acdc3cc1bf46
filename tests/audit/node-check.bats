#!/usr/bin/env bats
# ibaudit --local.

load ../lib/helper
load ../lib/counters

# check STATUS LINE OPTION...
check() {
	run "-$1" --separate-stderr on_standin ibaudit --local --brief "${@:3}"
	# These adapters have no counters.
	assert_equal "${output/; [0-9] rule* skipped/}" "$2"
}

@test "it sends no MAD, and so needs no root" {
	example_up
	check 0 "OK: 1 InfiniBand port, no findings" --ports 1 --expect 4xNDR
	assert_equal "$(count_requests)" 0
	STANDIN_DEVICES='mlx5_0=denied,mlx5_4=denied@gpu12 mlx5_2' \
		check 2 "CRITICAL: mlx5_4/1 at 2X NDR, expected 4X NDR" --ports 2 --expect 4xNDR
}

@test "the second device of an XDR adapter is not a second port" {
	fat_tree_up 4 1 XDR
	export STANDIN_DEVICES=mlx5_0=gsi,smi0=smi
	check 0 "OK: 1 InfiniBand port, no findings" --ports 1 --expect 800
	check 2 "CRITICAL: 1 of 2 InfiniBand ports Active: 1 missing" --ports 2
}

@test "ports that are down are spare once --ports is met, and Ethernet never counts" {
	sysfs_device mlx5_0
	sysfs_device mlx5_1
	sysfs_device mlx5_2 "${SYSFS_DOWN[@]}"
	sysfs_device mlx5_3 'state=1: DOWN' 'phys_state=3: Disabled'
	sysfs_device roce0 link_layer=Ethernet 'rate=100 Gb/sec (4X EDR)' ../../fw_ver=1
	check 0 "OK: 2 InfiniBand ports, no findings" --ports 2 --expect 4xNDR
	check 0 "OK: 2 InfiniBand ports, no findings" --ports 2 --expect 400 --from "$STANDIN_SYSFS"
	check 2 "CRITICAL: 2 of 3 InfiniBand ports Active: mlx5_2/1 is Polling" --ports 3 --device 'mlx5_[0-2]'
	run -2 ibaudit --local --brief
	assert_contains "$output" "2 of 4 InfiniBand ports Active: mlx5_2/1 is Polling, mlx5_3/1 is Disabled"
}

@test "every port that is up is judged, unless --device leaves it out" {
	sysfs_device mlx5_0
	sysfs_device mlx5_1 'rate=200 Gb/sec (4X HDR)'
	sysfs_device mlx5_10 'state=2: INIT'
	check 2 "CRITICAL: mlx5_1/1 at 4X HDR, expected 400 Gb/s" --ports 1 --expect 400 --device 'mlx5_?'
	check 0 "OK: 2 InfiniBand ports, no findings" --expect 4xNDR,4xHDR --device mlx5_0 --device mlx5_1
	check 0 "OK: 1 InfiniBand port, no findings" --expect 400 --device mlx5_0
	check 3 "UNKNOWN: there is no InfiniBand port that matches --device" --device 'mlx4*'
	run -1 ibaudit --local --ports 2 --json
	assert_equal "$(json '.findings[] | .rule + " " + .ports[0].name')" "link.not-active mlx5_10"
}

@test "no adapter is unknown, or critical where some are expected" {
	check 3 "UNKNOWN: there is no InfiniBand port"
	check 2 "CRITICAL: there is no InfiniBand port, expected 8" --ports 8
	sysfs_device roce0 link_layer=Ethernet
	check 3 "UNKNOWN: there is no InfiniBand port" --expect 400
}

@test "what sysfs cannot tell does not pass" {
	sysfs_device mlx5_0
	sysfs_device mlx5_1 state=
	run -3 ibaudit --local --ports 2 --brief
	assert_contains "$output" "mlx5_1/1: its state cannot be read"
	run -2 ibaudit --local --ports 3
	sysfs_device mlx5_1 rate=
	run -3 ibaudit --local --ports 2 --expect 400 --brief
	assert_contains "$output" "mlx5_1/1: its rate cannot be read"
	check 0 "OK: 1 InfiniBand port, no findings" --expect 400 --device mlx5_0
}

@test "firmware may differ between board types, but not within one" {
	sysfs_device mlx5_0
	sysfs_device mlx5_1 ../../fw_ver=32.38.3056 ../../board_id=MT_0000000884
	check 0 "OK: 2 InfiniBand ports, no findings"
	sysfs_device mlx5_2 ../../fw_ver=28.39.1002
	check 1 "WARNING: the MT_0000000838 adapters differ in firmware"
}

@test "ibstat's output gives the same verdict as the host that it came from" {
	example_up
	on_standin STANDIN_DEVICES='mlx5_0,mlx5_4@gpu12 mlx5_2' ibstat >pasted
	check 2 "CRITICAL: mlx5_4/1 at 200 Gb/s, expected 400 Gb/s" --expect 400 --from - <pasted
	check 0 "OK: 2 InfiniBand ports, no findings" --ports 2 --expect 200 --from pasted
}

@test "a real H100 host's sysfs: eight NDR ports, and a bond that is Ethernet" {
	need_real
	tar -xf "$REAL/sysfs/gpud-h100.tar"
	check 0 "OK: 8 InfiniBand ports, no findings" --ports 8 --expect 4xNDR --from . --skip counter
	export STANDIN_SYSFS=$PWD
	run -1 ibaudit --ports 8 --expect 400 --brief
	assert_contains "$output" "LinkDownedCounter is at least 255"
	run -2 ibaudit --ports 9 --brief
	assert_contains "$output" "CRITICAL: 8 of 9 InfiniBand ports Active: 1 missing"
	run -0 ibcounters --local --json
	assert_equal "$(counter mlx5_0 1 PortRcvData)" \
		$((4 * $(<sys/class/infiniband/mlx5_0/ports/1/counters/port_rcv_data)))
}

@test "real ibstat output" {
	local status file options
	need_real
	while read -r status file options; do
		# shellcheck disable=SC2086
		run "-$status" ibaudit --local $options --from "$REAL"/ibstat/*"$file"*
	done <<-END
		0 h100.some.down --ports 8 --expect 400
		0 h100.some.down --expect 4xNDR
		2 h100.some.down --ports 9
		2 h100.all.active --ports 8 --expect 400
		3 h100.all.active
		3 ibpanic --ports 8 --expect 200
		2 ibpanic --ports 8 --expect 400
		2 bf3-down-but-linkup
		0 ibstatus --ports 8 --expect 4xHDR
		2 ibstatus --ports 8 --expect 4xNDR
	END
}

@test "a named adapter that is gone, and a port whose link layer is not given, do not pass" {
	sysfs_device mlx5_0
	check 3 "UNKNOWN: there is no InfiniBand port that matches mlx5_9" --device mlx5_0,mlx5_9
	sysfs_device efa_0 link_layer=Unknown
	check 0 "OK: 1 InfiniBand port, no findings"
	sysfs_device mlx5_1 'rate=100 Gb/sec (1X NDR)'
	rm host/sys/class/infiniband/mlx5_1/ports/1/link_layer
	check 3 "UNKNOWN: mlx5_1/1: its link layer is not given, so it was not checked" --expect 4xNDR
	run -3 ibaudit --ports 2
}
