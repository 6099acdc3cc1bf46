/* Finds the entries of an ignore list that cover a finding. */
#include <fnmatch.h>

#include <libdiag/audit/ignore-private.h>
#include <libdiag/audit/rules.h>

typedef struct {
	const DiagIgnoreList *list;
	GHashTable
		*by_port; /* for each end port that has come up, the entries that fit its names */
	GHashTable *used; /* gets every entry that covers a finding; may be NULL */
} Search;

static Search search_make(const DiagIgnoreList *list, GHashTable *used)
{
	return (Search){ list,
			 g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
			 used };
}

static void add_chain(GPtrArray *found, const DiagIgnoreEntry *entry, const char *name)
{
	for (; entry; entry = entry->next)
		if (!strcmp(entry->node, name) || !fnmatch(entry->node, name, FNM_NOESCAPE))
			g_ptr_array_add(found, (gpointer)entry);
}

static void add_by_name(GPtrArray *found, const DiagIgnoreList *list, const char *name)
{
	gsize size = strlen(name);
	char part[DIAG_IGNORE_MAX_PART + 1];

	add_chain(found, g_hash_table_lookup(list->by_node, name), name);
	add_chain(found, g_hash_table_lookup(list->by_part, ""), name);
	for (gsize length = 1; length <= DIAG_IGNORE_MAX_PART; length++)
		for (gsize at = 0; list->part_lengths >> length & 1 && at + length <= size; at++) {
			g_strlcpy(part, name + at, length + 1);
			add_chain(found, g_hash_table_lookup(list->by_part, part), name);
		}
}

/* A finding without ports, for which `port` is NULL, has the empty name. */
static GPtrArray *find_by_names(const DiagIgnoreList *list, const DiagPort *port)
{
	g_autoptr(GPtrArray) names =
		port ? diag_node_name_forms(port->node, DIAG_NAME_SHORT) : NULL;
	GPtrArray *found = g_ptr_array_new();

	if (!port) {
		add_by_name(found, list, "");
		return found;
	}
	g_ptr_array_add(names, g_strdup_printf(DIAG_GUID_FORMAT, port->node->guid));
	g_ptr_array_add(names, g_strdup_printf(DIAG_GUID_FORMAT, diag_port_guid(port)));
	for (guint i = 0; i < names->len; i++)
		add_by_name(found, list, names->pdata[i]);
	return found;
}

static const DiagIgnoreEntry *earlier_of(const DiagIgnoreEntry *a, const DiagIgnoreEntry *b)
{
	return !a || (b && b->line < a->line) ? b : a;
}

/* The first entry in the file that covers the rule at the port, or NULL. */
static const DiagIgnoreEntry *search_port(Search *search, const DiagRule *rule,
					  const DiagPort *port)
{
	const DiagPort *end = port ? diag_port_end_port(port) : NULL;
	GPtrArray *entries = g_hash_table_lookup(search->by_port, end);
	const DiagIgnoreEntry *first = NULL;

	if (!entries) {
		entries = find_by_names(search->list, end);
		g_hash_table_insert(search->by_port, (gpointer)end, entries);
	}
	for (guint i = 0; i < entries->len; i++) {
		const DiagIgnoreEntry *entry = entries->pdata[i];

		if ((entry->port >= 0 && (!port || entry->port != port->number)) ||
		    !diag_rule_matches(rule, entry->rule))
			continue;
		if (search->used)
			g_hash_table_add(search->used, (gpointer)entry);
		first = earlier_of(first, entry);
	}
	return first;
}

static const DiagIgnoreEntry *search_finding(Search *search, DiagFinding *finding)
{
	const GPtrArray *ports = finding->ports;
	const DiagIgnoreEntry *first = ports->len ? NULL : search_port(search, finding->rule, NULL);
	gboolean of_links = diag_finding_merging(finding)->of_links;

	for (guint i = 0; i < ports->len; i++) {
		const DiagIgnoreEntry *entry = search_port(search, finding->rule, ports->pdata[i]);

		if (of_links)
			entry = earlier_of(entry,
					   search_port(search, finding->rule, ports->pdata[++i]));
		if (of_links && !entry)
			return NULL;
		first = earlier_of(first, entry);
	}
	return first;
}

void diag_ignore_list_excuse(const DiagIgnoreList *list, const GPtrArray *findings)
{
	Search search = search_make(list, NULL);

	for (guint i = 0; list && i < findings->len; i++) {
		DiagFinding *finding = findings->pdata[i];
		const DiagIgnoreEntry *entry = search_finding(&search, finding);

		finding->excuse = entry ? entry->comment : NULL;
	}
	g_hash_table_unref(search.by_port);
}

static void find_used(const DiagIgnoreList *list, const GPtrArray *findings, GHashTable *used)
{
	Search search = search_make(list, used);

	for (guint i = 0; i < findings->len; i++) {
		DiagFinding *finding = findings->pdata[i];

		search_finding(&search, finding);
		for (guint k = 0; k < finding->merged->len; k++)
			search_finding(&search, finding->merged->pdata[k]);
	}
	g_hash_table_unref(search.by_port);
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

	if (list) {
		find_used(list, report->ignored, used);
		find_used(list, report->findings, used);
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
