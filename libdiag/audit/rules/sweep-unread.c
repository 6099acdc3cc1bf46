/* Attributes that could not be read, grouped by the reason. */
#include <libdiag/audit/rules/sweep.h>

enum {
	MIN_SILENT_AGENTS = 2
};

static DiagRecordState counters_state(const DiagPort *port)
{
	return diag_record_state(diag_port_record(port, DIAG_ATTR_COUNTERS));
}

static gboolean is_sent_by_lid(DiagAttr attr)
{
	return diag_attr_row(attr)->service != DIAG_SERVICE_SMP;
}

static gboolean fails_only_by_lid(const DiagRecord *list)
{
	for (; list; list = list->next)
		if (diag_record_failed(list) && !is_sent_by_lid(list->attr) &&
		    !(diag_attr_row(list->attr)->traits & DIAG_TRAIT_MAY_FAIL))
			return FALSE;
	return TRUE;
}

static gboolean is_inactive(const DiagPort *port)
{
	return diag_port_has(port, DIAG_FIELD_STATE) &&
	       diag_port_get(port, DIAG_FIELD_STATE) < DIAG_STATE_ACTIVE;
}

/* Lets this finding be merged into the one about the shared LID or the inactive link. */
static void set_cause(DiagFinding *finding, const DiagPort *port)
{
	DiagMerging *merging = diag_finding_merging(finding);

	if (counters_state(port) == DIAG_RECORD_SHARED_LID) {
		merging->cause = DIAG_CAUSE_ADDRESS;
		merging->clause = g_strdup("their counters could not be read");
		diag_finding_about(finding, diag_subject_node(port->node));
	} else if (counters_state(port) == DIAG_RECORD_NO_LID && is_inactive(port)) {
		merging->cause = DIAG_CAUSE_INACTIVE;
		merging->clause = g_strdup("counters are read only over Active links");
		diag_finding_about(finding, diag_subject_link(port));
	}
	if (merging->cause != DIAG_CAUSE_NONE)
		merging->rank = DIAG_RANK_EFFECT;
}

static gboolean node_fails_only_by_lid(const DiagNode *node)
{
	DIAG_FOR_EACH_PORT(port, node)
		if (!fails_only_by_lid(port->records))
			return FALSE;
	return fails_only_by_lid(node->records);
}

static gboolean are_excused(const DiagAudit *audit, const GPtrArray *ports)
{
	for (guint i = 0; i < ports->len; i++)
		if (!diag_audit_excuses_counters(audit, ports->pdata[i]))
			return FALSE;
	return TRUE;
}

/* A node that stops answering fails on every port, and is one finding. */
static void report_node(DiagAudit *audit, const DiagNode *node)
{
	DiagFinding *finding = NULL;

	DIAG_FOR_EACH_PORT(port, node) {
		g_autofree char *failure = diag_port_unread_text(port);
		g_autofree char *label = failure ? diag_port_label(port) : NULL;

		if (!failure)
			continue;
		if (!finding)
			finding = diag_audit_add(audit, NULL, "%s: %s", label, failure);
		g_ptr_array_add(finding->ports, port);
		diag_finding_explains(finding, DIAG_CAUSE_SILENT, diag_subject_link(port));
	}
	if (!finding)
		return;
	diag_finding_advise(
		finding, finding->ports->pdata[0],
		counters_state(finding->ports->pdata[0]) >= DIAG_RECORD_NO_LID ?
			"LIDs come from the subnet manager, so read its log; then try again: ibinfo {}" :
			"the node may be overloaded or hung; try again: ibinfo {}");
	if (node_fails_only_by_lid(node))
		set_cause(finding, finding->ports->pdata[0]);
	if (are_excused(audit, finding->ports))
		finding->severity = DIAG_SEVERITY_WARNING;
	if (finding->ports->len > 1)
		diag_finding_append(finding, "; %u of its ports could not be read in full",
				    finding->ports->len);
}

/* The state of the counters that all its ports share, if they were asked for; else "read". */
static DiagRecordState agent_state(const DiagNode *node)
{
	DiagRecordState state = DIAG_RECORD_NOT_ASKED;

	DIAG_FOR_EACH_PORT(port, node) {
		if (state && counters_state(port) && counters_state(port) != state)
			return DIAG_RECORD_READ;
		state = state ?: counters_state(port);
	}
	return state;
}

static gboolean is_mute(DiagRecordState state)
{
	return state == DIAG_RECORD_SILENT || state == DIAG_RECORD_REJECTED;
}

static void add_all(GHashTable *told, const GPtrArray *nodes)
{
	for (guint i = 0; i < nodes->len; i++)
		g_hash_table_add(told, nodes->pdata[i]);
}

/* The local adapter may answer even when a key locks out all others, so it is not counted. */
static void report_mute_agents(DiagAudit *audit, GHashTable *told)
{
	const DiagPort *origin = audit->fabric->origin;
	g_autoptr(GPtrArray) mute = g_ptr_array_new();
	guint n_asked = 0, n_others = 0;
	DiagFinding *finding;

	DIAG_FOR_EACH_NODE(node, audit->fabric) {
		DiagRecordState state = agent_state(node);

		if (is_mute(state))
			g_ptr_array_add(mute, node);
		n_asked += is_mute(state) || state == DIAG_RECORD_READ;
		n_others += state == DIAG_RECORD_READ && (!origin || node != origin->node);
	}
	if (mute->len < MIN_SILENT_AGENTS || mute->len <= n_others)
		return;
	if (n_others)
		finding = diag_audit_add(
			audit, NULL,
			"the performance agents of %u of %u nodes gave no counters; a wrong P_Key or a PM_Key is the likely cause",
			mute->len, n_asked);
	else
		finding = diag_audit_add(
			audit, NULL,
			"no performance agent on the fabric gave its counters; a wrong P_Key or a PM_Key is the likely cause");
	finding->advice = g_strdup(
		"this host's P_Key may not reach them (-Y chooses another), or they may demand a PM_Key; --interval 0 audits without counters");
	add_all(told, mute);
}

static void report_no_way_out(DiagAudit *audit, GHashTable *told)
{
	const DiagPort *origin = audit->fabric->origin;
	g_autoptr(GPtrArray) nodes = g_ptr_array_new();
	DiagFinding *finding;

	DIAG_FOR_EACH_NODE(node, audit->fabric) {
		DiagRecordState state = agent_state(node);

		if (state == DIAG_RECORD_NO_LID)
			g_ptr_array_add(nodes, node);
		else if (state != DIAG_RECORD_NOT_ASKED)
			return;
	}
	if (!origin || nodes->len < MIN_SILENT_AGENTS)
		return;
	finding = diag_audit_add(
		audit, origin,
		"no counters were read, since that needs an Active local port with a LID");
	finding->advice =
		g_strdup("check that a subnet manager runs, or choose another port with -C");
	diag_finding_merging(finding)->cause = DIAG_CAUSE_INACTIVE;
	diag_finding_merging(finding)->clause = g_strdup("no counters could be read");
	diag_finding_merging(finding)->rank = DIAG_RANK_EFFECT;
	add_all(told, nodes);
}

void diag_report_unread(DiagAudit *audit)
{
	g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);

	report_mute_agents(audit, told);
	report_no_way_out(audit, told);
	DIAG_FOR_EACH_NODE(node, audit->fabric)
		if (diag_audit_concerns(audit, node) &&
		    !(g_hash_table_contains(told, node) && node_fails_only_by_lid(node)))
			report_node(audit, node);
}
