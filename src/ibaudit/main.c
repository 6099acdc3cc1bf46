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
		{ "expect",     0, "RATES",   "require every link to reach one of these rates, as in 4xNDR,2xNDR", .texts = &request->expect },
		{ "baseline",   0, "FILE",    "report what has changed since this snapshot or listing", .text = &request->baseline },
		{ "plan",       0, "FILE",    "compare the cabling with the plan in this CSV file", .text = &request->plan },
		{ "interval",   0, "SECONDS", "watch the error counters this long (default 1; 0 does not watch)", .seconds = &request->interval },
		{ "thresholds", 0, "FILE",    "read limits for the counters from this file of NAME=NUMBER lines", .text = &request->thresholds },
		{ "deep",       0, NULL,      "also check bit errors, cables, firmware, routes and partitions", .flag = &request->deep },
		{ "journal",    0, "FILE",    "look up why ports were disabled in this ibportstate journal", .text = &request->journal, .overridable = TRUE },
		{ "local",      0, NULL,      "check only this host's adapters, which needs no root", .flag = &request->local },
		{ "ports",      0, "N",       "with --local, require N Active ports and treat the rest as spare", .number = &request->n_ports, 1, G_MAXUINT16 },
		{ "device",     0, "PATTERN", "with --local, check only these adapters, as in 'mlx5_[0-3]'", .texts = &request->devices },
		{ "rule",       0, "PATTERN", "run only the rules that match, as in 'link.*'", .texts = &request->only },
		{ "skip",       0, "PATTERN", "do not run the rules that match", .texts = &request->skip },
		{ "ignore",     0, "FILE",    "accept the known findings that this file lists", .text = &request->ignore },
		{ "list-rules", 0, NULL,      "list the rules and what each one checks", .flag = &job.list_rules },
		{ "brief",      0, NULL,      "print the result as one line", .flag = &job.brief },
		{ "format",     0, "FORMAT",  "text, csv, html or prometheus", .text = &job.format },
		{ "output",     0, "FILE",    "write the report to this file, in the format given by --format", .text = &job.output },
		{ 0 },
	};
	/* clang-format on */
	const ToolInfo info = {
		.name = "ibaudit",
		.usage = "[OPTION...] [FILE...]",
		.purpose =
			"Checks the health of the fabric, and gives the likely cause of each fault and\n"
			"what to do next. Given files, it checks the fabric that they describe.",
		.examples =
			"# Check the whole fabric.\n"
			"\n"
			"# Also check bit error rates, cables, firmware, routes and partitions.\n"
			"--deep\n"
			"# Require 4xNDR on every link, and report what has changed since a snapshot.\n"
			"--expect 4xNDR --baseline monday.snap\n"
			"# Check that this host has 8 good ports, and answer in one line.\n"
			"--local --ports 8 --expect 4xNDR --brief",
		.options = options,
		.print_more_help = tool_print_rates,
		.describe_failure = describe_failure,
		.add_failure_metrics = report_add_failure_metrics,
		.takes_hosts = TRUE,
		.run = run,
	};

	return tool_main(&info, &job, argc, argv);
}
