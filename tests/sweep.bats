#!/usr/bin/env bats
# ibsweep on a sound fabric, beside ibnetdiscover. sweep-faults.bats has the rest.

load lib/helper

# The lines, without comments, order or the amount of blank space.
normal() { grep -v '^#' | tr -s ' \t' ' ' | sed '/^$/d' | sort; }

# Each line of a topology, after its node's id.
by_node() { awk -v RS= '{ match($0, /"[SHR]-[0-9a-f]*"/); id = substr($0, RSTART, RLENGTH); gsub(/\n/, "\n" id); print }' | normal; }

same_as_ibnetdiscover() {
	on_sim ibnetdiscover >theirs
	on_sim ibsweep --format ibnetdiscover >ours
	diff <(grep -v '^#' theirs | by_node) <(grep -v '^#' ours | by_node)
	# An empty port's fields hold a stale rate, which we do not pass on.
	on_sim ibnetdiscover -p | sed '/ - /!s/ 4x SDR / ?? ??? /' | normal >their-ports
	on_sim ibsweep --format ports | normal | diff their-ports -
	on_sim ibsweep --json >ours.json
	assert_equal "$(jq '.nodes | length' ours.json)" "$(grep -c '^Switch\|^Ca\|^Rt' theirs)"
	assert_equal "$(jq '.links | 2 * length' ours.json)" "$(grep -c '^\[' theirs)"
}

@test "on plain ibsim it finds what ibnetdiscover finds, from a host or from a switch" {
	fat_tree_up 8 2
	same_as_ibnetdiscover
	assert_equal "$(jq -c '[.nodes, .links | length]' ours.json)" '[52,96]'
	SIM_HOST=spine-01-02 same_as_ibnetdiscover
}

@test "so it does with two ports on an adapter, a router, a loop and mixed rates" {
	fabric_up "$SOURCE_DIR/tests/fabrics/mixed.topo"
	fabric_route
	same_as_ibnetdiscover
	assert_equal "$(jq -r '[.nodes[].type] | sort | join(" ")' ours.json)" "ca ca ca router switch switch"
	assert_contains "$(cat ours)" 4xFDR10
}

@test "ibsim loads the topology that it writes, and graphviz the graph" {
	fat_tree_up 4 2
	on_sim ibsweep --format ibnetdiscover >written
	on_sim ibnetdiscover -p | normal >before
	export SIM_HOST='node00000 mlx5_0'
	fabric_up written
	fabric_route
	on_sim ibnetdiscover -p | normal | diff before -
	command -v dot >/dev/null || skip "graphviz is not installed"
	on_sim ibsweep --format dot | dot -Tplain >graph
	assert_equal "$(grep -c ^node graph) $(grep -c ^edge graph)" "$(grep -c '^Switch\|^Ca' written) 24"
}

@test "the table has each link once, in natural order, and the JSON has the fixed keys" {
	example_up
	run -0 --separate-stderr on_standin ibsweep
	assert_equal "${#lines[@]}" 40
	assert_equal "$(xargs <<<"${lines[1]}")" "leaf-01 1 gpu01 mlx5_0 1 4X NDR (400 Gb/s) Active"
	tail -n +2 <<<"$output" | awk '{ print $1, $2 }' | sort -c -k1,1 -k2n
	assert_contains "${stderr?}" "6 switches, 24 adapters, 39 links"
	assert_equal "$(on_standin WIRE_LOSS=0.1 ibsweep --window 1 2>/dev/null)" "$output"
	assert_no_sets

	on_standin ibsweep --json >sweep.json
	assert_equal "$(jq -c '.complete, .unreachable, (.nodes[0] | {guid, name, type})' sweep.json | paste -sd' ')" \
		'true [] {"guid":"0x0002c90300b00010","name":"gpu01 mlx5_0","type":"ca"}'
	assert_equal "$(jq -c '.links[0] | [(.ends[] | .guid, .name, .port), .width, .speed, .gbps]' sweep.json)" \
		'["0x0002c90300a00190","leaf-01",1,"0x0002c90300b00010","gpu01 mlx5_0",1,"4X","NDR",400]'
}

