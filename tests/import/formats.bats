#!/usr/bin/env bats
# Each format's peculiarities. tests/unit/test-damage.c cuts and garbles the same samples.

load ../lib/helper
load ../lib/import

LEFT='MF0;sw-1:MQM8700/U1'
RIGHT="rack 4 # \"top\",  Zürich's"

@test "the four listings of one fabric agree, whatever the descriptions hold" {
	expected=$(sort <<-END
		$LEFT/1 host-a mlx4_0/1 4X FDR10
		$LEFT/2 two-ports mlx5_0/1 1X EDR
		$LEFT/7 $RIGHT/7 4X QDR
		$LEFT/8 $RIGHT/8 2X HDR
		$RIGHT/10 $RIGHT/9 4X DDR
		$RIGHT/2 two-ports mlx5_0/2 4X HDR
		$RIGHT/3 router/1 4X QDR
		host-b mlx5_0/2 $RIGHT/12 1X SDR
	END
	)
	for file in ibnetdiscover ibnetdiscover-ports iblinkinfo iblinkinfo-lines; do
		assert_equal "$(links --from "$SAMPLES/$file.txt")" "$expected"
	done
}

@test "ibnetdiscover: ibdiagnet's labels, and a port above 127" {
	assert_equal "$(ports '.name, .port, .label, .type, .speed' --from "$SAMPLES/ibnetdiscover-ibdiagnet.txt")" \
		"gpu01 mlx5_0 1 B24D0F0/0/0/1 ca NDR
leaf 4 1/2/2 switch NDR
leaf 149 1/75/1 switch XDR
router 2 2 router XDR"
}

@test "ibnetdiscover: the first versions had no quotes and no rates" {
	cat >old <<-'END'
		switchguid=0x100
		Switch 8 "S-0000000000000100"  # Some Switch port 0 lid 6
		[2] "H-0000000000000200"[1]

		hcaguid=0x200
		Hca 2 "H-0000000000000200"  # Some Adapter
		[1] "S-0000000000000100"[2]  # lid 4 lmc 1
	END
	assert_complete --from old
	assert_equal "$(ports '.name, .lid, .speed' --from old)" $'Some Adapter 4 null\nSome Switch 6 null'
}

@test "ibnetdiscover: question marks are an unknown speed, and an unknown word is reported" {
	sed 's/4xNDR/4x???/' "$SAMPLES/ibnetdiscover-ibdiagnet.txt" >unknown
	assert_complete --from unknown
	assert_contains "$(links --from unknown)" "leaf/4 4X null"
	sed 's/4xNDR/4xZDR/' "$SAMPLES/ibnetdiscover-ibdiagnet.txt" >new
	assert_incomplete "new:9: cannot read this line" --from new
}

@test "ibnetdiscover -p: an empty port has no rate, and ends that do not match are reported" {
	assert_equal "$(ports '.gbps, .peer' --from "$SAMPLES/ibnetdiscover-ports.txt" "$LEFT" 3)" "null null"
	cat >edited <<-'END'
		CA 7 1 0x0000000000000201 4x HDR - SW 5 81 0x0000000000000100 ( 'host' - ' padded ' )
		SW 9 81 0x0000000000000300 4x HDR - CA 7 1 0x0000000000000201 ( 'other' - 'host' )
	END
	assert_incomplete "edited:2: two links are said to end at host/1" --from edited
	assert_contains "$(links --from edited)" "host/1 padded/81"
}

@test "iblinkinfo: old layouts, codes that a version cannot name, and \"Could be\"" {
	cat >old <<-'END'
		Switch 0x0000000000000100 core:
		   5    1[  ]  ==( 4X 5.0 Gbps Active /   LinkUp)==>    11    1[  ] "a" ( Could be 10.0 Gbps)
		        2[  ]  ==( 4X 2.5 Gbps   Down /  Polling)==>           [  ] "" (  )
		   5    3[  ] ==( 4X 10.0 Gbps Active/  LinkUp)==>   13    1[  ] "c" ( Could be FDR10 (at QDR))
		   5    4[  ] ==(undefined (16) undefined (8) Active/  LinkUp)==>  14  1[  ] "d" ( ) <-- this one
		   5    5[  ] ==( 1X 2.5 Gbps Active/  LinkUp)==>   15    1[  ] "e" (Could be 4X Could be 5.0 Gbps)
	END
	assert_equal "$(ports '.width, .speed, .could_also_be, (.verdict | sub(".*be "; ""))? // "-"' --from old core 2>log)" \
		"4X DDR null 4X QDR
null null null -
4X QDR FDR10 4X FDR10
2X NDR null -
1X SDR null 4X DDR"
	refute_contains "$(cat log)" "cannot read"
}

