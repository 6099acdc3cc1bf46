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
	LEAST_BLOCK_SIZE = 256, /* so that long lists of hosts soon reach the limit */
};

typedef struct {
	guint number;
	const char *text;
} Line;

typedef struct {
	const char *hosts; /* one name, or a list */
	GArray *lines;
	guint64 size;
	gboolean certain; /* `hosts` is no word of prose that happens to stand before a colon */
	Line failure;	  /* what pdsh or clush said of these hosts */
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

static gboolean check_count(DiagImport *import, guint n_hosts)
{
	if (n_hosts > DIAG_MAX_HOSTS && !import->fatal)
		diag_fail(&import->fatal, DIAG_ERROR_FORMAT, "more hosts than the limit of %d",
			  DIAG_MAX_HOSTS);
	return !import->fatal;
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
	check_count(fleet->import, fleet->blocks->len);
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

static gboolean is_the_tool(const char *name)
{
	return g_str_has_prefix(name, "pdsh@") || !strcmp(name, "clush");
}

/* "pdsh@head: gpu03: ssh exited with exit code 255". dshbak makes a heading of the first word. */
static gboolean take_failure(DiagFleet *fleet, const char *line)
{
	static const char pattern[] = "^(?:pdsh@[\\w.-]+: |clush: )?" HOST_LIST ": (?<what>.+)";
	Block *block;

	if (!(g_str_has_prefix(line, "pdsh@") || g_str_has_prefix(line, "clush: ") ||
	      (fleet->open && is_the_tool(fleet->open->hosts))) ||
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
		fleet->open->certain = !is_the_tool(title);
	}
	return is_rule || may_be_title;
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

/* One host's part in the blocks. clush -L folds each line by itself, so a host may be in many. */
typedef struct {
	char *name;
	GPtrArray *blocks;
} Host;

static void free_host(gpointer data)
{
	Host *host = data;

	g_ptr_array_unref(host->blocks);
	g_free(host->name);
	g_free(host);
}

static void add_block(GPtrArray *hosts, GHashTable *by_name, const char *name, Block *block)
{
	Host *host = g_hash_table_lookup(by_name, name);

	if (!host) {
		host = g_memdup2(&(Host){ g_strdup(name), g_ptr_array_new() }, sizeof(*host));
		g_hash_table_insert(by_name, host->name, host);
		g_ptr_array_add(hosts, host);
	}
	g_ptr_array_add(host->blocks, block);
}

/* Each host of a list counts for the block's size again. Stops once a limit is passed. */
static GPtrArray *unfold(DiagFleet *fleet)
{
	GPtrArray *hosts = g_ptr_array_new_with_free_func(free_host);
	g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
	DiagImport *import = fleet->import;

	for (guint i = 0; i < fleet->blocks->len && import->size <= DIAG_MAX_INPUT; i++) {
		Block *block = fleet->blocks->pdata[i];
		g_auto(GStrv) names = diag_hostlist_expand_clush(block->hosts);

		add_block(hosts, by_name, names ? names[0] : block->hosts, block);
		for (guint at = 1; names && names[at]; at++) {
			add_block(hosts, by_name, names[at], block);
			import->size += MAX(block->size, LEAST_BLOCK_SIZE);
		}
		if (!check_count(import, hosts->len))
			break;
	}
	return hosts;
}

static int by_number(gconstpointer a, gconstpointer b)
{
	return (int)(((const Line *)a)->number - ((const Line *)b)->number);
}

/* Returns the line that tells why the host gave no full answer; its text is NULL if it gave one. */
static Line read_host(DiagImport *import, const Host *host)
{
	g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(Line));
	gboolean found_before = import->found, certain = FALSE;
	Line failure = { 0 };

	for (guint i = 0; i < host->blocks->len; i++) {
		const Block *block = host->blocks->pdata[i];

		g_array_append_vals(lines, block->lines->data, block->lines->len);
		failure = block->failure.text ? block->failure : failure;
		certain |= block->certain;
	}
	g_array_sort(lines, by_number);
	import->found = FALSE;
	diag_import_set_host(import, host->name);
	for (guint i = 0; i < lines->len && diag_import_check_size(import); i++) {
		import->line = g_array_index(lines, Line, i).text;
		import->number = g_array_index(lines, Line, i).number;
		if (!diag_import_try_line(import))
			diag_import_pass_line(import);
	}
	diag_import_end_format(import);
	if (certain && !import->found && lines->len)
		failure = g_array_index(lines, Line, 0);
	import->found |= found_before;
	return failure;
}

/* The hosts that failed with the same words. */
typedef struct {
	Line line;
	GPtrArray *hosts;
} Failure;

static void free_failure(gpointer data)
{
	g_ptr_array_unref(((Failure *)data)->hosts);
	g_free(data);
}

static void note_failure(DiagImport *import, const Failure *failure)
{
	g_autofree char *list = diag_hostlist_fold(failure->hosts);
	g_autofree char *quote = diag_import_quote(failure->line.text);

	import->number = failure->line.number;
	diag_import_missing(import, DIAG_SCOPE_INPUT, "%s gave no full answer: %s", list, quote);
	for (guint i = 0; i < failure->hosts->len; i++)
		diag_import_count_host(import, failure->hosts->pdata[i]);
}

void diag_fleet_read(DiagFleet *fleet)
{
	g_autoptr(GPtrArray) failures = g_ptr_array_new_with_free_func(free_failure);
	g_autoptr(GHashTable) by_text = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) hosts = unfold(fleet);
	DiagImport *import = fleet->import;

	for (guint i = 0; i < hosts->len && !import->fatal && import->size <= DIAG_MAX_INPUT; i++) {
		const Host *host = hosts->pdata[i];
		Line line = read_host(import, host);
		Failure *failure = line.text ? g_hash_table_lookup(by_text, line.text) : NULL;

		if (line.text && !failure) {
			failure =
				g_memdup2(&(Failure){ line, g_ptr_array_new() }, sizeof(*failure));
			g_hash_table_insert(by_text, (gpointer)line.text, failure);
			g_ptr_array_add(failures, failure);
		}
		if (failure)
			g_ptr_array_add(failure->hosts, host->name);
	}
	diag_import_set_unnamed_host(import, import->lines->name);
	for (guint i = 0; i < failures->len; i++)
		note_failure(import, failures->pdata[i]);
}
