/* What a port's receiver has counted: bit errors, FEC corrections and link downs. */
#pragma once

#include <libdiag/fabric/fabric.h>

enum {
	DIAG_MAX_FEC_BINS = 16,
	DIAG_ADVICE_SIZE = 201,
};

typedef enum {
	DIAG_BER_RAW,	    /* before FEC */
	DIAG_BER_EFFECTIVE, /* after FEC */
	DIAG_BER_SYMBOL,    /* after FEC and retransmission: what applications feel */
	DIAG_N_BERS
} DiagBerKind;

/* Each number is NAN where it is unknown. The counts are since they were last cleared. */
typedef struct {
	double ber[DIAG_N_BERS]; /* 0 for no errors */
	double errors[DIAG_N_BERS];
	double bits, seconds;
	double link_downs;
	guint n_bins;			 /* 0 if the histogram is unknown */
	guint64 bins[DIAG_MAX_FEC_BINS]; /* codewords in which FEC corrected that many symbols */
	gboolean is_rise;		 /* it is from diag_signal_since() */
	gboolean cleared;		 /* diag_signal_since() found that it was */
} DiagSignal;

DiagSignal diag_port_signal(const DiagPort *port);

/*
 * What was counted between two readings. Where the counts were cleared meanwhile, it is `now`. The
 * port's own clock gives the time; if that has not moved, `seconds` does, unless it is 0. All is
 * unknown if `earlier` is NULL.
 */
DiagSignal diag_signal_since(const DiagSignal *now, const DiagSignal *earlier, double seconds);

/* With no errors, the BER is under this with 95% confidence. NAN if unknown. */
double diag_signal_bound(const DiagSignal *signal);

/* The highest bin that is in use, or -1. */
int diag_signal_top_bin(const DiagSignal *signal);

/* "raw", "effective" or "symbol". Static. */
const char *diag_ber_name(DiagBerKind kind);

/* "3e-13" or "0"; NULL for NAN. Free with g_free(). */
char *diag_ber_text(double ber);

/* READ if any register of the port is known, and otherwise why none is. */
DiagRecordState diag_port_registers_state(const DiagPort *port);

/* The same port in another reading of the fabric, or NULL. */
const DiagPort *diag_port_in(const DiagPort *port, const DiagFabric *other);

/* reasons.c */

/* Why the link last went down, in words; NULL if unknown, or if it never did. Free with g_free().
 */
char *diag_port_last_down(const DiagPort *port);

/* Whether that reason is a fault of the link, and no restart or command. */
gboolean diag_port_last_down_was_fault(const DiagPort *port);

/* What the firmware says of the link; NULL if unknown. Free with g_free(). */
char *diag_port_firmware_advice(const DiagPort *port);
