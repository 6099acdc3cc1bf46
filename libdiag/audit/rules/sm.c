/* The rules about subnet managers: exactly one is master, and it is the same as before. */
#include <libdiag/audit/rules.h>
#include <libdiag/routing/managers.h>

enum {
	SM_MASTER = 3,
	MAX_NAMES_SHOWN = 6
};

typedef struct {
	GPtrArray *masters, *others, *silent;
	guint n_unasked; /* the source does not say whether a master runs there */
} Census;

static void count_port(Census *census, DiagPort *port)
{
	if (diag_port_has(port, DIAG_FIELD_SM_STATE))
		g_ptr_array_add(diag_port_get(port, DIAG_FIELD_SM_STATE) == SM_MASTER ?
					census->masters :
					census->others,
				port);
	else if (diag_port_record(port, DIAG_ATTR_SM_INFO))
		g_ptr_array_add(census->silent, port);
	else if (!diag_port_has(port, DIAG_FIELD_CAP_MASK) ||
		 diag_port_has_capability(port, DIAG_CAP_IS_SM))
		census->n_unasked++;
}

static DiagFinding *report(DiagAudit *audit, const GPtrArray *ports, const char *what,
			   const char *advice)
{
	g_autofree char *names = diag_name_nodes(ports, MAX_NAMES_SHOWN);
	DiagFinding *finding = diag_audit_add(audit, NULL, "%s%s", what, names);

	g_ptr_array_extend(finding->ports, (GPtrArray *)ports, NULL, NULL);
	finding->advice = g_strdup(advice);
	return finding;
}

/* Links that are already Active go on working without a manager. */
static void add_waiting_links(const DiagAudit *audit, DiagFinding *finding)
{
	g_autofree char *links = NULL;
	guint count = 0;

	for (guint i = 0; i < audit->links->len; i++) {
		const DiagPort *port = audit->links->pdata[i];
		guint state = diag_port_get(port, DIAG_FIELD_STATE);

		if (state <= DIAG_STATE_DOWN || state >= DIAG_STATE_ACTIVE)
			continue;
		diag_finding_explains(finding, DIAG_CAUSE_INACTIVE, diag_subject_link(port));
		count++;
	}
	if (!count)
		return;
	links = diag_text_count(count, "link");
	diag_finding_append(finding, "; %s cannot become Active", links);
}

/* The subnet manager that set up the local port, if it gave no answer at all. */
static GPtrArray *silent_master(const DiagAudit *audit, const Census *census)
{
	const DiagPort *origin = audit->fabric->origin;
	GPtrArray *owners = g_ptr_array_new();

	for (guint i = 0; i < census->silent->len; i++) {
		DiagPort *port = census->silent->pdata[i];

		if (diag_record_state(diag_port_record(port, DIAG_ATTR_SM_INFO)) ==
			    DIAG_RECORD_SILENT &&
		    diag_port_owns_lid(port, diag_port_get(origin ?: port, DIAG_FIELD_SM_LID)))
			g_ptr_array_add(owners, port);
	}
	return owners;
}

static DiagFinding *report_none(DiagAudit *audit, const Census *census)
{
	g_autoptr(GPtrArray) maybe_busy = silent_master(audit, census);

	if (maybe_busy->len) {
		DiagFinding *finding = report(
			audit, maybe_busy, "the master subnet manager gave no answer; it runs on ",
			"it may be busy with routing; look again in a minute, and if it stays silent, read its log");

		finding->severity = DIAG_SEVERITY_UNKNOWN;
		return finding;
	}
	if (census->silent->len)
		return report(audit, census->silent,
			      "no subnet manager is master; there is one that does not answer on ",
			      "restart it, and read its log");
	if (census->others->len)
		return report(audit, census->others,
			      "no subnet manager is master; there is one waiting on ",
			      "if it does not take over soon, read its log");
	return report(
		audit, census->others, "no subnet manager is running",
		"start one: run opensm on a host, or enable the subnet manager of a managed switch");
}

static gboolean check_master(DiagAudit *audit)
{
	g_autoptr(GPtrArray) masters = g_ptr_array_new();
	g_autoptr(GPtrArray) others = g_ptr_array_new();
	g_autoptr(GPtrArray) silent = g_ptr_array_new();
	Census census = { masters, others, silent };

	DIAG_FOR_EACH_NODE(node, audit->fabric)
		DIAG_FOR_EACH_PORT(port, node)
			if (!diag_port_is_external(port) && (port->peer || !port->number))
				count_port(&census, port);
	if (masters->len > 1)
		report(audit, masters, "several subnet managers are master: ",
		       "stop all but one, and check that they have the same SM_Key");
	else if (masters->len && silent->len)
		report(audit, silent,
		       "a subnet manager other than the master gave no answer; it runs on ",
		       "look again in a minute; if it stays silent, read its log")
			->severity = DIAG_SEVERITY_UNKNOWN;
	if (masters->len)
		return TRUE;
	if (census.n_unasked || !audit->fabric->swept || !diag_fabric_is_mapped(audit->fabric))
		return FALSE;
	add_waiting_links(audit, report_none(audit, &census));
	return TRUE;
}

/* Without a master now, sm.master has the finding. */
static gboolean check_failover(DiagAudit *audit)
{
	const DiagPort *before = diag_fabric_master(audit->options->baseline);
	const DiagPort *now = diag_fabric_master(audit->fabric);
	g_autofree char *old = NULL, *new = NULL;
	DiagFinding *finding;

	if (!before || !now || !audit->changes || diag_diff_is_unrelated(audit->changes))
		return FALSE;
	if (before->node->guid == now->node->guid && before->number == now->number)
		return TRUE;
	old = diag_port_label(before);
	new = diag_port_label(now);
	finding = diag_audit_add(
		audit, NULL,
		"%s: its subnet manager is master; in the baseline that was the one on %s", new,
		old);
	g_ptr_array_add(finding->ports, (gpointer)now);
	diag_finding_advise(
		finding, NULL,
		"read the old master's log to learn why it changed; list the subnet managers: ibinfo --managers");
	return TRUE;
}

/* clang-format off */
const DiagRuleRow diag_sm_rules[] = {
	{ { "sm.master", DIAG_SEVERITY_CRITICAL, "no subnet manager is master, or several are" },
	  .check_fabric = check_master, .applies = diag_applies_on_fabric,
	  .rank = DIAG_RANK_CAUSE },
	{ { "change.manager", DIAG_SEVERITY_WARNING, "--baseline: a different subnet manager is master now" },
	  .check_fabric = check_failover, .applies = diag_applies_on_fabric_with_baseline },
	{ { 0 } },
};
/* clang-format on */
