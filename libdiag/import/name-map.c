/* Reads a node name map: a GUID and a quoted name on each line. */
#include <libdiag/import/import.h>

enum {
	MAX_WARNINGS = 10
};

typedef struct {
	GHashTable *names;
	guint n_unread, n_conflicts, first_conflict;
} Map;

/* A name may hold quotes, so it ends at the first that a comment follows, or else at the last. */
static char *closing_quote(char *text)
{
	char *last = NULL;

	for (char *quote = strchr(text + 1, *text); quote; quote = strchr(quote + 1, *text)) {
		last = quote;
		if (quote[1 + strspn(quote + 1, " \t")] == '#')
			break;
	}
	return last;
}

/* The name follows in quotes, or bare up to a comment. */
static char *parse_name(char *text)
{
	char *end = *text == '"' || *text == '\'' ? closing_quote(text) : NULL;

	if (*text == '"' && !end)
		return NULL;
	if (end)
		text++;
	else
		end = strchrnul(text, '#');
	*end = '\0';
	return *g_strstrip(text) ? text : NULL;
}

/* A map that has been through a spreadsheet has a comma or a semicolon after the GUID. */
static char *parse_line(char *line, guint64 *guid)
{
	gsize length = strcspn(line, " \t,;\"'");
	g_autofree char *word = g_strndup(line, length);

	*guid = diag_guid_parse(word);
	return *guid ? parse_name(line + length + strspn(line + length, " \t,;")) : NULL;
}

static void read_line(Map *map, const DiagLines *lines, char *line, GPtrArray *warnings)
{
	guint64 guid = 0;
	const char *name = parse_line(line, &guid);
	const char *earlier = g_hash_table_lookup(map->names, &guid);

	if (!name) {
		if (++map->n_unread <= MAX_WARNINGS)
			g_ptr_array_add(warnings,
					g_strdup_printf("%s:%u: not a GUID and a \"name\"",
							lines->name, lines->number));
	} else if (!earlier) {
		g_hash_table_insert(map->names, g_memdup2(&guid, sizeof(guid)), g_strdup(name));
	} else if (strcmp(name, earlier) != 0 && !map->n_conflicts++) {
		map->first_conflict = lines->number;
	}
}

static void add_totals(const Map *map, const char *file, GPtrArray *warnings)
{
	if (map->n_unread > MAX_WARNINGS)
		g_ptr_array_add(warnings, g_strdup_printf("%s: %u more lines cannot be read", file,
							  map->n_unread - MAX_WARNINGS));
	if (map->n_conflicts)
		g_ptr_array_add(
			warnings,
			g_strdup_printf("%s:%u: a GUID gets another name%s; its first name is used",
					file, map->first_conflict,
					map->n_conflicts > 1 ? ", here and on later lines" : ""));
}

GHashTable *diag_name_map_read(DiagLines *lines, GPtrArray *warnings, GError **error)
{
	g_autoptr(GHashTable) names =
		g_hash_table_new_full(diag_guid_hash, g_int64_equal, g_free, g_free);
	Map map = { names };
	char *line;

	while ((line = diag_lines_next(lines)))
		if (*line != '#')
			read_line(&map, lines, line, warnings);
	add_totals(&map, lines->name, warnings);
	if (map.n_unread && !g_hash_table_size(names)) {
		diag_fail(
			error, DIAG_ERROR_FORMAT,
			"%s: not a node name map; its lines are like 0x0002c90300000010 \"leaf-03\"",
			lines->name);
		return NULL;
	}
	return g_steal_pointer(&names);
}
