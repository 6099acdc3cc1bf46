#!/usr/bin/env bats
# The sweep on a sick fabric, and how gently it treats a sound one. tests/unit/test-sweep.c has
# moving cables and the longest route.
#
# In "fat_tree 4 1", 0,1 is leaf-00-00, its port 3 leads to spine-00-00, and that one's port 2 to
# leaf-00-01.

load lib/helper

small_up() {
	fat_tree 4 1 >topology
	fabric_up topology
	fabric_route
	on_standin ibsweep --format ports >sound
	cp "$STANDIN_LOG" requests
}

# sweep_with FAULTS: sets $status, and leaves the files "ports", "missing" and "snapshot".
sweep_with() {
	status=0
	on_standin STANDIN_FAULTS="$1" ibsweep --format=ports --save snapshot >ports 2>errors || status=$?
	sed -n 's/^ibsweep: incomplete: //p' errors >missing
}

makes_good() {
	sweep_with "$1"
	assert_equal "$1: $status $(<errors)" "$1: 0 "
	assert_equal "$1: $(<ports)" "$1: $(<sound)"
}

# The snapshot loads, and lacks the same things.
check_incomplete() {
	assert_equal "$1: $status" "$1: 3"
	run -3 --separate-stderr ibsweep --from snapshot --format ports
	assert_equal "$output" "$(<ports)"
	assert_equal "${stderr?}" "$(<errors)"
}

# Each port whose far end has that GUID, as the topology gives it.
silent_behind() {
	awk -F'"' -v id="000${1#0x}" '/^(Switch|Ca)/ { name = $4; probes = /^Switch/ || name ~ /00000/ }
		probes && /^\[/ && $2 ~ id { print name "/" substr($1, 2) + 0 ": the link is up, but its far end gave no answer" }' topology | sort
}

name_of() { awk -F'"' -v id="000${1#0x}" '/^(Switch|Ca)/ && $2 ~ id { print $4 }' topology; }

@test "each reply in turn is lost once, and nothing is missed" {
	local n
	small_up
	for ((n = $(wc -l <requests); n > 0; n--)); do
		makes_good "nth=$n drop"
	done
}

@test "each request in turn fails on its route: another is tried, where there is one" {
	local attr mod route guid
	small_up
	# Port 2 of the first leaf is a host, and ports 3 and 4 lead to the rest of the fabric.
	while read -r _ _ _ attr mod _ route guid _; do
		if [[ $route == route=0,1,[34]* && ($attr != attr=0x11 || $(name_of "${guid#*=}") == node*) ]]; then
			makes_good "$attr $mod $route drop"
		elif [[ $route != route=0 ]]; then
			sweep_with "$attr $mod $route drop"
			if ((status)); then check_incomplete "$attr $mod $route"; else diff sound ports; fi
		fi
	done <requests
}

@test "each attribute of each node in turn never answers, and exactly that is unknown" {
	local attr mod guid name port expected
	small_up
	while read -r attr mod guid; do
		name=$(name_of "${guid#*=}") port=$((${mod#*=} & 0xff))
		[[ $name != node* ]] || port=1
		case $attr in
		*10) expected="0x000${guid#*=0x}/$port: NodeDescription: no answer" ;;
		*11) expected=$(silent_behind "${guid#*=}") ;;
		*12) expected="$name/0: SwitchInfo: no answer" ;;
		*15) expected="$name/$port: PortInfo: no answer" ;;
		*20) continue ;; # A subnet manager that is silent hides nothing of the fabric.
		esac
		# Nothing is seen beyond these two.
		[[ $attr$name != *11node00000* ]] || continue
		[[ $attr$name != *11leaf-00-00 ]] || expected=$(grep ^node <<<"$expected")
		sweep_with "$attr $mod $guid drop"
		assert_equal "$attr $mod $name: $(<missing)" "$attr $mod $name: $expected"
		check_incomplete "$attr $mod $name"
	done < <(cut -d' ' -f4,5,8 requests | sort -u)
}

