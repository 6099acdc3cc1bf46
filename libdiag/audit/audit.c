/* Runs the rules, and sums up their findings. */
#include <libdiag/audit/rules.h>

const char *diag_severity_name(DiagSeverity severity)
{
	static const char *const names[] = { "ok", "info", "warning", "unknown", "critical" };

	return names[severity];
}

static void free_finding(gpointer data)
{
	DiagFinding *finding = data;

	g_free(finding->message);
	g_free(finding->advice);
	g_ptr_array_unref(finding->ports);
	g_free(finding);
}

void diag_report_free(DiagReport *report)
{
	if (!report)
		return;
	g_ptr_array_unref(report->findings);
	g_ptr_array_unref(report->skipped);
	g_free(report);
}

DiagFinding *diag_audit_add(DiagAudit *audit, const DiagPort *port, const char *format, ...)
{
	DiagFinding *finding = g_new0(DiagFinding, 1);
	g_autofree char *label = port ? diag_link_label(port) : NULL;
	g_autofree char *text = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	finding->rule = audit->rule;
	finding->severity = audit->rule->severity;
	finding->message = label ? g_strjoin(": ", label, text, NULL) : g_strdup(text);
	finding->ports = g_ptr_array_new();
	if (port)
		g_ptr_array_add(finding->ports, (gpointer)port);
	if (port && port->peer)
		g_ptr_array_add(finding->ports, port->peer);
	g_ptr_array_add(audit->report->findings, finding);
	return finding;
}

void diag_finding_advise(DiagFinding *finding, const DiagPort *port, const char *advice)
{
	g_autofree char *operands = port ? diag_port_operands(port) : NULL;
	GString *text = g_string_new(advice);

	if (port)
		g_string_replace(text, "{}", operands, 0);
	g_free(finding->advice);
	finding->advice = g_string_free(text, FALSE);
}

/* Some sources give a rate or a state, but no peer. */
static gboolean stands_for_link(const DiagPort *port)
{
	if (!port->number || port->link_layer != DIAG_LAYER_INFINIBAND ||
	    !diag_link_is_cabled(port))
		return FALSE;
	if (port->peer)
		return diag_port_is_first_end(port);
	return diag_port_is_up(port) || diag_port_rate(port).gbps > 0;
}

static GPtrArray *list_links(const DiagFabric *fabric)
{
	GPtrArray *links = g_ptr_array_new();

	DIAG_FOR_EACH_NODE(node, fabric)
		DIAG_FOR_EACH_PORT(port, node)
			if (stands_for_link(port))
				g_ptr_array_add(links, port);
	return links;
}

static GArray *judge_links(const GPtrArray *links)
{
	GArray *verdicts = g_array_sized_new(FALSE, FALSE, sizeof(DiagVerdict), links->len);

	for (guint i = 0; i < links->len; i++) {
		DiagVerdict verdict = diag_link_verdict(links->pdata[i]);

		g_array_append_val(verdicts, verdict);
	}
	return verdicts;
}

static gboolean run_rule(DiagAudit *audit, const DiagRuleRow *row)
{
	gboolean judged = FALSE;

	audit->rule = &row->rule;
	if (row->check_fabric)
		return row->check_fabric(audit);
	for (guint i = 0; i < audit->links->len; i++) {
		audit->verdict = &g_array_index(audit->verdicts, DiagVerdict, i);
		judged |= row->check_link(audit, audit->links->pdata[i]);
	}
	return judged;
}

static int worst_first(gconstpointer a, gconstpointer b)
{
	return (int)(*(DiagFinding *const *)b)->severity -
	       (int)(*(DiagFinding *const *)a)->severity;
}

static void sum_up(DiagReport *report)
{
	/* The sort is stable, so the order of rules and places stays. */
	g_ptr_array_sort(report->findings, worst_first);
	for (guint i = 0; i < report->findings->len; i++) {
		const DiagFinding *finding = report->findings->pdata[i];

		report->complete &= finding->severity != DIAG_SEVERITY_UNKNOWN;
		if (finding->severity != DIAG_SEVERITY_INFO)
			report->status = MAX(report->status, finding->severity);
	}
	if (!report->complete)
		report->status = MAX(report->status, DIAG_SEVERITY_UNKNOWN);
}

DiagReport *diag_audit(const DiagFabric *fabric, const DiagAuditOptions *options)
{
	g_autoptr(GPtrArray) links = list_links(fabric);
	g_autoptr(GArray) verdicts = judge_links(links);
	DiagReport *report = g_new0(DiagReport, 1);
	DiagAudit audit = { fabric, options, links, .report = report, .verdicts = verdicts };
	const DiagRuleRow *row;
	gboolean any_ran = FALSE;

	report->findings = g_ptr_array_new_with_free_func(free_finding);
	report->skipped = g_ptr_array_new();
	for (guint i = 0; (row = diag_rule_row(i)); i++) {
		if (row->is_wanted && !row->is_wanted(&audit))
			continue;
		/* Rules about what could not be seen are no evidence of health. */
		if (run_rule(&audit, row))
			any_ran |= row->rule.severity != DIAG_SEVERITY_UNKNOWN;
		else
			g_ptr_array_add(report->skipped, (gpointer)&row->rule);
	}
	report->complete = any_ran && diag_fabric_is_complete(fabric);
	sum_up(report);
	return report;
}

char *diag_report_tally(const DiagReport *report)
{
	guint counts[DIAG_SEVERITY_CRITICAL + 1] = { 0 };
	GString *text = g_string_new(NULL);

	for (guint i = 0; i < report->findings->len; i++)
		counts[((DiagFinding *)report->findings->pdata[i])->severity]++;
	for (DiagSeverity severity = DIAG_SEVERITY_CRITICAL; severity; severity--) {
		gboolean noun = severity == DIAG_SEVERITY_WARNING;
		g_autofree char *count = diag_text_count(counts[severity], "");

		if (counts[severity])
			diag_text_add(text, ", ", "%s %s%s", count, diag_severity_name(severity),
				      noun && counts[severity] > 1 ? "s" : "");
	}
	if (!report->complete && !counts[DIAG_SEVERITY_UNKNOWN])
		diag_text_add(text, "; ", "there was too little to judge");
	if (!text->len)
		g_string_append(text, "no findings");
	if (report->complete && report->skipped->len) {
		g_autofree char *count = diag_text_count(report->skipped->len, "rule");

		diag_text_add(text, "; ", "%s skipped", count);
	}
	return g_string_free(text, FALSE);
}
