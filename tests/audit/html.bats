#!/usr/bin/env bats
# ibaudit --format html, as headless Chromium renders it.

load ../lib/helper
load ../lib/browser
load ../lib/cables
load ../lib/routes

setup_file() { browser_up; }
teardown_file() { browser_down; }

EXAMPLE=$SOURCE_DIR/tests/fabrics/example.snap

# page STATUS OPTION...: writes page.html.
page() { run "-$1" ibaudit --format html --output page.html "${@:2}"; }

# The page as it is with no script, and its text.
body() { sed -n '/^<body/,/^<div id="tip"/p' page.html; }
text() { sed 's/<[^>]*>//g; s/&lt;/</g; s/&gt;/>/g; s/&quot;/"/g; s/&amp;/\&/g'; }

places() { all '.message b'; }
panels() { each .name | paste -sd' '; }
captions() { each .caption | paste -sd' '; }
style() { each "$1" "getComputedStyle(e).$2" | head -n 1; }

# The names at the ends of the links that are selected in the picture.
ends() { all .end; }

# marked CLASS: "severity label" for each such part of the picture that has a finding.
marked() {
	all "#picture svg > .$1:is(.critical, .unknown, .warning, .info)" 'e.classList[1] + " " + e.ariaLabel.split(",")[0]'
}

# sockets NODE: "number classes symbol" for each port on its panel.
sockets() {
	each "a.port[href^='#node=$1&']" '[e.firstChild.data, e.className.slice(5), e.lastChild.textContent].join(" ").trim()'
}

# without PATTERN: a topology less the records and links of those nodes.
without() {
	awk -v gone="$1" 'BEGIN { RS = ""; ORS = "\n\n" } $0 !~ "\n(Switch|Ca)[^\n]*(" gone ")"' | grep -vE "$1"
}

@test "the example has its verdict, findings, marked links and panels" {
	page 2 --from "$EXAMPLE" --skip topo
	visit 'node=leaf-02&port=13'
	assert_equal "$(each h1)" "$(ibaudit --from "$EXAMPLE" --skip topo | tail -n 1)"
	assert_contains "$(each '#scope')" "Checked 6 switches, 24 adapters, 39 links"
	assert_contains "$(each '#skipped')" counter.errors
	assert_equal "$(each '.message, .advice')" \
		"$(ibaudit --from "$EXAMPLE" --skip topo --json | jq -r '.findings[] | .message, .advice')"
	assert_equal "$(captions)" "Leaves4 Spines2 Adapters24"
	assert_equal "$(marked bundle)" "critical leaf-02 - spine-01"
	assert_equal "$(marked hosts)" "info adapters of leaf-01|critical adapters of leaf-03|warning adapters of leaf-04"
	assert_equal "$(panels)" "leaf-02 leaf-03 spine-01 leaf-04 leaf-01 spine-02"
	assert_equal "$(sockets leaf-04 | sed -n '2,3p;8p;16p' | paste -sd,)" \
		"2 up,3 up warning !,8 down,16 disabled warning !"
	assert_contains "$(sockets leaf-02)" "13 up critical current ×"
	assert_contains "$(all '#port-detail')" "leaf-02/13: Active, 4X HDR (200 Gb/s)Linked to spine-01/3"
	assert_equal "$(all '#cables, #colour-label' e.hidden)" "true|true"
}

@test "a finding selects its own link, which stays selected and in view on a phone" {
	page 2 --from "$EXAMPLE" --expect 4xXDR --skip topo
	visit 'search=leaf-02/13'
	click '.finding a[href^="#picture"]'
	assert_equal "$(ends)" "leaf-02/13|spine-01/3"
	enter '#search' leaf-02/14
	click '.finding a[href^="#picture"]'
	assert_equal "$(ends) $(each .chosen | wc -l)" "leaf-02/14|spine-01/4 1"
	assert_contains "$(each '#picture-detail p' | head -n 1)" "leaf-02/14 - spine-01/4: "
	on_screen '#picture-detail'
	on_screen '#chosen-ends'
	screen 380 740
	assert_equal "$(ends)" "leaf-02/14|spine-01/4"
	enter '#search' 'gpu12 mlx5_2'
	click '.finding a[href^="#picture"]'
	assert_equal "$(ends)" "leaf-03/7|gpu12 mlx5_2/1"
	on_screen '#picture-detail'
	on_screen '#chosen-ends'
	assert_equal "$(js 'document.documentElement.scrollWidth <= innerWidth')" true
}

