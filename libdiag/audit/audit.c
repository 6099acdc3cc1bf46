/* Picks what is to be judged, runs the rules, and sums up their findings. */
#include <fnmatch.h>

#include <libdiag/audit/audit.h>
#include <libdiag/audit/fleet.h>
#include <libdiag/audit/plan-private.h>
#include <libdiag/audit/rules.h>

static gboolean is_picked(const DiagAuditOptions *options, const char *device)
{
	for (const char *const *pattern = options->devices; pattern && *pattern; pattern++)
		if (device && !fnmatch(*pattern, device, 0))
			return TRUE;
	return !options->devices;
}

gboolean diag_audit_concerns(const DiagAudit *audit, const DiagNode *node)
{
	const char *device = node ? node->texts[DIAG_TEXT_DEVICE] : NULL;

	if (node && audit->hosts)
		return diag_hosts_use(audit->hosts, node);
	return !device || is_picked(audit->options, device);
}

const DiagPort *diag_audit_in_baseline(const DiagAudit *audit, const DiagPort *port)
{
	return audit->changes ? diag_diff_counterpart(&audit->changes->new, port) : NULL;
}

guint diag_audit_count_active(const DiagAudit *audit)
{
	guint count = 0;

	for (guint i = 0; i < audit->ports->len; i++)
		count += diag_port_get(audit->ports->pdata[i], DIAG_FIELD_STATE) >=
			 DIAG_STATE_ACTIVE;
	return count;
}

static gboolean is_unassigned(const DiagAuditOptions *options, const DiagPort *port)
{
	const DiagNode *node = port->node;
	const char *device = node->texts[DIAG_TEXT_DEVICE];

	return options->local && device && !node->guid &&
	       (node->is_virtual ||
		diag_product_is_virtual(diag_node_get(node, DIAG_FIELD_DEVICE_ID))) &&
	       diag_port_get(port, DIAG_FIELD_STATE) == DIAG_STATE_DOWN &&
	       !(options->devices && g_strv_contains(options->devices, device));
}

/* Virtual functions without GUIDs are spare, unless the host has no Active port at all. */
static void drop_unassigned(DiagAudit *audit)
{
	if (!diag_audit_count_active(audit))
		return;
	for (guint i = audit->ports->len; i-- > 0;)
		if (is_unassigned(audit->options, audit->ports->pdata[i]))
			g_ptr_array_remove_index(audit->ports, i);
}

/* Once a host has as many Active ports as it needs, those that are down are spare. */
static gboolean drop_spare_ports(DiagAudit *audit)
{
	drop_unassigned(audit);
	if (!audit->options->n_ports || diag_audit_count_active(audit) < audit->options->n_ports)
		return FALSE;
	for (guint i = audit->ports->len; i-- > 0;)
		if (diag_port_get(audit->ports->pdata[i], DIAG_FIELD_STATE) == DIAG_STATE_DOWN)
			g_ptr_array_remove_index(audit->ports, i);
	return TRUE;
}

/* A sosreport may show the whole fabric, of which the node check takes only the host's part. */
static void pick_ports(DiagAudit *audit)
{
	g_autoptr(GPtrArray) all = diag_fabric_infiniband_ports(audit->fabric);
	gboolean only_own = audit->options->local && diag_fabric_has_own_adapters(audit->fabric);

	for (guint i = 0; i < all->len; i++) {
		DiagPort *port = all->pdata[i];

		if (diag_audit_covers(audit, port) &&
		    (!only_own || diag_node_is_own_adapter(port->node)) &&
		    is_picked(audit->options, port->node->texts[DIAG_TEXT_DEVICE]))
			g_ptr_array_add(audit->ports, port);
	}
	if (audit->options->local || audit->options->n_ports)
		diag_audit_each_host(audit, drop_spare_ports);
}

static void pick_untyped(DiagAudit *audit)
{
	DIAG_FOR_EACH_NODE(node, audit->fabric)
		DIAG_FOR_EACH_PORT(port, node)
			if (port->link_layer == DIAG_LAYER_UNKNOWN &&
			    diag_audit_covers(audit, port) &&
			    is_picked(audit->options, node->texts[DIAG_TEXT_DEVICE]))
				g_ptr_array_add(audit->untyped, port);
}

/* Some sources give a rate, a state or counters, but no peer. */
static gboolean stands_for_link(const DiagAudit *audit, const DiagPort *port)
{
	if (!diag_link_is_cabled(port))
		return FALSE;
	if (port->peer)
		return diag_port_is_first_end(port) ||
		       (audit->options->local && diag_node_is_own_adapter(port->node) &&
			!diag_node_is_own_adapter(port->peer->node));
	return diag_port_is_up(port) || diag_port_rate(port).gbps > 0 ||
	       (!diag_port_is_down(port) && diag_port_counts(port, NULL).any_known);
}

static GArray *judge_links(const GPtrArray *links)
{
	GArray *verdicts = g_array_sized_new(FALSE, FALSE, sizeof(DiagVerdict), links->len);

	for (guint i = 0; i < links->len; i++) {
		DiagVerdict verdict = diag_link_verdict(links->pdata[i]);

		g_array_append_val(verdicts, verdict);
	}
	return verdicts;
}

static void prepare(DiagAudit *audit)
{
	const DiagAuditOptions *options = audit->options;
	gboolean sees = !diag_fabric_is_isolated(audit->fabric);

	if (options->hosts)
		audit->hosts = diag_hosts_find(audit->fabric, (char *const *)options->hosts);
	pick_ports(audit);
	pick_untyped(audit);
	for (guint i = 0; i < audit->ports->len; i++)
		if (stands_for_link(audit, audit->ports->pdata[i]))
			g_ptr_array_add(audit->links, audit->ports->pdata[i]);
	audit->verdicts = judge_links(audit->links);
	audit->thresholds = options->thresholds ? *options->thresholds : diag_thresholds_default();
	if (options->baseline && sees)
		audit->changes = diag_diff_new(options->baseline, audit->fabric, NULL);
	if (options->plan && sees)
		audit->deviations =
			diag_diff_new(options->plan->planned, audit->fabric, options->plan->actual);
	if (audit->deviations && audit->hosts)
		diag_audit_narrow_plan(audit);
	audit->former_trunks = diag_audit_find_former_trunks(audit);
}

