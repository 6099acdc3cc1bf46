/* Reads "rdma link" of iproute2: a line for each port, of names and values in turn. */
#include <libdiag/import/import.h>

typedef struct {
	DiagFabric *scratch;
	DiagNode *node;
} Links;

/* clang-format off */
static const struct {
	const char *name;
	DiagField field;
	const char *words[8]; /* for the codes from 0, where the value is no number */
} values[] = {
	{ "lid",            DIAG_FIELD_LID },
	{ "sm_lid",         DIAG_FIELD_SM_LID },
	{ "lmc",            DIAG_FIELD_LMC },
	{ "state",          DIAG_FIELD_STATE, { "NOP", "DOWN", "INIT", "ARMED", "ACTIVE", "ACTIVE_DEFER" } },
	{ "physical_state", DIAG_FIELD_PHYS_STATE, { "NOP", "SLEEP", "POLLING", "DISABLED", "ARMED", "LINK_UP",
						     "LINK_ERROR_RECOVER", "PHY_TEST" } },
};
/* clang-format on */

static gboolean read_value(DiagPort *port, const char *name, const char *text)
{
	guint row = 0;
	guint64 code = 0;

	while (row < G_N_ELEMENTS(values) && strcmp(name, values[row].name) != 0)
		row++;
	if (row == G_N_ELEMENTS(values))
		return TRUE;
	if (!values[row].words[0] &&
	    !diag_number_parse(text, name, 0, diag_field_max(values[row].field), &code, NULL))
		return FALSE;
	while (values[row].words[0] && g_strcmp0(text, values[row].words[code]) != 0)
		if (++code == G_N_ELEMENTS(values[row].words))
			return FALSE;
	diag_port_set(port, values[row].field, code);
	return TRUE;
}

static void end_device(DiagImport *import)
{
	Links *links = import->state;

	if (links->node)
		diag_import_adapter(import, links->node, "rdma link");
	diag_fabric_free(links->scratch);
	*links = (Links){ 0 };
}

static DiagPort *begin_port(DiagImport *import, const char *device, guint number)
{
	Links *links = import->state;

	if (!links->node || strcmp(device, diag_node_name(links->node)) != 0 ||
	    diag_node_port(links->node, number)) {
		end_device(import);
		links->scratch = diag_fabric_new();
		links->node = diag_fabric_add_node(links->scratch, 0, DIAG_NODE_CA);
		diag_node_set_text(links->node, DIAG_TEXT_DEVICE, device);
	}
	return diag_node_add_port(links->node, number);
}

/* The kernel gives a LID for every InfiniBand port, up or down, and for no other. */
static gboolean read_port(DiagImport *import)
{
	guint number = diag_import_number(import, "port", 10, DIAG_MAX_PORT);
	const char *rest = diag_import_capture(import, "values");
	g_auto(GStrv) words = g_strsplit_set(rest, " \t", -1);
	DiagPort *port = begin_port(import, diag_import_capture(import, "device"), number);
	const char *name = NULL;

	for (char **word = words; *word; word++) {
		if (!**word)
			continue;
		import->bad |= name && !read_value(port, name, *word);
		name = name ? NULL : *word;
	}
	if (diag_port_has(port, DIAG_FIELD_LID))
		diag_port_set_link_layer(port, "InfiniBand");
	else
		diag_port_set_link_layer(port, strstr(rest, "netdev") ? "Ethernet" : "other");
	return diag_port_has(port, DIAG_FIELD_STATE) && diag_port_has(port, DIAG_FIELD_PHYS_STATE);
}

/* clang-format off */
/* Before 2019, a line starts "1/1: mlx5_0/1:". */
static const DiagLineRule rules[] = {
	{ TRUE, "^(?:link |\\d+/\\d+: )(?<device>[\\w.-]{1,64})/(?<port>\\d+):?\\s+(?<values>(?:subnet_prefix|lid|state) .*?)"
		"(?:\\s*(?:<[-=<]|#).*)?$", read_port },
	{ FALSE, "^caps: <" },
	{ 0 },
};

const DiagImporter diag_rdma_link_importer = {
	.name = "rdma link",
	.rules = rules,
	.resembles = "\\bphysical_state [A-Z]|^link [\\w.-]+/\\d*(?: s\\w*)?$",
	.state_size = sizeof(Links),
	.leave = end_device,
};
/* clang-format on */
