/* Finds the table in a spreadsheet's CSV: its rows, its separator and its columns. */
#include <libdiag/audit/plan-private.h>
#include <libdiag/base/csv.h>

enum {
	NO_COLUMN = G_MAXINT,
	MAX_COLUMNS = 256,
	ROWS_SAMPLED = 200,
	/* In a score, one sure sign outweighs any number of weak ones in the sample. */
	SURE = ROWS_SAMPLED + 1,
};

/* Headings count by their letters alone. NVIDIA's first one may start with "#" or "#Fields:". */
static const char *const headings[DIAG_PLAN_N_COLUMNS][13] = {
	{ "startdevice", "fieldsstartdevice" },
	{ "startport" },
	{ "enddevice" },
	{ "endport" },
	{ "rate", "rates", "speed", "expected", "expectedrate", "expectedspeed", "linkrate",
	  "linkspeed", "gbps", "gbs", "rategbps", "speedgbps" },
	{ "linktype" },
};

static void free_row(gpointer data)
{
	DiagPlanRow *row = data;

	g_free(row->text);
	g_clear_pointer(&row->cells, g_ptr_array_unref);
	g_free(row);
}

void diag_plan_table_clear(DiagPlanTable *table)
{
	g_clear_pointer(&table->rows, g_ptr_array_unref);
}

static gboolean read_row(GPtrArray *rows, const char *line, DiagLines *lines, char separator,
			 GError **error)
{
	GString *text = g_string_new(NULL);
	DiagPlanRow *row = g_new0(DiagPlanRow, 1);

	row->line = lines->number;
	row->cells = diag_csv_read_row(lines, line, separator, text, error);
	row->text = g_string_free(text, FALSE);
	g_ptr_array_add(rows, row);
	return row->cells != NULL;
}

static const char *cell_at(const DiagPlanRow *row, guint index)
{
	return index < row->cells->len ? row->cells->pdata[index] : "";
}

const char *diag_plan_cell(const DiagPlanTable *table, const DiagPlanRow *row,
			   DiagPlanColumn column)
{
	return cell_at(row, table->columns[column]);
}

static guint64 score_separator(char **sample, char separator)
{
	guint64 score = 0;

	for (guint i = 0; i < ROWS_SAMPLED && sample[i]; i++) {
		g_autoptr(GPtrArray) cells = diag_csv_split(sample[i], separator);

		for (guint at = 0; cells->len > DIAG_PLAN_END_PORT && at < cells->len; at++)
			score += diag_plan_is_port(cells->pdata[at]) ? SURE : 1;
	}
	return score;
}

/* Names hold semicolons and commas, so the separator is the one that yields the most ports. */
static char choose_separator(const DiagLines *lines)
{
	g_auto(GStrv) sample = diag_lines_peek(lines, ROWS_SAMPLED);
	guint64 most = 0;
	char best = ',';

	for (const char *separator = ",;\t"; *separator; separator++) {
		guint64 score = score_separator(sample, *separator);

		if (score > most)
			best = *separator;
		most = MAX(most, score);
	}
	return best;
}

static gboolean is_heading(const char *cell, DiagPlanColumn column)
{
	g_autoptr(GString) letters = g_string_new(NULL);

	for (; *cell; cell++)
		if (g_ascii_isalpha(*cell))
			g_string_append_c(letters, g_ascii_tolower(*cell));
	return g_strv_contains(headings[column], letters->str);
}

static guint find_heading(const DiagPlanRow *row, DiagPlanColumn column)
{
	for (guint i = 0; i < MIN(row->cells->len, MAX_COLUMNS); i++)
		if (is_heading(cell_at(row, i), column))
			return i;
	return NO_COLUMN;
}

gboolean diag_plan_row_is_header(const DiagPlanRow *row)
{
	for (DiagPlanColumn column = 0; column <= DIAG_PLAN_END_PORT; column++)
		if (find_heading(row, column) == NO_COLUMN)
			return FALSE;
	return TRUE;
}

