/* A port in words, for messages. */
#include <libdiag/fabric/panel.h>
#include <libdiag/fabric/private.h>

static void add_failures(GString *text, const DiagRecord *list)
{
	for (; list; list = list->next)
		if (diag_record_failed(list) &&
		    !(diag_attr_row(list->attr)->traits & DIAG_TRAIT_MAY_FAIL))
			diag_text_add(text, "; ", "%s: %s", diag_attr_name(list->attr),
				      diag_record_state_name(list->state));
}

char *diag_port_unread_text(const DiagPort *port)
{
	GString *text = g_string_new(NULL);

	if (port == diag_node_port_from(port->node, 0))
		add_failures(text, port->node->records);
	add_failures(text, port->records);
	diag_tables_add_failures(text, port->tables);
	return g_string_free(text, text->len == 0);
}

char *diag_port_missing_text(const DiagPort *port)
{
	g_autofree char *unread = diag_port_unread_text(port);
	GString *text = g_string_new(unread);

	if (port->far_silent)
		diag_text_add(text, "; ", DIAG_FAR_END_SILENT);
	return g_string_free(text, text->len == 0);
}

char *diag_port_label(const DiagPort *port)
{
	g_autofree char *number = port->unnumbered ? NULL : diag_port_number_text(port);

	return g_strjoin("/", diag_node_label(port->node), number, NULL);
}

char *diag_port_operands(const DiagPort *port)
{
	const DiagNode *node = port->node;
	const char *name = diag_node_name(node) ? diag_node_label(node) : NULL;
	g_autofree char *printable = diag_text_printable(name ? name : "");
	g_autofree char *quoted = g_shell_quote(printable);
	guint64 guid = diag_port_guid(port) ? diag_port_guid(port) : node->guid;
	DiagTarget target;

	if (name && !node->shares_name && !diag_node_has_factory_name(node) && *name != '-' &&
	    !strchr(printable, '\\') && !strchr(name, '\'') &&
	    diag_target_parse(name, DIAG_TARGET_ANY, &target, NULL) &&
	    target.kind == DIAG_TARGET_NAME) {
		gboolean plain = !name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.")];

		return g_strdup_printf("%s %u", plain ? name : quoted, port->number);
	}
	if (guid)
		return g_strdup_printf("-G " DIAG_GUID_FORMAT " %u", guid, port->number);
	if (diag_lid_is_assigned(diag_port_get(port, DIAG_FIELD_LID)))
		return g_strdup_printf("%u %u", (guint)diag_port_get(port, DIAG_FIELD_LID),
				       port->number);
	return port->unnumbered ? g_strdup("TARGET PORT") :
				  g_strdup_printf("TARGET %u", port->number);
}

char *diag_port_state_text(const DiagPort *port)
{
	DiagField field = diag_port_is_up(port) ? DIAG_FIELD_STATE : DIAG_FIELD_PHYS_STATE;

	if (diag_port_has(port, field))
		return diag_field_text(field, diag_port_get(port, field));
	return g_strdup(diag_port_is_up(port)	? "up" :
			diag_port_is_down(port) ? "down" :
						  "in an unknown state");
}
