/* What is selected in the picture: a switch, some links, or the links of a finding. */
"use strict";

const LINKS_DRAWN = 256;
const LINKS_NAMED = 24;
const LINKS_DESCRIBED = 2;
const LABEL_HEIGHT = 18;

/**
 * @typedef {object} Choice
 * @property {Port[]} links one end of each; on a route, the end that sends
 * @property {Device[]} devices those that are chosen as a whole
 * @property {boolean} [isRoute]
 * @property {Finding} [finding]
 *
 * @typedef {{port: Port, x: number, y: number, away: number}} Label `away` is up (-1) or down (1)
 */

/**
 * @param {Finding} finding
 * @returns {Choice}
 */
function choiceOfFinding(finding) {
	const { places, rule } = finding, ports = places.flatMap(({ port }) => port || []);
	const devices = places.filter(({ device, port }) => !port || device.gone && isSwitch(device)).map(({ device }) => device);
	/** @type {Set<Port | undefined>} */
	const links = new Set();

	/* These list both ends of each link, in the order in which packets pass them. */
	if (/^route\.(unreachable|loop|credit-loop)$/.test(rule) && ports.length > 1)
		return { finding, devices, links: ports.filter((_, index) => index % 2 === 0), isRoute: true };
	for (const port of [...ports.filter(end => !end.device.gone), ...gonePorts(finding).flatMap(({ peer }) => peer && !peer.device.gone ? peer : [])])
		if (!links.has(farEnd(port)))
			links.add(port);
	return { finding, devices, links: [...links].flatMap(port => port || []) };
}

/**
 * A switch, its links to another, one link, or the links of an adapter.
 * @param {Picture} picture
 * @param {Device} device
 * @param {Port} [port]
 * @param {Device} [other]
 * @returns {Choice}
 */
function choiceOfNode({ bundles }, device, port, other) {
	const bundle = bundles.find(({ lower, upper }) => lower.device === device && upper.device === other);

	if (port || bundle)
		return { devices: [], links: port ? [port] : bundle ? bundle.links : [] };
	return isSwitch(device) ? { devices: [device], links: [] } : { devices: [], links: [...device.ports.values()] };
}

/**
 * The line of a link, whether it is drawn towards the port, and where the names of its ends go.
 * @param {Map<Device, Box>} boxes
 * @param {Port} port
 * @returns {{path: string, backwards: boolean, labels: Label[]}}
 */
function courseOfLink(boxes, port) {
	const far = farEnd(port), here = boxes.get(port.device), there = far && boxes.get(far.device), box = here || there;
	/** @type {(end: Port, at: Box, away: number) => Label} */
	const label = (end, at, away) => ({ port: end, x: at.x, y: at.y + (away < 0 ? -12 : at.height + 12), away });

	if (far && here && there) {
		const backwards = (here.tier - there.tier || here.device.index - there.device.index) > 0;

		/* A name goes on the side that the link does not leave from. */
		return {
			path: courseOf(backwards ? { lower: there, upper: here } : { lower: here, upper: there }).path, backwards,
			labels: [label(port, here, here.tier > there.tier ? -1 : 1), label(far, there, there.tier > here.tier ? -1 : 1)],
		};
	}
	if (!box || !far)
		return { path: "", backwards: false, labels: box ? [label(port, box, -1)] : [] };
	const y = hostsTop(box) + 10, away = box.tier ? -1 : 1;

	return {
		path: `M${box.x} ${box.tier ? box.y : box.y + box.height}V${y - 9 * away}`, backwards: !here,
		labels: [label(here ? port : far, box, -away), { port: here ? far : port, x: box.x, y, away }],
	};
}

/**
 * The arrow and the number of one hop of a route.
 * @param {SVGPathElement} line
 * @param {boolean} backwards
 * @param {number} number
 */
function drawHop(line, backwards, number) {
	const length = line.getTotalLength();
	const [from, to] = [0.6, 0.62].map(part => line.getPointAtLength(length * (backwards ? 1 - part : part)));
	const angle = Math.atan2(to.y - from.y, to.x - from.x);

	return svg("g", { transform: `translate(${from.x} ${from.y})` },
		svg("path", { class: "arrow", d: "M9 0L-6 7V-7Z", transform: `rotate(${angle * 180 / Math.PI})` }),
		svg("text", { class: "hop", x: 15 * Math.sin(angle), y: -15 * Math.cos(angle) }, String(number)));
}

/**
 * The ports of one node share a label, and labels that would overlap are stacked.
 * @param {Label[]} labels
 * @param {number} room the width of the picture
 */
function drawLabels(labels, room) {
	/** @type {{x: number, y: number, width: number}[]} */
	const placed = [];

	return groupBy(labels, ({ port }) => port.device).map(same => {
		const { port, away } = same[0], numbers = [...new Set(same.map(label => label.port.number))];
		const text = `${shortName(port.device)}/${numbers.slice(0, 4).join(",")}${numbers.length > 4 ? ",…" : ""}`;
		const width = text.length * LETTER + 10;
		const spot = { x: Math.max(width / 2, Math.min(same[0].x, room - width / 2)), y: same[0].y, width };
		const step = (spot.y < 4 * LABEL_HEIGHT ? 1 : away) * (LABEL_HEIGHT + 1);

		while (placed.some(({ x, y, width: other }) => Math.abs(x - spot.x) < (width + other) / 2 && Math.abs(y - spot.y) < LABEL_HEIGHT))
			spot.y += step;
		placed.push(spot);
		return svg("g", { class: "end", transform: `translate(${spot.x} ${spot.y})` },
			svg("rect", { x: -width / 2, y: -LABEL_HEIGHT / 2, width, height: LABEL_HEIGHT, rx: 3 }), svg("text", {}, text));
	});
}

