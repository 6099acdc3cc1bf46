/* Making errors. */
#pragma once

#include <libdiag/api/error.h>

/* Sets `error` and returns FALSE. */
gboolean diag_fail(GError **error, DiagError code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Adds to the end of an error's message. */
void diag_advise(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
