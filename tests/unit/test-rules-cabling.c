/* Each change.* and plan.* rule: the same recabling against a baseline and against a plan. */
#include <tests/unit/sketch.h>

typedef struct {
	const char *name, *edits, *since_baseline, *against_plan;
} Case;

/* clang-format off */
static const Case cases[] = {
	{ "new-lids", "leaf1/1=h1, leaf1/7=spine1/1", "ok", "ok" },
	{ "host-pulled", "leaf2/2=",
	  "critical, change.lost leaf2/2 h4/1",
	  "critical, plan.missing leaf2/2 h4/1" },
	{ "trunk-pulled", "leaf2/8=",
	  "critical, change.lost leaf2/8 spine2/2",
	  "critical, plan.missing leaf2/8 spine2/2" },
	{ "dead-leaf", "spine1/2=, spine2/2=",
	  "critical, change.lost leaf2/0",
	  "critical, plan.missing leaf2/0" },
	{ "dead-spine", "leaf1/8=, leaf2/8=, leaf3/8=",
	  "critical, change.lost spine2/0",
	  "critical, plan.missing spine2/0" },
	{ "silent-host", "leaf2/2=?",
	  "unknown, sweep.unreachable leaf2/2 h4/1",
	  "unknown, sweep.unreachable leaf2/2 h4/1" },
	{ "silent-leaf", "spine1/2=?, spine2/2=?",
	  "unknown, sweep.unreachable spine1/2 leaf2/7 spine2/2 leaf2/8",
	  "unknown, sweep.unreachable spine1/2 leaf2/7 spine2/2 leaf2/8" },
	{ "silent-and-pulled", "spine1/2=?, spine2/2=",
	  "critical, change.lost spine2/2 leaf2/8, sweep.unreachable spine1/2 leaf2/7",
	  "critical, plan.missing spine2/2 leaf2/8, sweep.unreachable spine1/2 leaf2/7" },
	{ "slower", "leaf2/2=h4@4xHDR",
	  "critical, change.slowed leaf2/2 h4/1",
	  "critical, link.below-expected leaf2/2 h4/1" },
	{ "narrower", "leaf2/8=spine2/2@2xNDR",
	  "critical, change.slowed leaf2/8 spine2/2",
	  "critical, link.below-expected leaf2/8 spine2/2" },
	{ "faster", "leaf2/2=h4@4xXDR", "ok", "ok" },
	{ "host-moved", "leaf3/5=h4",
	  "warning, change.moved leaf3/5 h4/1",
	  "critical, plan.miswired leaf3/5 h4/1" },
	{ "trunk-moved", "leaf2/8=spine2/9",
	  "warning, change.moved leaf2/8 spine2/9",
	  "critical, plan.miswired leaf2/8 spine2/9" },
	{ "hosts-swapped", "leaf2/2=h5, leaf3/1=h4",
	  "warning, change.moved leaf2/2 leaf3/1 h5/1 h4/1",
	  "critical, plan.miswired leaf2/2 leaf3/1 h5/1 h4/1" },
	{ "swapped-at-the-leaf", "leaf2/7=spine2/2, leaf2/8=spine1/2",
	  "warning, change.moved leaf2/7 leaf2/8 spine2/2 spine1/2",
	  "critical, plan.miswired leaf2/7 leaf2/8 spine2/2 spine1/2" },
	{ "swapped-at-the-spine", "leaf2/7=spine1/3, leaf3/7=spine1/2",
	  "warning, change.moved spine1/2 spine1/3 leaf3/7 leaf2/7",
	  "critical, plan.miswired spine1/2 spine1/3 leaf3/7 leaf2/7" },
	{ "three-rotated", "leaf2/1=h4, leaf2/2=h5, leaf3/1=h3",
	  "warning, change.moved leaf3/1 h3/1, change.moved leaf2/1 h4/1, change.moved leaf2/2 h5/1",
	  "critical, plan.miswired leaf3/1 h3/1, plan.miswired leaf2/1 h4/1, plan.miswired leaf2/2 h5/1" },
	{ "moved-onto-a-lost-host", "leaf2/2=h3",
	  "critical, change.lost leaf2/2 h4/1, change.moved leaf2/2 h3/1",
	  "critical, plan.miswired leaf2/2 h3/1, plan.missing leaf2/2 h4/1" },
	{ "host-added", "leaf2/3=h7",
	  "ok, change.added leaf2/3 h7/1",
	  "warning, plan.extra leaf2/3 h7/1" },
	{ "trunk-added", "leaf2/9=spine2/9",
	  "ok, change.added leaf2/9 spine2/9",
	  "warning, plan.extra leaf2/9 spine2/9" },
	{ "leaf-added", "leaf4/7=spine1/4, leaf4/8=spine2/4, leaf4/1=h7",
	  "ok, change.added leaf4/0",
	  "warning, plan.extra leaf4/0" },
	{ "adapter-replaced", "leaf2/2=h4'", "ok, change.replaced h4/1", "ok" },
	{ "switch-replaced", "leaf2'/1=h3, leaf2'/2=h4, leaf2'/7=spine1/2, leaf2'/8=spine2/2",
	  "ok, change.replaced leaf2/0", "ok" },
	{ "same-name-elsewhere", "leaf2/2=, leaf2/3=h4'",
	  "critical, change.lost leaf2/2 h4/1, change.added leaf2/3 h4/1",
	  "critical, plan.miswired leaf2/3 h4/1" },
	{ "another-host", "leaf2/2=h7",
	  "critical, change.lost leaf2/2 h4/1, change.added leaf2/2 h7/1",
	  "critical, plan.miswired leaf2/2 h7/1" },
	{ "another-switch", "leaf1/8=spine9/1, leaf2/8=spine9/2, leaf3/8=spine9/3",
	  "critical, change.lost spine2/0, change.added spine9/0",
	  "critical, plan.miswired leaf1/8 spine9/1" },
	{ "host-in-place-of-a-trunk", "leaf2/8=h7",
	  "critical, change.lost leaf2/8 spine2/2, change.added leaf2/8 h7/1",
	  "critical, plan.miswired leaf2/8 h7/1" },
};
/* clang-format on */

