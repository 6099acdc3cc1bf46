#!/usr/bin/env bats
# What is missing from a file makes an audit incomplete, and blinds only the rules that need it.

load ../lib/helper

# The example as topology text, before and after gpu01's cable is pulled from leaf-01.
before_and_after() {
	example_up
	on_standin ibsweep --format ibnetdiscover >before
	fabric_console Unlink '"H-0002c90300b00030"'
	on_standin ibsweep --format ibnetdiscover >after
}

count_lost() { json '[.findings[] | select(.rule == "change.lost")] | length'; }

@test "another program's complaint hides no lost link, in a snapshot either" {
	before_and_after
	echo 'ssh: connect to host gpu07 port 22: Connection timed out' >>after
	run -3 ibsweep --from after --save after.snap
	for file in after after.snap; do
		run -2 ibaudit --from "$file" --baseline before --json
		assert_equal "$(count_lost) $(json .complete)" "1 false"
	done
}

@test "a link's line that cannot be read casts doubt on its own node alone" {
	before_and_after
	sed -E '/^\[.*"gpu12 mlx5_2"/s/lid [0-9]+/lid ?/' after >damaged
	run -1 cmp -s after damaged
	run -2 ibaudit --from damaged --baseline before --json
	assert_equal "$(count_lost) $(json .complete)" "1 false"
	# With both of its lines unreadable, a link is unknown and not lost.
	sed -E '/^\[.*"gpu12 mlx5_2"/s/lid [0-9]+/lid ?/; /^Ca.*"gpu12 mlx5_2"/{n; s/lid [0-9]+/lid ?/}' \
		before >damaged
	run ibaudit --from damaged --baseline before --json
	assert_equal "$(count_lost) $(json .complete)" "0 false"
}

@test "the name of a file's folder does not decide whether its failure counts" {
	mkdir mlx5_1
	cat "$SOURCE_DIR/tests/samples/ibstat.txt" - >mlx5_1/ibstat.txt \
		<<<"ibpanic: [1234] main: stat of IB device 'mlx5_9' failed"
	run ibaudit --from mlx5_1/ibstat.txt --device mlx5_0 --json
	assert_equal "$(json .complete)" false
}

@test "a snapshot that is saved again keeps the attributes of a later version" {
	jq -c 'if .node == 0 then .Later = "00ff" | .ports[0].LaterToo = { failed: "x" } else . end' \
		"$SOURCE_DIR/tests/fabrics/example.snap" >later.snap
	run -0 ibsweep --from later.snap --save again.snap
	assert_equal "$(jq -c 'select(.node == 0) | [.Later, .ports[0].LaterToo]' again.snap)" \
		'["00ff",{"failed":"x"}]'
}
