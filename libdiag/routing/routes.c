/* Checks the routes between all host ports, one destination at a time. */
#include <libdiag/routing/managers.h>
#include <libdiag/routing/private.h>

enum {
	N_OUTCOMES = DIAG_PATH_UNKNOWN + 1
};

typedef struct {
	DiagNetwork *network;
	DiagRoutes *routes;
	DiagWaits *waits;
	DiagUse *uses;		 /* by channel */
	DiagRouteFault **faults; /* by switch and outcome */
} Check;

static void free_fault(gpointer data)
{
	DiagRouteFault *fault = data;

	g_array_unref(fault->lids);
	diag_path_free(fault->example);
	g_free(fault);
}

/* A host on the switch other than the destination, or else the switch itself. */
static DiagPort *sender_on(const DiagSwitch *at, const DiagDestination *destination)
{
	for (guint i = 0; i < at->hosts->len; i++)
		if (!diag_is_destination(at->hosts->pdata[i], destination))
			return at->hosts->pdata[i];
	return at->node->ports[0];
}

/* Keeps the LIDs sorted. All but the subnet manager's come in rising order anyway. */
static void add_lid(GArray *lids, guint lid)
{
	guint place = lids->len;

	while (place && g_array_index(lids, guint, place - 1) > lid)
		place--;
	if (!place || g_array_index(lids, guint, place - 1) != lid)
		g_array_insert_val(lids, place, lid);
}

/* Notes that the route from this switch ends badly. */
static DiagRouteFault *blame(Check *check, const DiagSwitch *at, const DiagDestination *destination)
{
	DiagRouteFault **fault = &check->faults[at->blamed * N_OUTCOMES + at->outcome];

	if (!*fault) {
		*fault = g_new0(DiagRouteFault, 1);
		(*fault)->node = check->network->switches[at->blamed].node;
		(*fault)->outcome = at->outcome;
		(*fault)->lids = g_array_new(FALSE, FALSE, sizeof(guint));
		(*fault)->example = diag_path_new(sender_on(at, destination), destination->port,
						  destination->lid);
	}
	add_lid((*fault)->lids, destination->lid);
	return *fault;
}

static void count_pairs(DiagRoutes *routes, DiagPathOutcome outcome, guint cables, guint count)
{
	routes->pairs += count;
	if (outcome == DIAG_PATH_UNKNOWN) {
		routes->unknown += count;
	} else if (outcome != DIAG_PATH_ARRIVES) {
		routes->failed += count;
	} else {
		if (cables >= routes->by_cables->len)
			g_array_set_size(routes->by_cables, cables + 1);
		g_array_index(routes->by_cables, guint64, cables) += count;
	}
}

/* Passes the paths that go through a switch on to the next. */
static void pass_on(Check *check, const DiagSwitch *at)
{
	DiagSwitch *next = &check->network->switches[at->next];
	DiagUse *use = &check->uses[at->channel];
	guint turn = next->channel - next->first_channel - 1;
	guint64 bit = turn < 64 ? G_GUINT64_CONSTANT(1) << turn : 0;

	next->flow += at->flow;
	use->paths += at->flow;
	use->lids += use->lids <= DIAG_MAX_LID;
	if (next->next == DIAG_NOWHERE || use->turns & bit)
		return;
	use->turns |= bit;
	diag_waits_add(check->waits, at->channel, 0, next->channel, 0);
}

static void check_destination(Check *check, const DiagDestination *destination)
{
	DiagNetwork *network = check->network;

	diag_network_grow_tree(network, destination, FALSE);
	for (guint i = network->n_ordered; i-- > 0;) {
		DiagSwitch *at = &network->switches[network->order[i]];
		guint senders = at->n_senders;

		at->flow += senders;
		if (senders)
			count_pairs(check->routes, at->outcome, at->cables + 1, senders);
		if (senders && at->outcome != DIAG_PATH_ARRIVES)
			blame(check, at, destination)->pairs += senders;
		else if (at->flow && at->outcome == DIAG_PATH_ARRIVES && at->next != DIAG_NOWHERE)
			pass_on(check, at);
	}
}

/* An adapter that is cabled to another reaches only that one. */
static void check_unswitched(Check *check)
{
	const DiagNetwork *network = check->network;

	for (guint i = 0; i < network->hosts->len; i++) {
		const DiagPort *port = network->hosts->pdata[i];

		if (diag_port_is_external(port->peer))
			continue;
		for (guint n = 0; n < network->destinations->len; n++) {
			const DiagDestination *to =
				&g_array_index(network->destinations, DiagDestination, n);

			if (!diag_is_destination(port, to))
				count_pairs(check->routes,
					    diag_is_destination(port->peer, to) ?
						    DIAG_PATH_ARRIVES :
						    DIAG_PATH_WRONG_NODE,
					    1, 1);
		}
	}
}

