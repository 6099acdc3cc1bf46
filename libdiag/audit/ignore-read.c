/* Reads an ignore list, typed as words or saved by a spreadsheet. */
#include <libdiag/audit/ignore-private.h>
#include <libdiag/base/csv.h>
#include <libdiag/base/lines.h>

/* Without separators, the node is the words before the port: "gpu01 mlx5_0 1" or "leaf-03/7". */
static const char words_pattern[] =
	"^(\\S+)\\s+"				 /* rule */
	"(?|\"(.*?)\"|'(.*?)'|([^#]+?))"	 /* node */
	"(?:(?:\\s+|/)(\\d+|\\*|-))?"		 /* port */
	"(?(3)(?:\\s+#?\\s*|$)|(?:\\s*#\\s*|$))" /* with no port, the comment needs its # */
	"(.*)$";

enum {
	RULE,
	NODE,
	PORT,
	COMMENT,
	N_PARTS
};

static const char *const headings[N_PARTS] = { "rule", "node", "port", "comment" };

/* Until a row of headings gives the separator, each line shows its own. */
typedef struct {
	char separator;
	guint columns[N_PARTS];
} Layout;

/* The pattern backtracks, so it is kept from lines that nobody types. */
#define MAX_WORDS_LENGTH 2000

static void free_entry(gpointer data)
{
	DiagIgnoreEntry *entry = data;

	g_free(entry->rule);
	g_free(entry->node);
	g_free(entry->comment);
	g_free(entry);
}

void diag_ignore_list_free(DiagIgnoreList *list)
{
	if (!list)
		return;
	g_hash_table_unref(list->by_node);
	g_hash_table_unref(list->by_part);
	g_ptr_array_unref(list->entries);
	g_free(list->file);
	g_free(list);
}

/* The character after the rule, if it separates cells; otherwise 0. Tabs may just line words up. */
static char separator_of(const char *line)
{
	const char *after_rule = line + strcspn(line, ",; \t");
	char next = after_rule[strspn(after_rule, " ")];
	gboolean has_tabs = next == '\t' && !strstr(line, "\t\t") && strchr(after_rule + 1, '\t');

	return next == ',' || next == ';' || has_tabs ? next : 0;
}

/* What is left out is empty. NULL if a quote is not closed. */
static char **read_parts(DiagLines *lines, const char *line, const Layout *layout,
			 const GRegex *words, GError **error)
{
	gboolean headed = layout->separator && strchr(line, layout->separator);
	char separator = headed ? layout->separator : separator_of(line);
	g_autoptr(GPtrArray) cells =
		separator && *line != '#' ? diag_csv_read_row(lines, line, separator, NULL, error) :
					    NULL;
	g_autoptr(GMatchInfo) match = NULL;
	gboolean matched =
		!cells && strlen(line) < MAX_WORDS_LENGTH && g_regex_match(words, line, 0, &match);
	char **parts;

	if (*error)
		return NULL;
	parts = g_new0(char *, N_PARTS + 1);
	for (guint i = 0; i < N_PARTS; i++) {
		if (cells && layout->columns[i] < cells->len)
			parts[i] = g_strdup(cells->pdata[layout->columns[i]]);
		else if (matched)
			parts[i] = g_match_info_fetch(match, i + 1);
		parts[i] = parts[i] ?: g_strdup("");
	}
	return parts;
}

static guint count_under(const DiagIgnoreList *list, const char *part)
{
	const DiagIgnoreEntry *entry = g_hash_table_lookup(list->by_part, part);

	return entry ? entry->n_chained : 0;
}

/* Past the wildcard or the set at the start. A set may hold a class, or "]" as its first member. */
static const char *skip_wildcard(const char *pattern)
{
	if (*pattern != '[')
		return pattern + 1;
	if (strstr(pattern + 1, "[:") || strstr(pattern + 1, "[.") || strstr(pattern + 1, "[="))
		return strrchr(pattern, ']') ? strrchr(pattern, ']') + 1 : pattern + 1;
	pattern += pattern[1] == '!' || pattern[1] == '^' ? 2 : 1;
	return *pattern && strchr(pattern + 1, ']') ? strchr(pattern + 1, ']') + 1 : pattern;
}

/* Of the plain texts in a pattern, the one that the fewest entries are filed under; or "". */
static char *rarest_part(const DiagIgnoreList *list, const char *pattern)
{
	char *best = NULL;

	while (*pattern) {
		gsize length = MIN(strcspn(pattern, "*?["), DIAG_IGNORE_MAX_PART);
		g_autofree char *part = g_strndup(pattern, length);

		pattern = length ? pattern + length : skip_wildcard(pattern);
		if (length && (!best || count_under(list, part) < count_under(list, best) ||
			       (!count_under(list, part) && length > strlen(best)))) {
			g_free(best);
			best = g_steal_pointer(&part);
		}
	}
	return best ?: g_strdup("");
}

