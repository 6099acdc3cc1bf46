/* Why an audit is incomplete. This does not rest on findings, so no choice of rules can hide it. */
#include <libdiag/audit/rules.h>

char *diag_port_nonsense_text(const DiagPort *port)
{
	gboolean impossible = diag_port_states_are_impossible(port);
	g_autofree char *state = NULL;
	g_autofree char *physical = NULL;

	if (!impossible && !(port->peer && diag_port_has(port, DIAG_FIELD_PHYS_STATE) &&
			     diag_port_is_down(port) && !diag_port_is_disabled(port)))
		return NULL;
	state = diag_field_text(DIAG_FIELD_STATE, diag_port_get(port, DIAG_FIELD_STATE));
	physical =
		diag_field_text(DIAG_FIELD_PHYS_STATE, diag_port_get(port, DIAG_FIELD_PHYS_STATE));
	if (!impossible)
		return g_strdup_printf("its physical state is %s, although a link was seen there",
				       physical);
	return g_strdup_printf(
		"its PortInfo cannot be true: the state is %s, and the physical state %s", state,
		physical);
}

gboolean diag_audit_excuses_counters(const DiagAudit *audit, const DiagPort *port)
{
	guint state = diag_port_get(port, DIAG_FIELD_STATE);

	if (!audit->options->live || !state || state >= DIAG_STATE_ACTIVE ||
	    diag_record_state(diag_port_record(port, DIAG_ATTR_COUNTERS)) != DIAG_RECORD_NO_LID)
		return FALSE;
	for (const DiagRecord *record = port->records; record; record = record->next)
		if (diag_record_failed(record) && record->state != DIAG_RECORD_NO_LID)
			return FALSE;
	return diag_audit_runs(audit->options, "link.not-active");
}

static void add_ports(GPtrArray *gaps, const DiagAudit *audit, const DiagNode *node)
{
	DIAG_FOR_EACH_PORT(port, node) {
		g_autofree char *text =
			diag_port_missing_text(port) ?: diag_port_nonsense_text(port);
		g_autofree char *label = text ? diag_port_label(port) : NULL;

		if (text && diag_audit_covers(audit, port) &&
		    !diag_audit_excuses_counters(audit, port))
			g_ptr_array_add(gaps, g_strjoin(": ", label, text, NULL));
	}
}

static void add_comparison(GPtrArray *gaps, const DiagDiff *diff, const char *file)
{
	if (diff && diag_diff_is_unrelated(diff))
		g_ptr_array_add(
			gaps,
			g_strdup_printf("the %s has no node in common with this fabric", file));
	else if (diff && diff->is_plan && diff->is_partial)
		g_ptr_array_add(gaps,
				g_strdup("the plan has links that this source does not show"));
	else if (diff && !diff->is_plan && !diag_fabric_is_complete(diff->old.fabric))
		g_ptr_array_add(gaps, g_strdup("the baseline is incomplete"));
}

/* Only a rule that can warn, or worse, is evidence of health when it finds nothing. */
static gboolean any_weighty(const GPtrArray *rules)
{
	for (guint i = 0; i < rules->len; i++) {
		DiagSeverity severity = ((const DiagRule *)rules->pdata[i])->severity;

		if (severity == DIAG_SEVERITY_WARNING || severity == DIAG_SEVERITY_CRITICAL)
			return TRUE;
	}
	return FALSE;
}

/* Rules that only inform are evidence enough if --rule asked for nothing weightier. */
static gboolean has_evidence(const DiagReport *report, const DiagAuditOptions *options)
{
	return any_weighty(report->ran) ||
	       (options->only && report->ran->len && !any_weighty(report->skipped));
}

static const char *why_no_evidence(const DiagAudit *audit)
{
	if (!audit->ports->len)
		return "there is no InfiniBand port to check";
	if (!audit->links->len)
		return "no InfiniBand port has a link, so there was nothing to check";
	if (audit->report->n_left_out)
		return "none of the chosen rules had the data that it needs";
	return "the source holds nothing that shows whether its links are healthy";
}

GPtrArray *diag_audit_gaps(const DiagAudit *audit)
{
	GPtrArray *gaps = g_ptr_array_new_with_free_func(g_free);
	const DiagMissing *missing;

	if (diag_fabric_is_isolated(audit->fabric))
		g_ptr_array_add(gaps, g_strdup("the local port is down, so no fabric was seen"));
	for (guint i = 0; (missing = diag_fabric_noted(audit->fabric, i)); i++)
		if (diag_audit_concerns(audit, missing->node))
			g_ptr_array_add(gaps, g_strdup(missing->text));
	DIAG_FOR_EACH_NODE(node, audit->fabric)
		if (diag_audit_concerns(audit, node))
			add_ports(gaps, audit, node);
	if (audit->untyped->len)
		g_ptr_array_add(gaps, g_strdup("the link layer of a port is not given"));
	add_comparison(gaps, audit->changes, "baseline");
	add_comparison(gaps, audit->deviations, "plan");
	if (!gaps->len && !has_evidence(audit->report, audit->options))
		g_ptr_array_add(gaps, g_strdup(why_no_evidence(audit)));
	return gaps;
}
