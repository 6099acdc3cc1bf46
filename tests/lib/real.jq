# For tests/import/real.bats. The input is the JSON of ibinfo -v and of ibsweep, in one object. Each
# format's function takes a file's expected values, and gives a line for each that differs.

def count(f): [f] | length;
def same($what; $got; $want): select($got != $want) | "\($what): got \($got), expected \($want)";
def number: ascii_downcase | if startswith("0x")
	then .[2:] | explode | reduce .[] as $c (0; 16 * . + $c - (if $c > 57 then 87 else 48 end))
	else tonumber end;

def by_lane: {
	"2.5": "SDR", "5.0": "DDR", "10.0": "QDR", "14.0625": "FDR", "25.0": "EDR", "25.78125": "EDR",
	"50.0": "HDR", "53.125": "HDR", "106.25": "NDR"}[.];

# The words like switches=2, but for those about the text itself, which the tools do not show.
def counts($expected; $facts):
	$expected | scan("(?:^| )([^ ={]+(?: cas\\))?)=(\\d+)(?= |$)") as [$key, $value]
	| select($facts | has($key)) | same($key; $facts[$key]; $value | tonumber);

# The words like 8x{...}, which together cover every item.
def groups($expected; items):
	same("groups"; [items] | group_by(.) | map("\(length)x{\(.[0])}") | sort;
		[$expected | scan("\\d+x\\{[^}]*\\}")] | sort);

def nodes($type): count(.nodes[] | select(.type == $type));
def cabled: .ports[]? | select(.port > 0);

def disagreeing: . as $all | [cabled | select(.peer) | . as $near
	| select(any($all.ports[]; .guid == $near.peer.guid and .port == $near.peer.port
		and .width != $near.width)) | {guid, port}];

def topo($expected):
	(if $expected | contains("ends-disagree") then disagreeing else [] end) as $odd
	| counts($expected; {
		switches: nodes("switch"), cas: nodes("ca"), ca_ports: nodes("ca"), routers: nodes("router"),
		links: .links | length,
		"ends-disagree": (($odd | length) / 2),
		self_loops: count(.links[].ends | select(.[0].guid == .[1].guid)),
		"aggregation_nodes(in cas)": count(.nodes[] | select(.aggregation)),
		descriptions_shared: count(.nodes | group_by(.name)[] | select(length > 1)),
		unconnected_port_lines: count(cabled | select(.peer == null and .gbps == null))}),
	(. as $all | $expected | scan("(\\d+)x(\\w+)=(\\d+)") as [$lanes, $speed, $count]
		| same($speed; count($all.links[] | select(.width == $lanes + "X" and .speed == $speed)
			| select(.ends[0] | {guid, port} | IN($odd[]) | not)); $count | tonumber));

def linkinfo($expected):
	counts($expected; {
		ca_headers: (if $expected | contains("ca_headers=0") then 0 else nodes("ca") end),
		switch_headers: nodes("switch"), routers: nodes("router"), links: .links | length,
		up_lines: count(cabled | select(.physical_state == "LinkUp")),
		down_ports: count(cabled | select(.state == "Down" and .gbps == null))}),
	(. as $all | $expected | scan("(\\d+X)\\*([\\d.]+)Gbps=(\\d+)") as [$width, $lane, $count]
		| same($lane; count($all.links[] | select(.width == $width and .speed == ($lane | by_lane)));
			$count | tonumber));

def as_ours:
	if test("^(0|No Extended.*)$") then "none"
	else gsub("(?<lane>[\\d.]+) Gbps"; .lane | by_lane) | gsub(" or "; ", ") end;

def portinfo($expected):
	.ports[0].attributes as $got | ($expected | split("[mlnx-ext]")) as [$info, $vendor]
	| ($info | scan("(\\w+)=([^;]*);") as [$key, $value]
		| if $key == "CapMask" then same($key; $got.PortInfo.CapabilityMask | number; $value | number)
		else same($key; $got.PortInfo[$key | sub("LinkState"; "PortState")]; $value | as_ours) end),
	($vendor // "" | scan("(\\w+)=([^;]*);") as [$key, $value]
		| same($key; $got.MlnxExtendedPortInfo[$key]; {"0x00": "none", "0x01": "FDR10"}[$value]));

