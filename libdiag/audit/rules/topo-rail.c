/* topo.rail: where each leaf serves one adapter of every host, a cable to the wrong leaf. */
#include <libdiag/audit/rules/topo.h>

enum {
	MAJORITY = 3 /* "most" of a leaf's hosts are this many for each of the "few" */
};

/* The device that most of a leaf's hosts use. */
typedef struct {
	const char *device; /* NULL if the leaf is no rail */
	guint count, total, family;
} Rail;

typedef struct {
	Rail *by_node;	     /* by its index */
	GHashTable *devices; /* of all rails */
} Rails;

/* "mlx5_0" of "gpu01 mlx5_0". NULL if the description is not a host and a device. */
static const char *device_of(const DiagPort *port)
{
	const DiagNode *far = diag_port_leads_to_host(port) ? port->peer->node : NULL;
	const char *space =
		far && diag_node_host(far) ? strchr(far->texts[DIAG_TEXT_DESCRIPTION], ' ') : NULL;

	return space && !strchr(space + 1, ' ') ? space + 1 : NULL;
}

static Rail survey(const DiagNode *leaf)
{
	g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
	Rail rail = { .family = diag_leaf_family(leaf) };

	DIAG_FOR_EACH_PORT(port, leaf) {
		const char *device = device_of(port);
		guint count;

		if (!device)
			continue;
		count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, device)) + 1;
		g_hash_table_insert(counts, (gpointer)device, GUINT_TO_POINTER(count));
		rail.total++;
		rail.device = count > rail.count ? device : rail.device;
		rail.count = MAX(rail.count, count);
	}
	if (rail.count < MAJORITY * MAX(rail.total - rail.count, 1))
		rail.device = NULL;
	return rail;
}

static const Rail *rail_of(const Rails *rails, const DiagPort *port)
{
	return &rails->by_node[port->node->index];
}

/* The ports of rail leaves that the host is cabled to. One plane stands for a whole port. */
static GPtrArray *cables_of(const Rails *rails, const GPtrArray *adapters)
{
	GPtrArray *cables = g_ptr_array_new();

	for (guint i = 0; i < adapters->len; i++) {
		DIAG_FOR_EACH_PORT(port, adapters->pdata[i]) {
			if (!port->peer || !device_of(port->peer) ||
			    !rail_of(rails, port->peer)->device)
				continue;
			g_ptr_array_add(cables, port->peer);
			if (diag_link_is_plane(port))
				break;
		}
	}
	return cables;
}

/*
 * A cable is in the wrong place only if the host has the adapter that belongs there, and names all
 * of its adapters as the rails do. A host of another kind may have two cables to one leaf on
 * purpose, so there another leaf of its own must be waiting for this adapter.
 */
static gboolean is_misplaced(const Rails *rails, const GPtrArray *cables, const DiagPort *port)
{
	const Rail *rail = rail_of(rails, port);
	gboolean has_right_one = FALSE,
		 is_wanted = diag_host_family(port->peer->node) == rail->family;

	if (!g_strcmp0(device_of(port), rail->device))
		return FALSE;
	for (guint i = 0; i < cables->len; i++) {
		const char *device = device_of(cables->pdata[i]);

		if (!g_hash_table_contains(rails->devices, device))
			return FALSE;
		has_right_one |= !g_strcmp0(device, rail->device);
		is_wanted |= !g_strcmp0(device_of(port), rail_of(rails, cables->pdata[i])->device);
	}
	return has_right_one && is_wanted;
}

static void report(DiagAudit *audit, const Rails *rails, const GPtrArray *misplaced)
{
	const DiagPort *first = misplaced->pdata[0], *last = misplaced->pdata[misplaced->len - 1];
	const Rail *rail = rail_of(rails, first);
	DiagFinding *finding = diag_audit_add(
		audit, first, "the host uses %s here, while %u of the %u hosts on this leaf use %s",
		device_of(first), rail->count, rail->total, rail->device);

	for (guint i = 1; i < misplaced->len; i++) {
		const DiagPort *port = misplaced->pdata[i];
		g_autofree char *label = diag_port_label(port);

		diag_finding_append(finding, "; its %s is at %s, where most hosts use %s",
				    device_of(port), label, rail_of(rails, port)->device);
		g_ptr_array_add(finding->ports, (gpointer)port);
		g_ptr_array_add(finding->ports, port->peer);
		diag_finding_about(finding, diag_subject_link(port));
	}
	if (misplaced->len == 2 && !g_strcmp0(device_of(last), rail->device) &&
	    !g_strcmp0(device_of(first), rail_of(rails, last)->device))
		finding->advice = g_strdup_printf(
			"unless this is intended, swap the cables of %s and %s at %s",
			device_of(first), device_of(last), diag_node_host(first->peer->node));
	else
		finding->advice = g_strdup(
			"unless this is intended, cable each of its adapters to a leaf of its own rail");
}

/* `adapters` are those of one host, which gets one finding. */
static void check_host(DiagAudit *audit, const Rails *rails, const GPtrArray *adapters)
{
	g_autoptr(GPtrArray) cables = cables_of(rails, adapters);
	g_autoptr(GPtrArray) misplaced = g_ptr_array_new();

	for (guint i = 0; i < cables->len; i++)
		if (is_misplaced(rails, cables, cables->pdata[i]))
			g_ptr_array_add(misplaced, cables->pdata[i]);
	if (misplaced->len)
		report(audit, rails, misplaced);
}

gboolean diag_check_rails(DiagAudit *audit)
{
	g_autofree guint *n_hosts = diag_count_hosts(audit->fabric);
	g_autofree Rail *by_node = g_new0(Rail, audit->fabric->nodes->len);
	g_autoptr(GHashTable) devices = g_hash_table_new(g_str_hash, g_str_equal);
	Rails rails = { by_node, devices };
	gboolean judged = FALSE;

	DIAG_FOR_EACH_NODE(node, audit->fabric) {
		if (diag_node_is_leaf(node, n_hosts))
			by_node[node->index] = survey(node);
		if (by_node[node->index].device)
			g_hash_table_add(devices, (gpointer)by_node[node->index].device);
		judged |= by_node[node->index].total > 0;
	}
	if (g_hash_table_size(devices) < 2)
		return judged;
	DIAG_FOR_EACH_NODE(node, audit->fabric) {
		const char *host = diag_node_host(node);
		const GPtrArray *adapters =
			host ? diag_fabric_host_adapters(audit->fabric, host) : NULL;

		if (adapters && adapters->pdata[0] == node)
			check_host(audit, &rails, adapters);
	}
	return judged;
}
