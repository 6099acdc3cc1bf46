#!/usr/bin/env bats
# ibcables and its rules on other tools' files. The real ones give the values in their INDEX.tsv.

load ../lib/helper
load ../lib/cables

samples=$SOURCE_DIR/tests/samples

# gives FILE FILTER EXPECTED: the filter is applied to the first port.
gives() {
	run -0 --separate-stderr ibcables --from "$1" --json
	assert_equal "$(json ".ports[0] | [$2]")" "[$3]"
}

@test "mlxlink's text and JSON fill the registers, and the command names the port" {
	gives "$samples/mlxlink.txt" '.name, .speed, .health, .ber[], .symbol_errors, .link_downs, .fec_histogram[3:]' \
		'"mlx5_2","NDR","sick",2e-05,4e-12,3e-13,4590,3,[43,1,0,0,0]'
	gives "$samples/mlxlink.txt" '.module | .serial, .rx_dbm, .rx_dbm_limits, .bias_ma[0], .volts' \
		'"AC2400017",[1.761,0,-9.031,1.761],[-6.003,4],266.36,3.2589'
	gives "$samples/mlxlink.json" '.health, .ber.raw, .firmware_advice, .module.kind, .module.length_m' \
		'"down",null,"signal not detected (opcode 57)","active",2.5'
	{ echo '$ mlxlink -d lid-16 -p 1/2 --json'; jq -c . "$samples/mlxlink.json"; cat "$samples/mlxlink.txt"; } >both
	run -0 --separate-stderr ibcables --from both --json
	assert_equal "$(json '[.ports[].name]')" '["mlx5_2","lid-16 port 1/2"]'
	run -2 ibaudit --from "$samples/mlxlink.txt"
}

@test "one host's healthy mlxlink does not hide another's sick one of the same device" {
	sed '1s/gpu07/gpu08/; /^Symbol/s/:.*/: 0/' "$samples/mlxlink.txt" | cat "$samples/mlxlink.txt" - >both
	run -0 --separate-stderr ibcables --from both --json
	assert_equal "$(json '[.ports[] | .name, .symbol_errors]')" '["mlx5_2",4590,"gpu08 mlx5_2",0]'
	cat "$samples/mlxlink.txt" "$samples/mlxlink.txt" >twice
	run -0 --separate-stderr ibcables --from twice --json
	assert_equal "$(json '[.ports[].name]')" '["mlx5_2"]'
}

@test "mstlink's effective errors are symbol errors, and a bad value or a cut is not passed over" {
	sed '/^Symbol/d; s/: 61200/: 4590/; /^Firmware V/a MSTFLINT Version : mstflint 4.31.0' "$samples/mlxlink.txt" >mst
	gives mst '.symbol_errors, .effective_errors, (.ber.symbol * 1e13 | round)' 4590,null,3
	sed 's/3E-13/3E-1/' "$samples/mlxlink.txt" >bad
	run -3 ibcables --from bad
	assert_contains "$output" "cannot read this line: Symbol BER"
	head -n -3 "$samples/mlxlink.txt" >short
	gives short .fec_histogram null
	head -n -5 "$samples/ibdiagnet2.cables" >short
	run -3 ibcables --from short
	assert_contains "$output" "is cut off"
}

@test "ibdiagnet2.cables gives modules, and one finding for a twin cage" {
	run -0 --separate-stderr ibcables --from "$samples/ibdiagnet2.cables" --json
	assert_equal "$(end 'gpu04 U1' 1 '[.host, .module.rx_dbm, .module.rx_dbm_limits]')" '["gpu04",[2,-8,0,2],[-6,4]]'
	assert_equal "$(end leaf-01/U1 3 '[.label, .health, .module.kind, .module.length_m, .module.celsius]')" \
		'["1/2/1","good","copper",2,null]'
	run -1 --separate-stderr ibaudit --from "$samples/ibdiagnet2.cables" --json
	assert_equal "$(json '[.findings[].rule]')" '["cable.light","cable.temperature"]'
}

