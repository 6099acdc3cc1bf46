/*
 * Keeps the output of many hosts apart. pdsh and clush put the host before each line, and mix the
 * lines of different hosts. dshbak and clush -b put a list of hosts between two rules of dashes.
 */
#include <libdiag/base/hostlist.h>
#include <libdiag/import/paste/paste.h>

#define HOST_LIST "(?<hosts>[\\w.@-][\\w.@,\\[\\]-]*)(?: \\(\\d+\\))?"

enum {
	CLUSH_RULE = 15,
	DSHBAK_RULE = 16,
};

typedef struct {
	guint number;
	const char *text;
} Line;

typedef struct {
	const char *hosts; /* one name, or a list */
	GArray *lines;
	guint64 size;
	gboolean certain; /* it is no word of prose that happens to stand before a colon */
	Line failure;	  /* what pdsh or clush said of it */
} Block;

struct DiagFleet {
	DiagImport *import;
	GStringChunk *strings;
	GPtrArray *blocks;
	GHashTable *by_hosts;
	Block *open;	   /* under the last heading */
	const char *title; /* the line before, if it may be the middle of a heading */
	gboolean after_rule;
};

static void free_block(gpointer data)
{
	g_array_unref(((Block *)data)->lines);
	g_free(data);
}

DiagFleet *diag_fleet_new(DiagImport *import)
{
	DiagFleet fleet = { import, g_string_chunk_new(4096),
			    g_ptr_array_new_with_free_func(free_block),
			    g_hash_table_new(g_str_hash, g_str_equal) };

	return g_memdup2(&fleet, sizeof(fleet));
}

void diag_fleet_free(DiagFleet *fleet)
{
	g_hash_table_unref(fleet->by_hosts);
	g_ptr_array_unref(fleet->blocks);
	g_string_chunk_free(fleet->strings);
	g_free(fleet);
}

static Block *block_of(DiagFleet *fleet, const char *hosts)
{
	Block *block = g_hash_table_lookup(fleet->by_hosts, hosts);

	if (block)
		return block;
	block = g_new0(Block, 1);
	block->hosts = g_string_chunk_insert(fleet->strings, hosts);
	block->lines = g_array_new(FALSE, FALSE, sizeof(Line));
	block->certain = strpbrk(hosts, G_CSET_DIGITS) != NULL;
	g_hash_table_insert(fleet->by_hosts, (gpointer)block->hosts, block);
	g_ptr_array_add(fleet->blocks, block);
	if (fleet->blocks->len > DIAG_MAX_HOSTS && !fleet->import->fatal)
		diag_fail(&fleet->import->fatal, DIAG_ERROR_FORMAT,
			  "more hosts than the limit of %d", DIAG_MAX_HOSTS);
	return block;
}

static Line keep(DiagFleet *fleet, const char *text)
{
	return (Line){ fleet->import->number, g_string_chunk_insert(fleet->strings, text) };
}

static void add_line(DiagFleet *fleet, Block *block, const char *text)
{
	Line line = keep(fleet, text);

	if (*text)
		g_array_append_val(block->lines, line);
	block->size += strlen(text) + 1;
	block->certain |= g_str_has_prefix(text, "ssh") || g_str_has_suffix(text, "not found");
}

void diag_fleet_hold(DiagFleet *fleet, const char *hosts, const char *line)
{
	add_line(fleet, block_of(fleet, hosts), line);
}

/* "pdsh@head: gpu03: ssh exited with exit code 255". dshbak makes a heading of the first word. */
static gboolean take_failure(DiagFleet *fleet, const char *line)
{
	static const char pattern[] = "^(?:pdsh@[\\w.-]+: |clush: )?" HOST_LIST ": (?<what>.+)";
	Block *block;

	if (!(g_str_has_prefix(line, "pdsh@") || g_str_has_prefix(line, "clush: ") ||
	      (fleet->open && g_str_has_prefix(fleet->open->hosts, "pdsh@"))) ||
	    !diag_import_matches(fleet->import, pattern))
		return FALSE;
	block = block_of(fleet, diag_import_capture(fleet->import, "hosts"));
	block->failure = keep(fleet, diag_import_capture(fleet->import, "what"));
	block->certain = TRUE;
	return TRUE;
}

