#include <langinfo.h>
#include <libsmartcols.h>

#include <libdiag/tools.h>
#include <src/common/table.h>

/* libsmartcols needs about a kilobyte for each row, so a long table goes out in pages. */
enum {
	ROWS_IN_PAGE = 1024
};

enum {
	SCREEN_WIDTH = 120,
	GAP = 2,
	LEAST_REMARK = 12 /* the room that a last column of prose needs */
};

typedef struct {
	const char *label;
	GPtrArray *cells; /* by row; the rows past its end are empty */
	guint width;	  /* 0 while every cell is empty */
} Column;

struct Table {
	gboolean as_blocks;
	GArray *columns;
	GStringChunk *texts; /* the cells; most repeat, and are kept once */
	guint n_rows;
	GPtrArray *overflow; /* by row: a last cell that gets a line of its own; may be NULL */
};

static void clear_column(gpointer column)
{
	g_ptr_array_unref(((Column *)column)->cells);
}

Table *table_new(gboolean as_blocks)
{
	Table *table = g_new0(Table, 1);

	table->as_blocks = as_blocks;
	table->texts = g_string_chunk_new(4096);
	table->columns = g_array_new(FALSE, FALSE, sizeof(Column));
	g_array_set_clear_func(table->columns, clear_column);
	return table;
}

/* A label that comes twice in a row, as for the two ends of a link, makes two columns. */
static Column *column_of(Table *table, const char *label)
{
	Column *added;

	for (guint i = 0; i < table->columns->len; i++) {
		Column *known = &g_array_index(table->columns, Column, i);

		if (known->cells->len <= table->n_rows && !strcmp(known->label, label))
			return known;
	}
	g_array_set_size(table->columns, table->columns->len + 1);
	added = &g_array_index(table->columns, Column, table->columns->len - 1);
	*added = (Column){ label, g_ptr_array_new() };
	return added;
}

static guint width_of(const char *text)
{
	guint width = 0;

	for (; *text; text = g_utf8_next_char(text))
		width += 1 + ((guchar)*text >= 0x80 && g_unichar_iswide(g_utf8_get_char(text)));
	return width;
}

void table_set(Table *table, const char *label, const char *text)
{
	g_autofree char *printable = text ? diag_text_printable(text) : NULL;
	Column *column = column_of(table, label);

	g_ptr_array_set_size(column->cells, table->n_rows + 1);
	if (!printable)
		return;
	column->cells->pdata[table->n_rows] = g_string_chunk_insert_const(table->texts, printable);
	column->width = MAX(column->width, MAX(width_of(printable), strlen(label)));
}

static struct libscols_table *layout_new(gboolean headings)
{
	struct libscols_table *layout = scols_new_table();

	scols_table_enable_noheadings(layout, !headings);
	/* Without encoding, libsmartcols loops for ever on a byte that the locale lacks. */
	scols_table_enable_noencoding(layout, !strcmp(nl_langinfo(CODESET), "UTF-8"));
	scols_table_set_termforce(layout, SCOLS_TERMFORCE_NEVER);
	scols_table_set_column_separator(layout, "  ");
	return layout;
}

static void print_layout(struct libscols_table *layout)
{
	if (!scols_table_is_empty(layout))
		scols_print_table(layout);
	scols_unref_table(layout);
}

void table_flush_block(Table *table)
{
	struct libscols_table *layout;

	if (!table->as_blocks)
		return;
	layout = layout_new(FALSE);
	scols_table_new_column(layout, "", 0, 0);
	scols_table_new_column(layout, "", 0, 0);
	for (guint i = 0; i < table->columns->len; i++) {
		const Column *column = &g_array_index(table->columns, Column, i);
		g_autofree char *label = g_strconcat("  ", column->label, ":", NULL);
		struct libscols_line *line;

		if (!column->cells->pdata[0])
			continue;
		line = scols_table_new_line(layout, NULL);
		scols_line_set_data(line, 0, label);
		scols_line_set_data(line, 1, column->cells->pdata[0]);
	}
	print_layout(layout);
	g_array_set_size(table->columns, 0);
}

static const char *cell_of(const Column *column, guint row)
{
	return (row < column->cells->len ? column->cells->pdata[row] : NULL) ?: "-";
}

