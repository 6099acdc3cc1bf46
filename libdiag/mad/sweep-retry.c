/* Asks again for what was silent, by another route where there is one. */
#include <libdiag/mad/sweep.h>

static guint visit_failures(DiagSweep *sweep, DiagPort *port, const DiagRecord *list,
			    const DiagRoute *route)
{
	guint count = 0;

	for (; list; list = list->next) {
		if (list->state != DIAG_RECORD_SILENT)
			continue;
		count++;
		if (route)
			diag_sweep_read(sweep, port, list->attr, route);
	}
	return count;
}

/* An adapter has one way in, so it takes its detours from the switch that it hangs on. */
static guint visit_adapter(DiagSweep *sweep, DiagPort *port, const DiagRoute *to_switch)
{
	DiagRoute route = to_switch ? *to_switch : (DiagRoute){ 0 };
	const DiagRoute *use = to_switch ? &route : NULL;

	if (port == sweep->fabric->origin)
		route.n_hops = 0;
	else
		diag_route_extend(&route, port->peer->number);
	return visit_failures(sweep, port, port->node->records, use) +
	       visit_failures(sweep, port, port->records, use);
}

/* Counts what is silent at a switch or just behind it and, given a route, asks for it again. */
static guint visit(DiagSweep *sweep, DiagNode *node, const DiagRoute *route)
{
	guint count = visit_failures(sweep, diag_node_port_from(node, 0), node->records, route);

	DIAG_FOR_EACH_PORT(port, node) {
		if (node->type != DIAG_NODE_SWITCH && port != sweep->fabric->origin)
			continue;
		count += visit_failures(sweep, port, port->records, route) + port->far_silent;
		if (port->far_silent && route)
			diag_sweep_probe(sweep, port, route);
		if (port->peer && port->peer->node->type != DIAG_NODE_SWITCH &&
		    port->peer != sweep->fabric->origin)
			count += visit_adapter(sweep, port->peer, route);
	}
	return count;
}

static gboolean passes_through(const DiagRoute *route, const DiagRoute *start)
{
	return route->n_hops >= start->n_hops && !memcmp(route->hops, start->hops, start->n_hops);
}

static gboolean is_healthy(DiagSweep *sweep, DiagNode *node)
{
	guint count = visit_failures(sweep, NULL, node->records, NULL);

	DIAG_FOR_EACH_PORT(port, node)
		count += visit_failures(sweep, port, port->records, NULL);
	return !count;
}

/* A route in by a port not used before, from a neighbour that answers if there is one. */
static gboolean find_detour(DiagSweep *sweep, DiagNode *node, DiagRoute *route)
{
	DiagPort *best = NULL;

	DIAG_FOR_EACH_PORT(port, node) {
		const DiagRoute *near;

		if (!port->peer || !diag_port_is_external(port->peer) ||
		    g_hash_table_contains(sweep->detours, port))
			continue;
		near = diag_port_route(port->peer);
		if (near->n_hops == DIAG_MAX_HOPS || passes_through(near, route))
			continue;
		best = port;
		if (is_healthy(sweep, port->peer->node))
			break;
	}
	if (!best)
		return FALSE;
	g_hash_table_add(sweep->detours, best);
	*route = *diag_port_route(best->peer);
	return diag_route_extend(route, best->peer->number);
}

gboolean diag_sweep_retry(DiagSweep *sweep)
{
	gboolean asked = FALSE;

	DIAG_FOR_EACH_NODE(node, sweep->fabric) {
		DiagRoute route = { 0 };

		if (node->type != DIAG_NODE_SWITCH && node != sweep->fabric->origin->node)
			continue;
		if (!visit(sweep, node, NULL))
			continue;
		if (node->type == DIAG_NODE_SWITCH) {
			route = *node->ports[0]->route;
			find_detour(sweep, node, &route);
		}
		visit(sweep, node, &route);
		asked = TRUE;
	}
	return asked;
}
