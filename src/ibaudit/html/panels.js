/* Each switch's ports as a front panel. */
"use strict";

const PANELS_FIRST = 12;
const PORTS_IN_BLOCK = 8;

/** @type {Record<string, string>} */
const STATE_NAMES = {
	up: "up", waiting: "not yet Active", down: "down", disabled: "disabled",
	silent: "far end silent", unread: "state unknown", absent: "not listed", gone: "gone",
};

/**
 * Every port that has a socket, or a finding.
 * @param {Device} device
 */
function socketsOf(device) {
	for (let number = 1; isSwitch(device) && !device.gone && number <= device.size; number++)
		portOf(device, number);
	return [...device.ports.values()]
		.filter(port => port.findings.length || !port.peer || port.peer.device.type !== "aggregation")
		.sort((a, b) => a.number - b.number);
}

/**
 * A port, its far end, the cable between them, and their findings.
 * @param {Port} port
 * @param {Finding} [known] is not repeated
 */
function describePort(port, known) {
	const { device, peer, label, stateText, rate, failure } = port;
	const far = farEnd(port), findings = new Set([...port.findings, ...far ? far.findings : []]);

	return [
		html("p", {}, html("b", {}, panelLink(device, port)), label && ` (panel ${label})`, `: ${[stateText, rate, failure].filter(Boolean).join(", ")}`),
		far && html("p", {}, peer && !device.gone ? "Linked to " : "Should be linked to ", html("b", {}, panelLink(far.device, far)),
			far.label && ` (panel ${far.label})`, " ", html("small", {}, far.device.facts)),
		cableTable(peer ? [port, peer] : [port]),
		...findingLines([...findings].filter(finding => finding !== known), 4),
	];
}

/**
 * An adapter has no panel, so a switch's port shows the worse end of its link to one.
 * @param {Port} port
 * @param {Measure} measure
 */
function shownReading(port, measure) {
	const ends = port.peer && !isSwitch(port.peer.device) ? [port, port.peer] : [port];

	return ends.flatMap(end => measure.read(end) || []).sort(worstFirst)[0];
}

/**
 * The classes of a socket, what is written under its number, and the same in words.
 * @param {Port} port
 * @param {Measure} [measure]
 */
function socketLook(port, measure) {
	const state = port.device.unread ? "unread" : port.state, severity = worst(port.findings);
	const reading = measure && shownReading(port, measure);

	if (reading)
		return [`measured ${reading.level}`, reading.brief, `${reading.text}, ${LEVEL_NAMES[reading.level]}`];
	if (measure)
		return ["unmeasured", "", "no reading"];
	return [`${state} ${severity}`.trim(), SYMBOLS[severity] || SYMBOLS[state], `${STATE_NAMES[state]} ${severity}`.trim()];
}

/**
 * @param {Port} port
 * @param {Filters} filters
 */
function socket(port, { search, measure }) {
	const { number, peer } = port;
	const [classes, symbol, words] = socketLook(port, measure);
	const element = html("a", {
		class: `port ${classes}${search.ports.has(port) ? " sought" : ""}`,
		id: `port-${port.device.index}-${number}`, href: address({ node: port.device.key, port: String(number) }),
		"aria-label": [`port ${number}`, words, peer && `to ${portName(peer)}`].filter(Boolean).join(", "),
	}, String(number), html("b", {}, symbol));

	tips.set(element, () => describePort(port));
	return element;
}

/**
 * As on the hardware, odd ports are above even ones.
 * @param {Port[]} ports
 * @param {Filters} filters
 */
function faceplate(ports, filters) {
	const sockets = ports.map(port => socket(port, filters));
	const plate = html("div", { class: "plate" });

	for (let first = 0; first < sockets.length; first += PORTS_IN_BLOCK)
		plate.append(html("div", {}, ...sockets.slice(first, first + PORTS_IN_BLOCK)));
	arrowKeys(plate, sockets, (index, dx, dy) => index + 2 * dx + dy);
	return plate;
}

/**
 * @param {Device} device
 * @param {Filters} filters
 */
