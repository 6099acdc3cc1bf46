/* A node's management agent: checks the M_Key, and answers what the model knows better. */
#include "model.h"

enum {
	IS_SM_BYTE = 23,
	IS_SM = 0x02,
	ATTR_SM_INFO = 0x20,
	SM_INFO_STATE = 20,
	SM_MASTER = 3,
	NODE_INFO_LOCAL_PORT = 36,
	SWITCH_STATE_BYTE = 11,
	SWITCH_STATE_CHANGED = 0x04
};
enum {
	VENDOR_CHANGE = 3,
	VENDOR_SUPPORTED = 7,
	VENDOR_ENABLED = 11,
	VENDOR_ACTIVE = 15
};
enum {
	MODIFIER_PORT = 0x7fffffff
};

/* A request for one of a port's attributes. */
typedef struct {
	const Route *route;
	const Packet *request;
	Port *port;
	uint8_t sim_info[SMP_SIZE]; /* the port's PortInfo in ibsim */
	const uint8_t *wanted;	    /* a Set's data, or NULL */
} Job;

bool agent_enabled(void)
{
	return setting("STANDIN_PORT_MODEL", 1);
}

static size_t forward(const Route *route, Packet *packet, size_t size)
{
	Packet sent = *packet;

	if (!route->to || !route->tunnelled)
		return sim_exchange(packet, size);
	route_tunnel(&sent, route->to);
	size = sim_exchange(&sent, size);
	make_reply(packet, GET(sent.mad.status));
	memcpy(packet->mad.data, sent.mad.data, SMP_SIZE);
	if (GET(packet->mad.attribute) == ATTR_NODE_INFO)
		packet->mad.data[NODE_INFO_LOCAL_PORT] = route->to->number;
	return size;
}

/* Gets or Sets sim_info, the way the request came, so that ibsim's own faults apply. */
static bool exchange_sim_info(Job *job, unsigned method)
{
	Packet packet = *job->request;

	packet.mad.method = method;
	PUT(packet.mad.attribute, ATTR_PORT_INFO);
	PUT(packet.mad.modifier, job->port->number);
	memcpy(packet.mad.data, job->sim_info, SMP_SIZE);
	if (!forward(job->route, &packet, sizeof(packet)))
		return false;
	memcpy(job->sim_info, packet.mad.data, SMP_SIZE);
	if (job->route->tunnelled)
		job->sim_info[INFO_LOCAL_PORT] = job->route->to->number;
	return true;
}

static void show_port_info(const Job *job, uint8_t *data)
{
	memcpy(data, job->sim_info, SMP_SIZE);
	portinfo_show(job->port, data);
	/* The modelled subnet manager runs where the last real one did. */
	if (link_sm_present() && job->port == end_port(job->port) && get_be(data + INFO_LID, 2) &&
	    get_be(data + INFO_LID, 2) == get_be(data + INFO_SM_LID, 2))
		data[IS_SM_BYTE] |= IS_SM;
}

static bool key_fits(const Route *route, const Packet *request)
{
	uint64_t key = get_be(end_port(route->to)->info + INFO_MKEY, 8);

	return !key || key == GET(request->mad.mkey);
}

static unsigned protection(const Route *route)
{
	return field_get(end_port(route->to)->info, PROTECT_BITS);
}

/* The handlers return a MAD status, or -1 for no reply. */
static int port_info(Job *job, uint8_t *data)
{
	Job set = *job;
	bool answered = true;

	show_port_info(job, data);
	if (!job->wanted) {
		if (!key_fits(job->route, job->request) && protection(job->route))
			put_be(data + INFO_MKEY, 8, 0);
		return 0;
	}
	if (!portinfo_acceptable(job->port, data, job->wanted))
		return STATUS_BAD;
	if (portinfo_for_sim(job->port, set.sim_info, job->wanted)) {
		answered = exchange_sim_info(&set, METHOD_SET);
		job = &set;
		route_forget_lids();
	}
	portinfo_apply(job->port, data, job->wanted);
	show_port_info(job, data);
	return answered ? 0 : -1;
}

static int port_info_extended(Job *job, uint8_t *data)
{
	const Port *port = job->port;
	unsigned extended = speeds_encode(port->supported.speeds, GROUP_EXTENDED);

	if (job->wanted ||
	    !(rates_capabilities2(end_port(job->port)->supported) & CAP2_PORT_INFO_EXTENDED))
		return STATUS_UNSUPPORTED;
	put_be(data, 4, 1);
	if (link_carries(job->port, true))
		put_be(data + 4, 2, port->fec ? port->fec - 1u : rates_speed(port->active)->fec);
	/* Supported and enabled, FDR to NDR. The bits are made up, and differ to expose offsets. */
	for (unsigned i = 0; i < 4; i++)
		if (extended >> i & 1)
			put_be(data + 6 + 4 * i, 4, (2u << i | 1) << 16 | 2 << i);
	return 0;
}

static int vendor_port_info(Job *job, uint8_t *data)
{
	Port *port = job->port;
	unsigned supported = speeds_encode(port->supported.speeds, GROUP_VENDOR);

	if (job->wanted && job->wanted[VENDOR_CHANGE] & 1) {
		if (job->wanted[VENDOR_ENABLED] & ~supported)
			return STATUS_BAD;
		port->enabled.speeds = speeds_replace(port->enabled.speeds, GROUP_VENDOR,
						      job->wanted[VENDOR_ENABLED]);
		link_settings_changed(port);
	}
	if (link_carries(port, true))
		data[VENDOR_ACTIVE] = speeds_encode(port->active.speeds, GROUP_VENDOR);
	data[VENDOR_SUPPORTED] = supported;
	data[VENDOR_ENABLED] = speeds_encode(port->enabled.speeds, GROUP_VENDOR);
	return 0;
}

