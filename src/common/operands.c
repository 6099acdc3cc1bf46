/* The operands on a command line. */
#include <src/common/tool.h>

gboolean tool_no_operands(const Tool *tool, GError **error)
{
	return !tool->n_operands ||
	       usage_error(error,
			   "unexpected operand '%s'; a file goes after an option, such as --from",
			   tool->operands[0]);
}

void tool_take_files(Tool *tool)
{
	if (tool->n_operands && !tool->from)
		tool->from = g_ptr_array_new();
	for (guint i = 0; i < tool->n_operands; i++)
		g_ptr_array_add(tool->from, tool->operands[i]);
}

char *tool_split_label(const Tool *tool, char *operand)
{
	char *slash = strrchr(operand, '/');

	if (tool->kind != DIAG_TARGET_ANY ||
	    !g_regex_match_simple("[^\\d/].*/\\d+$", operand, G_REGEX_RAW, 0))
		return NULL;
	*slash = '\0';
	return slash + 1;
}

static DiagSelection *select_target(Tool *tool, const char *name, const char *number,
				    GError **error)
{
	guint64 port = 0;
	DiagTarget target;

	if (!diag_target_parse(name, tool->kind, &target, error) ||
	    (number && !diag_number_parse(number, "port", 0, DIAG_MAX_PORT, &port, error)) ||
	    !tool_source(tool, error))
		return NULL;
	return (tool->ends_only ? diag_source_select_end : diag_source_select)(
		tool->source, &target, number ? (int)port : DIAG_ALL_PORTS, error);
}

const DiagHosts *tool_hosts(Tool *tool, GError **error)
{
	g_autofree char *absent = NULL;

	if (tool->hosts || !tool_source(tool, error))
		return tool->hosts;
	tool->hosts = diag_source_find_hosts(tool->source, tool->host_names, error);
	absent = tool->hosts ? diag_hosts_absent_text(tool->hosts) : NULL;
	if (absent)
		tool_add_missing(tool, "%s", absent);
	return tool->hosts;
}

static DiagSelection *select_hosts(Tool *tool, GError **error)
{
	if (tool->n_operands) {
		usage_error(error, "give only one of a target and --hosts");
		return NULL;
	}
	return tool_hosts(tool, error) ?
		       diag_source_select_hosts(tool->source, tool->hosts, tool->ends_only) :
		       NULL;
}

DiagSelection *tool_select(Tool *tool, GError **error)
{
	char **operands = tool->operands, *number;
	DiagSelection *selection;

	if (tool->host_names)
		return select_hosts(tool, error);
	if (tool->n_operands > 2) {
		usage_error(error, "too many operands; put a name with spaces in quotes");
		return NULL;
	}
	if (!tool->n_operands)
		return tool_source(tool, error) ?
			       diag_source_select_local(tool->source, tool->device, tool->port,
							error) :
			       NULL;
	selection = select_target(tool, operands[0], operands[1], error);
	/* A node's own name may end like that, so the whole is tried first. */
	if (operands[1] || !g_error_matches(*error, DIAG_ERROR, DIAG_ERROR_NOT_FOUND) ||
	    !(number = tool_split_label(tool, operands[0])))
		return selection;
	g_clear_error(error);
	return select_target(tool, operands[0], number, error);
}

DiagSelection *tool_select_links(Tool *tool, GError **error)
{
	DiagSelection *selection;

	if (!tool->n_operands && !tool->host_names)
		return tool_source(tool, error) ?
			       diag_source_select_linked(tool->source, FALSE, error) :
			       NULL;
	selection = tool_select(tool, error);
	if (selection)
		diag_selection_keep_linked(selection, TRUE);
	return selection;
}
