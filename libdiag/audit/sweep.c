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
			is_told_elsewhere(audit, port) ? NULL : diag_port_read_failure(port);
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

gboolean diag_check_unreachable(DiagAudit *audit)
{
	const char *gap;

	for (guint i = 0; (gap = diag_fabric_gap(audit->fabric, i)); i++)
		if (diag_audit_minds_gap(audit, gap))
			diag_finding_advise(
				diag_audit_add(audit, NULL, "%s", gap), NULL,
				"what is missing was not judged; collect the data again");
	DIAG_FOR_EACH_NODE(node, audit->fabric) {
		report_attributes(audit, node);
		DIAG_FOR_EACH_PORT(port, node)
			if (port->far_silent)
				report_far_end(audit, port);
	}
	return TRUE;
}

gboolean diag_check_isolated(DiagAudit *audit)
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
