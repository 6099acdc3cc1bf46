#!/usr/bin/env bats
# ibcapdump.

load lib/helper

bits() { jq -r '[.masks[] | "\(.set)=\(.value):\([.bits[].bit] | join(","))"] | join(" ")'; }

@test "--decode names the bits with no adapter, and numbers those that have no name" {
	run -0 ibcapdump --decode capmask2=0x1c32 --json
	assert_equal "$(bits <<<"$output")" capmask2=0x1c32:1,4,5,10,11,12
	assert_equal "$(jq -c '[.complete, (.masks[0].bits | .[3, 5].name, all(.name))]' <<<"$output")" \
		'[true,"IsLinkSpeedNDRSupported","IsLinkSpeedXDRSupported",true]'
	run -0 ibcapdump --decode capmask2=0x1c32
	assert_equal "$(awk '/^[0-9]+ +Is/ { print $1 }' <<<"$output" | xargs)" "1 4 5 10 11 12"
	assert_equal "$(ibcapdump --json --decode capmask=0x4002 capmask2=0 | bits)" \
		"capmask=0x00004002:1,14 capmask2=0x0000:"
	assert_equal "$(ibcapdump --json --decode capmask=0x1 | jq -c '.masks[0].bits[] | [.bit, .name]')" '[0,null]'
}

@test "--decode refuses what it cannot read" {
	local value
	for value in capmask2 capmask2= capmask2=0x10000 capmask=0x1g capmask=-1 capmask3=0x1; do
		run -3 --separate-stderr ibcapdump --decode capmask=0x2 --decode "$value"
		assert_equal "$value: $output" "$value: "
	done
	assert_contains "${stderr?}" capmask2
}

@test "the masks are those that smpquery reads; a switch's come from its port 0" {
	local route port mask mask2
	fat_tree_up 4 1 XDR
	while read -r route port; do
		IFS=/ read -r mask mask2 < <(port_field "$route" "$port" CapMask CapabilityMask2)
		run -0 on_standin ibcapdump --json -D "$route" 1
		assert_equal "$(jq -r '.masks[0, 1].value' <<<"$output" | xargs)" "$(printf '0x%08x 0x%04x' "$mask" "$mask2")"
		assert_contains "$output" IsLinkSpeedXDRSupported
	done <<<$'0 1\n0,1 0\n0,1,2 1'
}

@test "CapabilityMask2 of a local port needs an SMP, and is unknown without one" {
	local mask2='[.masks[] | select(.set == "capmask2") | "\(.name)=\(.value)"] | join(" ")'
	fat_tree_up 4 1 XDR
	assert_equal "$(on_standin ibcapdump --json | jq -r "$mask2")" ibsim0=0x1c32
	assert_contains "$(on_standin STANDIN_DEVICES=mlx5_0=gsi,smi0=smi ibcapdump --json | jq -r "$mask2")" smi0=0x1c32
	run -0 --separate-stderr on_standin STANDIN_DEVICES=mlx5_0=denied ibcapdump --json
	assert_equal "$(jq -r "$mask2" <<<"$output")" mlx5_0=null
	assert_contains "$stderr" root
}

@test "a source without masks is no answer" {
	run -3 ibcapdump --from "$SOURCE_DIR/examples/fabric.topo" leaf-01
	assert_contains "$output" "no capability mask"
}
