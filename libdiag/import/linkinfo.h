/* What the two halves of the reader of iblinkinfo share. */
#pragma once

#include <libdiag/import/import.h>

#pragma GCC visibility push(hidden)

/* What all the lines together show of a node. */
typedef struct {
	guint first_port;
	gboolean is_switch, split_mode;
} DiagLinkHint;

typedef struct {
	DiagMention mention;
	char *description; /* NULL where the block's heading was grepped away */
	char *label;	   /* ibdiagnet prints one in place of the port's number */
	char *key;	   /* its LID and description */
	const DiagLinkHint *hint;
} DiagLinkEnd;

/* One line. */
typedef struct {
	DiagLinkEnd near, far;
	gboolean linked;
	guint number;
	guint block; /* counts the headings; 0 without one */
	guint64 state, physical;
	DiagRate rate, could_be;
	DiagPort *port; /* once it is in the model */
} DiagLinkRow;

/* linkinfo-join.c: puts the rows of one paste into the model. */
void diag_linkinfo_join(DiagImport *import, GPtrArray *rows);

#pragma GCC visibility pop
