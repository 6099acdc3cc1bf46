/* Packets are made with libibmad's field table, not with ours. */
#include <errno.h>

#include <infiniband/mad.h>

#include <libdiag/source/private.h>
#include <tests/unit/build.h>
#include <tests/unit/net.h>

enum {
	MELLANOX = 0x02c9,
	LIDS_PER_NODE = 16,
	SM_MASTER = 3,
	STATUS_UNSUPPORTED = 0x0c,
	EXT2_BYTE = 56, /* XDR's fields, which older versions of libibmad lack */
	EXT2_ACTIVE = 0x20,
	EXT2_SUPPORTED_AND_ENABLED = 0x09,
	CAP_MASK = 0x2651c848,
	CAP_IS_SM = 0x2,
	CAP_MASK2 = 0x1c30, /* 2X, HDR, NDR and XDR */
};

/* clang-format off */
static const guint8 width_codes[DIAG_N_WIDTHS] = { 0, 1, 16, 2, 4, 8 };

static const struct {
	guint8 base, ext;
} speed_codes[DIAG_N_SPEEDS] = {
	[DIAG_SPEED_SDR] = { 1 },    [DIAG_SPEED_DDR] = { 2 },    [DIAG_SPEED_QDR] = { 4 },
	[DIAG_SPEED_FDR] = { 4, 1 }, [DIAG_SPEED_EDR] = { 4, 2 }, [DIAG_SPEED_HDR] = { 4, 4 },
	[DIAG_SPEED_NDR] = { 4, 8 }, [DIAG_SPEED_XDR] = { 4 },
};
/* clang-format on */

guint net_add(Net *net, DiagNodeType type)
{
	guint64 guid = 0x1000 + 16 * net->n_nodes;

	g_assert_cmpuint(net->n_nodes, <, NET_MAX_NODES);
	net->nodes[net->n_nodes] = (NetNode){ guid, type, .n_ports = NET_PORTS,
					      .best = { DIAG_WIDTH_4X, DIAG_SPEED_NDR } };
	return net->n_nodes++;
}

static NetEnd *peer_of(Net *net, NetEnd end)
{
	return &net->nodes[end.node].peers[end.port];
}

void net_unplug(Net *net, NetEnd end)
{
	*peer_of(net, *peer_of(net, end)) = (NetEnd){ 0 };
	*peer_of(net, end) = (NetEnd){ 0 };
}

void net_plug(Net *net, NetEnd a, NetEnd b)
{
	net_unplug(net, a);
	net_unplug(net, b);
	*peer_of(net, a) = b;
	*peer_of(net, b) = a;
}

static NetRate lower(NetRate a, NetRate b)
{
	return (NetRate){ MIN(a.width ?: b.width, b.width ?: a.width),
			  MIN(a.speed ?: b.speed, b.speed ?: a.speed) };
}

static NetRate best_of(const Net *net, NetEnd end)
{
	const NetNode *node = &net->nodes[end.node];

	return lower(node->best, node->ports[end.port].best);
}

NetRate net_rate(const Net *net, NetEnd end)
{
	NetEnd peer = net->nodes[end.node].peers[end.port];
	NetRate cable = lower(net->nodes[end.node].ports[end.port].cable,
			      net->nodes[peer.node].ports[peer.port].cable);

	return peer.port ? lower(cable, lower(best_of(net, end), best_of(net, peer))) :
			   best_of(net, end);
}

/* What is added to the node's GUID and first LID to make the port's. */
static guint address_of(const NetNode *node, guint port)
{
	return node->type == DIAG_NODE_SWITCH ? 0 : node->planes ? 1 : port;
}

static guint lid_of(const Net *net, NetEnd end)
{
	return 1 + LIDS_PER_NODE * end.node + address_of(&net->nodes[end.node], end.port);
}

/* A packet to a LID arrives by any port of its node that has a cable. */
static NetEnd deliver(const Net *net, guint lid)
{
	guint index = (lid - 1) / LIDS_PER_NODE;

	for (guint port = 1; index < net->n_nodes && port <= NET_MAX_PORTS; port++)
		if (net->nodes[index].peers[port].port &&
		    lid_of(net, (NetEnd){ index, port }) == lid)
			return (NetEnd){ index, port };
	return (NetEnd){ 0 };
}

/* The port that the request arrives by; port 0 if it is lost. */
static NetEnd travel(Net *net, guint8 *mad)
{
	guint n_hops = mad_get_field(mad, 0, IB_DRSMP_HOPCNT_F);
	guint8 path[IB_SUBNET_PATH_HOPS_MAX];
	NetEnd at = { 0, 1 };

	g_assert_cmpuint(n_hops, <, IB_SUBNET_PATH_HOPS_MAX);
	mad_get_array(mad, 0, IB_DRSMP_PATH_F, path);
	for (guint hop = 1; hop <= n_hops && at.port; hop++) {
		if (hop > 1 && net->nodes[at.node].type != DIAG_NODE_SWITCH)
			return (NetEnd){ 0 };
		at = *peer_of(net, (NetEnd){ at.node, path[hop] });
	}
	return at;
}

