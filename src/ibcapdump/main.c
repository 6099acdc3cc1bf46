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
	g_set_error(error, DIAG_ERROR, DIAG_ERROR_NOT_FOUND, "the source holds no capability mask");
	return FALSE;
}

static gboolean is_of_class(const GArray *matches)
{
	DiagField field = g_array_index(matches, DiagCapMatch, 0).set->field;

	return field >= DIAG_FIELD_SA_CAP_MASK && field <= DIAG_FIELD_PM_CAP_MASK2;
}

/* A question is about InfiniBand end ports, unless one port was named. */
static GPtrArray *end_ports(const GPtrArray *ports)
{
	GPtrArray *ends = g_ptr_array_new();

	for (guint i = 0; i < ports->len; i++) {
		const DiagPort *port = ports->pdata[i];

		if (ports->len == 1 || (diag_port_end_port(port) == port &&
					diag_port_link_layer(port) == DIAG_LAYER_INFINIBAND))
			g_ptr_array_add(ends, (gpointer)port);
	}
	return ends;
}

static Status run_ports(Tool *tool, const GArray *matches, GError **error)
{
	g_autoptr(DiagSelection) selection = tool_select(tool, error);
	g_autoptr(GArray) masks = masks_new();
	g_autoptr(GPtrArray) ends = NULL;

	if (!selection ||
	    !masks_of_ports(tool, selection, !matches || is_of_class(matches), masks, error))
		return STATUS_UNKNOWN;
	if (!tool->n_operands && !tool->from)
		local_add_masks(matches ? NULL : tool->out, selection->ports, masks);
	if (!matches && any_known(masks, error))
		masks_print(tool->out, masks);
	tool_report_missing(tool, selection->missing);
	ends = end_ports(selection->ports);
	return matches ? question_has(tool, matches, ends, masks) : STATUS_OK;
}

static Status run_all(Tool *tool, const Job *job, const GArray *matches, GError **error)
{
	g_autoptr(DiagSelection) selection = NULL;
	g_autoptr(GArray) masks = masks_new();

	if (!tool_no_operands(tool, error) || !tool_source(tool, error) ||
	    !(selection = diag_source_select_ends(tool->source, error)) ||
	    !masks_of_ports(tool, selection, matches && is_of_class(matches), masks, error) ||
	    !any_known(masks, error))
		return STATUS_UNKNOWN;
	if (!matches)
		groups_print(tool->out, selection->ports, tool->verbose);
	tool_report_missing(tool, selection->missing);
	if (job->has)
		return question_has(tool, matches, selection->ports, NULL);
	return matches ? question_lacks(tool, matches, selection->ports) : STATUS_OK;
}

static gboolean check(const Tool *tool, const Job *job, GError **error)
{
	guint n_jobs = !!job->decode + !!job->capture + !!job->explain + job->list + job->diff +
		       (job->all || job->has || job->lacks);

	if (n_jobs > 1 || (job->has && job->lacks))
		return usage_error(
			error,
			"give only one of --decode, --capture, --list, --explain, --diff, --has and --lacks");
	/* The name leads to the bit that means on-demand paging, which would give a false yes. */
	if (strcasestr(job->has ?: job->lacks ?: "", "jumbo"))
		return usage_error(
			error,
			"no bit tells of jumbo MADs; ibcapdump with no target says what is known");
	if (job->lacks && tool->n_operands)
		return usage_error(error,
				   "--lacks is about the whole fabric; for a target, use --has");
	return !(job->capture || job->explain) || tool_no_operands(tool, error);
}

static Status run(Tool *tool, gpointer data, GError **error)
{
	const Job *job = data;
	const char *name = job->has ?: job->lacks ?: job->explain;
	g_autoptr(GArray) matches = NULL;

	if (!check(tool, job, error) || (name && !(matches = diag_cap_find(name, error))))
		return STATUS_UNKNOWN;
	tool->settings.skip_links = TRUE;
	tool->settings.read_fec = !(job->all || job->lacks) ||
				  (matches && g_array_index(matches, DiagCapMatch, 0).set->field ==
						      DIAG_FIELD_EXT_CAP_MASK);
	if (job->decode)
		records_decode(tool, job->decode, job->decimal, error);
	else if (job->capture)
		capture_print(tool, job->capture, error);
	else if (job->list)
		masks_print_list(tool->out, tool->operands, tool->verbose, error);
	else if (job->explain)
		masks_explain(tool->out, matches);
	else if (job->diff)
		diff_print(tool, job->decimal, error);
	else
		return job->all || job->lacks ? run_all(tool, job, matches, error) :
						run_ports(tool, matches, error);
	return STATUS_OK;
}

int main(int argc, char **argv)
{
	Job job = { 0 };
	/* clang-format off */
	const Option options[] = {
		{ "decode",  0, "SET=VALUE", "explain a value, or RECORD=BYTES; - reads the bytes", .texts = &job.decode },
		{ "decimal", 0, NULL,        "values without 0x are decimal", .flag = &job.decimal },
		{ "capture", 0, "FILE",      "show the handshakes in a pcap file, and their ECE", .text = &job.capture },
		{ "list",    0, NULL,        "list the sets; with -v or a SET, their bits", .flag = &job.list },
		{ "explain", 0, "NAME",      "give a bit's set, number and meaning", .text = &job.explain },
		{ "has",     0, "NAME",      "exit 0 if the port has that bit, and 1 if not", .text = &job.has },
		{ "all",     0, NULL,        "group the fabric's end ports by model and mask", .flag = &job.all },
		{ "lacks",   0, "NAME",      "list those without that bit, and exit 1 if there are any", .text = &job.lacks },
		{ "diff",    0, NULL,        "compare two targets, two files or two SET=VALUE", .flag = &job.diff },
		{ 0 },
	};
	/* clang-format on */
	const ToolInfo info = {
		.name = "ibcapdump",
		.usage =
			"[OPTION...] [--has NAME] [TARGET [PORT]]\n--all [--lacks NAME]\n--decode SET=VALUE...\n--diff A B\n--capture FILE\n--list [SET...]\n--explain NAME",
		.purpose =
			"Explains each capability bit of the local adapters, of any port, or of a value.",
		.examples = "-D 0,1\n--decode capmask2=0x1c32\n--all --lacks ndr",
		.options = options,
		.run = run,
	};

	return tool_main(&info, &job, argc, argv);
}
