/* The link.* rules about how fast a link runs. */
#include <libdiag/audit/advice.h>
#include <libdiag/audit/rules.h>

#define RETRAIN "retrain it: ibportstate {} reset --wait; if it stays slow, replace the cable"

/* If a plane is down, that is the fault, and other rules may report it as a missing link. */
static void explain_planes(DiagFinding *finding, const GPtrArray *planes)
{
	DiagMerging *merging = diag_finding_merging(finding);
	DiagPort *lost = diag_link_lost_plane(planes->pdata[0]);

	for (guint i = 1; i < planes->len; i++) {
		g_ptr_array_add(finding->ports, planes->pdata[i]);
		g_ptr_array_add(finding->ports, diag_port_peer(planes->pdata[i]));
	}
	if (lost) {
		g_ptr_array_add(finding->ports, lost);
		g_ptr_array_set_size(merging->subjects, 0);
		diag_finding_about(finding, diag_subject_link(lost));
		merging->cause = DIAG_CAUSE_ABSENT;
		merging->rank = DIAG_RANK_EFFECT;
	}
	diag_finding_advise(finding, NULL,
			    "reseat the cable; if a plane stays down, replace the cable");
}

/* A port may be built with one, two or four planes, but not with three. */
static void check_three_planes(DiagAudit *audit, const DiagPort *port)
{
	const DiagPort *lost = diag_link_lost_plane(port);
	guint n_planes = 0;
	g_autoptr(GPtrArray) planes = lost ? diag_link_planes(port, &n_planes) : NULL;
	g_autofree char *label = lost ? diag_port_label(lost) : NULL;

	if (n_planes == 3 && planes->pdata[0] == port)
		explain_planes(diag_audit_add(audit, port,
					      "runs on 3 of its 4 planes, since %s is down", label),
			       planes);
}

static gboolean check_trained_low(DiagAudit *audit, const DiagPort *port)
{
	DiagVerdict verdict = *audit->verdict;

	if (verdict.plane)
		check_three_planes(audit, port);
	if (verdict.trained_low) {
		g_autofree char *active = diag_rate_text(verdict.active);
		g_autofree char *enabled = diag_rate_name(verdict.enabled);

		diag_finding_advise(
			diag_audit_add(audit, port, "runs at %s; %s %s", active,
				       verdict.judged ? "both ends enable" : "it could be",
				       enabled),
			port, RETRAIN);
	}
	return verdict.judged || verdict.trained_low;
}

static char *uncap_advice(const DiagVerdict *verdict)
{
	GString *text = g_string_new("unless this is intended, lift the limit:");

	for (guint i = 0; i < 2 && verdict->capped_by[i]; i++) {
		const DiagPort *end = verdict->capped_by[i];
		DiagModes enabled = diag_port_enabled(end);
		gboolean last = i == 1 || !verdict->capped_by[1];
		g_autofree char *command = g_strconcat(
			"ibportstate {}",
			enabled.speeds & 1U << verdict->supported.speed ? "" : " speed all",
			enabled.widths & 1U << verdict->supported.width ? "" : " width all",
			last ? " reset --wait" : " &&", NULL);
		g_autofree char *advice = diag_advice_text(end->node->fabric, end, command);

		/* Only the first of two commands needs words before it. */
		g_string_append_printf(text, " %s", i ? strstr(advice, "ibportstate") : advice);
	}
	return g_string_free(text, FALSE);
}

/* The fastest speed that the port supports but does not enable. A paste may hold only one family.
 */
static DiagSpeed withheld_speed(const DiagPort *port)
{
	const DiagRecord *info = diag_port_record(port, DIAG_ATTR_PORT_INFO);
	guint speeds = 0;

	for (DiagSpeedFamily family = 0; family < DIAG_N_SPEED_FAMILIES; family++) {
		const DiagSpeedFamilyRow *row = diag_speed_family_row(family);
		guint enabled = diag_record_get(info, row->enabled);

		if (diag_record_has(info, row->enabled))
			speeds |= diag_speeds_from_codes(
				family, diag_record_get(info, row->supported) &
						((int)enabled == row->none ? ~0U : ~enabled));
	}
	return diag_modes_best((DiagModes){ 0, speeds }).speed;
}