static gboolean take_heading(DiagFleet *fleet, const char *line)
{
	gsize dashes = strspn(line, "-");
	gboolean is_rule = !line[dashes] && (dashes == CLUSH_RULE || dashes == DSHBAK_RULE);
	gboolean may_be_title = fleet->after_rule && !is_rule &&
				diag_import_matches(fleet->import, "^" HOST_LIST "$");
	const char *title = fleet->title;

	fleet->title =
		may_be_title ? keep(fleet, diag_import_capture(fleet->import, "hosts")).text : NULL;
	fleet->after_rule = is_rule && !title;
	if (is_rule && title) {
		fleet->open = block_of(fleet, title);
		fleet->open->certain = !g_str_has_prefix(title, "pdsh@");
	}
	return is_rule || (may_be_title && fleet->open);
}

gboolean diag_fleet_take(DiagFleet *fleet, const char *line)
{
	fleet->import->line = line;
	if (take_heading(fleet, line) || take_failure(fleet, line))
		return TRUE;
	if (fleet->open)
		add_line(fleet, fleet->open, line);
	return fleet->open != NULL;
}

/* Returns whether the lines named any node. */
static gboolean read_block(DiagImport *import, const Block *block, const char *host)
{
	gboolean found_before = import->found, found;

	import->found = FALSE;
	diag_import_set_host(import, host);
	for (guint i = 0; i < block->lines->len && diag_import_check_size(import); i++) {
		import->line = g_array_index(block->lines, Line, i).text;
		import->number = g_array_index(block->lines, Line, i).number;
		if (!diag_import_try_line(import))
			diag_import_pass_line(import);
	}
	diag_import_end_format(import);
	found = import->found;
	import->found |= found_before;
	return found;
}

/* Hosts that said the same are named together. */
static void add_silent(GHashTable *silent, GPtrArray *reasons, const Line *line, const char *host)
{
	GPtrArray *hosts = g_hash_table_lookup(silent, line->text);

	if (!hosts) {
		hosts = g_ptr_array_new_with_free_func(g_free);
		g_hash_table_insert(silent, (gpointer)line->text, hosts);
		g_ptr_array_add(reasons, (gpointer)line);
	}
	g_ptr_array_add(hosts, g_strdup(host));
}

static void note_silent(DiagImport *import, const Line *line, const GPtrArray *hosts)
{
	g_autofree char *list = diag_hostlist_fold(hosts);
	g_autofree char *quote = diag_import_quote(line->text);

	import->number = line->number;
	diag_import_missing(import, DIAG_SCOPE_INPUT, "%s gave no full answer%s%s", list,
			    *quote ? ": " : "", quote);
	for (guint i = 0; i < hosts->len; i++)
		diag_import_count_host(import, hosts->pdata[i]);
}

void diag_fleet_read(DiagFleet *fleet)
{
	g_autoptr(GHashTable) silent = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
							     (GDestroyNotify)g_ptr_array_unref);
	g_autoptr(GPtrArray) reasons = g_ptr_array_new();
	DiagImport *import = fleet->import;
	guint64 n_hosts = 0;

	for (guint i = 0; i < fleet->blocks->len && diag_import_check_size(import); i++) {
		Block *block = fleet->blocks->pdata[i];
		g_auto(GStrv) hosts = diag_hostlist_expand(block->hosts, NULL);
		guint count = hosts ? g_strv_length(hosts) : 1;

		import->size += (count - 1) * block->size;
		if ((n_hosts += count) > DIAG_MAX_HOSTS)
			diag_fail(&import->fatal, DIAG_ERROR_FORMAT,
				  "more hosts than the limit of %d", DIAG_MAX_HOSTS);
		if (import->fatal || import->size > DIAG_MAX_INPUT)
			return;
		for (guint at = 0; at < count; at++) {
			const char *host = hosts ? hosts[at] : block->hosts;
			gboolean answered = read_block(import, block, host);
			gboolean has_words = !answered && block->lines->len;

			if (block->certain && (has_words || block->failure.text))
				add_silent(silent, reasons,
					   has_words ? (Line *)block->lines->data : &block->failure,
					   host);
		}
	}
	diag_import_set_unnamed_host(import, import->lines->name);
	for (guint i = 0; i < reasons->len; i++)
		note_silent(import, reasons->pdata[i],
			    g_hash_table_lookup(silent, ((Line *)reasons->pdata[i])->text));
}
