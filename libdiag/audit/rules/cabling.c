/* The change.* and plan.* rules put the same differences into different words. */
#include <libdiag/audit/rules.h>
#include <libdiag/fabric/graph.h>

typedef struct {
	const char *file, *link_gone, *node_gone, *check_node, *should_end, *unless, *extra,
		*accept;
} Words;

static const Words baseline_words = {
	.file = "baseline",
	.link_gone = "the link is gone",
	.node_gone = "is gone",
	.check_node = "check its power and its cables",
	.should_end = "used to end at",
	.unless = "unless this is intended, ",
	.extra = "is new",
	.accept = "if this is intended, save a new baseline: ibsweep --save FILE",
};

static const Words plan_words = {
	.file = "plan",
	.link_gone = "the planned link is missing",
	.node_gone = "is missing from the fabric",
	.check_node = "check its power, its cables and its name in the plan",
	.should_end = "should end at",
	.unless = "",
	.extra = "is not in the plan",
	.accept = "add it to the plan, or unplug it",
};

static const Words *words_for(const DiagDiff *diff)
{
	return diff->is_plan ? &plan_words : &baseline_words;
}

typedef void (*ReportFunc)(DiagAudit *audit, const DiagDiff *diff,
			   const DiagDifference *difference);

static gboolean each(DiagAudit *audit, const DiagDiff *diff, DiagDiffKind kind, ReportFunc report)
{
	if (!diff || diag_diff_is_unrelated(diff))
		return FALSE;
	for (guint i = 0; i < diff->differences->len; i++)
		if (g_array_index(diff->differences, DiagDifference, i).kind == kind)
			report(audit, diff, &g_array_index(diff->differences, DiagDifference, i));
	return TRUE;
}

/* The audited fabric's port for `was`; `was` itself if that port no longer exists. */
static const DiagPort *todays(const DiagDiff *diff, const DiagPort *was)
{
	return diag_diff_counterpart(&diff->old, was) ?: was;
}

/* Whatever became of the link, no other finding need say that it is not there. */
static void explain_absence(DiagFinding *finding, const DiagDiff *diff, const DiagPort *was)
{
	diag_finding_explains(finding, DIAG_CAUSE_ABSENT, diag_subject_link(todays(diff, was)));
	if (was->peer)
		diag_finding_explains(finding, DIAG_CAUSE_ABSENT,
				      diag_subject_link(todays(diff, was->peer)));
}

static void explain_host(DiagFinding *finding, const DiagDiff *diff, const DiagNode *was)
{
	diag_finding_explains(finding, DIAG_CAUSE_ABSENT,
			      diag_subject_host(diff->new.fabric, diag_node_host(was)));
}

/* Each end of a lost link is a subject of its own. A Disabled end is taken as the cause. */
static void add_absent_link(DiagFinding *finding, const DiagDiff *diff, const DiagPort *was)
{
	const DiagPort *end = todays(diff, was);

	if (was->peer && diag_port_is_disabled(todays(diff, was->peer)))
		end = todays(diff, was->peer);
	diag_finding_about(finding, diag_subject_link(end));
	explain_absence(finding, diff, was);
	/* The link's last LinkDowned count, and the errors before it, belong to the same event. */
	diag_finding_explains(finding, DIAG_CAUSE_SIGNAL, diag_subject_link(todays(diff, was)));
	if (!was->peer)
		return;
	diag_finding_explains(finding, DIAG_CAUSE_SIGNAL,
			      diag_subject_link(todays(diff, was->peer)));
	explain_host(finding, diff, was->peer->node);
}

/* The links that led to the node, and to those that are gone with it. */
static void add_absent_links(DiagFinding *finding, const DiagDiff *diff, const DiagNode *chief)
{
	g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) nodes = diag_graph_island(chief, diff->old.counterparts, visited);

	for (guint i = 0; i < nodes->len; i++) {
		explain_host(finding, diff, nodes->pdata[i]);
		DIAG_FOR_EACH_PORT(port, (const DiagNode *)nodes->pdata[i])
			if (port->peer && diag_diff_node(&diff->old, port->peer->node))
				add_absent_link(finding, diff, port->peer);
	}
}

/* For whoever stands at the rack: with the label on the panel, even if only the file gave it. */
static char *place_of(const DiagDiff *diff, const DiagPort *port)
{
	const DiagPort *was = diag_diff_counterpart(&diff->new, port);
	const char *panel = was && !diag_port_panel(port) ? was->panel : NULL;
	g_autofree char *label = diag_port_label(port);

	if (!panel || !strchr(panel, '/'))
		return g_steal_pointer(&label);
	return g_strdup_printf("%s (%s)", label, panel);
}

