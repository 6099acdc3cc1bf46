/* Slurm's lists of hosts. tests/slurm.bats also compares them with scontrol. */
#include <libdiag/base/hostlist.h>

static char *fold(char **names)
{
	g_autoptr(GPtrArray) array = g_ptr_array_new();

	for (; *names; names++)
		g_ptr_array_add(array, *names);
	return diag_hostlist_fold(array);
}

static void test_lists(void)
{
	/* clang-format off */
	static const struct {
		const char *list, *names, *folded;
	} rows[] = {
		{ "gpu12",             "gpu12",                 "gpu12" },
		{ "n[1-3,5]",          "n1 n2 n3 n5",           "n[1-3,5]" },
		{ "n[08-11]",          "n08 n09 n10 n11",       "n[08-11]" },
		{ "n[099-100]",        "n099 n100",             "n[099-100]" },
		{ "n[9-10]",           "n9 n10",                "n[9-10]" },
		{ "n09,n9,n010",       "n09 n9 n010",           "n[9,09,010]" },
		{ "r[1-2]n[1-2]",      "r1n1 r1n2 r2n1 r2n2",   "r1n[1-2],r2n[1-2]" },
		{ " b2, a\r\nb1,,b2 ", "b2 a b1",               "a,b[1-2]" },
		{ "n,n1,n2-ib,n1-ib",  "n n1 n2-ib n1-ib",      "n,n1,n1-ib,n2-ib" },
		{ "[7-8]",             "7 8",                   "[7-8]" },
	};
	/* clang-format on */

	for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
		g_auto(GStrv) names = diag_hostlist_expand(rows[i].list, NULL);
		g_autofree char *joined = g_strjoinv(" ", names);
		g_autofree char *folded = fold(names);

		g_assert_cmpstr(joined, ==, rows[i].names);
		g_assert_cmpstr(folded, ==, rows[i].folded);
	}
}

static void test_refusals(void)
{
	/* clang-format off */
	static const char *const rows[][2] = {
		{ "", "empty" },             { " , ", "empty" },        { "n[1-2]-ib", "last bracket" },
		{ "n[3-1]", "must rise" },   { "n[1-2", "match" },      { "n1]", "match" },
		{ "n[]", "numbers" },        { "n[a-c]", "numbers" },   { "n[1-]", "numbers" },
		{ "n[1,,2]", "numbers" },    { "n[[1]]", "numbers" },   { "n[1-99999999999999999999]", "numbers" },
		{ "n[0-65536]", "at most" }, { "a[1-300]b[1-300]", "at most" },
		{ "a[1-40000],b[1-40000]", "at most" },
	};
	/* clang-format on */

	for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
		g_autoptr(GError) error = NULL;

		g_assert_null(diag_hostlist_expand(rows[i][0], &error));
		g_assert_nonnull(strstr(error->message, rows[i][1]));
	}
}

static void test_longest(void)
{
	g_auto(GStrv) names = diag_hostlist_expand("n[1-65536]", NULL);
	g_autofree char *folded = fold(names);

	g_assert_cmpuint(g_strv_length(names), ==, 65536);
	g_assert_cmpstr(folded, ==, "n[1-65536]");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/hostlist/lists", test_lists);
	g_test_add_func("/hostlist/refusals", test_refusals);
	g_test_add_func("/hostlist/longest", test_longest);
	return g_test_run();
}
