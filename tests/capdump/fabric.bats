#!/usr/bin/env bats
# ibcapdump on a fabric: targets, --all, --has, --lacks and --diff.

load ../lib/helper
load ../lib/capdump

# capdump STATUS [NAME=VALUE] ARGUMENT...
capdump() {
	local settings=()
	[[ $2 != [A-Z]*=* ]] || settings=("$2")
	run "-$1" --separate-stderr on_standin "${settings[@]}" ibcapdump --json "${@:2+${#settings[@]}}"
}

@test "the masks are those that smpquery reads; a switch's come from its port 0" {
	local route port mask mask2
	fat_tree_up 4 1 XDR
	while read -r route port; do
		IFS=/ read -r mask mask2 < <(port_field "$route" "$port" CapMask CapabilityMask2)
		capdump 0 -D "$route" 1
		assert_equal "$(masks capmask capmask2 <<<"$output")" "$(printf 'capmask=0x%08x capmask2=0x%04x' "$mask" "$mask2")"
		assert_contains "$output" IsLinkSpeedXDRSupported
	done <<<$'0 1\n0,1 0\n0,1,2 1'
	assert_no_sets
}

@test "the ClassPortInfo masks are those that perfquery and saquery read" {
	local lid pm sa
	fabric_up <(fat_tree 4 1)
	run -0 on_standin ibcapdump -D 0,1
	assert_contains "$output" "the ClassPortInfo masks were not read"
	fabric_manage
	lid=$(port_field 0 1 Lid)
	# ibsim leaves the second mask 0, so one is patched in for both readers.
	export STANDIN_FAULTS='class=4 attr=1 patch=71:0xe0:0x40'
	pm=$(on_standin perfquery -x "$lid" 1 | sed -n 's/.*CapMask: \(0x\w*\) CapMask2: \(0x\w*\).*/\1 \2/p')
	sa=$(on_standin saquery -c | sed -n 's/.*Capability mask[ 2]*\.\.*//p')
	capdump 0 "$lid"
	# shellcheck disable=SC2086
	assert_equal "$(masks pm pm2 sa sa2 <<<"$output")" "$(printf 'pm=0x%04x pm2=0x%07x sa=0x%04x sa2=0x%07x' $pm $sa)"
	capdump 0 --has IB_PM_IS_ADDL_PORT_CTRS_EXT_SUP "$lid"
	capdump 1 --has sa2:17 "$lid"
	capdump 3 STANDIN_FAULTS='class=4 drop' -D 0,1
	assert_contains "${stderr?}" "performance agent gave no answer"
	assert_contains "$output" '"capmask"'
}

@test "--all groups the end ports by model and mask, live and from a snapshot" {
	local groups='[.groups[] | [.model, .count, .differs]]'
	local expected='[["ConnectX-6",1,null],["ConnectX-7",21,null],["ConnectX-7",1,"+IsSM"],["ConnectX-7",1,"+capmask2:15"],["Quantum-2",6,null]]'
	example_up
	fabric_ports '"gpu09 mlx5_2" patch=60:0x80:0x80'
	capdump 0 --all
	expect_json "$groups" "$expected"
	expect_json '[.groups[0, 3].ports[].name]' '["gpu05 mlx5_0","gpu09 mlx5_2"]'
	on_standin ibsweep --save saved >/dev/null
	capdump 0 --all --from saved
	expect_json "$groups" "$expected"
	assert_contains "$(ibcapdump --all --from saved)" "and 18 more"
	assert_contains "$(ibcapdump --all --from saved -v)" "gpu12 mlx5_2"
}

@test "--lacks lists the ports without the bit, and never passes a fabric that it could not read" {
	example_up
	capdump 1 --all --lacks ndr
	expect_json '[.ports[] | .name, .has]' '["gpu05 mlx5_0",false]'
	capdump 0 --all --lacks hdr
	expect_json .ports '[]'
	capdump 0 --lacks fec
	capdump 3 STANDIN_FAULTS='route=0,1,2 drop' --all --lacks hdr
	expect_json .complete false
	refused "use --has" --lacks ndr leaf-01
}

@test "--has answers by exit status, in any spelling" {
	local name
	example_up
	for name in ndr IsLinkSpeedNDRSupported IB_PORT_LINK_SPEED_NDR_SUP speed-ext:ndr; do
		capdump 0 --has "$name" leaf-01
		capdump 1 --has "$name" "gpu05 mlx5_0"
	done
	capdump 0 --has IB_PORT_CAP2_IS_LINK_WIDTH_2X_SUPPORTED
	capdump 1 --has xdr
	capdump 1 --all --has ndr
	capdump 3 --has gdr
	capdump 3 --has xrc leaf-01
	# A switch's port 0 need not have any speed.
	fabric_ports 'leaf-01/0 patch=62:0xff:0'
	capdump 0 --has edr leaf-01
}

@test "--diff of two targets shows only the bits that differ" {
	example_up
	capdump 0 --diff "gpu05 mlx5_0" "gpu02 mlx5_0"
	expect_json '[.differences[] | .only_in, .set, .bit]' '["gpu02 mlx5_0","capmask2",10]'
	capdump 0 -D --diff 0,1,2 0,1,3
	expect_json '[.same, .not_compared]' '[true,[]]'
	capdump 0 --diff leaf-01 capmask2=0x1432
	expect_json '[.differences[].bit, .not_compared]' '[12,[]]'
}
