/* The sweep.* rules: what could not be seen. */
#include <libdiag/audit/rules.h>

static void report_far_end(DiagAudit *audit, const DiagPort *port)
{
	diag_finding_advise(
		diag_audit_add(audit, port, DIAG_FAR_END_SILENT), port,
		"the node there may be hung, or need an M_Key (-y); look again: ibinfo {}");
}

static gboolean is_told_elsewhere(const DiagAudit *audit, const DiagPort *port)
{
	return diag_record_state(diag_port_record(port, DIAG_ATTR_COUNTERS)) ==
		       DIAG_RECORD_SHARED_LID &&
	       diag_audit_runs(audit->options, "id.duplicate-lid");
}

/* A node that stops answering fails on every port, and is one finding. */
static void report_attributes(DiagAudit *audit, const DiagNode *node)
{
	DiagFinding *finding = NULL;

	DIAG_FOR_EACH_PORT(port, node) {
		g_autofree char *failure =
			is_told_elsewhere(audit, port) ? NULL : diag_port_unread_text(port);
		g_autofree char *label = failure ? diag_port_label(port) : NULL;

		if (failure && !finding) {
			finding = diag_audit_add(audit, NULL, "%s: %s", label, failure);
			diag_finding_advise(
				finding, port,
				"the node may be overloaded or hung; look again: ibinfo {}");
		}
		if (failure)
			g_ptr_array_add(finding->ports, port);
	}
	if (finding && finding->ports->len > 1) {
		g_autofree char *first = finding->message;

		finding->message = g_strdup_printf("%s; %u of its ports could not be read in full",
						   first, finding->ports->len);
	}
}

static gboolean any_link_has_rate(const DiagAudit *audit)
{
	for (guint i = 0; i < audit->verdicts->len; i++)
		if (g_array_index(audit->verdicts, DiagVerdict, i).active.gbps > 0)
			return TRUE;
	return FALSE;
}

/* The link.* rules pass over these links, though they run on the others. */
static void report_unjudged(DiagAudit *audit)
{
	gboolean has_rates = any_link_has_rate(audit);

	for (guint i = 0; i < audit->links->len; i++) {
		const DiagVerdict *verdict = &g_array_index(audit->verdicts, DiagVerdict, i);
		const DiagPort *port = audit->links->pdata[i];
		g_autofree char *failure = verdict->judged ? NULL : diag_port_missing_text(port);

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
				"what is missing was not judged; collect the data again");
	DIAG_FOR_EACH_NODE(node, audit->fabric) {
		report_attributes(audit, node);
		DIAG_FOR_EACH_PORT(port, node)
			if (port->far_silent)
				report_far_end(audit, port);
	}
	for (guint i = 0; i < audit->untyped->len; i++)
		diag_finding_advise(
			diag_audit_add(audit, audit->untyped->pdata[i],
				       "its link layer is not given, so it was not judged"),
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

/* clang-format off */
const DiagRuleRow diag_sweep_rules[] = {
	{ { "sweep.unreachable", DIAG_SEVERITY_UNKNOWN, "a far end or an attribute gave no answer, or input could not be read" },
	  .check_fabric = check_unreachable },
	{ { "sweep.isolated", DIAG_SEVERITY_UNKNOWN, "the local port is down, so no fabric was seen" },
	  .check_fabric = check_isolated, .applies = diag_applies_on_fabric },
	{ { 0 } },
};
/* clang-format on */
