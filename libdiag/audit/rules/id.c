/* The id.* rules: what must be unique. */
#include <libdiag/audit/rules.h>

enum {
	MAX_PLACES_SHOWN = 4
};

/*
 * The port that an end port's node is plugged into, on a switch if there is one. NULL for adapters
 * listed without links: virtual functions share GUIDs and LIDs, and a ticket may hold hosts of
 * several fabrics.
 */
static const DiagPort *place_of(const DiagPort *end)
{
	const DiagPort *place = NULL;

	if (end->node->unrecorded || diag_port_is_external(end))
		return NULL;
	DIAG_FOR_EACH_PORT(port, end->node)
		if (port->peer && diag_port_end_port(port) == end &&
		    (!place || !diag_port_is_external(place)))
			place = port->peer;
	return place;
}

static char *places_of(const GPtrArray *ports)
{
	GString *text = g_string_new(NULL);

	for (guint i = 0; i < MIN(ports->len, MAX_PLACES_SHOWN); i++) {
		const DiagPort *port = ports->pdata[i];
		g_autofree char *place = diag_port_label(place_of(port));

		diag_text_add(text, i + 1 == ports->len ? " and " : ", ", "%s at %s",
			      diag_node_name(port->node) ?: diag_node_label(port->node), place);
	}
	if (ports->len > MAX_PLACES_SHOWN)
		g_string_append_printf(text, " and %u more", ports->len - MAX_PLACES_SHOWN);
	return g_string_free(text, FALSE);
}

/* Groups of ports by a number, in the order in which the numbers came up. */
typedef struct {
	GHashTable *by_number;
	GPtrArray *all;
} Groups;

typedef struct {
	guint64 number;
	GPtrArray *ports;
} Group;

static void free_group(gpointer group)
{
	g_ptr_array_unref(((Group *)group)->ports);
	g_free(group);
}

static Groups groups_make(void)
{
	return (Groups){ g_hash_table_new(diag_guid_hash, g_int64_equal),
			 g_ptr_array_new_with_free_func(free_group) };
}

static GPtrArray *groups_get(Groups *groups, guint64 number)
{
	Group *group = g_hash_table_lookup(groups->by_number, &number);

	if (!group) {
		group = g_memdup2(&(Group){ number, g_ptr_array_new() }, sizeof(Group));
		g_hash_table_insert(groups->by_number, &group->number, group);
		g_ptr_array_add(groups->all, group);
	}
	return group->ports;
}

static void groups_clear(Groups *groups)
{
	g_hash_table_unref(groups->by_number);
	g_ptr_array_unref(groups->all);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Groups, groups_clear)

static guint64 node_guid(const DiagPort *port)
{
	return port->node->guid;
}

/* The GUID that all the ports have, or 0. */
static guint64 common_guid(const GPtrArray *ports, guint64 (*guid_of)(const DiagPort *port))
{
	for (guint i = 1; i < ports->len; i++)
		if (guid_of(ports->pdata[i]) != guid_of(ports->pdata[0]))
			return 0;
	return guid_of(ports->pdata[0]);
}

static void report_group(DiagAudit *audit, const Group *group, const char *what, const char *advice)
{
	g_autofree char *places = places_of(group->ports);
	DiagFinding *finding = diag_audit_add(audit, NULL, "%s belongs to %s", what, places);

	g_ptr_array_extend(finding->ports, group->ports, NULL, NULL);
	for (guint i = 0; i < group->ports->len; i++)
		diag_finding_explains(finding, DIAG_CAUSE_ADDRESS,
				      diag_subject_node(diag_port_node(group->ports->pdata[i])));
	finding->advice = g_strdup(advice);
}

/* A node may use one GUID for itself and for its ports. */
static void add_guid(Groups *groups, guint64 guid, const DiagPort *port)
{
	GPtrArray *ports = guid ? groups_get(groups, guid) : NULL;

	if (ports && (!ports->len || diag_port_node(ports->pdata[ports->len - 1]) != port->node))
		g_ptr_array_add(ports, (gpointer)port);
}

/* Nodes with one GUID are one fault, even if their ports' GUIDs are alike too. */
static void check_guid(DiagAudit *audit, const Group *group)
{
	guint64 common = common_guid(group->ports, node_guid);
	g_autofree char *what = NULL;

	if (group->ports->len < 2 || (common && common != group->number))
		return;
	what = g_strdup_printf("GUID " DIAG_GUID_FORMAT, group->number);
	report_group(audit, group, what,
		     "unplug all but one, and give the others GUIDs of their own");
}

static gboolean check_duplicate_guid(DiagAudit *audit)
{
	g_auto(Groups) groups = groups_make();

	DIAG_FOR_EACH_NODE(node, audit->fabric) {
		DIAG_FOR_EACH_PORT(port, node) {
			if (!place_of(port))
				continue;
			add_guid(&groups, node->guid, port);
			add_guid(&groups, port->guid, port);
		}
	}
	for (guint i = 0; i < groups.all->len; i++)
		check_guid(audit, groups.all->pdata[i]);
	return groups.all->len > 0;
}