/* Trying every pattern on every name would cost their product. */
static void file_entry(DiagIgnoreList *list, DiagIgnoreEntry *entry)
{
	char *part;

	entry->next = g_hash_table_lookup(list->by_node, entry->node);
	if (!strpbrk(entry->node, "*?[")) {
		g_hash_table_insert(list->by_node, entry->node, entry);
		return;
	}
	part = rarest_part(list, entry->node);
	entry->next = g_hash_table_lookup(list->by_part, part);
	entry->n_chained = count_under(list, part) + 1;
	list->part_lengths |= 1U << strlen(part);
	g_hash_table_insert(list->by_part, part, entry);
}

static gboolean add_entry(DiagIgnoreList *list, char **parts, guint line, GError **error)
{
	gboolean any_port = !parts[PORT][strspn(parts[PORT], "*-")];
	DiagTarget target;
	guint64 port = 0;
	DiagIgnoreEntry *entry;

	if (!*parts[RULE] || !*parts[NODE])
		return diag_fail(error, DIAG_ERROR_FORMAT,
				 "expected a rule, a node or *, a port or *, and a comment");
	if (g_str_has_suffix(parts[PORT], ".0"))
		*strrchr(parts[PORT], '.') = '\0';
	if (!diag_rule_pattern_check(parts[RULE], error) ||
	    (!any_port && !diag_number_parse(parts[PORT], "port", 0, DIAG_MAX_PORT, &port, error)))
		return FALSE;
	entry = g_new0(DiagIgnoreEntry, 1);
	entry->line = line;
	entry->rule = g_strdup(parts[RULE]);
	entry->comment = g_strdup(parts[COMMENT]);
	entry->port = any_port ? -1 : (int)port;
	if (diag_target_parse(parts[NODE], DIAG_TARGET_ANY, &target, NULL) && target.guid)
		entry->node = g_strdup_printf(DIAG_GUID_FORMAT, target.guid);
	else
		entry->node = diag_name_fold(parts[NODE]);
	file_entry(list, entry);
	g_ptr_array_add(list->entries, entry);
	return TRUE;
}

static guint find_heading(const GPtrArray *cells, guint part)
{
	for (guint i = 0; i < cells->len; i++)
		if (!g_ascii_strcasecmp(cells->pdata[i], headings[part]))
			return i;
	return G_MAXUINT;
}

/* A port column that is not found would widen every entry, so only the comment may be left out. */
static gboolean read_headings(const char *line, Layout *layout)
{
	for (const char *separator = ",;\t"; *separator; separator++) {
		g_autoptr(GPtrArray) cells = diag_csv_split(line, *separator);
		Layout found = { *separator };

		for (guint part = 0; part < N_PARTS; part++)
			found.columns[part] = find_heading(cells, part);
		if (MAX(found.columns[RULE], MAX(found.columns[NODE], found.columns[PORT])) <
		    cells->len) {
			*layout = found;
			return TRUE;
		}
	}
	return FALSE;
}

static gboolean is_blank(const char *line)
{
	return *line == '#' || !line[strspn(line, ",;\" \t")] || g_str_has_prefix(line, "sep=");
}

/* Lines that are no entries turn out to be titles if the headings follow them. */
static gboolean read_entries(DiagIgnoreList *list, DiagLines *lines, GError **error)
{
	g_autoptr(GRegex) words = g_regex_new(words_pattern, G_REGEX_RAW, 0, NULL);
	g_autoptr(GError) first = NULL;
	Layout layout = { .columns = { RULE, NODE, PORT, COMMENT } };
	const char *line;

	while (!(first && list->entries->len) && (line = diag_lines_next(lines))) {
		GError **failure = first ? NULL : &first, *unclosed = NULL;
		g_auto(GStrv) parts = read_parts(lines, line, &layout, words, &unclosed);

		if (!parts) {
			g_propagate_error(error, unclosed);
			return FALSE;
		}
		if (read_headings(line, &layout) ||
		    !g_ascii_strcasecmp(parts[RULE], headings[RULE]))
			g_clear_error(&first);
		else if (!is_blank(line) && !add_entry(list, parts, lines->number, failure))
			diag_lines_locate(lines, failure);
	}
	if (!first)
		return TRUE;
	g_propagate_error(error, g_steal_pointer(&first));
	return FALSE;
}

DiagIgnoreList *diag_ignore_list_read(const char *path, GError **error)
{
	g_autoptr(DiagIgnoreList) list = g_new0(DiagIgnoreList, 1);
	g_auto(DiagLines) lines = { 0 };

	list->file = g_strdup(diag_input_name(path));
	list->entries = g_ptr_array_new_with_free_func(free_entry);
	list->by_node = g_hash_table_new(g_str_hash, g_str_equal);
	list->by_part = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	if (!diag_lines_open(&lines, path, error) || !read_entries(list, &lines, error))
		return NULL;
	return g_steal_pointer(&list);
}
