#!/usr/bin/env bats
# ibcapdump with no fabric: values, --list, --explain, and --diff of values and files.

load ../lib/helper
load ../lib/capdump

bits() { jq -r '[.masks[] | "\(.set)=\(.value):\([.bits[].bit] | join(","))"] | join(" ")'; }
differences() { jq -r '[.differences[] | [.at.name, .only_in, .set, .bit | values] | join(":")] | join(" ")' <<<"$output"; }

# ibstat_of NAME:GUID_DIGIT:MASK...
ibstat_of() {
	local adapter name digit mask
	for adapter; do
		IFS=: read -r name digit mask <<<"$adapter"
		printf "CA '%s'\n\tNumber of ports: 1\n\tNode GUID: 0x0002c903000000%s0\n\tPort 1:\n" "$name" "$digit"
		printf '\t\tState: Active\n\t\tPhysical state: LinkUp\n\t\tRate: 400\n\t\tBase lid: 1\n\t\tLMC: 0\n\t\tSM lid: 1\n'
		printf '\t\tCapability mask: %s\n\t\tPort GUID: 0x0002c903000000%s1\n\t\tLink layer: InfiniBand\n' "$mask" "$digit"
	done
}

@test "--decode names the bits with no adapter, and numbers those that have no name" {
	run -0 ibcapdump --decode capmask2=0x1c32 --json
	assert_equal "$(bits <<<"$output")" capmask2=0x1c32:1,4,5,10,11,12
	expect_json '[.complete, (.masks[0].bits | .[3, 5].name, all(.name))]' \
		'[true,"IsLinkSpeedNDRSupported","IsLinkSpeedXDRSupported",true]'
	run -0 ibcapdump --decode capmask2=0x1c32
	assert_equal "$(awk '/^[0-9]+ +Is/ { print $1 }' <<<"$output" | xargs)" "1 4 5 10 11 12"
	run -0 ibcapdump --json --decode capmask=0x1 device=0x8000000010000000 capmask2=0
	expect_json '[.masks[].bits | map(.bit, .name)]' '[[0,null],[28,null,63,null],[]]'
}

@test "a value is hexadecimal with or without 0x, or decimal where that is said" {
	assert_equal "$(ibcapdump --json --decode capmask=A751E848 'capmask2 = 0X432' width=3 | masks)" \
		"capmask=0xa751e848 capmask2=0x0432 width=0x03"
	assert_equal "$(ibcapdump --json --decimal --decode capmask=2807162952 capmask2=1074 pm=0x1200 | masks)" \
		"capmask=0xa751e848 capmask2=0x0432 pm=0x1200"
	refused "write 0x1074, or add --decimal" --decode capmask2=1074
	refused "only as a decimal number; if it is one, add --decimal" --decode capmask=2807162952
}

@test "--decode refuses what it cannot read, with what was expected" {
	refused "at most 16 bits" --decode capmask=0x2 --decode capmask2=0x10000
	refused "decimal number of at most 16 bits" --decimal --decode capmask2=65536
	refused "at most 27 bits" --decode sa2=0x8000000
	refused "at most 64 bits" --decode device=0x10000000000000000
	refused "hexadecimal number" --decode capmask=0x1g
	refused "hexadecimal number" --decode capmask2=
	refused "SET=VALUE" --decode capmask2
	refused "the sets are capmask, capmask2" --decode capmask3=0x1
	refused "only one of" --decode capmask=0x2 --all
}

@test "bit 26 differs in verbs, and bit 31 of a device is paging, not jumbo MADs" {
	run -0 ibcapdump --json --decode capmask=0x04010000 verbs-port=0x04010000 device=0x80000000
	expect_json '[.masks[].bits[-1].name]' '["IsOtherLocalChangesNoticeSupported","IP_BASED_GIDS","ON_DEMAND_PAGING"]'
	run -0 ibcapdump --explain IB_DEVICE_JUMBO_MAD_SUPPORT
	assert_contains "$output" "on-demand paging. A 2014 proposal gave this bit to jumbo MADs, and was never merged"
	refused "no capability bit for jumbo MADs" --has jumbo
}

@test "a rate is one code, and so are the special values of the link fields" {
	run -0 ibcapdump --json --decimal --decode rate=23 rate=25 rate=1 speed-ext=30 width=255 width=19
	expect_json '[.masks[].bits | map(.name)]' '[["800_GBPS"],["1600_GBPS"],[null],[],[],["1X","4X","2X"]]'
	expect_json '[.masks[3, 4].meaning | test("are off"), test("all that")]' '[true,false,false,true]'
	refused "rate code" --has IBV_RATE_800_GBPS
}

