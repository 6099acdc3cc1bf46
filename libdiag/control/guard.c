/* Refuses a change after which this host could not undo it, or that cuts off more than hosts. */
#include <libdiag/control/private.h>

enum {
	MAX_NAMES_SHOWN = 4
};

typedef struct {
	DiagControl *control;
	DiagPort *root;
	const char *together;	    /* starts a message where several cuts are judged as one */
	GHashTable *before, *after; /* the end ports that can be reached */
} Guard;

void diag_task_refuse(const DiagControl *control, DiagTask *task, const char *format, ...)
{
	g_autofree char *why = NULL;
	va_list args;

	va_start(args, format);
	why = g_strdup_vprintf(format, args);
	va_end(args);
	if (control->options.force)
		diag_task_note(task, "warning overridden by --force: %s", why);
	else
		diag_task_failf(task, DIAG_OUTCOME_REFUSED, DIAG_ERROR_REFUSED,
				"%s (--force overrides)", why);
}

static gboolean is_local(const DiagPort *port)
{
	const DiagRoute *route = port->route;

	return port->node->type != DIAG_NODE_SWITCH &&
	       (port == port->node->fabric->origin || (route && !route->lid && !route->n_hops));
}

static gboolean is_master(const Guard *guard, const DiagPort *end)
{
	return diag_port_owns_lid(end, diag_port_get(guard->root, DIAG_FIELD_SM_LID)) ||
	       diag_port_owns_lid(end, diag_port_get(end, DIAG_FIELD_SM_LID));
}

/* Adds to `lost` the end ports that would be cut off beyond the task's link. */
static void list_cut_off(const Guard *guard, const DiagTask *task, GPtrArray *lost)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) queue = g_ptr_array_new();

	g_ptr_array_add(queue, task->port);
	g_ptr_array_add(queue, task->port->peer);
	for (guint i = 0; i < queue->len; i++) {
		DiagPort *end = queue->pdata[i] ? diag_port_end_port(queue->pdata[i]) : NULL;

		if (!end || !g_hash_table_contains(guard->before, end) ||
		    g_hash_table_contains(guard->after, end) || !g_hash_table_add(seen, end))
			continue;
		if (!diag_node_is_aggregation(end->node))
			g_ptr_array_add(lost, end);
		DIAG_FOR_EACH_PORT(port, end->node)
			if (diag_port_is_external(port))
				g_ptr_array_add(queue, port->peer);
	}
}

/* Names the switches and the master subnet manager among `lost`. NULL if there are none. */
static char *vital_losses(const Guard *guard, const GPtrArray *lost)
{
	GString *text = g_string_new(NULL);
	guint n_switches = 0, n_others = 0;

	for (guint i = 0; i < lost->len; i++) {
		const DiagPort *end = lost->pdata[i];
		const char *label = diag_node_label(end->node);

		if (is_master(guard, end))
			diag_text_add(text, ", ", "the master subnet manager on %s", label);
		else if (guard->control->source->live && !diag_port_has(end, DIAG_FIELD_LID))
			diag_text_add(
				text, ", ",
				"%s, which did not say whether it is the master subnet manager",
				label);
		else if (end->node->type == DIAG_NODE_SWITCH && n_switches++ < MAX_NAMES_SHOWN)
			diag_text_add(text, ", ", "switch %s", label);
		else
			n_others++;
	}
	if (text->len && n_others)
		g_string_append_printf(text, " and %u more node%s", n_others,
				       n_others > 1 ? "s" : "");
	return g_string_free(text, text->len == 0);
}

/* Returns advice to disable the link from its near end, or "" if that is not safe either. */
static char *safe_command(const Guard *guard, const DiagTask *task, gboolean loses_vitals)
{
	const DiagPort *peer = task->port->peer;
	g_autofree char *operands = peer ? diag_port_operands(peer) : NULL;

	if (!peer || guard->control->options.force ||
	    !g_hash_table_contains(guard->after, diag_port_end_port(peer)) ||
	    (loses_vitals && !is_local(peer)))
		return g_strdup("");
	if (is_local(peer) && guard->control->source->live)
		return g_strdup_printf(
			"; disable this host's own end instead, which can be enabled again: ibportstate %s %u disable",
			diag_node_name(guard->control->source->local.ports[DIAG_SMI]->node),
			peer->number);
	return g_strdup_printf("; disable the near end instead: ibportstate %s disable", operands);
}