@test "iblinkinfo: ibdiagnet's labels stand for port numbers" {
	cat >labels <<-'END'
		CA: host:
		  0x0000000000000201  2  B94D0F1/1/1[  ] ==( 4X 106.25 Gbps Active/  LinkUp)==>  1  1/3/2[  ] "leaf" ( )
		Switch: 0x0000000000000100 leaf:
		  1  1/3/2[  ] ==( 4X 106.25 Gbps Active/  LinkUp)==>  2  B94D0F1/1/1[  ] "host" ( )
	END
	assert_complete --from labels
	assert_equal "$(links --from labels)" "host/1 leaf/6 4X NDR"
}

@test "iblinkinfo: a lost heading does not give its lines to the node before" {
	grep -v '^CA: two-ports' "$SAMPLES/iblinkinfo.txt" >headless
	assert_incomplete "headless:18: the heading before this line is missing" --from headless
	assert_equal "$(links --from headless)" "$(links --from "$SAMPLES/iblinkinfo.txt")"
}

@test "PortInfo: 10.0 Gbps is QDR only if nothing else is possible" {
	rate() { printf '%s\n' LinkWidthActive:....4X 'LinkSpeedActive:  10.0 Gbps  # slow?' "$@" | ports '.speed, .could_also_be' --from -; }
	assert_contains "$(rate)" "QDR FDR10, FDR, EDR"
	assert_equal "$(rate 'LinkSpeedExtActive:..No Extended Speed')" "QDR FDR10"
	assert_equal "$(rate 'LinkSpeedExtActive:..No Extended Speed' LinkSpeedActive:..0x00)" "QDR null"
	assert_equal "$(rate 'LinkSpeedExtActive:..No Extended Speed' LinkSpeedActive:..0x01)" "FDR10 null"
	assert_equal "$(rate 'LinkSpeedExtActive:..25.78125 Gbps')" "EDR null"
}

@test "PortInfo: a switch's port 0 after its SwitchInfo is not the port that the query came in by" {
	printf '%s\n' '# Switch info: Lid 3' LinearFdbCap:....49152 EnhancedPort0:....0 \
		'# Port info: Lid 3 port 0' \
		CapMask:....0x42500848 IsTrapSupported LocalPort:....20 LinkState:.Active >blocks
	assert_equal "$(ibinfo --from blocks --json | jq -c '[.ports[] | [.type, .port, .lid, .state]]')" \
		'[["switch",0,3,"Active"]]'
}

@test "ibportstate: the peer makes a link, and the last state counts" {
	assert_equal "$(ports '.type, .speed, .could_also_be, .peer.port' --from "$SAMPLES/ibportstate-peer.txt" | sort)" \
		$'ca FDR10 null 1\nswitch FDR10 null 1'
	assert_equal "$(ports '.port, .physical_state, .gbps' --from "$SAMPLES/ibportstate-change.txt")" "8 Disabled null"
	sed '/^Peer/,$d' "$SAMPLES/ibportstate-peer.txt" >alone
	assert_incomplete "the far end is missing" --from alone
	printf '%s\n' 'Initial PortInfo:' '# Port info: Lid 3 port 5' 'LinkSpeedEnabled:....2.5 Gbps' \
		'After PortInfo set:' '# Port info: Lid 3 port 5' 'LinkSpeedEnabled:....2.5 Gbps or 5.0 Gbps' >old
	assert_complete --from old
	assert_equal "$(ports .attributes.PortInfo.LinkSpeedEnabled -v --from old)" "SDR, DDR"
}

HOST='mlx4_0 1 Initialize LinkUp 40 InfiniBand
mlx4_0 2 Down Polling null InfiniBand
mlx5_0 1 Active LinkUp 400 InfiniBand
mlx5_1 1 Active LinkUp 100 Ethernet'
HOST_FACTS='.name, .port, .state, .physical_state, .gbps, .link_layer'

@test "ibstat, ibstatus and ibv_devinfo agree, apart and together" {
	for file in ibstat ibstatus ibv_devinfo; do
		assert_equal "$(ports "$HOST_FACTS" --from "$SAMPLES/$file.txt")" "$HOST"
	done
	cat "$SAMPLES"/{ibv_devinfo,ibstatus,ibstat}.txt >all
	assert_complete --from all
	assert_equal "$(ports "$HOST_FACTS" --from all)" "$HOST"
	assert_equal "$(ports .speed --from all | xargs)" "FDR10 null NDR EDR"
	assert_equal "$(ports '.attributes | .Verbs[], .PortInfo.CapabilityMask2' -v --from all mlx5_0)" \
		"0x0000001021361c36 0xa751e848 0x0432"
}

