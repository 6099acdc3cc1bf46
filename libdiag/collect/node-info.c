/* From a NodeInfo reply to a node of the model. */
#include <libdiag/collect/collect.h>

DiagRecord *diag_node_info_new(const DiagReply *reply)
{
	g_autoptr(DiagRecord) info = NULL;
	guint type, n_ports, entry;

	if (reply->outcome != DIAG_REPLY_OK)
		return NULL;
	info = diag_record_new(DIAG_ATTR_NODE_INFO, reply->data, reply->size);
	type = diag_record_get(info, DIAG_FIELD_NODE_TYPE);
	n_ports = diag_record_get(info, DIAG_FIELD_NUM_PORTS);
	entry = diag_record_get(info, DIAG_FIELD_ENTRY_PORT);
	if (type < DIAG_NODE_CA || type > DIAG_NODE_ROUTER || !n_ports || n_ports > DIAG_MAX_PORT ||
	    entry > n_ports)
		return NULL;
	/* Only a switch that runs this program is entered by port 0. */
	if (!entry && (type != DIAG_NODE_SWITCH || reply->route->n_hops))
		return NULL;
	return g_steal_pointer(&info);
}

DiagPort *diag_node_enter(DiagNode *node, const DiagRecord *info, const DiagRoute *route)
{
	DiagPort *port = diag_node_add_port(node, diag_record_get(info, DIAG_FIELD_ENTRY_PORT));
	DiagPort *end = diag_port_end_port(port);

	end->guid = diag_record_get(info, DIAG_FIELD_PORT_GUID);
	diag_fabric_forget_index(node->fabric);
	if (!end->route)
		diag_port_set_route(end, route);
	return port;
}

DiagPort *diag_fabric_add_from_info(DiagFabric *fabric, DiagRecord *info, const DiagRoute *route)
{
	DiagNode *node = diag_fabric_add_node(fabric, diag_record_get(info, DIAG_FIELD_NODE_GUID),
					      diag_record_get(info, DIAG_FIELD_NODE_TYPE));

	diag_node_store(node, info);
	return diag_node_enter(node, info, route);
}
