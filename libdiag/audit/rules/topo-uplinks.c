/* topo.uplinks: a leaf that is short of cables, as opposed to one that was built with fewer. */
#include <libdiag/audit/rules/topo.h>

enum {
	MAX_PORTS_SHOWN = 8,
	N_COUNTS = G_MAXUINT8 + 1,
	MANY_UPLINKS = 6,
	MIN_TORUS_SWITCHES = 5,
	MIN_TORUS_TRUNKS = 3,
};

typedef struct {
	const DiagNode *node;
	guint n_uplinks;
	guint n_maybe;	    /* uplinks that could not be seen */
	gboolean has_lost;  /* one that the baseline, the plan or the journal knows */
	guint n_above;	    /* the switches that its uplinks lead to */
	guint above;	    /* a hash of which they are */
	gboolean is_spread; /* it has as many cables to each of them */
	gboolean is_board;  /* of a director, whose spines have its system image GUID */
	guint family;
	double host_gbps;
} Leaf;

/* Leaves that are compared with each other. */
typedef struct {
	GPtrArray *leaves;
	guint with_count[N_COUNTS]; /* how many have that many uplinks */
	guint with_port[N_COUNTS];  /* how many have an uplink on that port */

	/* Of those that have the usual number of uplinks. */
	guint usual, n_usual, n_above, n_of_family, family;
	double host_gbps; /* the most */
} Peers;

/* A switch with hosts whose cables all go to one other switch hangs below that one. */
static gboolean hangs_on(const DiagNode *node, const DiagNode *parent, const guint *n_hosts)
{
	if (!n_hosts[node->index])
		return FALSE;
	DIAG_FOR_EACH_PORT(port, node)
		if (diag_port_is_trunk(port) && port->peer->node != parent)
			return FALSE;
	return TRUE;
}

static gboolean is_uplink(const DiagPort *port, const guint *n_hosts)
{
	return port && diag_port_is_trunk(port) && !hangs_on(port->peer->node, port->node, n_hosts);
}

static void survey_spread(Leaf *leaf, GHashTable *n_cables)
{
	GHashTableIter iter;
	guint64 system = diag_node_get(leaf->node, DIAG_FIELD_SYSTEM_GUID);
	gpointer node, count;

	leaf->n_above = g_hash_table_size(n_cables);
	leaf->is_spread = leaf->n_above > 1;
	g_hash_table_iter_init(&iter, n_cables);
	while (g_hash_table_iter_next(&iter, &node, &count)) {
		guint64 index = ((const DiagNode *)node)->index + 1;

		leaf->above += index * index * index * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> 32;
		leaf->is_board |= system && diag_node_get(node, DIAG_FIELD_SYSTEM_GUID) == system;
		leaf->is_spread &= GPOINTER_TO_UINT(count) * leaf->n_above == leaf->n_uplinks;
	}
}

static Leaf survey(const DiagAudit *audit, const DiagNode *node, const guint *n_hosts)
{
	g_autoptr(GHashTable) n_cables = g_hash_table_new(NULL, NULL);
	Leaf leaf = { node, .family = diag_leaf_family(node) };

	for (guint number = 1; number <= DIAG_MAX_PORT; number++) {
		const DiagPort *port = diag_node_port(node, number);

		if (is_uplink(port, n_hosts)) {
			guint count =
				GPOINTER_TO_UINT(g_hash_table_lookup(n_cables, port->peer->node));

			g_hash_table_insert(n_cables, port->peer->node,
					    GUINT_TO_POINTER(count + 1));
			leaf.n_uplinks++;
		} else {
			leaf.n_maybe += port && !port->peer && diag_port_hides_far_end(port);
			leaf.has_lost |= (!port || !port->peer) &&
					 diag_audit_former_trunk(audit, node, number);
		}
		if (port && diag_port_leads_to_host(port))
			leaf.host_gbps += diag_link_rate(port).gbps ?: 1;
	}
	survey_spread(&leaf, n_cables);
	return leaf;
}

static void free_peers(gpointer peers)
{
	g_ptr_array_unref(((Peers *)peers)->leaves);
	g_free(peers);
}

/* Peers are the same kind of switch and have, with `by_family`, the same kind of hosts. */
static Peers *peers_of(GHashTable *all, const Leaf *leaf, gboolean by_family)
{
	guint64 key = diag_node_get(leaf->node, DIAG_FIELD_NUM_PORTS) | leaf->is_board << 8 |
		      (by_family ? (leaf->family + G_GUINT64_CONSTANT(1)) << 9 : 0);
	Peers *peers = g_hash_table_lookup(all, &key);

	if (!peers) {
		peers = g_new0(Peers, 1);
		peers->leaves = g_ptr_array_new();
		g_hash_table_insert(all, g_memdup2(&key, sizeof(key)), peers);
	}
	return peers;
}

static gboolean is_whole(const Leaf *leaf)
{
	return !leaf->n_maybe && !leaf->has_lost;
}

