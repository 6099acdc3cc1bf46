/* The field table and its texts, against libibmad and, where that is wrong, literal bytes. */
#include <infiniband/mad.h>

#include <libdiag/wire/private.h>

/* clang-format off */
/* Where libibmad keeps each attribute's fields. Later additions stand apart. */
static const struct {
	DiagAttr attr;
	int first, end;
} ranges[] = {
	{ DIAG_ATTR_NODE_INFO,   IB_NODE_FIRST_F,                     IB_NODE_LAST_F },
	{ DIAG_ATTR_SWITCH_INFO, IB_SW_FIRST_F,                       IB_SW_LAST_F },
	{ DIAG_ATTR_PORT_INFO,   IB_PORT_FIRST_F,                     IB_PORT_LAST_F },
	{ DIAG_ATTR_PORT_INFO,   IB_PORT_CAPMASK2_F,                  IB_PORT_LINK_SPEED_EXT_LAST_F },
	{ DIAG_ATTR_PORT_INFO,   IB_PORT_EXT_NDR_FEC_MODE_LAST_F,     IB_FIELD_LAST_ },
	{ DIAG_ATTR_PORT_EXT,    IB_PORT_EXT_FIRST_F,                 IB_PORT_EXT_LAST_F },
	{ DIAG_ATTR_VENDOR_PORT, IB_MLNX_EXT_PORT_STATE_CHG_ENABLE_F, IB_MLNX_EXT_PORT_LAST_F },
	{ DIAG_ATTR_SM_INFO,     IB_SMINFO_GUID_F,                    IB_SMINFO_STATE_F + 1 },
	{ DIAG_ATTR_SA_CLASS,    IB_CPI_CAPMASK_F,                    IB_CPI_CAPMASK2_F + 1 },
	{ DIAG_ATTR_PM_CLASS,    IB_CPI_CAPMASK_F,                    IB_CPI_CAPMASK2_F + 1 },
	{ DIAG_ATTR_COUNTERS,    IB_PC_FIRST_F,                       IB_PC_LAST_F },
	{ DIAG_ATTR_WIDE_COUNTERS, IB_PC_EXT_FIRST_F,                 IB_PC_EXT_LAST_F },
	{ DIAG_ATTR_WIDE_COUNTERS, IB_PC_EXT_COUNTER_SELECT2_F,       IB_PC_EXT_ERR_LAST_F },
};

/* libibmad 44 lacks XDR, and up to 65 it reads these FEC fields and QP1Dropped from the wrong bytes. */
static const struct {
	DiagField field;
	guint byte;
	guint16 mask; /* of that byte and the next */
} literals[] = {
	{ DIAG_FIELD_SPEED_EXT2_ACTIVE,    55, 0x0060 },
	{ DIAG_FIELD_SPEED_EXT2_SUPPORTED, 55, 0x0018 },
	{ DIAG_FIELD_SPEED_EXT2_ENABLED,   55, 0x0007 },
	{ DIAG_FIELD_HDR_FEC_SUPPORTED,    14, 0xffff },
	{ DIAG_FIELD_HDR_FEC_ENABLED,      16, 0xffff },
	{ DIAG_FIELD_NDR_FEC_SUPPORTED,    18, 0xffff },
	{ DIAG_FIELD_NDR_FEC_ENABLED,      20, 0xffff },
	{ DIAG_FIELD_QP1_DROPPED,          20, 0xffff },
	/* It has none of NVIDIA's attributes for routing. */
	{ DIAG_FIELD_ADAPTIVE_ENABLED,      3, 0x0100 },
	{ DIAG_FIELD_HASH_BY_SL,           22, 0x8000 },
	{ DIAG_FIELD_PRIVATE_MODE,          3, 0xff00 },
};
/* clang-format on */

/* libibmad's field of the same label, so that the labels are checked too. */
static enum MAD_FIELDS counterpart(DiagField field)
{
	const DiagFieldInfo *info = diag_field_info(field);

	for (guint i = 0; i < G_N_ELEMENTS(ranges); i++)
		for (int at = ranges[i].first; at < ranges[i].end; at++)
			if (ranges[i].attr == info->attr &&
			    !g_strcmp0(mad_field_name(at), info->label))
				return at;
	return IB_NO_FIELD;
}

/* GeneralInfo, in whole bytes as mstflint reads it. */
static const struct {
	DiagField field;
	guint byte, size;
} words[] = {
	{ DIAG_FIELD_VENDOR_SMP_MASK, 0, 4 }, { DIAG_FIELD_HARDWARE_REVISION, 0, 2 },
	{ DIAG_FIELD_UPTIME, 28, 4 },	      { DIAG_FIELD_FIRMWARE_MAJOR, 36, 4 },
	{ DIAG_FIELD_FIRMWARE_MINOR, 40, 4 }, { DIAG_FIELD_FIRMWARE_SUBMINOR, 44, 4 },
};

