/* A port in the model. Its fabric owns the ports, records and constant strings returned here. */
#pragma once

#include <libdiag/api/node.h>

G_BEGIN_DECLS

typedef enum {
	DIAG_LAYER_INFINIBAND,
	DIAG_LAYER_ETHERNET,
	DIAG_LAYER_OTHER, /* the driver says that it is neither */
	DIAG_LAYER_UNKNOWN,
	DIAG_LAYER_NVSWITCH, /* InfiniBand inside one host, to manage its NVSwitches */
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

/* "InfiniBand", "Ethernet" or "NVSwitch"; NULL for the others. Static. */
const char *diag_link_layer_name(DiagLinkLayer layer);

/*
 * A field of the port or of its node, by its names in the specification, as ibinfo -v shows them:
 * "PortInfo" and "LID". FALSE if it is unknown, or if there is no such field.
 */
gboolean diag_port_field(const DiagPort *port, const char *attribute, const char *field,
			 guint64 *value);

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

G_END_DECLS
