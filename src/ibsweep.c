/* ibsweep: what is in the fabric? */
#include <math.h>

#include <src/common/describe.h>
#include <src/common/save.h>
#include <src/common/tool.h>

typedef struct {
	const char *save, *format;
	gboolean fec, counters, deep;
} Job;

static void describe_hardware(Output *out, const DiagNode *node, OutStyle style)
{
	DiagChip chip = diag_node_chip(node);

	out_text(out, "model", NULL, diag_node_text(node, DIAG_TEXT_MODEL));
	if (style == OUT_TABLE)
		out_text(out, NULL, "Model",
			 diag_node_is_aggregation(node) ? "SHARP" :
							  diag_node_text(node, DIAG_TEXT_MODEL));
	out_text(out, "board", "Board", diag_node_text(node, DIAG_TEXT_BOARD));
	out_text(out, "firmware", "Firmware", diag_node_text(node, DIAG_TEXT_FIRMWARE));
	out_real(out, "uptime_seconds", NULL, chip.uptime);
	out_take(out, NULL, "Uptime", chip.uptime > 0 ? diag_text_duration(chip.uptime) : NULL);
	out_real(out, "celsius", NULL, chip.celsius);
	out_real(out, NULL, "Temp", round(chip.celsius));
}

/* JSON always has the nodes, and text only as a table of their own. */
static void print_nodes(Output *out, const DiagFabric *fabric, OutStyle style)
{
	out_list(out, "nodes", style);
	DIAG_FOR_EACH_NODE(node, fabric) {
		if (diag_node_is_unrecorded(node))
			continue;
		out_item(out);
		out_guid(out, "guid", "GUID", diag_node_guid(node));
		out_text(out, "name", NULL, diag_node_name(node));
		if (style == OUT_TABLE)
			out_text(out, NULL, "Name", diag_node_label(node));
		out_text(out, "host", NULL, diag_node_host(node));
		out_text(out, "type", "Type", diag_node_type_name(diag_node_type(node)));
		if (diag_node_port_from(node, 0))
			describe_field(out, "n_ports", NULL, diag_node_port_from(node, 0),
				       DIAG_FIELD_NUM_PORTS);
		describe_hardware(out, node, style);
		if (diag_node_is_aggregation(node))
			out_flag(out, "aggregation", NULL, TRUE);
		out_end(out);
	}
	out_end(out);
}

static void print_links(Output *out, const DiagFabric *fabric)
{
	g_autoptr(GPtrArray) links = diag_fabric_links(fabric);

	out_list(out, "links", OUT_TABLE);
	for (guint i = 0; i < links->len; i++) {
		const DiagPort *ends[] = { links->pdata[i], diag_port_peer(links->pdata[i]) };

		out_item(out);
		out_list(out, "ends", OUT_INLINE);
		for (guint end = 0; end < G_N_ELEMENTS(ends); end++) {
			out_item(out);
			describe_port_id(out, ends[end], DETAIL_ROW);
			describe_field(out, "lid", NULL, ends[end], DIAG_FIELD_LID);
			out_end(out);
		}
		out_end(out);
		describe_rate(out, diag_link_rate(ends[0]), "Rate");
		describe_field(out, "state", "State", ends[0], DIAG_FIELD_STATE);
		out_end(out);
	}
	out_end(out);
}

static void print_unreachable(Output *out, const DiagFabric *fabric)
{
	out_list(out, "unreachable", OUT_INLINE);
	DIAG_FOR_EACH_NODE(node, fabric) {
		DIAG_FOR_EACH_PORT(port, node) {
			if (!diag_port_far_end_is_silent(port))
				continue;
			out_item(out);
			describe_port_id(out, port, DETAIL_NONE);
			out_end(out);
		}
	}
	out_end(out);
}

static void write_snapshot(FILE *file, gconstpointer fabric)
{
	diag_writer_find("snapshot")->write(fabric, file);
}

