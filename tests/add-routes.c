/*
 * add-routes FILE: prints the fabric as a snapshot with shortest-path forwarding tables, for sizes
 * that OpenSM takes too long to route on the simulator. Among equal ports it picks by chance, which
 * is the worst case for packing the tables and for the cache.
 */
#include <libdiag/fabric/private.h>
#include <libdiag/routing/path.h>
#include <libdiag/tools.h>

typedef struct {
	GPtrArray *switches;
	guint *distances; /* from one switch, by a node's index */
	GRand *rand;
} Router;

static DiagNode *far_switch(const DiagPort *port)
{
	return port && port->peer && port->peer->node->type == DIAG_NODE_SWITCH ? port->peer->node :
										  NULL;
}

static void measure_from(const Router *router, DiagNode *home)
{
	g_autoptr(GPtrArray) queue = g_ptr_array_new();

	memset(router->distances, 0xff, home->fabric->nodes->len * sizeof(guint));
	router->distances[home->index] = 0;
	g_ptr_array_add(queue, home);
	for (guint i = 0; i < queue->len; i++) {
		const DiagNode *at = queue->pdata[i];

		for (guint number = 1; number < at->n_slots; number++) {
			DiagNode *far = far_switch(at->ports[number]);

			if (far && router->distances[far->index] == G_MAXUINT) {
				router->distances[far->index] = router->distances[at->index] + 1;
				g_ptr_array_add(queue, far);
			}
		}
	}
}

static guint8 *entries_of(const DiagNode *node)
{
	return diag_port_table(node->ports[0], DIAG_TABLE_FORWARDING)->data;
}

static void route_switch(const Router *router, const DiagNode *at, const guint *lids, guint n_lids)
{
	guint nearer[DIAG_MAX_PORT], count = 0;

	for (guint number = 1; number < at->n_slots; number++) {
		const DiagNode *far = far_switch(at->ports[number]);

		if (far && router->distances[far->index] < router->distances[at->index])
			nearer[count++] = number;
	}
	for (guint i = 0; count && i < n_lids; i++)
		entries_of(at)[lids[i]] = nearer[g_rand_int(router->rand) % count];
}

/* Routes the LIDs of the switch and of its hosts. */
static void route_to(const Router *router, DiagNode *home)
{
	guint lids[DIAG_MAX_PORT + 1], n_lids = 0;

	DIAG_FOR_EACH_PORT(port, home) {
		if (port->number && (!port->peer || far_switch(port)))
			continue;
		lids[n_lids] = diag_port_get(port->peer ?: port, DIAG_FIELD_LID);
		entries_of(home)[lids[n_lids++]] = port->number;
	}
	measure_from(router, home);
	for (guint i = 0; i < router->switches->len; i++)
		route_switch(router, router->switches->pdata[i], lids, n_lids);
}

/* Does what a subnet manager would, short of routing. */
static void bring_up(DiagFabric *fabric, GPtrArray *switches)
{
	guint top = 0;

	DIAG_FOR_EACH_NODE(node, fabric) {
		DIAG_FOR_EACH_PORT(port, node) {
			top = MAX(top, diag_port_get(port, DIAG_FIELD_LID));
			if (port->peer)
				diag_port_set(port, DIAG_FIELD_STATE, DIAG_STATE_ACTIVE);
		}
		if (node->type == DIAG_NODE_SWITCH)
			g_ptr_array_add(switches, node);
	}
	for (guint i = 0; i < switches->len; i++) {
		DiagNode *node = switches->pdata[i];
		DiagTable *table = diag_port_size_table(node->ports[0], DIAG_TABLE_FORWARDING, top + 1);

		memset(table->states, DIAG_RECORD_READ, table->n_blocks);
		memset(table->data, DIAG_ENTRY_NONE, table->size);
		diag_node_set(node, DIAG_FIELD_LINEAR_FDB_TOP, top);
	}
}

int main(int argc, char **argv)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(DiagSource) source =
		argc == 2 ? diag_source_new(&(DiagSettings){ 0 }, (const char **)argv + 1, &error) : NULL;
	DiagFabric *fabric = source ? diag_source_fabric(source, NULL) : NULL;
	g_autofree guint *distances = fabric ? g_new(guint, fabric->nodes->len) : NULL;
	g_autoptr(GPtrArray) switches = g_ptr_array_new();
	g_autoptr(GRand) rand = g_rand_new_with_seed(1);

	if (!fabric) {
		fprintf(stderr, "%s\n", error ? error->message : "usage: add-routes FILE");
		return 2;
	}
	bring_up(fabric, switches);
	for (guint i = 0; i < switches->len; i++)
		route_to(&(Router){ switches, distances, rand }, switches->pdata[i]);
	diag_writer_find("snapshot")->write(fabric, stdout);
	return fflush(stdout) != 0;
}
