/* The id.* rules: what must be unique. */
#include <libdiag/audit/rules.h>

enum {
	MAX_PLACES_SHOWN = 4
};

/*
 * A port that shows where the node is plugged in. Adapters listed without links are left out:
 * virtual functions share GUIDs and LIDs, and a ticket may hold hosts of several fabrics.
 */
static const DiagPort *anchor_of(const DiagPort *end)
{
	if (end->node->unrecorded || diag_port_is_external(end))
		return NULL;
	DIAG_FOR_EACH_PORT(port, end->node)
		if (port->peer && diag_port_end_port(port) == end)
			return port;
	return NULL;
}

static char *places_of(const GPtrArray *ports)
{
	GString *text = g_string_new(NULL);

	for (guint i = 0; i < MIN(ports->len, MAX_PLACES_SHOWN); i++) {
		const DiagPort *port = ports->pdata[i];
		g_autofree char *place = diag_port_label(port->peer);

		diag_text_add(text, i + 1 == ports->len ? " and " : ", ", "%s at %s",
			      diag_node_name(port->node) ?: diag_node_label(port->node), place);
	}
	if (ports->len > MAX_PLACES_SHOWN)
		g_string_append_printf(text, " and %u more", ports->len - MAX_PLACES_SHOWN);
	return g_string_free(text, FALSE);
}

/* Groups of ports by a number, in the order in which the numbers came up. */
typedef struct {
	GHashTable *by_number;
	GPtrArray *all;
} Groups;

typedef struct {
	guint64 number;
	GPtrArray *ports;
} Group;

static void free_group(gpointer group)
{
	g_ptr_array_unref(((Group *)group)->ports);
	g_free(group);
}

static Groups groups_make(void)
{
	return (Groups){ g_hash_table_new(diag_guid_hash, g_int64_equal),
			 g_ptr_array_new_with_free_func(free_group) };
}

static void groups_add(Groups *groups, guint64 number, const DiagPort *port)
{
	Group *group = g_hash_table_lookup(groups->by_number, &number);
	const DiagPort *last = group ? group->ports->pdata[group->ports->len - 1] : NULL;

	if (!group) {
		group = g_memdup2(&(Group){ number, g_ptr_array_new() }, sizeof(Group));
		g_hash_table_insert(groups->by_number, &group->number, group);
		g_ptr_array_add(groups->all, group);
	}
	if (!last || last->node != port->node)
		g_ptr_array_add(group->ports, (gpointer)port);
}

static gboolean share_node_guid(const GPtrArray *ports)
{
	guint64 first = ((const DiagPort *)ports->pdata[0])->node->guid;

	for (guint i = 1; i < ports->len; i++)
		if (((const DiagPort *)ports->pdata[i])->node->guid != first)
			return FALSE;
	return first != 0;
}

/* Nodes with one GUID are one fault, whatever else they then have in common. Frees the groups. */
static gboolean report_groups(DiagAudit *audit, Groups *groups, gboolean lids, const char *advice)
{
	gboolean judged = groups->all->len > 0;

	for (guint i = 0; i < groups->all->len; i++) {
		const Group *group = groups->all->pdata[i];
		g_autofree char *places = NULL;
		DiagFinding *finding;

		if (group->ports->len < 2 ||
		    (share_node_guid(group->ports) &&
		     (lids || group->number != ((DiagPort *)group->ports->pdata[0])->node->guid)))
			continue;
		places = places_of(group->ports);
		if (lids)
			finding = diag_audit_add(audit, NULL, "LID %u belongs to %s",
						 (guint)group->number, places);
		else
			finding = diag_audit_add(audit, NULL,
						 "GUID " DIAG_GUID_FORMAT " belongs to %s",
						 group->number, places);
		g_ptr_array_extend(finding->ports, group->ports, NULL, NULL);
		finding->advice = g_strdup(advice);
	}
	g_hash_table_unref(groups->by_number);
	g_ptr_array_unref(groups->all);
	return judged;
}

gboolean diag_check_duplicate_guid(DiagAudit *audit)
{
	Groups groups = groups_make();

	DIAG_FOR_EACH_NODE(node, audit->fabric) {
		DIAG_FOR_EACH_PORT(port, node) {
			const DiagPort *anchor = anchor_of(port);

			if (anchor && node->guid)
				groups_add(&groups, node->guid, anchor);
			if (anchor && port->guid)
				groups_add(&groups, port->guid, anchor);
		}
	}
	return report_groups(audit, &groups, FALSE,
			     "unplug all but one, and give the others GUIDs of their own");
}

/* A range that overlaps an earlier one joins the group of that one's first LID. */
gboolean diag_check_duplicate_lid(DiagAudit *audit)
{
	g_autofree guint16 *group_of = g_new0(guint16, DIAG_MAX_LID + 1);
	Groups groups = groups_make();

	DIAG_FOR_EACH_NODE(node, audit->fabric) {
		DIAG_FOR_EACH_PORT(port, node) {
			guint base = diag_port_get(port, DIAG_FIELD_LID), group = base, end = base;
			const DiagPort *anchor = anchor_of(port);

			for (; anchor && end <= DIAG_MAX_LID && diag_port_owns_lid(port, end);
			     end++)
				group = group_of[end] ?: group;
			for (guint lid = base; lid < end; lid++)
				group_of[lid] = group;
			if (end > base)
				groups_add(&groups, group, anchor);
		}
	}
	return report_groups(
		audit, &groups, TRUE,
		"have the subnet manager assign LIDs afresh (opensm -r), and check that only one is master");
}

static gboolean is_described(const DiagNode *node)
{
	return !node->texts[DIAG_TEXT_ALIAS] && !node->texts[DIAG_TEXT_DEVICE] &&
	       node->texts[DIAG_TEXT_DESCRIPTION] && !diag_node_is_aggregation(node) &&
	       diag_node_port_from(node, 0);
}

/* Nodes are in the order of their names, so those that share one are neighbours. */
gboolean diag_check_description(DiagAudit *audit)
{
	gboolean judged = FALSE;

	for (const DiagNode *node = diag_fabric_node(audit->fabric, 0), *next; node; node = next) {
		g_autoptr(GPtrArray) ports = g_ptr_array_new();
		g_autofree char *count = NULL;
		DiagFinding *finding;

		for (next = node; next && !g_strcmp0(diag_node_name(next), diag_node_name(node));
		     next = diag_node_next(next))
			if (is_described(next))
				g_ptr_array_add(ports, diag_node_port_from(next, 0));
		judged |= ports->len > 0 || node->texts[DIAG_TEXT_ALIAS];
		if (!ports->len || (!diag_node_has_factory_name(node) &&
				    (ports->len < 2 || share_node_guid(ports))))
			continue;
		count = diag_text_count(ports->len, "node");
		finding = diag_audit_add(audit, NULL, "'%s' is the %s of %s", diag_node_name(node),
					 diag_node_has_factory_name(node) ? "factory description" :
									    "description",
					 count);
		g_ptr_array_extend(finding->ports, ports, NULL, NULL);
		finding->advice = g_strdup(
			"give each a name: rdma-ndd does it on hosts, and --node-name-map for any node");
	}
	return judged;
}
