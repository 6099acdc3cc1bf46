/* The route.* rules: what the switches' forwarding tables do with hosts' traffic. */
#include <libdiag/audit/rules.h>

/* Faults of one cause, which are reported together. */
typedef struct {
	const DiagRouteFault *first;
	guint64 pairs;
	guint n_faults;
} Group;

/* id.duplicate-lid explains why the routes to a shared LID reach only one of its owners. */
static DiagRouteScope scope_of(const DiagAudit *audit)
{
	return (DiagRouteScope){ audit->hosts,
				 diag_audit_runs(audit->options, "id.duplicate-lid") };
}

/* NULL if there is nothing to judge. */
static const DiagRoutes *routes_of(DiagAudit *audit)
{
	DiagRouteScope scope = scope_of(audit);

	if (!audit->routes && diag_fabric_has_table(audit->fabric, DIAG_TABLE_FORWARDING))
		audit->routes = diag_routes_check(audit->fabric, &scope);
	return audit->routes && audit->routes->n_hosts ? audit->routes : NULL;
}

/* Both ends of each link from `first` on, in the order in which packets pass them. */
static void add_links(DiagFinding *finding, const GPtrArray *hops, guint first)
{
	for (guint i = first; i < hops->len; i++) {
		g_ptr_array_add(finding->ports, hops->pdata[i]);
		g_ptr_array_add(finding->ports, diag_port_peer(hops->pdata[i]));
	}
}

static char *links_text(const GPtrArray *hops, guint first)
{
	GString *text = g_string_new(NULL);

	for (guint i = first; i < hops->len; i++) {
		g_autofree char *link = diag_link_label(hops->pdata[i]);

		diag_text_add(text, ", ", "%s", link);
	}
	return g_string_free(text, FALSE);
}

/* Whether sweep.unreachable has a finding on what hides the route. */
static gboolean is_missing(const DiagRouteFault *fault)
{
	const DiagNode *node = fault->node;

	return diag_table_failed(diag_port_table(node->ports[0], DIAG_TABLE_FORWARDING)) ||
	       diag_record_failed(diag_node_record(node, DIAG_ATTR_SWITCH_INFO)) || node->lacks ||
	       diag_node_lacks(node, DIAG_SCOPE_TOPOLOGY) ||
	       diag_port_hides_far_end(fault->example->stop);
}

/* Every route rule reports unknown routes, since any may run alone. Merging leaves one finding. */
static void report_unknown(DiagAudit *audit, const DiagRoutes *routes)
{
	const DiagRouteFault *first = NULL;
	g_autofree char *count = NULL, *pairs = NULL;
	DiagFinding *finding;
	guint64 n_pairs = 0;
	guint n_faults = 0;

	for (guint i = 0; i < routes->faults->len; i++) {
		const DiagRouteFault *fault = routes->faults->pdata[i];

		if (fault->outcome != DIAG_PATH_UNKNOWN || is_missing(fault))
			continue;
		first = first ?: fault;
		n_pairs += fault->pairs;
		n_faults++;
	}
	if (!first)
		return;
	count = diag_text_count(n_faults, "switch");
	pairs = diag_text_count(n_pairs, "pair");
	finding = diag_audit_add(audit, NULL, "the routes of %s could not be followed at %s: %s",
				 pairs, count, first->example->cause);
	finding->severity = DIAG_SEVERITY_UNKNOWN;
	g_ptr_array_add(finding->ports, first->example->stop);
	diag_finding_advise(finding, NULL,
			    diag_switch_has_private_tables(first->node) ?
				    "leave these rules out with --skip route" :
				    "collect every switch's table again, with dump_fts");
	diag_finding_about(finding, audit->fabric);
	diag_finding_merging(finding)->cause = DIAG_CAUSE_ROUTING;
	diag_finding_merging(finding)->clause = g_strdup("");
}

static gboolean is_dead_end(const DiagRouteFault *fault)
{
	return fault->outcome != DIAG_PATH_UNKNOWN && fault->outcome != DIAG_PATH_LOOP;
}

/*
 * Stale tables lead into both ends of a link that has gone, and a LID that was never routed fails
 * at every leaf. So faults with the same key, like those of one switch, are of one cause.
 */
