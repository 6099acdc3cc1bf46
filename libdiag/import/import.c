/* Recognises each line of the input, and passes it to its format. */
#include <libdiag/import/import.h>
#include <libdiag/import/patterns.h>

enum {
	MAX_QUOTED = 160,
	MAX_QUOTED_DIGITS = 5
};

static const DiagImporter *const importers[] = {
	&diag_snapshot_importer,
	&diag_ibnetdiscover_importer,
	&diag_ibnetdiscover_ports_importer,
	&diag_iblinkinfo_importer,
	&diag_smpquery_importer,
	&diag_ibstat_importer,
	&diag_ibdiagnet_db_importer,
	&diag_ibdiagnet_cables_importer,
	&diag_mlxlink_importer,
	&diag_mlxlink_json_importer,
	&diag_forwarding_tables_importer,
	&diag_subnet_list_importer,
	&diag_ibdiagnet_net_dump_importer,
	&diag_ibqueryerrors_importer,
	&diag_rdma_link_importer,
	&diag_sysfs_grep_importer,
};

const DiagImporter *diag_importer_nth(guint index)
{
	return index < G_N_ELEMENTS(importers) ? importers[index] : NULL;
}

DiagImport *diag_import_new(void)
{
	DiagImport *import = g_new0(DiagImport, 1);

	import->fabric = diag_fabric_new();
	import->nodes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	import->listed = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	import->regexes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_regex_unref);
	import->captures = g_ptr_array_new_with_free_func(g_free);
	import->hosts = diag_host_book_new();
	import->kinds = g_ptr_array_new();
	import->unread.tools = g_ptr_array_new();
	diag_import_set_unnamed_host(import, "");
	return import;
}

DiagImport *diag_import_new_beside(const DiagImport *other)
{
	DiagImport *import = diag_import_new();

	g_hash_table_unref(import->regexes);
	import->regexes = g_hash_table_ref(other->regexes);
	import->skip_groups = other->skip_groups;
	return import;
}

void diag_import_free(DiagImport *import)
{
	g_match_info_free(import->match);
	diag_host_book_free(import->hosts);
	g_ptr_array_unref(import->kinds);
	g_ptr_array_unref(import->unread.tools);
	g_ptr_array_unref(import->captures);
	g_hash_table_unref(import->regexes);
	g_hash_table_unref(import->listed);
	g_hash_table_unref(import->nodes);
	diag_fabric_free(import->fabric);
	g_free(import->restated);
	g_free(import);
}

static void note_at_line(DiagImport *import, DiagScope scope, DiagNode *node, const char *text)
{
	const char *host = diag_import_host(import);

	diag_fabric_note_missing(import->fabric, scope, node, "%s:%u: %s%s%s", import->lines->name,
				 import->number, host ?: "", host ? ": " : "", text);
}

void diag_import_missing(DiagImport *import, DiagScope scope, const char *format, ...)
{
	g_autofree char *text = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	note_at_line(import, scope, NULL, text);
}

gboolean diag_import_check_size(DiagImport *import)
{
	if (import->fabric->nodes->len > DIAG_MAX_NODES && !import->fatal)
		diag_fail(&import->fatal, DIAG_ERROR_FORMAT, "more nodes than the limit of %d",
			  DIAG_MAX_NODES);
	if (import->fabric->table_bytes > DIAG_MAX_INPUT && !import->fatal)
		diag_fail(&import->fatal, DIAG_ERROR_FORMAT,
			  "the tables take more memory than the limit of %d MiB",
			  DIAG_MAX_INPUT_MIB);
	return !import->fatal;
}

static void change_importer(DiagImport *import, const DiagImporter *importer)
{
	guint number = import->number;

	if (import->importer && import->importer->leave)
		import->importer->leave(import);
	import->number = number;
	g_free(import->state);
	import->importer = importer;
	import->kind = importer ? importer->name : NULL;
	import->wordy = importer && importer->wordy;
	import->state = importer ? g_malloc0(importer->state_size) : NULL;
}

void diag_import_end_format(DiagImport *import)
{
	change_importer(import, NULL);
	*import->heading = '\0';
}