/* Within another finding, which has said that something is absent, the plan only adds this. */
static void set_plan_clause(DiagFinding *finding, const DiagDiff *diff, const char *expected)
{
	DiagMerging *merging = diag_finding_merging(finding);

	if (!diff->is_plan)
		return;
	g_free(merging->clause);
	merging->clause = g_strconcat("the plan expects ", expected, NULL);
}

/* "switch leaf-03 is gone, along with 32 more nodes". */
static DiagFinding *add_nodes(DiagAudit *audit, const DiagPort *port, guint count, const char *verb)
{
	g_autofree char *others = diag_text_count(count - 1, "more node");
	DiagFinding *finding = diag_audit_add(
		audit, NULL, "%s%s %s%s%s", port->node->type == DIAG_NODE_SWITCH ? "switch " : "",
		diag_node_label(port->node), verb, count > 1 ? ", along with " : "",
		count > 1 ? others : "");

	g_ptr_array_add(finding->ports, (gpointer)port);
	return finding;
}

/* Whether the nodes are just one adapter, which is best named by its link. */
static gboolean is_one_host(const DiagPort *port, guint count)
{
	return count == 1 && port->peer && port->node->type != DIAG_NODE_SWITCH;
}

/* The finding's ports are those of the audited fabric, as far as they still exist. */
static DiagFinding *add_old_link(DiagAudit *audit, const DiagDiff *diff, const DiagPort *was,
				 const char *text)
{
	g_autofree char *label = diag_link_label(was);
	DiagFinding *finding = diag_audit_add(audit, NULL, "%s: %s", label, text);

	g_ptr_array_add(finding->ports, (gpointer)todays(diff, was));
	if (was->peer)
		g_ptr_array_add(finding->ports, (gpointer)todays(diff, was->peer));
	add_absent_link(finding, diff, was);
	diag_finding_merging(finding)->clause = g_strdup(text);
	return finding;
}

/* A link that was switched off needs no look at its cable. */
static void advise_on_gone(DiagFinding *finding, const DiagPort *port, const char *advice)
{
	for (guint i = 0; i < finding->ports->len; i++) {
		const DiagPort *end = finding->ports->pdata[i];

		if (diag_port_is_disabled(end)) {
			port = end;
			advice =
				"unless the port was disabled on purpose, enable it: ibportstate {} enable --wait";
		}
	}
	diag_finding_advise(finding, port, advice);
}

static void report_link_gone(DiagAudit *audit, const DiagDiff *diff, const DiagDifference *gone)
{
	DiagFinding *finding = add_old_link(audit, diff, gone->was, words_for(diff)->link_gone);

	set_plan_clause(finding, diff, "this link");
	advise_on_gone(finding, todays(diff, gone->was), "check the cable at both ends: ibinfo {}");
}

/* The host, if the file has several adapters in it and none of them is left; else NULL. */
static const GPtrArray *host_that_is_gone(const DiagDiff *diff, const DiagDifference *gone)
{
	const char *host =
		is_one_host(gone->was, gone->count) ? diag_node_host(gone->was->node) : NULL;
	const GPtrArray *adapters = host ? diag_fabric_host_adapters(diff->old.fabric, host) : NULL;

	for (guint i = 0; adapters && i < adapters->len; i++)
		if (diag_diff_node(&diff->old, adapters->pdata[i]))
			return NULL;
	return adapters && adapters->len > 1 ? adapters : NULL;
}

/* `ends` has a port of each adapter that is certainly gone. */
static void report_host_gone(DiagAudit *audit, const DiagDiff *diff, const GPtrArray *ends)
{
	const DiagPort *first = ends->pdata[0];
	g_autofree char *advice = g_strdup_printf("%s: ibinfo {}", words_for(diff)->check_node);
	DiagFinding *finding =
		diag_audit_add(audit, NULL, "host %s %s, with all its %u adapters",
			       diag_node_host(first->node), words_for(diff)->node_gone, ends->len);

	for (guint i = 0; i < ends->len; i++) {
		const DiagPort *was = ends->pdata[i];

		diag_finding_add_link(finding, todays(diff, was->peer), was);
		add_absent_links(finding, diff, was->node);
	}
	set_plan_clause(finding, diff, diag_node_host(first->node));
	advise_on_gone(finding, todays(diff, first->peer), advice);
}

