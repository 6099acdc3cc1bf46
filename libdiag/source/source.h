/* A source as the tools see it, beyond what is installed. */
#pragma once

#include <libdiag/api/source.h>
#include <libdiag/fabric/hosts.h>

/* From now on a target is looked for in a sweep, and refused if it may mean two nodes. */
void diag_source_prepare_for_change(DiagSource *source);

/* The end port that the target leads to. Fails as diag_source_select() does. */
DiagPort *diag_source_find(DiagSource *source, const DiagTarget *target, GError **error);

/* As diag_source_select(), without far ends; of a switch as a whole it gives port 0 alone. */
DiagSelection *diag_source_select_end(DiagSource *source, const DiagTarget *target, int port,
				      GError **error);

/* The LID of the port that the fabric is seen from; 0 if it has none, or none is open. */
guint diag_source_local_lid(const DiagSource *source);

/*
 * The ports of diag_source_adapters(), or those of one `device` or `port` where these are not
 * NULL and 0. Where this process may send MADs, it adds what sysfs does not tell.
 */
DiagSelection *diag_source_select_local(DiagSource *source, const char *device, guint port,
					GError **error);

/*
 * The InfiniBand ports of diag_source_adapters(), or those of one `device` or `port` where these
 * are not NULL and 0. It sends nothing. Fails with DIAG_ERROR_NOT_FOUND if there are none.
 */
DiagSelection *diag_source_select_adapters(DiagSource *source, const char *device, guint port,
					   GError **error);

/* Every InfiniBand end port of the whole fabric. Fails as diag_source_fabric() does. */
DiagSelection *diag_source_select_ends(DiagSource *source, GError **error);

/*
 * Finds the hosts, with their links and their leaves' trunks. Unless there has been a sweep, their
 * fabric may hold no more than that. Fails as diag_source_fabric() does.
 */
DiagHosts *diag_source_find_hosts(DiagSource *source, char *const *names, GError **error);

/* Selects the hosts' `ports`, or with `ends_only` their `adapter_ports`. */
DiagSelection *diag_source_select_hosts(const DiagSource *source, const DiagHosts *hosts,
					gboolean ends_only);

/* Selects those of the hosts' `ports` that diag_source_select_linked() would give. */
DiagSelection *diag_source_select_links_of(const DiagSource *source, const DiagHosts *hosts,
					   gboolean active);

/* Of several ports, keeps those that have a link. With `peers`, adds the far ends after them. */
void diag_selection_keep_linked(DiagSelection *selection, gboolean peers);

/* The same, but it also keeps the ports of switches that are down, since they have counters. */
void diag_selection_keep_counted(DiagSelection *selection, gboolean peers);

/* Keeps the ports that a cable can be in. Of the whole fabric, it takes each end of a link. */
void diag_selection_keep_cable_ends(DiagSelection *selection);

/* As diag_source_read(), for some of the selection's ports. */
gboolean diag_source_read_some(DiagSource *source, DiagSelection *selection, GPtrArray *ports,
			       guint groups, GError **error);

/* Reads the error counters of those ports that give them, and notes nothing of the others. */
void diag_source_try_errors(DiagSource *source, const GPtrArray *ports);

/* Clears the counters that diag_source_read() has read. Fails with DIAG_ERROR_NOT_APPLIED.
 */
gboolean diag_source_zero_counters(DiagSource *source, DiagSelection *selection, GError **error);

/* Whether the local port is open and Active, as requests for counters need it. */
gboolean diag_source_can_send_by_lid(const DiagSource *source);

/* Waits. Fails with DIAG_ERROR_INTERRUPTED if the stop flag is raised. */
gboolean diag_source_pause(const DiagSource *source, double seconds, GError **error);

/* path.c: the same port in the sweep, if there has been one since it was found. */
DiagPort *diag_source_in_sweep(DiagSource *source, DiagPort *port, GError **error);

/*
 * Reads DIAG_GROUP_COUNTERS at both ends of each cable of some DiagPaths, and DIAG_GROUP_PARTITIONS
 * where each starts. Returns all those ports. Fails only if stopped.
 */
DiagSelection *diag_source_read_along(DiagSource *source, const GPtrArray *paths, guint groups,
				      GError **error);