static void print_page(const Table *table, guint first, guint end)
{
	struct libscols_table *layout = layout_new(first == 0);
	const Column *columns = (const Column *)table->columns->data;

	for (guint i = 0; i < table->columns->len; i++) {
		g_autofree char *heading = g_ascii_strup(columns[i].label, -1);

		scols_table_new_column(layout, heading, columns[i].width, 0);
	}
	for (guint row = first; row < end; row++) {
		struct libscols_line *line = scols_table_new_line(layout, NULL);

		for (guint i = 0; i < table->columns->len; i++)
			scols_line_set_data(line, i, cell_of(&columns[i], row));
	}
	print_layout(layout);
}

void table_end_row(Table *table)
{
	if (table->as_blocks)
		table_flush_block(table);
	else
		table->n_rows++;
}

/* Cells with the same text are one string. */
static gboolean is_uniform(const Table *table, const Column *column)
{
	for (guint row = 1; row < table->n_rows; row++)
		if (cell_of(column, row) != cell_of(column, 0))
			return FALSE;
	return table->n_rows > 1;
}

/* The verdict on a link is three words in most rows, and a sentence in a few. */
static gboolean is_prose(const Column *column)
{
	return column->width > SCREEN_WIDTH / 3 && strcmp(column->label, "Link") == 0;
}

/* Prose in the last column counts as short, since it can go below its row. */
static guint total_width(const Table *table, gboolean with_uniform)
{
	guint width = 0;

	for (guint i = 0; i < table->columns->len; i++) {
		const Column *column = &g_array_index(table->columns, Column, i);
		gboolean is_remark = i + 1 == table->columns->len && is_prose(column);

		if (with_uniform || !is_uniform(table, column))
			width += (is_remark ? LEAST_REMARK : column->width) + (width ? GAP : 0);
	}
	return width;
}

/* Where that makes a table fit, what all its rows have in common is said once, above it. */
static void lift_common_cells(Table *table)
{
	while (total_width(table, TRUE) > SCREEN_WIDTH &&
	       total_width(table, FALSE) <= SCREEN_WIDTH) {
		const Column *columns = (const Column *)table->columns->data, *widest = NULL;

		for (guint i = 0; i < table->columns->len; i++)
			if ((!widest || columns[i].width > widest->width) &&
			    is_uniform(table, &columns[i]))
				widest = &columns[i];
		if (!widest)
			return;
		printf("%s, in every row: %s\n", widest->label, cell_of(widest, 0));
		g_array_remove_index(table->columns, widest - columns);
	}
}

static void move_long_remarks(Table *table)
{
	Column *last = &g_array_index(table->columns, Column, table->columns->len - 1);
	guint width = total_width(table, TRUE);

	if (!is_prose(last) || width > SCREEN_WIDTH)
		return;
	table->overflow = g_ptr_array_new();
	g_ptr_array_set_size(table->overflow, table->n_rows);
	last->width = MIN(last->width, SCREEN_WIDTH - width + LEAST_REMARK);
	for (guint row = 0; row < table->n_rows; row++) {
		if (width_of(cell_of(last, row)) <= last->width)
			continue;
		table->overflow->pdata[row] = last->cells->pdata[row];
		last->cells->pdata[row] = (gpointer) "see below";
	}
}

static void print_remark(const char *text)
{
	while (*text) {
		const char *comma = strlen(text) > SCREEN_WIDTH - GAP ?
					    g_strrstr_len(text, SCREEN_WIDTH - GAP, ", ") :
					    NULL;
		int length = comma ? (int)(comma - text) + 1 : (int)strlen(text);

		printf("%*s%.*s\n", GAP, "", length, text);
		text += length + (comma != NULL);
	}
}

static void print_rows(const Table *table)
{
	for (guint first = 0, row = 0; row < table->n_rows; row++) {
		const char *remark = table->overflow ? table->overflow->pdata[row] : NULL;

		if (!remark && row + 1 < MIN(first + ROWS_IN_PAGE, table->n_rows))
			continue;
		print_page(table, first, row + 1);
		first = row + 1;
		if (remark)
			print_remark(remark);
	}
}

void table_finish(Table *table)
{
	for (guint i = table->columns->len; i-- > 0;)
		if (!g_array_index(table->columns, Column, i).width)
			g_array_remove_index(table->columns, i);
	lift_common_cells(table);
	if (table->columns->len) {
		move_long_remarks(table);
		print_rows(table);
	}
	g_clear_pointer(&table->overflow, g_ptr_array_unref);
	g_string_chunk_free(table->texts);
	g_array_unref(table->columns);
	g_free(table);
}
