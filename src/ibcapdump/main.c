/* ibcapdump: what can this port do? */
#include <src/ibcapdump/capdump.h>

typedef struct {
	GPtrArray *decode;
	const char *capture, *has, *lacks, *explain;
	gboolean decimal, list, all, diff;
} Job;

static gboolean any_known(const GArray *masks, GError **error)
{
	for (guint i = 0; i < masks->len; i++)
		if (g_array_index(masks, DiagMask, i).known)
			return TRUE;
	g_set_error(error, DIAG_ERROR, DIAG_ERROR_NOT_FOUND, "the input holds no capability mask");
	return FALSE;
}

static gboolean is_local(const Tool *tool)
{
	return !tool->n_operands && !tool->from && !tool->host_names;
}

static Status show_ports(Tool *tool, GError **error)
{
	g_autoptr(DiagSelection) selection = tool_select(tool, error);
	g_autoptr(GArray) masks = masks_new();

	if (!selection || !diag_source_read(tool->source, selection, DIAG_GROUP_FEC, error) ||
	    (!is_local(tool) && !ports_ask_agents(tool, selection, error)))
		return STATUS_UNKNOWN;
	ports_add_masks(selection, masks);
	if (is_local(tool))
		local_add_masks(tool->out, selection->ports, masks);
	if (!any_known(masks, error))
		return STATUS_UNKNOWN;
	masks_print(tool->out, masks);
	if (is_local(tool))
		local_note_unknown(masks);
	tool_report_missing(tool, selection->missing);
	return STATUS_OK;
}

static DiagSelection *select_fabric(Tool *tool, GError **error)
{
	if (!tool_no_operands(tool, error) || !tool_source(tool, error))
		return NULL;
	if (tool->host_names)
		return tool_select(tool, error);
	return diag_source_select_ends(tool->source, error);
}

static Status show_groups(Tool *tool, GError **error)
{
	g_autoptr(DiagSelection) selection = select_fabric(tool, error);
	g_autoptr(GArray) masks = masks_new();

	if (!selection)
		return STATUS_UNKNOWN;
	ports_add_masks(selection, masks);
	if (!any_known(masks, error))
		return STATUS_UNKNOWN;
	groups_print(tool->out, selection->ports, tool->verbose);
	tool_report_missing(tool, selection->missing);
	return STATUS_OK;
}

/* In the whole fabric, a switch's FEC mask is that of its linked ports. */
static gboolean read_answers(Tool *tool, DiagSelection *selection, guint groups, GError **error)
{
	g_autoptr(DiagSelection) linked = NULL;

	if (groups & DIAG_GROUP_AGENT_MASKS)
		return ports_ask_agents(tool, selection, error);
	if (groups && selection->whole)
		linked = diag_source_select_linked(tool->source, FALSE, NULL);
	if (!diag_source_read(tool->source, linked ?: selection, groups, error))
		return FALSE;
	if (linked) {
		g_strfreev(selection->missing);
		selection->missing = g_steal_pointer(&linked->missing);
	}
	return TRUE;
}

static Status ask(Tool *tool, const Job *job, GError **error)
{
	g_autoptr(GArray) matches = question_parse(job->has ?: job->lacks, error);
	gboolean of_fabric = job->all || job->lacks;
	g_autoptr(DiagSelection) selection = NULL;
	g_autoptr(GArray) masks = masks_new();
	Status status;

	if (!matches)
		return STATUS_UNKNOWN;
	tool->ends_only = !question_is_of_links(matches);
	selection = of_fabric ? select_fabric(tool, error) : tool_select(tool, error);
	if (!selection || !read_answers(tool, selection, question_groups(matches), error))
		return STATUS_UNKNOWN;
	/* Only this host's drivers know masks that the model lacks. */
	if (!of_fabric && is_local(tool)) {
		ports_add_masks(selection, masks);
		local_add_masks(NULL, selection->ports, masks);
	}
	status = question_answer(tool, matches, selection->ports, masks, job->lacks != NULL);
	tool_report_missing(tool, selection->missing);
	return status;
}

