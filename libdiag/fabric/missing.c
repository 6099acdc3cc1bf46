#include <libdiag/fabric/private.h>

enum {
	MAX_NOTED = 1000
};

const char *diag_scope_name(DiagScope scope)
{
	static const char *const names[] = { "topology", "attribute", "input" };

	return names[scope];
}

void diag_fabric_note_missing(DiagFabric *fabric, DiagScope scope, DiagNode *node,
			      const char *format, ...)
{
	DiagMissing missing = { scope, node };
	g_autofree char *text = NULL;
	va_list args;

	if (fabric->noted->len > MAX_NOTED)
		return;
	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	if (fabric->noted->len == MAX_NOTED)
		missing = (DiagMissing){ DIAG_SCOPE_TOPOLOGY, NULL,
					 "more is missing than can be listed" };
	else
		missing.text = diag_fabric_keep_text(fabric, NULL, text);
	g_array_append_val(fabric->noted, missing);
	fabric->lacks_anywhere |= 1U << missing.scope;
	*(missing.node ? &node->lacks : &fabric->lacks_everywhere) |= 1U << missing.scope;
}

const DiagMissing *diag_fabric_noted(const DiagFabric *fabric, guint index)
{
	return index < fabric->noted->len ? &g_array_index(fabric->noted, DiagMissing, index) :
					    NULL;
}

gboolean diag_fabric_lacks(const DiagFabric *fabric, DiagScope scope)
{
	return fabric->lacks_anywhere >> scope & 1;
}

gboolean diag_node_lacks(const DiagNode *node, DiagScope scope)
{
	return (node->lacks | node->fabric->lacks_everywhere) >> scope & 1;
}

gboolean diag_fabric_is_isolated(const DiagFabric *fabric)
{
	const DiagPort *origin = fabric->origin;

	return fabric->swept && origin && origin->node->type != DIAG_NODE_SWITCH && !origin->peer &&
	       diag_port_is_down(origin);
}

gboolean diag_fabric_is_cut_short(const DiagFabric *fabric)
{
	for (guint i = 0; i < fabric->noted->len; i++)
		if (g_str_has_prefix(diag_fabric_noted(fabric, i)->text, DIAG_SWEEP_UNFINISHED))
			return TRUE;
	return diag_fabric_is_isolated(fabric);
}

void diag_fabric_note_interrupted(DiagFabric *fabric)
{
	if (!diag_fabric_is_cut_short(fabric))
		diag_fabric_note_missing(fabric, DIAG_SCOPE_ATTRIBUTE, NULL,
					 DIAG_SWEEP_UNFINISHED " reading the ports: interrupted");
}

char **diag_fabric_missing(const DiagFabric *fabric)
{
	GPtrArray *missing = g_ptr_array_new();

	for (guint i = 0; i < fabric->noted->len; i++)
		g_ptr_array_add(missing, g_strdup(diag_fabric_noted(fabric, i)->text));
	if (diag_fabric_is_isolated(fabric))
		g_ptr_array_add(missing, g_strdup("the local port is down, so no fabric was seen"));
	DIAG_FOR_EACH_NODE(node, fabric) {
		DIAG_FOR_EACH_PORT(port, node) {
			g_autofree char *text = diag_port_missing_text(port);
			g_autofree char *label = text ? diag_port_label(port) : NULL;

			if (text)
				g_ptr_array_add(missing, g_strjoin(": ", label, text, NULL));
		}
	}
	g_ptr_array_add(missing, NULL);
	return (char **)g_ptr_array_free(missing, FALSE);
}

gboolean diag_fabric_is_complete(const DiagFabric *fabric)
{
	g_auto(GStrv) missing = diag_fabric_missing(fabric);

	return !missing[0];
}

gboolean diag_fabric_is_mapped(const DiagFabric *fabric)
{
	DIAG_FOR_EACH_NODE(node, fabric)
		DIAG_FOR_EACH_PORT(port, node)
			if (diag_port_hides_far_end(port))
				return FALSE;
	return !diag_fabric_lacks(fabric, DIAG_SCOPE_TOPOLOGY) && !diag_fabric_is_isolated(fabric);
}
