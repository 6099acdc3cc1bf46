/* The part of the report's head that says what was read, and what was passed over. */
#pragma once

#include <src/common/output.h>

void sources_print(Output *out, const DiagFabric *fabric, gboolean verbose);
