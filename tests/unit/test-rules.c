/* Each sweep.* and link.* rule: where it fires, and where it just does not. */
#include <libdiag/api/audit.h>
#include <tests/unit/build.h>

enum {
	N_HOSTS = 4
};

/* A healthy NDR leaf with a host on each of its first ports. */
typedef struct {
	DiagFabric *fabric;
	DiagNode *leaf;
	DiagPort *down[N_HOSTS], *hosts[N_HOSTS];
	DiagRate expect[2];
	guint n_expect;
} Rig;

static void set_up(Rig *rig, gconstpointer data G_GNUC_UNUSED)
{
	rig->fabric = diag_fabric_new();
	rig->leaf = build_switch(rig->fabric, 0x100, "leaf", 1);
	for (guint i = 0; i < N_HOSTS; i++) {
		g_autofree char *name = g_strdup_printf("host%u", i + 1);

		rig->down[i] = build_port(rig->leaf, i + 1);
		rig->hosts[i] = build_adapter(rig->fabric, 0x200 + 16 * i, name, 2 + i);
		build_link(rig->down[i], rig->hosts[i], "4xNDR");
	}
	diag_port_set(rig->leaf->ports[0], DIAG_FIELD_SM_STATE, 3);
	rig->fabric->origin = rig->hosts[0];
	rig->fabric->swept = TRUE;
}

static void tear_down(Rig *rig, gconstpointer data G_GNUC_UNUSED)
{
	diag_fabric_free(rig->fabric);
}

/* The status, and then each finding's rule and first port. */
static char *audit(const Rig *rig)
{
	DiagAuditOptions options = { .expect = rig->expect, .n_expect = rig->n_expect };
	g_autoptr(DiagReport) report = NULL;
	GString *text;

	diag_fabric_finish(rig->fabric, NULL);
	report = diag_audit(rig->fabric, &options);
	text = g_string_new(diag_severity_name(report->status));
	for (guint i = 0; i < report->findings->len; i++) {
		const DiagFinding *finding = report->findings->pdata[i];
		g_autofree char *label =
			finding->ports->len ? diag_port_label(finding->ports->pdata[0]) : NULL;

		g_assert_nonnull(finding->advice);
		diag_text_add(text, ", ", "%s %s", finding->rule->name, label ?: "-");
	}
	return g_string_free(text, FALSE);
}

#define CHECK(rig, expected)                                                                       \
	G_STMT_START                                                                               \
	{                                                                                          \
		g_autofree char *found = audit(rig);                                               \
		g_assert_cmpstr(found, ==, expected);                                              \
	}                                                                                          \
	G_STMT_END

static void expect(Rig *rig, const char *rate)
{
	g_assert_true(diag_rate_parse(rate, &rig->expect[rig->n_expect++], NULL));
}

static void set_link(Rig *rig, guint index, const char *rate)
{
	build_link(rig->down[index], rig->hosts[index], rate);
}

static void take_down(DiagPort *port, guint physical_state)
{
	diag_port_unlink(port);
	diag_port_set(port, DIAG_FIELD_STATE, DIAG_STATE_DOWN);
	diag_port_set(port, DIAG_FIELD_PHYS_STATE, physical_state);
}

/* As in a topology file. */
static void forget_masks(Rig *rig)
{
	DIAG_FOR_EACH_NODE(node, rig->fabric)
		DIAG_FOR_EACH_PORT(port, node)
			diag_record_forget(diag_records_find(port->records, DIAG_ATTR_PORT_INFO),
					   DIAG_FIELD_WIDTH_SUPPORTED);
}

static void test_unreachable(Rig *rig, gconstpointer data G_GNUC_UNUSED)
{
	diag_port_store(rig->down[0],
			diag_record_new_empty(DIAG_ATTR_PORT_EXT, DIAG_RECORD_UNSUPPORTED));
	CHECK(rig, "ok");
	diag_port_unlink(rig->down[3]);
	rig->down[3]->far_silent = TRUE;
	CHECK(rig, "unknown, sweep.unreachable leaf/4");
	set_link(rig, 3, "4xNDR");
	for (guint i = 1; i < N_HOSTS; i++)
		diag_port_store(rig->down[i],
				diag_record_new_empty(DIAG_ATTR_PORT_INFO, DIAG_RECORD_SILENT));
	CHECK(rig, "unknown, sweep.unreachable leaf/2");
	diag_fabric_note_missing(rig->fabric, DIAG_SCOPE_TOPOLOGY, NULL, "cut off");
	set_link(rig, 0, "1xNDR");
	CHECK(rig,
	      "critical, link.trained-low leaf/1, sweep.unreachable -, sweep.unreachable leaf/2");
}