/* Whether one of the format's rules took the line. */
static gboolean offer(DiagImport *import, const DiagImporter *importer)
{
	for (const DiagLineRule *rule = importer->rules; rule->pattern; rule++) {
		if ((!rule->opens && importer != import->importer) ||
		    !diag_import_matches(import, rule->pattern))
			continue;
		if (importer != import->importer)
			change_importer(import, importer);
		import->bad = import->declined = FALSE;
		if (rule->read && !rule->read(import))
			import->bad = TRUE;
		return !import->declined;
	}
	return FALSE;
}

static gboolean recognise(DiagImport *import)
{
	const DiagImporter *current = import->importer;

	import->bad = FALSE;
	if (current && ((current->take && current->take(import)) || offer(import, current)))
		return TRUE;
	if (!diag_import_may_open(import))
		return FALSE;
	for (guint i = 0; i < G_N_ELEMENTS(importers); i++)
		if (importers[i] != current && offer(import, importers[i]))
			return TRUE;
	return FALSE;
}

static const DiagImporter *resembled(DiagImport *import)
{
	for (guint i = 0; i < G_N_ELEMENTS(importers); i++)
		if (diag_import_matches(import, importers[i]->resembles))
			return importers[i];
	return NULL;
}

char *diag_import_quote(const char *line)
{
	GString *quote = g_string_new(NULL);

	while (*line && quote->len < MAX_QUOTED) {
		gsize digits = strspn(line, "0123456789abcdefABCDEF");

		if (digits > MAX_QUOTED_DIGITS)
			g_string_append(quote, "...");
		else
			g_string_append_len(quote, line, MAX(digits, 1));
		line += MAX(digits, 1);
	}
	return g_string_free(g_string_append(quote, *line ? "..." : ""), FALSE);
}

static void report_line(DiagImport *import, DiagScope scope, DiagNode *node, const char *problem)
{
	g_autofree char *quote = diag_import_quote(import->line);
	g_autofree char *text = g_strdup_printf("%s: %s", problem, quote);

	note_at_line(import, scope, node, text);
}

static void report_unreadable(DiagImport *import, const DiagImporter *importer)
{
	gboolean has_subject = importer == import->importer && importer->subject;

	report_line(import, DIAG_SCOPE_TOPOLOGY, has_subject ? importer->subject(import) : NULL,
		    "cannot read this line");
}

gboolean diag_import_note_trouble(DiagImport *import)
{
	const DiagImporter *importer;

	if (!diag_import_may_be_trouble(import))
		return FALSE;
	if (diag_import_matches(import, DIAG_RE_OWN_TROUBLE))
		diag_fabric_note_missing(import->fabric, DIAG_SCOPE_TOPOLOGY, NULL, "%s",
					 diag_import_text_of(import, "what"));
	else if (diag_import_matches(import, DIAG_RE_TROUBLE))
		report_line(import, DIAG_SCOPE_TOPOLOGY, NULL, "the tool reported a failure");
	else if (diag_import_matches(import, DIAG_RE_OTHER_TROUBLE) &&
		 (import->found || !diag_import_host(import)))
		report_line(import, DIAG_SCOPE_INPUT, NULL, "the tool reported a failure");
	else if ((importer = resembled(import)))
		report_unreadable(import, importer);
	else
		return FALSE;
	return TRUE;
}

gboolean diag_import_try_line(DiagImport *import)
{
	gboolean known;

	g_ptr_array_set_size(import->captures, 0);
	known = recognise(import);
	/* A lone brace opens JSON, whose heading came before it. */
	if (strcmp(import->line, "{") != 0)
		g_strlcpy(import->heading, known ? "" : import->line, sizeof(import->heading));
	if (!known)
		return FALSE;
	if (import->bad)
		report_unreadable(import, import->importer);
	if (import->importer->unlimited)
		import->unlimited_size += import->line_size;
	import->unread.command = NULL;
	return TRUE;
}

DiagFabric *diag_import_finish(DiagImport *import)
{
	diag_import_check_links(import);
	diag_import_check_tables(import);
	diag_import_name_adapters(import);
	return g_steal_pointer(&import->fabric);
}
