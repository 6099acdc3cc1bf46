#include <stdlib.h>

#include <tests/unit/healthy.h>

enum {
	AGGREGATION_NODE = 0xcf09,
	QUANTUM_3 = 0xd2f4,
	CONNECTX_8 = 0x1023,
	N_PLANES = 4,
	MAX_SWITCHES = 16, /* in one tier, chassis or mesh */
};

typedef struct {
	guint8 speed, n_ports;
	guint16 switch_id, adapter_id;
} Generation;

/* From HDR on, the last port is the aggregation node's. */
static const Generation generations[] = {
	{ DIAG_SPEED_FDR, 36, 0xc738, 0x1003 },
	{ DIAG_SPEED_EDR, 36, 0xcf08, 0x1017 },
	{ DIAG_SPEED_HDR, 41, 0xd2f0, 0x101b },
	{ DIAG_SPEED_NDR, 65, 0xd2f2, 0x1021 },
};

static const Generation split_hdr = { DIAG_SPEED_HDR, 81, 0xd2f0, 0x101b };

typedef struct {
	Net *net;
	GRand *rand;
	const Generation *generation;
	gboolean sharp, legacy_names;
	guint n_hosts;
} Site;

typedef struct {
	guint nodes[MAX_SWITCHES];
	guint count;
} Tier;

/* Both bounds are included. */
static guint pick(Site *site, guint least, guint most)
{
	return g_rand_int_range(site->rand, (gint32)least, (gint32)most + 1);
}

static gboolean one_in(Site *site, guint count)
{
	return pick(site, 1, count) == 1;
}

static const Generation *older(const Site *site)
{
	return site->generation - (site->generation > generations);
}

/* Hosts take a switch's ports from the first up, and trunks from the last down. */
static NetEnd free_port(const Site *site, guint index, gboolean trunk)
{
	const NetNode *node = &site->net->nodes[index];
	guint last = node->n_ports & ~1U;

	for (guint i = 0; i < last; i++)
		if (!node->peers[trunk ? last - i : i + 1].port)
			return (NetEnd){ index, trunk ? last - i : i + 1 };
	g_error("%s is full", node->description);
}

static NetNode *add_node(Site *site, DiagNodeType type, guint device_id, guint n_ports, guint speed)
{
	NetNode *node = &site->net->nodes[net_add(site->net, type)];

	node->guid += 0x0002c90300000000;
	node->device_id = device_id;
	node->n_ports = n_ports;
	node->best.speed = speed;
	return node;
}

static guint index_of(const Site *site, const NetNode *node)
{
	return node - site->net->nodes;
}

static guint add_switch(Site *site, const Generation *generation, const char *role)
{
	NetNode *node = add_node(site, DIAG_NODE_SWITCH, generation->switch_id, generation->n_ports,
				 generation->speed);
	guint index = index_of(site, node);

	g_snprintf(node->description, sizeof(node->description), "%s-%03u", role, index);
	if (site->sharp && node->n_ports % 2) {
		NetNode *inner =
			add_node(site, DIAG_NODE_CA, AGGREGATION_NODE, 1, generation->speed);

		g_strlcpy(inner->description, "Mellanox Technologies Aggregation Node",
			  sizeof(inner->description));
		inner->system_guid = node->guid;
		net_plug(site->net, (NetEnd){ index, node->n_ports }, (NetEnd){ index + 1, 1 });
	}
	return index;
}

static Tier add_tier(Site *site, guint count, const char *role)
{
	Tier tier = { .count = count };

	for (guint i = 0; i < count; i++)
		tier.nodes[i] = add_switch(site, site->generation, role);
	return tier;
}

static void add_trunks(Site *site, guint a, guint b, guint count)
{
	while (count--)
		net_plug(site->net, free_port(site, a, TRUE), free_port(site, b, TRUE));
}

/* The cables go to the tier's switches in turn. */
static void add_uplinks(Site *site, guint node, const Tier *above, guint count)
{
	for (guint i = 0; i < count; i++)
		add_trunks(site, node, above->nodes[i % above->count], 1);
}

typedef struct {
	const char *family;
	guint number;
	const Generation *generation;
} Host;

static Host new_host(Site *site, const char *family)
{
	return (Host){ family, ++site->n_hosts, site->generation };
}

