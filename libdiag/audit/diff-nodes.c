/* The nodes that only one side has. A dead switch and its hosts are one difference. */
#include <libdiag/audit/diff.h>
#include <libdiag/fabric/graph.h>

/* A group of connected nodes that only one side has. */
typedef struct {
	GPtrArray *nodes;
	GPtrArray *edge;       /* the ports of matched nodes that lead to them */
	const DiagNode *chief; /* the one with the most links to matched nodes */
	guint count;	       /* without aggregation nodes */
} Island;

/* Returns how many of the node's links lead out of the island. */
static guint add_edge(const DiagDiffSide *side, const DiagNode *node, Island *island)
{
	guint before = island->edge->len;

	DIAG_FOR_EACH_PORT(port, node)
		if (port->peer && diag_diff_node(side, port->peer->node))
			g_ptr_array_add(island->edge, port->peer);
	return island->edge->len - before;
}

static void survey(const DiagDiffSide *side, Island *island)
{
	guint best = 0;

	for (guint i = 0; i < island->nodes->len; i++) {
		const DiagNode *node = island->nodes->pdata[i];
		guint rank = 1 + add_edge(side, node, island);

		if (diag_node_is_aggregation(node))
			continue;
		if (node->type == DIAG_NODE_SWITCH)
			rank += DIAG_MAX_PORT;
		if (rank > best)
			island->chief = node;
		best = MAX(best, rank);
		island->count++;
	}
}

static gboolean has_link(const DiagNode *node)
{
	DIAG_FOR_EACH_PORT(port, node)
		if (port->peer || (port->number && diag_port_is_up(port)))
			return TRUE;
	return FALSE;
}

/* Whether the other side would have shown the island, if it were there. */
static gboolean is_certain(const DiagDiff *diff, const DiagDiffSide *side, const Island *island)
{
	const DiagDiffSide *other = side == &diff->old ? &diff->new : &diff->old;

	for (guint i = 0; i < island->edge->len; i++)
		if (!diag_diff_is_seen(diff, side, island->edge->pdata[i]))
			return FALSE;
	if (island->edge->len)
		return other->has_links;
	/* With no way in, it could be anywhere that the other side did not see. */
	if (other->whole)
		return other->mapped && has_link(island->chief);
	return other->mapped && !other->has_links && island->chief->texts[DIAG_TEXT_DEVICE];
}

/* A name that is mistyped in a row of the plan is one wrong link, not also a missing node. */
static gboolean is_mistyped(const DiagDiff *diff, const Island *island)
{
	for (guint i = 0; i < island->edge->len; i++) {
		const DiagPort *now = diag_diff_counterpart(&diff->old, island->edge->pdata[i]);

		if (!now || !now->peer || g_hash_table_contains(diff->accounted, now))
			return FALSE;
	}
	return diff->is_plan && island->count == 1 && island->edge->len;
}

static void add_island(DiagDiff *diff, const DiagDiffSide *side, const Island *island)
{
	const DiagPort *port = diag_node_port_from(island->chief, 0);
	const DiagPort *edge = island->edge->len ? island->edge->pdata[0] : NULL;

	if (edge && island->count == 1 && island->chief->type != DIAG_NODE_SWITCH)
		port = edge->peer;
	if (!port || port->link_layer != DIAG_LAYER_INFINIBAND)
		return;
	if (side == &diff->old)
		diag_diff_add(diff, (DiagDifference){ DIAG_DIFF_NODES_GONE, port,
						      .count = island->count });
	else
		diag_diff_add(diff, (DiagDifference){ DIAG_DIFF_NODES_NEW, .now = port,
						      .count = island->count });
}

/* Where the nodes cannot be judged, the links that lead to them still can. */
static void judge_old(DiagDiff *diff, const Island *island)
{
	gboolean certain = is_certain(diff, &diff->old, island);

	diff->is_partial |= !certain;
	if (certain && !is_mistyped(diff, island))
		add_island(diff, &diff->old, island);
	else
		for (guint i = 0; i < island->edge->len; i++)
			diag_diff_old_link(diff, island->edge->pdata[i]);
}

static void judge_new(DiagDiff *diff, const Island *island)
{
	/* A host on a port that is planned for something else has been reported as that. */
	if (diff->is_plan && island->count == 1 && island->edge->len == 1 &&
	    g_hash_table_contains(diff->accounted, island->edge->pdata[0]))
		return;
	if (is_certain(diff, &diff->new, island))
		add_island(diff, &diff->new, island);
	else
		for (guint i = 0; i < island->edge->len; i++)
			diag_diff_new_link(diff, island->edge->pdata[i]);
}

void diag_diff_nodes(DiagDiff *diff, const DiagDiffSide *side)
{
	g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);

	DIAG_FOR_EACH_NODE(node, side->fabric) {
		g_autoptr(GPtrArray) nodes = NULL;
		g_autoptr(GPtrArray) edge = NULL;
		Island island = { 0 };

		if (diag_diff_node(side, node) || g_hash_table_contains(visited, node))
			continue;
		nodes = diag_graph_island(node, side->counterparts, visited);
		edge = g_ptr_array_new();
		island.nodes = nodes;
		island.edge = edge;
		survey(side, &island);
		if (island.chief && side == &diff->old)
			judge_old(diff, &island);
		else if (island.chief)
			judge_new(diff, &island);
	}
}
