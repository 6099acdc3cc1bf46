/* The verdict on a link. */
#include <tests/unit/build.h>

typedef struct {
	DiagFabric *fabric;
	DiagPort *leaf, *host;
} Pair;

static void set_up(Pair *pair, gconstpointer data G_GNUC_UNUSED)
{
	pair->fabric = diag_fabric_new();
	pair->leaf = build_port(build_switch(pair->fabric, 0x100, "leaf", 1), 21);
	pair->host = build_adapter(pair->fabric, 0x200, "host", 2);
	build_link(pair->leaf, pair->host, "4xNDR");
	diag_fabric_finish(pair->fabric, NULL);
}

static void tear_down(Pair *pair, gconstpointer data G_GNUC_UNUSED)
{
	diag_fabric_free(pair->fabric);
}

static void check_verdict(const DiagPort *port, const char *expected)
{
	g_autofree char *text = diag_link_verdict_text(port);

	g_assert_cmpstr(text, ==, expected);
}

static void check_rate(const DiagPort *port, const char *expected)
{
	g_autofree char *text = diag_rate_text(diag_link_rate(port));

	g_assert_cmpstr(text, ==, expected);
}

enum {
	LOW = 1 << 0,
	LEAF_CAPS = 1 << 1,
	HOST_CAPS = 1 << 2,
	LEAF_LIMITS = 1 << 3,
	HOST_LIMITS = 1 << 4,
	PLANE = 1 << 5,
};

static guint causes(const Pair *pair, const DiagPort *from)
{
	DiagVerdict verdict = diag_link_verdict(from);
	guint found = (verdict.trained_low ? LOW : 0) | (verdict.plane ? PLANE : 0);

	g_assert_true(verdict.judged);
	for (guint i = 0; i < 2 && verdict.capped_by[i]; i++)
		found |= verdict.capped_by[i] == pair->leaf ? LEAF_CAPS : HOST_CAPS;
	if (verdict.limited_by)
		found |= verdict.limited_by == pair->leaf ? LEAF_LIMITS : HOST_LIMITS;
	return found;
}

/* The switch's port has masks of 0, so each row also shows that port 0's are used. */
static void test_causes(Pair *pair, gconstpointer data G_GNUC_UNUSED)
{
	/* clang-format off */
	static const struct {
		const char *leaf[2], *host[2]; /* supported, enabled */
		const char *active;
		guint causes;
	} rows[] = {
		{ { "4xNDR",  "4xNDR" },  { "4xNDR", "4xNDR" }, "4xNDR", 0 },
		{ { "4xXDR",  "4xXDR" },  { "4xXDR", "4xXDR" }, "4xXDR", 0 },
		{ { "4xQDR",  "4xQDR" },  { "4xQDR", "4xQDR" }, "4xQDR", 0 },
		{ { "4xHDR",  "4xHDR" },  { "4xHDR", "4xHDR" }, "4xEDR", LOW },
		{ { "4xHDR",  "4xHDR" },  { "4xHDR", "4xHDR" }, "2xHDR", LOW },
		{ { "4xNDR",  "4xNDR" },  { "4xNDR", "4xNDR" }, "1xNDR", LOW },
		{ { "4xXDR",  "4xXDR" },  { "4xXDR", "4xXDR" }, "4xNDR", LOW },
		{ { "4xXDR",  "4xXDR" },  { "4xXDR", "4xXDR" }, "2xXDR", LOW },
		{ { "4xNDR",  "4xHDR" },  { "4xNDR", "4xNDR" }, "4xHDR", LEAF_CAPS },
		{ { "4xNDR",  "4xNDR" },  { "4xNDR", "2xNDR" }, "2xNDR", HOST_CAPS },
		{ { "4xNDR",  "4xEDR" },  { "4xNDR", "1xNDR" }, "1xEDR", LEAF_CAPS | HOST_CAPS },
		{ { "4xNDR",  "4xHDR" },  { "4xNDR", "4xNDR" }, "4xSDR", LEAF_CAPS | LOW },
		{ { "4xNDR",  "4xNDR" },  { "4xHDR", "4xHDR" }, "4xHDR", HOST_LIMITS },
		{ { "4xNDR",  "4xHDR" },  { "4xHDR", "4xHDR" }, "4xHDR", HOST_LIMITS },
		{ { "2xHDR",  "2xHDR" },  { "4xHDR", "4xHDR" }, "2xHDR", LEAF_LIMITS },
		{ { "4xNDR",  "4xNDR" },  { "4xHDR", "4xEDR" }, "1xEDR", HOST_LIMITS | HOST_CAPS | LOW },
		{ { "4xXDR",  "4xXDR" },  { "4xXDR", "4xXDR" }, "1xXDR", PLANE },
	};
	/* clang-format on */

	for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
		build_modes(pair->leaf, rows[i].leaf[0], rows[i].leaf[1]);
		build_modes(pair->host, rows[i].host[0], rows[i].host[1]);
		build_link(pair->leaf, pair->host, rows[i].active);
		g_assert_cmphex(causes(pair, pair->leaf), ==, rows[i].causes);
		g_assert_cmphex(causes(pair, pair->host), ==, rows[i].causes);
	}
}

