/* What one switch does with a packet, and the path that follows from that. */
#pragma once

#include <libdiag/api/path.h>
#include <libdiag/fabric/table.h>

enum {
	DIAG_LIDS_IN_BLOCK = 64,
	DIAG_ENTRY_NONE = 255,
	DIAG_ENTRY_UNKNOWN = 256
};

/* The port that the switch sends the LID out by, where 0 is the switch itself; or DIAG_ENTRY_*. */
guint diag_switch_entry(const DiagNode *node, guint lid);

/* Whether the switch forwards by private tables, so that the plain one proves nothing. */
gboolean diag_switch_has_private_tables(const DiagNode *node);

DiagAdaptive diag_switch_adaptive(const DiagNode *node);

/* "on", "off" or "unknown". Static. */
const char *diag_adaptive_name(DiagAdaptive adaptive);

/* What becomes of data that is to leave by that port. It "arrives" if it reaches the far end. */
DiagPathOutcome diag_exit_outcome(const DiagNode *node, guint number);

/* Whether the port is known to be in a state in which it carries no data. */
gboolean diag_port_is_inactive(const DiagPort *port);

/* The path between two end ports, as far as the model knows it. A `lid` of 0 is the base LID. */
DiagPath *diag_path_new(DiagPort *from, DiagPort *to, guint lid);

/* The index of the first hop that is part of the circle, in a path that loops. */
guint diag_path_loop_start(const DiagPath *path);

/* Whether a packet for that LID of `to` has arrived at `port`: the planes of an XDR port share it.
 */
gboolean diag_port_receives_for(const DiagPort *port, const DiagPort *to, guint lid);
