/* Small pieces of the page. Text only ever goes in as text nodes, never as markup. */
"use strict";

/** @typedef {Node | string | false | undefined} Child */
/** @typedef {Record<string, string | number>} Attributes */

const PRINTED_UP_TO = 200;
const BUSY_MS = 8; /* for adding rows; to lay them out takes several times as long */

/** @type {WeakMap<Element, () => void>} */
const beforePrinting = new WeakMap();

/** @type {WeakMap<Element, () => Child[]>} */
const tips = new WeakMap();

/** @param {string} id */
function byId(id) {
	return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
function inputById(id) {
	return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * Replaces an element's children.
 * @template {Element} T
 * @param {T} element
 * @param {Child[]} children
 * @param {Attributes} attributes
 */
function fill(element, children, attributes = {}) {
	for (const [name, value] of Object.entries(attributes))
		element.setAttribute(name, String(value));
	element.textContent = "";
	for (const child of children)
		if (child)
			element.append(child);
	return element;
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function html(tag, attributes, ...children) {
	return fill(document.createElement(tag), children, attributes);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function svg(tag, attributes, ...children) {
	return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), children, attributes);
}

/**
 * @param {number} number
 * @param {string} noun
 */
function count(number, noun = "") {
	const ending = number === 1 || !noun ? "" : noun.endsWith("ch") ? "es" : "s";

	return `${number.toLocaleString("en")} ${noun}${ending}`.trim();
}

/**
 * A place in this page, which main.js knows how to reach.
 * @param {Record<string, string>} keys
 */
function address(keys) {
	return `#${new URLSearchParams(keys)}`;
}

/**
 * @param {Device} device
 * @param {Port} [port]
 */
function panelLink(device, port, brief = false) {
	const href = address(port ? { node: device.key, port: String(port.number) } : { node: device.key });

	return html("a", { href }, brief ? shortName(device) : device.name, port && `/${port.number}`);
}

/** @param {Port} port */
function pictureLink(port) {
	return html("a", { href: address({ picture: "", node: port.device.key, port: String(port.number) }) }, "picture");
}

/**
 * @param {string} severity
 * @param {string} text
 */
function badge(severity, text = severity) {
	return html("span", { class: `badge ${severity}` }, text);
}

/**
 * A badge for each severity: "2 critical".
 * @param {Finding[]} findings
 */
function tally(findings) {
	return SEVERITIES.map(severity => {
		const number = findings.filter(f => f.severity === severity && !f.ignored).length;

		return number > 0 && badge(severity, severity === "warning" ? count(number, severity) : `${count(number)} ${severity}`);
	});
}

/**
 * A list that grows on request, since thousands of rows are slow to lay out and to read.
 * @template T
 * @param {HTMLElement} list
 * @param {T[]} items
 * @param {number} first how many to start with
 * @param {(item: T) => HTMLElement} render
 * @returns {HTMLElement} the line that goes below the list
 */
function growing(list, items, first, render) {
	const line = html("p", { class: "more" });
	const step = first * 10;
	let shown = 0;

	/**
	 * Adds rows a few at a time, so that the page keeps answering.
	 * @param {number} end
	 * @param {number} milliseconds
	 */
	function grow(end, milliseconds) {
		const until = performance.now() + milliseconds;

		while (shown < end) {
			list.append(render(items[shown++]));
			if (performance.now() > until)
				break;
		}
		const left = items.length - shown;

		if (shown < end)
			setTimeout(() => list.isConnected && grow(end, milliseconds));
		fill(line, !left ? [] : shown < end ? [`adding ${count(end - shown)} more`] :
			[`and ${count(left)} more `, left > step && button(`Show ${step} more`, step), button("Show all", left)]);
	}

	/**
	 * @param {string} text
	 * @param {number} more
	 */
	function button(text, more) {
		const element = html("button", { type: "button" }, text);

		element.onclick = () => {
			const next = shown;

			grow(shown + more, BUSY_MS);
			/** @type {HTMLElement} */ (list.children[next]).focus({ preventScroll: true });
		};
		return element;
	}

	grow(Math.min(first, items.length), Infinity);
	if (items.length <= PRINTED_UP_TO)
		beforePrinting.set(line, () => grow(items.length, Infinity));
	return line;
}

/** Paper has no buttons, so the lists that will not run to many pages are printed whole. */
function showShortLists() {
	for (const line of document.querySelectorAll(".more")) {
		const finish = beforePrinting.get(line);

		if (finish)
			finish();
	}
}

/**
 * Makes a group one stop for Tab, within which the arrow keys move.
 * @param {HTMLElement | SVGElement} group
 * @param {(HTMLElement | SVGElement)[]} items
 * @param {(index: number, dx: number, dy: number) => number} move
 */
function arrowKeys(group, items, move) {
	/** @type {Record<string, number[]>} */
	const steps = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

	items.forEach((item, index) => item.setAttribute("tabindex", index ? "-1" : "0"));
	group.onkeydown = event => {
		const index = items.findIndex(item => item === event.target);
		const step = steps[event.key];

		if (!step || index < 0 || event.altKey)
			return;
		event.preventDefault();
		(items[move(index, step[0], step[1])] || items[index]).focus();
	};
}

/**
 * Shows the tip of whatever the pointer or the focus has reached.
 * @param {Event} event
 */
function showTip(event) {
	const tip = byId("tip");
	let owner = event.target instanceof Element ? event.target : null;

	while (owner && !tips.has(owner))
		owner = owner.parentElement;
	const describe = owner && tips.get(owner);

	tip.hidden = !describe;
	if (!owner || !describe)
		return;
	fill(tip, describe());
	const box = event instanceof MouseEvent ? new DOMRect(event.clientX, event.clientY - 12, 0, 30) : owner.getBoundingClientRect();
	const fitsBelow = box.bottom + tip.offsetHeight + 12 < innerHeight;

	tip.style.left = `${scrollX + Math.max(4, Math.min(box.left, innerWidth - tip.offsetWidth - 24))}px`;
	tip.style.top = `${scrollY + (fitsBelow ? box.bottom + 6 : box.top - tip.offsetHeight - 6)}px`;
}

/**
 * Brings an element into view, outlines it and gives it the focus.
 * @param {HTMLElement | SVGElement} element
 */
function goTo(element) {
	for (const old of document.querySelectorAll(".current"))
		old.classList.remove("current");
	element.classList.add("current");
	/* What was just clicked must not move from under the pointer. */
	if (element !== document.activeElement)
		element.scrollIntoView({ block: "center", inline: "center" });
	element.focus({ preventScroll: true });
	byId("tip").hidden = true;
}
