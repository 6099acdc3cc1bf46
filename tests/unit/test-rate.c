/* Speeds and widths, from PortInfo's bytes to words and back. */
#include <libdiag/wire/private.h>

#define S(speed) (1U << DIAG_SPEED_##speed)
#define W(width) (1U << DIAG_WIDTH_##width)

/* The masks as one number: CapabilityMask's bits 14 and 15, under CapabilityMask2's bit 11. */
enum {
	EXT = 1 << 14,
	MASK2 = 1 << 15,
	EXT2 = 1 << (16 + 11),
	ALL = EXT | MASK2 | EXT2,
};

/* The link's bytes of PortInfo, named by their offsets, and those of the vendor's attribute. */
typedef struct {
	guint masks;
	guint8 b29, b30, b31, b32, b35, b56, b62, b63;
	guint8 v7, v11, v15;
} Bytes;

typedef struct {
	DiagRecord *info, *masks, *vendor;
	DiagLinkRecords records;
} Port;

static void port_clear(Port *port)
{
	diag_record_free(port->info);
	diag_record_free(port->masks);
	diag_record_free(port->vendor);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Port, port_clear)

/* A switch's external port: its own masks are 0, and those that count are on port 0. */
static Port port_make(Bytes b)
{
	/* clang-format off */
	const guint8 info[64] = { [29] = b.b29, b.b30, b.b31, b.b32, [35] = b.b35,
				  [56] = b.b56, [62] = b.b62, b.b63 };
	/* clang-format on */
	const guint8 masks[64] = { [22] = b.masks >> 8, [60] = b.masks >> 24 };
	const guint8 vendor[64] = { [7] = b.v7, [11] = b.v11, [15] = b.v15 };
	Port port = { diag_record_new(DIAG_ATTR_PORT_INFO, info, sizeof(info)),
		      diag_record_new(DIAG_ATTR_PORT_INFO, masks, sizeof(masks)),
		      diag_record_new(DIAG_ATTR_VENDOR_PORT, vendor, sizeof(vendor)) };

	port.records = (DiagLinkRecords){ port.info, port.masks, port.vendor };
	return port;
}

static void check_rate(const DiagLinkRecords *records, const char *expected)
{
	g_autofree char *text = diag_rate_text(diag_decode_rate(records));

	g_assert_cmpstr(text, ==, expected);
}

/* clang-format off */
static const struct {
	const char *name;
	guint8 code;
} widths[] = { { "1X", 1 }, { "2X", 16 }, { "4X", 2 }, { "8X", 4 }, { "12X", 8 } };

/* Older fields hold leftovers. The figures are those of the kernel's sysfs rate. */
static const struct {
	const char *name;
	Bytes bytes;
	double gbps[G_N_ELEMENTS(widths)];
} speeds[] = {
	{ "SDR",   { ALL, .b35 = 0x10 },                           { 2.5, 5,   10,  20,   30 } },
	{ "DDR",   { ALL, .b35 = 0x20 },                           { 5,   10,  20,  40,   60 } },
	{ "QDR",   { ALL, .b35 = 0x40 },                           { 10,  20,  40,  80,   120 } },
	{ "FDR10", { ALL, .b35 = 0x40, .v15 = 1 },                 { 10,  20,  40,  80,   120 } },
	{ "FDR",   { ALL, .b35 = 0x40, .b62 = 0x10, .v15 = 1 },    { 14,  28,  56,  112,  168 } },
	{ "EDR",   { ALL, .b35 = 0x40, .b62 = 0x20 },              { 25,  50,  100, 200,  300 } },
	{ "HDR",   { ALL, .b35 = 0x10, .b62 = 0x40 },              { 50,  100, 200, 400,  600 } },
	{ "NDR",   { ALL, .b35 = 0x00, .b62 = 0x80 },              { 100, 200, 400, 800,  1200 } },
	{ "XDR",   { ALL, .b35 = 0x40, .b62 = 0x80, .b56 = 0x29 }, { 200, 400, 800, 1600, 2400 } },
};
/* clang-format on */

static void check_pair(guint speed, guint width)
{
	g_autofree char *name = g_strjoin(" ", widths[width].name, speeds[speed].name, NULL);
	g_autofree char *text = g_strdup_printf("%s (%g Gb/s)", name, speeds[speed].gbps[width]);
	Bytes bytes = speeds[speed].bytes;
	g_auto(Port) port = { 0 };
	DiagRate parsed;

	bytes.b31 = widths[width].code;
	port = port_make(bytes);
	check_rate(&port.records, text);
	g_assert_true(diag_rate_parse(name, &parsed, NULL));
	g_assert_cmpfloat(parsed.gbps, ==, speeds[speed].gbps[width]);
	g_assert_cmpuint(parsed.speed, ==, speed + 1);
	g_assert_cmpuint(parsed.width, ==, width + 1);
}

static void test_every_rate(void)
{
	g_assert_cmpuint(G_N_ELEMENTS(speeds), ==, DIAG_N_SPEEDS - 1);
	g_assert_cmpuint(G_N_ELEMENTS(widths), ==, DIAG_N_WIDTHS - 1);
	for (guint speed = 0; speed < G_N_ELEMENTS(speeds); speed++)
		for (guint width = 0; width < G_N_ELEMENTS(widths); width++)
			check_pair(speed, width);
}

