/* The masks of the ports that were chosen, and why some are missing. */
#include <src/ibcapdump/capdump.h>

static gboolean is_silent(const DiagPort *end, DiagAttr attr)
{
	return diag_record_state(diag_port_record(end, attr)) == DIAG_RECORD_SILENT;
}

/* Every port has a performance agent; that a subnet administrator runs there is only inferred. */
static void note_silence(Tool *tool, const DiagPort *end)
{
	g_autofree char *label = diag_port_label(end);

	if (is_silent(end, DIAG_ATTR_PM_CLASS))
		tool_add_missing(tool, "%s: its performance agent gave no answer", label);
	if (is_silent(end, DIAG_ATTR_SA_CLASS))
		tool_note("%s: no subnet administrator answered there", label);
}

gboolean ports_ask_agents(Tool *tool, DiagSelection *selection, GError **error)
{
	gboolean asked = FALSE;

	if (!diag_source_read(tool->source, selection, DIAG_GROUP_AGENT_MASKS, error))
		return FALSE;
	for (guint i = 0; i < selection->ports->len; i++) {
		const DiagPort *end = diag_port_end_port(selection->ports->pdata[i]);

		asked |= diag_record_state(diag_port_record(end, DIAG_ATTR_PM_CLASS)) !=
			 DIAG_RECORD_NOT_ASKED;
		note_silence(tool, end);
	}
	if (!asked && diag_source_is_live(tool->source))
		tool_remark(
			tool,
			"the ClassPortInfo masks were not read, because that needs a target with a LID and an Active local port");
	return TRUE;
}

/* An adapter's own masks are kept with each of its ports. */
static void drop_device_masks(GArray *masks, guint first)
{
	for (guint i = masks->len; i-- > first;)
		if (g_array_index(masks, DiagMask, i).set->kind == DIAG_CAPS_OF_DEVICE)
			g_array_remove_index(masks, i);
}

void ports_add_masks(const DiagSelection *selection, GArray *masks)
{
	const DiagPort *last = NULL;

	for (guint i = 0; i < selection->ports->len; i++) {
		const DiagPort *port = selection->ports->pdata[i];
		guint first = masks->len;

		if (diag_port_end_port(port) == last)
			continue;
		diag_port_add_masks(port, masks);
		if (last && diag_port_node(last) == diag_port_node(port))
			drop_device_masks(masks, first);
		last = diag_port_end_port(port);
	}
}
