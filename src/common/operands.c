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

/* A rail that is not shown is worth a word, and makes the result incomplete if it may be there. */
static void note_short_hosts(Tool *tool, const DiagHosts *hosts)
{
	g_autofree char *text = diag_hosts_short_text(hosts);

	if (text && !diag_fabric_is_mapped(hosts->fabric))
		tool_add_missing(tool, "%s, and part of the fabric did not answer", text);
	else if (text)
		tool_note("%s; ibaudit --hosts tells more", text);
}

static void check_host(Tool *tool, const DiagSelection *selection, const DiagTarget *target)
{
	char *const names[] = { (char *)target->text, NULL };
	g_autoptr(DiagHosts) host = NULL;

	if (target->kind != DIAG_TARGET_NAME || !diag_fabric_host_meant(selection->fabric, *names))
		return;
	host = diag_hosts_find(selection->fabric, names);
	note_short_hosts(tool, host);
}

/* A port is a number, or a label that only its node can turn into one. */
static gboolean parse_port(Tool *tool, const DiagTarget *target, const char *text, guint *port,
			   GError **error)
{
	g_autoptr(DiagSelection) node = NULL;
	guint64 number = 0;
	gboolean ok;

	if (!diag_panel_is_label(text)) {
		ok = diag_number_parse(text, "port", 0, DIAG_MAX_PORT, &number, error);
		*port = number;
		return ok;
	}
	if (tool_source(tool, error))
		node = diag_source_select_end(tool->source, target, DIAG_ALL_PORTS, error);
	return node &&
	       diag_node_find_panel(diag_port_node(node->ports->pdata[0]), text, port, error);
}

static DiagSelection *select_target(Tool *tool, const char *name, const char *number,
				    GError **error)
{
	DiagSelection *selection;
	DiagTarget target;
	guint port = 0;

	if (!diag_target_parse(name, tool->kind, &target, error) ||
	    (number && !parse_port(tool, &target, number, &port, error)) ||
	    !tool_source(tool, error))
		return NULL;
	selection = (tool->ends_only ? diag_source_select_end : diag_source_select)(
		tool->source, &target, number ? (int)port : DIAG_ALL_PORTS, error);
	if (selection)
		check_host(tool, selection, &target);
	return selection;
}

/* "leaf-03/7" is most likely a port, and a name that fits nothing costs a sweep. But it may be one.
 */
static DiagSelection *select_word(Tool *tool, const char *word, GError **error)
{
	g_autofree char *name = g_strdup(word);
	const char *number = tool_split_label(tool, name);
	g_autoptr(GError) failure = NULL;
	g_autoptr(DiagSelection) selection = select_target(tool, name, number, &failure);

	if (number && tool->source && diag_source_has_name(tool->source, word))
		return select_target(tool, word, NULL, error);
	if (failure)
		g_propagate_error(error, g_steal_pointer(&failure));
	return g_steal_pointer(&selection);
}

/* "gpu12 mlx5_2" may come as two words. */
static gboolean is_device(const Tool *tool, const char *word)
{
	DiagTarget target;

	return word && g_ascii_isalpha(*word) && !diag_panel_is_label(word) &&
	       diag_target_parse(tool->operands[0], tool->kind, &target, NULL) &&
	       target.kind == DIAG_TARGET_NAME;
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
	if (tool->hosts)
		note_short_hosts(tool, tool->hosts);
	return tool->hosts;
}

static DiagSelection *select_hosts(Tool *tool, GError **error)
{
	if (tool->n_operands) {
		usage_error(error, "give either a target or --hosts, but not both");
		return NULL;
	}
	return tool_hosts(tool, error) ?
		       diag_source_select_hosts(tool->source, tool->hosts, tool->ends_only) :
		       NULL;
}

DiagSelection *tool_select(Tool *tool, GError **error)
{
	char **operands = tool->operands;
	g_autofree char *name = NULL;
	guint n_words;

	if (tool->host_names)
		return select_hosts(tool, error);
	if (!tool->n_operands)
		return tool_source(tool, error) ?
			       diag_source_select_local(tool->source, tool->device, tool->port,
							error) :
			       NULL;
	n_words = is_device(tool, operands[1]) ? 2 : 1;
	if (tool->n_operands > n_words + 1) {
		usage_error(error, "too many operands; put a name with spaces in quotes");
		return NULL;
	}
	name = g_strjoin(" ", operands[0], n_words > 1 ? operands[1] : NULL, NULL);
	return operands[n_words] ? select_target(tool, name, operands[n_words], error) :
				   select_word(tool, name, error);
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
