/* The audit as the tools see it, beyond what is installed. */
#pragma once

#include <libdiag/api/audit.h>

/* Fails with DIAG_ERROR_INVALID if a pattern, such as "link.*" or "link", fits no rule. */
gboolean diag_rule_pattern_check(const char *pattern, GError **error);

/* Whether an audit would run any rule that the pattern fits. */
gboolean diag_audit_runs(const DiagAuditOptions *options, const char *pattern);

/*
 * Maps each node of the baseline and of the plan that the fabric has too, to the fabric's. Free
 * with g_hash_table_unref().
 */
GHashTable *diag_audit_match_nodes(const DiagFabric *fabric, const DiagAuditOptions *options);

/* "19 rules left out by --rule or --skip", or NULL if none were. Free with g_free(). */
char *diag_report_narrowing(const DiagReport *report);

/*
 * The entries that covered nothing although their rule ran, each in words that start with its line.
 * There are none if the audit was incomplete, or the list is NULL. Free with g_strfreev().
 */
char **diag_ignore_list_unused(const DiagIgnoreList *list, const DiagReport *report);

/* The port whose cable it is about; NULL if it is about hosts or switches as a whole. */
const DiagPort *diag_finding_site(const DiagFinding *finding);

/*
 * The headings of a plan's columns besides the ends of its links, and their cells in the row of the
 * link between two ports, or NULL. Either port may be NULL. The plan owns both lists.
 */
const GPtrArray *diag_plan_other_headings(const DiagPlan *plan);
const GPtrArray *diag_plan_other_cells(const DiagPlan *plan, const DiagPort *a, const DiagPort *b);
