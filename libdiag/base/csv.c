#include <csv.h>

#include <libdiag/base/csv.h>

static void add_cell(void *text, size_t length, void *cells)
{
	g_ptr_array_add(cells, g_strstrip(g_strndup(text ?: "", length)));
}

GPtrArray *diag_csv_split(const char *line, char separator)
{
	GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
	struct csv_parser parser;

	csv_init(&parser, 0);
	csv_set_delim(&parser, separator);
	csv_parse(&parser, line, strlen(line), add_cell, NULL, cells);
	csv_fini(&parser, add_cell, NULL, cells);
	csv_free(&parser);
	return cells;
}
