/* Lines up labelled values for the printer: as a table, or as a block for each row. */
#pragma once

#include <glib.h>

typedef struct Table Table;

Table *table_new(gboolean as_blocks);

/* Labels must outlast the table. A NULL text is unknown: "-" in a table, and no line in a block. */
void table_set(Table *table, const char *label, const char *text);
void table_end_row(Table *table);

/* Prints the part of a block that there is so far, so that something else can follow it. */
void table_flush_block(Table *table);

/* Prints the rest, and frees. */
void table_finish(Table *table);
