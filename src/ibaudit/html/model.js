/* The fabric and the findings, unpacked from what data.c wrote. The scripts share one scope. */
"use strict";

/**
 * A node is its own row, then a row for each port. A finding is its own row, then [node, port] for
 * each place. A row leaves out the zeros at its end; nodes count from 1; texts are indexes.
 * A row of `merged` is a finding's index, and the rule and message of one that it includes.
 * @typedef {object} Data
 * @property {number[][][]} nodes
 * @property {number[][][]} findings
 * @property {number[][][]} ignored
 * @property {number[][]} merged
 * @property {CableRow[]} cables
 * @property {number[]} berLimits
 * @property {string[]} texts
 *
 * @typedef {object} Device
 * @property {number} index
 * @property {string} name
 * @property {string} key names it in links, even if another has the same name
 * @property {string} guid
 * @property {number} lid
 * @property {string} host the name of the one that an adapter is in, or ""
 * @property {boolean} unread a switch that the source names only as the far end of links
 * @property {boolean} gone only the baseline or the plan has it
 * @property {string} type "switch", "ca", "router", "aggregation", or ""
 * @property {number} size how many ports it says it has
 * @property {string} facts
 * @property {Map<number, Port>} ports
 * @property {Finding[]} findings its own, and those of its ports
 *
 * @typedef {object} Port
 * @property {Device} device
 * @property {number} number
 * @property {string} state one of STATES
 * @property {string} stateText
 * @property {string} rate
 * @property {string} label on the front panel
 * @property {string} failure
 * @property {string} guid an adapter's port has its own
 * @property {Port | undefined} peer
 * @property {Port} [former] the far end of a link that is gone
 * @property {Cable} [cable]
 * @property {Finding[]} findings
 *
 * @typedef {object} Finding
 * @property {number} id
 * @property {string} severity
 * @property {string} rule
 * @property {string} place the start of the message
 * @property {string} rest
 * @property {string} advice
 * @property {boolean} ignored
 * @property {string} comment
 * @property {{device: Device, port: Port | undefined}[]} places
 * @property {{rule: string, message: string}[]} merged
 * @property {string} [haystack]
 *
 * @typedef {{devices: Device[], byKey: Map<string, Device>, findings: Finding[], berLimits: number[]}} Model
 */

const NAME_LETTERS = 28;

/** The worst first. */
const SEVERITIES = ["critical", "unknown", "warning", "info"];

/** In the order of State in data.c. The source does not give the state of an absent port. */
const STATES = ["up", "waiting", "down", "disabled", "silent", "unread", "absent", "gone"];

/** As Standing in data.c. */
const UNREAD = 1, GONE = 2;

/** @type {Record<string, string>} */
const SYMBOLS = {
	critical: "×", unknown: "?", warning: "!", info: "i",
	waiting: "…", disabled: "off", silent: "?", unread: "?",
};

/**
 * The worst severity among findings that count, or "".
 * @param {Finding[]} findings
 */
function worst(findings) {
	return SEVERITIES.find(name => findings.some(f => f.severity === name && !f.ignored)) || "";
}

/**
 * The port of that number, made up as absent if the source does not mention it.
 * @param {Device} device
 * @param {number} number
 * @returns {Port}
 */
function portOf(device, number) {
	const port = device.ports.get(number) || {
		device, number, state: "absent", stateText: "not listed in the source",
		rate: "", label: "", failure: "", guid: "", peer: undefined, findings: [],
	};

	device.ports.set(number, port);
	return port;
}

/**
 * For where room is short: the part of a name that tells it from others, which is seldom its start.
 * @param {Device} device
 */
function shortName({ name, guid }) {
	const letters = [...name.replace(/^MF0;(.+):[^:]*$/, "$1")];

	if (letters.length <= NAME_LETTERS)
		return letters.join("");
	return name.endsWith(`(${guid})`) ? guid : `…${letters.slice(1 - NAME_LETTERS).join("")}`;
}

/** @param {Port} port */
function portName(port) {
	return `${port.device.name}/${port.number}`;
}

/** @param {Device} device */
function isSwitch(device) {
	return device.type === "switch";
}

/**
 * The far ends of a device's cables. A switch's aggregation node has none.
 * @param {Device} device
 */
function peersOf(device) {
	return [...device.ports.values()].flatMap(port =>
		port.peer && port.peer.device.type !== "aggregation" ? [port.peer] : []);
}

/** @param {Port} port */
function farEnd(port) {
	return port.peer || port.former;
}

/**
 * @param {number[]} row
 * @param {number} index
 * @param {string[]} texts
 * @returns {Device}
 */
