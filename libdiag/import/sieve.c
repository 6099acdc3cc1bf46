/*
 * Most lines of a ticket or a log belong to no format. Each match costs several allocations, so a
 * line meets the patterns of all formats joined in one, before it meets them one by one.
 */
#include <libdiag/import/import.h>
#include <libdiag/import/patterns.h>

/* Frees the pattern, and returns it without the names of its groups, which would clash. */
static char *without_names(GString *pattern)
{
	g_autoptr(GRegex) name = g_regex_new("\\(\\?<\\w+>", G_REGEX_RAW, 0, NULL);
	g_autoptr(GString) named = pattern;

	return g_regex_replace_literal(name, named->str, -1, 0, "(?:", 0, NULL);
}

static char *any_opening_after(const char *start)
{
	GString *pattern = g_string_new(start);

	g_string_append(pattern, "(?=(?!)");
	for (guint i = 0; diag_importer_nth(i); i++)
		for (const DiagLineRule *rule = diag_importer_nth(i)->rules; rule->pattern; rule++)
			if (rule->opens)
				g_string_append_printf(pattern, "|(?:%s)",
						       rule->pattern + (*rule->pattern == '^'));
	return without_names(g_string_append_c(pattern, ')'));
}

static char *any_opening(void)
{
	return any_opening_after("^");
}

static char *any_opening_within(void)
{
	return any_opening_after("^.{1,120}?(?<![[:alnum:]])(?=\\S)");
}

gboolean diag_import_may_open(DiagImport *import)
{
	return diag_import_matches_made(import, any_opening);
}

const DiagImporter *diag_import_opened(DiagImport *import)
{
	if (!diag_import_may_open(import))
		return NULL;
	for (guint i = 0; diag_importer_nth(i); i++)
		for (const DiagLineRule *rule = diag_importer_nth(i)->rules; rule->pattern; rule++)
			if (rule->opens && diag_import_matches(import, rule->pattern))
				return diag_importer_nth(i);
	return NULL;
}

gsize diag_import_opening_at(DiagImport *import)
{
	int end = 0;

	if (diag_import_matches_made(import, any_opening_within))
		g_match_info_fetch_pos(import->match, 0, NULL, &end);
	return end;
}

/* The length of the pattern's first alternative. A bar or parenthesis within [] must be escaped. */
static gsize alternative_length(const char *pattern)
{
	const char *at = pattern;

	for (int depth = 0; *at && (depth || *at != '|'); at++) {
		if (*at == '\\')
			at++;
		else
			depth += (*at == '(') - (*at == ')');
	}
	return at - pattern;
}

/* Adds the alternatives that start with "^", or else the others. A first \b is slow, and can go. */
static void add_alternatives(GString *all, const char *pattern, gboolean anchored)
{
	while (*pattern) {
		int length = (int)alternative_length(pattern);
		int lead = g_str_has_prefix(pattern, "\\b") ? 2 : 0;

		if ((*pattern == '^') == anchored)
			diag_text_add(all, "|", "%.*s", length - lead, pattern + lead);
		pattern += length + (pattern[length] != '\0');
	}
}

/* Mixed with the others, each anchored alternative would be tried at every place in the line. */
static char *any_trouble(gboolean anchored)
{
	GString *all = g_string_new(NULL);

	add_alternatives(all, DIAG_RE_OWN_TROUBLE "|" DIAG_RE_TROUBLE "|" DIAG_RE_OTHER_TROUBLE,
			 anchored);
	for (guint i = 0; diag_importer_nth(i); i++)
		add_alternatives(all, diag_importer_nth(i)->resembles, anchored);
	return without_names(all);
}

static char *trouble_at_start(void)
{
	return any_trouble(TRUE);
}

static char *trouble_within(void)
{
	return any_trouble(FALSE);
}

gboolean diag_import_may_be_trouble(DiagImport *import)
{
	return diag_import_matches_made(import, trouble_at_start) ||
	       diag_import_matches_made(import, trouble_within);
}
