#!/usr/bin/env bats
# What differs between hosts.

load helper

@test "a node is drained though its check hangs in the kernel and cannot be killed" {
	managed_tree_up
	run -0 as_root ibdiagkit-health
	vm_unmanage
	mkdir mocks
	cat >mocks/scontrol <<-'END'
		#!/bin/sh
		if [ "$1" = show ]; then echo '   State=IDLE'; else echo "$*" >told; fi
	END
	# The real limits are kept on record, and shortened.
	cat >mocks/timeout <<-'END'
		#!/bin/sh
		echo "$(($2 + $3))" >>seconds
		shift 3
		exec /usr/bin/timeout -k 1 2 "$@"
	END
	chmod +x mocks/*
	in_vm fabric_signal_bridge STOP
	run -3 as_root "PATH=$PWD/mocks:/run/tools:/run/scripts:/usr/bin:/bin" ibdiagkit-health --drain
	assert_contains "$(<told)" "NodeName=node00000 State=DRAIN Reason=ibdiagkit: UNKNOWN: "
	assert_contains "$(as_root sh -c 'cat /proc/[0-9]*/stat')" "(ibaudit) D"
	(($(paste -sd+ seconds) <= 35))
	in_vm fabric_signal_bridge CONT
}

@test "with a tenant's P_Key first, counters are still read, where perfquery gets no answer" {
	managed_tree_up FULL_KEY_INDEX=1
	assert_equal "$(as_user cat /sys/class/infiniband/vhca_0/ports/1/pkeys/0)" 0x8001
	run ! as_root perfquery -t 100 16 1
	run -0 as_root ibcounters 16 1
}