static GBytes *key_of(const DiagRouteFault *fault)
{
	return g_bytes_new_static(fault->lids->data, fault->outcome == DIAG_PATH_DOWN_PORT ?
							     0 :
							     fault->lids->len * sizeof(guint));
}

/* Points each of `group_of` that is a dead end to the one of `groups` that it belongs to. */
static void group_faults(const GPtrArray *faults, Group *groups, Group **group_of)
{
	g_autoptr(GHashTable) by_node = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
							     (GDestroyNotify)g_bytes_unref, NULL);

	for (guint i = 0; i < faults->len; i++) {
		const DiagRouteFault *fault = faults->pdata[i];
		GBytes *key = is_dead_end(fault) ? key_of(fault) : NULL;
		Group *group;

		if (!key)
			continue;
		group = g_hash_table_lookup(by_node, fault->node) ?:
				g_hash_table_lookup(by_key, key)  ?:
								    &groups[i];
		group->first = group->first ?: fault;
		group->pairs += fault->pairs;
		group->n_faults++;
		g_hash_table_insert(by_node, (gpointer)fault->node, group);
		g_hash_table_insert(by_key, key, group);
		group_of[i] = group;
	}
}

static void advise_on_route(DiagFinding *finding, const DiagPath *path)
{
	g_autofree char *advice = g_strdup_printf(
		"check that the subnet manager is running, read its log, and have it recompute the routes; to follow one route: ibpath %u %u",
		(guint)diag_port_get(path->from, DIAG_FIELD_LID), path->lid);

	diag_finding_advise(finding, NULL, advice);
}

static void report_dead_end(DiagAudit *audit, const DiagRouteFault *fault, const Group *group)
{
	g_autofree char *text = diag_route_fault_text(fault);
	g_autofree char *pairs = diag_text_count(group->pairs, "pair");
	const DiagPath *path = fault->example;
	DiagFinding *finding;

	if (fault == group->first && group->n_faults > 1 && group->pairs)
		finding = diag_audit_add(audit, NULL, "the routes of %s fail in %u places: %s",
					 pairs, group->n_faults, path->cause);
	else
		finding = diag_audit_add(audit, NULL, "%s", text);
	add_links(finding, path->hops, 0);
	if (path->outcome == DIAG_PATH_DOWN_PORT || !path->hops->len)
		g_ptr_array_add(finding->ports, path->stop);
	diag_finding_set_site(finding, path->stop);
	advise_on_route(finding, path);
	diag_finding_about(finding, diag_subject_node(group->first->node));
	diag_finding_merging(finding)->cause = DIAG_CAUSE_ROUTING;
	diag_finding_merging(finding)->clause = g_strdup(path->cause);
}

static gboolean check_unreachable(DiagAudit *audit)
{
	const DiagRoutes *routes = routes_of(audit);
	g_autofree Group *groups = routes ? g_new0(Group, routes->faults->len) : NULL;
	g_autofree Group **group_of = routes ? g_new0(Group *, routes->faults->len) : NULL;

	if (!routes)
		return FALSE;
	group_faults(routes->faults, groups, group_of);
	for (guint i = 0; i < routes->faults->len; i++)
		if (group_of[i])
			report_dead_end(audit, routes->faults->pdata[i], group_of[i]);
	report_unknown(audit, routes);
	return TRUE;
}

static void report_loop(DiagAudit *audit, const DiagRouteFault *fault)
{
	guint start = diag_path_loop_start(fault->example);
	g_autofree char *text = diag_route_fault_text(fault);
	g_autofree char *links = links_text(fault->example->hops, start);
	DiagFinding *finding = diag_audit_add(audit, NULL, "%s; the loop is %s", text, links);

	add_links(finding, fault->example->hops, start);
	advise_on_route(finding, fault->example);
}

static gboolean check_loop(DiagAudit *audit)
{
	const DiagRoutes *routes = routes_of(audit);

	if (!routes)
		return FALSE;
	for (guint i = 0; i < routes->faults->len; i++)
		if (((DiagRouteFault *)routes->faults->pdata[i])->outcome == DIAG_PATH_LOOP)
			report_loop(audit, routes->faults->pdata[i]);
	report_unknown(audit, routes);
	return TRUE;
}

