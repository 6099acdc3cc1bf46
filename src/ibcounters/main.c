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
	if (tool->host_names && (job->clear || job->local))
		return usage_error(error, "--hosts cannot be used with --clear or --local");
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
	if (job->clear && job->count > 1)
		return usage_error(error, "give only one of --clear and --count");
	if (!tool_check_output(tool, job->output, NULL, error) ||
	    !save_choose(formats, job->format, job->output, &job->write, error))
		return FALSE;
	if (job->write && save_is_stdout(job->output) && job->count > 1)
		return usage_error(error, "with --count, --format %s needs --output", job->format);
	return !(tool->json && job->write && save_is_stdout(job->output)) ||
	       usage_error(error, "give only one of --json and --format");
}

static DiagSelection *select_ports(Tool *tool, const Job *job, GError **error)
{
	DiagSelection *selection;

	if (!tool_source(tool, error))
		return NULL;
	if (job->clear)
		diag_source_prepare_for_change(tool->source);
	if (job->local)
		return diag_source_select_adapters(tool->source, tool->device, tool->port, error);
	if (!tool->n_operands && !tool->host_names)
		return diag_source_select_counted(tool->source, error);
	selection = tool_select(tool, error);
	/* What is cleared is what was named, and no far end. */
	if (selection)
		diag_selection_keep_counted(selection, !job->clear);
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

static void explain_unread(const Tool *tool, const Job *job)
{
	if (job->local)
		tool_note(
			"sysfs has no counters for a port without a performance management agent, such as a virtual function's");
	else if (!diag_source_can_send_by_lid(tool->source))
		tool_note("counters are read by LID, which needs an Active local port and a subnet "
			  "manager's routes; --local needs neither");
}

/* Empty ports are read, but are neither shown nor cleared unless they have counted errors. */
static GPtrArray *ports_of_interest(const GPtrArray *all)
{
	GPtrArray *ports = g_ptr_array_new();

	for (guint i = 0; i < all->len; i++) {
		g_autofree char *failure = diag_port_missing_text(all->pdata[i]);

		if (all->len == 1 || failure || !diag_port_is_idle(all->pdata[i]))
			g_ptr_array_add(ports, all->pdata[i]);
	}
	return ports;
}

static gboolean show(Tool *tool, const Job *job, const DiagSelection *selection,
		     const DiagReading *earlier, GError **error)
{
	g_autoptr(GPtrArray) ports = ports_of_interest(selection->ports);
	DiagSelection shown = { ports, selection->missing, selection->fabric, selection->whole };
	Counted counted = { &shown, earlier, .as_rise = job->baseline || job->interval > 0,
			    .all = tool->verbose || job->local, .all_ports = selection->ports };
	g_auto(GStrv) missing = report_missing(&counted);

	counted.complete = !missing[0];
	if (!job->write || tool->json)
		report_print(tool->out, &counted);
	if (job->write && !save_file(job->output, job->write, &counted, error))
		return FALSE;
	tool_report_missing(tool, missing);
	if (selection->missing[0] && diag_source_is_live(tool->source))
		explain_unread(tool, job);
	fflush(stdout);
	return TRUE;
}

static gboolean count_again(Tool *tool, const Job *job, DiagSelection *selection,
			    DiagReading **earlier, GError **error)
{
	diag_reading_free(*earlier);
	*earlier = diag_reading_new(selection->fabric);
	return tool_pause(tool, job->interval, error) &&
	       diag_source_read(tool->source, selection, DIAG_GROUP_COUNTERS, error);
}

/* Shows all rounds but the last. In JSON they go into a list, so that there is one object. */
static gboolean watch(Tool *tool, const Job *job, DiagSelection *selection, DiagReading **earlier,
		      GError **error)
{
	gboolean ok = count_again(tool, job, selection, earlier, error);

	if (job->count == 1)
		return ok;
	out_list(tool->out, "earlier", OUT_INLINE);
	for (guint round = 1; ok && round < job->count && !ferror(stdout); round++) {
		out_item(tool->out);
		ok = show(tool, job, selection, *earlier, error);
		out_end(tool->out);
		if (!job->write)
			out_gap(tool->out);
		ok = ok && count_again(tool, job, selection, earlier, error);
	}
	out_end(tool->out);
	return ok;
}

static DiagSelection *gather(Tool *tool, const Job *job, DiagReading **earlier, GError **error)
{
	g_autoptr(DiagSelection) selection = NULL;

	if (job->baseline && !read_baseline(tool, job->baseline, earlier, error))
		return NULL;
	selection = select_ports(tool, job, error);
	if (!selection || !diag_source_read(tool->source, selection, DIAG_GROUP_COUNTERS, error))
		return NULL;
	if (job->interval > 0 && !watch(tool, job, selection, earlier, error))
		return NULL;
	return g_steal_pointer(&selection);
}

static gboolean clear(Tool *tool, DiagSelection *selection, GError **error)
{
	g_autoptr(GPtrArray) all = selection->ports;
	g_autofree char *ports = NULL;

	selection->ports = ports_of_interest(all);
	ports = diag_text_count(selection->ports->len, "port");
	if (ferror(stdout))
		return usage_error(error,
				   "nothing was cleared, as the counters could not be shown");
	if (!diag_source_zero_counters(tool->source, selection, error))
		return FALSE;
	tool_note("cleared the counters of %s", ports);
	return TRUE;
}

static Status run(Tool *tool, gpointer data, GError **error)
{
	g_autoptr(DiagSelection) selection = NULL;
	g_autoptr(DiagReading) earlier = NULL;
	Job *job = data;

	if (!check(tool, job, error))
		return STATUS_UNKNOWN;
	selection = gather(tool, job, &earlier, error);
	/* A failure is written too, or yesterday's file would go on saying that all is well. */
	if (!selection && job->write)
		save_file(job->output, job->write, &(Counted){ 0 }, NULL);
	if (!selection || !show(tool, job, selection, earlier, error) ||
	    (job->clear && !clear(tool, selection, error)))
		return STATUS_UNKNOWN;
	return STATUS_OK;
}

int main(int argc, char **argv)
{
	Job job = { .count = 1 };
	/* clang-format off */
	const Option options[] = {
		{ "interval", 0, "SECONDS", "read the counters twice, this far apart, and show how much they rose", .seconds = &job.interval },
		{ "count",    0, "N",       "repeat the measurement of --interval N times", .number = &job.count, 1, G_MAXINT },
		{ "baseline", 0, "FILE",    "show how much the counters have risen since this snapshot", .text = &job.baseline },
		{ "local",    0, NULL,      "read only this host's adapters, which needs no root", .flag = &job.local },
		{ "clear",    0, NULL,      "clear the target's counters after showing them", .flag = &job.clear },
		{ "all",      0, NULL,      "with --clear, clear the counters of the whole fabric", .flag = &job.all },
		{ "format",   0, "FORMAT",  "text or prometheus", .text = &job.format },
		{ "output",   0, "FILE",    "write the metrics to this file", .text = &job.output },
		{ 0 },
	};
	/* clang-format on */
	const ToolInfo info = {
		.name = "ibcounters",
		.usage = "[OPTION...] [TARGET [PORT]]",
		.purpose =
			"Shows the error and traffic counters of the whole fabric, of a node or of a link.",
		.examples =
			"# Show which counters rise in the next ten seconds.\n"
			"--interval 10\n"
			"# Show the totals at both ends of the link on port 7 of the switch leaf-03.\n"
			"leaf-03 7\n"
			"# Write the totals as metrics for Prometheus.\n"
			"--format prometheus --output ibcounters.prom",
		.options = options,
		.takes_hosts = TRUE,
		.run = run,
	};

	return tool_main(&info, &job, argc, argv);
}
