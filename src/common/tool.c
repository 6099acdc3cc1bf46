#include <errno.h>
#include <fcntl.h>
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

void tool_remark(const Tool *tool, const char *format, ...)
{
	g_autofree char *message = NULL;
	va_list args;

	va_start(args, format);
	message = g_strdup_vprintf(format, args);
	va_end(args);
	if (!tool->json)
		tool_note("%s", message);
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

void tool_add_missing(Tool *tool, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_ptr_array_add(tool->missing, g_strdup_vprintf(format, args));
	va_end(args);
	tool->incomplete = TRUE;
}

void tool_report_missing(Tool *tool, char **missing)
{
	guint count, shown;

	for (; missing && *missing; missing++)
		tool_add_missing(tool, "%s", *missing);
	count = tool->missing->len;
	shown = tool->verbose ? count : MIN(count, MAX_MISSING_SHOWN);
	g_ptr_array_add(tool->missing, NULL);
	out_texts(tool->out, "missing", (char **)tool->missing->pdata);
	for (guint i = 0; i < shown; i++)
		tool_note("incomplete: %s", (char *)tool->missing->pdata[i]);
	if (shown < count)
		tool_note("incomplete: and %u more; -v lists them", count - shown);
	g_ptr_array_set_size(tool->missing, 0);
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
	if (tool->missing->len)
		tool_report_missing(tool, NULL);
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

/* Or a device or a file would get that number, and with it our output. Writing still fails. */
static void occupy_standard_files(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int tool_main(const ToolInfo *info, gpointer job, int argc, char **argv)
{
	g_autoptr(GPtrArray) operands = g_ptr_array_new();
	g_autoptr(GError) error = NULL;
	Status status = STATUS_OK;
	g_autoptr(GPtrArray) missing = g_ptr_array_new_with_free_func(g_free);
	Tool tool = { .missing = missing };

	occupy_standard_files();
	g_set_prgname(info->name);
	/* Names are UTF-8 whatever the locale, and cron has none. */
	if (!setlocale(LC_CTYPE, "") || MB_CUR_MAX == 1)
		setlocale(LC_CTYPE, "C.UTF-8");
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	tool.strings = g_string_chunk_new(64);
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
	g_string_chunk_free(tool.strings);
	g_clear_pointer(&tool.from, g_ptr_array_unref);
	for (const Option *row = info->options; row->name; row++)
		if (row->texts)
			g_clear_pointer(row->texts, g_ptr_array_unref);
	return status;
}
