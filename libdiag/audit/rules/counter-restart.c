/* A restart takes all the links of a host or switch down, and is one counter.errors finding. */
#include <libdiag/audit/rules/counter.h>

/* The firmware, the boot loader and the driver may each bring the link up anew. */
enum {
	USUAL_RESTART_DOWNS = 2,
	MAX_RESTART_DOWNS = 10,
};

/* What the links of a host or a node have counted. */
typedef struct {
	GPtrArray *ports;		  /* its own ends */
	guint64 fewest_downs, most_downs; /* at the far ends */
	gboolean cleared;		  /* all its own ends have started again from 0 */
	gboolean saw_downs;		  /* one of its own ends has counted a link down */
} Outage;

static void add_node(Outage *outage, const DiagAudit *audit, const DiagNode *node)
{
	guint index = diag_link_downs_index();

	DIAG_FOR_EACH_PORT(port, node) {
		DiagCounts own;
		guint64 downs;

		if (!outage->fewest_downs || !port->peer || !diag_link_is_cabled(port))
			continue;
		own = diag_port_counts(port, audit->options->earlier);
		downs = diag_port_counts(port->peer, audit->options->earlier).of[index].delta;
		outage->fewest_downs = MIN(outage->fewest_downs, downs);
		outage->most_downs = MAX(outage->most_downs, downs);
		outage->cleared &= own.cleared;
		outage->saw_downs |= own.of[index].delta > 0;
		g_ptr_array_add(outage->ports, port);
	}
}

/* A node that kept running would have counted the link downs at its own ends too. */
static gboolean is_restart(const Outage *outage)
{
	return !outage->saw_downs &&
	       outage->most_downs <= (outage->cleared ? MAX_RESTART_DOWNS : USUAL_RESTART_DOWNS);
}

static gboolean is_reported(const Outage *outage, GHashTable *links)
{
	for (guint i = 0; i < outage->ports->len; i++)
		if (!g_hash_table_contains(links, diag_subject_link(outage->ports->pdata[i])))
			return FALSE;
	return TRUE;
}

static char *outage_text(const Outage *outage)
{
	g_autofree char *times = diag_text_count(outage->most_downs, "time");
	g_autofree char *links = outage->ports->len > 1 ?
					 g_strdup_printf("all its %u links", outage->ports->len) :
					 g_strdup("its link");

	if (outage->most_downs == 1)
		return g_strdup_printf("%s went down once", links);
	return g_strdup_printf("%s went down %s%s", links,
			       outage->fewest_downs < outage->most_downs ? "up to " : "", times);
}

static DiagFinding *report(DiagAudit *audit, const Outage *outage, const char *name)
{
	gboolean of_switch = diag_port_is_external(outage->ports->pdata[0]);
	g_autofree char *text = outage_text(outage);
	const char *verb = outage->cleared ? " has restarted" : " seems to have restarted";
	DiagFinding *finding = diag_audit_add(audit, NULL, "%s%s%s: %s", of_switch ? "switch " : "",
					      name, is_restart(outage) ? verb : "", text);

	if (is_restart(outage)) {
		finding->severity = of_switch ? DIAG_SEVERITY_WARNING : DIAG_SEVERITY_INFO;
		finding->advice = g_strdup("if nobody restarted it, read its log");
	} else {
		finding->severity =
			diag_rise_severity(audit, diag_link_downs_index(), outage->most_downs);
		finding->advice = g_strdup(
			"its links went down together, so suspect the node: read its log, and check its power and cooling");
	}
	return finding;
}

/* One link alone is taken for a restart only if the counters at that end show it. */
static void check_nodes(DiagAudit *audit, DiagNode *const *nodes, guint count, const char *name,
			GHashTable *links)
{
	g_autoptr(GPtrArray) ports = g_ptr_array_new();
	Outage outage = { ports, .fewest_downs = G_MAXUINT64, .cleared = TRUE };
	DiagFinding *finding;

	for (guint i = 0; i < count; i++)
		add_node(&outage, audit, nodes[i]);
	if (!outage.fewest_downs || is_reported(&outage, links) ||
	    (ports->len == 1 && !(outage.cleared && is_restart(&outage))) ||
	    !diag_rise_severity(audit, diag_link_downs_index(), outage.most_downs))
		return;
	finding = report(audit, &outage, name);
	for (guint i = 0; i < ports->len; i++) {
		diag_finding_add_link(finding, ports->pdata[i], diag_port_peer(ports->pdata[i]));
		g_hash_table_add(links, (gpointer)diag_subject_link(ports->pdata[i]));
	}
}

static void check_host(DiagAudit *audit, const DiagNode *node, GHashTable *links)
{
	const char *host = diag_node_host(node);
	const GPtrArray *adapters = host ? diag_fabric_host_adapters(audit->fabric, host) : NULL;

	if (adapters && adapters->pdata[0] == node)
		check_nodes(audit, (DiagNode *const *)adapters->pdata, adapters->len, host, links);
}

/* The largest thing that explains a link down comes first: a switch, a host, then an adapter. */
GHashTable *diag_report_restarts(DiagAudit *audit)
{
	GHashTable *links = g_hash_table_new(NULL, NULL);

	DIAG_FOR_EACH_NODE(node, audit->fabric)
		if (node->type == DIAG_NODE_SWITCH)
			check_nodes(audit, &node, 1, diag_node_label(node), links);
	DIAG_FOR_EACH_NODE(node, audit->fabric)
		check_host(audit, node, links);
	DIAG_FOR_EACH_NODE(node, audit->fabric)
		if (node->type != DIAG_NODE_SWITCH)
			check_nodes(audit, &node, 1, diag_node_label(node), links);
	return links;
}
