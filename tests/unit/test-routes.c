/*
 * Random fabrics with damaged tables: the check of all routes against a walk of each pair. The
 * walk works on the test's own arrays, and shares no code with the library.
 */
#include <libdiag/routing/routes.h>
#include <tests/unit/build.h>
#include <tests/unit/healthy.h>

enum {
	MAX_SWITCHES = 12,
	N_PORTS = 9,
	MAX_HOSTS = 40,
	N_LIDS = 200,
	N_CHANNELS = MAX_SWITCHES * N_PORTS,
	N_LANES = 2,
	N_VERTICES = N_CHANNELS * N_LANES,
	NONE = 255,
	UNREAD = 256
};

typedef struct {
	int far_switch, far_port, host; /* -1 where it is not that */
} Cable;

typedef struct {
	GRand *rand;
	DiagFabric *fabric;
	guint n_switches, n_hosts, lids_each;
	DiagNode *switches[MAX_SWITCHES];
	Cable cables[MAX_SWITCHES][N_PORTS];
	guint entries[MAX_SWITCHES][N_LIDS];
	guint8 lanes[N_CHANNELS][N_PORTS][N_LANES]; /* by the exit, the entry and the SL */
	struct {
		DiagPort *port;
		guint at, number, lid;
		guint8 levels[N_LIDS];
	} hosts[MAX_HOSTS];
} World;

typedef struct {
	guint64 outcomes[DIAG_PATH_UNKNOWN + 1], by_cables[MAX_SWITCHES + 2];
	guint64 loads[N_CHANNELS], crossings[N_CHANNELS];
	guint8 waits[N_VERTICES][N_VERTICES], lane_waits[N_VERTICES][N_VERTICES];
} Tally;

static guint pick(World *world, guint count)
{
	return g_rand_int_range(world->rand, 0, (int)count);
}

static guint free_port(World *world, guint at)
{
	for (guint number = 1; number < N_PORTS; number++)
		if (world->cables[at][number].far_switch < 0 && world->cables[at][number].host < 0)
			return number;
	return 0;
}

static void add_trunk(World *world, guint a, guint b)
{
	guint near = free_port(world, a), far = free_port(world, b);

	if (a == b || !near || !far)
		return;
	world->cables[a][near] = (Cable){ (int)b, (int)far, -1 };
	world->cables[b][far] = (Cable){ (int)a, (int)near, -1 };
	build_link(build_port(world->switches[a], near), build_port(world->switches[b], far),
		   "4xNDR");
}

static void add_host(World *world, guint at)
{
	guint number = free_port(world, at), index = world->n_hosts, lid = 32 + 4 * index;
	g_autofree char *name = g_strdup_printf("h%u", index);
	DiagPort *port;

	if (!number)
		return;
	port = build_adapter(world->fabric, 0x1000 + 16 * index, name, lid);
	diag_port_set(port, DIAG_FIELD_LMC, world->lids_each / 2);
	build_link(build_port(world->switches[at], number), port, "4xNDR");
	world->cables[at][number].host = (int)index;
	world->hosts[index].port = port;
	world->hosts[index].at = at;
	world->hosts[index].number = number;
	world->hosts[world->n_hosts++].lid = lid;
}

static void wire(World *world)
{
	world->n_switches = 1 + pick(world, MAX_SWITCHES);
	world->lids_each = 1 + pick(world, 2);
	memset(world->cables, 0xff, sizeof(world->cables));
	for (guint i = 0; i < world->n_switches; i++) {
		g_autofree char *name = g_strdup_printf("s%u", i);

		world->switches[i] = build_switch(world->fabric, 0x100 + 16 * i, name, 1 + i);
		if (i)
			add_trunk(world, i, i - 1 - pick(world, MIN(i, 2)));
	}
	for (guint count = pick(world, world->n_switches); count; count--)
		add_trunk(world, pick(world, world->n_switches), pick(world, world->n_switches));
	for (guint count = 2 + pick(world, MAX_HOSTS - 2); count; count--)
		add_host(world, pick(world, world->n_switches));
}

