/* Compares the links of two fabrics whose nodes are matched. What was not seen is no difference. */
#include <libdiag/audit/diff.h>
#include <libdiag/fabric/hosts.h>

const DiagNode *diag_diff_node(const DiagDiffSide *side, const DiagNode *node)
{
	return g_hash_table_lookup(side->counterparts, node);
}

DiagPort *diag_diff_counterpart(const DiagDiffSide *side, const DiagPort *port)
{
	const DiagNode *node = port ? diag_diff_node(side, port->node) : NULL;

	if (!node)
		return NULL;
	return diag_node_port(node, port->number) ?: g_hash_table_lookup(side->ports, port);
}

gboolean diag_diff_is_unrelated(const DiagDiff *diff)
{
	return !g_hash_table_size(diff->old.counterparts);
}

void diag_diff_add(DiagDiff *diff, DiagDifference difference)
{
	g_array_append_val(diff->differences, difference);
}

/* Returns whether the link had not been accounted for yet. */
static gboolean account(DiagDiff *diff, const DiagPort *port)
{
	gboolean first = g_hash_table_add(diff->accounted, (gpointer)port);

	if (port->peer)
		g_hash_table_add(diff->accounted, port->peer);
	return first;
}

gboolean diag_diff_is_seen(const DiagDiff *diff, const DiagDiffSide *side, const DiagPort *port)
{
	const DiagDiffSide *other = side == &diff->old ? &diff->new : &diff->old;
	const DiagNode *node = diag_diff_node(side, port->node);
	const DiagPort *same = diag_diff_counterpart(side, port);

	if (same && (same->peer || diag_port_is_down(same)))
		return TRUE;
	if (same && (diag_port_is_up(same) ||
		     diag_record_failed(diag_port_record(same, DIAG_ATTR_PORT_INFO))))
		return FALSE;
	/* A sweep learns of an adapter's port only by its link, which may be at a silent switch. */
	return node && !node->unrecorded && other->whole &&
	       (node->type == DIAG_NODE_SWITCH || other->mapped) &&
	       !diag_node_lacks(node, DIAG_SCOPE_TOPOLOGY);
}

static gboolean is_either_end_seen(const DiagDiff *diff, const DiagDiffSide *side,
				   const DiagPort *port)
{
	return diag_diff_is_seen(diff, side, port) ||
	       (port->peer && diag_diff_is_seen(diff, side, port->peer));
}

