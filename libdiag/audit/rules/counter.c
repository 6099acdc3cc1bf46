/* The counter.* rules: errors that rise, and counters that can count no more. */
#include <libdiag/audit/advice.h>
#include <libdiag/audit/rules/counter.h>

GPtrArray *diag_counted_links(const DiagAudit *audit)
{
	GPtrArray *links = g_ptr_array_new();

	g_ptr_array_extend(links, audit->links, NULL, NULL);
	for (guint i = 0; i < audit->ports->len; i++) {
		DiagPort *port = audit->ports->pdata[i];

		if (!port->peer && diag_port_is_down(port) && !diag_port_is_idle(port) &&
		    diag_port_counts(port, NULL).any_known)
			g_ptr_array_add(links, port);
	}
	return links;
}

guint diag_link_downs_index(void)
{
	return diag_counter_index(diag_counter_find("LinkDownedCounter"));
}

DiagSeverity diag_rise_severity(const DiagAudit *audit, guint index, guint64 rise)
{
	const DiagThresholds *limits = &audit->thresholds;

	if (limits->critical[index] && rise >= limits->critical[index])
		return DIAG_SEVERITY_CRITICAL;
	if (limits->warning[index] && rise >= limits->warning[index])
		return DIAG_SEVERITY_WARNING;
	if (limits->info[index] && rise >= limits->info[index])
		return DIAG_SEVERITY_INFO;
	return DIAG_SEVERITY_OK;
}

void diag_advise_to_clear(DiagFinding *finding, const DiagPort *near, const DiagPort *far)
{
	g_autofree char *first = NULL, *second = NULL;

	diag_finding_advise(
		finding, near ?: far,
		"unless the errors are old, reseat or replace the cable; then clear the counters: ibcounters {} --clear");
	if (!near || !far)
		return;
	first = finding->advice;
	second = diag_advice_text(far->node->fabric, far,
				  "clear the other end too: ibcounters {} --clear");
	finding->advice = g_strjoin("; ", first, second, NULL);
}

/* What the ends of one link add up to. */
typedef struct {
	GString *text;
	DiagSeverity severity;
	const DiagCounter *worst;
	gboolean judged, unknown;
	gboolean restarted; /* one end restarted, which is another finding */
	double seconds;
} Rises;

static void add_rise(Rises *rises, const DiagPort *port, const DiagCounter *counter,
		     const DiagCount *count, DiagSeverity severity)
{
	g_autofree char *label = diag_port_label(port);
	g_autofree char *rise = diag_text_count(count->delta, "");

	diag_text_add(rises->text, ", ", "%s rose by %s%s at %s", diag_counter_name(counter),
		      count->saturated || count->reset ? "at least " : "", rise, label);
	if (severity > rises->severity) {
		rises->severity = severity;
		rises->worst = counter;
	}
}

static void report_unknown_rise(DiagAudit *audit, const DiagPort *link, const DiagPort *end,
				gboolean failed)
{
	g_autofree char *label = diag_port_label(end);
	DiagFinding *finding = diag_audit_add(
		audit, link, "it is unknown whether the error counters at %s rose, because %s",
		label,
		failed ? "its earlier reading failed" :
			 "there is no earlier reading of the same counters");

	finding->severity = DIAG_SEVERITY_UNKNOWN;
	diag_finding_merging(finding)->cause = DIAG_CAUSE_SILENT;
	diag_finding_merging(finding)->rank = DIAG_RANK_EFFECT;
	diag_finding_merging(finding)->clause = g_strdup("");
	diag_finding_advise(finding, end, "watch it again: ibcounters {} --interval 10");
}

/* Whether the link or its node is new since the baseline; the change.* rules report that. */
static gboolean is_new(const DiagAudit *audit, const DiagPort *end)
{
	const DiagPort *was = diag_audit_in_baseline(audit, end);

	return audit->changes && audit->changes->old.whole && audit->changes->old.mapped &&
	       (!was || (end->peer && !was->peer) || was->node->guid != end->node->guid);
}

/* A port that is down and was not read before is left to counter.history. */
static gboolean lacks_rise(const DiagAudit *audit, const DiagPort *end, const DiagCounts *counts)
{
	return audit->options->earlier && counts->has_errors && !counts->errors_compared &&
	       !is_new(audit, end) && !(counts->earlier_lacks && diag_port_is_down(end));
}

static gboolean comes_of_restart(const DiagCounter *counter)
{
	return counter->narrow == DIAG_FIELD_LINK_DOWNS ||
	       counter->narrow == DIAG_FIELD_XMIT_DISCARDS ||
	       counter->kind == DIAG_COUNTS_SIDE_EFFECTS;
}

static void add_rises(DiagAudit *audit, const DiagPort *link, const DiagPort *end, Rises *rises)
{
	DiagCounts counts = diag_port_counts(end, audit->options->earlier);

	if (!rises->unknown && lacks_rise(audit, end, &counts)) {
		report_unknown_rise(audit, link, end, counts.earlier_failed);
		rises->unknown = TRUE;
	}
	rises->judged |= counts.errors_compared;
	rises->seconds = MAX(rises->seconds, counts.seconds);
	for (guint i = 0; i < DIAG_N_COUNTERS; i++) {
		DiagSeverity severity = diag_rise_severity(audit, i, counts.of[i].delta);

		if (severity != DIAG_SEVERITY_OK &&
		    !(rises->restarted && comes_of_restart(diag_counter_nth(i))))
			add_rise(rises, end, diag_counter_nth(i), &counts.of[i], severity);
	}
}

