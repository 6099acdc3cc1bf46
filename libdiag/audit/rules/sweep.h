/* The parts of sweep.unreachable. */
#pragma once

#include <libdiag/audit/rules.h>

/* sweep-silent.c */
void diag_report_silent_far_ends(DiagAudit *audit);

/* sweep-unread.c */
void diag_report_unread(DiagAudit *audit);
