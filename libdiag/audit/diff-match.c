/* Decides which node of a baseline or a plan is which node of today. */
#include <libdiag/audit/diff.h>

static void pair(DiagDiff *diff, const DiagNode *was, const DiagNode *now)
{
	g_hash_table_insert(diff->old.counterparts, (gpointer)was, (gpointer)now);
	g_hash_table_insert(diff->new.counterparts, (gpointer)now, (gpointer)was);
}

static gboolean is_free(const DiagDiffSide *side, const DiagNode *node)
{
	return node && !diag_diff_node(side, node);
}

static DiagNode *find_by_guid(const DiagFabric *other, const DiagNode *node)
{
	DiagNode *found = NULL;

	if (diag_fabric_guid_owner(node->fabric, node->guid))
		found = diag_fabric_guid_owner(other, node->guid);
	DIAG_FOR_EACH_PORT(port, node)
		if (!found && diag_fabric_guid_owner(node->fabric, port->guid))
			found = diag_fabric_guid_owner(other, port->guid);
	return found;
}

/* Like is compared with like, since a source may give only the node's GUID, or only the port's. */
static gboolean guids_differ(const DiagPort *a, const DiagPort *b)
{
	if (a->node->guid && b->node->guid)
		return a->node->guid != b->node->guid;
	return diag_port_guid(a) && diag_port_guid(b) && diag_port_guid(a) != diag_port_guid(b);
}

static gboolean seem_alike(const DiagNode *a, const DiagNode *b)
{
	const char *description = a->texts[DIAG_TEXT_DESCRIPTION];

	return !g_strcmp0(diag_node_name(a), diag_node_name(b)) ||
	       (description && !g_strcmp0(description, b->texts[DIAG_TEXT_DESCRIPTION])) ||
	       (a->guid && a->guid == b->guid);
}

/* Pairs the nodes of two ports that are in the same place. */
static void pair_in_place(DiagDiff *diff, const DiagPort *was, const DiagPort *now)
{
	pair(diff, was->node, now->node);
	if (diff->is_plan || (guids_differ(was, now) && !diag_node_is_aggregation(now->node)))
		diag_diff_add(diff, (DiagDifference){ DIAG_DIFF_REPLACED, was, now });
}

/* A baseline's node must have kept its name or its GUID, and a plan's must be cabled alike. */
static gboolean match_far_end(DiagDiff *diff, const DiagPort *port)
{
	const DiagPort *same = diag_diff_counterpart(&diff->old, port);
	const DiagPort *was = port->peer, *now = same ? same->peer : NULL;

	if (!was || !now || !is_free(&diff->old, was->node) || !is_free(&diff->new, now->node))
		return FALSE;
	if (diff->is_plan ? was->number != now->number : !seem_alike(was->node, now->node))
		return FALSE;
	pair_in_place(diff, was, now);
	return TRUE;
}

/* Spreads from the nodes that are matched to what is plugged into them. */
static void match_by_place(DiagDiff *diff)
{
	g_autoptr(GPtrArray) queue = g_ptr_array_new();

	DIAG_FOR_EACH_NODE(node, diff->old.fabric)
		if (diag_diff_node(&diff->old, node))
			g_ptr_array_add(queue, node);
	for (guint i = 0; i < queue->len; i++)
		DIAG_FOR_EACH_PORT(port, (DiagNode *)queue->pdata[i])
			if (match_far_end(diff, port))
				g_ptr_array_add(queue, port->peer->node);
}

/* On a host, an adapter's place is its device. A copied sysfs tree may have no GUIDs at all. */
static void match_by_device(DiagDiff *diff)
{
	g_autoptr(GHashTable) devices = g_hash_table_new(g_str_hash, g_str_equal);

	DIAG_FOR_EACH_NODE(node, diff->new.fabric)
		if (node->texts[DIAG_TEXT_DEVICE] && !node->shares_name)
			g_hash_table_insert(devices, (gpointer)node->texts[DIAG_TEXT_DEVICE],
					    diag_node_port_from(node, 0));
	DIAG_FOR_EACH_NODE(node, diff->old.fabric) {
		const char *device = node->texts[DIAG_TEXT_DEVICE];
		const DiagPort *was = diag_node_port_from(node, 0);
		const DiagPort *now = device ? g_hash_table_lookup(devices, device) : NULL;

		if (was && now && is_free(&diff->old, node) && is_free(&diff->new, now->node))
			pair_in_place(diff, was, now);
	}
}

/* A source that gives only port GUIDs shows an adapter with two ports as two adapters. */
static void match_halves(DiagDiffSide *side, DiagDiffSide *other)
{
	DIAG_FOR_EACH_NODE(node, side->fabric) {
		const DiagPort *port = diag_node_port_from(node, 1);
		const DiagNode *whole = find_by_guid(other->fabric, node);
		const DiagPort *same = port && whole ? diag_node_port(whole, port->number) : NULL;

		if (same && is_free(side, node)) {
			g_hash_table_insert(side->counterparts, node, (gpointer)whole);
			g_hash_table_insert(other->ports, (gpointer)same, (gpointer)port);
		}
	}
}

void diag_diff_match_by_guid(DiagDiff *diff)
{
	DIAG_FOR_EACH_NODE(node, diff->old.fabric) {
		const DiagNode *now = find_by_guid(diff->new.fabric, node);

		if (is_free(&diff->new, now))
			pair(diff, node, now);
	}
	match_halves(&diff->old, &diff->new);
	match_halves(&diff->new, &diff->old);
	match_by_place(diff);
	match_by_device(diff);
}

void diag_diff_match_as_planned(DiagDiff *diff, GHashTable *matches)
{
	DIAG_FOR_EACH_NODE(node, diff->old.fabric)
		if (g_hash_table_contains(matches, node))
			pair(diff, node, g_hash_table_lookup(matches, node));
	match_by_place(diff);
}
