/*
 * Credit loops on virtual lanes. A pair has a service level (SL), and each switch maps that to a
 * lane by the ports that the packet enters and leaves by.
 */
#include <libdiag/routing/partitions.h>
#include <libdiag/routing/private.h>

enum {
	N_LANES = 16
};

typedef struct {
	DiagNetwork *network;
	DiagWaits *waits;
	gboolean known;
	DiagTableKind wanted; /* the table whose unknown blocks are listed, or DIAG_N_TABLES */
	GArray *lacking;
	GHashTable *turns; /* those in `lacking`; many pairs take the same turn */
} Lanes;

static gboolean is_new_turn(const Lanes *lanes, const DiagPort *exit, guint entry)
{
	guint channel = lanes->network->switches[lanes->network->switch_of[exit->node->index]]
				.first_channel +
			exit->number;

	return g_hash_table_add(lanes->turns, GUINT_TO_POINTER(channel << 8 | entry));
}

static const guint8 *need(Lanes *lanes, DiagPort *port, DiagTableKind kind, guint block)
{
	const guint8 *bytes = diag_table_at(diag_port_table(port, kind),
					    block * diag_table_row(kind)->block_size);

	lanes->known &= bytes != NULL;
	if (!bytes && kind == lanes->wanted &&
	    (kind == DIAG_TABLE_LEVELS || is_new_turn(lanes, port, block)))
		g_array_append_vals(lanes->lacking, &(DiagBlock){ port, block }, 1);
	return bytes;
}

static void walk_pair(Lanes *lanes, const DiagSwitch *at, const DiagPort *entered, guint level)
{
	guint last = DIAG_NOWHERE, last_lane = 0;

	for (; at->next != DIAG_NOWHERE; at = &lanes->network->switches[at->next]) {
		DiagPort *exit = lanes->network->channels[at->channel].port;
		const guint8 *map = need(lanes, exit, DIAG_TABLE_LANES, entered->number);
		guint lane = map ? diag_bits_get(map, 4 * level, 4) : 0;

		if (map && last != DIAG_NOWHERE)
			diag_waits_add(lanes->waits, last, last_lane, at->channel, lane);
		last = map ? at->channel : DIAG_NOWHERE;
		last_lane = lane;
		entered = exit->peer;
	}
}

/* The subnet administrator has no path for two ports that share no partition, and they need none.
 */
static gboolean may_talk(const DiagPort *a, const DiagPort *b)
{
	g_autoptr(GArray) shared = diag_pkeys_shared(a, b);

	return !shared || shared->len;
}

static gboolean minds_unknown_levels(const Lanes *lanes)
{
	return lanes->known || lanes->wanted == DIAG_TABLE_LEVELS;
}

static void walk_from(Lanes *lanes, const DiagSwitch *at, const DiagDestination *destination)
{
	for (guint i = 0; i < at->hosts->len; i++) {
		DiagPort *host = at->hosts->pdata[i];
		const DiagTable *levels = diag_port_table(host, DIAG_TABLE_LEVELS);
		const guint8 *level = diag_table_at(levels, destination->lid);

		if (level)
			walk_pair(lanes, at, host->peer, *level % N_LANES);
		else if (minds_unknown_levels(lanes) && may_talk(host, destination->port))
			need(lanes, host, DIAG_TABLE_LEVELS, destination->lid);
	}
}

static void walk_all(Lanes *lanes)
{
	DiagNetwork *network = lanes->network;
	g_autofree guint8 *has_levels = g_new0(guint8, network->n_switches);

	for (guint i = 0; i < network->n_switches; i++)
		for (guint n = 0; n < network->switches[i].hosts->len; n++)
			has_levels[i] |= diag_port_table(network->switches[i].hosts->pdata[n],
							 DIAG_TABLE_LEVELS) != NULL;
	for (guint n = 0; n < network->destinations->len; n++) {
		const DiagDestination *destination =
			&g_array_index(network->destinations, DiagDestination, n);

		diag_network_grow_tree(network, destination, FALSE);
		for (guint i = 0; i < network->n_ordered; i++) {
			const DiagSwitch *at = &network->switches[network->order[i]];

			/* It takes two trunks, and the last cable, for one to wait for another. */
			if (at->outcome == DIAG_PATH_ARRIVES && at->cables > 2 &&
			    (has_levels[network->order[i]] || minds_unknown_levels(lanes)))
				walk_from(lanes, at, destination);
		}
	}
}

DiagLaneVerdict diag_lanes_check(const DiagFabric *fabric, const DiagRouteScope *scope)
{
	g_autoptr(DiagNetwork) network = diag_network_new(fabric, scope);
	g_autoptr(DiagWaits) waits = diag_waits_new(network, N_LANES);
	Lanes lanes = { network, waits, TRUE, DIAG_N_TABLES };

	walk_all(&lanes);
	return (DiagLaneVerdict){ diag_waits_find_cycle(waits), lanes.known };
}

GArray *diag_lanes_lacking(const DiagFabric *fabric, DiagTableKind kind)
{
	g_autoptr(DiagNetwork) network = diag_network_new(fabric, NULL);
	g_autoptr(DiagWaits) waits = diag_waits_new(network, N_LANES);
	g_autoptr(GHashTable) turns = g_hash_table_new(NULL, NULL);
	Lanes lanes = { network, waits, TRUE, kind, g_array_new(FALSE, FALSE, sizeof(DiagBlock)),
			turns };

	walk_all(&lanes);
	return lanes.lacking;
}

/* A path from some host that leaves by `first` and then by `second`; or NULL. */
static DiagPath *find_witness(DiagNetwork *network, const DiagDestination *destination,
			      const DiagPort *first, const DiagPort *second)
{
	if (diag_switch_entry(first->node, destination->lid) != first->number ||
	    diag_switch_entry(second->node, destination->lid) != second->number)
		return NULL;
	diag_network_grow_tree(network, destination, FALSE);
	for (guint i = 0; i < network->n_ordered; i++) {
		DiagSwitch *at = &network->switches[network->order[i]];

		if (at->outcome != DIAG_PATH_ARRIVES || at->next == DIAG_NOWHERE)
			continue;
		at->flow = at->node == first->node || network->switches[at->next].flow;
		if (at->flow && at->hosts->len)
			return diag_path_new(at->hosts->pdata[0], destination->port,
					     destination->lid);
	}
	return NULL;
}

GPtrArray *diag_cycle_witnesses(const GPtrArray *cycle)
{
	g_autoptr(DiagNetwork) network =
		diag_network_new(((DiagPort *)cycle->pdata[0])->node->fabric, NULL);
	GPtrArray *paths = g_ptr_array_new_with_free_func((GDestroyNotify)diag_path_free);

	for (guint i = 0; i < cycle->len; i++) {
		DiagPath *path = NULL;

		for (guint n = 0; !path && n < network->destinations->len; n++)
			path = find_witness(
				network, &g_array_index(network->destinations, DiagDestination, n),
				cycle->pdata[i], cycle->pdata[(i + 1) % cycle->len]);
		if (path)
			g_ptr_array_add(paths, path);
	}
	return paths;
}
