/* Advice names our tools. For another tool's text, it says what to ask the customer for instead. */
#pragma once

#include <libdiag/fabric/fabric.h>

/* In the advice, "{}" stands for `port` and "{node}" for its node. It may be NULL. Free with
 * g_free(). */
char *diag_advice_text(const DiagFabric *fabric, const DiagPort *port, const char *advice);
