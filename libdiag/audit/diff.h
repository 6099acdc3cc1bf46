/* How a fabric's cabling differs from a baseline's or a plan's, by meaning. Private to libdiag. */
#pragma once

#include <libdiag/fabric/private.h>

#pragma GCC visibility push(hidden)

typedef enum {
	DIAG_DIFF_NODES_GONE, /* `was` is on the chief of `count` nodes that were joined to each
				 other */
	DIAG_DIFF_LINK_GONE,
	DIAG_DIFF_MOVED,   /* `now` is the end that stayed, and `was` that end before */
	DIAG_DIFF_SWAPPED, /* the cables at `now` and `other` belong in each other's place */
	DIAG_DIFF_KEPT,	   /* `was` and `now` are the same link */
	DIAG_DIFF_NODES_NEW,
	DIAG_DIFF_LINK_NEW,
	DIAG_DIFF_REPLACED,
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
	gboolean whole; /* what it does not list is not there */
} DiagDiffSide;

typedef struct {
	DiagDiffSide old, new;
	gboolean is_plan;
	GArray *differences;
	GHashTable *accounted; /* the ports of either fabric whose links a difference covers */
} DiagDiff;

/* With `matches` from old nodes to new ones, `old` is a plan. Without, nodes match by GUID. */
DiagDiff *diag_diff_new(const DiagFabric *old, const DiagFabric *new, GHashTable *matches);
void diag_diff_free(DiagDiff *diff);

/* The same port on the other side, or NULL. */
DiagPort *diag_diff_counterpart(const DiagDiffSide *side, const DiagPort *port);

/* diff-match.c */
void diag_diff_pair(DiagDiff *diff, const DiagNode *old, const DiagNode *new);
void diag_diff_match_by_guid(DiagDiff *diff);

#pragma GCC visibility pop
