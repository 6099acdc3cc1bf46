/* What the two halves of the reader of ibdiagnet's db_csv share. */
#pragma once

#include <libdiag/formats/import.h>

#pragma GCC visibility push(hidden)

/* dbcsv-columns.c: the field that a section's column holds, or DIAG_N_FIELDS. */
DiagField diag_dbcsv_field(const char *section, const char *column);

/* Stores a cell of such a column. FALSE if it is neither a value nor a mark for "none". */
gboolean diag_dbcsv_store(DiagRecord **records, DiagField field, const char *cell);

#pragma GCC visibility pop
