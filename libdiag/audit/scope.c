/* With a list of hosts, an audit reports only what bears on them. */
#include <libdiag/audit/rules.h>

gboolean diag_audit_covers(const DiagAudit *audit, const DiagPort *port)
{
	return !audit->hosts || diag_hosts_cover(audit->hosts, port);
}

GPtrArray *diag_audit_possible_causes(const DiagAudit *audit)
{
	return audit->hosts && !audit->options->local ?
		       diag_fabric_infiniband_ports(audit->fabric) :
		       g_ptr_array_ref(audit->ports);
}

/* The same hosts in a baseline or a plan, which know the links that are gone. */
typedef struct {
	const DiagDiff *diff;
	DiagHosts *hosts;
} Earlier;

static Earlier find_earlier(const DiagAudit *audit, const DiagDiff *diff)
{
	return (Earlier){ diff, diff ? diag_hosts_find(diff->old.fabric,
						       (char *const *)audit->options->hosts) :
				       NULL };
}

static gboolean was_covered(const Earlier *earlier, const DiagPort *port)
{
	if (!earlier->diff)
		return FALSE;
	if (port->node->fabric != earlier->diff->old.fabric)
		port = diag_diff_counterpart(&earlier->diff->new, port);
	else if (port->node->type == DIAG_NODE_SWITCH &&
		 !diag_diff_node(&earlier->diff->old, port->node))
		return diag_hosts_use(earlier->hosts, port->node);
	return port && diag_hosts_cover(earlier->hosts, port);
}

/* Subnet managers serve every host, and the route rules choose their pairs themselves. */
static gboolean is_about_all(const DiagFinding *finding)
{
	return !finding->ports->len || diag_rule_matches(finding->rule, "sm") ||
	       diag_rule_matches(finding->rule, "route") ||
	       diag_rule_matches(finding->rule, "sweep.isolated") ||
	       diag_rule_matches(finding->rule, "change.manager");
}

/* Whether the port is Disabled, and the journal says that it led to one of the hosts. */
static gboolean led_to_hosts(const DiagAudit *audit, const DiagPort *port)
{
	const char *host = diag_audit_former_host(audit, port);
	const GPtrArray *adapters = host ? diag_fabric_host_adapters(audit->fabric, host) : NULL;

	if (adapters)
		return diag_hosts_use(audit->hosts, adapters->pdata[0]);
	return host && g_strv_contains(audit->options->hosts, host);
}

static gboolean bears_on_hosts(const DiagAudit *audit, const DiagFinding *finding,
			       const Earlier *baseline, const Earlier *plan)
{
	for (guint i = 0; i < finding->ports->len; i++) {
		const DiagPort *port = finding->ports->pdata[i];

		if (diag_audit_covers(audit, port) || was_covered(baseline, port) ||
		    was_covered(plan, port) || led_to_hosts(audit, port))
			return TRUE;
	}
	return is_about_all(finding);
}

/* A port that is switched off is no link of the hosts, but may tell why they lack one. */
static gboolean explains_absence(DiagFinding *finding, GHashTable *absent)
{
	const GPtrArray *subjects = diag_finding_merging(finding)->subjects;

	return subjects->len == 1 && g_hash_table_contains(absent, subjects->pdata[0]);
}

void diag_audit_drop_uncovered(DiagAudit *audit)
{
	g_autoptr(GHashTable) kept = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) absent = g_hash_table_new(NULL, NULL);
	Earlier baseline = find_earlier(audit, audit->changes);
	Earlier plan = find_earlier(audit, audit->deviations);
	GPtrArray *findings = audit->report->findings;

	for (guint i = 0; i < findings->len; i++) {
		const DiagMerging *merging = diag_finding_merging(findings->pdata[i]);

		if (!bears_on_hosts(audit, findings->pdata[i], &baseline, &plan))
			continue;
		g_hash_table_add(kept, findings->pdata[i]);
		for (guint j = 0; merging->cause == DIAG_CAUSE_ABSENT && j < merging->subjects->len;
		     j++)
			g_hash_table_add(absent, merging->subjects->pdata[j]);
	}
	for (guint i = findings->len; i-- > 0;)
		if (!g_hash_table_contains(kept, findings->pdata[i]) &&
		    !explains_absence(findings->pdata[i], absent))
			g_ptr_array_remove_index(findings, i);
	diag_hosts_free(baseline.hosts);
	diag_hosts_free(plan.hosts);
}

static gboolean has_planned_trunk(const DiagDiff *diff, const DiagNode *leaf)
{
	const DiagNode *planned = diag_diff_node(&diff->new, leaf);

	for (guint i = 0; planned && i < planned->n_slots; i++) {
		const DiagPort *port = planned->ports[i];

		if (port && port->peer && port->peer->node->type == DIAG_NODE_SWITCH)
			return TRUE;
	}
	return FALSE;
}

/* A plan of the hosts' own cables says nothing about their leaves' trunks. */
static gboolean should_be_planned(const DiagAudit *audit, const DiagPort *port)
{
	if (!port->peer || !diag_link_is_cabled(port))
		return FALSE;
	if (port->node->type != DIAG_NODE_SWITCH)
		return TRUE;
	return port->peer->node->type == DIAG_NODE_SWITCH &&
	       g_hash_table_contains(audit->hosts->leaves, port->node) &&
	       has_planned_trunk(audit->deviations, port->node);
}

void diag_audit_narrow_plan(DiagAudit *audit)
{
	DiagDiff *diff = audit->deviations;

	for (guint i = diff->differences->len; i-- > 0;) {
		const DiagDifference *extra = &g_array_index(diff->differences, DiagDifference, i);

		if (extra->kind == DIAG_DIFF_LINK_NEW) {
			g_hash_table_remove(diff->accounted, extra->now);
			g_hash_table_remove(diff->accounted, extra->now->peer);
		}
		if (extra->kind == DIAG_DIFF_LINK_NEW || extra->kind == DIAG_DIFF_NODES_NEW)
			g_array_remove_index(diff->differences, i);
	}
	for (guint i = 0; i < audit->hosts->ports->len; i++) {
		const DiagPort *port = audit->hosts->ports->pdata[i];

		if (should_be_planned(audit, port) &&
		    g_hash_table_add(diff->accounted, (gpointer)port) &&
		    g_hash_table_add(diff->accounted, port->peer))
			diag_diff_add(diff, (DiagDifference){ DIAG_DIFF_LINK_NEW, .now = port });
	}
}

char *diag_audit_hosts_text(const DiagAudit *audit)
{
	guint n_found = g_strv_length((char **)audit->options->hosts) - audit->hosts->absent->len;
	g_autofree char *hosts = diag_text_count(n_found, "host");
	g_autofree char *links = NULL;
	g_autofree char *trunks = NULL;
	guint n_trunks = 0;

	for (guint i = 0; i < audit->links->len; i++) {
		const DiagPort *port = audit->links->pdata[i];

		n_trunks += port->peer && diag_port_is_external(port) &&
			    diag_port_is_external(port->peer);
	}
	links = diag_text_count(audit->links->len - n_trunks, "link");
	trunks = diag_text_count(n_trunks, "trunk");
	return g_strdup_printf("%s, %s, %s", hosts, links, trunks);
}
