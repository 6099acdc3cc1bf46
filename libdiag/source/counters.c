/* The counters of a selection: from the agents, or from sysfs. */
#include <libdiag/fabric/counts.h>
#include <libdiag/source/private.h>

static gboolean is_local(const DiagSource *source, const DiagSelection *selection)
{
	return selection->fabric == source->adapters;
}

/* Without a sweep, the forwarding tables still show whom a LID leads to. */
static gboolean leads_elsewhere(DiagSource *source, const DiagPort *end, GHashTable *traced)
{
	const DiagPort *owner = g_hash_table_lookup(traced, end);

	if (!owner && end->route && (end->route->n_hops || end->route->lid))
		owner = diag_source_trace(source, diag_port_get(end, DIAG_FIELD_LID), NULL);
	g_hash_table_insert(traced, (gpointer)end, (gpointer)(owner ?: end));
	return owner && owner != end;
}

/* A request for counters travels by LID, and only over links that are Active. */
static gboolean has_route(const DiagSource *source, const DiagPort *end)
{
	guint state = diag_port_get(end, DIAG_FIELD_STATE);

	return diag_lid_is_assigned(diag_port_get(end, DIAG_FIELD_LID)) &&
	       diag_source_can_send_by_lid(source) && (!end->number || state >= DIAG_STATE_ARMED);
}

static DiagRecordState obstacle_of(DiagSource *source, const DiagPort *end, GHashTable *traced)
{
	if (!has_route(source, end))
		return DIAG_RECORD_NO_LID;
	/* An excerpt's LIDs have been checked against the subnet administrator's. */
	if (end->node->fabric == source->whole || end->node->fabric->of_some_hosts ?
		    diag_port_lid_rival(end) != NULL :
		    leads_elsewhere(source, end, traced))
		return DIAG_RECORD_SHARED_LID;
	return DIAG_RECORD_NOT_ASKED;
}

GHashTable *diag_source_lid_obstacles(DiagSource *source, const GPtrArray *ports)
{
	g_autoptr(GHashTable) traced = g_hash_table_new(NULL, NULL);
	GHashTable *obstacles = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < ports->len; i++) {
		DiagPort *end = diag_port_end_port(ports->pdata[i]);

		if (!g_hash_table_contains(obstacles, end))
			g_hash_table_insert(obstacles, end,
					    GUINT_TO_POINTER(obstacle_of(source, end, traced)));
	}
	return obstacles;
}

/* Forgets the last reading, so that it cannot pass for the next, and marks what cannot be asked. */
static void prepare(DiagSource *source, const GPtrArray *ports, gboolean all)
{
	g_autoptr(GHashTable) obstacles = diag_source_lid_obstacles(source, ports);

	for (guint i = 0; i < ports->len; i++) {
		DiagPort *port = ports->pdata[i];
		DiagRecordState state =
			GPOINTER_TO_UINT(g_hash_table_lookup(obstacles, diag_port_end_port(port)));

		diag_records_remove(&port->records, DIAG_ATTR_COUNTERS);
		if (all || state != DIAG_RECORD_NOT_ASKED)
			diag_records_remove(&port->records, DIAG_ATTR_WIDE_COUNTERS);
		if (state != DIAG_RECORD_NOT_ASKED)
			diag_port_store(port, diag_record_new_empty(DIAG_ATTR_COUNTERS, state));
	}
}

/* A flapping link is often down when one looks, so a switch's ports are read whatever their state.
 */
static gboolean is_counted(const DiagSource *source, const DiagPort *port)
{
	return !port->node->unrecorded &&
	       (diag_port_is_up(port) || diag_port_counts(port, NULL).any_known ||
		(source->live && diag_port_is_external(port) && diag_port_is_down(port)));
}

DiagSelection *diag_source_select_counted(DiagSource *source, GError **error)
{
	DiagFabric *fabric = diag_source_fabric(source, error);
	g_autoptr(GPtrArray) all = fabric ? diag_fabric_infiniband_ports(fabric) : NULL;
	g_autoptr(GPtrArray) ports = g_ptr_array_new();

	for (guint i = 0; all && i < all->len; i++)
		if (is_counted(source, all->pdata[i]))
			g_ptr_array_add(ports, all->pdata[i]);
	return all ? diag_selection_new(source, fabric, ports, TRUE) : NULL;
}

gboolean diag_source_can_send_by_lid(const DiagSource *source)
{
	const DiagPort *local = source->local.ports[DIAG_GSI];

	return local && diag_port_get(local, DIAG_FIELD_STATE) == DIAG_STATE_ACTIVE &&
	       diag_lid_is_assigned(diag_port_get(local, DIAG_FIELD_LID));
}

static void read_local(DiagSource *source, const GPtrArray *ports)
{
	for (guint i = 0; i < ports->len; i++) {
		DiagPort *port = ports->pdata[i];
		g_autofree char *folder =
			g_strdup_printf(DIAG_SYSFS_CLASS "/%s/ports/%u",
					port->node->texts[DIAG_TEXT_DEVICE], port->number);

		diag_sysfs_read_counters(port, folder);
		port->counted_at = g_get_monotonic_time() + source->clock_offset;
	}
}

