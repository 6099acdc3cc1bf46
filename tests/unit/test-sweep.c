/* The sweep on random fabrics, with shared GUIDs and with cables that move while it runs. */
#include <stdlib.h>

#include <tests/unit/net.h>

enum {
	N_SWITCHES = 6,
	N_ADAPTERS = 6,
	N_SEEDS = 300
};

/* Switches are nodes 1 to N_SWITCHES, and each keeps a port or two free. */
static NetEnd free_port(const Net *net, guint n_switches, GRand *rand)
{
	for (;;) {
		NetEnd end = { g_rand_int_range(rand, 1, n_switches + 1),
			       g_rand_int_range(rand, 1, NET_PORTS + 1) };

		if (!net->nodes[end.node].peers[end.port].port)
			return end;
	}
}

static void add_trunk(Net *net, GRand *rand)
{
	NetEnd a = free_port(net, N_SWITCHES, rand), b = free_port(net, N_SWITCHES, rand);

	if (a.node != b.node || a.port != b.port)
		net_plug(net, a, b);
}

/* A tree of switches with a few more cables. The last adapter has two ports. */
static Net random_net(GRand *rand)
{
	Net net = { 0 };

	net_add(&net, DIAG_NODE_CA);
	net_plug(&net, (NetEnd){ 0, 1 }, (NetEnd){ net_add(&net, DIAG_NODE_SWITCH), 1 });
	for (guint i = 1; i < N_SWITCHES; i++) {
		NetEnd end = { net_add(&net, DIAG_NODE_SWITCH),
			       g_rand_int_range(rand, 1, NET_PORTS + 1) };

		net_plug(&net, free_port(&net, i, rand), end);
	}
	for (guint i = 0; i < 6; i++)
		add_trunk(&net, rand);
	for (guint i = 0; i < N_ADAPTERS; i++)
		net_plug(&net, free_port(&net, N_SWITCHES, rand),
			 (NetEnd){ net_add(&net, DIAG_NODE_CA), 1 });
	net_plug(&net, free_port(&net, N_SWITCHES, rand), (NetEnd){ net.n_nodes - 1, 2 });
	return net;
}

static guint index_of(const DiagNode *node)
{
	return strtoul(diag_node_name(node) ?: "0", NULL, 10);
}

static gboolean has_link(const Net *net, const DiagPort *port)
{
	NetEnd peer = net->nodes[index_of(port->node)].peers[port->number];

	return port->peer ?
		       peer.node == index_of(port->peer->node) && peer.port == port->peer->number :
		       !peer.port;
}

/* Whether each node is there once, and each switch's port is as it was before or after. */
static gboolean is_faithful(const DiagFabric *fabric, const Net *before, const Net *after)
{
	gboolean seen[NET_MAX_NODES] = { 0 };

	DIAG_FOR_EACH_NODE(node, fabric) {
		if (seen[index_of(node)]++)
			return FALSE;
		DIAG_FOR_EACH_PORT(port, node)
			if (!has_link(before, port) && !has_link(after, port))
				return FALSE;
	}
	return TRUE;
}

static void check_exact(Net *net, guint seed)
{
	g_autoptr(DiagFabric) fabric = net_sweep(net);

	if (!diag_fabric_is_complete(fabric) || fabric->nodes->len != net->n_nodes ||
	    !is_faithful(fabric, net, net)) {
		g_test_message("seed %u: %u nodes of %u, %s", seed, fabric->nodes->len,
			       net->n_nodes,
			       diag_fabric_noted(fabric, 0) ? diag_fabric_noted(fabric, 0)->text :
							      "nothing noted");
		g_test_fail();
	}
}

static void test_sound(void)
{
	for (guint seed = 0; seed < N_SEEDS; seed++) {
		g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
		Net net = random_net(rand);

		check_exact(&net, seed);
	}
}

