/* Copies of ports: one as it was, while the model moves on, or those that some hosts use. */
#include <libdiag/fabric/hosts.h>
#include <libdiag/fabric/private.h>

static DiagPort *copy_port(DiagNode *node, const DiagPort *port)
{
	DiagPort *copy = diag_node_add_port(node, port->number);

	diag_records_copy(&copy->records, port->records);
	if (port->route)
		diag_port_set_route(copy, port->route);
	if (port->rate_in_words)
		diag_port_set_rate_in_words(copy, *port->rate_in_words);
	diag_port_set_panel(copy, port->panel);
	if (port->could_be)
		diag_port_set_could_be(copy, *port->could_be);
	copy->counted_at = port->counted_at;
	copy->guid = port->guid;
	copy->unnumbered = port->unnumbered;
	copy->link_layer = port->link_layer;
	copy->far_silent = port->far_silent;
	return copy;
}

DiagPort *diag_fabric_copy_port(DiagFabric *fabric, const DiagPort *port)
{
	DiagNode *node = diag_fabric_add_node(fabric, port->node->guid, port->node->type);

	diag_records_copy(&node->records, port->node->records);
	for (DiagNodeText which = 0; which < DIAG_N_TEXTS; which++)
		diag_node_set_text(node, which, port->node->texts[which]);
	node->label = diag_fabric_keep_text(fabric, NULL, port->node->label);
	node->shares_name = port->node->shares_name;
	copy_port(node, diag_port_end_port(port));
	return copy_port(node, port);
}

/* `copies` has the copy of each node that has one. Records that failed are not copied, but noted.
 */
static DiagPort *excerpt_port(DiagFabric *excerpt, GHashTable *copies, const DiagPort *port)
{
	DiagNode *node = g_hash_table_lookup(copies, port->node);
	DiagPort *copy = node ? copy_port(node, port) : diag_fabric_copy_port(excerpt, port);
	g_autofree char *unread = diag_port_unread_text(port);
	g_autofree char *label = diag_port_label(port);

	/* Forwarding tables are left out, since the switches between the leaves are. */
	if (port->number && !unread)
		diag_port_copy_tables(copy, port);
	g_hash_table_insert(copies, port->node, copy->node);
	copy->node->unrecorded = port->node->unrecorded;
	if (unread)
		diag_fabric_note_missing(excerpt, DIAG_SCOPE_ATTRIBUTE, copy->node, "%s: %s", label,
					 unread);
	return copy;
}

DiagFabric *diag_hosts_excerpt(const DiagHosts *hosts)
{
	g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
	DiagFabric *excerpt = diag_fabric_new();
	const DiagMissing *missing;

	excerpt->of_some_hosts = TRUE;
	excerpt->source = g_strdup(hosts->fabric->source);
	excerpt->time = hosts->fabric->time;
	for (guint i = 0; i < hosts->ports->len; i++) {
		const DiagPort *port = hosts->ports->pdata[i];
		DiagPort *copy = excerpt_port(excerpt, copies, port);
		DiagNode *far = port->peer ? g_hash_table_lookup(copies, port->peer->node) : NULL;

		if (far && diag_node_port(far, port->peer->number))
			diag_port_link(copy, diag_node_port(far, port->peer->number));
	}
	for (guint i = 0; (missing = diag_fabric_noted(hosts->fabric, i)); i++)
		if (!missing->node || diag_hosts_use(hosts, missing->node))
			diag_fabric_note_missing(excerpt, missing->scope,
						 g_hash_table_lookup(copies, missing->node), "%s",
						 missing->text);
	diag_fabric_finish(excerpt, NULL);
	return excerpt;
}
