/* Reads a node name map: a GUID and a quoted name on each line. */
#include <libdiag/formats/import.h>

/* The name follows in quotes, or bare up to a comment. */
static char *parse_name(char *text)
{
	char *end = *text == '"' || *text == '\'' ? strchr(text + 1, *text) : NULL;

	/* A quote that more of the name follows is part of it. */
	while (end && end[1 + strspn(end + 1, " \t")] && end[1 + strspn(end + 1, " \t")] != '#' &&
	       strchr(end + 1, *text))
		end = strchr(end + 1, *text);
	if (*text == '"' && !end)
		return NULL;
	*(end ? end : text + strcspn(text, "#")) = '\0';
	text = g_strstrip(end ? text + 1 : text);
	return *text ? text : NULL;
}

static char *parse_line(char *line, guint64 *guid)
{
	gsize length = strcspn(line, " \t\"");
	g_autofree char *word = g_strndup(line, length);

	*guid = diag_guid_parse(word);
	return *guid ? parse_name(g_strchug(line + length)) : NULL;
}

GHashTable *diag_name_map_read(DiagLines *lines, GPtrArray *warnings, GError **error)
{
	g_autoptr(GHashTable) names =
		g_hash_table_new_full(diag_guid_hash, g_int64_equal, g_free, g_free);
	guint n_conflicts = 0, first_conflict = 0, n_unread = 0;
	char *line;

	while ((line = diag_lines_next(lines))) {
		guint64 guid = 0;
		const char *name = *line == '#' ? NULL : parse_line(line, &guid);
		const char *earlier = g_hash_table_lookup(names, &guid);

		if (!name && *line != '#' && ++n_unread <= 10)
			g_ptr_array_add(warnings,
					g_strdup_printf("%s:%u: not a GUID and a \"name\"",
							lines->name, lines->number));
		if (name && !earlier)
			g_hash_table_insert(names, g_memdup2(&guid, sizeof(guid)), g_strdup(name));
		if (name && earlier && strcmp(name, earlier) != 0 && n_conflicts++ == 0)
			first_conflict = lines->number;
	}
	if (n_conflicts)
		g_ptr_array_add(
			warnings,
			g_strdup_printf("%s:%u: a GUID gets another name, here and on %u more "
					"lines; its first name is used",
					lines->name, first_conflict, n_conflicts - 1));
	if (n_unread && !g_hash_table_size(names)) {
		diag_fail(
			error, DIAG_ERROR_FORMAT,
			"%s: not a node name map; its lines are like 0x0002c90300000010 \"leaf-03\"",
			lines->name);
		return NULL;
	}
	return g_steal_pointer(&names);
}
