/* Finding a target in the model. */
#include <tests/unit/build.h>

#define LONG_NAME "a description that fills all sixty-four bytes of the attribute "
G_STATIC_ASSERT(sizeof(LONG_NAME) == 64);

static DiagFabric *example(void)
{
	DiagFabric *fabric = diag_fabric_new();
	DiagNode *leaf = build_switch(fabric, 0x10100, "MF0;leaf-03:MQM9700/U1", 1);
	DiagNode *spine = build_switch(fabric, 0x10200, "spine", 2);
	DiagPort *gpu = build_adapter(fabric, 0x10400, "gpu1 mlx5_0", 16);

	fabric->origin = build_adapter(fabric, 0x10300, "login.example.org HCA-1", 3);
	build_link(build_port(leaf, 1), fabric->origin, "4xNDR");
	build_link(build_port(leaf, 2), gpu, "4xNDR");
	build_link(build_port(leaf, 149), build_port(spine, 7), "4xNDR");
	build_port(leaf, 3);
	diag_port_set(gpu, DIAG_FIELD_LMC, 2);
	diag_port_set(build_port(gpu->node, 2), DIAG_FIELD_LID, 24);
	build_adapter(fabric, 0x10500, "gpu12 mlx5_0", 38);
	build_adapter(fabric, 0x10600, "gpu12 mlx5_1", 38);
	build_adapter(fabric, 0x10700, "Spine", 0xffff);
	build_adapter(fabric, 0x10800, LONG_NAME "1", 0);
	build_adapter(fabric, 0x10900, LONG_NAME "2", 0);
	build_adapter(fabric, 0x10a00, "twin-a", 40);
	build_adapter(fabric, 0x10a00, "twin-b", 41);
	diag_fabric_finish(fabric, NULL);
	return fabric;
}

static DiagPort *find(const DiagFabric *fabric, const char *text, GError **error)
{
	gboolean route = !strcmp(text, "0") || g_str_has_prefix(text, "0,");
	DiagTarget target;

	if (!diag_target_parse(text, route ? DIAG_TARGET_ROUTE : DIAG_TARGET_ANY, &target, error))
		return NULL;
	return diag_fabric_find(fabric, &target, error);
}

static void check_found(const DiagFabric *fabric, const char *text, const char *expected)
{
	g_autoptr(GError) error = NULL;
	const DiagPort *port = find(fabric, text, &error);
	g_autofree char *label = port ? diag_port_label(port) : NULL;

	g_assert_no_error(error);
	g_assert_cmpstr(label, ==, expected);
}

static void test_found(void)
{
	/* clang-format off */
	static const char *const rows[][2] = {
		{ "gpu12 mlx5_1", "gpu12 mlx5_1/1" },
		{ "GPU12 MLX5_1", "gpu12 mlx5_1/1" },
		{ "spine",        "spine/0" },
		{ "Spine",        "Spine/1" },
		{ LONG_NAME "2",  LONG_NAME "2/1" },
		{ "gpu1",         "gpu1 mlx5_0/1" },
		{ "leaf-03",      "leaf-03/0" },
		{ "login",        "login.example.org HCA-1/1" },
		{ "login hca-1",  "login.example.org HCA-1/1" },
		{ "gpu1  mlx5_0", "gpu1 mlx5_0/1" },
		{ "2",            "spine/0" },
		{ "16",           "gpu1 mlx5_0/1" },
		{ "19",           "gpu1 mlx5_0/1" },
		{ "24",           "gpu1 mlx5_0/2" },
		{ "0x10200",      "spine/0" },
		{ "0x10400",      "gpu1 mlx5_0/1" },
		{ "0x10402",      "gpu1 mlx5_0/2" },
		{ "0",            "login.example.org HCA-1/1" },
		{ "0,1,2",        "gpu1 mlx5_0/1" },
		{ "0,1,149",      "spine/0" },
		{ "0,1,149,7",    "leaf-03/0" },
	};
	/* clang-format on */
	g_autoptr(DiagFabric) fabric = example();

	for (guint i = 0; i < G_N_ELEMENTS(rows); i++)
		check_found(fabric, rows[i][0], rows[i][1]);
}