static char *audit_by_plan(const DiagFabric *old, const DiagFabric *now, DiagAuditOptions options)
{
	g_autofree char *text = build_text(old, "plan");
	g_autoptr(GError) error = NULL;
	g_autoptr(DiagPlan) plan = sketch_plan(text, now, NULL, &error);

	options.plan = plan;
	return plan ? sketch_audit(now, &options) : g_strdup(error->message);
}

static void test_case(gconstpointer data)
{
	const Case *test = data;
	g_autoptr(DiagFabric) old = sketch(TREE, "");
	g_autoptr(DiagFabric) now = sketch(TREE, test->edits);
	g_autofree char *by_plan = audit_by_plan(old, now, (DiagAuditOptions){ 0 });

	CHECK_AUDIT(now, &(DiagAuditOptions){ .baseline = old }, test->since_baseline);
	g_assert_cmpstr(by_plan, ==, test->against_plan);
}

static void test_baseline_was_silent(void)
{
	g_autoptr(DiagFabric) old = sketch(TREE, "spine1/2=?, spine2/2=?");
	g_autoptr(DiagFabric) now = sketch(TREE, "");

	CHECK_AUDIT(now, &(DiagAuditOptions){ .baseline = old }, "unknown, change.lost");
}

static void test_another_fabric(void)
{
	g_autoptr(DiagFabric) old = sketch("leaf9/1=a, leaf9/2=b", "");
	g_autoptr(DiagFabric) now = sketch(TREE, "");
	g_autofree char *by_plan = audit_by_plan(old, now, (DiagAuditOptions){ 0 });
	DiagAuditOptions options = { .baseline = old };

	g_assert_cmpstr(by_plan, ==, "unknown, plan.missing");
	CHECK_AUDIT(now, &options, "unknown, change.lost");
	options.skip = (const char *[]){ "change.lost", NULL };
	CHECK_AUDIT(now, &options, "unknown, sweep.unreachable");
}

enum {
	N_LEAVES = 5,
	N_PORTS = 12, /* the sketch's switches have spare ones above these */
};

