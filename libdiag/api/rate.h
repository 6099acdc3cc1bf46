/* Link speeds, widths and rates. A new speed comes after the others. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* clang-format off */
/*
 * Slowest first: name, Gb/s of a lane as sysfs counts it, data Gb/s of a lane, label in
 * infiniband-diags, family, code in that family's fields, its bit in CapabilityMask2 (or -1).
 */
#define DIAG_SPEEDS(X) \
	X(SDR,   2.5, 2,      "2.5 Gbps",      BASE,   1, -1) \
	X(DDR,   5,   4,      "5.0 Gbps",      BASE,   2, -1) \
	X(QDR,   10,  8,      "10.0 Gbps",     BASE,   4, -1) \
	X(FDR10, 10,  10,     "FDR10",         VENDOR, 1, -1) \
	X(FDR,   14,  13.636, "14.0625 Gbps",  EXT,    1, -1) \
	X(EDR,   25,  25,     "25.78125 Gbps", EXT,    2, -1) \
	X(HDR,   50,  50,     "53.125 Gbps",   EXT,    4, 5)  \
	X(NDR,   100, 100,    "106.25 Gbps",   EXT,    8, 10) \
	X(XDR,   200, 200,    "212.5 Gbps",    EXT2,   1, 12)

/* Narrowest first: lanes, code in the width fields. */
#define DIAG_WIDTHS(X) \
	X(1,  1)  \
	X(2,  16) \
	X(4,  2)  \
	X(8,  4)  \
	X(12, 8)
/* clang-format on */

/* Speeds and widths compare as numbers. A set of them has bit 1 << n for member n. */
#define DIAG_SPEED_ENUM(id, ...) DIAG_SPEED_##id,
typedef enum {
	DIAG_SPEED_UNKNOWN,
	DIAG_SPEEDS(DIAG_SPEED_ENUM) DIAG_N_SPEEDS
} DiagSpeed;

#define DIAG_WIDTH_ENUM(lanes, code) DIAG_WIDTH_##lanes##X,
typedef enum {
	DIAG_WIDTH_UNKNOWN,
	DIAG_WIDTHS(DIAG_WIDTH_ENUM) DIAG_N_WIDTHS
} DiagWidth;

/* What a link runs at. Each member is 0 where it is unknown. */
typedef struct {
	DiagWidth width;
	DiagSpeed speed;
	double gbps;	       /* the figure that sysfs gives; some sources give only this */
	guint could_also_be;   /* the set of speeds that the source cannot tell from `speed` */
	guint undefined_field; /* for diag_rate_text(): the field whose code has no meaning... */
	guint undefined_value; /* ...and that code */
} DiagRate;

/* What a port supports or enables. A set is 0 where it is unknown. */
typedef struct {
	guint widths;
	guint speeds;
} DiagModes;

/* "NDR" and "4X"; NULL for unknown. Static. */
const char *diag_speed_name(DiagSpeed speed);
const char *diag_width_name(DiagWidth width);

/* The reverse, in either letter case; unknown for any other text. */
DiagSpeed diag_speed_from_name(const char *name);
DiagWidth diag_width_from_name(const char *name);

/* A set as "HDR, NDR" or "1X, 4X". Free with g_free(). */
char *diag_speeds_text(guint speeds);
char *diag_widths_text(guint widths);

/* The rate of that width and speed. */
DiagRate diag_rate_make(DiagWidth width, DiagSpeed speed);

/* The Gb/s of data that it carries: less than `gbps` up to FDR. 0 if unknown. */
double diag_rate_data_gbps(DiagRate rate);

/* The best rate that the sets allow. */
DiagRate diag_modes_best(DiagModes modes);

/* "4X NDR", and "4X NDR (400 Gb/s)". Free with g_free(). */
char *diag_rate_name(DiagRate rate);
char *diag_rate_text(DiagRate rate);

/* Reads "4xNDR", "4X NDR", "NDR", "4x" or "400". Fails with DIAG_ERROR_INVALID. */
gboolean diag_rate_parse(const char *text, DiagRate *rate, GError **error);

G_END_DECLS
