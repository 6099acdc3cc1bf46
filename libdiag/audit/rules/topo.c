/* The topo.* rules: a leaf or a host that is not cabled like the others. */
#include <libdiag/audit/rules/topo.h>

gboolean diag_port_leads_to_host(const DiagPort *port)
{
	return port->peer && port->peer->node->type == DIAG_NODE_CA && diag_link_is_cabled(port);
}

gboolean diag_port_is_trunk(const DiagPort *port)
{
	return port->peer && diag_port_is_external(port->peer) && port->peer->node != port->node &&
	       diag_link_is_cabled(port);
}

guint *diag_count_hosts(const DiagFabric *fabric)
{
	guint *n_hosts = g_new0(guint, fabric->nodes->len);

	DIAG_FOR_EACH_NODE(node, fabric)
		DIAG_FOR_EACH_PORT(port, node)
			n_hosts[node->index] += diag_port_leads_to_host(port);
	return n_hosts;
}

/* A spine may have a few hosts too, but the switches below it have more. */
gboolean diag_node_is_leaf(const DiagNode *node, const guint *n_hosts)
{
	guint own = n_hosts[node->index], n_trunks = 0, n_downlinks = 0;

	if (node->type != DIAG_NODE_SWITCH || node->unrecorded || !own)
		return FALSE;
	DIAG_FOR_EACH_PORT(port, node) {
		n_trunks += diag_port_is_trunk(port);
		n_downlinks += diag_port_is_trunk(port) && n_hosts[port->peer->node->index] > own;
	}
	return !n_downlinks || 2 * n_downlinks < n_trunks;
}

guint diag_host_family(const DiagNode *adapter)
{
	guint hash = 0;

	for (const char *c = diag_node_host(adapter) ?: ""; *c && *c != '.'; c++)
		if (!g_ascii_isdigit(*c))
			hash = hash * 33 + *c;
	return hash;
}

/* Boyer and Moore's vote, which finds a majority in one pass. */
guint diag_leaf_family(const DiagNode *leaf)
{
	guint family = 0, lead = 0;

	DIAG_FOR_EACH_PORT(port, leaf) {
		if (!diag_port_leads_to_host(port))
			continue;
		if (!lead)
			family = diag_host_family(port->peer->node);
		lead += diag_host_family(port->peer->node) == family ? 1 : -1;
	}
	return family;
}

/* clang-format off */
const DiagRuleRow diag_topo_rules[] = {
	{ { "topo.uplinks", DIAG_SEVERITY_WARNING, "a leaf has fewer uplinks than similar leaves" },
	  .check_fabric = diag_check_uplinks, .applies = diag_applies_on_fabric,
	  .cause = DIAG_CAUSE_ABSENT, .rank = DIAG_RANK_EFFECT },
	{ { "topo.rail", DIAG_SEVERITY_WARNING, "a host's cable leads to the leaf of another rail" },
	  .check_fabric = diag_check_rails, .applies = diag_applies_on_fabric,
	  .cause = DIAG_CAUSE_MISCABLED, .rank = DIAG_RANK_EFFECT },
	{ { 0 } },
};
/* clang-format on */
