/*
 * Every sample, damaged in ways that lose nothing and in ways that do. Each line is cut
 * at a few seeded places; with "-m thorough", at all.
 */
#include <libdiag/import/import.h>
#include <tests/unit/build.h>

#define PART_OF_THE_KEY "5ec2e7"

enum {
	PLACES_IN_A_LINE = 2
};

typedef struct {
	const char *file;
	const char *ends; /* matches the last line of what a tool or its older version prints */
	gboolean ends_anywhere; /* any part of it may be printed alone, so a cut cannot show */
} Sample;

/* clang-format off */
static const Sample samples[] = {
	{ "ibnetdiscover.txt" },
	{ "ibnetdiscover-chassis.txt" },
	{ "ibnetdiscover-ibdiagnet.txt" },
	{ "ibnetdiscover-ports.txt" },
	{ "iblinkinfo.txt" },
	{ "iblinkinfo-lines.txt" },
	{ "smpquery.txt",           "^(RoundTrip|LinkSpeedExtEnabled):" },
	{ "ibportstate-peer.txt",   "^(LinkSpeedActive|Mkey|ProtectBits):" },
	{ "ibportstate-change.txt", "^LinkSpeedActive:" },
	{ "ibstat.txt",             "Link layer:|Port GUID:" },
	{ "ibstatus.txt",           "link_layer:|rate:" },
	{ "ibv_devinfo.txt",        "phys_state:|GID|active_speed:" },
	{ "ibdiagnet2.db_csv" },
	{ "ibdiagnet2.cables",      .ends_anywhere = TRUE },
	{ "mlxlink.txt",            .ends_anywhere = TRUE },
	{ "mlxlink.json" },
	{ "ibdiagnet2.net_dump" },
	{ "ibqueryerrors.txt",      .ends_anywhere = TRUE },
	{ "rdma-link.txt",          "physical_state [A-Z_]+" },
	{ "sysfs-grep.txt",         .ends_anywhere = TRUE },
};

#define PROSE "State: fixed\nSwitch: see below\nRate: too low\nCA: as follows:\nPort 1:\nLid: unknown\n" \
	      "Rates look fine to me\nPhysical\n[1] https://example.org/\n# Note: Lid 3 is slow\n"
#define BANNER "=~=~=~=~=~= PuTTY log 2026.03.01 12:00:00 =~=~=~=~=~=\n"
#define PROMPT "\033]0;root@host:~\a[root@host ~]# "

/* Each replaces what a pattern matches. */
static const struct {
	const char *name, *pattern, *replacement;
} harmless[] = {
	{ "CRLF",             "\n",       "\r\n" },
	{ "CR twice",         "\n",       "\r\r\n" },
	{ "CR alone",         "\n",       "\r" },
	{ "byte-order mark",  "\\A",      "\xef\xbb\xbf" },
	{ "no last line end", "\n+\\z",   "" },
	{ "tabs as spaces",   "\t",       "        " },
	{ "tabs lost",        "\t",       "" },
	{ "no-break spaces",  "\t",       "\u00a0" },
	{ "trailing space",   "\n",       " \t\n" },
	{ "indented",         "^",        "    " },
	{ "quoted",           "^",        "> " },
	{ "quoted twice",     "^",        ">> >" },
	{ "time stamps",      "^",        "2026-03-01T12:00:09.1234567Z " },
	{ "a syslog's",       "^",        "Mar  1 12:00:09 login check[77]: " },
	{ "comment signs",    "^",        "# " },
	{ "backticks",        "^.+$",     "`\\0`" },
	{ "blank lines",      "\n",       "\n\n" },
	{ "colours",          "(Active|LinkUp|^\\S+)", "\033[01;31m\033[K\\1\033[m\033[K" },
	{ "prompts",          "(?s)\\A.*\\z", BANNER PROMPT "ibstat\n\033[?2004l\r\\0" PROMPT },
	{ "prose",            "(?s)\\A.*\\z", PROSE "\\0" PROSE "-- \nThanks...\n" },
	{ "a code block",     "(?s)\\A.*\\z", "```\n\\0```\n" },
};
/* clang-format on */

static GHashTable *regexes;

static char *load(const Sample *sample)
{
	char *text = NULL;

	g_assert_true(g_file_get_contents(
		g_test_get_filename(G_TEST_DIST, "tests", "samples", sample->file, NULL), &text,
		NULL, NULL));
	return text;
}

/* The imports share their patterns, which take longer to compile than a sample does to read. */
static DiagFabric *read_text(const char *text, GError **error)
{
	g_autoptr(DiagImport) import = diag_import_new();
	DiagFabric *fabric;

	regexes = regexes ?: g_hash_table_ref(import->regexes);
	g_hash_table_unref(import->regexes);
	import->regexes = g_hash_table_ref(regexes);
	if (!diag_import_text(import, "sample", g_string_new(text), error))
		return NULL;
	fabric = diag_import_finish(import);
	diag_fabric_finish(fabric, NULL);
	return fabric;
}

