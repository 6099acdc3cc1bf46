/* Notes the lines that no importer reads, so that nothing vanishes from a paste in silence. */
#include <libdiag/import/paste/paste.h>

enum {
	MAX_TOOLS = 50 /* named for one file */
};

/* clang-format off */
static const struct {
	const char *name, *pattern;
} tools[] = {
	{ "ibdiagnet",             "-[EWI]- \\w|# This database file was automatically generated|"
				   "[a-z_]+_(?:counter|errors)=0x|GROUP PKey:|ibdiagnet fabric SM report|Ty\\s*: #" },
	{ "ibhosts or ibswitches", "(?:Ca|Switch|Rt)\\s*: 0x[[:xdigit:]]{16} ports \\d" },
	{ "ibcheckerrors",         "#warn: counter |Error check on lid " },
	{ "sminfo",                "sminfo: sm lid " },
	{ "saquery",               "\\w+Record dump:" },
	{ "ibping",                "Pong from |--- .* ibping statistics" },
	{ "ibtracert",             "From (?:ca|switch) \\{" },
	{ "ibaddr",                "GID \\S+ LID start " },
	{ "ibdev2netdev",          "(?:\\S+ )?\\w+ (?:\\(.*\\) .*)?port \\d+ (?:\\(.*\\) )?==> \\S+ \\((?:Up|Down)\\)" },
	{ "ibv_devices",           "device\\s+node GUID" },
	{ "rdma statistic",        "link \\S+/\\d+ \\w+_(?:requests|errors|err) \\d" },
	{ "show_gids",             "DEV\\s+PORT\\s+INDEX\\s+GID" },
	{ "mlxcables",             "Cable name\\s*:|Querying Cables" },
	{ "mlxconfig",             "Configurations:\\s|LINK_TYPE_P\\d\\s" },
	{ "mlxfwmanager or flint", "Querying Mellanox devices|Image type:\\s|PSID:\\s" },
	{ "mst",                   "MST (?:modules|devices):" },
	{ "hca_self_test",         "---- Performing Adapter Device Self Test" },
	{ "perftest",              "#bytes\\s+#iterations" },
	{ "lspci",                 "[[:xdigit:]:]{5,10}\\.\\d Infiniband controller|LnkSta:\\s" },
	{ "ethtool",               "Settings for \\S+:$|NIC statistics:" },
	{ "nvidia-smi topo",       "GPU0\\s+(?:GPU1|NIC0|mlx5_0)" },
	{ "dmesg",                 "\\[[^]]{1,40}\\] (?:mlx[45]_\\w+ |infiniband |ib\\d+: )" },
	{ "OpenSM",                "\\w{3} \\d\\d [\\d:]{8} \\d{6} \\[[[:xdigit:]]+\\] 0x\\d\\d -> " },
};
/* clang-format on */

static char *any_tool(void)
{
	GString *pattern = g_string_new("^(?:");

	for (guint i = 0; i < G_N_ELEMENTS(tools); i++)
		g_string_append_printf(pattern, "(%s)|", tools[i].pattern);
	return g_string_free(g_string_append(pattern, "(?!))"), FALSE);
}

const char *diag_unread_tool(DiagImport *import)
{
	if (!diag_import_matches_made(import, any_tool))
		return NULL;
	return tools[g_match_info_get_match_count(import->match) - 2].name;
}

static void note_tool(DiagImport *import, const char *tool, guint line)
{
	g_autofree char *place = g_strdup_printf("%s:%u", import->lines->name, line);
	GPtrArray *noted = import->unread.tools;

	if (noted->len >= MAX_TOOLS ||
	    g_ptr_array_find_with_equal_func(noted, tool, g_str_equal, NULL))
		return;
	g_ptr_array_add(noted, (gpointer)tool);
	diag_fabric_note_source(import->fabric, place, DIAG_SOURCE_UNREAD, DIAG_UNREAD_TOOL, tool);
}

static void end_command(DiagImport *import)
{
	DiagUnread *unread = &import->unread;

	if (unread->command && unread->has_output)
		note_tool(import, unread->command, unread->command_line);
	unread->command = NULL;
	unread->has_output = FALSE;
}

/* The output of other tools is known by the command before it. */
static gboolean take_prompt(DiagImport *import)
{
	static const char prompt[] =
		"^(?:\\S{0,40}@.{0,80}?)?[#$](?: +(?:sudo +)?(?:\\S*/)?(?<tool>(?:ib|mlx|mst|smp|dump_)\\w{0,20}|"
		"rdma|perfquery|ofed_info|flint|ethtool|lspci|dmesg)\\b|\\s|$)";
	const char *tool;

	if (!strpbrk(import->line, "#$") || !diag_import_matches(import, prompt))
		return FALSE;
	tool = diag_import_capture(import, "tool");
	if (!tool && *import->line == '#')
		return TRUE;
	end_command(import);
	import->unread.command =
		tool ? g_string_chunk_insert_const(import->fabric->strings, tool) : NULL;
	import->unread.command_line = import->number;
	return TRUE;
}

void diag_import_pass_line(DiagImport *import)
{
	DiagUnread *unread = &import->unread;
	const char *tool;

	if (diag_import_note_trouble(import))
		return;
	if ((tool = diag_unread_tool(import))) {
		note_tool(import, tool, import->number);
		unread->command = NULL;
	} else if (take_prompt(import) || *import->line == '#' ||
		   (import->wordy && !unread->command) ||
		   !strpbrk(import->line, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS)) {
		return;
	}
	unread->has_output = TRUE;
	unread->first_line =
		unread->count++ ? MIN(unread->first_line, import->number) : import->number;
}

void diag_import_end_unread(DiagImport *import)
{
	DiagUnread *unread = &import->unread;
	g_autofree char *lines = diag_text_count(unread->count, "other line");

	end_command(import);
	if (unread->count && import->found)
		diag_fabric_note_source(import->fabric, import->lines->name, DIAG_SOURCE_NO_DATA,
					"%s, from line %u", lines, unread->first_line);
	g_ptr_array_set_size(unread->tools, 0);
	unread->count = 0;
}