static void check_cut(const Guard *guard, DiagTask *task)
{
	DiagPort *port = task->port, *end = diag_port_end_port(port);
	g_autofree char *vital = NULL;
	g_autofree char *safe = NULL;

	list_cut_off(guard, task, task->result.cut_off);
	vital = vital_losses(guard, task->result.cut_off);
	safe = safe_command(guard, task, vital != NULL);
	if (!port->number)
		diag_task_refuse(
			guard->control, task,
			"port 0 is the switch's management port, and nothing could reach it to enable it again");
	else if (!port->peer && diag_port_is_up(port))
		diag_task_refuse(
			guard->control, task,
			"its far end is unknown, and may be a switch or the master subnet manager with no other path");
	else if (!g_hash_table_contains(guard->before, end))
		diag_task_refuse(
			guard->control, task,
			"the sweep did not find a path to it, so it might be unreachable once it is disabled");
	else if (!g_hash_table_contains(guard->after, end))
		diag_task_refuse(guard->control, task,
				 "%sthis host could not reach the port to enable it again%s%s%s",
				 guard->together, vital ? ", and would lose " : "", vital ?: "",
				 safe);
	else if (vital && !is_local(port))
		diag_task_refuse(guard->control, task, "%sit would cut off %s", guard->together,
				 vital);
}

static void add_inactive_ports(GHashTable *ports, const DiagFabric *fabric)
{
	DIAG_FOR_EACH_NODE(node, fabric)
		DIAG_FOR_EACH_PORT(port, node)
			if (port->peer && diag_port_has(port, DIAG_FIELD_STATE) &&
			    diag_port_get(port, DIAG_FIELD_STATE) < DIAG_STATE_ACTIVE)
				g_hash_table_add(ports, port);
}

/* A link that is up but not Active carries our requests, and no data. */
static void check_data_paths(Guard guard, GHashTable *cut)
{
	g_autoptr(GHashTable) idle = g_hash_table_new(NULL, NULL);
	GHashTable *by_any_link = guard.after;
	DiagTask *task;

	add_inactive_ports(idle, guard.root->node->fabric);
	add_inactive_ports(cut, guard.root->node->fabric);
	guard.before = g_hash_table_size(idle) ? diag_reach(guard.root, idle, FALSE) :
						 g_hash_table_ref(guard.before);
	guard.after = g_hash_table_size(idle) ? diag_reach(guard.root, cut, FALSE) :
						g_hash_table_ref(guard.after);
	FOR_EACH_TASK(task, guard.control) {
		g_autoptr(GPtrArray) lost = g_ptr_array_new();
		g_autofree char *vital = NULL;

		if (!task->cuts || task->result.error || is_local(task->port))
			continue;
		if (!guard.control->options.force && !guard.control->options.dry_run)
			diag_task_keep_ways(task, by_any_link, guard.after);
		if (task->result.cut_off->len || g_hash_table_contains(idle, task->port))
			continue;
		list_cut_off(&guard, task, lost);
		vital = vital_losses(&guard, lost);
		if (vital)
			diag_task_refuse(guard.control, task,
					 "%sonly links that are not Active would lead to %s",
					 guard.together, vital);
	}
	g_hash_table_unref(guard.before);
	g_hash_table_unref(guard.after);
}

/* A file may not say where it was taken from. A core switch then stands in for this host. */
static DiagPort *choose_root(const DiagFabric *fabric)
{
	DiagPort *root = fabric->origin ? diag_port_end_port(fabric->origin) : NULL;
	guint most = 0;

	DIAG_FOR_EACH_NODE(node, fabric) {
		guint n_trunks = 1;

		DIAG_FOR_EACH_PORT(port, node)
			n_trunks += port->peer && port->peer->node->type == DIAG_NODE_SWITCH;
		if (!fabric->origin && node->type == DIAG_NODE_SWITCH && n_trunks > most) {
			most = n_trunks;
			root = node->ports[0];
		}
	}
	return root;
}