@test "ibv_devinfo: without -v, and for a later port alone" {
	grep -Ev 'max_(mr|sge)|cap_|active_[ws]|phys_state|GID' "$SAMPLES/ibv_devinfo.txt" >short
	assert_complete --from short
	assert_equal "$(ports '.state, .gbps' --from short mlx5_0)" "Active null"
	sed -n '/^hca_id:.mlx4_0/,/Device ports/p; /port:.2/,/GID/p' "$SAMPLES/ibv_devinfo.txt" >second
	assert_complete --from second
	sed '/port:.2/,/GID/d' "$SAMPLES/ibv_devinfo.txt" >first
	assert_incomplete "the record of mlx4_0 lacks a port" --from first
}

@test "ibstat: grepped lines do not make a port InfiniBand, and stray ones are reported" {
	grep -E 'CA|State|Rate' "$SAMPLES/ibstat.txt" >grepped
	assert_complete --from grepped
	assert_equal "$(ports '.state, .gbps, .link_layer' --from grepped | xargs)" \
		"Initialize 40 null Down null null Active 400 null Active 100 null"
	cat "$SAMPLES/ibstat.txt" - <<<'State: Down' >stray
	assert_incomplete "stray:62: cannot read this line" --from stray
	cat "$SAMPLES/ibstat.txt" - <<<"ibpanic: [7] main: stat of IB device 'mlx5_8' failed" >panic
	assert_incomplete "panic:62: the tool reported a failure" --from panic
}

@test "a line that has lost its end is not read as another value" {
	while read -r file line kept; do
		sed -E "${line}s/($kept).*/\1/" "$SAMPLES/$file" >short
		assert_incomplete "short:$line: cannot read this line" --from short
	done <<-'END'
		smpquery.txt 13 LinkSpeedSupported:\.+2
		smpquery.txt 12 LinkWidthActive:\.+4
		ibstatus.txt 7 40
	END
	sed 's/^caguid=0x2c90300e0.*/caguid=0x2c903/' "$SAMPLES/ibnetdiscover-ibdiagnet.txt" >short
	assert_incomplete "short:16: cannot read this line" --from short
}

@test "db_csv: packed speeds, masks, FEC, the subnet manager and counters" {
	file=$SAMPLES/ibdiagnet2.db_csv
	top="rack 4 # \"top\", Zürich's"
	assert_complete --from "$file"
	assert_equal "$(links --from "$file")" "gpu01 mlx5_0/1 $top/4 4X HDR"$'\n'"old, host/1 $top/5 4X FDR10"
	assert_equal "$(ports '.verdict, .fec, .attributes.PortInfo.CapabilityMask' -v --from "$file" "$top" 4)" \
		"trained low: both ends enable 4X NDR; SymbolErrorCounter is 65,535 at gpu01 mlx5_0/1 RS(544,514) 0xe550d848"
	assert_equal "$(ports .attributes.PortInfoExtended.FECModeActive -v --from "$file" "$top" 5)" null
	ibinfo -v -K --from "$file" | tr -s ' ' >all
	for words in 'SMState: Master' 'LinkDownedCounter: 3' 'PortXmitData: 18446744073709551000'; do
		assert_contains "$(cat all)" "$words"
	done
	refute_contains "$(cat all)" PortXmitWait
	refute_contains "$(cat all)" 5ec2e7
}

@test "db_csv: older names of the counters, and columns or rows that are missing" {
	sed 's/LinkDownedCounter,SymbolErrorCounter/link_down_counter,symbol_error_counter/' "$SAMPLES/ibdiagnet2.db_csv" >old
	assert_equal "$(ports '.attributes.PortCounters | .LinkDownedCounter, .SymbolErrorCounter' -v --from old gpu01)" "3 65535"
	sed s/LinkSpeedSup/LinkSped/ "$SAMPLES/ibdiagnet2.db_csv" >misnamed
	assert_incomplete "misnamed:18: cannot read this row of section PORTS" --from misnamed
	for row in '^"gpu01' ',1,0x5ec2.*,2,2807' ',4,0x0002c90300e00200,1$'; do
		grep -v "$row" "$SAMPLES/ibdiagnet2.db_csv" >lacking
		assert_incomplete "no answer" --from lacking
	done
}

