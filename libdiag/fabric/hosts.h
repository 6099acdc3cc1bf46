/* Hosts, which are groups of adapters, and the part of a fabric that some of them use. */
#pragma once

#include <libdiag/fabric/fabric.h>

/* Some hosts, as found in one fabric. */
typedef struct {
	const DiagFabric *fabric;
	GPtrArray *adapter_ports; /* host by host, and rail by rail */
	GPtrArray *ports;	  /* those, their far ends, and both ends of their leaves' trunks */
	GPtrArray *absent;	  /* the names that fit no adapter */
	GHashTable *leaves;	  /* the switches that the adapters are cabled to, as a set */
	GHashTable *members;	  /* `ports` and their nodes, as a set */
} DiagHosts;

/* `names` ends with NULL, and must outlast the result. Free with diag_hosts_free(). */
DiagHosts *diag_hosts_find(const DiagFabric *fabric, char *const *names);

/* Accepts NULL. */
void diag_hosts_free(DiagHosts *hosts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagHosts, diag_hosts_free)

/* A copy of just the hosts' `ports`, with their nodes and links. Free with diag_fabric_free(). */
DiagFabric *diag_hosts_excerpt(const DiagHosts *hosts);

/* Whether the node has one of the hosts' `ports`. */
gboolean diag_hosts_use(const DiagHosts *hosts, const DiagNode *node);

/* Whether the port is among the hosts' `ports`, or is port 0 of a switch that they use. */
gboolean diag_hosts_cover(const DiagHosts *hosts, const DiagPort *port);

/* The adapters of the host with that name; NULL if there is none, or another node fits it better.
 */
const GPtrArray *diag_fabric_host_meant(const DiagFabric *fabric, const char *name);

/* "did you mean 'gpu12'?" for a name that fits nothing, or NULL. Free with g_free(). */
char *diag_fabric_suggestion(const DiagFabric *fabric, const char *name);

/* "gpu[03-04] have fewer adapters on the fabric than ...", or NULL if none has. g_free(). */
char *diag_hosts_short_text(const DiagHosts *hosts);

/* Whether the node is an adapter whose name does not tell which host it is in. */
gboolean diag_node_is_nameless_adapter(const DiagNode *node);

/* Whether the source sets out to list a whole subnet, or has links and no loose ends. */
gboolean diag_fabric_lists_all(const DiagFabric *fabric);

/* Why a host that was not found may be on the fabric all the same, or NULL. Free with g_free(). */
char *diag_hosts_doubt(const DiagFabric *fabric);

/* "gpu[03-04] are not on the fabric", with any doubt; NULL if none is absent. g_free(). */
char *diag_hosts_absent_text(const DiagHosts *hosts);
