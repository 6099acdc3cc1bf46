/* Matches a line against a pattern, and reads what it captured. */
#include <libdiag/import/import.h>

static GRegex *compile(DiagImport *import, gconstpointer key, const char *pattern)
{
	GRegex *regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);

	g_hash_table_insert(import->regexes, (gpointer)key, regex);
	return regex;
}

static gboolean match(DiagImport *import, const GRegex *regex)
{
	g_clear_pointer(&import->match, g_match_info_free);
	return g_regex_match(regex, import->line, 0, &import->match);
}

gboolean diag_import_matches(DiagImport *import, const char *pattern)
{
	return match(import, g_hash_table_lookup(import->regexes, pattern) ?:
				     compile(import, pattern, pattern));
}

gboolean diag_import_matches_made(DiagImport *import, char *(*make)(void))
{
	const GRegex *regex = g_hash_table_lookup(import->regexes, make);
	g_autofree char *pattern = regex ? NULL : make();

	return match(import, regex ?: compile(import, make, pattern));
}

char *diag_import_capture(DiagImport *import, const char *group)
{
	int start = -1, end = -1;
	char *text;

	if (!g_match_info_fetch_named_pos(import->match, group, &start, &end) || start < 0)
		return NULL;
	text = g_strndup(import->line + start, end - start);
	g_ptr_array_add(import->captures, text);
	return text;
}

const char *diag_import_text_of(DiagImport *import, const char *group)
{
	const char *escaped = diag_import_capture(import, group);
	char *text = escaped ? diag_text_unescape(escaped) : NULL;

	g_ptr_array_add(import->captures, text);
	return text;
}

const char *diag_import_value(DiagImport *import)
{
	static const char *const marks[] = { "#", "//", "<-", "<=", "<<", "\u2190" };
	char *value = diag_import_capture(import, "value");

	for (guint i = 0; i < G_N_ELEMENTS(marks); i++) {
		char *remark = strstr(value, marks[i]);

		if (remark)
			*remark = '\0';
	}
	return g_strchomp(value);
}

guint64 diag_import_number(DiagImport *import, const char *group, guint base, guint64 max)
{
	const char *text = diag_import_capture(import, group);
	guint64 value = 0;

	if (text && !g_ascii_string_to_unsigned(text, base, 0, max, &value, NULL))
		import->bad = TRUE;
	return value;
}

DiagNodeType diag_import_type(DiagImport *import, const char *group)
{
	const char *word = diag_import_capture(import, group);

	if (!word)
		return DIAG_NODE_UNKNOWN;
	if (*word == 'S')
		return DIAG_NODE_SWITCH;
	return *word == 'R' ? DIAG_NODE_ROUTER : DIAG_NODE_CA;
}

void diag_import_state_rate(DiagImport *import, DiagPort *port, DiagRate rate)
{
	DiagRate old = diag_port_rate(port);

	if (!import->restated && old.gbps > 0 && rate.gbps > 0 && old.gbps != rate.gbps &&
	    !old.could_also_be && !rate.could_also_be) {
		g_autofree char *before = diag_rate_text(old);
		g_autofree char *now = diag_rate_text(rate);

		import->restated = g_strdup_printf(
			"%s:%u: port %u of %s is given at %s, and earlier at %s; the last counts, here and wherever they differ",
			import->lines->name, import->number, port->number,
			diag_node_label(port->node), now, before);
	}
	diag_port_set_rate_in_words(port, rate);
}

void diag_import_rate(DiagImport *import, DiagPort *port)
{
	const char *width = diag_import_capture(import, "width");
	const char *speed = diag_import_capture(import, "speed");
	DiagRate rate;

	if (!width)
		return;
	rate = diag_rate_make(diag_width_from_name(width), diag_speed_from_name(speed));
	diag_import_state_rate(import, port, rate);
	import->bad |= (!rate.width && *width != '?') || (!rate.speed && *speed != '?');
}

DiagSpeed diag_speed_of_lane(const char *text)
{
	double gbps = g_ascii_strtod(text, NULL);

	if (strstr(text, "FDR10"))
		return DIAG_SPEED_FDR10;
	for (DiagSpeed speed = 1; speed < DIAG_N_SPEEDS && gbps > 0; speed++)
		if (gbps == diag_speed_row(speed)->lane_gbps ||
		    gbps == g_ascii_strtod(diag_speed_row(speed)->label, NULL))
			return speed;
	return DIAG_SPEED_UNKNOWN;
}

void diag_import_lane_rate(DiagImport *import, DiagPort *port, const char *width, const char *lane)
{
	DiagRate rate;

	if (!width)
		return;
	rate = diag_rate_make(diag_width_from_name(width), diag_speed_of_lane(lane));
	diag_import_state_rate(import, port, rate);
	import->bad |= !rate.width || !rate.speed;
}