@test "a credit loop and a broken route are drawn along their links, in order" {
	local expected
	fabric_up <(torus 5) && route_with
	on_standin ibsweep --deep --save ring.snap
	page 1 --from ring.snap --rule route.credit-loop
	visit picture=0
	expected=$(ibaudit ring.snap --rule route.credit-loop --json |
		jq -r '.findings[0].ports[] | "\(.name)/\(.port)"' | paste -sd'|')
	assert_equal "$(all '#picture-detail li a')" "$expected"
	assert_equal "$(all .hop) $(each .chosen | wc -l) $(each .end | wc -l)" "1|2|3|4|5 5 5"

	plant_route 24 16 16 3
	run -2 on_standin ibaudit --rule route.unreachable --format html --output page.html
	visit picture=0
	assert_equal "$(each '#picture-detail li:last-child a' | paste -sd' ')" "leaf-00-03/3 node00014 mlx5_0/1"
	assert_contains "$(ends)" "node00014 mlx5_0/1"
	# Up from a host to a spine, and down to the wrong host.
	assert_equal "$(all .arrow 'e.getCTM().b < 0 ? "up" : "down"')" "up|up|down|down"
}

@test "one box finds hosts, ports and GUIDs, and exact names come first" {
	local query
	sed 's/gpu01 /gpu1 /' "$SOURCE_DIR/examples/fabric.topo" >topology
	page 2 --from topology --expect 4xXDR
	visit
	assert_equal "$(each 'input[type=search]' e.id)" search
	enter '#search' 'gpu1 mlx5_0'
	assert_equal "$(all '.exact b') $(all '.similar b')" "gpu1 mlx5_0 gpu10 mlx5_0|gpu11 mlx5_0|gpu12 mlx5_0"
	assert_contains "$(each .exact)" "linked to leaf-01/1"
	assert_equal "$(places) $(panels) $(all .sought)" "leaf-01/1 - gpu1 mlx5_0/1 leaf-01 1×"
	for query in 'GPU1=gpu1 mlx5_0|gpu1 mlx5_2' 'leaf-03/2=leaf-03/2' 'leaf-03 2=leaf-03/2' 'lid 27=leaf-03' \
		0x2c90300a001b0=leaf-03 2c90300a001b0/7=leaf-03/7 '0002:c903:00b0:0011=gpu1 mlx5_0/1'; do
		enter '#search' "${query%=*}"
		assert_equal "${query%=*}=$(all '.exact b')" "$query"
	done
	enter '#search' leaf-03/1
	assert_equal "$(each '.message b' | cut -d' ' -f1)" leaf-03/1
}

@test "filters add up, survive Back, and are named on paper; ignored findings are kept apart" {
	echo 'link.capped, leaf-04, 3, an old cable' >accepted
	page 2 --from "$EXAMPLE" --ignore accepted
	visit 'search=GPU+hdr&severity=critical,warning'
	assert_equal "$(places)" "leaf-04/3 - gpu03 mlx5_2/1"
	assert_contains "$(each '#ignored-list')" "Ignored: an old cable"
	assert_contains "$(each '#matches')" 'the search is "GPU hdr", and the severity is critical or warning'
	assert_contains "$(sockets leaf-04)" $'\n3 up\n'
	click '#matches a'
	enter '#rule' link.trained-low
	assert_equal "$(places)" "leaf-02/13 - spine-01/3|leaf-03/7 - gpu12 mlx5_2/1"
	click '.tally[href="#about=leaf-03"]'
	click 'input[value=info]'
	assert_equal "$(places) $(each '#rule' e.value)" "leaf-03/7 - gpu12 mlx5_2/1 "
	back
	assert_equal "$(places)" "leaf-02/13 - spine-01/3|leaf-03/7 - gpu12 mlx5_2/1"
	assert_equal "$(each '#rule' e.value) $(each 'input[value=info]' e.checked)" "link.trained-low true"

	enter '#search' leaf-02
	click '.finding a[href^="#picture"]'
	assert_equal "$(style '.switch:not(.lit)' opacity)" 0.4
	browser_do Emulation.setEmulatedMedia '{"media":"print"}'
	assert_equal "$(style '.switch:not(.lit)' opacity) $(style .bundle strokeOpacity)" "1 1"
	assert_equal "$(all '#matches, .filtered' 'e.innerText.trim()' | sed 's/ of [0-9]*//g')" \
		'Showing 1 findings: the search is "leaf-02", and the rule is link.trained-low.|Showing 1 panels: the search is "leaf-02".'
}

@test "a command is copied by a button, and breaks only between words" {
	page 2 --from "$EXAMPLE"
	visit
	screen 300 600
	js 'addEventListener("copy", () => window.copied = String(getSelection()))'
	click .copy
	assert_equal "$(js copied) $(each .copy.done e.tabIndex)" "ibportstate leaf-02 13 reset --wait 0"
	assert_equal "$(each '.advice code span' 'e.offsetHeight < 25' | sort -u)" true
	page 2 --from "$SOURCE_DIR/examples/fabric.topo" --expect 4xXDR
	visit search=leaf-03/2
	assert_equal "$(all '.advice code')" "ibportstate -G $LEAF3_GUID 2 reset"
}

