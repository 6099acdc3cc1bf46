#include <libdiag/api/address.h>
#include <libdiag/base/lines.h>
#include <libdiag/base/log.h>
#include <libdiag/host/ibdiag-conf.h>

static gboolean read_small(const char *key, const char *text, guint max, guint *value,
			   GError **error)
{
	guint64 number;

	if (!diag_number_parse(text, key, 0, max, &number, error))
		return FALSE;
	*value = number;
	return TRUE;
}

static gboolean read_secret(const char *key, const char *text, guint64 *value, GError **error)
{
	return diag_number_parse(text, key, 0, G_MAXUINT64, value, NULL) ||
	       diag_fail(error, DIAG_ERROR_FORMAT, "%s is not a number like 0x1234", key);
}

static gboolean is(const char *text, const char *word)
{
	return !g_ascii_strcasecmp(text, word);
}

static gboolean read_setting(DiagSettings *settings, GStringChunk *strings, const DiagLines *lines,
			     const char *key, const char *value, GError **error)
{
	if (is(key, "Port"))
		return read_small(key, value, DIAG_MAX_PORT, &settings->port, error);
	if (is(key, "timeout"))
		return read_small(key, value, DIAG_MAX_TIMEOUT_MS, &settings->timeout_ms, error);
	if (is(key, "m_key"))
		return read_secret(key, value, &settings->m_key, error);
	if (is(key, "sa_key"))
		return read_secret(key, value, &settings->sa_key, error);
	if (is(key, "MLX_EPI") && !is(value, "true") && !is(value, "false"))
		return diag_fail(error, DIAG_ERROR_FORMAT, "%s is true or false", key);
	if (is(key, "MLX_EPI"))
		settings->skip_vendor_info = is(value, "false");
	else if (is(key, "CA"))
		settings->device = *value ? g_string_chunk_insert(strings, value) : NULL;
	else if (!is(key, "nd_format"))
		diag_log(settings, DIAG_LOG_WARNING, "%s:%u: unknown setting", lines->name,
			 lines->number);
	return TRUE;
}

gboolean diag_settings_read(DiagSettings *settings, const char *path, GStringChunk *strings,
			    GError **error)
{
	g_auto(DiagLines) lines = { 0 };
	char *line, *key, *value;

	if (!diag_lines_open(&lines, path, error))
		return FALSE;
	while ((line = diag_lines_next(&lines)))
		if (!diag_line_split(line, &key, &value, error) ||
		    (key && !read_setting(settings, strings, &lines, key, value, error)))
			return diag_lines_locate(&lines, error);
	return TRUE;
}
