/* Takes the margin off each line of a file, passes the line on, and notes what the file was. */
#include <libdiag/import/paste/paste.h>

#define ASK_FOR_DATA "give ibdiagnet's folder, a sosreport, or the output of iblinkinfo or ibstat. "

/* `margin` is the start of the whole line. */
static void read_line(DiagImport *import, DiagFleet *fleet, const DiagSurvey *survey, char *margin)
{
	char *line = diag_line_after_margin(margin, survey->margin), *text;
	g_autofree char *host = diag_margin_host(margin, line - margin);

	if (!*line || diag_fleet_take(fleet, line))
		return;
	import->line = line;
	if (!host && diag_import_try_line(import))
		return;
	text = survey->by_host ? diag_line_after_host(line) : NULL;
	if (host || text)
		diag_fleet_hold(fleet, host ?: line, text ?: line);
	else
		diag_import_pass_line(import);
}

static void note_source(DiagImport *import, const char *name, const DiagSurvey *survey)
{
	g_autoptr(GString) kinds = g_string_new(NULL);

	for (guint i = 0; i < import->kinds->len; i++)
		diag_text_add(kinds, i + 1 < import->kinds->len ? ", " : " and ", "%s",
			      (const char *)import->kinds->pdata[i]);
	if (import->found)
		diag_fabric_note_source(import->fabric, name, DIAG_SOURCE_READ, "%s",
					survey->kind ?: kinds->str);
}

static gboolean is_within_limits(DiagImport *import, const DiagLines *lines)
{
	import->size = lines->offset - import->unlimited_size;
	return diag_import_check_size(import) && import->size <= DIAG_MAX_INPUT;
}

gboolean diag_import_paste(DiagImport *import, DiagLines *lines, const DiagSurvey *survey,
			   GError **error)
{
	g_autoptr(DiagFleet) fleet = diag_fleet_new(import);
	DiagHunk hunk = { 0 };
	char *line;

	import->lines = lines;
	import->found = FALSE;
	import->unlimited_size = 0;
	g_ptr_array_set_size(import->kinds, 0);
	while (is_within_limits(import, lines) && (line = diag_lines_next(lines))) {
		import->number = lines->number;
		import->line_size = lines->offset - import->unlimited_size - import->size;
		line = diag_line_unquote(line);
		if (!diag_hunk_take(&hunk, import, line))
			read_line(import, fleet, survey, line);
	}
	diag_import_end_format(import);
	lines->unended = FALSE;
	import->line_size = 0;
	if (!lines->error && is_within_limits(import, lines))
		diag_fleet_read(fleet);
	diag_import_end_unread(import);
	import->lines = NULL;
	if (!diag_import_check_size(import)) {
		g_propagate_error(error, g_steal_pointer(&import->fatal));
		return diag_lines_locate(lines, error);
	}
	if (import->size > DIAG_MAX_INPUT)
		return diag_input_fail_size(lines->name, error);
	if (lines->error) {
		g_propagate_error(error, g_steal_pointer(&lines->error));
		return FALSE;
	}
	note_source(import, lines->name, survey);
	return TRUE;
}

/* The last output that no importer reads, unless a file was read after it. */
static const DiagSourceNote *last_unread(const DiagFabric *fabric)
{
	const DiagSourceNote *note, *unread = NULL;

	for (guint i = 0; (note = diag_fabric_source_note(fabric, i)); i++)
		if (note->use != DIAG_SOURCE_NO_DATA)
			unread = note->use == DIAG_SOURCE_UNREAD ? note : NULL;
	return unread;
}

gboolean diag_import_fail_file(DiagImport *import, const char *name, guint n_noted,
			       const GError *not_text, GError **error)
{
	const DiagMissing *first = diag_fabric_noted(import->fabric, n_noted);
	const DiagSourceNote *unread = last_unread(import->fabric);
	g_autoptr(GString) kinds = g_string_new(NULL);

	if (not_text)
		return diag_fail(
			error, DIAG_ERROR_FORMAT,
			"give text, or a tar or zip archive, and give a capture to ibcapdump --capture. %s: no fabric data found: %s",
			name, not_text->message);
	if (first)
		return diag_fail(
			error, DIAG_ERROR_FORMAT,
			"run the tool again, and give its whole output unchanged. %s: no fabric data found: %s",
			name, first->text);
	if (unread)
		return diag_fail(error, DIAG_ERROR_FORMAT,
				 ASK_FOR_DATA "%s: no fabric data found, only %s", name,
				 unread->text);
	for (guint i = 0; diag_importer_nth(i); i++)
		g_string_append_printf(kinds, "%s, ", diag_importer_nth(i)->name);
	return diag_fail(error, DIAG_ERROR_FORMAT,
			 ASK_FOR_DATA
			 "%s: no fabric data found; the known kinds are %sand a copied sysfs tree",
			 name, kinds->str);
}

gboolean diag_import_text(DiagImport *import, const char *name, GString *bytes, GError **error)
{
	g_auto(DiagLines) first_look = { 0 }, lines = { 0 };
	guint n_noted = import->fabric->noted->len;
	g_auto(DiagSurvey) survey = { 0 };
	g_autoptr(GError) not_text = NULL;

	if (!diag_lines_init(&lines, name, bytes, &not_text))
		return diag_import_fail_file(import, name, n_noted, not_text, error);
	diag_lines_init(&first_look, name, g_string_new(bytes->str), NULL);
	diag_survey_lines(import, &first_look, &survey, NULL);
	diag_import_set_unnamed_host(import, name);
	return diag_import_paste(import, &lines, &survey, error) &&
	       (import->found || diag_import_fail_file(import, name, n_noted, NULL, error));
}