static void test_twin_adapters(void)
{
	for (guint seed = 0; seed < N_SEEDS; seed++) {
		g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
		Net net = random_net(rand);

		net.nodes[N_SWITCHES + 1].guid = net.nodes[0].guid;
		net.nodes[N_SWITCHES + 3].guid = net.nodes[N_SWITCHES + 2].guid;
		net.nodes[N_SWITCHES + 4].guid = net.nodes[N_SWITCHES + 2].guid;
		check_exact(&net, seed);
	}
}

static void test_twin_switches(void)
{
	for (guint seed = 0; seed < N_SEEDS; seed++) {
		g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
		Net net = random_net(rand);

		net.nodes[2 + seed % (N_SWITCHES - 1)].guid = net.nodes[1 + seed / 8 % 3].guid;
		check_exact(&net, seed);
	}
}

/* An adapter is not asked twice who it is, so only another port number gives its stand-in away. */
static gboolean is_undetectable(const Net *net, NetEnd from, NetEnd to)
{
	return net->nodes[from.node].type == DIAG_NODE_CA && from.port == to.port;
}

/* Takes one end of a cable to a free port. */
static void move_cable(Net *net)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(net->change_at);
	NetEnd to = free_port(net, N_SWITCHES, rand), end;

	do
		end = (NetEnd){ g_rand_int_range(rand, 1, net->n_nodes),
				g_rand_int_range(rand, 1, NET_PORTS + 1) };
	while (!net->nodes[end.node].peers[end.port].port ||
	       is_undetectable(net, net->nodes[end.node].peers[end.port], to));
	net_plug(net, end, to);
}

static gboolean has_twins(const DiagFabric *fabric)
{
	return g_hash_table_size(fabric->by_guid) != fabric->nodes->len;
}

/* A move must not pass for a shared GUID, nor put a link that never was in a complete result. */
static void test_moving_cable(void)
{
	/* 83 and 92 move the cable by which a switch is being read. */
	for (guint seed = 80; seed < (g_test_thorough() ? 80 + N_SEEDS : 100); seed++) {
		g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
		const Net before = random_net(rand);
		Net net = { 0 };

		for (guint step = 2; step == 2 || step <= net.n_sent; step++) {
			g_autoptr(DiagFabric) fabric = NULL;

			net = before;
			net.change = move_cable;
			net.change_at = step;
			fabric = net_sweep(&net);
			if (has_twins(fabric) || (diag_fabric_is_complete(fabric) &&
						  !is_faithful(fabric, &before, &net))) {
				g_test_message("seed %u, step %u: %s; %s", seed, step,
					       has_twins(fabric) ? "twins" : "wrong links",
					       diag_fabric_noted(fabric, 0) ?
						       diag_fabric_noted(fabric, 0)->text :
						       "nothing noted");
				g_test_fail();
			}
		}
	}
}

static void test_longest_route(void)
{
	g_autoptr(DiagFabric) fabric = NULL;
	g_auto(GStrv) missing = NULL;
	Net net = { 0 };

	net_add(&net, DIAG_NODE_CA);
	for (guint8 i = 0; i < 63; i++)
		net_plug(&net, (NetEnd){ i, 1 }, (NetEnd){ net_add(&net, DIAG_NODE_SWITCH), 2 });
	check_exact(&net, 0);
	net_plug(&net, (NetEnd){ 63, 1 }, (NetEnd){ net_add(&net, DIAG_NODE_CA), 1 });
	fabric = net_sweep(&net);
	missing = diag_fabric_missing(fabric);
	g_assert_cmpuint(fabric->nodes->len, ==, 64);
	g_assert_cmpstr(missing[0], ==, "63/1 leads beyond the 63 hops of a directed route");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	g_test_add_func("/sweep/sound", test_sound);
	g_test_add_func("/sweep/twin-adapters", test_twin_adapters);
	g_test_add_func("/sweep/twin-switches", test_twin_switches);
	g_test_add_func("/sweep/moving-cable", test_moving_cable);
	g_test_add_func("/sweep/longest-route", test_longest_route);
	return g_test_run();
}
