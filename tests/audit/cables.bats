#!/usr/bin/env bats
# The rules on bit errors, optics, firmware, heat and PCIe.

load ../lib/helper
load ../lib/cables
load ../lib/counters

findings() { json '[.findings[] | [.rule, .merged[]] | join("+")] | sort | join(" ")'; }
deep() { on_standin "${settings[@]}" ibaudit --deep --skip sm,link.mismatched --json "$@"; }
settings=()

@test "a sick link is one finding, with its light and serial number" {
	cables_up "$SICK" 'leaf-03/7 serial=AC123' '"gpu12 mlx5_2" signal=marginal'
	run -2 --separate-stderr deep
	assert_equal "$(findings)" phy.symbol-ber+cable.light+phy.margin
	assert_contains "$(json '.findings[0].message')" "serial AC123, weakest light -9.0 dBm"
	assert_contains "$(json '.findings[0].advice')" "suspect the fibre to leaf-03/7"
	assert_no_sets
	run -1 --separate-stderr on_standin ibaudit --rule cable.light --json
	assert_equal "$(findings) $(count_requests mod=0x5008)" "cable.light 0"
	on_standin ibsweep --deep --save deep.snap
	run -2 --separate-stderr ibaudit --from deep.snap --skip sm,link.mismatched --json
	assert_equal "$(findings)" phy.symbol-ber+cable.light+phy.margin

	printf '%s\n' 'SymbolBER = 1e-12' effectiveber=1e-11 RawBER=1e-4 >limits
	run -1 --separate-stderr deep --thresholds limits --skip phy.margin
	assert_equal "$(findings)" cable.light
	echo SymbolBER=14 >limits
	run -3 deep --thresholds limits
	assert_contains "$output" "limits:1: SymbolBER '14' is not a rate"
}

@test "each rule fires, and copper, a false dark reading and an empty port do not" {
	cables_up 'leaf-01/1 module=copper' 'leaf-02/4 rx=-40' 'leaf-01/2 rx=-6 tx=4 celsius=80' \
		'leaf-04 chip-celsius=104' 'spine-01 registers=none'
	run -0 --separate-stderr deep
	assert_equal "$(findings)" ""
	run -0 on_standin ibaudit --deep --skip sm
	assert_contains "$output" "not supported at 8 link ends"
	fabric_ports 'leaf-02/1 signal=strained' 'leaf-02/2 celsius=81 serial=TWIN' 'leaf-02/3 celsius=81 serial=TWIN' \
		'leaf-03/1 tx=5' 'leaf-04 chip-celsius=105' 'leaf-03 firmware=31.2012.1068'
	run -1 --separate-stderr deep
	assert_equal "$(findings)" "cable.light cable.temperature node.firmware node.temperature phy.margin"
	assert_equal "$(json '.findings[] | select(.rule == "node.firmware") | [.ports[].name]')" '["leaf-03"]'
	settings=(STANDIN_FAULTS="guid=$LEAF3_GUID attr=0x51 drop")
	run -3 --separate-stderr deep
	assert_equal "$(json '[.findings[] | select(.severity == "unknown")] | length')" 1
}

@test "a baseline shows new cables and firmware, and a fault that was mended since" {
	cables_up
	on_standin ibsweep --deep --save then.snap
	fabric_ports 'leaf-01/1 module=copper serial=NEW' 'leaf-* firmware=31.2014.2084' 'spine-* firmware=31.2014.2084'
	run -0 --separate-stderr deep --baseline then.snap
	assert_equal "$(findings)" "change.cable change.firmware"
	assert_contains "$output" "leaf-01, leaf-02, leaf-03 and 3 more: firmware changed from 31.2012.1024 to 31.2014.2084"

	# 4,590 errors in both, and an hour more in the second.
	ibsweep --from "$SOURCE_DIR/tests/samples/mlxlink.txt" --save sick.snap
	sed 's/: 600.0/: 660.0/; s/306000000000/306001000000/' "$SOURCE_DIR/tests/samples/mlxlink.txt" >later.txt
	run -2 ibaudit --from later.txt --rule phy
	run -0 ibaudit --from later.txt --rule phy --baseline sick.snap
}

# pcie DEVICE SPEED WIDTH SLOT_SPEED SLOT_WIDTH: an adapter that can do 32 GT/s at x16.
pcie() {
	local slot=$BATS_TEST_TMPDIR/host/sys/devices/$1
	sysfs_device "$1"
	mkdir -p "$slot/card"
	rm -r "$STANDIN_SYSFS/sys/class/infiniband/$1/device"
	ln -s "../../../devices/$1/card" "$STANDIN_SYSFS/sys/class/infiniband/$1/device"
	echo "$2 GT/s PCIe" >"$slot/card/current_link_speed"
	echo "$3" >"$slot/card/current_link_width"
	echo "32.0 GT/s PCIe" >"$slot/card/max_link_speed"
	echo 16 >"$slot/card/max_link_width"
	echo "$4 GT/s PCIe" >"$slot/max_link_speed"
	echo "$5" >"$slot/max_link_width"
}

@test "the node check finds a PCIe link below what both ends can do" {
	pcie mlx5_0 32.0 16 32.0 16
	pcie mlx5_1 16.0 8 16.0 8
	pcie mlx5_2 Unknown 0 32.0 16
	pcie mlx5_3 2.5 1 32.0 16
	ln -s ../../mlx5_0/card "$STANDIN_SYSFS/sys/devices/mlx5_3/card/physfn"
	run -0 ibaudit --local --deep
	pcie mlx5_0 32.0 8 32.0 16
	pcie mlx5_1 8.0 16 16.0 16
	run -1 --separate-stderr ibaudit --local --json
	assert_equal "$(json '.findings[].message')" \
		"mlx5_0: its PCIe link runs x8 at 32 GT/s, and could run x16 at 32 GT/s
mlx5_1: its PCIe link runs x16 at 8 GT/s, and could run x16 at 16 GT/s"
}
