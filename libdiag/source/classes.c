/* The masks that a node's agents give in their ClassPortInfo. */
#include <libdiag/source/private.h>

static void ask(DiagEngine *engine, DiagPort *end, DiagAttr attr)
{
	DiagRoute route = { .lid = diag_port_get(end, DIAG_FIELD_LID) };
	DiagRequest request = diag_attr_request(end, attr);

	request.second_opinion = attr == DIAG_ATTR_SA_CLASS;
	diag_engine_submit(engine, end->node, &request, &route, NULL);
}

gboolean diag_source_read_classes(DiagSource *source, const DiagSelection *selection,
				  GError **error)
{
	g_autoptr(GHashTable) asked = g_hash_table_new(NULL, NULL);

	if (!diag_source_can_send_by_lid(source))
		return TRUE;
	for (guint i = 0; i < selection->ports->len; i++) {
		DiagPort *end = diag_port_end_port(selection->ports->pdata[i]);

		if (!diag_lid_is_assigned(diag_port_get(end, DIAG_FIELD_LID)) ||
		    diag_port_is_down(end) || !g_hash_table_add(asked, end))
			continue;
		ask(source->engine, end, DIAG_ATTR_PM_CLASS);
		/* The subnet administrator lives with the master subnet manager. */
		if (diag_port_has_capability(end, DIAG_CAP_IS_SM) &&
		    diag_port_owns_lid(end, diag_port_get(end, DIAG_FIELD_SM_LID)))
			ask(source->engine, end, DIAG_ATTR_SA_CLASS);
	}
	return diag_engine_run(source->engine, error);
}
