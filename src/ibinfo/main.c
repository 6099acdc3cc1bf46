/* ibinfo: what is this port? */
#include <src/ibinfo/subnet.h>

typedef struct {
	gboolean managers, partitions;
} Job;

/* A link's verdict names its errors. Counters that cannot be had leave nothing incomplete here. */
static void read_errors(Tool *tool, const DiagSelection *selection)
{
	g_autoptr(GPtrArray) ends = g_ptr_array_new();

	for (guint i = 0; i < selection->ports->len; i++) {
		DiagPort *port = selection->ports->pdata[i];

		if (diag_port_peer(port)) {
			g_ptr_array_add(ends, port);
			g_ptr_array_add(ends, diag_port_peer(port));
		}
	}
	diag_source_try_errors(tool->source, ends);
}

static gboolean any_is_disabled(const GPtrArray *ports)
{
	for (guint i = 0; i < ports->len; i++)
		if (diag_port_is_disabled(ports->pdata[i]))
			return TRUE;
	return FALSE;
}

/* Only a sweep or a file can show that a LID is shared. */
static void describe_trouble(Output *out, const DiagPort *port, const DiagJournal *journal)
{
	const DiagJournalEntry *entry =
		diag_port_is_disabled(port) ? diag_journal_find(journal, port) : NULL;
	const DiagPort *end = diag_port_end_port(port);
	const DiagPort *rival = diag_port_peer(port) ? diag_port_lid_rival(end) : NULL;

	if (entry)
		out_take(out, "disabled", "Disabled", diag_journal_entry_text(entry));
	if (rival && diag_port_guid(rival) != diag_port_guid(end))
		out_take(out, "lid_shared_with", "LID shared with", diag_port_label(rival));
}

static Status print_ports(Tool *tool, GError **error)
{
	g_autoptr(DiagSelection) selection = NULL;
	g_autoptr(DiagJournal) journal = NULL;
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
	read_errors(tool, selection);
	if (any_is_disabled(selection->ports))
		journal = tool_read_journal(tool, NULL);
	out_list(tool->out, "ports", blocks ? OUT_BLOCKS : OUT_TABLE);
	for (guint i = 0; i < selection->ports->len; i++) {
		const DiagPort *port = selection->ports->pdata[i];

		out_item(tool->out);
		describe_port(tool->out, port, blocks ? DETAIL_BLOCK : DETAIL_ROW);
		describe_trouble(tool->out, port, journal);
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
		{ "managers",   0, NULL, "list the subnet managers, with their state and priority", .flag = &job.managers },
		{ "partitions", 0, NULL, "list the members of each partition", .flag = &job.partitions },
		{ 0 },
	};
	/* clang-format on */
	const ToolInfo info = {
		.name = "ibinfo",
		.usage = "[OPTION...] [TARGET [PORT]]\n[OPTION...] --managers | --partitions",
		.purpose =
			"Shows the state and the link of the local ports, or of any node or port.",
		.examples = "# Show this host's ports.\n"
			    "\n"
			    "# Show port 7 of the switch leaf-03, with every field.\n"
			    "-v leaf-03 7\n"
			    "# Show all the adapters of a host.\n"
			    "gpu12\n"
			    "# Show the ports in some ibstat output that you were sent.\n"
			    "--from ticket.txt",
		.options = options,
		.takes_hosts = TRUE,
		.run = run,
	};

	return tool_main(&info, &job, argc, argv);
}