static gboolean holds_finished_sweep(const char *path)
{
	g_autoptr(DiagSource) old = NULL;

	if (!save_is_stdout(path) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
		old = diag_source_new(&(DiagSettings){ 0 }, (const char *[]){ path, NULL }, NULL);
	return old && !diag_fabric_is_cut_short(diag_source_fabric(old, NULL));
}

static gboolean save(Tool *tool, const char *path, const DiagFabric *fabric, GError **error)
{
	gboolean beside = diag_fabric_is_cut_short(fabric) && holds_finished_sweep(path);
	g_autofree char *used = g_strconcat(path, beside ? ".incomplete" : "", NULL);

	if ((beside && !tool_check_snapshot_output(tool, used, error)) ||
	    !save_file(used, write_snapshot, fabric, error))
		return FALSE;
	if (beside)
		tool_note("%s was kept; this incomplete sweep is saved as %s", path, used);
	if (beside && tool->json)
		out_text(tool->out, "saved_as", NULL, used);
	return TRUE;
}

static gboolean lists_nodes(const Job *job)
{
	return !g_strcmp0(job->format, "nodes");
}

static gboolean check(const Tool *tool, const Job *job, GError **error)
{
	g_autoptr(GString) names = g_string_new("table, nodes");
	gboolean saves_to_stdout = job->save && save_is_stdout(job->save);

	for (guint i = 0; diag_writer_nth(i); i++)
		diag_text_add(names, ", ", "%s", diag_writer_nth(i)->name);
	if (job->format && !diag_writer_find(job->format) && strcmp(job->format, "table") != 0 &&
	    !lists_nodes(job))
		return usage_error(
			error, "there is no format '%s'; the formats are %s, and --json gives JSON",
			job->format, names->str);
	if (job->counters && !job->save && g_strcmp0(job->format, "snapshot") != 0)
		return usage_error(error,
				   "--counters is for a snapshot: add --save, or use ibcounters");
	if ((tool->json && !lists_nodes(job)) + !!job->format + saves_to_stdout > 1)
		return usage_error(error, "give only one of --json, --format and --save -");
	return tool_check_snapshot_output(tool, job->save, error);
}

/* Ports that are down have counters too, and modules that tell why they are down. */
#define OF_ANY_PORT (DIAG_GROUP_COUNTERS | DIAG_GROUPS_REGISTERS)

static gboolean read_selected(Tool *tool, guint groups, GError **error)
{
	g_autoptr(DiagSelection) selection = NULL;

	if (!groups)
		return TRUE;
	if (tool->hosts)
		selection = diag_source_select_links_of(tool->source, tool->hosts, FALSE);
	else if (groups & OF_ANY_PORT)
		selection = diag_source_select_counted(tool->source, error);
	else
		selection = diag_source_select_linked(tool->source, FALSE, error);
	return selection && diag_source_read(tool->source, selection, groups, error);
}

static gboolean read_groups(Tool *tool, const Job *job, DiagFabric *fabric, GError **error)
{
	guint groups = (job->fec ? DIAG_GROUP_FEC : 0) | (job->counters ? DIAG_GROUP_COUNTERS : 0);

	/* A file gives what it holds, with counters or without. */
	if (job->deep && diag_source_is_live(tool->source))
		groups |= DIAG_GROUPS_DEEP | DIAG_GROUP_FEC | DIAG_GROUP_COUNTERS;
	if (lists_nodes(job))
		groups |= DIAG_GROUP_FIRMWARE | DIAG_GROUP_TEMPERATURE;
	if (read_selected(tool, groups & ~OF_ANY_PORT, error) &&
	    read_selected(tool, groups & OF_ANY_PORT, error))
		return TRUE;
	if (!g_error_matches(*error, DIAG_ERROR, DIAG_ERROR_INTERRUPTED))
		return FALSE;
	g_clear_error(error);
	diag_fabric_note_interrupted(fabric);
	return TRUE;
}

static DiagFabric *find_fabric(Tool *tool, GError **error)
{
	if (!tool->host_names)
		return tool_fabric(tool, error);
	return tool_hosts(tool, error) ? (DiagFabric *)tool->hosts->fabric : NULL;
}

static void write_format(Tool *tool, const DiagWriter *writer, const DiagFabric *fabric)
{
	g_auto(GStrv) left_out = writer->left_out ? writer->left_out(fabric) : NULL;

	writer->write(fabric, stdout);
	for (char **what = left_out; what && *what; what++)
		tool_add_missing(tool, "%s", *what);
}

static Status run(Tool *tool, gpointer data, GError **error)
{
	const Job *job = data;
	const DiagWriter *writer = job->format ? diag_writer_find(job->format) : NULL;
	g_autofree char *summary = NULL;
	g_auto(GStrv) missing = NULL;
	g_autoptr(DiagFabric) excerpt = NULL;
	DiagFabric *fabric;

	if (job->save || !g_strcmp0(job->format, "snapshot"))
		tool->settings.skip_groups = 0;
	tool_take_files(tool);
	fabric = check(tool, job, error) ? find_fabric(tool, error) : NULL;
	if (!fabric || !read_groups(tool, job, fabric, error))
		return STATUS_UNKNOWN;
	excerpt = tool->hosts ? diag_hosts_excerpt(tool->hosts) : NULL;
	if (excerpt)
		fabric = excerpt;
	if (job->save && !save(tool, job->save, fabric, error))
		return STATUS_UNKNOWN;
	if (writer) {
		write_format(tool, writer, fabric);
	} else if (lists_nodes(job) && !tool->json) {
		print_nodes(tool->out, fabric, OUT_TABLE);
	} else if (tool->json || job->format || !job->save) {
		print_nodes(tool->out, fabric, OUT_INLINE);
		print_links(tool->out, fabric);
		print_unreachable(tool->out, fabric);
	}
	summary = diag_fabric_summary(fabric);
	if (!writer)
		tool_remark(tool, "%s%s", job->save ? "saved " : "", summary);
	missing = diag_fabric_missing(fabric);
	tool_report_missing(tool, missing);
	return STATUS_OK;
}

int main(int argc, char **argv)
{
	Job job = { 0 };
	/* clang-format off */
	const Option options[] = {
		{ "save",     0, "FILE",   "save a snapshot, which any of the tools can read with --from", .text = &job.save },
		{ "counters", 0, NULL,     "include the counters of each linked port in the snapshot", .flag = &job.counters },
		{ "fec",      0, NULL,     "also read each port's forward error correction (FEC) mode", .flag = &job.fec },
		{ "deep",     0, NULL,     "include everything that ibaudit --deep checks in the snapshot", .flag = &job.deep },
		{ "format",   0, "FORMAT", "table, nodes, ibnetdiscover, ports, dot, plan, slurm or snapshot", .text = &job.format },
		{ 0 },
	};
	/* clang-format on */
	const ToolInfo info = {
		.name = "ibsweep",
		.usage = "[OPTION...] [FILE...]",
		.purpose =
			"Discovers the nodes and links of the fabric, and lists them or saves a snapshot.",
		.examples = "# List every link.\n"
			    "\n"
			    "# Save a snapshot with counters, to compare the fabric with later.\n"
			    "--save monday.snap --counters\n"
			    "# Print a snapshot as ibnetdiscover would.\n"
			    "--from monday.snap --format ibnetdiscover",
		.options = options,
		.takes_hosts = TRUE,
		.run = run,
	};

	return tool_main(&info, &job, argc, argv);
}
