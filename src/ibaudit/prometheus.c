/* The audit as metrics. */
#include <src/common/metrics.h>
#include <src/ibaudit/report.h>
#include <src/ibaudit/site.h>

enum {
	MAX_FINDING_SERIES = 200 /* a fabric that falls apart must not flood Prometheus */
};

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

/* The message is no label: its figures change, and each change would start a new series. */
static char *finding_labels(const DiagFinding *finding)
{
	GString *labels = g_string_new(NULL);
	Site site = site_of(finding);

	metrics_add_label(labels, "rule", finding->rule->name);
	metrics_add_label(labels, "severity", diag_severity_name(finding->severity));
	if (site.node)
		metrics_add_end(labels, "", site.node, site.ends[0]);
	if (site.ends[1])
		metrics_add_end(labels, "peer_", diag_port_node(site.ends[1]), site.ends[1]);
	return g_string_free(labels, FALSE);
}

/* Findings that the labels cannot tell apart share a series. */
static void add_findings(Metrics *metrics, const GPtrArray *findings)
{
	guint n_listed = MIN(findings->len, MAX_FINDING_SERIES);
	g_autoptr(GPtrArray) series = g_ptr_array_new_with_free_func(g_free);
	guint counts[MAX_FINDING_SERIES] = { 0 };

	for (guint i = 0; i < n_listed; i++) {
		g_autofree char *labels = finding_labels(findings->pdata[i]);
		guint index;

		if (!g_ptr_array_find_with_equal_func(series, labels, g_str_equal, &index)) {
			index = series->len;
			g_ptr_array_add(series, g_steal_pointer(&labels));
		}
		counts[index]++;
	}
	metrics_family(metrics, "finding", "Findings of that rule in that place.");
	for (guint i = 0; i < series->len; i++)
		metrics_count(metrics, series->pdata[i], counts[i]);
	metrics_family(metrics, "unlisted_findings",
		       "Findings beyond those that ibaudit_finding has room for.");
	metrics_count(metrics, NULL, findings->len - n_listed);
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

	/* The files of a plain audit and of a deep one can then share a folder. */
	if (audited->options->deep)
		metrics.shared = "depth=\"deep\"";
	add_status(&metrics, report_status(audited));
	metrics_family(&metrics, "findings",
		       "Findings of each rule that ran, without those ignored.");
	for (guint i = 0; report && i < report->ran->len; i++)
		add_rule(&metrics, report->ran->pdata[i], report->findings);
	if (report)
		add_findings(&metrics, report->findings);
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
