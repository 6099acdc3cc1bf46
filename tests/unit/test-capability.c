/* Capability bits, against the names that libibmad prints for them. */
#include <infiniband/mad.h>
#include <infiniband/umad_cm.h>

#include <libdiag/decode/cm.h>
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
	g_autoptr(GArray) matches = diag_cap_find(name, NULL);
	const DiagCapBit *row = find_bit(set, bit);

	g_assert_nonnull(row);
	if (!matches || g_array_index(matches, DiagCapMatch, 0).bit != row)
		g_assert_cmpstr(name, ==, "a name of that bit");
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

static void check_row(const DiagCapSet *set, const DiagCapBit *row)
{
	g_autofree char *name = g_strjoin(":", set->name, row->name, NULL);

	g_assert_cmpuint(row->bit, <, diag_cap_set_size(set));
	g_assert_nonnull(row->meaning);
	g_assert_true(diag_cap_set_bit(set, row->bit) == row);
	check_name(set->name, row->bit, name);
}

static void test_sets(void)
{
	g_autoptr(GError) error = NULL;
	const DiagCapSet *set;

	for (guint i = 0; (set = diag_cap_set_nth(i)); i++) {
		g_assert_true(diag_cap_set_find(set->name, NULL) == set);
		for (const DiagCapBit *row = set->bits; row->name; row++)
			if (row->bit != G_MAXUINT) /* a speed of another field */
				check_row(set, row);
	}
	g_assert_null(diag_cap_set_find("capmask3", &error));
	g_assert_error(error, DIAG_ERROR, DIAG_ERROR_INVALID);
}

/* What libibmad prints for an Active field, such as "4X" or "25.78125 Gbps", is in the row. */
static void check_link_field(const char *set, ib_mad_dump_fn *dump, guint n_bits)
{
	for (guint bit = 0; bit < n_bits; bit++) {
		const DiagCapBit *row = find_bit(set, bit);
		guint32 code = 1U << bit;
		char text[64];

		dump(text, sizeof(text), &code, sizeof(code));
		if (!g_str_has_suffix(row->meaning, text))
			g_assert_cmpstr(row->name, ==, text);
	}
	g_assert_null(find_bit(set, n_bits));
}

static void test_link_fields(void)
{
	check_link_field("width", mad_dump_linkwidth, 5);
	check_link_field("speed", mad_dump_linkspeed, 3);
	check_link_field("speed-ext", mad_dump_linkspeedext, 4);
}

static void test_cm_types(void)
{
#define CHECK_TYPE(type) g_assert_cmpstr(diag_cm_type_name((int)UMAD_CM_ATTR_##type), ==, #type)
	CHECK_TYPE(REQ);
	CHECK_TYPE(MRA);
	CHECK_TYPE(REJ);
	CHECK_TYPE(REP);
	CHECK_TYPE(RTU);
	CHECK_TYPE(DREQ);
	CHECK_TYPE(DREP);
	CHECK_TYPE(SIDR_REQ);
	CHECK_TYPE(SIDR_REP);
	CHECK_TYPE(LAP);
	CHECK_TYPE(APR);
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
		{ "capmask",  "2807162952",  TRUE,  0xa751e848 },
		{ "capmask",  "2807162952",  FALSE, -1 },
		{ "capmask2", "0x0x32",      FALSE, -1 },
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
	g_test_add_func("/capability/link-fields", test_link_fields);
	g_test_add_func("/capability/cm-types", test_cm_types);
	g_test_add_func("/capability/parse", test_parse);
	return g_test_run();
}
