/* Finds the entries of an ignore list that cover a finding. */
#include <fnmatch.h>

#include <libdiag/audit/ignore-private.h>
#include <libdiag/audit/rules.h>

typedef struct {
	const DiagIgnoreList *list;
	const DiagRule *rule;
	GHashTable *used;	      /* gets every entry that fits; may be NULL */
	const DiagIgnoreEntry *first; /* in the file, of those that fit */
} Search;

static void search_chain(Search *search, const char *key, const char *name, int port)
{
	for (const DiagIgnoreEntry *entry = g_hash_table_lookup(search->list->by_node, key); entry;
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

static void search_name(Search *search, const char *name, int port)
{
	search_chain(search, name, name, port);
	search_chain(search, "*", name, port);
}

static void search_port(Search *search, const DiagPort *port)
{
	g_autoptr(GPtrArray) names = diag_node_name_forms(port->node, DIAG_NAME_SHORT);

	g_ptr_array_add(names, g_strdup_printf(DIAG_GUID_FORMAT, port->node->guid));
	g_ptr_array_add(names, g_strdup_printf(DIAG_GUID_FORMAT, diag_port_guid(port)));
	for (guint i = 0; i < names->len; i++)
		search_name(search, names->pdata[i], port->number);
}

static const DiagIgnoreEntry *find_entries(const DiagIgnoreList *list, const DiagFinding *finding,
					   GHashTable *used)
{
	Search search = { list, finding->rule, used };

	if (!finding->ports->len)
		search_name(&search, "", -1);
	for (guint i = 0; i < finding->ports->len; i++)
		search_port(&search, finding->ports->pdata[i]);
	return search.first;
}

const char *diag_ignore_list_excuse(const DiagIgnoreList *list, const DiagFinding *finding)
{
	const DiagIgnoreEntry *entry = list ? find_entries(list, finding, NULL) : NULL;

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

	for (guint i = 0; list && i < report->ignored->len; i++) {
		const DiagFinding *finding = report->ignored->pdata[i];

		find_entries(list, finding, used);
		for (guint k = 0; k < finding->merged->len; k++)
			find_entries(list, finding->merged->pdata[k], used);
	}
	for (guint i = 0; list && report->complete && i < list->entries->len; i++) {
		const DiagIgnoreEntry *entry = list->entries->pdata[i];
		g_autofree char *text = g_strdup_printf("%s:%u: no %s finding at '%s'", list->file,
							entry->line, entry->rule, entry->node);

		if (!g_hash_table_contains(used, entry) && has_run(report, entry->rule))
			g_strv_builder_add(unused, text);
	}
	return g_strv_builder_end(unused);
}