static void join(Peers *peers, const Leaf *leaf)
{
	g_ptr_array_add(peers->leaves, (gpointer)leaf);
	peers->with_count[leaf->n_uplinks] += is_whole(leaf);
	DIAG_FOR_EACH_PORT(port, leaf->node)
		peers->with_port[port->number] += diag_port_is_trunk(port);
}

/* The usual number of uplinks is the commonest; of two as common, the higher. */
static void find_usual(G_GNUC_UNUSED gpointer key, gpointer value, G_GNUC_UNUSED gpointer data)
{
	Peers *peers = value;

	for (guint count = 1; count < N_COUNTS; count++)
		if (peers->with_count[count] >= MAX(peers->with_count[peers->usual], 1))
			peers->usual = count;
	for (guint i = 0; i < peers->leaves->len; i++) {
		const Leaf *leaf = peers->leaves->pdata[i];

		if (leaf->n_uplinks != peers->usual || !is_whole(leaf))
			continue;
		if (!peers->n_usual++)
			peers->family = leaf->family;
		peers->n_of_family += leaf->family == peers->family;
		peers->n_above = MAX(peers->n_above, leaf->n_above);
		peers->host_gbps = MAX(peers->host_gbps, leaf->host_gbps);
	}
}

/* If every leaf has a different number of uplinks, no number is the usual one. */
static gboolean has_usual(const Peers *peers)
{
	return peers->n_usual > 1 || peers->leaves->len == 2;
}

/*
 * A leaf for other hosts, such as storage, may have any number of uplinks, though nobody leaves out
 * just one of many. Among like hosts it takes two of three signs that the number was chosen.
 */
static gboolean is_built_smaller(const Leaf *leaf, const Peers *peers, gboolean like_hosts)
{
	gboolean in_proportion =
		leaf->host_gbps * peers->usual <= peers->host_gbps * leaf->n_uplinks;
	gboolean to_every_spine = leaf->is_spread && leaf->n_above >= peers->n_above;
	gboolean at_most_half = 2 * leaf->n_uplinks <= peers->usual;

	if (!like_hosts)
		return peers->usual < MANY_UPLINKS || peers->usual % 2 ||
		       leaf->n_uplinks + 1 < peers->usual;
	return in_proportion + to_every_spine + at_most_half >= 2;
}

/* Whether the port is empty here, and an uplink on most of the other leaves. */
static gboolean lacks_uplink(const Leaf *leaf, const Peers *peers, guint number)
{
	const DiagPort *port = diag_node_port(leaf->node, number);

	return (!port || !port->peer) && 2 * peers->with_port[number] >= peers->leaves->len;
}

/* The ports where the uplinks that it lacks may have been. */
static void add_subjects(const DiagAudit *audit, DiagFinding *finding, const Leaf *leaf,
			 const Peers *peers)
{
	for (guint number = 1; number <= DIAG_MAX_PORT; number++) {
		const DiagPort *port = diag_node_port(leaf->node, number);
		DiagSubject former = diag_audit_former_trunk(audit, leaf->node, number);

		if (former ? !port || !diag_port_is_trunk(port) : lacks_uplink(leaf, peers, number))
			diag_finding_about(finding, former ?: diag_subject_link(port));
	}
}

static char *uplink_advice(const Leaf *leaf, const Peers *peers)
{
	g_autoptr(GString) ports = g_string_new(NULL);
	guint count = 0;

	for (guint number = 1; number <= DIAG_MAX_PORT; number++)
		if (lacks_uplink(leaf, peers, number) && ++count <= MAX_PORTS_SHOWN)
			diag_text_add(ports, ", ", "%u", number);
	if (!count || count > MAX_PORTS_SHOWN)
		return g_strdup("look for the ports that are down: ibinfo {node}");
	return g_strdup_printf(
		"the other leaves have an uplink on port%s %s; look there: ibinfo {node}",
		count > 1 ? "s" : "", ports->str);
}

static void report_leaf(DiagAudit *audit, const Leaf *leaf, const Peers *peers)
{
	const DiagPort *port = diag_node_port_from(leaf->node, 0);
	g_autofree char *count = diag_text_count(leaf->n_uplinks, "uplink");
	g_autofree char *advice = uplink_advice(leaf, peers);
	DiagFinding *finding =
		diag_audit_add(audit, NULL, "%s has only %s, while %u other %s %u",
			       diag_node_label(leaf->node), count, peers->n_usual,
			       peers->n_usual > 1 ? "leaves have" : "leaf has", peers->usual);

	g_ptr_array_add(finding->ports, (gpointer)port);
	diag_finding_advise(finding, port, advice);
	add_subjects(audit, finding, leaf, peers);
	diag_finding_merging(finding)->n_needed = peers->usual - leaf->n_uplinks - leaf->n_maybe;
}

