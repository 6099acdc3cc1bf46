/* The sweep.* rules: what could not be seen. */
#include <libdiag/audit/rules/sweep.h>

/* The rules that read such a port would only report its nonsense in their own words. */
static void report_nonsense(DiagAudit *audit, const DiagPort *port)
{
	static const DiagCause effects[] = { DIAG_CAUSE_SLOW, DIAG_CAUSE_INACTIVE,
					     DIAG_CAUSE_SILENT };
	g_autofree char *text = diag_port_nonsense_text(port);
	g_autofree char *label = text ? diag_port_label(port) : NULL;
	DiagFinding *finding;

	if (!text)
		return;
	finding = diag_audit_add(audit, NULL, "%s: %s", label, text);
	g_ptr_array_add(finding->ports, (gpointer)port);
	diag_finding_advise(finding, port,
			    "the link may have changed while it was read; try again: ibinfo {}");
	diag_finding_merging(finding)->rank = DIAG_RANK_CAUSE;
	for (guint i = 0; i < G_N_ELEMENTS(effects); i++)
		diag_finding_explains(finding, effects[i], diag_subject_link(port));
}

static gboolean any_link_has_rate(const DiagAudit *audit)
{
	for (guint i = 0; i < audit->verdicts->len; i++)
		if (g_array_index(audit->verdicts, DiagVerdict, i).active.gbps > 0)
			return TRUE;
	return FALSE;
}

static char *port_failure(const DiagPort *port)
{
	return diag_port_missing_text(port) ?: diag_port_nonsense_text(port);
}

/* Why the link cannot be judged, if that is already a finding. */
static char *link_failure(const DiagPort *port)
{
	return port_failure(port) ?: port->peer ? port_failure(port->peer) : NULL;
}

/* Reports a link whose rate is unknown while others have one, since the link.* rules skip it. */
static void report_unjudged(DiagAudit *audit)
{
	gboolean has_rates = any_link_has_rate(audit);

	for (guint i = 0; i < audit->links->len; i++) {
		const DiagVerdict *verdict = &g_array_index(audit->verdicts, DiagVerdict, i);
		const DiagPort *port = audit->links->pdata[i];
		g_autofree char *failure = verdict->judged ? NULL : link_failure(port);

		if (verdict->judged || verdict->trained_low || failure ||
		    diag_port_get(port, DIAG_FIELD_STATE) == DIAG_STATE_DOWN)
			continue;
		if (has_rates && port->peer && verdict->active.gbps <= 0 &&
		    !verdict->active.undefined_value &&
		    !diag_audit_runs(audit->options, "link.below-expected"))
			diag_finding_advise(diag_audit_add(audit, port, "its rate is unknown"),
					    port, "read its rate: ibinfo {}");
	}
}

static gboolean check_unreachable(DiagAudit *audit)
{
	const DiagMissing *missing;

	for (guint i = 0; (missing = diag_fabric_noted(audit->fabric, i)); i++)
		if (diag_audit_concerns(audit, missing->node))
			diag_finding_advise(
				diag_audit_add(audit, NULL, "%s", missing->text), NULL,
				"the missing part was not checked; collect the data again");
	diag_report_unread(audit);
	diag_report_silent_far_ends(audit);
	for (guint i = 0; i < audit->ports->len; i++)
		report_nonsense(audit, audit->ports->pdata[i]);
	for (guint i = 0; i < audit->untyped->len; i++)
		diag_finding_advise(
			diag_audit_add(audit, audit->untyped->pdata[i],
				       "its link layer is not given, so it was not checked"),
			NULL, "it may be InfiniBand or Ethernet; collect the data again, in full");
	report_unjudged(audit);
	return TRUE;
}

static gboolean check_isolated(DiagAudit *audit)
{
	const DiagPort *origin = audit->fabric->origin;

	if (diag_fabric_is_isolated(audit->fabric))
		diag_finding_advise(
			diag_audit_add(audit, origin,
				       "the local port is down, so no fabric was seen"),
			NULL,
			"check its cable and its switch port, or choose another with -C; ibinfo lists them");
	return TRUE;
}

static gboolean check_conflict(DiagAudit *audit)
{
	DIAG_FOR_EACH_NODE(node, audit->fabric)
		DIAG_FOR_EACH_PORT(port, node)
			if (port->dispute)
				diag_finding_advise(
					diag_audit_add(audit, port, "%s", port->dispute), NULL,
					"to check the earlier file too, audit it alone, or give it as --baseline");
	return TRUE;
}

/* clang-format off */
const DiagRuleRow diag_sweep_rules[] = {
	{ { "sweep.unreachable", DIAG_SEVERITY_UNKNOWN, "a node did not answer, or part of the input could not be read" },
	  .check_fabric = check_unreachable },
	{ { "sweep.isolated", DIAG_SEVERITY_UNKNOWN, "the local port is down, so no fabric was seen" },
	  .check_fabric = check_isolated, .applies = diag_applies_on_fabric },
	{ { "sweep.conflict", DIAG_SEVERITY_INFO, "two files disagree about a port, and the one given later is used" },
	  .check_fabric = check_conflict },
	{ { 0 } },
};
/* clang-format on */
