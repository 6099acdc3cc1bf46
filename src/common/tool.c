/* A tool's run from start to end: options, the source, what is missing, and the exit status. */
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <unistd.h>

#include <src/common/signals.h>
#include <src/common/tool.h>

#define DEFAULT_CONFIG "/etc/infiniband-diags/ibdiag.conf"
#define DEFAULT_NAME_MAP "/etc/rdma/ib-node-name-map"

/* The shared options that do not go straight into the Tool. */
typedef struct {
	const char *config, *m_key, *hosts;
	guint timeout_ms, debug;
	gboolean lid, guid, direct, errors, help, version;
} Shared;

enum {
	MAX_MISSING_SHOWN = 10
};

static void print_log(G_GNUC_UNUSED DiagLogLevel level, const char *message,
		      G_GNUC_UNUSED gpointer data)
{
	tool_note("%s", message);
}

static void print_progress(guint n_nodes, gboolean done, G_GNUC_UNUSED gpointer data)
{
	fputs("\r\033[K", stderr);
	if (!done)
		fprintf(stderr, "sweeping: %u nodes", n_nodes);
}

enum {
	PROGRESS_STEP = 256 /* requests */
};

static void print_read_progress(guint done, guint total, G_GNUC_UNUSED gpointer data)
{
	if (total < PROGRESS_STEP || (done % PROGRESS_STEP && done < total))
		return;
	fputs("\r\033[K", stderr);
	if (done < total)
		fprintf(stderr, "reading: %u%%", (guint)(100.0 * done / total));
}

gboolean tool_pause(Tool *tool, double seconds, GError **error)
{
	gboolean shown = tool->settings.progress && seconds > 2, ok = TRUE;
	gint64 end = g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);

	while (ok && seconds > 0) {
		g_autofree char *left = diag_text_duration(seconds);

		if (shown)
			fprintf(stderr, "\r\033[Kwatching: %s left", left);
		ok = diag_source_pause(tool->source, shown ? MIN(seconds, 1) : seconds, error);
		seconds = (double)(end - g_get_monotonic_time()) / G_USEC_PER_SEC;
	}
	if (shown)
		fputs("\r\033[K", stderr);
	return ok;
}

char *tool_take_key(char *argument, const char *prompt, GError **error)
{
	const char *key = g_ascii_isdigit(*argument) ? argument : getpass(prompt);
	g_autofree char *copy = g_strstrip(g_strdup(key ? key : ""));
	guint64 number;

	/* ps(1) shows the arguments for as long as the tool runs. */
	memset(argument, 'x', strlen(argument));
	if (diag_number_parse(copy, "key", 0, G_MAXUINT64, &number, NULL))
		return g_steal_pointer(&copy);
	usage_error(error, "the key is not a number like 0x1234");
	return NULL;
}

static const char *if_readable(const char *path)
{
	return access(path, R_OK) == 0 ? path : NULL;
}

static gboolean apply_shared_options(Tool *tool, const Shared *shared, GError **error)
{
	const char *config = shared->config ?: if_readable(DEFAULT_CONFIG);
	DiagSettings *settings = &tool->settings;
	g_autofree char *key = NULL;

	if (shared->lid + shared->guid + shared->direct > 1)
		return usage_error(error, "give only one of -L, -G and -D");
	tool->kind = shared->lid    ? DIAG_TARGET_LID :
		     shared->guid   ? DIAG_TARGET_GUID :
		     shared->direct ? DIAG_TARGET_ROUTE :
				      DIAG_TARGET_ANY;
	settings->stop = &signals_stop;
	settings->log = print_log;
	settings->log_level = shared->debug  ? DIAG_LOG_MAD :
			      shared->errors ? DIAG_LOG_MAD_ERROR :
					       DIAG_LOG_WARNING;
	if (isatty(STDERR_FILENO) && settings->log_level == DIAG_LOG_WARNING) {
		settings->progress = print_progress;
		settings->read_progress = print_read_progress;
	}
	if (config && !diag_settings_read(settings, config, tool->strings, error))
		return FALSE;
	settings->name_map = settings->name_map ?: if_readable(DEFAULT_NAME_MAP);
	settings->device = tool->device ?: settings->device;
	settings->port = tool->port ?: settings->port;
	settings->timeout_ms = shared->timeout_ms ?: settings->timeout_ms;
	g_ptr_array_add(tool->files, (char *)config);
	g_ptr_array_add(tool->files, (char *)settings->name_map);
	if (!shared->m_key)
		return TRUE;
	key = tool_take_key((char *)shared->m_key, "M_Key: ", error);
	return key && diag_number_parse(key, "key", 0, G_MAXUINT64, &settings->m_key, error);
}

