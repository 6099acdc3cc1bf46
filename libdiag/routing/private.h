/*
 * The fabric in flat arrays, for questions about all pairs of hosts.
 *
 * For one LID each switch has one successor, so all routes to it form a tree. Growing that tree
 * costs a step for each switch, and no pair is ever listed.
 */
#pragma once

#include <libdiag/fabric/private.h>
#include <libdiag/routing/routes.h>

#define DIAG_NOWHERE G_MAXUINT

/* One direction of a switch's link. */
typedef struct {
	DiagPort *port;		 /* NULL if the model lacks it */
	DiagPathOutcome outcome; /* by diag_exit_outcome() */
	guint far;		 /* the switch that it leads to, or DIAG_NOWHERE */
} DiagChannelInfo;

typedef struct {
	DiagNode *node;
	const guint8 *entries;
	guint n_sure;			 /* the entries below this LID need no further test */
	guint first_channel, n_channels; /* one for each port number */
	GPtrArray *hosts;		 /* the host ports on it */
	guint n_hosts;

	/* Its place in the tree that was grown last, if `tree` is that one's number. */
	guint tree;
	gboolean settled;
	guint channel; /* that it sends the LID out by; DIAG_NOWHERE if there is none */
	guint next;    /* the switch behind that, or DIAG_NOWHERE */
	guint blamed;  /* the switch where the route ends; of a circle, the first in the array */
	guint cables;  /* from here to the destination */
	DiagPathOutcome outcome;
	guint n_senders; /* its hosts, without the destination */
	guint64 flow;	 /* 0 at first, for the caller to pass on from switch to switch */
} DiagSwitch;

/* A LID that routes lead to. */
typedef struct {
	guint lid;
	DiagPort *port;
} DiagDestination;

typedef struct {
	DiagSwitch *switches;
	guint n_switches;
	DiagChannelInfo *channels;
	guint n_channels;
	guint *switch_of; /* by a node's index */

	GPtrArray *hosts;     /* every host port that carries data */
	GPtrArray *inactive;  /* and those that have a link, but no LID, or are not Active */
	guint n_unaddressed;  /* and how many have a LID that is not known */
	GArray *destinations; /* of DiagDestination: the hosts' LIDs, rising */

	/* Compact copies for the inner loop. The originals lie too far apart for the caches. */
	guint16 *
		trunk_ends; /* each channel's `far`; G_MAXUINT16 if that is nowhere, or too large */
	guint8 *block_entries; /* one block of every switch's table, LID by LID */
	guint block;

	guint tree;
	guint *order, n_ordered; /* the switches of the tree, each after the one that it sends to */
	guint *trail;
} DiagNetwork;

/* network.c */

DiagNetwork *diag_network_new(const DiagFabric *fabric, const DiagRouteScope *scope);
void diag_network_free(DiagNetwork *network);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagNetwork, diag_network_free)

DiagAdaptive diag_network_adaptive(const DiagNetwork *network);

/* Follows the routes from each switch that has hosts; with `all`, from every switch. */
void diag_network_grow_tree(DiagNetwork *network, const DiagDestination *destination, gboolean all);

static inline gboolean diag_is_destination(const DiagPort *port, const DiagDestination *destination)
{
	return diag_port_receives_for(port, destination->port, destination->lid);
}

/* waits.c: which lane of which channel waits for credits from which. A cycle can deadlock. */

typedef struct DiagWaits DiagWaits;

DiagWaits *diag_waits_new(const DiagNetwork *network, guint n_lanes);
void diag_waits_free(DiagWaits *waits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagWaits, diag_waits_free)

/* `next_channel` belongs to the switch that `channel` leads to. */
void diag_waits_add(DiagWaits *waits, guint channel, guint lane, guint next_channel,
		    guint next_lane);

/* A short cycle, as the port that each of its links is entered by; NULL if there is none. */
GPtrArray *diag_waits_find_cycle(const DiagWaits *waits);

/* What hosts' traffic does with a channel. */
typedef struct {
	guint64 paths : 47, lids : 17; /* the pairs, and how many destinations they have */
	guint64 turns; /* a bit for each of the next switch's first 64 ports that it waits for */
} DiagUse;

/* balance.c. `uses` is by channel. Returns DiagImbalances, the worst first. */
GArray *diag_find_imbalances(const DiagNetwork *network, const DiagUse *uses);