@test "the columns of a long table stay in line" {
	fat_tree 32 6 | sed 's/spine-05-15/a-name-longer-than-the-others/; s/spine-05-14/the-last-and-the-longest-name-of-all/' >topology
	ibsweep --from topology >table
	assert_equal "$(wc -l <table)" $((3 * 6 * 16 * 16 + 1))
	assert_equal "$(awk '{ print index($0, NR == 1 ? "RATE" : "4X HDR") }' table | uniq | wc -l)" 1
}

@test "a snapshot gives the answers that the fabric gave" {
	local command
	example_up
	fabric_ports 'leaf-02 mkey=0x5ec4e7'
	on_standin ibsweep -K -y 0x5ec4e7 --fec --save snapshot
	refute_contains "$(cat snapshot)" 5ec4e7
	# shellcheck disable=SC2086
	for command in ibsweep 'ibsweep --format ports' 'ibsweep --json' 'ibinfo leaf-04' 'ibcapdump --all'; do
		on_standin $command >live 2>&1 || echo "status $?" >>live
		STANDIN_DIR='' $command --from - <snapshot >saved 2>&1 || echo "status $?" >>saved
		# The time differs, and NodeInfo tells by which port it was asked.
		diff -I '^Checked' -I LocalPortNum live saved
	done
	ibsweep --from snapshot --save - | diff snapshot -
	# shellcheck disable=SC2086
	for command in 'ibaudit --json --interval 0' 'ibaudit --json --interval 0 --expect 4xNDR'; do
		on_standin $command >live || true
		STANDIN_DIR='' $command --from snapshot >saved || true
		jq -e '.findings != []' live
		diff <(jq '.status, .complete, .findings' live) <(jq '.status, .complete, .findings' saved)
	done

	# One port is shown with its partitions and counters. The questions themselves count as traffic.
	on_standin ibsweep -K -y 0x5ec4e7 --deep --save deep
	# shellcheck disable=SC2086
	for command in 'ibinfo -v 27 7' 'ibinfo -D 0,1,13 3'; do
		on_standin $command >live
		STANDIN_DIR='' $command --from deep >saved
		[[ -s live ]]
		# The snapshot holds more than -v asks for, but no keys of a port that does not enforce them.
		assert_equal "$(grep -vE 'LocalPortNum|P_Keys|(Data|Pkts): ' live | grep -vxFf saved)" ""
	done
}

@test "a save that fails leaves the old file, and one that works keeps its mode and links" {
	example_up
	mkdir saves
	echo old >saves/snapshot
	chmod 640 saves/snapshot
	ln -s saves/snapshot link
	run -3 on_standin STANDIN_FAULTS=drop ibsweep --save link
	assert_contains "$output" "the local port ibsim0/1 does not answer"
	run -3 bash -c 'ulimit -f 4; exec ibsweep --from - --save link' <"$SOURCE_DIR/tests/fabrics/example.snap"
	assert_contains "$output" "cannot write link: File too large"
	assert_equal "$(cat saves/*)" old
	run -3 on_standin ibsweep --save /dev/full
	run -3 on_standin ibsweep --save nowhere/snapshot
	assert_contains "$output" "cannot write nowhere/snapshot: No such file"

	run -0 --separate-stderr on_standin ibsweep --save link
	assert_equal "$output$(stat -c '%a %n' saves/*)" "640 saves/snapshot"
	assert_equal "$(ibsweep --from saves/snapshot --json | jq '.links | length')" 39
	head -n 20 link >part
	run -3 ibsweep --from part
	assert_contains "$output" "cut off"
}

@test "options that conflict are refused before a sweep" {
	local options
	example_up
	for options in '--format xml' --counters '--json --format dot' '--json --save -' today.snap; do
		# shellcheck disable=SC2086
		run -3 on_standin ibsweep $options
		assert_equal "$options: $(count_requests)" "$options: 0"
	done
}
