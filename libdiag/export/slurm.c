/*
 * Writes Slurm's topology.conf: a switch for each group of leaves that serve the same hosts, and
 * one above all that are connected. Slurm's guide advises that, since more levels slow its
 * scheduler.
 */
#include <libdiag/base/hostlist.h>
#include <libdiag/export/private.h>
#include <libdiag/fabric/graph.h>
#include <libdiag/fabric/hosts.h>

#define NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_."

enum {
	MAX_NAME_STEM = 56 /* Slurm takes 64, and a number may follow */
};

typedef struct Leaf {
	const DiagNode *node;
	GHashTable *hosts;   /* the names of those cabled to it, as a set */
	struct Leaf *joined; /* leads to the first leaf of its group, which has NULL */
	GPtrArray *listed;   /* in the first leaf: the hosts that the group lists */
} Leaf;

typedef struct {
	GHashTable *leaves_of; /* for each host's name, a Leaf for each of its cables */
	GPtrArray *leaves;     /* in the order of the fabric */
} Layout;

static void free_leaf(gpointer data)
{
	Leaf *leaf = data;

	g_hash_table_unref(leaf->hosts);
	g_ptr_array_unref(leaf->listed);
	g_free(leaf);
}

/* Slurm knows a host without its domain. NULL if the node has no name that Slurm could have. */
static char *slurm_name(const DiagNode *node)
{
	const char *host = diag_node_host(node) ?: node->texts[DIAG_TEXT_ALIAS];
	gsize length = host ? strcspn(host, ". \t") : 0;

	if (!length || strspn(host, NAME_CHARACTERS) < length)
		return NULL;
	return g_strndup(host, length);
}

static void add_leaf(Layout *layout, const DiagNode *node)
{
	Leaf *leaf = g_new0(Leaf, 1);

	*leaf = (Leaf){ node, g_hash_table_new(g_str_hash, g_str_equal), NULL, g_ptr_array_new() };
	g_ptr_array_add(layout->leaves, leaf);
	DIAG_FOR_EACH_PORT(port, node) {
		g_autofree char *name = port->peer && diag_node_is_host_adapter(port->peer->node) ?
						slurm_name(port->peer->node) :
						NULL;
		gpointer key, leaves;

		if (!name)
			continue;
		if (!g_hash_table_lookup_extended(layout->leaves_of, name, &key, &leaves))
			g_hash_table_insert(layout->leaves_of, key = g_steal_pointer(&name),
					    leaves = g_ptr_array_new());
		g_ptr_array_add(leaves, leaf);
		g_hash_table_add(leaf->hosts, key);
	}
}

static Layout layout_make(const DiagFabric *fabric)
{
	Layout layout = { g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						(GDestroyNotify)g_ptr_array_unref),
			  g_ptr_array_new_with_free_func(free_leaf) };

	DIAG_FOR_EACH_NODE(node, fabric)
		if (node->type == DIAG_NODE_SWITCH)
			add_leaf(&layout, node);
	return layout;
}

static void layout_clear(Layout *layout)
{
	g_ptr_array_unref(layout->leaves);
	g_hash_table_unref(layout->leaves_of);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layout, layout_clear)

static Leaf *group_of(Leaf *leaf)
{
	while (leaf->joined)
		leaf = leaf->joined;
	return leaf;
}

/* Two leaves must share most of their hosts, lest one stray cable join two racks. */
static gboolean serve_same_hosts(const Leaf *a, const Leaf *b)
{
	GHashTableIter iter;
	guint shared = 0;
	gpointer host;

	g_hash_table_iter_init(&iter, a->hosts);
	while (g_hash_table_iter_next(&iter, &host, NULL))
		shared += g_hash_table_contains(b->hosts, host);
	return 2 * shared > MAX(g_hash_table_size(a->hosts), g_hash_table_size(b->hosts));
}

static void join_leaves(G_GNUC_UNUSED gpointer host, gpointer list, G_GNUC_UNUSED gpointer data)
{
	const GPtrArray *leaves = list;

	for (guint i = 0; i < leaves->len; i++)
		for (guint j = 0; j < i; j++) {
			Leaf *a = group_of(leaves->pdata[i]), *b = group_of(leaves->pdata[j]);

			if (a == b || !serve_same_hosts(leaves->pdata[i], leaves->pdata[j]))
				continue;
			if (a->node->index < b->node->index)
				b->joined = a;
			else
				a->joined = b;
		}
}

/* A host goes to the group that has most of its cables; of two such, to the first. */
static void place_host(gpointer host, gpointer list, G_GNUC_UNUSED gpointer data)
{
	const GPtrArray *leaves = list;
	Leaf *best = group_of(leaves->pdata[0]);
	guint most = 0;

	for (guint i = 0; i < leaves->len; i++) {
		guint count = 0;

		for (guint j = 0; j < leaves->len; j++)
			count += group_of(leaves->pdata[j]) == group_of(leaves->pdata[i]);
		if (count > most)
			best = group_of(leaves->pdata[i]);
		most = MAX(most, count);
	}
	g_ptr_array_add(best->listed, host);
}