static void write_rates(guint8 *data, NetRate best, NetRate active)
{
	guint widths = 0, base = 0, ext = 0;

	for (guint width = 1; width <= best.width; width++)
		widths |= width_codes[width];
	for (guint speed = 1; speed <= best.speed; speed++) {
		base |= speed_codes[speed].base;
		ext |= speed_codes[speed].ext;
	}
	mad_set_field(data, 0, IB_PORT_LINK_WIDTH_SUPPORTED_F, widths);
	mad_set_field(data, 0, IB_PORT_LINK_WIDTH_ENABLED_F, widths);
	mad_set_field(data, 0, IB_PORT_LINK_WIDTH_ACTIVE_F, width_codes[active.width]);
	mad_set_field(data, 0, IB_PORT_LINK_SPEED_SUPPORTED_F, base);
	mad_set_field(data, 0, IB_PORT_LINK_SPEED_ENABLED_F, base);
	mad_set_field(data, 0, IB_PORT_LINK_SPEED_ACTIVE_F, speed_codes[active.speed].base);
	mad_set_field(data, 0, IB_PORT_LINK_SPEED_EXT_SUPPORTED_F, ext);
	mad_set_field(data, 0, IB_PORT_LINK_SPEED_EXT_ENABLED_F, ext);
	mad_set_field(data, 0, IB_PORT_LINK_SPEED_EXT_ACTIVE_F, speed_codes[active.speed].ext);
	data[EXT2_BYTE] = (best.speed == DIAG_SPEED_XDR ? EXT2_SUPPORTED_AND_ENABLED : 0) |
			  (active.speed == DIAG_SPEED_XDR ? EXT2_ACTIVE : 0);
}

static void write_port_info(const Net *net, NetEnd at, guint port, guint8 *data)
{
	const NetNode *node = &net->nodes[at.node];
	NetEnd end = { at.node, port };
	gboolean up = !port || node->peers[port].port, manages = !at.node && port == 1;

	mad_set_field(data, 0, IB_PORT_LOCAL_PORT_F, at.port);
	mad_set_field(data, 0, IB_PORT_STATE_F, up ? 4 : 1);
	mad_set_field(data, 0, IB_PORT_PHYS_STATE_F, up ? 5 : node->ports[port].phys_state ?: 2);
	mad_set_field(data, 0, IB_PORT_MTU_CAP_F, 5);
	mad_set_field(data, 0, IB_PORT_NEIGHBOR_MTU_F, 5);
	write_rates(data, best_of(net, end), net_rate(net, end));
	if (node->type == DIAG_NODE_SWITCH && port)
		return;
	mad_set_field(data, 0, IB_PORT_LID_F, lid_of(net, end));
	mad_set_field(data, 0, IB_PORT_SMLID_F, lid_of(net, (NetEnd){ 0, 1 }));
	mad_set_field(data, 0, IB_PORT_CAPMASK_F, CAP_MASK | (manages ? CAP_IS_SM : 0));
	mad_set_field(data, 0, IB_PORT_CAPMASK2_F, CAP_MASK2);
}

static void write_node_info(const NetNode *node, guint port, guint8 *data)
{
	mad_set_field(data, 0, IB_NODE_TYPE_F, node->type);
	mad_set_field(data, 0, IB_NODE_NPORTS_F, node->n_ports);
	mad_set_field(data, 0, IB_NODE_LOCAL_PORT_F, port);
	mad_set_field(data, 0, IB_NODE_VENDORID_F, node->device_id ? MELLANOX : 0);
	mad_set_field(data, 0, IB_NODE_DEVID_F, node->device_id);
	mad_set_field64(data, 0, IB_NODE_SYSTEM_GUID_F, node->system_guid ?: node->guid);
	mad_set_field64(data, 0, IB_NODE_GUID_F, node->guid);
	mad_set_field64(data, 0, IB_NODE_PORT_GUID_F, node->guid + address_of(node, port));
}

