/* Finds the table in a spreadsheet's CSV, and reads a link from each row. */
#include <libdiag/formats/csv.h>
#include <libdiag/formats/plan-private.h>
#include <libdiag/mad/transport.h>

typedef enum {
	START_DEVICE,
	START_PORT,
	END_DEVICE,
	END_PORT,
	RATE,
	N_COLUMNS
} Column;

enum {
	NO_COLUMN = G_MAXINT,
	ROWS_SAMPLED = 200,
	MAX_LINES_IN_ROW = 50
};

/* Headings count by their letters alone, and NVIDIA's first one starts with "#Fields:". */
static const char *const headings[N_COLUMNS] = {
	"^(fields)?startdevice$",	  "^startport$", "^enddevice$", "^endport$",
	"^(expected|link)?(rate|speed)$",
};

typedef struct {
	guint number;
	char *text;
	GPtrArray *cells;
} Row;

typedef struct {
	DiagPlan *plan;
	DiagPlanNames *names;
	GArray *rows;
	guint columns[N_COLUMNS];
	GHashTable *lines; /* where each planned port was first listed */
} Reader;

void diag_plan_free(DiagPlan *plan)
{
	if (!plan)
		return;
	diag_fabric_free(plan->planned);
	g_hash_table_unref(plan->actual);
	g_free(plan);
}

static void clear_row(gpointer data)
{
	Row *row = data;

	g_free(row->text);
	g_clear_pointer(&row->cells, g_ptr_array_unref);
}

/* A quoted cell may hold line breaks. */
static gboolean ends_inside_quotes(const char *text)
{
	gboolean inside = FALSE;

	for (const char *at = text; *at; at++)
		if (*at == '"' && (inside || at == text || strchr(",;\t\"", at[-1])))
			inside = !inside;
	return inside;
}

static GArray *read_rows(DiagLines *lines, GError **error)
{
	g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
	const char *line;

	g_array_set_clear_func(rows, clear_row);
	lines->keep_tabs = TRUE;
	while ((line = diag_lines_next(lines))) {
		g_autoptr(GString) text = g_string_new(line);
		Row row = { lines->number };

		for (guint count = 1; ends_inside_quotes(text->str); count++) {
			line = count < MAX_LINES_IN_ROW ? diag_lines_next(lines) : NULL;
			if (!line) {
				diag_fail(error, DIAG_ERROR_FORMAT, "%s:%u: a quote is not closed",
					  lines->name, row.number);
				return NULL;
			}
			diag_text_add(text, " ", "%s", line);
		}
		row.text = g_strdup(text->str);
		g_array_append_val(rows, row);
	}
	return g_steal_pointer(&rows);
}

static const char *cell_at(const GPtrArray *cells, guint index)
{
	return index < cells->len ? cells->pdata[index] : "";
}

/* Where a name, a port, a name and a port stand side by side. */
static guint find_link(const GPtrArray *cells)
{
	for (guint i = 0; i + END_PORT < cells->len; i++)
		if (*cell_at(cells, i) && diag_plan_is_port(cell_at(cells, i + START_PORT)) &&
		    *cell_at(cells, i + END_DEVICE) &&
		    diag_plan_is_port(cell_at(cells, i + END_PORT)))
			return i;
	return NO_COLUMN;
}

/* Names hold semicolons and commas, so the separator is the one that yields the most ports. */
static void split_rows(GArray *rows)
{
	guint most = 0;
	char best = ',';

	for (const char *separator = ",;\t"; *separator; separator++) {
		guint n_ports = 0;

		for (guint i = 0; i < MIN(rows->len, ROWS_SAMPLED); i++) {
			g_autoptr(GPtrArray) cells =
				diag_csv_split(g_array_index(rows, Row, i).text, *separator);

			for (guint at = 0; cells->len > END_PORT && at < cells->len; at++)
				n_ports += 1 + 10 * diag_plan_is_port(cells->pdata[at]);
		}
		best = n_ports > most ? *separator : best;
		most = MAX(most, n_ports);
	}
	for (guint i = 0; i < rows->len; i++)
		g_array_index(rows, Row, i).cells =
			diag_csv_split(g_array_index(rows, Row, i).text, best);
}

