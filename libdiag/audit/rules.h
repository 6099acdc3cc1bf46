/* What a rule is given, and the checks behind the table of rules. Private to libdiag. */
#pragma once

#include <libdiag/audit/audit.h>
#include <libdiag/fabric/private.h>

#pragma GCC visibility push(hidden)

typedef struct {
	const DiagFabric *fabric;
	const DiagAuditOptions *options;
	GPtrArray *links; /* each cabled link once, and each port that is up with no known peer */
	const DiagRule *rule;
	DiagReport *report;
	GArray *verdicts;	    /* of DiagVerdict, for each of `links` */
	const DiagVerdict *verdict; /* on the link that check_link is given */
} DiagAudit;

/* A row has one of the checks. Each returns whether it had the data to judge. */
typedef struct {
	DiagRule rule;
	gboolean (*check_fabric)(DiagAudit *audit);
	gboolean (*check_link)(DiagAudit *audit, const DiagPort *port);
	gboolean (*is_wanted)(const DiagAudit *audit); /* NULL for always */
} DiagRuleRow;

const DiagRuleRow *diag_rule_row(guint index);

/*
 * Adds a finding of the current rule. With a port, the message follows the label of its link,
 * and both ends are concerned.
 */
G_GNUC_PRINTF(3, 4)
DiagFinding *diag_audit_add(DiagAudit *audit, const DiagPort *port, const char *format, ...);

/* In the advice, "{}" stands for the words that name `port` to the tools. */
void diag_finding_advise(DiagFinding *finding, const DiagPort *port, const char *advice);

/* sweep.c */
gboolean diag_check_unreachable(DiagAudit *audit);
gboolean diag_check_isolated(DiagAudit *audit);

/* link-rate.c */
gboolean diag_check_trained_low(DiagAudit *audit, const DiagPort *port);
gboolean diag_check_capped(DiagAudit *audit, const DiagPort *port);
gboolean diag_check_mismatched(DiagAudit *audit, const DiagPort *port);
gboolean diag_check_expected(DiagAudit *audit, const DiagPort *port);
gboolean diag_check_odd_rate(DiagAudit *audit);

/* link-state.c */
gboolean diag_check_inconsistent(DiagAudit *audit, const DiagPort *port);
gboolean diag_check_not_active(DiagAudit *audit, const DiagPort *port);
gboolean diag_check_disabled(DiagAudit *audit);
gboolean diag_check_loop(DiagAudit *audit, const DiagPort *port);

#pragma GCC visibility pop