/* On a switch in split mode, the port and the adapter are 2X. */
static void add_adapter(Site *site, Host host, guint device, guint leaf)
{
	NetNode *node = add_node(site, DIAG_NODE_CA, host.generation->adapter_id, 1,
				 host.generation->speed);
	NetEnd end = free_port(site, leaf, FALSE);

	g_snprintf(node->description, sizeof(node->description), "%s%03u %s%u", host.family,
		   host.number, site->legacy_names ? "HCA-" : "mlx5_", device + site->legacy_names);
	if (site->net->nodes[leaf].n_ports == split_hdr.n_ports)
		site->net->nodes[leaf].ports[end.port].best.width = DIAG_WIDTH_2X;
	net_plug(site->net, end, (NetEnd){ index_of(site, node), 1 });
}

static void add_hosts(Site *site, guint leaf, guint count, const char *family)
{
	while (count--)
		add_adapter(site, new_host(site, family), 0, leaf);
}

static void attach_manager(Site *site, guint node)
{
	net_plug(site->net, (NetEnd){ 0, 1 }, free_port(site, node, FALSE));
}

/* A leaf for each rail. The first host may count its adapters from 1, or in steps of 2. */
static Tier add_unit(Site *site, guint n_rails, guint n_hosts, gboolean split)
{
	guint first = one_in(site, 4), step = 1 + one_in(site, 4);
	Tier leaves = { .count = n_rails };

	for (guint rail = 0; rail < n_rails; rail++)
		leaves.nodes[rail] =
			add_switch(site, split ? &split_hdr : site->generation, "leaf");
	for (guint i = 0; i < n_hosts; i++) {
		Host host = new_host(site, "gpu");

		for (guint rail = 0; rail < n_rails; rail++)
			add_adapter(site, host, i ? rail : first + step * rail, leaves.nodes[rail]);
	}
	/* A login node has one cable, on any rail. */
	if (one_in(site, 3))
		add_hosts(site, leaves.nodes[pick(site, 0, n_rails - 1)], 1, "login");
	return leaves;
}

/* Servers with one or two cables to the same leaf, which may be of an older generation. */
static guint add_storage_leaf(Site *site)
{
	const Generation *generation = one_in(site, 2) ? older(site) : site->generation;
	guint leaf = add_switch(site, one_in(site, 3) ? generation : site->generation, "storage");
	guint n_cables = pick(site, 1, 2);

	for (guint count = pick(site, 1, 5); count--;) {
		Host host = new_host(site, n_cables > 1 ? "oss" : "nfs");

		host.generation = generation;
		for (guint device = 0; device < n_cables; device++)
			add_adapter(site, host, device, leaf);
	}
	return leaf;
}

/* Storage and management get as many uplinks as they need; nobody leaves out just one of many. */
static void add_service_leaves(Site *site, const Tier *spines, guint usual)
{
	guint count = pick(site, 1, usual), management;

	for (guint n_leaves = pick(site, 0, 2); n_leaves--;)
		add_uplinks(site, add_storage_leaf(site), spines, count - (count > 4 && count % 2));
	if (one_in(site, 2)) {
		attach_manager(site, spines->nodes[0]);
		return;
	}
	management = add_switch(site, site->generation, "mgmt");
	add_hosts(site, management, pick(site, 0, 3), "admin");
	add_uplinks(site, management, spines, pick(site, 1, 2));
	attach_manager(site, management);
}

static void build_one_switch(Site *site)
{
	guint leaf = add_storage_leaf(site);

	add_hosts(site, leaf, pick(site, 1, 20), "node");
	attach_manager(site, leaf);
}

static void build_rails(Site *site)
{
	Tier spines = add_tier(site, pick(site, 2, 4), "spine");
	guint n_rails = pick(site, 1, 4), n_hosts = pick(site, 2, 8);
	guint n_uplinks = spines.count * pick(site, 1, 2);
	gboolean split = site->generation->speed == DIAG_SPEED_HDR && one_in(site, 2);

	for (guint n_units = pick(site, 1, 2); n_units--;) {
		Tier leaves = add_unit(site, n_rails, n_hosts, split);

		for (guint i = 0; i < leaves.count; i++)
			add_uplinks(site, leaves.nodes[i], &spines, n_uplinks);
	}
	add_service_leaves(site, &spines, n_uplinks);
}

