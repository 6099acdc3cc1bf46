/* One reading of the counters, for people, for scripts and for monitoring. */
#pragma once

#include <stdio.h>

#include <src/common/output.h>

typedef struct {
	const DiagSelection *selection; /* NULL after a failure */
	const DiagReading *earlier;	/* may be NULL even for a rise, if nothing answered then */
	gboolean as_rise;		/* the rise was asked for, and not just totals */
	gboolean all;			/* text shows every link, not just the worst */
	gboolean complete;
	const GPtrArray *all_ports; /* the selection's, and the empty ports too */
} Counted;

/* Ports that were not read, or whose rise is unknown, in words. Free with g_strfreev(). */
char **report_missing(const Counted *counted);

void report_print(Output *out, const Counted *counted);

/* The part of report_print() that is for people: the worst links, and a summary. */
void report_print_rankings(Output *out, const Counted *counted);

/* The share of what the link can carry in one direction; negative if unknown. */
double report_utilization(const DiagPort *port, const DiagCounts *counts, guint index);

/* Takes a Counted. */
void report_write_prometheus(FILE *file, gconstpointer counted);
