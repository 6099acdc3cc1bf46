/* Each id.*, sm.* and topo.* rule: where it fires, and where it just does not. */
#include <tests/unit/sketch.h>

enum {
	SM_STANDBY = 2,
	SM_MASTER = 3,
	CAP_MASK_WITH_SM = 0xa751e84a,
};

static void set(DiagFabric *fabric, const char *label, DiagField field, guint64 value)
{
	diag_port_set(sketch_port(fabric, label), field, value);
}

static void check_message(const DiagFabric *fabric, const char *message, const char *advice)
{
	g_autoptr(DiagReport) report = diag_audit(fabric, &(DiagAuditOptions){ 0 });
	const DiagFinding *finding = report->findings->pdata[0];

	g_assert_cmpstr(finding->message, ==, message);
	g_assert_nonnull(strstr(finding->advice, advice));
}

static void test_duplicate_guid(void)
{
	g_autoptr(DiagFabric) fabric = sketch(TREE, "leaf3/3=h5/2");
	DiagPort *h2 = sketch_port(fabric, "h2"), *h3 = sketch_port(fabric, "h3");

	/* One adapter in two places, whose first port has the node's GUID. */
	sketch_port(fabric, "h5")->guid = sketch_port(fabric, "h5")->node->guid;
	CHECK_AUDIT(fabric, NULL, "ok");
	h3->guid = h2->guid;
	CHECK_AUDIT(fabric, NULL, "critical, id.duplicate-guid h2/1 h3/1");
	h3->node->guid = h2->node->guid;
	diag_port_set(h3, DIAG_FIELD_LID, diag_port_get(h2, DIAG_FIELD_LID));
	CHECK_AUDIT(fabric, NULL, "critical, id.duplicate-guid h2/1 h3/1");
}

static void test_duplicate_lid(void)
{
	g_autoptr(DiagFabric) fabric = sketch(TREE, "leaf3/3=h5/2");

	for (guint lid = 0; lid <= 0xffff; lid += 0xffff) {
		set(fabric, "h1", DIAG_FIELD_LID, lid);
		set(fabric, "h2", DIAG_FIELD_LID, lid);
		CHECK_AUDIT(fabric, NULL, "ok");
	}
	set(fabric, "h2", DIAG_FIELD_LID, 100);
	set(fabric, "h2", DIAG_FIELD_LMC, 2);
	set(fabric, "spine1/0", DIAG_FIELD_LID, 104);
	CHECK_AUDIT(fabric, NULL, "ok");
	set(fabric, "spine1/0", DIAG_FIELD_LID, 103);
	CHECK_AUDIT(fabric, NULL, "critical, id.duplicate-lid h2/1 spine1/0");
	check_message(fabric, "LID 103 belongs to h2 at leaf1/2 and spine1 at leaf1/7",
		      "opensm -r");
	set(fabric, "h2", DIAG_FIELD_LMC, 0);
	set(fabric, "h5/1", DIAG_FIELD_LID, 200);
	set(fabric, "h5/2", DIAG_FIELD_LID, 200);
	CHECK_AUDIT(fabric, NULL, "critical, id.duplicate-lid h5/1 h5/2");
	/* The planes of one port. */
	sketch_port(fabric, "h5/2")->guid = sketch_port(fabric, "h5/1")->guid;
	CHECK_AUDIT(fabric, NULL, "ok");
}

static void test_description(void)
{
	g_autoptr(DiagFabric) fabric = sketch(TREE, "leaf3/3=h1'");
	DiagNode *node = sketch_port(fabric, "h1'")->node;

	CHECK_AUDIT(fabric, NULL, "ok, id.description h1/1 h1/1");
	diag_node_set_description(node, "MT4129 ConnectX7   Mellanox Technologies");
	diag_fabric_finish(fabric, NULL);
	CHECK_AUDIT(fabric, NULL, "ok, id.description MT4129 ConnectX7   Mellanox Technologies/1");
	diag_node_set_text(node, DIAG_TEXT_ALIAS, "h7");
	diag_fabric_finish(fabric, NULL);
	CHECK_AUDIT(fabric, NULL, "ok");
}

