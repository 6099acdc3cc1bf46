/* A port's counters as numbers, and how far they have risen since an earlier reading. */
#pragma once

#include <libdiag/api/port.h>
#include <libdiag/wire/counter.h>

G_BEGIN_DECLS

/* Data is in bytes. */
typedef struct {
	gboolean known;
	gboolean saturated; /* it has stopped at its maximum, so the truth is at least `value` */
	guint64 value;
	gboolean has_delta;
	gboolean reset; /* it went down, and `delta` is what it has counted since */
	guint64 delta;
} DiagCount;

typedef struct {
	DiagCount of[DIAG_N_COUNTERS]; /* in the order of diag_counter_nth() */
	gboolean any_known, any_delta;
	gboolean has_errors;	  /* some error counter is known, if only as 0 */
	gboolean errors_compared; /* the earlier reading has each of those too */
	gboolean earlier_failed;  /* the earlier reading asked for them in vain */
	double seconds;		  /* since the earlier reading; 0 if unknown */
} DiagCounts;

/* The counters of a fabric's ports at one time. It stays as it is when they are read again. */
typedef struct DiagReading DiagReading;

/* NULL if no port has counters. Free with diag_reading_free(), which accepts NULL. */
DiagReading *diag_reading_new(const DiagFabric *fabric);
void diag_reading_free(DiagReading *reading);

/*
 * The widest of each counter that the port has. `earlier` may be NULL, and gives no rise if it was
 * in fact taken later.
 */
DiagCounts diag_port_counts(const DiagPort *port, const DiagReading *earlier);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagReading, diag_reading_free)

G_END_DECLS