static void test_words(Pair *pair, gconstpointer data G_GNUC_UNUSED)
{
	check_verdict(pair->leaf, "at its best");
	build_modes(pair->host, "4xHDR", "4xEDR");
	build_link(pair->leaf, pair->host, "2xEDR");
	check_verdict(
		pair->leaf,
		"trained low: both ends enable 4X EDR; "
		"capped: host/1 enables at most 4X EDR, though both ends support 4X HDR; "
		"limited by hardware: host/1 supports at most 4X HDR, and the other end 4X NDR");
}

static void test_only_a_higher_speed(Pair *pair, gconstpointer data G_GNUC_UNUSED)
{
	build_modes(pair->host, "4xHDR", "4xHDR");
	build_link(pair->leaf, pair->host, "4xQDR");
	diag_port_set(pair->leaf, DIAG_FIELD_SPEED_EXT_ENABLED, 8);
	check_verdict(
		pair->leaf,
		"capped: leaf/21 does not enable 4X HDR, though both ends support 4X HDR; "
		"limited by hardware: host/1 supports at most 4X HDR, and the other end 4X NDR");
}

static void test_extended_speeds_off(Pair *pair, gconstpointer data G_GNUC_UNUSED)
{
	build_link(pair->leaf, pair->host, "4xQDR");
	diag_port_set(pair->leaf, DIAG_FIELD_SPEED_EXT_ENABLED, 30);
	g_assert_cmphex(causes(pair, pair->host), ==, LEAF_CAPS);
}

static void test_narrow_among_wide_is_no_plane(Pair *pair, gconstpointer data G_GNUC_UNUSED)
{
	build_modes(pair->leaf, "4xXDR", "4xXDR");
	build_modes(pair->host, "4xXDR", "4xXDR");
	build_link(pair->leaf, pair->host, "1xXDR");
	build_link(build_port(pair->leaf->node, 22), build_port(pair->host->node, 2), "4xXDR");
	g_assert_cmphex(causes(pair, pair->leaf), ==, LOW);
}

static void test_ends_disagree(Pair *pair, gconstpointer data G_GNUC_UNUSED)
{
	diag_port_set(pair->host, DIAG_FIELD_SPEED_EXT_ACTIVE, 4);
	check_rate(pair->leaf, "4X HDR (200 Gb/s)");
	check_rate(pair->host, "4X HDR (200 Gb/s)");
}

static void test_undefined_speed(Pair *pair, gconstpointer data G_GNUC_UNUSED)
{
	diag_port_set(pair->host, DIAG_FIELD_SPEED_EXT2_ACTIVE, 2);
	check_rate(pair->leaf, "4X unknown (LinkSpeedExtActive2 2)");
	check_verdict(pair->leaf, NULL);
}

