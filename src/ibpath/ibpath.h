/* The parts of ibpath. */
#pragma once

#include <src/common/describe.h>
#include <src/common/tool.h>

/* One end of a path. */
typedef struct {
	DiagPort *port;
	guint lid;	  /* as typed, which may be any of the port's; otherwise 0 */
	gboolean of_host; /* the operand named its whole host, and not one adapter */
} End;

/* Two ports between which both directions are traced. */
typedef struct {
	End from, to;
	/* Between two hosts: the end that has no match in the other host, and that host; or NULL.
	 */
	const DiagPort *unmatched;
	const char *lacking_host;
} Rail;

/* rails.c: the Rails that the operands name. */
GArray *rails_find(Tool *tool, GError **error);

/* trace.c: ibpath A B. With an `interval`, counters are shown by their rise. */
Status trace_run(Tool *tool, double interval, GError **error);

/* hops.c: a path's cables. Returns a line for each one that it marks. Free with g_free(). */
char *hops_print(Output *out, const DiagPath *path, const DiagReading *earlier);

/* survey.c: --all, and --through with a port that `label` and the operands name. */
Status survey_all(Tool *tool, GError **error);
Status survey_through(Tool *tool, const char *label, GError **error);
