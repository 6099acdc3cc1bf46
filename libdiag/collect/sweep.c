/* The walk over the fabric. sweep.h gives the plan. */
#include <libdiag/collect/sweep.h>

enum {
	PROGRESS_STEP = 64,
	MAX_RETRY_ROUNDS = 2,
	MAX_CLAIM_ROUNDS = 1024
};

void diag_sweep_ask(DiagSweep *sweep, DiagPort *port, DiagAttr attr, const DiagRoute *route,
		    DiagReplyFunc done)
{
	DiagRequest request = diag_attr_request(port, attr);

	request.done = done;
	request.owner = sweep;
	request.second_opinion = sweep->second_opinion;
	diag_engine_submit(sweep->engine, port->node, &request, route, NULL);
}

void diag_sweep_note_change(DiagSweep *sweep, const DiagPort *port)
{
	g_autofree char *label = diag_port_label(port);

	sweep->wary = TRUE;
	if (sweep->changed)
		return;
	sweep->changed_at = port->node->guid;
	diag_fabric_note_missing(
		sweep->fabric, DIAG_SCOPE_TOPOLOGY, NULL,
		"the fabric changed during the sweep, at %s%s", label,
		sweep->earlier && sweep->changed_at == sweep->changed_earlier_at ?
			"; it did so twice, so a link there flaps or a node contradicts itself" :
			"");
	sweep->changed = TRUE;
}

void diag_sweep_link(DiagSweep *sweep, DiagPort *port, DiagPort *peer)
{
	diag_port_link(port, peer);
	g_hash_table_remove(sweep->claims, port);
	g_hash_table_remove(sweep->claims, peer);
}

static gboolean leads_outwards(const DiagSweep *sweep, const DiagPort *port)
{
	return diag_port_is_external(port) || (port == sweep->fabric->origin && port->number);
}

/* Switches start at different ports, or in a regular fabric they would all probe one node. */
static void read_switch_ports(DiagSweep *sweep, DiagNode *node, const DiagRoute *route)
{
	guint n_ports = diag_port_get(node->ports[0], DIAG_FIELD_NUM_PORTS);
	guint first = diag_guid_hash(&node->guid) % n_ports;

	diag_node_add_port(node, n_ports);
	for (guint i = 0; i < n_ports; i++)
		diag_sweep_read(sweep, diag_node_add_port(node, (first + i) % n_ports + 1),
				DIAG_ATTR_PORT_INFO, route);
}

static void tell_fdr10_from_qdr(DiagSweep *sweep, DiagPort *port, const DiagRoute *route)
{
	if (!sweep->settings->skip_vendor_info && diag_port_rate(port).speed == DIAG_SPEED_QDR &&
	    diag_attr_is_offered(port, DIAG_ATTR_VENDOR_PORT))
		diag_sweep_read(sweep, port, DIAG_ATTR_VENDOR_PORT, route);
}

static void follow_port(DiagSweep *sweep, DiagPort *port, const DiagRoute *route)
{
	if (sweep->until && diag_port_is_target(port, sweep->until)) {
		sweep->found = TRUE;
		diag_engine_cancel(sweep->engine);
		return;
	}
	if (diag_port_is_down(port)) {
		if (port->peer)
			diag_sweep_note_change(sweep, port);
		diag_port_unlink(port);
		port->far_silent = FALSE;
		g_hash_table_remove(sweep->claims, port);
		return;
	}
	if (!sweep->until && diag_attr_is_offered(port, DIAG_ATTR_SM_INFO))
		diag_sweep_read(sweep, port, DIAG_ATTR_SM_INFO, route);
	if (port->number && diag_port_is_up(port) && !sweep->until)
		tell_fdr10_from_qdr(sweep, port, route);
	/* A port that did not tell its state is probed too: there may be nodes behind it. */
	if (!port->peer && leads_outwards(sweep, port))
		diag_sweep_probe(sweep, port, route);
}

