/*
 * Agents whose answers cannot all be true. Believed, they make one node look like many, and the
 * fabric behind each copy like a new one, without end. So a port is probed only a few times, and a
 * second switch of a GUID must have other neighbours than the first.
 */
#include <libdiag/collect/sweep.h>

enum {
	MAX_SIGHTINGS = 4,
	MAX_WITNESSES = 8,
	/* Real fabrics have cycles. Switches that make up GUIDs look like a tree that never ends.
	 */
	MAX_UNBRANCHED = 64,
	FEW_TWINS = 16,
};

typedef struct {
	guint64 guid; /* the last that was met */
	guint count;
} Sighting;

void diag_sweep_doubt(DiagSweep *sweep, DiagNode *node, DiagDoubt doubt)
{
	if (!g_hash_table_contains(sweep->doubts, node))
		g_hash_table_insert(sweep->doubts, node, GINT_TO_POINTER(doubt));
}

gboolean diag_sweep_doubts_entry(const DiagSweep *sweep, const DiagNode *node)
{
	return GPOINTER_TO_INT(g_hash_table_lookup(sweep->doubts, node)) == DIAG_DOUBT_ENTRY_PORT;
}

static void on_fickle_name(const DiagRequest *request, const DiagReply *reply)
{
	g_autofree char *label = diag_port_label(request->subject);
	g_autofree char *name = reply->outcome == DIAG_REPLY_OK ?
					g_strndup((const char *)reply->data,
						  diag_attr_row(DIAG_ATTR_NODE_DESC)->size) :
					NULL;

	diag_fabric_note_missing(((DiagSweep *)request->owner)->fabric, DIAG_SCOPE_TOPOLOGY, NULL,
				 "%s, behind %s, contradicts itself: its NodeInfo keeps changing",
				 name && *name ? name : "a node", label);
}

gboolean diag_sweep_believes(DiagSweep *sweep, DiagPort *from, const DiagRecord *info,
			     const DiagRoute *route)
{
	guint64 guid = diag_record_get(info, DIAG_FIELD_NODE_GUID);
	gboolean is_switch = diag_record_get(info, DIAG_FIELD_NODE_TYPE) == DIAG_NODE_SWITCH;
	gboolean is_new = !diag_fabric_lookup(sweep->fabric, guid), is_repeated;
	DiagRoute back = *route;
	Sighting *sighting;

	if (is_switch)
		sweep->n_unbranched = is_new ? sweep->n_unbranched + 1 : 0;
	sweep->wary |= sweep->n_unbranched > MAX_UNBRANCHED;
	if (!sweep->wary)
		return TRUE;
	sighting = g_hash_table_lookup(sweep->sightings, from);
	if (!sighting)
		g_hash_table_insert(sweep->sightings, from, sighting = g_new0(Sighting, 1));
	is_repeated = sighting->count && sighting->guid == guid;
	sighting->guid = guid;
	if (sighting->count++ == MAX_SIGHTINGS)
		diag_sweep_ask(sweep, from, DIAG_ATTR_NODE_DESC, route, on_fickle_name);
	if (sighting->count > MAX_SIGHTINGS)
		return FALSE;
	if (!is_new || !is_switch || is_repeated)
		return TRUE;
	back.n_hops--;
	diag_sweep_probe(sweep, from, &back);
	return FALSE;
}

static void on_port_info(const DiagRequest *request, const DiagReply *reply)
{
	DiagSweep *sweep = request->owner;
	const DiagClaim *claim = g_hash_table_lookup(sweep->claims, request->subject);
	g_autoptr(DiagRecord) info =
		claim && reply->outcome == DIAG_REPLY_OK ?
			diag_record_new(DIAG_ATTR_PORT_INFO, reply->data, reply->size) :
			NULL;

	if (info && diag_record_get(info, DIAG_FIELD_LOCAL_PORT) !=
			    diag_record_get(claim->info, DIAG_FIELD_ENTRY_PORT))
		diag_sweep_doubt(sweep, diag_sweep_claimed(sweep, claim), DIAG_DOUBT_ENTRY_PORT);
}

