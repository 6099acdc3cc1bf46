/* Compares the links of two fabrics whose nodes are matched. What was not seen is no difference. */
#include <libdiag/audit/diff.h>

static const DiagNode *counterpart_node(const DiagDiffSide *side, const DiagNode *node)
{
	return g_hash_table_lookup(side->counterparts, node);
}

DiagPort *diag_diff_counterpart(const DiagDiffSide *side, const DiagPort *port)
{
	const DiagNode *node = port ? counterpart_node(side, port->node) : NULL;

	return node ? diag_node_port(node, port->number) : NULL;
}

static void add(DiagDiff *diff, DiagDifference difference)
{
	g_array_append_val(diff->differences, difference);
}

/* Returns whether the link had not been accounted for yet. */
static gboolean account(DiagDiff *diff, const DiagPort *port)
{
	if (port->peer)
		g_hash_table_add(diff->accounted, port->peer);
	return g_hash_table_add(diff->accounted, (gpointer)port) || port->peer == port;
}

static gboolean is_accounted(const DiagDiff *diff, const DiagPort *port)
{
	return g_hash_table_contains(diff->accounted, port);
}

/* Whether the other side certainly has no link, or another one, at this port. */
static gboolean is_seen(const DiagDiffSide *side, const DiagDiffSide *other, const DiagPort *port)
{
	const DiagNode *node = counterpart_node(side, port->node);
	const DiagPort *same = diag_diff_counterpart(side, port);

	if (same && (same->peer || diag_port_is_down(same)))
		return TRUE;
	if (same && (diag_port_is_up(same) ||
		     diag_record_failed(diag_port_record(same, DIAG_ATTR_PORT_INFO))))
		return FALSE;
	return node && !node->unrecorded && other->whole;
}

/* Nodes that only one side has, and that are joined to each other. */
typedef struct {
	GPtrArray *nodes;
	GPtrArray *edge; /* the ports of matched nodes that lead to them */
	const DiagNode *chief;
	guint count;
} Island;

static void explore(const DiagDiffSide *side, const DiagNode *start, GHashTable *visited,
		    Island *island)
{
	guint most_links = 0;

	g_ptr_array_add(island->nodes, (gpointer)start);
	for (guint i = 0; i < island->nodes->len; i++) {
		const DiagNode *node = island->nodes->pdata[i];
		guint n_links = 1;

		DIAG_FOR_EACH_PORT(port, node) {
			n_links += port->peer != NULL;
			if (port->peer && counterpart_node(side, port->peer->node))
				g_ptr_array_add(island->edge, port->peer);
			else if (port->peer && g_hash_table_add(visited, port->peer->node))
				g_ptr_array_add(island->nodes, port->peer->node);
		}
		if (diag_node_is_aggregation(node))
			continue;
		island->count++;
		island->chief = n_links > most_links ? node : island->chief;
		most_links = MAX(most_links, n_links);
	}
}

/* A plan that names the wrong node for a port means that the port is miswired, not two faults. */
static gboolean is_only_misplanned(DiagDiff *diff, const Island *island)
{
	guint n_taken = 0;

	for (guint i = 0; i < island->edge->len; i++) {
		const DiagPort *was = island->edge->pdata[i],
			       *now = diag_diff_counterpart(&diff->old, was);

		if (now && now->peer && account(diff, now)) {
			add(diff, (DiagDifference){ DIAG_DIFF_MOVED, was, now });
			n_taken++;
		}
	}
	return n_taken && n_taken == island->edge->len && island->count == 1;
}

static gboolean is_certain(const DiagDiffSide *side, const DiagDiffSide *other,
			   const Island *island)
{
	for (guint i = 0; i < island->edge->len; i++)
		if (!is_seen(side, other, island->edge->pdata[i]))
			return FALSE;
	if (island->edge->len)
		return TRUE;
	/* With no way in, it could be anywhere that the other side did not see. */
	return other->whole && diag_fabric_is_mapped(other->fabric) &&
	       (other->fabric->swept || island->chief->texts[DIAG_TEXT_DEVICE]);
}

static void report_island(DiagDiff *diff, const DiagDiffSide *side, const Island *island)
{
	const DiagPort *port =
		diag_node_port_from(island->chief, 1) ?: diag_node_port_from(island->chief, 0);

	if (island->edge->len && island->count == 1)
		port = ((const DiagPort *)island->edge->pdata[0])->peer;
	if (!port || port->link_layer != DIAG_LAYER_INFINIBAND)
		return;
	if (side == &diff->new)
		add(diff,
		    (DiagDifference){ DIAG_DIFF_NODES_NEW, .now = port, .count = island->count });
	else if (!diff->is_plan || !is_only_misplanned(diff, island))
		add(diff, (DiagDifference){ DIAG_DIFF_NODES_GONE, port, .count = island->count });
}

static gboolean is_explained(const DiagDiff *diff, const Island *island)
{
	return island->count == 1 && island->edge->len == 1 &&
	       is_accounted(diff, island->edge->pdata[0]);
}

/* A dead switch takes its hosts with it, and is one difference. */
static void compare_nodes(DiagDiff *diff, const DiagDiffSide *side, const DiagDiffSide *other)
{
	g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);

	DIAG_FOR_EACH_NODE(node, side->fabric) {
		g_autoptr(GPtrArray) nodes = NULL;
		g_autoptr(GPtrArray) edge = NULL;
		Island island = { 0 };

		if (counterpart_node(side, node) || !g_hash_table_add(visited, node))
			continue;
		island.nodes = nodes = g_ptr_array_new();
		island.edge = edge = g_ptr_array_new();
		explore(side, node, visited, &island);
		if (island.chief && !is_explained(diff, &island) &&
		    is_certain(side, other, &island))
			report_island(diff, side, &island);
	}
}

