/* Names, as far as a source can tell without a sweep. */
#pragma once

#include <libdiag/api/source.h>

/* Whether a node is known to have that name. It sends one query at most, and confirms the answer.
 */
gboolean diag_source_has_name(DiagSource *source, const char *name);
