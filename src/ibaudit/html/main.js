/*
 * Starts the page, and follows its links. The fragment holds all that the reader has chosen, so
 * that Back, a reload and a copied address show the same.
 *   search=WORDS, severity=A,B, rule=NAME, about=NODE   filters
 *   colour=MEASURE                                      what the panels show
 *   finding=N                                           one finding
 *   picture=N                                           a finding in the picture
 *   picture&node=NODE, with port=N or to=NODE           a node, a link or a bundle in it
 *   plot=MEASURE&bar=N                                  the link ends in a bar
 *   node=NODE, with port=N                              a panel, or a port on it
 */
"use strict";

const FILTER_KEYS = ["search", "severity", "rule", "about"];
const LASTING_KEYS = [...FILTER_KEYS, "colour"];

/**
 * @typedef {{search: Search, severities: string[], rule: string, about?: Device, measure?: Measure}} Filters
 * @typedef {{model: Model, picture: Picture, plots: Plot[], filters?: Filters, shownFor?: string}} Page
 */

function fragment() {
	return new URLSearchParams(location.hash.slice(1));
}

function severityBoxes() {
	return [...byId("severities").querySelectorAll("input")];
}

/**
 * Sets the controls and the lists from the fragment, unless they show that already.
 * @param {Page} page
 */
function applyFilters(page) {
	const keys = fragment(), { model, plots } = page;
	const values = LASTING_KEYS.map(key => keys.get(key));
	const [search, , rule, about, colour] = values.map(value => value || ""), severity = keys.get("severity");

	if (page.filters && page.shownFor === JSON.stringify(values))
		return page.filters;
	const filters = page.filters = {
		search: searchFor(model, search), rule, about: keys.has("about") ? model.byKey.get(about) : undefined,
		severities: severity === null ? SEVERITIES : severity.split(",").filter(Boolean),
		measure: plots.map(plot => plot.measure).find(({ key }) => key === colour),
	};

	page.shownFor = JSON.stringify(values);
	for (const [id, value] of Object.entries({ search, rule, colour }))
		if (inputById(id).value !== value)
			inputById(id).value = value;
	for (const box of severityBoxes())
		box.checked = filters.severities.includes(box.value);
	showHits(filters.search);
	showFindings(model, filters);
	showPanels(model, filters);
	return filters;
}

/**
 * Changes keys of the fragment without a new step for Back. null removes one.
 * @param {Page} page
 * @param {Record<string, string | null>} changes
 */
function changeFilters(page, changes) {
	const keys = fragment();

	for (const [key, value] of Object.entries(changes))
		if (value === null)
			keys.delete(key);
		else
			keys.set(key, value);
	history.replaceState(null, "", `#${keys}`);
	return applyFilters(page);
}

/** @param {Page} page */
function clearFilters(page) {
	return changeFilters(page, { search: null, severity: null, rule: null, about: null, all: null });
}

/**
 * @param {Page} page
 * @param {Finding} finding
 */
function goToFinding(page, finding) {
	const filters = applyFilters(page);

	if (!byId(`finding-${finding.id}`))
		showFindings(page.model, filterFindings(page.model, filters).includes(finding) ? filters : clearFilters(page), finding);
	goTo(byId(`finding-${finding.id}`));
}

/** @param {Page} page */
function follow(page) {
	const keys = fragment(), { model, picture, plots } = page;
	const filters = keys.has("all") ? clearFilters(page) : applyFilters(page);
	/** @param {string} key */
	const get = key => keys.get(key) || "";
	const device = model.byKey.get(get("node")), port = device && device.ports.get(Number(get("port")));
	const finding = model.findings[parseInt(get("finding") || get("picture"), 10)];
	const plot = plots.find(({ measure }) => measure.key === get("plot"));
	const section = ["findings", "fabric", "cables", "ports"].find(id => keys.has(id));

	choose(picture, !keys.has("picture") ? undefined :
		finding ? choiceOfFinding(finding) : device && choiceOfNode(picture, device, port, model.byKey.get(get("to"))));
	fill(byId("plot-detail"), []);
	fill(byId("port-detail"), []);
	if (keys.has("picture"))
		revealChoice(picture);
	else if (finding)
		goToFinding(page, finding);
	else if (device)
		goToPort(model, filters, device, Number(get("port")));
	else if (plot)
		goToBar(plot, Number(get("bar")));
	else if (section || FILTER_KEYS.some(key => keys.has(key)))
		byId(section || (filters.search.query ? "found" : "findings")).scrollIntoView();
}

/**
 * A link keeps the filters, unless it sets one of its own.
 * @param {Page} page
 * @param {MouseEvent} event
 */
function followLink(page, event) {
	const link = event.target instanceof Element && event.target.closest("a");

	if (!link || event.ctrlKey || event.metaKey || event.shiftKey)
		return;
	const keys = new URLSearchParams((link.getAttribute("href") || "").slice(1));
	const kept = keys.has("about") ? ["colour"] : LASTING_KEYS;

	event.preventDefault();
	fragment().forEach((value, key) => kept.includes(key) && keys.set(key, value));
	if (`#${keys}` !== location.hash)
		history.pushState(null, "", `#${keys}`);
	follow(page);
}

/** @param {Page} page */
function startControls(page) {
	for (const id of ["search", "rule", "colour"])
		byId(id).oninput = () => {
			const { search } = changeFilters(page, { [id]: inputById(id).value || null });

			if (id === "search" && search.query && byId("found").getBoundingClientRect().top < 0)
				byId("found").scrollIntoView();
		};
	byId("severities").oninput = () => {
		const off = severityBoxes().filter(box => !box.checked).map(box => box.value);

		changeFilters(page, { severity: off.length ? SEVERITIES.filter(name => !off.includes(name)).join() : null });
	};
	byId("contents").hidden = false;
}

/** @param {Data} data */
function start(data) {
	const model = readModel(data);
	const page = { model, picture: startPicture(model), plots: startPlots(model) };

	startFindings(model);
	startControls(page);
	addEventListener("mouseover", showTip);
	addEventListener("focusin", showTip);
	addEventListener("keydown", event => {
		if (event.key === "Escape")
			byId("tip").hidden = true;
	});
	addEventListener("beforeprint", showShortLists);
	addEventListener("popstate", () => follow(page));
	addEventListener("click", event => followLink(page, event));
	follow(page);
}

/** @type {Data | null} null after a failed audit */
const pageData = JSON.parse(byId("data").textContent || "null");

if (pageData)
	start(pageData);
