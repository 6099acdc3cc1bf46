/* The subnet administrator's list of nodes. It may be stale or short, so it only shows the way. */
#pragma once

#include <libdiag/collect/collect.h>

/*
 * The one node with exactly this description, or with NULL all nodes: their names, GUIDs and LIDs,
 * and no links. NULL if the administrator is silent. Free with diag_fabric_free().
 */
DiagFabric *diag_directory_read(DiagEngine *engine, guint sm_lid, const char *description);

/* Whether the local port's partitions let the administrator tell it of every node. */
gboolean diag_directory_is_unfiltered(DiagEngine *engine);