/* Racks were bought in different years, and the last may be half full, with half the uplinks. */
static void build_mixed_tree(Site *site)
{
	Tier spines = add_tier(site, pick(site, 1, 3), "spine");
	guint n_hosts = 2 * pick(site, 2, 4), n_uplinks = 2 * spines.count;

	for (guint n_leaves = pick(site, 2, 6); n_leaves--;) {
		const Generation *generation = one_in(site, 3) ? older(site) : site->generation;
		guint leaf = add_switch(site, generation, "leaf");
		guint share = !n_leaves && one_in(site, 2) ? 2 : 1;

		for (guint i = 0; i < n_hosts / share; i++) {
			Host host = new_host(site, "node");

			host.generation = generation;
			add_adapter(site, host, 0, leaf);
		}
		add_uplinks(site, leaf, &spines, n_uplinks / share);
	}
	add_service_leaves(site, &spines, n_uplinks);
}

/* Leaves below spines of their own. Returns the spines. */
static Tier add_pod(Site *site, guint n_spines, guint n_leaves)
{
	Tier spines = add_tier(site, n_spines, "spine"), leaves = add_tier(site, n_leaves, "leaf");

	for (guint i = 0; i < leaves.count; i++) {
		add_hosts(site, leaves.nodes[i], pick(site, 2, 5), "node");
		add_uplinks(site, leaves.nodes[i], &spines, n_spines);
	}
	return spines;
}

static void build_three_tiers(Site *site)
{
	Tier cores = add_tier(site, pick(site, 1, 3), "core"), spines = { 0 };
	guint n_spines = pick(site, 2, 3);

	for (guint n_pods = pick(site, 2, 3); n_pods--;) {
		spines = add_pod(site, n_spines, pick(site, 1, 3));
		for (guint i = 0; i < spines.count; i++)
			add_uplinks(site, spines.nodes[i], &cores, cores.count);
	}
	add_service_leaves(site, &spines, n_spines);
}

static void build_dragonfly(Site *site)
{
	guint n_groups = pick(site, 2, 4), n_spines = pick(site, 2, 3);
	Tier groups[4] = { 0 };

	for (guint i = 0; i < n_groups; i++) {
		groups[i] = add_pod(site, n_spines, pick(site, 2, 3));
		for (guint other = 0; other < i; other++)
			for (guint n = 0; n < n_spines; n++)
				add_trunks(site, groups[i].nodes[n], groups[other].nodes[n], 1);
	}
	add_service_leaves(site, &groups[0], n_spines);
}

static void join_chassis(Site *site, const Tier *tier, guint first)
{
	for (guint i = 0; i < tier->count; i++)
		site->net->nodes[tier->nodes[i]].system_guid = site->net->nodes[first].guid;
}

/* The first line board serves leaves outside the chassis, and the others hosts, or nothing yet. */
static void build_director(Site *site)
{
	Tier spines = add_tier(site, pick(site, 2, 6), "director-spine");
	Tier boards = add_tier(site, pick(site, 3, 8), "director-line");
	Tier outward = { { boards.nodes[0] }, 1 };
	guint n_outer_uplinks = pick(site, 1, 4);

	join_chassis(site, &spines, spines.nodes[0]);
	join_chassis(site, &boards, spines.nodes[0]);
	for (guint i = 0; i < boards.count; i++) {
		add_uplinks(site, boards.nodes[i], &spines, spines.count);
		add_hosts(site, boards.nodes[i], i ? pick(site, 0, 6) : 0, "node");
	}
	for (guint n_leaves = pick(site, 0, 3); n_leaves--;) {
		guint leaf = add_switch(site, site->generation, "leaf");

		add_hosts(site, leaf, pick(site, 2, 6), "node");
		add_uplinks(site, leaf, &outward, n_outer_uplinks);
	}
	attach_manager(site, boards.nodes[1]);
}

/* One row is a chain, or a ring if it wraps round; several are a mesh, or a torus. */
static void build_mesh(Site *site)
{
	guint width = pick(site, 2, 5), height = pick(site, 1, 3), n_cables = pick(site, 1, 3);
	gboolean wraps = one_in(site, 3);
	Tier all = add_tier(site, width * height, "switch");

	for (guint i = 0; i < all.count; i++) {
		guint x = i % width, y = i / width;

		add_hosts(site, all.nodes[i], pick(site, 1, 5), "node");
		if (x + 1 < width || (wraps && width > 2))
			add_trunks(site, all.nodes[i], all.nodes[x + 1 < width ? i + 1 : i - x],
				   n_cables);
		if (y + 1 < height || (wraps && height > 2))
			add_trunks(site, all.nodes[i], all.nodes[y + 1 < height ? i + width : x],
				   n_cables);
	}
	attach_manager(site, all.nodes[0]);
}