/* Shortest paths, with ties broken by chance. */
static void route_to(World *world, guint host, guint lid)
{
	guint queue[MAX_SWITCHES] = { world->hosts[host].at }, length = 1;

	world->entries[queue[0]][lid] = world->hosts[host].number;
	for (guint i = 0; i < length; i++) {
		for (guint n = 0, turn = pick(world, N_PORTS); n < N_PORTS; n++) {
			const Cable *cable = &world->cables[queue[i]][(n + turn) % N_PORTS];

			if (cable->far_switch >= 0 &&
			    world->entries[cable->far_switch][lid] == NONE) {
				world->entries[cable->far_switch][lid] = cable->far_port;
				queue[length++] = cable->far_switch;
			}
		}
	}
}

static void route(World *world)
{
	for (guint i = 0; i < world->n_switches * N_LIDS; i++)
		world->entries[i / N_LIDS][i % N_LIDS] = NONE;
	for (guint i = 0; i < world->n_hosts * world->lids_each; i++)
		route_to(world, i / world->lids_each,
			 world->hosts[i / world->lids_each].lid + i % world->lids_each);
	for (guint count = pick(world, 3) * pick(world, 30); count; count--)
		world->entries[pick(world, world->n_switches)]
			      [32 + 4 * pick(world, world->n_hosts)] =
			pick(world, 8) ? pick(world, N_PORTS + 2) : NONE;
}

static void store_entries(World *world, guint at)
{
	DiagTable *table =
		diag_port_size_table(world->switches[at]->ports[0], DIAG_TABLE_FORWARDING, N_LIDS);

	for (guint block = 0; block < table->n_blocks; block++)
		table->states[block] = pick(world, 40) ? DIAG_RECORD_READ : DIAG_RECORD_SILENT;
	for (guint lid = 0; lid < N_LIDS; lid++) {
		table->data[lid] = world->entries[at][lid];
		if (table->states[lid / 64] != DIAG_RECORD_READ)
			world->entries[at][lid] = UNREAD;
	}
}

static void store_lanes(World *world, guint at, guint number)
{
	DiagTable *table = diag_port_size_table(world->switches[at]->ports[number],
						DIAG_TABLE_LANES, 8 * N_PORTS);

	for (guint entry = 0; entry < N_PORTS; entry++) {
		guint8 *lanes = world->lanes[at * N_PORTS + number][entry];

		lanes[0] = !pick(world, 10);
		lanes[1] = !!pick(world, 10);
		diag_table_store(table, entry, DIAG_RECORD_READ,
				 (guint8[8]){ lanes[0] << 4 | lanes[1] });
	}
}

static void store(World *world)
{
	for (guint at = 0; at < world->n_switches; at++) {
		store_entries(world, at);
		for (guint number = 1; number < N_PORTS; number++)
			if (world->cables[at][number].far_switch >= 0)
				store_lanes(world, at, number);
	}
	for (guint i = 0; i < world->n_hosts; i++) {
		DiagTable *table =
			diag_port_size_table(world->hosts[i].port, DIAG_TABLE_LEVELS, N_LIDS);

		for (guint lid = 0; lid < N_LIDS; lid++) {
			world->hosts[i].levels[lid] = pick(world, N_LANES);
			diag_table_store(table, lid, DIAG_RECORD_READ,
					 &world->hosts[i].levels[lid]);
		}
	}
}

/* `taken` gets the channels that the packet leaves switches by. */
static DiagPathOutcome walk(const World *world, guint from, guint to, guint lid, guint *taken,
			    guint *length)
{
	guint at = world->hosts[from].at, seen = 0;

	for (*length = 0; !(seen >> at & 1);) {
		guint entry = world->entries[at][lid];
		Cable cable = entry < N_PORTS ? world->cables[at][entry] : (Cable){ -1, -1, -1 };

		if (entry >= NONE)
			return entry == NONE ? DIAG_PATH_NO_ROUTE : DIAG_PATH_UNKNOWN;
		if (cable.far_switch < 0 && cable.host < 0)
			return entry ? DIAG_PATH_DOWN_PORT : DIAG_PATH_WRONG_NODE;
		taken[(*length)++] = at * N_PORTS + entry;
		if (cable.host >= 0)
			return cable.host == (int)to ? DIAG_PATH_ARRIVES : DIAG_PATH_WRONG_NODE;
		seen |= 1U << at;
		at = cable.far_switch;
	}
	return DIAG_PATH_LOOP;
}