static gboolean read_hosts(Tool *tool, const ToolInfo *info, const char *list, GError **error)
{
	if (list && !info->takes_hosts)
		return usage_error(
			error,
			"this tool does not take --hosts; name each port, or list them with --ports-from");
	return !list || (tool->host_names = diag_hostlist_expand(list, error));
}

/* Returns FALSE if there is no job to run: after an error, --help or --version. */
static gboolean setup_tool(Tool *tool, const ToolInfo *info, int argc, char **argv,
			   GPtrArray *operands, GError **error)
{
	DiagSettings *settings = &tool->settings;
	Shared shared = { 0 };
	/* clang-format off */
	const Option options[] = {
		{ "from",          0,   "PATH", "read this file, folder or archive, or - for stdin, not the fabric", .texts = &tool->from },
		{ "hosts",         0,   "LIST", "look only at the links that these hosts use, as in gpu[01-12]", .text = &shared.hosts },
		{ "json",          0,   NULL,   "print the result as one JSON object", .flag = &tool->json },
		{ "Ca",            'C', "NAME", "use this local adapter", .text = &tool->device, .overridable = TRUE },
		{ "Port",          'P', "N",    "use this port of the local adapter", .number = &tool->port, 0, DIAG_MAX_PORT },
		{ "Lid",           'L', NULL,   "take the target as a LID", .flag = &shared.lid },
		{ "Guid",          'G', NULL,   "take the target as a GUID", .flag = &shared.guid },
		{ "Direct",        'D', NULL,   "take the target as a directed route, such as 0,1,7", .flag = &shared.direct },
		{ "node-name-map", 0,   "FILE", "read names for the nodes from this node name map", .text = &settings->name_map, .overridable = TRUE },
		{ "timeout",       't', "MS",   "wait this many milliseconds for a reply (default 2150)", .number = &shared.timeout_ms, 1, DIAG_MAX_TIMEOUT_MS },
		{ "window",        0,   "N",    "keep up to N SMPs outstanding at once (default 8)", .number = &settings->window, 1, G_MAXUINT16 },
		{ "sm_port",       's', "LID",  "ask the subnet administrator at this LID", .number = &settings->sm_lid, 1, DIAG_MAX_LID },
		{ "m_key",         'y', "KEY",  "use this M_Key; give the word 'ask' to be prompted for it", .text = &shared.m_key, .overridable = TRUE },
		{ "pkey-idx",      'Y', "N",    "use this P_Key index for MADs other than SMPs", .number = &settings->pkey_index, 0, G_MAXUINT16, .flag = &settings->force_pkey_index },
		{ "show_keys",     'K', NULL,   "show keys instead of hiding them", .flag = &tool->show_keys },
		{ "config",        'z', "FILE", "read this configuration file instead of the usual ibdiag.conf", .text = &shared.config, .overridable = TRUE },
		{ "errors",        'e', NULL,   "show each request that fails, even if a retry succeeds", .flag = &shared.errors },
		{ "verbose",       'v', NULL,   "show more detail", .count = &tool->verbose },
		{ "debug",         'd', NULL,   "show each MAD that is sent or received", .count = &shared.debug },
		{ "help",          'h', NULL,   "show the help; with -v, list the shared options too", .flag = &shared.help },
		{ "version",       'V', NULL,   "show the version", .flag = &shared.version },
		{ 0 },
	};
	/* clang-format on */

	if (!options_parse((const Option *[]){ info->options, options, NULL }, argc, argv, operands,
			   error))
		return FALSE;
	options_list_files(info->options, tool->files);
	tool->n_operands = operands->len;
	g_ptr_array_add(operands, NULL);
	tool->operands = (char **)operands->pdata;
	if (shared.help)
		tool_print_help(info, options, tool->verbose);
	else if (shared.version)
		printf("%s (%s) %s\n", info->name, PACKAGE_NAME, PACKAGE_VERSION);
	return !shared.help && !shared.version && read_hosts(tool, info, shared.hosts, error) &&
	       apply_shared_options(tool, &shared, error);
}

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

