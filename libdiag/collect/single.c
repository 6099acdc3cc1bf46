/* Reads single nodes and ports, where a sweep would be too much. */
#include <libdiag/collect/collect.h>

DiagRecord *diag_read_node_info(DiagEngine *engine, const DiagRoute *route, GError **error)
{
	DiagRequest request = { .attr_id = diag_attr_row(DIAG_ATTR_NODE_INFO)->id };
	guint8 data[DIAG_MAD_SIZE];
	DiagReply reply = diag_engine_call(engine, request, route, NULL, data, error);
	DiagRecord *info;

	reply.route = route;
	info = diag_node_info_new(&reply);
	if (!info && reply.outcome == DIAG_REPLY_OK)
		diag_fail(error, DIAG_ERROR_SILENT,
			  "NodeInfo has an impossible type or port number");
	return info;
}

gboolean diag_read_attr(DiagEngine *engine, DiagPort *port, DiagAttr attr, GError **error)
{
	DiagRequest request = diag_attr_request(port, attr);
	guint8 data[DIAG_MAD_SIZE];
	DiagReply reply =
		diag_engine_call(engine, request, diag_port_route(port), NULL, data, error);

	return diag_attr_store(&request, &reply);
}

/* Finds or adds the node, and asks for what describes it as a whole. */
static DiagPort *enter(DiagEngine *engine, DiagFabric *fabric, DiagRecord *info,
		       const DiagRoute *route)
{
	DiagNode *node = diag_fabric_lookup(fabric, diag_record_get(info, DIAG_FIELD_NODE_GUID));
	DiagPort *entry, *end;

	if (node && node->type == diag_record_get(info, DIAG_FIELD_NODE_TYPE)) {
		entry = diag_node_enter(node, info, route);
		diag_record_free(info);
	} else {
		entry = diag_fabric_add_from_info(fabric, info, route);
	}
	end = diag_port_end_port(entry);
	if (!diag_node_record(end->node, DIAG_ATTR_NODE_DESC)) {
		diag_attr_ask(engine, end, DIAG_ATTR_NODE_DESC);
		if (diag_attr_is_offered(end, DIAG_ATTR_SWITCH_INFO))
			diag_attr_ask(engine, end, DIAG_ATTR_SWITCH_INFO);
	}
	if (!diag_port_record(end, DIAG_ATTR_PORT_INFO))
		diag_attr_ask(engine, end, DIAG_ATTR_PORT_INFO);
	return entry;
}

DiagPort *diag_read_node(DiagEngine *engine, DiagFabric *fabric, const DiagRoute *route,
			 GError **error)
{
	DiagRecord *info = diag_read_node_info(engine, route, error);
	DiagPort *entry = info ? enter(engine, fabric, info, route) : NULL;

	return entry && diag_engine_run(engine, error) ? diag_port_end_port(entry) : NULL;
}

static void on_peer(const DiagRequest *request, const DiagReply *reply)
{
	DiagRecord *info = diag_node_info_new(reply);
	DiagPort *port = request->subject, *peer;

	if (!info) {
		port->far_silent = reply->outcome != DIAG_REPLY_CANCELLED;
		return;
	}
	peer = enter(request->owner, port->node->fabric, info, reply->route);
	/* Behind an adapter the route only went back: its last hop names the port. */
	if (!request->passes_through)
		peer = diag_node_add_port(peer->node, port->route->hops[port->route->n_hops - 1]);
	diag_port_link(port, peer);
}

/* An adapter forwards nothing, so its far end is the step before it on its own route. */
static void ask_peer(DiagEngine *engine, DiagPort *port)
{
	DiagRequest request = { .done = on_peer,
				.owner = engine,
				.subject = port,
				.attr_id = diag_attr_row(DIAG_ATTR_NODE_INFO)->id };
	DiagRoute route = *diag_port_route(port);
	gboolean is_local = port->route && !route.lid && !route.n_hops;

	if (diag_port_is_external(port) || is_local) {
		request.passes_through = TRUE;
		port->far_silent = !diag_route_extend(&route, port->number);
	} else if (port->route && route.n_hops) {
		route.n_hops--;
	} else {
		return;
	}
	if (!port->far_silent)
		diag_engine_submit(engine, port->node, &request, &route, NULL);
}

gboolean diag_read_ports(DiagEngine *engine, GPtrArray *ports, GError **error)
{
	for (guint i = 0; i < ports->len; i++) {
		DiagPort *port = ports->pdata[i];

		diag_attr_ask(engine, port, DIAG_ATTR_PORT_INFO);
		if (diag_attr_is_offered(port, DIAG_ATTR_VENDOR_PORT))
			diag_attr_ask(engine, port, DIAG_ATTR_VENDOR_PORT);
	}
	return diag_engine_run(engine, error);
}

gboolean diag_find_peers(DiagEngine *engine, const GPtrArray *ports, GError **error)
{
	for (guint i = 0; i < ports->len; i++) {
		DiagPort *port = ports->pdata[i];

		if (diag_port_is_down(port)) {
			diag_port_unlink(port);
			port->far_silent = FALSE;
		} else if (port->number && !port->peer && diag_port_is_up(port)) {
			ask_peer(engine, port);
		}
	}
	return diag_engine_run(engine, error);
}

gboolean diag_read_peers(DiagEngine *engine, GPtrArray *ports, GError **error)
{
	g_autoptr(GPtrArray) far_ends = g_ptr_array_new();

	if (!diag_find_peers(engine, ports, error))
		return FALSE;
	for (guint i = 0; i < ports->len; i++)
		if (((DiagPort *)ports->pdata[i])->peer)
			g_ptr_array_add(far_ends, ((DiagPort *)ports->pdata[i])->peer);
	return diag_read_ports(engine, far_ends, error);
}
