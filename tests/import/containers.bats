#!/usr/bin/env bats
# Compressed files, archives, folders and sosreports.

load ../lib/helper
load ../lib/import

audit() { ibaudit --json "$@" 2>/dev/null | jq -S 'del(.source)' | or_else "no audit: $*"; }

# sosreport FOLDER HOST STATE: as sos lays it out, with sys/class holding only links.
sosreport() {
	local device=$1/sys/devices/pci0000:00/0000:00:02.0/infiniband/mlx5_0
	mkdir -p "$1"/{sos_commands/{host,infiniband},sys/class/infiniband,var/log} "$device/ports/1"
	ln -s "../../${device#"$1"/sys/}" "$1/sys/class/infiniband"
	echo "$2.example.org" >"$1/sos_commands/host/hostname"
	echo "$3" >"$device/ports/1/state"
	echo InfiniBand >"$device/ports/1/link_layer"
	echo '400 Gb/sec (4X NDR)' >"$device/ports/1/rate"
	printf "CA 'mlx5_0'\nFirmware version: 28.1.1\nPort 1:\nBase lid: 7\n" >"$1/sos_commands/infiniband/ibstat"
	cp "$SAMPLES/iblinkinfo.txt" "$1/sos_commands/infiniband/iblinkinfo"
	cp "$SAMPLES/ibstat.txt" "$1/var/log/old"
}

@test "compressed files, for --from, --baseline and --plan, and a snapshot saved as .gz" {
	local sample=$SAMPLES/iblinkinfo.txt
	ibsweep "$sample" --save snap.gz 2>/dev/null
	assert_equal "$(gunzip <snap.gz | links -)" "$(links "$sample")"
	xz <"$sample" >packed
	assert_equal "$(links packed)" "$(links "$sample")"
	ibsweep "$sample" --format plan | gzip >plan.gz
	run -0 ibaudit packed --baseline snap.gz --plan plan.gz --rule plan,change
	head -c 300 snap.gz >cut.gz
	assert_incomplete "ask for another copy of cut.gz" cut.gz
}

@test "a folder, its tar archive and its zip archive give one audit, and say what was read" {
	mkdir -p case/notes
	cp "$SAMPLES"/{ibnetdiscover,iblinkinfo,ibnetdiscover-ports}.txt case
	gzip <"$SAMPLES/ibqueryerrors.txt" >case/errors.gz
	echo 'Please have a look.' >case/notes/mail
	printf '\0\1' >case/photo
	tar czf case.tgz case
	zip -qr case.zip case
	run ibaudit case
	assert_contains "$output" "Read iblinkinfo.txt: iblinkinfo"
	assert_contains "$output" "Read errors.gz: ibqueryerrors"
	assert_contains "$output" "Passed over notes/mail: no fabric data"
	assert_contains "$output" "Passed over photo: not text"
	assert_contains "$output" "Passed over ibnetdiscover-ports.txt: nothing that ibnetdiscover.txt lacks"
	assert_contains "$(ibaudit case --format html)" ">Passed over photo: not text</p>"
	assert_equal "$(links case)" "$(links "$SAMPLES/ibnetdiscover.txt")"
	assert_equal "$(ports '.guid, .state' --from case host-b)" "0x0002c90300c00030 Initialize"
	assert_equal "$(audit case.tgz)" "$(audit case)"
	assert_equal "$(audit - <case.zip)" "$(audit case)"
	assert_equal "$(audit <(cat case.zip))" "$(audit case)"
}

@test "the fullest listing counts, but a fault that only another shows is no pass" {
	mkdir case
	fat_tree 4 2 >whole
	ibsweep whole --save case/z.snap 2>/dev/null
	head -n 14 whole >case/cut
	run -0 ibaudit case
	sed '/node00001/s/4xHDR/4xNDR/' whole >case/faster
	run -0 ibaudit case
	assert_contains "$output" "Passed over faster: where it differs from z.snap"
	sed '/node00001/s/4xHDR/1xHDR/' whole >case/slower
	run -3 ibaudit case
	assert_contains "$output" "as down or slower than z.snap does"
}

