/* ibcables: how good is the signal? */
#include <math.h>

#include <src/common/save.h>
#include <src/common/tool.h>
#include <src/ibcables/survey.h>

/* The list reads these of every end, and the details only of a single link or of a suspect. */
#define BASICS (DIAG_GROUP_SIGNAL | DIAG_GROUP_MODULE)
#define DETAILS (DIAG_GROUP_HISTOGRAM | DIAG_GROUP_DIAGNOSIS)

typedef struct {
	const char *baseline, *thresholds, *format, *output;
	double interval;
	SaveFunc write;
	DiagBerLimits limits;
	gboolean single;
	Earlier earlier;
} Job;

static const SaveFormat formats[] = {
	{ "csv", write_inventory },
	{ "prometheus", write_prometheus },
	{ 0 },
};

static gboolean check(const Tool *tool, Job *job, GError **error)
{
	g_autofree DiagThresholds *thresholds = NULL;

	if (job->interval > 0 && (tool->from || job->baseline))
		return usage_error(
			error,
			"--interval needs the live fabric, and takes no --baseline; to compare two files, give --from and --baseline");
	if (!tool_check_output(tool, job->output, NULL, error) ||
	    !save_choose(formats, job->format, job->output, &job->write, error))
		return FALSE;
	if (tool->json && job->write && save_is_stdout(job->output))
		return usage_error(error, "give only one of --json and --format");
	if (!job->thresholds)
		return TRUE;
	thresholds = diag_thresholds_read(job->thresholds, error);
	if (thresholds)
		job->limits = thresholds->bers;
	return thresholds != NULL;
}

static DiagSelection *select_ends(Tool *tool, Job *job, GError **error)
{
	DiagSelection *selection = tool_select_links(tool, error);
	const GPtrArray *ports;

	if (!selection)
		return NULL;
	diag_selection_keep_cable_ends(selection);
	ports = selection->ports;
	job->single = ports->len == 1 ||
		      (ports->len == 2 && diag_port_peer(ports->pdata[0]) == ports->pdata[1]);
	return selection;
}

static gboolean has_registers(const GPtrArray *ports)
{
	for (guint i = 0; i < ports->len; i++)
		if (diag_port_registers_state(ports->pdata[i]) != DIAG_RECORD_NOT_ASKED)
			return TRUE;
	return FALSE;
}

static gboolean read_groups(Tool *tool, DiagSelection *selection, guint groups, GError **error)
{
	if (!diag_source_read(tool->source, selection, groups, error))
		return FALSE;
	if (has_registers(selection->ports))
		return TRUE;
	if (!selection->ports->len)
		return diag_fail(error, DIAG_ERROR_NOT_FOUND, "there is no cabled link to show");
	if (!diag_source_is_live(tool->source))
		return diag_fail(
			error, DIAG_ERROR_NOT_FOUND,
			"the source holds no bit errors or modules; give a snapshot from ibsweep --deep --save FILE, the output of mlxlink -m -c, or ibdiagnet2.cables");
	return diag_fail(
		error, DIAG_ERROR_SILENT,
		"cannot read bit errors or modules from here: that needs root, an Active local port and a running subnet manager; if this host's link is down, name its switch port from another host");
}

/* Keeps what the ports have counted by now, or had in the baseline if there is one. */
static gboolean remember(Earlier *earlier, const GPtrArray *ports, const DiagFabric *baseline)
{
	gboolean any = FALSE;

	earlier->signals = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	for (guint i = 0; i < ports->len; i++) {
		const DiagPort *then =
			baseline ? diag_port_in(ports->pdata[i], baseline) : ports->pdata[i];
		DiagSignal signal;

		if (!then)
			continue;
		signal = diag_port_signal(then);
		any |= !isnan(signal.bits);
		g_hash_table_insert(earlier->signals, ports->pdata[i],
				    g_memdup2(&signal, sizeof(signal)));
	}
	return any;
}

static gboolean read_baseline(Tool *tool, Job *job, const DiagSelection *selection, GError **error)
{
	g_autoptr(DiagSource) source = tool_open_file(tool, job->baseline, error);
	const DiagFabric *fabric = source ? diag_source_fabric(source, NULL) : NULL;
	gint64 now = diag_source_is_live(tool->source) ? g_get_real_time() :
							 diag_fabric_time(selection->fabric);

	if (!source)
		return FALSE;
	if (!remember(&job->earlier, selection->ports, fabric))
		return usage_error(error,
				   "%s holds no bit errors of these ports; ibsweep --deep --save "
				   "FILE stores them",
				   job->baseline);
	if (now && diag_fabric_time(fabric) > now && tool->from)
		return usage_error(error,
				   "the baseline is newer than the file of --from; swap the two");
	if (now && diag_fabric_time(fabric))
		job->earlier.seconds =
			(double)MAX(now - diag_fabric_time(fabric), 0) / G_USEC_PER_SEC;
	return TRUE;
}

static gboolean watch(Tool *tool, Job *job, DiagSelection *selection, GError **error)
{
	if (!read_groups(tool, selection,
			 DIAG_GROUP_SIGNAL | (job->single ? DIAG_GROUP_HISTOGRAM : 0), error))
		return FALSE;
	job->earlier.seconds = job->interval;
	return !remember(&job->earlier, selection->ports, NULL) ||
	       tool_pause(tool, job->interval, error);
}

static Survey *judge(const Job *job, const DiagSelection *selection)
{
	return survey_new(selection->ports, job->earlier.signals ? &job->earlier : NULL,
			  job->limits);
}