static void check_cuts(DiagControl *control)
{
	const DiagFabric *fabric = diag_control_map(control);
	g_autoptr(GHashTable) cut = g_hash_table_new(NULL, NULL);
	Guard guard = { control, fabric ? choose_root(fabric) : NULL };
	DiagTask *task;

	FOR_EACH_TASK(task, control)
		if (task->cuts)
			g_hash_table_add(cut, task->port);
	guard.together =
		g_hash_table_size(cut) > 1 ? "with the other listed ports disabled too, " : "";
	guard.before =
		guard.root ? diag_reach(guard.root, NULL, FALSE) : g_hash_table_new(NULL, NULL);
	guard.after = guard.root ? diag_reach(guard.root, cut, control->source->live) :
				   g_hash_table_new(NULL, NULL);
	FOR_EACH_TASK(task, control) {
		if (task->cuts && guard.root && !fabric->origin)
			diag_task_note(
				task,
				"the input does not say which host it was taken on, so paths were checked from %s",
				diag_node_label(guard.root->node));
		if (task->cuts && !task->result.error)
			check_cut(&guard, task);
	}
	if (guard.root)
		check_data_paths(guard, cut);
	g_hash_table_unref(guard.before);
	g_hash_table_unref(guard.after);
}

static guint depth_of(const Guard *guard, const DiagPort *port)
{
	const DiagRoute *route = g_hash_table_lookup(guard->before, diag_port_end_port(port));

	return route ? route->n_hops : 0;
}

/* Whether other trunks lead to a switch that is no farther away. It spares a whole search. */
static gboolean has_way_round(const Guard *guard, const DiagPort *avoided)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) queue = g_ptr_array_new();

	g_ptr_array_add(queue, avoided->node);
	g_hash_table_add(seen, avoided->node);
	for (guint i = 0; i < queue->len; i++) {
		DIAG_FOR_EACH_PORT(port, (DiagNode *)queue->pdata[i]) {
			DiagPort *far =
				port != avoided && diag_port_is_external(port) ? port->peer : NULL;

			if (!far || diag_port_is_down(port) ||
			    !(diag_port_is_external(far) || far == guard->root) ||
			    !g_hash_table_add(seen, far->node))
				continue;
			if (depth_of(guard, far) <= depth_of(guard, avoided))
				return TRUE;
			g_ptr_array_add(queue, far->node);
		}
	}
	return FALSE;
}

static void check_last_link(Guard guard, DiagTask *task)
{
	g_autoptr(GHashTable) cut = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) lost = g_ptr_array_new();
	g_autofree char *peer = diag_port_label(task->port->peer);
	g_autofree char *vital = NULL;

	g_hash_table_add(cut, task->port);
	guard.after = diag_reach(guard.root, cut, FALSE);
	if (!g_hash_table_contains(guard.after, diag_port_end_port(task->port)))
		list_cut_off(&guard, task, lost);
	g_hash_table_unref(guard.after);
	vital = vital_losses(&guard, lost);
	if (vital)
		diag_task_refuse(
			guard.control, task,
			"if its cable cannot carry the new rate, this host could not reach the port again, and would lose %s; set it on %s instead",
			vital, peer);
}

/* Each link is judged alone, since links between switches are retrained one at a time. */
static void check_last_links(DiagControl *control)
{
	const DiagFabric *fabric = diag_control_map(control);
	Guard guard = { control, fabric ? choose_root(fabric) : NULL };
	DiagTask *task;

	if (!guard.root)
		return;
	guard.before = diag_reach(guard.root, NULL, FALSE);
	FOR_EACH_TASK(task, control)
		if (task->risks_link && !task->cuts && task->port->peer &&
		    !has_way_round(&guard, task->port))
			check_last_link(guard, task);
	g_hash_table_unref(guard.before);
}

void diag_control_guard(DiagControl *control)
{
	gboolean needs_proof = FALSE, risks_links = FALSE;
	DiagTask *task;

	diag_control_guard_lids(control);
	FOR_EACH_TASK(task, control) {
		if (task->sends && !task->result.error)
			diag_task_guard_rate(control, task);
		risks_links |= task->risks_link && !is_local(task->port);
		/* The local port can always be enabled again, whatever lies beyond it. */
		needs_proof |= task->cuts && (!is_local(task->port) || control->options.dry_run);
	}
	if (risks_links)
		check_last_links(control);
	if (needs_proof)
		check_cuts(control);
}
