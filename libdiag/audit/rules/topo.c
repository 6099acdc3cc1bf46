/* The topo.* rules: a leaf that is not like the others. */
#include <libdiag/audit/rules.h>

enum {
	MAJORITY = 3, /* "most" of a leaf's hosts are this many for each of the "few" */
	MAX_PORTS_SHOWN = 8,
	N_COUNTS = G_MAXUINT8 + 1,
};

typedef struct {
	const DiagNode *node;
	guint n_uplinks;
	guint n_maybe; /* uplinks that could not be seen */
} Leaf;

/* The leaves that have one number of ports. */
typedef struct {
	guint n_leaves;
	guint with_count[N_COUNTS]; /* how many have that many uplinks */
	guint with_port[N_COUNTS];  /* how many have an uplink on that port */
} Peers;

static gboolean leads_to_host(const DiagPort *port)
{
	return port->peer && port->peer->node->type == DIAG_NODE_CA && diag_link_is_cabled(port);
}

static gboolean is_trunk(const DiagPort *port)
{
	return port->peer && diag_port_is_external(port->peer) && port->peer->node != port->node;
}

/* By the node's index. */
static guint *count_hosts(const DiagFabric *fabric)
{
	guint *n_hosts = g_new0(guint, fabric->nodes->len);

	DIAG_FOR_EACH_NODE(node, fabric)
		DIAG_FOR_EACH_PORT(port, node)
			n_hosts[node->index] += leads_to_host(port);
	return n_hosts;
}

/* A spine may have a few hosts too, but the switches below it have more. */
static gboolean is_leaf(const DiagNode *node, const guint *n_hosts)
{
	guint own = n_hosts[node->index], n_trunks = 0, n_downlinks = 0;

	if (node->type != DIAG_NODE_SWITCH || node->unrecorded || !own)
		return FALSE;
	DIAG_FOR_EACH_PORT(port, node) {
		n_trunks += is_trunk(port);
		n_downlinks += is_trunk(port) && n_hosts[port->peer->node->index] > own;
	}
	return !n_downlinks || 2 * n_downlinks < n_trunks;
}

static guint size_of(const DiagNode *node)
{
	return diag_node_get(node, DIAG_FIELD_NUM_PORTS);
}

static Leaf survey(const DiagAudit *audit, const DiagNode *node, Peers *peers)
{
	Leaf leaf = { node };
	gboolean has_lost = FALSE;

	for (guint number = 1; number <= DIAG_MAX_PORT; number++) {
		const DiagPort *port = diag_node_port(node, number);

		if (port && is_trunk(port)) {
			leaf.n_uplinks++;
			peers->with_port[number]++;
		} else {
			leaf.n_maybe += port && !port->peer && diag_port_hides_far_end(port);
			has_lost |= diag_audit_former_trunk(audit, node, number) != NULL;
		}
	}
	peers->n_leaves++;
	peers->with_count[leaf.n_uplinks] += !leaf.n_maybe && !has_lost;
	return leaf;
}

/* The commonest number of uplinks; of two as common, the higher. */
static guint usual_count(const Peers *peers)
{
	guint usual = 0;

	for (guint count = 1; count < N_COUNTS; count++)
		if (peers->with_count[count] >= MAX(peers->with_count[usual], 1))
			usual = count;
	return usual;
}

/* Whether the port is empty here, and an uplink on most of the other leaves. */
static gboolean lacks_uplink(const Leaf *leaf, const Peers *peers, guint number)
{
	const DiagPort *port = diag_node_port(leaf->node, number);

	return (!port || !port->peer) && 2 * peers->with_port[number] >= peers->n_leaves;
}

