#include <libdiag/fabric/private.h>

DiagFabric *diag_fabric_new(void)
{
	DiagFabric *fabric = g_new0(DiagFabric, 1);

	fabric->nodes = g_ptr_array_new_with_free_func((GDestroyNotify)diag_node_free);
	fabric->by_guid = g_hash_table_new(diag_guid_hash, g_int64_equal);
	fabric->index = g_new0(DiagIndex, 1);
	fabric->noted = g_array_new(FALSE, FALSE, sizeof(DiagMissing));
	fabric->source_notes = g_array_new(FALSE, FALSE, sizeof(DiagSourceNote));
	fabric->remarks = g_array_new(FALSE, FALSE, sizeof(DiagRemark));
	fabric->strings = g_string_chunk_new(4096);
	return fabric;
}

void diag_fabric_free(DiagFabric *fabric)
{
	if (!fabric)
		return;
	diag_fabric_forget_index(fabric);
	g_free(fabric->index);
	g_hash_table_unref(fabric->by_guid);
	g_ptr_array_unref(fabric->nodes);
	g_array_unref(fabric->noted);
	g_array_unref(fabric->source_notes);
	g_array_unref(fabric->remarks);
	g_string_chunk_free(fabric->strings);
	g_free(fabric->source);
	g_free(fabric);
}

/* GLib's own hash of 64 bits drops the top half, where some vendors' GUIDs differ. */
guint diag_guid_hash(gconstpointer guid)
{
	return (*(const guint64 *)guid * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15)) >> 32;
}

const char *diag_fabric_keep_text(DiagFabric *fabric, const char *old, const char *text)
{
	if (!g_strcmp0(old, text))
		return old;
	return text ? g_string_chunk_insert(fabric->strings, text) : NULL;
}

DiagNode *diag_fabric_lookup(const DiagFabric *fabric, guint64 guid)
{
	return g_hash_table_lookup(fabric->by_guid, &guid);
}

static void index_node(DiagFabric *fabric, DiagNode *node)
{
	DiagNode *first = diag_fabric_lookup(fabric, node->guid);

	node->twin = first ? first->twin : NULL;
	if (first)
		first->twin = node;
	else
		g_hash_table_insert(fabric->by_guid, &node->guid, node);
}

void diag_fabric_reindex(DiagFabric *fabric)
{
	diag_fabric_forget_index(fabric);
	g_hash_table_remove_all(fabric->by_guid);
	for (guint i = 0; i < fabric->nodes->len; i++)
		index_node(fabric, fabric->nodes->pdata[i]);
}

DiagNode *diag_fabric_add_node(DiagFabric *fabric, guint64 guid, DiagNodeType type)
{
	DiagNode *node = g_new0(DiagNode, 1);

	node->fabric = fabric;
	node->guid = guid;
	node->index = fabric->nodes->len;
	g_ptr_array_add(fabric->nodes, node);
	index_node(fabric, node);
	diag_fabric_forget_index(fabric);
	diag_node_set_type(node, type);
	return node;
}

DiagNode *diag_fabric_node(const DiagFabric *fabric, guint index)
{
	return index < fabric->nodes->len ? fabric->nodes->pdata[index] : NULL;
}

const char *diag_fabric_source(const DiagFabric *fabric)
{
	return fabric->source;
}

gint64 diag_fabric_time(const DiagFabric *fabric)
{
	return fabric->time;
}

gboolean diag_fabric_shows_disabled(const DiagFabric *fabric)
{
	gboolean any_state = FALSE, any_down = FALSE, any_untold = FALSE;

	DIAG_FOR_EACH_NODE(node, fabric) {
		guint n_told = 0;

		DIAG_FOR_EACH_PORT(port, node) {
			gboolean has_state = diag_port_has(port, DIAG_FIELD_PHYS_STATE);

			any_state |= has_state;
			any_down |= has_state && diag_port_is_down(port);
			n_told += port->number && (has_state || port->peer);
		}
		any_untold |= node->type == DIAG_NODE_SWITCH &&
			      n_told < diag_node_get(node, DIAG_FIELD_NUM_PORTS);
	}
	return any_state && (any_down || !any_untold);
}

gboolean diag_port_is_first_end(const DiagPort *port)
{
	const DiagNode *near = port->node, *far = port->peer->node;

	if ((near->type == DIAG_NODE_SWITCH) != (far->type == DIAG_NODE_SWITCH))
		return near->type == DIAG_NODE_SWITCH;
	if (near->unrecorded != far->unrecorded)
		return far->unrecorded;
	return near == far ? port->number <= port->peer->number : near->index < far->index;
}

GPtrArray *diag_fabric_links(const DiagFabric *fabric)
{
	GPtrArray *links = g_ptr_array_new();

	DIAG_FOR_EACH_NODE(node, fabric)
		DIAG_FOR_EACH_PORT(port, node)
			if (port->peer && diag_port_is_first_end(port))
				g_ptr_array_add(links, port);
	return links;
}

/* The device for management is the one of a pair that takes SMPs. Without masks, its name tells. */
static gboolean shows_planes(const DiagPort *port, GHashTable *split)
{
	const char *device = port->node->texts[DIAG_TEXT_DEVICE];

	if (device && !diag_port_has(port, DIAG_FIELD_CAP_MASK))
		return g_str_has_prefix(device, "smi");
	return device && g_hash_table_contains(split, &port->guid) &&
	       !diag_port_has_capability(port, DIAG_CAP_SM_DISABLED);
}

GPtrArray *diag_fabric_infiniband_ports(const DiagFabric *fabric)
{
	g_autoptr(GHashTable) split = g_hash_table_new(diag_guid_hash, g_int64_equal);
	GPtrArray *ports = g_ptr_array_new();

	DIAG_FOR_EACH_NODE(node, fabric)
		DIAG_FOR_EACH_PORT(port, node)
			if (node->texts[DIAG_TEXT_DEVICE] && port->guid &&
			    diag_port_has_capability(port, DIAG_CAP_SM_DISABLED))
				g_hash_table_add(split, &port->guid);
	DIAG_FOR_EACH_NODE(node, fabric)
		DIAG_FOR_EACH_PORT(port, node)
			if (port->number && port->link_layer == DIAG_LAYER_INFINIBAND &&
			    !shows_planes(port, split))
				g_ptr_array_add(ports, port);
	return ports;
}

static void add_count(GString *text, guint count, const char *noun)
{
	g_autofree char *words = diag_text_count(count, noun);

	if (count)
		diag_text_add(text, ", ", "%s", words);
}

char *diag_fabric_summary(const DiagFabric *fabric)
{
	guint n_nodes[DIAG_NODE_ROUTER + 1] = { 0 }, n_aggregation = 0, n_links = 0;
	GString *text = g_string_new(NULL);

	DIAG_FOR_EACH_NODE(node, fabric) {
		n_nodes[node->type] += !node->unrecorded;
		n_aggregation += !node->unrecorded && diag_node_is_aggregation(node);
		DIAG_FOR_EACH_PORT(port, node)
			n_links += port->peer && diag_port_is_first_end(port);
	}
	add_count(text, n_nodes[DIAG_NODE_SWITCH], "switch");
	add_count(text, n_nodes[DIAG_NODE_CA], "adapter");
	if (n_aggregation)
		g_string_append_printf(text, " (%u for SHARP)", n_aggregation);
	add_count(text, n_nodes[DIAG_NODE_ROUTER], "router");
	add_count(text, n_nodes[DIAG_NODE_UNKNOWN], "node");
	add_count(text, n_links, "link");
	return g_string_free(text, FALSE);
}
