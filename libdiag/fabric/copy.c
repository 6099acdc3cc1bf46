/* Keeps a port as it was, while the model moves on. */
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