/* The ports where the uplinks that it lacks may have been. */
static void add_subjects(const DiagAudit *audit, DiagFinding *finding, const Leaf *leaf,
			 const Peers *peers)
{
	for (guint number = 1; number <= DIAG_MAX_PORT; number++) {
		const DiagPort *port = diag_node_port(leaf->node, number);
		DiagSubject former = diag_audit_former_trunk(audit, leaf->node, number);

		if (former ? !port || !is_trunk(port) : lacks_uplink(leaf, peers, number))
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
	return g_strdup_printf("the others have an uplink on port%s %s; look there: ibinfo {node}",
			       count > 1 ? "s" : "", ports->str);
}

static void check_leaf(DiagAudit *audit, const Leaf *leaf, const Peers *peers)
{
	guint usual = usual_count(peers), n_usual = peers->with_count[usual];
	guint at_most = leaf->n_uplinks + leaf->n_maybe;
	const DiagPort *port = diag_node_port_from(leaf->node, 0);
	g_autofree char *count = NULL;
	g_autofree char *advice = NULL;
	DiagFinding *finding;

	/* Where each has a number of its own, none is the usual one. */
	if (at_most >= usual || (n_usual < 2 && peers->n_leaves > 2))
		return;
	count = diag_text_count(leaf->n_uplinks, "uplink");
	advice = uplink_advice(leaf, peers);
	finding = diag_audit_add(audit, NULL, "%s: has %s, where %u other %s %u",
				 diag_node_label(leaf->node), count, n_usual,
				 n_usual > 1 ? "leaves have" : "leaf has", usual);
	g_ptr_array_add(finding->ports, (gpointer)port);
	diag_finding_advise(finding, port, advice);
	add_subjects(audit, finding, leaf, peers);
	diag_finding_merging(finding)->n_needed = usual - at_most;
}

static gboolean check_uplinks(DiagAudit *audit)
{
	g_autofree guint *n_hosts = count_hosts(audit->fabric);
	g_autofree Peers *by_size = g_new0(Peers, N_COUNTS);
	g_autoptr(GArray) leaves = g_array_new(FALSE, FALSE, sizeof(Leaf));

	DIAG_FOR_EACH_NODE(node, audit->fabric) {
		/* Where lines are missing, so may uplinks be. */
		if (is_leaf(node, n_hosts) && !diag_node_lacks(node, DIAG_SCOPE_TOPOLOGY)) {
			Leaf leaf = survey(audit, node, &by_size[size_of(node)]);

			g_array_append_val(leaves, leaf);
		}
	}
	for (guint i = 0; i < leaves->len; i++) {
		const Leaf *leaf = &g_array_index(leaves, Leaf, i);

		check_leaf(audit, leaf, &by_size[size_of(leaf->node)]);
	}
	return leaves->len > 0;
}

/* "mlx5_0" of "gpu01 mlx5_0". NULL if the description is not a host and a device. */
static const char *device_of(const DiagPort *port)
{
	const char *description =
		leads_to_host(port) ? port->peer->node->texts[DIAG_TEXT_DESCRIPTION] : NULL;
	const char *space = description ? strchr(description, ' ') : NULL;

	return space && !strchr(space + 1, ' ') ? space + 1 : NULL;
}

/* "mlx5_2" beside "mlx5_0". "HCA-1" beside it is another kind of host, not another rail. */
static gboolean is_sibling(const char *device, const char *usual)
{
	return device && usual && strcmp(device, usual) != 0 &&
	       !strncmp(device, usual, strcspn(usual, "0123456789"));
}

static gboolean check_leaf_rail(DiagAudit *audit, const DiagNode *leaf)
{
	g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
	guint most = 0, total = 0;
	const char *usual = NULL;

	DIAG_FOR_EACH_PORT(port, leaf) {
		const char *device = device_of(port);
		guint count =
			device ? GPOINTER_TO_UINT(g_hash_table_lookup(counts, device)) + 1 : 0;

		if (device)
			g_hash_table_insert(counts, (gpointer)device, GUINT_TO_POINTER(count));
		total += device != NULL;
		usual = count > most ? device : usual;
		most = MAX(most, count);
	}
	DIAG_FOR_EACH_PORT(port, leaf)
		if (most >= MAJORITY * (total - most) && is_sibling(device_of(port), usual))
			diag_audit_add(audit, port,
				       "uses %s, where %u of the %u hosts on this leaf use %s",
				       device_of(port), most, total, usual)
				->advice = g_strdup(
				"if the fabric is cabled in rails, this host's cables may be in each other's adapters");
	return total > 0;
}

static gboolean check_rail(DiagAudit *audit)
{
	g_autofree guint *n_hosts = count_hosts(audit->fabric);
	gboolean judged = FALSE;

	DIAG_FOR_EACH_NODE(node, audit->fabric)
		if (is_leaf(node, n_hosts))
			judged |= check_leaf_rail(audit, node);
	return judged;
}

/* clang-format off */
const DiagRuleRow diag_topo_rules[] = {
	{ { "topo.uplinks", DIAG_SEVERITY_WARNING, "a leaf has fewer uplinks than its peers" },
	  .check_fabric = check_uplinks, .applies = diag_applies_on_fabric,
	  .cause = DIAG_CAUSE_ABSENT, .rank = DIAG_RANK_EFFECT },
	{ { "topo.rail", DIAG_SEVERITY_WARNING, "most hosts on a leaf use one device name, and a few use another" },
	  .check_fabric = check_rail, .applies = diag_applies_on_fabric,
	  .cause = DIAG_CAUSE_MISCABLED, .rank = DIAG_RANK_EFFECT },
	{ { 0 } },
};
/* clang-format on */
