# shellcheck shell=bash
# Every .bats file here starts with "load helper". The cases run on the host, and send commands to
# the VM that scripts/test-kernel has booted. docs/testing.md describes each function.

# shellcheck source=tests/lib/helper.bash
source "${BASH_SOURCE[0]%/*}/../lib/helper.bash"
: "${VM_DIR:?run these cases with scripts/test-kernel}"

setup() { test_begin && chmod 777 .; }
teardown() { :; }

# await_answer NAME: prints the status of that request. A VM that has hung is ended.
await_answer() {
	local text='' part end=$((SECONDS + 600))
	until [[ $text =~ $1\ ([0-9]+)\; ]]; do
		((SECONDS < end)) || kill -KILL "$VM_PID"
		kill -0 "$VM_PID" 2>/dev/null || return
		if IFS= read -rt 1 part <>"$VM_DIR/serial.out"; then text+="$part;"; else text+=$part; fi
	done
	echo "${BASH_REMATCH[1]}"
}

# in_vm WORD...: runs a command or a function of vm/guest.sh in the VM's shell, in this folder.
in_vm() {
	local request status
	request=$(mktemp "$VM_DIR/request-XXXXXXXX")
	echo "cd ${PWD@Q} && ${*@Q}" >"$request"
	echo "${request##*/}" 1<>"$VM_DIR/serial.in"
	status=$(await_answer "${request##*/}") || fail "the VM did not answer: $*" || return 99
	cat "$request.out"
	cat "$request.err" >&2
	return "$status"
}

# as_root [NAME=VALUE...] COMMAND...
as_root() { in_vm timeout -k 1 60 env IBDIAGKIT_JOURNAL=journal.jsonl "$@"; }

as_user() { as_root setpriv --reuid=65534 --regid=65534 --clear-groups env "$@"; }

vm_up() { in_vm fabric_up "$@"; }
vm_manage() { in_vm fabric_manage "$@"; }
vm_unmanage() { in_vm fabric_unmanage; }
vm_console() { in_vm fabric_console "$@"; }

# mads_sent NODE: how many MADs that node's adapter has put on the wire.
mads_sent() { in_vm cat "/run/sent.$1"; }

# tree_up [NAME=VALUE...]: a fat tree of 10 switches, 8 hosts and 24 links, with no subnet manager
# yet. vhca_0 is node00000, on port 1 of leaf-00-00, and vhca_1 is node00002, on leaf-00-01.
tree_up() {
	fat_tree 4 2 HDR >tree.topo
	vm_up "$@" tree.topo "$NODE0" "$NODE2"
}

# The same with OpenSM on vhca_1.
managed_tree_up() { tree_up "$@" && vm_manage vhca_1; }

# ibsim's names. The far leaf is leaf-01-01, with LID 16 and the route 0,1,3,3,3,2; node00006 is
# on its port 1.
# shellcheck disable=SC2034
NODE0=H-0002c90400000000 NODE2=H-0002c90400000020 FAR_LEAF=S-0002c903000000f0 FAR_ROUTE=0,1,3,3,3,2

rules() { json '[.findings[].rule] | unique | join(" ")'; }
