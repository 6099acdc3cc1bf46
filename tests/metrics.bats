#!/usr/bin/env bats
# --format prometheus, and the examples that use it.

load lib/helper
load lib/counters
load lib/example.sh

setup() {
	test_begin
	need_promtool
}

# promtool does not look for repeated series, for which node_exporter drops the whole file.
assert_valid() {
	promtool check metrics <"$1"
	assert_equal "$(grep -v '^#' "$1" | sed 's/ [^ ]*$//' | sort | uniq -d)" ""
}

# sample FILE METRIC [TEXT]: the values of the series that hold the text.
sample() { grep -E "^$2[{ ]" "$1" | grep -F -- "${3:-}" | sed 's/.* //' | xargs; }

@test "counters and rates are in base units" {
	local port='{guid="0x0002c90300a001b0",name="leaf-03",port="7",peer_guid="0x0002c90300b00180"'
	example_up
	plant "$LEAF3" 7 SymbolErrorCounter=12 LinkDownedCounter=255
	run -0 on_standin STANDIN_FAULTS="class=4 lid=27 attr=0x1d $(put_bytes 8 8 5000000000000)" \
		ibcounters --format prometheus --output out
	assert_equal "$output" ""
	assert_valid out
	assert_equal "$(sample out ibcounters_complete)" 1
	assert_equal "$(sample out ibcounters_port_symbol_error_total "$port")" 12
	assert_equal "$(sample out ibcounters_port_xmit_data_bytes_total "$port")" 20000000000000
	assert_equal "$(sample out ibcounters_port_saturated 'counter="LinkDownedCounter"')" 1
	# 2X NDR is 200 Gb/s, on a link that could do 400.
	assert_equal "$(sample out ibcounters_link_rate_bytes_per_second "$port")" 25000000000
	assert_equal "$(sample out ibcounters_link_best_rate_bytes_per_second "$port")" 50000000000
}

@test "an audit gives its status, findings by rule, and each link once" {
	example_up
	run -2 on_standin ibaudit --format prometheus
	echo "$output" >out
	assert_valid out
	assert_equal "$(sample out ibaudit_status) $(sample out ibaudit_complete)" "2 1"
	assert_equal "$(sample out ibaudit_findings 'rule="link.trained-low",severity="critical"')" 2
	assert_equal "$(sample out ibaudit_findings 'rule="id.duplicate-lid"')" 0
	assert_equal "$(sample out ibaudit_link_rate_bytes_per_second 'name="leaf-03",port="7"')" 25000000000
	# One of the 40 cables is disabled.
	assert_equal "$(sample out ibaudit_link_best_rate_bytes_per_second | wc -w)" 39
}

@test "awkward descriptions and duplicate GUIDs give valid metrics" {
	local tool text guids
	healthy_up
	# a"b\ then a line feed, a stray byte, an e with an accent, and "},
	text="$(put_bytes 0 7 0x6122625c0affc3),$(put_bytes 7 5 0xa9227d2c00)"
	guids="$(put_bytes 12 8 0x0002c90300b00050),$(put_bytes 20 8 0x0002c90300b00051)"
	export STANDIN_FAULTS="attr=0x10 route=0,1,2 ${text/,patch=/,}; attr=0x11 route=0,1,4 ${guids/,patch=/,}"
	for tool in ibcounters ibaudit; do
		run on_standin "$tool" --format prometheus --output "$tool"
		assert_valid "$tool"
		assert_contains "$(<"$tool")" $'\\\\xff\xc3\xa9\\"},"'
	done
	assert_equal "$(sample ibaudit ibaudit_findings id.duplicate-guid)" 1
	assert_equal "$(sample ibcounters ibcounters_port_read '{guid="0x0002c90300b00050"')" "1 1"
}

@test "ports that nothing tells apart are still separate series" {
	sysfs_device mlx5_0 counters/symbol_error=1 ../../node_desc=host
	sysfs_device mlx5_1 counters/symbol_error=2 ../../node_desc=host
	ibcounters --local --format prometheus --output out
	assert_valid out
	assert_equal "$(sample out ibcounters_port_symbol_error_total)" "1 2"
}

