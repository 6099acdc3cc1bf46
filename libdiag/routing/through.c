/* Finds the pairs whose route takes one link. */
#include <libdiag/routing/private.h>

typedef struct {
	DiagNetwork *network;
	const DiagPort *port;
	DiagLinkUsers *users;
	GHashTable *sources, *destinations;
	guint8 *all_send; /* by switch: each of its hosts is among the sources already */
} Search;

static gboolean is_link(const Search *search, const DiagPort *port)
{
	return port && (port == search->port || port == search->port->peer);
}

static gboolean leaves_by_link(const Search *search, const DiagSwitch *at)
{
	return at->channel != DIAG_NOWHERE &&
	       is_link(search, search->network->channels[at->channel].port);
}

/* The successor of a switch in a circle may come later in the order, so those routes are walked. */
static gboolean takes_link(const Search *search, const DiagSwitch *at)
{
	const DiagNetwork *network = search->network;

	if (at->outcome != DIAG_PATH_LOOP)
		return leaves_by_link(search, at) ||
		       (at->next != DIAG_NOWHERE && network->switches[at->next].flow);
	for (guint steps = network->n_ordered; steps && !leaves_by_link(search, at); steps--)
		at = &network->switches[at->next];
	return leaves_by_link(search, at);
}

static void add_senders(Search *search, guint index, const DiagDestination *destination)
{
	const GPtrArray *hosts = search->network->switches[index].hosts;
	guint count = search->network->switches[index].n_senders;

	for (guint i = 0; !search->all_send[index] && i < hosts->len; i++)
		if (!diag_is_destination(hosts->pdata[i], destination))
			g_hash_table_add(search->sources, hosts->pdata[i]);
	search->all_send[index] |= count == hosts->len;
	search->users->pairs += count;
}

/* A host at either end of the link sends everything over it, whatever the switches then do. */
static void add_own_host(Search *search, DiagPort *host, const DiagDestination *destination)
{
	guint home = search->network->switch_of[host->peer->node->index];

	if (diag_is_destination(host, destination) ||
	    (home != DIAG_NOWHERE && search->network->switches[home].flow))
		return;
	g_hash_table_add(search->sources, host);
	search->users->pairs++;
}

static void search_destination(Search *search, const DiagDestination *destination,
			       const GPtrArray *own_hosts)
{
	DiagNetwork *network = search->network;
	guint64 before = search->users->pairs;

	diag_network_grow_tree(network, destination, FALSE);
	for (guint i = 0; i < network->n_ordered; i++) {
		guint index = network->order[i];
		DiagSwitch *at = &network->switches[index];

		at->flow = takes_link(search, at);
		if (at->flow)
			add_senders(search, index, destination);
		else if (at->outcome == DIAG_PATH_UNKNOWN)
			search->users->unknown += at->n_senders;
	}
	for (guint i = 0; i < own_hosts->len; i++)
		add_own_host(search, own_hosts->pdata[i], destination);
	if (search->users->pairs > before)
		g_hash_table_add(search->destinations, destination->port);
}

static GPtrArray *in_order(const GPtrArray *hosts, GHashTable *chosen)
{
	GPtrArray *ports = g_ptr_array_new();

	for (guint i = 0; i < hosts->len; i++)
		if (g_hash_table_contains(chosen, hosts->pdata[i]))
			g_ptr_array_add(ports, hosts->pdata[i]);
	return ports;
}

DiagLinkUsers *diag_link_users(const DiagPort *port, const DiagRouteScope *scope)
{
	g_autoptr(DiagNetwork) network = diag_network_new(port->node->fabric, scope);
	g_autoptr(GHashTable) sources = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) destinations = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) own_hosts = g_ptr_array_new();
	g_autofree guint8 *all_send = g_new0(guint8, network->n_switches);
	DiagLinkUsers *users = g_new0(DiagLinkUsers, 1);
	Search search = { network, port, users, sources, destinations, all_send };

	for (guint i = 0; i < network->hosts->len; i++)
		if (is_link(&search, network->hosts->pdata[i]))
			g_ptr_array_add(own_hosts, network->hosts->pdata[i]);
	for (guint i = 0; i < network->destinations->len; i++)
		search_destination(&search,
				   &g_array_index(network->destinations, DiagDestination, i),
				   own_hosts);
	users->sources = in_order(network->hosts, sources);
	users->destinations = in_order(network->hosts, destinations);
	users->adaptive = diag_network_adaptive(network);
	return users;
}

void diag_link_users_free(DiagLinkUsers *users)
{
	if (!users)
		return;
	g_ptr_array_unref(users->sources);
	g_ptr_array_unref(users->destinations);
	g_free(users);
}
