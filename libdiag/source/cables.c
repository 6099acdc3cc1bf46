/* Selections for questions about cables. */
#include <libdiag/phy/signal.h>
#include <libdiag/source/private.h>

/* A paste is about the ports that it shows, whatever their state or link layer. */
static gboolean is_of_interest(const DiagPort *port)
{
	if (diag_port_registers_state(port) == DIAG_RECORD_READ)
		return !port->node->fabric->swept || !diag_port_is_down(port);
	return port->link_layer == DIAG_LAYER_INFINIBAND && !port->node->unrecorded &&
	       diag_port_is_up(port);
}

void diag_selection_keep_cable_ends(DiagSelection *selection)
{
	GPtrArray *ports = selection->ports;
	guint count = 0;

	if (selection->whole) {
		g_ptr_array_set_size(ports, 0);
		DIAG_FOR_EACH_NODE(node, selection->fabric)
			DIAG_FOR_EACH_PORT(port, node)
				if (is_of_interest(port))
					g_ptr_array_add(ports, port);
	}
	for (guint i = 0; i < ports->len; i++)
		if (diag_port_number(ports->pdata[i]) && diag_link_is_cabled(ports->pdata[i]))
			ports->pdata[count++] = ports->pdata[i];
	g_ptr_array_set_size(ports, (gint)count);
}

gboolean diag_source_read_some(DiagSource *source, DiagSelection *selection, GPtrArray *ports,
			       guint groups, GError **error)
{
	DiagSelection some = { ports, .fabric = selection->fabric };

	if (!ports->len)
		return TRUE;
	if (!source->methods->read(source, &some, groups, error))
		return FALSE;
	diag_selection_update(selection, source);
	return TRUE;
}