static void test_gates_and_undefined_codes(void)
{
	/* clang-format off */
	static const struct {
		Bytes bytes;
		const char *text;
	} rows[] = {
		{ { 0,            .b31 = 2, .b35 = 0x40, .b62 = 0x80, .b56 = 0x20 }, "4X QDR (40 Gb/s)" },
		{ { EXT,          .b31 = 2, .b35 = 0x40, .b62 = 0x80, .b56 = 0x20 }, "4X NDR (400 Gb/s)" },
		{ { EXT | MASK2,  .b31 = 2, .b35 = 0x40, .b62 = 0x80, .b56 = 0x20 }, "4X NDR (400 Gb/s)" },
		{ { EXT | EXT2,   .b31 = 2, .b35 = 0x40, .b62 = 0x80, .b56 = 0x20 }, "4X NDR (400 Gb/s)" },
		{ { MASK2 | EXT2, .b31 = 2, .b35 = 0x40, .b62 = 0x80, .b56 = 0x20 }, "4X XDR (800 Gb/s)" },
		{ { ALL, .b31 = 2,  .b35 = 0x20, .v15 = 1 },    "4X DDR (20 Gb/s)" },
		{ { ALL, .b31 = 2,  .b62 = 0x80, .b56 = 0x40 }, "4X unknown (LinkSpeedExtActive2 2)" },
		{ { ALL, .b31 = 2,  .b62 = 0x80, .b56 = 0x60 }, "4X unknown (LinkSpeedExtActive2 3)" },
		{ { ALL, .b31 = 2,  .b35 = 0x40, .b62 = 0x30 }, "4X unknown (LinkSpeedExtActive 3)" },
		{ { ALL, .b31 = 2,  .b35 = 0x80 },              "4X unknown (LinkSpeedActive 8)" },
		{ { ALL, .b31 = 2,  .b35 = 0x40, .v15 = 2 },    "4X unknown (LinkSpeedActive 2)" },
		{ { ALL, .b31 = 32, .b62 = 0x80 },              "NDR unknown (LinkWidthActive 32)" },
		{ { ALL, .b31 = 3,  .b62 = 0x80 },              "NDR unknown (LinkWidthActive 3)" },
		{ { ALL },                                      "unknown" },
	};
	/* clang-format on */

	for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
		g_auto(Port) port = port_make(rows[i].bytes);

		check_rate(&port.records, rows[i].text);
	}
}

static void test_qdr_or_fdr10(void)
{
	g_auto(Port) port = port_make((Bytes){ EXT, .b31 = 1, .b35 = 0x40 });
	g_autoptr(DiagRecord) unsupported =
		diag_record_new_empty(DIAG_ATTR_VENDOR_PORT, DIAG_RECORD_UNSUPPORTED);
	g_autoptr(DiagRecord) silent =
		diag_record_new_empty(DIAG_ATTR_VENDOR_PORT, DIAG_RECORD_SILENT);

	check_rate(&(DiagLinkRecords){ port.info, port.masks }, "1X QDR or FDR10 (10 Gb/s)");
	check_rate(&(DiagLinkRecords){ port.info, port.masks, silent },
		   "1X QDR or FDR10 (10 Gb/s)");
	check_rate(&(DiagLinkRecords){ port.info, port.masks, unsupported }, "1X QDR (10 Gb/s)");
	check_rate(&(DiagLinkRecords){ port.info, port.masks, NULL, TRUE }, "1X QDR (10 Gb/s)");
}

/* Text from an older tool lacks the newer fields, and port 0 may not have answered. */
static void test_missing_facts(void)
{
	g_auto(Port) port = port_make((Bytes){ ALL, .b31 = 2, .b32 = 0x70, .b62 = 0x8f });

	check_rate(&(DiagLinkRecords){ port.info }, "4X NDR (400 Gb/s)");
	diag_record_forget(port.info, DIAG_FIELD_SPEED_EXT2_ACTIVE);
	diag_record_forget(port.info, DIAG_FIELD_SPEED_EXT2_SUPPORTED);
	check_rate(&port.records, "4X NDR or XDR (at least 400 Gb/s)");
	g_assert_cmphex(diag_decode_supported(&port.records).speeds, ==, 0);
}