@test "real mlxlink output" {
	need_real
	cd "$REAL/phy/mlxlink"
	gives cx7-ndr-optical.json '.speed, .width, .seconds, .ber[], .raw_errors, .symbol_errors, .effective_errors, .link_downs' \
		'"NDR","4X",405024,2e-10,0,0,44216154,4,1,2'
	gives cx7-ndr-optical.json '.module.celsius, .module.celsius_limits, (.fec_histogram | length, .[7])' '45,[-10,80],8,58'
	gives cx7-ndr-polling.json '.physical_state, .firmware_advice, .ber.raw, (.module | .rx_dbm, .rx_dbm_limits, .tx_dbm, .celsius)' \
		'"Polling","signal not detected (opcode 57)",null,[-4.191,-4.377,-4.067,-4.056],[-7.423,5],[1.867,1.94,1.861,1.706],37'
	gives eth-200g-no-histogram.json .fec_histogram null
	gives cx7-eth-400g-histogram.json '.health, .seconds, .ber.raw, .raw_errors, .fec_histogram[8:10], (.module | (.rx_dbm | min), .celsius)' \
		'"good",292596,5e-10,65772270,[3,0],2.651,62'
	gives cx7-ndr-copper.txt '.speed, .width, .health, .module.kind, .module.length_m' '"NDR","4X","good","copper",1'
	gives osfp-module-fragment.txt '.health, (.module | .celsius, .celsius_limits[1], (.rx_dbm | min), .rx_dbm_limits[0])' \
		'"good",54,75,1.886,-10.41'
	run -0 --separate-stderr ibcables --from cx6-hdr100-counters-grep.txt --json
	assert_equal "$(json '.ports | sort_by(.name) | [map(.ber.raw), (map(.symbol_errors + .effective_errors) | add)]')" \
		'[[1e-08,9e-09,3e-08,1e-07,2e-08,6e-08,4e-09,2e-08],0]'
	run --separate-stderr ibaudit --from cx7-ndr-copper.txt --json
	assert_equal "$(json '[.findings[].rule | select(test("^(phy|cable)"))]')" '[]'
}

@test "a real ibdiagnet2.cables raises no alarm, and its fabric has one finding on firmware" {
	need_real
	local cables=$REAL/phy/ibdiagnet/ndr-a.cables.gz db=$REAL/dbcsv/ndr-a.db_csv
	run -0 --separate-stderr ibcables --from "$cables" --json
	assert_equal "$(tally)" "510 good"
	assert_equal "$(json '[.ports[].module] | [(group_by(.kind) | map(length)), (map(.serial) | unique | length), (map(.celsius) | max)]')" \
		'[[198,312],387,69]'
	assert_equal "$(json '[.ports[].module.part] | group_by(.) | map(length) | sort')" '[2,5,141,164,198]'
	assert_equal "$(json '[.ports[] | select(.module.rx_dbm == [-40,-40,-40,-40]) | "\(.guid[10:])/\(.port)"] | sort | join(" ")')" \
		'008a4dc0/32 008a5c00/32 00d33fc0/32 00e5b940/32'
	assert_equal "$(json '.ports[] | select(.guid == "0xb0cf0e0300e5b940" and .port == 1) | .module |
		[.serial, .celsius, .volts, .bias_ma[0], .celsius_limits, .rx_dbm_limits, .tx_dbm_limits, .bias_ma_limits]')" \
		'["G2430283435",58,3.3034,7.242,[-5,80],[-6,4],[-4,4],[3,13]]'
	run -0 --separate-stderr ibaudit --from "$cables" --json
	assert_equal "$(json .findings)" '[]'
	run --separate-stderr ibaudit --from "$cables" --from "$db" --rule 'cable,node.*' --json
	assert_equal "$(json '[.findings[].rule]')" '["node.firmware"]'
	assert_equal "$(json '.skipped - ["node.ports", "node.pcie"]')" '["node.temperature"]'
	run -0 --separate-stderr ibsweep --from "$db" --json
	assert_equal "$(json '.nodes[] | select(.guid == "0xb0cf0e0300d33fc0") | [.board, .firmware, .uptime_seconds, .celsius]')" \
		'["MT_0000000577","31.2012.1024",1387025,46]'
}
