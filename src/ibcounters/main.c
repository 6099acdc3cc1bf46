/* ibcounters: what is rising? */
#include <src/common/save.h>
#include <src/common/tool.h>
#include <src/ibcounters/report.h>

typedef struct {
	const char *baseline, *format, *output;
	double interval;
	guint count;
	gboolean local, clear, all;
	SaveFunc write;
} Job;

static const SaveFormat formats[] = {
	{ "prometheus", report_write_prometheus },
	{ 0 },
};

static gboolean check(const Tool *tool, Job *job, GError **error)
{
	if (job->clear && !tool->n_operands && !job->all)
		return usage_error(error, "--clear needs a target, or --all for the whole fabric");
	if (job->clear && (tool->from || job->local))
		return usage_error(error,
				   "--clear works only on the fabric, not with --from or --local");
	if (tool->n_operands && (job->all || job->local))
		return usage_error(error, "give only one of a target, --all and --local");
	if (job->interval > 0 && (tool->from || job->baseline))
		return usage_error(
			error, "--interval watches live counters; for files, use --baseline alone");
	if (job->count > 1 && job->interval == 0)
		return usage_error(error, "--count needs --interval");
	if (!save_choose(formats, job->format, job->output, &job->write, error))
		return FALSE;
	return !(tool->json && job->write && !job->output) ||
	       usage_error(error, "give only one of --json and --format");
}

static DiagSelection *select_ports(Tool *tool, const Job *job, GError **error)
{
	DiagSelection *selection;

	if (!tool_source(tool, error))
		return NULL;
	if (job->local)
		return diag_source_select_adapters(tool->source, error);
	if (!tool->n_operands)
		return diag_source_select_linked(tool->source, FALSE, error);
	selection = tool_select(tool, error);
	/* What is cleared is what was named, and no far end. */
	if (selection)
		diag_selection_keep_linked(selection, !job->clear);
	return selection;
}

static gboolean read_baseline(const Tool *tool, const char *path, DiagReading **earlier,
			      GError **error)
{
	g_autoptr(DiagSource) source = tool_open_file(tool, path, error);

	if (!source)
		return FALSE;
	*earlier = diag_reading_new(diag_source_fabric(source, NULL));
	return *earlier ||
	       usage_error(error,
			   "%s holds no counters; ibsweep --save FILE --counters stores them",
			   path);
}

static gboolean show(Tool *tool, const Job *job, const Counted *counted, GError **error)
{
	if (!job->write || tool->json)
		report_print(tool->out, counted);
	fflush(stdout);
	return !job->write || save_file(job->output ?: "-", job->write, counted, error);
}

/* In JSON, the rounds before the last go into a list. */
static gboolean watch(Tool *tool, const Job *job, DiagSelection *selection, DiagReading **earlier,
		      GError **error)
{
	gboolean ok = TRUE;

	if (job->count > 1)
		out_list(tool->out, "earlier", OUT_INLINE);
	for (guint round = 1; ok && round <= job->count && !ferror(stdout); round++) {
		diag_reading_free(*earlier);
		*earlier = diag_reading_new(selection->fabric);
		tool->incomplete |= selection->missing[0] != NULL;
		ok = diag_source_pause(tool->source, job->interval, error) &&
		     diag_source_count(tool->source, selection, error);
		if (!ok || round == job->count)
			break;
		out_item(tool->out);
		ok = show(tool, job,
			  &(Counted){ selection, *earlier, tool->verbose || tool->n_operands },
			  error);
		out_end(tool->out);
		if (!job->write)
			out_gap(tool->out);
	}
	if (job->count > 1)
		out_end(tool->out);
	return ok;
}

static Status run(Tool *tool, gpointer data, GError **error)
{
	g_autoptr(DiagSelection) selection = NULL;
	g_autoptr(DiagReading) earlier = NULL;
	Job *job = data;

	if (!check(tool, job, error))
		return STATUS_UNKNOWN;
	if ((job->baseline && !read_baseline(tool, job->baseline, &earlier, error)) ||
	    !(selection = select_ports(tool, job, error)) ||
	    !diag_source_count(tool->source, selection, error) ||
	    (job->interval > 0 && !watch(tool, job, selection, &earlier, error))) {
		/* Or yesterday's file would go on saying that all is well. */
		if (job->write)
			save_file(job->output ?: "-", job->write, &(Counted){ 0 }, NULL);
		return STATUS_UNKNOWN;
	}
	if (!show(tool, job, &(Counted){ selection, earlier, tool->verbose || tool->n_operands },
		  error))
		return STATUS_UNKNOWN;
	tool_report_missing(tool, selection->missing);
	if (job->clear && diag_source_clear(tool->source, selection, error))
		tool_note("cleared the counters of %u port%s", selection->ports->len,
			  selection->ports->len == 1 ? "" : "s");
	return STATUS_OK;
}

int main(int argc, char **argv)
{
	Job job = { .count = 1 };
	/* clang-format off */
	const Option options[] = {
		{ "interval", 0, "SECONDS", "show the rise over this time, and the rates", .seconds = &job.interval },
		{ "count",    0, "N",       "do that N times", .number = &job.count, 1, G_MAXINT },
		{ "baseline", 0, "FILE",    "show the rise since this snapshot", .text = &job.baseline },
		{ "local",    0, NULL,      "this host's adapters, from sysfs; needs no root", .flag = &job.local },
		{ "clear",    0, NULL,      "clear the counters after showing them", .flag = &job.clear },
		{ "all",      0, NULL,      "with --clear: those of the whole fabric", .flag = &job.all },
		{ "format",   0, "FORMAT",  "text or prometheus", .text = &job.format },
		{ "output",   0, "FILE",    "replace this file with that format, atomically", .text = &job.output },
		{ 0 },
	};
	/* clang-format on */
	const ToolInfo info = {
		.name = "ibcounters",
		.usage = "[OPTION...] [TARGET [PORT]]",
		.purpose =
			"Shows the error and traffic counters of the whole fabric, or of a node or link.",
		.examples =
			"--interval 10\nleaf-03 7\n--format prometheus --output ibcounters.prom",
		.options = options,
		.run = run,
	};

	return tool_main(&info, &job, argc, argv);
}
