/* The part of the report's head that says what was read, and what was passed over. */
#pragma once

#include <src/common/output.h>

/* Free with g_ptr_array_unref(). */
GPtrArray *sources_lines(const DiagFabric *fabric, gboolean verbose);

void sources_print(Output *out, const DiagFabric *fabric, gboolean verbose);
