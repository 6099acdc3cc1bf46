#!/usr/bin/env bats
# Files from real sites give the values in the INDEX.tsv beside them. They are not ours to ship.

load ../lib/helper

setup() {
	test_begin
	need_real
}

# json TOOL OPTION...: its JSON for $path. Its exit status must fit "complete".
json() {
	local status=0
	"$@" --from "$path" --json >"$1.json" 2>"$1.log" || status=$?
	[[ $status/$(jq .complete "$1.json") =~ ^([012]/true|[23]/false)$ ]] ||
		fail "$path: $1 gave status $status" "$(head -n 3 "$1.log")"
}

# check FOLDER: tests/lib/real.jq has a function of that name, which lists what differs.
check() {
	local file expected path count=0
	while IFS=$'\t' read -r file _ _ _ _ expected; do
		[[ $file == "$1"/* ]] || continue
		path=$REAL/$file
		if [[ $file == *.tar ]]; then
			path=$(mktemp -d -p .)
			tar -xf "$REAL/$file" -C "$path"
		fi
		json ibinfo -v
		json ibsweep
		assert_equal "$file: $(jq -nr -L "$SOURCE_DIR/tests/lib" --arg expected "$expected" \
			"include \"real\"; input + input | $1(\$expected)" ibinfo.json ibsweep.json 2>&1)" \
			"$file: "
		jq -r --arg file "$file" 'select(.complete | not) | $file' ibsweep.json >>incomplete
		count=$((count + 1))
	done <"$REAL/INDEX.tsv"
	((count))
}

# The files that INDEX.tsv describes as partial.
partial() {
	grep "^$1/" "$REAL/INDEX.tsv" |
		grep -E 'peers_without_record|ibpanic|timeout|no port line|one side of each link|-l format|mail quoting' |
		cut -f 1
}

check_with_status() {
	check "$1"
	assert_equal "$(cat incomplete)" "$(partial "$1")"
}

@test "ibnetdiscover" { check_with_status topo; }
@test "iblinkinfo" { check_with_status linkinfo; }
@test "smpquery and ibportstate" { check_with_status portinfo; }
@test "ibstat and ibstatus" { check_with_status ibstat; }
@test "ibv_devinfo" { check_with_status devinfo; }
@test "ibdiagnet2.db_csv" { check_with_status dbcsv; }
@test "a copied sysfs tree" { check_with_status sysfs; }

@test "iblinkinfo's \"Could be\" reaches the audit" {
	local file expected path
	while IFS=$'\t' read -r file _ _ _ _ expected; do
		path=$REAL/$file
		json ibaudit
		assert_contains "$expected" \
			"could_be_links=$(jq '[.findings[] | select(.rule == "link.trained-low")] | length' ibaudit.json) "
	done < <(grep '^linkinfo/' "$REAL/INDEX.tsv")
}

@test "a name map gives each GUID its first name" {
	local file expected guid name
	IFS=$'\t' read -r file _ _ _ _ expected < <(grep '^namemap/' "$REAL/INDEX.tsv")
	awk -F '"' '/^0x/ { guid = $1; gsub(/^0x0*|[ \t]/, "", guid); if (!seen[tolower(guid)]++) print guid, $2 }' \
		"$REAL/$file" >first
	assert_contains "$expected" "distinct_guids=$(wc -l <first) "
	awk '{ print "SW 1 1 0x" $1 " 4x SDR \047\047" }' first >ports
	run --separate-stderr ibsweep --from ports --node-name-map "$REAL/$file" --json
	assert_equal "$(jq -r '.nodes[] | "\(.guid | sub("0x0*"; "")) \(.name)"' <<<"$output" | sort)" \
		"$(while read -r guid name; do echo "${guid,,} $name"; done <first | sort)"
	# shellcheck disable=SC2154
	assert_contains "$stderr" "its first name is used"
}
