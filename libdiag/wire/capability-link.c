/* The width and speed fields as sets, from the tables in rate.h; and the rate codes. */
#include <libdiag/wire/capability-tables.h>
#include <libdiag/wire/rate.h>

/* A speed of another family gets a bit that no set has. */
#define BIT_OF(code) (((code) > 1) + ((code) > 2) + ((code) > 4) + ((code) > 8))
#define SPEED_ROW(wanted, id, label, family, code)                                                 \
	{ DIAG_SPEEDS_##family == (wanted) ? BIT_OF(code) : G_MAXUINT, #id, NULL,                  \
	  "each lane signals at " label },

#define WIDTH_ROW(lanes, code) { BIT_OF(code), #lanes "X", NULL, "lanes in the link: " #lanes },
#define BASE_ROW(id, gbps, data, label, family, code, bit)                                         \
	SPEED_ROW(DIAG_SPEEDS_BASE, id, label, family, code)
#define EXT_ROW(id, gbps, data, label, family, code, bit)                                          \
	SPEED_ROW(DIAG_SPEEDS_EXT, id, label, family, code)
#define EXT2_ROW(id, gbps, data, label, family, code, bit)                                         \
	SPEED_ROW(DIAG_SPEEDS_EXT2, id, label, family, code)

/* clang-format off */
const DiagCapBit diag_width_bits[] = { DIAG_WIDTHS(WIDTH_ROW) { 0 } };
const DiagCapBit diag_speed_bits[] = { DIAG_SPEEDS(BASE_ROW) { 0 } };
const DiagCapBit diag_speed_ext_bits[] = { DIAG_SPEEDS(EXT_ROW) { 0 } };
const DiagCapBit diag_speed_ext2_bits[] = { DIAG_SPEEDS(EXT2_ROW) { 0 } };

const DiagCapBit diag_rate_codes[] = {
	{ 0,  "MAX",       NULL, "in verbs, the port's own rate" },
	{ 2,  "2_5_GBPS",  NULL, "2.5 Gb/s: 1X SDR" },
	{ 3,  "10_GBPS",   NULL, "10 Gb/s: 4X SDR, 2X DDR, 1X QDR" },
	{ 4,  "30_GBPS",   NULL, "30 Gb/s: 12X SDR" },
	{ 5,  "5_GBPS",    NULL, "5 Gb/s: 2X SDR, 1X DDR" },
	{ 6,  "20_GBPS",   NULL, "20 Gb/s: 8X SDR, 4X DDR, 2X QDR" },
	{ 7,  "40_GBPS",   NULL, "40 Gb/s: 8X DDR, 4X QDR" },
	{ 8,  "60_GBPS",   NULL, "60 Gb/s: 12X DDR" },
	{ 9,  "80_GBPS",   NULL, "80 Gb/s: 8X QDR" },
	{ 10, "120_GBPS",  NULL, "120 Gb/s: 12X QDR" },
	{ 11, "14_GBPS",   NULL, "14 Gb/s: 1X FDR" },
	{ 12, "56_GBPS",   NULL, "56 Gb/s: 4X FDR" },
	{ 13, "112_GBPS",  NULL, "112 Gb/s: 8X FDR" },
	{ 14, "168_GBPS",  NULL, "168 Gb/s: 12X FDR" },
	{ 15, "25_GBPS",   NULL, "25 Gb/s: 1X EDR" },
	{ 16, "100_GBPS",  NULL, "100 Gb/s: 4X EDR, 2X HDR, 1X NDR" },
	{ 17, "200_GBPS",  NULL, "200 Gb/s: 8X EDR, 4X HDR, 2X NDR, 1X XDR" },
	{ 18, "300_GBPS",  NULL, "300 Gb/s: 12X EDR" },
	{ 19, "28_GBPS",   NULL, "28 Gb/s: 2X FDR" },
	{ 20, "50_GBPS",   NULL, "50 Gb/s: 2X EDR, 1X HDR" },
	{ 21, "400_GBPS",  NULL, "400 Gb/s: 8X HDR, 4X NDR, 2X XDR" },
	{ 22, "600_GBPS",  NULL, "600 Gb/s: 12X HDR" },
	{ 23, "800_GBPS",  NULL, "800 Gb/s: 8X NDR, 4X XDR" },
	{ 24, "1200_GBPS", NULL, "1200 Gb/s: 12X NDR" },
	{ 25, "1600_GBPS", NULL, "1600 Gb/s: 8X XDR" },
	{ 26, "2400_GBPS", NULL, "2400 Gb/s: 12X XDR (one source)" },
	{ 0 },
};
/* clang-format on */