/* Without a heading, a bare number after the ports could be a length as well as a rate. */
static guint find_rates(const DiagPlanTable *table)
{
	guint next = table->columns[DIAG_PLAN_END_PORT] + 1;

	for (guint i = 0; i < table->rows->len; i++) {
		const DiagPlanRow *row = table->rows->pdata[i];
		guint headed = i < ROWS_SAMPLED ? find_heading(row, DIAG_PLAN_RATE) : NO_COLUMN;
		const char *cell = cell_at(row, next);
		DiagRate rate;

		if (headed != NO_COLUMN && headed >= next)
			return headed;
		if (strpbrk(cell, "xXgGrR") && diag_rate_parse(cell, &rate, NULL))
			return next;
	}
	return NO_COLUMN;
}

static gboolean find_by_headings(DiagPlanTable *table)
{
	for (guint i = 0; i < MIN(table->rows->len, ROWS_SAMPLED); i++) {
		const DiagPlanRow *row = table->rows->pdata[i];

		if (!diag_plan_row_is_header(row))
			continue;
		table->header_line = row->line;
		for (DiagPlanColumn column = 0; column < DIAG_PLAN_N_COLUMNS; column++)
			table->columns[column] = find_heading(row, column);
		/* Under another heading, they may be what the cable or the transceiver can do. */
		table->has_unread_rates = table->columns[DIAG_PLAN_RATE] == NO_COLUMN &&
					  find_rates(table) != NO_COLUMN;
		return TRUE;
	}
	return FALSE;
}

/* How much each column looks like names, with their ports in the next one. */
static void score_ends(const DiagPlanTable *table, const DiagPlanNames *names, guint *scores)
{
	for (guint i = 0; i < MIN(table->rows->len, ROWS_SAMPLED); i++) {
		const DiagPlanRow *row = table->rows->pdata[i];

		for (guint at = 0; at < MIN(row->cells->len, MAX_COLUMNS); at++) {
			const char *name = cell_at(row, at);

			if (*name && !diag_plan_is_port(name) &&
			    diag_plan_is_port_of(name, cell_at(row, at + 1)))
				scores[at] += diag_plan_names_knows(names, name) ? SURE : 1;
		}
	}
}

/* Takes the best column out of the running, and returns its score. */
static guint take_best(guint *scores, guint *column)
{
	guint score;

	*column = 0;
	for (guint at = 1; at < MAX_COLUMNS; at++)
		if (scores[at] > scores[*column])
			*column = at;
	score = scores[*column];
	scores[*column] = 0;
	return score;
}

static gboolean find_by_contents(DiagPlanTable *table, const DiagPlanNames *names, GError **error)
{
	guint scores[MAX_COLUMNS] = { 0 }, *columns = table->columns, first, second, third, score;

	score_ends(table, names, scores);
	take_best(scores, &first);
	score = take_best(scores, &second);
	if (!score)
		return diag_fail(error, DIAG_ERROR_FORMAT,
				 "no link found; a plan is CSV with the columns " DIAG_PLAN_HEADER);
	/* A stray row is refused later, by its line. */
	if (take_best(scores, &third) > MAX(score / 2, SURE - 1))
		return diag_fail(
			error, DIAG_ERROR_AMBIGUOUS,
			"more than two columns name nodes; give the right ones the headings " DIAG_PLAN_HEADER);
	columns[DIAG_PLAN_START_DEVICE] = MIN(first, second);
	columns[DIAG_PLAN_START_PORT] = MIN(first, second) + 1;
	columns[DIAG_PLAN_END_DEVICE] = MAX(first, second);
	columns[DIAG_PLAN_END_PORT] = MAX(first, second) + 1;
	columns[DIAG_PLAN_RATE] = find_rates(table);
	columns[DIAG_PLAN_LINK_TYPE] = NO_COLUMN;
	return TRUE;
}

gboolean diag_plan_table_read(DiagPlanTable *table, DiagLines *lines, const DiagPlanNames *names,
			      GError **error)
{
	const char *line;
	char separator;

	table->rows = g_ptr_array_new_with_free_func(free_row);
	lines->keep_tabs = TRUE;
	separator = choose_separator(lines);
	while ((line = diag_lines_next(lines)))
		if (!read_row(table->rows, line, lines, separator, error))
			return FALSE;
	if (find_by_headings(table) || find_by_contents(table, names, error))
		return TRUE;
	g_prefix_error(error, "%s: ", lines->name);
	return FALSE;
}
