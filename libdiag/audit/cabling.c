/* The change.* and plan.* rules put the same differences into different words. */
#include <libdiag/audit/rules.h>

typedef void (*ReportFunc)(DiagAudit *audit, const DiagDiff *diff,
			   const DiagDifference *difference);

static gboolean each(DiagAudit *audit, const DiagDiff *diff, DiagDiffKind first, DiagDiffKind last,
		     ReportFunc report)
{
	for (guint i = 0; diff && i < diff->differences->len; i++) {
		const DiagDifference *difference =
			&g_array_index(diff->differences, DiagDifference, i);

		if (difference->kind >= first && difference->kind <= last)
			report(audit, diff, difference);
	}
	return diff != NULL;
}

/* Today's port where there is one. */
static const DiagPort *todays(const DiagDiff *diff, const DiagPort *was)
{
	return diag_diff_counterpart(&diff->old, was) ?: was;
}

static void note_explained(DiagAudit *audit, const DiagDiff *diff, const DiagPort *was)
{
	const DiagNode *node = g_hash_table_lookup(diff->old.counterparts, was->node);

	if (node && was->peer && diag_port_is_external(was->peer))
		diag_audit_explain_trunk(audit, node, was->number);
}

static char *nodes_text(const DiagPort *port, guint count, const char *verb)
{
	g_autofree char *others = diag_text_count(count - 1, "more node");
	g_autofree char *place = port->peer && count == 1 ? diag_port_label(port->peer) : NULL;
	GString *text = g_string_new(port->node->type == DIAG_NODE_SWITCH ? "switch " : "");

	g_string_append_printf(text, "%s %s", diag_node_label(port->node), verb);
	if (count > 1)
		g_string_append_printf(text, ", with %s", others);
	else if (place && port->node->type != DIAG_NODE_SWITCH)
		g_string_append_printf(text, " (at %s)", place);
	return g_string_free(text, FALSE);
}

static void report_gone(DiagAudit *audit, const DiagDiff *diff, const DiagDifference *gone)
{
	const DiagPort *was = gone->was, *ends[] = { was, was->peer };
	gboolean nodes = gone->kind == DIAG_DIFF_NODES_GONE;
	g_autofree char *what =
		nodes ? nodes_text(was, gone->count,
				   diff->is_plan ? "is not in the fabric" : "is gone") :
			diag_link_label(was);
	DiagFinding *finding = diag_audit_add(audit, NULL, "%s%s", what,
					      nodes	    ? "" :
					      diff->is_plan ? ": the planned link is missing" :
							      ": the link is gone");
	const DiagPort *near = nodes && was->peer ? was->peer : was;

	if (gone->count > 1 || (nodes && was->node->type == DIAG_NODE_SWITCH)) {
		ends[1] = NULL;
		finding->advice = g_strdup("check its power and its cables");
		DIAG_FOR_EACH_PORT(port, was->node)
			if (port->peer)
				note_explained(audit, diff, port->peer);
	} else {
		ends[0] = near;
		ends[1] = near->peer;
		diag_finding_advise(
			finding, todays(diff, near),
			diff->is_plan && nodes ?
				"check its name in the plan, its power and its cable: ibinfo {}" :
				"check the cable, and that both ends are on: ibinfo {}");
	}
	for (guint i = 0; i < 2 && ends[i]; i++) {
		g_ptr_array_add(finding->ports, (gpointer)todays(diff, ends[i]));
		note_explained(audit, diff, ends[i]);
	}
}

static void report_swap(DiagAudit *audit, const DiagDiff *diff, const DiagDifference *swap)
{
	const DiagPort *ports[] = { swap->now, swap->other, swap->now->peer, swap->other->peer };
	g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
	DiagFinding *finding;
	char **label;

	for (guint i = 0; i < G_N_ELEMENTS(ports); i++)
		g_ptr_array_add(labels, diag_port_label(ports[i]));
	label = (char **)labels->pdata;
	finding = diag_audit_add(
		audit, NULL,
		"%s and %s: two cables are swapped; the first leads to %s, and the second to %s",
		label[0], label[1], label[2], label[3]);
	finding->advice =
		g_strdup_printf("%sswap the cables at %s and %s",
				diff->is_plan ? "" : "unless that is meant, ", label[0], label[1]);
	for (guint i = 0; i < G_N_ELEMENTS(ports); i++)
		g_ptr_array_add(finding->ports, (gpointer)ports[i]);
}

static void report_move(DiagAudit *audit, const DiagDiff *diff, const DiagDifference *move)
{
	g_autofree char *end = NULL;
	g_autofree char *old = NULL;
	g_autofree char *new = NULL;
	DiagFinding *finding;

	if (move->kind == DIAG_DIFF_SWAPPED) {
		report_swap(audit, diff, move);
		return;
	}
	end = diag_port_label(move->now);
	old = diag_port_label(move->was->peer);
	new = diag_port_label(move->now->peer);
	finding = diag_audit_add(audit,
				 diag_port_is_first_end(move->now) ? move->now : move->now->peer,
				 "the cable from %s %s %s", end,
				 diff->is_plan ? "should end at" : "used to end at", old);
	finding->advice = g_strdup_printf("%smove it from %s to %s",
					  diff->is_plan ? "" : "unless that is meant, ", new, old);
	note_explained(audit, diff, move->was->peer);
}

