/* The counter.* rules. A total says little, since it holds every reboot; the rise is judged. */
#include <libdiag/audit/rules.h>

static DiagSeverity severity_of(const DiagThresholds *limits, guint index, guint64 rise)
{
	if (limits->critical[index] && rise >= limits->critical[index])
		return DIAG_SEVERITY_CRITICAL;
	if (limits->warning[index] && rise >= limits->warning[index])
		return DIAG_SEVERITY_WARNING;
	return limits->info[index] && rise >= limits->info[index] ? DIAG_SEVERITY_INFO :
								    DIAG_SEVERITY_OK;
}

typedef struct {
	GString *text;
	DiagSeverity severity;
	gboolean judged;
	double seconds;
} Rises;

static void add_rises(const DiagAudit *audit, const DiagPort *port, Rises *rises)
{
	DiagCounts counts = diag_port_counts(port, audit->options->earlier);

	rises->judged |= counts.any_delta;
	rises->seconds = MAX(rises->seconds, counts.seconds);
	for (guint i = 0; i < DIAG_N_COUNTERS; i++) {
		const DiagCount *count = &counts.of[i];
		DiagSeverity severity = severity_of(&audit->thresholds, i, count->delta);
		g_autofree char *label = severity ? diag_port_label(port) : NULL;
		g_autofree char *rise = severity ? diag_text_count(count->delta, "") : NULL;

		if (severity)
			diag_text_add(rises->text, ", ", "%s rose by %s%s at %s",
				      diag_counter_name(diag_counter_nth(i)),
				      count->saturated || count->reset ? "at least " : "", rise,
				      label);
		rises->severity = MAX(rises->severity, severity);
	}
}

gboolean diag_check_errors(DiagAudit *audit, const DiagPort *port)
{
	g_autoptr(GString) text = g_string_new(NULL);
	Rises rises = { text };
	g_autofree char *time = NULL;
	DiagFinding *finding;

	if (!audit->options->earlier)
		return FALSE;
	add_rises(audit, port, &rises);
	if (port->peer)
		add_rises(audit, port->peer, &rises);
	if (!rises.severity)
		return rises.judged;
	time = diag_text_duration(rises.seconds);
	finding = diag_audit_add(audit, port, "%s%s%s", text->str, time ? ", in " : "", time ?: "");
	finding->severity = rises.severity;
	diag_finding_advise(
		finding, port,
		rises.severity == DIAG_SEVERITY_INFO ?
			"that is a side effect of a fault or of load elsewhere; ibcounters --interval 10 shows where" :
			"watch it: ibcounters {} --interval 10; if errors go on, reseat or change the cable");
	return TRUE;
}

gboolean diag_check_saturated(DiagAudit *audit, const DiagPort *port)
{
	const DiagPort *ends[] = { port, port->peer }, *stuck = NULL;
	g_autoptr(GString) text = g_string_new(NULL);
	gboolean judged = FALSE;

	for (guint end = 0; end < 2 && ends[end]; end++) {
		DiagCounts counts = diag_port_counts(ends[end], NULL);

		judged |= counts.any_known;
		for (guint i = 0; i < DIAG_N_COUNTERS; i++) {
			g_autofree char *label =
				counts.of[i].saturated ? diag_port_label(ends[end]) : NULL;

			if (!label || diag_counter_nth(i)->kind != DIAG_COUNTS_ERRORS)
				continue;
			diag_text_add(text, ", ", "%s at %s",
				      diag_counter_name(diag_counter_nth(i)), label);
			stuck = stuck ?: ends[end];
		}
	}
	if (stuck)
		diag_finding_advise(
			diag_audit_add(audit, port,
				       "stuck at the maximum, and so blind to new errors: %s",
				       text->str),
			stuck, "clear it: ibcounters {} --clear");
	return judged;
}
