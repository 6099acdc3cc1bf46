/* Lays the fabric out in arrays, and grows the tree of routes to one LID. */
#include <libdiag/routing/private.h>

gboolean diag_port_is_host(const DiagPort *port)
{
	return port->peer && port->node->type != DIAG_NODE_SWITCH &&
	       !diag_node_is_aggregation(port->node);
}

static guint count_sure_entries(const DiagNode *node, const DiagTable *table)
{
	guint count = diag_table_is_whole(table) ? table->size : 0;

	if (diag_port_has(node->ports[0], DIAG_FIELD_LINEAR_FDB_TOP))
		count = MIN(count, diag_node_get(node, DIAG_FIELD_LINEAR_FDB_TOP) + 1);
	return diag_switch_has_private_tables(node) ? 0 : count;
}

static void add_switches(DiagNetwork *network, const DiagFabric *fabric)
{
	GArray *switches = g_array_new(FALSE, FALSE, sizeof(DiagSwitch));

	network->switch_of = g_new(guint, fabric->nodes->len);
	DIAG_FOR_EACH_NODE(node, fabric) {
		DiagSwitch added = { node, .first_channel = network->n_channels,
				     .n_channels = node->n_slots };
		const DiagTable *table;

		network->switch_of[node->index] = DIAG_NOWHERE;
		if (node->type != DIAG_NODE_SWITCH)
			continue;
		table = diag_port_table(node->ports[0], DIAG_TABLE_FORWARDING);
		added.entries = table ? table->data : NULL;
		added.n_sure = table ? count_sure_entries(node, table) : 0;
		network->n_channels += added.n_channels;
		network->switch_of[node->index] = switches->len;
		g_array_append_val(switches, added);
	}
	network->n_switches = switches->len;
	network->switches = (DiagSwitch *)g_array_free(switches, FALSE);
	for (guint i = 0; i < network->n_switches; i++)
		network->switches[i].hosts = g_ptr_array_new();
}

static void add_channels(DiagNetwork *network, const DiagSwitch *owner)
{
	for (guint number = 0; number < owner->n_channels; number++) {
		DiagChannelInfo *channel = &network->channels[owner->first_channel + number];

		*channel =
			(DiagChannelInfo){ owner->node->ports[number],
					   diag_exit_outcome(owner->node, number), DIAG_NOWHERE };
		if (channel->outcome == DIAG_PATH_ARRIVES)
			channel->far = network->switch_of[channel->port->peer->node->index];
		network->trunk_ends[owner->first_channel + number] = MIN(channel->far, G_MAXUINT16);
	}
}

static gboolean repeats_plane(const DiagNetwork *network, const DiagPort *port)
{
	const GArray *known = network->destinations;
	const DiagDestination *last =
		known->len ? &g_array_index(known, DiagDestination, known->len - 1) : NULL;

	return last && diag_is_destination(port, last);
}

static void add_host(DiagNetwork *network, DiagPort *port)
{
	DiagDestination destination = { diag_port_get(port, DIAG_FIELD_LID), port };
	guint home = network->switch_of[port->peer->node->index];

	if (!diag_port_is_inactive(port) && !diag_port_has(port, DIAG_FIELD_LID)) {
		network->n_unaddressed++;
		return;
	}
	if (!diag_lid_is_assigned(destination.lid) || diag_port_is_inactive(port)) {
		g_ptr_array_add(network->inactive, port);
		return;
	}
	g_ptr_array_add(network->hosts, port);
	if (home != DIAG_NOWHERE) {
		g_ptr_array_add(network->switches[home].hosts, port);
		network->switches[home].n_hosts++;
	}
	if (repeats_plane(network, port))
		return;
	for (; diag_port_owns_lid(port, destination.lid); destination.lid++)
		g_array_append_val(network->destinations, destination);
}

static void add_hosts(DiagNetwork *network, const DiagFabric *fabric, const DiagRouteScope *scope)
{
	g_autoptr(GPtrArray) ports = scope && scope->hosts ?
					     g_ptr_array_ref(scope->hosts->adapter_ports) :
					     diag_fabric_infiniband_ports(fabric);

	for (guint i = 0; i < ports->len; i++)
		if (diag_port_is_host(ports->pdata[i]) &&
		    !(scope && scope->without_shared_lids && diag_port_lid_rival(ports->pdata[i])))
			add_host(network, ports->pdata[i]);
}

/* In this order each switch's table is read from start to end, which suits the cache. */
static int by_lid(gconstpointer a, gconstpointer b)
{
	return (int)((const DiagDestination *)a)->lid - (int)((const DiagDestination *)b)->lid;
}

DiagNetwork *diag_network_new(const DiagFabric *fabric, const DiagRouteScope *scope)
{
	DiagNetwork *network = g_new0(DiagNetwork, 1);

	add_switches(network, fabric);
	network->channels = g_new(DiagChannelInfo, network->n_channels);
	network->trunk_ends = g_new(guint16, network->n_channels);
	network->block_entries = g_malloc0_n(network->n_switches, DIAG_LIDS_IN_BLOCK);
	network->block = DIAG_NOWHERE;
	for (guint i = 0; i < network->n_switches; i++)
		add_channels(network, &network->switches[i]);
	network->hosts = g_ptr_array_new();
	network->inactive = g_ptr_array_new();
	network->destinations = g_array_new(FALSE, FALSE, sizeof(DiagDestination));
	add_hosts(network, fabric, scope);
	g_array_sort(network->destinations, by_lid);
	network->order = g_new(guint, network->n_switches);
	network->trail = g_new(guint, network->n_switches);
	return network;
}

