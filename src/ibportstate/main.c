/* ibportstate: query or change a port. */
#include <src/ibportstate/disabled.h>
#include <src/ibportstate/legacy.h>
#include <src/ibportstate/results.h>

typedef struct {
	DiagControlOptions options;
	const char *ports_from;
	gboolean disabled;
} Job;

static DiagChange *parse_change(const Tool *tool, const Job *job, char **words, GError **error)
{
	g_auto(GStrv) copies = g_strdupv(words);
	g_autoptr(DiagChange) change = NULL;

	for (guint i = 1; words[0] && words[i]; i++) {
		char *key;

		if (g_ascii_strcasecmp(words[i - 1], "mkey") != 0 || diag_operation_find(words[i]))
			continue;
		key = tool_take_key(words[i], "New M_Key: ", error);
		if (!key)
			return NULL;
		g_free(copies[i]);
		copies[i] = key;
	}
	change = diag_change_parse((const char *const *)copies, error);
	if (!change)
		return NULL;
	if (tool->from && !diag_change_is_query(change) && !job->options.dry_run)
		usage_error(error, "ports in a file cannot be changed; with --from, add --dry-run");
	else if (job->options.reason && diag_change_is_query(change) &&
		 diag_operation_find(job->options.reason))
		usage_error(
			error,
			"--reason is followed by an operation; give the reason first, as in: --reason 'bad cable' disable");
	else if (job->options.reason && strlen(job->options.reason) > DIAG_MAX_REASON)
		usage_error(error, "--reason is longer than %d bytes", DIAG_MAX_REASON);
	else
		return g_steal_pointer(&change);
	return NULL;
}

/* Returns the operands that follow the port, or NULL. A port that is given by its label sets that.
 */
static char **parse_port(const Tool *tool, DiagTarget *target, guint *port, const char **label,
			 GError **error)
{
	char **rest = tool->operands + MIN(tool->n_operands, 1);
	const char *text = NULL;
	guint64 number;

	if (*rest && !diag_operation_find(*rest))
		text = *rest++;
	else if (tool->n_operands)
		text = tool_split_label(tool, tool->operands[0]);
	if (!text)
		usage_error(
			error,
			"a target and a port number come first, as in: ibportstate leaf-03 7 disable");
	else if (g_ascii_isalpha(*text) && *rest && g_ascii_isdigit(**rest))
		usage_error(error, "port '%s' is not a number; put a name with spaces in quotes",
			    text);
	if (*error || !diag_target_parse(tool->operands[0], tool->kind, target, error))
		return NULL;
	if (diag_panel_is_label(text)) {
		*label = text;
		return rest;
	}
	/* A number that is only too high is left to the node, which can say how many it has. */
	if (!diag_number_parse(text, "port", 0, G_MAXUINT16, &number, NULL) &&
	    !diag_number_parse(text, "port", 0, DIAG_MAX_PORT, &number, error)) {
		diag_error_hide_key(error, text, sizeof("4294967295"));
		return NULL;
	}
	*port = number;
	return rest;
}

static Status run_one(Tool *tool, const Job *job, GError **error)
{
	g_autoptr(DiagChange) change = NULL;
	g_autoptr(DiagControl) control = NULL;
	Legacy legacy = { .show_keys = tool->show_keys };
	const DiagResult *result;
	DiagTarget target;
	const char *label = NULL;
	char **words = parse_port(tool, &target, &legacy.port, &label, error);
	gboolean plan;

	if (!words || !(change = parse_change(tool, job, words, error)) ||
	    !tool_source(tool, error))
		return STATUS_UNKNOWN;
	control = diag_control_new(tool->source, change, &job->options);
	if ((label && !diag_control_find_label(control, &target, label, &legacy.port, error)) ||
	    !diag_control_add(control, &target, legacy.port, error))
		return STATUS_UNKNOWN;
	diag_control_run(control);
	result = diag_control_result(control, 0);
	plan = job->options.dry_run && !diag_change_is_query(change);
	legacy.target = job->options.peer ? NULL : &target;
	legacy.local_lid = diag_source_local_lid(tool->source);
	if (!plan && result->outcome != DIAG_OUTCOME_REFUSED)
		legacy_print(tool->out, &legacy, change, result);
	result_describe(tool->out, result, plan ? RESULT_PLAN : RESULT_QUIET);
	return result_explain(result, !plan);
}

static Status run_list(Tool *tool, const Job *job, const DiagChange *change, const GPtrArray *list,
		       GError **error)
{
	g_autoptr(DiagControl) control = NULL;

	if (!tool_source(tool, error))
		return STATUS_UNKNOWN;
	control = diag_control_new(tool->source, change, &job->options);
	if (!diag_control_add_list(control, list, error))
		return STATUS_UNKNOWN;
	diag_control_run(control);
	results_describe(tool->out, control, job->options.dry_run && !diag_change_is_query(change));
	return results_explain(tool, control);
}

