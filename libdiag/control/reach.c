/* Where requests can still go once some links are down, and by which routes. */
#include <libdiag/control/private.h>
#include <libdiag/fabric/graph.h>

static guint64 one_if_usable(const DiagPort *port, gconstpointer data)
{
	GHashTable *avoided = (GHashTable *)data;

	return !diag_port_is_down(port) && !diag_port_is_down(port->peer) &&
	       !(avoided && (g_hash_table_contains(avoided, port) ||
			     g_hash_table_contains(avoided, port->peer)));
}

static void set_route(gpointer end, gpointer route, G_GNUC_UNUSED gpointer data)
{
	diag_port_set_route(end, route);
}

GHashTable *diag_reach(DiagPort *root, GHashTable *avoided, gboolean reroute)
{
	GHashTable *routes = diag_graph_routes(root, one_if_usable, avoided);

	if (reroute)
		g_hash_table_foreach(routes, set_route, NULL);
	return routes;
}

gboolean diag_port_route_crosses(const DiagPort *port)
{
	const DiagRoute *route = diag_port_route(port);

	if (!route || (!route->lid && !route->n_hops))
		return FALSE;
	return !diag_port_is_external(port) ?
		       port->number != 0 :
		       diag_port_get(port, DIAG_FIELD_LOCAL_PORT) == port->number;
}

/* Where two nodes share a GUID, only the route tells them apart. */
static DiagPort *same_port_in(const DiagFabric *fabric, const DiagPort *port)
{
	DiagTarget target = { DIAG_TARGET_ROUTE, "", .route = *diag_port_route(port) };
	DiagNode *node = diag_fabric_lookup(fabric, port->node->guid);

	if (node && node->twin) {
		DiagPort *end = target.route.lid ? NULL : diag_fabric_find(fabric, &target, NULL);

		node = end && end->node->guid == port->node->guid ? end->node : NULL;
	}
	return node ? diag_node_port(node, port->number) : NULL;
}

DiagFabric *diag_control_map(DiagControl *control)
{
	DiagFabric *fabric = diag_source_fabric(control->source, NULL);

	for (guint i = 0; fabric && i < control->tasks->len; i++) {
		DiagTask *task = control->tasks->pdata[i];
		DiagPort *port = task->port->node->fabric == fabric ?
					 NULL :
					 same_port_in(fabric, task->port);

		if (port && diag_port_has(port, DIAG_FIELD_STATE)) {
			diag_records_copy(&port->records, task->port->records);
			g_hash_table_remove(control->by_port, task->port);
			g_hash_table_insert(control->by_port, port, task);
			task->port = port;
		}
	}
	return fabric;
}