/* Where either side does not know the far end, a link that is up counts as the same. */
static gboolean find_kept(DiagDiff *diff, const DiagPort *was)
{
	const DiagPort *a = diag_diff_counterpart(&diff->old, was);
	const DiagPort *b = diag_diff_counterpart(&diff->old, was->peer);

	if (!a || (!a->peer && !diag_port_is_up(a)) || (a->peer && was->peer && a->peer != b))
		return FALSE;
	/* Something is plugged in at one end, but the other shows that it is not this cable. */
	if (!a->peer && was->peer && diag_diff_is_seen(diff, &diff->old, was->peer))
		return FALSE;
	diff->is_partial |= !a->peer;
	if (account(diff, a) && !a->far_silent)
		diag_diff_add(diff, (DiagDifference){ DIAG_DIFF_KEPT, was, a });
	if (b)
		account(diff, b);
	return TRUE;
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

/* Two cables are swapped if the links were a-b and y-x, and are now a-x and y-b. */
static gboolean find_swap(DiagDiff *diff, const DiagPort *was)
{
	const DiagPort *a = diag_diff_counterpart(&diff->old, was);
	const DiagPort *b = diag_diff_counterpart(&diff->old, was->peer);
	const DiagPort *x_was = a ? diag_diff_counterpart(&diff->new, a->peer) : NULL;

	if (!x_was || !b || !b->peer || diag_diff_counterpart(&diff->old, x_was->peer) != b->peer)
		return FALSE;
	account(diff, x_was);
	account(diff, a);
	account(diff, b);
	diag_diff_add(diff, swap_of(was, a, b));
	return TRUE;
}

/* Each new link can stand for one old one. */
static gboolean find_move(DiagDiff *diff, const DiagPort *was)
{
	const DiagPort *now = diag_diff_counterpart(&diff->old, was);

	if (!now || !now->peer)
		return FALSE;
	/* A new node on a switch's port does not make up for the link that was there. */
	if (!diff->is_plan && diag_port_is_external(now) &&
	    !diag_diff_node(&diff->new, now->peer->node))
		return FALSE;
	if (!account(diff, now))
		return FALSE;
	diag_diff_add(diff, (DiagDifference){ DIAG_DIFF_MOVED, was, now });
	return TRUE;
}

void diag_diff_old_link(DiagDiff *diff, const DiagPort *was)
{
	if (!account(diff, was) || find_kept(diff, was))
		return;
	/* A host stays where it is, and its cable moves, so that end is tried first. */
	if (was->peer &&
	    (find_swap(diff, was) || find_move(diff, was->peer) || find_move(diff, was)))
		return;
	if (is_either_end_seen(diff, &diff->old, was))
		diag_diff_add(diff, (DiagDifference){ DIAG_DIFF_LINK_GONE, was });
	else
		diff->is_partial = TRUE;
}

void diag_diff_new_link(DiagDiff *diff, const DiagPort *now)
{
	if (!now->far_silent && account(diff, now) && is_either_end_seen(diff, &diff->new, now))
		diag_diff_add(diff, (DiagDifference){ DIAG_DIFF_LINK_NEW, .now = now });
}

/* Whether the port stands for a cabled link whose ends are both matched. */
static gboolean is_comparable(const DiagDiffSide *side, const DiagPort *port)
{
	if (!port->number || port->link_layer != DIAG_LAYER_INFINIBAND ||
	    !diag_link_is_cabled(port) || !diag_diff_node(side, port->node))
		return FALSE;
	if (!port->peer)
		return diag_port_is_up(port);
	return diag_port_is_first_end(port) && diag_diff_node(side, port->peer->node);
}

static void compare_links(DiagDiff *diff, const DiagDiffSide *side,
			  void (*compare)(DiagDiff *diff, const DiagPort *port))
{
	DIAG_FOR_EACH_NODE(node, side->fabric)
		DIAG_FOR_EACH_PORT(port, node)
			if (is_comparable(side, port))
				compare(diff, port);
}

static DiagDiffSide side_of(const DiagFabric *fabric)
{
	g_autoptr(GPtrArray) links = diag_fabric_links(fabric);
	gboolean covers = diag_fabric_lists_all(fabric);

	return (DiagDiffSide){ fabric,
			       g_hash_table_new(NULL, NULL),
			       g_hash_table_new(NULL, NULL),
			       .whole = covers &&
					!(fabric->lacks_everywhere & 1U << DIAG_SCOPE_TOPOLOGY),
			       .mapped = diag_fabric_is_mapped(fabric),
			       .has_links = links->len > 0 };
}

DiagDiff *diag_diff_new(const DiagFabric *old, const DiagFabric *new, GHashTable *matches)
{
	DiagDiff *diff = g_new0(DiagDiff, 1);

	diff->old = side_of(old);
	diff->new = side_of(new);
	diff->is_plan = matches != NULL;
	diff->differences = g_array_new(FALSE, FALSE, sizeof(DiagDifference));
	diff->accounted = g_hash_table_new(NULL, NULL);
	if (matches)
		diag_diff_match_as_planned(diff, matches);
	else
		diag_diff_match_by_guid(diff);
	if (diag_diff_is_unrelated(diff))
		return diff;
	compare_links(diff, &diff->old, diag_diff_old_link);
	diag_diff_nodes(diff, &diff->old);
	diag_diff_nodes(diff, &diff->new);
	compare_links(diff, &diff->new, diag_diff_new_link);
	return diff;
}

void diag_diff_free(DiagDiff *diff)
{
	if (!diff)
		return;
	g_hash_table_unref(diff->old.counterparts);
	g_hash_table_unref(diff->new.counterparts);
	g_hash_table_unref(diff->old.ports);
	g_hash_table_unref(diff->new.ports);
	g_hash_table_unref(diff->accounted);
	g_array_unref(diff->differences);
	g_free(diff);
}