static gboolean check(const Tool *tool, const Job *job, GError **error)
{
	guint n_jobs = !!job->decode + !!job->capture + !!job->explain + job->list + job->diff +
		       (job->all || (job->has && !job->decode) || job->lacks);

	if (n_jobs > 1)
		return usage_error(error,
				   "give only one of --decode, --capture, --list, --explain, "
				   "--diff, and --all, --has or --lacks");
	if (tool->host_names &&
	    (job->decode || job->capture || job->explain || job->list || job->diff))
		return usage_error(
			error, "--hosts can be used only alone, or with --all, --has or --lacks");
	if (job->has && job->lacks)
		return usage_error(error, "give only one of --has and --lacks");
	if (job->lacks && tool->n_operands)
		return usage_error(error,
				   "--lacks searches the whole fabric; for a target, use --has");
	return !(job->capture || job->explain) || tool_no_operands(tool, error);
}

static Status run(Tool *tool, gpointer data, GError **error)
{
	const Job *job = data;

	if (!check(tool, job, error))
		return STATUS_UNKNOWN;
	tool->ends_only = TRUE;
	if (job->decode)
		return records_decode(tool, job->decode, job->decimal, job->has, error);
	if (job->has || job->lacks)
		return ask(tool, job, error);
	if (job->all)
		return show_groups(tool, error);
	if (job->capture)
		capture_print(tool, job->capture, error);
	else if (job->list)
		masks_print_list(tool->out, tool->operands, tool->verbose, error);
	else if (job->explain)
		masks_explain(tool->out, job->explain, error);
	else if (job->diff)
		diff_print(tool, job->decimal, error);
	else
		return show_ports(tool, error);
	return STATUS_OK;
}

int main(int argc, char **argv)
{
	Job job = { 0 };
	/* clang-format off */
	const Option options[] = {
		{ "decode",  0, "SET=VALUE", "explain a mask's value, or a record given as RECORD=BYTES or RECORD=-", .texts = &job.decode },
		{ "decimal", 0, NULL,        "read values without 0x as decimal", .flag = &job.decimal },
		{ "capture", 0, "FILE",      "show the connection handshakes in a pcap file, with their ECE options", .text = &job.capture },
		{ "list",    0, NULL,        "list the sets of bits; with -v or a SET, list the bits too", .flag = &job.list },
		{ "explain", 0, "NAME",      "show the set, the number and the meaning of this bit", .text = &job.explain },
		{ "has",     0, "NAME",      "exit with 0 if the port or value has this bit, and with 1 if not", .text = &job.has },
		{ "all",     0, NULL,        "group the fabric's adapters and switches by model and capabilities", .flag = &job.all },
		{ "lacks",   0, "NAME",      "list the ports that lack this bit, and exit with 1 if there are any", .text = &job.lacks },
		{ "diff",    0, NULL,        "show the bits that differ between two targets, files or values", .flag = &job.diff },
		{ 0 },
	};
	/* clang-format on */
	const ToolInfo info = {
		.name = "ibcapdump",
		.usage =
			"[OPTION...] [--has NAME] [TARGET [PORT]]\n--all [--lacks NAME]\n--decode SET=VALUE... [--has NAME]\n--diff A B\n--capture FILE\n--list [SET...]\n--explain NAME",
		.purpose =
			"Explains the capability bits of the local adapters, of any port in the fabric,\n"
			"or of a value that you give it.",
		.examples = "# Explain the capabilities of this host's adapters.\n"
			    "\n"
			    "# Explain those of a switch.\n"
			    "leaf-03\n"
			    "# Explain a value of CapabilityMask2 from a log.\n"
			    "--decode capmask2=0x1c32\n"
			    "# List the adapters and switches that do not support NDR.\n"
			    "--all --lacks ndr",
		.options = options,
		.takes_hosts = TRUE,
		.run = run,
	};

	return tool_main(&info, &job, argc, argv);
}