static void test_masters(void)
{
	g_autoptr(DiagFabric) fabric = sketch(TREE, "");

	set(fabric, "h3", DIAG_FIELD_SM_STATE, SM_STANDBY);
	CHECK_AUDIT(fabric, NULL, "ok");
	set(fabric, "h3", DIAG_FIELD_SM_STATE, SM_MASTER);
	CHECK_AUDIT(fabric, NULL, "critical, sm.master h3/1 leaf1/0");
	diag_port_store(sketch_port(fabric, "h3"),
			diag_record_new_empty(DIAG_ATTR_SM_INFO, DIAG_RECORD_SILENT));
	CHECK_AUDIT(fabric, NULL, "unknown, sm.master h3/1");
	set(fabric, "leaf1/0", DIAG_FIELD_SM_STATE, SM_STANDBY);
	CHECK_AUDIT(fabric, NULL, "critical, sm.master h3/1");
	set(fabric, "h3", DIAG_FIELD_SM_LID,
	    diag_port_get(sketch_port(fabric, "h3"), DIAG_FIELD_LID));
	CHECK_AUDIT(fabric, NULL, "unknown, sm.master h3/1");
}

static DiagFabric *unmanaged(const char *edits)
{
	DiagFabric *fabric = sketch(TREE, edits);

	diag_records_remove(&sketch_port(fabric, "leaf1/0")->records, DIAG_ATTR_SM_INFO);
	return fabric;
}

static void test_no_master(void)
{
	g_autoptr(DiagFabric) fabric = unmanaged("");
	g_autoptr(DiagFabric) partly_silent = unmanaged("leaf2/1=?");

	CHECK_AUDIT(partly_silent, NULL, "unknown, sweep.unreachable leaf2/1");
	set(fabric, "leaf2/1", DIAG_FIELD_STATE, DIAG_STATE_ARMED);
	CHECK_AUDIT(fabric, NULL, "critical, sm.master");
	check_message(fabric, "no subnet manager is running; 1 link cannot become Active",
		      "opensm");
	/* A file that has the capability bit, but not the manager's state. */
	set(fabric, "h3", DIAG_FIELD_CAP_MASK, CAP_MASK_WITH_SM);
	CHECK_AUDIT(fabric, NULL, "warning, link.not-active leaf2/1 h3/1");
}

static void check_edits(const char *links, const char *edits, const char *expected)
{
	g_autoptr(DiagFabric) fabric = sketch(links, edits);

	CHECK_AUDIT(fabric, NULL, expected);
}

static void test_uplinks(void)
{
	g_autoptr(DiagFabric) fabric = sketch(TREE, "leaf2/8=");

	CHECK_AUDIT(fabric, NULL, "warning, topo.uplinks leaf2/0");
	check_message(fabric, "leaf2 has only 1 uplink, while 2 other leaves have 2", "port 8;");
	set(fabric, "leaf2/3", DIAG_FIELD_PHYS_STATE, DIAG_PHYS_DISABLED);
	CHECK_AUDIT(fabric, NULL, "warning, link.disabled leaf2/3, topo.uplinks leaf2/0");
	set(fabric, "leaf2/8", DIAG_FIELD_PHYS_STATE, DIAG_PHYS_DISABLED);
	CHECK_AUDIT(fabric, NULL, "warning, link.disabled leaf2/3, link.disabled leaf2/8");
	check_edits(TREE, "leaf2/8=?", "unknown, sweep.unreachable leaf2/8");
	check_edits(TREE, "leaf2/9=spine1/9", "ok");
	check_edits(TREE, "leaf2/8=, leaf2/9=spine2/2", "ok");
	/* Spines with a host each have more trunks than the leaves, and are not their peers. */
	check_edits(
		TREE,
		"leaf1/9=spine3/1, leaf2/9=spine3/2, leaf3/9=spine3/3, spine1/9=m1, "
		"spine2/9=m2, spine3/9=m3, spine1/16=spine4/1, spine2/16=spine4/2, spine3/16=spine4/3",
		"ok");
}

