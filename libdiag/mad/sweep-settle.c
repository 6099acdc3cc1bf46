/*
 * Claims that the other side did not confirm. There are three causes: the other side was silent,
 * a cable moved during the sweep, or two nodes share a GUID. Everything involved is asked a
 * second time before the last is believed.
 */
#include <libdiag/mad/sweep.h>

static DiagNode *claimed_node(const DiagSweep *sweep, const DiagClaim *claim)
{
	return diag_fabric_lookup(sweep->fabric,
				  diag_record_get(claim->info, DIAG_FIELD_NODE_GUID));
}

/* A port that could not say what it leads to does not contradict the claim. */
static gboolean accept_one_sided(DiagSweep *sweep, DiagPort *from, const DiagClaim *claim)
{
	for (DiagNode *node = claimed_node(sweep, claim); node; node = node->twin) {
		DiagPort *port = diag_sweep_candidate(node, claim->info);

		if (port && !port->peer && !diag_port_is_down(port) &&
		    !g_hash_table_contains(sweep->claims, port)) {
			diag_sweep_link(sweep, from, port);
			return TRUE;
		}
	}
	return FALSE;
}

static void on_identity(const DiagRequest *request, const DiagReply *reply)
{
	g_autoptr(DiagRecord) info = diag_node_info_new(reply);
	DiagSweep *sweep = request->owner;
	DiagPort *port = request->subject;

	if (reply->outcome == DIAG_REPLY_CANCELLED)
		return;
	if (!info || diag_record_get(info, DIAG_FIELD_NODE_GUID) != port->node->guid) {
		g_hash_table_add(sweep->strayed, port->node);
		return;
	}
	diag_sweep_read(sweep, port, DIAG_ATTR_PORT_INFO, reply->route);
	if (port->peer)
		diag_sweep_probe(sweep, port, reply->route);
}

/* Checks that the route still leads to the port's node, and then looks at the port again. */
static void recheck(DiagSweep *sweep, DiagPort *port)
{
	if (port && !diag_port_is_external(port) && port != sweep->fabric->origin)
		port = port->peer;
	if (port)
		diag_sweep_ask(sweep, port, DIAG_ATTR_NODE_INFO, diag_port_route(port),
			       on_identity);
}

static gboolean involves_stray(const DiagSweep *sweep, const DiagPort *from, const DiagClaim *claim)
{
	for (DiagNode *node = claimed_node(sweep, claim); node; node = node->twin)
		if (g_hash_table_contains(sweep->strayed, node))
			return TRUE;
	return g_hash_table_contains(sweep->strayed, from->node);
}

/* An adapter whose old link has gone has moved: the new probe can take its port now. */
static gboolean has_moved(const DiagSweep *sweep, const DiagClaim *claim)
{
	for (DiagNode *node = claimed_node(sweep, claim); node; node = node->twin) {
		DiagPort *port = diag_sweep_candidate(node, claim->info);

		if (port && !port->peer && node->type != DIAG_NODE_SWITCH)
			return TRUE;
	}
	return FALSE;
}

static void add_twin(DiagSweep *sweep, DiagPort *from, DiagClaim *claim)
{
	DiagRoute route = *diag_port_route(from);

	diag_route_extend(&route, from->number);
	diag_sweep_add_node(sweep, from, g_steal_pointer(&claim->info), &route);
}

/* `split` holds the switches given a twin in this round; their other claims may be the twin's. */
static void settle(DiagSweep *sweep, DiagPort *from, DiagClaim *claim, GHashTable *split)
{
	DiagNode *claimed = claimed_node(sweep, claim);

	if (g_hash_table_contains(split, claimed))
		return;
	if (has_moved(sweep, claim)) {
		g_hash_table_remove(sweep->claims, from);
		diag_sweep_probe(sweep, from, diag_port_route(from));
	} else if (accept_one_sided(sweep, from, claim)) {
		return;
	} else if (!claim->rechecked) {
		claim->rechecked = TRUE;
		recheck(sweep, from);
		for (DiagNode *node = claimed; node; node = node->twin)
			recheck(sweep, diag_sweep_candidate(node, claim->info));
	} else if (involves_stray(sweep, from, claim)) {
		diag_sweep_note_change(sweep, from);
		g_hash_table_remove(sweep->claims, from);
	} else {
		if (diag_record_get(claim->info, DIAG_FIELD_NODE_TYPE) == DIAG_NODE_SWITCH)
			g_hash_table_add(split, claimed);
		add_twin(sweep, from, claim);
	}
}

gboolean diag_sweep_settle(DiagSweep *sweep)
{
	g_autoptr(GHashTable) split = g_hash_table_new(NULL, NULL);
	guint n_nodes = sweep->fabric->nodes->len;

	if (!g_hash_table_size(sweep->claims))
		return FALSE;
	for (guint i = 0; i < n_nodes; i++) {
		DIAG_FOR_EACH_PORT(port, diag_fabric_node(sweep->fabric, i)) {
			DiagClaim *claim = g_hash_table_lookup(sweep->claims, port);

			if (claim)
				settle(sweep, port, claim, split);
		}
	}
	return TRUE;
}
