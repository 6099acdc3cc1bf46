/* What the files of the counter.* rules share. */
#pragma once

#include <libdiag/audit/rules.h>

/*
 * One end of each link, then each port that is down and has counters. Free with
 * g_ptr_array_unref().
 */
GPtrArray *diag_counted_links(const DiagAudit *audit);

/* How grave it is that the counter with this index has risen so far. */
DiagSeverity diag_rise_severity(const DiagAudit *audit, guint index, guint64 rise);

/* The index of LinkDownedCounter. */
guint diag_link_downs_index(void);

/* The advice for error totals, with a command to clear each of the ends that is not NULL. */
void diag_advise_to_clear(DiagFinding *finding, const DiagPort *near, const DiagPort *far);

/* counter-history.c */
gboolean diag_check_history(DiagAudit *audit);

/*
 * counter-restart.c: reports each host or switch whose links all went down together. Returns those
 * links, as diag_subject_link() gives them. Free with g_hash_table_unref().
 */
GHashTable *diag_report_restarts(DiagAudit *audit);
