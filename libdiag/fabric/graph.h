/* Searches over the links of the model. */
#pragma once

#include <libdiag/fabric/fabric.h>

/* What it costs to leave by a port that has a peer; 0 if its link may not be used. */
typedef guint64 (*DiagLinkCost)(const DiagPort *port, gconstpointer data);

/*
 * The cheapest directed route from the end port `root` to each end port in reach: a DiagRoute for
 * each DiagPort. Only switches forward. Free with g_hash_table_unref().
 */
GHashTable *diag_graph_routes(const DiagPort *root, DiagLinkCost cost, gconstpointer data);

/*
 * `start` and the nodes that are linked to it, directly or not, without those that `excluded` has
 * as keys. All are added to `visited`, and none that is there already is entered. Free with
 * g_ptr_array_unref().
 */
GPtrArray *diag_graph_island(const DiagNode *start, GHashTable *excluded, GHashTable *visited);
