/* Hosts whose names differ only in their numbers are of one kind, and should be built alike. */
#pragma once

#include <libdiag/fabric/fabric.h>

typedef struct {
	const GPtrArray *adapters; /* of DiagNode; the fabric owns the list */
	const GPtrArray *kind;	   /* such a list for each host of its kind, itself included */
	guint usual;		   /* how many adapters most of the others have at least */
	guint n_usual;		   /* how many of them do */
} DiagShortHost;

typedef struct {
	GArray *hosts; /* of DiagShortHost, in the order of their names */
	GHashTable *kinds;
} DiagShortHosts;

/* The hosts that have fewer adapters than most of their kind. */
DiagShortHosts diag_short_hosts_find(const DiagFabric *fabric);
void diag_short_hosts_clear(DiagShortHosts *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DiagShortHosts, diag_short_hosts_clear)
