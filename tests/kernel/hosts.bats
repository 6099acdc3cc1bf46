#!/usr/bin/env bats
# Names from OpenSM's NodeRecords, which the kernel joins by RMPP.

load helper
load ../lib/hosts

# 32 hosts with two rails, at HDR, the fastest that ibsim knows.
# vhca_0 is gpu01 mlx5_0, and OpenSM runs on gpu02 mlx5_0.
GPU01=H-0002c90400000010 GPU02=H-0002c90400000030

setup_file() {
	cd "$BATS_FILE_TMPDIR" && rails 4 8 2 | sed s/NDR/HDR/ >pod.topo &&
		vm_up pod.topo "$GPU01" "$GPU02" && vm_manage vhca_1
}

# requests COMMAND...: runs it, and sets "sent" to the MADs that left, acknowledgements included.
requests() {
	sent=$(mads_sent "$GPU01")
	run -0 --separate-stderr as_root "$@"
	sent=$(($(mads_sent "$GPU01") - sent))
	echo "# $*: $sent MADs" >&3
}

@test "an adapter, a host and a job's hosts are found without a sweep" {
	local sweep
	requests ibsweep
	sweep=$sent
	requests ibinfo gpu29 mlx5_1 --json
	assert_equal "$(json '[.ports[] | .name, .peer.port]')" '["gpu29 mlx5_1",5]'
	((sent < 100))
	requests ibinfo gpu29 --json
	assert_equal "$(json '[.ports[].name]')" '["gpu29 mlx5_0","gpu29 mlx5_1"]'
	((sent < 200))
	requests ibaudit --hosts 'gpu[25-32]' --skip counter --json
	assert_equal "$(json '[.status, .complete, .findings]')" '["ok",true,[]]'
	((sent < sweep * 2 / 3))
}

@test "a host that OpenSM does not list is not on the fabric" {
	run -2 --separate-stderr as_root ibaudit --hosts 'gpu[32-33]' --skip counter --json
	assert_equal "$(rules)" host.missing
}
