#include <libdiag/fabric/private.h>
#include <libdiag/routing/path.h>

const char *diag_path_outcome_name(DiagPathOutcome outcome)
{
	static const char *const names[] = { "arrives", "no route",   "down port",
					     "loop",	"wrong node", "unknown" };

	return names[outcome];
}

const char *diag_adaptive_name(DiagAdaptive adaptive)
{
	static const char *const names[] = { "off", "unknown", "on" };

	return names[adaptive];
}

gboolean diag_switch_has_private_tables(const DiagNode *node)
{
	return diag_node_get(node, DIAG_FIELD_PRIVATE_MODE) != 0;
}

/* Hash-based forwarding also picks among the ports of a group. */
DiagAdaptive diag_switch_adaptive(const DiagNode *node)
{
	const DiagPort *own = node->ports[0];

	if (diag_port_get(own, DIAG_FIELD_ADAPTIVE_ENABLED) ||
	    diag_port_get(own, DIAG_FIELD_HASH_BY_SL))
		return DIAG_ADAPTIVE_ON;
	if (diag_port_has(own, DIAG_FIELD_ADAPTIVE_ENABLED) ||
	    (diag_port_has(own, DIAG_FIELD_VENDOR_SMP_MASK) &&
	     !(diag_port_get(own, DIAG_FIELD_VENDOR_SMP_MASK) & DIAG_VENDOR_HAS_ADAPTIVE)))
		return DIAG_ADAPTIVE_OFF;
	return DIAG_ADAPTIVE_UNKNOWN;
}

static gboolean is_above_top(const DiagNode *node, guint lid)
{
	return diag_port_has(node->ports[0], DIAG_FIELD_LINEAR_FDB_TOP) &&
	       lid > diag_node_get(node, DIAG_FIELD_LINEAR_FDB_TOP);
}

guint diag_switch_entry(const DiagNode *node, guint lid)
{
	const guint8 *entry =
		diag_table_at(diag_port_table(node->ports[0], DIAG_TABLE_FORWARDING), lid);

	if (diag_switch_has_private_tables(node))
		return DIAG_ENTRY_UNKNOWN;
	if (is_above_top(node, lid))
		return DIAG_ENTRY_NONE;
	return entry ? *entry : DIAG_ENTRY_UNKNOWN;
}

gboolean diag_port_is_inactive(const DiagPort *port)
{
	guint state = diag_port_get(port, DIAG_FIELD_STATE);

	return port->number && (diag_port_is_down(port) || (state && state < DIAG_STATE_ACTIVE));
}

/* Most listings of a whole fabric leave out the ports that are down. */
static gboolean lists_every_link(const DiagNode *node)
{
	return node->fabric->swept && !node->unrecorded &&
	       !diag_node_lacks(node, DIAG_SCOPE_TOPOLOGY);
}

DiagPathOutcome diag_exit_outcome(const DiagNode *node, guint number)
{
	const DiagPort *port = diag_node_port(node, number);
	guint n_ports = diag_node_get(node, DIAG_FIELD_NUM_PORTS);

	if (port ? diag_port_is_inactive(port) : n_ports && number > n_ports)
		return DIAG_PATH_DOWN_PORT;
	if (port && port->peer)
		return DIAG_PATH_ARRIVES;
	if (port && (diag_port_is_up(port) || diag_port_hides_far_end(port)))
		return DIAG_PATH_UNKNOWN;
	return lists_every_link(node) ? DIAG_PATH_DOWN_PORT : DIAG_PATH_UNKNOWN;
}

/* Ends the path, which takes `cause`. Returns NULL, since the packet reaches no other port. */
static DiagPort *stop(DiagPath *path, DiagPathOutcome outcome, DiagPort *port, char *cause)
{
	path->outcome = outcome;
	path->stop = port;
	path->cause = cause;
	return NULL;
}

static char *exit_text(const DiagPort *port, DiagPathOutcome outcome)
{
	g_autofree char *state = NULL;

	if (outcome == DIAG_PATH_UNKNOWN)
		return g_strdup(port && diag_port_hides_far_end(port) ?
					"leads to something that gave no answer" :
					"has a far end that is not known");
	if (!port || !diag_port_is_inactive(port))
		return g_strdup("has no link");
	state = diag_port_state_text(port);
	return g_strdup_printf("is %s%s", state, diag_port_is_down(port) ? "" : ", not Active");
}

static DiagPort *leave_by(DiagPath *path, DiagNode *node, guint number)
{
	DiagPathOutcome outcome = diag_exit_outcome(node, number);
	DiagPort *port = diag_node_port(node, number);
	const char *name = diag_node_label(node);
	g_autofree char *why = NULL;

	if (outcome == DIAG_PATH_ARRIVES) {
		g_ptr_array_add(path->hops, port);
		return port->peer;
	}
	why = exit_text(port, outcome);
	return stop(path, outcome, port ?: node->ports[0],
		    node->type == DIAG_NODE_SWITCH ?
			    g_strdup_printf("%s sends LID %u out of port %u, which %s", name,
					    path->lid, number, why) :
			    g_strdup_printf("%s/%u %s", name, number, why));
}

