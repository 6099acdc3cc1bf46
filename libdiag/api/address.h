/* The ways to name a node: LID, GUID, directed route or name. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

enum {
	DIAG_MAX_HOPS = 63,
	DIAG_MAX_PORT = 254,
	DIAG_MAX_LID = 0xbfff,
	DIAG_PERMISSIVE_LID = 0xffff /* of a route that is directed all the way */
};

/* The ports to leave by, starting at the local port or, where `lid` is not 0, at that LID. */
typedef struct {
	guint16 lid;
	guint8 n_hops;
	guint8 hops[DIAG_MAX_HOPS];
} DiagRoute;

typedef enum {
	DIAG_TARGET_ANY, /* for diag_target_parse(): tell from the text */
	DIAG_TARGET_LID,
	DIAG_TARGET_GUID,
	DIAG_TARGET_ROUTE,
	DIAG_TARGET_NAME,
} DiagTargetKind;

typedef struct {
	DiagTargetKind kind;
	const char *text; /* as typed; borrowed from the caller of diag_target_parse() */
	guint64 guid;
	DiagRoute route; /* holds a LID too */
} DiagTarget;

/*
 * Reads a target strictly. As DIAG_TARGET_ANY, a number is a LID, a long hexadecimal number is a
 * GUID, and other text is a name. Fails with DIAG_ERROR_INVALID.
 */
gboolean diag_target_parse(const char *text, DiagTargetKind kind, DiagTarget *target,
			   GError **error);

/* The hops as "0,1,7". Free with g_free(). */
char *diag_route_text(const DiagRoute *route);

G_END_DECLS
