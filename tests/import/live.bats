#!/usr/bin/env bats
# What infiniband-diags prints on the simulator reads as the fabric that a sweep finds there.

load ../lib/helper
load ../lib/import

mixed_up() { fabric_up "$SOURCE_DIR/tests/fabrics/mixed.topo" && fabric_route; }

nodes() { ibsweep --json "$@" | jq -c '[.nodes[] | [.guid, .name, .type]]'; }

# reads_as EXPECTED_LINKS COMMAND...
reads_as() {
	on_standin "${@:2}" >printed 2>&1
	assert_complete --from printed
	assert_equal "$(links --from printed)" "$1"
}

fabric_tools_agree() {
	local live
	mixed_up
	live=$(links)
	assert_equal "$(wc -l <<<"$live")" 8
	reads_as "$live" "$1/ibnetdiscover" -p
	reads_as "$live" "$1/ibnetdiscover" --full -s
	reads_as "$live" "$1/ibnetdiscover" --cache cache
	assert_equal "$(nodes --from printed)" "$(nodes)"
	assert_equal "$(nodes --from cache)" "$(nodes)"
	# The cache does not keep the vendor's attribute.
	assert_equal "$(links --from cache)" "${live/FDR10/QDR}"
	assert_equal "$(ports .could_also_be --from cache 'host-a mlx4_0')" FDR10
	reads_as "$live" "$1/iblinkinfo" -l
	reads_as "$live" "$1/iblinkinfo" -a -p
	reads_as "$live" "$1/iblinkinfo"
	assert_equal "$(ports '.name, .port, .type, .state, .lid' --from printed right)" \
		"$(ports '.name, .port, .type, .state, .lid' right)"
}

port_tools_agree() {
	local facts='.port, .state, .physical_state, .width, .speed, .enabled, .supported'
	mixed_up
	on_standin "$1/smpquery" -D portinfo 0,1,7 2 >smpquery
	on_standin "$1/smpquery" -D mepi 0,1,7 2 >>smpquery
	assert_equal "$(ports "$facts" --from smpquery)" "$(ports "$facts" right 2)"
	on_standin "$1/ibportstate" -D 0,1 1 >peer 2>&1
	assert_complete --from peer
	assert_equal "$(ports "$facts, .verdict" --from peer | sort)" \
		"$({ ports "$facts, .verdict" left 1 && ports "$facts, .verdict" 'host-a mlx4_0'; } |
			sort | sed 's,host-a mlx4_0/,LID 1/,')"
	facts='.name, .port, .state, .width, .speed, .lid, .port_guid, .link_layer'
	on_standin "$1/ibstat" >all
	on_standin "$1/ibstat" ibsim0 1 >one
	assert_equal "$(ports "$facts" --from all)" "$(ports "$facts")"
	assert_equal "$(ports "$facts" --from one)" "$(ports "$facts")"
	on_standin "$1/ibstat" -s >short
	assert_incomplete "the record of ibsim0 lacks a port" --from short
}

@test "ibnetdiscover and iblinkinfo" { fabric_tools_agree /usr/sbin; }
@test "ibnetdiscover and iblinkinfo 65" { need_diags_65 && fabric_tools_agree "$DIAGS_65"; }
@test "smpquery, ibportstate and ibstat" { port_tools_agree /usr/sbin; }
@test "smpquery, ibportstate and ibstat 65" { need_diags_65 && port_tools_agree "$DIAGS_65"; }

@test "NDR and XDR, as version 65 prints them" {
	need_diags_65
	for speed in NDR XDR; do
		fabric_up <(fat_tree 4 1 "$speed")
		assert_contains "$(links)" "4X $speed"
		reads_as "$(links)" "$DIAGS_65/ibnetdiscover"
		reads_as "$(links)" "$DIAGS_65/iblinkinfo"
	done
}

@test "chassis, with their external ports and slots" {
	fabric_up "$SOURCE_DIR/tests/fabrics/chassis.topo"
	fabric_route
	reads_as "$(links)" ibnetdiscover -g
	for words in 'Chassis 1 (guid' '# Spine Nodes' '[ext 6]' 'slot 3' '(scp)'; do
		assert_contains "$(cat printed)" "$words"
	done
	reads_as "$(links)" iblinkinfo
}

@test "iblinkinfo with no LIDs, and with adapters that share a name" {
	fabric_up <(sed -E 's/(host-[ab]|two-ports) mlx._0/factory/' "$SOURCE_DIR/tests/fabrics/mixed.topo")
	reads_as "$(links)" iblinkinfo -l
	reads_as "$(links)" iblinkinfo
	assert_equal "$(ports '.name, .port, .peer.name, .peer.port' --from printed | sort)" \
		"$(ibsweep --save snap 2>/dev/null && ports '.name, .port, .peer.name, .peer.port' --from snap | sort)"
}

@test "iblinkinfo -S, --down and grepped" {
	mixed_up
	fabric_ports 'left/2 active=1X' 'right/12 state=disabled'
	on_standin iblinkinfo -D 0,1 >one-switch
	assert_incomplete "named as a far end but have no record (3)" --from one-switch
	assert_equal "$(links --from one-switch)" "$(links | grep left)"
	on_standin iblinkinfo --down >down
	assert_equal "$(ports '.name, .port, .physical_state, .gbps' --from down | grep -v 'Polling null')" \
		"right 12 Disabled null"
	on_standin iblinkinfo | grep 'Could be' >grepped
	assert_contains "$(links --from grepped)" "left/2 two-ports mlx5_0/1 1X EDR"
	run ibaudit --from grepped
	assert_equal "$status" 2
}

@test "a silent switch makes each tool's output incomplete, even without its warnings" {
	mixed_up
	export WIRE_DEAD=0002c90300c00060
	on_standin ibnetdiscover --cache cache >topology 2>&1
	on_standin iblinkinfo >linkinfo 2>/dev/null
	assert_incomplete "topology:1: the tool reported a failure" --from topology
	for file in cache linkinfo; do
		assert_incomplete "left/7: the link is up, but its far end gave no answer" --from "$file"
	done
}

@test "a cache that is cut is refused, and one with a wrong byte does no harm" {
	mixed_up
	on_standin ibnetdiscover --cache cache >/dev/null
	size=$(wc -c <cache)
	for length in 4 20 300 $((size - 1)); do
		head -c "$length" cache >short
		assert_incomplete "cut off or damaged" --from short
	done
	for offset in 5 10 14 17 29 97 104 106 170 237 $((size - 80)) $((size - 9)) $((size - 1)); do
		cp cache flipped
		printf '\xa5' | dd of=flipped bs=1 seek="$offset" conv=notrunc status=none
		run ibsweep --from flipped
		[[ $status == [03] ]] || fail "status $status with byte $offset wrong" "$output"
	done
}
