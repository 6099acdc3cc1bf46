/*
 * Claims that the other side did not confirm. There are four causes: the other side was silent,
 * a cable moved during the sweep, an agent gives wrong answers, or two nodes share a GUID.
 * Everything involved is asked a second time, and the last is believed only if two sweeps find it.
 */
#include <libdiag/collect/sweep.h>

DiagNode *diag_sweep_claimed(const DiagSweep *sweep, const DiagClaim *claim)
{
	return diag_fabric_lookup(sweep->fabric,
				  diag_record_get(claim->info, DIAG_FIELD_NODE_GUID));
}

/* A port that could not say what it leads to does not contradict the claim. */
static gboolean accept_one_sided(DiagSweep *sweep, DiagPort *from, const DiagClaim *claim)
{
	for (DiagNode *node = diag_sweep_claimed(sweep, claim); node; node = node->twin) {
		DiagPort *port = diag_sweep_candidate(node, claim->info);

		if (port && !port->peer && !diag_port_is_down(port) &&
		    !g_hash_table_contains(sweep->claims, port)) {
			diag_sweep_link(sweep, from, port);
			return TRUE;
		}
	}
	return FALSE;
}

static void on_route_check(const DiagRequest *request, const DiagReply *reply)
{
	g_autoptr(DiagRecord) info = diag_node_info_new(reply);
	DiagPort *port = request->subject;

	if (info && diag_record_get(info, DIAG_FIELD_NODE_GUID) != port->node->guid)
		diag_sweep_note_change(request->owner, port);
}

static guint entered_by(const DiagPort *port)
{
	return diag_record_get(diag_port_record(port, DIAG_ATTR_PORT_INFO), DIAG_FIELD_LOCAL_PORT);
}

static void on_entry_check(const DiagRequest *request, const DiagReply *reply)
{
	g_autoptr(DiagRecord) info = diag_node_info_new(reply);
	DiagPort *port = request->subject;

	on_route_check(request, reply);
	if (info && diag_record_get(info, DIAG_FIELD_NODE_GUID) == port->node->guid &&
	    diag_record_get(info, DIAG_FIELD_ENTRY_PORT) != entered_by(port))
		diag_sweep_doubt(request->owner, port->node, DIAG_DOUBT_ENTRY_PORT);
}

void diag_sweep_check_route(DiagSweep *sweep, DiagPort *port, const DiagRoute *route)
{
	guint entry = port->node->type == DIAG_NODE_SWITCH ?
			      diag_port_get(port, DIAG_FIELD_ENTRY_PORT) :
			      port->number;

	if (entered_by(port) != entry && g_hash_table_add(sweep->checked, port->node))
		diag_sweep_ask(sweep, port, DIAG_ATTR_NODE_INFO, route, on_entry_check);
}

void diag_sweep_check_switches(DiagSweep *sweep)
{
	DIAG_FOR_EACH_NODE(node, sweep->fabric)
		if (node->type == DIAG_NODE_SWITCH && node->ports[0]->route->n_hops)
			diag_sweep_ask(sweep, node->ports[0], DIAG_ATTR_NODE_INFO,
				       node->ports[0]->route, on_route_check);
}

