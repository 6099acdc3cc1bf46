/*
 * add-routes FILE: prints the fabric as a snapshot with shortest-path forwarding tables, for sizes
 * that OpenSM takes too long to route on the simulator. Among equal ports it picks by chance, which
 * is the worst case for packing the tables and for the cache.
 */
#include <libdiag/fabric/private.h>
#include <libdiag/routing/path.h>
#include <libdiag/tools.h>

/* The trunks are copied out of the model, since each is looked at once for every switch. */
typedef struct {
	guint8 *entries;
	guint n_trunks;
	struct {
		guint16 far, number;
	} trunks[DIAG_MAX_PORT];
} Switch;

typedef struct {
	Switch *switches;
	guint n_switches;
	guint16 *distances, *queue; /* from one switch */
	GRand *rand;
} Router;

static gboolean is_trunk(const DiagPort *port)
{
	return port->peer && port->peer->node->type == DIAG_NODE_SWITCH;
}

static void copy_trunks(Switch *copy, const DiagNode *node, GPtrArray *nodes)
{
	copy->entries = diag_port_table(node->ports[0], DIAG_TABLE_FORWARDING)->data;
	DIAG_FOR_EACH_PORT(port, node) {
		guint far;

		if (is_trunk(port) && g_ptr_array_find(nodes, port->peer->node, &far)) {
			copy->trunks[copy->n_trunks].far = far;
			copy->trunks[copy->n_trunks++].number = port->number;
		}
	}
}

/* Searches outwards from `home`, and sends the LIDs back by the trunks that lead nearer to it. */
static void spread(const Router *router, guint home, const guint *lids, guint n_lids)
{
	guint16 *distances = router->distances;
	guint length = 1;

	memset(distances, 0xff, router->n_switches * sizeof(*distances));
	distances[home] = 0;
	router->queue[0] = home;
	for (guint i = 0; i < length; i++) {
		const Switch *at = &router->switches[router->queue[i]];
		guint distance = distances[router->queue[i]], count = 0;
		guint8 nearer[DIAG_MAX_PORT];

		for (guint n = 0; n < at->n_trunks; n++) {
			guint far = at->trunks[n].far;

			if (distances[far] < distance) {
				nearer[count++] = at->trunks[n].number;
			} else if (distances[far] == G_MAXUINT16) {
				distances[far] = distance + 1;
				router->queue[length++] = far;
			}
		}
		for (guint n = 0; count && n < n_lids; n++)
			at->entries[lids[n]] = nearer[g_rand_int(router->rand) % count];
	}
}

/* Routes the LIDs of the switch and of its hosts. */
static void route_to(const Router *router, guint home, const DiagNode *node)
{
	guint lids[DIAG_MAX_PORT + 1], n_lids = 0;

	DIAG_FOR_EACH_PORT(port, node) {
		if (port->number && (!port->peer || is_trunk(port)))
			continue;
		lids[n_lids] = diag_port_get(port->peer ?: port, DIAG_FIELD_LID);
		router->switches[home].entries[lids[n_lids++]] = port->number;
	}
	spread(router, home, lids, n_lids);
}

static void route(GPtrArray *nodes)
{
	g_autofree Switch *switches = g_new0(Switch, nodes->len);
	g_autofree guint16 *distances = g_new(guint16, nodes->len);
	g_autofree guint16 *queue = g_new(guint16, nodes->len);
	g_autoptr(GRand) rand = g_rand_new_with_seed(1);

	for (guint i = 0; i < nodes->len; i++)
		copy_trunks(&switches[i], nodes->pdata[i], nodes);
	for (guint i = 0; i < nodes->len; i++)
		route_to(&(Router){ switches, nodes->len, distances, queue, rand }, i,
			 nodes->pdata[i]);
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
		DiagTable *table =
			diag_port_size_table(node->ports[0], DIAG_TABLE_FORWARDING, top + 1);

		memset(table->states, DIAG_RECORD_READ, table->n_blocks);
		memset(table->data, DIAG_ENTRY_NONE, table->size);
		diag_node_set(node, DIAG_FIELD_LINEAR_FDB_TOP, top);
	}
}

int main(int argc, char **argv)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(DiagSource) source =
		argc == 2 ? diag_source_new(&(DiagSettings){ 0 }, (const char **)argv + 1, &error) :
			    NULL;
	DiagFabric *fabric = source ? diag_source_fabric(source, NULL) : NULL;
	g_autoptr(GPtrArray) switches = g_ptr_array_new();

	if (!fabric) {
		fprintf(stderr, "%s\n", error ? error->message : "usage: add-routes FILE");
		return 2;
	}
	bring_up(fabric, switches);
	route(switches);
	diag_writer_find("snapshot")->write(fabric, stdout);
	return fflush(stdout) != 0;
}
