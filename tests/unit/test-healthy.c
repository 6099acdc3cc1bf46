/* No healthy fabric gets a warning. SEEDS=1000 tries more of them. */
#include <tests/unit/build.h>
#include <tests/unit/healthy.h>

enum {
	N_SEEDS = 64,
	XDR_SEED = 6,
};

static void check_quiet(const DiagReport *report, guint seed, const char *shape, const char *how)
{
	for (guint i = 0; i < report->findings->len; i++) {
		const DiagFinding *finding = report->findings->pdata[i];

		if (finding->severity != DIAG_SEVERITY_INFO)
			g_test_message("%s: %s", finding->rule->name, finding->message);
	}
	if (report->status != DIAG_SEVERITY_OK) {
		g_test_message("seed %u (%s), %s: %s", seed, shape, how,
			       diag_severity_name(report->status));
		g_test_fail();
	}
}

/* What a customer would send. It has no masks, so other rules judge the rates. */
static void check_as_text(const DiagFabric *fabric, guint seed, const char *shape)
{
	g_autofree char *text = build_text(fabric, "ibnetdiscover");
	g_autoptr(DiagFabric) read = build_from_text(text, NULL);
	g_autoptr(DiagReport) report = diag_audit(read, &(DiagAuditOptions){ 0 });

	check_quiet(report, seed, shape, "as ibnetdiscover's text");
}

static void check_seed(guint seed)
{
	const char *shape;
	g_autofree Net *net = healthy_net(seed, &shape);
	g_autoptr(DiagSource) source = net_source(net);
	g_autoptr(DiagReport) report = net_audit(source, &(DiagAuditOptions){ 0 });
	const DiagFabric *fabric = diag_source_fabric(source, NULL);
	DiagRate xdr = diag_rate_make(DIAG_WIDTH_4X, DIAG_SPEED_XDR);
	DiagAuditOptions strict = { .baseline = fabric,
				    .expect = &xdr,
				    .n_expect = net->nodes[0].planes };
	g_autoptr(DiagReport) again = diag_audit(fabric, &strict);

	g_assert_cmpuint(fabric->nodes->len, ==, net->n_nodes);
	check_quiet(report, seed, shape, "live");
	check_quiet(again, seed, shape, "against itself");
	check_as_text(fabric, seed, shape);
}

static void test_no_warning(void)
{
	for (guint seed = 0; seed < healthy_n_seeds(N_SEEDS); seed++)
		check_seed(seed);
}

/* The near miss: planes are judged together, so one that is down is one finding. */
static void test_lost_plane(void)
{
	DiagRate xdr = diag_rate_make(DIAG_WIDTH_4X, DIAG_SPEED_XDR);
	g_autofree Net *net = healthy_net(XDR_SEED, NULL);
	g_autoptr(DiagFabric) baseline = net_sweep(net);
	const DiagAuditOptions options[] = {
		{ 0 },
		{ .expect = &xdr, .n_expect = 1 },
		{ .expect = &xdr, .n_expect = 1, .baseline = baseline }
	};

	g_assert_true(net->nodes[net->n_nodes - 1].planes);
	net_unplug(net, (NetEnd){ net->n_nodes - 1, 3 });
	for (guint i = 0; i < G_N_ELEMENTS(options); i++) {
		g_autoptr(DiagSource) source = net_source(net);
		g_autoptr(DiagReport) report = net_audit(source, &options[i]);

		g_assert_cmpint(report->status, ==, DIAG_SEVERITY_CRITICAL);
		g_assert_cmpuint(report->findings->len, ==, 1);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/healthy/no-warning", test_no_warning);
	g_test_add_func("/healthy/lost-plane", test_lost_plane);
	return g_test_run();
}
