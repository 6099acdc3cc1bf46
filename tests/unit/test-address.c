/* Targets. Most refused ones are typos that libibmad reads as some other port. */
#include <libdiag/wire/private.h>

#define GUID G_GUINT64_CONSTANT(0x0002c90300000010)

static void test_accepted(void)
{
	/* clang-format off */
	static const struct {
		const char *text;
		DiagTargetKind as, kind;
		guint64 number;
	} rows[] = {
		{ "37",                  DIAG_TARGET_ANY,  DIAG_TARGET_LID,  37 },
		{ "0x25",                DIAG_TARGET_ANY,  DIAG_TARGET_LID,  37 },
		{ "0XBFFF",              DIAG_TARGET_ANY,  DIAG_TARGET_LID,  49151 },
		{ "0x0002c90300000010",  DIAG_TARGET_ANY,  DIAG_TARGET_GUID, GUID },
		{ "0x2C90300000010",     DIAG_TARGET_ANY,  DIAG_TARGET_GUID, GUID },
		{ "0002c90300000010",    DIAG_TARGET_ANY,  DIAG_TARGET_GUID, GUID },
		{ "0002:c903:0000:0010", DIAG_TARGET_ANY,  DIAG_TARGET_GUID, GUID },
		{ "0xffffffffffffffff",  DIAG_TARGET_ANY,  DIAG_TARGET_GUID, G_MAXUINT64 },
		{ "0x25",                DIAG_TARGET_GUID, DIAG_TARGET_GUID, 37 },
		{ "leaf-03",             DIAG_TARGET_ANY,  DIAG_TARGET_NAME },
		{ "abc",                 DIAG_TARGET_ANY,  DIAG_TARGET_NAME },
		{ "37x",                 DIAG_TARGET_ANY,  DIAG_TARGET_NAME },
		{ "37",                  DIAG_TARGET_NAME, DIAG_TARGET_NAME },
	};
	/* clang-format on */

	for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
		gboolean is_guid = rows[i].kind == DIAG_TARGET_GUID;
		DiagTarget target;

		g_assert_true(diag_target_parse(rows[i].text, rows[i].as, &target, NULL));
		g_assert_cmpint(target.kind, ==, rows[i].kind);
		g_assert_cmpstr(target.text, ==, rows[i].text);
		g_assert_cmphex(target.guid, ==, is_guid ? rows[i].number : 0);
		g_assert_cmpuint(target.route.lid, ==, is_guid ? 0 : rows[i].number);
	}
}

static void check_refused(DiagTargetKind kind, const char *text)
{
	g_autoptr(GError) error = NULL;
	DiagTarget target;

	if (diag_target_parse(text, kind, &target, &error))
		g_test_message("'%s' was accepted", text);
	g_assert_error(error, DIAG_ERROR, DIAG_ERROR_INVALID);
}

static void test_refused(void)
{
	/* clang-format off */
	static const struct {
		DiagTargetKind kind;
		const char *texts;
	} rows[] = {
		{ DIAG_TARGET_ANY,   "| |0|010|37,5|0,1|0.1.5|49152|65535|4294967333|0x|0xc000|0x25g|"
				     "0x0002c9030000001g|0x10002c90300000010|0x00000" },
		{ DIAG_TARGET_LID,   "|abc|37x|37 | 37|+37|-1|1O|0x0x25|3.7" },
		{ DIAG_TARGET_GUID,  "|0|0x0|abc|0002c903|0002:c903:0000|0002:c903:0000:001g|-1" },
		{ DIAG_TARGET_ROUTE, "|abc|1,2|0,|,0|0,,1|0,0|0,255|0,257|0,300|0,-1|0,1,x|0.1.5|0,010|"
				     "0, 1|00,1|0,4294967297" },
	};
	/* clang-format on */

	for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
		g_auto(GStrv) texts = g_strsplit(rows[i].texts, "|", -1);

		for (char **text = texts; *text; text++)
			check_refused(rows[i].kind, *text);
	}
}

static DiagRoute check_route(const char *text, const char *expected)
{
	g_autofree char *written = NULL;
	DiagTarget target;

	g_assert_true(diag_target_parse(text, DIAG_TARGET_ROUTE, &target, NULL));
	g_assert_cmpuint(target.route.lid, ==, 0);
	written = diag_route_text(&target.route);
	g_assert_cmpstr(written, ==, expected);
	return target.route;
}

static void test_route(void)
{
	const guint8 hops[] = { 1, 3, 149 };
	DiagRoute route = check_route("0,1,3", "0,1,3");

	g_assert_true(diag_route_extend(&route, 149));
	g_assert_cmpmem(route.hops, route.n_hops, hops, sizeof(hops));
	g_assert_cmpuint(check_route("0", "0").n_hops, ==, 0);
	check_route("0,0x10,254", "0,16,254");
}

static void test_longest_route(void)
{
	g_autoptr(GString) text = g_string_new("0");
	DiagRoute route;

	for (guint hop = 1; hop <= 63; hop++)
		g_string_append_printf(text, ",%u", hop);
	route = check_route(text->str, text->str);
	g_assert_false(diag_route_extend(&route, 1));
	g_assert_cmpuint(route.n_hops, ==, 63);
	for (guint hop = 64; hop <= 200; hop++)
		check_refused(DIAG_TARGET_ROUTE, g_string_append(text, ",1")->str);
}

static void test_assigned_lids(void)
{
	g_assert_false(diag_lid_is_assigned(0));
	g_assert_true(diag_lid_is_assigned(1));
	g_assert_true(diag_lid_is_assigned(0xbfff));
	g_assert_false(diag_lid_is_assigned(0xc000));
	g_assert_false(diag_lid_is_assigned(0xffff));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	g_test_add_func("/address/accepted", test_accepted);
	g_test_add_func("/address/refused", test_refused);
	g_test_add_func("/address/route", test_route);
	g_test_add_func("/address/longest-route", test_longest_route);
	g_test_add_func("/address/assigned-lids", test_assigned_lids);
	return g_test_run();
}
