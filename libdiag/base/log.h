/* What the settings give the caller a say in: the log, and stopping. */
#pragma once

#include <libdiag/api/settings.h>

void diag_log(const DiagSettings *settings, DiagLogLevel level, const char *format, ...)
	G_GNUC_PRINTF(3, 4);
gboolean diag_is_stopped(const DiagSettings *settings);