@test "a failure replaces the last good file, by a rename that keeps its mode" {
	local tool
	healthy_up
	mkdir textfile
	for tool in ibcounters ibaudit; do
		on_standin "$tool" --format prometheus --output textfile/out.prom
		chmod 644 textfile/out.prom
		ln -f textfile/out.prom opened-earlier
		run -3 on_standin STANDIN_DEVICES=mlx5_0=denied "$tool" --format prometheus --output textfile/out.prom
		assert_valid textfile/out.prom
		assert_equal "$(sample opened-earlier "${tool}_complete") $(sample textfile/out.prom "${tool}_complete")" "1 0"
		assert_equal "$(stat -c '%n %a' textfile/*)" "textfile/out.prom 644"
		run -3 on_standin "$tool" --format prometheus --output nowhere/out.prom
		assert_contains "$output" "cannot write nowhere/out.prom"
	done
	run -3 on_standin STANDIN_FAULTS='class=4 lid=24 drop' ibcounters --format prometheus --output out
	assert_valid out
	assert_equal "$(sample out ibcounters_port_read '{guid="0x0002c90300b00180"')" 0
	assert_equal "$(sample out ibcounters_port_symbol_error_total '{guid="0x0002c90300b00180"')" ""
}

@test "each finding has a series that names its place" {
	local link='name="leaf-03",port="7",peer_guid="0x0002c90300b00180",peer_name="gpu12 mlx5_2",peer_port="1",peer_host="gpu12"}'
	run -2 ibaudit --from "$SOURCE_DIR/examples/fabric.snap" --format prometheus --output out
	assert_valid out
	assert_equal "$(sample out ibaudit_finding | wc -w) $(sample out ibaudit_unlisted_findings)" "12 0"
	assert_equal "$(sample out ibaudit_finding "{rule=\"link.trained-low\",severity=\"critical\",guid=\"0x0002c90300a001b0\",$link")" 1
	assert_contains "$(grep '^ibaudit_finding{rule="node.firmware"' out)" 'name="gpu06 mlx5_0",host="gpu06"}'
	assert_contains "$(grep '^ibaudit_finding{rule="route.unreachable"' out)" 'name="leaf-04"}'
}

@test "only the worst 200 findings have a series, and the rest are counted" {
	# This tree has 128 hosts and 256 cables between switches.
	fat_tree 8 8 HDR >topology
	run -2 ibaudit --from topology --expect 4xNDR --rule link.below-expected --format prometheus --output out
	assert_valid out
	assert_equal "$(sample out ibaudit_finding | wc -w) $(sample out ibaudit_unlisted_findings)" "200 184"
}

@test "a port keeps its series when its link goes down" {
	local port='{guid="0x0002c90300a001b0",name="leaf-03",port="7"}'
	example_up
	on_standin ibcounters --format prometheus --output before
	fabric_console Unlink "\"$LEAF3\"[7]"
	on_standin ibcounters --format prometheus --output after
	assert_valid after
	assert_equal "$(sample before ibcounters_port_up "$port") $(sample after ibcounters_port_up "$port")" "1 0"
	assert_equal "$(sample before ibcounters_port_up 'port="1",host="gpu12"}')" "1 1"
	assert_equal "$(grep ^ibcounters_port_disabled after | cut -d, -f2-)" 'name="leaf-04",port="16"} 1'
}

@test "the file of a deep audit repeats no series of a plain one, even after a failure" {
	local mistake
	healthy_up
	on_standin ibaudit --format prometheus --output plain
	on_standin ibaudit --deep --format prometheus --output good
	for mistake in --bogus '--expect junk' '--from nowhere'; do
		cp good deep
		# shellcheck disable=SC2086
		run -3 ibaudit --deep $mistake --format prometheus --output deep
		assert_valid deep
		grep -qx 'ibaudit_complete{depth="deep"} 0' deep
	done
	assert_equal "$(grep -hv '^#' good deep | grep -vc 'depth="deep"}')" 0
	refute_contains "$(<plain)" depth=
}

@test "the example alerts fire when they should" {
	promtool check rules "$SOURCE_DIR/examples/ibdiagkit-alerts.yml"
	promtool test rules "$SOURCE_DIR/tests/samples/alerts-test.yml"
}

metrics_in() { grep -ohE '\bib(audit|cables|counters)_[a-z0-9_]+\b:?' "$@" | grep -v : | sort -u; }

@test "the example services write the metrics that the alerts use and the manual lists" {
	local command
	faulty_example_up
	plant "$LEAF3" 7 LinkDownedCounter=255
	# shellcheck disable=SC2016
	sed -n 's/^ExecStart=//; T; s/${TEXTFILE_DIR}/./p' "$SOURCE_DIR"/examples/*.service >commands
	while read -ra command; do
		run on_standin "${command[@]}"
		assert_valid "${command[-1]}"
	done <commands
	assert_equal "$(grep -hv '^#' ./*.prom | sed 's/ [^ ]*$//' | sort | uniq -d)" ""
	assert_equal "$(metrics_in "$SOURCE_DIR"/{docs/monitoring.md,examples/ibdiagkit-alerts.yml})" \
		"$(metrics_in ./*.prom)"
	assert_equal "$(metrics_in "$SOURCE_DIR/docs/monitoring.md")" "$(metrics_in ./*.prom)"
}
