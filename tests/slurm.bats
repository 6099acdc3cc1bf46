#!/usr/bin/env bats
# Lists of hosts and topology.conf, beside Slurm's own programs.

load lib/helper
load lib/hosts
load lib/slurm

switches() { grep -v '^#'; }

@test "a list has the hosts that scontrol finds in it, and is refused where scontrol refuses it" {
	local list folded
	need_slurm
	rails 1 4 2 >pod.topo
	for list in 'n[1-3,5]' 'n[08-11]' 'n[099-100],n9,n09' 'r[1-2]n[9-10]' 'a b,,c1' 'n[1-2],n[2-3]x[7]' \
		'n[1-003]' 'n[0-1,00-01,000]' '[8-12]'; do
		# None of them is on this fabric, so the finding has them all, folded.
		folded=$(ibaudit --from pod.topo --hosts "$list" --json | jq -r '.findings[0].message | split(" ")[0]')
		assert_equal "$(scontrol show hostnames "$folded" | sort)" "$(scontrol show hostnames "$list" | sort -u)"
	done
	for list in 'n[1-2]-ib' 'n[3-1]' 'n[1-70000]' 'n[a-b]'; do
		assert_equal "$(scontrol show hostnames "$list" 2>/dev/null)" ""
		run -3 ibaudit --from pod.topo --hosts "$list"
		assert_contains "$output" "list of hosts"
	done
}

@test "topology.conf has each host once, under one switch for all its rails" {
	# gpu02 has lost a rail, and the only cable of gpu08's second adapter leads to the other unit.
	rails 2 4 3 | without 'gpu02 mlx5_1' | sed 's/gpu04 mlx5_2/gpu08 mlx5_7/; s/gpu01 /gpu01.site /' >pod.topo
	run -0 ibsweep --from pod.topo --format slurm
	assert_equal "$(switches <<<"$output")" "SwitchName=leaf01 Nodes=gpu[01-04]
SwitchName=leaf04 Nodes=gpu[05-08]
SwitchName=top Switches=leaf[01,04]"
	run -0 ibsweep --from pod.topo --format slurm --hosts 'gpu[03,05-06]'
	assert_contains "$output" $'Nodes=gpu03\nSwitchName=leaf04 Nodes=gpu[05-06]\nSwitchName=top'
}

@test "a host that cannot be placed is named, and the status is 3" {
	rails 1 4 1 | sed 's/gpu03 mlx5_0/localhost mlx5_0/; s/gpu04 /a,b=c /' >pod.topo
	run -3 --separate-stderr ibsweep --from pod.topo --format slurm
	assert_equal "$(switches <<<"$output")" "SwitchName=leaf01 Nodes=gpu[01-02]"
	# shellcheck disable=SC2154
	assert_contains "$stderr" "localhost mlx5_0 at leaf01/3 (1/2/1) cannot be placed"
	assert_contains "$output" "# Incomplete: a,b=c mlx5_0 at"
}

@test "slurmctld accepts topology.conf" {
	need_slurm
	need_own_network
	rails 3 4 2 | sed 's/MF0;leaf0[13]:MQM9700.U1/Quantum-2 Mellanox Technologies/' |
		ibsweep --from - --format slurm >topology.conf
	printf '%s\n' TopologyPlugin=topology/tree 'NodeName=gpu[01-12] NodeAddr=127.0.0.[1-12]' \
		'PartitionName=all Nodes=ALL' >>slurm.conf
	run -0 --separate-stderr with_slurmctld scontrol show topology
	assert_equal "$(grep -o 'Level=. \|Nodes=[^ ]*' <<<"$output" | paste -d '' - - | sort)" "Level=0 Nodes=gpu[01-04]
Level=0 Nodes=gpu[05-08]
Level=0 Nodes=gpu[09-12]
Level=1 Nodes=gpu[01-12]"
	run -1 grep -iE '(error|fatal|warning).*(topo|switch)' slurmctld.log
}
