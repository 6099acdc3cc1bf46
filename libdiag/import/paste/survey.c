/*
 * Finds out what kind of data a file starts with, and what stands before each of its lines: a time
 * stamp, a comment sign, a host. That margin is whatever must go for a line to open a format,
 * provided that the next line has it too.
 */
#include <libdiag/import/paste/paste.h>

#define HOST_LETTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-"
#define HOST_LIST_LETTERS HOST_LETTERS "[],"

enum {
	LINES_OF_HEAD = 50,
	/* Data behind "#" was commented out, if plain data follows within so many lines. */
	LINES_AFTER_COMMENT = 1000,
};

char *diag_line_unquote(char *line)
{
	gsize length;

	if (*line == '`')
		line += strspn(line, "` \t");
	for (length = strlen(line); length && line[length - 1] == '`'; length--)
		line[length - 1] = '\0';
	return g_strchomp(line);
}

static char *skip(char *text, const char *letters)
{
	return text + strspn(text, letters);
}

char *diag_line_after_margin(char *line, const char *margin)
{
	char *rest = line;

	while (margin && *margin) {
		const char *run = g_ascii_isdigit(*margin) ? G_CSET_DIGITS : " \t";

		if (!strchr(run, *margin)) {
			if (*rest++ != *margin++)
				return line;
			continue;
		}
		if (g_ascii_isdigit(*margin) && !g_ascii_isdigit(*rest))
			return line;
		margin += strspn(margin, run);
		rest = skip(rest, run);
	}
	return skip(rest, " \t");
}

char *diag_margin_host(const char *margin, gsize length)
{
	for (const char *word = margin; word < margin + length;) {
		gsize size = MIN(strspn(word, HOST_LETTERS), (gsize)(margin + length - word));

		if (g_ascii_isalpha(*word) && strcspn(word, G_CSET_DIGITS) < size)
			return g_strndup(word, size);
		word += size + 1;
	}
	return NULL;
}

char *diag_line_after_host(char *line)
{
	char *colon = skip(line, HOST_LIST_LETTERS);

	if (*colon != ':' || !g_ascii_isalnum(*line))
		return NULL;
	*colon = '\0';
	return skip(colon + 1, " \t");
}

/* A last word such as "gpu01:" is a host. So is srun's "12: ", but not grep's "12:". */
static void set_margin(DiagSurvey *survey, const char *line, gsize length)
{
	g_autofree char *margin = g_strndup(line, length);
	const char *word = strrchr(g_strchomp(g_strdelimit(margin, "\t", ' ')), ' ');
	const char *end;

	word = word ? word + 1 : margin;
	end = word + strspn(word, word == margin ? HOST_LIST_LETTERS : HOST_LETTERS);
	survey->by_host = !strcmp(end, ":") && g_ascii_isalnum(*word) &&
			  (word + strspn(word, G_CSET_DIGITS) < end ||
			   (word == margin && line[length - 1] == ' '));
	g_free(survey->margin);
	survey->margin = g_strndup(line, survey->by_host ? (gsize)(word - margin) : length);
}

static gboolean has_margin(const DiagSurvey *survey, const char *line)
{
	g_autofree char *copy = g_strdup(line);
	char *rest = diag_line_after_margin(copy, survey->margin);

	return (rest != copy || !*survey->margin) &&
	       (!survey->by_host || diag_line_after_host(rest));
}

void diag_survey_clear(DiagSurvey *survey)
{
	g_free(survey->margin);
	*survey = (DiagSurvey){ 0 };
}

/* A comment may open a format, but proves little: ibdiagnet starts all its files alike. */
static const DiagImporter *opened_by(DiagImport *import, const char *line)
{
	import->line = line;
	return *line == '#' ? NULL : diag_import_opened(import);
}

static void try_margin(DiagImport *import, char *line, DiagSurvey *survey)
{
	gsize length;

	import->line = line;
	length = diag_import_opening_at(import);
	if (length && (survey->importer = opened_by(import, line + length)))
		set_margin(survey, line, length);
}

gboolean diag_survey_lines(DiagImport *import, DiagLines *lines, DiagSurvey *survey, GError **error)
{
	const char *unread_tool = NULL;
	guint n_since = 0; /* lines since the one with the margin */
	char *line;

	while (n_since < LINES_AFTER_COMMENT && (line = diag_lines_next(lines))) {
		const DiagImporter *plain = opened_by(import, line = diag_line_unquote(line));

		if (!*line)
			continue;
		if (survey->margin && !n_since++ && !has_margin(survey, line))
			diag_survey_clear(survey);
		if (survey->margin && *survey->margin != '#')
			return TRUE;
		if (plain) {
			diag_survey_clear(survey);
			survey->importer = plain;
			return TRUE;
		}
		if (!survey->margin) {
			n_since = 0;
			unread_tool = unread_tool ?: diag_unread_tool(import);
			try_margin(import, line, survey);
		}
	}
	survey->unread_tool = unread_tool;
	survey->not_text = g_error_matches(lines->error, DIAG_ERROR, DIAG_ERROR_FORMAT);
	if (!lines->error || survey->not_text)
		return TRUE;
	g_propagate_error(error, g_steal_pointer(&lines->error));
	return FALSE;
}

gboolean diag_survey_is_unlimited(DiagImport *import, const GString *head)
{
	g_auto(DiagLines) lines = { 0 };
	const DiagImporter *importer = NULL;
	const char *line;

	if (!diag_lines_init(&lines, "", g_string_new(head->str), NULL))
		return FALSE;
	while (!importer && lines.number < LINES_OF_HEAD && (line = diag_lines_next(&lines)))
		importer = opened_by(import, line);
	return importer && importer->unlimited;
}
