/*
 * The insides of a sweep, shared by its files.
 *
 * sweep.c walks the fabric. A probe is a NodeInfo sent out through a port, to learn what is there.
 * A GUID that is met again proves nothing, since two nodes may share one: such a probe leaves a
 * claim, and the link is made when the probe from the other side agrees. sweep-claims.c deals with
 * the claims that are left over, sweep-doubt.c with nodes whose answers cannot all be true, and
 * sweep-retry.c with what was silent.
 */
#pragma once

#include <libdiag/collect/collect.h>

typedef struct {
	DiagRecord *info;	      /* what the probe met */
	gboolean rechecked, repeated; /* it was probed again, and met the same */
	gboolean refuted;	      /* it makes no link, and no second node of that GUID */
	guint n_alike, n_unlike;      /* neighbours of what it met, against the known node's */
} DiagClaim;

typedef enum {
	DIAG_DOUBT_ENTRY_PORT = 1,
	DIAG_DOUBT_IDENTITY,
	DIAG_DOUBT_PORT_STATE,
} DiagDoubt;

typedef struct {
	DiagEngine *engine;
	const DiagSettings *settings;
	const DiagTarget *until;
	const DiagFabric *earlier; /* the first pass, during a second */
	DiagFabric *fabric;
	GHashTable *claims;	   /* by the port probed */
	GHashTable *blame;	   /* for each port, the failed routes that left by it */
	GHashTable *checked;	   /* the nodes whose route has been in doubt */
	GHashTable *doubts;	   /* a DiagDoubt for each node that has contradicted itself */
	GHashTable *sightings;	   /* by port, where a probe was repeated: sweep-doubt.c */
	guint n_switches, n_twins; /* with a GUID of their own, and without */
	guint n_unbranched;	   /* new switches since a probe last met a known one */
	guint64 changed_at, changed_earlier_at; /* the node of each pass's first change */
	gboolean awaits_late, heard_late;	/* replies to probes that were counted as silent */
	gboolean wary;				/* a new switch must say twice who it is */
	gboolean second_opinion;		/* what is asked now has been silent before */
	gboolean found, changed, refuted, stopped;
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

/* The first known node of the claim's GUID. */
DiagNode *diag_sweep_claimed(const DiagSweep *sweep, const DiagClaim *claim);

/* Whether NodeInfo could have come from that port. */
gboolean diag_sweep_describes(const DiagRecord *info, const DiagPort *port);

void diag_sweep_link(DiagSweep *sweep, DiagPort *port, DiagPort *peer);
void diag_sweep_note_change(DiagSweep *sweep, const DiagPort *port);

/* PortInfo tells by which port it came in. If that is a surprise, another node may have sent it. */
void diag_sweep_check_route(DiagSweep *sweep, DiagPort *port, const DiagRoute *route);

/* A cable that moved on the way to a switch has had another node answer in its name. */
void diag_sweep_check_switches(DiagSweep *sweep);

/* sweep-doubt.c */

void diag_sweep_doubt(DiagSweep *sweep, DiagNode *node, DiagDoubt doubt);
gboolean diag_sweep_doubts_entry(const DiagSweep *sweep, const DiagNode *node);

/*
 * Whether to act on what a probe from the port has met, which is news. If not, it has been asked
 * again or given up. `route` is the probe's.
 */
gboolean diag_sweep_believes(DiagSweep *sweep, DiagPort *from, const DiagRecord *info,
			     const DiagRoute *route);

/* Asks what tells a second node of the claim's GUID from the known one, and then says which. */
void diag_sweep_examine(DiagSweep *sweep, DiagPort *from, const DiagNode *claimed);
gboolean diag_sweep_is_twin(DiagSweep *sweep, const DiagClaim *claim, DiagNode *claimed);

/* Notes as missing the nodes in doubt, and the claims that are left. */
void diag_sweep_note_doubts(DiagSweep *sweep);

/* These run when the engine is idle, and return whether they did or asked anything. */
gboolean diag_sweep_resolve_claims(DiagSweep *sweep);
gboolean diag_sweep_retry(DiagSweep *sweep);