static guint find_heading(const GPtrArray *cells, Column column)
{
	for (guint i = 0; i < cells->len; i++) {
		g_autoptr(GString) letters = g_string_new(NULL);

		for (const char *at = cells->pdata[i]; *at; at++)
			if (g_ascii_isalpha(*at))
				g_string_append_c(letters, g_ascii_tolower(*at));
		if (g_regex_match_simple(headings[column], letters->str, 0, 0))
			return i;
	}
	return NO_COLUMN;
}

/* Without a heading, a bare number in the fifth column could be a length as well as a rate. */
static gboolean holds_rates(const Reader *reader, guint column)
{
	for (guint i = 0; i < reader->rows->len; i++) {
		DiagRate rate;

		if (diag_rate_parse(cell_at(g_array_index(reader->rows, Row, i).cells, column),
				    &rate, NULL) &&
		    rate.speed)
			return TRUE;
	}
	return FALSE;
}

/* Returns the row of NVIDIA's headings or, without one, the first row with a link. */
static guint find_columns(Reader *reader)
{
	guint *columns = reader->columns, rate = NO_COLUMN;

	for (guint i = 0; i < MIN(reader->rows->len, ROWS_SAMPLED); i++) {
		const GPtrArray *cells = g_array_index(reader->rows, Row, i).cells;
		guint first = find_link(cells), n_named = 0;

		for (Column column = 0; column < N_COLUMNS; column++) {
			columns[column] = find_heading(cells, column);
			n_named += column < RATE && columns[column] != NO_COLUMN;
		}
		if (n_named == RATE)
			return i;
		rate = MIN(rate, columns[RATE]);
		if (first == NO_COLUMN)
			continue;
		for (Column column = 0; column < N_COLUMNS; column++)
			columns[column] = first + column;
		if (rate != NO_COLUMN || !holds_rates(reader, columns[RATE]))
			columns[RATE] = rate;
		return i;
	}
	return NO_COLUMN;
}

static gboolean set_rate(Reader *reader, DiagPort *port, const char *text, GError **error)
{
	DiagRate rate;

	if (!*text)
		return TRUE;
	if (!diag_rate_parse(text, &rate, error))
		return FALSE;
	if (port->stated && (port->stated->width != rate.width ||
			     port->stated->speed != rate.speed || port->stated->gbps != rate.gbps))
		return diag_fail(error, DIAG_ERROR_AMBIGUOUS,
				 "line %u gives this link another rate",
				 GPOINTER_TO_UINT(g_hash_table_lookup(reader->lines, port)));
	diag_port_state_rate(port, rate);
	diag_port_state_rate(port->peer, rate);
	reader->plan->has_rates = TRUE;
	return TRUE;
}

static gboolean read_link(Reader *reader, const Row *row, const char *const *cell, GError **error)
{
	DiagPort *ends[2] = { diag_plan_port(reader->names, cell[START_DEVICE], cell[START_PORT],
					     error) };

	if (!ends[0] ||
	    !(ends[1] = diag_plan_port(reader->names, cell[END_DEVICE], cell[END_PORT], error)))
		return FALSE;
	for (guint i = 0; i < 2; i++) {
		g_autofree char *label = diag_port_label(ends[i]);

		if (ends[0] == ends[1])
			return diag_fail(error, DIAG_ERROR_FORMAT, "%s is linked to itself", label);
		if (ends[i]->peer && ends[i]->peer != ends[!i])
			return diag_fail(
				error, DIAG_ERROR_AMBIGUOUS, "%s has another link on line %u",
				label,
				GPOINTER_TO_UINT(g_hash_table_lookup(reader->lines, ends[i])));
		if (!ends[i]->peer)
			g_hash_table_insert(reader->lines, ends[i], GUINT_TO_POINTER(row->number));
	}
	diag_port_link(ends[0], ends[1]);
	return set_rate(reader, ends[0], cell[RATE], error);
}

