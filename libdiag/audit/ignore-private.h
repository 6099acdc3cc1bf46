/* The insides of an ignore list. ibdiagkit-files(5) gives the format. */
#pragma once

#include <libdiag/audit/audit.h>
#include <libdiag/fabric/private.h>

enum {
	DIAG_IGNORE_MAX_PART = 24
};

typedef struct DiagIgnoreEntry {
	struct DiagIgnoreEntry *next; /* under the same key */
	char *rule, *node, *comment;
	int port; /* -1 for any */
	guint line;
	guint n_chained; /* itself and those after it */
} DiagIgnoreEntry;

struct DiagIgnoreList {
	char *file;
	GPtrArray *entries;
	GHashTable *by_node; /* the entries that name a node, in lower case */
	GHashTable
		*by_part; /* those with a pattern, under a text that each name it fits must hold */
	guint32 part_lengths; /* a bit for each length that such a text has */
};