static void on_identity(const DiagRequest *request, const DiagReply *reply)
{
	g_autoptr(DiagRecord) info = diag_node_info_new(reply);
	DiagSweep *sweep = request->owner;
	DiagPort *port = request->subject;

	if (!info || diag_record_get(info, DIAG_FIELD_NODE_GUID) != port->node->guid)
		return;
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

/* The port of the same switch that agrees with the claim: a looped cable, or a loopback plug. */
static DiagPort *loop_end(const DiagSweep *sweep, DiagPort *from)
{
	const DiagClaim *claim = g_hash_table_lookup(sweep->claims, from), *back;
	DiagPort *end = claim ? diag_sweep_candidate(from->node, claim->info) : NULL;

	if (!end || !diag_sweep_describes(claim->info, end))
		return NULL;
	back = g_hash_table_lookup(sweep->claims, end);
	return back && diag_sweep_describes(back->info, from) ? end : NULL;
}

static DiagPort *witness_of(const DiagNode *node)
{
	DIAG_FOR_EACH_PORT(port, node)
		if (port->peer && port->peer->node->guid != node->guid)
			return port;
	return NULL;
}

static void on_witness(const DiagRequest *request, const DiagReply *reply)
{
	g_autoptr(DiagRecord) info = diag_node_info_new(reply);
	DiagPort *from = request->subject, *end = loop_end(request->owner, from);
	const DiagPort *witness = witness_of(from->node);

	if (info && end && witness && diag_sweep_describes(info, witness->peer))
		diag_sweep_link(request->owner, from, end);
}

/* A cable to a twin can look like a loop. Beyond a true one, the neighbours are the same. */
static void test_loop(DiagSweep *sweep, DiagPort *from)
{
	const DiagPort *witness = witness_of(from->node);
	DiagRoute route = *diag_port_route(from);

	if (witness && diag_route_extend(&route, from->number) &&
	    diag_route_extend(&route, witness->number))
		diag_sweep_ask(sweep, from, DIAG_ATTR_NODE_INFO, &route, on_witness);
	else
		diag_sweep_link(sweep, from, loop_end(sweep, from));
}

static void look_again(DiagSweep *sweep, DiagPort *from, const DiagClaim *claim)
{
	diag_sweep_examine(sweep, from, diag_sweep_claimed(sweep, claim));
	recheck(sweep, from);
	for (DiagNode *node = diag_sweep_claimed(sweep, claim); node; node = node->twin)
		recheck(sweep, diag_sweep_candidate(node, claim->info));
	if (loop_end(sweep, from))
		test_loop(sweep, from);
}

static gboolean may_be_shared(const DiagSweep *sweep, guint64 guid)
{
	const DiagNode *node = sweep->earlier ? diag_fabric_lookup(sweep->earlier, guid) : NULL;

	return !sweep->earlier || (node && node->twin);
}

static void add_twin(DiagSweep *sweep, DiagPort *from, DiagClaim *claim)
{
	DiagRoute route = *diag_port_route(from);

	diag_route_extend(&route, from->number);
	diag_sweep_add_node(sweep, from, g_steal_pointer(&claim->info), &route);
}

/*
 * A switch that gives a wrong LocalPortNum is still told the truth by its neighbours, so its own
 * probes make its links. The one that it was found by rests on its word, and is probed afresh.
 */
static gboolean accept_from_doubted(DiagSweep *sweep, DiagPort *from, const DiagClaim *claim)
{
	DiagPort *port = diag_sweep_candidate(diag_sweep_claimed(sweep, claim), claim->info);
	const DiagClaim *back = g_hash_table_lookup(sweep->claims, port);
	DiagPort *taken = port ? port->peer : NULL;

	if (!port || !diag_sweep_doubts_entry(sweep, from->node) ||
	    diag_sweep_doubts_entry(sweep, port->node) ||
	    (taken ? taken->node :
	     back  ? diag_sweep_claimed(sweep, back) :
		     NULL) != from->node)
		return FALSE;
	diag_sweep_link(sweep, from, port);
	if (taken)
		diag_sweep_probe(sweep, taken, diag_port_route(taken));
	return TRUE;
}

/* `split` holds the switches given a twin in this round; their other claims may be the twin's. */
static void resolve_claim(DiagSweep *sweep, DiagPort *from, DiagClaim *claim, GHashTable *split)
{
	DiagNode *claimed = diag_sweep_claimed(sweep, claim);

	if (g_hash_table_contains(split, claimed) ||
	    (!diag_sweep_doubts_entry(sweep, claimed) && accept_one_sided(sweep, from, claim)))
		return;
	sweep->wary = TRUE;
	if (!claim->rechecked) {
		claim->rechecked = TRUE;
		look_again(sweep, from, claim);
	} else if (accept_from_doubted(sweep, from, claim)) {
		sweep->refuted = TRUE;
	} else if (!diag_sweep_is_twin(sweep, claim, claimed)) {
		sweep->refuted = claim->refuted = TRUE;
	} else if (!may_be_shared(sweep, claimed->guid)) {
		diag_sweep_note_change(sweep, from);
		g_hash_table_remove(sweep->claims, from);
	} else {
		if (diag_record_get(claim->info, DIAG_FIELD_NODE_TYPE) == DIAG_NODE_SWITCH)
			g_hash_table_add(split, claimed);
		add_twin(sweep, from, claim);
	}
}

gboolean diag_sweep_resolve_claims(DiagSweep *sweep)
{
	g_autoptr(GHashTable) split = g_hash_table_new(NULL, NULL);
	guint n_nodes = g_hash_table_size(sweep->claims) ? sweep->fabric->nodes->len : 0;
	gboolean any = FALSE;

	for (guint i = 0; i < n_nodes; i++) {
		DIAG_FOR_EACH_PORT(port, diag_fabric_node(sweep->fabric, i)) {
			DiagClaim *claim = g_hash_table_lookup(sweep->claims, port);

			if (claim && !claim->refuted) {
				resolve_claim(sweep, port, claim, split);
				any = TRUE;
			}
		}
	}
	return any;
}
