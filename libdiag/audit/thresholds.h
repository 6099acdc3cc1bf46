/* How far each counter may rise before that is a finding. */
#pragma once

#include <libdiag/api/audit-inputs.h>
#include <libdiag/wire/counter.h>

/* By diag_counter_index(): the least rise of each severity; 0 for never. */
struct DiagThresholds {
	guint64 info[DIAG_N_COUNTERS], warning[DIAG_N_COUNTERS], critical[DIAG_N_COUNTERS];
};

DiagThresholds diag_thresholds_default(void);
