# shellcheck shell=bash
# One headless Chromium for a whole file of tests, driven by its DevTools protocol over two pipes.

BROWSER_DIR=$BATS_FILE_TMPDIR/browser

# browser_call METHOD [PARAMETERS]: prints the result. What the page logs goes to the file "log".
browser_call() {
	local id=$((SRANDOM >> 2)) reply session=
	[[ ! -s $BROWSER_DIR/session ]] || session=",\"sessionId\":\"$(<"$BROWSER_DIR/session")\""
	printf '{"id":%d,"method":"%s","params":%s%s}\0' "$id" "$1" "${2:-"{}"}" "$session" 1<>"$BROWSER_DIR/in"
	while IFS= read -r -d '' -t 180 reply; do
		case $reply in
		"{\"id\":$id,\"result\""*) printf '%s\n' "$reply" && return ;;
		"{\"id\":$id,"*) break ;;
		'{"method":"Runtime.exceptionThrown"'* | '{"method":"Runtime.consoleAPICalled"'* | '{"method":"Log.entryAdded"'*)
			printf '%s\n' "$reply" >>"$BROWSER_DIR/log"
			;;
		esac
	done <>"$BROWSER_DIR/out"
	echo "Chromium failed at $1: ${reply:-no answer}" >&2
	return 1
}

browser_do() { browser_call "$@" >/dev/null; }

# For setup_file. Without Chromium it does nothing, and "visit" skips.
browser_up() {
	local browser target session options=()
	browser=$(command -v chromium || command -v chromium-browser) || return 0
	# Chromium's sandbox does not start as root.
	((EUID)) || options+=(--no-sandbox)
	mkdir "$BROWSER_DIR" && mkfifo "$BROWSER_DIR"/{in,out} && : >"$BROWSER_DIR/log"
	env -u LD_PRELOAD HOME="$BROWSER_DIR" "$browser" --headless "${options[@]}" --disable-gpu \
		--disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' --remote-debugging-pipe \
		--user-data-dir="$BROWSER_DIR/profile" about:blank \
		&>"$BROWSER_DIR/output" 3<>"$BROWSER_DIR/in" 4<>"$BROWSER_DIR/out" &
	BROWSER_PID=$!
	target=$(browser_call Target.createTarget '{"url":"about:blank"}' | jq -c '.result + {flatten: true}')
	session=$(browser_call Target.attachToTarget "$target" | jq -r .result.sessionId)
	echo "$session" >"$BROWSER_DIR/session"
	browser_do Runtime.enable && browser_do Log.enable
}

browser_down() {
	[[ -z ${BROWSER_PID:-} ]] || { kill "$BROWSER_PID" && wait "$BROWSER_PID"; } || true
}

# js EXPRESSION: prints its value, or a line for each item of an array. It waits for a promise.
js() {
	local text=${1//\\/\\\\}
	text=${text//\"/\\\"}
	browser_call Runtime.evaluate "{\"expression\":\"${text//[$'\n\t']/ }\",\"returnByValue\":true,\"awaitPromise\":true}" |
		jq -r '.result | if .exceptionDetails then error(.result.description) else .result.value | arrays[], scalars | values end'
}

# A script's error, or anything that the page's policy had to block.
assert_quiet() { assert_equal "$(<"$BROWSER_DIR/log")" ""; }

# screen WIDTH HEIGHT
screen() {
	browser_do Emulation.setDeviceMetricsOverride "{\"width\":$1,\"height\":$2,\"deviceScaleFactor\":1,\"mobile\":false}"
	settle
}

settle() { js 'new Promise(done => requestAnimationFrame(() => setTimeout(done)))'; }

# visit [FRAGMENT]: loads page.html afresh, on a screen of 1280 by 900.
visit() {
	local query=$SRANDOM
	[[ -d $BROWSER_DIR ]] || skip "Chromium is not installed"
	: >"$BROWSER_DIR/log"
	browser_do Emulation.setEmulatedMedia '{"media":""}'
	screen 1280 900
	browser_do Page.navigate "{\"url\":\"file://$PWD/page.html?$query#${1:-}\"}"
	js 'new Promise(done => document.readyState === "complete" ? done() : addEventListener("load", () => done()))'
	assert_equal "$(js location.search)" "?$query"
	assert_quiet
}

# each SELECTOR [EXPRESSION]: that of each such element, which is "e"; by default its text.
each() { js "[...document.querySelectorAll(\`$1\`)].map(e => ${2:-e.textContent})"; }

# all SELECTOR [EXPRESSION]: the same on one line, with "|" between.
all() { each "$@" | paste -sd'|'; }

# click SELECTOR: with the pointer, so that it fails if something covers the first such element.
click() {
	local at type
	at=$(js "{ const e = document.querySelector(\`$1\`); e.scrollIntoView({ block: 'nearest', inline: 'nearest' });
		const { x, y, width, height } = e.getClientRects()[0]; JSON.stringify({ x: x + width / 2, y: y + height / 2 }) }") || return
	for type in mousePressed mouseReleased; do
		browser_do Input.dispatchMouseEvent "${at%\}},\"type\":\"$type\",\"button\":\"left\",\"clickCount\":1}"
	done
	assert_quiet
}

# enter SELECTOR VALUE: as if it were typed, or picked from a list.
enter() {
	js "{ const e = document.querySelector(\`$1\`); e.value = \`$2\`; void e.dispatchEvent(new Event('input', { bubbles: true })) }"
	assert_quiet
}

back() { js 'new Promise(done => { addEventListener("popstate", () => setTimeout(done), { once: true }); history.back(); })'; }

# on_screen SELECTOR: whether all of the first such element is in view.
on_screen() {
	assert_equal "$1: $(js "{ const r = document.querySelector(\`$1\`).getBoundingClientRect();
		r.height > 0 && r.top >= 0 && r.bottom <= innerHeight + 1 && r.left >= 0 && r.right <= innerWidth }")" "$1: true"
}

# screenshot FILE
screenshot() { browser_call Page.captureScreenshot | jq -r .result.data | base64 -d >"$1"; }