static void on_attribute(const DiagRequest *request, const DiagReply *reply)
{
	DiagPort *port = request->subject;
	DiagSweep *sweep = request->owner;
	DiagRecordState before = diag_record_state(diag_port_record(port, DIAG_ATTR_PORT_INFO));

	if (diag_attr_store(request, reply) && request->second_opinion &&
	    diag_port_end_port(port)->route)
		diag_port_set_route(diag_port_end_port(port), reply->route);
	if (reply->outcome == DIAG_REPLY_CANCELLED || request->attr != DIAG_ATTR_PORT_INFO ||
	    (before != DIAG_RECORD_NOT_ASKED && reply->outcome != DIAG_REPLY_OK))
		return;
	if (reply->outcome == DIAG_REPLY_OK && !request->second_opinion)
		diag_sweep_check_route(sweep, port, reply->route);
	/* Port 0 comes first, because its masks decide how the others are asked and read. */
	if (before != DIAG_RECORD_READ && port->number == 0)
		read_switch_ports(sweep, port->node, reply->route);
	follow_port(sweep, port, reply->route);
}

void diag_sweep_read(DiagSweep *sweep, DiagPort *port, DiagAttr attr, const DiagRoute *route)
{
	diag_sweep_ask(sweep, port, attr, route, on_attribute);
}

static void explore(DiagSweep *sweep, DiagPort *entry, const DiagRoute *route)
{
	DiagPort *end = diag_port_end_port(entry);
	guint n_nodes = sweep->fabric->nodes->len;

	diag_sweep_read(sweep, end, DIAG_ATTR_NODE_DESC, route);
	diag_sweep_read(sweep, end, DIAG_ATTR_PORT_INFO, route);
	if (diag_attr_is_offered(end, DIAG_ATTR_SWITCH_INFO))
		diag_sweep_read(sweep, end, DIAG_ATTR_SWITCH_INFO, route);
	if (sweep->settings->progress && n_nodes % PROGRESS_STEP == 0)
		sweep->settings->progress(n_nodes, FALSE, sweep->settings->user_data);
}

void diag_sweep_add_node(DiagSweep *sweep, DiagPort *from, DiagRecord *info, const DiagRoute *route)
{
	DiagPort *entry;

	if (sweep->fabric->nodes->len >= DIAG_MAX_NODES) {
		diag_record_free(info);
		g_hash_table_remove(sweep->claims, from);
		from->far_silent = TRUE;
		return;
	}
	if (diag_record_get(info, DIAG_FIELD_NODE_TYPE) == DIAG_NODE_SWITCH)
		++*(diag_fabric_lookup(sweep->fabric, diag_record_get(info, DIAG_FIELD_NODE_GUID)) ?
			    &sweep->n_twins :
			    &sweep->n_switches);
	entry = diag_fabric_add_from_info(sweep->fabric, info, route);
	diag_sweep_link(sweep, from, entry);
	explore(sweep, entry, route);
}

DiagPort *diag_sweep_candidate(DiagNode *node, const DiagRecord *info)
{
	static const DiagField identity[] = { DIAG_FIELD_NODE_TYPE, DIAG_FIELD_NUM_PORTS,
					      DIAG_FIELD_DEVICE_ID, DIAG_FIELD_SYSTEM_GUID };
	const DiagRecord *known = diag_node_record(node, DIAG_ATTR_NODE_INFO);

	for (guint i = 0; i < G_N_ELEMENTS(identity); i++)
		if (diag_record_get(known, identity[i]) != diag_record_get(info, identity[i]))
			return NULL;
	return diag_node_add_port(node, diag_record_get(info, DIAG_FIELD_ENTRY_PORT));
}

gboolean diag_sweep_describes(const DiagRecord *info, const DiagPort *port)
{
	return diag_record_get(info, DIAG_FIELD_NODE_GUID) == port->node->guid &&
	       diag_record_get(info, DIAG_FIELD_ENTRY_PORT) == port->number;
}

/* An adapter cannot be probed from, so a free port of one is taken at its word. */
static gboolean link_if_agreed(DiagSweep *sweep, DiagPort *from, DiagNode *node,
			       const DiagRecord *info, const DiagRoute *route)
{
	DiagPort *port = diag_sweep_candidate(node, info);
	const DiagClaim *back = g_hash_table_lookup(sweep->claims, port);

	if (!port || port->peer)
		return FALSE;
	if (node->type == DIAG_NODE_SWITCH &&
	    (node == from->node || !back || !diag_sweep_describes(back->info, from)))
		return FALSE;
	diag_sweep_link(sweep, from, port);
	if (node->type != DIAG_NODE_SWITCH && port != sweep->fabric->origin) {
		diag_port_set_route(diag_node_enter(node, info, route), route);
		diag_sweep_read(sweep, port, DIAG_ATTR_PORT_INFO, route);
	}
	return TRUE;
}

