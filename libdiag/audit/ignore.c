#include <fnmatch.h>

#include <libdiag/audit/ignore.h>
#include <libdiag/fabric/private.h>
#include <libdiag/formats/csv.h>
#include <libdiag/formats/lines.h>

typedef struct Entry {
	struct Entry *next; /* with the same node */
	char *rule, *node, *comment;
	int port; /* -1 for any */
} Entry;

struct DiagIgnoreList {
	GPtrArray *entries;
	GHashTable *by_node; /* in lower case; those with a pattern are under "*" */
};

/* Without separators, the node is the words before the port. */
static const char words_pattern[] =
	"^(\\S+)\\s+(?|\"(.*?)\"|'(.*?)'|([^#]+?))(?:\\s+(\\d+|\\*|-))?(?(3)(?:\\s+#?\\s*|$)|(?:\\s*#\\s*|$))(.*)$";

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
	g_free(list);
}

/* Rule, node, port and comment; what is left out is empty. */
static char **split_line(const char *line, const GRegex *words)
{
	const char *after_rule = line + strcspn(line, ",; \t");
	char separator = after_rule[strspn(after_rule, " ")];
	g_autoptr(GPtrArray) cells = NULL;
	g_autoptr(GMatchInfo) match = NULL;
	char **parts = g_new0(char *, 5);

	if (separator == ',' || separator == ';' ||
	    (separator == '\t' && !strstr(line, "\t\t") && strchr(after_rule + 1, '\t')))
		cells = diag_csv_split(line, separator);
	else if (strlen(line) < 2000)
		g_regex_match(words, line, 0, &match);
	for (guint i = 0; i < 4; i++) {
		if (cells && i < cells->len)
			parts[i] = g_strdup(cells->pdata[i]);
		else if (match && g_match_info_matches(match))
			parts[i] = g_match_info_fetch(match, i + 1);
		parts[i] = parts[i] ?: g_strdup("");
	}
	return parts;
}

static gboolean add_entry(DiagIgnoreList *list, char **parts, GError **error)
{
	gboolean any_port = !parts[2][strspn(parts[2], "*-")];
	DiagTarget target;
	guint64 port = 0;
	const char *key;
	Entry *entry;

	if (!*parts[0] || !*parts[1])
		return diag_fail(error, DIAG_ERROR_FORMAT,
				 "expected a rule, a node or *, a port or *, and a comment");
	if (!diag_rule_pattern_check(parts[0], error) ||
	    (!any_port && !diag_number_parse(parts[2], "port", 0, DIAG_MAX_PORT, &port, error)))
		return FALSE;
	entry = g_new0(Entry, 1);
	entry->rule = g_strdup(parts[0]);
	entry->comment = g_strdup(parts[3]);
	entry->port = any_port ? -1 : (int)port;
	if (diag_target_parse(parts[1], DIAG_TARGET_ANY, &target, NULL) && target.guid)
		entry->node = g_strdup_printf(DIAG_GUID_FORMAT, target.guid);
	else
		entry->node = g_ascii_strdown(parts[1], -1);
	key = strpbrk(entry->node, "*?[") ? "*" : entry->node;
	entry->next = g_hash_table_lookup(list->by_node, key);
	g_hash_table_insert(list->by_node, (gpointer)key, entry);
	g_ptr_array_add(list->entries, entry);
	return TRUE;
}

DiagIgnoreList *diag_ignore_list_read(const char *path, GError **error)
{
	g_autoptr(GRegex) words = g_regex_new(words_pattern, G_REGEX_RAW, 0, NULL);
	g_autoptr(DiagIgnoreList) list = g_new0(DiagIgnoreList, 1);
	g_auto(DiagLines) lines = { 0 };
	const char *line;

	list->entries = g_ptr_array_new_with_free_func(free_entry);
	list->by_node = g_hash_table_new(g_str_hash, g_str_equal);
	if (!diag_lines_open(&lines, path, error))
		return NULL;
	while ((line = diag_lines_next(&lines))) {
		g_auto(GStrv) parts = split_line(line, words);

		if (*line == '#' || !line[strspn(line, ",;\" \t")] ||
		    g_str_has_prefix(line, "sep=") || !g_ascii_strcasecmp(parts[0], "rule"))
			continue;
		if (!add_entry(list, parts, error)) {
			diag_lines_locate(&lines, error);
			return NULL;
		}
	}
	return g_steal_pointer(&list);
}

/* Takes `name`. */
static const Entry *find_entry(const DiagIgnoreList *list, const DiagRule *rule, char *name,
			       int port)
{
	g_autofree char *owned = name;
	const Entry *chains[] = { g_hash_table_lookup(list->by_node, owned),
				  g_hash_table_lookup(list->by_node, "*") };

	for (guint i = 0; i < G_N_ELEMENTS(chains); i++)
		for (const Entry *entry = chains[i]; entry; entry = entry->next)
			if ((entry->port < 0 || entry->port == port) &&
			    diag_rule_matches(rule, entry->rule) &&
			    (!strcmp(entry->node, owned) ||
			     !fnmatch(entry->node, owned, FNM_NOESCAPE)))
				return entry;
	return NULL;
}

static const Entry *find_for_port(const DiagIgnoreList *list, const DiagRule *rule,
				  const DiagPort *port)
{
	const Entry *entry =
		find_entry(list, rule, g_strdup_printf(DIAG_GUID_FORMAT, port->node->guid), port->number) ?:
			find_entry(list, rule,
				   g_strdup_printf(DIAG_GUID_FORMAT, diag_port_guid(port)),
				   port->number);

	for (DiagNodeText which = 0; !entry && which <= DIAG_TEXT_DESCRIPTION; which++) {
		const char *name = port->node->texts[which], *host;
		gsize length;

		if (!name)
			continue;
		host = diag_description_host(name, &length);
		entry = find_entry(list, rule, g_ascii_strdown(name, -1), port->number) ?:
				find_entry(list, rule, g_ascii_strdown(host, length), port->number);
	}
	return entry;
}

const char *diag_ignore_list_excuse(const DiagIgnoreList *list, const DiagFinding *finding)
{
	const Entry *entry = list && !finding->ports->len ?
				     find_entry(list, finding->rule, g_strdup(""), -1) :
				     NULL;

	for (guint i = 0; list && !entry && i < finding->ports->len; i++)
		entry = find_for_port(list, finding->rule, finding->ports->pdata[i]);
	return entry ? entry->comment : NULL;
}
