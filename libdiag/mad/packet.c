/* Requests to bytes, and bytes to replies. */
#include <infiniband/mad.h>
#include <infiniband/umad_sm.h>
#include <infiniband/umad_types.h>

#include <libdiag/mad/engine.h>

/* Offsets in bytes: in an SA's MAD, and in the ClassPortInfo that a redirection carries. */
enum {
	SA_KEY = 36,
	SA_STRIDE = 44,
	REDIRECT_LID = 28,
	REDIRECT_QP = 33,
	REDIRECT_Q_KEY = 36,
};

DiagChannel diag_request_channel(const DiagRequest *request)
{
	return diag_service_class(request->service)->channel;
}

static guint method_of(const DiagRequest *request)
{
	return request->set ? IB_MAD_METHOD_SET : request->method ?: IB_MAD_METHOD_GET;
}

static void add_attribute(GString *text, const DiagRequest *request)
{
	DiagAttr attr = diag_attr_find(request->service, request->attr_id, request->modifier);

	if (attr == DIAG_N_ATTRS)
		g_string_append_printf(text, "attribute 0x%04x, modifier 0x%x,", request->attr_id,
				       request->modifier);
	else if (diag_attr_row(attr)->traits & DIAG_TRAIT_BY_PORT)
		g_string_append_printf(text, "%s for port %u", diag_attr_name(attr),
				       request->modifier & G_MAXUINT8);
	else
		g_string_append(text, diag_attr_name(attr));
}

char *diag_request_text(const DiagRequest *request, const DiagRoute *route)
{
	g_autofree char *hops = diag_route_text(route);
	GString *text = g_string_new(diag_mad_method_name(method_of(request)));

	g_string_append(text, " of ");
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
	const DiagClassRow *class = diag_service_class(request->service);
	guint data_offset = class->data_offset;
	ib_rpc_t rpc = {
		.mgtclass = directed ? IB_SMI_DIRECT_CLASS : class->class,
		.method = method_of(request),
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
		diag_bits_set(packet->mad, SA_KEY * 8, 64, header->sa_key);
	if (payload)
		memcpy(packet->mad + data_offset, g_bytes_get_data(payload, NULL),
		       MIN(g_bytes_get_size(payload), DIAG_MAD_SIZE - data_offset));
}

/* The kernel overwrites the top half of the transaction ID. */
guint32 diag_packet_tid(const DiagPacket *packet)
{
	return (guint32)GUINT64_FROM_BE(((const struct umad_hdr *)packet->mad)->tid);
}

DiagRedirect diag_packet_redirect(const DiagPacket *packet, const DiagRequest *request)
{
	const DiagClassRow *class = diag_service_class(request->service);
	const guint8 *info = packet->mad + class->data_offset;
	guint qp = diag_bits_get(info, REDIRECT_QP * 8, 24);

	/* A redirection that gives only a GID has LID 0, and is not followed. */
	if (!class->redirects || !qp)
		return (DiagRedirect){ 0 };
	return (DiagRedirect){ diag_bits_get(info, REDIRECT_LID * 8, 16), qp,
			       diag_bits_get(info, REDIRECT_Q_KEY * 8, 32) };
}

DiagPacketKind diag_packet_read(const DiagPacket *packet, const DiagRequest *request,
				DiagReply *reply)
{
	const struct umad_hdr *header = (const struct umad_hdr *)packet->mad;
	const DiagClassRow *class = diag_service_class(request->service);
	gboolean table = request->method == DIAG_METHOD_GET_TABLE;
	guint16 status = GUINT16_FROM_BE(header->status);

	/* A returned request can look like a good reply, so the kernel's word comes first. */
	if (packet->timed_out ||
	    header->method !=
		    (UMAD_METHOD_RESP_MASK | (table ? request->method : UMAD_METHOD_GET)) ||
	    GUINT16_FROM_BE(header->attr_id) != request->attr_id)
		return DIAG_PACKET_USELESS;
	if (header->mgmt_class == IB_SMI_DIRECT_CLASS)
		status &= ~UMAD_SMP_DIRECTION;
	if (status & UMAD_STATUS_BUSY)
		return DIAG_PACKET_BUSY;
	if (status & UMAD_STATUS_REDIRECT)
		return diag_packet_redirect(packet, request).lid ? DIAG_PACKET_REDIRECT :
								   DIAG_PACKET_USELESS;
	if (!status && packet->length < class->data_offset + (table ? 0 : class->least_data))
		return DIAG_PACKET_USELESS;

	*reply = (DiagReply){ status ? DIAG_REPLY_REJECTED : DIAG_REPLY_OK, status };
	if (!status) {
		reply->data = (packet->whole ?: packet->mad) + class->data_offset;
		reply->size = packet->length - class->data_offset;
		reply->stride = table ? 8 * diag_bits_get(packet->mad, SA_STRIDE * 8, 16) : 0;
	}
	return DIAG_PACKET_ANSWER;
}