@test "the plots and the panels point at a sick cable, and its box describes it" {
	cables_up "$SICK serial=SICK123" 'leaf-01/2 rx=-5.5' 'leaf-02/1 module=copper'
	on_standin ibsweep --deep --save deep.snap
	page 2 --from deep.snap --skip topo
	visit
	assert_equal "$(all '#plot-symbol .facts, #plot-light .facts')" \
		"80 link ends, 1 beyond the limit|78 link ends, 1 beyond the limit"
	assert_equal "$(all .limit-name)" "limit 1e-5|limit 1e-12|limit 1e-14|limit -6|limit 4"
	assert_equal "$(all '#plot-symbol .outside, #plot-light :is(.near, .outside)' e.ariaLabel)" \
		"leaf-03/7: 3e-13|leaf-03/7: -9.0 dBm on lane 4|leaf-01/2: -5.5 dBm on lane 1"
	assert_contains "$(all .merged)" "cable.light"
	click '#plot-symbol .outside .column'
	on_screen '#port-detail'
	assert_equal "$(all '.detail thead th')" "leaf-03/7|gpu12 mlx5_2/1"
	assert_contains "$(all '.detail td')" "|SICK123|"
	assert_contains "$(all '.detail td')" "|0.0, 0.0, 0.0, -9.0 dBm (limits -6.0 to 4.0)|"
	enter '#colour' light
	assert_equal "$(panels | cut -d' ' -f1,2)" "leaf-03 leaf-01"
	assert_equal "$(sockets leaf-03 | sed -n 6,8p | paste -sd,)" "6 measured within 0.0,7 measured outside -9.0,8 unmeasured"
	click '#plot-symbol .within .column'
	assert_contains "$(each '#plot-detail')" "79 link ends"
	enter '#search' sick123
	assert_contains "$(all '.exact b')" leaf-03/7
}

@test "an audit that leaves rules or hosts out is not green" {
	page 0 --from "$EXAMPLE" --rule link.loop
	visit
	assert_contains "$(each '#partial')" "Only some of the rules ran"
	assert_contains "$(each '#not-examined')" link.trained-low
	assert_equal "$(style h1 color) $(style a.port.up borderTopColor)" "$(style footer color) $(style footer color)"
	run ibaudit --from "$EXAMPLE" --hosts gpu01 --format html
	assert_contains "$output" '<body class="partial">'
	assert_contains "$output" "Only some hosts were checked"
}

@test "the verdict and the first findings need no script, and nothing needs the network" {
	fat_tree 8 2 >topology
	page 2 --from topology --expect 4xNDR
	assert_contains "$(body | grep '<h1')" "CRITICAL: 96 critical"
	assert_equal "$(body | grep -c 'expected 4X NDR.*ibportstate')" 20
	assert_contains "$(body)" ">and 76 more<"
	assert_contains "$(grep Content-Security-Policy page.html)" "default-src 'none'; script-src 'sha256-"
	assert_equal "$(grep -oE '[a-z]+://[^" ]*|(src|href)="[^#]|url\(|@import' page.html)" http://www.w3.org/2000/svg
}

@test "a failed audit says UNKNOWN, and why" {
	page 3 --from '<b>missing'
	visit
	assert_equal "$(each h1)" "UNKNOWN: <b>missing: No such file or directory"
	assert_equal "$(each main e.hidden)" true
}

@test "awkward names stay text, even without the page's policy" {
	local name names=('<script>console.log(1)</script>' '</script><img src=x onerror=console.log(2)>'
		'<!--<script>' $'"\'&amp;{{data}}\\' $'\x01\x7f\xff\xe2\x80\xae')
	LC_ALL=C awk 'BEGIN { for (i = 1; i < ARGC; i++) name[i] = ARGV[i]; ARGC = 1; split("leaf-01 leaf-02 leaf-03 leaf-04 spine-01", old) }
		{ for (i in old) if (at = index($0, "\"" old[i] "\"")) $0 = substr($0, 1, at) name[i] substr($0, at + 1 + length(old[i])) } 1' \
		"${names[@]}" <"$SOURCE_DIR/examples/fabric.topo" >topology
	names[4]='\x01\x7f\xff\xe2\x80\xae'
	page 2 --from topology --expect 4xXDR
	assert_equal "$(body | grep -cE '<(script|img|!--)')" 0
	assert_contains "$(body | text)" "${names[2]}/1 - gpu"
	sed -i /Content-Security-Policy/d page.html
	visit
	for name in "${names[@]}"; do
		each .name | grep -qxF -- "$name" || fail "no panel for $name in: $(panels)"
	done
	enter '#search' onerror
	click '.finding a[href^="#picture"]'
	assert_contains "$(places)" "${names[1]}/1 - gpu"
	assert_equal "$(all 'script, img' e.tagName)" "SCRIPT|SCRIPT"
}

