/* Reading the configuration file of infiniband-diags. */
#pragma once

#include <libdiag/api/settings.h>

/*
 * Sets what an ibdiag.conf names: CA, Port, timeout, MLX_EPI, m_key and sa_key. Other keys are
 * passed over with a warning. Fails with DIAG_ERROR_IO or DIAG_ERROR_FORMAT; no message holds a
 * key. The device's name is kept in `strings`, which must outlive the settings.
 */
gboolean diag_settings_read(DiagSettings *settings, const char *path, GStringChunk *strings,
			    GError **error);
