#!/usr/bin/env bats
# The files that the tools write: no input is lost, and a signal leaves nothing behind.

load lib/helper

SNAPSHOT=$SOURCE_DIR/tests/fabrics/example.snap

# keeps FILE COMMAND...
keeps() {
	cp "$1" "$BATS_TEST_TMPDIR/before"
	run -3 "${@:2}"
	assert_contains "$output" 'which is an input of this command'
	cmp "$1" "$BATS_TEST_TMPDIR/before"
}

@test "no output replaces a file that the command reads, by whatever name" {
	local option
	echo '# a comment' >file
	ln -s file link
	for option in journal ignore thresholds plan baseline node-name-map config from; do
		keeps file ibaudit --from "$SNAPSHOT" "--$option" file --format html --output link
	done
	keeps file env IBDIAGKIT_JOURNAL=file ibaudit --from "$SNAPSHOT" --format html --output file
	keeps file ibcounters --from "$SNAPSHOT" --node-name-map file --format prometheus --output file
	keeps file ibsweep --from "$SNAPSHOT" --node-name-map file --save ./file
	keeps file ibportstate --ports-from file --journal file disable
	mkdir bundle
	cp "$SOURCE_DIR/tests/samples/ibnetdiscover.txt" bundle/ticket
	keeps bundle/ticket ibsweep --from bundle/ticket --save bundle/ticket
	keeps bundle/ticket bash -c 'ibsweep --from - --save bundle/ticket <bundle/ticket'
	keeps bundle/ticket ibaudit --from bundle --format html --output bundle/ticket
	echo '<html>' >bundle/report.html
	run ibaudit --from bundle --format html --output bundle/report.html
	grep -q '<title>' bundle/report.html
}

@test "a snapshot may be saved over itself, but no report may" {
	cp "$SNAPSHOT" own
	ibsweep --from own --save own
	diff <(ibsweep --from own) <(ibsweep --from "$SNAPSHOT")
	keeps own ibaudit --from own --format html --output own
}

@test "links are written through, even where nothing is there yet" {
	mkdir a b
	ln -s ../b/second a/first
	ln -s new b/second
	ibsweep --from "$SNAPSHOT" --save a/first
	[[ -L a/first && -L b/second && -s b/new ]]
	ln -s loop loop
	run -3 ibsweep --from "$SNAPSHOT" --save loop
	assert_contains "$output" 'symbolic links'
	[[ -L loop ]]
}

@test "a signal leaves no temporary file" {
	local signal pid
	fat_tree 32 8 >topology
	mkdir out
	for signal in TERM HUP USR1; do
		rm -f out/snap
		ibsweep --from topology --save out/snap 3>&- &
		pid=$!
		until compgen -G 'out/snap*' >/dev/null || ! kill -0 $pid; do :; done
		kill "-$signal" $pid || true
		wait $pid || true
		assert_equal "$(find out -name 'snap.*')" ''
	done
}

@test "a FIFO without a reader does not hold up a tool that is told to stop" {
	fabric_up <(fat_tree 4 1)
	mkfifo fifo
	TIME_LIMIT=20 run -3 on_standin STANDIN_FAULTS='nth=20 sigint' ibsweep --save fifo
	run -124 timeout -k 20 1 ibsweep --save fifo
}