def sysfs_rate: "\(.gbps) Gb/sec (\(.width) \(.speed))";

# A port that is down has no rate, whatever was printed.
def ibstat($expected):
	counts($expected; {cas: nodes("ca"), ports: .ports | length}),
	if $expected | contains("Gb/sec") then groups($expected; .ports[] | sysfs_rate)
	else groups($expected | gsub("(?<state>Down/\\w+) rate=\\d+"; "\(.state) rate=null"); .ports[]
		| "\(.state)/\(.physical_state) rate=\(.gbps) mask=\(.attributes.PortInfo.CapabilityMask) \(.link_layer)")
	end;

def sysfs($expected):
	counts($expected; {devices: .nodes | length, ports: .ports | length}),
	groups($expected; .ports[] | "\(sysfs_rate) \(.link_layer)");

def word: sub(" \\(.*"; "") | sub("PORT_|_"; "") | ascii_downcase;

def devinfo($expected):
	. as $all | $expected | scan("\\[(\\w+)\\]([^[]*)") as [$name, $text]
	| ([$text | scan("(\\w+)=([^;]*);") | {(.[0]): .[1]}] | add) as $want
	| ($want.state | word == "active") as $up
	| [$all.ports[] | select(.name == $name)][0] | .attributes as $got
	| same("port"; "port \(.port):"; $text | scan("port \\d+:")),
	same("state"; .state | ascii_downcase; $want.state | word),
	same("phys_state"; .physical_state | ascii_downcase; $want.phys_state | word),
	same("link_layer"; .link_layer; $want.link_layer),
	same("width"; $got.PortInfo.LinkWidthActive; $want.active_width | split(" ")[0]),
	same("speed"; .speed; if $up then $want.active_speed | split(" ")[0] | by_lane else null end),
	same("device flags"; $got.Verbs.device_cap_flags | number;
		$want.device_cap_flags_ex // $want.device_cap_flags | number),
	same("port flags"; $got.Verbs.port_cap_flags; $want.port_cap_flags),
	same("port flags 2"; $got.PortInfo.CapabilityMask2; $want.port_cap_flags2);

def codes: {"1X": 1, "4X": 2, "2X": 16, SDR: 1, DDR: 2, QDR: 4, FDR: 256, EDR: 512, HDR: 1024,
	NDR: 2048, none: 0} as $codes | [splits(", ") | $codes[.]] | add;
def hex: if . < 16 then "0123456789abcdef"[.:. + 1] else (. / 16 | floor | hex) + (. % 16 | hex) end;
def packed($which): "0x" + ("\(.["LinkSpeed" + $which]), \(.["LinkSpeedExt" + $which])" | codes | hex);

# The tools show a switch's masks on each of its ports; the file has none there.
def dbcsv($expected):
	[.ports[] | select(.attributes.PortInfo.LinkWidthActive)] as $rows
	| counts($expected; {switches: nodes("switch"), cas: nodes("ca"), routers: nodes("router"),
		links: .links | length, port_rows: $rows | length}),
	groups($expected; $rows[] | (.type == "switch" and .port > 0) as $external
		| (if .port == 0 then "port0" else "port" end) as $kind | .attributes.PortInfo
		| (if $external then "0x00000000 CapMsk2=N/A"
			else "\(.CapabilityMask) CapMsk2=\(.CapabilityMask2)" end) as $masks
		| "\($kind) CapMsk=\($masks) width act/sup=\(.LinkWidthActive | codes)/\(.LinkWidthSupported | codes)"
			+ " speed act/en/sup=\(packed("Active"))/\(packed("Enabled"))/\(packed("Supported"))");
