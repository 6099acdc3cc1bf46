#include <libdiag/base/text.h>

static gboolean is_escape(const char *text)
{
	return text[0] == '\\' && text[1] == 'x' && g_ascii_isxdigit(text[2]) &&
	       g_ascii_isxdigit(text[3]);
}

static gboolean is_invisible(gunichar c)
{
	return !g_unichar_isprint(c) || (c != ' ' && g_unichar_isspace(c));
}

static char *escape(const char *bytes, gboolean for_terminal)
{
	const char *plain_end = bytes;
	GString *text;

	while (g_ascii_isprint(*plain_end) && *plain_end != '\\')
		plain_end++;
	if (!*plain_end)
		return g_strdup(bytes);
	text = g_string_new(NULL);
	while (*bytes) {
		gunichar c = g_utf8_get_char_validated(bytes, -1);
		gboolean valid = g_unichar_validate(c);

		if (!valid || (for_terminal && (is_invisible(c) || is_escape(bytes)))) {
			g_string_append_printf(text, "\\x%02x", (guchar)*bytes++);
			continue;
		}
		g_string_append_unichar(text, c);
		bytes = g_utf8_next_char(bytes);
	}
	return g_string_free(text, FALSE);
}

char *diag_text_printable(const char *bytes)
{
	return escape(bytes, TRUE);
}

char *diag_text_valid(const char *bytes)
{
	return escape(bytes, FALSE);
}

char *diag_text_unescape(const char *text)
{
	GString *bytes = g_string_new(NULL);

	for (; *text; text += is_escape(text) ? 4 : 1)
		g_string_append_c(bytes, is_escape(text) ? g_ascii_xdigit_value(text[2]) << 4 |
								   g_ascii_xdigit_value(text[3]) :
							   *text);
	return g_string_free(bytes, FALSE);
}

void diag_text_add(GString *list, const char *separator, const char *format, ...)
{
	va_list args;

	if (list->len)
		g_string_append(list, separator);
	va_start(args, format);
	g_string_append_vprintf(list, format, args);
	va_end(args);
}

char *diag_text_count(guint64 count, const char *singular)
{
	GString *text = g_string_new(NULL);

	g_string_printf(text, "%" G_GUINT64_FORMAT, count);
	for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
		g_string_insert_c(text, at, ',');
	if (*singular)
		g_string_append_printf(text, " %s", singular);
	if (*singular && count != 1)
		g_string_append(text, g_str_has_suffix(singular, "ch") ? "es" : "s");
	return g_string_free(text, FALSE);
}

char *diag_text_time(gint64 time)
{
	g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(time / G_USEC_PER_SEC);

	return time && date ? g_date_time_format(date, "%F %R UTC") : NULL;
}

gboolean diag_text_remove_suffix(GString *text, const char *suffix)
{
	gsize length = strlen(suffix);

	if (text->len < length || g_ascii_strcasecmp(text->str + text->len - length, suffix) != 0)
		return FALSE;
	g_string_truncate(text, text->len - length);
	return TRUE;
}

char *diag_text_duration(double seconds)
{
	if (seconds <= 0)
		return NULL;
	if (seconds < 120)
		return g_strdup_printf("%.1f s", seconds);
	if (seconds < 7200)
		return g_strdup_printf("%.0f min", seconds / 60);
	return seconds < 172800 ? g_strdup_printf("%.1f h", seconds / 3600) :
				  g_strdup_printf("%.1f days", seconds / 86400);
}

gboolean diag_number_parse(const char *text, const char *what, guint64 min, guint64 max,
			   guint64 *value, GError **error)
{
	gboolean hex = !g_ascii_strncasecmp(text, "0x", 2);

	if (text[0] == '0' && g_ascii_isdigit(text[1]))
		return diag_fail(error, DIAG_ERROR_INVALID,
				 "%s '%s' could be decimal or octal; leave out the leading zero",
				 what, text);
	if (g_ascii_string_to_unsigned(hex ? text + 2 : text, hex ? 16 : 10, min, max, value, NULL))
		return TRUE;
	return diag_fail(error, DIAG_ERROR_INVALID,
			 "%s '%s' is not a number from %" G_GUINT64_FORMAT " to %" G_GUINT64_FORMAT,
			 what, text, min, max);
}

gboolean diag_error_hide_key(GError **error, const char *value, gsize min_length)
{
	g_autofree char *quoted = g_strdup_printf("'%s'", value);
	GString *message;

	if (!error || !*error || !g_ascii_isdigit(*value) || strlen(value) < min_length)
		return FALSE;
	message = g_string_new((*error)->message);
	g_string_replace(message, quoted, "(not shown, since it may be a key)", 0);
	g_free((*error)->message);
	(*error)->message = g_string_free(message, FALSE);
	return FALSE;
}