static void meet(DiagSweep *sweep, DiagPort *from, DiagRecord *info, const DiagRoute *route)
{
	DiagNode *known =
		diag_fabric_lookup(sweep->fabric, diag_record_get(info, DIAG_FIELD_NODE_GUID));
	const DiagPort *claimed;
	DiagClaim *claim;

	if (!known) {
		diag_sweep_add_node(sweep, from, info, route);
		return;
	}
	for (DiagNode *node = known; node; node = node->twin) {
		if (link_if_agreed(sweep, from, node, info, route)) {
			diag_record_free(info);
			return;
		}
	}
	/* A port has one cable, so somebody is mistaken. */
	claimed = diag_sweep_candidate(known, info);
	sweep->wary |= !claimed || claimed->peer;
	claim = g_new0(DiagClaim, 1);
	claim->info = info;
	g_hash_table_insert(sweep->claims, from, claim);
}

static gboolean is_as_before(const DiagSweep *sweep, const DiagPort *from, const DiagRecord *info)
{
	DiagClaim *claim = g_hash_table_lookup(sweep->claims, from);

	if (from->peer || !claim)
		return from->peer &&
		       (diag_sweep_describes(info, from->peer) ||
			(diag_sweep_doubts_entry(sweep, from->peer->node) &&
			 diag_record_get(info, DIAG_FIELD_NODE_GUID) == from->peer->node->guid));
	claim->repeated = !memcmp(claim->info->data, info->data, diag_attr_row(info->attr)->size);
	return claim->repeated;
}

static void on_probe(const DiagRequest *request, const DiagReply *reply)
{
	g_autoptr(DiagRecord) info = diag_node_info_new(reply);
	DiagSweep *sweep = request->owner;
	DiagPort *from = request->subject;
	gboolean known_before = from->peer || g_hash_table_contains(sweep->claims, from);

	if (!info) {
		if (reply->outcome != DIAG_REPLY_CANCELLED && !known_before)
			from->far_silent = diag_port_is_up(from);
		return;
	}
	sweep->heard_late |= from->far_silent && request->lingers;
	from->far_silent = FALSE;
	if (is_as_before(sweep, from, info))
		return;
	if (known_before)
		diag_sweep_note_change(sweep, from);
	diag_port_unlink(from);
	g_hash_table_remove(sweep->claims, from);
	if (diag_sweep_believes(sweep, from, info, reply->route))
		meet(sweep, from, g_steal_pointer(&info), reply->route);
}

void diag_sweep_probe(DiagSweep *sweep, DiagPort *port, const DiagRoute *route)
{
	DiagRoute onward = *route;
	DiagRequest request = { .done = on_probe,
				.owner = sweep,
				.subject = port,
				.attr_id = diag_attr_row(DIAG_ATTR_NODE_INFO)->id,
				.passes_through = TRUE,
				.lingers = !sweep->awaits_late && !sweep->second_opinion,
				.second_opinion = sweep->second_opinion };

	if (diag_route_extend(&onward, port->number))
		diag_engine_submit(sweep->engine, port->node, &request, &onward, NULL);
	else
		port->far_silent = !port->peer && diag_port_is_up(port);
}

static gboolean start_at_local_port(DiagSweep *sweep, GError **error)
{
	static const DiagRoute here = { 0 };
	DiagRecord *info = diag_read_node_info(sweep->engine, &here, error);

	if (!info) {
		g_prefix_error(error, "the local port does not answer: ");
		return FALSE;
	}
	sweep->fabric->origin = diag_fabric_add_from_info(sweep->fabric, info, &here);
	explore(sweep, sweep->fabric->origin, &here);
	return TRUE;
}

static void note_distant_ports(DiagFabric *fabric)
{
	DIAG_FOR_EACH_NODE(node, fabric) {
		DIAG_FOR_EACH_PORT(port, node)
			if (port->far_silent && diag_port_route(port)->n_hops == DIAG_MAX_HOPS)
				diag_fabric_note_missing(
					fabric, DIAG_SCOPE_TOPOLOGY, NULL,
					"%s/%u leads beyond the %d hops of a directed route",
					diag_node_label(node), port->number, DIAG_MAX_HOPS);
	}
}

