/* Requests to bytes, and bytes to replies. */
#include <infiniband/mad.h>
#include <infiniband/umad_sm.h>
#include <infiniband/umad_types.h>

#include <libdiag/mad/engine.h>

enum {
	SA_KEY_OFFSET = 36
};

/* clang-format off */
static const struct {
	guint8 class;
	DiagChannel channel;
	guint data_offset, data_size;
} services[] = {
	[DIAG_SERVICE_SMP] = { IB_SMI_CLASS, DIAG_SMI, IB_SMP_DATA_OFFS, IB_SMP_DATA_SIZE },
	[DIAG_SERVICE_SA]  = { IB_SA_CLASS,  DIAG_GSI, IB_SA_DATA_OFFS,  IB_SA_PR_RECSZ },
	[DIAG_SERVICE_PM]  = { IB_PERFORMANCE_CLASS, DIAG_GSI, IB_PC_DATA_OFFS, IB_PC_DATA_SZ },
};
/* clang-format on */

DiagChannel diag_request_channel(const DiagRequest *request)
{
	return services[request->service].channel;
}

DiagAttr diag_request_attr(const DiagRequest *request)
{
	return diag_attr_find(request->service, request->attr_id);
}

static void add_attribute(GString *text, const DiagRequest *request)
{
	DiagAttr attr = diag_request_attr(request);

	if (attr == DIAG_N_ATTRS)
		g_string_append_printf(text, "attribute 0x%04x, modifier 0x%x,", request->attr_id,
				       request->modifier);
	else if (attr >= DIAG_ATTR_PORT_INFO && attr <= DIAG_ATTR_VENDOR_PORT)
		g_string_append_printf(text, "%s for port %u", diag_attr_name(attr),
				       request->modifier & G_MAXUINT8);
	else
		g_string_append(text, diag_attr_name(attr));
}

char *diag_request_text(const DiagRequest *request, const DiagRoute *route)
{
	g_autofree char *hops = diag_route_text(route);
	GString *text = g_string_new(request->set ? "Set of " : "Get of ");

	add_attribute(text, request);
	g_string_append(text, " at");
	if (route->lid)
		g_string_append_printf(text, " LID %u", route->lid);
	if (!route->lid || route->n_hops)
		g_string_append_printf(text, " route %s", hops);
	return g_string_free(text, FALSE);
}

void diag_packet_build(DiagPacket *packet, const DiagRequest *request, const DiagRoute *route,
		       GBytes *payload, const DiagHeader *header, guint32 tid)
{
	gboolean smp = request->service == DIAG_SERVICE_SMP;
	gboolean directed = smp && (!route->lid || route->n_hops);
	guint data_offset = services[request->service].data_offset;
	ib_rpc_t rpc = {
		.mgtclass = directed ? IB_SMI_DIRECT_CLASS : services[request->service].class,
		.method = request->set ? IB_MAD_METHOD_SET : IB_MAD_METHOD_GET,
		.attr = { request->attr_id, request->modifier },
		.mkey = smp ? header->m_key : 0,
		.trid = tid,
		.mask = request->sa_components,
	};
	ib_dr_path_t path = {
		.cnt = route->n_hops,
		.drslid = route->lid ? header->local_lid : DIAG_PERMISSIVE_LID,
		.drdlid = DIAG_PERMISSIVE_LID,
	};

	*packet = (DiagPacket){ .length = DIAG_MAD_SIZE,
				.lid = route->lid ? route->lid : DIAG_PERMISSIVE_LID };
	memcpy(path.p + 1, route->hops, route->n_hops);
	mad_encode(packet->mad, &rpc, &path, NULL);
	if (request->service == DIAG_SERVICE_SA)
		diag_bits_set(packet->mad, SA_KEY_OFFSET * 8, 64, header->sa_key);
	if (payload)
		memcpy(packet->mad + data_offset, g_bytes_get_data(payload, NULL),
		       MIN(g_bytes_get_size(payload), DIAG_MAD_SIZE - data_offset));
}

/* The kernel overwrites the top half of the transaction ID. */
guint32 diag_packet_tid(const DiagPacket *packet)
{
	return (guint32)GUINT64_FROM_BE(((const struct umad_hdr *)packet->mad)->tid);
}

DiagPacketKind diag_packet_read(const DiagPacket *packet, const DiagRequest *request,
				DiagReply *reply)
{
	const struct umad_hdr *header = (const struct umad_hdr *)packet->mad;
	guint offset = services[request->service].data_offset;
	guint16 status = GUINT16_FROM_BE(header->status);

	/* A returned request can look like a good reply, so the kernel's word comes first. */
	if (packet->timed_out || header->method != UMAD_METHOD_GET_RESP ||
	    GUINT16_FROM_BE(header->attr_id) != request->attr_id)
		return DIAG_PACKET_USELESS;
	if (header->mgmt_class == IB_SMI_DIRECT_CLASS)
		status &= ~UMAD_SMP_DIRECTION;
	if (status & UMAD_STATUS_BUSY)
		return DIAG_PACKET_BUSY;
	if ((status & UMAD_STATUS_REDIRECT) ||
	    (!status && packet->length < offset + services[request->service].data_size))
		return DIAG_PACKET_USELESS;

	*reply = (DiagReply){ status ? DIAG_REPLY_REJECTED : DIAG_REPLY_OK, status };
	if (!status) {
		reply->data = packet->mad + offset;
		reply->size = packet->length - offset;
	}
	return DIAG_PACKET_ANSWER;
}