static void on_neighbour(const DiagRequest *request, const DiagReply *reply)
{
	g_autoptr(DiagRecord) info = diag_node_info_new(reply);
	const DiagSweep *sweep = request->owner;
	DiagClaim *claim = g_hash_table_lookup(sweep->claims, request->subject);
	gboolean alike = FALSE;

	if (!claim)
		return;
	for (DiagNode *node = diag_sweep_claimed(sweep, claim); info && node; node = node->twin) {
		const DiagPort *port =
			diag_node_port(node, reply->route->hops[reply->route->n_hops - 1]);

		alike |= port && port->peer && diag_sweep_describes(info, port->peer);
	}
	claim->n_alike += alike;
	claim->n_unlike += info && !alike;
}

static void ask_beyond(DiagSweep *sweep, DiagPort *from, DiagAttr attr, const DiagRoute *route,
		       DiagReplyFunc done)
{
	DiagRequest request = { done, sweep, from, .attr_id = diag_attr_row(attr)->id,
				.passes_through = TRUE,
				/* A second switch may have no cable there. */
				.second_opinion = attr == DIAG_ATTR_NODE_INFO };

	diag_engine_submit(sweep->engine, from->node, &request, route, NULL);
}

void diag_sweep_examine(DiagSweep *sweep, DiagPort *from, const DiagNode *claimed)
{
	DiagRoute route = *diag_port_route(from);
	guint count = 0;

	if (!diag_route_extend(&route, from->number))
		return;
	ask_beyond(sweep, from, DIAG_ATTR_PORT_INFO, &route, on_port_info);
	DIAG_FOR_EACH_PORT(port, claimed) {
		DiagRoute onward = route;

		if (diag_port_is_external(port) && port->peer &&
		    port->peer->node->guid != claimed->guid && count++ < MAX_WITNESSES &&
		    diag_route_extend(&onward, port->number))
			ask_beyond(sweep, from, DIAG_ATTR_NODE_INFO, &onward, on_neighbour);
	}
}

gboolean diag_sweep_is_twin(DiagSweep *sweep, const DiagClaim *claim, DiagNode *claimed)
{
	const DiagPort *port = diag_sweep_candidate(claimed, claim->info);

	if (!claim->repeated || g_hash_table_contains(sweep->doubts, claimed))
		return FALSE;
	if (!claim->n_alike || claim->n_alike < claim->n_unlike)
		return diag_record_get(claim->info, DIAG_FIELD_NODE_TYPE) != DIAG_NODE_SWITCH ||
		       sweep->n_twins < FEW_TWINS + sweep->n_switches;
	if (!port || diag_port_is_down(port))
		diag_sweep_doubt(sweep, claimed,
				 port ? DIAG_DOUBT_PORT_STATE : DIAG_DOUBT_IDENTITY);
	return FALSE;
}

static void note_claim(DiagSweep *sweep, const DiagPort *from, const DiagClaim *claim)
{
	const DiagNode *claimed = diag_sweep_claimed(sweep, claim);
	g_autofree char *label = diag_port_label(from);

	if (!g_hash_table_contains(sweep->doubts, claimed) &&
	    !g_hash_table_contains(sweep->doubts, from->node))
		diag_fabric_note_missing(
			sweep->fabric, DIAG_SCOPE_TOPOLOGY, NULL,
			"%s leads to %s/%u, which does not lead back; one of the two contradicts itself",
			label, diag_node_label(claimed),
			(guint)diag_record_get(claim->info, DIAG_FIELD_ENTRY_PORT));
}

void diag_sweep_note_doubts(DiagSweep *sweep)
{
	static const char *const reasons[] = {
		[DIAG_DOUBT_ENTRY_PORT] = "NodeInfo and PortInfo give different LocalPortNums",
		[DIAG_DOUBT_IDENTITY] = "its NodeInfo keeps changing",
		[DIAG_DOUBT_PORT_STATE] = "it answers through a port that it reports as Down",
	};

	/* A wrong LocalPortNum in PortInfo alone misleads nobody. */
	if (!sweep->refuted && !sweep->changed && !g_hash_table_size(sweep->claims))
		return;
	DIAG_FOR_EACH_NODE(node, sweep->fabric) {
		DiagDoubt doubt = GPOINTER_TO_INT(g_hash_table_lookup(sweep->doubts, node));

		if (doubt)
			diag_fabric_note_missing(sweep->fabric, DIAG_SCOPE_TOPOLOGY, NULL,
						 "%s contradicts itself: %s", diag_node_label(node),
						 reasons[doubt]);
		DIAG_FOR_EACH_PORT(port, node)
			if (g_hash_table_contains(sweep->claims, port))
				note_claim(sweep, port, g_hash_table_lookup(sweep->claims, port));
	}
}
