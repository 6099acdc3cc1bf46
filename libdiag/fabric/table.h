/* A port's tables: one array of bytes each, and a state for each block of it. */
#pragma once

#include <libdiag/fabric/fabric.h>
#include <libdiag/wire/table-rows.h>

/* wire/table-rows.h explains the members. */
typedef struct {
	const char *name;
	guint id, block_size, max_blocks, block_shift, port_shift, groups, traits;
} DiagTableRow;

const DiagTableRow *diag_table_row(DiagTableKind kind);

typedef struct DiagTable DiagTable;

struct DiagTable {
	DiagTable *next; /* the port's other tables */
	DiagTableKind kind;
	guint size; /* in bytes. Nothing is known past it, and it may end within a block */
	guint n_blocks;
	guint8 *states; /* a DiagRecordState for each block */
	guint8 *data;
};

/* NULL if the port has none. */
DiagTable *diag_port_table(const DiagPort *port, DiagTableKind kind);

/* Makes the table, or gives it that size. New blocks are zeroed, and not asked for. */
DiagTable *diag_port_size_table(DiagPort *port, DiagTableKind kind, guint size);

/* The next two functions take NULL as a table of which nothing was asked. */
DiagRecordState diag_table_state(const DiagTable *table, guint block);
gboolean diag_table_is_whole(const DiagTable *table);

/* The byte at `offset` and what follows it in its block; NULL unless that block was read. */
const guint8 *diag_table_at(const DiagTable *table, guint offset);

/* Stores a block. `data` counts only if the state is DIAG_RECORD_READ. */
void diag_table_store(DiagTable *table, guint block, DiagRecordState state, const guint8 *data);

/* Whether a block was asked for in vain, and that leaves the result incomplete. */
gboolean diag_table_failed(const DiagTable *table);

/* Adds "P_KeyTable: no answer for 1 of 4 blocks" to a list, for each table that failed. */
void diag_tables_add_failures(GString *text, const DiagTable *list);

void diag_port_copy_tables(DiagPort *port, const DiagPort *from);
void diag_tables_free(DiagTable *list);

/* Whether any port has a table of that kind. */
gboolean diag_fabric_has_table(const DiagFabric *fabric, DiagTableKind kind);