/* The two directions of a trunk count as the lower channel. */
static guint link_of(const World *world, guint channel)
{
	const Cable *cable = &world->cables[channel / N_PORTS][channel % N_PORTS];

	return cable->far_switch < 0 ?
		       channel :
		       MIN(channel, (guint)(cable->far_switch * N_PORTS + cable->far_port));
}

static void tally_arrival(const World *world, Tally *tally, guint from, guint lid,
			  const guint *taken, guint length)
{
	guint entry = world->hosts[from].number, last = 0;

	tally->by_cables[length + 1]++;
	for (guint i = 0; i + 1 < length; i++) {
		guint vertex = taken[i] * N_LANES +
			       world->lanes[taken[i]][entry][world->hosts[from].levels[lid]];

		tally->loads[taken[i]]++;
		if (i)
			tally->waits[taken[i - 1]][taken[i]] = tally->lane_waits[last][vertex] =
				TRUE;
		last = vertex;
		entry = world->cables[taken[i] / N_PORTS][taken[i] % N_PORTS].far_port;
	}
}

static void tally_pair(const World *world, Tally *tally, guint from, guint to, guint lid)
{
	g_autoptr(DiagPath) path =
		diag_path_new(world->hosts[from].port, world->hosts[to].port, lid);
	guint taken[MAX_SWITCHES], length;
	DiagPathOutcome outcome = walk(world, from, to, lid, taken, &length);
	guint8 crossed[N_CHANNELS] = { 0 };

	g_assert_cmpint(path->outcome, ==, outcome);
	g_assert_cmpuint(path->hops->len, ==, length + 1);
	tally->outcomes[outcome]++;
	crossed[world->hosts[from].at * N_PORTS + world->hosts[from].number] = TRUE;
	for (guint i = 0; i < length; i++)
		crossed[link_of(world, taken[i])] = TRUE;
	for (guint i = 0; i < N_CHANNELS; i++)
		tally->crossings[i] += crossed[i];
	if (outcome == DIAG_PATH_ARRIVES)
		tally_arrival(world, tally, from, lid, taken, length);
}

/* Takes away the vertices that wait for nothing, until none is left or none can go. */
static gboolean has_cycle(guint8 (*waits)[N_VERTICES])
{
	guint n_waited[N_VERTICES] = { 0 }, queue[N_VERTICES], length = 0;

	for (guint a = 0; a < N_VERTICES; a++) {
		for (guint b = 0; b < N_VERTICES; b++)
			n_waited[a] += waits[a][b];
		if (!n_waited[a])
			queue[length++] = a;
	}
	for (guint i = 0; i < length; i++)
		for (guint a = 0; a < N_VERTICES; a++)
			if (waits[a][queue[i]] && !--n_waited[a])
				queue[length++] = a;
	return length < N_VERTICES;
}

static guint channel_of(const DiagPort *port)
{
	return (port->node->guid - 0x100) / 16 * N_PORTS + port->number;
}

static void compare_counts(const DiagRoutes *routes, const Tally *tally)
{
	guint64 blamed[DIAG_PATH_UNKNOWN + 1] = { routes->pairs - routes->failed -
						  routes->unknown };

	for (guint i = 0; i < routes->faults->len; i++) {
		const DiagRouteFault *fault = routes->faults->pdata[i];

		blamed[fault->outcome] += fault->pairs;
		g_assert_cmpint(fault->example->outcome, ==, fault->outcome);
	}
	g_assert_cmpmem(blamed, sizeof(blamed), tally->outcomes, sizeof(blamed));
	for (guint i = 0; i < G_N_ELEMENTS(tally->by_cables); i++)
		g_assert_cmpuint(i < routes->by_cables->len ?
					 g_array_index(routes->by_cables, guint64, i) :
					 0,
				 ==, tally->by_cables[i]);
	for (guint i = 0; i < routes->trunks->len; i++) {
		const DiagTrunkLoad *load = &g_array_index(routes->trunks, DiagTrunkLoad, i);

		g_assert_cmpuint(load->paths, ==, tally->loads[channel_of(load->port)]);
	}
}