static Status run_file(Tool *tool, const Job *job, GError **error)
{
	g_autoptr(DiagChange) change = parse_change(tool, job, tool->operands, error);
	gboolean partial = FALSE;
	g_autoptr(GPtrArray) list =
		change ? diag_port_list_read(job->ports_from, tool->kind, &partial, error) : NULL;

	if (!list)
		return STATUS_UNKNOWN;
	if (partial)
		tool_add_missing(tool,
				 "the audit was incomplete, so it may have missed slow links");
	return run_list(tool, job, change, list, error);
}

/* The operands are a target and several ports. */
static Status run_several(Tool *tool, const Job *job, GError **error)
{
	char **operands = tool->operands;
	g_autoptr(GPtrArray) list =
		diag_port_list_parse(operands[0], tool->kind, operands[1], error);
	g_autoptr(DiagChange) change = list ? parse_change(tool, job, operands + 2, error) : NULL;

	return change ? run_list(tool, job, change, list, error) : STATUS_UNKNOWN;
}

static Status run(Tool *tool, gpointer data, GError **error)
{
	const Job *job = data;

	if (!g_strcmp0(job->options.journal, "-")) {
		usage_error(error, "--journal needs a file, since it is both read and written");
		return STATUS_UNKNOWN;
	}
	if (!tool_check_output(tool, job->options.journal, NULL, error))
		return STATUS_UNKNOWN;
	if (job->disabled && (tool->n_operands || job->ports_from)) {
		usage_error(
			error,
			"--disabled only lists ports; to disable one, use the operation 'disable'");
		return STATUS_UNKNOWN;
	}
	if (job->disabled)
		return disabled_list(tool, job->options.journal, error);
	if (job->ports_from)
		return run_file(tool, job, error);
	if (tool->n_operands > 1 && diag_port_list_is_several(tool->operands[1]))
		return run_several(tool, job, error);
	return run_one(tool, job, error);
}

static void print_operations(void)
{
	const DiagOperation *operation;

	puts("\nOperations:");
	for (guint i = 0; (operation = diag_operation_nth(i)); i++) {
		g_autofree char *left = g_strjoin(" ", operation->name, operation->value, NULL);

		printf("  %-18s %s\n", left, operation->help);
	}
	tool_print_rates();
}

static void describe_failure(Output *out)
{
	out_flag(out, "changed", NULL, FALSE);
}

int main(int argc, char **argv)
{
	Job job = { 0 };
	/* clang-format off */
	const Option options[] = {
		{ "peer",       0, NULL,      "act on the port at the other end of the cable", .flag = &job.options.peer },
		{ "wait",       0, "SECONDS", "wait until the link is Active (default 60 seconds)", .number = &job.options.wait_s, 1, 86400, DIAG_DEFAULT_WAIT_S },
		{ "dry-run",    0, NULL,      "show what would change, but change nothing", .flag = &job.options.dry_run },
		{ "force",      0, NULL,      "override the safety checks and the default limit of 10 ports", .flag = &job.options.force },
		{ "limit",      0, "N",       "allow up to N ports to be changed (default 10)", .number = &job.options.limit, 1, G_MAXINT },
		{ "reason",     0, "TEXT",    "record this reason for the change in the journal", .text = &job.options.reason },
		{ "journal",    0, "FILE",    "use this file as the journal of changes", .text = &job.options.journal, .overridable = TRUE },
		{ "ports-from", 0, "FILE",    "read TARGET PORT lines or ibaudit's JSON; - is standard input", .text = &job.ports_from },
		{ "disabled",   0, NULL,      "list the disabled ports, with who disabled them and why", .flag = &job.disabled },
		{ 0 },
	};
	/* clang-format on */
	const ToolInfo info = {
		.name = "ibportstate",
		.usage = "[OPTION...] TARGET PORT [OPERATION...]\n"
			 "[OPTION...] --ports-from FILE [OPERATION...]\n--disabled",
		.purpose = "Shows a port, or changes it and confirms that the change took effect.",
		.examples =
			"# Show port 1 of the node with LID 3.\n"
			"3 1\n"
			"# Set port 7 of leaf-03 to NDR, retrain the link, and wait until it is Active.\n"
			"leaf-03 7 speed NDR reset --wait\n"
			"# See what disabling nine ports would do, without changing anything.\n"
			"leaf-03 1-8,12 disable --dry-run\n"
			"# Disable the switch port that a host's adapter is cabled to.\n"
			"--peer 'gpu12 mlx5_2' 1 disable --reason 'bad cable'",
		.options = options,
		.print_more_help = print_operations,
		.describe_failure = describe_failure,
		.run = run,
	};

	return tool_main(&info, &job, argc, argv);
}
