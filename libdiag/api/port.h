/* A port in the model. Its fabric owns the ports, records and constant strings returned here. */
#pragma once

#include <libdiag/api/node.h>

G_BEGIN_DECLS

typedef enum {
	DIAG_LAYER_INFINIBAND,
	DIAG_LAYER_ETHERNET,
	DIAG_LAYER_OTHER, /* the driver says that it is neither */
	DIAG_LAYER_UNKNOWN,
} DiagLinkLayer;

DiagNode *diag_port_node(const DiagPort *port);

/* 0 is a switch's own port, which has no cable. */
guint diag_port_number(const DiagPort *port);

/* FALSE where the source was a few lines that do not give it. The number is then made up. */
gboolean diag_port_number_is_known(const DiagPort *port);

/* Its label on the front panel, such as "1/3/2", where the source gave one; otherwise NULL. */
const char *diag_port_panel(const DiagPort *port);

/* The other end of its link, or NULL. */
DiagPort *diag_port_peer(const DiagPort *port);

/* The port that holds its address and capability masks: port 0 on a switch, otherwise itself. */
DiagPort *diag_port_end_port(const DiagPort *port);

/* The end port's GUID; 0 if unknown. */
guint64 diag_port_guid(const DiagPort *port);

DiagLinkLayer diag_port_link_layer(const DiagPort *port);

/* "InfiniBand" or "Ethernet"; NULL for the others. Static. */
const char *diag_link_layer_name(DiagLinkLayer layer);

/* An attribute exactly as the port gave it. NULL if it was not asked for. */
const DiagRecord *diag_port_record(const DiagPort *port, DiagAttr attr);

/*
 * A field of the port or of its node. Those that are valid only on end ports come from
 * diag_port_end_port(). The value is 0 where the field is unknown.
 */
gboolean diag_port_has(const DiagPort *port, DiagField field);
guint64 diag_port_get(const DiagPort *port, DiagField field);

/* FALSE for the fields of speeds that the port's capability masks say it lacks. */
gboolean diag_port_field_is_valid(const DiagPort *port, DiagField field);

/* The route that its node was read by: the port's own if it has one. NULL in a file. */
const DiagRoute *diag_port_route(const DiagPort *port);

/* Whether the physical link is known to be up, or known to be down. Both may be false. */
gboolean diag_port_is_up(const DiagPort *port);
gboolean diag_port_is_down(const DiagPort *port);

/* Whether somebody has switched it off. */
gboolean diag_port_is_disabled(const DiagPort *port);

/* What this end reports. A port that is down has no rate, whatever its fields hold. */
DiagRate diag_port_rate(const DiagPort *port);

DiagModes diag_port_supported(const DiagPort *port);
DiagModes diag_port_enabled(const DiagPort *port);

/* Whether its link is up and whatever is at the far end gave no answer. */
gboolean diag_port_far_end_is_silent(const DiagPort *port);

/*
 * What was asked of the port, or of its node through it, in vain: "PortInfo: no answer".
 * NULL if nothing was. Free with g_free().
 */
char *diag_port_missing_text(const DiagPort *port);

/* "Active" for a link that is up, otherwise the physical state: "Polling". Free with g_free(). */
char *diag_port_state_text(const DiagPort *port);

/* For messages: "leaf-03/7". Free with g_free(). */
char *diag_port_label(const DiagPort *port);

/* Shell words that name exactly this port to the tools: "leaf-03 7". Free with g_free(). */
char *diag_port_operands(const DiagPort *port);

G_END_DECLS
