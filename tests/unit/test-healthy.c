/* No healthy fabric gets a warning. SEEDS=1000 tries more of them. */
#include <tests/unit/build.h>
#include <tests/unit/healthy.h>

enum {
	N_SEEDS = 64
};

static void test_swept(void)
{
	for (guint seed = 0; seed < healthy_n_seeds(N_SEEDS); seed++) {
		g_autofree Net *net = healthy_net(seed, NULL);
		g_autoptr(DiagFabric) fabric = net_sweep(net);

		g_assert_true(diag_fabric_is_complete(fabric));
		g_assert_cmpuint(fabric->nodes->len, ==, net->n_nodes);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/healthy/swept", test_swept);
	return g_test_run();
}
