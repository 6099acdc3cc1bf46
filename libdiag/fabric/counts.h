/* All of a port's counters at once. */
#pragma once

#include <libdiag/api/counts.h>
#include <libdiag/wire/counter.h>

typedef struct {
	DiagCount of[DIAG_N_COUNTERS]; /* in the order of diag_counter_nth() */
	gboolean any_known, any_delta;
	gboolean has_errors;	  /* some error counter is known, if only as 0 */
	gboolean errors_compared; /* the earlier reading has each of those too */
	gboolean earlier_failed;  /* the earlier reading asked for them in vain */
	double seconds;		  /* since the earlier reading; 0 if unknown */
} DiagCounts;

/*
 * The widest of each counter that the port has. `earlier` may be NULL, and gives no rise if it was
 * in fact taken later.
 */
DiagCounts diag_port_counts(const DiagPort *port, const DiagReading *earlier);