typedef enum {
	ROW_BLANK, /* also a comment, and a port that the plan leaves empty */
	ROW_WORDS, /* a title, headings or a total */
	ROW_LINK,
} RowKind;

/* A row with a typo must not pass for a title, so any sign of a link makes it one. */
static RowKind classify(const Reader *reader, const char *const *cell)
{
	gboolean has_ports[] = { diag_plan_is_port(cell[START_PORT]),
				 diag_plan_is_port(cell[END_PORT]) };
	gboolean has_far_end = *cell[END_DEVICE] || *cell[END_PORT];
	gboolean known = diag_plan_names_knows(reader->names, cell[START_DEVICE]);

	if (!*cell[START_DEVICE] && !*cell[START_PORT] && !has_far_end)
		return ROW_BLANK;
	if (*cell[START_DEVICE] == '#' && !known)
		return ROW_BLANK;
	if (!has_far_end)
		return known && has_ports[0] ? ROW_BLANK : ROW_WORDS;
	return has_ports[0] || has_ports[1] || known ||
			       diag_plan_names_knows(reader->names, cell[END_DEVICE]) ?
		       ROW_LINK :
		       ROW_WORDS;
}

static gboolean read_links(Reader *reader, DiagLines *lines, const DiagSettings *settings,
			   GError **error)
{
	guint start = find_columns(reader);

	for (guint i = 0; start != NO_COLUMN && i < reader->rows->len; i++) {
		const Row *row = &g_array_index(reader->rows, Row, i);
		const char *cell[N_COLUMNS];
		RowKind kind;

		for (Column column = 0; column < N_COLUMNS; column++)
			cell[column] = cell_at(row->cells, reader->columns[column]);
		kind = classify(reader, cell);
		lines->number = row->number;
		if (i < start && find_heading(g_array_index(reader->rows, Row, start).cells,
					      START_PORT) != NO_COLUMN)
			continue;
		if (kind == ROW_LINK && !read_link(reader, row, cell, error))
			return diag_lines_locate(lines, error);
		if (kind == ROW_WORDS && i > start)
			diag_log(settings, DIAG_LOG_WARNING,
				 "%s:%u: passed over a row that is no link", lines->name,
				 row->number);
	}
	return g_hash_table_size(reader->lines) ||
	       diag_fail(
		       error, DIAG_ERROR_FORMAT,
		       "%s: no link found; a plan is CSV with the columns StartDevice,StartPort,EndDevice,EndPort",
		       lines->name);
}

DiagPlan *diag_plan_parse(DiagLines *lines, const DiagFabric *fabric, const DiagSettings *settings,
			  GError **error)
{
	g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
	g_autoptr(GArray) rows = read_rows(lines, error);
	g_autoptr(DiagPlan) plan = g_new0(DiagPlan, 1);
	Reader reader = { plan, .rows = rows, .lines = listed };
	gboolean ok;

	plan->planned = diag_fabric_new();
	plan->planned->swept = TRUE;
	plan->actual = g_hash_table_new(NULL, NULL);
	if (!rows)
		return NULL;
	split_rows(rows);
	reader.names = diag_plan_names_new(plan, fabric);
	ok = read_links(&reader, lines, settings, error);
	diag_plan_names_free(reader.names);
	diag_fabric_finish(plan->planned, NULL);
	return ok ? g_steal_pointer(&plan) : NULL;
}

DiagPlan *diag_plan_read(const char *path, const DiagFabric *fabric, const DiagSettings *settings,
			 GError **error)
{
	g_auto(DiagLines) lines = { 0 };

	return diag_lines_open(&lines, path, error) ?
		       diag_plan_parse(&lines, fabric, settings, error) :
		       NULL;
}
