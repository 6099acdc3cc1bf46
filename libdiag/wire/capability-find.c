/* Finds a capability bit by any name that people copy from a header or from a tool's output. */
#include <libdiag/wire/private.h>

/* "IsLinkSpeedNDRSupported" and "LINK_SPEED_NDR_SUP" both become "linkspeedndr". */
static char *essence(const char *name)
{
	static const char *const prefixes[] = { "is", "has" };
	static const char *const suffixes[] = { "supported", "support", "sup" };
	GString *letters = g_string_new(NULL);

	for (; *name; name++)
		if (g_ascii_isalnum(*name))
			g_string_append_c(letters, g_ascii_tolower(*name));
	for (guint i = 0; i < G_N_ELEMENTS(prefixes); i++)
		if (g_str_has_prefix(letters->str, prefixes[i]))
			g_string_erase(letters, 0, strlen(prefixes[i]));
	for (guint i = 0; i < G_N_ELEMENTS(suffixes); i++)
		if (g_str_has_suffix(letters->str, suffixes[i]))
			g_string_truncate(letters, letters->len - strlen(suffixes[i]));
	return g_string_free(letters, FALSE);
}

static gboolean goes_by(const DiagCapBit *row, const char *wanted)
{
	g_autofree char *all = g_strjoin(" ", row->name, row->aliases, NULL);
	g_auto(GStrv) names = g_strsplit(all, " ", -1);

	for (char **name = names; *name; name++) {
		g_autofree char *known = essence(*name);

		if (!strcmp(known, wanted))
			return TRUE;
	}
	return FALSE;
}

/* What a constant's prefix says of the set: the start of its name. */
static const char *sets_of_prefix(const char *name)
{
	/* clang-format off */
	static const struct {
		const char *pattern, *sets;
	} prefixes[] = {
		{ "IBV_PORT_*", "" },     { "IB*_DEVICE_*", "device" }, { "MLX5*", "mlx5" }, { "IBV_ODP_*", "mlx5-dc-odp" },
		{ "IB_PM*", "pm" },       { "*_SA_*", "sa" },           { "OSM_CAP*", "sa" }, { "QEDR_*", "qedr" },
		{ "IB*_RATE_*", "rate" }, { "IB*", "" },
	};
	/* clang-format on */
	g_autofree char *upper = g_ascii_strup(name, -1);

	for (guint i = 0; i < G_N_ELEMENTS(prefixes); i++)
		if (g_pattern_match_simple(prefixes[i].pattern, upper))
			return prefixes[i].sets;
	return NULL;
}

static void add_matches(GArray *matches, const DiagCapSet *only, const char *sets, const char *name)
{
	g_autofree char *wanted = essence(name);
	const DiagCapSet *set;

	for (guint i = 0; *wanted && (set = diag_cap_set_nth(i)); i++) {
		for (guint bit = 0; (!only || set == only) && g_str_has_prefix(set->name, sets) &&
				    bit < diag_cap_set_size(set);
		     bit++) {
			DiagCapMatch match = { set, diag_cap_set_bit(set, bit) };

			if (match.bit && goes_by(match.bit, wanted))
				g_array_append_val(matches, match);
		}
	}
}

GArray *diag_cap_find(const char *text, GError **error)
{
	g_autoptr(GArray) matches = g_array_new(FALSE, FALSE, sizeof(DiagCapMatch));
	g_auto(GStrv) parts = g_strsplit(text, ":", 2);
	const char *name = parts[0] && parts[1] ? parts[1] : text, *sets = sets_of_prefix(name);
	DiagCapMatch numbered = { 0 };
	guint64 bit;

	if (name != text && !(numbered.set = diag_cap_set_find(parts[0], error)))
		return NULL;
	if (numbered.set && diag_number_parse(name, "", 0, G_MAXUINT8, &bit, NULL) &&
	    (numbered.bit = diag_cap_set_bit(numbered.set, bit)))
		g_array_append_val(matches, numbered);
	else
		add_matches(matches, numbered.set, "", name);
	/* A header's prefix comes off a word at a time. */
	while (!matches->len && sets && (name = strchr(name, '_')))
		add_matches(matches, numbered.set, sets, ++name);
	if (matches->len)
		return g_steal_pointer(&matches);
	diag_fail(error, DIAG_ERROR_INVALID,
		  "no capability bit is called '%s'; ibcapdump --list -v lists them", text);
	return NULL;
}
