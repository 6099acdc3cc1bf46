/* Gives nodes their names and labels, and puts them in natural order. */
#include <libdiag/fabric/private.h>

static int compare_names(const DiagNode *a, const DiagNode *b)
{
	const char *a_name = diag_node_name(a), *b_name = diag_node_name(b);

	return a_name && b_name ? strverscmp(a_name, b_name) : !a_name - !b_name;
}

/* Nodes that share a name and a GUID still differ in where they are plugged in. */
static guint64 place(const DiagNode *node)
{
	DIAG_FOR_EACH_PORT(port, node)
		if (port->peer)
			return port->peer->node->guid << 8 | port->peer->number;
	return 0;
}

static int compare_numbers(guint64 a, guint64 b)
{
	return (a > b) - (a < b);
}

static int compare_nodes(gconstpointer a_slot, gconstpointer b_slot)
{
	const DiagNode *a = *(DiagNode *const *)a_slot, *b = *(DiagNode *const *)b_slot;
	int order = compare_names(a, b);

	if (!order)
		order = compare_numbers(a->guid, b->guid);
	return order ? order : compare_numbers(place(a), place(b));
}

/* Maps are written with node GUIDs, but people also paste an adapter's port GUID. */
static void apply_alias(DiagNode *node, GHashTable *aliases)
{
	const char *alias = g_hash_table_lookup(aliases, &node->guid);

	DIAG_FOR_EACH_PORT(port, node)
		if (!alias && port->guid)
			alias = g_hash_table_lookup(aliases, &port->guid);
	if (alias)
		diag_node_set_text(node, DIAG_TEXT_ALIAS, alias);
}

/* "leaf02" for "MF0;leaf02:MQM9700/U1", if that fits no other node. A director's chips share it. */
static char *short_name(const DiagNode *node, const char *name)
{
	const char *start = g_str_has_prefix(name, "MF0;") ? name + strlen("MF0;") : "";
	const char *slash = strchr(start, '/');
	g_autofree char *host = g_strndup(start, strcspn(start, ":"));
	const GPtrArray *nodes;
	DiagTarget target;

	if (!*host || !slash || strcmp(slash, "/U1") != 0 ||
	    !diag_target_parse(host, DIAG_TARGET_ANY, &target, NULL) ||
	    target.kind != DIAG_TARGET_NAME)
		return NULL;
	nodes = diag_fabric_nodes_called(node->fabric, host);
	return nodes && nodes->len == 1 && nodes->pdata[0] == node ? g_steal_pointer(&host) : NULL;
}

static char *make_label(const DiagNode *node)
{
	const char *name = diag_node_name(node);
	const DiagPort *port = diag_node_port_from(node, 0);
	guint lid = port ? diag_port_get(port, DIAG_FIELD_LID) : 0;
	guint64 guid = node->guid || !port ? node->guid : port->guid;
	g_autofree char *hops = !guid && port && port->route ? diag_route_text(port->route) : NULL;
	g_autofree char *number = NULL;

	if (name && !node->shares_name)
		return short_name(node, name);
	/* A factory's name is long, and tells nothing of which switch it is. */
	if (guid && node->type == DIAG_NODE_SWITCH && diag_node_has_factory_name(node))
		name = NULL;
	else if (diag_node_is_aggregation(node) && diag_node_has_factory_name(node))
		name = "SHARP";
	if (guid)
		number = g_strdup_printf(DIAG_GUID_FORMAT, guid);
	else if (diag_lid_is_assigned(lid))
		number = g_strdup_printf("LID %u", lid);
	else if (hops)
		number = g_strdup_printf("route %s", hops);
	if (name && number)
		return g_strdup_printf("%s (%s)", name, number);
	return g_steal_pointer(&number);
}

void diag_fabric_finish(DiagFabric *fabric, GHashTable *aliases)
{
	DiagNode **nodes = (DiagNode **)fabric->nodes->pdata;
	guint count = fabric->nodes->len;

	for (guint i = 0; aliases && i < count; i++)
		apply_alias(nodes[i], aliases);
	g_ptr_array_sort(fabric->nodes, compare_nodes);
	diag_fabric_reindex(fabric);
	for (guint i = 0; i < count; i++)
		nodes[i]->index = i;
	for (guint i = 0; i < count; i++) {
		DiagNode *node = nodes[i];
		g_autofree char *label = NULL;

		node->shares_name = (i > 0 && !compare_names(node, nodes[i - 1])) ||
				    (i + 1 < count && !compare_names(node, nodes[i + 1]));
		label = make_label(node);
		node->label = diag_fabric_keep_text(fabric, node->label, label);
	}
}
