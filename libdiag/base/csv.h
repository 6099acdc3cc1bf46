/* Comma-separated values, as libcsv reads them. */
#pragma once

#include <libdiag/base/lines.h>

/* The cells, without their quotes and the space around them. Free with g_ptr_array_unref(). */
GPtrArray *diag_csv_split(const char *line, char separator);

/*
 * The same for the row that starts with `line`, the last that `lines` gave. A quoted cell goes on
 * over the next lines, joined by spaces; `text`, unless NULL, gets them too. NULL with
 * DIAG_ERROR_FORMAT, and the row's line, if a quote is not closed.
 */
GPtrArray *diag_csv_read_row(DiagLines *lines, const char *line, char separator, GString *text,
			     GError **error);