/* Not every error is the cable's. */
static const char *advice_for(const DiagCounter *counter)
{
	if (counter->kind != DIAG_COUNTS_ERRORS)
		return "this is a side effect of a fault or of load elsewhere; ibcounters --interval 10 shows where";
	switch (counter->narrow) {
	case DIAG_FIELD_XMIT_DISCARDS:
		return "packets were dropped because of congestion, or because a link was down; watch it: ibcounters {} --interval 10";
	case DIAG_FIELD_XMIT_CONSTRAINT:
	case DIAG_FIELD_RCV_CONSTRAINT:
		return "packets were dropped because of their partition; check the P_Keys, and watch it: ibcounters {} --interval 10";
	case DIAG_FIELD_LINK_DOWNS:
		return "unless an end was restarted, the link is flapping; watch it: ibcounters {} --interval 10";
	default:
		return "watch it: ibcounters {} --interval 10; if the errors continue, reseat or replace the cable";
	}
}

static gboolean check_rises(DiagAudit *audit, const DiagPort *port, gboolean restarted)
{
	g_autoptr(GString) text = g_string_new(NULL);
	Rises rises = { text, .restarted = restarted };
	g_autofree char *time = NULL;
	DiagFinding *finding;

	add_rises(audit, port, port, &rises);
	if (port->peer)
		add_rises(audit, port, port->peer, &rises);
	if (!rises.worst)
		return rises.judged;
	time = diag_text_duration(rises.seconds);
	if (time)
		g_string_append_printf(text, ", in %s", time);
	finding = diag_audit_add(audit, port, "%s", text->str);
	finding->severity = rises.severity;
	diag_finding_advise(finding, port, advice_for(rises.worst));
	/* Side effects say nothing of this link's signal. */
	if (rises.worst->kind != DIAG_COUNTS_ERRORS)
		diag_finding_merging(finding)->cause = DIAG_CAUSE_NONE;
	return TRUE;
}

static gboolean check_errors(DiagAudit *audit)
{
	g_autoptr(GHashTable) restarted = diag_report_restarts(audit);
	g_autoptr(GPtrArray) links = diag_counted_links(audit);
	gboolean judged = FALSE;

	for (guint i = 0; i < links->len; i++)
		judged |= check_rises(audit, links->pdata[i],
				      g_hash_table_contains(restarted, links->pdata[i]));
	return judged;
}

static void report_wrapped(DiagAudit *audit, const DiagPort *port)
{
	g_autofree char *label = diag_port_label(port);
	DiagFinding *finding = diag_audit_add(
		audit, port, "an error counter at %s has wrapped, so its value is unknown", label);

	finding->severity = DIAG_SEVERITY_UNKNOWN;
	diag_finding_advise(finding, port, "clear it: ibcounters {} --clear");
}

/* Returns whether the port has error counters at all. */
static gboolean add_saturated(DiagAudit *audit, GString *text, const DiagPort *port)
{
	DiagCounts counts = diag_port_counts(port, NULL);

	if (counts.wrapped)
		report_wrapped(audit, port);
	for (guint i = 0; i < DIAG_N_COUNTERS; i++) {
		g_autofree char *label = NULL;

		if (!counts.of[i].saturated || diag_counter_nth(i)->kind != DIAG_COUNTS_ERRORS)
			continue;
		label = diag_port_label(port);
		diag_text_add(text, ", ", "%s at %s", diag_counter_name(diag_counter_nth(i)),
			      label);
	}
	return counts.has_errors;
}

static gboolean check_stuck(DiagAudit *audit, const DiagPort *port)
{
	g_autoptr(GString) text = g_string_new(NULL);
	gboolean judged = add_saturated(audit, text, port);
	gsize near_length = text->len;
	DiagFinding *finding;

	if (port->peer)
		judged |= add_saturated(audit, text, port->peer);
	if (!text->len)
		return judged;
	finding = diag_audit_add(
		audit, port,
		"these counters are stuck at their maximum, so new errors do not show: %s",
		text->str);
	diag_finding_merging(finding)->clause =
		g_strdup("a counter is stuck at its maximum, so new errors do not show");
	diag_advise_to_clear(finding, near_length ? port : NULL,
			     text->len > near_length ? port->peer : NULL);
	return TRUE;
}

static gboolean check_saturated(DiagAudit *audit)
{
	g_autoptr(GPtrArray) links = diag_counted_links(audit);
	gboolean judged = FALSE;

	for (guint i = 0; i < links->len; i++)
		judged |= check_stuck(audit, links->pdata[i]);
	return judged;
}

/* clang-format off */
const DiagRuleRow diag_counter_rules[] = {
	{ { "counter.errors", DIAG_SEVERITY_WARNING, "an error counter rose; the severity depends on the counter and on how far it rose" },
	  .check_fabric = check_errors, .groups = DIAG_GROUP_COUNTERS, .cause = DIAG_CAUSE_SIGNAL },
	{ { "counter.history", DIAG_SEVERITY_WARNING, "an error counter's total is above 10, and restarts do not explain it" },
	  .check_fabric = diag_check_history, .groups = DIAG_GROUP_COUNTERS,
	  .cause = DIAG_CAUSE_SIGNAL, .rank = DIAG_RANK_PAST },
	{ { "counter.saturated", DIAG_SEVERITY_WARNING, "an error counter is stuck at its maximum, and so counts no new errors" },
	  .check_fabric = check_saturated, .groups = DIAG_GROUP_COUNTERS,
	  .cause = DIAG_CAUSE_SIGNAL, .rank = DIAG_RANK_EFFECT },
	{ { 0 } },
};
/* clang-format on */
