/* The list of findings, and its filters. */
"use strict";

const FINDINGS_OF_KIND = 5;
const FINDINGS_ALL_UP_TO = 12;
const PLACES_SHOWN = 4;

/** @param {Finding} finding */
function haystackOf(finding) {
	finding.haystack = finding.haystack || [
		finding.severity, finding.rule, finding.place + finding.rest, finding.advice, finding.comment,
		...finding.merged.map(({ rule, message }) => `${rule} ${message}`),
		...finding.places.map(({ device }) => `${device.name} ${device.guid}`),
	].join(" ").toLowerCase();
	return finding.haystack;
}

/**
 * A command that breaks only between its words, and a button that copies it.
 * @param {string} command
 */
function commandBox(command) {
	const code = html("code", {}, ...command.split(/( )/).map(word => word === " " ? word : html("span", {}, word)));
	const button = html("button", { type: "button", class: "copy", "aria-label": `Copy ${command}` });

	/* navigator.clipboard is absent from a page that comes over plain HTTP. */
	button.onclick = () => {
		/** @type {Selection} */ (getSelection()).selectAllChildren(code);
		button.classList.toggle("done", document.execCommand("copy"));
	};
	button.onblur = () => button.classList.remove("done");
	return html("span", {}, code, button);
}

/**
 * Sets apart our commands, and those of infiniband-diags that a customer is asked to run.
 * @param {string} advice
 */
function adviceLine(advice) {
	const parts = advice.split(/(: |to run |output of )((?:ib[a-z]+|perfquery)(?: (?:'[^']*'|\\'|,\S|[^;,'\\])*)?)(?=[;,]|$)/);

	return html("p", { class: "advice" }, ...parts.map((part, index) => index % 3 === 2 ? commandBox(part) : part));
}

/** @param {Finding} finding */
function mergedList({ merged }) {
	const list = html("div", {}), rules = [...new Set(merged.map(({ rule }) => rule))];

	return merged.length > 0 && html("details", { class: "merged" },
		html("summary", {}, `Includes ${count(merged.length, "finding")} with the same cause: ${rules.join(", ")}`), list,
		growing(list, merged, FINDINGS_OF_KIND, ({ rule, message }) => html("p", { tabindex: -1 }, html("code", {}, rule), " ", message)));
}

/** @param {Finding} finding */
function placeLinks({ id, places }) {
	const drawn = places.some(({ device }) => isSwitch(device) || peersOf(device).some(peer => isSwitch(peer.device)));
	const list = html("span", {});
	const more = growing(list, places, places.length > PLACES_SHOWN ? 2 : PLACES_SHOWN,
		({ device, port }) => panelLink(device, port, true));

	return html("div", { class: "places" }, list, drawn && html("a", { href: address({ picture: String(id) }) }, "picture"), more);
}

/** @param {Finding} finding */
function findingItem(finding) {
	return html("li", { class: "finding", id: `finding-${finding.id}`, tabindex: -1 },
		html("div", {},
			html("p", { class: "message" }, html("b", {}, finding.place), finding.rest),
			adviceLine(finding.advice), mergedList(finding),
			finding.ignored && html("p", { class: "comment" }, `Ignored: ${finding.comment || "no comment"}`)),
		placeLinks(finding));
}

/**
 * A few findings in one line each, for tips and details.
 * @param {Finding[]} findings
 * @param {number} limit
 */
function findingLines(findings, limit) {
	return [
		...findings.slice(0, limit).map(finding => html("p", {},
			finding.ignored ? badge("ignored") : badge(finding.severity), " ",
			html("a", { href: address({ finding: String(finding.id) }) }, finding.rule), " ",
			finding.place + finding.rest)),
		findings.length > limit && html("p", {}, `and ${count(findings.length - limit)} more`),
	];
}

/**
 * A block for each rule and severity, so that a flood of one kind does not hide the others.
 * @param {Finding[]} findings
 * @param {Finding} [wanted] is shown, wherever it comes in its block
 */
function kindBlocks(findings, wanted) {
	const first = findings.length <= FINDINGS_ALL_UP_TO ? FINDINGS_ALL_UP_TO : FINDINGS_OF_KIND;

	return groupBy(findings, f => `${f.severity} ${f.rule}`).map(kind => {
		const { severity, rule } = kind[0];
		const list = html("ul", {});

		if (wanted && kind.indexOf(wanted) >= first)
			kind = [wanted, ...kind.filter(finding => finding !== wanted)];
		return html("div", { class: `kind ${severity}` },
			html("h3", {}, badge(severity), " ", html("code", {}, rule), " ",
				kind.length > 1 && html("small", {}, count(kind.length, "finding"))),
			list, growing(list, kind, first, findingItem));
	});
}

/** @param {Finding} finding */
function rulesOf({ rule, merged }) {
	return [rule, ...merged.map(part => part.rule)];
}

/**
 * @param {Model} model
 * @param {Filters} filters
 */
function filterFindings({ findings }, { search, severities, rule, about }) {
	return (about ? about.findings : findings).filter(finding =>
		severities.includes(finding.severity) && (!rule || rulesOf(finding).includes(rule)) && search.fits(finding));
}

/**
 * Says what is left out, since paper does not show the controls.
 * @param {Filters} filters
 */
function filterWords({ search, severities, rule, about }) {
	return [
		search.query && `the search is "${search.query}"`, about && `the node is ${about.name}`, rule && `the rule is ${rule}`,
		severities.length < SEVERITIES.length && `the severity is ${severities.join(" or ") || "none"}`,
	].filter(Boolean).join(", and ");
}

/**
 * @param {Model} model
 * @param {Filters} filters
 * @param {Finding} [wanted]
 */
function showFindings(model, filters, wanted) {
	const { findings } = model, shown = filterFindings(model, filters), words = filterWords(filters);
	const ignored = shown.filter(finding => finding.ignored);

	fill(byId("matches"), words && findings.length ? [
		`Showing ${count(shown.length)} of ${count(findings.length, "finding")}: ${words}. `,
		html("a", { href: address({ all: "" }) }, "Clear the filters"),
	] : []);
	fill(byId("finding-list"), findings.some(finding => !finding.ignored) ?
		kindBlocks(shown.filter(finding => !finding.ignored), wanted) :
		[html("p", { class: "note" }, "The rules that ran found nothing.")]);
	fill(byId("ignored-list"), kindBlocks(ignored, wanted));
	byId("ignored").hidden = !ignored.length;
}

/** @param {Model} model */
function startFindings({ findings }) {
	const rules = [...new Set(findings.flatMap(rulesOf))].sort();

	fill(byId("severities"), tally(findings).map((label, index) => label &&
		html("label", { class: "chip" }, html("input", { type: "checkbox", value: SEVERITIES[index], autocomplete: "off" }), label)));
	byId("rule").append(...rules.map(rule => html("option", {}, rule)));
	byId("filters").hidden = !findings.length;
}
