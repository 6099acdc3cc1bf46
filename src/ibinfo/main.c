/* ibinfo: what is this port? */
#include <src/ibinfo/subnet.h>

typedef struct {
	gboolean managers, partitions;
} Job;

static Status print_ports(Tool *tool, GError **error)
{
	g_autoptr(DiagSelection) selection = NULL;
	guint groups = tool->n_operands == 2 ? DIAG_GROUP_FEC : 0;
	gboolean blocks;

	if (tool->verbose)
		groups |= DIAG_GROUP_FEC;
	if (tool->verbose > 1)
		groups |= DIAG_GROUPS_DEEP & ~DIAG_GROUP_ROUTES;
	selection = tool_select(tool, error);
	if (!selection)
		return STATUS_UNKNOWN;
	blocks = tool->verbose || selection->ports->len == 1;
	if (blocks || tool->json)
		groups |= DIAG_GROUP_PARTITIONS;
	if (!diag_source_read(tool->source, selection, groups, error))
		return STATUS_UNKNOWN;
	out_list(tool->out, "ports", blocks ? OUT_BLOCKS : OUT_TABLE);
	for (guint i = 0; i < selection->ports->len; i++) {
		const DiagPort *port = selection->ports->pdata[i];

		out_item(tool->out);
		describe_port(tool->out, port, blocks ? DETAIL_BLOCK : DETAIL_ROW);
		subnet_describe_pkeys(tool->out, port, blocks ? DETAIL_BLOCK : DETAIL_ROW);
		if (tool->verbose)
			describe_all_fields(tool->out, port, tool->show_keys);
		out_end(tool->out);
	}
	out_end(tool->out);
	tool_report_missing(tool, selection->missing);
	return STATUS_OK;
}

static Status run(Tool *tool, gpointer data, GError **error)
{
	const Job *job = data;

	if (!job->managers && !job->partitions)
		return print_ports(tool, error);
	if (job->managers + job->partitions + (tool->n_operands > 0) > 1)
		usage_error(error, "give only one of a target, --managers and --partitions");
	else if (job->managers && tool->host_names)
		usage_error(error, "--managers is about the whole fabric, and takes no --hosts");
	if (*error || !tool_source(tool, error))
		return STATUS_UNKNOWN;
	tool->ends_only = TRUE;
	return (job->managers ? subnet_print_managers : subnet_print_partitions)(tool, error);
}

int main(int argc, char **argv)
{
	Job job = { 0 };
	/* clang-format off */
	const Option options[] = {
		{ "managers",   0, NULL, "list the subnet managers", .flag = &job.managers },
		{ "partitions", 0, NULL, "list who is in which partition", .flag = &job.partitions },
		{ 0 },
	};
	/* clang-format on */
	const ToolInfo info = {
		.name = "ibinfo",
		.usage = "[OPTION...] [TARGET [PORT]]\n[OPTION...] --managers | --partitions",
		.purpose = "Shows the local adapters, or any node or port; with -v, every field.",
		.examples = "\nleaf-03 7\n--from ticket.txt",
		.options = options,
		.takes_hosts = TRUE,
		.run = run,
	};

	return tool_main(&info, &job, argc, argv);
}