@test "what a baseline or a plan has and the fabric has lost is marked where it was" {
	fat_tree 8 2 >before
	# A leaf with its hosts; all the hosts of another; and one trunk.
	without 'leaf-01-02|node0002[4-7]|node0000[0-3]' <before |
		grep -vE '^\[5\].*\[2\].*"spine-00-00"|^\[2\].*\[5\].*"leaf-00-01"' >after
	page 2 --from after --baseline before
	visit 'picture=&node=core-00-00'
	assert_contains "$(each '#picture-detail')" "To switches: 8 × 4X HDR"
	assert_equal "$(captions)" "Leaves7 Spines8 Cores4 Adapters24"
	assert_equal "$(marked bundle)" \
		"critical leaf-00-01 - spine-00-00$(printf '|critical leaf-01-02 - spine-01-0%d' 0 1 2 3)"
	assert_equal "$(marked hosts)" "critical adapters of leaf-00-00|critical adapters of leaf-01-02"
	assert_equal "$(all .switch.gone e.ariaLabel)" "leaf-01-02, critical, gone"
	assert_contains "$(sockets leaf-00-01)" "5 absent critical ×"
	assert_contains "$(sockets spine-01-00)" "3 absent critical ×"
	enter '#search' node00025
	assert_contains "$(each .exact)" "gone, should be linked to leaf-01-02/2"
	click '.finding a[href^="#picture"]'
	assert_equal "$(each .chosen.missing | wc -l)" 4
	assert_contains "$(ends)" "spine-01-00/3|leaf-01-02/5"

	ibsweep --from before --format plan >plan.csv
	page 2 --from after --plan plan.csv
	visit
	assert_equal "$(all .switch.gone e.ariaLabel) $(captions)" "leaf-01-02, critical, gone Leaves7 Spines8 Cores4 Adapters24"
	assert_equal "$(marked hosts)" "critical adapters of leaf-00-00|critical adapters of leaf-01-02"
	page 2 --from after --plan plan.csv --baseline before
	visit
	assert_equal "$(all .switch.gone e.ariaLabel)" "leaf-01-02, critical, gone"
}

@test "a switch that cut-off input only names is not shown as healthy" {
	awk 'BEGIN { RS = ""; ORS = "\n\n" } !/\nSwitch[^\n]*spine-02/' "$SOURCE_DIR/examples/fabric.topo" >topology
	page 3 --from topology
	visit
	assert_equal "$(marked switch)" "unknown spine-02"
	assert_equal "$(sockets spine-02 | cut -d' ' -f2 | sort -u)" unread
}

@test "ports that lead to a silent switch are not shown as healthy" {
	example_up
	run -2 on_standin STANDIN_FAULTS='guid=0x0002c90300a001b0 drop' ibaudit --interval 0 --format html --output page.html
	visit
	assert_contains "$(each h1)" "the audit is incomplete"
	assert_equal "$(sockets spine-02 | grep silent | paste -sd,)" "5 silent unknown ?,6 silent unknown ?"
	assert_contains "$(marked switch)" "unknown spine-02"
}

@test "with no switch, the adapters have the panels" {
	page 2 --local --from "$SOURCE_DIR/tests/samples/ibstat.txt"
	visit
	assert_contains "$(each '#picture')" "No switch was seen"
	assert_equal "$(panels | tr ' ' '\n' | sort)" "$(sed -n "s/^CA '\(.*\)'/\1/p" "$SOURCE_DIR/tests/samples/ibstat.txt" | sort)"
}

@test "at 4,096 hosts with every link a finding, little is rendered and any of it can be reached" {
	local expected
	fat_tree 64 4 >topology
	page 2 --from topology --expect 4xXDR
	visit 'finding=12287'
	assert_equal "$(captions)" "Leaves128 Spines128 Cores64 Adapters4,096"
	assert_equal "$(each .finding.current e.id)" finding-12287
	assert_equal "$(js 'document.querySelectorAll(".switch.critical").length')" 320
	(($(js 'document.querySelectorAll("*").length') < 6000))
	click '.finding.current a[href^="#picture"]'
	expected=$(each '.finding.current b' | sed 's/ - /|/')
	assert_equal "$(ends)" "$expected"
	click '#enlarge'
	assert_equal "$(ends)" "$expected"
	on_screen '#picture-detail'
	# "Show all" returns to the reader long before it has added every row.
	assert_equal "$(js '[...document.querySelectorAll("#finding-list button")].pop().click();
		document.querySelectorAll(".finding").length < 2000')" true
	enter '#search' node04095
	assert_equal "$(all '.exact b') $(each .finding | wc -l)" "node04095 mlx5_0 1"
}
