/* The sweep among agents that garble NodeInfo and PortInfo. SEEDS sets how many fabrics are tried.
 */
#include <infiniband/mad.h>

#include <tests/unit/healthy.h>

enum {
	/* Two passes, each with its second looks. */
	MAX_GROWTH = 20
};

#define FAIL(...) (g_test_message(__VA_ARGS__), g_test_fail())

typedef enum {
	ALWAYS_THE_SAME,
	NEW_EACH_TIME,
	NOW_AND_THEN,
	N_MANNERS
} Manner;

typedef struct {
	guint attr;
	enum MAD_FIELDS field;
	guint limit; /* of its wrong values; 0 for a GUID */
} Field;

/* The first is tested on its own too. */
static const Field fields[] = {
	{ IB_ATTR_NODE_INFO, IB_NODE_LOCAL_PORT_F, 12 },
	{ IB_ATTR_NODE_INFO, IB_NODE_GUID_F },
	{ IB_ATTR_NODE_INFO, IB_NODE_PORT_GUID_F },
	{ IB_ATTR_NODE_INFO, IB_NODE_SYSTEM_GUID_F },
	{ IB_ATTR_NODE_INFO, IB_NODE_TYPE_F, 4 },
	{ IB_ATTR_NODE_INFO, IB_NODE_NPORTS_F, 48 },
	{ IB_ATTR_NODE_INFO, IB_NODE_DEVID_F, 0xffff },
	{ IB_ATTR_PORT_INFO, IB_PORT_LOCAL_PORT_F, 12 },
	{ IB_ATTR_PORT_INFO, IB_PORT_STATE_F, 5 },
	{ IB_ATTR_PORT_INFO, IB_PORT_PHYS_STATE_F, 8 },
	{ IB_ATTR_PORT_INFO, IB_PORT_CAPMASK_F, G_MAXINT32 },
};

typedef struct {
	GRand *rand;
	guint chosen; /* a bit for each of the fields */
	Manner manner;
	gboolean borrows; /* some wrong GUIDs are other nodes' */
	gboolean garbles[NET_MAX_NODES];
	guint value, most_sent;
} Garbling;

static gboolean garble(Net *net, NetEnd at, guint8 *mad)
{
	const Garbling *how = net->data;
	guint8 *data = mad + IB_SMP_DATA_OFFS;

	/* Silence ends a sweep that has run away. */
	if (net->n_sent > how->most_sent)
		return FALSE;
	for (guint i = 0; how->garbles[at.node] && i < G_N_ELEMENTS(fields); i++) {
		guint value = how->manner == ALWAYS_THE_SAME ? how->value : g_rand_int(how->rand);

		if (!(how->chosen >> i & 1) ||
		    mad_get_field(mad, 0, IB_MAD_ATTRID_F) != fields[i].attr ||
		    (how->manner == NOW_AND_THEN && g_rand_int_range(how->rand, 0, 3)))
			continue;
		if (fields[i].limit)
			mad_set_field(data, 0, fields[i].field, value % fields[i].limit);
		else
			mad_set_field64(data, 0, fields[i].field,
					value % 4 || !how->borrows ?
						value :
						net->nodes[value / 4 % net->n_nodes].guid);
	}
	return TRUE;
}

/* NULL if the local port's own answer was impossible. */
static DiagFabric *sweep_garbled(Net *net, Garbling *how, guint seed)
{
	DiagFabric *fabric;
	guint n_sound;

	diag_fabric_free(net_sweep(net));
	n_sound = net->n_sent;
	how->most_sent = MAX_GROWTH * n_sound;
	net->n_sent = 0;
	net->tamper = garble;
	net->data = how;
	fabric = net_sweep(net);
	if (net->n_sent > how->most_sent)
		FAIL("seed %u: over %u requests, where %u do", seed, how->most_sent, n_sound);
	return fabric;
}

static void test_any_fields(void)
{
	for (guint seed = 0; seed < healthy_n_seeds(200); seed++) {
		g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
		g_autofree Net *net = healthy_net(seed, NULL);
		Garbling how = { rand, .manner = seed % N_MANNERS, .borrows = TRUE,
				 .value = g_rand_int(rand) };
		guint one_in = 1U << g_rand_int_range(rand, 0, 5);

		for (guint n = g_rand_int_range(rand, 1, 4); n > 0; n--)
			how.chosen |= 1U << g_rand_int_range(rand, 0, G_N_ELEMENTS(fields));
		for (guint i = 1; i < net->n_nodes; i++)
			how.garbles[i] = !g_rand_int_range(rand, 0, one_in);
		diag_fabric_free(sweep_garbled(net, &how, seed));
	}
}

static guint some_switch(const Net *net, GRand *rand)
{
	for (;;) {
		guint index = g_rand_int_range(rand, 1, net->n_nodes);

		if (net->nodes[index].type == DIAG_NODE_SWITCH)
			return index;
	}
}

static gboolean is_named(const DiagFabric *fabric, const char *name)
{
	g_auto(GStrv) missing = diag_fabric_missing(fabric);

	for (char **text = missing; *text; text++)
		if (g_str_has_prefix(*text, name) && strstr(*text, "contradicts itself"))
			return TRUE;
	return FALSE;
}

/* Every node once, and every link as it is cabled. */
static gboolean is_exact(const DiagFabric *fabric, const DiagFabric *sound)
{
	DIAG_FOR_EACH_NODE(node, sound) {
		const DiagNode *found = diag_fabric_lookup(fabric, node->guid);

		DIAG_FOR_EACH_PORT(port, node) {
			const DiagPort *same = found ? diag_node_port(found, port->number) : NULL;
			const DiagPort *peer = same ? same->peer : NULL;

			if (port->peer ? !peer || peer->node->guid != port->peer->node->guid ||
						 peer->number != port->peer->number :
					 peer != NULL)
				return FALSE;
		}
	}
	return fabric->nodes->len == sound->nodes->len;
}

static void test_one_switch(gconstpointer data)
{
	gboolean makes_up_guids = GPOINTER_TO_INT(data);

	for (guint seed = 0; seed < healthy_n_seeds(40); seed++) {
		g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
		g_autofree Net *net = healthy_net(seed, NULL);
		g_autoptr(DiagFabric) sound = net_sweep(net);
		g_autoptr(DiagFabric) fabric = NULL;
		guint culprit = some_switch(net, rand);
		const char *name =
			diag_node_name(diag_fabric_lookup(sound, net->nodes[culprit].guid));
		Garbling how = { rand, 1U << makes_up_guids,
				 makes_up_guids ? NEW_EACH_TIME : ALWAYS_THE_SAME,
				 .value = g_rand_int_range(rand, 1, 9) };

		how.garbles[culprit] = TRUE;
		fabric = sweep_garbled(net, &how, seed);
		if (makes_up_guids ?
			    fabric->nodes->len > sound->nodes->len || !is_named(fabric, name) :
			    !is_exact(fabric, sound) ||
				    !(is_named(fabric, name) || diag_fabric_is_complete(fabric))) {
			g_auto(GStrv) missing = diag_fabric_missing(fabric);

			FAIL("seed %u, %s: %u nodes of %u; %s", seed, name, fabric->nodes->len,
			     sound->nodes->len, missing[0]);
		}
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	g_test_add_func("/garbled/any-fields", test_any_fields);
	g_test_add_data_func("/garbled/wrong-local-port", GINT_TO_POINTER(FALSE), test_one_switch);
	g_test_add_data_func("/garbled/made-up-guids", GINT_TO_POINTER(TRUE), test_one_switch);
	return g_test_run();
}
