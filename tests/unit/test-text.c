/* Escaping, counting and reading numbers. */
#include <libdiag/wire/private.h>

static void test_escapes(void)
{
	/* clang-format off */
	static const struct {
		const char *bytes, *printable, *valid;
	} rows[] = {
		{ "gpu12 \"mlx5_0\"", "gpu12 \"mlx5_0\"",  "gpu12 \"mlx5_0\"" },
		{ "n\u0153ud \\ 1",   "n\u0153ud \\ 1",    "n\u0153ud \\ 1" },
		{ "\033[2J\t\n\177",  "\\x1b[2J\\x09\\x0a\\x7f", "\033[2J\t\n\177" },
		{ "\\x41",            "\\x5cx41",          "\\x41" },
		{ "\xc2\x9b",         "\\xc2\\x9b",        "\xc2\x9b" },         /* a terminal's CSI */
		{ "\xe2\x80\xa8",     "\\xe2\\x80\\xa8",   "\xe2\x80\xa8" },     /* line separator */
		{ "\xff",             "\\xff",             "\\xff" },
		{ "a\xe2\x82",        "a\\xe2\\x82",       "a\\xe2\\x82" },      /* cut short */
		{ "\xc0\xaf",         "\\xc0\\xaf",        "\\xc0\\xaf" },       /* overlong */
		{ "\xed\xa0\x80",     "\\xed\\xa0\\x80",   "\\xed\\xa0\\x80" },  /* surrogate */
	};
	/* clang-format on */

	for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
		g_autofree char *printable = diag_text_printable(rows[i].bytes);
		g_autofree char *valid = diag_text_valid(rows[i].bytes);

		g_assert_cmpstr(printable, ==, rows[i].printable);
		g_assert_cmpstr(valid, ==, rows[i].valid);
	}
}

static void check_round_trip(const char *bytes)
{
	g_autofree char *printable = diag_text_printable(bytes);
	g_autofree char *valid = diag_text_valid(bytes);
	g_autofree char *back = diag_text_unescape(printable);

	g_assert_cmpstr(back, ==, bytes);
	g_assert_true(g_utf8_validate(valid, -1, NULL));
	g_assert_true(g_utf8_validate(printable, -1, NULL));
	for (const char *at = printable; *at; at = g_utf8_next_char(at))
		g_assert_false(g_unichar_iscntrl(g_utf8_get_char(at)));
}

/* Half of the bytes are drawn from those that make up escapes and UTF-8. */
static void test_round_trip(void)
{
	static const char awkward[] = "\\\\\\xx5c0\xc2\xe2\x80\xa0";
	g_autoptr(GRand) rand = g_rand_new_with_seed(1);

	for (guint round = 0; round < 5000 && !g_test_failed(); round++) {
		char bytes[65] = "";

		for (int i = g_rand_int_range(rand, 0, 65); i-- > 0;)
			bytes[i] = g_rand_boolean(rand) ?
					   awkward[g_rand_int_range(rand, 0, strlen(awkward))] :
					   g_rand_int_range(rand, 1, 256);
		check_round_trip(bytes);
	}
}

static void test_count(void)
{
	/* clang-format off */
	static const struct {
		guint64 count;
		const char *singular, *text;
	} rows[] = {
		{ 0,           "link",   "0 links" },
		{ 1,           "switch", "1 switch" },
		{ 999,         "switch", "999 switches" },
		{ 1114,        "link",   "1,114 links" },
		{ 100000,      "",       "100,000" },
		{ G_MAXUINT64, "",       "18,446,744,073,709,551,615" },
	};
	/* clang-format on */

	for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
		g_autofree char *text = diag_text_count(rows[i].count, rows[i].singular);

		g_assert_cmpstr(text, ==, rows[i].text);
	}
}

/* strtol() would read each refused text as some port, and a Set would go there. */
static void test_port_number(void)
{
	/* clang-format off */
	static const struct {
		const char *text;
		int port;
	} rows[] = {
		{ "0", 0 }, { "10", 10 }, { "254", 254 }, { "0x10", 16 }, { "0XfE", 254 },
		{ "", -1 }, { "abc", -1 }, { "1O", -1 }, { "010", -1 }, { "255", -1 }, { "-1", -1 },
		{ "+1", -1 }, { " 1", -1 }, { "1 ", -1 }, { "1,5", -1 }, { "0x", -1 }, { "0x-1", -1 },
		{ "0x0x1", -1 }, { "4294967300", -1 }, { "18446744073709551620", -1 },
	};
	/* clang-format on */

	for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
		g_autoptr(GError) error = NULL;
		guint64 port = 0;
		gboolean read = diag_number_parse(rows[i].text, "port", 0, 254, &port, &error);

		g_assert_cmpint(read ? (int)port : -1, ==, rows[i].port);
		g_assert_cmpint(g_error_matches(error, DIAG_ERROR, DIAG_ERROR_INVALID), ==, !read);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	g_test_add_func("/text/escapes", test_escapes);
	g_test_add_func("/text/round-trip", test_round_trip);
	g_test_add_func("/text/count", test_count);
	g_test_add_func("/text/port-number", test_port_number);
	return g_test_run();
}