/* Of the two pairs of plugs that could be exchanged, the one that is close together. */
static DiagDifference swap_of(const DiagPort *was, const DiagPort *a, const DiagPort *b)
{
	const DiagPort *x = a->peer, *y = b->peer;

	if (a->node != y->node &&
	    (b->node == x->node || (!diag_port_is_external(a) && diag_port_is_external(b))))
		return (DiagDifference){ DIAG_DIFF_SWAPPED, was->peer, b, x };
	return (DiagDifference){ DIAG_DIFF_SWAPPED, was, a, y };
}

/* Once a-b and y-x, now a-x and y-b. */
static gboolean find_swap(DiagDiff *diff, const DiagPort *was, const DiagPort *a, const DiagPort *b)
{
	const DiagPort *x_was =
		a && b && b->peer ? diag_diff_counterpart(&diff->new, a->peer) : NULL;

	if (!x_was || !x_was->peer || diag_diff_counterpart(&diff->old, x_was->peer) != b->peer)
		return FALSE;
	account(diff, x_was);
	account(diff, a);
	account(diff, b);
	add(diff, swap_of(was, a, b));
	return TRUE;
}

/* Each new link can stand for one old one. */
static gboolean find_move(DiagDiff *diff, const DiagPort *was)
{
	const DiagPort *now = diag_diff_counterpart(&diff->old, was);

	if (!now || !now->peer ||
	    (!diff->is_plan && !counterpart_node(&diff->new, now->peer->node)) ||
	    !account(diff, now))
		return FALSE;
	add(diff, (DiagDifference){ DIAG_DIFF_MOVED, was, now });
	return TRUE;
}

static void compare_link(DiagDiff *diff, const DiagPort *was)
{
	const DiagPort *a = diag_diff_counterpart(&diff->old, was);
	const DiagPort *b = diag_diff_counterpart(&diff->old, was->peer);

	if (a && diag_port_is_up(a) && (!a->peer || !was->peer || a->peer == b)) {
		if (a->peer == b)
			account(diff, a);
		if (!a->far_silent)
			add(diff, (DiagDifference){ DIAG_DIFF_KEPT, was, a });
		return;
	}
	/* A host stays where it is, and its cable moves, so that end is tried first. */
	if (was->peer &&
	    (find_swap(diff, was, a, b) || find_move(diff, was->peer) || find_move(diff, was)))
		return;
	if (is_seen(&diff->old, &diff->new, was) ||
	    (was->peer && is_seen(&diff->old, &diff->new, was->peer)))
		add(diff, (DiagDifference){ DIAG_DIFF_LINK_GONE, was, a });
}

/* Whether the port stands for a cabled link whose ends are both matched. */
static gboolean is_comparable(const DiagDiffSide *side, const DiagPort *port)
{
	if (!port->number || port->link_layer != DIAG_LAYER_INFINIBAND ||
	    !diag_link_is_cabled(port) || !counterpart_node(side, port->node))
		return FALSE;
	return port->peer ?
		       diag_port_is_first_end(port) && counterpart_node(side, port->peer->node) :
		       diag_port_is_up(port);
}

static void compare_links(DiagDiff *diff)
{
	DIAG_FOR_EACH_NODE(node, diff->old.fabric)
		DIAG_FOR_EACH_PORT(port, node)
			if (is_comparable(&diff->old, port) && account(diff, port))
				compare_link(diff, port);
}

static void find_new_links(DiagDiff *diff)
{
	DIAG_FOR_EACH_NODE(node, diff->new.fabric)
		DIAG_FOR_EACH_PORT(port, node)
			if (is_comparable(&diff->new, port) && !is_accounted(diff, port) &&
			    is_seen(&diff->new, &diff->old, port) &&
			    (!port->peer || is_seen(&diff->new, &diff->old, port->peer)) &&
			    !port->far_silent)
				add(diff, (DiagDifference){ DIAG_DIFF_LINK_NEW, .now = port });
}

static void pair_match(gpointer old, gpointer new, gpointer diff)
{
	diag_diff_pair(diff, old, new);
}

DiagDiff *diag_diff_new(const DiagFabric *old, const DiagFabric *new, GHashTable *matches)
{
	DiagDiff *diff = g_new0(DiagDiff, 1);

	diff->old = (DiagDiffSide){ old, g_hash_table_new(NULL, NULL), !old->gaps->len };
	diff->new = (DiagDiffSide){ new, g_hash_table_new(NULL, NULL), !new->gaps->len };
	diff->is_plan = matches != NULL;
	diff->differences = g_array_new(FALSE, FALSE, sizeof(DiagDifference));
	diff->accounted = g_hash_table_new(NULL, NULL);
	if (matches)
		g_hash_table_foreach(matches, pair_match, diff);
	else
		diag_diff_match_by_guid(diff);
	/* Against another fabric's file, nothing is lost and nothing is new. */
	if (!matches && !g_hash_table_size(diff->old.counterparts))
		return diff;
	compare_links(diff);
	compare_nodes(diff, &diff->old, &diff->new);
	compare_nodes(diff, &diff->new, &diff->old);
	find_new_links(diff);
	return diff;
}

void diag_diff_free(DiagDiff *diff)
{
	if (!diff)
		return;
	g_hash_table_unref(diff->old.counterparts);
	g_hash_table_unref(diff->new.counterparts);
	g_hash_table_unref(diff->accounted);
	g_array_unref(diff->differences);
	g_free(diff);
}
