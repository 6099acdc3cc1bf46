/* From the model to a request for one attribute, and from its reply back into the model. */
#include <libdiag/collect/collect.h>

/* Without it a port may withhold its extended speeds, and ignores them in a Set. */
#define SM_SUPPORTS_EXTENDED_SPEEDS (1U << 31)

static void store(const DiagRequest *request, const DiagReply *reply)
{
	diag_attr_store(request, reply);
}

DiagRequest diag_attr_request(DiagPort *port, DiagAttr attr)
{
	DiagRequest request = { .done = store,
				.subject = port,
				.attr_id = diag_attr_row(attr)->id,
				.service = diag_attr_row(attr)->service };
	const DiagRecord *masks = diag_port_link_records(port).masks;

	if (attr == DIAG_ATTR_PORT_INFO || attr == DIAG_ATTR_PORT_EXT ||
	    attr == DIAG_ATTR_VENDOR_PORT)
		request.modifier = port->number;
	if (attr == DIAG_ATTR_PORT_INFO &&
	    (diag_speed_family_valid(masks, DIAG_SPEEDS_EXT) == DIAG_YES ||
	     diag_speed_family_valid(masks, DIAG_SPEEDS_EXT2) == DIAG_YES))
		request.modifier |= SM_SUPPORTS_EXTENDED_SPEEDS;
	return request;
}

gboolean diag_attr_store(const DiagRequest *request, const DiagReply *reply)
{
	DiagAttr attr = diag_request_attr(request);
	DiagRecordState state = DIAG_RECORD_SILENT;

	switch (reply->outcome) {
	case DIAG_REPLY_OK:
		diag_port_store(request->subject, diag_record_new(attr, reply->data, reply->size));
		return TRUE;
	case DIAG_REPLY_CANCELLED:
		return FALSE;
	case DIAG_REPLY_REJECTED:
		state = diag_attr_row(attr)->optional ? DIAG_RECORD_UNSUPPORTED :
							DIAG_RECORD_REJECTED;
		break;
	case DIAG_REPLY_SILENT:
		break;
	}
	diag_port_store(request->subject, diag_record_new_empty(attr, state));
	return FALSE;
}

gboolean diag_attr_is_offered(const DiagPort *port, DiagAttr attr)
{
	if (attr == DIAG_ATTR_VENDOR_PORT)
		return diag_node_has_vendor_port_info(port->node);
	return diag_has_mask2_bit(diag_port_link_records(port).masks, DIAG_CAP2_PORT_INFO_EXT) ==
	       DIAG_YES;
}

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