/* Three leaves of gpu hosts with four uplinks, two to each spine, and a fourth as it is given. */
static void check_fourth_leaf(const char *leaf, const char *expected)
{
	g_autoptr(GString) links = g_string_new(NULL);

	for (guint n = 1; n <= 3; n++)
		for (guint i = 1; i <= 4; i++)
			diag_text_add(links, ", ", "leaf%u/%u=gpu%u%u, leaf%u/%u=spine%u/%u", n, i,
				      n, i, n, 10 + i, 1 + i % 2, 4 * n + i - 4);
	check_edits(links->str, leaf, expected);
}

#define FOUR_HOSTS(name, rate)                                                                     \
	"leaf4/1=" name "1" rate ", leaf4/2=" name "2" rate ", leaf4/3=" name "3" rate             \
	", leaf4/4=" name "4" rate ", "

static void test_leaves_built_differently(void)
{
	const char *found = "warning, topo.uplinks leaf4/0";

	check_fourth_leaf(FOUR_HOSTS("oss", "") "leaf4/11=spine1/13", "ok");
	check_fourth_leaf(FOUR_HOSTS("gpu", "") "leaf4/11=spine1/13", found);
	check_fourth_leaf(FOUR_HOSTS("gpu", "") "leaf4/11=spine1/13, leaf4/12=spine1/14", found);
	check_fourth_leaf(FOUR_HOSTS("gpu", "") "leaf4/11=spine1/13, leaf4/12=spine2/14", "ok");
	check_fourth_leaf(FOUR_HOSTS("gpu", "@4xHDR") "leaf4/11=spine1/13, leaf4/12=spine1/14",
			  "ok");
	/* Hosts that are switched off do not excuse a missing cable. */
	check_fourth_leaf(
		"leaf4/1=gpu1, leaf4/11=spine1/13, leaf4/12=spine2/14, leaf4/13=spine1/15", found);
}

static void test_torus(void)
{
	g_autoptr(GString) links = g_string_new(NULL);

	for (guint i = 0; i < 16; i++)
		diag_text_add(links, ", ", "leaf%u/1=h%u, leaf%u/11=leaf%u/12, leaf%u/13=leaf%u/14",
			      i, i, i, i / 4 * 4 + (i + 1) % 4, i, (i + 4) % 16);
	check_edits(links->str, "", "ok");
	check_edits(links->str, "leaf5/11=", "warning, topo.uplinks leaf5/0 leaf6/0");
	/* Cut open along one side, it is a mesh with two edges. */
	check_edits(links->str, "leaf3/11=, leaf7/11=, leaf11/11=, leaf15/11=", "ok");
}

static void test_rail(void)
{
	const char *rails =
		"leaf1/1=n1 mlx5_0, leaf1/2=n2 mlx5_0, leaf1/3=n3 mlx5_0, leaf1/8=spine/1, "
		"leaf2/1=n1 mlx5_1, leaf2/2=n2 mlx5_1, leaf2/3=n3 mlx5_1, leaf2/8=spine/2";
	g_autoptr(DiagFabric) crossed = sketch(rails, "leaf1/4=n4 mlx5_1, leaf2/4=n4 mlx5_0");

	CHECK_AUDIT(crossed, NULL, "warning, topo.rail leaf2/4 n4 mlx5_0/1 leaf1/4 n4 mlx5_1/1");
	check_message(
		crossed,
		"leaf2/4 - n4 mlx5_0/1: the host uses mlx5_0 here, while 3 of the 4 hosts on this leaf use "
		"mlx5_1; its mlx5_1 is at leaf1/4, where most hosts use mlx5_0",
		"swap the cables of mlx5_0 and mlx5_1 at n4");
	check_edits(rails, "leaf1/4=n4 mlx5_0, leaf1/5=n4 mlx5_1",
		    "warning, topo.rail leaf1/5 n4 mlx5_1/1");
	check_edits(rails, "leaf1/4=nfs mlx5_0, leaf1/5=nfs mlx5_1", "ok");
	check_edits(rails, "leaf1/4=login mlx5_1", "ok");
	check_edits(rails, "leaf1/4=n4 mlx5_1, leaf2/4=n4 mlx5_2", "ok");
	check_edits("leaf/1=n1 mlx5_0, leaf/2=n2 mlx5_0, leaf/3=n3 mlx5_0", "leaf/4=n3 mlx5_1",
		    "ok");
}

