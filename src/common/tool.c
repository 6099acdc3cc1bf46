#include <errno.h>
#include <locale.h>
#include <unistd.h>

#include <src/common/setup.h>

enum {
	MAX_MISSING_SHOWN = 10
};

void tool_note(const char *format, ...)
{
	g_autofree char *message = NULL;
	g_autofree char *printable = NULL;
	va_list args;

	va_start(args, format);
	message = g_strdup_vprintf(format, args);
	va_end(args);
	printable = diag_text_printable(message);
	/* Keeps the two streams in order where they share a file. */
	fflush(stdout);
	fprintf(stderr, "%s: %s\n", g_get_prgname(), printable);
}

DiagSource *tool_source(Tool *tool, GError **error)
{
	if (tool->source)
		return tool->source;
	if (tool->from)
		g_ptr_array_add(tool->from, NULL);
	tool->source = diag_source_new(&tool->settings,
				       tool->from ? (const char **)tool->from->pdata : NULL, error);
	/* Until here, and with files, there is nothing that Ctrl-C could leave half done. */
	if (tool->source && diag_source_is_live(tool->source))
		setup_catch_signals();
	return tool->source;
}

DiagFabric *tool_fabric(Tool *tool, GError **error)
{
	return tool_source(tool, error) ? diag_source_fabric(tool->source, error) : NULL;
}

DiagSource *tool_open_file(const Tool *tool, const char *path, GError **error)
{
	return diag_source_new(&tool->settings, (const char *[]){ path, NULL }, error);
}

DiagJournal *tool_read_journal(Tool *tool, const char *path)
{
	g_autofree char *usual = diag_journal_default_path();
	g_autoptr(GError) error = NULL;
	DiagJournal *journal = diag_journal_read(path ?: usual, &tool->settings, &error);

	if (!journal)
		tool_note("going on without the journal: %s", error->message);
	return journal;
}

gboolean tool_no_operands(const Tool *tool, GError **error)
{
	return !tool->n_operands ||
	       usage_error(error, "unexpected operand '%s'; a file goes after --from",
			   tool->operands[0]);
}

DiagSelection *tool_select(Tool *tool, GError **error)
{
	guint64 port = 0;
	DiagTarget target;

	if (tool->n_operands > 2) {
		usage_error(error, "too many operands; put a name with spaces in quotes");
		return NULL;
	}
	if (tool->n_operands && !diag_target_parse(tool->operands[0], tool->kind, &target, error))
		return NULL;
	if (tool->n_operands == 2 &&
	    !diag_number_parse(tool->operands[1], "port", 0, DIAG_MAX_PORT, &port, error))
		return NULL;
	if (!tool_source(tool, error))
		return NULL;
	if (!tool->n_operands)
		return diag_source_select_local(tool->source, tool->device, tool->port, error);
	return diag_source_select(tool->source, &target,
				  tool->n_operands == 2 ? (int)port : DIAG_ALL_PORTS, error);
}

void tool_report_missing(Tool *tool, char **missing)
{
	guint count = g_strv_length(missing);
	guint shown = tool->verbose ? count : MIN(count, MAX_MISSING_SHOWN);

	out_texts(tool->out, "missing", missing);
	for (guint i = 0; i < shown; i++)
		tool_note("incomplete: %s", missing[i]);
	if (shown < count)
		tool_note("incomplete: and %u more; -v lists them", count - shown);
	tool->incomplete |= count > 0;
}

Status status_of_error(const GError *error)
{
	return g_error_matches(error, DIAG_ERROR, DIAG_ERROR_REFUSED) ||
			       g_error_matches(error, DIAG_ERROR, DIAG_ERROR_NOT_APPLIED) ?
		       STATUS_CRITICAL :
		       STATUS_UNKNOWN;
}

static Status report(Tool *tool, Status status, const GError *error)
{
	if (error) {
		status = status_of_error(error);
		out_text(tool->out, "error", NULL, error->message);
	} else if (tool->incomplete && status != STATUS_CRITICAL) {
		status = STATUS_UNKNOWN;
	}
	out_flag(tool->out, "complete", NULL, !tool->incomplete && status != STATUS_UNKNOWN);
	out_finish(g_steal_pointer(&tool->out));
	if (error)
		tool_note("%s", error->message);
	return status;
}

/* A reader that has seen enough, such as head(1), needs no message. */
static Status check_output(Status status)
{
	if (fflush(stdout) == 0 && !ferror(stdout))
		return status;
	if (errno != EPIPE)
		tool_note("cannot write to standard output: %s", g_strerror(errno));
	return STATUS_UNKNOWN;
}

int tool_main(const ToolInfo *info, gpointer job, int argc, char **argv)
{
	g_autoptr(GPtrArray) operands = g_ptr_array_new();
	g_autoptr(GError) error = NULL;
	Status status = STATUS_OK;
	Tool tool = { 0 };

	g_set_prgname(info->name);
	/* Names are UTF-8 whatever the locale, and cron has none. */
	if (!setlocale(LC_CTYPE, "") || MB_CUR_MAX == 1)
		setlocale(LC_CTYPE, "C.UTF-8");
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	if (setup_tool(&tool, info, argc, argv, operands, &error) || error) {
		tool.out = out_new(tool.json);
		if (!error)
			status = info->run(&tool, job, &error);
		if (error && info->describe_failure)
			info->describe_failure(tool.out);
		status = report(&tool, status, error);
	}
	status = check_output(status);
	diag_source_free(tool.source);
	g_clear_pointer(&tool.from, g_ptr_array_unref);
	for (const Option *row = info->options; row->name; row++)
		if (row->texts)
			g_clear_pointer(row->texts, g_ptr_array_unref);
	return status;
}
