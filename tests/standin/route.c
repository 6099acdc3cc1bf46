/* Where a request arrives, and whether the links on its way are up. */
#include "model.h"

static GHashTable *port_of_lid;

static Packet make_get(unsigned lid, unsigned attribute, unsigned modifier)
{
	Packet packet = { .mad = { .base_version = 1,
				   .class = CLASS_LID_SMP,
				   .class_version = 1,
				   .method = METHOD_GET } };

	PUT(packet.lid, lid);
	PUT(packet.mad.attribute, attribute);
	PUT(packet.mad.modifier, modifier);
	return packet;
}

static bool ask_sim(Packet *packet)
{
	return sim_exchange(packet, sizeof(*packet)) && !(GET(packet->mad.status) & 0x7fff);
}

typedef enum {
	ANY_CABLE,
	LINKS_FOR_SMPS,
	LINKS_FOR_GMPS
} Links;

/* Searches breadth first. For each end port reached, gives the port that leads to it. */
static Port **search(Port *from, Links links)
{
	Port **via = g_new0(Port *, fabric.header->n_ports);
	GQueue reached = G_QUEUE_INIT;

	for (Port *at = from; at; at = g_queue_pop_head(&reached)) {
		Port *last = at->number ? at : at + port_node(at)->n_ports;

		for (Port *out = at; out <= last; out++) {
			Port *next = out->peer ? end_port(port_peer(out)) : from;

			if (next == from || via[next - fabric.ports] ||
			    (links != ANY_CABLE && !link_carries(out, links == LINKS_FOR_SMPS)))
				continue;
			via[next - fabric.ports] = out;
			if (!next->number)
				g_queue_push_tail(&reached, next);
		}
	}
	return via;
}

/* Lists the links from the search's start to a port, last first. */
static bool follow_back(Port **via, const Port *from, Port *to, Route *route)
{
	route->n_links = 0;
	for (to = end_port(to); to != from; to = end_port(via[to - fabric.ports])) {
		if (!via[to - fabric.ports] || route->n_links == MAX_HOPS)
			return false;
		route->links[route->n_links++] = via[to - fabric.ports];
	}
	return true;
}

/* Readdresses an SMP to a directed route from ibsim's client, whose links are all up to ibsim. */
void route_tunnel(Packet *packet, const Port *to)
{
	static Port **via;
	Route route = { 0 };

	if (to != fabric_host()) {
		via = via ?: search(fabric_host(), ANY_CABLE);
		if (!follow_back(via, fabric_host(), (Port *)to, &route))
			die("no cables lead to %s", port_node(to)->id);
	}
	packet->mad.class = CLASS_DR_SMP;
	packet->mad.hop_pointer = 0;
	packet->mad.hops = route.n_links;
	PUT(packet->lid, PERMISSIVE_LID);
	PUT(packet->mad.dr_slid, PERMISSIVE_LID);
	PUT(packet->mad.dr_dlid, PERMISSIVE_LID);
	for (unsigned hop = 1; hop <= route.n_links; hop++)
		packet->mad.path[hop] = route.links[route.n_links - hop]->number;
}

/* A Get of the stand-in's own, which the program and the statistics never see. */
bool route_probe(const Port *to, unsigned attribute, unsigned modifier, uint8_t *data)
{
	Packet packet = make_get(0, attribute, modifier);

	route_tunnel(&packet, to);
	if (!ask_sim(&packet))
		return false;
	memcpy(data, packet.mad.data, SMP_SIZE);
	return true;
}

static Port *ask_for_lid(unsigned lid)
{
	Packet packet = make_get(lid, ATTR_NODE_INFO, 0);
	uint64_t guid;

	if (!ask_sim(&packet))
		return NULL;
	guid = get_be(packet.mad.data + 12, 8);
	for (const Node *node = fabric.nodes; node < fabric.nodes + fabric.header->n_nodes; node++)
		if (node->guid == guid)
			return node_port(node, packet.mad.data[36]);
	return NULL;
}

static Port *find_lid(unsigned lid)
{
	Port *port;

	port_of_lid = port_of_lid ?: g_hash_table_new(NULL, NULL);
	port = g_hash_table_lookup(port_of_lid, GUINT_TO_POINTER(lid)) ?: ask_for_lid(lid);
	g_hash_table_insert(port_of_lid, GUINT_TO_POINTER(lid), port);
	return port;
}

void route_forget_lids(void)
{
	g_clear_pointer(&port_of_lid, g_hash_table_unref);
}

bool route_is_up(const Route *route, bool smp)
{
	for (unsigned i = 0; i < route->n_links; i++)
		if (!link_carries(route->links[i], smp))
			return false;
	return true;
}

/* The way that the switches' forwarding tables give. */
static bool follow_tables(Port *from, unsigned lid, Route *route)
{
	for (Port *at = from; at != end_port(route->to); at = end_port(port_peer(at))) {
		uint8_t table[SMP_SIZE];

		if (!at->number && route_probe(at, ATTR_FORWARDING_TABLE, lid / SMP_SIZE, table))
			at = node_port(port_node(at), table[lid % SMP_SIZE]);
		if (!at || !at->peer || route->n_links == MAX_HOPS)
			return false;
		route->links[route->n_links++] = at;
	}
	return true;
}

static void route_by_lid(Port *from, const Packet *request, Route *route)
{
	bool smp = is_smp(request);
	g_autofree Port **via = NULL;

	route->to = find_lid(GET(request->lid));
	if (!route->to) {
		/* A GMP is left to ibsim, so that a node deaf to SMPs can still answer it. */
		route->blocked = smp;
		return;
	}
	/* The way matters only if a link may be down, or a Set may take one down. */
	if (!fabric.header->disturbed && !(smp && request->mad.method == METHOD_SET))
		return;
	if (follow_tables(from, GET(request->lid), route) && route_is_up(route, smp))
		return;
	/* A subnet manager would have routed round it. */
	if (link_sm_present())
		via = search(from, smp ? LINKS_FOR_SMPS : LINKS_FOR_GMPS);
	route->blocked = !via || !follow_back(via, from, route->to, route);
}

static void route_directed(const Packet *request, Route *route)
{
	for (unsigned hop = 1; hop <= request->mad.hops && !route->blocked; hop++) {
		const Node *node = port_node(route->to);
		bool forwards = node->is_switch || (hop == 1 && !is_lid_routed(request));
		Port *out = forwards ? node_port(node, request->mad.path[hop]) : NULL;

		route->to = out ? port_peer(out) : NULL;
		route->blocked = !route->to || !link_carries(out, true);
		route->links[route->n_links++] = out;
		if (route->blocked && hop < request->mad.hops)
			route->to = NULL;
	}
}

Route route_find(Port *from, const Packet *request)
{
	Route route = { .to = from };

	if (!agent_enabled())
		return (Route){ 0 };
	fabric_lock();
	if (is_lid_routed(request))
		route_by_lid(from, request, &route);
	if (request->mad.class == CLASS_DR_SMP) {
		route.tunnelled = is_lid_routed(request) || from != fabric_host();
		route_directed(request, &route);
	}
	fabric_unlock();
	return route;
}
