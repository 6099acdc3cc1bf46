#!/usr/bin/env bats
# ibaudit --format html, as headless Chromium renders it.

load lib/helper

EXAMPLE=$SOURCE_DIR/tests/fabrics/example.snap

# page STATUS OPTION...: writes page.html.
page() { run "-$1" ibaudit --format html --output page.html "${@:2}"; }

# render [FRAGMENT]: writes the page's body to "dom", without the data and the script.
render() {
	local browser options=()
	browser=$(command -v chromium || command -v chromium-browser) || skip "Chromium is not installed"
	# Chromium's sandbox does not start as root.
	((EUID)) || options+=(--no-sandbox)
	env -u LD_PRELOAD HOME="$BATS_FILE_TMPDIR" timeout 120 "$browser" --headless "${options[@]}" \
		--disable-gpu --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
		--user-data-dir="$PWD/profile" --window-size=1280,900 --enable-logging=stderr \
		--dump-dom "file://$PWD/page.html#${1:-}" >whole 2>browser.log 3>&-
	# A script's error, or anything that the page's policy had to block.
	assert_equal "$(grep -a ':CONSOLE' browser.log)" ""
	body <whole >dom
}

body() { sed -n '/^<body>/,/^<div id="tip"/p'; }
text() { sed 's/<[^>]*>//g; s/&lt;/</g; s/&gt;/>/g; s/&quot;/"/g; s/&amp;/\&/g'; }

# each TAG [START]: those elements whose attributes start so, one a line. They must not nest.
each() { grep -oP "<$1\\b ?${2:-}[^>]*>.*?</$1>" dom || true; }

verdict() { each h1 | text; }
places() { each p 'class="message"' | text | sed 's/: .*//'; }
panels() { each span 'class="name"' | text | paste -sd' '; }
captions() { each text 'class="caption"' | text | paste -sd' '; }

# marked CLASS: "severity label" for each such part of the picture that has a finding.
marked() { each a "class=\"$1 \\w" | sed -E 's/^<a class="\w+ (\w+)"[^>]* aria-label="([^",]*).*/\1 \2/'; }

# sockets NODE: "number classes symbol" for each port on its panel.
sockets() {
	each a "class=\"port [^>]*#node=$1&amp;" | sed -E 's/^<a class="port ([^"]*)"[^>]*>([0-9]+)<b>(.*)<\/b>.*/\2 \1 \3/; s/ $//'
}

# without PATTERN: a topology less the records and links of those nodes.
without() {
	awk -v gone="$1" 'BEGIN { RS = ""; ORS = "\n\n" } $0 !~ "\n(Switch|Ca)[^\n]*(" gone ")"' | grep -vE "$1"
}

@test "the example has its verdict, findings, marked links and panels" {
	page 2 --from "$EXAMPLE" --skip topo
	render 'node=leaf-02&port=13'
	assert_equal "$(verdict)" "$(ibaudit --from "$EXAMPLE" --skip topo | tail -n 1)"
	assert_contains "$(each p 'id="scope"')" "Checked 6 switches, 24 adapters, 39 links"
	assert_contains "$(each p 'id="skipped"')" counter.errors
	assert_equal "$(each p 'class="(message|advice)"' | text)" \
		"$(ibaudit --from "$EXAMPLE" --skip topo --json | jq -r '.findings[] | .message, .advice')"
	assert_equal "$(captions)" "Leaves4 Spines2 Hosts24"
	assert_equal "$(marked bundle)" "critical leaf-02 - spine-01"
	assert_equal "$(marked hosts | paste -sd,)" \
		"info hosts of leaf-01,critical hosts of leaf-03,warning hosts of leaf-04"
	assert_equal "$(marked switch | wc -l)" 5
	assert_equal "$(panels)" "leaf-02 leaf-03 spine-01 leaf-04 leaf-01 spine-02"
	assert_equal "$(sockets leaf-04 | sed -n '2,3p;8p;16p' | paste -sd,)" \
		"2 up,3 up warning !,8 down,16 disabled warning !"
	assert_contains "$(sockets leaf-02)" "13 up critical current ×"
	assert_contains "$(text <dom)" "leaf-02/13: Active, 4X HDR (200 Gb/s)Linked to spine-01/3"
}

@test "findings are searched and filtered, and ignored ones are kept apart" {
	echo 'link.capped, leaf-04, 3, an old cable' >accepted
	page 2 --from "$EXAMPLE" --ignore accepted
	render 'search=GPU+hdr&severity=critical,warning'
	assert_equal "$(places)" "leaf-04/3 - gpu03 mlx5_2/1"
	assert_contains "$(grep 'id="ignored-list"' dom | text)" "Ignored: an old cable"
	assert_contains "$(each p 'id="matches"')" "Showing 1 of "
	assert_contains "$(sockets leaf-04)" $'\n3 up\n'
}

