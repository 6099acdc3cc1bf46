/* Packets are made with libibmad's field table, not with ours. */
#include <errno.h>

#include <infiniband/mad.h>

#include <tests/unit/net.h>

guint net_add(Net *net, DiagNodeType type)
{
	net->nodes[net->n_nodes] = (NetNode){ 0x1000 + 16 * net->n_nodes, type };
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

static void answer(const Net *net, NetEnd at, guint8 *mad)
{
	const NetNode *node = &net->nodes[at.node];
	guint port = mad_get_field(mad, 0, IB_MAD_ATTRMOD_F) & G_MAXUINT8;
	gboolean up = !port || node->peers[port].port;
	guint8 *data = mad + IB_SMP_DATA_OFFS;

	mad_set_field(mad, 0, IB_MAD_RESPONSE_F, 1);
	switch (mad_get_field(mad, 0, IB_MAD_ATTRID_F)) {
	case IB_ATTR_NODE_DESC:
		g_snprintf((char *)data, IB_SMP_DATA_SIZE, "%u", at.node);
		break;
	case IB_ATTR_NODE_INFO:
		mad_set_field(data, 0, IB_NODE_TYPE_F, node->type);
		mad_set_field(data, 0, IB_NODE_NPORTS_F, NET_PORTS);
		mad_set_field(data, 0, IB_NODE_LOCAL_PORT_F, at.port);
		mad_set_field64(data, 0, IB_NODE_GUID_F, node->guid);
		mad_set_field64(data, 0, IB_NODE_PORT_GUID_F,
				node->guid + (node->type == DIAG_NODE_SWITCH ? 0 : at.port));
		break;
	case IB_ATTR_PORT_INFO:
		mad_set_field(data, 0, IB_PORT_LOCAL_PORT_F, at.port);
		mad_set_field(data, 0, IB_PORT_STATE_F, up ? 4 : 1);
		mad_set_field(data, 0, IB_PORT_PHYS_STATE_F, up ? 5 : 2);
		break;
	default:
		break;
	}
}

static int net_send(DiagTransport *self, G_GNUC_UNUSED DiagChannel channel,
		    const DiagPacket *packet, G_GNUC_UNUSED guint timeout_ms)
{
	DiagPacket reply = *packet;
	Net *net = (Net *)self;
	NetEnd at;

	if (++net->n_sent == net->change_at)
		net->change(net);
	at = travel(net, reply.mad);
	if (at.port) {
		answer(net, at, reply.mad);
		g_queue_push_tail(&net->replies, g_memdup2(&reply, sizeof(reply)));
	}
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

DiagFabric *net_sweep(Net *net)
{
	DiagSettings settings = { 0 };
	DiagEngine *engine;
	DiagFabric *fabric;

	net->transport = (DiagTransport){ net_send, net_receive, net_now, net_close };
	engine = diag_engine_new(&net->transport, &settings);
	fabric = diag_sweep(engine, &settings, NULL, NULL);
	diag_engine_free(engine);
	diag_fabric_finish(fabric, NULL);
	return fabric;
}