static void test_silent_end(Pair *pair, gconstpointer data G_GNUC_UNUSED)
{
	diag_port_store(pair->host, diag_record_new_empty(DIAG_ATTR_PORT_INFO, DIAG_RECORD_SILENT));
	check_rate(pair->host, "4X NDR (400 Gb/s)");
	check_verdict(pair->leaf, NULL);
	g_assert_false(diag_fabric_is_complete(pair->fabric));
}

static void test_down_port_has_no_rate(Pair *pair, gconstpointer data G_GNUC_UNUSED)
{
	diag_port_set(pair->leaf, DIAG_FIELD_PHYS_STATE, DIAG_PHYS_DISABLED);
	check_rate(pair->leaf, "unknown");
	check_verdict(pair->leaf, NULL);
}

/* PortInfo says QDR for both, and only the vendor's attribute tells them apart. */
static void test_fdr10(Pair *pair, gconstpointer data G_GNUC_UNUSED)
{
	DiagPort *ends[] = { pair->leaf, pair->host };

	build_link(pair->leaf, pair->host, "4xQDR");
	for (guint i = 0; i < 2; i++) {
		build_modes(ends[i], "4xQDR", "4xQDR");
		diag_port_set(ends[i], DIAG_FIELD_DEVICE_ID, 0x1003);
	}
	check_rate(pair->leaf, "4X QDR or FDR10 (40 Gb/s)");
	for (guint i = 0; i < 2; i++) {
		diag_port_set(ends[i], DIAG_FIELD_VENDOR_SUPPORTED, 1);
		diag_port_set(ends[i], DIAG_FIELD_VENDOR_ENABLED, 1);
	}
	diag_port_set(pair->host, DIAG_FIELD_VENDOR_ACTIVE, 1);
	check_rate(pair->leaf, "4X FDR10 (40 Gb/s)");
	check_rate(pair->host, "4X FDR10 (40 Gb/s)");
	check_verdict(pair->leaf, "at its best");
	diag_port_set(pair->host, DIAG_FIELD_VENDOR_ACTIVE, 0);
	g_assert_cmphex(causes(pair, pair->leaf), ==, LOW);
}

/* An end whose vendor attribute went unread is not thereby the weaker one. */
static void test_fdr10_unread_at_one_end(Pair *pair, gconstpointer data G_GNUC_UNUSED)
{
	build_link(pair->leaf, pair->host, "4xQDR");
	build_modes(pair->leaf, "4xQDR", "4xQDR");
	build_modes(pair->host, "4xQDR", "4xQDR");
	diag_port_set(pair->leaf, DIAG_FIELD_DEVICE_ID, 0xc738);
	diag_port_set(pair->host, DIAG_FIELD_VENDOR_SUPPORTED, 1);
	diag_port_set(pair->host, DIAG_FIELD_VENDOR_ENABLED, 1);
	diag_port_set(pair->host, DIAG_FIELD_VENDOR_ACTIVE, 1);
	g_assert_null(diag_link_verdict(pair->leaf).limited_by);
}

static void add(const char *path, void (*test)(Pair *, gconstpointer))
{
	g_test_add(path, Pair, NULL, set_up, test, tear_down);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	add("/link/causes", test_causes);
	add("/link/words", test_words);
	add("/link/only-a-higher-speed", test_only_a_higher_speed);
	add("/link/extended-speeds-off", test_extended_speeds_off);
	add("/link/narrow-among-wide-is-no-plane", test_narrow_among_wide_is_no_plane);
	add("/link/ends-disagree", test_ends_disagree);
	add("/link/undefined-speed", test_undefined_speed);
	add("/link/silent-end", test_silent_end);
	add("/link/down-port-has-no-rate", test_down_port_has_no_rate);
	add("/link/fdr10", test_fdr10);
	add("/link/fdr10-unread-at-one-end", test_fdr10_unread_at_one_end);
	return g_test_run();
}
