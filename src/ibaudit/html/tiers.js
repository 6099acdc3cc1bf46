/* Sorts the switches into tiers and pods, and bundles the links between them. */
"use strict";

/**
 * @typedef {object} Box a switch in the picture
 * @property {Device} device
 * @property {Port[]} hosts the far ends of its links to anything but switches
 * @property {Port[]} lost the same for the adapters that are gone
 * @property {Set<Box>} neighbours
 * @property {number} tier 0 for a leaf
 * @property {number} pod
 * @property {number} x
 * @property {number} y
 * @property {number} width
 * @property {number} height
 *
 * @typedef {object} Bundle all the links between two switches
 * @property {Box} lower
 * @property {Box} upper
 * @property {Port[]} links one end of each, also of those that are gone
 * @property {Finding[]} findings
 */

/**
 * Only one end knows of a link to a switch that is gone.
 * @param {Box} one
 * @param {Box} other
 */
function join(one, other) {
	one.neighbours.add(other);
	other.neighbours.add(one);
}

/**
 * @param {Device[]} devices
 * @returns {Map<Device, Box>}
 */
function makeBoxes(devices) {
	/** @type {Map<Device, Box>} */
	const boxes = new Map(devices.filter(isSwitch).map(device => [device, {
		device, hosts: [], lost: [], neighbours: new Set(), tier: -1, pod: -1, x: 0, y: 0, width: 0, height: 0,
	}]));

	for (const box of boxes.values())
		for (const peer of peersOf(box.device)) {
			const far = boxes.get(peer.device);

			if (!far)
				box.hosts.push(peer);
			else if (far !== box)
				join(box, far);
		}
	for (const { device, lost } of boxes.values())
		for (const { former } of device.ports.values())
			if (former && !isSwitch(former.device))
				lost.push(former);
	return boxes;
}

/**
 * A spine often has a management host or two, which do not make it a leaf.
 * @param {Box} box
 */
function isLeaf({ hosts, neighbours }) {
	const fuller = [...neighbours].filter(far => far.hosts.length > 2 * hosts.length);

	return hosts.length > 0 && !(fuller.length > 1 && 2 * fuller.length >= neighbours.size);
}

/**
 * A leaf whose hosts are all off is as far from a host as a core is, but is cabled like a leaf.
 * @param {Box} box
 */
function isEmptyLeaf({ tier, neighbours }) {
	const spines = [...neighbours];

	return tier === 2 && [...spines[0].neighbours].some(leaf => leaf.tier === 0 &&
		2 * spines.length > leaf.neighbours.size && spines.every(spine => leaf.neighbours.has(spine)));
}

/**
 * Gives each switch that they lead to its distance from these.
 * @param {Box[]} leaves
 */
function spreadTiers(leaves) {
	const queue = [...leaves];

	for (const leaf of leaves)
		leaf.tier = 0;
	for (const box of queue)
		for (const far of box.neighbours)
			if (far.tier < 0) {
				far.tier = box.tier + 1;
				queue.push(far);
			}
}

/**
 * A pod is the leaves and spines that reach each other without a core.
 * @param {Box} first
 * @param {number} pod
 */
function spreadPod(first, pod) {
	const members = new Set([first]);

	for (const box of members) {
		box.pod = pod;
		for (const far of box.neighbours)
			if (far.tier < 2)
				members.add(far);
	}
}

/**
 * The leaves come first. Within a tier, the order is by pod and then by name.
 * @param {Box[]} boxes
 * @returns {Box[][]}
 */
function sortIntoTiers(boxes) {
	spreadTiers(boxes.filter(isLeaf));
	for (const box of boxes)
		if (box.tier < 0)
			spreadTiers([box]);
	for (const box of boxes.filter(isEmptyLeaf))
		box.tier = 0;
	for (const box of boxes)
		if (box.tier === 0 && box.pod < 0)
			spreadPod(box, box.device.index);
	return groupBy([...boxes].sort((a, b) => a.tier - b.tier || a.pod - b.pod || a.device.index - b.device.index),
		box => box.tier);
}

/**
 * @param {Map<Device, Box>} boxes
 * @returns {Bundle[]}
 */
function makeBundles(boxes) {
	/** @type {Map<string, Bundle>} */
	const bundles = new Map();

	/**
	 * @param {Port[]} ends
	 * @param {Finding[]} found
	 */
	function add(ends, found) {
		const [lower, upper] = ends.flatMap(port => boxes.get(port.device) || [])
			.sort((a, b) => a.tier - b.tier || a.device.index - b.device.index);

		if (!upper)
			return;
		const key = `${lower.device.index} ${upper.device.index}`;
		const bundle = bundles.get(key) || { lower, upper, links: [], findings: [] };

		bundles.set(key, bundle);
		bundle.links.push(ends[0]);
		bundle.findings.push(...new Set(found));
	}

	for (const device of boxes.keys())
		for (const port of device.ports.values()) {
			const far = farEnd(port);

			/* Each link is added from one end. The nodes that are gone come last, and add theirs. */
			if (far && (device.index - far.device.index || port.number - far.number) > 0)
				add([far, port], [...port.findings, ...far.findings]);
		}
	return [...bundles.values()];
}