/* A chain of switches on ports 15 and 16 keeps it in one piece. */
static char *random_links(GRand *rand, GPtrArray *ports)
{
	GString *links = g_string_new(NULL);

	for (guint leaf = 0; leaf < N_LEAVES; leaf++) {
		diag_text_add(links, ",", "leaf%u/15=leaf%u/16", leaf, leaf + 1);
		for (guint port = 1; port <= N_PORTS; port++)
			g_ptr_array_insert(ports, g_rand_int_range(rand, 0, (int)ports->len + 1),
					   g_strdup_printf("leaf%u/%u", leaf, port));
	}
	for (guint i = 0; i < ports->len; i += 2) {
		if (g_rand_boolean(rand))
			diag_text_add(links, ",", "%s=%s", (char *)ports->pdata[i],
				      (char *)ports->pdata[i + 1]);
		else
			diag_text_add(links, ",", "%s=h%u", (char *)ports->pdata[i], i);
	}
	return g_string_free(links, FALSE);
}

/* The cable at one port is pulled, moved or swapped. The rules that must tell are returned. */
static const char *const *recable(GRand *rand, const DiagFabric *old, char **ports, char **edits)
{
	static const char *const lost[] = { "change.lost", "plan.missing" };
	static const char *const moved[] = { "change.moved", "plan.miswired" };
	g_autofree char *far = diag_port_label(sketch_port(old, ports[0])->peer);
	g_autofree char *other_far = diag_port_label(sketch_port(old, ports[2])->peer);

	switch (g_rand_int_range(rand, 0, 3)) {
	case 0:
		*edits = g_strdup_printf("%s=", ports[0]);
		return lost;
	case 1:
		*edits = g_strdup_printf("leaf%d/13=%s", g_rand_int_range(rand, 0, N_LEAVES), far);
		return moved;
	default:
		*edits = g_strdup_printf("%s=%s, %s=%s", ports[0], other_far, ports[2], far);
		return moved;
	}
}

/* One finding, of that rule, that names the far end of the cable. */
static void check_found(const char *found, const char *rule, const DiagPort *port)
{
	g_autofree char *far = diag_port_label(port->peer);
	g_auto(GStrv) words = g_strsplit(found, " ", -1);

	g_assert_cmpstr(words[1], ==, rule);
	g_assert_true(strchr(found, ',') == strrchr(found, ','));
	g_assert_true(g_strv_contains((const char *const *)words, far));
}

static void check_random_fabric(GRand *rand)
{
	g_autoptr(GPtrArray) ports = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *links = random_links(rand, ports);
	g_autoptr(DiagFabric) old = sketch(links, "");
	g_autofree char *edits = NULL;
	const char *const *rules = recable(rand, old, (char **)ports->pdata, &edits);
	g_autoptr(DiagFabric) now = sketch(links, edits);
	DiagAuditOptions options = { .skip = (const char *[]){ "topo", "link.loop", NULL } };
	g_autofree char *unchanged = audit_by_plan(old, old, options);
	g_autofree char *by_plan = audit_by_plan(old, now, options);
	g_autofree char *by_baseline = NULL;

	options.baseline = old;
	by_baseline = sketch_audit(now, &options);
	CHECK_AUDIT(old, &options, "ok");
	g_assert_cmpstr(unchanged, ==, "ok");
	check_found(by_baseline, rules[0], sketch_port(old, ports->pdata[0]));
	check_found(by_plan, rules[1], sketch_port(old, ports->pdata[0]));
}

static void test_random(void)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(g_test_rand_int());

	for (guint i = 0; i < (g_test_thorough() ? 20000 : 100) && !g_test_failed(); i++)
		check_random_fabric(rand);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *path = g_strconcat("/cabling/", cases[i].name, NULL);

		g_test_add_data_func(path, &cases[i], test_case);
	}
	g_test_add_func("/cabling/baseline-was-silent", test_baseline_was_silent);
	g_test_add_func("/cabling/another-fabric", test_another_fabric);
	g_test_add_func("/cabling/random", test_random);
	return g_test_run();
}
