/* What the ends of the cables measure, and how that compares with their limits. */
"use strict";

/**
 * A gauge is its low limit, its high limit, and a value for each lane; it is empty if there is none.
 * @typedef {(number | null)[]} Gauge
 *
 * A row is node, port, faults, kind, vendor, part, serial, metres, BERs, celsius, rx and tx.
 * @typedef {[number, number, number, number, number, number, number, number, (number | null)[], Gauge, Gauge, Gauge]} CableRow
 *
 * @typedef {object} Cable one end of it
 * @property {number} faults a bit for each DiagFault
 * @property {string} type
 * @property {string} part
 * @property {string} serial
 * @property {(number | null)[]} bers
 * @property {Gauge} celsius
 * @property {Gauge} rx
 * @property {Gauge} tx
 *
 * @typedef {object} Reading
 * @property {Port} port
 * @property {number} at its place on the axis; -Infinity for no errors, or no light
 * @property {number[]} limits theirs
 * @property {number} margin how far it is inside the nearest of them
 * @property {string} level one of LEVELS
 * @property {string} brief
 * @property {string} text
 *
 * @typedef {object} Measure
 * @property {string} key
 * @property {string} name
 * @property {string} near what that level means
 * @property {string} nothing the name of -Infinity
 * @property {number} step the least width of a bar
 * @property {(at: number) => string} tick
 * @property {(port: Port) => Reading | undefined} read
 */

/** The worst first. */
const LEVELS = ["outside", "near", "within"];

/** @type {Record<string, string>} */
const LEVEL_NAMES = { outside: "beyond the limit", near: "close to the limit", within: "within the limit" };

/** In the order of DiagBerKind. */
const BER_NAMES = ["Raw", "Effective", "Symbol"];

/** As DiagFault and DIAG_NO_LIGHT_DBM in libdiag/phy. */
const FAULT_SYMBOL_ERRORS = 1, FAULT_MARGIN = 4, FAULT_LIGHT = 8, NO_LIGHT = -40;

/**
 * @param {CableRow} row
 * @param {string[]} texts
 * @returns {Cable}
 */
function readCable([, , faults, kind, vendor, part, serial, metres, bers, celsius, rx, tx], texts) {
	const type = [texts[kind], metres && `${metres} m`, texts[vendor], texts[part]].filter(Boolean).join(", ");

	return { faults, type, part: texts[part], serial: texts[serial], bers, celsius, rx, tx };
}

/** @param {number} ber */
function berText(ber) {
	return ber ? Number(ber.toPrecision(2)).toExponential() : "0";
}

/** @param {Gauge} gauge */
function lanesOf(gauge) {
	return /** @type {number[]} */ (gauge.slice(2));
}

/**
 * @param {Gauge} gauge
 * @param {number} value
 */
function marginOf([low, high], value) {
	return Math.min(low === null ? Infinity : value - low, high === null ? Infinity : high - value);
}

/**
 * A reading is outside only if the audit would call it a fault, which takes more than an error or two.
 * @param {number} margin
 * @param {number} faults
 */
function levelOf(margin, faults) {
	return margin <= 0 && faults ? "outside" : margin < 1 ? "near" : "within";
}

/**
 * @param {Reading} a
 * @param {Reading} b
 */
function worstFirst(a, b) {
	return LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level) || a.margin - b.margin || a.at - b.at || 0;
}

/**
 * @param {number} limit
 * @param {number} kind
 * @returns {Measure}
 */
function berMeasure(limit, kind) {
	const limits = [Math.log10(limit)].filter(Number.isFinite);
	const faults = BER_NAMES[kind] === "Symbol" ? FAULT_SYMBOL_ERRORS : FAULT_SYMBOL_ERRORS | FAULT_MARGIN;

	return {
		key: BER_NAMES[kind].toLowerCase(), name: `${BER_NAMES[kind]} bit error rate`, near: "over a tenth of the limit",
		nothing: "0", step: 0.25, tick: at => berText(10 ** at),
		read(port) {
			const ber = port.cable && port.state !== "down" && port.state !== "disabled" ? port.cable.bers[kind] : null;

			if (!port.cable || ber === null)
				return undefined;
			const at = Math.log10(ber), margin = ber ? Math.log10(limit) - at : Infinity;

			return {
				port, at, limits, margin, level: levelOf(margin, port.cable.faults & faults),
				brief: ber ? ber.toExponential(0) : "0", text: berText(ber),
			};
		},
	};
}

/**
 * Each end counts with its lane that is nearest to a limit, or else with its weakest.
 * @type {Measure}
 */
const LIGHT = {
	key: "light", name: "Received light in dBm", near: "within 1 dB of a limit", nothing: "dark", step: 0.25,
	tick: at => String(Number(at.toFixed(1))),
	read(port) {
		if (!port.cable || !port.cable.rx.length || port.state === "down" || port.state === "disabled")
			return undefined;
		const { rx, faults } = port.cable, lanes = lanesOf(rx);
		const [weakest, strongest] = [Math.min(...lanes), Math.max(...lanes)];
		const dbm = marginOf(rx, strongest) < Math.min(1, marginOf(rx, weakest)) ? strongest : weakest;
		const margin = marginOf(rx, dbm), dark = dbm <= NO_LIGHT;

		return {
			port, at: dark ? -Infinity : dbm, limits: rx.slice(0, 2).flatMap(limit => limit === null ? [] : [limit]),
			margin, level: levelOf(margin, faults & FAULT_LIGHT),
			brief: dark ? "dark" : dbm.toFixed(1), text: `${dark ? "no light" : `${dbm.toFixed(1)} dBm`} on lane ${lanes.indexOf(dbm) + 1}`,
		};
	},
};

/**
 * @param {Gauge} gauge
 * @param {string} unit
 */
function gaugeText(gauge, unit) {
	const [low, high] = gauge;
	const limits = low === null || high === null ? "" : ` (limits ${low.toFixed(1)} to ${high.toFixed(1)})`;

	return gauge.length ? `${lanesOf(gauge).map(value => value.toFixed(1)).join(", ")} ${unit}${limits}` : "";
}

/** @type {[string, (cable: Cable) => string][]} */
const CABLE_ROWS = [
	["Cable or module", cable => cable.type],
	["Serial number", cable => cable.serial],
	["Bit error rates", cable => cable.bers.flatMap((ber, kind) => ber === null ? [] : `${BER_NAMES[kind].toLowerCase()} ${berText(ber)}`).join(", ")],
	["Light received", cable => gaugeText(cable.rx, "dBm")],
	["Light sent", cable => gaugeText(cable.tx, "dBm")],
	["Temperature", cable => gaugeText(cable.celsius, "°C")],
];

/**
 * The ends of a cable side by side.
 * @param {Port[]} ends
 */
function cableTable(ends) {
	const rows = CABLE_ROWS.flatMap(([name, text]) => {
		const cells = ends.map(({ cable }) => cable ? text(cable) : "");

		return cells.some(Boolean) ? html("tr", {}, html("th", {}, name), ...cells.map(cell => html("td", {}, cell || "unknown"))) : [];
	});

	return rows.length > 0 && html("div", { class: "table" }, html("table", {},
		html("thead", {}, html("tr", {}, html("td", {}), ...ends.map(port => html("th", {}, portName(port))))), html("tbody", {}, ...rows)));
}
