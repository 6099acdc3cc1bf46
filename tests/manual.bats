#!/usr/bin/env bats
# The help, the man pages, the completions and the README say the same as the tools do.

load lib/helper

TOOLS=(ibaudit ibcables ibcapdump ibcounters ibinfo ibpath ibportstate ibsweep)
COMPLETION=$SOURCE_DIR/scripts/completion

# help_options TOOL [HEADING]
help_options() {
	"$1" --help -v | sed -n "/^${2:-.*[Oo]ptions}:/,/^\$/p" | grep -oE '^  (-., |    )--[A-Za-z_-]+' |
		sed 's/.* //' | sort
}

page_options() { grep '^\.It Fl' "$SOURCE_DIR/man/$1" | grep -oE 'Fl -[A-Za-z_-]+' | sed 's/Fl /-/' | sort -u; }

# by_bash WORD...: the completions of the last word.
by_bash() {
	# shellcheck disable=SC2016
	bash -c 'source "$1"; shift; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
		_ibdiagkit "$1" "${@: -1}" "${@: -2:1}"; printf "%s\n" "${COMPREPLY[@]}"' \
		- "$COMPLETION/ibdiagkit.bash" "$@" | sort
}

# zsh's own functions need a terminal, so these stand in for them and print what is offered.
by_zsh() {
	# shellcheck disable=SC2016
	zsh -fc 'compset() { :; }; _files() { print FILES; }; _describe() { print -l -- ${${(P)2}%%:*}; }
		compadd() { print -l -- ${argv[${argv[(i)--]}+1,-1]}; }
		file=$1; shift; words=("$@") CURRENT=$# PREFIX=$argv[-1]; () { source $file; }' \
		- "$COMPLETION/_ibdiagkit" "$@" | sed 's/=$//' | sort
}

check_values() {
	local by=$1
	assert_equal "$($by ibportstate leaf-03 7 '' | wc -l)" 21
	assert_contains "$($by ibportstate leaf-03 7 '')" mkeylease
	assert_equal "$($by ibportstate leaf-03 7 speed '' | xargs)" "DDR EDR FDR FDR10 HDR NDR QDR SDR XDR"
	assert_contains "$($by ibportstate leaf-03 7 width '')" 12X
	assert_contains "$($by ibaudit --expect '')" 4xNDR
	assert_contains "$($by ibaudit --skip '')" topo.uplinks
	assert_equal "$($by ibaudit --format '' | xargs)" "csv html prometheus text"
	assert_contains "$($by ibcapdump --decode '')" mlx5-cqe-comp
	assert_contains "$($by ibcapdump --decode '')" portinfo
	assert_contains "$($by ibcapdump --has '')" IsLinkSpeedXDRSupported
}

@test "help and man pages name the same options" {
	for tool in "${TOOLS[@]}"; do
		assert_equal "$(page_options "$tool.1")" "$(help_options "$tool" Options)"
		assert_equal "$(page_options ibdiagkit.7)" "$(help_options "$tool" 'Shared options')"
	done
}

@test "the help starts with examples and the tool's own options, and is short about the shared ones" {
	for tool in "${TOOLS[@]}"; do
		run -0 "$tool" --help
		assert_equal "$(grep -E '^[A-Z][a-z ]*:$' <<<"$output" | head -n 2 | xargs)" "Examples: Options:"
		assert_equal "$(grep -c -e --m_key <<<"$output")" 0
		assert_contains "$output" "'$tool --help -v' lists all the shared options"
	done
}

@test "the man pages name every operation and every rule" {
	for operation in $(by_bash ibportstate 3 1 ''); do
		grep -qE "^\.It Cm (.* )?$operation( |\$)" "$SOURCE_DIR/man/ibportstate.1" || fail "$operation"
	done
	assert_equal "$(grep '^\.It' "$SOURCE_DIR/man/ibaudit.1" |
		grep -oE '\b(sweep|ibdiagnet|node|host|sm|id|change|plan|link|topo|route|pkey|counter|phy|cable)\.[a-z-]+' | sort -u)" \
		"$(ibaudit --list-rules --json | jq -r '.rules[].rule' | sort)"
}

@test "bash completes options, operations, speeds, sets and rules" {
	for tool in "${TOOLS[@]}"; do
		assert_equal "$(by_bash "$tool" --)" "$(help_options "$tool")"
	done
	check_values by_bash
	assert_equal "$(by_bash ibportstate 3 1 speed HDR,N)" HDR,NDR
	assert_equal "$(by_bash ibsweep --format = "do")" dot
}

@test "zsh completes the same" {
	command -v zsh >/dev/null || skip "zsh is not installed"
	for tool in "${TOOLS[@]}"; do
		assert_equal "$(by_zsh "$tool" --)" "$(help_options "$tool")"
	done
	check_values by_zsh
	assert_equal "$(by_zsh ibaudit --baseline '')" FILES
}

@test "the README shows what its command prints" {
	local shown
	# shellcheck disable=SC2016
	shown=$(sed -n '/^```console/,/^```$/p' "$SOURCE_DIR/README.md" | sed '1d;$d')
	cd "$SOURCE_DIR"
	run -2 bash -c "$(sed -n '1s/^\$ //p' <<<"$shown")"
	assert_equal "$output" "$(sed 1d <<<"$shown")"
}

@test "the README's examples run on the example fabric" {
	local examples example
	# shellcheck disable=SC2016
	mapfile -t examples < <(sed -nE 's/^\| `ib[a-z]+` \|.*\| `(ib[^`]*)` \|$/\1/p' "$SOURCE_DIR/README.md")
	assert_equal "${#examples[@]}" "${#TOOLS[@]}"
	example_up
	for example in "${examples[@]}"; do
		run on_standin bash -c "$example"
		# The example fabric has faults, which the audit is to find.
		assert_equal "$example: $status" "$example: $([[ $example == ibaudit* ]] && echo 2 || echo 0)"
	done
}

@test "the version is the same in every file that gives it" {
	local version
	version=$(ibinfo --version | sed 's/.* //')
	assert_contains "$(head -n 1 "$SOURCE_DIR/debian/changelog")" "($version)"
	assert_contains "$(grep -m1 '^Version:' "$SOURCE_DIR/scripts/ibdiagkit.spec")" " $version"
	assert_equal "$(grep -m1 '^## ' "$SOURCE_DIR/CHANGELOG.md")" "## $version"
}

@test "an unknown option and an ambiguous abbreviation get different messages" {
	run -3 ibaudit --nonsense=0x1234
	assert_equal "$output" "ibaudit: there is no option --nonsense; see --help"
	run -3 ibaudit --b
	assert_equal "$output" "ibaudit: --b is ambiguous; it could mean --baseline or --brief"
}