/* Runs until the claims are settled and the silent have been asked again. FALSE if it was ended. */
static gboolean settle(DiagSweep *sweep, guint n_retries, GError **error)
{
	guint n_claim_rounds = 0;

	while (diag_engine_run(sweep->engine, error) && !sweep->found) {
		gboolean asked;

		if (n_claim_rounds++ < MAX_CLAIM_ROUNDS && diag_sweep_resolve_claims(sweep))
			continue;
		sweep->second_opinion = TRUE;
		asked = n_retries-- > 0 && diag_sweep_retry(sweep);
		sweep->second_opinion = FALSE;
		if (!asked)
			return TRUE;
	}
	return FALSE;
}

/* The retries overlap the long wait for a slow node. What such a node hid gets retries of its own.
 */
static gboolean await_slow_nodes(DiagSweep *sweep, GError **error)
{
	sweep->awaits_late = TRUE;
	diag_engine_await_lingering(sweep->engine);
	return diag_engine_run(sweep->engine, error) && !sweep->found &&
	       settle(sweep, sweep->heard_late ? MAX_RETRY_ROUNDS : 0, error);
}

static void run(DiagSweep *sweep)
{
	g_autoptr(GError) error = NULL;

	if (settle(sweep, MAX_RETRY_ROUNDS, &error) && await_slow_nodes(sweep, &error)) {
		sweep->second_opinion = TRUE;
		diag_sweep_check_switches(sweep);
		diag_engine_run(sweep->engine, &error);
	}
	sweep->stopped = error || sweep->found;
	if (error)
		diag_fabric_note_missing(sweep->fabric, DIAG_SCOPE_TOPOLOGY, NULL,
					 DIAG_SWEEP_UNFINISHED ": %s", error->message);
	else if (sweep->found)
		diag_fabric_note_missing(sweep->fabric, DIAG_SCOPE_TOPOLOGY, NULL,
					 "the sweep stopped at its target");
	else
		diag_sweep_note_doubts(sweep);
}

static void free_claim(gpointer data)
{
	DiagClaim *claim = data;

	diag_record_free(claim->info);
	g_free(claim);
}

static DiagFabric *make_pass(DiagSweep *sweep, GError **error)
{
	g_autoptr(GHashTable) claims = g_hash_table_new_full(NULL, NULL, NULL, free_claim);
	g_autoptr(GHashTable) blame = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) doubts = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) sightings = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	g_autoptr(DiagFabric) fabric = diag_fabric_new();

	fabric->swept = TRUE;
	fabric->time = g_get_real_time();
	sweep->fabric = fabric;
	sweep->claims = claims;
	sweep->blame = blame;
	sweep->checked = checked;
	sweep->doubts = doubts;
	sweep->sightings = sightings;
	if (!start_at_local_port(sweep, error))
		return NULL;
	run(sweep);
	note_distant_ports(fabric);
	return g_steal_pointer(&fabric);
}

/* A cable that moves can make one node look like two. */
static gboolean is_doubtful(const DiagSweep *sweep)
{
	return !sweep->stopped &&
	       (sweep->changed || sweep->refuted ||
		g_hash_table_size(sweep->fabric->by_guid) < sweep->fabric->nodes->len);
}

/* Takes the first pass's result, and returns the better one. */
static DiagFabric *repeat(const DiagSweep *first)
{
	DiagSweep sweep = { first->engine,
			    first->settings,
			    first->until,
			    first->fabric,
			    .changed_earlier_at = first->changed_at,
			    .wary = TRUE };
	DiagFabric *fabric = make_pass(&sweep, NULL);

	if (fabric && (!sweep.stopped || sweep.found)) {
		diag_fabric_free(first->fabric);
		return fabric;
	}
	diag_fabric_free(fabric);
	diag_fabric_note_missing(first->fabric, DIAG_SCOPE_TOPOLOGY, NULL,
				 DIAG_SWEEP_UNFINISHED " checking what it had found");
	return first->fabric;
}

DiagFabric *diag_sweep(DiagEngine *engine, const DiagSettings *settings, const DiagTarget *until,
		       GError **error)
{
	DiagSweep sweep = { engine, settings, until };
	DiagFabric *fabric = make_pass(&sweep, error);

	if (fabric && is_doubtful(&sweep))
		fabric = repeat(&sweep);
	if (fabric && settings->progress)
		settings->progress(fabric->nodes->len, TRUE, settings->user_data);
	return fabric;
}
