/* The picture of the fabric. */
"use strict";

/** Beyond these, bundles are too close to be told apart, and are drawn together for speed. */
const PLAIN_BUNDLES_APART = 48;
const MARKED_BUNDLES_APART = 150;

/** @typedef {{boxes: Map<Device, Box>, tiers: Box[][], bundles: Bundle[]}} Picture */

/** @type {WeakMap<Device, SVGElement>} */
const drawnSwitches = new WeakMap();

/**
 * @param {string} severity
 * @param {number} x
 * @param {number} y
 */
function marker(severity, x, y) {
	return svg("g", { class: `marker ${severity}`, transform: `translate(${x} ${y})` },
		svg("circle", { r: 7.5 }), svg("text", {}, SYMBOLS[severity]));
}

/**
 * "2 × 4X NDR (400 Gb/s), 1 × 4X HDR (200 Gb/s)"
 * @param {Port[]} links
 */
function ratesOf(links) {
	return groupBy(links, port => port.rate).map(same => `${same.length} × ${same[0].rate || "unknown rate"}`).join(", ");
}

/** @param {Bundle} bundle */
function drawBundle(bundle) {
	const { lower, upper, links, findings } = bundle;
	const { path, x, y } = courseOf(bundle);
	const severity = worst(findings);
	const name = `${lower.device.name} - ${upper.device.name}`;
	const first = findings.find(finding => finding.severity === severity);
	const href = address(first ? { finding: String(first.id) } : { picture: "", node: lower.device.key });
	const element = svg("a", { class: `bundle ${severity}`, "aria-label": name, href, tabindex: -1 },
		svg("path", { class: "reach", d: path }), svg("path", { class: `line ${severity}`, d: path }),
		severity && marker(severity, x, y),
		links.length > 1 && lower.width > 14 && svg("text", { class: "times", x: x + (severity ? 16 : 0), y }, String(links.length)));

	tips.set(element, () => [html("b", {}, name), html("p", {}, ratesOf(links) || "no link"), ...findingLines(findings, 3)]);
	return element;
}

/**
 * @param {Bundle[]} bundles
 * @param {string} severity
 */
function drawBundles(bundles, severity) {
	if (bundles.length <= (severity ? MARKED_BUNDLES_APART : PLAIN_BUNDLES_APART))
		return bundles.map(drawBundle);
	const opacity = Math.max(severity ? 0.2 : 0.12, Math.min(0.7, 150 / bundles.length));

	/* One path for each switch: a single one for all of them is much slower to paint. */
	return groupBy(bundles, bundle => bundle.lower).map(fan => svg("path", {
		class: `line crowd ${severity}`, "stroke-opacity": opacity, d: fan.map(bundle => courseOf(bundle).path).join(""),
	}));
}

/** @param {Box} box */
function describeSwitch({ device, hosts }) {
	const trunks = peersOf(device).filter(peer => isSwitch(peer.device));

	return [
		html("p", {}, html("b", {}, device.name), " ", html("small", {}, device.facts)),
		hosts.length > 0 && html("p", {}, `To hosts: ${ratesOf(hosts)}`),
		trunks.length > 0 && html("p", {}, `To switches: ${ratesOf(trunks)}`),
		...findingLines(device.findings, 4),
	];
}

/** @param {Box} box */
function drawSwitch(box) {
	const { device, x, y, width, height } = box;
	const severity = worst(device.findings);
	const flat = width > height, named = flat || width >= PITCH_NAMED - 3 && height > 22;
	const middle = y + height / 2, shift = severity ? 7 : 0;
	const element = svg("a", {
		class: `switch ${severity}`, href: address({ picture: "", node: device.key }),
		"aria-label": severity ? `${device.name}, ${severity}` : device.name,
	},
	svg("rect", { x: x - width / 2, y, width, height, rx: named ? 4 : 1 }),
	named && svg("text", { transform: flat ? `translate(${x + shift} ${middle})` : `translate(${x} ${middle + shift}) rotate(-90)` }, shortName(device)),
	severity && (named ? marker(severity, flat ? x - width / 2 + 12 : x, flat ? middle : y + 11) :
		svg("text", { class: "symbol", x, y: middle }, SYMBOLS[severity])));

	tips.set(element, () => describeSwitch(box));
	drawnSwitches.set(device, element);
	return element;
}

/**
 * All the hosts of one switch. Those of a spine are named beside it, clear of the links below.
 * @param {Box} box
 */
function drawHosts({ device, hosts, tier, x, y, width, height }) {
	const findings = [...new Set(hosts.flatMap(port => port.findings))].sort((a, b) => a.id - b.id);
	const severity = worst(findings);
	const words = width > 70 ? count(hosts.length, "host") : width > 14 ? count(hosts.length) : SYMBOLS[severity];
	const [from, to, top] = tier ? [y, y - 8, y - 28] : [y + height, y + height + HOSTS_DROP, y + height + HOSTS_DROP];
	const element = svg("a", { class: `hosts ${severity}`, href: address({ node: device.key }), tabindex: -1, "aria-label": `hosts of ${device.name}` },
		svg("path", { class: `line ${severity}`, d: `M${x} ${from}V${to}` }),
		svg("rect", { x: x - width / 2, y: top, width, height: 20, rx: Math.min(10, width / 3) }),
		svg("text", { x, y: top + 10 }, words),
		severity && width > 14 && marker(severity, x, (from + to) / 2));

	tips.set(element, () => [html("b", {}, `${count(hosts.length, "host link")} on ${device.name}`),
		html("p", {}, ratesOf(hosts)), ...findingLines(findings, 4)]);
	return element;
}