/* A port joins the group of an earlier one whose range of LIDs overlaps its own. */
static void add_lids(Groups *groups, GHashTable *group_of, const DiagPort *port)
{
	guint base = diag_port_get(port, DIAG_FIELD_LID), group = base;

	if (!place_of(port) || !diag_port_owns_lid(port, base))
		return;
	for (guint lid = base; diag_port_owns_lid(port, lid); lid++) {
		const GPtrArray *owners = diag_fabric_lid_owners(port->node->fabric, lid);
		guint first = 0;

		while (!place_of(owners->pdata[first]))
			first++;
		if (g_hash_table_contains(group_of, owners->pdata[first]))
			group = GPOINTER_TO_UINT(
				g_hash_table_lookup(group_of, owners->pdata[first]));
	}
	g_hash_table_insert(group_of, (gpointer)port, GUINT_TO_POINTER(group));
	g_ptr_array_add(groups_get(groups, group), (gpointer)port);
}

/* Ports with one GUID are the planes of one port, or else id.duplicate-guid reports them. */
static void check_lid(DiagAudit *audit, const Group *group)
{
	g_autofree char *what = NULL;
	guint shared = 0;

	if (group->ports->len < 2 || common_guid(group->ports, diag_port_guid))
		return;
	/* Two ranges that overlap share the start of the later one. */
	for (guint i = 0; i < 2; i++)
		shared = MAX(shared, diag_port_get(group->ports->pdata[i], DIAG_FIELD_LID));
	what = g_strdup_printf("LID %u", shared);
	report_group(
		audit, group, what,
		"have the subnet manager reassign the LIDs (opensm -r), and check that only one is master");
}

static gboolean check_duplicate_lid(DiagAudit *audit)
{
	g_autoptr(GHashTable) group_of = g_hash_table_new(NULL, NULL);
	g_auto(Groups) groups = groups_make();

	DIAG_FOR_EACH_NODE(node, audit->fabric)
		DIAG_FOR_EACH_PORT(port, node)
			add_lids(&groups, group_of, port);
	for (guint i = 0; i < groups.all->len; i++)
		check_lid(audit, groups.all->pdata[i]);
	return groups.all->len > 0;
}

static gboolean is_described(const DiagNode *node)
{
	return !node->texts[DIAG_TEXT_ALIAS] && !node->texts[DIAG_TEXT_DEVICE] &&
	       node->texts[DIAG_TEXT_DESCRIPTION] && !diag_node_is_aggregation(node) &&
	       diag_node_port_from(node, 0);
}

/* Nodes are in the order of their names, so those that share one are neighbours. */
static gboolean check_description(DiagAudit *audit)
{
	gboolean judged = FALSE;

	for (const DiagNode *node = diag_fabric_node(audit->fabric, 0), *next; node; node = next) {
		g_autoptr(GPtrArray) ports = g_ptr_array_new();
		g_autofree char *count = NULL;
		DiagFinding *finding;

		for (next = node; next && !g_strcmp0(diag_node_name(next), diag_node_name(node));
		     next = diag_node_next(next))
			if (is_described(next))
				g_ptr_array_add(ports, diag_node_port_from(next, 0));
		judged |= ports->len > 0 || node->texts[DIAG_TEXT_ALIAS];
		if (!ports->len || (!diag_node_has_factory_name(node) &&
				    (ports->len < 2 || common_guid(ports, node_guid))))
			continue;
		count = diag_text_count(ports->len, "node");
		finding = diag_audit_add(audit, NULL, "'%s' is the %s of %s", diag_node_name(node),
					 diag_node_has_factory_name(node) ? "factory description" :
									    "description",
					 count);
		g_ptr_array_extend(finding->ports, ports, NULL, NULL);
		finding->advice = g_strdup(
			"give each a name: rdma-ndd does it on hosts, and --node-name-map for any node");
	}
	return judged;
}

/* clang-format off */
const DiagRuleRow diag_id_rules[] = {
	{ { "id.duplicate-guid", DIAG_SEVERITY_CRITICAL, "two nodes or ports have the same GUID" },
	  .check_fabric = check_duplicate_guid, .applies = diag_applies_on_fabric },
	{ { "id.duplicate-lid", DIAG_SEVERITY_CRITICAL, "two ports have the same LID, or LID ranges that overlap" },
	  .check_fabric = check_duplicate_lid, .applies = diag_applies_on_fabric },
	{ { "id.description", DIAG_SEVERITY_INFO, "several nodes share a description, or a node still has the factory's" },
	  .check_fabric = check_description, .applies = diag_applies_on_fabric },
	{ { 0 } },
};
/* clang-format on */