@test "late, repeated, short, busy and redirected replies, EINTR and lost sends are made good" {
	local fault
	small_up
	for fault in late=5 late=100 late=2000 repeat short=24 short=100 busy redirect vanish \
		eintr-poll eintr-read 'patch=17:0xff:0x99'; do
		makes_good "nth=1 $fault"
		makes_good "nth=9 times=3 $fault; nth=30 $fault"
	done
	makes_good repeat
	makes_good 'attr=0x15 late=30'
	makes_good 'attr=0x10 times=9 eintr-poll'
	for fault in late=2200 short=100 busy redirect vanish; do
		sweep_with "attr=0x15 mod=1 guid=0x2c90400000030 $fault"
		assert_equal "$fault $(<missing)" "$fault node00003 mlx5_0/1: PortInfo: no answer"
	done
	sweep_with 'attr=0x15 guid=0x2c90400000030 status=0x1c'
	assert_equal "$(<missing) $(count_requests attr=0x15 guid=0x2c90400000030)" "node00003 mlx5_0/1: PortInfo: rejected 1"
}

@test "a switch may take the 2.1 s that it promises, unless --timeout says otherwise" {
	local slow='guid=0x2c90300000070 late'
	small_up
	makes_good "$slow=600"
	makes_good "$slow=2100"
	makes_good "route=0,1 late=2100; attr=0x10 guid=0x2c90400000030 times=5 drop"
	run -3 on_standin STANDIN_FAULTS="$slow=600" ibsweep --timeout 500
	run -0 on_standin STANDIN_FAULTS="$slow=2500" ibsweep --timeout 3000
}

@test "many silent hosts leave fewer than 128 SMPs open, and no healthy node is called silent" {
	local window
	fabric_up <(fat_tree 16 4) <(echo 'node000[1-9]* mkey=5 protect=2')
	for window in 8 1000; do
		run -3 --separate-stderr on_standin ibsweep --window $window --json
		(($(wire_stat peak) < 128))
		assert_equal "$(json '[.nodes, .unreachable, .missing] | map(length)')" "[$((256 + 80 - 90)),90,90]"
	done
}

@test "a route that the kernel refuses is tried once" {
	fabric_up <(fat_tree 4 1)
	run -3 on_standin ibinfo -e -D 0,2
	assert_equal "$(grep -c 'Invalid argument' <<<"$output")" 1
}

@test "an impossible type, port count or port number in NodeInfo is not believed" {
	local patch
	small_up
	for patch in 66:0xff:0 66:0xff:9 67:0xff:0 67:0xff:255 100:0xff:0 100:0xff:5 100:0xff:255; do
		sweep_with "attr=0x11 guid=0x2c90300000070 patch=$patch"
		assert_equal "$patch $(<missing)" "$patch $(silent_behind 0x2c90300000070)"
		check_incomplete "$patch"
		makes_good "attr=0x11 guid=0x2c90300000070 nth=1 patch=$patch"
	done
	sweep_with 'attr=0x11 guid=0x2c90300000070 patch=67:0xff:6'
	assert_equal "$(paste -sd/ missing)" "leaf-00-01/5: PortInfo: rejected/leaf-00-01/6: PortInfo: rejected"
}

@test "nodes that share a GUID stay apart, and what lies behind each is found" {
	links() { jq -r '.links[].ends | map("\(.name)/\(.port)") | sort | join(" ")' | sort; }
	fat_tree 8 2 >topology
	ibsweep --from topology --json | links >expected
	# Two leaves, two spines of one pod, and two hosts.
	sed -e '/^switchguid=/ { s/2c90300000250/2c903000002d0/g; s/2c90300000200/2c90300000210/g; }' \
		-e 's/^caguid=0x2c90400000090/caguid=0x2c90400000120/' topology >twins
	fabric_up twins /dev/null -I
	on_sim ibsweep --save snapshot --json >found
	assert_equal "$(jq -c '[.nodes[].guid] | [length, (unique | length)]' found)" '[52,49]'
	links <found | diff expected -
	ibsweep --from snapshot --json | diff found -
}

