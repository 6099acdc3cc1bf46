/* ibaudit: is the fabric healthy? */
#include <src/common/tool.h>
#include <src/ibaudit/report.h>

typedef struct {
	GPtrArray *expect;
	const char *journal;
} Job;

static gboolean parse_rates(const GPtrArray *lists, GArray *rates, GError **error)
{
	for (guint i = 0; lists && i < lists->len; i++) {
		g_auto(GStrv) words = g_strsplit(lists->pdata[i], ",", -1);

		if (!words[0])
			return usage_error(error, "--expect needs a rate, such as 4xNDR");
		for (char **word = words; *word; word++) {
			DiagRate rate;

			if (!diag_rate_parse(*word, &rate, error))
				return FALSE;
			g_array_append_val(rates, rate);
		}
	}
	return TRUE;
}

static Status status_of(const DiagReport *report)
{
	switch (report->status) {
	case DIAG_SEVERITY_WARNING:
		return STATUS_WARNING;
	case DIAG_SEVERITY_UNKNOWN:
		return STATUS_UNKNOWN;
	case DIAG_SEVERITY_CRITICAL:
		return STATUS_CRITICAL;
	default:
		return STATUS_OK;
	}
}

static Status run(Tool *tool, gpointer data, GError **error)
{
	g_autoptr(GArray) rates = g_array_new(FALSE, FALSE, sizeof(DiagRate));
	g_autoptr(DiagJournal) journal = NULL;
	g_autoptr(DiagReport) report = NULL;
	DiagAuditOptions options = { 0 };
	const Job *job = data;
	DiagFabric *fabric;

	if (!tool_no_operands(tool, error) || !parse_rates(job->expect, rates, error))
		return STATUS_UNKNOWN;
	fabric = tool_fabric(tool, error);
	if (!fabric)
		return STATUS_UNKNOWN;
	options.journal = journal = tool_read_journal(tool, job->journal);
	options.expect = (const DiagRate *)rates->data;
	options.n_expect = rates->len;
	report = diag_audit(fabric, &options);
	report_print(tool->out, fabric, report, tool->verbose);
	tool->incomplete = !report->complete;
	return status_of(report);
}

static void describe_failure(Output *out)
{
	out_text(out, "status", NULL, diag_severity_name(DIAG_SEVERITY_UNKNOWN));
}

int main(int argc, char **argv)
{
	Job job = { 0 };
	/* clang-format off */
	const Option options[] = {
		{ "expect",  0, "RATES", "every link must reach one of these, such as 4xNDR,2xNDR", .texts = &job.expect },
		{ "journal", 0, "FILE",  "the journal that says why ports are disabled", .text = &job.journal },
		{ 0 },
	};
	/* clang-format on */
	const ToolInfo info = {
		.name = "ibaudit",
		.usage = "[OPTION...]",
		.purpose =
			"Checks the whole fabric, and gives the cause and the next step for each fault.",
		.examples = "\n--expect 4xNDR\n--from monday.snap --json",
		.options = options,
		.describe_failure = describe_failure,
		.run = run,
	};

	return tool_main(&info, &job, argc, argv);
}
