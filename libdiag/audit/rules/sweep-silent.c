/* Far ends that gave no answer. A baseline or a plan tells which of them are one switch or host. */
#include <libdiag/audit/rules/sweep.h>
#include <libdiag/base/hostlist.h>
#include <libdiag/fabric/graph.h>

#define ADVICE "may be hung, or need an M_Key (-y); try again: ibinfo {}"

/* A node of the file that was not seen, and today's ports that should lead to it. */
typedef struct {
	const DiagDiff *diff;
	const DiagNode *node;
	GPtrArray *ports;
	gboolean of_several; /* they lead to several adapters of its host */
} Silent;

static void free_silent(gpointer silent)
{
	g_ptr_array_unref(((Silent *)silent)->ports);
	g_free(silent);
}

static const DiagNode *expected_at(const DiagDiff *diff, const DiagPort *port)
{
	const DiagPort *was = diff ? diag_diff_counterpart(&diff->new, port) : NULL;

	return was && was->peer ? was->peer->node : NULL;
}

static void add_silent(GPtrArray *all, GHashTable *by_subject, const DiagDiff *diff, DiagPort *port)
{
	const DiagNode *node = expected_at(diff, port);
	DiagSubject subject = diag_subject_host(node->fabric, diag_node_host(node)) ?: node;
	Silent *silent = g_hash_table_lookup(by_subject, subject);

	if (!silent) {
		silent = g_memdup2(&(Silent){ diff, node, g_ptr_array_new() }, sizeof(Silent));
		g_hash_table_insert(by_subject, (gpointer)subject, silent);
		g_ptr_array_add(all, silent);
	}
	silent->of_several |= node != silent->node;
	g_ptr_array_add(silent->ports, port);
}

/* "; 7 nodes behind it could not be seen: gpu[06-12]". */
static char *hidden_text(const GPtrArray *island)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	g_autofree char *count = NULL;
	g_autofree char *list = NULL;

	for (guint i = 1; i < island->len; i++)
		if (!diag_node_is_aggregation(island->pdata[i]))
			g_ptr_array_add(names,
					(gpointer)(diag_node_host(island->pdata[i]) ?:
							   diag_node_label(island->pdata[i])));
	if (!names->len)
		return g_strdup("");
	count = diag_text_count(names->len, "node");
	list = diag_hostlist_fold(names);
	return g_strdup_printf("; %s behind it could not be seen: %.200s%s", count, list,
			       strlen(list) > 200 ? " ..." : "");
}

static void report_silent(DiagAudit *audit, const Silent *silent)
{
	const DiagNode *node = silent->node;
	const DiagPort *first = silent->ports->pdata[0];
	const char *name = silent->of_several ? diag_node_host(node) : diag_node_label(node);
	g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) island =
		diag_graph_island(node, silent->diff->old.counterparts, visited);
	g_autofree char *hidden = hidden_text(island);
	g_autofree char *place = diag_port_label(first);
	g_autofree char *links = silent->ports->len > 1 ?
					 g_strdup_printf("%u links to it are", silent->ports->len) :
					 g_strdup_printf("its link at %s is", place);
	DiagFinding *finding = diag_audit_add(audit, NULL, "%s%s gave no answer, though %s up%s",
					      node->type == DIAG_NODE_SWITCH ? "switch " : "", name,
					      links, hidden);

	diag_finding_advise(finding, first, "it " ADVICE);
	diag_finding_merging(finding)->rank = DIAG_RANK_CAUSE;
	for (guint i = 0; i < silent->ports->len; i++) {
		const DiagPort *port = silent->ports->pdata[i];

		diag_finding_add_link(finding, port,
				      diag_diff_counterpart(&silent->diff->new, port)->peer);
	}
	for (guint i = 0; i < island->len; i++)
		diag_finding_explains(
			finding, DIAG_CAUSE_ABSENT,
			diag_subject_host(audit->fabric, diag_node_host(island->pdata[i])));
}

/* The file that has a node at the far end which was not seen by another way either, or NULL. */
static const DiagDiff *file_that_knows(const DiagAudit *audit, const DiagPort *port)
{
	const DiagDiff *diff =
		expected_at(audit->changes, port) ? audit->changes : audit->deviations;
	const DiagNode *node = expected_at(diff, port);

	return node && !diag_diff_node(&diff->old, node) ? diff : NULL;
}

void diag_report_silent_far_ends(DiagAudit *audit)
{
	g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(free_silent);
	g_autoptr(GHashTable) by_subject = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < audit->ports->len; i++) {
		DiagPort *port = audit->ports->pdata[i];
		const DiagDiff *diff = port->far_silent ? file_that_knows(audit, port) : NULL;

		if (diff)
			add_silent(all, by_subject, diff, port);
		else if (port->far_silent)
			diag_finding_advise(diag_audit_add(audit, port, DIAG_FAR_END_SILENT), port,
					    "the node there " ADVICE);
	}
	for (guint i = 0; i < all->len; i++)
		report_silent(audit, all->pdata[i]);
}