static char *unknown_entry_text(const DiagNode *node, guint lid)
{
	const char *name = diag_node_label(node);

	if (diag_switch_has_private_tables(node))
		return g_strdup_printf("%s forwards by private tables, which are not read", name);
	if (!diag_port_table(node->ports[0], DIAG_TABLE_FORWARDING))
		return g_strdup_printf("the forwarding table of %s is not known", name);
	return g_strdup_printf("the entry for LID %u in the forwarding table of %s is not known",
			       lid, name);
}

static char *no_entry_text(const DiagNode *node, guint lid)
{
	if (is_above_top(node, lid))
		return g_strdup_printf("%s has no route to LID %u, since its table ends at LID %u",
				       diag_node_label(node), lid,
				       (guint)diag_node_get(node, DIAG_FIELD_LINEAR_FDB_TOP));
	return g_strdup_printf("%s has no route to LID %u", diag_node_label(node), lid);
}

static gboolean has_left(const DiagPath *path, const DiagNode *node, guint *hop)
{
	for (*hop = 0; *hop < path->hops->len; ++*hop)
		if (((DiagPort *)path->hops->pdata[*hop])->node == node)
			return TRUE;
	return FALSE;
}

guint diag_path_loop_start(const DiagPath *path)
{
	guint hop;

	has_left(path, path->stop->node, &hop);
	return hop;
}

/* Returns the port that the packet enters next, or NULL if it goes no further. */
static DiagPort *forward(DiagPath *path, DiagNode *node)
{
	guint entry = diag_switch_entry(node, path->lid), hop;
	const char *name = diag_node_label(node);
	DiagPort *own = node->ports[0];

	path->adaptive = MAX(path->adaptive, diag_switch_adaptive(node));
	if (has_left(path, node, &hop))
		return stop(
			path, DIAG_PATH_LOOP, own,
			g_strdup_printf("the route to LID %u comes back to %s", path->lid, name));
	if (entry == DIAG_ENTRY_UNKNOWN)
		return stop(path, DIAG_PATH_UNKNOWN, own, unknown_entry_text(node, path->lid));
	if (entry == DIAG_ENTRY_NONE)
		return stop(path, DIAG_PATH_NO_ROUTE, own, no_entry_text(node, path->lid));
	if (entry)
		return leave_by(path, node, entry);
	if (own == path->to)
		return NULL;
	return stop(path, DIAG_PATH_WRONG_NODE, own,
		    g_strdup_printf("%s routes LID %u to its own port 0", name, path->lid));
}

gboolean diag_port_receives_for(const DiagPort *port, const DiagPort *to, guint lid)
{
	return port == to || (port->node == to->node && diag_port_owns_lid(port, lid));
}

static void stop_at_stranger(DiagPath *path, const DiagPort *reached)
{
	g_autofree char *label = diag_port_label(reached);

	stop(path, reached->node->type ? DIAG_PATH_WRONG_NODE : DIAG_PATH_UNKNOWN, reached->peer,
	     g_strdup_printf("%s sends LID %u out of port %u, to %s",
			     diag_node_label(reached->peer->node), path->lid, reached->peer->number,
			     label));
}

static void walk(DiagPath *path)
{
	DiagPort *at = path->from;

	if (at->node->type != DIAG_NODE_SWITCH)
		at = leave_by(path, at->node, at->number);
	while (at && at->node->type == DIAG_NODE_SWITCH)
		at = forward(path, at->node);
	if (at && !diag_port_receives_for(at, path->to, path->lid))
		stop_at_stranger(path, at);
}

static void stop_without_lid(DiagPath *path)
{
	g_autofree char *label = diag_port_label(path->to);

	if (diag_port_has(path->to, DIAG_FIELD_LID))
		stop(path, DIAG_PATH_NO_ROUTE, path->to, g_strdup_printf("%s has no LID", label));
	else
		stop(path, DIAG_PATH_UNKNOWN, path->to,
		     g_strdup_printf("the LID of %s is not known", label));
}

DiagPath *diag_path_new(DiagPort *from, DiagPort *to, guint lid)
{
	DiagPath *path = g_new(DiagPath, 1);

	*path = (DiagPath){ from, to, lid ?: diag_port_get(to, DIAG_FIELD_LID),
			    .hops = g_ptr_array_new() };
	if (diag_lid_is_assigned(path->lid))
		walk(path);
	else
		stop_without_lid(path);
	return path;
}

void diag_path_free(DiagPath *path)
{
	if (!path)
		return;
	g_ptr_array_unref(path->hops);
	g_free(path->cause);
	g_free(path);
}