static void report_nodes_gone(DiagAudit *audit, const DiagDiff *diff, const DiagDifference *gone)
{
	const Words *words = words_for(diff);
	const DiagPort *was = gone->was;
	g_autofree char *text = NULL;
	g_autofree char *advice = NULL;
	DiagFinding *finding;

	if (!is_one_host(was, gone->count)) {
		finding = add_nodes(audit, was, gone->count, words->node_gone);
		finding->advice = g_strdup(words->check_node);
		set_plan_clause(finding, diff, diag_node_label(was->node));
		add_absent_links(finding, diff, was->node);
		return;
	}
	text = g_strdup_printf("%s %s", diag_node_label(was->node), words->node_gone);
	advice = g_strdup_printf("%s: ibinfo {}", words->check_node);
	finding = add_old_link(audit, diff, was->peer, text);
	set_plan_clause(finding, diff, diag_node_label(was->node));
	add_absent_links(finding, diff, was->node);
	advise_on_gone(finding, todays(diff, was->peer), advice);
}

/* For each host that is gone, a port of each of its adapters that the differences name. */
static GHashTable *find_hosts_gone(const DiagDiff *diff)
{
	GHashTable *hosts =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);

	for (guint i = 0; i < diff->differences->len; i++) {
		const DiagDifference *gone = &g_array_index(diff->differences, DiagDifference, i);
		const GPtrArray *host =
			gone->kind == DIAG_DIFF_NODES_GONE ? host_that_is_gone(diff, gone) : NULL;

		if (!host)
			continue;
		if (!g_hash_table_contains(hosts, host))
			g_hash_table_insert(hosts, (gpointer)host, g_ptr_array_new());
		g_ptr_array_add(g_hash_table_lookup(hosts, host), (gpointer)gone->was);
	}
	return hosts;
}

static void report_all_nodes_gone(DiagAudit *audit, const DiagDiff *diff)
{
	g_autoptr(GHashTable) hosts = find_hosts_gone(diff);

	for (guint i = 0; i < diff->differences->len; i++) {
		const DiagDifference *gone = &g_array_index(diff->differences, DiagDifference, i);
		const GPtrArray *host, *ends;

		if (gone->kind != DIAG_DIFF_NODES_GONE)
			continue;
		host = host_that_is_gone(diff, gone);
		ends = g_hash_table_lookup(hosts, host);
		if (!host || ends->len < host->len)
			report_nodes_gone(audit, diff, gone);
		else if (ends->pdata[0] == gone->was)
			report_host_gone(audit, diff, ends);
	}
}

static gboolean are_in_one_box(const DiagPort *a, const DiagPort *b)
{
	const char *host = diag_node_host(a->node);

	return a->node == b->node || (host && !g_strcmp0(host, diag_node_host(b->node)));
}

/* The cables are swapped back where they are side by side; they may not reach anywhere else. */
static char *swap_advice(const DiagDiff *diff, const DiagPort *one, const DiagPort *other)
{
	gboolean at_far_ends =
		!are_in_one_box(one, other) && are_in_one_box(one->peer, other->peer);
	g_autofree char *a = place_of(diff, at_far_ends ? one->peer : one);
	g_autofree char *b = place_of(diff, at_far_ends ? other->peer : other);

	return g_strdup_printf("%sswap the cables at %s and %s", words_for(diff)->unless, a, b);
}

static void report_swap(DiagAudit *audit, const DiagDiff *diff, const DiagDifference *swap)
{
	g_autofree char *a = place_of(diff, swap->now);
	g_autofree char *b = place_of(diff, swap->other);
	g_autofree char *a_far = diag_port_label(swap->now->peer);
	g_autofree char *b_far = diag_port_label(swap->other->peer);
	DiagFinding *finding = diag_audit_add(
		audit, NULL, "%s and %s: their cables are swapped, and lead to %s and %s", a, b,
		a_far, b_far);

	finding->advice = swap_advice(diff, swap->now, swap->other);
	g_ptr_array_add(finding->ports, (gpointer)swap->now);
	g_ptr_array_add(finding->ports, (gpointer)swap->other);
	g_ptr_array_add(finding->ports, swap->now->peer);
	g_ptr_array_add(finding->ports, swap->other->peer);
	diag_finding_about(finding, diag_subject_link(swap->now));
	diag_finding_about(finding, diag_subject_link(swap->other));
}