static void report_credit_loop(DiagAudit *audit, const GPtrArray *cycle, gboolean proven)
{
	g_autofree char *links = links_text(cycle, 0);
	DiagFinding *finding = diag_audit_add(
		audit, NULL,
		"hosts' traffic can deadlock%s, since each of these %u links waits for the next: %s",
		proven ? "" : " if it all shares one virtual lane", cycle->len, links);

	add_links(finding, cycle, 0);
	finding->brief = g_strdup_printf("a credit loop of %u links, through %s", cycle->len,
					 diag_node_label(diag_port_node(cycle->pdata[0])));
	if (!proven)
		finding->severity = DIAG_SEVERITY_WARNING;
	diag_finding_advise(
		finding, NULL,
		proven ?
			"the subnet manager may have fallen back to minhop: read its log, and give it a routing engine that suits the topology" :
			"the service levels (SLs) are not known; see in the subnet manager's log which routing engine is in use: lash, dfsssp and torus-2QoS use SLs to avoid this loop, and the others do not");
}

static gboolean check_credit_loop(DiagAudit *audit)
{
	const DiagRoutes *routes = routes_of(audit);
	DiagRouteScope scope = scope_of(audit);
	DiagLaneVerdict lanes;

	if (!routes)
		return FALSE;
	report_unknown(audit, routes);
	if (!routes->cycle)
		return TRUE;
	lanes = diag_lanes_check(audit->fabric, &scope);
	if (lanes.cycle || !lanes.known)
		report_credit_loop(audit, lanes.cycle ?: routes->cycle, lanes.cycle != NULL);
	g_clear_pointer(&lanes.cycle, g_ptr_array_unref);
	return TRUE;
}

/* One routing engine made all the tables, so all the switches are one finding. */
static void report_imbalance(DiagAudit *audit, const GArray *imbalances)
{
	const DiagImbalance *worst = (const DiagImbalance *)imbalances->data;
	g_autofree char *paths = diag_text_count(worst->busiest.paths, "path");
	g_autofree char *share = diag_text_count(worst->share, "");
	g_autofree char *others = diag_text_count(imbalances->len - 1, "other switch");
	DiagFinding *finding = diag_audit_add(
		audit, worst->busiest.port,
		"carries %s where an even share would be %s, and %u of the switch's %u uplinks carry none%s%s",
		paths, share, worst->n_idle, worst->n_uplinks,
		imbalances->len > 1 ? "; the load is also uneven at " : "",
		imbalances->len > 1 ? others : "");

	diag_finding_advise(
		finding, NULL,
		"on a fat tree, ftree spreads the paths evenly; see the loads: ibpath --all");
}

/* Loads mean little if routing is adaptive, or if only some of the paths are counted. */
static gboolean check_imbalance(DiagAudit *audit)
{
	const DiagRoutes *routes = audit->hosts ? NULL : routes_of(audit);

	if (!routes || routes->adaptive == DIAG_ADAPTIVE_ON || routes->unknown)
		return FALSE;
	if (!routes->imbalances->len)
		return TRUE;
	/* An uplink may be idle only because the routes over it are broken. */
	if (routes->failed)
		return FALSE;
	report_imbalance(audit, routes->imbalances);
	return TRUE;
}

/* clang-format off */
#define OF_ROUTES .applies = diag_applies_on_fabric, .groups = DIAG_GROUP_ROUTES

const DiagRuleRow diag_route_rules[] = {
	{ { "route.unreachable", DIAG_SEVERITY_CRITICAL, "routes between hosts, or to the subnet manager, end nowhere, at a down port or at the wrong node" },
	  .check_fabric = check_unreachable, OF_ROUTES, .rank = DIAG_RANK_CAUSE },
	{ { "route.loop", DIAG_SEVERITY_CRITICAL, "a route comes back to a switch that it has already passed" },
	  .check_fabric = check_loop, OF_ROUTES },
	{ { "route.credit-loop", DIAG_SEVERITY_CRITICAL, "the routes can deadlock; only a warning if the service levels are unknown" },
	  .check_fabric = check_credit_loop, OF_ROUTES },
	{ { "route.imbalance", DIAG_SEVERITY_INFO, "an uplink carries twice its share of the routes while others carry none, and routing is not adaptive" },
	  .check_fabric = check_imbalance, OF_ROUTES },
	{ { 0 } },
};
/* clang-format on */