function panel(device, filters) {
	const ports = socketsOf(device);
	const states = groupBy(ports, port => port.state).sort((a, b) => STATES.indexOf(a[0].state) - STATES.indexOf(b[0].state));
	const summary = device.unread || device.gone ? [] : ports.length === 1 ? [ports[0].stateText, ports[0].rate].filter(Boolean) :
		states.map(same => `${same.length} ${STATE_NAMES[same[0].state]}`);

	return html("article", { class: "panel card", id: `panel-${device.index}`, tabindex: -1 },
		html("h3", {}, html("span", { class: "name" }, device.name),
			html("a", { class: "tally", href: address({ about: device.key }), ...(worst(device.findings) ? {} : { hidden: "" }) }, ...tally(device.findings)),
			isSwitch(device) && html("a", { class: "aside", href: address({ picture: "", node: device.key }) }, "picture")),
		ports.length > 0 && faceplate(ports, filters),
		html("p", { class: "facts" }, [summary.join(", "), device.facts].filter(Boolean).join(" · ")));
}

/**
 * The switches, and the adapters that no switch's panel shows; the worst first.
 * @param {Device[]} devices
 * @param {Measure} [measure]
 */
function withPanels(devices, measure) {
	/** @param {Device} device */
	const rankOf = device => measure ?
		Math.min(LEVELS.length, ...[...device.ports.values()].flatMap(port => shownReading(port, measure) || []).map(({ level }) => LEVELS.indexOf(level))) :
		[...SEVERITIES, ""].indexOf(worst(device.findings));
	const ranked = devices.filter(device => isSwitch(device) ||
		!device.gone && device.type !== "aggregation" && !peersOf(device).some(peer => isSwitch(peer.device)))
		.map(device => ({ device, rank: rankOf(device) }));

	return ranked.sort((a, b) => a.rank - b.rank || Number(isSwitch(b.device)) - Number(isSwitch(a.device)) ||
		a.device.index - b.device.index).map(({ device }) => device);
}

/** @param {Measure} [measure] */
function portLegend(measure) {
	/** @type {(classes: string, symbol: string, text: string) => HTMLElement} */
	const key = (classes, symbol, text) => html("span", {}, html("span", { class: `port ${classes}` }, html("b", {}, symbol)), text);

	return measure ? [
		`${measure.name}:`,
		...LEVELS.map(level => key(`measured ${level}`, "", level === "near" ? measure.near : LEVEL_NAMES[level])),
		key("unmeasured", "", "no reading"), "A link to an adapter shows its worse end.",
	] : [
		...STATES.filter(state => state !== "gone").map(state => key(state, SYMBOLS[state], STATE_NAMES[state])),
		...SEVERITIES.map(severity => key(`up ${severity}`, SYMBOLS[severity], severity)),
	];
}

/**
 * @param {Model} model
 * @param {Filters} filters
 * @param {Device} [wanted] comes first, even if it would have no panel
 */
function showPanels({ devices }, filters, wanted) {
	const { search, measure } = filters, all = withPanels(devices, measure);
	const found = all.filter(device => !search.devices.size || search.devices.has(device));
	const shown = wanted ? [wanted, ...found.filter(device => device !== wanted)] : found;
	const list = html("div", { class: "rack" });

	fill(byId("port-legend"), portLegend(measure));
	fill(byId("panels"), [
		found.length < all.length && html("p", { class: "filtered" },
			`Showing ${count(found.length)} of ${count(all.length, "panel")}: the search is "${search.query}".`),
		list, growing(list, shown, PANELS_FIRST, device => panel(device, filters)),
	]);
	byId("ports").hidden = !devices.length;
}

/**
 * @param {Model} model
 * @param {Filters} filters
 * @param {Device} device
 * @param {number} number of a port; 0 for the whole panel
 */
function goToPort(model, filters, device, number) {
	if (!byId(`panel-${device.index}`))
		showPanels(model, filters, device);
	const card = byId(`panel-${device.index}`), port = device.ports.get(number);
	const element = port && byId(`port-${device.index}-${number}`);

	fill(byId("port-detail"), port ? [...describePort(port), html("p", { class: "places" },
		pictureLink(port), html("a", { href: address({ node: device.key }) }, "Close"))] : []);
	goTo(element || card);
	/* The box is sticky, and must not cover the port that it describes. */
	const covered = (element || card).getBoundingClientRect().bottom + 8 - byId("port-detail").getBoundingClientRect().top;

	if (port && covered > 0)
		scrollBy(0, covered);
}