static void report_new(DiagAudit *audit, const DiagDiff *diff, const DiagDifference *new)
{
	const char *verb = diff->is_plan ? "is not in the plan" : "is new";
	g_autofree char *nodes = nodes_text(new->now, MAX(new->count, 1), verb);
	const DiagPort *port = new->now;
	DiagFinding *finding;

	if (new->count > 1 || !port->peer || (new->count && port->node->type == DIAG_NODE_SWITCH)) {
		finding = diag_audit_add(audit, NULL, "%s", nodes);
		g_ptr_array_add(finding->ports, (gpointer)port);
	} else {
		finding = diag_audit_add(audit, diag_port_is_first_end(port) ? port : port->peer,
					 "the link %s", verb);
	}
	finding->advice = g_strdup(
		diff->is_plan ? "add it to the plan, or pull the cable" :
				"if that is meant, save a new baseline: ibsweep --save FILE");
}

static void report_slowed(DiagAudit *audit, G_GNUC_UNUSED const DiagDiff *diff,
			  const DiagDifference *kept)
{
	DiagRate old = diag_link_rate(kept->was), new = diag_link_rate(kept->now);
	gboolean by_figure = !old.speed || !new.speed;
	const DiagPort *port = kept->now;
	g_autofree char *before = NULL;
	g_autofree char *now = NULL;

	if (new.gbps <= 0 || new.gbps > old.gbps ||
	    (by_figure ? new.gbps == old.gbps : !diag_rate_is_below(new, old)))
		return;
	before = diag_rate_text(old);
	now = diag_rate_text(new);
	port = !port->peer || diag_port_is_first_end(port) ? port : port->peer;
	diag_advise_on_slow_link(
		diag_audit_add(audit, port, "runs at %s; it ran at %s", now, before), port);
}

static void report_replaced(DiagAudit *audit, G_GNUC_UNUSED const DiagDiff *diff,
			    const DiagDifference *replaced)
{
	const DiagPort *was = replaced->was, *now = replaced->now;
	DiagFinding *finding = diag_audit_add(
		audit, NULL,
		"%s was replaced: its GUID was " DIAG_GUID_FORMAT ", and is " DIAG_GUID_FORMAT,
		diag_node_label(now->node), was->node->guid ?: diag_port_guid(was),
		now->node->guid ?: diag_port_guid(now));

	g_ptr_array_add(finding->ports, (gpointer)now);
	finding->advice =
		g_strdup("update the node name map, and any partition that names the old GUID");
}

gboolean diag_check_lost(DiagAudit *audit)
{
	DiagFinding *finding;

	if (!audit->changes || g_hash_table_size(audit->changes->old.counterparts))
		return each(audit, audit->changes, DIAG_DIFF_NODES_GONE, DIAG_DIFF_LINK_GONE,
			    report_gone);
	finding =
		diag_audit_add(audit, NULL, "the baseline has no node in common with this fabric");
	finding->severity = DIAG_SEVERITY_UNKNOWN;
	finding->advice =
		g_strdup("check that it is the right file, and the right local port (-C)");
	return TRUE;
}

gboolean diag_check_slowed(DiagAudit *audit)
{
	return each(audit, audit->changes, DIAG_DIFF_KEPT, DIAG_DIFF_KEPT, report_slowed);
}

gboolean diag_check_moved(DiagAudit *audit)
{
	return each(audit, audit->changes, DIAG_DIFF_MOVED, DIAG_DIFF_SWAPPED, report_move);
}

gboolean diag_check_added(DiagAudit *audit)
{
	return each(audit, audit->changes, DIAG_DIFF_NODES_NEW, DIAG_DIFF_LINK_NEW, report_new);
}

gboolean diag_check_replaced(DiagAudit *audit)
{
	return each(audit, audit->changes, DIAG_DIFF_REPLACED, DIAG_DIFF_REPLACED, report_replaced);
}

gboolean diag_check_miswired(DiagAudit *audit)
{
	return each(audit, audit->deviations, DIAG_DIFF_MOVED, DIAG_DIFF_SWAPPED, report_move);
}

gboolean diag_check_missing(DiagAudit *audit)
{
	return each(audit, audit->deviations, DIAG_DIFF_NODES_GONE, DIAG_DIFF_LINK_GONE,
		    report_gone);
}

gboolean diag_check_extra(DiagAudit *audit)
{
	return each(audit, audit->deviations, DIAG_DIFF_NODES_NEW, DIAG_DIFF_LINK_NEW, report_new);
}
