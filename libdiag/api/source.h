/*
 * Where facts come from: the fabric that this host is attached to, or files. Callers cannot tell
 * which. A source owns every fabric and port that it returns.
 */
#pragma once

#include <libdiag/api/groups.h>
#include <libdiag/api/path.h>
#include <libdiag/api/settings.h>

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
 * port 0 is the port that the target names. A host's name means all its adapters.
 * Fails with DIAG_ERROR_NOT_FOUND, _AMBIGUOUS, _SILENT
 * or _IO. Free with diag_selection_free().
 */
DiagSelection *diag_source_select(DiagSource *source, const DiagTarget *target, int port,
				  GError **error);

/*
 * Every InfiniBand port of the whole fabric that has a link, or has counters. With `active`, only
 * those that a subnet manager has brought up. Fails as diag_source_fabric() does.
 */
DiagSelection *diag_source_select_linked(DiagSource *source, gboolean active, GError **error);

/* The ports that have counters: those with a link, and the ports of switches that are down. */
DiagSelection *diag_source_select_counted(DiagSource *source, GError **error);

/*
 * Reads those DiagGroups of the ports afresh, and lists in `missing` what could not be read. Files
 * give what they hold. Fails if it is stopped, or with DIAG_ERROR_NOT_FOUND if counters are asked
 * of files that hold none.
 */
gboolean diag_source_read(DiagSource *source, DiagSelection *selection, guint groups,
			  GError **error);

/*
 * Follows the forwarding tables from one of the source's ports to another; a switch's port stands
 * for the switch. `lid` is one of the LIDs of `to`, or 0 for its first. Live, it reads what lies on
 * the way afresh, by directed route. A path that breaks is a result, and no failure. Fails with
 * DIAG_ERROR_INVALID if the two are the same, or if it is stopped. Free with diag_path_free().
 */
DiagPath *diag_source_trace_path(DiagSource *source, DiagPort *from, DiagPort *to, guint lid,
				 GError **error);

/* Accepts NULL. */
void diag_selection_free(DiagSelection *selection);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagSource, diag_source_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagSelection, diag_selection_free)

G_END_DECLS
