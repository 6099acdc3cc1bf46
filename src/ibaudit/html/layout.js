/* Where each switch and link goes in the picture, in pixels. */
"use strict";

const MARGIN = 72; /* holds the tiers' names */
const LETTER = 6.7; /* the width of one, in the boxes' font */
const PITCH_NAMED = 19; /* the least that has room for an upright name */
const PITCH_LEAST = 7;
const HOSTS_DROP = 26;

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
	let y = 34;

	for (const row of [...tiers].reverse()) {
		placeRow(row, width, y);
		y += row[0].height + (row === tiers[0] ? 0 : slots > 16 ? 130 : 84);
	}
	return { width, height: y + HOSTS_DROP + 48, crowded: room < MARGIN + slots * PITCH_NAMED };
}

/**
 * A bundle's line, and the point on it that takes its label. Within a tier it is an arch.
 * @param {Bundle} bundle
 */
function courseOf({ lower, upper }) {
	if (lower.tier === upper.tier) {
		const spread = lower === upper ? 24 : 0;

		return {
			path: `M${lower.x} ${lower.y}C${lower.x - spread} ${lower.y - 30} ${upper.x + spread} ${upper.y - 30} ${upper.x} ${upper.y}`,
			x: (lower.x + upper.x) / 2, y: lower.y - 22,
		};
	}
	const top = upper.y + upper.height;

	/* Lines cross in the middle, so the label sits nearer the lower end. */
	return {
		path: `M${lower.x} ${lower.y}L${upper.x} ${top}`,
		x: lower.x + 0.2 * (upper.x - lower.x), y: lower.y + 0.2 * (top - lower.y),
	};
}
