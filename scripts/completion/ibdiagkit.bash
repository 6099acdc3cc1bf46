# bash completion for the tools of ibdiagkit. Every word comes from the tool itself, so this file
# knows no option, operation, speed, set or rule by name.

# _ibdiagkit_values TOOL WORD: what may follow that option or operation.
_ibdiagkit_values() {
	case $2 in
	speed | width) "$1" --help | sed -n "s/^${2^}s: //p" | tr -d , ;;
	--expect) "$1" --help | sed -n 's/^Speeds: //p' | tr -d , | sed 's/[^ ]*/4x&/g' ;;
	--decode) "$1" --list | awk '/^[a-z]/ { print $1 "=" }' ;;
	--list) "$1" --list | awk '/^[a-z]/ && $2 ~ /^[0-9]/ { print $1 }' ;;
	--has | --lacks | --explain) "$1" --list -v | awk '/^[0-9]/ { print $2 }' ;;
	--rule | --skip) "$1" --list-rules | awk 'NR > 1 { print $1 }' ;;
	--format) "$1" --help | sed -n 's/^ *--format FORMAT *//p' | sed 's/,//g; s/ or / /' ;;
	-C | --Ca | --device) ls /sys/class/infiniband ;;
	*) return 1 ;;
	esac 2>/dev/null
}

_ibdiagkit() {
	local tool=$1 word=$2 previous=$3 help words
	help=$("$tool" --help -v 2>/dev/null) || return
	# bash splits "--format=dot" into three words.
	[[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
	if [[ $word == -* ]]; then
		words=$(sed -n 's/^  \(-., \|    \)\(--[A-Za-z_-]*\).*/\2/p' <<<"$help")
	elif words=$(_ibdiagkit_values "$tool" "$previous"); then
		[[ $previous != --decode ]] || compopt -o nospace 2>/dev/null
	elif [[ $previous == -* ]] && grep -qE -- "(  |, )$previous(, [^ ]*)? (FILE|PATH) " <<<"$help"; then
		compopt -o default 2>/dev/null
	else
		[[ ${help%%$'\n'*} != *'[FILE...]' ]] || compopt -o default 2>/dev/null
		words=$(sed -n '/^Operations:/,/^$/s/^  \([a-z0-9]*\) .*/\1/p' <<<"$help")
	fi
	# In a list such as HDR,NDR only the last member is completed.
	mapfile -t COMPREPLY < <(compgen -P "${word%"${word##*,}"}" -W "$words" -- "${word##*,}")
}

complete -F _ibdiagkit ibaudit ibcables ibcapdump ibcounters ibinfo ibpath ibportstate ibsweep
# bash-completion loads this file under the tool's own name, which may have a prefix.
[[ ${BASH_SOURCE[0]} == *.bash ]] || complete -F _ibdiagkit "${BASH_SOURCE[0]##*/}"
