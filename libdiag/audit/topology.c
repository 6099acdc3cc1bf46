/* The topo.* rules: a leaf that is not like the others. A leaf is a switch that has hosts. */
#include <libdiag/audit/rules.h>

enum {
	/* "Most" of a leaf's hosts are this many for each of the "few". */
	MAJORITY = 3
};

typedef struct {
	const DiagNode *node;
	guint n_hosts, n_uplinks;
	guint n_maybe; /* uplinks that could not be seen, or that another finding covers */
} Leaf;

static gboolean leads_to_host(const DiagPort *port)
{
	return port->peer && port->peer->node->type == DIAG_NODE_CA && diag_link_is_cabled(port);
}

static Leaf survey(const DiagAudit *audit, const DiagNode *node)
{
	Leaf leaf = { node };

	for (guint number = 1; number <= DIAG_MAX_PORT; number++)
		leaf.n_maybe += diag_audit_trunk_is_explained(audit, node, number);
	DIAG_FOR_EACH_PORT(port, node) {
		leaf.n_hosts += leads_to_host(port);
		leaf.n_uplinks +=
			port->peer && diag_port_is_external(port->peer) && port->peer->node != node;
		leaf.n_maybe += port->far_silent ||
				diag_record_failed(diag_port_record(port, DIAG_ATTR_PORT_INFO));
	}
	return leaf;
}

static gboolean is_leaf(const DiagNode *node)
{
	guint n_hosts = 0;

	DIAG_FOR_EACH_PORT(port, node)
		n_hosts += leads_to_host(port);
	return node->type == DIAG_NODE_SWITCH && !node->unrecorded && n_hosts;
}

/* Peers are the leaves with as many ports. */
static guint size_of(const DiagNode *node)
{
	return diag_port_get(node->ports[0], DIAG_FIELD_NUM_PORTS);
}

static void report_uplinks(DiagAudit *audit, const Leaf *leaf, guint usual, guint n_usual)
{
	g_autofree char *count = diag_text_count(leaf->n_uplinks, "uplink");
	DiagFinding *finding = diag_audit_add(audit, NULL, "%s: has %s, where %u other %s %u",
					      diag_node_label(leaf->node), count, n_usual,
					      n_usual > 1 ? "leaves have" : "leaf has", usual);

	g_ptr_array_add(finding->ports, leaf->node->ports[0]);
	diag_finding_advise(finding, leaf->node->ports[0],
			    "look for the ports that are down: ibinfo {node}");
}

gboolean diag_check_uplinks(DiagAudit *audit)
{
	g_autofree guint(*counts)[G_MAXUINT8 + 1] = g_malloc0_n(G_MAXUINT8 + 1, sizeof(*counts));
	g_autoptr(GArray) leaves = g_array_new(FALSE, FALSE, sizeof(Leaf));

	DIAG_FOR_EACH_NODE(node, audit->fabric) {
		Leaf leaf = is_leaf(node) ? survey(audit, node) : (Leaf){ 0 };

		if (leaf.node) {
			g_array_append_val(leaves, leaf);
			counts[size_of(node)][leaf.n_uplinks] += !leaf.n_maybe;
		}
	}
	/* In a file that is cut, any leaf may lack lines. */
	for (guint i = 0; i < leaves->len && !audit->fabric->gaps->len; i++) {
		const Leaf *leaf = &g_array_index(leaves, Leaf, i);
		const guint *count = counts[size_of(leaf->node)];
		guint usual = 0;

		for (guint n_uplinks = 1; n_uplinks <= G_MAXUINT8; n_uplinks++)
			usual = count[n_uplinks] && count[n_uplinks] >= count[usual] ? n_uplinks :
										       usual;
		/* One switch with more trunks than another may simply be its spine. */
		if (leaf->n_uplinks + leaf->n_maybe < usual &&
		    (count[usual] > 1 || leaves->len == 2))
			report_uplinks(audit, leaf, usual, count[usual]);
	}
	return leaves->len && !audit->fabric->gaps->len;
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

static gboolean check_rail(DiagAudit *audit, const DiagNode *leaf)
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

gboolean diag_check_rail(DiagAudit *audit)
{
	gboolean judged = FALSE;

	DIAG_FOR_EACH_NODE(node, audit->fabric)
		if (is_leaf(node))
			judged |= check_rail(audit, node);
	return judged;
}
