/* Each switch's ports as a front panel. */
"use strict";

const PANELS_FIRST = 12;
const PORTS_IN_BLOCK = 8;

/** @type {Record<string, string>} */
const STATE_NAMES = {
	up: "up", waiting: "not yet Active", down: "down", disabled: "disabled",
	silent: "far end silent", unread: "state unknown", absent: "not listed",
};

/**
 * Every port that has a socket, or a finding.
 * @param {Device} device
 */
function socketsOf(device) {
	for (let number = 1; isSwitch(device) && number <= device.size; number++)
		portOf(device, number);
	return [...device.ports.values()]
		.filter(port => port.findings.length || !port.peer || port.peer.device.type !== "aggregation")
		.sort((a, b) => a.number - b.number);
}

/** @param {Port} port */
function describePort(port) {
	const { peer, label, stateText, rate, failure } = port;

	return [
		html("p", {}, html("b", {}, portName(port)), label && ` (panel ${label})`, `: ${[stateText, rate, failure].filter(Boolean).join(", ")}`),
		peer && html("p", {}, "Linked to ", panelLink(peer.device, peer), " ", html("small", {}, peer.device.facts)),
		...findingLines(port.findings, 4),
	];
}

/**
 * @param {Port} port
 * @param {string} query lights up the ports that lead to what is sought
 */
function socket(port, query) {
	const { number, state, peer } = port;
	const severity = worst(port.findings);
	const sought = query && peer && matcher(query)(() => identity(peer.device));
	const element = html("a", {
		class: ["port", state, severity, sought && "sought"].filter(Boolean).join(" "),
		id: `port-${port.device.index}-${number}`, href: address({ node: port.device.key, port: String(number) }),
		"aria-label": [`port ${number}`, STATE_NAMES[state], peer && `to ${portName(peer)}`, severity].filter(Boolean).join(", "),
	}, String(number), html("b", {}, SYMBOLS[severity] || SYMBOLS[state]));

	tips.set(element, () => describePort(port));
	return element;
}

/** @param {Device} device */
function identity(device) {
	return `${device.name} ${device.guid}`.toLowerCase();
}

/**
 * As on the hardware, odd ports are above even ones.
 * @param {Port[]} ports
 */
function faceplate(ports) {
	const query = inputById("find").value.trim();
	const sockets = ports.map(port => socket(port, query));
	const plate = html("div", { class: "plate" });

	for (let first = 0; first < sockets.length; first += PORTS_IN_BLOCK)
		plate.append(html("div", {}, ...sockets.slice(first, first + PORTS_IN_BLOCK)));
	arrowKeys(plate, sockets, (index, dx, dy) => index + 2 * dx + dy);
	return plate;
}

/** @param {Device} device */
function panel(device) {
	const ports = socketsOf(device);
	const states = groupBy(ports, port => port.state).sort((a, b) => STATES.indexOf(a[0].state) - STATES.indexOf(b[0].state));
	const summary = ports.length === 1 ? [ports[0].stateText, ports[0].rate].filter(Boolean) :
		states.map(same => `${same.length} ${STATE_NAMES[same[0].state]}`);

	return html("article", { class: "panel card", id: `panel-${device.index}`, tabindex: -1 },
		html("h3", {}, html("span", { class: "name" }, device.name),
			html("a", { class: "tally", href: address({ about: device.key }), ...(worst(device.findings) ? {} : { hidden: "" }) }, ...tally(device.findings)),
			isSwitch(device) && html("a", { class: "aside", href: address({ picture: "", node: device.key }) }, "picture")),
		ports.length > 0 && faceplate(ports),
		html("p", { class: "facts" }, [summary.join(", "), device.facts].filter(Boolean).join(" · ")),
		html("div", { class: "detail", role: "status" }));
}

/**
 * The switches, and the adapters that no switch's panel shows; the worst first.
 * @param {Device[]} devices
 */
function withPanels(devices) {
	const ranked = devices.filter(device => isSwitch(device) ||
		device.type !== "aggregation" && !peersOf(device).some(peer => isSwitch(peer.device)))
		.map(device => ({ device, rank: [...SEVERITIES, ""].indexOf(worst(device.findings)) }));

	return ranked.sort((a, b) => a.rank - b.rank || Number(isSwitch(b.device)) - Number(isSwitch(a.device)) ||
		a.device.index - b.device.index).map(({ device }) => device);
}

/**
 * @param {Model} model
 * @param {Device} [wanted] comes first, even if it would have no panel
 */
function showPanels({ devices }, wanted) {
	const matches = matcher(inputById("find").value);
	/** @param {Device} device */
	const fits = device => matches(() => identity(device));
	const found = withPanels(devices).filter(device => device !== wanted &&
		(fits(device) || peersOf(device).some(peer => !isSwitch(peer.device) && fits(peer.device))));
	const shown = wanted ? [wanted, ...found] : found;
	const list = html("div", { class: "rack" });

	fill(byId("panels"), [list, growing(list, shown, PANELS_FIRST, panel), !shown.length && html("p", { class: "note" }, "Nothing matches.")]);
}

/**
 * @param {Model} model
 * @param {Device} device
 * @param {number} number of a port; 0 for the whole panel
 */
function goToPort(model, device, number) {
	if (!byId(`panel-${device.index}`))
		showPanels(model, device);
	const card = byId(`panel-${device.index}`), port = device.ports.get(number);
	const element = port && byId(`port-${device.index}-${number}`);

	for (const detail of byId("panels").querySelectorAll(".detail"))
		fill(detail, port && card.contains(detail) ? describePort(port) : []);
	goTo(element || card);
}

/** @param {Model} model */
function startPanels(model) {
	/** @type {(classes: string, symbol: string, text: string) => HTMLElement} */
	const key = (classes, symbol, text) => html("span", {}, html("span", { class: `port ${classes}` }, html("b", {}, symbol)), text);

	fill(byId("port-legend"), [
		...STATES.map(state => key(state, SYMBOLS[state], STATE_NAMES[state])),
		...SEVERITIES.map(severity => key(`up ${severity}`, SYMBOLS[severity], severity)),
	]);
	byId("ports").hidden = !model.devices.length;
	byId("find").oninput = () => showPanels(model);
	showPanels(model);
}
