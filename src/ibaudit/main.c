/* ibaudit: is the fabric healthy? */
#include <src/common/save.h>
#include <src/ibaudit/inputs.h>
#include <src/ibaudit/report.h>

typedef struct {
	Request request;
	const char *format, *output;
	gboolean brief, list_rules;
} Job;

static const SaveFormat formats[] = {
	{ "csv", report_write_csv },
	{ "html", report_write_html },
	{ "prometheus", report_write_prometheus },
	{ 0 },
};

static gboolean check(const Tool *tool, const Job *job, SaveFunc *write, GError **error)
{
	g_autofree char *usual_journal = diag_journal_default_path();

	if (!tool_check_output(tool, job->output, usual_journal, error) ||
	    !save_choose(formats, job->format, job->output, write, error))
		return FALSE;
	return tool->json + job->brief + (*write && save_is_stdout(job->output)) <= 1 ||
	       usage_error(error, "give only one of --json, --brief and --format");
}

static void note_unused(const DiagIgnoreList *ignore, const DiagReport *report)
{
	g_auto(GStrv) unused = diag_ignore_list_unused(ignore, report);

	for (char **entry = unused; *entry; entry++)
		tool_note("%s; correct the entry, or remove it", *entry);
}

static Status run(Tool *tool, gpointer data, GError **error)
{
	g_auto(Inputs) inputs = { 0 };
	g_autoptr(DiagReport) report = NULL;
	const Job *job = data;
	SaveFunc write = NULL;
	Audited audited;

	tool_take_files(tool);
	tool->lists_sources = !job->brief && !job->format;
	if (!check(tool, job, &write, error))
		return STATUS_UNKNOWN;
	if (job->list_rules) {
		if (inputs_check(&inputs, tool, &job->request, error))
			report_print_rules(tool->out);
		return STATUS_OK;
	}
	if (inputs_gather(&inputs, tool, &job->request, error))
		report = diag_audit(inputs.fabric, &inputs.options);
	if (report)
		note_unused(inputs.ignore, report);
	audited = (Audited){ inputs.fabric,	report,		*error, job->request.baseline,
			     job->request.plan, &inputs.options };
	tool->incomplete = !report || !report->complete;
	/* A failure is written too, or yesterday's file would go on saying that all is well. */
	if (write && !save_file(job->output, write, &audited, report ? error : NULL))
		return STATUS_UNKNOWN;
	if (job->brief)
		report_print_brief(tool->out, &audited);
	else if (!write || tool->json)
		report_print(tool->out, &audited, tool->verbose);
	return report_status(&audited);
}

static void describe_failure(Output *out)
{
	out_text(out, "status", NULL, diag_severity_name(DIAG_SEVERITY_UNKNOWN));
}

int main(int argc, char **argv)
{
	Job job = { .request.interval = 1 };
	Request *request = &job.request;
	/* clang-format off */
	const Option options[] = {
		{ "expect",     0, "RATES",   "every link must reach one of these, such as 4xNDR,2xNDR", .texts = &request->expect },
		{ "baseline",   0, "FILE",    "report what has changed since this file", .text = &request->baseline },
		{ "plan",       0, "FILE",    "check the cabling against this CSV", .text = &request->plan },
		{ "interval",   0, "SECONDS", "how long to watch the counters (1); 0 does not watch", .seconds = &request->interval },
		{ "thresholds", 0, "FILE",    "how far counters may rise, as NAME=NUMBER lines", .text = &request->thresholds },
		{ "deep",       0, NULL,      "also read and judge firmware, cables, routes and partitions", .flag = &request->deep },
		{ "journal",    0, "FILE",    "the journal that says why ports are disabled", .text = &request->journal, .overridable = TRUE },
		{ "local",      0, NULL,      "check only this host's adapters; needs no root", .flag = &request->local },
		{ "ports",      0, "N",       "--local: this many must be Active, and the rest are spare", .number = &request->n_ports, 1, G_MAXUINT16 },
		{ "device",     0, "PATTERN", "--local: only these adapters, such as 'mlx5_[0-3]'", .texts = &request->devices },
		{ "rule",       0, "PATTERN", "run only these rules, such as 'link.*'", .texts = &request->only },
		{ "skip",       0, "PATTERN", "do not run these", .texts = &request->skip },
		{ "ignore",     0, "FILE",    "accepted findings: rule, node, port, comment", .text = &request->ignore },
		{ "list-rules", 0, NULL,      "list the rules", .flag = &job.list_rules },
		{ "brief",      0, NULL,      "print one line", .flag = &job.brief },
		{ "format",     0, "FORMAT",  "text, csv, html or prometheus", .text = &job.format },
		{ "output",     0, "FILE",    "replace this file with that format, atomically", .text = &job.output },
		{ 0 },
	};
	/* clang-format on */
	const ToolInfo info = {
		.name = "ibaudit",
		.usage = "[OPTION...] [FILE...]",
		.purpose =
			"Checks the whole fabric, and gives the cause and the next step for each fault.",
		.examples =
			"\n--expect 4xNDR --baseline monday.snap\n--local --ports 8 --expect 4xNDR --brief",
		.options = options,
		.print_more_help = tool_print_rates,
		.describe_failure = describe_failure,
		.add_failure_metrics = report_add_failure_metrics,
		.takes_hosts = TRUE,
		.run = run,
	};

	return tool_main(&info, &job, argc, argv);
}
