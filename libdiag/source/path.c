/* Traces one path. Live, it reads only what lies on the way, by directed route. */
#include <libdiag/collect/tables.h>
#include <libdiag/routing/path.h>
#include <libdiag/source/private.h>

/* The switches whose tables the path has used, as their ports 0. */
static GPtrArray *switches_on(const DiagPath *path)
{
	GPtrArray *ends = g_ptr_array_new();

	if (!path->from->number && path->stop != path->to)
		g_ptr_array_add(ends, path->from);
	for (guint i = 0; i < path->hops->len; i++)
		if (diag_port_is_external(diag_port_peer(path->hops->pdata[i])))
			g_ptr_array_add(ends,
					diag_port_end_port(diag_port_peer(path->hops->pdata[i])));
	return ends;
}

/* The port that the path would leave by next, if that is what is not known; or NULL. */
static DiagPort *unknown_exit(const DiagPath *path)
{
	DiagPort *last = path->hops->len ? path->hops->pdata[path->hops->len - 1] : NULL;
	guint entry;

	/* A port that was found from its far end still needs its state and partitions read. */
	if (last && !diag_port_is_external(last->peer) &&
	    !diag_port_record(last, DIAG_ATTR_PORT_INFO))
		return last;
	if (path->outcome != DIAG_PATH_UNKNOWN || !path->lid)
		return NULL;
	if (path->stop->number)
		return path->stop;
	entry = diag_switch_entry(path->stop->node, path->lid);
	return entry < DIAG_ENTRY_NONE ? diag_node_add_port(path->stop->node, entry) : NULL;
}

/* One end tells a link's state and rate. The vendor's attribute only tells FDR10 from QDR. */
static gboolean read_exit(DiagSource *source, DiagPort *port, GError **error)
{
	g_autoptr(GPtrArray) ports = g_ptr_array_new();
	gboolean ok;

	g_ptr_array_add(ports, port);
	if (!diag_port_record(port, DIAG_ATTR_PORT_INFO))
		diag_attr_ask(source->engine, port, DIAG_ATTR_PORT_INFO);
	if (!diag_engine_run(source->engine, error))
		return FALSE;
	if (diag_port_rate(port).could_also_be && diag_attr_is_offered(port, DIAG_ATTR_VENDOR_PORT))
		diag_attr_ask(source->engine, port, DIAG_ATTR_VENDOR_PORT);
	ok = diag_find_peers(source->engine, ports, error);
	diag_fabric_finish(source->unswept, source->aliases);
	return ok;
}

/* Reads the first thing on the path that is not in `fresh`. `more` says whether there was one. */
static gboolean read_next(DiagSource *source, const DiagPath *path, GHashTable *fresh,
			  gboolean *more, GError **error)
{
	g_autoptr(GPtrArray) switches = switches_on(path);
	DiagPort *exit;

	*more = TRUE;
	for (guint i = 0; i < switches->len; i++) {
		DiagPort *end = switches->pdata[i];

		if (g_hash_table_add(fresh, end) &&
		    path->lid <= diag_port_get(end, DIAG_FIELD_LINEAR_FDB_TOP)) {
			diag_table_ask(source->engine, end, DIAG_TABLE_FORWARDING,
				       path->lid / DIAG_LIDS_IN_BLOCK);
			return diag_engine_run(source->engine, error);
		}
	}
	exit = unknown_exit(path);
	*more = exit && exit->node->fabric != source->whole && g_hash_table_add(fresh, exit);
	return !*more || read_exit(source, exit, error);
}

static DiagPath *walk(DiagSource *source, DiagPort *from, DiagPort *to, guint lid, GError **error)
{
	g_autoptr(GHashTable) fresh = g_hash_table_new(NULL, NULL);

	for (;;) {
		g_autoptr(DiagPath) path = diag_path_new(from, to, lid);
		gboolean more;

		if (!read_next(source, path, fresh, &more, error))
			return NULL;
		if (!more)
			return g_steal_pointer(&path);
	}
}

static gboolean read_switch_modes(DiagSource *source, const DiagPath *path, GError **error)
{
	g_autoptr(GPtrArray) switches = switches_on(path);

	for (guint i = switches->len; i-- > 0;)
		if (diag_node_record(diag_port_node(switches->pdata[i]), DIAG_ATTR_VENDOR_MASKS))
			g_ptr_array_remove_index(switches, i);
	return diag_read_groups(source->engine, switches, DIAG_GROUP_ROUTES, FALSE, error);
}

