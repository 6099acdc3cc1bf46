/*
 * The guard allows a cut because another way leads to each end of the link. That way may fail, or
 * be cut from another host, after the sweep; so it is read once more just before the Set.
 */
#include <libdiag/control/private.h>

static void keep_way(DiagTask *task, const DiagPort *port, GHashTable *all, GHashTable *active)
{
	const DiagPort *end = port ? diag_port_end_port(port) : NULL;
	const DiagRoute *for_data = g_hash_table_lookup(active, end);
	const DiagRoute *route = for_data ?: g_hash_table_lookup(all, end);

	if (route)
		g_array_append_vals(task->ways, &(DiagWay){ end, *route, for_data != NULL }, 1);
}

void diag_task_keep_ways(DiagTask *task, GHashTable *all, GHashTable *active)
{
	task->ways = g_array_new(FALSE, FALSE, sizeof(DiagWay));
	keep_way(task, task->port, all, active);
	keep_way(task, task->port->peer, all, active);
}

static gboolean refuse(const DiagWay *way, const DiagPort *at, const char *what, GError **error)
{
	g_autofree char *label = diag_port_label(at);

	return diag_fail(
		error, DIAG_ERROR_REFUSED,
		"the other path to %s has changed since the sweep: %s is %s; run the command again",
		diag_node_label(way->end->node), label, what);
}

static gboolean check_link(DiagEngine *engine, const DiagWay *way, DiagPort *port, GError **error)
{
	g_autofree char *states = NULL;

	/* The sweep went through it though it did not tell its state. */
	if (!diag_port_has(port, DIAG_FIELD_STATE))
		return TRUE;
	if (!diag_read_attr(engine, port, DIAG_ATTR_PORT_INFO, error))
		return FALSE;
	if (!diag_port_is_down(port) &&
	    (!way->active || diag_port_get(port, DIAG_FIELD_STATE) >= DIAG_STATE_ACTIVE))
		return TRUE;
	states = diag_port_state_text(port);
	return refuse(way, port, states, error);
}

static gboolean check_way(DiagEngine *engine, const DiagWay *way, GError **error)
{
	const DiagPort *at = way->end->node->fabric->origin;
	g_autoptr(DiagRecord) info = NULL;

	for (guint i = 0; at && i < way->route.n_hops; i++) {
		DiagPort *exit = diag_node_port(at->node, way->route.hops[i]);

		if (!check_link(engine, way, exit, error))
			return FALSE;
		at = exit->peer;
	}
	info = diag_read_node_info(engine, &way->route, error);
	return info && (diag_record_get(info, DIAG_FIELD_NODE_GUID) == way->end->node->guid ||
			refuse(way, way->end, "no longer at the end of that path", error));
}

gboolean diag_task_check_ways(const DiagControl *control, const DiagTask *task, GError **error)
{
	for (guint i = 0; task->ways && i < task->ways->len; i++)
		if (!check_way(control->source->engine, &g_array_index(task->ways, DiagWay, i),
			       error))
			return FALSE;
	return TRUE;
}
