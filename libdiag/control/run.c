/* Checks all the tasks, and then carries them out in a safe order. */
#include <libdiag/control/private.h>

static void fail_interrupted(DiagTask *task)
{
	diag_task_failf(task, DIAG_OUTCOME_NOT_TRIED, DIAG_ERROR_INTERRUPTED,
			"interrupted; nothing was sent");
}

static gboolean check_all(DiagControl *control)
{
	guint count = control->tasks->len;
	guint limit = control->options.limit	     ?:
			      control->options.force ? count :
						       DIAG_DEFAULT_PORT_LIMIT;
	gboolean ok = TRUE;
	DiagTask *task;

	diag_control_prepare(control);
	diag_control_guard(control);
	FOR_EACH_TASK(task, control) {
		/* What the guard made of half a sweep is worth nothing. */
		if (diag_control_is_stopped(control))
			fail_interrupted(task);
		else if (count > limit && !task->result.error)
			diag_task_failf(
				task, DIAG_OUTCOME_REFUSED, DIAG_ERROR_REFUSED,
				"%u ports are more than the limit of %u; --limit %u allows them",
				count, limit, count);
		ok &= !task->result.error;
	}
	return ok;
}

/* Other traffic, and the way to other ports, may run over a trunk or over this host's own link. */
static gboolean is_transit(const DiagTask *task)
{
	const DiagPort *port = task->port, *origin = port->node->fabric->origin;

	if (!task->retrains)
		return FALSE;
	return port == origin || (port->peer && port->peer == origin) ||
	       (diag_port_is_external(port) && (!port->peer || diag_port_is_external(port->peer)));
}

static void avoid_own_link(DiagControl *control, DiagTask *task)
{
	g_autoptr(GHashTable) avoided = g_hash_table_new(NULL, NULL);
	DiagFabric *fabric = diag_control_map(control);

	g_hash_table_add(avoided, task->port);
	if (fabric) {
		g_hash_table_unref(diag_reach(diag_port_end_port(fabric->origin), NULL, TRUE));
		g_hash_table_unref(diag_reach(diag_port_end_port(fabric->origin), avoided, TRUE));
	}
}

static gboolean is_awaited(const DiagControl *control, const DiagTask *task)
{
	if (task->result.error || task->yields || diag_change_disables(control->change))
		return FALSE;
	if (task->listed && diag_port_is_disabled(task->port))
		return FALSE;
	return control->options.wait_s || (task->listed && is_transit(task));
}

static void start(DiagControl *control, DiagTask *task, GPtrArray *awaited)
{
	const DiagTask *far = diag_control_task_of(control, task->port->peer);

	if (task->sends && diag_control_is_stopped(control)) {
		fail_interrupted(task);
		return;
	}
	if (task->retrains && far && far->yields && far->result.error) {
		diag_task_failf(
			task, DIAG_OUTCOME_NOT_TRIED, DIAG_ERROR_REFUSED,
			"not changed, because the change to its far end did not take effect");
		return;
	}
	if (task->retrains && diag_port_is_external(task->port) &&
	    (task->listed ? is_transit(task) : diag_port_route_crosses(task->port)))
		avoid_own_link(control, task);
	if (task->sends)
		diag_task_apply(control, task);
	if (task->result.sent_set || task->result.sent_vendor_set)
		task->result.after = task->port;
	/* The last wait for a link may be for another run to enable its far end. */
	if (++control->n_started == control->tasks->len)
		diag_control_unlock(control);
	if (is_awaited(control, task))
		g_ptr_array_add(awaited, task);
}

/* After one trunk stays down, retraining the switch's other trunks could cut it off. */
static gboolean is_on_hurt_switch(GHashTable *hurt, const DiagPort *port)
{
	return g_hash_table_contains(hurt, port->node) ||
	       (port->peer && g_hash_table_contains(hurt, port->peer->node));
}

static void retrain_transit(DiagControl *control, DiagTask *task, GHashTable *hurt,
			    GPtrArray *awaited)
{
	const DiagPort *peer = task->port->peer;

	if (is_on_hurt_switch(hurt, task->port) && !diag_control_is_stopped(control)) {
		diag_task_failf(
			task, DIAG_OUTCOME_NOT_TRIED, DIAG_ERROR_REFUSED,
			"not changed, because another inter-switch link of its switch has not come back");
		return;
	}
	start(control, task, awaited);
	diag_control_wait(control, awaited);
	if (!task->result.sent_set || diag_port_get(task->port, DIAG_FIELD_STATE) >=
					      diag_port_get(task->result.before, DIAG_FIELD_STATE))
		return;
	g_hash_table_add(hurt, task->port->node);
	if (peer)
		g_hash_table_add(hurt, peer->node);
}

static guint distance(const DiagTask *task)
{
	return 2 * diag_port_route(task->port)->n_hops + !diag_port_route_crosses(task->port);
}

static int farthest_first(gconstpointer a, gconstpointer b)
{
	return (int)distance(*(DiagTask *const *)b) - (int)distance(*(DiagTask *const *)a);
}

static void carry_out(DiagControl *control)
{
	g_autoptr(GPtrArray) edges = g_ptr_array_new();
	g_autoptr(GPtrArray) transits = g_ptr_array_new();
	g_autoptr(GPtrArray) awaited = g_ptr_array_new();
	g_autoptr(GHashTable) hurt = g_hash_table_new(NULL, NULL);
	DiagTask *task;

	FOR_EACH_TASK(task, control)
		if (task->yields)
			start(control, task, awaited);
		else
			g_ptr_array_add(is_transit(task) ? transits : edges, task);
	/* With --force, one cut may take away the route to another port, which must go first. */
	if (control->options.force)
		g_ptr_array_sort(edges, farthest_first);
	for (guint i = 0; i < edges->len; i++)
		start(control, edges->pdata[i], awaited);
	diag_control_wait(control, awaited);
	for (guint i = 0; i < transits->len; i++)
		retrain_transit(control, transits->pdata[i], hurt, awaited);
}

static void finish(DiagControl *control, DiagTask *task)
{
	DiagModes before = diag_port_enabled(task->result.before),
		  now = diag_port_enabled(task->port);

	if (task->result.outcome == DIAG_OUTCOME_REFUSED ||
	    task->result.outcome == DIAG_OUTCOME_NOT_TRIED)
		return;
	task->result.after = task->port;
	if (task->yields)
		diag_task_look(control, task);
	if (diag_port_is_down(task->port))
		diag_port_unlink(task->port);
	if (task->result.outcome == DIAG_OUTCOME_DONE && !task->result.error && !task->retrains &&
	    !task->yields && task->port->number && diag_port_is_up(task->result.before) &&
	    (now.widths != before.widths || now.speeds != before.speeds) &&
	    diag_task_setting_waits(task, task->port))
		diag_task_note(
			task, "the setting takes effect when the link retrains; 'reset' does that");
}

void diag_control_run(DiagControl *control)
{
	gboolean query = diag_change_is_query(control->change);
	gboolean passed = query || check_all(control);
	DiagTask *task;

	FOR_EACH_TASK(task, control) {
		if (query)
			task->result.outcome = DIAG_OUTCOME_QUERIED;
		else if (control->options.dry_run && task->sends && !task->result.error)
			task->result.outcome = DIAG_OUTCOME_PLANNED;
	}
	if (passed && !control->options.dry_run) {
		carry_out(control);
		FOR_EACH_TASK(task, control)
			finish(control, task);
	}
	diag_control_unlock(control);
}
