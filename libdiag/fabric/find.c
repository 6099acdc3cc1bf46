/* Finds a target in the model. */
#include <libdiag/fabric/hosts.h>
#include <libdiag/fabric/private.h>

enum {
	MAX_CANDIDATES_SHOWN = 12
};

static void add_first_port(GPtrArray *found, const DiagNode *node)
{
	DiagPort *port = diag_node_port_from(node, 0);

	if (port)
		g_ptr_array_add(found, port);
}

static void find_by_name(const DiagFabric *fabric, const char *name, GPtrArray *found)
{
	const GPtrArray *nodes = diag_fabric_nodes_called(fabric, name);

	for (guint i = 0; nodes && i < nodes->len; i++)
		add_first_port(found, nodes->pdata[i]);
}

gboolean diag_port_is_target(const DiagPort *port, const DiagTarget *target)
{
	if (diag_port_is_external(port))
		return FALSE;
	if (target->kind == DIAG_TARGET_GUID)
		return port->guid == target->guid;
	return target->kind == DIAG_TARGET_LID && diag_port_owns_lid(port, target->route.lid);
}

static void find_by_guid(const DiagFabric *fabric, const DiagTarget *target, GPtrArray *found)
{
	const GPtrArray *nodes = diag_fabric_guid_owners(fabric, target->guid);

	for (guint i = 0; nodes && i < nodes->len; i++) {
		const DiagNode *node = nodes->pdata[i];
		guint before = found->len;

		DIAG_FOR_EACH_PORT(port, node)
			if (diag_port_is_target(port, target))
				g_ptr_array_add(found, port);
		if (found->len == before)
			add_first_port(found, node);
	}
}

static DiagPort *follow(const DiagFabric *fabric, const DiagTarget *target, GError **error)
{
	DiagPort *at = fabric->origin;

	if (!at) {
		diag_fail(error, DIAG_ERROR_NOT_FOUND,
			  "cannot follow route %s: the source does not say where it was taken from",
			  target->text);
		return NULL;
	}
	for (guint i = 0; i < target->route.n_hops; i++) {
		DiagPort *exit = diag_node_port(at->node, target->route.hops[i]);
		gboolean forwards = at->node->type == DIAG_NODE_SWITCH || (i == 0 && exit == at);

		if (!forwards || !exit || !exit->peer) {
			diag_fail(error, DIAG_ERROR_NOT_FOUND, "route %s leads nowhere from %s/%u",
				  target->text, diag_node_label(at->node), target->route.hops[i]);
			return NULL;
		}
		at = diag_port_end_port(exit->peer);
	}
	return at;
}

static void fail_ambiguous(const DiagTarget *target, GPtrArray *found, GError **error)
{
	g_autoptr(GString) list = g_string_new(NULL);

	for (guint i = 0; i < MIN(found->len, MAX_CANDIDATES_SHOWN); i++) {
		const DiagPort *port = found->pdata[i];
		const char *name = diag_node_name(port->node);

		diag_text_add(list, ", ", "%s (" DIAG_GUID_FORMAT ")", name ? name : "no name",
			      port->node->guid);
	}
	if (found->len > MAX_CANDIDATES_SHOWN)
		g_string_append(list, " and more");
	diag_fail(error, DIAG_ERROR_AMBIGUOUS, "'%s' fits %u nodes: %s", target->text, found->len,
		  list->str);
}

DiagPort *diag_fabric_find(const DiagFabric *fabric, const DiagTarget *target, GError **error)
{
	static const char *const kinds[] = {
		[DIAG_TARGET_LID] = "LID",
		[DIAG_TARGET_GUID] = "GUID",
		[DIAG_TARGET_NAME] = "name",
	};
	g_autoptr(GPtrArray) found = g_ptr_array_new();
	g_autofree char *suggestion = NULL;

	if (target->kind == DIAG_TARGET_ROUTE)
		return follow(fabric, target, error);
	if (target->kind == DIAG_TARGET_NAME)
		find_by_name(fabric, target->text, found);
	else if (target->kind == DIAG_TARGET_GUID)
		find_by_guid(fabric, target, found);
	else if (diag_fabric_lid_owners(fabric, target->route.lid))
		g_ptr_array_extend(found,
				   (GPtrArray *)diag_fabric_lid_owners(fabric, target->route.lid),
				   NULL, NULL);

	if (found->len == 1)
		return found->pdata[0];
	if (found->len)
		fail_ambiguous(target, found, error);
	else
		diag_fail(
			error, DIAG_ERROR_NOT_FOUND, "no node has the %s '%s'%s",
			kinds[target->kind], target->text,
			diag_fabric_is_isolated(fabric) ?
				": the local port is down" :
			diag_fabric_is_complete(fabric) ?
				"" :
				" in the part of the fabric that is known; a node that is silent may be down, or need an M_Key (-y)");
	if (error && !found->len && target->kind == DIAG_TARGET_NAME)
		suggestion = diag_fabric_suggestion(fabric, target->text);
	if (suggestion)
		diag_advise(error, "%s", suggestion);
	return NULL;
}
