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
	gboolean earlier_lacks;	  /* it did not ask for them */
	gboolean wrapped;	  /* an error counter is unknown, because it has wrapped */
	gboolean cleared;	  /* since the earlier reading */
	double seconds;		  /* since the earlier reading; 0 if unknown */
} DiagCounts;

/*
 * Of each counter and its 64-bit twin, the larger. `earlier` may be NULL, and gives no rise if it
 * was in fact taken later.
 */
DiagCounts diag_port_counts(const DiagPort *port, const DiagReading *earlier);

/* Keeps the rises that a source measured itself, from records that hold them in place of totals. */
void diag_port_set_rises(DiagPort *port, DiagRecord *records);

/* Whether it is a switch port that is down, and has counted no error or was not asked. */
gboolean diag_port_is_idle(const DiagPort *port);