void diag_network_free(DiagNetwork *network)
{
	for (guint i = 0; i < network->n_switches; i++)
		g_ptr_array_unref(network->switches[i].hosts);
	g_free(network->switches);
	g_free(network->channels);
	g_free(network->trunk_ends);
	g_free(network->block_entries);
	g_free(network->switch_of);
	g_ptr_array_unref(network->hosts);
	g_ptr_array_unref(network->inactive);
	g_array_unref(network->destinations);
	g_free(network->order);
	g_free(network->trail);
	g_free(network);
}

DiagAdaptive diag_network_adaptive(const DiagNetwork *network)
{
	DiagAdaptive adaptive = DIAG_ADAPTIVE_OFF;

	for (guint i = 0; i < network->n_switches; i++)
		adaptive = MAX(adaptive, diag_switch_adaptive(network->switches[i].node));
	return adaptive;
}

static void load_block(DiagNetwork *network, guint block)
{
	guint first = block * DIAG_LIDS_IN_BLOCK;

	for (guint i = 0; i < network->n_switches; i++) {
		const DiagSwitch *at = &network->switches[i];

		for (guint lid = first; lid < MIN(first + DIAG_LIDS_IN_BLOCK, at->n_sure); lid++)
			network->block_entries[(lid - first) * network->n_switches + i] =
				at->entries[lid];
	}
	network->block = block;
}

/* What the switch does with the LID. Sets its channel and its successor, if it has them. */
static DiagPathOutcome look_up(const DiagNetwork *network, DiagSwitch *at,
			       const DiagDestination *destination)
{
	guint lid = destination->lid;
	guint place = lid % DIAG_LIDS_IN_BLOCK * network->n_switches + (at - network->switches);
	guint entry =
		lid < at->n_sure ? network->block_entries[place] : diag_switch_entry(at->node, lid);
	const DiagChannelInfo *channel;

	at->channel = at->next = DIAG_NOWHERE;
	if (entry >= DIAG_ENTRY_NONE)
		return entry == DIAG_ENTRY_NONE ? DIAG_PATH_NO_ROUTE : DIAG_PATH_UNKNOWN;
	if (!entry)
		return at->node == destination->port->node ? DIAG_PATH_ARRIVES :
							     DIAG_PATH_WRONG_NODE;
	if (entry >= at->n_channels)
		return diag_exit_outcome(at->node, entry);
	at->channel = at->first_channel + entry;
	if (network->trunk_ends[at->channel] != G_MAXUINT16) {
		at->next = network->trunk_ends[at->channel];
		return DIAG_PATH_ARRIVES;
	}
	channel = &network->channels[at->channel];
	at->next = channel->far;
	if (channel->outcome != DIAG_PATH_ARRIVES || at->next != DIAG_NOWHERE ||
	    diag_is_destination(channel->port->peer, destination))
		return channel->outcome;
	return channel->port->peer->node->type ? DIAG_PATH_WRONG_NODE : DIAG_PATH_UNKNOWN;
}

/* The last switch of a trail that meets itself is taken for the end of the route. */
static void close_circle(DiagSwitch *switches, guint last)
{
	DiagSwitch *end = &switches[last];

	end->outcome = DIAG_PATH_LOOP;
	for (guint at = end->next; at != last; at = switches[at].next)
		end->blamed = MIN(end->blamed, at);
}

static void settle_trail(DiagNetwork *network, guint length)
{
	while (length--) {
		guint index = network->trail[length];
		DiagSwitch *at = &network->switches[index];
		const DiagSwitch *next =
			at->next == DIAG_NOWHERE ? NULL : &network->switches[at->next];

		at->blamed = index;
		at->cables = at->channel != DIAG_NOWHERE;
		if (next && next->settled) {
			at->outcome = next->outcome;
			at->blamed = next->blamed;
			at->cables += next->cables;
		} else if (next) {
			close_circle(network->switches, index);
		}
		at->settled = TRUE;
		network->order[network->n_ordered++] = index;
	}
}

static void leave_out_destination(DiagNetwork *network, const DiagDestination *destination)
{
	DIAG_FOR_EACH_PORT(port, destination->port->node) {
		guint home =
			port->peer ? network->switch_of[port->peer->node->index] : DIAG_NOWHERE;

		if (home != DIAG_NOWHERE && diag_is_destination(port, destination))
			network->switches[home].n_senders -=
				g_ptr_array_find(network->switches[home].hosts, port, NULL);
	}
}

void diag_network_grow_tree(DiagNetwork *network, const DiagDestination *destination, gboolean all)
{
	if (network->block != destination->lid / DIAG_LIDS_IN_BLOCK)
		load_block(network, destination->lid / DIAG_LIDS_IN_BLOCK);
	network->tree++;
	network->n_ordered = 0;
	for (guint start = 0; start < network->n_switches; start++) {
		guint index = start, length = 0;

		if (!all && !network->switches[start].n_hosts)
			continue;
		while (index != DIAG_NOWHERE && network->switches[index].tree != network->tree) {
			DiagSwitch *at = &network->switches[index];

			at->tree = network->tree;
			at->settled = FALSE;
			at->flow = 0;
			at->n_senders = at->n_hosts;
			at->outcome = look_up(network, at, destination);
			network->trail[length++] = index;
			index = at->next;
		}
		settle_trail(network, length);
	}
	leave_out_destination(network, destination);
}
