/* Damaged and foreign files, the node name map, and the rate in sysfs. */
#include <libdiag/import/import.h>
#include <tests/unit/build.h>

static GString *example(const char *writer)
{
	g_autoptr(DiagFabric) fabric = diag_fabric_new();
	DiagNode *leaf = build_switch(fabric, 0x100, "leaf", 1);
	g_autofree char *text = NULL;

	build_link(build_port(leaf, 1), build_adapter(fabric, 0x200, "host", 2), "4xNDR");
	build_link(build_port(leaf, 2), build_adapter(fabric, 0x300, "store", 3), "2xHDR");
	diag_fabric_finish(fabric, NULL);
	text = build_text(fabric, writer);
	return g_string_new(text);
}

static DiagFabric *read_edited(const char *old, const char *new, GError **error)
{
	g_autoptr(GString) text = example("snapshot");

	g_assert_cmpuint(g_string_replace(text, old, new, 0), >, 0);
	return build_from_text(text->str, error);
}

static gboolean passes_for_whole(const char *text)
{
	g_autoptr(DiagFabric) fabric = build_from_text(text, NULL);

	return fabric && diag_fabric_is_complete(fabric);
}

static void test_cut_snapshot(void)
{
	g_autoptr(GString) text = example("snapshot");

	g_string_truncate(text, text->len - strlen("\n"));
	g_assert_true(passes_for_whole(text->str));
	while (text->len && !g_test_failed())
		g_assert_false(passes_for_whole(g_string_truncate(text, text->len - 1)->str));
}

/* The format has no trailer, but each link is listed at both of its ends. */
static void test_cut_topology(void)
{
	g_autoptr(GString) text = example("ibnetdiscover");

	g_assert_true(passes_for_whole(text->str));
	g_string_truncate(text, strrchr(text->str, '[') - text->str + 1);
	while (text->len && !g_test_failed()) {
		g_assert_false(passes_for_whole(text->str));
		g_string_truncate(text, text->len - 1);
	}
}

static void test_damaged_snapshot(void)
{
	static const char *const edits[][2] = {
		{ "{\"node\":2", "lost" },
		{ "{\"node\":2", "{\"node\":1" },
		{ "\"port\":2", "\"port\":255" },
		{ "\"port\":2", "\"port\":\"2\"" },
		{ "\"peer_node\":1", "\"peer_node\":9" },
		{ "\"PortInfo\":\"0", "\"PortInfo\":\"" },
		{ "\"PortInfo\":\"0", "\"PortInfo\":\"g" },
	};

	for (guint i = 0; i < G_N_ELEMENTS(edits); i++) {
		g_autoptr(DiagFabric) fabric = read_edited(edits[i][0], edits[i][1], NULL);

		g_assert_true(fabric && !diag_fabric_is_complete(fabric));
	}
}

static void test_newer_version(void)
{
	static const char *const versions[] = { "\"version\":3", "\"version\":99999999999" };

	for (guint i = 0; i < G_N_ELEMENTS(versions); i++) {
		g_autoptr(GError) error = NULL;

		g_assert_null(read_edited("\"version\":1", versions[i], &error));
		g_assert_error(error, DIAG_ERROR, DIAG_ERROR_FORMAT);
	}
}

static void test_unknown_keys(void)
{
	g_autoptr(DiagFabric) fabric = read_edited("{\"", "{\"later\":[{},null],\"", NULL);
	g_autofree char *text = build_text(fabric, "snapshot");
	g_autoptr(GString) plain = example("snapshot");

	g_assert_true(diag_fabric_is_complete(fabric));
	g_assert_cmpstr(text, ==, plain->str);
}

static GHashTable *read_map(const char *text, GPtrArray *warnings, GError **error)
{
	g_auto(DiagLines) lines = { 0 };

	g_assert_true(diag_lines_init(&lines, "map", g_string_new(text), NULL));
	return diag_name_map_read(&lines, warnings, error);
}

