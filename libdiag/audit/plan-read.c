/* Reads a link from each row of a plan, and makes sure that no other row was meant as one. */
#include <libdiag/audit/plan-private.h>
#include <libdiag/base/log.h>

typedef enum {
	ROW_LINK,
	ROW_GARBLED, /* it could be a link, but not in the table's columns */
	ROW_BLANK,   /* also headings and comments */
	ROW_WORDS,   /* a title or a total */
	ROW_ONE_END, /* NVIDIA lists empty ports in this way */
	ROW_NOT_DATA,
	N_ROW_KINDS
} RowKind;

/* The kinds that are passed over with a note. */
static const char *const notes[N_ROW_KINDS] = {
	[ROW_WORDS] = "no link",
	[ROW_ONE_END] = "a port but no far end",
	[ROW_NOT_DATA] = "a LinkType other than Data",
};

typedef struct {
	DiagPlan *plan;
	DiagPlanNames *names;
	const DiagPlanTable *table;
	GHashTable *lines; /* where each planned port was first listed */
	GPtrArray *link_rows, *link_ports;
	guint counts[N_ROW_KINDS], first_lines[N_ROW_KINDS];
} Reader;

typedef struct {
	const char *names[2], *ports[2], *rate, *type;
} Cells;

void diag_plan_free(DiagPlan *plan)
{
	if (!plan)
		return;
	diag_fabric_free(plan->planned);
	g_hash_table_unref(plan->actual);
	g_hash_table_unref(plan->as_planned);
	g_ptr_array_unref(plan->other_headings);
	g_hash_table_unref(plan->other_cells);
	g_free(plan);
}

static Cells cells_of(const DiagPlanTable *table, const DiagPlanRow *row)
{
	return (Cells){ { diag_plan_cell(table, row, DIAG_PLAN_START_DEVICE),
			  diag_plan_cell(table, row, DIAG_PLAN_END_DEVICE) },
			{ diag_plan_cell(table, row, DIAG_PLAN_START_PORT),
			  diag_plan_cell(table, row, DIAG_PLAN_END_PORT) },
			diag_plan_cell(table, row, DIAG_PLAN_RATE),
			diag_plan_cell(table, row, DIAG_PLAN_LINK_TYPE) };
}

static guint line_of(const Reader *reader, const DiagPort *port)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(reader->lines, port));
}

/* NVIDIA's files give 200 Gb/s as 200000. */
static gboolean parse_rate(const char *text, DiagRate *rate, GError **error)
{
	gboolean is_mbps = g_str_has_suffix(text, "000") && !text[strspn(text, G_CSET_DIGITS)];
	g_autofree char *gbps = g_strndup(text, strlen(text) - (is_mbps ? strlen("000") : 0));

	return diag_rate_parse(gbps, rate, error);
}

static gboolean set_rate(Reader *reader, DiagPort *port, const char *text, GError **error)
{
	const DiagRate *stated = port->rate_in_words;
	DiagRate rate;

	if (!text[strspn(text, "-")])
		return TRUE;
	if (!parse_rate(text, &rate, error))
		return FALSE;
	if (stated && (stated->width != rate.width || stated->speed != rate.speed ||
		       stated->gbps != rate.gbps))
		return diag_fail(error, DIAG_ERROR_AMBIGUOUS,
				 "line %u gives this link another rate", line_of(reader, port));
	diag_port_set_rate_in_words(port, rate);
	diag_port_set_rate_in_words(port->peer, rate);
	reader->plan->has_rates = TRUE;
	return TRUE;
}

static gboolean claim(Reader *reader, DiagPort *port, const DiagPort *peer, guint line,
		      GError **error)
{
	g_autofree char *label = diag_port_label(port);

	if (port == peer)
		return diag_fail(error, DIAG_ERROR_FORMAT, "%s is linked to itself", label);
	if (port->peer && port->peer != peer)
		return diag_fail(error, DIAG_ERROR_AMBIGUOUS, "%s has another link on line %u",
				 label, line_of(reader, port));
	if (!port->peer)
		g_hash_table_insert(reader->lines, port, GUINT_TO_POINTER(line));
	return TRUE;
}