static void test_isolated(Rig *rig, gconstpointer data G_GNUC_UNUSED)
{
	take_down(rig->hosts[1], DIAG_PHYS_POLLING);
	CHECK(rig, "ok");
	take_down(rig->hosts[0], DIAG_PHYS_POLLING);
	CHECK(rig, "unknown, sweep.isolated host1/1");
}

static void test_low_capped_mismatched(Rig *rig, gconstpointer data G_GNUC_UNUSED)
{
	set_link(rig, 1, "2xNDR");
	CHECK(rig, "critical, link.trained-low leaf/2");
	set_link(rig, 1, "4xHDR");
	CHECK(rig, "critical, link.trained-low leaf/2");
	build_modes(rig->hosts[1], "4xNDR", "4xHDR");
	CHECK(rig, "warning, link.capped leaf/2");
	build_modes(rig->hosts[1], "4xHDR", "4xHDR");
	CHECK(rig, "ok, link.mismatched leaf/2");
	/* A cap at what the other end can do costs nothing. */
	build_modes(rig->down[1], "4xNDR", "4xHDR");
	CHECK(rig, "ok, link.mismatched leaf/2");
	build_modes(rig->down[1], "4xHDR", "4xHDR");
	CHECK(rig, "ok");
}

static void test_expected(Rig *rig, gconstpointer data G_GNUC_UNUSED)
{
	expect(rig, "4xHDR");
	CHECK(rig, "ok");
	/* A split port is no alarm by itself. It has the figure of 4X HDR, but not the width. */
	build_modes(rig->down[2], "2xNDR", "2xNDR");
	build_modes(rig->hosts[2], "2xNDR", "2xNDR");
	set_link(rig, 2, "2xNDR");
	CHECK(rig, "critical, link.below-expected leaf/3");
	expect(rig, "2xNDR");
	CHECK(rig, "ok");
	rig->n_expect = 0;
	CHECK(rig, "ok");
}

static void test_odd_rate(Rig *rig, gconstpointer data G_GNUC_UNUSED)
{
	build_link(build_port(rig->leaf, 9),
		   build_port(build_switch(rig->fabric, 0x900, "spine", 9), 1), "4xEDR");
	forget_masks(rig);
	set_link(rig, 0, "4xXDR");
	CHECK(rig, "ok");
	set_link(rig, 0, "4xHDR");
	CHECK(rig, "warning, link.odd-rate leaf/1");
	set_link(rig, 1, "4xHDR");
	CHECK(rig, "ok");
}

static void test_inconsistent(Rig *rig, gconstpointer data G_GNUC_UNUSED)
{
	diag_port_set(rig->down[1], DIAG_FIELD_NEIGHBOR_MTU, 5);
	diag_port_set(rig->hosts[1], DIAG_FIELD_NEIGHBOR_MTU, 5);
	CHECK(rig, "ok");
	diag_port_set(rig->hosts[1], DIAG_FIELD_NEIGHBOR_MTU, 4);
	CHECK(rig, "warning, link.inconsistent leaf/2");
	diag_port_set(rig->hosts[1], DIAG_FIELD_NEIGHBOR_MTU, 5);
	diag_port_set(rig->hosts[2], DIAG_FIELD_CAP_MASK2, 0x0032);
	CHECK(rig, "warning, link.inconsistent leaf/3");
	diag_port_set(rig->hosts[2], DIAG_FIELD_CAP_MASK2, 0x0432);
	diag_port_set(rig->hosts[3], DIAG_FIELD_WIDTH_ACTIVE, 8);
	CHECK(rig, "warning, link.inconsistent leaf/4");
}

