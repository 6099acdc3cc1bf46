/* How far each counter may rise before that is a finding, and the limits on the BERs. */
#pragma once

#include <libdiag/api/audit-inputs.h>
#include <libdiag/phy/verdict.h>
#include <libdiag/wire/counter.h>

/* By diag_counter_index(): the least rise of each severity; 0 for never. */
struct DiagThresholds {
	guint64 info[DIAG_N_COUNTERS], warning[DIAG_N_COUNTERS], critical[DIAG_N_COUNTERS];
	DiagBerLimits bers;
};

DiagThresholds diag_thresholds_default(void);