@test "a sosreport, whose devices are symbolic links" {
	device=devices/pci0000:00/0000:00:02.0/infiniband/mlx5_0
	mkdir -p "report/sys/$device/ports/1" report/sys/class/infiniband
	ln -s "../../$device" report/sys/class/infiniband/mlx5_0
	for value in 'state=4: ACTIVE' 'phys_state=5: LinkUp' 'rate=100 Gb/sec (2X HDR)' link_layer=InfiniBand; do
		echo "${value#*=}" >"report/sys/$device/ports/1/${value%%=*}"
	done
	for folder in report report/sys report/sys/class/infiniband; do
		assert_equal "$(ports '.name, .state, .width, .speed' --from "$folder")" "mlx5_0 Active 2X HDR"
	done
	ln -s ../../devices/left-out report/sys/class/infiniband/mlx5_1
	assert_incomplete "mlx5_1: its ports cannot be listed" --from report
}

@test "name maps: short GUIDs, bare names, comments, quotes and a spreadsheet's commas" {
	{ cat "$SAMPLES/names.map" && echo '0x0002c90300c00040,gateway'; } >map
	names=$(ibsweep --from "$SAMPLES/ibnetdiscover.txt" --node-name-map map --json | jq -r '.nodes[].name' | LC_ALL=C sort)
	assert_equal "$names" $'Zürich "top"\ngateway\nhost-b mlx5_0\nhost-one\nleaf #1, row B\ntwo-ports mlx5_0'
}

@test "several pastes in one file are the same as several files" {
	# The sample of ibstat disagrees with that of ibdiagnet about its adapters.
	sed 's/0x0002c90300e/0x0002c90300f/' "$SAMPLES/ibstat.txt" >ibstat
	files=("$SAMPLES"/{ibnetdiscover-chassis.txt,iblinkinfo.txt} ibstat "$SAMPLES"/{smpquery.txt,ibdiagnet2.db_csv})
	for file in "${files[@]}"; do
		printf 'And this:\n\n$ sudo some-tool\n' && cat "$file"
	done >ticket
	assert_complete --from ticket
	assert_equal "$(ibinfo -v --from ticket)" "$(ibinfo -v "${files[@]/#/--from=}")"
	assert_equal "$(links --from ticket | wc -l)" $((5 + 8 + 2))
}

@test "two formats about one fabric add up" {
	both=(--from "$SAMPLES/ibnetdiscover.txt" --from "$SAMPLES/iblinkinfo.txt")
	assert_complete "${both[@]}"
	assert_equal "$(links "${both[@]}")" "$(links --from "$SAMPLES/ibnetdiscover.txt")"
	assert_equal "$(ports '.guid, .state' "${both[@]}" host-b)" "0x0002c90300c00030 Initialize"
}

@test "a file of no known kind is refused with the kinds, even after a good one" {
	printf 'CA: see below:\nState: fixed\n' >prose
	assert_incomplete "prose: no fabric data found; the known kinds are a snapshot, ibnetdiscover" \
		--from "$SAMPLES/ibstat.txt" --from prose
}

@test "past a limit, a file is refused" {
	truncate -s 1025M large
	assert_incomplete "larger than the limit of 1024 MiB" --from large
	head -c 1048577 /dev/zero | tr '\0' x >long
	assert_incomplete "long:1: the line is longer than the limit" --from long
	{ echo START_NODES && seq -s , 1001; } >wide
	assert_incomplete "wide:2: more columns than the limit of 1000" --from wide
	printf '\x2b\x83\xe7\x8f\x01\0\0\0\x21\xa1\x07\0' >cache
	assert_incomplete "more nodes than the limit of 500000" --from cache
}

@test "a snapshot of any sample says what the sample says" {
	local sample
	told() { ibinfo -v --json --from "$1" 2>/dev/null | jq -S .ports; }
	for sample in "$SAMPLES"/*.txt "$SAMPLES"/*.db_csv; do
		# Forwarding tables alone tell of no port.
		[[ $sample != */dump_fts.txt ]] || continue
		ibsweep --from "$sample" --save snapshot 2>/dev/null || true
		assert_contains "$(told snapshot)" '"link_layer"'
		diff <(told "$sample") <(told snapshot)
	done
}

@test "the halves of a split port are no odd rate, and one narrow link is" {
	fat_tree 16 1 | sed -E 's/^Switch\t16/Switch\t81/; /node0000[23]/s/4xHDR/2xHDR/' >tree
	sed -Ei '/^Ca.*node0000[23]/{n;s/4xHDR/2xHDR/}' tree
	run -0 ibaudit --from tree --rule link.odd-rate
	sed 's/^Switch\t81/Switch\t16/' tree >unsplit
	run -1 ibaudit --from unsplit --rule link.odd-rate
	assert_contains "$output" "node00002 mlx5_0/1: runs at 2X HDR"
}
