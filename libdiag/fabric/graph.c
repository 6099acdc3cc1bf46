#include <libdiag/fabric/graph.h>
#include <libdiag/fabric/private.h>

/* The best known way to an end port. Callers see only the route. */
typedef struct {
	DiagRoute route;
	const DiagPort *end;
	guint64 cost;
	GSequenceIter *place; /* among those that are still open */
} Way;

static int cheaper_first(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer data)
{
	const Way *x = a, *y = b;

	return (x->cost > y->cost) - (x->cost < y->cost);
}

static void offer(GHashTable *ways, GSequence *open, const Way *from, const DiagPort *port,
		  guint64 cost)
{
	Way next = { from->route, diag_port_end_port(port->peer), from->cost + cost };
	Way *way = g_hash_table_lookup(ways, next.end);

	if (!cost || (way && way->cost <= next.cost) ||
	    !diag_route_extend(&next.route, port->number))
		return;
	if (way && way->place)
		g_sequence_remove(way->place);
	way = g_memdup2(&next, sizeof(next));
	g_hash_table_insert(ways, (gpointer)way->end, way);
	if (way->end->node->type == DIAG_NODE_SWITCH)
		way->place = g_sequence_insert_sorted(open, way, cheaper_first, NULL);
}

/* Dijkstra's search. */
GHashTable *diag_graph_routes(const DiagPort *root, DiagLinkCost cost, gconstpointer data)
{
	GHashTable *ways = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	g_autoptr(GSequence) open = g_sequence_new(NULL);
	Way *way = g_memdup2(&(Way){ .end = root }, sizeof(Way));

	g_hash_table_insert(ways, (gpointer)root, way);
	g_sequence_append(open, way);
	while (!g_sequence_is_empty(open)) {
		way = g_sequence_get(g_sequence_get_begin_iter(open));
		g_sequence_remove(g_sequence_get_begin_iter(open));
		DIAG_FOR_EACH_PORT(port, way->end->node)
			if (port->peer && (diag_port_is_external(port) || port == root))
				offer(ways, open, way, port, cost(port, data));
	}
	return ways;
}

GPtrArray *diag_graph_island(const DiagNode *start, GHashTable *excluded, GHashTable *visited)
{
	GPtrArray *nodes = g_ptr_array_new();

	g_hash_table_add(visited, (gpointer)start);
	g_ptr_array_add(nodes, (gpointer)start);
	for (guint i = 0; i < nodes->len; i++)
		DIAG_FOR_EACH_PORT(port, (DiagNode *)nodes->pdata[i])
			if (port->peer && !g_hash_table_contains(excluded, port->peer->node) &&
			    g_hash_table_add(visited, port->peer->node))
				g_ptr_array_add(nodes, port->peer->node);
	return nodes;
}
