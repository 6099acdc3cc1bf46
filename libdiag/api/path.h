/* The way that packets take from one end port to another, by the switches' forwarding tables. */
#pragma once

#include <libdiag/api/port.h>

G_BEGIN_DECLS

typedef enum {
	DIAG_PATH_ARRIVES,
	DIAG_PATH_NO_ROUTE,
	DIAG_PATH_DOWN_PORT, /* or a link that is not Active */
	DIAG_PATH_LOOP,
	DIAG_PATH_WRONG_NODE,
	DIAG_PATH_UNKNOWN,
} DiagPathOutcome;

/* "arrives", "no route", "down port", "loop", "wrong node" or "unknown". Static. */
const char *diag_path_outcome_name(DiagPathOutcome outcome);

/* Whether switches may pick other ports than their tables give. The larger value prevails. */
typedef enum {
	DIAG_ADAPTIVE_OFF,
	DIAG_ADAPTIVE_UNKNOWN,
	DIAG_ADAPTIVE_ON,
} DiagAdaptive;

typedef struct {
	DiagPort *from, *to;
	guint lid; /* the one of `to` that was followed */
	DiagPathOutcome outcome;
	GPtrArray *hops; /* of DiagPort: each cable in turn, as the end that packets enter it by */
	DiagPort *stop;	 /* unless it arrives: the port or, as its port 0, the switch to blame */
	char *cause;	 /* unless it arrives: why not, in words */
	DiagAdaptive adaptive;
} DiagPath;

/* Accepts NULL. diag_source_trace_path() makes a path. */
void diag_path_free(DiagPath *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagPath, diag_path_free)

G_END_DECLS
