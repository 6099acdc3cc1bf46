/* Recognises each line of the input, and passes it to its format. */
#include <libdiag/import/import.h>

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
};

/* What infiniband-diags prints when it has missed something. */
static const char trouble[] = "\\b(ibpanic|iberror): |\\bbad status \\d|"
			      "\\bibwarn: .{0,200}(fail|timeout|timed out|error|can't open)|"
			      "^\\S{0,100}\\.c:\\d+; |^Fatal error: |^Failed to (open|query|get) ";

/* Any program may say this, so it does not show that the fabric data lacks something. */
static const char other_trouble[] = "\\bConnection timed out";

/* What our own writers and tools say of it. */
static const char own_trouble[] = "^(?:#\\s*Incomplete|ib\\w+: incomplete): (?<what>.+)";

DiagImport *diag_import_new(void)
{
	DiagImport *import = g_new0(DiagImport, 1);

	import->fabric = diag_fabric_new();
	import->nodes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	import->listed = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	import->regexes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_regex_unref);
	import->captures = g_ptr_array_new_with_free_func(g_free);
	return import;
}

void diag_import_free(DiagImport *import)
{
	g_match_info_free(import->match);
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
	diag_fabric_note_missing(import->fabric, scope, node, "%s:%u: %s", import->lines->name,
				 import->number, text);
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
	import->state = importer ? g_malloc0(importer->state_size) : NULL;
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

/* In a line that cannot be read, any long number may be a key. */
static void report_line(DiagImport *import, DiagScope scope, DiagNode *node, const char *problem)
{
	g_autoptr(GString) quote = g_string_new(NULL);
	const char *rest = import->line;
	g_autofree char *text = NULL;

	while (*rest && quote->len < MAX_QUOTED) {
		gsize digits = strspn(rest, "0123456789abcdefABCDEF");

		if (digits > MAX_QUOTED_DIGITS)
			g_string_append(quote, "...");
		else
			g_string_append_len(quote, rest, MAX(digits, 1));
		rest += MAX(digits, 1);
	}
	text = g_strdup_printf("%s: %s%s", problem, quote->str, *rest ? "..." : "");
	note_at_line(import, scope, node, text);
}

static void report_unreadable(DiagImport *import, const DiagImporter *importer)
{
	gboolean has_subject = importer == import->importer && importer->subject;

	report_line(import, DIAG_SCOPE_TOPOLOGY, has_subject ? importer->subject(import) : NULL,
		    "cannot read this line");
}

static void read_other_line(DiagImport *import)
{
	const DiagImporter *importer;

	if (diag_import_matches(import, own_trouble))
		diag_fabric_note_missing(import->fabric, DIAG_SCOPE_TOPOLOGY, NULL, "%s",
					 diag_import_text_of(import, "what"));
	else if (diag_import_matches(import, trouble))
		report_line(import, DIAG_SCOPE_TOPOLOGY, NULL, "the tool reported a failure");
	else if (diag_import_matches(import, other_trouble))
		report_line(import, DIAG_SCOPE_INPUT, NULL, "the tool reported a failure");
	else if ((importer = resembled(import)))
		report_unreadable(import, importer);
}

static void read_line(DiagImport *import, guint64 size)
{
	gboolean known = recognise(import);

	if (!known)
		read_other_line(import);
	else if (import->bad)
		report_unreadable(import, import->importer);
	g_ptr_array_set_size(import->captures, 0);
	/* A lone brace opens JSON, whose heading came before it. */
	if (strcmp(import->line, "{") != 0)
		g_strlcpy(import->heading, known ? "" : import->line, sizeof(import->heading));
	if (!known || !import->importer->unlimited)
		import->size += size;
}

static gboolean fail_unknown(const char *name, const char *cause, GError **error)
{
	g_autoptr(GString) kinds = g_string_new(NULL);

	for (guint i = 0; i < G_N_ELEMENTS(importers); i++)
		if (importers[i]->name)
			g_string_append_printf(kinds, "%s, ", importers[i]->name);
	return diag_fail(
		error, DIAG_ERROR_FORMAT,
		"%s: no fabric data found; the known kinds are %sand a copied sysfs tree%s%s", name,
		kinds->str, cause ? ". " : "", cause ? cause : "");
}

static gboolean fail_not_text(const char *name, const GError *cause, GError **error)
{
	if (cause->code != DIAG_ERROR_FORMAT)
		return diag_fail(error, cause->code, "%s", cause->message);
	fail_unknown(name, cause->message, error);
	if (error)
		diag_advise(error,
			    "unpack an archive first, and give a capture to ibcapdump --capture");
	return FALSE;
}

static gboolean read_lines(DiagImport *import, DiagLines *lines, GError **error)
{
	guint n_noted = import->fabric->noted->len;
	const DiagMissing *first;
	guint64 offset = 0;

	import->lines = lines;
	import->found = FALSE;
	*import->heading = '\0';
	import->size = 0;
	while (diag_import_check_size(import) && import->size <= DIAG_MAX_INPUT &&
	       (import->line = diag_lines_next(lines))) {
		import->number = lines->number;
		read_line(import, lines->offset - offset);
		offset = lines->offset;
	}
	change_importer(import, NULL);
	import->lines = NULL;
	if (!diag_import_check_size(import)) {
		g_propagate_error(error, g_steal_pointer(&import->fatal));
		return diag_lines_locate(lines, error);
	}
	if (import->size > DIAG_MAX_INPUT)
		return diag_input_fail_size(lines->name, error);
	if (lines->error)
		return fail_not_text(lines->name, lines->error, error);
	first = diag_fabric_noted(import->fabric, n_noted);
	return import->found || fail_unknown(lines->name, first ? first->text : NULL, error);
}

gboolean diag_import_text(DiagImport *import, const char *name, GString *bytes, GError **error)
{
	g_auto(DiagLines) lines = { 0 };
	g_autoptr(GError) not_text = NULL;

	if (!diag_lines_init(&lines, name, bytes, &not_text))
		return fail_not_text(name, not_text, error);
	return read_lines(import, &lines, error);
}

gboolean diag_import_path(DiagImport *import, const char *path, GError **error)
{
	const char *name = diag_input_name(path);
	g_autoptr(DiagInput) input = NULL;
	g_auto(DiagLines) lines = { 0 };
	GString *snapshot;

	if (strcmp(path, "-") != 0 && g_file_test(path, G_FILE_TEST_IS_DIR))
		return diag_sysfs_read_copy(import->fabric, path, error);
	input = diag_input_open(path, error);
	if (!input)
		return FALSE;
	if (diag_input_is_archive(input))
		return diag_input_size(input) > DIAG_MAX_INPUT ?
			       diag_input_fail_size(name, error) :
			       fail_unknown(name, "unpack an archive first", error);
	diag_lines_stream(&lines, name, input);
	if (!diag_is_cache(lines.text))
		return read_lines(import, &lines, error);
	if (lines.input && !diag_input_append_rest(input, lines.text, error))
		return FALSE;
	snapshot = diag_cache_convert(name, lines.text, error);
	return snapshot && diag_import_text(import, name, snapshot, error);
}

DiagFabric *diag_import_finish(DiagImport *import)
{
	diag_import_check_links(import);
	/* Among other nodes, an adapter is better known by its description than as "mlx5_0". */
	DIAG_FOR_EACH_NODE(node, import->fabric)
		DIAG_FOR_EACH_PORT(port, node)
			if (port->peer && node->texts[DIAG_TEXT_DESCRIPTION])
				diag_node_set_text(node, DIAG_TEXT_DEVICE, NULL);
	return g_steal_pointer(&import->fabric);
}
