/* The routes between all host ports. A pair is a host port that sends, and a LID of another. */
#pragma once

#include <libdiag/fabric/hosts.h>
#include <libdiag/routing/path.h>

/* A zeroed struct, or NULL, stands for all hosts. */
typedef struct {
	const DiagHosts *hosts;
	gboolean without_shared_lids; /* leaves out the ports whose LID another port has too */
} DiagRouteScope;

/* All the routes that end badly, and in the same way, at one switch. */
typedef struct {
	const DiagNode *node;
	DiagPathOutcome outcome;
	guint64 pairs;
	gboolean hides_manager; /* the master subnet manager's LID is among them */
	GArray *lids;		/* of guint, rising */
	DiagPath *example;
} DiagRouteFault;

typedef struct {
	const DiagPort *port;
	guint64 paths;
} DiagTrunkLoad;

typedef struct {
	DiagTrunkLoad busiest;
	guint64 share; /* what each of the switch's uplinks would carry if they were even */
	guint n_uplinks, n_idle;
} DiagImbalance;

typedef struct {
	guint n_hosts;
	GPtrArray *inactive; /* host ports that are left out: they have no LID, or are not Active */
	guint n_unaddressed; /* so are those whose LID is not known */
	guint64 pairs, failed, unknown;
	GArray *by_cables;  /* of guint64: how many pairs arrive over that many cables */
	GArray *trunks;	    /* of DiagTrunkLoad: each direction of each, the busiest first */
	GPtrArray *faults;  /* of DiagRouteFault, in the order of the switches */
	GArray *imbalances; /* of DiagImbalance, the worst first */
	GPtrArray *cycle;   /* a credit loop if all hosts use one lane, as a path's hops; or NULL */
	DiagAdaptive adaptive;
} DiagRoutes;

/* routes.c. Routes to the master subnet manager are checked too, but count as no pairs. */
DiagRoutes *diag_routes_check(const DiagFabric *fabric, const DiagRouteScope *scope);
void diag_routes_free(DiagRoutes *routes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagRoutes, diag_routes_free)

/* The example's cause, and how many pairs and LIDs the fault concerns. Free with g_free(). */
char *diag_route_fault_text(const DiagRouteFault *fault);

/* through.c: who uses the link of a port, in either direction. */

typedef struct {
	guint64 pairs;
	guint64 unknown;		   /* other pairs, whose route is not known to its end */
	GPtrArray *sources, *destinations; /* of DiagPort */
	DiagAdaptive adaptive;
} DiagLinkUsers;

DiagLinkUsers *diag_link_users(const DiagPort *port, const DiagRouteScope *scope);
void diag_link_users_free(DiagLinkUsers *users);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagLinkUsers, diag_link_users_free)

/* lanes.c: credit loops with each pair on its own virtual lanes. */

/* A block of a port's table. */
typedef struct {
	DiagPort *port;
	guint block;
} DiagBlock;

typedef struct {
	GPtrArray *cycle; /* among the pairs whose lanes are known; the caller's to free, or NULL */
	gboolean known;	  /* the lanes of every pair are */
} DiagLaneVerdict;

/* Looks for a credit loop pair by pair, but only from the hosts whose SLs are known. */
DiagLaneVerdict diag_lanes_check(const DiagFabric *fabric, const DiagRouteScope *scope);

/* The DiagBlocks of DIAG_TABLE_LEVELS, or of DIAG_TABLE_LANES, that the check needs and lacks. */
GArray *diag_lanes_lacking(const DiagFabric *fabric, DiagTableKind kind);

/* For each link of DiagRoutes' `cycle`, a DiagPath that takes it and then the next. */
GPtrArray *diag_cycle_witnesses(const GPtrArray *cycle);

/* network.c. Whether it is a port of an adapter or router, and has a cable. */
gboolean diag_port_is_host(const DiagPort *port);
