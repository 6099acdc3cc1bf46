/* The counter.* rules. A total says little, since it holds every reboot; the rise is judged. */
#include <libdiag/audit/rules.h>

static DiagSeverity severity_of(const DiagThresholds *limits, guint index, guint64 rise)
{
	if (limits->critical[index] && rise >= limits->critical[index])
		return DIAG_SEVERITY_CRITICAL;
	if (limits->warning[index] && rise >= limits->warning[index])
		return DIAG_SEVERITY_WARNING;
	if (limits->info[index] && rise >= limits->info[index])
		return DIAG_SEVERITY_INFO;
	return DIAG_SEVERITY_OK;
}

/* What the ends of one link add up to. */
typedef struct {
	GString *text;
	DiagSeverity severity;
	const DiagCounter *worst;
	gboolean judged, unknown;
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
	DiagFinding *finding =
		diag_audit_add(audit, link, "the rise at %s is unknown, because %s", label,
			       failed ? "its earlier reading failed" :
					"there is no earlier reading of the same counters");

	finding->severity = DIAG_SEVERITY_UNKNOWN;
	diag_finding_advise(finding, end, "watch it again: ibcounters {} --interval 10");
}

/* A link or a node that has come since the baseline is the change.* rules' to tell of. */
static gboolean is_new(const DiagAudit *audit, const DiagPort *end)
{
	const DiagPort *was =
		audit->changes ? diag_diff_counterpart(&audit->changes->new, end) : NULL;

	return audit->changes && audit->changes->old.whole && audit->changes->old.mapped &&
	       (!was || (end->peer && !was->peer) || was->node->guid != end->node->guid);
}

static void add_rises(DiagAudit *audit, const DiagPort *link, const DiagPort *end, Rises *rises)
{
	DiagCounts counts = diag_port_counts(end, audit->options->earlier);

	if (counts.has_errors && !counts.errors_compared && !rises->unknown &&
	    !is_new(audit, end)) {
		report_unknown_rise(audit, link, end, counts.earlier_failed);
		rises->unknown = TRUE;
	}
	rises->judged |= counts.errors_compared;
	rises->seconds = MAX(rises->seconds, counts.seconds);
	for (guint i = 0; i < DIAG_N_COUNTERS; i++) {
		DiagSeverity severity = severity_of(&audit->thresholds, i, counts.of[i].delta);

		if (severity != DIAG_SEVERITY_OK)
			add_rise(rises, end, diag_counter_nth(i), &counts.of[i], severity);
	}
}

/* Not every error is the cable's. */
static const char *advice_for(const DiagCounter *counter)
{
	if (counter->kind != DIAG_COUNTS_ERRORS)
		return "that comes of a fault or of load elsewhere; ibcounters --interval 10 shows where";
	switch (counter->narrow) {
	case DIAG_FIELD_XMIT_DISCARDS:
		return "packets were dropped for congestion or a link that was down; watch it: ibcounters {} --interval 10";
	case DIAG_FIELD_XMIT_CONSTRAINT:
	case DIAG_FIELD_RCV_CONSTRAINT:
		return "packets broke the partition rules; check the P_Keys, and watch it: ibcounters {} --interval 10";
	case DIAG_FIELD_LINK_DOWNS:
		return "unless an end was restarted, the link is flapping; watch it: ibcounters {} --interval 10";
	default:
		return "watch it: ibcounters {} --interval 10; if errors go on, reseat or change the cable";
	}
}

static gboolean check_errors(DiagAudit *audit, const DiagPort *port)
{
	g_autoptr(GString) text = g_string_new(NULL);
	Rises rises = { text };
	g_autofree char *time = NULL;
	DiagFinding *finding;

	if (!audit->options->earlier)
		return FALSE;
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
	return TRUE;
}

/* Returns whether the port has error counters at all. */
static gboolean add_saturated(GString *text, const DiagPort *port)
{
	DiagCounts counts = diag_port_counts(port, NULL);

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

static gboolean check_saturated(DiagAudit *audit, const DiagPort *port)
{
	g_autoptr(GString) text = g_string_new(NULL);
	gboolean judged = add_saturated(text, port);
	const DiagPort *stuck = text->len ? port : port->peer;
	DiagFinding *finding;

	if (port->peer)
		judged |= add_saturated(text, port->peer);
	if (!text->len)
		return judged;
	finding = diag_audit_add(audit, port,
				 "stuck at the maximum, and so blind to new errors: %s", text->str);
	diag_finding_advise(finding, stuck, "clear it: ibcounters {} --clear");
	return TRUE;
}

/* clang-format off */
const DiagRuleRow diag_counter_rules[] = {
	{ { "counter.errors", DIAG_SEVERITY_WARNING, "error counters rise; info to critical, by the counter and the rise" },
	  .check_link = check_errors, .applies = diag_applies_on_fabric, .groups = DIAG_GROUP_COUNTERS,
	  .cause = DIAG_CAUSE_SIGNAL },
	{ { "counter.saturated", DIAG_SEVERITY_WARNING, "an error counter is stuck at its maximum, and has no wider twin" },
	  .check_link = check_saturated, .applies = diag_applies_on_fabric, .groups = DIAG_GROUP_COUNTERS,
	  .cause = DIAG_CAUSE_SIGNAL, .rank = DIAG_RANK_EFFECT },
	{ { 0 } },
};
/* clang-format on */
