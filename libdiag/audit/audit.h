/* The audit as the tools see it, beyond what is installed. */
#pragma once

#include <libdiag/api/audit.h>

/* Fails with DIAG_ERROR_INVALID if a pattern, such as "link.*" or "link", fits no rule. */
gboolean diag_rule_pattern_check(const char *pattern, GError **error);

/* Whether an audit would run any rule that the pattern fits. */
gboolean diag_audit_runs(const DiagAuditOptions *options, const char *pattern);

/* "19 rules left out by --rule or --skip", or NULL if none were. Free with g_free(). */
char *diag_report_narrowing(const DiagReport *report);

/*
 * The entries that covered nothing although their rule ran, each in words that start with its line.
 * There are none if the audit was incomplete, or the list is NULL. Free with g_strfreev().
 */
char **diag_ignore_list_unused(const DiagIgnoreList *list, const DiagReport *report);
