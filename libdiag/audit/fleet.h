/* The node check on a source that holds several hosts, or a host among the nodes of its fabric. */
#pragma once

#include <libdiag/audit/rules.h>

/* Whether a host listed the node as its own, as against the fabric showing it. */
gboolean diag_node_is_own_adapter(const DiagNode *node);
gboolean diag_fabric_has_own_adapters(const DiagFabric *fabric);

/*
 * Calls `check` with the ports of one host at a time, and puts the host before its findings. It may
 * drop ports. Returns whether any call had the data to judge.
 */
gboolean diag_audit_each_host(DiagAudit *audit, gboolean (*check)(DiagAudit *audit));

/* "8 InfiniBand ports", or "16 InfiniBand ports of 2 hosts (gpu[01-02])". Free with g_free(). */
char *diag_audit_node_scope(const DiagAudit *audit);
