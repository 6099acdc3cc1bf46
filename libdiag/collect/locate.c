/*
 * Finds a directed route without a sweep. Everything travels by directed route where it can:
 * XDR fabrics may drop LID-routed SMPs, and a change of LID or routing leaves such a route alone.
 */
#include <infiniband/mad.h>

#include <libdiag/collect/collect.h>

enum {
	LIDS_IN_BLOCK = 64,
	NO_PORT = 255
};

/* PathRecord: the fields to match, and where they lie in bytes. */
enum {
	MATCH_DGID_SGID_NUMB_PATH = 1 << 2 | 1 << 3 | 1 << 12,
	PATH_DGID = 8,
	PATH_SGID = 24,
	PATH_DLID = 40,
	PATH_NUMB_PATH = 49,
};

/* The port that a node sends the LID out by; 0 if the LID is its own or it is an adapter. */
static gboolean next_hop(DiagEngine *engine, const DiagRoute *route, guint lid, guint *port,
			 GError **error)
{
	DiagRequest request = { .attr_id = IB_ATTR_LINEARFORWTBL, .modifier = lid / LIDS_IN_BLOCK };
	g_autoptr(DiagRecord) info = diag_read_node_info(engine, route, error);
	guint8 table[DIAG_MAD_SIZE] = { 0 };

	*port = 0;
	if (!info)
		return FALSE;
	if (diag_record_get(info, DIAG_FIELD_NODE_TYPE) != DIAG_NODE_SWITCH) {
		if (!route->n_hops)
			*port = diag_record_get(info, DIAG_FIELD_ENTRY_PORT);
		return TRUE;
	}
	if (diag_engine_call(engine, request, route, NULL, table, error).outcome != DIAG_REPLY_OK)
		return FALSE;
	*port = table[lid % LIDS_IN_BLOCK];
	return *port != NO_PORT ||
	       diag_fail(error, DIAG_ERROR_NOT_FOUND, "LID %u has no route", lid);
}

gboolean diag_locate_lid(DiagEngine *engine, guint lid, DiagRoute *route, GError **error)
{
	guint port;

	*route = (DiagRoute){ 0 };
	while (next_hop(engine, route, lid, &port, error)) {
		if (!port)
			return TRUE;
		if (!diag_route_extend(route, port))
			return diag_fail(error, DIAG_ERROR_NOT_FOUND, "the route to LID %u loops",
					 lid);
	}
	return FALSE;
}

static void put_gid(guint8 *record, guint offset, guint64 prefix, guint64 guid)
{
	diag_bits_set(record, offset * 8, 64, prefix);
	diag_bits_set(record, offset * 8 + 64, 64, guid);
}

guint diag_locate_guid(DiagEngine *engine, const DiagPort *local, guint sm_lid, guint64 guid)
{
	DiagRequest request = { .service = DIAG_SERVICE_SA,
				.attr_id = IB_SA_ATTR_PATHRECORD,
				.second_opinion = TRUE };
	guint64 prefix = diag_port_get(local, DIAG_FIELD_GID_PREFIX);
	guint8 record[DIAG_MAD_SIZE] = { [PATH_NUMB_PATH] = 1 };
	DiagRoute route = { .lid = sm_lid };
	g_autoptr(GBytes) query = NULL;

	put_gid(record, PATH_DGID, prefix, guid);
	put_gid(record, PATH_SGID, prefix, local->guid);
	query = g_bytes_new(record, IB_SA_PR_RECSZ);
	request.sa_components = MATCH_DGID_SGID_NUMB_PATH;
	if (diag_engine_call(engine, request, &route, query, record, NULL).outcome != DIAG_REPLY_OK)
		return 0;
	return diag_bits_get(record, PATH_DLID * 8, 16);
}