static void test_states(Rig *rig, gconstpointer data G_GNUC_UNUSED)
{
	for (guint state = DIAG_STATE_DOWN; state < DIAG_STATE_ACTIVE; state++) {
		diag_port_set(rig->hosts[1], DIAG_FIELD_STATE, state);
		CHECK(rig, "warning, link.not-active leaf/2");
	}
	take_down(rig->hosts[1], DIAG_PHYS_POLLING);
	take_down(rig->down[1], DIAG_PHYS_POLLING);
	CHECK(rig, "ok");
	take_down(rig->down[1], DIAG_PHYS_DISABLED);
	CHECK(rig, "warning, link.disabled leaf/2");
}

static void test_loop(Rig *rig, gconstpointer data G_GNUC_UNUSED)
{
	DiagPort *pair = build_adapter(rig->fabric, 0x900, "pair", 9);

	build_link(pair, build_port(pair->node, 2), "4xNDR");
	CHECK(rig, "ok");
	build_link(build_port(rig->leaf, 7), build_port(rig->leaf, 8), "4xNDR");
	CHECK(rig, "ok, link.loop leaf/7");
}

static void test_no_alarm(Rig *rig, gconstpointer data G_GNUC_UNUSED)
{
	DiagPort *empty = build_port(rig->leaf, 5), *port0 = rig->leaf->ports[0];
	DiagPort *ethernet = build_adapter(rig->fabric, 0x900, "roce", 0);

	expect(rig, "4xNDR");
	build_link(empty, ethernet, "1xSDR");
	take_down(empty, DIAG_PHYS_POLLING);
	ethernet->link_layer = DIAG_LAYER_ETHERNET;
	build_link(build_port(rig->leaf, 65),
		   build_adapter(rig->fabric, 0x108, "Mellanox Technologies Aggregation Node", 9),
		   "1xEDR");
	diag_port_set(port0, DIAG_FIELD_WIDTH_ACTIVE, 1);
	diag_port_set(port0, DIAG_FIELD_STATE, DIAG_STATE_ARMED);
	CHECK(rig, "ok");
	take_down(ethernet, DIAG_PHYS_DISABLED);
	CHECK(rig, "ok");
}

static void test_planes(Rig *rig, gconstpointer data G_GNUC_UNUSED)
{
	for (guint i = 0; i < N_HOSTS; i++) {
		build_modes(rig->down[i], "4xXDR", "4xXDR");
		build_modes(rig->hosts[i], "4xXDR", "4xXDR");
		set_link(rig, i, "1xXDR");
	}
	CHECK(rig, "ok");
	for (guint i = 1; i < N_HOSTS; i++)
		set_link(rig, i, "4xXDR");
	CHECK(rig, "critical, link.trained-low leaf/1");
}

static void test_nothing_to_judge(Rig *rig, gconstpointer data G_GNUC_UNUSED)
{
	rig->fabric->origin = NULL;
	rig->fabric->swept = FALSE;
	diag_records_remove(&rig->leaf->ports[0]->records, DIAG_ATTR_SM_INFO);
	for (guint i = 0; i < N_HOSTS; i++) {
		take_down(rig->down[i], DIAG_PHYS_POLLING);
		take_down(rig->hosts[i], DIAG_PHYS_POLLING);
		rig->hosts[i]->link_layer = DIAG_LAYER_ETHERNET;
	}
	CHECK(rig, "unknown, sweep.unreachable -");
}

int main(int argc, char **argv)
{
	static const struct {
		const char *path;
		void (*run)(Rig *rig, gconstpointer data);
	} tests[] = {
		{ "/rules/unreachable", test_unreachable },
		{ "/rules/isolated", test_isolated },
		{ "/rules/low-capped-mismatched", test_low_capped_mismatched },
		{ "/rules/expected", test_expected },
		{ "/rules/odd-rate", test_odd_rate },
		{ "/rules/inconsistent", test_inconsistent },
		{ "/rules/states", test_states },
		{ "/rules/loop", test_loop },
		{ "/rules/no-alarm", test_no_alarm },
		{ "/rules/planes", test_planes },
		{ "/rules/nothing-to-judge", test_nothing_to_judge },
	};

	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	for (guint i = 0; i < G_N_ELEMENTS(tests); i++)
		g_test_add(tests[i].path, Rig, NULL, set_up, tests[i].run, tear_down);
	return g_test_run();
}