/* Up-down and fat-tree routing leave pairs of switches unrouted, so only hosts must reach one. */
static void check_manager(Check *check, DiagPort *manager, gboolean from_switches)
{
	DiagDestination destination = { diag_port_get(manager, DIAG_FIELD_LID), manager };
	DiagNetwork *network = check->network;

	if (!diag_lid_is_assigned(destination.lid) || diag_port_is_inactive(manager) ||
	    diag_port_lid_rival(manager))
		return;
	from_switches &= manager->number != 0;
	diag_network_grow_tree(network, &destination, from_switches);
	for (guint i = 0; i < network->n_ordered; i++) {
		const DiagSwitch *at = &network->switches[network->order[i]];
		gboolean sends =
			at->hosts->len ||
			diag_lid_is_assigned(diag_port_get(at->node->ports[0], DIAG_FIELD_LID));

		if (sends && at->outcome != DIAG_PATH_ARRIVES)
			blame(check, at, &destination)->hides_manager = TRUE;
	}
}

static int busiest_first(gconstpointer a, gconstpointer b)
{
	const DiagTrunkLoad *x = a, *y = b;

	return (x->paths < y->paths) - (x->paths > y->paths);
}

static void sum_up(const Check *check)
{
	const DiagNetwork *network = check->network;
	DiagRoutes *routes = check->routes;

	for (guint i = 0; i < network->n_channels; i++) {
		DiagTrunkLoad load = { network->channels[i].port, check->uses[i].paths };

		if (network->channels[i].far != DIAG_NOWHERE)
			g_array_append_val(routes->trunks, load);
	}
	g_array_sort(routes->trunks, busiest_first);
	for (guint i = 0; i < network->n_switches * N_OUTCOMES; i++)
		if (check->faults[i])
			g_ptr_array_add(routes->faults, check->faults[i]);
	routes->n_hosts = network->hosts->len;
	routes->n_unaddressed = network->n_unaddressed;
	routes->inactive = g_ptr_array_ref(network->inactive);
	routes->adaptive = diag_network_adaptive(network);
	routes->imbalances = diag_find_imbalances(network, check->uses);
	routes->cycle = diag_waits_find_cycle(check->waits);
}

DiagRoutes *diag_routes_check(const DiagFabric *fabric, const DiagRouteScope *scope)
{
	g_autoptr(DiagNetwork) network = diag_network_new(fabric, scope);
	g_autoptr(DiagWaits) waits = diag_waits_new(network, 1);
	g_autofree DiagUse *uses = g_new0(DiagUse, network->n_channels);
	g_autofree DiagRouteFault **faults =
		g_new0(DiagRouteFault *, (gsize)network->n_switches * N_OUTCOMES);
	Check check = { network, g_new0(DiagRoutes, 1), waits, uses, faults };
	DiagPort *manager = diag_fabric_master(fabric);

	check.routes->by_cables = g_array_new(FALSE, TRUE, sizeof(guint64));
	check.routes->trunks = g_array_new(FALSE, FALSE, sizeof(DiagTrunkLoad));
	check.routes->faults = g_ptr_array_new_with_free_func(free_fault);
	for (guint i = 0; i < network->destinations->len; i++)
		check_destination(&check,
				  &g_array_index(network->destinations, DiagDestination, i));
	check_unswitched(&check);
	if (manager)
		check_manager(&check, manager, !scope || !scope->hosts);
	sum_up(&check);
	return check.routes;
}

void diag_routes_free(DiagRoutes *routes)
{
	if (!routes)
		return;
	g_ptr_array_unref(routes->inactive);
	g_array_unref(routes->by_cables);
	g_array_unref(routes->trunks);
	g_ptr_array_unref(routes->faults);
	g_array_unref(routes->imbalances);
	g_clear_pointer(&routes->cycle, g_ptr_array_unref);
	g_free(routes);
}

char *diag_route_fault_text(const DiagRouteFault *fault)
{
	g_autofree char *to = diag_port_label(fault->example->to);
	g_autofree char *pairs = diag_text_count(fault->pairs, "pair");
	g_autofree char *others = diag_text_count(fault->lids->len - 1, "other LID");
	GString *text = g_string_new(fault->example->cause);

	if (fault->outcome == DIAG_PATH_UNKNOWN) {
		g_string_append_printf(text, ", so %s could not be checked",
				       fault->pairs ? pairs : "the routes to the subnet manager");
		return g_string_free(text, FALSE);
	}
	g_string_append_printf(text, "; this breaks the routes%s%s to %s",
			       fault->pairs ? " of " : "", fault->pairs ? pairs : "", to);
	if (fault->lids->len > 1)
		g_string_append_printf(text, " and %s", others);
	if (fault->hides_manager)
		g_string_append(text, fault->lids->len > 1 ? ", among them the subnet manager's" :
							     ", the subnet manager");
	return g_string_free(text, FALSE);
}