static gboolean is_pasted_alone(const DiagPort *port)
{
	return !port->peer && !port->far_silent;
}

static gboolean check_capped_alone(DiagAudit *audit, const DiagPort *port)
{
	DiagModes widths = { diag_port_enabled(port).widths ?
				     diag_port_supported(port).widths &
					     ~diag_port_enabled(port).widths :
				     0 };
	DiagRate active = audit->verdict->active;
	DiagRate speed = { .speed = withheld_speed(port) };
	DiagRate width = { .width = MIN(diag_modes_best(widths).width, DIAG_WIDTH_4X) };
	gboolean slow = diag_rate_is_below(active, speed);
	g_autofree char *text = diag_rate_text(active);

	if (!slow && (!diag_rate_is_below(active, width) || diag_link_is_plane(port)))
		return FALSE;
	diag_finding_advise(
		diag_audit_add(audit, port, "runs at %s; it supports %s, but that is not enabled",
			       text,
			       slow ? diag_speed_name(speed.speed) : diag_width_name(width.width)),
		port,
		slow ? "unless this is intended, lift the limit: ibportstate {} speed all reset --wait" :
		       "unless this is intended, lift the limit: ibportstate {} width all reset --wait");
	return TRUE;
}

static gboolean check_capped(DiagAudit *audit, const DiagPort *port)
{
	DiagVerdict verdict = *audit->verdict;

	if (is_pasted_alone(port))
		return check_capped_alone(audit, port);
	if (verdict.capped_by[0]) {
		g_autofree char *cause = diag_verdict_capped_text(&verdict);

		diag_audit_add(audit, port, "%s", cause)->advice = uncap_advice(&verdict);
	}
	return verdict.judged;
}

static gboolean check_mismatched(DiagAudit *audit, const DiagPort *port)
{
	DiagVerdict verdict = *audit->verdict;

	if (verdict.limited_by) {
		g_autofree char *cause = diag_verdict_limited_text(&verdict);

		diag_finding_advise(
			diag_audit_add(audit, port, "%s", cause), NULL,
			"no setting makes this link faster; that takes other hardware or firmware");
	}
	return verdict.judged;
}

/* A figure alone, as ibstat gives it, is all that there is to compare. */
static DiagAnswer reaches(DiagRate rate, DiagRate expected)
{
	gboolean by_figure = (!rate.width && !rate.speed) || (!expected.width && !expected.speed);

	if (by_figure && rate.gbps > 0 && expected.gbps > 0) {
		if (rate.gbps >= expected.gbps)
			return DIAG_YES;
		return diag_rate_could_be_faster(rate) ? DIAG_MAYBE : DIAG_NO;
	}
	if (diag_rate_is_below(rate, expected))
		return DIAG_NO;
	return !by_figure && rate.width >= expected.width && rate.speed >= expected.speed ?
		       DIAG_YES :
		       DIAG_MAYBE;
}

void diag_advise_on_slow_link(DiagFinding *finding, const DiagPort *port)
{
	DiagVerdict verdict = diag_link_verdict(port);

	if (verdict.capped_by[0] && !verdict.trained_low)
		finding->advice = uncap_advice(&verdict);
	else if (verdict.judged && !verdict.trained_low)
		finding->advice = g_strdup(
			"its hardware supports no higher rate; replace the hardware, or accept this rate");
	else
		diag_finding_advise(finding, port, RETRAIN);
}

