/* Text that is safe to show, and numbers that are safe to act on. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* For printf: a GUID as every tool writes it. */
#define DIAG_GUID_FORMAT "0x%016" G_GINT64_MODIFIER "x"

/*
 * Any bytes as one line that cannot steer a terminal: control characters and bytes that are not
 * UTF-8 become \xNN, and so does a backslash that would read as such an escape. Free with g_free().
 */
char *diag_text_printable(const char *bytes);

/* Any bytes as UTF-8, for formats with escapes of their own. Stray bytes become \xNN. g_free(). */
char *diag_text_valid(const char *bytes);

/* Appends to a list, with `separator` before every item but the first. */
void diag_text_add(GString *list, const char *separator, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* "1 link", "1,114 links", "2 switches". Free with g_free(). */
char *diag_text_count(guint64 count, const char *singular);

/* Microseconds since 1970 as "2026-12-31 09:30 UTC"; NULL for 0. Free with g_free(). */
char *diag_text_time(gint64 time);

/* "1.0 s", "12 min", "3.5 h" or "2.0 days"; NULL for 0. Free with g_free(). */
char *diag_text_duration(double seconds);

/*
 * Reads a decimal number, or a hexadecimal one after 0x. A leading zero is refused, because other
 * tools read it as octal. `what` names the number in the message of DIAG_ERROR_INVALID.
 */
gboolean diag_number_parse(const char *text, const char *what, guint64 min, guint64 max,
			   guint64 *value, GError **error);

G_END_DECLS
