/* The audit as metrics. */
#include <src/common/metrics.h>
#include <src/ibaudit/report.h>

/* A rule that ran has a series even with no finding, so that an alert can see it return to 0. */
static void add_rule(Metrics *metrics, const DiagRule *rule, const GPtrArray *findings)
{
	guint counts[DIAG_SEVERITY_CRITICAL + 1] = { 0 };

	for (guint i = 0; i < findings->len; i++) {
		const DiagFinding *finding = findings->pdata[i];

		counts[finding->severity] += finding->rule == rule;
	}
	for (DiagSeverity severity = DIAG_SEVERITY_INFO; severity <= DIAG_SEVERITY_CRITICAL;
	     severity++) {
		g_autofree char *labels = g_strdup_printf("rule=\"%s\",severity=\"%s\"", rule->name,
							  diag_severity_name(severity));

		if (counts[severity] || severity == rule->severity)
			metrics_count(metrics, labels, counts[severity]);
	}
}

static void add_status(Metrics *metrics, Status status)
{
	metrics_family(metrics, "status",
		       "The exit status: 0 healthy, 1 warnings, 2 critical, 3 could not tell.");
	metrics_count(metrics, NULL, status);
}

void report_add_failure_metrics(Metrics *metrics)
{
	add_status(metrics, STATUS_UNKNOWN);
}

void report_write_prometheus(FILE *file, gconstpointer data)
{
	const Audited *audited = data;
	const DiagReport *report = audited->report;
	Metrics metrics = metrics_begin(file, "ibaudit");

	add_status(&metrics, report_status(audited));
	metrics_family(&metrics, "findings",
		       "Findings of each rule that ran, without those ignored.");
	for (guint i = 0; report && i < report->ran->len; i++)
		add_rule(&metrics, report->ran->pdata[i], report->findings);
	metrics_family(&metrics, "ignored_findings", "Findings that the ignore list covers.");
	if (report)
		metrics_count(&metrics, NULL, report->ignored->len);
	metrics_family(&metrics, "rules_left_out", "Rules that --rule or --skip left out.");
	if (report)
		metrics_count(&metrics, NULL, report->n_left_out);
	metrics_family(
		&metrics, "not_examined",
		"1 for each rule that was left out by --rule, --skip or the lack of --deep.");
	for (guint i = 0; report && i < report->not_examined->len; i++) {
		const DiagRule *rule = report->not_examined->pdata[i];
		g_autofree char *labels = g_strdup_printf("rule=\"%s\"", rule->name);

		metrics_count(&metrics, labels, 1);
	}
	metrics_common(&metrics, report && report->complete, report ? report->links : NULL);
	metrics_end(&metrics);
}
