/* Capability bits, against the names that libibmad prints for them. */
#include <infiniband/mad.h>

#include <libdiag/wire/private.h>

/* clang-format off */
/* The bits that libibmad does not name, as the kernel and OpenSM number them. */
static const struct {
	const char *set;
	guint bit;
	const char *name;
} unnamed[] = {
	{ "capmask",  13, "HAS_CABLE_INFO" },
	{ "capmask2", 11, "EXTENDED_SPEEDS2_SUP" },
	{ "capmask2", 12, "LINK_SPEED_XDR_SUP" },
};

/* The bits that the library acts on. */
static const struct {
	const char *set;
	guint bit;
	const char *name;
} constants[] = {
	{ "capmask",  DIAG_CAP_IS_SM,          "IsSM" },
	{ "capmask",  DIAG_CAP_SM_DISABLED,    "IsSMdisabled" },
	{ "capmask",  DIAG_CAP_EXT_SPEEDS,     "IsExtendedSpeedsSupported" },
	{ "capmask",  DIAG_CAP_MASK2,          "IsCapabilityMask2Supported" },
	{ "capmask2", DIAG_CAP2_PORT_INFO_EXT, "IsPortInfoExtendedSupported" },
	{ "capmask2", DIAG_CAP2_WIDTH_2X,      "IsLinkWidth2xSupported" },
	{ "capmask2", DIAG_CAP2_EXT_SPEEDS2,   "EXTENDED_SPEEDS2_SUP" },
};
/* clang-format on */

static const DiagCapBit *find_bit(const char *set, guint bit)
{
	return diag_cap_set_bit(diag_cap_set_find(set, NULL), bit);
}

static void check_name(const char *set, guint bit, const char *name)
{
	const DiagCapBit *row = find_bit(set, bit);
	g_auto(GStrv) aliases = g_strsplit(row && row->aliases ? row->aliases : "", " ", -1);

	if (!g_strv_contains((const char *const *)aliases, name))
		g_assert_cmpstr(row ? row->name : NULL, ==, name);
}

/* A bit that nobody names must stay undefined. */
static void check_bit(const char *set, ib_mad_dump_fn *dump, guint bit)
{
	guint32 mask = 1U << bit;
	const char *name;
	char text[2048];

	dump(text, sizeof(text), &mask, sizeof(mask));
	name = strchr(text, '\n') ? g_strstrip(strchr(text, '\n')) : NULL;
	for (guint i = 0; i < G_N_ELEMENTS(unnamed); i++)
		if (!strcmp(unnamed[i].set, set) && unnamed[i].bit == bit)
			name = unnamed[i].name;
	if (name)
		check_name(set, bit, name);
	else
		g_assert_null(find_bit(set, bit));
}

static void test_port_masks(void)
{
	for (guint bit = 0; bit < 32; bit++)
		check_bit("capmask", mad_dump_portcapmask, bit);
	for (guint bit = 0; bit < 16; bit++)
		check_bit("capmask2", mad_dump_portcapmask2, bit);
}

static void test_constants(void)
{
	for (guint i = 0; i < G_N_ELEMENTS(constants); i++)
		check_name(constants[i].set, constants[i].bit, constants[i].name);
	check_name("capmask2", diag_speed_row(DIAG_SPEED_HDR)->mask2_bit, "LINK_SPEED_HDR_SUP");
	check_name("capmask2", diag_speed_row(DIAG_SPEED_NDR)->mask2_bit, "LINK_SPEED_NDR_SUP");
	check_name("capmask2", diag_speed_row(DIAG_SPEED_XDR)->mask2_bit, "LINK_SPEED_XDR_SUP");
}

static void test_sets(void)
{
	g_autoptr(GError) error = NULL;
	const DiagCapSet *set;

	for (guint i = 0; (set = diag_cap_set_nth(i)); i++) {
		g_assert_true(diag_cap_set_find(set->name, NULL) == set);
		for (const DiagCapBit *row = set->bits; row->name; row++) {
			g_assert_cmpuint(row->bit, <, set->width);
			g_assert_true(diag_cap_set_bit(set, row->bit) == row);
			g_assert_nonnull(row->meaning);
		}
	}
	g_assert_null(diag_cap_set_find("capmask3", &error));
	g_assert_error(error, DIAG_ERROR, DIAG_ERROR_INVALID);
}

static void test_parse(void)
{
	/* clang-format off */
	static const struct {
		const char *set, *text;
		gboolean decimal;
		gint64 value;
	} rows[] = {
		{ "capmask",  "0xa751ec48",  FALSE, 0xa751ec48 },
		{ "capmask",  "A751EC48",    FALSE, 0xa751ec48 },
		{ "capmask",  "0x1a751ec48", FALSE, -1 },
		{ "capmask2", "0x0032",      TRUE,  0x32 },
		{ "capmask2", "32",          TRUE,  32 },
		{ "capmask2", "32",          FALSE, -1 }, /* could be either */
		{ "capmask2", "8",           FALSE, 8 },
		{ "capmask2", "1c32",        TRUE,  -1 },
		{ "capmask2", "0x10000",     FALSE, -1 },
		{ "capmask2", "65536",       TRUE,  -1 },
		{ "capmask2", "0x",          FALSE, -1 },
		{ "capmask2", "-1",          FALSE, -1 },
		{ "capmask2", "",            FALSE, -1 },
	};
	/* clang-format on */

	for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
		g_autoptr(GError) error = NULL;
		guint64 value = 0;
		gboolean read = diag_cap_set_parse(diag_cap_set_find(rows[i].set, NULL),
						   rows[i].text, rows[i].decimal, &value, &error);

		g_assert_cmpint(read ? (gint64)value : -1, ==, rows[i].value);
		g_assert_cmpint(g_error_matches(error, DIAG_ERROR, DIAG_ERROR_INVALID), ==, !read);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	g_test_add_func("/capability/port-masks", test_port_masks);
	g_test_add_func("/capability/constants", test_constants);
	g_test_add_func("/capability/sets", test_sets);
	g_test_add_func("/capability/parse", test_parse);
	return g_test_run();
}
