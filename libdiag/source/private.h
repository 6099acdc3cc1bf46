/* The insides of a source, for the folders that talk to the fabric through one. */
#pragma once

#include <libdiag/collect/collect.h>
#include <libdiag/api/source.h>

#pragma GCC visibility push(hidden)

struct DiagSource {
	DiagSettings settings;
	GHashTable *aliases;
	gboolean live;
	DiagFabric *whole;    /* the files, or the sweep once there has been one */
	DiagFabric *adapters; /* sysfs, once it has been read */
	DiagFabric *unswept;  /* the nodes that were read without a sweep */
	DiagLocalPort local;
	DiagEngine *engine;
	gint64 clock_offset; /* from the monotonic clock to the calendar; it never steps */
};

/* source.c */

/* Opens the local port, if it is not open yet. NULL if it cannot be. */
DiagEngine *diag_source_engine(DiagSource *source, GError **error);

/* A second live source, on another of this host's ports. */
DiagSource *diag_source_new_on(const DiagSource *source, const DiagPort *local);

/* find.c: from a target to a port. */

/*
 * If the target is one of this host's adapters, and no port is open or named yet, makes that
 * adapter the way in. Returns its port in the model of the adapters, or NULL.
 */
DiagPort *diag_source_aim(DiagSource *source, const DiagTarget *target, int port);

/* The fabric knows this host's other adapters by GUID, not by their devices' names. */
DiagTarget diag_source_as_seen(DiagSource *source, const DiagTarget *target, guint number);

/* The end port that the target leads to. */
DiagPort *diag_source_find(DiagSource *source, const DiagTarget *target, GError **error);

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

#pragma GCC visibility pop