static gboolean read_link(Reader *reader, const Cells *cells, const DiagPlanRow *row,
			  GError **error)
{
	DiagPort *a = diag_plan_port(reader->names, cells->names[0], cells->ports[0], error);
	DiagPort *b =
		a ? diag_plan_port(reader->names, cells->names[1], cells->ports[1], error) : NULL;

	if (!b || !claim(reader, a, b, row->line, error) || !claim(reader, b, a, row->line, error))
		return FALSE;
	diag_port_link(a, b);
	g_ptr_array_add(reader->link_rows, (gpointer)row);
	g_ptr_array_add(reader->link_ports, a);
	return set_rate(reader, a, cells->rate, error);
}

/* NVIDIA's files also list console and management cables, which use no switch's data port. */
static gboolean is_other_cable(const Reader *reader, const Cells *cells)
{
	if (!*cells->type || !g_ascii_strcasecmp(cells->type, "Data"))
		return FALSE;
	for (guint i = 0; i < 2; i++)
		if (diag_plan_names_is_switch(reader->names, cells->names[i]) &&
		    diag_plan_is_port(cells->ports[i]))
			return FALSE;
	return TRUE;
}

/* How many names of nodes and ports the text has, cut at those separators; 0 if it has no name. */
static guint count_parts(const Reader *reader, const char *text, const char *separators)
{
	g_auto(GStrv) words = g_strsplit_set(text, separators, -1);
	guint n_names = 0, n_ports = 0;

	for (char **word = words; *word; word++) {
		if (diag_plan_is_port(g_strstrip(*word)))
			n_ports++;
		else
			n_names += diag_plan_names_knows(reader->names, *word);
	}
	return n_names ? n_names + n_ports : 0;
}

/* A title may name a switch and a number, but in the table's own columns that counts as a link. */
static gboolean is_garbled(const Reader *reader, const DiagPlanRow *row, gboolean in_table)
{
	return count_parts(reader, row->text, ",;\t\"") >= (in_table ? 2 : 3) ||
	       count_parts(reader, row->text, ",;\t\"| ") >= 3;
}

/* A row with a typo must not pass for a title, so any sign of a link makes it one. */
static gboolean is_link(const Reader *reader, const Cells *cells)
{
	/* A spreadsheet's last row may add up the port numbers. */
	if (!*cells->names[1] && !g_ascii_strncasecmp(cells->names[0], "total", strlen("total")))
		return FALSE;
	/* "1O" is a port with a typo, and a date is none. */
	if (*cells->names[1] && *cells->ports[1] && g_ascii_isdigit(*cells->ports[0]) &&
	    strlen(cells->ports[0]) <= 3)
		return TRUE;
	for (guint i = 0; i < 2 && (*cells->names[1] || *cells->ports[1]); i++)
		if (diag_plan_is_port_of(cells->names[i], cells->ports[i]) ||
		    diag_plan_names_knows(reader->names, cells->names[i]))
			return TRUE;
	return FALSE;
}

static gboolean is_empty_port(const Reader *reader, const DiagPlanRow *row, const Cells *cells)
{
	return diag_plan_names_knows(reader->names, cells->names[0]) &&
	       diag_plan_is_port(cells->ports[0]) &&
	       row->cells->len > reader->table->columns[DIAG_PLAN_END_DEVICE];
}

static RowKind classify(const Reader *reader, const DiagPlanRow *row, const Cells *cells)
{
	guint header = reader->table->header_line;
	gboolean started = reader->counts[ROW_LINK] || (header && row->line > header);

	if (*cells->names[0] == '#' && !diag_plan_names_knows(reader->names, cells->names[0]))
		return ROW_BLANK;
	if (row->line <= header && !is_garbled(reader, row, FALSE))
		return ROW_BLANK;
	if (is_link(reader, cells))
		return is_other_cable(reader, cells) ? ROW_NOT_DATA : ROW_LINK;
	if (is_empty_port(reader, row, cells))
		return ROW_ONE_END;
	if (*row->text == '#' || diag_plan_row_is_header(row))
		return ROW_BLANK;
	if (is_garbled(reader, row, started && *cells->ports[0]))
		return ROW_GARBLED;
	return started && row->text[strspn(row->text, ",;\t\" ")] ? ROW_WORDS : ROW_BLANK;
}

