#include <langinfo.h>
#include <libsmartcols.h>

#include <libdiag/diag.h>
#include <src/common/table.h>

/* libsmartcols needs about a kilobyte for each row, so a long table goes out in pages. */
enum {
	ROWS_IN_PAGE = 4096
};

typedef struct {
	const char *label;
	GPtrArray *cells; /* by row; the rows past its end are empty */
} Column;

struct Table {
	gboolean as_blocks, paged;
	GArray *columns;
	guint n_rows;
};

static void clear_column(gpointer column)
{
	g_ptr_array_unref(((Column *)column)->cells);
}

Table *table_new(gboolean as_blocks)
{
	Table *table = g_new0(Table, 1);

	table->as_blocks = as_blocks;
	table->columns = g_array_new(FALSE, FALSE, sizeof(Column));
	g_array_set_clear_func(table->columns, clear_column);
	return table;
}

/* A label that comes twice in a row, as for the two ends of a link, makes two columns. */
static GPtrArray *cells_of(Table *table, const char *label)
{
	Column column = { label };

	for (guint i = 0; i < table->columns->len; i++) {
		const Column *known = &g_array_index(table->columns, Column, i);

		if (!strcmp(known->label, label) && known->cells->len <= table->n_rows)
			return known->cells;
	}
	column.cells = g_ptr_array_new_with_free_func(g_free);
	g_array_append_val(table->columns, column);
	return column.cells;
}

void table_set(Table *table, const char *label, const char *text)
{
	GPtrArray *cells = cells_of(table, label);

	g_ptr_array_set_size(cells, table->n_rows);
	g_ptr_array_add(cells, text ? diag_text_printable(text) : NULL);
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

static gboolean is_empty(const Column *column)
{
	for (guint i = 0; i < column->cells->len; i++)
		if (column->cells->pdata[i])
			return FALSE;
	return TRUE;
}

static void print_page(Table *table, gboolean only_page)
{
	struct libscols_table *layout = layout_new(!table->paged);
	g_autoptr(GPtrArray) shown = g_ptr_array_new();

	for (guint i = 0; i < table->columns->len; i++) {
		const Column *column = &g_array_index(table->columns, Column, i);
		g_autofree char *heading = g_ascii_strup(column->label, -1);

		if (only_page && is_empty(column))
			continue;
		scols_table_new_column(layout, heading, 0, 0);
		g_ptr_array_set_size(column->cells, table->n_rows);
		g_ptr_array_add(shown, column->cells);
	}
	for (guint row = 0; shown->len && row < table->n_rows; row++) {
		struct libscols_line *line = scols_table_new_line(layout, NULL);

		for (guint i = 0; i < shown->len; i++)
			scols_line_set_data(line, i,
					    g_ptr_array_index((GPtrArray *)shown->pdata[i], row) ?:
						    "-");
	}
	print_layout(layout);
	for (guint i = 0; i < shown->len; i++)
		g_ptr_array_set_size(shown->pdata[i], 0);
	table->n_rows = 0;
	table->paged = TRUE;
}

void table_end_row(Table *table)
{
	if (table->as_blocks)
		table_flush_block(table);
	else if (++table->n_rows == ROWS_IN_PAGE)
		print_page(table, FALSE);
}

void table_finish(Table *table)
{
	if (!table->as_blocks)
		print_page(table, !table->paged);
	g_array_unref(table->columns);
	g_free(table);
}
