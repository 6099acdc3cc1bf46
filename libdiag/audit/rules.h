/* What a rule is given, and the checks behind the table of rules. Private to libdiag. */
#pragma once

#include <libdiag/api/audit.h>
#include <libdiag/audit/diff.h>

#pragma GCC visibility push(hidden)

typedef struct {
	const DiagFabric *fabric;
	const DiagAuditOptions *options;
	DiagThresholds thresholds;
	GPtrArray *ports;   /* the InfiniBand ports to judge */
	GPtrArray *untyped; /* those that may be such, for all that the source says */
	GPtrArray *links;   /* each cabled link once, and each port that is up with no known peer */
	DiagDiff *changes, *deviations; /* from the baseline and from the plan; or NULL */

	/* What earlier rules have reported, so that one fault is not told again by its effects. */
	GHashTable *explained; /* see diag_audit_explain_trunk() */
	GHashTable *slowed;    /* the first ends of links */
	gboolean unmanaged;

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
	gboolean (*applies)(const DiagAuditOptions *options); /* NULL for always */
} DiagRuleRow;

const DiagRuleRow *diag_rule_row(guint index);
gboolean diag_rule_is_chosen(const DiagRuleRow *row, const DiagAuditOptions *options);

/* Whether the pattern, such as "link.*" or just "link", fits the rule. */
gboolean diag_rule_matches(const DiagRule *rule, const char *pattern);

/* The comment of the entry that covers the finding, or NULL. The list owns it, and may be NULL. */
const char *diag_ignore_list_excuse(const DiagIgnoreList *list, const DiagFinding *finding);

DiagReport *diag_report_new(void);

/*
 * Adds a finding of the current rule. With a port, the message follows the label of its link,
 * and both ends are concerned.
 */
DiagFinding *diag_audit_add(DiagAudit *audit, const DiagPort *port, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* In the advice, "{}" stands for the words that name `port` to the tools, and "{node}" its node. */
void diag_finding_advise(DiagFinding *finding, const DiagPort *port, const char *advice);

/* A trunk that one finding reports as missing is not counted against its switch again. */
void diag_audit_explain_trunk(DiagAudit *audit, const DiagNode *node, guint port);
gboolean diag_audit_trunk_is_explained(const DiagAudit *audit, const DiagNode *node, guint port);

guint diag_audit_count_active(const DiagAudit *audit);

/* Whether a gap in the source is about what is being judged. */
gboolean diag_audit_minds_gap(const DiagAudit *audit, const char *gap);

/* sweep.c */
gboolean diag_check_unreachable(DiagAudit *audit);
gboolean diag_check_isolated(DiagAudit *audit);

/* link-rate.c */
void diag_advise_on_slow_link(DiagFinding *finding, const DiagPort *port);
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

/* identity.c */
gboolean diag_check_duplicate_guid(DiagAudit *audit);
gboolean diag_check_duplicate_lid(DiagAudit *audit);
gboolean diag_check_description(DiagAudit *audit);

/* manager.c */
gboolean diag_check_master(DiagAudit *audit);

/* topology.c */
gboolean diag_check_uplinks(DiagAudit *audit);
gboolean diag_check_rail(DiagAudit *audit);

/* cabling.c */
gboolean diag_check_lost(DiagAudit *audit);
gboolean diag_check_slowed(DiagAudit *audit);
gboolean diag_check_moved(DiagAudit *audit);
gboolean diag_check_added(DiagAudit *audit);
gboolean diag_check_replaced(DiagAudit *audit);
gboolean diag_check_miswired(DiagAudit *audit);
gboolean diag_check_missing(DiagAudit *audit);
gboolean diag_check_extra(DiagAudit *audit);

/* node.c */
gboolean diag_check_ports(DiagAudit *audit);
gboolean diag_check_firmware(DiagAudit *audit);

/* counters.c */
gboolean diag_check_errors(DiagAudit *audit, const DiagPort *port);
gboolean diag_check_saturated(DiagAudit *audit, const DiagPort *port);

#pragma GCC visibility pop
