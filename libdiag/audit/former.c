/* The trunks and the nodes that a fabric once had, or is meant to have. */
#include <libdiag/audit/plan-private.h>
#include <libdiag/audit/rules.h>

static gpointer key_of(const DiagNode *node, guint port)
{
	return GUINT_TO_POINTER(node->index << 8 | port);
}

static void add_from_file(GHashTable *trunks, const DiagDiff *diff)
{
	DIAG_FOR_EACH_NODE(node, diff->old.fabric) {
		const DiagNode *now = diag_diff_node(&diff->old, node);

		DIAG_FOR_EACH_PORT(port, node)
			if (now && port->peer && diag_port_is_external(port->peer))
				g_hash_table_insert(trunks, key_of(now, port->number),
						    diag_node_port(now, port->number) ?: port);
	}
}

static void add_from_journal(GHashTable *trunks, const DiagAudit *audit, DiagPort *port)
{
	const DiagJournalEntry *entry = diag_journal_find(audit->options->journal, port);
	const DiagPort *peer = entry ? entry->port->peer : NULL;
	const DiagNode *far = peer ? diag_fabric_lookup(audit->fabric, peer->node->guid) : NULL;

	if (!peer || !diag_port_is_external(peer))
		return;
	g_hash_table_insert(trunks, key_of(port->node, port->number), port);
	if (far)
		g_hash_table_insert(trunks, key_of(far, peer->number), port);
}

GHashTable *diag_audit_find_former_trunks(const DiagAudit *audit)
{
	g_autoptr(GPtrArray) ports = diag_audit_possible_causes(audit);
	GHashTable *trunks = g_hash_table_new(NULL, NULL);

	if (audit->changes)
		add_from_file(trunks, audit->changes);
	if (audit->deviations)
		add_from_file(trunks, audit->deviations);
	for (guint i = 0; i < ports->len; i++)
		if (diag_port_is_disabled(ports->pdata[i]))
			add_from_journal(trunks, audit, ports->pdata[i]);
	return trunks;
}

DiagSubject diag_audit_former_trunk(const DiagAudit *audit, const DiagNode *node, guint port)
{
	return diag_subject_link(g_hash_table_lookup(audit->former_trunks, key_of(node, port)));
}

const char *diag_audit_former_host(const DiagAudit *audit, const DiagPort *port)
{
	const DiagJournalEntry *entry = diag_port_is_disabled(port) ?
						diag_journal_find(audit->options->journal, port) :
						NULL;

	return entry && entry->port->peer ? diag_node_host(entry->port->peer->node) : NULL;
}

static void add_matches(GHashTable *matches, DiagDiff *diff)
{
	DIAG_FOR_EACH_NODE(node, diff->old.fabric)
		if (diag_diff_node(&diff->old, node))
			g_hash_table_insert(matches, node,
					    (gpointer)diag_diff_node(&diff->old, node));
	diag_diff_free(diff);
}

GHashTable *diag_audit_match_nodes(const DiagFabric *fabric, const DiagAuditOptions *options)
{
	GHashTable *matches = g_hash_table_new(NULL, NULL);

	if (options->baseline)
		add_matches(matches, diag_diff_new(options->baseline, fabric, NULL));
	if (options->plan)
		add_matches(matches,
			    diag_diff_new(options->plan->planned, fabric, options->plan->actual));
	return matches;
}
