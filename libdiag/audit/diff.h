/* How a fabric's cabling differs from a baseline's or a plan's, by meaning. */
#pragma once

#include <libdiag/fabric/private.h>

typedef enum {
	DIAG_DIFF_NODES_GONE, /* `was` is on the main one of `count` connected nodes */
	DIAG_DIFF_LINK_GONE,
	DIAG_DIFF_MOVED,   /* `now` is the end that stayed, and `was` that end before */
	DIAG_DIFF_SWAPPED, /* the cables at `now` and `other` belong in each other's place */
	DIAG_DIFF_KEPT,	   /* `was` and `now` are the same link */
	DIAG_DIFF_NODES_NEW,
	DIAG_DIFF_LINK_NEW,
	DIAG_DIFF_REPLACED, /* the node of `now` is in the place of that of `was` */
} DiagDiffKind;

typedef struct {
	DiagDiffKind kind;
	const DiagPort *was; /* in the old fabric */
	const DiagPort *now, *other;
	guint count;
} DiagDifference;

/* One of the two fabrics, and each of its nodes' counterpart in the other. */
typedef struct {
	const DiagFabric *fabric;
	GHashTable *counterparts;
	GHashTable *ports; /* where a port's counterpart is not on that of its node */
	gboolean whole; /* it lists every link of its subnet, but at nodes that are noted as lacking
			   some */
	gboolean mapped;    /* nothing is hidden behind a port that gave no answer */
	gboolean has_links; /* not so in a list of adapters */
} DiagDiffSide;

typedef struct {
	DiagDiffSide old, new;
	gboolean is_plan;
	gboolean is_partial; /* some old link is neither seen nor known to be gone */
	GArray *differences;
	GHashTable *accounted; /* the ports of either fabric whose links a difference covers */
} DiagDiff;

/* With `matches` from old nodes to new ones, `old` is a plan. Without, nodes match by GUID. */
DiagDiff *diag_diff_new(const DiagFabric *old, const DiagFabric *new, GHashTable *matches);
void diag_diff_free(DiagDiff *diff);

/* Whether the two have no node in common. Then nothing is lost and nothing is new. */
gboolean diag_diff_is_unrelated(const DiagDiff *diff);

/* The same node or port on the other side, or NULL. */
const DiagNode *diag_diff_node(const DiagDiffSide *side, const DiagNode *node);
DiagPort *diag_diff_counterpart(const DiagDiffSide *side, const DiagPort *port);

/* The rest is for the files that make a diff. */
void diag_diff_add(DiagDiff *diff, DiagDifference difference);

/* Whether the other side certainly has no link, or another one, at this port. */
gboolean diag_diff_is_seen(const DiagDiff *diff, const DiagDiffSide *side, const DiagPort *port);

/* Both add nothing for a link that a difference already covers. */
void diag_diff_old_link(DiagDiff *diff, const DiagPort *was);
void diag_diff_new_link(DiagDiff *diff, const DiagPort *now);

/* diff-match.c */
void diag_diff_match_by_guid(DiagDiff *diff);
void diag_diff_match_as_planned(DiagDiff *diff, GHashTable *matches);

/* diff-nodes.c: the nodes that only this side has. */
void diag_diff_nodes(DiagDiff *diff, const DiagDiffSide *side);
