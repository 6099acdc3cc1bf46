#!/usr/bin/env bats
# docs/guide.md shows what its commands print. To renew the output that it shows, run
#   RENEW_GUIDE=1 bats tests/guide.bats
# and then read the difference, since the text around the output may no longer fit.
#
# In a console block, a line that starts with "$ " is run. One line of "..." in its output stands for
# all but the lines shown before and after it. Each "## " section gets a new faulty example fabric,
# and the line "<!-- healthy fabric -->" changes to the healthy one.

load lib/helper
load lib/example.sh

GUIDE=$SOURCE_DIR/docs/guide.md

# Gives fixed values to the time, the user, the host and the subnet manager's activity count.
steady() {
	local time='[0-9]{4}-[0-9-]{5} [0-9:]{5} UTC'
	sed -E "s/$time/2026-01-05 08:00 UTC/
		s/from [^ ]+ ibsim0/from gpu01 ibsim0/
		s/by [^ ]+ on [^ ]+ at /by root on gpu01 at /
		s/( master +[0-9]+ +)[0-9][0-9 ]{9}/\\1591       /"
}

# abridge SHOWN_LINE...: standard input, with "..." where those lines have it.
abridge() {
	local printed shown=("$@") before after
	mapfile -t printed
	for before in "${!shown[@]}"; do
		after=$(($# - before - 1))
		if [[ ${shown[before]} == ... ]] && ((${#printed[@]} >= $#)); then
			printed=("${printed[@]:0:before}" ... "${printed[@]:${#printed[@]}-after}")
		fi
	done
	((${#printed[@]} == 0)) || printf '%s\n' "${printed[@]}"
}

# replay COMMAND SHOWN_LINE...: "echo $?" gives the status of the command before it.
replay() {
	echo "\$ $1"
	if [[ $1 == 'echo $?' ]]; then
		echo "$last_status"
		return
	fi
	last_status=0
	on_standin bash -c "$1" </dev/null >"$BATS_TEST_TMPDIR/printed" 2>&1 || last_status=$?
	steady <"$BATS_TEST_TMPDIR/printed" | abridge "${@:2}"
}

# replay_block: a console block on standard input, up to its closing fence.
replay_block() {
	local line example=()
	while IFS= read -r line; do
		if [[ $line == '$ '* || $line == '```' ]]; then
			((${#example[@]} == 0)) || replay "${example[@]}"
			example=()
		fi
		[[ $line != '```' ]] || break
		example+=("${line#\$ }")
	done
	echo '```'
}

# start_afresh faulty|healthy: a new fabric, and a folder that holds only the examples.
start_afresh() {
	cd "$(mktemp -d -p "$BATS_TEST_TMPDIR")" || return
	ln -s "$SOURCE_DIR/examples" .
	export IBDIAGKIT_JOURNAL=$PWD/journal.jsonl
	"$1_example_up" </dev/null >&2
}

# replay_guide: the guide on standard input, with the output of today's tools.
replay_guide() {
	local line wanted=faulty
	while IFS= read -r line; do
		printf '%s\n' "$line"
		case $line in
		'## '*) wanted=faulty ;;
		'<!-- healthy fabric -->') wanted=healthy ;;
		'```console')
			[[ -z $wanted ]] || start_afresh "$wanted"
			wanted=
			replay_block
			;;
		esac
	done
}

@test "the guide shows what its commands print" {
	local replayed=$BATS_TEST_TMPDIR/guide.md
	need_opensm
	PATH=$PATH:$SOURCE_DIR/scripts
	replay_guide <"$GUIDE" >"$replayed"
	[[ -z ${RENEW_GUIDE:-} ]] || cp "$replayed" "$GUIDE"
	diff -u "$GUIDE" "$replayed" ||
		fail "If the new output is right, run: RENEW_GUIDE=1 bats tests/guide.bats"
}

@test "the files that the guide names exist" {
	local file files
	files=$(grep -oE '\bexamples/[a-z*.-]*[a-z]' "$GUIDE" && grep -oP '\]\(\K[a-z-]+\.md' "$GUIDE")
	while read -r file; do
		compgen -G "$SOURCE_DIR/$file" || [[ -f $SOURCE_DIR/docs/$file ]] || fail "$file is missing"
	done <<<"$files"
}
