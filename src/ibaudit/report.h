/* An audit's report, for people and for scripts. */
#pragma once

#include <src/common/output.h>

/* Unless `verbose`, text shows a few findings of each kind and sums up the rest. */
void report_print(Output *out, const DiagFabric *fabric, const DiagReport *report,
		  gboolean verbose);