/* A chip for each plane, in a ring of slow links that carry only management traffic. */
static Tier add_xdr_switch(Site *site, const char *role)
{
	Tier chips = { .count = N_PLANES };

	for (guint i = 0; i < N_PLANES; i++) {
		NetNode *node = add_node(site, DIAG_NODE_SWITCH, QUANTUM_3, 72, DIAG_SPEED_XDR);

		chips.nodes[i] = index_of(site, node);
		node->best.width = DIAG_WIDTH_1X;
		node->ports[71].best.speed = node->ports[72].best.speed = DIAG_SPEED_HDR;
		g_snprintf(node->description, sizeof(node->description), "%s-%03u/U%u", role,
			   chips.nodes[0], i + 1);
	}
	join_chassis(site, &chips, chips.nodes[0]);
	for (guint i = 0; i < N_PLANES; i++)
		net_plug(site->net, (NetEnd){ chips.nodes[i], 71 },
			 (NetEnd){ chips.nodes[(i + 1) % N_PLANES], 72 });
	return chips;
}

static void plug_planes(Site *site, NetNode *adapter, const Tier *chips)
{
	adapter->device_id = CONNECTX_8;
	adapter->n_ports = N_PLANES;
	adapter->planes = TRUE;
	adapter->best = (NetRate){ DIAG_WIDTH_1X, DIAG_SPEED_XDR };
	for (guint i = 0; i < N_PLANES; i++)
		net_plug(site->net, (NetEnd){ index_of(site, adapter), i + 1 },
			 free_port(site, chips->nodes[i], FALSE));
}

static void build_xdr(Site *site)
{
	guint n_rails = pick(site, 1, 3), n_hosts = pick(site, 2, 6), n_uplinks = pick(site, 1, 3);
	Tier spine = n_rails > 1 ? add_xdr_switch(site, "spine") : (Tier){ 0 }, leaf = { 0 };

	for (guint rail = 0; rail < n_rails; rail++) {
		leaf = add_xdr_switch(site, "leaf");
		for (guint i = 0; i < spine.count; i++)
			add_trunks(site, leaf.nodes[i], spine.nodes[i], n_uplinks);
		for (guint i = 1; i <= n_hosts; i++) {
			NetNode *node = add_node(site, DIAG_NODE_CA, 0, 0, 0);

			g_snprintf(node->description, sizeof(node->description), "gpu%03u mlx5_%u",
				   i, rail);
			plug_planes(site, node, &leaf);
		}
	}
	plug_planes(site, &site->net->nodes[0], &leaf);
}

static const struct {
	const char *name;
	void (*build)(Site *site);
} shapes[] = {
	{ "rails", build_rails },
	{ "mixed tree", build_mixed_tree },
	{ "three tiers", build_three_tiers },
	{ "dragonfly+", build_dragonfly },
	{ "director", build_director },
	{ "mesh", build_mesh },
	{ "XDR", build_xdr },
	{ "one switch", build_one_switch },
};

Net *healthy_net(guint seed, const char **shape)
{
	g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
	Site site = { g_new0(Net, 1), rand };
	NetNode *manager;

	site.generation = &generations[pick(&site, 0, G_N_ELEMENTS(generations) - 1)];
	site.sharp = one_in(&site, 2);
	site.legacy_names = one_in(&site, 3);
	manager = add_node(&site, DIAG_NODE_CA, site.generation->adapter_id, 1,
			   site.generation->speed);
	g_strlcpy(manager->description, "manager mlx5_0", sizeof(manager->description));
	shapes[seed % G_N_ELEMENTS(shapes)].build(&site);
	if (shape)
		*shape = shapes[seed % G_N_ELEMENTS(shapes)].name;
	return site.net;
}

guint healthy_n_seeds(guint usual)
{
	const char *text = g_getenv("SEEDS");

	return text ? strtoul(text, NULL, 10) : usual;
}
