/*
 * What is not known of a fabric, and why. Any of it makes a result incomplete, but a rule asks only
 * about the scope that it needs. A request that failed stays on its port, as a record's state; all
 * else is noted here.
 */
#pragma once

#include <libdiag/fabric/fabric.h>

/* How each note about a sweep that was cut short begins. Snapshots hold these words. */
#define DIAG_SWEEP_UNFINISHED "the sweep did not finish"

typedef enum {
	DIAG_SCOPE_TOPOLOGY,  /* nodes or links may be absent from the model */
	DIAG_SCOPE_ATTRIBUTE, /* facts about nodes and ports that are in it */
	DIAG_SCOPE_INPUT,     /* a line that tells of trouble, and stands for nothing in it */
	DIAG_N_SCOPES
} DiagScope;

typedef struct {
	DiagScope scope;
	DiagNode *node; /* its subject; NULL if it may concern any node */
	const char *text;
} DiagMissing;

void diag_fabric_note_missing(DiagFabric *fabric, DiagScope scope, DiagNode *node,
			      const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Each that was noted, in turn; NULL past the last. Valid until another is noted. */
const DiagMissing *diag_fabric_noted(const DiagFabric *fabric, guint index);

/* Whether something of that scope was noted: of any subject, or that may concern this node. */
gboolean diag_fabric_lacks(const DiagFabric *fabric, DiagScope scope);
gboolean diag_node_lacks(const DiagNode *node, DiagScope scope);

/* Whether every node and link is known, whatever else could not be read. */
gboolean diag_fabric_is_mapped(const DiagFabric *fabric);

/* Its word in a snapshot. Static. */
const char *diag_scope_name(DiagScope scope);