/* Names the files that were not read. ibaudit does that in its report instead. */
static void note_unread(const DiagFabric *fabric)
{
	g_autoptr(GString) text = g_string_new(NULL);
	const DiagSourceNote *note;
	guint count = 0;

	for (guint i = 0; (note = diag_fabric_source_note(fabric, i)); i++)
		if (note->use == DIAG_SOURCE_UNREAD && !count++)
			g_string_printf(text, "passed over %s: %s", note->name, note->text);
	if (count > 1)
		g_string_append_printf(text, "; and %u more, which ibaudit lists", count - 1);
	if (count)
		tool_note("%s", text->str);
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
		signals_catch();
	else if (tool->source && !tool->lists_sources)
		note_unread(diag_source_fabric(tool->source, NULL));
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
	tool->incomplete |= count > 0;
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

/* A reader that has seen enough and left, such as head(1), is no failure. */
static Status check_output(Status status)
{
	struct pollfd output = { STDOUT_FILENO };
	int cause;

	if (fflush(stdout) == 0 && !ferror(stdout))
		return status;
	cause = errno;
	if (cause == EPIPE || (poll(&output, 1, 0) == 1 && output.revents & POLLERR))
		return status;
	tool_note("cannot write to standard output: %s", g_strerror(cause));
	return STATUS_UNKNOWN;
}

/* A closed standard file's number would go to the next device opened, and our output with it. */
static void occupy_standard_files(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

/* The metrics file must show any failure, even one in the options themselves. */
static void mark_metrics_failed(const ToolInfo *info)
{
	for (const Option *row = info->options; row->name; row++)
		if (!strcmp(row->name, "output"))
			metrics_mark_failed(*row->text, info->name, info->add_failure_metrics);
}

int tool_main(const ToolInfo *info, gpointer job, int argc, char **argv)
{
	g_autoptr(GPtrArray) operands = g_ptr_array_new();
	g_autoptr(GError) error = NULL;
	Status status = STATUS_OK;
	g_autoptr(GPtrArray) missing = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) files = g_ptr_array_new();
	Tool tool = { .missing = missing, .files = files };

	occupy_standard_files();
	g_set_prgname(info->name);
	/* Names are UTF-8 whatever the locale, and cron has none. */
	if (!setlocale(LC_CTYPE, "") || MB_CUR_MAX == 1)
		setlocale(LC_CTYPE, "C.UTF-8");
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	/* Few jobs need a file's forwarding tables, and those ask for them. */
	tool.settings.skip_groups = DIAG_GROUP_ROUTES;
	tool.strings = g_string_chunk_new(64);
	if (setup_tool(&tool, info, argc, argv, operands, &error) || error) {
		tool.out = out_new(tool.json);
		if (!error)
			status = info->run(&tool, job, &error);
		if (error && info->describe_failure)
			info->describe_failure(tool.out);
		if (error)
			mark_metrics_failed(info);
		status = report(&tool, status, error);
	}
	status = check_output(status);
	diag_hosts_free(tool.hosts);
	g_strfreev(tool.host_names);
	diag_source_free(tool.source);
	g_string_chunk_free(tool.strings);
	g_clear_pointer(&tool.from, g_ptr_array_unref);
	for (const Option *row = info->options; row->name; row++)
		if (row->texts)
			g_clear_pointer(row->texts, g_ptr_array_unref);
	return status;
}
