/*
 * Where facts come from: the fabric that this host is attached to, or files. Callers cannot tell
 * which. A source owns every fabric and port that it returns.
 */
#pragma once

#include <libdiag/api/settings.h>
#include <libdiag/api/port.h>

G_BEGIN_DECLS

typedef struct DiagSource DiagSource;

enum {
	DIAG_ALL_PORTS = -1
};

/*
 * Reads `paths`, a list that ends with NULL, where "-" is standard input. With no paths the
 * source is live, and opens a local port when it first needs one. The settings are copied.
 * Fails with DIAG_ERROR_IO or DIAG_ERROR_FORMAT. Free with diag_source_free().
 */
DiagSource *diag_source_new(const DiagSettings *settings, const char *const *paths, GError **error);

/* Accepts NULL. */
void diag_source_free(DiagSource *source);

gboolean diag_source_is_live(const DiagSource *source);

/* The LID of the port that the fabric is seen from; 0 if it has none, or none is open. */
guint diag_source_local_lid(const DiagSource *source);

/*
 * The whole fabric; a live source sweeps once. What could not be read is noted in the result:
 * see diag_fabric_is_complete(). NULL if there is no usable local port.
 */
DiagFabric *diag_source_fabric(DiagSource *source, GError **error);

/*
 * This host's adapters, from sysfs alone, or whatever the files hold. It needs no root, and has no
 * nodes if there is no adapter. NULL with DIAG_ERROR_IO if sysfs cannot be read.
 */
DiagFabric *diag_source_adapters(DiagSource *source, GError **error);

/* Some ports, and what could not be read of them. */
typedef struct {
	GPtrArray *ports; /* of DiagPort */
	char **missing;	  /* in words; the selection is complete if the first is NULL */
	const DiagFabric *fabric;
	gboolean whole; /* it stands for all of that fabric */
} DiagSelection;

/*
 * One port of the target, or DIAG_ALL_PORTS, with the far ends of their links. On an adapter,
 * port 0 is the port that the target names. Fails with DIAG_ERROR_NOT_FOUND, _AMBIGUOUS, _SILENT
 * or _IO. Free with diag_selection_free().
 */
DiagSelection *diag_source_select(DiagSource *source, const DiagTarget *target, int port,
				  GError **error);

/*
 * The ports of diag_source_adapters(), or those of one `device` or `port` where these are not
 * NULL and 0. Where this process may send MADs, it adds what sysfs does not tell.
 */
DiagSelection *diag_source_select_local(DiagSource *source, const char *device, guint port,
					GError **error);

/*
 * Every InfiniBand port of the whole fabric that has a link, or has counters. With `active`, only
 * those that a subnet manager has brought up. Fails as diag_source_fabric() does.
 */
DiagSelection *diag_source_select_linked(DiagSource *source, gboolean active, GError **error);

/*
 * The InfiniBand ports of diag_source_adapters(), or those of one `device` or `port` where these
 * are not NULL and 0. It sends nothing. Fails with DIAG_ERROR_NOT_FOUND if there are none.
 */
DiagSelection *diag_source_select_adapters(DiagSource *source, const char *device, guint port,
					   GError **error);

/* Every InfiniBand end port of the whole fabric. Fails as diag_source_fabric() does. */
DiagSelection *diag_source_select_ends(DiagSource *source, GError **error);

/* Asks the nodes' agents for their masks, where LIDs lead to them. Fails only if stopped. */
gboolean diag_source_read_classes(DiagSource *source, const DiagSelection *selection,
				  GError **error);

/* Of several ports, keeps those that have a link. With `peers`, adds the far ends after them. */
void diag_selection_keep_linked(DiagSelection *selection, gboolean peers);

/*
 * Reads the ports' counters afresh, for diag_port_counts(), and lists in `missing` those that could
 * not be read. Fails if it is stopped, or with DIAG_ERROR_NOT_FOUND if files hold no counters.
 */
gboolean diag_source_read_counters(DiagSource *source, DiagSelection *selection, GError **error);

/* Clears the counters that diag_source_read_counters() has read. Fails with DIAG_ERROR_NOT_APPLIED.
 */
gboolean diag_source_zero_counters(DiagSource *source, DiagSelection *selection, GError **error);

/* Whether the local port is open and Active, as requests for counters need it. */
gboolean diag_source_can_send_by_lid(const DiagSource *source);

/* Waits. Fails with DIAG_ERROR_INTERRUPTED if the stop flag is raised. */
gboolean diag_source_pause(const DiagSource *source, double seconds, GError **error);

/* Accepts NULL. */
void diag_selection_free(DiagSelection *selection);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagSource, diag_source_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagSelection, diag_selection_free)

G_END_DECLS