@test "sosreports keep their hosts apart, unpacked or not" {
	mkdir plain packed
	sosreport plain/sosreport-a gpu01 '4: ACTIVE'
	sosreport plain/other gpu02 '1: DOWN'
	tar cJf packed/1.tar.xz -C plain sosreport-a
	tar czf packed/2.tgz -C plain other
	tar cf all.tar packed
	for source in plain packed all.tar; do
		run -2 ibaudit $source --ports 1 --rule node.ports
		assert_contains "$output" "Checked 2 InfiniBand ports of 2 hosts (gpu[01-02])"
		assert_contains "$output" "gpu02: 0 of 1 InfiniBand ports Active"
		assert_equal "$(ports '.gbps, .lid' --from $source 'gpu01 mlx5_0')" "400 7"
		assert_equal "$(links $source)" "$(links "$SAMPLES/iblinkinfo.txt")"
	done
	run -0 ibaudit packed/1.tar.xz --ports 1 --rule node.ports
}

@test "members that are too large to keep are read in order all the same" {
	mkdir case
	{ cat "$SAMPLES/ibnetdiscover.txt" && yes "$(printf '%1000s' '')" | head -c 33M; } >case/large
	cp "$SAMPLES/iblinkinfo.txt" case
	tar cf case.tar case/iblinkinfo.txt case/large
	assert_equal "$(audit case.tar)" "$(audit case)"
}

@test "past a limit, a container is refused, in little memory" {
	head -c 64M /dev/zero | tr '\0' '\n' | gzip -1 >part.gz
	for _ in {1..17}; do cat part.gz; done >bomb.gz
	run -3 /usr/bin/time -f %M ibsweep bomb.gz
	assert_contains "$output" "bomb.gz is larger than the limit of 1024 MiB"
	((lines[-1] < 500000))
	touch empty
	tar cf one.tar empty
	for _ in {1..1000}; do echo empty; done | tar c -T - --hard-dereference | head -c 512000 | gzip >part.gz
	for _ in {1..101}; do cat part.gz; done >many.tgz
	assert_incomplete "many.tgz holds more files than the limit of 100000" many.tgz
	tar cf two.tar one.tar && tar cf three.tar two.tar && tar cf four.tar three.tar
	assert_incomplete "archives are read up to 3 deep" four.tar
	mkdir nothing
	assert_incomplete "ibsweep: give ibdiagnet's folder" nothing
}

@test "ibdiagnet's errors are listed in its words, unless a finding covers them" {
	local guid
	guid=$(ports '.guid' --from "$SAMPLES/ibdiagnet2.db_csv" | head -n 1)
	cat "$SAMPLES/ibdiagnet2.db_csv" - >db <<-END
		START_ERRORS_LINKS_CHECK
		Scope,NodeGUID,PortGUID,PortNumber,EventName,Summary
		NODE,$guid,0x00,0x00,FAN_SLOW,"The fan is slow, and loud"
		CLUSTER,0x00,0x00,0x00,LINK_UNEXPECTED_WIDTH,"A link is narrow"
		END_ERRORS_LINKS_CHECK
	END
	run ibaudit db --rule ibdiagnet
	assert_contains "$output" 'info      ibdiagnet.reported  ibdiagnet gave 1 error FAN_SLOW: "The fan is slow, and loud"'
	assert_contains "$output" "A link is narrow"
	run ibaudit db --rule ibdiagnet,link --expect 12x
	assert_contains "$output" FAN_SLOW
	refute_contains "$output" "A link is narrow"
}

@test "a real ibdiagnet folder gives the same audit as its archives" {
	need_real
	mkdir ndr
	cp "$REAL"/{dbcsv,phy/ibdiagnet,routes}/ndr-a.* ndr
	tar czf ndr.tgz ndr
	zip -qr ndr.zip ndr
	assert_equal "$(links ndr)" "$(links ndr/ndr-a.db_csv)"
	audit ndr >expected
	audit ndr.tgz | diff expected -
	audit ndr.zip | diff expected -
}