/* A port without error counters must not look clean. */
gboolean diag_mark_uncounted(const GPtrArray *ports)
{
	gboolean any = FALSE;

	for (guint i = 0; i < ports->len; i++) {
		DiagPort *port = ports->pdata[i];
		DiagCounts counts = diag_port_counts(port, NULL);
		gboolean explained =
			diag_port_record(port, DIAG_ATTR_COUNTERS) ||
			diag_record_failed(diag_port_record(port, DIAG_ATTR_WIDE_COUNTERS));

		any |= counts.any_known || explained;
		if (!counts.has_errors && !explained &&
		    !(ports->len > 1 && diag_port_is_idle(port)))
			diag_port_store(port, diag_record_new_empty(DIAG_ATTR_COUNTERS,
								    DIAG_RECORD_ABSENT));
	}
	return any;
}

static gboolean has_unread_link(const DiagNode *node, DiagAttr attr)
{
	DIAG_FOR_EACH_PORT(port, node)
		if (diag_port_is_up(port) && diag_record_failed(diag_port_record(port, attr)))
			return TRUE;
	return FALSE;
}

/* Where a switch fails for its links, its empty ports would only lengthen the list. */
static void forget_repeated_failures(const GPtrArray *ports, DiagAttr attr)
{
	for (guint i = 0; ports->len > 1 && i < ports->len; i++) {
		DiagPort *port = ports->pdata[i];

		if (diag_record_failed(diag_port_record(port, attr)) && diag_port_is_idle(port) &&
		    has_unread_link(port->node, attr))
			diag_records_remove(&port->records, attr);
	}
}

static gboolean has_counted_plane(const DiagPort *port)
{
	DIAG_FOR_EACH_PORT(other, port->node)
		if (other->guid == port->guid &&
		    diag_port_get(other, DIAG_FIELD_LID) == diag_port_get(port, DIAG_FIELD_LID) &&
		    diag_port_counts(other, NULL).has_errors)
			return TRUE;
	return FALSE;
}

/* Planes with one GUID and LID are one port, whose agent may keep only one set of counters. */
static void excuse_planes(const GPtrArray *ports)
{
	for (guint i = 0; i < ports->len; i++) {
		DiagPort *port = ports->pdata[i];

		if (diag_record_state(diag_port_record(port, DIAG_ATTR_COUNTERS)) ==
			    DIAG_RECORD_REJECTED &&
		    port->node->type == DIAG_NODE_CA && has_counted_plane(port))
			diag_port_store(port, diag_record_new_empty(DIAG_ATTR_COUNTERS,
								    DIAG_RECORD_UNSUPPORTED));
	}
}

gboolean diag_live_read_counters(DiagSource *source, DiagSelection *selection, gboolean all,
				 GError **error)
{
	gboolean local = is_local(source, selection);

	if (local) {
		read_local(source, selection->ports);
	} else {
		prepare(source, selection->ports, all);
		if (!(all ? diag_counters_read : diag_counters_read_errors)(
			    source->engine, selection->ports, source->clock_offset, error))
			return FALSE;
		excuse_planes(selection->ports);
		forget_repeated_failures(selection->ports, DIAG_ATTR_COUNTERS);
		forget_repeated_failures(selection->ports, DIAG_ATTR_WIDE_COUNTERS);
	}
	/* A virtual function has no counters, which is no reason to fail a node check. */
	if (all || !local)
		diag_mark_uncounted(selection->ports);
	return TRUE;
}

void diag_source_try_errors(DiagSource *source, const GPtrArray *ports)
{
	g_autoptr(GPtrArray) routed = g_ptr_array_new();

	for (guint i = 0; source->engine && i < ports->len; i++) {
		const DiagPort *end = diag_port_end_port(ports->pdata[i]);

		if (has_route(source, end) && !diag_port_lid_rival(end))
			g_ptr_array_add(routed, ports->pdata[i]);
	}
	if (routed->len)
		diag_counters_glance(source->engine, routed);
}

/* Traffic goes on, and so may errors: only an error counter that did not go down is proof. */
static gboolean kept_errors(const DiagPort *port, const DiagReading *before)
{
	DiagCounts counts = diag_port_counts(port, before);
	gboolean kept = FALSE;

	for (guint i = 0; i < DIAG_N_COUNTERS; i++) {
		const DiagCount *count = &counts.of[i];

		kept |= diag_counter_nth(i)->kind == DIAG_COUNTS_ERRORS &&
			count->value > count->delta;
	}
	return kept;
}

gboolean diag_source_zero_counters(DiagSource *source, DiagSelection *selection, GError **error)
{
	g_autoptr(DiagReading) before = diag_reading_new(selection->fabric);
	g_autoptr(GPtrArray) uncleared = g_ptr_array_new();
	g_autofree char *count = NULL;
	g_autofree char *first = NULL;

	if (!source->live || is_local(source, selection))
		return diag_fail(
			error, DIAG_ERROR_INVALID,
			"counters can be cleared only on the live fabric, and not through sysfs or in a file");
	if (!diag_counters_zero(source->engine, selection->ports, uncleared, error) ||
	    !diag_source_read(source, selection, DIAG_GROUP_COUNTERS, error))
		return FALSE;
	for (guint i = 0; !uncleared->len && i < selection->ports->len; i++)
		if (kept_errors(selection->ports->pdata[i], before))
			g_ptr_array_add(uncleared, selection->ports->pdata[i]);
	if (!uncleared->len)
		return TRUE;
	count = diag_text_count(uncleared->len, "port");
	first = diag_port_label(uncleared->pdata[0]);
	return diag_fail(error, DIAG_ERROR_NOT_APPLIED,
			 "the counters of %s were not cleared, among them %s", count, first);
}