/** @param {Box[][]} tiers */
function drawCaptions(tiers) {
	const names = tiers.length === 1 ? ["Switches"] : ["Leaves", "Spines", "Cores"];
	const [leaves] = tiers, hostsY = leaves[0].y + leaves[0].height + HOSTS_DROP + 10;
	const hosts = new Set(tiers.flat().flatMap(box => box.hosts.map(port => port.device)));
	/** @type {(name: string, number: number, y: number) => SVGElement} */
	const caption = (name, number, y) => svg("text", { class: "caption", x: 4, y: y - 7 },
		svg("tspan", {}, name), svg("tspan", { x: 4, dy: 14, class: "number" }, count(number)));
	/* Where boxes are too narrow for names, a pod is named by its first and last leaf. */
	const pods = leaves[0].height === 22 ? groupBy(leaves, box => box.pod) : [];

	return [
		...tiers.map((row, tier) => caption(names[tier] || `Tier ${tier + 1}`, row.length, row[0].y + row[0].height / 2)),
		caption("Hosts", hosts.size, hostsY),
		...pods.map(pod => {
			const first = pod[0], last = pod[pod.length - 1];
			const size = count(pod.flatMap(box => box.hosts).length, "host");
			const text = [`${shortName(first.device)} … ${shortName(last.device)}: ${size}`, size]
				.find(words => words.length * LETTER < last.x - first.x);

			return text && svg("text", { class: "pod", x: (first.x + last.x) / 2, y: hostsY + 24 }, text);
		}),
	];
}

/**
 * Left and right go along a tier; up and down go to the nearest switch of the next.
 * @param {Box[]} boxes
 * @returns {(index: number, dx: number, dy: number) => number}
 */
function pictureMoves(boxes) {
	return (index, dx, dy) => {
		const { x, tier } = boxes[index];
		const next = boxes.filter(box => box.tier === tier - dy).sort((a, b) => Math.abs(a.x - x) - Math.abs(b.x - x));

		return dx ? index + dx : boxes.indexOf(next[0]);
	};
}

/** @param {Picture} picture */
function drawPicture({ tiers, bundles }) {
	const { width, height, crowded } = layOut(tiers, byId("picture").clientWidth - 16, inputById("enlarge").checked);
	const boxes = tiers.flat(), switches = boxes.map(drawSwitch);
	const severities = bundles.map(bundle => worst(bundle.findings));
	const drawing = fill(svg("svg", {}), [
		...["", ...[...SEVERITIES].reverse()].flatMap(severity =>
			drawBundles(bundles.filter((_, index) => severities[index] === severity), severity)),
		svg("g", { id: "chosen-links" }),
		...boxes.filter(box => box.hosts.length).map(drawHosts), ...switches, ...drawCaptions(tiers),
	], { width, height, viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "The fabric by tiers; the arrow keys move between switches" });

	arrowKeys(drawing, switches, pictureMoves(boxes));
	fill(byId("picture"), [drawing]);
	fill(byId("picture-detail"), []);
	byId("enlarge-label").hidden = !crowded;
}

/**
 * Lifts a switch's links out of the crowd, and describes it below the picture.
 * @param {Picture} picture
 * @param {Device} device a switch, or a host on one
 */
function goToSwitch({ boxes, bundles }, device) {
	const [box] = [device, ...peersOf(device).map(peer => peer.device)].flatMap(near => boxes.get(near) || []);

	if (!box)
		return;
	fill(byId("chosen-links"), bundles.filter(bundle => bundle.lower === box || bundle.upper === box).map(drawBundle));
	fill(byId("picture-detail"), [...describeSwitch(box), html("p", { class: "places" },
		html("a", { href: address({ node: box.device.key }) }, "Its ports"),
		box.device.findings.length > 0 && html("a", { href: address({ about: box.device.key }) }, "Its findings"),
		html("a", { href: address({ picture: "" }) }, "Whole fabric"))]);
	goTo(/** @type {SVGElement} */ (drawnSwitches.get(box.device)));
}

/** @param {string} severity */
function linkKey(severity) {
	return html("span", {}, svg("svg", { width: 44, height: 16, "aria-hidden": "true" },
		svg("path", { class: `line ${severity}`, d: "M0 8H44" }), severity && marker(severity, 22, 8)), severity || "no finding");
}

/**
 * @param {Model} model
 * @returns {Picture}
 */
function startPicture({ devices, findings }) {
	const boxes = makeBoxes(devices);
	const tiers = sortIntoTiers([...boxes.values()]);
	const picture = { boxes, tiers, bundles: makeBundles(boxes, findings) };
	let width = innerWidth;

	byId("fabric").hidden = false;
	if (!boxes.size) {
		fill(byId("picture"), [html("p", { class: "note" }, "No switch was seen, so there is no picture.")]);
		return picture;
	}
	fill(byId("link-legend"), [...["", ...SEVERITIES].map(linkKey), html("span", {}, "a number counts parallel links")]);
	byId("enlarge").onchange = () => drawPicture(picture);
	addEventListener("resize", () => {
		if (width !== innerWidth)
			drawPicture(picture);
		width = innerWidth;
	});
	drawPicture(picture);
	return picture;
}