static void answer_smp(const Net *net, NetEnd at, guint8 *mad)
{
	const NetNode *node = &net->nodes[at.node];
	guint port = mad_get_field(mad, 0, IB_MAD_ATTRMOD_F) & G_MAXUINT8;
	guint8 *data = mad + IB_SMP_DATA_OFFS;

	switch (mad_get_field(mad, 0, IB_MAD_ATTRID_F)) {
	case IB_ATTR_NODE_DESC:
		if (*node->description)
			memcpy(data, node->description, sizeof(node->description));
		else
			g_snprintf((char *)data, IB_SMP_DATA_SIZE, "%u", at.node);
		break;
	case IB_ATTR_NODE_INFO:
		write_node_info(node, at.port, data);
		break;
	case IB_ATTR_PORT_INFO:
		write_port_info(net, at, MIN(port, NET_MAX_PORTS), data);
		break;
	case IB_ATTR_SMINFO:
		mad_set_field(data, 0, IB_SMINFO_STATE_F, SM_MASTER);
		break;
	case IB_ATTR_SWITCH_INFO:
		break;
	default:
		mad_set_field(mad, 0, IB_DRSMP_STATUS_F, STATUS_UNSUPPORTED);
		break;
	}
}

static int net_send(DiagTransport *self, G_GNUC_UNUSED DiagChannel channel,
		    const DiagPacket *packet, G_GNUC_UNUSED guint timeout_ms)
{
	DiagPacket reply = *packet;
	guint class = mad_get_field(reply.mad, 0, IB_MAD_MGMTCLASS_F);
	Net *net = (Net *)self;
	NetEnd at;

	if (++net->n_sent == net->change_at)
		net->change(net);
	at = class == IB_SMI_DIRECT_CLASS ? travel(net, reply.mad) : deliver(net, reply.lid);
	if (!at.port)
		return 0;
	mad_set_field(reply.mad, 0, IB_MAD_RESPONSE_F, 1);
	/* A performance agent's reply is its request, which holds the port and then zeros. */
	if (class != IB_PERFORMANCE_CLASS)
		answer_smp(net, at, reply.mad);
	if (!net->tamper || net->tamper(net, at, reply.mad))
		g_queue_push_tail(&net->replies, g_memdup2(&reply, sizeof(reply)));
	return 0;
}

static int net_receive(DiagTransport *self, G_GNUC_UNUSED DiagChannel channel, DiagPacket *packet,
		       guint wait_ms)
{
	Net *net = (Net *)self;
	g_autofree DiagPacket *reply = g_queue_pop_head(&net->replies);

	net->now += reply ? 10 : 1000 * wait_ms;
	if (!reply)
		return -ETIMEDOUT;
	*packet = *reply;
	return 0;
}

static gint64 net_now(DiagTransport *self)
{
	return ((Net *)self)->now;
}

static void net_close(DiagTransport *self)
{
	g_queue_clear_full(&((Net *)self)->replies, g_free);
}

static DiagEngine *open_engine(Net *net, const DiagSettings *settings)
{
	net->transport = (DiagTransport){ net_send, net_receive, net_now, net_close };
	return diag_engine_new(&net->transport, settings);
}

DiagFabric *net_sweep(Net *net)
{
	DiagSettings settings = { 0 };
	DiagEngine *engine = open_engine(net, &settings);
	DiagFabric *fabric = diag_sweep(engine, &settings, NULL, NULL);

	diag_engine_free(engine);
	diag_fabric_finish(fabric, NULL);
	return fabric;
}

DiagSource *net_source(Net *net)
{
	DiagSource *source = diag_source_new(&(DiagSettings){ 0 }, NULL, NULL);
	DiagPort *local;

	source->adapters = diag_fabric_new();
	local = build_adapter(source->adapters, net->nodes[0].guid, "mlx5_0",
			      lid_of(net, (NetEnd){ 0, 1 }));
	diag_port_set(local, DIAG_FIELD_STATE, DIAG_STATE_ACTIVE);
	diag_fabric_finish(source->adapters, NULL);
	source->local.ports[DIAG_SMI] = source->local.ports[DIAG_GSI] = local;
	source->engine = open_engine(net, &source->settings);
	return source;
}

DiagReport *net_audit(DiagSource *source, const DiagAuditOptions *options)
{
	const DiagFabric *fabric = diag_source_fabric(source, NULL);
	g_autoptr(DiagSelection) selection = NULL;
	g_autoptr(DiagSelection) counted = NULL;
	g_autoptr(DiagReading) earlier = NULL;
	guint group = options->earlier ? DIAG_GROUP_COUNTERS : DIAG_GROUP_ERRORS;
	DiagAuditOptions used = *options;

	if (!fabric)
		return NULL;
	selection = diag_source_select_linked(source, TRUE, NULL);
	g_assert_true(diag_source_read(source, selection,
				       diag_audit_groups(options) & ~DIAG_GROUP_COUNTERS, NULL));
	counted = diag_source_select_counted(source, NULL);
	g_assert_true(diag_source_read(source, counted, group, NULL));
	if (!used.earlier) {
		earlier = diag_reading_new(fabric);
		used.earlier = earlier;
		g_assert_true(diag_source_read(source, counted, group, NULL));
	}
	return diag_audit(fabric, &used);
}
