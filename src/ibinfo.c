/* ibinfo: what is this port? */
#include <src/common/describe.h>
#include <src/common/tool.h>

static Status run(Tool *tool, G_GNUC_UNUSED gpointer job, GError **error)
{
	g_autoptr(DiagSelection) selection = NULL;
	guint groups = tool->n_operands == 2 ? DIAG_GROUP_FEC : 0;
	gboolean blocks;

	if (tool->verbose)
		groups |= DIAG_GROUP_FEC;
	if (tool->verbose > 1)
		groups |= DIAG_GROUPS_DEEP;
	selection = tool_select(tool, error);
	if (!selection || !diag_source_read(tool->source, selection, groups, error))
		return STATUS_UNKNOWN;
	blocks = tool->verbose || selection->ports->len == 1;
	out_list(tool->out, "ports", blocks ? OUT_BLOCKS : OUT_TABLE);
	for (guint i = 0; i < selection->ports->len; i++) {
		const DiagPort *port = selection->ports->pdata[i];

		out_item(tool->out);
		describe_port(tool->out, port, blocks ? DETAIL_BLOCK : DETAIL_ROW);
		if (tool->verbose)
			describe_all_fields(tool->out, port, tool->show_keys);
		out_end(tool->out);
	}
	out_end(tool->out);
	tool_report_missing(tool, selection->missing);
	return STATUS_OK;
}

int main(int argc, char **argv)
{
	const ToolInfo info = {
		.name = "ibinfo",
		.usage = "[OPTION...] [TARGET [PORT]]",
		.purpose = "Shows the local adapters, or any node or port; with -v, every field.",
		.examples = "\nleaf-03 7\n--from ticket.txt",
		.options = (const Option[]){ { 0 } },
		.takes_hosts = TRUE,
		.run = run,
	};

	return tool_main(&info, NULL, argc, argv);
}