static void compare_cycles(const World *world, const GPtrArray *cycle, Tally *tally)
{
	DiagLaneVerdict lanes = diag_lanes_check(world->fabric, NULL);
	g_autoptr(GPtrArray) on_lanes = lanes.cycle;
	g_autoptr(GPtrArray) witnesses = cycle ? diag_cycle_witnesses(cycle) : NULL;

	g_assert_cmpint(cycle != NULL, ==, has_cycle(tally->waits));
	for (guint i = 0; cycle && i < cycle->len; i++) {
		const DiagPath *path = witnesses->pdata[i];
		guint hop;

		g_assert_true(tally->waits[channel_of(cycle->pdata[i])]
					  [channel_of(cycle->pdata[(i + 1) % cycle->len])]);
		g_assert_true(g_ptr_array_find(path->hops, cycle->pdata[i], &hop));
		g_assert_true(path->hops->pdata[hop + 1] == cycle->pdata[(i + 1) % cycle->len]);
	}
	g_assert_true(lanes.known);
	g_assert_cmpint(on_lanes != NULL, ==, has_cycle(tally->lane_waits));
}

static void compare_users(const World *world, const Tally *tally)
{
	for (guint at = 0; at < world->n_switches; at++) {
		DIAG_FOR_EACH_PORT(port, world->switches[at]) {
			g_autoptr(DiagLinkUsers) users =
				port->peer ? diag_link_users(port, NULL) : NULL;

			if (users)
				g_assert_cmpuint(
					users->pairs, ==,
					tally->crossings[link_of(world, channel_of(port))]);
		}
	}
}

/* Returns a bit for each outcome that it met, and above those one for a credit loop. */
static guint try_seed(guint seed)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
	g_autoptr(DiagFabric) fabric = diag_fabric_new();
	g_autofree World *world = g_new0(World, 1);
	g_autofree Tally *tally = g_new0(Tally, 1);
	g_autoptr(DiagRoutes) routes = NULL;
	guint met;

	world->rand = rand;
	world->fabric = fabric;
	fabric->swept = TRUE;
	wire(world);
	route(world);
	store(world);
	diag_fabric_finish(fabric, NULL);
	for (guint from = 0; from < world->n_hosts; from++)
		for (guint to = 0; to < world->n_hosts; to++)
			for (guint i = 0; from != to && i < world->lids_each; i++)
				tally_pair(world, tally, from, to, world->hosts[to].lid + i);
	routes = diag_routes_check(fabric, NULL);
	compare_counts(routes, tally);
	compare_cycles(world, routes->cycle, tally);
	compare_users(world, tally);
	met = (routes->cycle != NULL) << (DIAG_PATH_UNKNOWN + 1);
	for (guint outcome = 0; outcome <= DIAG_PATH_UNKNOWN; outcome++)
		met |= (tally->outcomes[outcome] > 0) << outcome;
	return met;
}

static void test_random(void)
{
	guint met = 0;

	for (guint seed = 0; seed < healthy_n_seeds(100); seed++)
		met |= try_seed(seed);
	g_assert_cmphex(met, ==, (1U << (DIAG_PATH_UNKNOWN + 2)) - 1);
}

/* Two adapters of two planes, and a switch for each plane. */
static void test_planes(void)
{
	g_autoptr(DiagFabric) fabric = diag_fabric_new();
	DiagPort *hosts[] = { build_adapter(fabric, 0x1000, "a", 1),
			      build_adapter(fabric, 0x2000, "b", 2) };
	g_autoptr(DiagRoutes) routes = NULL;

	for (guint plane = 1; plane <= 2; plane++) {
		DiagNode *chip = build_switch(fabric, plane, "chip", 10 + plane);

		diag_table_store(diag_port_size_table(chip->ports[0], DIAG_TABLE_FORWARDING, 64), 0,
				 DIAG_RECORD_READ, (guint8[64]){ NONE, 1, 2 });
		for (guint i = 0; i < G_N_ELEMENTS(hosts); i++) {
			DiagPort *port = build_port(hosts[i]->node, plane);

			port->guid = hosts[i]->guid;
			diag_port_set(port, DIAG_FIELD_LID, 1 + i);
			build_link(build_port(chip, 1 + i), port, "1xXDR");
		}
	}
	diag_fabric_finish(fabric, NULL);
	routes = diag_routes_check(fabric, &(DiagRouteScope){ .without_shared_lids = TRUE });
	g_assert_cmpuint(routes->pairs, ==, 4);
	g_assert_cmpuint(routes->failed, ==, 0);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/routes/random", test_random);
	g_test_add_func("/routes/planes", test_planes);
	return g_test_run();
}
