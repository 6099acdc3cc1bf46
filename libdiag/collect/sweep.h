/*
 * The insides of a sweep, shared by its files.
 *
 * sweep.c walks the fabric. A probe is a NodeInfo sent out through a port, to learn what is there.
 * A GUID that is met again proves nothing, since two nodes may share one: such a probe leaves a
 * claim, and the link is made when the probe from the other side agrees. sweep-claims.c deals with
 * the claims that are left over, and sweep-retry.c with what was silent.
 */
#pragma once

#include <libdiag/collect/collect.h>

typedef struct {
	DiagRecord *info; /* what the probe met */
	gboolean rechecked;
} DiagClaim;

typedef struct {
	DiagEngine *engine;
	const DiagSettings *settings;
	const DiagTarget *until;
	const DiagFabric *earlier; /* the first pass, during a second */
	DiagFabric *fabric;
	GHashTable *claims;	 /* by the port probed */
	GHashTable *blame;	 /* for each port, the failed routes that left by it */
	GHashTable *checked;	 /* the nodes whose route has been in doubt */
	gboolean second_opinion; /* what is asked now has been silent before */
	gboolean found, changed, stopped;
} DiagSweep;

void diag_sweep_ask(DiagSweep *sweep, DiagPort *port, DiagAttr attr, const DiagRoute *route,
		    DiagReplyFunc done);

/* Asks for an attribute, and follows up as the first pass does. */
void diag_sweep_read(DiagSweep *sweep, DiagPort *port, DiagAttr attr, const DiagRoute *route);

/* `route` leads to the port's own node. */
void diag_sweep_probe(DiagSweep *sweep, DiagPort *port, const DiagRoute *route);

/* Takes `info`, and explores the new node behind the port. `route` leads to that node. */
void diag_sweep_add_node(DiagSweep *sweep, DiagPort *from, DiagRecord *info,
			 const DiagRoute *route);

/* The port of a known node that NodeInfo could have come from, or NULL. */
DiagPort *diag_sweep_candidate(DiagNode *node, const DiagRecord *info);

/* Whether NodeInfo could have come from that port. */
gboolean diag_sweep_describes(const DiagRecord *info, const DiagPort *port);

void diag_sweep_link(DiagSweep *sweep, DiagPort *port, DiagPort *peer);
void diag_sweep_note_change(DiagSweep *sweep, const DiagPort *port);

/* PortInfo tells by which port it came in. If that is a surprise, another node may have sent it. */
void diag_sweep_check_route(DiagSweep *sweep, DiagPort *port, const DiagRoute *route);

/* A cable that moved on the way to a switch has had another node answer in its name. */
void diag_sweep_check_switches(DiagSweep *sweep);

/* These run when the engine is idle, and return whether they did or asked anything. */
gboolean diag_sweep_resolve_claims(DiagSweep *sweep);
gboolean diag_sweep_retry(DiagSweep *sweep);