/* A fault is looked at twice, since the subnet manager may be rerouting. */
static gboolean read_path(DiagSource *source, DiagPort *from, DiagPort *to, guint lid,
			  GError **error)
{
	g_autoptr(DiagPath) path = walk(source, from, to, lid, error);
	g_autoptr(DiagPath) again = NULL;

	if (!path || path->outcome == DIAG_PATH_ARRIVES || path->outcome == DIAG_PATH_UNKNOWN)
		return path && read_switch_modes(source, path, error);
	if (!diag_source_pause(source, DIAG_REROUTE_SECONDS, error))
		return FALSE;
	if (path->stop->node->type == DIAG_NODE_SWITCH)
		diag_attr_ask(source->engine, path->stop, DIAG_ATTR_SWITCH_INFO);
	again = diag_engine_run(source->engine, error) ? walk(source, from, to, lid, error) : NULL;
	return again && read_switch_modes(source, again, error);
}

DiagPort *diag_source_in_sweep(DiagSource *source, DiagPort *port, GError **error)
{
	g_autofree char *label = diag_port_label(port);
	DiagTarget target = { DIAG_TARGET_GUID, label, diag_port_guid(port) };
	DiagPort *end;

	if (port->node->fabric == (source->whole ?: source->unswept))
		return port;
	end = diag_source_find(source, &target, error);
	return end ? diag_source_port_of(source, end, port->number, error) : NULL;
}

DiagPath *diag_source_trace_path(DiagSource *source, DiagPort *from, DiagPort *to, guint lid,
				 GError **error)
{
	from = diag_source_in_sweep(source, diag_port_end_port(from), error);
	to = from ? diag_source_in_sweep(source, diag_port_end_port(to), error) : NULL;
	if (!to)
		return NULL;
	if (from == to || (lid && !diag_port_owns_lid(to, lid))) {
		g_autofree char *label = diag_port_label(to);

		if (from == to)
			diag_fail(error, DIAG_ERROR_INVALID, "both ends of the path are %s", label);
		else
			diag_fail(error, DIAG_ERROR_INVALID, "%s does not have LID %u", label, lid);
		return NULL;
	}
	if (source->live && !read_path(source, from, to, lid, error))
		return NULL;
	return diag_path_new(from, to, lid);
}

static void add_once(GPtrArray *ports, DiagPort *port)
{
	if (port && !g_ptr_array_find(ports, port, NULL))
		g_ptr_array_add(ports, port);
}

/*
 * diag_source_read() would trace each node's LID, to see that no other node answers for it. Where
 * all the paths arrive, that doubles the requests and finds nothing.
 */
static gboolean read_counters(DiagSource *source, DiagSelection *selection, gboolean all_arrive,
			      GError **error)
{
	if (!diag_source_can_send_by_lid(source))
		return TRUE;
	for (guint i = 0; i < selection->ports->len; i++)
		all_arrive &= diag_lid_is_assigned(
			diag_port_get(selection->ports->pdata[i], DIAG_FIELD_LID));
	if (all_arrive && selection->fabric != source->whole)
		return diag_counters_read_narrow(source->engine, selection->ports,
						 source->clock_offset, error);
	return diag_source_read(source, selection, DIAG_GROUP_COUNTERS, error);
}

DiagSelection *diag_source_read_along(DiagSource *source, const GPtrArray *paths, guint groups,
				      GError **error)
{
	g_autoptr(GPtrArray) cabled = g_ptr_array_new(), ends = g_ptr_array_new();
	const DiagFabric *fabric = ((DiagPath *)paths->pdata[0])->from->node->fabric;
	g_autoptr(DiagSelection) selection = diag_selection_new(source, fabric, cabled, FALSE);
	gboolean all_arrive = TRUE;

	for (guint i = 0; i < paths->len; i++) {
		const DiagPath *path = paths->pdata[i];

		all_arrive &= path->outcome == DIAG_PATH_ARRIVES;
		add_once(ends, path->from);
		if (path->from->peer && diag_port_enforces_partitions(path->from->peer))
			add_once(ends, path->from->peer);
		for (guint n = 0; n < path->hops->len; n++) {
			add_once(cabled, path->hops->pdata[n]);
			add_once(cabled, diag_port_peer(path->hops->pdata[n]));
		}
	}
	if (source->live &&
	    (!diag_read_tables(source->engine, ends, groups & DIAG_GROUP_PARTITIONS, TRUE, error) ||
	     (groups & DIAG_GROUP_COUNTERS &&
	      !read_counters(source, selection, all_arrive, error))))
		return NULL;
	for (guint i = 0; i < ends->len; i++)
		add_once(cabled, ends->pdata[i]);
	diag_selection_update(selection, source);
	return g_steal_pointer(&selection);
}
