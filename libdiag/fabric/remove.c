/* Takes nodes out of a model, with all that points to them. */
#include <libdiag/fabric/private.h>

static void forget_mentions(DiagFabric *fabric, GHashTable *nodes)
{
	for (guint i = 0; i < fabric->noted->len; i++) {
		DiagMissing *missing = &g_array_index(fabric->noted, DiagMissing, i);

		if (g_hash_table_contains(nodes, missing->node))
			missing->node = NULL;
	}
	if (fabric->origin && g_hash_table_contains(nodes, fabric->origin->node))
		fabric->origin = NULL;
}

void diag_fabric_remove_nodes(DiagFabric *fabric, GHashTable *nodes)
{
	gsize count;
	g_autofree DiagNode **all = (DiagNode **)g_ptr_array_steal(fabric->nodes, &count);

	forget_mentions(fabric, nodes);
	for (gsize i = 0; i < count; i++) {
		if (g_hash_table_contains(nodes, all[i])) {
			DIAG_FOR_EACH_PORT(port, all[i])
				diag_port_unlink(port);
			diag_node_free(all[i]);
		} else {
			all[i]->index = fabric->nodes->len;
			g_ptr_array_add(fabric->nodes, all[i]);
		}
	}
	diag_fabric_reindex(fabric);
}