static void test_stuck_in_training(void)
{
	g_autoptr(DiagFabric) fabric = sketch(TREE, "leaf2/8=");

	set(fabric, "leaf2/8", DIAG_FIELD_PHYS_STATE, DIAG_PHYS_TRAINING);
	CHECK_AUDIT(fabric, NULL, "warning, link.not-active leaf2/8");
}

static void check_paste(const char *text, const char *expected, const char *words)
{
	g_autoptr(DiagFabric) fabric = build_from_text(text, NULL);
	g_autoptr(DiagReport) report = diag_audit(fabric, &(DiagAuditOptions){ 0 });
	const DiagFinding *finding = report->findings->len ? report->findings->pdata[0] : NULL;
	g_autofree char *said =
		finding ? g_strjoin(" ", finding->message, finding->advice, NULL) : NULL;

	CHECK_AUDIT(fabric, NULL, expected);
	if (said && !strstr(said, words))
		g_assert_cmpstr(said, ==, words);
}

#define ADAPTER(name, guid, state, phys_state, lid)                                                \
	"CA '" name "'\n Node GUID: 0x000000000000000" guid "\n Port 1:\n  State: " state          \
	"\n  Physical state: " phys_state "\n  Rate: 400\n  Base lid: " lid                        \
	"\n  Port GUID: 0x000000000000000" guid "\n  Link layer: InfiniBand\n"
#define GOOD_ADAPTER ADAPTER("mlx5_0", "1", "Active", "LinkUp", "5")

static void test_pasted_ports(void)
{
	check_paste(GOOD_ADAPTER ADAPTER("mlx5_1", "2", "Down", "Polling", "65535"), "ok", "");
	check_paste(GOOD_ADAPTER ADAPTER("mlx5_1", "2", "Down", "Polling", "6"),
		    "warning, link.not-active mlx5_1/1", "so it has been up");
	check_paste(ADAPTER("mlx5_1", "2", "Down", "Polling", "0"),
		    "warning, link.not-active mlx5_1/1", "Polling; no port has a link");
	check_paste(GOOD_ADAPTER ADAPTER("mlx5_1", "0", "Down", "LinkUp", "65535"),
		    "warning, link.not-active mlx5_1/1", "needs node and port GUIDs");
}

static void test_crossed_at_host(void)
{
	g_autoptr(DiagFabric) baseline = sketch(TREE, "leaf1/3=n mlx5_0, leaf2/3=n mlx5_1");
	g_autoptr(DiagFabric) fabric = sketch(TREE, "leaf1/3=n mlx5_1, leaf2/3=n mlx5_0");
	g_autoptr(DiagReport) report =
		diag_audit(fabric, &(DiagAuditOptions){ .baseline = baseline });
	const DiagFinding *finding = report->findings->pdata[0];

	g_assert_cmpstr(finding->advice, ==,
			"unless this is intended, swap the cables at n mlx5_1/1 and n mlx5_0/1");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	g_test_add_func("/rules/duplicate-guid", test_duplicate_guid);
	g_test_add_func("/rules/duplicate-lid", test_duplicate_lid);
	g_test_add_func("/rules/description", test_description);
	g_test_add_func("/rules/masters", test_masters);
	g_test_add_func("/rules/no-master", test_no_master);
	g_test_add_func("/rules/uplinks", test_uplinks);
	g_test_add_func("/rules/leaves-built-differently", test_leaves_built_differently);
	g_test_add_func("/rules/torus", test_torus);
	g_test_add_func("/rules/rail", test_rail);
	g_test_add_func("/rules/stuck-in-training", test_stuck_in_training);
	g_test_add_func("/rules/pasted-ports", test_pasted_ports);
	g_test_add_func("/rules/crossed-at-host", test_crossed_at_host);
	return g_test_run();
}