static void report_below(DiagAudit *audit, const DiagPort *port, const char *expected,
			 gboolean certain, gboolean within_reach)
{
	g_autofree char *active = diag_rate_text(diag_link_rate(port));
	g_autofree char *name = diag_rate_name(diag_link_rate(port));
	g_autofree char *label = diag_link_label(port);
	DiagFinding *finding;

	if (certain) {
		finding = diag_audit_add(audit, port, "at %s, expected %s", active, expected);
		finding->brief = g_strdup_printf("%s at %s, expected %s", label, name, expected);
		diag_finding_merging(finding)->clause =
			g_strconcat("the expected rate is ", expected, NULL);
		if (within_reach)
			diag_advise_on_slow_link(finding, port);
		else
			finding->advice = g_strdup(
				"its hardware does not support that rate; replace the hardware, or correct the expected rate");
	} else {
		finding = diag_audit_add(audit, port, "its rate is %s, so it may be below %s",
					 active, expected);
		finding->severity = DIAG_SEVERITY_UNKNOWN;
		diag_finding_advise(finding, port, "read its rate: ibinfo {}");
	}
}

static gboolean planes_reach(guint n_planes, DiagRate expected)
{
	DiagRate plane = diag_rate_make(DIAG_WIDTH_1X, DIAG_SPEED_XDR);
	double wanted = expected.width ? diag_rate_make(expected.width, plane.speed).gbps :
			expected.speed ? plane.gbps :
					 expected.gbps;

	return n_planes * plane.gbps >= wanted && plane.speed >= expected.speed;
}

static char *names_of(const DiagRate *rates, guint count)
{
	GString *text = g_string_new(NULL);

	for (guint i = 0; i < count; i++) {
		g_autofree char *name = diag_rate_name(rates[i]);

		diag_text_add(text, " or ", "%s", name);
	}
	return g_string_free(text, FALSE);
}

/* The planes of a port are judged together, and the first of them stands for all. */
static gboolean check_planes(DiagAudit *audit, const DiagPort *port, const GPtrArray *planes,
			     guint n_planes, const DiagRate *rates, guint count)
{
	g_autofree char *expected = NULL;
	g_autofree char *seen = NULL;
	DiagFinding *finding;

	for (guint i = 0; i < count; i++)
		if (planes_reach(n_planes, rates[i]))
			return TRUE;
	if (planes->pdata[0] != port)
		return FALSE;
	expected = names_of(rates, count);
	seen = diag_text_count(n_planes, "plane");
	finding = diag_audit_add(audit, port, "has %s at 1X XDR, expected %s", seen, expected);
	diag_finding_merging(finding)->clause =
		g_strconcat("the expected rate is ", expected, NULL);
	explain_planes(finding, planes);
	return FALSE;
}

/* Returns whether the link reaches one of the rates; if not, that is a finding. */
static gboolean check_rates(DiagAudit *audit, const DiagPort *port, const DiagRate *rates,
			    guint count)
{
	DiagRate rate = diag_link_rate(port);
	gboolean certain = TRUE, within_reach = !audit->verdict->judged;
	guint n_planes = 1;
	g_autoptr(GPtrArray) planes =
		count && diag_link_is_plane(port) ? diag_link_planes(port, &n_planes) : NULL;
	g_autofree char *expected = NULL;

	if (n_planes > 1)
		return check_planes(audit, port, planes, n_planes, rates, count);
	for (guint i = 0; i < count; i++) {
		if (reaches(rate, rates[i]) == DIAG_YES)
			return TRUE;
		certain &= reaches(rate, rates[i]) == DIAG_NO;
		within_reach |= reaches(audit->verdict->supported, rates[i]) != DIAG_NO;
	}
	expected = names_of(rates, count);
	if (count)
		report_below(audit, port, expected, certain, within_reach);
	return !count;
}

/* A link whose state is Down has no rate; link.not-active reports it. */
static gboolean check_expected(DiagAudit *audit, const DiagPort *port)
{
	const DiagDiffSide *side = audit->deviations ? &audit->deviations->new : NULL;
	const DiagPort *planned = side ? diag_diff_counterpart(side, port) : NULL;

	if (diag_port_get(port, DIAG_FIELD_STATE) == DIAG_STATE_DOWN)
		return FALSE;
	if (check_rates(audit, port, audit->options->expect, audit->options->n_expect) && planned &&
	    planned->rate_in_words && planned->peer == diag_diff_counterpart(side, port->peer))
		check_rates(audit, port, planned->rate_in_words, 1);
	return TRUE;
}