static void test_refused(void)
{
	/* clang-format off */
	static const struct {
		const char *text;
		DiagError code;
		const char *words;
	} rows[] = {
		{ "gpu12",   DIAG_ERROR_AMBIGUOUS, "gpu12 mlx5_1 (0x0000000000010600)" },
		{ "SPINE",   DIAG_ERROR_AMBIGUOUS, "2 nodes" },
		{ "38",      DIAG_ERROR_AMBIGUOUS, "gpu12 mlx5_0" },
		{ "0x10a00", DIAG_ERROR_AMBIGUOUS, "twin-b" },
		{ "gpu",     DIAG_ERROR_NOT_FOUND, "name 'gpu'" },
		{ "mlx5_0",  DIAG_ERROR_NOT_FOUND, "name 'mlx5_0'" },
		{ "login HCA-2", DIAG_ERROR_NOT_FOUND, "name 'login HCA-2'" },
		{ "15",      DIAG_ERROR_NOT_FOUND, "LID '15'" },
		{ "20",      DIAG_ERROR_NOT_FOUND, "LID '20'" },
		{ "0x10403", DIAG_ERROR_NOT_FOUND, "GUID '0x10403'" },
		{ "0,2",     DIAG_ERROR_NOT_FOUND, "HCA-1/2" },
		{ "0,1,3",   DIAG_ERROR_NOT_FOUND, "leaf-03/3" },
		{ "0,1,200", DIAG_ERROR_NOT_FOUND, "leaf-03/200" },
		{ "0,1,2,1", DIAG_ERROR_NOT_FOUND, "gpu1 mlx5_0/1" }, /* adapters do not forward */
	};
	/* clang-format on */
	g_autoptr(DiagFabric) fabric = example();

	for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
		g_autoptr(GError) error = NULL;

		g_assert_null(find(fabric, rows[i].text, &error));
		check_error(error, rows[i].code, rows[i].words);
	}
}

static void test_incomplete_source(void)
{
	g_autoptr(DiagFabric) fabric = example();
	g_autoptr(GError) by_name = NULL;
	g_autoptr(GError) by_route = NULL;

	fabric->origin = NULL;
	diag_fabric_note_missing(fabric, DIAG_SCOPE_TOPOLOGY, NULL, "interrupted");
	g_assert_null(find(fabric, "gpu9", &by_name));
	check_error(by_name, DIAG_ERROR_NOT_FOUND, "the part of the fabric that is known");
	g_assert_null(find(fabric, "0,1", &by_route));
	check_error(by_route, DIAG_ERROR_NOT_FOUND, "where it was taken from");
}

static void test_aliases(void)
{
	g_autoptr(GHashTable) aliases = g_hash_table_new(diag_guid_hash, g_int64_equal);
	g_autoptr(DiagFabric) fabric = example();
	guint64 node_guid = 0x10200, port_guid = 0x10402;

	g_hash_table_insert(aliases, &node_guid, (gpointer) "core-1");
	g_hash_table_insert(aliases, &port_guid, (gpointer) "storage");
	diag_fabric_finish(fabric, aliases);
	check_found(fabric, "core-1", "core-1/0");
	check_found(fabric, "spine", "core-1/0");
	check_found(fabric, "storage", "storage/1");
}

static void test_renamed(void)
{
	g_autoptr(DiagFabric) fabric = example();
	g_autoptr(GError) error = NULL;

	check_found(fabric, "gpu1", "gpu1 mlx5_0/1");
	diag_node_set_description(diag_fabric_lookup(fabric, 0x10400), "gpu2 mlx5_0");
	check_found(fabric, "gpu2", "gpu2 mlx5_0/1");
	g_assert_null(find(fabric, "gpu1", &error));
	check_error(error, DIAG_ERROR_NOT_FOUND, "name 'gpu1'");
}

/* fabric.h promises it. The sanitizers' build is what notices a record that was freed. */
static void test_lifetimes(void)
{
	g_autoptr(DiagFabric) fabric = diag_fabric_new();
	DiagNode *node = diag_fabric_add_node(fabric, 1, DIAG_NODE_CA);
	DiagPort *port = diag_node_add_port(node, 1);
	guint8 info[DIAG_SMP_SIZE] = { [17] = 9 };
	const DiagRecord *record;
	const char *name;
	guint64 lid;

	diag_node_set_description(node, "gpu01 mlx5_0");
	diag_port_set(port, DIAG_FIELD_LID, 5);
	name = diag_node_name(node);
	record = diag_port_record(port, DIAG_ATTR_PORT_INFO);
	g_assert_nonnull(diag_fabric_lid_owners(fabric, 5));
	diag_port_store(port, diag_record_new(DIAG_ATTR_PORT_INFO, info, sizeof(info)));
	g_assert_null(diag_fabric_lid_owners(fabric, 5));
	diag_node_set_description(node, "gpu02 mlx5_0");
	g_assert_cmpstr(name, ==, "gpu01 mlx5_0");
	g_assert_cmpuint(diag_record_get(record, DIAG_FIELD_LID), ==, 9);
	g_assert_true(diag_port_field(port, "PortInfo", "LID", &lid));
	g_assert_cmpuint(lid, ==, 9);
	g_assert_true(diag_fabric_host_adapters(fabric, "gpu02")->pdata[0] == node);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	g_test_add_func("/find/found", test_found);
	g_test_add_func("/find/refused", test_refused);
	g_test_add_func("/find/incomplete-source", test_incomplete_source);
	g_test_add_func("/find/aliases", test_aliases);
	g_test_add_func("/find/renamed", test_renamed);
	g_test_add_func("/find/lifetimes", test_lifetimes);
	return g_test_run();
}
