/* The insides of an ignore list. ibdiagkit-files(5) gives the format. */
#pragma once

#include <libdiag/audit/audit.h>
#include <libdiag/fabric/private.h>

typedef struct DiagIgnoreEntry {
	struct DiagIgnoreEntry *next; /* under the same key */
	char *rule, *node, *comment;
	int port; /* -1 for any */
	guint line;
} DiagIgnoreEntry;

struct DiagIgnoreList {
	char *file;
	GPtrArray *entries;
	GHashTable *by_node; /* in lower case; those with a pattern are under "*" */
};