static char *port_facts(const DiagPort *port)
{
	g_autofree char *rate = diag_rate_text(diag_port_rate(port));
	g_autofree char *best = diag_rate_name(port->could_be ? *port->could_be : (DiagRate){ 0 });
	GString *text = g_string_new(NULL);

	g_string_printf(text, "%" G_GINT64_MODIFIER "x/%u layer %u at %s of %s", port->node->guid,
			port->number, port->link_layer, rate, best);
	if (port->peer)
		g_string_append_printf(text, " to %" G_GINT64_MODIFIER "x/%u",
				       port->peer->node->guid, port->peer->number);
	for (DiagField field = 0; field < DIAG_N_FIELDS; field++)
		if (diag_port_has(port, field))
			g_string_append_printf(text, " %s=%" G_GINT64_MODIFIER "x",
					       diag_field_info(field)->label,
					       diag_port_get(port, field));
	return g_string_free(text, FALSE);
}

static int compare_lines(gconstpointer a, gconstpointer b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

static void check_complaint(const char *complaint)
{
	g_assert_null(strstr(complaint, PART_OF_THE_KEY));
}

/* All but the free texts, which may hold anything. NULL if it is refused or incomplete. */
static char *facts(const char *text)
{
	g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GError) error = NULL;
	g_autoptr(DiagFabric) fabric = read_text(text, &error);

	check_complaint(error ? error->message : "");
	for (guint i = 0; fabric && diag_fabric_noted(fabric, i); i++) {
		check_complaint(diag_fabric_noted(fabric, i)->text);
		g_assert_true(g_regex_match_simple(
			"^sample:[1-9]", diag_fabric_noted(fabric, i)->text, G_REGEX_RAW, 0));
	}
	if (!fabric || !diag_fabric_is_complete(fabric))
		return NULL;
	DIAG_FOR_EACH_NODE(node, fabric)
		DIAG_FOR_EACH_PORT(port, node)
			g_ptr_array_add(lines, port_facts(port));
	g_ptr_array_sort(lines, compare_lines);
	g_ptr_array_add(lines, NULL);
	return g_strjoinv("\n", (char **)lines->pdata);
}

static char *snapshot(const char *text)
{
	g_autoptr(DiagFabric) fabric = read_text(text, NULL);

	return fabric ? build_text(fabric, "snapshot") : NULL;
}

static void test_harmless(gconstpointer sample)
{
	g_autofree char *text = load(sample), *clean = snapshot(text), *whole = facts(text);

	g_assert_nonnull(whole);
	for (guint i = 0; i < G_N_ELEMENTS(harmless); i++) {
		g_autoptr(GRegex) regex =
			g_regex_new(harmless[i].pattern, G_REGEX_MULTILINE, 0, NULL);
		g_autofree char *damaged =
			g_regex_replace(regex, text, -1, 0, harmless[i].replacement, 0, NULL);
		g_autofree char *result = snapshot(damaged);

		if (g_strcmp0(result, clean) != 0) {
			g_test_message("%s changes the result: %.300s", harmless[i].name, result);
			g_test_fail();
		}
	}
}

static gboolean is_chosen(gsize line_length)
{
	return g_test_thorough() || g_test_rand_int_range(0, line_length + 1) < PLACES_IN_A_LINE;
}

/* What cannot be noticed is a cut that leaves just what a tool might have printed. */
static void check_cut(const Sample *sample, const char *text, gsize length, const char *clean)
{
	g_autofree char *kept = g_strndup(text, length), *result = facts(kept);
	g_auto(GStrv) lines = g_strsplit(g_strchomp(kept), "\n", -1);
	guint count = g_strv_length(lines);

	if (!result || !g_strcmp0(result, clean))
		return;
	for (guint back = 1; sample->ends && back <= MIN(count, text[length] == '\n' ? 1 : 3);
	     back++)
		if (g_regex_match_simple(sample->ends, lines[count - back], G_REGEX_RAW, 0))
			return;
	g_test_message("passes for whole when cut in line %u: %s", count, lines[count - 1]);
	g_test_fail();
}

static void test_cut(gconstpointer sample)
{
	g_autofree char *text = load(sample), *clean = facts(text);

	for (const char *line = text, *end; (end = strchr(line, '\n')); line = end + 1)
		for (const char *at = line; at <= end; at++)
			if (at == line || is_chosen(end - line))
				check_cut(sample, text, at - text, clean);
}

static void add_test(const char *kind, const Sample *sample, GTestDataFunc test)
{
	g_autofree char *path = g_strdup_printf("/damage/%s/%s", kind, sample->file);

	g_test_add_data_func(path, sample, test);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	for (guint i = 0; i < G_N_ELEMENTS(samples); i++) {
		add_test("harmless", &samples[i], test_harmless);
		if (!samples[i].ends_anywhere)
			add_test("cut", &samples[i], test_cut);
	}
	return g_test_run();
}
