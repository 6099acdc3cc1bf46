#!/usr/bin/env bats
# The example fabric: what scripts/simulate plants, and the snapshots that scripts/demo reads.

load lib/helper
load lib/example.sh

EXAMPLES=$SOURCE_DIR/examples

# Each finding's rule, with its first port. A route lists its ports from where it starts.
places() { json '.findings[] | "\(.rule) \(.ports[0] | "\(.name)/\(.port)")"' | sort; }

@test "a deep audit finds each planted fault, live and in the snapshot" {
	local planted
	planted=$(
		sort <<-END
			cable.light leaf-04/4
			counter.history leaf-02/5
			host.adapters gpu08 mlx5_0/1
			link.capped leaf-04/3
			link.disabled leaf-04/16
			link.mismatched leaf-01/5
			link.trained-low leaf-02/13
			link.trained-low leaf-03/7
			node.firmware gpu06 mlx5_0/1
			phy.symbol-ber leaf-01/15
			pkey.isolated gpu11 mlx5_0/1
			route.unreachable gpu01 mlx5_2/1
		END
	)
	run -2 --separate-stderr ibaudit --from "$EXAMPLES/fabric.snap" --json
	assert_equal "$(places)" "$planted"
	faulty_example_up
	run -2 --separate-stderr on_standin ibaudit --deep --json
	assert_equal "$(places)" "$planted"
	run -2 on_standin ibpath gpu02 gpu09
	run -0 on_standin ibpath gpu01 gpu12
}

@test "the baseline is healthy, and with it no rule is left out" {
	run -0 ibaudit --from "$EXAMPLES/baseline.snap"
	run -2 --separate-stderr ibaudit --from "$EXAMPLES/fabric.snap" \
		--baseline "$EXAMPLES/baseline.snap" --json
	assert_equal "$(json '[.complete, .skipped, .not_examined]')" '[true,[],[]]'
	healthy_example_up
	run -0 on_standin ibaudit --deep
}
