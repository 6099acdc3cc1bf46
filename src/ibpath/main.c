/* ibpath: which way does traffic go? */
#include <src/ibpath/ibpath.h>

typedef struct {
	gboolean all;
	const char *through;
	double interval;
} Job;

/* Files often hold only one of the two things that a path takes. */
static gboolean check_files(Tool *tool, GError **error)
{
	const DiagFabric *fabric = diag_source_fabric(tool->source, NULL);
	g_autoptr(GPtrArray) links = NULL;
	gboolean has_switch = FALSE;

	DIAG_FOR_EACH_NODE(node, fabric)
		has_switch |= diag_node_type(node) == DIAG_NODE_SWITCH;
	links = diag_fabric_links(fabric);
	if (!links->len)
		return diag_fail(
			error, DIAG_ERROR_NOT_FOUND,
			"the source holds no links; add the output of ibnetdiscover, or a .lst file, with another --from");
	return !has_switch || diag_fabric_has_table(fabric, DIAG_TABLE_FORWARDING) ||
	       diag_fail(
		       error, DIAG_ERROR_NOT_FOUND,
		       "the source holds no forwarding tables; ibsweep --deep --save FILE stores them, or add the output of dump_fts with another --from");
}

static gboolean check_usage(const Tool *tool, const Job *job, gboolean surveys, GError **error)
{
	if (job->all && job->through)
		return usage_error(error, "give only one of --all and --through");
	if (job->interval > 0 && (surveys || tool->from))
		return usage_error(
			error,
			"--interval needs the live fabric, and does not go with --all, --hosts or --through");
	if (surveys)
		return tool->n_operands <= (job->through != NULL) ||
		       usage_error(
			       error,
			       "--all, --hosts and --through take no targets; to trace one path, give only its ends");
	if (!tool->n_operands)
		return usage_error(error, "name the node that the path leads to, or give --all");
	return tool->n_operands <= 2 ||
	       usage_error(error, "too many operands; put a name with spaces in quotes");
}

/* "gpu12 mlx5_2" may come as two words. Only a name that drivers give is taken for a device. */
static void join_devices(Tool *tool)
{
	char **operands = tool->operands;
	guint count = 0;

	for (char **word = operands; *word; word++) {
		g_autofree char *name = NULL;

		if (count &&
		    g_regex_match_simple("^(mlx\\d_\\d+|HCA-\\d+|ib[pP]\\d+[ps]\\d\\w*)(/\\d+)?$",
					 *word, G_REGEX_RAW, 0) &&
		    !g_str_has_prefix(operands[count - 1], "mlx")) {
			name = g_strjoin(" ", operands[count - 1], *word, NULL);
			operands[count - 1] = g_string_chunk_insert(tool->strings, name);
		} else {
			operands[count++] = *word;
		}
	}
	operands[count] = NULL;
	tool->n_operands = count;
}

static Status run(Tool *tool, gpointer data, GError **error)
{
	const Job *job = data;
	gboolean surveys = job->all || job->through || tool->host_names;

	tool->settings.skip_groups = surveys ? DIAG_GROUPS_BULKY : DIAG_GROUPS_REGISTERS;
	join_devices(tool);
	if (!check_usage(tool, job, surveys, error) || !tool_source(tool, error) ||
	    (!diag_source_is_live(tool->source) && !check_files(tool, error)))
		return STATUS_UNKNOWN;
	if (job->through)
		return survey_through(tool, job->through, error);
	return surveys ? survey_all(tool, error) : trace_run(tool, job->interval, error);
}

int main(int argc, char **argv)
{
	Job job = { 0 };
	/* clang-format off */
	const Option options[] = {
		{ "all",      0, NULL,      "check the routes between all host ports", .flag = &job.all },
		{ "through",  0, "PORT",    "show whose traffic is routed over this port, as in leaf-03/14", .text = &job.through },
		{ "interval", 0, "SECONDS", "show how much the counters along the path rise in this time", .seconds = &job.interval },
		{ 0 },
	};
	/* clang-format on */
	const ToolInfo info = {
		.name = "ibpath",
		.usage =
			"[OPTION...] [TARGET] TARGET\n[OPTION...] --all\n[OPTION...] --through PORT",
		.purpose =
			"Shows the path that traffic takes between two nodes, or checks all the routes.",
		.examples = "# Show the path between two hosts.\n"
			    "gpu01 gpu12\n"
			    "# Check the routes between all hosts.\n"
			    "--all\n"
			    "# Show whose traffic is routed over the link on port 14 of leaf-03.\n"
			    "--through leaf-03/14",
		.options = options,
		.takes_hosts = TRUE,
		.run = run,
	};

	return tool_main(&info, &job, argc, argv);
}