static void report_move(DiagAudit *audit, const DiagDiff *diff, const DiagDifference *move)
{
	const Words *words = words_for(diff);
	const DiagNode *meant = move->was->peer->node;
	g_autofree char *end = diag_port_label(move->now);
	g_autofree char *old = place_of(diff, move->was->peer);
	g_autofree char *new = place_of(diff, move->now->peer);
	DiagFinding *finding =
		diag_audit_add(audit, diag_subject_link(move->now), "the cable from %s %s %s", end,
			       words->should_end, old);

	explain_absence(finding, diff, move->was);
	if (diff->is_plan && !diag_diff_node(&diff->old, meant))
		finding->advice =
			g_strdup_printf("no node '%s' was found; check that name in the plan",
					diag_node_label(meant));
	else
		finding->advice =
			g_strdup_printf("%smove it from %s to %s", words->unless, new, old);
}

static void report_new(DiagAudit *audit, const DiagDiff *diff, const DiagDifference *new)
{
	const Words *words = words_for(diff);
	const char *what = new->count ? diag_node_label(new->now->node) : "the link";
	DiagFinding *finding;

	if (new->count && !is_one_host(new->now, new->count))
		finding = add_nodes(audit, new->now, new->count, words->extra);
	else
		finding = diag_audit_add(audit, diag_subject_link(new->now), "%s %s", what,
					 words->extra);
	finding->advice = g_strdup(words->accept);
}

static gboolean is_slower(DiagRate now, DiagRate was)
{
	if (now.gbps <= 0 || now.gbps > was.gbps)
		return FALSE;
	return now.speed && was.speed ? diag_rate_is_below(now, was) : now.gbps < was.gbps;
}

static void report_slowed(DiagAudit *audit, G_GNUC_UNUSED const DiagDiff *diff,
			  const DiagDifference *kept)
{
	DiagRate old = diag_link_rate(kept->was), new = diag_link_rate(kept->now);
	const DiagPort *port = diag_subject_link(kept->now);
	g_autofree char *before = NULL;
	g_autofree char *now = NULL;
	DiagFinding *finding;

	if (!is_slower(new, old))
		return;
	before = diag_rate_text(old);
	now = diag_rate_text(new);
	finding = diag_audit_add(audit, port, "runs at %s; it ran at %s in the baseline", now,
				 before);
	diag_finding_merging(finding)->clause =
		g_strdup_printf("it ran at %s in the baseline", before);
	diag_advise_on_slow_link(finding, port);
}

static void report_replaced(DiagAudit *audit, G_GNUC_UNUSED const DiagDiff *diff,
			    const DiagDifference *replaced)
{
	const DiagPort *was = replaced->was, *now = replaced->now;
	gboolean of_node = was->node->guid && now->node->guid;
	DiagFinding *finding = diag_audit_add(
		audit, NULL,
		"%s was replaced: its GUID was " DIAG_GUID_FORMAT ", and is " DIAG_GUID_FORMAT,
		diag_node_label(now->node), of_node ? was->node->guid : diag_port_guid(was),
		of_node ? now->node->guid : diag_port_guid(now));

	g_ptr_array_add(finding->ports, diag_port_end_port(now) ?: (gpointer)now);
	finding->advice =
		g_strdup("update the node name map, and any partition that names the old GUID");
}

static void report_misnamed(DiagAudit *audit, G_GNUC_UNUSED const DiagDiff *diff,
			    const DiagDifference *misnamed)
{
	/* sweep.unreachable tells of a node that did not give its name. */
	if (diag_record_failed(diag_node_record(misnamed->now->node, DIAG_ATTR_NODE_DESC)))
		return;
	diag_audit_add(audit, diag_subject_link(misnamed->now),
		       "%s is cabled where the plan expects '%s'",
		       diag_node_label(misnamed->now->node), diag_node_label(misnamed->was->node))
		->advice = g_strdup("if it is the right node, correct its name or the plan");
}

static void add_unknown(DiagAudit *audit, const char *what, const char *file, const char *advice)
{
	DiagFinding *finding = diag_audit_add(audit, NULL, "the %s %s", file, what);

	finding->severity = DIAG_SEVERITY_UNKNOWN;
	finding->advice = g_strdup(advice);
}

static gboolean check_gone(DiagAudit *audit, const DiagDiff *diff)
{
	if (!diff)
		return FALSE;
	if (diag_diff_is_unrelated(diff))
		add_unknown(audit, "has no node in common with this fabric", words_for(diff)->file,
			    "check that it is the right file, and the right local port (-C)");
	else
		report_all_nodes_gone(audit, diff);
	each(audit, diff, DIAG_DIFF_LINK_GONE, report_link_gone);
	return TRUE;
}

static gboolean check_moved_in(DiagAudit *audit, const DiagDiff *diff)
{
	each(audit, diff, DIAG_DIFF_SWAPPED, report_swap);
	return each(audit, diff, DIAG_DIFF_MOVED, report_move);
}