static void test_name_map(void)
{
	/* clang-format off */
	static const struct {
		const char *text, *name, *warning;
	} rows[] = {
		{ "# comment\n\n0x0000000000000001 \"leaf 3\"\n", "leaf 3" },
		{ "\ufeff0x1\t\"rack #2\" # \"old\"\r\n",         "rack #2" },
		{ "0000:0000:0000:0001 bare name # comment",      "bare name" },
		{ "0x1 \"the \"big\" one\"",                      "the \"big\" one" },
		{ "0x1 \"a\"\n0x0001 \"a\"\n",                    "a" },
		{ "0x1 \"a\"\n0x0001 \"b\"\n",                    "a", "map:2: a GUID gets another name" },
		{ "0x2 \"open\n0x1 \"a\"\n",                      "a", "map:1: not a GUID" },
		{ "0x1 \"a\"\n0x2g \"b\"\n",                      "a", "map:2: not a GUID" },
	};
	/* clang-format on */

	for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
		g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
		g_autoptr(GHashTable) names = read_map(rows[i].text, warnings, NULL);

		g_assert_cmpuint(g_hash_table_size(names), ==, 1);
		g_assert_cmpstr(g_hash_table_lookup(names, &(guint64){ 1 }), ==, rows[i].name);
		g_assert_cmpuint(warnings->len, ==, rows[i].warning != NULL);
		if (rows[i].warning && warnings->len)
			g_assert_true(g_str_has_prefix(warnings->pdata[0], rows[i].warning));
	}
}

static void test_not_a_name_map(void)
{
	g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GError) error = NULL;

	g_assert_null(read_map("CA 'mlx5_0'\n", warnings, &error));
	check_error(error, DIAG_ERROR_FORMAT, "not a node name map");
}

static void test_sysfs_rate(void)
{
	/* clang-format off */
	static const struct {
		const char *text;
		DiagRate rate;
	} rows[] = {
		{ "2.5 Gb/sec (1X SDR)",   { DIAG_WIDTH_1X,  DIAG_SPEED_SDR,     2.5 } },
		{ "10 Gb/sec (4X)",        { DIAG_WIDTH_4X,  DIAG_SPEED_SDR,     10 } },
		{ "40 Gb/sec (4X FDR10)",  { DIAG_WIDTH_4X,  DIAG_SPEED_FDR10,   40 } },
		{ "168 Gb/sec (12X FDR)",  { DIAG_WIDTH_12X, DIAG_SPEED_FDR,     168 } },
		{ "100 Gb/sec (2X HDR)",   { DIAG_WIDTH_2X,  DIAG_SPEED_HDR,     100 } },
		{ "800 Gb/sec (4X XDR)",   { DIAG_WIDTH_4X,  DIAG_SPEED_XDR,     800 } },
		{ "1600 Gb/sec (4X GDR)",  { DIAG_WIDTH_4X,  DIAG_SPEED_UNKNOWN, 1600 } },
		{ "400 Gb/sec",            { .gbps = 400 } },
		{ "0 GB/sec",              { 0 } }, /* an empty cage */
	};
	/* clang-format on */
	DiagRate rate;

	for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
		g_assert_true(diag_sysfs_parse_rate(rows[i].text, &rate));
		g_assert_cmpint(rate.width, ==, rows[i].rate.width);
		g_assert_cmpint(rate.speed, ==, rows[i].rate.speed);
		g_assert_cmpfloat(rate.gbps, ==, rows[i].rate.gbps);
	}
	g_assert_false(diag_sysfs_parse_rate("", &rate));
	g_assert_false(diag_sysfs_parse_rate("Invalid argument", &rate));
	g_assert_false(diag_sysfs_parse_rate("-40 Gb/sec (4X QDR)", &rate));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	g_test_add_func("/formats/cut-snapshot", test_cut_snapshot);
	g_test_add_func("/formats/cut-topology", test_cut_topology);
	g_test_add_func("/formats/damaged-snapshot", test_damaged_snapshot);
	g_test_add_func("/formats/newer-version", test_newer_version);
	g_test_add_func("/formats/unknown-keys", test_unknown_keys);
	g_test_add_func("/formats/name-map", test_name_map);
	g_test_add_func("/formats/not-a-name-map", test_not_a_name_map);
	g_test_add_func("/formats/sysfs-rate", test_sysfs_rate);
	return g_test_run();
}
