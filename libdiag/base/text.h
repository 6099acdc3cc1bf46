/* Putting text together, and reading numbers that are safe to act on. */
#pragma once

#include <libdiag/api/text.h>
#include <libdiag/base/error.h>
#include <string.h>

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

/*
 * Takes a value that the error quotes out of it, if it is a number of at least `min_length`
 * characters: it may be a key that was typed in the wrong place. Returns FALSE.
 */
gboolean diag_error_hide_key(GError **error, const char *value, gsize min_length);

/* Returns whether the text had the suffix, in any letter case. */
gboolean diag_text_remove_suffix(GString *text, const char *suffix);

/* Undoes diag_text_printable(). */
char *diag_text_unescape(const char *text);

/* A GUID with 0x, as 16 bare digits or in groups with colons; 0 for any other text. */
guint64 diag_guid_parse(const char *text);
