/*
 * The model: what is known of a fabric, whether it came from a sweep or from a file.
 *
 * A fabric owns its nodes and ports. Pointers to them, and the constant strings and records that
 * they return, last as long as the fabric does. Reading a port again updates its records in place.
 */
#pragma once

#include <libdiag/api/address.h>
#include <libdiag/api/rate.h>

G_BEGIN_DECLS

typedef struct DiagFabric DiagFabric;
typedef struct DiagNode DiagNode;
typedef struct DiagPort DiagPort;

/* Each node in turn, in natural order of names; NULL past the last. */
DiagNode *diag_fabric_node(const DiagFabric *fabric, guint index);

#define DIAG_FOR_EACH_NODE(node, fabric)                                                           \
	for (DiagNode *node = diag_fabric_node(fabric, 0); node; node = diag_node_next(node))

/*
 * Each link once, as its first end, in the order of the nodes. Of a switch and an adapter, the
 * switch comes first. Free the array with g_ptr_array_unref().
 */
GPtrArray *diag_fabric_links(const DiagFabric *fabric);

/* What it holds, in words: "6 switches, 24 adapters, 39 links". Free with g_free(). */
char *diag_fabric_summary(const DiagFabric *fabric);

/* Where the facts came from, in words: "login1 mlx5_0/1". NULL if unknown. */
const char *diag_fabric_source(const DiagFabric *fabric);

/* When they were read, in microseconds since 1970. 0 if unknown. */
gint64 diag_fabric_time(const DiagFabric *fabric);

/*
 * All that is missing, in words: what the source noted, a local port that is down, and each port's
 * diag_port_missing_text(). Free with g_strfreev().
 */
char **diag_fabric_missing(const DiagFabric *fabric);

/* Whether that list is empty. */
gboolean diag_fabric_is_complete(const DiagFabric *fabric);

/*
 * The port that a target leads to: port 0 of a switch, and the first known port of an adapter that
 * is named as a whole. A name is a description, a name-map entry, a local device or, failing
 * those, a host name. Letter case, spacing and the domain count only to tell nodes apart. NULL with
 * DIAG_ERROR_NOT_FOUND or DIAG_ERROR_AMBIGUOUS.
 */
DiagPort *diag_fabric_find(const DiagFabric *fabric, const DiagTarget *target, GError **error);

G_END_DECLS
