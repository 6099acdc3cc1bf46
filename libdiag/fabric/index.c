#include <libdiag/fabric/private.h>

static GHashTable *table_new(GHashFunc hash, GEqualFunc equal, GDestroyNotify free_key)
{
	return g_hash_table_new_full(hash, equal, free_key, (GDestroyNotify)g_ptr_array_unref);
}

/* Returns whether the table has taken `key`. */
static gboolean enter(GHashTable *table, gconstpointer key, gpointer item)
{
	GPtrArray *items = g_hash_table_lookup(table, key);
	gboolean is_new = !items;

	if (is_new) {
		items = g_ptr_array_sized_new(1);
		g_hash_table_insert(table, (gpointer)key, items);
	}
	if (is_new || items->pdata[items->len - 1] != item)
		g_ptr_array_add(items, item);
	return is_new;
}

static GHashTable *index_names(const DiagFabric *fabric, DiagNameForm kind)
{
	GHashTable *table = table_new(g_str_hash, g_str_equal, g_free);

	DIAG_FOR_EACH_NODE(node, fabric) {
		g_autoptr(GPtrArray) forms = diag_node_name_forms(node, kind);

		for (guint i = 0; i < forms->len; i++)
			if (enter(table, forms->pdata[i], node))
				forms->pdata[i] = NULL;
	}
	return table;
}

const GPtrArray *diag_fabric_nodes_called(const DiagFabric *fabric, const char *name)
{
	GHashTable **by_name = fabric->index->by_name;
	const GPtrArray *nodes = NULL;

	for (DiagNameForm kind = 0; kind < DIAG_N_NAME_FORMS && !nodes; kind++) {
		g_autofree char *key = diag_name_key(name, kind);

		by_name[kind] = by_name[kind] ?: index_names(fabric, kind);
		nodes = g_hash_table_lookup(by_name[kind], key);
	}
	return nodes;
}

static GHashTable *index_guids(const DiagFabric *fabric)
{
	GHashTable *table = table_new(diag_guid_hash, g_int64_equal, NULL);

	DIAG_FOR_EACH_NODE(node, fabric) {
		if (node->guid)
			enter(table, &node->guid, node);
		DIAG_FOR_EACH_PORT(port, node)
			if (port->guid)
				enter(table, &port->guid, node);
	}
	return table;
}

const GPtrArray *diag_fabric_guid_owners(const DiagFabric *fabric, guint64 guid)
{
	fabric->index->by_guid = fabric->index->by_guid ?: index_guids(fabric);
	return g_hash_table_lookup(fabric->index->by_guid, &guid);
}

DiagNode *diag_fabric_guid_owner(const DiagFabric *fabric, guint64 guid)
{
	const GPtrArray *nodes = diag_fabric_guid_owners(fabric, guid);

	return nodes && nodes->len == 1 ? nodes->pdata[0] : NULL;
}

static GHashTable *index_lids(const DiagFabric *fabric)
{
	GHashTable *table = table_new(NULL, NULL, NULL);

	DIAG_FOR_EACH_NODE(node, fabric)
		DIAG_FOR_EACH_PORT(port, node)
			for (guint lid = diag_port_get(port, DIAG_FIELD_LID);
			     !diag_port_is_external(port) && diag_port_owns_lid(port, lid); lid++)
				enter(table, GUINT_TO_POINTER(lid), port);
	return table;
}

const GPtrArray *diag_fabric_lid_owners(const DiagFabric *fabric, guint lid)
{
	fabric->index->by_lid = fabric->index->by_lid ?: index_lids(fabric);
	return g_hash_table_lookup(fabric->index->by_lid, GUINT_TO_POINTER(lid));
}

static GHashTable *index_hosts(const DiagFabric *fabric)
{
	GHashTable *table = table_new(g_str_hash, g_str_equal, NULL);

	DIAG_FOR_EACH_NODE(node, fabric)
		if (diag_node_host(node))
			enter(table, diag_node_host(node), node);
	return table;
}

const GPtrArray *diag_fabric_host_adapters(const DiagFabric *fabric, const char *host)
{
	fabric->index->by_host = fabric->index->by_host ?: index_hosts(fabric);
	return g_hash_table_lookup(fabric->index->by_host, host);
}

static void enter_host_name(GHashTable *table, const char *name, const char *ends, DiagNode *node)
{
	char *key = g_ascii_strdown(name, (gssize)strcspn(name, ends));

	if (!enter(table, key, node))
		g_free(key);
}

static GHashTable *index_host_names(const DiagFabric *fabric)
{
	GHashTable *table = table_new(g_str_hash, g_str_equal, g_free);

	DIAG_FOR_EACH_NODE(node, fabric) {
		const char *names[] = { diag_node_host(node), node->texts[DIAG_TEXT_ALIAS] };

		if (!diag_node_is_host_adapter(node))
			continue;
		for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
			if (!names[i])
				continue;
			enter_host_name(table, names[i], " \t", node);
			enter_host_name(table, names[i], " \t.", node);
		}
	}
	return table;
}

const GPtrArray *diag_fabric_adapters_called(const DiagFabric *fabric, const char *host)
{
	g_autofree char *key = diag_name_fold(host);
	DiagIndex *index = fabric->index;
	const GPtrArray *adapters;

	index->by_host_name = index->by_host_name ?: index_host_names(fabric);
	adapters = g_hash_table_lookup(index->by_host_name, key);
	if (adapters || !strchr(key, '.') || strchr(key, ' '))
		return adapters;
	/* rdma-ndd leaves the domain out. A host that has one, and another, is not meant. */
	*strchr(key, '.') = '\0';
	adapters = g_hash_table_lookup(index->by_host_name, key);
	for (guint i = 0; adapters && i < adapters->len; i++)
		if (strchr(diag_node_host(adapters->pdata[i]) ?: "", '.'))
			return NULL;
	return adapters;
}

void diag_fabric_forget_index(DiagFabric *fabric)
{
	DiagIndex *index = fabric->index;

	for (DiagNameForm kind = 0; kind < DIAG_N_NAME_FORMS; kind++)
		g_clear_pointer(&index->by_name[kind], g_hash_table_unref);
	g_clear_pointer(&index->by_guid, g_hash_table_unref);
	g_clear_pointer(&index->by_lid, g_hash_table_unref);
	g_clear_pointer(&index->by_host, g_hash_table_unref);
	g_clear_pointer(&index->by_host_name, g_hash_table_unref);
}

const DiagPort *diag_port_lid_rival(const DiagPort *end)
{
	const GPtrArray *owners =
		diag_fabric_lid_owners(end->node->fabric, diag_port_get(end, DIAG_FIELD_LID));

	for (guint i = 0; owners && i < owners->len; i++) {
		const DiagPort *other = owners->pdata[i];

		if (other != end && !diag_port_is_down(other) &&
		    (other->node != end->node || other->guid != end->guid))
			return other;
	}
	return NULL;
}
