/* What the topo.* rules share: which switches are leaves, and what kind of hosts they serve. */
#pragma once

#include <libdiag/audit/rules.h>

gboolean diag_port_leads_to_host(const DiagPort *port);

/* Whether a cable leads from the port to another switch. */
gboolean diag_port_is_trunk(const DiagPort *port);

/* The number of host links of each node, by its index. Free with g_free(). */
guint *diag_count_hosts(const DiagFabric *fabric);

gboolean diag_node_is_leaf(const DiagNode *node, const guint *n_hosts);

/* Equal for hosts whose names differ only in their numbers, such as gpu7 and gpu12. */
guint diag_host_family(const DiagNode *adapter);

/* The family of most of the leaf's hosts. */
guint diag_leaf_family(const DiagNode *leaf);

gboolean diag_check_uplinks(DiagAudit *audit);
gboolean diag_check_rails(DiagAudit *audit);
