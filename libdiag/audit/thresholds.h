/* How far each counter may rise before that is a finding. */
#pragma once

#include <libdiag/wire/counter.h>

G_BEGIN_DECLS

/* By diag_counter_index(): the least rise of each severity; 0 for never. */
typedef struct {
	guint64 info[DIAG_N_COUNTERS], warning[DIAG_N_COUNTERS], critical[DIAG_N_COUNTERS];
} DiagThresholds;

DiagThresholds diag_thresholds_default(void);

/*
 * Reads the "NAME=NUMBER" lines of infiniband-diags' error_thresholds over the given ones. A rise
 * of more than the number is a warning. Fails with DIAG_ERROR_IO, _FORMAT or _INVALID.
 */
gboolean diag_thresholds_read(DiagThresholds *thresholds, const char *path, GError **error);

G_END_DECLS
