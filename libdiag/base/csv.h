/* One line of comma-separated values. Private to libdiag. */
#pragma once

#include <libdiag/wire/private.h>

#pragma GCC visibility push(hidden)

/* The cells, without their quotes and the space around them. Free with g_ptr_array_unref(). */
GPtrArray *diag_csv_split(const char *line, char separator);

#pragma GCC visibility pop