@test "--list has every set and record, and a name and a meaning for every bit" {
	local name
	run -0 ibcapdump --list
	for name in capmask capmask2 port-ext pm pm2 sa sa2 width speed speed-ext speed-ext2 device verbs-port \
		mlx5-{flags,comp-mask,cqe-comp,sw-parsing,tunnel,flow-action,dc-odp,sig-crc,crypto} rate portinfo qedr mad; do
		assert_contains "$output" $'\n'"$name "
	done
	run -0 ibcapdump --list --json
	expect_json '.sets | all(.bits | length > 0 and all(.name > "" and .meaning > ""))' true
	assert_contains "$(ibcapdump --list -v)" CRC64_XP10
	run -0 ibcapdump --list capmask2
	assert_equal "$(awk '/^[0-9]/ { print $1 }' <<<"$output" | xargs)" "$(seq -s ' ' 0 12)"
	refused "no set 'capmask3'" --list capmask3
}

@test "what only one source vouches for says so" {
	run -0 ibcapdump --list --json capmask2 pm sa sa2 device rate
	expect_json '[.sets[].bits | map(select(.meaning | test("one source")).bit)]' \
		'[[6,7,8,9],[2],[2,12,14,15],[0,9,11,13,15,17,19,20],[41],[26]]'
	assert_contains "$(ibcapdump --decode mlx5-flags=1)" "one source"
}

@test "--explain gives the set, number and meaning of every bit of that name" {
	run -0 ibcapdump --json --explain ndr
	expect_json '[.bits[] | .set, .bit, .value]' '["capmask2",10,"0x0400","speed-ext",3,"0x08"]'
	run -0 ibcapdump --explain IB_PORT_CAP_HAS_CABLE_INFO
	assert_contains "$(xargs <<<"$output")" "capmask (PortInfo CapabilityMask) Bit: 13 Name: IsCableInfoSupported Meaning: answers"
	refused "--list -v" --explain gdr
}

@test "--diff of two values shows only the bits that differ" {
	run -0 ibcapdump --json --diff capmask2=0x0433 capmask2=0x1c32
	assert_equal "$(differences)" "capmask2=0x0433:capmask2:0 capmask2=0x1c32:capmask2:11 capmask2=0x1c32:capmask2:12"
	expect_json .same false
	run -0 ibcapdump --json --decimal --diff rate=21 rate=23
	assert_equal "$(differences)" "rate=21:rate:21 rate=23:rate:23"
	run -0 ibcapdump --decimal --diff capmask2=1074 capmask2=0x432
	assert_equal "$output" "ibcapdump: no difference"
	refused "no mask in common" --diff capmask=0x2 capmask2=0x2
	refused "no bits to compare" --diff speed-ext=0x1e speed-ext=0xf
	refused "takes two" --diff capmask=0x2
}

@test "--diff pairs the ports of two files by GUID, or else by name" {
	ibstat_of mlx5_0:1:0xa751e848 mlx5_1:2:0xa751e84a >old
	ibstat_of mlx5_1:1:0xa751e848 mlx5_0:2:0xa751e848 >renamed
	ibstat_of mlx5_0:3:0xa751ec48 mlx5_1:4:0xa751e84a >other
	run -0 ibcapdump --json --diff old renamed
	assert_equal "$(differences)" mlx5_1:old:capmask:1
	expect_json .not_compared '["capmask2"]'
	run -0 ibcapdump --json --diff old - <other
	assert_equal "$(differences)" mlx5_0:-:capmask:10
	run -0 ibcapdump --json --diff capmask=0xa751e848 old
	assert_equal "$(differences)" mlx5_1:old:capmask:1
	run -0 ibcapdump --json --diff old capmask=0xa751e848
	assert_equal "$(differences)" mlx5_1:old:capmask:1
}

@test "what a file does not tell is no answer" {
	ibstat_of mlx5_0:1:0xa751e848 >new
	ibstat_of mlx4_0:1:0x02514868 >old
	run -3 ibcapdump --from new --has ndr
	assert_contains "$output" "unknown on 1 of 1 end port"
	# Without bit 15 there is no second mask.
	run -1 ibcapdump --from old --has ndr
	run -1 ibcapdump --from old --has fec
	refused "no capability mask" --from "$SOURCE_DIR/examples/fabric.topo" leaf-01
	run -3 ibcapdump --from "$SOURCE_DIR/examples/fabric.topo" --lacks ndr
}

@test "a mask may be named as its field is" {
	run -0 ibcapdump --decode CapabilityMask2=0x1c32
	assert_equal "$output" "$(ibcapdump --decode capmask2=0x1c32)"
}

@test "--has answers for a value that is decoded" {
	run -0 ibcapdump --decode capmask2=0x0432 --has IsLinkSpeedNDRSupported
	run -1 ibcapdump --decode capmask2=0x0032 --has IsLinkSpeedNDRSupported --json
	assert_equal "$(json '[.set, .bit, .has]')" '["capmask2",10,false]'
	run -3 ibcapdump --decode capmask=0xffffffff --has IsLinkSpeedNDRSupported
	assert_contains "$output" "is a bit of capmask2"
}