/* NVIDIA's class, as mstflint reads it: runs of `count` fields, each of `size` bytes or its mask.
 */
/* clang-format off */
static const struct {
	DiagField first;
	guint count, byte, size;
	guint64 mask;
} runs[] = {
	{ DIAG_FIELD_VENDOR_UPTIME, 1, 28, 4 },              { DIAG_FIELD_VENDOR_MAJOR, 3, 68, 4 },
	{ DIAG_FIELD_HAS_REGISTERS, 1, 128, 4, 1 << 20 },    { DIAG_FIELD_HAS_EFFECTIVE, 1, 132, 4, 1 << 2 },
	{ DIAG_FIELD_CHIP_HEAT, 1, 6, 2 },                   { DIAG_FIELD_CHIP_HEAT_LIMIT, 1, 14, 2 },
	{ DIAG_FIELD_SINCE_CLEAR, 3, 8, 8 },                 { DIAG_FIELD_RAW_ERRORS_1, 4, 40, 8 },
	{ DIAG_FIELD_RAW_BER_EXPONENT, 1, 106, 1 },          { DIAG_FIELD_RAW_BER_COEFFICIENT, 1, 107, 1, 0x0f },
	{ DIAG_FIELD_EFFECTIVE_BER_EXPONENT, 1, 110, 1 },    { DIAG_FIELD_EFFECTIVE_BER_COEFFICIENT, 1, 111, 1, 0x0f },
	{ DIAG_FIELD_SYMBOL_BER_EXPONENT, 1, 114, 1 },       { DIAG_FIELD_SYMBOL_BER_COEFFICIENT, 1, 115, 1, 0x0f },
	{ DIAG_FIELD_EFFECTIVE_ERRORS, 1, 132, 8 },          { DIAG_FIELD_PHY_LINK_DOWNS, 2, 200, 4 },
	{ DIAG_FIELD_MODULE_TYPE, 1, 12, 1, 0xf0 },          { DIAG_FIELD_MODULE_LENGTH, 2, 13, 1 },
	{ DIAG_FIELD_MODULE_HEAT, 2, 84, 2 },                { DIAG_FIELD_RX_POWER_1, 4, 88, 2 },
	{ DIAG_FIELD_TX_POWER_1, 4, 104, 2 },                { DIAG_FIELD_TX_BIAS_1, 4, 120, 2 },
	{ DIAG_FIELD_MODULE_HEAT_HIGH, 10, 136, 2 },         { DIAG_FIELD_TX_BIAS_SHIFT, 1, 162, 1, 0x0c },
	{ DIAG_FIELD_MODULE_MONITORS, 1, 166, 1 },           { DIAG_FIELD_FEC_BIN_0, 16, 8, 8 },
	{ DIAG_FIELD_FEC_BIN_COUNT, 1, 5, 1 },               { DIAG_FIELD_ADVICE_CODE, 1, 14, 2 },
	{ DIAG_FIELD_DOWN_NOTICED_BY, 1, 11, 1, 0x0f },      { DIAG_FIELD_DOWN_REASON, 1, 15, 1 },
	{ DIAG_FIELD_DOWN_PEER_REASON, 1, 19, 1 },
};
/* clang-format on */

static guint64 big_endian(const guint8 *bytes, guint size)
{
	guint64 value = 0;

	while (size--)
		value = value << 8 | *bytes++;
	return value;
}

static guint64 expected_value(DiagField field, guint8 *bytes)
{
	enum MAD_FIELDS theirs = counterpart(field);

	for (guint i = 0; i < G_N_ELEMENTS(words); i++)
		if (words[i].field == field)
			return big_endian(bytes + words[i].byte, words[i].size);
	for (guint i = 0; i < G_N_ELEMENTS(runs); i++) {
		guint nth = field - runs[i].first, at = runs[i].byte + nth * runs[i].size;
		guint64 mask = runs[i].mask ?: G_MAXUINT64;

		if (nth < runs[i].count)
			return (big_endian(bytes + at, runs[i].size) & mask) >>
			       __builtin_ctzll(mask);
	}
	if (theirs && diag_field_info(field)->width == 64)
		return mad_get_field64(bytes, 0, theirs);
	if (theirs)
		return mad_get_field(bytes, 0, theirs);
	for (guint i = 0; i < G_N_ELEMENTS(literals); i++)
		if (literals[i].field == field)
			return ((bytes[literals[i].byte] << 8 | bytes[literals[i].byte + 1]) &
				literals[i].mask) >>
			       g_bit_nth_lsf(literals[i].mask, -1);
	g_error("nothing to check %s against", diag_field_info(field)->name);
}

