/*
 * Leaves out the hunks of a diff, such as "clush --diff" prints. A hunk holds pieces of two
 * outputs, which would read as one host that has lost ports.
 */
#include <libdiag/import/paste/paste.h>

#define UNIFIED "^@@ -\\d+(?:,(?<old>\\d{1,9}))? \\+\\d+(?:,(?<new>\\d{1,9}))? @@"
#define RANGE(name) "(?<" name ">\\d{1,9})(?:,(?<" name "_end>\\d{1,9}))?"
#define PLAIN "^" RANGE("old") "(?<action>[acd])" RANGE("new") "$"

/* `absent` is the value of a number that the heading leaves out. */
static gint64 number_or(DiagImport *import, const char *group, gint64 absent)
{
	const char *digits = diag_import_capture(import, group);

	return digits ? g_ascii_strtoll(digits, NULL, 10) : absent;
}

static gint64 range_length(DiagImport *import, const char *start, const char *end)
{
	gint64 first = number_or(import, start, 0);

	return number_or(import, end, first) - first + 1;
}

/* A change has the old lines, a line of dashes, and the new lines. */
static gint64 plain_length(DiagImport *import)
{
	char action = *diag_import_capture(import, "action");

	return (action == 'a' ? 0 : range_length(import, "old", "old_end")) + (action == 'c') +
	       (action == 'd' ? 0 : range_length(import, "new", "new_end"));
}

static gboolean begin_hunk(DiagImport *import, DiagHunk *hunk)
{
	const char *line = import->line;

	if (*line == '@' && diag_import_matches(import, UNIFIED))
		*hunk = (DiagHunk){ number_or(import, "old", 1) + number_or(import, "new", 1), 2 };
	else if (!line[strspn(line, G_CSET_DIGITS ",acd")] && diag_import_matches(import, PLAIN))
		*hunk = (DiagHunk){ plain_length(import), 1 };
	else
		return FALSE;
	return TRUE;
}

static gboolean is_fabric_data(DiagImport *import)
{
	return diag_import_opened(import) || diag_import_opening_at(import) ||
	       diag_import_may_be_trouble(import);
}

gboolean diag_hunk_take(DiagHunk *hunk, DiagImport *import, const char *line)
{
	gboolean noted = hunk->noted;

	import->line = line;
	/* Empty lines are not passed on, but the heading has counted them. */
	hunk->left -= (gint64)hunk->weight * (import->number - hunk->last_line - 1);
	if (!begin_hunk(import, hunk)) {
		if (hunk->left <= 0)
			return FALSE;
		hunk->left -= *line == '-' || *line == '+' ? 1 : hunk->weight;
		if (!noted && (noted = is_fabric_data(import)))
			diag_import_missing(
				import, DIAG_SCOPE_INPUT,
				"this is a diff, which holds only pieces of two outputs, so it was not read");
	}
	hunk->noted = noted;
	hunk->last_line = import->number;
	return TRUE;
}
