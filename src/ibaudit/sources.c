#include <src/common/tool.h>
#include <src/ibaudit/sources.h>

enum {
	NAMES_SHOWN = 6,
	LINES_SHOWN = 12,
};

typedef struct {
	const char *text;
	GString *names;
	guint count;
} Group;

static void free_group(gpointer data)
{
	g_string_free(((Group *)data)->names, TRUE);
	g_free(data);
}

/* Files of one kind share a line, and so do those that were passed over for one reason. */
static void add_groups(GPtrArray *groups, const DiagFabric *fabric, DiagSourceUse use,
		       gboolean verbose)
{
	g_autoptr(GHashTable) by_text = g_hash_table_new(g_str_hash, g_str_equal);
	const DiagSourceNote *note;

	for (guint i = 0; (note = diag_fabric_source_note(fabric, i)); i++) {
		Group *group = g_hash_table_lookup(by_text, note->text);

		if (note->use != use)
			continue;
		if (!group) {
			group = g_memdup2(&(Group){ note->text, g_string_new(NULL) },
					  sizeof(*group));
			g_hash_table_insert(by_text, (gpointer)note->text, group);
			g_ptr_array_add(groups, group);
		}
		if (++group->count <= NAMES_SHOWN || verbose)
			diag_text_add(group->names, ", ", "%s", note->name);
	}
}

static void add_lines(GPtrArray *lines, const DiagFabric *fabric, gboolean read, gboolean verbose)
{
	g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(free_group);
	const char *verb = read ? "Read" : "Passed over";

	add_groups(groups, fabric, read ? DIAG_SOURCE_READ : DIAG_SOURCE_UNREAD, verbose);
	if (!read)
		add_groups(groups, fabric, DIAG_SOURCE_NO_DATA, verbose);
	for (guint i = 0; i < groups->len; i++) {
		Group *group = groups->pdata[i];

		if (i == LINES_SHOWN && !verbose) {
			g_ptr_array_add(lines, g_strconcat(verb, " more; -v lists them", NULL));
			break;
		}
		if (group->count > NAMES_SHOWN && !verbose)
			g_string_append_printf(group->names, " and %u more",
					       group->count - NAMES_SHOWN);
		g_ptr_array_add(lines,
				g_strdup_printf("%s %s: %s", verb, group->names->str, group->text));
	}
}

GPtrArray *sources_lines(const DiagFabric *fabric, gboolean verbose)
{
	GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);

	add_lines(lines, fabric, TRUE, verbose);
	add_lines(lines, fabric, FALSE, verbose);
	return lines;
}

static void print_list(Output *out, const DiagFabric *fabric, gboolean read)
{
	const DiagSourceNote *note;

	out_list(out, read ? "sources" : "passed_over", OUT_INLINE);
	for (guint i = 0; (note = diag_fabric_source_note(fabric, i)); i++) {
		if ((note->use == DIAG_SOURCE_READ) != read)
			continue;
		out_item(out);
		out_text(out, "name", NULL, note->name);
		out_text(out, read ? "kind" : "reason", NULL, note->text);
		out_end(out);
	}
	out_end(out);
}

void sources_print(Output *out, const DiagFabric *fabric, gboolean verbose)
{
	g_autoptr(GPtrArray) lines = sources_lines(fabric, verbose);

	print_list(out, fabric, TRUE);
	print_list(out, fabric, FALSE);
	for (guint i = 0; i < lines->len; i++)
		out_line(out, OUT_PLAIN, "%s", (const char *)lines->pdata[i]);
}
