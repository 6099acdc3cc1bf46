/* The search for nodes, ports and findings. */
"use strict";

const HITS_FIRST = 8;

/**
 * @typedef {object} Entry something that can be found
 * @property {Device} device
 * @property {Port} [port]
 * @property {string} text in which a part of a name is sought
 *
 * @typedef {object} Search
 * @property {string} query
 * @property {Entry[]} exact
 * @property {Entry[]} similar
 * @property {Set<Device>} devices whose panels show the best matches
 * @property {Set<Port>} ports to be outlined on them
 * @property {(finding: Finding) => boolean} fits
 */

/** @type {{entries: Entry[], byName: Map<string, Entry[]>} | undefined} */
let searchIndex;

/**
 * One spelling for a name, and for a GUID with or without 0x, colons and leading zeros.
 * @param {string} text
 */
function searchKey(text) {
	const lower = text.trim().toLowerCase().replace(/\s+/g, " ");

	return lower.replace(/^(?:0x[0-9a-f]+|[0-9a-f:]{10,})(?=$|[/ ])/, guid => `0x${guid.replace(/:|^0x/g, "").replace(/^0+/, "")}`);
}

/** @param {Device[]} devices */
function makeSearchIndex(devices) {
	/** @type {NonNullable<typeof searchIndex>} */
	const index = { entries: [], byName: new Map() };
	/** @type {(entry: Entry, names: (string | undefined)[]) => void} */
	const add = (entry, names) => {
		if (entry.text)
			index.entries.push(entry);
		for (const key of new Set(names.flatMap(name => name ? searchKey(name) : []))) {
			const same = index.byName.get(key) || [];

			index.byName.set(key, same);
			same.push(entry);
		}
	};

	for (const device of devices) {
		const { name, host, guid, lid } = device;

		add({ device, text: `${name} ${guid}`.toLowerCase() }, [name, host, guid, lid ? `lid ${lid}` : ""]);
		for (const port of device.ports.values()) {
			const { serial = "", part = "" } = port.cable || {};

			add({ device, port, text: `${port.guid === guid ? "" : port.guid} ${serial} ${part}`.trim().toLowerCase() },
				[port.guid === guid ? "" : port.guid, serial]);
		}
	}
	return index;
}

/**
 * The ports that "leaf-03/2", "leaf-03 2" or "leaf-03/1/9/1" names.
 * @param {string} key
 * @param {Map<string, Entry[]>} byName
 * @returns {Entry[]}
 */
function portsNamed(key, byName) {
	return [...key].flatMap((_, at) => {
		const rest = key.slice(at + 1), owners = "/ ".includes(key[at]) && byName.get(key.slice(0, at)) || [];

		return owners.flatMap(({ device }) => socketsOf(device)
			.filter(port => rest && [String(port.number), port.label.toLowerCase()].includes(rest))
			.map(port => ({ device, port, text: "" })));
	});
}

/**
 * Whether the text has the phrase, and not only as a part of a longer name.
 * @param {string} text
 * @param {string} phrase
 */
function hasWhole(text, phrase) {
	for (let at = text.indexOf(phrase); at >= 0; at = text.indexOf(phrase, at + 1))
		if (!/\w/.test(text.charAt(at - 1) + text.charAt(at + phrase.length)))
			return true;
	return false;
}

/**
 * Where the query is the exact name of something, only that counts for the findings and the panels.
 * @param {Model} model
 * @param {string} typed
 * @returns {Search}
 */
function searchFor({ devices }, typed) {
	const query = typed.trim(), key = searchKey(query), words = query.toLowerCase().split(/\s+/);

	if (!query)
		return { query, exact: [], similar: [], devices: new Set(), ports: new Set(), fits: () => true };
	const { entries, byName } = searchIndex = searchIndex || makeSearchIndex(devices);
	const exact = byName.get(key) || portsNamed(key, byName), named = new Set(exact);
	/** @param {string} text */
	const hasWords = text => words.every(word => text.includes(word));
	const similar = entries.filter(entry => hasWords(entry.text) && !named.has(entry)), best = exact.length ? exact : similar;
	const ports = best.flatMap(({ device, port }) => port ? [port] : isSwitch(device) ? [] : [...device.ports.values()])
		.flatMap(port => port.peer && !isSwitch(port.device) ? [port, port.peer] : [port]);
	const own = new Set(exact.flatMap(({ device, port }) => port ? [...port.findings, ...(farEnd(port) || port).findings] : device.findings));

	return {
		query, exact, similar, ports: new Set(ports), devices: new Set([...best, ...ports].map(({ device }) => device)),
		fits: finding => exact.length ? own.has(finding) || hasWhole(finding.place.concat(finding.rest).toLowerCase(), key) : hasWords(haystackOf(finding)),
	};
}

/**
 * An adapter is shown with its links, since where it is plugged in is the usual question.
 * @param {Entry} entry
 */
function hitItem({ device, port }) {
	const ports = port ? [port] : isSwitch(device) ? [] : [...device.ports.values()];

	return html("li", { tabindex: -1 }, html("b", {}, panelLink(device, port)), " ", ...tally((port || device).findings), " ",
		...ports.map(end => {
			const far = farEnd(end);

			return html("span", {}, [end.stateText, end.rate].filter(Boolean).join(", "),
				far && (end.peer && !device.gone ? ", linked to " : ", should be linked to "), far && panelLink(far.device, far), " ", far && pictureLink(end), " ");
		}),
		html("small", {}, device.facts));
}

/** @param {Search} search */
function showHits({ query, exact, similar }) {
	/** @type {(entries: Entry[], first: number, name: string) => Child[]} */
	const block = (entries, first, name) => {
		const list = html("ul", { class: `card ${name}` });

		return entries.length ? [list, growing(list, entries, first, hitItem)] : [];
	};

	fill(byId("found-list"), [
		...block(exact, 2 * HITS_FIRST, "exact"),
		exact.length > 0 && similar.length > 0 && html("p", { class: "note" }, "Similar names:"),
		...block(similar, exact.length ? 3 : HITS_FIRST, "similar"),
		!exact.length && !similar.length && html("p", { class: "note" }, `No node or port matches "${query}".`),
	]);
	byId("found").hidden = !query;
}
