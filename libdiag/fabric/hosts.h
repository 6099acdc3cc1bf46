/* Hosts, which are groups of adapters, and the part of a fabric that some of them use. */
#pragma once

#include <libdiag/fabric/fabric.h>

/* Some hosts, as found in one fabric. */
typedef struct {
	const DiagFabric *fabric;
	GPtrArray *adapter_ports; /* host by host, and rail by rail */
	GPtrArray *ports;	  /* those, their far ends, and both ends of their leaves' trunks */
	GPtrArray *absent;	  /* the names that fit no adapter */
	GHashTable *members;	  /* `ports`, as a set */
} DiagHosts;

/* `names` ends with NULL, and must outlast the result. Free with diag_hosts_free(). */
DiagHosts *diag_hosts_find(const DiagFabric *fabric, char *const *names);

/* Accepts NULL. */
void diag_hosts_free(DiagHosts *hosts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagHosts, diag_hosts_free)

/* Why a host that was not found may be on the fabric all the same, or NULL. Free with g_free(). */
char *diag_hosts_doubt(const DiagFabric *fabric);

/* "gpu[03-04] are not on the fabric", with any doubt; NULL if none is absent. g_free(). */
char *diag_hosts_absent_text(const DiagHosts *hosts);