static void test_speed_masks(void)
{
	enum {
		BASE = S(SDR) | S(DDR) | S(QDR),
		FAST = S(FDR) | S(EDR) | S(HDR) | S(NDR)
	};
	/* clang-format off */
	static const struct {
		Bytes bytes;
		guint supported, enabled;
	} rows[] = {
		{ { 0,   .b32 = 0x70, .b35 = 3,  .b62 = 15, .b63 = 15 },   BASE,                 S(SDR) | S(DDR) },
		{ { EXT, .b32 = 0x30, .b35 = 15 },                         S(SDR) | S(DDR),      S(SDR) | S(DDR) },
		{ { EXT, .b32 = 0x70, .b35 = 7,  .b62 = 15, .b63 = 15 },   BASE | FAST,          BASE | FAST },
		{ { EXT, .b32 = 0x70, .b35 = 7,  .b62 = 15, .b63 = 30 },   BASE | FAST,          BASE },
		{ { EXT, .b32 = 0x10, .b35 = 1,  .b62 = 2,  .b63 = 31 },   S(SDR) | S(EDR),      S(SDR) | S(EDR) },
		{ { EXT, .b32 = 0x70, .b35 = 7,  .v7 = 1,   .v11 = 1 },    BASE | S(FDR10),      BASE | S(FDR10) },
		{ { EXT, .b32 = 0x70, .b35 = 7,  .v7 = 1 },                BASE | S(FDR10),      BASE },
		{ { EXT, .b32 = 0x70, .b35 = 7,  .b56 = 0x09 },            BASE,                 BASE },
		{ { ALL, .b32 = 0x70, .b35 = 7,  .b56 = 0x09 },            BASE | S(XDR),        BASE | S(XDR) },
		{ { ALL, .b32 = 0x70, .b35 = 7,  .b56 = 0x0f },            BASE | S(XDR),        BASE | S(XDR) },
		{ { ALL, .b32 = 0x70, .b35 = 7,  .b56 = 0x08 },            BASE | S(XDR),        BASE },
	};
	/* clang-format on */

	for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
		g_auto(Port) port = port_make(rows[i].bytes);

		g_assert_cmphex(diag_decode_supported(&port.records).speeds, ==, rows[i].supported);
		g_assert_cmphex(diag_decode_enabled(&port.records).speeds, ==, rows[i].enabled);
	}
}

/* 2X has the highest code, but is not the widest. */
static void test_width_masks(void)
{
	g_auto(Port) all = port_make((Bytes){ .b29 = 255, .b30 = 19 });
	g_auto(Port) some = port_make((Bytes){ .b29 = 17, .b30 = 19 });

	g_assert_cmphex(diag_decode_enabled(&all.records).widths, ==, W(1X) | W(2X) | W(4X));
	g_assert_cmpint(diag_modes_best(diag_decode_supported(&some.records)).width, ==,
			DIAG_WIDTH_4X);
	g_assert_cmpint(diag_modes_best(diag_decode_enabled(&some.records)).width, ==,
			DIAG_WIDTH_2X);
}

static void test_parse(void)
{
	/* clang-format off */
	static const struct {
		const char *text;
		DiagRate rate;
	} rows[] = {
		{ "4xNDR",      { DIAG_WIDTH_4X,  DIAG_SPEED_NDR,   400 } },
		{ " 12x-fdr10", { DIAG_WIDTH_12X, DIAG_SPEED_FDR10, 120 } },
		{ "xdr",        { .speed = DIAG_SPEED_XDR } },
		{ "1xXDR",      { DIAG_WIDTH_1X,  DIAG_SPEED_XDR,   200 } },
		{ "NDR200",     { DIAG_WIDTH_2X,  DIAG_SPEED_NDR,   200 } },
		{ "hdr100",     { DIAG_WIDTH_2X,  DIAG_SPEED_HDR,   100 } },
		{ "NDR400",     { DIAG_WIDTH_4X,  DIAG_SPEED_NDR,   400 } },
		{ "FDR10",      { .speed = DIAG_SPEED_FDR10 } },
		{ "2x",         { DIAG_WIDTH_2X } },
		{ "400",        { .gbps = 400 } },
		{ "2.5 Gb/s",   { .gbps = 2.5 } },
		{ "56G",        { .gbps = 56 } },
	};
	/* clang-format on */

	for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
		DiagRate rate;

		g_assert_true(diag_rate_parse(rows[i].text, &rate, NULL));
		g_assert_cmpint(rate.width, ==, rows[i].rate.width);
		g_assert_cmpint(rate.speed, ==, rows[i].rate.speed);
		g_assert_cmpfloat(rate.gbps, ==, rows[i].rate.gbps);
	}
}

static void test_parse_refuses(void)
{
	g_auto(GStrv) texts = g_strsplit("|-|foo|4|0|-400|3x|3xNDR|4xGDR|4xNDRx|4x400|NDR4x|NDR300|"
					 "400M|0x190|nan|inf|400 \xff",
					 "|", -1);

	for (char **text = texts; *text; text++) {
		g_autoptr(GError) error = NULL;
		DiagRate rate;

		g_assert_false(diag_rate_parse(*text, &rate, &error));
		g_assert_error(error, DIAG_ERROR, DIAG_ERROR_INVALID);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	g_test_add_func("/rate/every-rate", test_every_rate);
	g_test_add_func("/rate/gates-and-undefined-codes", test_gates_and_undefined_codes);
	g_test_add_func("/rate/qdr-or-fdr10", test_qdr_or_fdr10);
	g_test_add_func("/rate/missing-facts", test_missing_facts);
	g_test_add_func("/rate/speed-masks", test_speed_masks);
	g_test_add_func("/rate/width-masks", test_width_masks);
	g_test_add_func("/rate/parse", test_parse);
	g_test_add_func("/rate/parse-refuses", test_parse_refuses);
	return g_test_run();
}