static void randomise(GRand *rand, guint8 *bytes)
{
	for (guint i = 0; i < DIAG_MAX_ATTR_SIZE; i++)
		bytes[i] = g_rand_int(rand);
}

static void check_value(DiagField field, guint64 ours, guint64 expected)
{
	if (ours != expected)
		g_test_message("field %s", diag_field_info(field)->name);
	g_assert_cmphex(ours, ==, expected);
}

/* The verbs flags come last, and have no layout on the wire. */
#define N_WIRE_FIELDS DIAG_FIELD_VERBS_DEVICE_FLAGS

static void test_get(void)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(1);
	guint8 bytes[DIAG_MAX_ATTR_SIZE];

	for (guint round = 0; round < 64 && !g_test_failed(); round++) {
		randomise(rand, bytes);
		for (DiagField field = 0; field < N_WIRE_FIELDS; field++) {
			g_autoptr(DiagRecord) record =
				diag_record_new(diag_field_info(field)->attr, bytes, sizeof(bytes));

			check_value(field, diag_record_get(record, field),
				    expected_value(field, bytes));
		}
	}
}

/* Writing the old value back must restore every byte, so no neighbour was touched. */
static void test_set(void)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(2);
	guint8 before[DIAG_MAX_ATTR_SIZE], after[DIAG_MAX_ATTR_SIZE];

	for (DiagField field = 0; field < N_WIRE_FIELDS; field++) {
		const DiagFieldInfo *info = diag_field_info(field);
		guint64 old, flipped;

		randomise(rand, before);
		memcpy(after, before, sizeof(after));
		old = expected_value(field, before);
		flipped = ~old & diag_field_max(field);
		diag_bits_set(after, info->offset, info->width, ~old);
		check_value(field, expected_value(field, after), flipped);
		diag_bits_set(after, info->offset, info->width, old);
		g_assert_cmpmem(after, sizeof(after), before, sizeof(before));
	}
}

/* A record keeps one bit for each field, which relies on this layout. */
static void test_table_layout(void)
{
	for (DiagField field = 0, first = 0; field < DIAG_N_FIELDS; field++) {
		const DiagFieldInfo *info = diag_field_info(field);
		const DiagFieldInfo *last = diag_field_info(field ? field - 1 : 0);

		g_assert_cmpuint(info->attr, >=, last->attr);
		if (info->attr != last->attr)
			first = field;
		if (field != first)
			g_assert_cmpuint(info->offset, >=, last->offset + last->width);
		g_assert_cmpuint(field - first, <, 64);
		g_assert_cmpuint(info->offset + info->width, <=,
				 8 * diag_attr_row(info->attr)->size);
	}
}

static void test_attribute_ids(void)
{
	g_assert_cmphex(diag_attr_row(DIAG_ATTR_NODE_DESC)->id, ==, IB_ATTR_NODE_DESC);
	g_assert_cmphex(diag_attr_row(DIAG_ATTR_NODE_INFO)->id, ==, IB_ATTR_NODE_INFO);
	g_assert_cmphex(diag_attr_row(DIAG_ATTR_SWITCH_INFO)->id, ==, IB_ATTR_SWITCH_INFO);
	g_assert_cmphex(diag_attr_row(DIAG_ATTR_PORT_INFO)->id, ==, IB_ATTR_PORT_INFO);
	g_assert_cmphex(diag_attr_row(DIAG_ATTR_PORT_EXT)->id, ==, IB_ATTR_PORT_INFO_EXT);
	g_assert_cmphex(diag_attr_row(DIAG_ATTR_VENDOR_PORT)->id, ==, IB_ATTR_MLNX_EXT_PORT_INFO);
}

static void test_unknown_is_not_zero(void)
{
	const guint8 bytes[19] = { [17] = 37, [18] = 0xff };
	g_autoptr(DiagRecord) cut = diag_record_new(DIAG_ATTR_PORT_INFO, bytes, sizeof(bytes));
	g_autoptr(DiagRecord) silent =
		diag_record_new_empty(DIAG_ATTR_PORT_INFO, DIAG_RECORD_SILENT);

	g_assert_cmpuint(diag_record_get(cut, DIAG_FIELD_LID), ==, 37);
	g_assert_false(diag_record_has(cut, DIAG_FIELD_SM_LID));
	g_assert_false(diag_record_has(cut, DIAG_FIELD_SPEED_EXT_ENABLED));
	g_assert_false(diag_record_has(cut, DIAG_FIELD_NODE_GUID));
	g_assert_false(diag_record_has(silent, DIAG_FIELD_LID));
	g_assert_false(diag_record_has(NULL, DIAG_FIELD_LID));
	g_assert_cmpint(diag_record_state(NULL), ==, DIAG_RECORD_NOT_ASKED);
}

