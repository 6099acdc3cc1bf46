/* What the two halves of the reader of smpquery, ibportstate and perfquery share. */
#pragma once

#include <libdiag/import/import.h>

#pragma GCC visibility push(hidden)

/* What ibportstate says before a block. */
typedef enum {
	DIAG_ROLE_NONE,
	DIAG_ROLE_QUERY,
	DIAG_ROLE_INITIAL,
	DIAG_ROLE_PEER,
	DIAG_ROLE_AFTER,
} DiagRole;

typedef struct {
	DiagAttr attr; /* DIAG_N_ATTRS for one that is not read */
	DiagRole role;
	DiagNodeType type; /* if ibportstate gave it */
	char *address;	   /* NULL without a heading */
	guint port;
	DiagRecord *records;
} DiagBlock;

/* attribute-blocks.c */

gboolean diag_block_has(const DiagBlock *block, DiagField field);
guint64 diag_block_get(const DiagBlock *block, DiagField field);

/* Whether it begins as a tool's whole output does. Lines that were grepped out may be any few. */
gboolean diag_block_is_verbatim(const DiagBlock *block);

gboolean diag_block_is_cut(const DiagBlock *block);

/* The port that it is about, which is added if it is new. */
DiagPort *diag_block_port(DiagImport *import, const DiagBlock *block);

#pragma GCC visibility pop
