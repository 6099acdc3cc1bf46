/* What is wrong with one end of a cable, and what to suspect. ibcables and the rules share it. */
#pragma once

#include <libdiag/phy/module.h>
#include <libdiag/phy/signal.h>

/* A symbol BER above its limit is a fault, and so is another BER that reaches its own. */
typedef struct {
	double of[DIAG_N_BERS];
} DiagBerLimits;

#define DIAG_DEFAULT_BER_LIMITS                                                                    \
	((DiagBerLimits){ { [DIAG_BER_RAW] = 1e-5,                                                 \
			    [DIAG_BER_EFFECTIVE] = 1e-12,                                          \
			    [DIAG_BER_SYMBOL] = 1e-14 } })

/* The worst first. */
typedef enum {
	DIAG_FAULT_SYMBOL_ERRORS,
	DIAG_FAULT_WENT_DOWN, /* between two readings; or often, and last for a fault */
	DIAG_FAULT_MARGIN,
	DIAG_FAULT_LIGHT,
	DIAG_FAULT_TEMPERATURE,
	DIAG_N_FAULTS
} DiagFault;

typedef struct {
	const DiagPort *port;
	DiagSignal signal;
	DiagModule module;
	DiagBerLimits limits;
	guint faults; /* a bit for each DiagFault */
} DiagCableEnd;

/* Judges the port's module, and the signal: its totals, or what it counted in some time. */
DiagCableEnd diag_cable_end(const DiagPort *port, DiagSignal signal, DiagBerLimits limits);

/* Whether the total of link downs is so high that the reason for the last one decides. */
gboolean diag_signal_has_many_downs(const DiagSignal *signal);

/* Below the low limit, within the limits, or above the high one: -1, 0 or 1. */
int diag_gauge_side(const DiagGauge *gauge, guint lane);

/* "symbol errors". Static. */
const char *diag_fault_name(DiagFault fault);

/* A fault that the end has, as a clause that starts with its port. Free with g_free(). */
char *diag_fault_text(const DiagCableEnd *end, DiagFault fault);

/*
 * What to suspect for that fault, and what to do, as a clause. `far` is the other end, and may be
 * NULL. Free with g_free().
 */
char *diag_fault_blame(const DiagCableEnd *end, const DiagCableEnd *far, DiagFault fault);

/* Why a port that is down has no link, as far as its module shows. Free with g_free(). */
char *diag_down_blame(const DiagCableEnd *end);