static void check_legacy_text(DiagField field, guint32 value)
{
	g_autofree char *ours = diag_field_legacy_text(field, value);
	char theirs[2048] = "";

	mad_dump_val(counterpart(field), theirs, sizeof(theirs), &value);
	theirs[strcspn(theirs, "\n")] = '\0'; /* the names of a mask's bits follow */
	if (strcmp(ours, theirs) != 0)
		g_test_message("%s = %u", diag_field_info(field)->label, value);
	g_assert_cmpstr(ours, ==, theirs);
}

/* Every value of a narrow field, and the first 256 of a wide one. */
static void test_legacy_text(void)
{
	for (DiagField field = 0; field < DIAG_N_FIELDS; field++) {
		const DiagFieldInfo *info = diag_field_info(field);

		if (!counterpart(field) || info->width == 64 || field >= DIAG_FIELD_SM_GUID)
			continue;
		for (guint value = 0; value <= MIN(diag_field_max(field), 255); value++)
			check_legacy_text(field, value);
	}
}

/* What infiniband-diags prints reads back as the value that it was given. */
static void test_legacy_parse(void)
{
	for (DiagField field = 0; field < DIAG_FIELD_SM_GUID; field++) {
		if (!counterpart(field) || diag_field_info(field)->width == 64)
			continue;
		for (guint32 value = 0; value <= MIN(diag_field_max(field), 255); value++) {
			char text[2048] = "";
			guint64 read = G_MAXUINT64;

			mad_dump_val(counterpart(field), text, sizeof(text), &value);
			text[strcspn(text, "\n")] = '\0';
			g_assert_true(diag_field_legacy_parse(field, text, &read));
			check_value(field, read, value);
		}
	}
}

static void test_text(void)
{
	/* clang-format off */
	static const struct {
		DiagField field;
		guint value;
		const char *text;
	} rows[] = {
		{ DIAG_FIELD_STATE,              5,     "ActiveDefer" },
		{ DIAG_FIELD_STATE,              9,     "unknown (9)" },
		{ DIAG_FIELD_MTU_CAP,            5,     "4096" },
		{ DIAG_FIELD_FEC_ACTIVE,         4,     "RS(544,514)" },
		{ DIAG_FIELD_FEC_ACTIVE,         300,   "unknown (300)" },
		{ DIAG_FIELD_CAP_MASK2,          0x432, "0x0432" },
		{ DIAG_FIELD_WIDTH_SUPPORTED,    19,    "1X, 2X, 4X" },
		{ DIAG_FIELD_WIDTH_SUPPORTED,    34,    "4X, unknown (32)" },
		{ DIAG_FIELD_WIDTH_ENABLED,      255,   "all supported" },
		{ DIAG_FIELD_WIDTH_ACTIVE,       3,     "unknown (3)" },
		{ DIAG_FIELD_SPEED_ENABLED,      15,    "all supported" },
		{ DIAG_FIELD_SPEED_EXT_ENABLED,  15,    "FDR, EDR, HDR, NDR" },
		{ DIAG_FIELD_SPEED_EXT_ENABLED,  30,    "none" },
		{ DIAG_FIELD_SPEED_EXT_ENABLED,  31,    "all supported" },
		{ DIAG_FIELD_SPEED_EXT2_ACTIVE,  1,     "XDR" },
		{ DIAG_FIELD_SPEED_EXT2_ACTIVE,  3,     "unknown (3)" },
		{ DIAG_FIELD_SPEED_EXT2_ENABLED, 7,     "all supported" },
		{ DIAG_FIELD_VENDOR_ACTIVE,      1,     "FDR10" },
	};
	/* clang-format on */

	for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
		g_autofree char *text = diag_field_text(rows[i].field, rows[i].value);

		g_assert_cmpstr(text, ==, rows[i].text);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	g_test_add_func("/field/get", test_get);
	g_test_add_func("/field/set", test_set);
	g_test_add_func("/field/table-layout", test_table_layout);
	g_test_add_func("/field/attribute-ids", test_attribute_ids);
	g_test_add_func("/field/unknown-is-not-zero", test_unknown_is_not_zero);
	g_test_add_func("/field/legacy-text", test_legacy_text);
	g_test_add_func("/field/legacy-parse", test_legacy_parse);
	g_test_add_func("/field/text", test_text);
	return g_test_run();
}
