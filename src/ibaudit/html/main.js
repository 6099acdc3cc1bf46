/* Starts the page, and follows its links. */
"use strict";

/**
 * The fragment says what to show:
 *   search=WORDS, severity=A,B   the findings that fit
 *   about=NODE                   a node's findings
 *   finding=N                    one finding
 *   picture=N, picture&node=NODE a finding or a node in the picture
 *   node=NODE, with port=N       a panel, or a port on it
 *   find=WORDS                   the panels that fit
 * @param {Model} model
 * @param {Picture} picture
 */
function follow(model, picture) {
	const keys = new URLSearchParams(location.hash.slice(1));
	/** @param {string} key */
	const get = key => keys.get(key) || "";
	const device = model.byKey.get(get("node") || get("about"));
	const finding = model.findings[parseInt(get("finding") || get("picture"), 10)];

	if (keys.has("search") || keys.has("severity") || keys.has("about")) {
		setFilters(get("search"), keys.has("severity") ? get("severity").split(",") : SEVERITIES);
		showFindings(model, undefined, device);
		byId("findings").scrollIntoView();
	} else if (keys.has("find")) {
		inputById("find").value = get("find");
		showPanels(model);
		byId("ports").scrollIntoView();
	} else if (keys.has("picture")) {
		const subject = finding && finding.places.length ? finding.places[0].device : device;

		if (subject)
			goToSwitch(picture, subject);
		else if (picture.boxes.size)
			drawPicture(picture);
	} else if (finding) {
		goToFinding(model, finding);
	} else if (device) {
		goToPort(model, device, Number(get("port")));
	}
}

/** @param {Data} data */
function start(data) {
	const model = readModel(data);

	startFindings(model);
	const picture = startPicture(model);

	startPanels(model);
	byId("contents").hidden = false;
	addEventListener("mouseover", showTip);
	addEventListener("focusin", showTip);
	addEventListener("keydown", event => {
		if (event.key === "Escape")
			byId("tip").hidden = true;
	});
	addEventListener("beforeprint", showShortLists);
	addEventListener("hashchange", () => follow(model, picture));
	/* A link to where the page already is changes no fragment. */
	addEventListener("click", ({ target }) => {
		const link = target instanceof Element && target.closest("a");

		if (link && link.getAttribute("href") === location.hash)
			follow(model, picture);
	});
	follow(model, picture);
}

/** @type {Data | null} null after a failed audit */
const pageData = JSON.parse(byId("data").textContent || "null");

if (pageData)
	start(pageData);
