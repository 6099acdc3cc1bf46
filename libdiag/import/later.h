/*
 * Several files about one fabric. Where they agree about a port, what they say adds up. Where they
 * do not, the later counts wholly. So what is known of a node's ports is set aside when a later
 * file first names the node, and is compared once that file has been read.
 */
#pragma once

#include <libdiag/fabric/private.h>

typedef struct DiagLater DiagLater;

DiagLater *diag_later_new(DiagFabric *fabric);
void diag_later_free(DiagLater *later);

/* Around each file. `name` must last until the end. */
void diag_later_begin(DiagLater *later, const char *name);
void diag_later_end(DiagLater *later);

/* The file names the node; `recorded` unless only as the far end of a link. Accepts no `later`. */
void diag_later_meet(DiagLater *later, DiagNode *node, gboolean recorded);

/* After the last file: removes the nodes that a later file has cut off from the fabric. */
void diag_later_finish(DiagLater *later);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagLater, diag_later_free)
