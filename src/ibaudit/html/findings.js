/* The list of findings, with its search and filters. */
"use strict";

const FINDINGS_OF_KIND = 5;
const FINDINGS_ALL_UP_TO = 12;
const PLACES_SHOWN = 4;

/** @param {Finding} finding */
function haystackOf(finding) {
	finding.haystack = finding.haystack || [
		finding.severity, finding.rule, finding.place + finding.rest, finding.advice, finding.comment,
		...finding.places.map(({ device }) => `${device.name} ${device.guid}`),
	].join(" ").toLowerCase();
	return finding.haystack;
}

/**
 * Sets a command apart, so that one click selects it.
 * @param {string} advice
 */
function adviceLine(advice) {
	const [, before = advice, command, after] = /^(.*?: )(ib[a-z]+ (?:'[^']*'|\\'|[^;'\\])*)((?:;.*)?)$/.exec(advice) || [];

	return html("p", { class: "advice" }, before, command && html("code", {}, command), after);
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
			adviceLine(finding.advice),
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

function severityBoxes() {
	return [...byId("severities").querySelectorAll("input")];
}

/**
 * @param {Model} model
 * @param {Finding} [wanted]
 * @param {Device} [device] only the findings of this one
 */
function showFindings({ findings }, wanted, device) {
	const matches = matcher(inputById("search").value);
	const off = severityBoxes().filter(box => !box.checked).map(box => box.value);
	const shown = (device ? device.findings : findings).filter(finding =>
		!off.includes(finding.severity) && matches(() => haystackOf(finding)));
	const ignored = shown.filter(finding => finding.ignored);

	fill(byId("matches"), shown.length === findings.length ? [] : [
		`Showing ${count(shown.length)} of ${count(findings.length, "finding")}`,
		device && `, those of ${device.name}`, ". ", html("a", { href: address({ search: "" }) }, "Show all"),
	]);
	fill(byId("finding-list"), findings.some(finding => !finding.ignored) ?
		kindBlocks(shown.filter(finding => !finding.ignored), wanted) :
		[html("p", { class: "note" }, "No findings.")]);
	fill(byId("ignored-list"), kindBlocks(ignored, wanted));
	byId("ignored").hidden = !ignored.length;
}

/**
 * @param {string} query
 * @param {string[]} severities
 */
function setFilters(query, severities = SEVERITIES) {
	inputById("search").value = query;
	for (const box of severityBoxes())
		box.checked = severities.includes(box.value);
}

/**
 * @param {Model} model
 * @param {Finding} finding
 */
function goToFinding(model, finding) {
	if (!byId(`finding-${finding.id}`)) {
		setFilters("");
		showFindings(model, finding);
	}
	goTo(byId(`finding-${finding.id}`));
}

/** @param {Model} model */
function startFindings(model) {
	fill(byId("severities"), tally(model.findings).map((label, index) => label &&
		html("label", { class: "chip" }, html("input", { type: "checkbox", value: SEVERITIES[index], checked: "" }), label)));
	byId("filters").hidden = !model.findings.length;
	byId("filters").oninput = () => showFindings(model);
	showFindings(model);
}
