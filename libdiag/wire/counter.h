/* The port counters: where each is kept, and what it says about a link. */
#pragma once

#include <libdiag/wire/field.h>

typedef enum {
	DIAG_COUNTS_ERRORS,
	DIAG_COUNTS_SIDE_EFFECTS, /* of faults elsewhere */
	DIAG_COUNTS_CONGESTION,	  /* never a fault */
	DIAG_COUNTS_BYTES,	  /* in units of DIAG_COUNTER_WORD on the wire */
	DIAG_COUNTS_PACKETS,
} DiagCounterKind;

enum {
	DIAG_COUNTER_WORD = 4,
	DIAG_N_COUNTERS = 22
};

typedef struct {
	DiagField narrow; /* in PortCounters; DIAG_N_FIELDS if it has none */
	DiagField wide;	  /* in PortCountersExtended */
	DiagCounterKind kind;
	guint warning, critical; /* the rise that is a finding by default; 0 for never */
	int mask_bit;	  /* of the agent's CapabilityMask, without which it has neither; or -1 */
	const char *file; /* in sysfs */
} DiagCounter;

/* Each of the DIAG_N_COUNTERS in turn; NULL past the last. Static. */
const DiagCounter *diag_counter_nth(guint index);
guint diag_counter_index(const DiagCounter *counter);

/* A cable that is plugged in may cause a few errors, so totals up to this say nothing. */
#define DIAG_USUAL_TOTAL 10

/* Whether it counts damaged data. Unlike discards and link downs, no restart explains that. */
gboolean diag_counter_shows_damage(const DiagCounter *counter);

/* Its name in the specification. Static. */
const char *diag_counter_name(const DiagCounter *counter);

/* The counter of that name, in any letter case; or NULL. Static. */
const DiagCounter *diag_counter_find(const char *name);
