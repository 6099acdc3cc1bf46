/* Asks again for what was silent, by another route where there is one. */
#include <libdiag/collect/sweep.h>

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

/* The best known way to a node. */
typedef struct {
	DiagNode *node;
	DiagRoute route;
	guint64 cost; /* 0 until there is one */
	GSequenceIter *place;
} Way;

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

static int compare_ways(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
	const Way *x = a, *y = b;

	return (x->cost > y->cost) - (x->cost < y->cost);
}

static void offer(GSequence *open, Way *to, const Way *from, const DiagPort *port, guint64 cost)
{
	if ((to->cost && to->cost <= cost) || from->route.n_hops == DIAG_MAX_HOPS)
		return;
	if (to->place)
		g_sequence_remove(to->place);
	*to = (Way){ port->peer->node, from->route, cost };
	diag_route_extend(&to->route, port->number);
	to->place = g_sequence_insert_sorted(open, to, compare_ways, NULL);
}

/* Dijkstra's search, for the least blamed way to each switch. The result goes by node index. */
static Way *find_ways(const DiagSweep *sweep)
{
	g_autoptr(GSequence) open = g_sequence_new(NULL);
	Way *ways = g_new0(Way, sweep->fabric->nodes->len);
	DiagPort *origin = sweep->fabric->origin;

	ways[origin->node->index] = (Way){ origin->node, .cost = 1 };
	g_sequence_append(open, &ways[origin->node->index]);
	while (!g_sequence_is_empty(open)) {
		Way *way = g_sequence_get(g_sequence_get_begin_iter(open));

		g_sequence_remove(g_sequence_get_begin_iter(open));
		DIAG_FOR_EACH_PORT(port, way->node)
			if (port->peer && diag_port_is_external(port->peer) &&
			    (diag_port_is_external(port) || port == origin))
				offer(open, &ways[port->peer->node->index], way, port,
				      way->cost + 1 +
					      (guint64)DIAG_MAX_HOPS * blame_of(sweep, port));
	}
	return ways;
}

gboolean diag_sweep_retry(DiagSweep *sweep)
{
	g_autoptr(GPtrArray) troubled = g_ptr_array_new();
	g_autofree Way *ways = NULL;

	DIAG_FOR_EACH_NODE(node, sweep->fabric) {
		if (!is_asked_directly(sweep, node) || !retry_node(sweep, node, NULL))
			continue;
		g_ptr_array_add(troubled, node);
		if (node->type == DIAG_NODE_SWITCH)
			blame(sweep, node->ports[0]->route);
	}
	if (!troubled->len)
		return FALSE;
	ways = find_ways(sweep);
	for (guint i = 0; i < troubled->len; i++) {
		DiagNode *node = troubled->pdata[i];
		const Way *way = &ways[node->index];
		DiagRoute route = way->cost ? way->route : *node->ports[0]->route;

		blame(sweep, &route);
		retry_node(sweep, node, &route);
	}
	return TRUE;
}
