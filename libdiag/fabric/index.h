/*
 * Finds nodes and ports by name, GUID, LID or host. Each part is made when it is first needed. The
 * fabric owns the lists, which last until a node, a name or a LID changes.
 */
#pragma once

#include <libdiag/fabric/fabric.h>

/* Targets, plans and ignore lists all take these, and the first that fits any node decides. */
typedef enum {
	DIAG_NAME_EXACT,
	DIAG_NAME_FOLDED, /* in any letter case and spacing */
	DIAG_NAME_SHORT,  /* "gpu01.site mlx5_0" as "gpu01 mlx5_0", "gpu01/mlx5_0" or "gpu01" */
	DIAG_N_NAME_FORMS
} DiagNameForm;

typedef struct {
	GHashTable *by_name[DIAG_N_NAME_FORMS];
	GHashTable *by_guid, *by_lid, *by_host, *by_host_name;
} DiagIndex;

/* name-forms.c */

/* Lower case, with single spaces. All spellings but the exact one are compared in this form. */
char *diag_name_fold(const char *name);

/* The node's names in the spellings up to `loosest`, and whether `name` is among them. */
GPtrArray *diag_node_name_forms(const DiagNode *node, DiagNameForm loosest);
gboolean diag_node_is_called(const DiagNode *node, const char *name, DiagNameForm loosest);

/* The name as the index of that kind has it. Free with g_free(). */
char *diag_name_key(const char *name, DiagNameForm kind);

/* index.c. Each list is in the order of the nodes, and NULL rather than empty. */

/* The nodes that the name fits best. */
const GPtrArray *diag_fabric_nodes_called(const DiagFabric *fabric, const char *name);

/* The nodes that have the GUID, as their own or as a port's: some formats give only the latter. */
const GPtrArray *diag_fabric_guid_owners(const DiagFabric *fabric, guint64 guid);

/* The one node that has the GUID; NULL if none does, or several do. */
DiagNode *diag_fabric_guid_owner(const DiagFabric *fabric, guint64 guid);

/* The end ports whose range of LIDs holds this one. */
const GPtrArray *diag_fabric_lid_owners(const DiagFabric *fabric, guint lid);

/* The nodes whose diag_node_host() is this. */
const GPtrArray *diag_fabric_host_adapters(const DiagFabric *fabric, const char *host);

/*
 * The adapters of a host as people name it: in any letter case, with or without its domain, or by
 * the first word of their entries in the node name map.
 */
const GPtrArray *diag_fabric_adapters_called(const DiagFabric *fabric, const char *host);

void diag_fabric_forget_index(DiagFabric *fabric);
