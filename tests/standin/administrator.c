/*
 * The modelled subnet manager's NodeRecords. OpenSM's own cannot serve, since ibsim cuts a table
 * to one MAD.
 */
#include "model.h"

enum {
	SA_STRIDE = 44,
	SA_MASK = 48,
	SA_DATA = 56,
	METHOD_GET_TABLE = 0x12,
	STATUS_NO_RECORDS = 3 << 8,
	STATUS_TOO_MANY_RECORDS = 4 << 8
};

enum {
	MATCH_DESCRIPTION = 1 << 14
};

typedef struct {
	uint8_t lid[2], reserved[2], info[40];
	char description[64];
	uint8_t padding[4];
} NodeRecord;

/* STANDIN_SA_HIDES is a glob of the nodes that it does not tell of. */
static bool is_listed(Port *end)
{
	const char *hidden = getenv("STANDIN_SA_HIDES");
	bool carries;

	if (hidden && node_matches(port_node(end), hidden))
		return false;
	fabric_lock();
	carries = !end->number || (end->peer && link_carries(end, false));
	fabric_unlock();
	return carries || (end->peer && setting("STANDIN_SA_STALE", 0));
}

static void add_record(GByteArray *table, Port *end)
{
	uint8_t node_info[SMP_SIZE], port_info[SMP_SIZE];
	NodeRecord record = { 0 };

	if (!is_listed(end) || !route_probe(end, ATTR_NODE_INFO, 0, node_info) ||
	    !route_probe(end, ATTR_PORT_INFO, end->number, port_info) ||
	    !get_be(port_info + INFO_LID, 2))
		return;
	memcpy(record.lid, port_info + INFO_LID, sizeof(record.lid));
	memcpy(record.info, node_info, sizeof(record.info));
	memcpy(record.description, port_node(end)->description, sizeof(record.description));
	g_byte_array_append(table, (const uint8_t *)&record, sizeof(record));
}

static void add_records(GByteArray *table, const char *description)
{
	for (const Node *node = fabric.nodes; node < fabric.nodes + fabric.header->n_nodes;
	     node++) {
		if (description && strncmp(description, node->description, SMP_SIZE) != 0)
			continue;
		for (unsigned number = !node->is_switch;
		     number <= (node->is_switch ? 0 : node->n_ports); number++)
			add_record(table, node_port(node, number));
	}
}

size_t administrator_nodes(G_GNUC_UNUSED const Route *route, Packet *packet, size_t size)
{
	uint8_t *mad = (uint8_t *)&packet->mad;
	const NodeRecord *query = (const NodeRecord *)(mad + SA_DATA);
	uint64_t mask = get_be(mad + SA_MASK, 8);
	bool is_table = packet->mad.method == METHOD_GET_TABLE;
	g_autoptr(GByteArray) table = g_byte_array_new();
	size_t first;

	if (!link_sm_present() || !setting("STANDIN_SA", 1) || mask & ~MATCH_DESCRIPTION)
		return sim_exchange(packet, size);
	add_records(table, mask ? query->description : NULL);
	if (!is_table && table->len != sizeof(NodeRecord)) {
		make_reply(packet, table->len ? STATUS_TOO_MANY_RECORDS : STATUS_NO_RECORDS);
		return sizeof(*packet);
	}
	make_reply(packet, 0);
	put_be(mad + SA_STRIDE, 2, table->len ? sizeof(NodeRecord) / 8 : 0);
	first = MIN(table->len, MAD_SIZE - SA_DATA);
	if (first)
		memcpy(mad + SA_DATA, table->data, first);
	if (!is_table)
		return sizeof(*packet);
	packet->mad.method = METHOD_GET_TABLE | RESPONSE_BIT;
	if (table->len > first)
		queue_set_rest(table->data + first, table->len - first);
	return UMAD_HEADER + SA_DATA + table->len;
}