/* How many of a switch's links of one kind run at each rate. */
typedef struct {
	guint counts[DIAG_N_WIDTHS][DIAG_N_SPEEDS];
	guint total;
	DiagRate usual; /* that of more than half, if there is one */
	gboolean trunk;
} Census;

static DiagRate rate_if_of_kind(const DiagPort *port, gboolean trunk)
{
	gboolean fits = port->peer && (port->peer->node->type == DIAG_NODE_SWITCH) == trunk &&
			diag_link_is_cabled(port);
	DiagRate rate = fits ? diag_link_rate(port) : (DiagRate){ 0 };

	return rate.width && rate.speed ? rate : (DiagRate){ 0 };
}

static Census take_census(const DiagNode *node, gboolean trunk)
{
	Census census = { .trunk = trunk };
	guint most = 0;

	DIAG_FOR_EACH_PORT(port, node) {
		DiagRate rate = rate_if_of_kind(port, trunk);

		if (!rate.speed)
			continue;
		census.total++;
		if (++census.counts[rate.width][rate.speed] > most) {
			most++;
			census.usual = rate;
		}
	}
	if (2 * most <= census.total)
		census.usual = (DiagRate){ 0 };
	return census;
}

/* Whether this is the node's top speed: by its model, or for a switch by its other links. */
static gboolean is_at_its_limit(const DiagNode *node, DiagSpeed speed)
{
	DiagSpeed top = diag_product_top_speed(diag_node_get(node, DIAG_FIELD_DEVICE_ID));
	guint n_links = 0;

	if (node->type != DIAG_NODE_SWITCH || top > speed)
		return speed == top;
	DIAG_FOR_EACH_PORT(port, node) {
		if (port->peer && diag_link_rate(port).speed > speed)
			return FALSE;
		n_links += port->peer != NULL;
	}
	return top || n_links > 1;
}

static gboolean is_older_hardware(const DiagPort *port, DiagRate rate, DiagRate usual)
{
	return rate.width >= usual.width && (is_at_its_limit(port->node, rate.speed) ||
					     is_at_its_limit(port->peer->node, rate.speed));
}

/* Links fall back to SDR, so a link at SDR is also compared with the other kind of link. */
static const Census *standard_for(DiagRate rate, const Census *own, const Census *other)
{
	gboolean fell_back = rate.speed == DIAG_SPEED_SDR && other->total > 1 &&
			     other->usual.speed >= DIAG_SPEED_FDR;

	return fell_back && !diag_rate_is_below(rate, own->usual) ? other : own;
}

static gboolean is_odd(const DiagPort *port, DiagRate rate, DiagRate usual)
{
	return diag_rate_is_below(rate, usual) && rate.gbps <= usual.gbps &&
	       !diag_link_verdict(port).judged && !diag_link_verdict(port).trained_low &&
	       !diag_link_is_split(port) && !is_older_hardware(port, rate, usual);
}

static void report_odd(DiagAudit *audit, const DiagPort *port, const Census *census)
{
	g_autofree char *active = diag_rate_text(diag_link_rate(port));
	g_autofree char *usual = diag_rate_name(census->usual);

	diag_finding_advise(
		diag_audit_add(audit, port,
			       "runs at %s; %u of the %u %s links on this switch run at %s", active,
			       census->counts[census->usual.width][census->usual.speed],
			       census->total, census->trunk ? "trunk" : "host", usual),
		port, "see whether both ends support a higher rate: ibinfo {}");
}

static gboolean check_switch(DiagAudit *audit, const DiagNode *node, GHashTable *reported)
{
	const Census kinds[] = { take_census(node, FALSE), take_census(node, TRUE) };

	for (guint trunk = 0; trunk < 2; trunk++) {
		DIAG_FOR_EACH_PORT(port, node) {
			DiagRate rate = rate_if_of_kind(port, trunk);
			const Census *census = standard_for(rate, &kinds[trunk], &kinds[!trunk]);

			if (is_odd(port, rate, census->usual) &&
			    !g_hash_table_contains(reported, port->peer)) {
				g_hash_table_add(reported, port);
				report_odd(audit, port, census);
			}
		}
	}
	return kinds[0].total || kinds[1].total;
}

