/* What a rule is given, and what its row holds. */
#pragma once

#include <libdiag/api/groups.h>
#include <libdiag/audit/audit.h>
#include <libdiag/audit/diff.h>
#include <libdiag/audit/merge.h>
#include <libdiag/audit/thresholds.h>
#include <libdiag/control/journal.h>
#include <libdiag/fabric/counts.h>
#include <libdiag/fabric/hosts.h>
#include <libdiag/routing/routes.h>

typedef struct {
	const DiagFabric *fabric;
	const DiagAuditOptions *options;
	DiagHosts *hosts; /* those of options->hosts, or NULL */
	DiagThresholds thresholds;
	GPtrArray *ports;   /* the InfiniBand ports to judge */
	GPtrArray *untyped; /* the ports whose link layer the source does not give */
	GPtrArray *links;   /* each cabled link once, and each port that is up with no known peer */
	DiagDiff *changes, *deviations; /* from the baseline and from the plan; or NULL */
	GHashTable *former_trunks;	/* see diag_audit_former_trunk() */
	DiagRoutes *routes;		/* checked when the first rule needs them */

	const struct DiagRuleRow *row;
	DiagReport *report;
	GArray *verdicts;	    /* of DiagVerdict, for each of `links` */
	const DiagVerdict *verdict; /* on the link that check_link is given */
} DiagAudit;

/* A row has one of the checks. Each returns whether it had the data to judge. */
typedef struct DiagRuleRow {
	DiagRule rule;
	gboolean (*check_fabric)(DiagAudit *audit);
	gboolean (*check_link)(DiagAudit *audit, const DiagPort *port);
	gboolean (*applies)(const DiagAuditOptions *options); /* NULL for always */
	guint groups;	 /* the DiagGroups that must be read for it */
	DiagCause cause; /* of its findings; see merge.h */
	DiagRank rank;
} DiagRuleRow;

const DiagRuleRow *diag_rule_row(guint index);
gboolean diag_rule_is_chosen(const DiagRuleRow *row, const DiagAuditOptions *options);

/* Whether the rule needs groups that are not read at this depth. */
gboolean diag_rule_is_too_deep(const DiagRuleRow *row, const DiagAuditOptions *options);

/* Whether the pattern, such as "link.*" or just "link", fits the rule. */
gboolean diag_rule_matches(const DiagRule *rule, const char *pattern);

/* Sets the `excuse` of each finding that the list covers. The list may be NULL. */
void diag_ignore_list_excuse(const DiagIgnoreList *list, const GPtrArray *findings);

/* gaps.c: the reasons why the audit is incomplete, once the rules have run. */
GPtrArray *diag_audit_gaps(const DiagAudit *audit);

/*
 * Whether all that is unread of the port is so because its link is not Active. That is a known
 * fault, and where link.not-active reports it the audit stays complete.
 */
gboolean diag_audit_excuses_counters(const DiagAudit *audit, const DiagPort *port);

/* Why the states that the port gave cannot be believed, or NULL. Free with g_free(). */
char *diag_port_nonsense_text(const DiagPort *port);

DiagReport *diag_report_new(void);

/*
 * Adds a finding of the current rule. With a port, the message follows the label of its link,
 * both ends are concerned, and the link is its subject.
 */
DiagFinding *diag_audit_add(DiagAudit *audit, const DiagPort *port, const char *format, ...)
	G_GNUC_PRINTF(3, 4);

/* Adds to the end of the finding's message. */
void diag_finding_append(DiagFinding *finding, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The ports' nodes, as in "leaf-01, leaf-02, leaf-03 and 4 more". Free with g_free(). */
char *diag_name_nodes(const GPtrArray *ports, guint max_names);

/* For a finding whose ports only stand for their hosts: where the work is. */
void diag_finding_set_site(DiagFinding *finding, const DiagPort *port);

/* In the advice, "{}" stands for the words that name `port` to the tools, and "{node}" its node. */
void diag_finding_advise(DiagFinding *finding, const DiagPort *port, const char *advice);

/*
 * If the baseline, the plan or the journal has a trunk at this port: the subject under which its
 * absence is reported. Otherwise NULL.
 */
DiagSubject diag_audit_former_trunk(const DiagAudit *audit, const DiagNode *node, guint port);
GHashTable *diag_audit_find_former_trunks(const DiagAudit *audit);

/* If the port is Disabled: the host that it led to, as the journal has it. Otherwise NULL. */
const char *diag_audit_former_host(const DiagAudit *audit, const DiagPort *port);

/* The same port in the baseline, or NULL. */
const DiagPort *diag_audit_in_baseline(const DiagAudit *audit, const DiagPort *port);

guint diag_audit_count_active(const DiagAudit *audit);

/* Whether what is missing of the node bears on what is being judged. NULL stands for any node. */
gboolean diag_audit_concerns(const DiagAudit *audit, const DiagNode *node);

/* scope.c. Whether the port is one of those of `hosts`; without them, every port is. */
gboolean diag_audit_covers(const DiagAudit *audit, const DiagPort *port);

/*
 * The ports to search for those that are Disabled. Such a port has no link, so it is never one of
 * `hosts`; its finding is kept if it tells why they lack a link. Free with g_ptr_array_unref().
 */
GPtrArray *diag_audit_possible_causes(const DiagAudit *audit);

/* With `hosts`, these drop the plan's differences, and the findings, that lie elsewhere. */
void diag_audit_narrow_plan(DiagAudit *audit);
void diag_audit_drop_uncovered(DiagAudit *audit);

/* "12 hosts, 96 links, 128 trunks". Free with g_free(). */
char *diag_audit_hosts_text(const DiagAudit *audit);

/* The advice for a link that is slower than it should be, by what its ends can do. */
void diag_advise_on_slow_link(DiagFinding *finding, const DiagPort *port);

/* Adds to the report's scope how many link ends do not support the registers, if any. */
void diag_audit_count_unsupported(DiagAudit *audit);

/* For a row's `applies`. */
gboolean diag_applies_on_fabric(const DiagAuditOptions *options);
gboolean diag_applies_on_host(const DiagAuditOptions *options);
gboolean diag_applies_with_expect(const DiagAuditOptions *options);
gboolean diag_applies_with_baseline(const DiagAuditOptions *options);
gboolean diag_applies_on_fabric_with_baseline(const DiagAuditOptions *options);
gboolean diag_applies_with_plan(const DiagAuditOptions *options);

/* The rows of each file in rules/. The last of each has no name. */
extern const DiagRuleRow diag_sweep_rules[];
extern const DiagRuleRow diag_node_rules[];
extern const DiagRuleRow diag_ibdiagnet_rules[];
extern const DiagRuleRow diag_hardware_rules[];
extern const DiagRuleRow diag_phy_rules[];
extern const DiagRuleRow diag_sm_rules[];
extern const DiagRuleRow diag_id_rules[];
extern const DiagRuleRow diag_cabling_rules[];
extern const DiagRuleRow diag_link_rate_rules[];
extern const DiagRuleRow diag_link_state_rules[];
extern const DiagRuleRow diag_host_rules[];
extern const DiagRuleRow diag_topo_rules[];
extern const DiagRuleRow diag_counter_rules[];
extern const DiagRuleRow diag_route_rules[];
extern const DiagRuleRow diag_pkey_rules[];
