/* Decides which node of a baseline is which node of today. */
#include <libdiag/audit/diff.h>

void diag_diff_pair(DiagDiff *diff, const DiagNode *old, const DiagNode *new)
{
	g_hash_table_insert(diff->old.counterparts, (gpointer)old, (gpointer) new);
	g_hash_table_insert(diff->new.counterparts, (gpointer) new, (gpointer)old);
}

static gboolean is_free(const DiagDiffSide *side, const DiagNode *node)
{
	return node && !g_hash_table_contains(side->counterparts, node);
}

/* Some formats give only port GUIDs. A GUID that several nodes have decides nothing. */
static GHashTable *index_guids(const DiagFabric *fabric)
{
	GHashTable *nodes = g_hash_table_new(diag_guid_hash, g_int64_equal);

	DIAG_FOR_EACH_NODE(node, fabric) {
		DIAG_FOR_EACH_PORT(port, node) {
			guint64 *guids[] = { &node->guid, &port->guid };

			for (guint i = 0; i < G_N_ELEMENTS(guids); i++) {
				gboolean taken = g_hash_table_contains(nodes, guids[i]) &&
						 g_hash_table_lookup(nodes, guids[i]) != node;

				if (*guids[i])
					g_hash_table_insert(nodes, guids[i], taken ? NULL : node);
			}
		}
	}
	return nodes;
}

static DiagNode *find_by_guid(GHashTable *own, GHashTable *others, const DiagNode *node)
{
	DiagNode *found = g_hash_table_lookup(own, &node->guid) ?
				  g_hash_table_lookup(others, &node->guid) :
				  NULL;

	DIAG_FOR_EACH_PORT(port, node)
		if (!found && g_hash_table_lookup(own, &port->guid))
			found = g_hash_table_lookup(others, &port->guid);
	return found;
}

static guint64 any_guid(const DiagNode *node)
{
	const DiagPort *first = diag_node_port_from(node, 0);

	return node->guid || !first ? node->guid : first->guid;
}

static gboolean have_one_name(const DiagNode *a, const DiagNode *b)
{
	const char *description = a->texts[DIAG_TEXT_DESCRIPTION];

	return !g_strcmp0(diag_node_name(a), diag_node_name(b)) ||
	       (description && !g_strcmp0(description, b->texts[DIAG_TEXT_DESCRIPTION]));
}

/* Pairs what is plugged into the same port now, if it has the same name or GUID. */
static void match_in_place(DiagDiff *diff, const DiagPort *port, GPtrArray *queue)
{
	const DiagPort *same = diag_diff_counterpart(&diff->old, port);
	const DiagNode *old = port->peer ? port->peer->node : NULL;
	const DiagNode *new = same && same->peer ? same->peer->node : NULL;
	DiagDifference replaced = { DIAG_DIFF_REPLACED, port->peer, same ? same->peer : NULL };

	if (!is_free(&diff->old, old) || !is_free(&diff->new, new) ||
	    (!have_one_name(old, new) && (!old->guid || old->guid != new->guid)))
		return;
	diag_diff_pair(diff, old, new);
	g_ptr_array_add(queue, (gpointer)old);
	if (any_guid(old) && any_guid(new) && any_guid(old) != any_guid(new) &&
	    !diag_node_is_aggregation(new))
		g_array_append_val(diff->differences, replaced);
}

/* A copied sysfs tree may have no GUIDs at all. */
static void match_devices(DiagDiff *diff)
{
	g_autoptr(GHashTable) devices = g_hash_table_new(g_str_hash, g_str_equal);

	DIAG_FOR_EACH_NODE(node, diff->new.fabric)
		if (node->texts[DIAG_TEXT_DEVICE] && !node->shares_name &&
		    is_free(&diff->new, node))
			g_hash_table_insert(devices, node->texts[DIAG_TEXT_DEVICE], node);
	DIAG_FOR_EACH_NODE(node, diff->old.fabric) {
		const DiagNode *new =
			node->texts[DIAG_TEXT_DEVICE] ?
				g_hash_table_lookup(devices, node->texts[DIAG_TEXT_DEVICE]) :
				NULL;
		DiagDifference replaced = { DIAG_DIFF_REPLACED, diag_node_port_from(node, 0),
					    new ? diag_node_port_from(new, 0) : NULL };

		if (!is_free(&diff->old, node) || !is_free(&diff->new, new))
			continue;
		diag_diff_pair(diff, node, new);
		if (replaced.was && replaced.now && any_guid(node) && any_guid(new) &&
		    any_guid(node) != any_guid(new))
			g_array_append_val(diff->differences, replaced);
	}
}

void diag_diff_match_by_guid(DiagDiff *diff)
{
	g_autoptr(GHashTable) old_guids = index_guids(diff->old.fabric);
	g_autoptr(GHashTable) new_guids = index_guids(diff->new.fabric);
	g_autoptr(GPtrArray) queue = g_ptr_array_new();

	DIAG_FOR_EACH_NODE(node, diff->old.fabric) {
		const DiagNode *new = find_by_guid(old_guids, new_guids, node);

		if (is_free(&diff->new, new)) {
			diag_diff_pair(diff, node, new);
			g_ptr_array_add(queue, node);
		}
	}
	for (guint i = 0; i < queue->len; i++)
		DIAG_FOR_EACH_PORT(port, (DiagNode *)queue->pdata[i])
			match_in_place(diff, port, queue);
	match_devices(diff);
}