/**
 * @param {Picture} picture
 * @param {Choice} choice
 */
function drawChosenLinks({ boxes, width }, { links, isRoute, finding }) {
	const labels = [], lines = [], hops = [];

	for (const [index, port] of links.slice(0, LINKS_DRAWN).entries()) {
		const course = courseOfLink(boxes, port);
		const line = svg("path", { class: rateOf(port) === "missing" ? "chosen missing" : "chosen", d: course.path });

		if (index < LINKS_NAMED)
			labels.push(...course.labels);
		if (course.path)
			lines.push(line);
		if (course.path && isRoute)
			hops.push(drawHop(/** @type {SVGPathElement} */ (line), course.backwards, index + 1));
	}
	return svg("g", { class: finding ? finding.severity : "" }, ...lines, ...drawLabels(labels, width), ...hops);
}

/**
 * The switches at which something is chosen.
 * @param {Picture} picture
 * @param {Choice} choice
 */
function chosenBoxes({ boxes }, { links, devices }) {
	const near = devices.flatMap(device => isSwitch(device) ? device : peersOf(device).map(peer => peer.device));

	return new Set([...near, ...links.flatMap(port => [port.device, (farEnd(port) || port).device])].flatMap(device => boxes.get(device) || []));
}

/**
 * Lifts what is chosen out of the crowd.
 * @param {Picture} picture
 */
function drawChoice(picture) {
	const { chosen = { links: [], devices: [] }, boxes, bundles } = picture;
	const lit = chosenBoxes(picture, chosen), alone = !chosen.links.length && lit.size === 1;
	const own = alone ? bundles.filter(({ lower, upper }) => lit.has(lower) || lit.has(upper)) : [];
	const far = new Set(own.flatMap(({ lower, upper }) => [lower, upper]));

	fill(byId("chosen-links"), own.map(drawBundle));
	fill(byId("chosen-ends"), chosen.links.length ? [drawChosenLinks(picture, chosen)] : []);
	for (const box of boxes.values()) {
		const { classList } = /** @type {SVGElement} */ (drawnSwitches.get(box.device));

		classList.toggle("lit", lit.has(box) || far.has(box));
		classList.toggle("current", alone && lit.has(box));
	}
	byId("picture").children[0].classList.toggle("narrowed", lit.size > 0);
}

/**
 * @param {Port} port
 * @param {Finding} [known] is not counted
 */
function linkItem(port, known) {
	const far = farEnd(port);

	return html("li", { tabindex: -1 }, panelLink(port.device, port), far && " to ", far && panelLink(far.device, far),
		" ", html("small", {}, far ? rateOf(port) : port.stateText), " ", ...tally(port.findings.filter(finding => finding !== known)));
}

/**
 * @param {Picture} picture
 * @param {Choice} choice
 * @returns {Child[]}
 */
function describeChoice({ boxes }, { links, devices, finding, isRoute }) {
	const box = devices.length === 1 ? boxes.get(devices[0]) : undefined, list = html("ol", {});

	return [
		...finding ? [...findingLines([finding], 1), adviceLine(finding.advice)] : [],
		...box && !finding ? describeSwitch(box) : [],
		...links.length > LINKS_DESCRIBED || isRoute ? [list, growing(list, links, 8, port => linkItem(port, finding))] : links.flatMap(port => describePort(port, finding)),
		html("p", { class: "places" },
			box && html("a", { href: address({ node: box.device.key }) }, "Its ports"),
			box && box.device.findings.length > 0 && html("a", { href: address({ about: box.device.key }) }, "Its findings"),
			html("a", { href: address({ picture: "" }) }, "Whole fabric")),
	];
}

/**
 * Scrolls to what is chosen. Its box stays on the screen, since that is sticky.
 * @param {Picture} picture
 */
function revealChoice(picture) {
	const [box] = picture.chosen ? chosenBoxes(picture, picture.chosen) : [];
	const element = box && drawnSwitches.get(box.device), ends = byId("chosen-ends");

	byId("fabric").scrollIntoView({ block: "end" });
	if (!element)
		return;
	(ends.querySelector(".end") ? ends : element).scrollIntoView({ block: "nearest", inline: "center" });
	element.focus({ preventScroll: true });
	byId("tip").hidden = true;
}

/**
 * @param {Picture} picture
 * @param {Choice} [choice]
 */
function choose(picture, choice) {
	if (!picture.boxes.size || !choice && !picture.chosen)
		return;
	picture.chosen = choice;
	drawChoice(picture);
	fill(byId("picture-detail"), choice ? describeChoice(picture, choice) : []);
}
