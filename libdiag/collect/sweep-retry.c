/* Asks again for what was silent, by another route where there is one. */
#include <libdiag/collect/sweep.h>
#include <libdiag/fabric/graph.h>

static guint retry_records(DiagSweep *sweep, DiagPort *port, const DiagRecord *list,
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
static guint retry_adapter(DiagSweep *sweep, DiagPort *port, const DiagRoute *to_switch)
{
	DiagRoute route = to_switch ? *to_switch : (DiagRoute){ 0 };
	const DiagRoute *use = to_switch ? &route : NULL;

	if (port == sweep->fabric->origin)
		route.n_hops = 0;
	else
		diag_route_extend(&route, port->peer->number);
	return retry_records(sweep, port, port->node->records, use) +
	       retry_records(sweep, port, port->records, use);
}

/* Counts what is silent at a switch or just behind it and, given a route, asks for it again. */
static guint retry_node(DiagSweep *sweep, DiagNode *node, const DiagRoute *route)
{
	guint count = retry_records(sweep, diag_node_port_from(node, 0), node->records, route);

	DIAG_FOR_EACH_PORT(port, node) {
		if (node->type != DIAG_NODE_SWITCH && port != sweep->fabric->origin)
			continue;
		count += retry_records(sweep, port, port->records, route) + port->far_silent;
		if (port->far_silent && route)
			diag_sweep_probe(sweep, port, route);
		if (port->peer && port->peer->node->type != DIAG_NODE_SWITCH &&
		    port->peer != sweep->fabric->origin)
			count += retry_adapter(sweep, port->peer, route);
	}
	return count;
}

static gboolean is_asked_directly(const DiagSweep *sweep, const DiagNode *node)
{
	return node->type == DIAG_NODE_SWITCH || node == sweep->fabric->origin->node;
}

static guint blame_of(const DiagSweep *sweep, const DiagPort *port)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(sweep->blame, port));
}

/* Any link of a route that failed may be the cause. */
static void blame(DiagSweep *sweep, const DiagRoute *route)
{
	DiagPort *port = sweep->fabric->origin;

	for (guint i = 0; port && i < route->n_hops; i++) {
		port = diag_node_port(port->node, route->hops[i]);
		if (port)
			g_hash_table_insert(sweep->blame, port,
					    GUINT_TO_POINTER(blame_of(sweep, port) + 1));
		port = port ? port->peer : NULL;
	}
}

/* A link that was blamed once costs more than any route without it. */
static guint64 cost_by_blame(const DiagPort *port, gconstpointer sweep)
{
	return diag_port_is_external(port->peer) ?
		       1 + (guint64)DIAG_MAX_HOPS * blame_of(sweep, port) :
		       0;
}

gboolean diag_sweep_retry(DiagSweep *sweep)
{
	g_autoptr(GPtrArray) troubled = g_ptr_array_new();
	DiagPort *root = diag_port_end_port(sweep->fabric->origin);
	g_autoptr(GHashTable) routes = NULL;

	DIAG_FOR_EACH_NODE(node, sweep->fabric) {
		if (!is_asked_directly(sweep, node) || !retry_node(sweep, node, NULL))
			continue;
		g_ptr_array_add(troubled, node);
		if (node->type == DIAG_NODE_SWITCH)
			blame(sweep, node->ports[0]->route);
	}
	if (!troubled->len)
		return FALSE;
	routes = diag_graph_routes(root, cost_by_blame, sweep);
	for (guint i = 0; i < troubled->len; i++) {
		DiagNode *node = troubled->pdata[i];
		const DiagPort *end = node == root->node ? root : node->ports[0];
		const DiagRoute *best = g_hash_table_lookup(routes, end);
		DiagRoute route = best ? *best : *end->route;

		blame(sweep, &route);
		retry_node(sweep, node, &route);
	}
	return TRUE;
}
