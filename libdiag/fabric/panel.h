/* Ports by the labels on a switch's front panel. diag_port_panel() gives a port's label. */
#pragma once

#include <libdiag/fabric/fabric.h>

/* "17 (1/9/1)", or just "17". Free with g_free(). */
char *diag_port_number_text(const DiagPort *port);

/* Whether a port operand is a label, such as 1/9/1 or sw9p1. A bare number never is. */
gboolean diag_panel_is_label(const char *text);

/* The number of the port with that label. Fails with DIAG_ERROR_INVALID unless it is certain. */
gboolean diag_node_find_panel(const DiagNode *node, const char *label, guint *number,
			      GError **error);
