/* The insides of a source, for the folders that talk to the fabric through one. */
#pragma once

#include <libdiag/collect/collect.h>
#include <libdiag/host/private.h>
#include <libdiag/source/source.h>

/* What differs between the fabric, in live.c, and files, in files.c. */
typedef struct {
	DiagFabric *(*fabric)(DiagSource *source, GError **error);
	DiagFabric *(*adapters)(DiagSource *source, GError **error);
	DiagPort *(*find)(DiagSource *source, const DiagTarget *target, GError **error);
	gboolean (*read)(DiagSource *source, DiagSelection *selection, guint groups,
			 GError **error);
} DiagSourceMethods;

extern const DiagSourceMethods diag_live_methods, diag_files_methods;

struct DiagSource {
	const DiagSourceMethods *methods;
	DiagSettings settings;
	GHashTable *aliases;
	gboolean live, for_change, takes_no_smps;
	DiagFabric *whole;     /* the files, or the sweep once there has been one */
	DiagFabric *adapters;  /* sysfs, once it has been read */
	DiagFabric *unswept;   /* the nodes that were read without a sweep */
	DiagFabric *directory; /* the subnet administrator's list of nodes, once it has been read */
	gboolean administrator_failed; /* it is not asked for names again */
	DiagLocalPort local;
	DiagEngine *engine;
	gint64 clock_offset; /* from the monotonic clock to the calendar; it never steps */
};

/* files.c: reads the files into `whole`. */
gboolean diag_files_open(DiagSource *source, const char *const *paths, GError **error);

/* counters.c: reads the counters afresh, from the agents or from sysfs. Fails only if stopped. */
gboolean diag_live_read_counters(DiagSource *source, DiagSelection *selection, gboolean all,
				 GError **error);

/* For the end port of each, the DiagRecordState that says why its LID cannot be asked, or 0. */
GHashTable *diag_source_lid_obstacles(DiagSource *source, const GPtrArray *ports);

/* Marks the ports that have no error counters. Returns whether any port was ever asked. */
gboolean diag_mark_uncounted(const GPtrArray *ports);

/* live.c */

/* Adds to a local adapter's port what sysfs does not tell, and the groups, if it can send MADs. */
void diag_live_complete_local(const DiagSource *source, DiagPort *port, guint groups);

/* Opens the local port, if it is not open yet. NULL if it cannot be. */
DiagEngine *diag_source_engine(DiagSource *source, GError **error);

/* A second live source, on another of this host's ports. */
DiagSource *diag_source_new_on(const DiagSource *source, const DiagPort *local);

/* no-smps.c */

/*
 * After a request has failed and no node has answered, asks the local port itself. If that fails
 * too, it replaces the error and returns TRUE.
 */
gboolean diag_source_blame_local_port(DiagSource *source, GError **error);

/* Finds a target that is this host's port `local`. Without root or SMPs, that is the answer. */
DiagPort *diag_source_find_local(DiagSource *source, const DiagTarget *target, DiagPort *local,
				 GError **error);

/* Whether the kernel refuses SMPs. A port that is only silent may just want an M_Key. */
gboolean diag_source_refuses_smps(DiagSource *source);

/* What ends the sentence "it may ...", for a silent node. */
const char *diag_source_key_advice(const DiagSource *source);

/* "login1 mlx5_0/1": where the fabric is seen from, once the port is open. Free with g_free(). */
char *diag_live_name(const DiagSource *source);

/* names.c. Both need an open port, and read into `unswept`. After FALSE, only a sweep can tell. */

/* Reads the one node with that name, or all adapters of that host. */
gboolean diag_source_look_up(DiagSource *source, const char *name);

/* Reads those hosts' leaves, and all that is cabled to them. */
gboolean diag_source_read_hosts(DiagSource *source, char *const *names);

/* find.c: from a target to a port. */

/*
 * If the target is one of this host's adapters, and no port is open or named yet, makes that
 * adapter the way in. Returns its port in the model of the adapters, or NULL.
 */
DiagPort *diag_source_aim(DiagSource *source, const DiagTarget *target, int port);

/* The fabric knows this host's other adapters by GUID, not by their devices' names. */
DiagTarget diag_source_as_seen(DiagSource *source, const DiagTarget *target, guint number);

/* The live method behind diag_source_find(). */
DiagPort *diag_live_find(DiagSource *source, const DiagTarget *target, GError **error);

/* The same for a LID, by the forwarding tables alone. */
DiagPort *diag_source_trace(DiagSource *source, guint lid, GError **error);

/* Another port of the same node, which may not have been read yet. */
DiagPort *diag_source_port_of(DiagSource *source, DiagPort *end, guint number, GError **error);

/* select.c */

DiagSelection *diag_selection_new(const DiagSource *source, const DiagFabric *fabric,
				  GPtrArray *ports, gboolean whole);

/* Works out again what is missing. */
void diag_selection_update(DiagSelection *selection, const DiagSource *source);

/* Reads the port and its far end afresh, if the source is live; or the far end alone. */
gboolean diag_source_refresh_port(DiagSource *source, DiagPort *port, GError **error);
void diag_source_refresh_peer(DiagSource *source, DiagPort *port);

/* routes.c */

/* How long a subnet manager is given to finish rerouting, before a fault is looked at again. */
#define DIAG_REROUTE_SECONDS 0.5

/* Reads DIAG_GROUP_ROUTES. Fails only if stopped. */
gboolean diag_live_read_routes(DiagSource *source, const DiagSelection *selection, GError **error);

/* Where the subnet administrator is to be asked; 0 if it cannot be. */
guint diag_live_sm_lid(const DiagSource *source);