static gboolean check_new(DiagAudit *audit, const DiagDiff *diff)
{
	each(audit, diff, DIAG_DIFF_NODES_NEW, report_new);
	return each(audit, diff, DIAG_DIFF_LINK_NEW, report_new);
}

static void check_baseline(DiagAudit *audit)
{
	g_auto(GStrv) missing = diag_fabric_missing(audit->options->baseline);
	DiagFinding *finding;

	if (!missing[0])
		return;
	finding = diag_audit_add(
		audit, NULL,
		"the baseline is incomplete, so what it missed cannot be compared: %s%s",
		missing[0], missing[1] ? ", and more" : "");
	finding->severity = DIAG_SEVERITY_UNKNOWN;
	finding->advice = g_strdup("use an older baseline, or save a new one: ibsweep --save FILE");
	for (guint i = 0; i < audit->links->len; i++)
		diag_finding_explains(finding, DIAG_CAUSE_SILENT, audit->links->pdata[i]);
}

static gboolean check_lost(DiagAudit *audit)
{
	check_baseline(audit);
	return check_gone(audit, audit->changes);
}

static gboolean check_slowed(DiagAudit *audit)
{
	return each(audit, audit->changes, DIAG_DIFF_KEPT, report_slowed);
}

static gboolean check_moved(DiagAudit *audit)
{
	return check_moved_in(audit, audit->changes);
}

static gboolean check_added(DiagAudit *audit)
{
	return check_new(audit, audit->changes);
}

static gboolean check_replaced(DiagAudit *audit)
{
	return each(audit, audit->changes, DIAG_DIFF_REPLACED, report_replaced);
}

static gboolean check_miswired(DiagAudit *audit)
{
	each(audit, audit->deviations, DIAG_DIFF_REPLACED, report_misnamed);
	return check_moved_in(audit, audit->deviations);
}

/* Where the fabric is not mapped, sweep.unreachable already says what was not seen. */
static gboolean check_missing(DiagAudit *audit)
{
	const DiagDiff *diff = audit->deviations;

	if (diff && diff->is_partial && diff->new.mapped)
		add_unknown(audit, "has links that this source does not show", "plan",
			    "check it on the fabric, or on a snapshot");
	return check_gone(audit, diff);
}

static gboolean check_extra(DiagAudit *audit)
{
	return check_new(audit, audit->deviations);
}

/* clang-format off */
const DiagRuleRow diag_cabling_rules[] = {
	{ { "change.lost", DIAG_SEVERITY_CRITICAL, "--baseline: a link or a node is gone" },
	  .check_fabric = check_lost, .applies = diag_applies_with_baseline,
	  .cause = DIAG_CAUSE_ABSENT },
	{ { "change.slowed", DIAG_SEVERITY_CRITICAL, "--baseline: a link is slower or narrower than it was" },
	  .check_fabric = check_slowed, .applies = diag_applies_with_baseline,
	  .cause = DIAG_CAUSE_SLOW },
	{ { "change.moved", DIAG_SEVERITY_WARNING, "--baseline: a cable leads to another port, or two are swapped" },
	  .check_fabric = check_moved, .applies = diag_applies_with_baseline,
	  .cause = DIAG_CAUSE_MISCABLED },
	{ { "change.added", DIAG_SEVERITY_INFO, "--baseline: a link or a node is new" },
	  .check_fabric = check_added, .applies = diag_applies_with_baseline,
	  .cause = DIAG_CAUSE_EXTRA },
	{ { "change.replaced", DIAG_SEVERITY_INFO, "--baseline: a node has the same name and place, but a new GUID" },
	  .check_fabric = check_replaced, .applies = diag_applies_with_baseline },
	{ { "plan.miswired", DIAG_SEVERITY_CRITICAL, "--plan: a cable leads to another port, or two are swapped" },
	  .check_fabric = check_miswired, .applies = diag_applies_with_plan,
	  .cause = DIAG_CAUSE_MISCABLED },
	{ { "plan.missing", DIAG_SEVERITY_CRITICAL, "--plan: a planned link or node is missing" },
	  .check_fabric = check_missing, .applies = diag_applies_with_plan,
	  .cause = DIAG_CAUSE_ABSENT },
	{ { "plan.extra", DIAG_SEVERITY_WARNING, "--plan: a link or a node is not in the plan" },
	  .check_fabric = check_extra, .applies = diag_applies_with_plan,
	  .cause = DIAG_CAUSE_EXTRA },
	{ { 0 } },
};
/* clang-format on */
