/* Histograms of the bit error rates and the received light. */
"use strict";

const PLOT = { width: 290, height: 132, left: 50, right: 270, top: 28, base: 112, nothing: 16 };
const PLOT_BARS = 24;
const PLOT_TICKS = 3;
const ENDS_FIRST = 10;

/** @typedef {{measure: Measure, bars: Reading[][]}} Plot */

/**
 * The axis holds every reading and every limit. Its bars start on whole numbers.
 * @param {Reading[]} readings
 * @param {Measure} measure
 */
function axisOf(readings, measure) {
	const limits = [...new Set(readings.flatMap(reading => reading.limits))].sort((a, b) => a - b);
	const values = [...new Set(readings.map(({ at }) => at)), ...limits].filter(Number.isFinite);
	const from = Math.floor(values.reduce((a, b) => Math.min(a, b), values[0] || 0)) - 1;
	const to = Math.floor(values.reduce((a, b) => Math.max(a, b), from + 1)) + 1;
	const step = measure.step * 2 ** Math.max(0, Math.ceil(Math.log2((to - from) / PLOT_BARS / measure.step)));
	const scale = (PLOT.right - PLOT.left) / (to - from);

	return {
		limits, from, to, barWidth: step * scale,
		x: (/** @type {number} */ at) => Number.isFinite(at) ? PLOT.left + (at - from) * scale : PLOT.nothing,
		middle: (/** @type {number} */ at) => (Math.floor(at / step + 1e-9) + 0.5) * step,
	};
}

/**
 * Heights are logarithmic, so that one end shows beside ten thousand.
 * @param {Plot} plot
 * @param {number} index
 * @param {ReturnType<axisOf>} axis
 */
function drawBar({ measure, bars }, index, axis) {
	const bar = bars[index], [{ port, level, text, at }] = bar;
	const height = 8 + (PLOT.base - PLOT.top - 12) * Math.log(bar.length) / Math.log(bars[0].length + 1);
	const x = axis.x(axis.middle(at)), width = Math.max(axis.barWidth - 1, 5), top = PLOT.base - height;
	const words = bar.length > 1 ? `${count(bar.length, "link end")}, the worst with ${text}` : `${portName(port)}: ${text}`;
	const href = address(bar.length > 1 ? { plot: measure.key, bar: String(index) } : { node: port.device.key, port: String(port.number) });
	const element = svg("a", { class: level, href, "aria-label": words },
		svg("rect", { class: "target", x: x - width / 2 - 1, y: top - 14, width: width + 2, height: height + 14 }),
		svg("rect", { class: "column", x: x - width / 2, y: top, width, height }),
		(level === "outside" || !index) && svg("text", { x, y: top - 7 }, count(bar.length)));

	tips.set(element, () => [html("b", {}, words), html("p", {}, LEVEL_NAMES[level])]);
	return element;
}

/**
 * @param {ReturnType<axisOf>} axis
 * @param {Measure} measure
 */
function drawAxis({ limits, from, to, x }, measure) {
	const every = Math.ceil((to - from) / PLOT_TICKS), ticks = [];

	for (let at = from; at <= to; at += every)
		ticks.push(at);
	return [
		svg("path", { class: "axis", d: `M4 ${PLOT.base}H30M${PLOT.left} ${PLOT.base}H${PLOT.right}${ticks.map(at => `M${x(at)} ${PLOT.base}v4`).join("")}` }),
		...[-Infinity, ...ticks].map(at => svg("text", { x: x(at), y: PLOT.base + 12 }, Number.isFinite(at) ? measure.tick(at) : measure.nothing)),
		...limits.map(at => svg("path", { class: "limit", d: `M${x(at)} 15V${PLOT.base}` })),
		/* Modules of several types have limits too close together for each to be named. */
		...limits.filter((_, index) => !index || index === limits.length - 1).map(at =>
			svg("text", { class: "limit-name", x: Math.min(x(at), PLOT.right - 22), y: 8 }, `limit ${measure.tick(at)}`)),
	];
}

/**
 * @param {Measure} measure
 * @param {Reading[]} readings
 * @returns {Plot}
 */
function drawPlot(measure, readings) {
	const axis = axisOf(readings, measure);
	/* The tallest come first, so that none hides another. */
	const bars = groupBy(readings.sort(worstFirst), ({ at, level }) => `${axis.middle(at)} ${level}`).sort((a, b) => b.length - a.length);
	const plot = { measure, bars }, outside = readings.filter(({ level }) => level === "outside").length;

	byId("plots").append(html("article", { class: "plot card", id: `plot-${measure.key}` },
		html("h3", {}, measure.name),
		html("p", { class: "facts" }, `${count(readings.length, "link end")}, ${outside ? count(outside) : "none"} ${LEVEL_NAMES.outside}`),
		svg("svg", { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "group", "aria-label": measure.name },
			...drawAxis(axis, measure), ...bars.map((_, index) => drawBar(plot, index, axis)))));
	return plot;
}

/**
 * Lists the link ends of a bar.
 * @param {Plot} plot
 * @param {number} index
 */
function goToBar({ measure, bars }, index) {
	const bar = bars[index] || [], list = html("div", {});

	fill(byId("plot-detail"), [
		html("p", {}, html("b", {}, measure.name), `: ${count(bar.length, "link end")}, the worst first`), list,
		growing(list, bar, ENDS_FIRST, ({ port, text }) => html("p", { tabindex: -1 },
			panelLink(port.device, port), `: ${text}`, port.peer && html("small", {}, ` from ${portName(port.peer)}`))),
	]);
	byId("plot-detail").scrollIntoView({ block: "nearest" });
}

/**
 * Draws those for which there is data.
 * @param {Model} model
 */
function startPlots({ devices, berLimits }) {
	const ports = devices.flatMap(device => [...device.ports.values()].filter(port => port.cable));
	const plots = [...berLimits.map(berMeasure), LIGHT].flatMap(measure => {
		const readings = ports.flatMap(port => measure.read(port) || []);

		return readings.length ? drawPlot(measure, readings) : [];
	});

	byId("colour").append(...plots.map(({ measure }) => html("option", { value: measure.key }, measure.name)));
	for (const id of ["cables", "to-cables", "colour-label"])
		byId(id).hidden = !plots.length;
	return plots;
}
