/* Lists what is switched off. */
#include <libdiag/control/journal-private.h>
#include <libdiag/control/private.h>

static gboolean knows_state(const DiagFabric *fabric, const DiagPort *port)
{
	const DiagNode *node = diag_fabric_lookup(fabric, port->node->guid);
	const DiagPort *same = node ? diag_node_port(node, port->number) : NULL;

	return same && (diag_port_has(same, DIAG_FIELD_PHYS_STATE) || diag_port_is_up(same));
}

static void add_disabled(GPtrArray *ports, const DiagFabric *fabric, const DiagFabric *unless_in)
{
	DIAG_FOR_EACH_NODE(node, fabric)
		DIAG_FOR_EACH_PORT(port, node)
			if (port->link_layer == DIAG_LAYER_INFINIBAND &&
			    diag_port_is_disabled(port) &&
			    !(unless_in && knows_state(unless_in, port)))
				g_ptr_array_add(ports, port);
}

DiagSelection *diag_disabled_ports(DiagSource *source, const DiagJournal *journal, GError **error)
{
	DiagFabric *fabric = diag_source_fabric(source, error);
	const DiagFabric *adapters = fabric ? diag_source_adapters(source, NULL) : NULL;
	g_autoptr(GPtrArray) ports = g_ptr_array_new();
	DiagSelection *selection;

	if (!adapters)
		return NULL;
	if (!source->live && !diag_fabric_shows_disabled(fabric))
		diag_fabric_note_missing(fabric, DIAG_SCOPE_ATTRIBUTE, NULL,
					 "the input does not say which ports are Disabled");
	selection = diag_selection_new(source, fabric, ports, TRUE);
	add_disabled(selection->ports, fabric, NULL);
	if (source->live)
		add_disabled(selection->ports, adapters, fabric);
	if (!journal)
		return selection;
	DIAG_FOR_EACH_NODE(node, journal->fabric)
		DIAG_FOR_EACH_PORT(port, node)
			if (diag_journal_find(journal, port) && !knows_state(fabric, port) &&
			    !knows_state(adapters, port))
				g_ptr_array_add(selection->ports, port);
	return selection;
}
