/* The fabric and the findings, unpacked from what data.c wrote. The scripts share one scope. */
"use strict";

/**
 * A node is its own row, then a row for each port. A finding is its own row, then [node, port] for
 * each place. A row leaves out the zeros at its end; nodes count from 1; texts are indexes.
 * @typedef {{nodes: number[][][], findings: number[][][], ignored: number[][][], texts: string[]}} Data
 *
 * @typedef {object} Device
 * @property {number} index
 * @property {string} name
 * @property {string} key names it in links, even if another has the same name
 * @property {string} guid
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
 * @property {Port | undefined} peer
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
 * @property {string} [haystack]
 *
 * @typedef {{devices: Device[], byKey: Map<string, Device>, findings: Finding[]}} Model
 */

const NAME_LETTERS = 28;

/** The worst first. */
const SEVERITIES = ["critical", "unknown", "warning", "info"];

/** In the order of State in data.c. The source does not give the state of an absent port. */
const STATES = ["up", "waiting", "down", "disabled", "silent", "unread", "absent"];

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
		rate: "", label: "", failure: "", peer: undefined, findings: [],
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

/**
 * @param {number[]} row
 * @param {number} index
 * @param {string[]} texts
 * @returns {Device}
 */
function readDevice([name, guid = 0, type = 0, size = 0, lid = 0, model = 0, firmware = 0], index, texts) {
	const facts = [texts[model], texts[guid], lid && `LID\u00a0${lid}`, firmware && `firmware\u00a0${texts[firmware]}`];

	return {
		index, name: texts[name], key: texts[name], guid: texts[guid], type: texts[type], size,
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
	const [number, state = 0, stateText = 0, rate = 0, peer = 0, peerPort = 0, label = 0, failure = 0] = row;
	const port = portOf(device, number);

	port.state = STATES[state];
	port.stateText = texts[stateText];
	port.rate = texts[rate];
	port.label = texts[label];
	port.failure = texts[failure];
	port.peer = peer ? portOf(devices[peer - 1], peerPort) : undefined;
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
		advice: texts[advice], ignored: id >= findings.length, comment: texts[comment],
		places: places.map(([node, number]) => ({
			device: devices[node - 1],
			port: number ? portOf(devices[node - 1], number) : undefined,
		})),
	};
}

/**
 * A host has no panel of its own, so its findings also mark the switch port that it is on.
 * @param {Finding} finding
 */
function attach(finding) {
	for (const { device, port } of finding.places) {
		const far = port && !isSwitch(device) ? port.peer : undefined;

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
	return { devices, byKey, findings };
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
