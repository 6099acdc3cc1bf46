#include <fnmatch.h>

#include <libdiag/audit/ignore.h>
#include <libdiag/fabric/private.h>
#include <libdiag/formats/csv.h>
#include <libdiag/formats/lines.h>

typedef struct Entry {
	struct Entry *next; /* with the same node */
	char *rule, *node, *comment;
	int port; /* -1 for any */
	guint line;
} Entry;

struct DiagIgnoreList {
	char *file;
	GPtrArray *entries;
	GHashTable *by_node; /* in lower case; those with a pattern are under "*" */
};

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

/* The pattern backtracks, so it is kept from lines that nobody types. */
#define MAX_WORDS_LENGTH 2000

static void free_entry(gpointer data)
{
	Entry *entry = data;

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

/* What is left out is empty. */
static char **split_line(const char *line, const GRegex *words)
{
	char separator = separator_of(line);
	g_autoptr(GPtrArray) cells = separator ? diag_csv_split(line, separator) : NULL;
	g_autoptr(GMatchInfo) match = NULL;
	gboolean matched =
		!cells && strlen(line) < MAX_WORDS_LENGTH && g_regex_match(words, line, 0, &match);
	char **parts = g_new0(char *, N_PARTS + 1);

	for (guint i = 0; i < N_PARTS; i++) {
		if (cells && i < cells->len)
			parts[i] = g_strdup(cells->pdata[i]);
		else if (matched)
			parts[i] = g_match_info_fetch(match, i + 1);
		parts[i] = parts[i] ?: g_strdup("");
	}
	return parts;
}

static gboolean add_entry(DiagIgnoreList *list, char **parts, guint line, GError **error)
{
	gboolean any_port = !parts[PORT][strspn(parts[PORT], "*-")];
	DiagTarget target;
	guint64 port = 0;
	const char *key;
	Entry *entry;

	if (!*parts[RULE] || !*parts[NODE])
		return diag_fail(error, DIAG_ERROR_FORMAT,
				 "expected a rule, a node or *, a port or *, and a comment");
	if (!diag_rule_pattern_check(parts[RULE], error) ||
	    (!any_port && !diag_number_parse(parts[PORT], "port", 0, DIAG_MAX_PORT, &port, error)))
		return FALSE;
	entry = g_new0(Entry, 1);
	entry->line = line;
	entry->rule = g_strdup(parts[RULE]);
	entry->comment = g_strdup(parts[COMMENT]);
	entry->port = any_port ? -1 : (int)port;
	if (diag_target_parse(parts[NODE], DIAG_TARGET_ANY, &target, NULL) && target.guid)
		entry->node = g_strdup_printf(DIAG_GUID_FORMAT, target.guid);
	else
		entry->node = g_ascii_strdown(parts[NODE], -1);
	key = strpbrk(entry->node, "*?[") ? "*" : entry->node;
	entry->next = g_hash_table_lookup(list->by_node, key);
	g_hash_table_insert(list->by_node, (gpointer)key, entry);
	g_ptr_array_add(list->entries, entry);
	return TRUE;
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
	const char *line;

	while (!(first && list->entries->len) && (line = diag_lines_next(lines))) {
		g_auto(GStrv) parts = split_line(line, words);
		GError **failure = first ? NULL : &first;

		if (!g_ascii_strcasecmp(parts[RULE], "rule"))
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
	if (!diag_lines_open(&lines, path, error) || !read_entries(list, &lines, error))
		return NULL;
	return g_steal_pointer(&list);
}

typedef struct {
	const DiagIgnoreList *list;
	const DiagRule *rule;
	GHashTable *used;   /* gets every entry that fits; may be NULL */
	const Entry *first; /* in the file, of those that fit */
} Search;

static void search_chain(Search *search, const char *key, const char *name, int port)
{
	for (const Entry *entry = g_hash_table_lookup(search->list->by_node, key); entry;
	     entry = entry->next) {
		if ((entry->port >= 0 && entry->port != port) ||
		    !diag_rule_matches(search->rule, entry->rule) ||
		    (strcmp(entry->node, name) != 0 &&
		     fnmatch(entry->node, name, FNM_NOESCAPE) != 0))
			continue;
		if (search->used)
			g_hash_table_add(search->used, (gpointer)entry);
		if (!search->first || entry->line < search->first->line)
			search->first = entry;
	}
}

/* Takes `name`. */
static void search_name(Search *search, char *name, int port)
{
	search_chain(search, name, name, port);
	search_chain(search, "*", name, port);
	g_free(name);
}

static void search_port(Search *search, const DiagPort *port)
{
	search_name(search, g_strdup_printf(DIAG_GUID_FORMAT, port->node->guid), port->number);
	search_name(search, g_strdup_printf(DIAG_GUID_FORMAT, diag_port_guid(port)), port->number);
	for (DiagNodeText which = 0; which <= DIAG_TEXT_DESCRIPTION; which++) {
		const char *name = port->node->texts[which], *host;
		gsize length;

		if (!name)
			continue;
		host = diag_description_host(name, &length);
		search_name(search, g_ascii_strdown(name, -1), port->number);
		search_name(search, g_ascii_strdown(host, length), port->number);
	}
}

static const Entry *find_entries(const DiagIgnoreList *list, const DiagFinding *finding,
				 GHashTable *used)
{
	Search search = { list, finding->rule, used };

	if (!finding->ports->len)
		search_name(&search, g_strdup(""), -1);
	for (guint i = 0; i < finding->ports->len; i++)
		search_port(&search, finding->ports->pdata[i]);
	return search.first;
}

const char *diag_ignore_list_excuse(const DiagIgnoreList *list, const DiagFinding *finding)
{
	const Entry *entry = list ? find_entries(list, finding, NULL) : NULL;

	return entry ? entry->comment : NULL;
}

static gboolean has_run(const DiagReport *report, const char *pattern)
{
	for (guint i = 0; i < report->ran->len; i++)
		if (diag_rule_matches(report->ran->pdata[i], pattern))
			return TRUE;
	return FALSE;
}

char **diag_ignore_list_unused(const DiagIgnoreList *list, const DiagReport *report)
{
	g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
	g_autoptr(GStrvBuilder) unused = g_strv_builder_new();

	for (guint i = 0; list && i < report->ignored->len; i++)
		find_entries(list, report->ignored->pdata[i], used);
	for (guint i = 0; list && report->complete && i < list->entries->len; i++) {
		const Entry *entry = list->entries->pdata[i];
		g_autofree char *text = g_strdup_printf("%s:%u: no %s finding at '%s'", list->file,
							entry->line, entry->rule, entry->node);

		if (!g_hash_table_contains(used, entry) && has_run(report, entry->rule))
			g_strv_builder_add(unused, text);
	}
	return g_strv_builder_end(unused);
}
