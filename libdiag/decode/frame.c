/* Each function takes off one header, and passes the rest to the one that it names. */
#include <arpa/inet.h>

#include <libdiag/decode/frame.h>

enum {
	UD_SEND_ONLY = 0x64,
	NEXT_IS_BTH = 2,
	NEXT_IS_GRH = 3,
	ROCE_V2_PORT = 4791,
	ERF_ETHERNET = 2,
	ERF_INFINIBAND = 21,
	ERF_MORE_HEADERS = 0x80,
};

/* The next bytes, or NULL if the frame ends before they do. */
static const guint8 *take(DiagFrame *frame, gsize size)
{
	const guint8 *header = frame->at;

	frame->ran_out = frame->left < size;
	if (frame->ran_out)
		return NULL;
	frame->at += size;
	frame->left -= size;
	return header;
}

static guint word_at(const guint8 *header, guint offset)
{
	return header[offset] << 8 | header[offset + 1];
}

static void note_addresses(DiagFrame *frame, int family, const guint8 *source, gsize size)
{
	inet_ntop(family, source, frame->source, DIAG_ADDRESS_SIZE);
	inet_ntop(family, source + size, frame->destination, DIAG_ADDRESS_SIZE);
}

/* BTH and DETH. */
static gboolean peel_transport(DiagFrame *frame)
{
	const guint8 *bth = take(frame, 12);

	return bth && bth[0] == UD_SEND_ONLY && diag_bits_get(bth, 40, 24) == 1 && take(frame, 8);
}

static gboolean peel_grh(DiagFrame *frame)
{
	const guint8 *grh = take(frame, 40);

	if (grh)
		note_addresses(frame, AF_INET6, grh + 8, 16);
	return grh && peel_transport(frame);
}

static gboolean peel_lrh(DiagFrame *frame)
{
	const guint8 *lrh = take(frame, 8);

	if (!lrh)
		return FALSE;
	g_snprintf(frame->source, DIAG_ADDRESS_SIZE, "LID %u", word_at(lrh, 6));
	g_snprintf(frame->destination, DIAG_ADDRESS_SIZE, "LID %u", word_at(lrh, 2));
	if ((lrh[1] & 3) == NEXT_IS_GRH)
		return peel_grh(frame);
	return (lrh[1] & 3) == NEXT_IS_BTH && peel_transport(frame);
}

static gboolean peel_udp(DiagFrame *frame)
{
	const guint8 *udp = take(frame, 8);

	return udp && word_at(udp, 2) == ROCE_V2_PORT && peel_transport(frame);
}

static gboolean peel_ipv4(DiagFrame *frame)
{
	const guint8 *ip = take(frame, 20);
	guint size = ip ? 4 * (ip[0] & 0xf) : 0;

	/* A later fragment has no UDP header. */
	if (size < 20 || ip[9] != IPPROTO_UDP || (word_at(ip, 6) & 0x1fff))
		return FALSE;
	note_addresses(frame, AF_INET, ip + 12, 4);
	return take(frame, size - 20) && peel_udp(frame);
}

static gboolean peel_ipv6(DiagFrame *frame)
{
	const guint8 *ip = take(frame, 40);

	if (!ip || ip[6] != IPPROTO_UDP)
		return FALSE;
	note_addresses(frame, AF_INET6, ip + 8, 16);
	return peel_udp(frame);
}

static gboolean peel_by_ethertype(DiagFrame *frame, guint type)
{
	while (type == 0x8100 || type == 0x88a8 || type == 0x9100) {
		const guint8 *vlan = take(frame, 4);

		type = vlan ? word_at(vlan, 2) : 0;
	}
	switch (type) {
	case 0x8915: /* RoCE v1 */
		return peel_grh(frame);
	case 0x0800:
		return peel_ipv4(frame);
	case 0x86dd:
		return peel_ipv6(frame);
	default:
		return FALSE;
	}
}

static gboolean peel_link(DiagFrame *frame, gsize size, guint type_offset)
{
	const guint8 *header = take(frame, size);

	return header && peel_by_ethertype(frame, word_at(header, type_offset));
}

static gboolean peel_ethernet(DiagFrame *frame)
{
	return peel_link(frame, 14, 12);
}

/* What tcpdump -i any writes, in its two versions. */
static gboolean peel_cooked(DiagFrame *frame)
{
	return peel_link(frame, 16, 14);
}

static gboolean peel_cooked2(DiagFrame *frame)
{
	return peel_link(frame, 20, 0);
}

static gboolean peel_erf(DiagFrame *frame)
{
	const guint8 *erf = take(frame, 16);
	guint type;

	if (!erf)
		return FALSE;
	for (const guint8 *last = erf + 8; *last & ERF_MORE_HEADERS;)
		if (!(last = take(frame, 8)))
			return FALSE;
	type = erf[8] & ~ERF_MORE_HEADERS;
	if (type == ERF_ETHERNET)
		return take(frame, 2) && peel_ethernet(frame);
	return type == ERF_INFINIBAND && peel_lrh(frame);
}

DiagPeelFunc diag_frame_peeler(int link_type)
{
	static const struct {
		int type;
		DiagPeelFunc peel;
	} links[] = { { 1, peel_ethernet },
		      { 113, peel_cooked },
		      { 197, peel_erf },
		      { 247, peel_lrh },
		      { 276, peel_cooked2 } };

	for (guint i = 0; i < G_N_ELEMENTS(links); i++)
		if (links[i].type == link_type)
			return links[i].peel;
	return NULL;
}
