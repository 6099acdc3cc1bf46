/* A port's counters as numbers, and how far they have risen since an earlier reading. */
#pragma once

#include <libdiag/api/port.h>

G_BEGIN_DECLS

/* Data is in bytes. */
typedef struct {
	gboolean known;
	gboolean saturated; /* it has stopped at its maximum, so the truth is at least `value` */
	guint64 value;
	gboolean has_delta;
	gboolean reset; /* it went down, and `delta` is what it has counted since */
	guint64 delta;
	guint64 reserved;
} DiagCount;

/* The counters of a fabric's ports at one time. It stays as it is when they are read again. */
typedef struct DiagReading DiagReading;

/* NULL if no port has counters. Free with diag_reading_free(), which accepts NULL. */
DiagReading *diag_reading_new(const DiagFabric *fabric);
void diag_reading_free(DiagReading *reading);

/*
 * A counter by its name in the specification, such as "SymbolErrorCounter". It is not `known` if
 * the port lacks it, or if there is no such counter. `earlier` may be NULL.
 */
DiagCount diag_port_count(const DiagPort *port, const char *name, const DiagReading *earlier);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagReading, diag_reading_free)

G_END_DECLS
