#include <csv.h>

#include <libdiag/base/csv.h>

enum {
	MAX_LINES_IN_ROW = 50
};

typedef struct {
	struct csv_parser parser;
	GPtrArray *cells;
	gboolean ended;
} Row;

static void add_cell(void *text, size_t length, void *row)
{
	char *cell = g_strndup(text ?: "", length);

	g_ptr_array_add(((Row *)row)->cells, g_strstrip(g_strdelimit(cell, "\n", ' ')));
}

static void end_row(G_GNUC_UNUSED int last, void *row)
{
	((Row *)row)->ended = TRUE;
}

static void row_init(Row *row, char separator, guint options)
{
	*row = (Row){ .cells = g_ptr_array_new_with_free_func(g_free) };
	csv_init(&row->parser, options);
	csv_set_delim(&row->parser, separator);
}

static gboolean feed(Row *row, const char *text)
{
	return csv_parse(&row->parser, text, strlen(text), add_cell, end_row, row) == strlen(text);
}

GPtrArray *diag_csv_split(const char *line, char separator)
{
	Row row;

	row_init(&row, separator, 0);
	feed(&row, line);
	csv_fini(&row.parser, add_cell, NULL, &row);
	csv_free(&row.parser);
	return row.cells;
}

/* A line with a stray quote was typed, not saved, so it is a row by itself. */
GPtrArray *diag_csv_read_row(DiagLines *lines, const char *line, char separator, GString *text,
			     GError **error)
{
	guint first = lines->number, count = 0;
	const char *next = line;
	gboolean well_formed;
	Row row;

	row_init(&row, separator, CSV_STRICT | CSV_REPALL_NL);
	do {
		well_formed = feed(&row, next) && feed(&row, "\n");
		if (text)
			diag_text_add(text, " ", "%s", next);
	} while (well_formed && !row.ended && ++count < MAX_LINES_IN_ROW &&
		 (next = diag_lines_next(lines)));
	csv_free(&row.parser);
	if (row.ended)
		return row.cells;
	g_ptr_array_unref(row.cells);
	if (!well_formed && !count)
		return diag_csv_split(line, separator);
	diag_fail(error, DIAG_ERROR_FORMAT, "%s:%u: a quote is not closed", lines->name, first);
	return NULL;
}
