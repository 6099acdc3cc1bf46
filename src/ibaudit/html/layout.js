/* Where each switch and link goes in the picture, in pixels. */
"use strict";

const MARGIN = 72; /* holds the tiers' names */
const LETTER = 6.7; /* the width of one, in the boxes' font */
const PITCH_NAMED = 19; /* the least that has room for an upright name */
const PITCH_LEAST = 7;
const HOSTS_DROP = 26;
const ARCH_LEAST = 30, ARCH_MOST = 100;

/**
 * How many places a row takes, with an empty one between pods.
 * @param {Box[]} row
 */
function slotsOf(row) {
	return row.length + new Set(row.map(box => box.pod)).size - 1;
}

/**
 * Names lie flat where they fit, stand upright where they do not, and are otherwise left out.
 * @param {Box[]} row
 * @param {number} width
 * @param {number} y
 */
function placeRow(row, width, y) {
	const pitch = (width - MARGIN) / slotsOf(row);
	const length = LETTER * Math.max(...row.map(box => shortName(box.device).length)) + 30;
	const [boxWidth, height] = pitch >= length + 3 ? [length, 28] :
		pitch >= PITCH_NAMED ? [Math.min(pitch - 3, 24), length] : [pitch - 1.5, 22];
	let slot = 0;

	row.forEach((box, index) => {
		slot += index && box.pod !== row[index - 1].pod ? 1 : 0;
		Object.assign(box, { x: Math.round(10 * (MARGIN + pitch * (slot++ + 0.5))) / 10, y, width: boxWidth, height });
	});
}

/**
 * @param {Box[][]} tiers
 * @param {number} room the width of the window
 * @param {boolean} enlarged whether every switch must have its name
 */
function layOut(tiers, room, enlarged) {
	const slots = Math.max(...tiers.map(slotsOf));
	const width = Math.max(room, MARGIN + slots * (enlarged ? PITCH_NAMED + 1 : PITCH_LEAST));
	const arched = tiers[tiers.length - 1].some(box => [...box.neighbours].some(far => far.tier === box.tier));
	let y = arched ? ARCH_MOST - 10 : 34;

	for (const row of [...tiers].reverse()) {
		placeRow(row, width, y);
		y += row[0].height + (row === tiers[0] ? 0 : slots > 16 ? 130 : 84);
	}
	return { width, height: y + HOSTS_DROP + 48, crowded: room < MARGIN + slots * PITCH_NAMED };
}

/**
 * The top of the shape that stands for a switch's adapters. A spine's is above it, clear of its links.
 * @param {Box} box
 */
function hostsTop({ tier, y, height }) {
	return tier ? y - 28 : y + height + HOSTS_DROP;
}

/**
 * A bundle's line, and the point on it that takes its label. Within a tier it is an arch.
 * @param {{lower: Box, upper: Box}} bundle
 */
function courseOf({ lower, upper }) {
	if (lower.tier === upper.tier) {
		const spread = lower === upper ? 24 : 0;
		const rise = Math.min(ARCH_MOST, ARCH_LEAST + Math.abs(upper.x - lower.x) / 12);

		return {
			path: `M${lower.x} ${lower.y}C${lower.x - spread} ${lower.y - rise} ${upper.x + spread} ${upper.y - rise} ${upper.x} ${upper.y}`,
			x: (lower.x + upper.x) / 2, y: lower.y - 0.75 * rise,
		};
	}
	const top = upper.y + upper.height;

	/* Lines cross in the middle, so the label sits nearer the lower end. */
	return {
		path: `M${lower.x} ${lower.y}L${upper.x} ${top}`,
		x: lower.x + 0.2 * (upper.x - lower.x), y: lower.y + 0.2 * (top - lower.y),
	};
}