/* Returns whether it was reported. */
static gboolean check_leaf(DiagAudit *audit, const Leaf *leaf, GHashTable *all)
{
	const Peers *family = peers_of(all, leaf, TRUE);
	const Peers *peers = has_usual(family) ? family : peers_of(all, leaf, FALSE);
	/* Where each rack has names of its own, they say nothing about the hosts. */
	gboolean like_hosts = peers == family || leaf->family == peers->family ||
			      (peers->n_usual > 2 && peers->n_of_family == 1);

	if (!has_usual(peers) || leaf->n_uplinks + leaf->n_maybe >= peers->usual ||
	    is_built_smaller(leaf, peers, like_hosts))
		return FALSE;
	report_leaf(audit, leaf, peers);
	return TRUE;
}

static void check_tree(DiagAudit *audit, const GArray *leaves)
{
	g_autoptr(GHashTable) all =
		g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, free_peers);
	const Leaf *reported = NULL;

	for (guint i = 0; i < leaves->len; i++) {
		const Leaf *leaf = &g_array_index(leaves, Leaf, i);

		join(peers_of(all, leaf, FALSE), leaf);
		join(peers_of(all, leaf, TRUE), leaf);
	}
	g_hash_table_foreach(all, find_usual, NULL);
	for (guint i = 0; i < leaves->len; i++) {
		const Leaf *leaf = &g_array_index(leaves, Leaf, i);

		/* Each chip of an XDR switch lacks its plane of the same cable. */
		if (reported && reported->n_uplinks == leaf->n_uplinks &&
		    diag_nodes_share_chassis(reported->node, leaf->node))
			continue;
		if (check_leaf(audit, leaf, all))
			reported = leaf;
	}
}

/* In a tree, leaves share their spines, or else most trunks end at a switch without hosts. */
static gboolean is_mesh(const DiagFabric *fabric, const GArray *leaves, const guint *n_hosts)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	guint n_trunks = 0, n_lateral = 0;

	for (guint i = 0; i < leaves->len; i++)
		if (!g_hash_table_add(seen, GUINT_TO_POINTER(g_array_index(leaves, Leaf, i).above)))
			return FALSE;
	DIAG_FOR_EACH_NODE(node, fabric) {
		DIAG_FOR_EACH_PORT(port, node) {
			if (!diag_port_is_external(port) || !diag_port_is_trunk(port))
				continue;
			n_trunks++;
			n_lateral += n_hosts[node->index] && n_hosts[port->peer->node->index];
		}
	}
	return 2 * n_lateral > n_trunks;
}

static void report_gap(DiagAudit *audit, const Leaf *a, const Leaf *b, guint usual)
{
	const DiagPort *port = diag_node_port_from(a->node, 0);
	DiagFinding *finding = diag_audit_add(
		audit, NULL, "%s and %s each have %u trunks, while all other switches have %u",
		diag_node_label(a->node), diag_node_label(b->node), usual - 1, usual);

	g_ptr_array_add(finding->ports, (gpointer)port);
	g_ptr_array_add(finding->ports, diag_node_port_from(b->node, 0));
	diag_finding_advise(finding, port, "a cable between them may be missing: ibinfo {node}");
}

/* A mesh has fewer trunks at its edges. Only one that has no edges can show a missing cable. */
static void check_torus(DiagAudit *audit, const guint *n_hosts)
{
	g_autoptr(GArray) switches = g_array_new(FALSE, FALSE, sizeof(Leaf));
	const Leaf *ends[2] = { 0 };
	guint most = 0, n_short = 0;

	DIAG_FOR_EACH_NODE(node, audit->fabric) {
		if (node->type == DIAG_NODE_SWITCH) {
			Leaf leaf = survey(audit, node, n_hosts);

			most = MAX(most, leaf.n_uplinks);
			g_array_append_val(switches, leaf);
		}
	}
	for (guint i = 0; i < switches->len; i++) {
		const Leaf *leaf = &g_array_index(switches, Leaf, i);

		if (leaf->n_uplinks == most)
			continue;
		if (!is_whole(leaf) || leaf->n_uplinks + 1 < most || n_short == G_N_ELEMENTS(ends))
			return;
		ends[n_short++] = leaf;
	}
	if (n_short == 2 && most >= MIN_TORUS_TRUNKS && switches->len >= MIN_TORUS_SWITCHES &&
	    diag_fabric_is_mapped(audit->fabric))
		report_gap(audit, ends[0], ends[1], most);
}

gboolean diag_check_uplinks(DiagAudit *audit)
{
	g_autofree guint *n_hosts = diag_count_hosts(audit->fabric);
	g_autoptr(GArray) leaves = g_array_new(FALSE, FALSE, sizeof(Leaf));

	DIAG_FOR_EACH_NODE(node, audit->fabric) {
		/* Where lines are missing, so may uplinks be. */
		if (diag_node_is_leaf(node, n_hosts) &&
		    !diag_node_lacks(node, DIAG_SCOPE_TOPOLOGY)) {
			Leaf leaf = survey(audit, node, n_hosts);

			g_array_append_val(leaves, leaf);
		}
	}
	if (is_mesh(audit->fabric, leaves, n_hosts))
		check_torus(audit, n_hosts);
	else
		check_tree(audit, leaves);
	return leaves->len > 0;
}