@test "Ctrl-C stops the requests, and what is known is saved and marked incomplete" {
	fat_tree_up 8 2
	sweep_with 'nth=200 sigint'
	(($(wire_stat mads) <= 208))
	assert_equal "$(<missing)" "the sweep did not finish: interrupted"
	check_incomplete interrupted
	assert_contains "$output" "'leaf-00-00' - 'node00001 mlx5_0'"
	run -3 on_standin STANDIN_FAULTS='nth=200 sigint' ibaudit
	# It does not wait for a silent node's time-outs.
	run -3 on_standin STANDIN_FAULTS='route=0,1 drop; route=0,1 nth=2 sigint' ibsweep -t 60000
	assert_equal "$(count_requests route=0,1)" 2
	run -3 on_standin STANDIN_FAULTS='nth=50 sigint' ibinfo -G 0x0002c904000001f1
	assert_contains "$output" interrupted
}

@test "an interrupted or isolated sweep is saved beside a snapshot that is whole" {
	local fault
	fat_tree_up 4 1
	run -3 on_standin STANDIN_FAULTS='nth=9 sigint' ibsweep --save base
	run -3 on_standin STANDIN_FAULTS='nth=20 sigint' ibsweep --save base
	[[ -s base && ! -e base.incomplete ]]
	ibsweep --save base
	cp base whole
	for fault in 'nth=9 sigint' 'class=4 nth=2 sigint' ''; do
		[[ -n $fault ]] || fabric_ports 'leaf-00-00/1 cable=none'
		run -3 on_standin STANDIN_FAULTS="$fault" ibsweep --save base --counters
		assert_contains "$output" "saved as base.incomplete"
		cmp base whole
		run -3 ibsweep --from base.incomplete
		assert_contains "$output" "incomplete: the "
		rm base.incomplete
	done
}

@test "a subnet manager that is busy is waited for, and is not called dead" {
	fat_tree_up 4 1
	run -0 on_standin STANDIN_FAULTS='attr=0x20 late=6000' ibaudit --interval 0
	run -3 on_standin STANDIN_FAULTS='attr=0x20 drop' ibaudit --interval 0
	assert_contains "$output" "may be busy"
	refute_contains "$output" restart
}

@test "a sound fabric gets 8 SMPs at a time, 2 for a node, and one a switch more than ibnetdiscover sends" {
	local theirs service
	fabric_up <(fat_tree 16 4)
	on_wire ibnetdiscover >/dev/null
	theirs=$(wire_stat mads)
	for service in 55 20000; do
		on_wire WIRE_SERVICE_US=$service ibsweep --save snapshot
		assert_equal "$(wire_stat peak) $(wire_stat overruns)" "8 0"
		(($(wire_stat mads) <= theirs + 80))
	done
	# A lone switch is the only node to ask, however wide the window.
	fabric_up <(printf 'switchguid=0x2c90300000010\nSwitch\t64 "S-0002c90300000010"\n')
	on_wire ibsweep --window 32 --save snapshot
	assert_equal "$(wire_stat peak)" 2
}

@test "a fabric that turns slow or busy is not flooded" {
	local sound
	fabric_up <(fat_tree 16 4)
	on_wire ibsweep --save snapshot
	sound=$(wire_stat mads)
	on_wire STANDIN_FAULTS='nth=1000 times=all late=100' ibsweep --save snapshot
	# Until the first late reply comes, late cannot be told from lost.
	(($(wire_stat peak) <= 24 && $(wire_stat mads) <= sound * 102 / 100))
	on_wire STANDIN_FAULTS='nth=1000 times=50 busy' ibsweep --save snapshot
	assert_equal "$(wire_stat peak) $(wire_stat mads)" "8 $((sound + 50))"
	on_wire WIRE_LOSS=0.2 ibsweep --save snapshot
	assert_equal "$(wire_stat overruns) $(grep -c '^{"node"' snapshot)" "0 $(grep -c '^Switch\|^Ca' <(fat_tree 16 4))"
}

@test "a query of one port sweeps only to find a route, and stops at the target" {
	fabric_up <(fat_tree 16 4)
	on_standin ibinfo -G 0x0002c90400000031 >/dev/null
	(($(wire_stat mads) < 100))
	fabric_route
	on_standin ibinfo -D 0,1,9 1 >/dev/null
	(($(wire_stat mads) < 20))
	on_standin ibinfo 256 >/dev/null
	(($(wire_stat mads) < 30))
}
