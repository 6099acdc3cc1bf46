/* Findings, and the report that holds them. */
#include <libdiag/audit/advice.h>
#include <libdiag/audit/rules.h>

const char *diag_severity_name(DiagSeverity severity)
{
	static const char *const names[] = { "ok", "info", "warning", "unknown", "critical" };

	return names[severity];
}

/* A DiagFinding with its private parts. Every finding is allocated as one of these. */
typedef struct {
	DiagFinding finding;
	DiagMerging merging;
	const DiagPort *site;
	const DiagFabric *fabric;
} WholeFinding;

DiagMerging *diag_finding_merging(DiagFinding *finding)
{
	return &((WholeFinding *)finding)->merging;
}

void diag_finding_set_site(DiagFinding *finding, const DiagPort *port)
{
	((WholeFinding *)finding)->site = port;
}

const DiagPort *diag_finding_site(const DiagFinding *finding)
{
	GPtrArray *subjects = diag_finding_merging((DiagFinding *)finding)->subjects;

	for (guint i = 0; i < MIN(finding->ports->len, 2); i++)
		if (g_ptr_array_find(subjects, diag_subject_link(finding->ports->pdata[i]), NULL))
			return finding->ports->pdata[0];
	return ((const WholeFinding *)finding)->site;
}

static void free_finding(gpointer data)
{
	DiagFinding *finding = data;
	DiagMerging *merging = diag_finding_merging(finding);

	g_ptr_array_unref(merging->subjects);
	g_array_unref(merging->explains);
	g_free(merging->clause);
	g_ptr_array_unref(finding->merged);
	g_free(finding->message);
	g_free(finding->brief);
	g_free(finding->advice);
	g_ptr_array_unref(finding->ports);
	g_free(finding);
}

DiagReport *diag_report_new(void)
{
	DiagReport *report = g_new0(DiagReport, 1);

	report->findings = g_ptr_array_new_with_free_func(free_finding);
	report->ignored = g_ptr_array_new_with_free_func(free_finding);
	report->links = g_ptr_array_new();
	report->ran = g_ptr_array_new();
	report->skipped = g_ptr_array_new();
	report->not_examined = g_ptr_array_new();
	return report;
}

void diag_report_free(DiagReport *report)
{
	if (!report)
		return;
	g_ptr_array_unref(report->findings);
	g_ptr_array_unref(report->ignored);
	g_ptr_array_unref(report->ran);
	g_ptr_array_unref(report->skipped);
	g_ptr_array_unref(report->links);
	g_ptr_array_unref(report->not_examined);
	g_free(report->scope);
	g_free(report);
}

static DiagFinding *new_finding(const DiagRuleRow *row, const DiagFabric *fabric)
{
	WholeFinding *whole = g_new0(WholeFinding, 1);

	whole->fabric = fabric;
	whole->finding.rule = &row->rule;
	whole->finding.severity = row->rule.severity;
	whole->finding.ports = g_ptr_array_new();
	whole->finding.merged = g_ptr_array_new_with_free_func(free_finding);
	whole->merging = (DiagMerging){ row->cause, row->rank, .subjects = g_ptr_array_new(),
					.explains = g_array_new(FALSE, FALSE, sizeof(DiagTopic)) };
	return &whole->finding;
}

DiagFinding *diag_audit_add(DiagAudit *audit, const DiagPort *port, const char *format, ...)
{
	DiagFinding *finding = new_finding(audit->row, audit->fabric);
	g_autofree char *label = port ? diag_link_label(port) : NULL;
	g_autofree char *text = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	finding->message = label ? g_strjoin(": ", label, text, NULL) : g_strdup(text);
	diag_finding_about(finding, diag_subject_link(port));
	if (port)
		g_ptr_array_add(finding->ports, (gpointer)port);
	if (port && port->peer)
		g_ptr_array_add(finding->ports, port->peer);
	g_ptr_array_add(audit->report->findings, finding);
	return finding;
}

void diag_finding_append(DiagFinding *finding, const char *format, ...)
{
	g_autofree char *start = finding->message;
	g_autofree char *end = NULL;
	va_list args;

	va_start(args, format);
	end = g_strdup_vprintf(format, args);
	va_end(args);
	finding->message = g_strconcat(start, end, NULL);
}

char *diag_name_nodes(const GPtrArray *ports, guint max_names)
{
	GString *text = g_string_new(NULL);

	for (guint i = 0; i < MIN(ports->len, max_names); i++)
		diag_text_add(text, ", ", "%s", diag_node_label(diag_port_node(ports->pdata[i])));
	if (ports->len > max_names)
		g_string_append_printf(text, " and %u more", ports->len - max_names);
	return g_string_free(text, FALSE);
}

void diag_finding_advise(DiagFinding *finding, const DiagPort *port, const char *advice)
{
	char *text = diag_advice_text(((WholeFinding *)finding)->fabric, port, advice);

	g_free(finding->advice);
	finding->advice = text;
}

static void add_count(GString *text, guint count, const char *noun, const char *adjective)
{
	g_autofree char *words = diag_text_count(count, noun);

	if (count)
		diag_text_add(text, "; ", "%s %s", words, adjective);
}

char *diag_report_narrowing(const DiagReport *report)
{
	g_autofree char *rules = diag_text_count(report->n_left_out, "rule");

	return report->n_left_out ? g_strdup_printf("%s left out by --rule or --skip", rules) :
				    NULL;
}

char *diag_report_tally(const DiagReport *report)
{
	guint counts[DIAG_SEVERITY_CRITICAL + 1] = { 0 };
	g_autofree char *narrowing = diag_report_narrowing(report);
	GString *text = g_string_new(NULL);

	for (guint i = 0; i < report->findings->len; i++)
		counts[((DiagFinding *)report->findings->pdata[i])->severity]++;
	for (DiagSeverity severity = DIAG_SEVERITY_CRITICAL; severity; severity--) {
		gboolean plural = severity == DIAG_SEVERITY_WARNING && counts[severity] > 1;
		g_autofree char *count = diag_text_count(counts[severity], "");

		if (counts[severity])
			diag_text_add(text, ", ", "%s %s%s", count, diag_severity_name(severity),
				      plural ? "s" : "");
	}
	if (!text->len)
		g_string_append(text, report->complete ? "no findings" :
							 "no findings in what could be checked");
	add_count(text, report->ignored->len, "", "ignored");
	if (narrowing)
		diag_text_add(text, "; ", "%s", narrowing);
	if (report->complete)
		add_count(text, report->skipped->len, "rule", "skipped");
	else
		g_string_append(text, "; the audit is incomplete");
	return g_string_free(text, FALSE);
}