typedef int (*Handler)(Job *job, uint8_t *data);

/* On an adapter, 0 is the port that the request came in on, and only that one can be Set. */
static Port *port_asked(const Route *route, const Packet *request)
{
	const Node *node = port_node(route->to);
	Port *port = node_port(node, GET(request->mad.modifier) & MODIFIER_PORT);

	if (node->is_switch || !port)
		return port;
	if (!port->number)
		return route->to;
	return request->mad.method == METHOD_GET || port == route->to ? port : NULL;
}

static size_t answer_for_port(const Route *route, Packet *packet, Handler handler)
{
	Packet request = *packet;
	Job job = { route, &request, port_asked(route, packet) };
	int status = STATUS_BAD;

	if (request.mad.method == METHOD_SET)
		job.wanted = request.mad.data;
	memset(packet->mad.data, 0, SMP_SIZE);
	fabric_lock();
	if (job.port)
		status = exchange_sim_info(&job, METHOD_GET) ? handler(&job, packet->mad.data) : -1;
	/* The reply goes back the way that the request came. */
	if (job.wanted && !route_is_up(route, true))
		status = -1;
	fabric_unlock();
	make_reply(packet, status);
	return status < 0 ? 0 : sizeof(*packet);
}

/* PortStateChange is how a running OpenSM learns of the model's links. Writing 1 clears it. */
static size_t answer_switch_info(const Route *route, Packet *packet, size_t size)
{
	Node *node = port_node(route->to);
	uint8_t *byte = &packet->mad.data[SWITCH_STATE_BYTE];

	if (packet->mad.method == METHOD_SET && *byte & SWITCH_STATE_CHANGED)
		node->state_changed = false;
	size = forward(route, packet, size);
	fabric_lock();
	for (unsigned number = 1; number <= node->n_ports; number++)
		link_advance(node_port(node, number));
	fabric_unlock();
	*byte |= node->state_changed ? SWITCH_STATE_CHANGED : 0;
	return size;
}

/* A port that shows IsSM is master, unless a real subnet manager is there to answer for itself. */
static size_t answer_sm_info(const Route *route, Packet *packet, size_t size)
{
	Packet request = *packet;
	Job job = { route, &request, end_port(route->to) };
	uint8_t info[SMP_SIZE] = { 0 };

	fabric_lock();
	if (exchange_sim_info(&job, METHOD_GET))
		show_port_info(&job, info);
	fabric_unlock();
	if (!(info[IS_SM_BYTE] & IS_SM) || job.sim_info[IS_SM_BYTE] & IS_SM)
		return forward(route, packet, size);
	memset(packet->mad.data, 0, SMP_SIZE);
	packet->mad.data[SM_INFO_STATE] = SM_MASTER;
	make_reply(packet, 0);
	return sizeof(*packet);
}

static bool violates_key(const Route *route, const Packet *request)
{
	uint8_t *count = end_port(route->to)->info + INFO_MKEY_VIOLATIONS;

	if (key_fits(route, request) ||
	    (request->mad.method == METHOD_GET && protection(route) < 2))
		return false;
	put_be(count, 2, MIN(get_be(count, 2) + 1, UINT16_MAX));
	return true;
}

/* clang-format off */
/* What the model answers itself. A row has one of the two functions; ibsim gets all else. */
static const struct {
	unsigned class, attribute; /* CLASS_LID_SMP stands for directed SMPs too */
	Handler of_port;
	size_t (*whole)(const Route *route, Packet *packet, size_t size);
} handlers[] = {
	{ CLASS_LID_SMP, ATTR_PORT_INFO,          port_info },
	{ CLASS_LID_SMP, ATTR_PORT_INFO_EXTENDED, port_info_extended },
	{ CLASS_LID_SMP, ATTR_VENDOR_PORT_INFO,   vendor_port_info },
	{ CLASS_LID_SMP, ATTR_SWITCH_INFO,        .whole = answer_switch_info },
	{ CLASS_LID_SMP, ATTR_SM_INFO,            .whole = answer_sm_info },
	{ CLASS_LID_SMP, ATTR_GENERAL_INFO,       .whole = vendor_smp_info },
	{ CLASS_LID_SMP, ATTR_ADAPTIVE,           .whole = vendor_mode_off },
	{ CLASS_LID_SMP, ATTR_PRIVATE_TABLES,     .whole = vendor_mode_off },
	{ CLASS_SA,      ATTR_NODE_RECORD,        .whole = administrator_nodes },
	{ CLASS_VENDOR,  ATTR_VENDOR_INFO,        .whole = vendor_info },
	{ CLASS_VENDOR,  ATTR_REGISTER,           .whole = vendor_register },
};
/* clang-format on */

/* Replaces the request with its reply, and returns the reply's size or 0. */
size_t agent_answer(const Route *route, Packet *packet, size_t size, bool ignore_set)
{
	unsigned class = is_smp(packet) ? CLASS_LID_SMP : packet->mad.class;

	if (route->to && is_smp(packet) && violates_key(route, packet))
		return 0;
	if (ignore_set && packet->mad.method == METHOD_SET)
		packet->mad.method = METHOD_GET;
	for (size_t i = 0; route->to && i < G_N_ELEMENTS(handlers); i++)
		if (handlers[i].class == class &&
		    handlers[i].attribute == GET(packet->mad.attribute))
			return handlers[i].whole ?
				       handlers[i].whole(route, packet, size) :
				       answer_for_port(route, packet, handlers[i].of_port);
	return forward(route, packet, size);
}