/* An unseen far end may be older hardware, but that does not explain 1X or SDR. */
static gboolean check_alone(DiagAudit *audit, const DiagPort *port, DiagRate rate)
{
	DiagRate supported = diag_modes_best(diag_port_supported(port));
	g_autofree char *doubt = is_pasted_alone(port) ? diag_link_verdict_text(port) : NULL;
	g_autofree char *active = doubt ? diag_rate_text(rate) : NULL;
	gboolean fell_back = (rate.width == DIAG_WIDTH_1X && supported.width > rate.width) ||
			     (rate.speed == DIAG_SPEED_SDR && supported.speed >= DIAG_SPEED_QDR);
	DiagFinding *finding;

	/* If it runs at all that it enables, link.capped reports the cause. */
	if (!doubt || (diag_port_enabled(port).speeds &&
		       !diag_rate_is_below(rate, diag_modes_best(diag_port_enabled(port)))))
		return FALSE;
	finding = diag_audit_add(audit, port, "runs at %s; %s", active, doubt);
	diag_finding_merging(finding)->clause = g_steal_pointer(&doubt);
	if (!fell_back)
		finding->severity = DIAG_SEVERITY_UNKNOWN;
	diag_finding_advise(finding, port, fell_back ? RETRAIN : "read both ends: ibinfo {}");
	return TRUE;
}

static gboolean are_all_judged(const DiagAudit *audit)
{
	for (guint i = 0; i < audit->verdicts->len; i++)
		if (!g_array_index(audit->verdicts, DiagVerdict, i).judged)
			return FALSE;
	return audit->verdicts->len > 0;
}

static gboolean check_odd_rate(DiagAudit *audit)
{
	g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
	gboolean judged = FALSE;

	if (are_all_judged(audit))
		return TRUE;
	for (guint i = 0; i < audit->links->len; i++) {
		const DiagVerdict *verdict = &g_array_index(audit->verdicts, DiagVerdict, i);

		if (!verdict->trained_low)
			judged |= check_alone(audit, audit->links->pdata[i], verdict->active);
	}
	DIAG_FOR_EACH_NODE(node, audit->fabric)
		if (node->type == DIAG_NODE_SWITCH)
			judged |= check_switch(audit, node, reported);
	return judged;
}

/* clang-format off */
const DiagRuleRow diag_link_rate_rules[] = {
	{ { "link.trained-low", DIAG_SEVERITY_CRITICAL, "a link's width or speed is below the best that both ends enable" },
	  .check_link = check_trained_low, .applies = diag_applies_on_fabric,
	  .cause = DIAG_CAUSE_SLOW, .rank = DIAG_RANK_CAUSE },
	{ { "link.capped", DIAG_SEVERITY_WARNING, "a port's settings hold its link below what both ends support" },
	  .check_link = check_capped, .applies = diag_applies_on_fabric,
	  .cause = DIAG_CAUSE_SLOW },
	{ { "link.mismatched", DIAG_SEVERITY_INFO, "one end of a link supports a higher rate than the other" },
	  .check_link = check_mismatched, .applies = diag_applies_on_fabric,
	  .cause = DIAG_CAUSE_SLOW, .rank = DIAG_RANK_EFFECT },
	{ { "link.below-expected", DIAG_SEVERITY_CRITICAL, "a link is below --expect, or below its rate in the plan" },
	  .check_link = check_expected, .applies = diag_applies_with_expect,
	  .cause = DIAG_CAUSE_SLOW },
	{ { "link.odd-rate", DIAG_SEVERITY_WARNING, "a link is slower than most similar links on its switch, and what its ends support is unknown" },
	  .check_fabric = check_odd_rate, .applies = diag_applies_on_fabric,
	  .cause = DIAG_CAUSE_SLOW, .rank = DIAG_RANK_EFFECT },
	{ { 0 } },
};
/* clang-format on */