/* A name that Slurm takes, and that is not yet in `taken`, which then owns it. */
static const char *switch_name(GHashTable *taken, const char *wanted)
{
	g_autofree char *stem = g_strcanon(g_strndup(wanted, MAX_NAME_STEM), NAME_CHARACTERS, '_');
	char *name = g_strdup(stem);

	for (guint number = 2; g_hash_table_contains(taken, name); number++) {
		g_free(name);
		name = g_strdup_printf("%s_%u", stem, number);
	}
	g_hash_table_add(taken, name);
	return name;
}

static void write_switch(FILE *file, const char *name, const char *key, const GPtrArray *members)
{
	g_autofree char *list = diag_hostlist_fold(members);

	fprintf(file, "SwitchName=%s %s=%s\n", name, key, list);
}

/* Jobs cannot span groups that have no switch above them, which is right for separate fabrics. */
static void write_island(FILE *file, const Layout *layout, GHashTable *island, GHashTable *taken)
{
	g_autoptr(GPtrArray) groups = g_ptr_array_new();

	for (guint i = 0; i < layout->leaves->len; i++) {
		const Leaf *leaf = layout->leaves->pdata[i];

		if (!leaf->listed->len || !g_hash_table_contains(island, leaf->node))
			continue;
		g_ptr_array_add(groups, (gpointer)switch_name(taken, diag_node_label(leaf->node)));
		write_switch(file, groups->pdata[groups->len - 1], "Nodes", leaf->listed);
	}
	if (groups->len > 1)
		write_switch(file, switch_name(taken, "top"), "Switches", groups);
}

/* The set of nodes that are connected to `node`. An excerpt lacks links, so it counts as one.
 */
static GHashTable *island_of(const DiagNode *node, GHashTable *visited)
{
	GHashTable *island = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) nodes = diag_fabric_lists_all(node->fabric) ?
					     diag_graph_island(node, island, visited) :
					     g_ptr_array_ref(node->fabric->nodes);

	for (guint i = 0; i < nodes->len; i++) {
		g_hash_table_add(island, nodes->pdata[i]);
		g_hash_table_add(visited, nodes->pdata[i]);
	}
	return island;
}

static void write_unplaced(const DiagFabric *fabric, FILE *file)
{
	g_auto(GStrv) unplaced = diag_slurm_unplaced(fabric);

	for (char **what = unplaced; *what; what++) {
		g_autofree char *text = diag_text_printable(*what);

		fprintf(file, "# Incomplete: %s.\n", text);
	}
}

void diag_write_slurm(const DiagFabric *fabric, FILE *file)
{
	g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
	g_auto(Layout) layout = layout_make(fabric);

	g_hash_table_foreach(layout.leaves_of, join_leaves, NULL);
	g_hash_table_foreach(layout.leaves_of, place_host, NULL);
	fputs("# topology.conf, for TopologyPlugin=topology/tree. Leaves that serve the same hosts\n"
	      "# are one switch here, with the name of the first.\n",
	      file);
	DIAG_FOR_EACH_NODE(node, fabric) {
		g_autoptr(GHashTable) island = NULL;

		if (g_hash_table_contains(visited, node))
			continue;
		island = island_of(node, visited);
		write_island(file, &layout, island, taken);
	}
	write_unplaced(fabric, file);
	diag_write_gaps(fabric, file);
}

static char *describe_nameless(const DiagNode *node)
{
	const DiagPort *port = diag_node_port_from(node, 0);
	g_autofree char *place = port && port->peer ? diag_port_label(port->peer) : NULL;

	return g_strdup_printf("%s%s%s cannot be placed: its description gives no host's name",
			       diag_node_label(node), place ? " at " : "", place ?: "");
}

char **diag_slurm_unplaced(const DiagFabric *fabric)
{
	g_autoptr(GPtrArray) loose = g_ptr_array_new_with_free_func(g_free);
	g_auto(Layout) layout = layout_make(fabric);
	GPtrArray *texts = g_ptr_array_new();
	g_autofree char *list = NULL;

	DIAG_FOR_EACH_NODE(node, fabric) {
		g_autofree char *name = diag_node_is_host_adapter(node) ? slurm_name(node) : NULL;

		if (diag_node_is_host_adapter(node) && !name)
			g_ptr_array_add(texts, describe_nameless(node));
		else if (name && !g_hash_table_contains(layout.leaves_of, name))
			g_ptr_array_add(loose, g_steal_pointer(&name));
	}
	list = diag_hostlist_fold(loose);
	if (*list)
		g_ptr_array_add(
			texts,
			g_strconcat(list, " cannot be placed: no link to a switch is known", NULL));
	g_ptr_array_add(texts, NULL);
	return (char **)g_ptr_array_free(texts, FALSE);
}