static gboolean run_rule(DiagAudit *audit, const DiagRuleRow *row)
{
	gboolean judged = FALSE;

	audit->row = row;
	if (row->check_fabric)
		return row->check_fabric(audit);
	for (guint i = 0; i < audit->links->len; i++) {
		audit->verdict = &g_array_index(audit->verdicts, DiagVerdict, i);
		judged |= row->check_link(audit, audit->links->pdata[i]);
	}
	return judged;
}

/* Returns the report's list for the rule, or NULL if the rule has no part in this audit. */
static GPtrArray *try_rule(DiagAudit *audit, const DiagRuleRow *row)
{
	const DiagAuditOptions *options = audit->options;
	gboolean chosen = diag_rule_is_chosen(row, options);
	gboolean unread = options->live && diag_rule_is_too_deep(row, options);
	DiagReport *report = audit->report;

	if (row->applies && !row->applies(options))
		return chosen && options->only ? report->skipped : NULL;
	report->n_left_out += !chosen && !unread;
	/* The node check has all that sysfs holds, at any depth. */
	if (!chosen || (unread && !options->local))
		return report->not_examined;
	if (run_rule(audit, row))
		return report->ran;
	return unread ? report->not_examined : report->skipped;
}

static void run_rules(DiagAudit *audit)
{
	const DiagRuleRow *row;

	for (guint i = 0; (row = diag_rule_row(i)); i++) {
		GPtrArray *list = try_rule(audit, row);

		if (list)
			g_ptr_array_add(list, (gpointer)&row->rule);
	}
}

static int worst_first(gconstpointer a, gconstpointer b)
{
	return (int)(*(DiagFinding *const *)b)->severity -
	       (int)(*(DiagFinding *const *)a)->severity;
}

/* An ignore list can hide an unknown finding, but the audit stays incomplete. */
static void sum_up(DiagReport *report, const DiagIgnoreList *ignore)
{
	gsize count;
	g_autofree DiagFinding **findings = NULL;

	diag_ignore_list_excuse(ignore, report->findings);
	for (guint i = 0; i < report->findings->len; i++)
		report->complete &= ((DiagFinding *)report->findings->pdata[i])->severity !=
				    DIAG_SEVERITY_UNKNOWN;
	diag_findings_merge(report->findings);
	/* The sort is stable, so the order of rules and places stays. */
	g_ptr_array_sort(report->findings, worst_first);
	findings = (DiagFinding **)g_ptr_array_steal(report->findings, &count);
	for (gsize i = 0; i < count; i++) {
		DiagFinding *finding = findings[i];

		g_ptr_array_add(finding->excuse ? report->ignored : report->findings, finding);
		if (!finding->excuse && finding->severity != DIAG_SEVERITY_INFO)
			report->status = MAX(report->status, finding->severity);
	}
}

/* Says why the audit is incomplete, when the rule that would say so was left out or ignored. */
static void report_incomplete(DiagAudit *audit, const GPtrArray *gaps)
{
	DiagReport *report = audit->report;
	g_autofree char *more =
		gaps->len > 1 ? diag_text_count(gaps->len - 1, "more reason") : NULL;
	DiagFinding *finding;

	audit->row = &diag_sweep_rules[0];
	finding = diag_audit_add(
		audit, NULL, "%s%s%s",
		gaps->len ?
			(char *)gaps->pdata[0] :
			"the ignore list hides a finding about something that could not be read",
		more ? "; and " : "", more ?: "");
	finding->advice = g_strdup(
		report->ignored->len || report->n_left_out ?
			"an incomplete audit cannot pass; run it without --rule, --skip and --ignore to see what is missing" :
			"check that this is the right fabric or file; ibinfo shows what it holds");
	g_ptr_array_sort(report->findings, worst_first);
	report->status = DIAG_SEVERITY_UNKNOWN;
}

DiagReport *diag_audit(const DiagFabric *fabric, const DiagAuditOptions *options)
{
	g_autoptr(GPtrArray) ports = g_ptr_array_new();
	g_autoptr(GPtrArray) untyped = g_ptr_array_new();
	g_autoptr(GPtrArray) gaps = NULL;
	DiagReport *report = diag_report_new();
	DiagAudit audit = { fabric,
			    options,
			    .ports = ports,
			    .untyped = untyped,
			    .links = report->links,
			    .report = report };

	prepare(&audit);
	report->scope = options->local ? diag_audit_node_scope(&audit) :
			audit.hosts    ? diag_audit_hosts_text(&audit) :
					 diag_fabric_summary(fabric);
	diag_audit_count_unsupported(&audit);
	run_rules(&audit);
	if (audit.hosts)
		diag_audit_drop_uncovered(&audit);
	gaps = diag_audit_gaps(&audit);
	report->complete = !gaps->len;
	sum_up(report, options->ignore);
	if (!report->complete && report->status < DIAG_SEVERITY_UNKNOWN)
		report_incomplete(&audit, gaps);
	g_array_unref(audit.verdicts);
	g_hash_table_unref(audit.former_trunks);
	diag_routes_free(audit.routes);
	diag_hosts_free(audit.hosts);
	diag_diff_free(audit.changes);
	diag_diff_free(audit.deviations);
	return report;
}