function readDevice(row, index, texts) {
	const [name, guid = 0, type = 0, size = 0, lid = 0, model = 0, firmware = 0, host = 0, standing = 0] = row;
	const facts = [
		standing === UNREAD && "not read; only its neighbours name it", standing === GONE && "not found in the fabric",
		texts[model], texts[guid], lid && `LID\u00a0${lid}`, firmware && `firmware\u00a0${texts[firmware]}`,
	];

	return {
		index, name: texts[name], key: texts[name], guid: texts[guid], lid, host: texts[host], type: texts[type], size,
		unread: standing === UNREAD, gone: standing === GONE,
		facts: facts.filter(Boolean).join(" · "), ports: new Map(), findings: [],
	};
}

/**
 * @param {Device} device
 * @param {number[]} row
 * @param {Device[]} devices
 * @param {string[]} texts
 */
function readPort(device, row, devices, texts) {
	const [number, state = 0, stateText = 0, rate = 0, peer = 0, peerPort = 0, label = 0, failure = 0, guid = 0] = row;
	const port = portOf(device, number);

	port.state = STATES[state];
	port.stateText = texts[stateText];
	port.rate = texts[rate];
	port.label = texts[label];
	port.failure = texts[failure];
	port.peer = peer ? portOf(devices[peer - 1], peerPort) : undefined;
	port.guid = texts[guid];
	if (device.gone && port.peer && !port.peer.device.gone)
		port.peer.former = port;
}

/**
 * @param {number[][]} rows
 * @param {number} id
 * @param {Device[]} devices
 * @param {Data} data
 * @returns {Finding}
 */
function readFinding([row, ...places], id, devices, { texts, findings }) {
	const [severity, rule, place = 0, rest = 0, advice = 0, comment = 0] = row;

	return {
		id, severity: texts[severity], rule: texts[rule], place: texts[place], rest: texts[rest],
		advice: texts[advice], ignored: id >= findings.length, comment: texts[comment], merged: [],
		places: places.map(([node, number]) => ({
			device: devices[node - 1],
			port: number ? portOf(devices[node - 1], number) : undefined,
		})),
	};
}

/**
 * The two ports of a finding about a link that should be there and is not.
 * @param {Finding} finding
 */
function missingLink({ places, rule }) {
	const ports = places.flatMap(({ port }) => port && !port.peer ? [port] : []);

	return /^(change\.lost|plan\.missing)$/.test(rule) && places.length === 2 && ports.length === 2 ? ports : [];
}

/**
 * The ports of the nodes that a finding says are gone, and of those that went with them.
 * @param {Finding} finding
 */
function gonePorts({ places }) {
	const devices = new Set(places.map(({ device }) => device).filter(device => device.gone));

	for (const device of devices)
		for (const peer of peersOf(device))
			if (peer.device.gone)
				devices.add(peer.device);
	return [...devices].flatMap(device => [...device.ports.values()]);
}

/**
 * A host has no panel, nor has a node that is gone, so their findings also mark the far end.
 * @param {Finding} finding
 */
function attach(finding) {
	const [one, other] = missingLink(finding);

	if (one && other) {
		one.former = other;
		other.former = one;
	}
	for (const { device, port } of [...finding.places, ...gonePorts(finding).map(port => ({ device: port.device, port }))]) {
		const far = port && (device.gone || !isSwitch(device)) ? port.peer : undefined;

		for (const owner of [device, port, far, far && far.device])
			if (owner && owner.findings[owner.findings.length - 1] !== finding)
				owner.findings.push(finding);
	}
}

/**
 * @param {Data} data
 * @returns {Model}
 */
function readModel(data) {
	const devices = data.nodes.map(([row], index) => readDevice(row, index, data.texts));
	/** @type {Map<string, Device>} */
	const byKey = new Map();

	for (const device of devices) {
		for (const row of data.nodes[device.index].slice(1))
			readPort(device, row, devices, data.texts);
		while (byKey.has(device.key))
			device.key += `~${device.index}`;
		byKey.set(device.key, device);
	}
	const findings = data.findings.concat(data.ignored).map((rows, id) => readFinding(rows, id, devices, data));

	findings.forEach(attach);
	for (const [id, rule, message] of data.merged)
		findings[id].merged.push({ rule: data.texts[rule], message: data.texts[message] });
	for (const row of data.cables)
		portOf(devices[row[0] - 1], row[1]).cable = readCable(row, data.texts);
	return { devices, byKey, findings, berLimits: data.berLimits };
}

/**
 * Groups, in the order of their first members.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => unknown} keyOf
 * @returns {T[][]}
 */
function groupBy(items, keyOf) {
	const groups = new Map();

	for (const item of items) {
		const key = keyOf(item);

		if (!groups.has(key))
			groups.set(key, []);
		groups.get(key).push(item);
	}
	return [...groups.values()];
}
