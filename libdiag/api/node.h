/* A switch, an adapter or a router in the model. Its fabric owns everything returned here. */
#pragma once

#include <libdiag/api/fabric.h>

G_BEGIN_DECLS

/* NodeInfo's codes. */
typedef enum {
	DIAG_NODE_UNKNOWN,
	DIAG_NODE_CA,
	DIAG_NODE_SWITCH,
	DIAG_NODE_ROUTER,
} DiagNodeType;

/* What a node may be known by or for. Any of them may hold any bytes. */
typedef enum {
	DIAG_TEXT_ALIAS,       /* its entry in the node name map */
	DIAG_TEXT_DEVICE,      /* a local adapter's device: "mlx5_0" */
	DIAG_TEXT_DESCRIPTION, /* NodeDescription, without the spaces around it */
	DIAG_TEXT_MODEL,       /* "ConnectX-7" */
	DIAG_TEXT_FIRMWARE,
	DIAG_TEXT_BOARD,
	DIAG_N_TEXTS,
} DiagNodeText;

/* The next node of the fabric, or NULL. */
DiagNode *diag_node_next(const DiagNode *node);

/* The node GUID; 0 if unknown. */
guint64 diag_node_guid(const DiagNode *node);

DiagNodeType diag_node_type(const DiagNode *node);

/* "ca", "switch" or "router"; NULL for unknown. Static. */
const char *diag_node_type_name(DiagNodeType type);

/* NULL if unknown. */
const char *diag_node_text(const DiagNode *node, DiagNodeText which);

/* Its alias, device or description, whichever is known first; or NULL. */
const char *diag_node_name(const DiagNode *node);

/* For messages: the name, as short as it is unique, or with the GUID if it is not. Never NULL. */
const char *diag_node_label(const DiagNode *node);

/*
 * The host that an adapter is in: the first word of its description, as rdma-ndd writes it. NULL
 * for a switch, an aggregation node, a factory description and "localhost".
 */
const char *diag_node_host(const DiagNode *node);

/* A SHARP aggregation node looks like an adapter, but is part of its switch and has no cable. */
gboolean diag_node_is_aggregation(const DiagNode *node);

/* Whether the source only mentions the node, as the far end of a link. */
gboolean diag_node_is_unrecorded(const DiagNode *node);

/* The port of that number, or NULL if nothing is known of it. */
DiagPort *diag_node_port(const DiagNode *node, guint number);

/* The known port with the lowest number from `number` up, or NULL. */
DiagPort *diag_node_port_from(const DiagNode *node, guint number);

#define DIAG_FOR_EACH_PORT(port, node)                                                             \
	for (DiagPort *port = diag_node_port_from(node, 0); port;                                  \
	     port = diag_node_port_from(node, diag_port_number(port) + 1))

G_END_DECLS