static gboolean read_row(Reader *reader, const DiagPlanRow *row, GError **error)
{
	Cells cells = cells_of(reader->table, row);
	RowKind kind = classify(reader, row, &cells);

	if (!reader->counts[kind]++)
		reader->first_lines[kind] = row->line;
	if (kind == ROW_GARBLED)
		return diag_fail(
			error, DIAG_ERROR_FORMAT,
			"this looks like a link, but its cells are not in the columns of the others; if it is not a link, start it with #");
	return kind != ROW_LINK || read_link(reader, &cells, row, error);
}

static void note_rows(const Reader *reader, const char *file, const DiagSettings *settings)
{
	for (RowKind kind = 0; kind < N_ROW_KINDS; kind++) {
		guint count = reader->counts[kind];
		g_autofree char *rows = diag_text_count(count, "row");

		if (count && notes[kind])
			diag_log(settings, DIAG_LOG_WARNING, "%s:%u: passed over %s with %s%s",
				 file, reader->first_lines[kind], rows, notes[kind],
				 count > 1 ? "; this is the first" : "");
	}
	if (reader->table->has_unread_rates)
		diag_log(
			settings, DIAG_LOG_WARNING,
			"%s: the rates after EndPort are not checked; to have them checked, give their column the heading Rate",
			file);
}

static gboolean read_rows(Reader *reader, DiagLines *lines, GError **error)
{
	for (guint i = 0; i < reader->table->rows->len; i++) {
		const DiagPlanRow *row = reader->table->rows->pdata[i];

		lines->number = row->line;
		if (!read_row(reader, row, error))
			return diag_lines_locate(lines, error);
	}
	return reader->counts[ROW_LINK] ||
	       diag_fail(error, DIAG_ERROR_FORMAT, "%s: no link found under its headings",
			 lines->name);
}

/* Of a node that the fabric lacks, a plan gives no type; but no adapter has 3 links. */
static void guess_switches(DiagFabric *planned)
{
	DIAG_FOR_EACH_NODE(node, planned) {
		guint n_links = 0;

		DIAG_FOR_EACH_PORT(port, node)
			n_links += port->peer != NULL;
		if (!node->type && n_links > 2)
			diag_node_set_type(node, DIAG_NODE_SWITCH);
	}
}

static DiagPlan *plan_new(void)
{
	DiagPlan *plan = g_new0(DiagPlan, 1);

	plan->planned = diag_fabric_new();
	plan->planned->swept = TRUE;
	plan->actual = g_hash_table_new(NULL, NULL);
	plan->as_planned = g_hash_table_new(NULL, NULL);
	plan->other_headings = g_ptr_array_new_with_free_func(g_free);
	plan->other_cells =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
	return plan;
}

DiagPlan *diag_plan_parse(DiagLines *lines, const DiagFabric *fabric, const DiagSettings *settings,
			  GError **error)
{
	g_autoptr(DiagPlan) plan = plan_new();
	g_autoptr(DiagPlanNames) names = diag_plan_names_new(plan, fabric);
	g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
	g_auto(DiagPlanTable) table = { 0 };
	g_autoptr(GPtrArray) rows = g_ptr_array_new();
	g_autoptr(GPtrArray) ports = g_ptr_array_new();
	Reader reader = { plan, names, &table, listed, rows, ports };

	if (!diag_plan_table_read(&table, lines, names, error) || !read_rows(&reader, lines, error))
		return NULL;
	diag_plan_keep_others(plan, &table, rows, ports);
	note_rows(&reader, lines->name, settings);
	diag_fabric_finish(plan->planned, NULL);
	guess_switches(plan->planned);
	return g_steal_pointer(&plan);
}

DiagPlan *diag_plan_read(const char *path, const DiagFabric *fabric, const DiagSettings *settings,
			 GError **error)
{
	g_auto(DiagLines) lines = { 0 };

	if (!diag_lines_open(&lines, path, error))
		return NULL;
	return diag_plan_parse(&lines, fabric, settings, error);
}