@test "the verdict and the first findings need no script, and nothing needs the network" {
	fat_tree 8 2 >topology
	page 2 --from topology --expect 4xNDR
	body <page.html >dom
	assert_contains "$(verdict)" "CRITICAL: 96 critical"
	assert_equal "$(each li | grep -c 'expected 4X NDR.*ibportstate')" 20
	assert_equal "$(each p 'class="more"' | text)" "and 76 more"
	assert_contains "$(grep Content-Security-Policy page.html)" "default-src 'none'; script-src 'sha256-"
	assert_equal "$(grep -oE '[a-z]+://[^" ]*|(src|href)="[^#]|url\(|@import' page.html)" http://www.w3.org/2000/svg
}

@test "a failed audit says UNKNOWN, and why" {
	page 3 --from '<b>missing'
	render
	assert_equal "$(verdict)" "UNKNOWN: <b>missing: No such file or directory"
	assert_contains "$(<dom)" '<main hidden="">'
}

@test "awkward names stay text, even without the page's policy" {
	local name names=('<script>console.log(1)</script>' '</script><img src=x onerror=console.log(2)>'
		'<!--<script>' $'"\'&amp;{{data}}\\' $'\x01\x7f\xff\xe2\x80\xae')
	LC_ALL=C awk 'BEGIN { for (i = 1; i < ARGC; i++) name[i] = ARGV[i]; ARGC = 1; split("leaf-01 leaf-02 leaf-03 leaf-04 spine-01", old) }
		{ for (i in old) if (at = index($0, "\"" old[i] "\"")) $0 = substr($0, 1, at) name[i] substr($0, at + 1 + length(old[i])) } 1' \
		"${names[@]}" <"$SOURCE_DIR/examples/fabric.topo" >topology
	names[4]='\x01\x7f\xff\xe2\x80\xae'
	page 2 --from topology --expect 4xXDR
	assert_equal "$(body <page.html | grep -cE '<(script|img|!--)')" 0
	assert_contains "$(body <page.html | text)" "${names[2]}/1 - gpu"
	sed -i /Content-Security-Policy/d page.html
	render 'search=onerror'
	for name in "${names[@]}"; do
		each span 'class="name"' | text | grep -qxF -- "$name" || fail "no panel for $name in: $(panels)"
	done
	assert_contains "$(places)" "${names[1]}/1 - gpu"
	assert_equal "$(sed 's/="[^"]*"//g' dom | grep -cE '<(script|img|!--)')" 0
}

@test "what a baseline had and the fabric has lost is marked where it was" {
	fat_tree 8 2 >before
	# A leaf with its hosts; all the hosts of another; and one trunk.
	without 'leaf-01-02|node0002[4-7]|node0000[0-3]' <before |
		grep -vE '^\[5\].*\[2\].*"spine-00-00"|^\[2\].*\[5\].*"leaf-00-01"' >after
	page 2 --from after --baseline before
	render 'picture=&node=core-00-00'
	assert_contains "$(each p 'class="message"' | text)" leaf-01-02
	assert_equal "$(captions)" "Leaves7 Spines8 Cores4 Hosts24"
	assert_equal "$(marked bundle)" "critical leaf-00-01 - spine-00-00"
	assert_contains "$(sockets leaf-00-01)" "5 absent critical ×"
	assert_contains "$(grep 'id="picture-detail"' dom | text)" "To switches: 8 × 4X HDR"
}

@test "ports that lead to a silent switch are not shown as healthy" {
	example_up
	run -2 on_standin STANDIN_FAULTS='guid=0x0002c90300a001b0 drop' ibaudit --interval 0 --format html --output page.html
	render
	assert_contains "$(verdict)" "the audit is incomplete"
	assert_equal "$(sockets spine-02 | grep silent | paste -sd,)" "5 silent unknown ?,6 silent unknown ?"
	assert_contains "$(marked switch)" "unknown spine-02"
}

@test "with no switch, the adapters have the panels" {
	page 2 --local --from "$SOURCE_DIR/tests/samples/ibstat.txt"
	render
	assert_contains "$(<dom)" "No switch was seen"
	assert_equal "$(panels | tr ' ' '\n' | sort)" "$(sed -n "s/^CA '\(.*\)'/\1/p" "$SOURCE_DIR/tests/samples/ibstat.txt" | sort)"
}

@test "at 4,096 hosts with every link a finding, little is rendered and any of it can be reached" {
	fat_tree 64 4 >topology
	page 2 --from topology --expect 4xXDR
	render 'finding=12287'
	assert_equal "$(captions)" "Leaves128 Spines128 Cores64 Hosts4,096"
	assert_equal "$(each li 'class="finding current" id="finding-12287"' | wc -l)" 1
	assert_equal "$(marked switch | wc -l)" 320
	(($(grep -o '<[a-z]' dom | wc -l) < 6000))
}