/* Only the reason for the last link down tells a link that flaps from a host that often restarts.
 */
static gboolean read_down_reasons(Tool *tool, const Job *job, DiagSelection *selection,
				  GError **error)
{
	g_autoptr(Survey) survey = judge(job, selection);
	g_autoptr(GPtrArray) ports = g_ptr_array_new();

	for (guint i = 0; i < survey->ports->len; i++)
		if (diag_signal_has_many_downs(&survey->ends[i].signal))
			g_ptr_array_add(ports, survey->ports->pdata[i]);
	return diag_source_read_some(tool->source, selection, ports, DIAG_GROUP_DIAGNOSIS, error);
}

static gboolean read_suspects(Tool *tool, const Job *job, DiagSelection *selection, GError **error)
{
	g_autoptr(Survey) survey = judge(job, selection);
	g_autoptr(GPtrArray) suspects = g_ptr_array_new();

	for (guint i = 0; i < survey->links->len; i++) {
		const Link *link = &g_array_index(survey->links, Link, i);

		for (guint end = 0; link->ends[0]->faults && end < link->n_ends; end++)
			g_ptr_array_add(suspects, (gpointer)link->ends[end]->port);
	}
	return diag_source_read_some(tool->source, selection, suspects, DETAILS, error);
}

static DiagSelection *gather(Tool *tool, Job *job, GError **error)
{
	g_autoptr(DiagSelection) selection = select_ends(tool, job, error);

	if (!selection || (job->baseline && !read_baseline(tool, job, selection, error)) ||
	    (job->interval > 0 && !watch(tool, job, selection, error)) ||
	    !read_groups(tool, selection, BASICS | (job->single ? DETAILS : 0), error) ||
	    (!job->single && !read_down_reasons(tool, job, selection, error)) ||
	    (!job->single && !read_suspects(tool, job, selection, error)))
		return NULL;
	return g_steal_pointer(&selection);
}

/* The selection names each request that failed, but not the ends that were never asked. */
static gboolean note_unknown(Tool *tool, const Survey *survey)
{
	g_autofree char *first = NULL;
	g_autofree char *count = NULL;
	guint n_unknown = 0;

	for (guint i = 0; i < survey->ports->len; i++)
		if (health_of(&survey->ends[i]) == HEALTH_UNKNOWN && !n_unknown++)
			first = diag_port_label(survey->ends[i].port);
	count = diag_text_count(n_unknown, "link end");
	if (n_unknown)
		tool_add_missing(tool, "the signal %sis unknown at %s, %s%s",
				 survey->ends->signal.is_rise ? "since the earlier reading " : "",
				 count, n_unknown > 1 ? "among them " : "", first);
	return n_unknown > 0;
}

static gboolean show(Tool *tool, const Job *job, const DiagSelection *selection, GError **error)
{
	g_autoptr(Survey) survey = judge(job, selection);

	survey->complete = !note_unknown(tool, survey) && !selection->missing[0];
	if (tool->json)
		print_json(tool->out, survey);
	else if (!job->write && job->single)
		print_link(tool->out, &g_array_index(survey->links, Link, 0));
	else if (!job->write)
		print_list(tool->out, survey);
	if (job->write && !save_file(job->output, job->write, survey, error))
		return FALSE;
	tool_report_missing(tool, selection->missing);
	return TRUE;
}

static Status run(Tool *tool, gpointer data, GError **error)
{
	g_autoptr(DiagSelection) selection = NULL;
	Job *job = data;
	gboolean ok;

	if (!check(tool, job, error))
		return STATUS_UNKNOWN;
	selection = gather(tool, job, error);
	/* Yesterday's metrics must not go on saying that all is well. An inventory may stay. */
	if (!selection && job->write == write_prometheus)
		save_file(job->output, job->write, NULL, NULL);
	ok = selection && show(tool, job, selection, error);
	g_clear_pointer(&job->earlier.signals, g_hash_table_unref);
	return ok ? STATUS_OK : STATUS_UNKNOWN;
}

int main(int argc, char **argv)
{
	Job job = { .limits = DIAG_DEFAULT_BER_LIMITS };
	/* clang-format off */
	const Option options[] = {
		{ "interval",   0, "TIME",   "measure the bit error rates over this time, such as 10m", .seconds = &job.interval },
		{ "baseline",   0, "FILE",   "show the bit error rates since this snapshot from ibsweep --deep", .text = &job.baseline },
		{ "thresholds", 0, "FILE",   "read limits for the bit error rates from this file, as ibaudit does", .text = &job.thresholds },
		{ "format",     0, "FORMAT", "text, csv or prometheus", .text = &job.format },
		{ "output",     0, "FILE",   "write the result to this file, in the format given by --format", .text = &job.output },
		{ 0 },
	};
	/* clang-format on */
	const ToolInfo info = {
		.name = "ibcables",
		.usage = "[OPTION...] [TARGET [PORT]]",
		.purpose =
			"Shows the bit error rates and the optical modules of the fabric's links.",
		.examples = "# List the links of the fabric with their signal quality.\n"
			    "\n"
			    "# Show both ends of the link on port 7 of the switch leaf-03.\n"
			    "leaf-03 7\n"
			    "# Measure the bit error rates over the next ten minutes.\n"
			    "--interval 10m\n"
			    "# Write an inventory of the cables for a spreadsheet.\n"
			    "--format csv --output cables.csv",
		.options = options,
		.takes_hosts = TRUE,
		.run = run,
	};

	return tool_main(&info, &job, argc, argv);
}
