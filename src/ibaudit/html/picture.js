/* The picture of the fabric. */
"use strict";

/** Beyond these, bundles are too close to be told apart, and are drawn together for speed. */
const PLAIN_BUNDLES_APART = 48;
const MARKED_BUNDLES_APART = 150;

/** @typedef {{boxes: Map<Device, Box>, tiers: Box[][], bundles: Bundle[], width: number, chosen?: Choice}} Picture */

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

/** @param {Port} port */
function rateOf({ peer, device, rate }) {
	return !peer || device.gone || peer.device.gone ? "missing" : rate || "unknown rate";
}

/**
 * How many adapters these ports are on.
 * @param {Port[]} ports
 */
function adaptersOf(ports) {
	return new Set(ports.map(port => port.device)).size;
}

/**
 * "2 × 4X NDR (400 Gb/s), 1 × 4X HDR (200 Gb/s)"
 * @param {Port[]} links
 */
function ratesOf(links) {
	return groupBy(links, rateOf).map(same => `${same.length} × ${rateOf(same[0])}`).join(", ");
}

/** @param {Bundle} bundle */
function drawBundle(bundle) {
	const { lower, upper, links, findings } = bundle;
	const { path, x, y } = courseOf(bundle);
	const severity = worst(findings);
	const name = `${lower.device.name} - ${upper.device.name}`;
	const href = address({ picture: "", node: lower.device.key, to: upper.device.key });
	const element = svg("a", { class: `bundle ${severity}`, "aria-label": name, href, tabindex: -1 },
		svg("path", { class: "reach", d: path }), svg("path", { class: `line ${severity}`, d: path }),
		severity && marker(severity, x, y),
		links.length > 1 && lower.width > 14 && svg("text", { class: "times", x: x + (severity ? 16 : 0), y }, String(links.length)));

	tips.set(element, () => [html("b", {}, name), html("p", {}, ratesOf(links)), ...findingLines(findings, 3)]);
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
		hosts.length > 0 && html("p", {}, `To adapters: ${ratesOf(hosts)}`),
		trunks.length > 0 && html("p", {}, `To switches: ${ratesOf(trunks)}`),
		...findingLines(device.findings, 4),
	];
}

/** @param {Box} box */
function drawSwitch(box) {
	const { device, x, y, width, height } = box;
	const severity = worst(device.findings) || (device.unread ? "unknown" : "");
	const standing = device.gone ? "gone" : device.unread ? "unread" : "";
	const flat = width > height, named = flat || width >= PITCH_NAMED - 3 && height > 22;
	const middle = y + height / 2, shift = severity ? 7 : 0;
	const element = svg("a", {
		class: `switch ${severity}${standing && ` ${standing}`}`, href: address({ picture: "", node: device.key }),
		"aria-label": [device.name, severity, standing].filter(Boolean).join(", "),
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
 * All the adapters on one switch.
 * @param {Box} box
 */
function drawHosts(box) {
	const { device, hosts, lost, tier, x, y, width, height } = box;
	const findings = [...new Set([...hosts, ...lost].flatMap(port => port.findings))].sort((a, b) => a.id - b.id);
	const severity = worst(findings), number = adaptersOf(hosts), top = hostsTop(box);
	const words = width > 74 ? count(number, "adapter") : width > 14 ? count(number) : SYMBOLS[severity];
	const [from, to] = tier ? [y, y - 8] : [y + height, top];
	const element = svg("a", {
		class: `hosts ${severity}${device.gone ? " gone" : ""}`, href: address({ node: device.key }), tabindex: -1, "aria-label": `adapters of ${device.name}`,
	},
	svg("path", { class: `line ${severity}`, d: `M${x} ${from}V${to}` }),
	svg("rect", { x: x - width / 2, y: top, width, height: 20, rx: Math.min(10, width / 3) }),
	svg("text", { x, y: top + 10 }, words),
	severity && width > 14 && marker(severity, x, (from + to) / 2));

	tips.set(element, () => [html("b", {}, `${count(number, "adapter")} on ${device.name}`),
		html("p", {}, ratesOf([...hosts, ...lost])), ...findingLines(findings, 4)]);
	return element;
}

/** @param {Box[][]} tiers */
function drawCaptions(tiers) {
	const names = tiers.length === 1 ? ["Switches"] : ["Leaves", "Spines", "Cores"];
	const [leaves] = tiers, hostsY = leaves[0].y + leaves[0].height + HOSTS_DROP + 10;
	/** @param {Box[]} boxes */
	const adapters = boxes => adaptersOf(boxes.flatMap(box => box.device.gone ? [] : box.hosts));
	/** @type {(name: string, number: number, y: number) => SVGElement} */
	const caption = (name, number, y) => svg("text", { class: "caption", x: 4, y: y - 7 },
		svg("tspan", {}, name), svg("tspan", { x: 4, dy: 14, class: "number" }, count(number)));
	/* Where boxes are too narrow for names, a pod is named by its first and last leaf. */
	const pods = leaves[0].height === 22 ? groupBy(leaves, box => box.pod) : [];

	return [
		...tiers.map((row, tier) => caption(names[tier] || `Tier ${tier + 1}`, row.filter(box => !box.device.gone).length, row[0].y + row[0].height / 2)),
		caption("Adapters", adapters(tiers.flat()), hostsY),
		...pods.map(pod => {
			const first = pod[0], last = pod[pod.length - 1];
			const size = count(adapters(pod), "adapter");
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
function drawPicture(picture) {
	const { tiers, bundles } = picture;
	const { width, height, crowded } = layOut(tiers, byId("picture").clientWidth - 16, inputById("enlarge").checked);
	const boxes = tiers.flat(), switches = boxes.map(drawSwitch);
	const severities = bundles.map(bundle => worst(bundle.findings));
	const drawing = fill(svg("svg", {}), [
		...["", ...[...SEVERITIES].reverse()].flatMap(severity =>
			drawBundles(bundles.filter((_, index) => severities[index] === severity), severity)),
		svg("g", { id: "chosen-links" }),
		...boxes.filter(box => box.hosts.length + box.lost.length).map(drawHosts), ...switches, ...drawCaptions(tiers),
		svg("g", { id: "chosen-ends" }),
	], { width, height, viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "The fabric by tiers; the arrow keys move between switches" });

	arrowKeys(drawing, switches, pictureMoves(boxes));
	fill(byId("picture"), [drawing]);
	byId("enlarge-label").hidden = !crowded;
	picture.width = width;
	drawChoice(picture);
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
function startPicture({ devices }) {
	const boxes = makeBoxes(devices);
	const tiers = sortIntoTiers([...boxes.values()]);
	const picture = { boxes, tiers, bundles: makeBundles(boxes), width: 0 };
	let width = innerWidth;

	byId("fabric").hidden = false;
	if (!boxes.size) {
		fill(byId("picture"), [html("p", { class: "note" }, "No switch was seen, so there is no picture.")]);
		return picture;
	}
	fill(byId("link-legend"), [...["", ...SEVERITIES].map(linkKey), html("span", {}, "a number counts parallel links")]);
	byId("enlarge").onchange = () => {
		drawPicture(picture);
		revealChoice(picture);
	};
	addEventListener("resize", () => {
		if (width !== innerWidth)
			drawPicture(picture);
		width = innerWidth;
	});
	drawPicture(picture);
	return picture;
}
