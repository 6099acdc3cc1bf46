/* The choice of the local port. */
#include <libdiag/host/private.h>
#include <tests/unit/build.h>

enum {
	DOWN = 1 << 0,
	INITIALIZE = 1 << 1,
	DISABLED = 1 << 2,
	ETHERNET = 1 << 3,
	GSI_ONLY = 1 << 4,
};

/* Port 0 makes the device a switch. */
typedef struct {
	const char *device;
	guint number, guid, flags;
} Port;

/* clang-format off */
static const Port roce_first[] = { { "mlx5_0", 1, 0x10, ETHERNET }, { "mlx5_1", 1, 0x20 }, { 0 } };
static const Port roce_only[]  = { { "mlx5_0", 1, 0x10, ETHERNET }, { 0 } };
static const Port none[]       = { { 0 } };
static const Port a_switch[]   = { { "sx_0", 0, 0x10 }, { 0 } };
static const Port no_guids[]   = { { "mlx5_0", 1, 0, GSI_ONLY }, { "mlx5_1", 1, 0 }, { 0 } };
static const Port states[] = {
	{ "mlx4_0", 1, 0x11, DISABLED }, { "mlx4_0", 2, 0x12, DOWN },
	{ "mlx4_1", 1, 0x21, DOWN },     { "mlx4_1", 2, 0x22, INITIALIZE },
	{ "mlx4_2", 1, 0x31 },           { "mlx4_2", 2, 0x32 },
	{ 0 },
};
static const Port xdr[] = {
	{ "mlx5_0", 1, 0x10, GSI_ONLY }, { "mlx5_1", 1, 0x20, GSI_ONLY },
	{ "smi0", 1, 0x20, DOWN },       { "smi0", 2, 0x20 },
	{ "smi1", 1, 0x10 }, { "smi1", 2, 0x10 }, { "smi1", 3, 0x10 }, { "smi1", 4, 0x10 },
	{ 0 },
};

static const struct Case {
	const char *name;
	const Port *host;
	DiagSettings settings;
	const char *expected; /* the SMI and GSI ports, or the error */
} cases[] = {
	{ "skips-ethernet",   roce_first, { 0 },           "mlx5_1/1 mlx5_1/1" },
	{ "named-ethernet",   roce_first, { "mlx5_0" },    "mlx5_0 is Ethernet; the InfiniBand ports are mlx5_1/1" },
	{ "no-such-device",   roce_first, { "mlx5_9" },    "mlx5_9 is not on this host; the InfiniBand ports are mlx5_1/1" },
	{ "no-such-port",     roce_first, { NULL, 2 },     "port 2 is not on this host; the InfiniBand ports are mlx5_1/1" },
	{ "only-ethernet",    roce_only,  { 0 },           "this host has no InfiniBand port, only Ethernet ones" },
	{ "no-adapter",       none,       { 0 },           "this host has no InfiniBand port" },
	{ "switch-port-0",    a_switch,   { 0 },           "sx_0/0 sx_0/0" },
	{ "guid-0-is-no-pair", no_guids,  { 0 },           "mlx5_1/1 mlx5_1/1" },
	{ "first-active",     states,     { 0 },           "mlx4_2/1 mlx4_2/1" },
	{ "by-number",        states,     { NULL, 2 },     "mlx4_2/2 mlx4_2/2" },
	{ "up-before-down",   states,     { "mlx4_1" },    "mlx4_1/2 mlx4_1/2" },
	{ "disabled-last",    states,     { "mlx4_0" },    "mlx4_0/2 mlx4_0/2" },
	{ "named-disabled",   states,     { "mlx4_0", 1 }, "mlx4_0/1 mlx4_0/1" },
	{ "pair",             xdr,        { 0 },           "smi1/1 mlx5_0/1" },
	{ "pair-by-smi-name", xdr,        { "smi1" },      "smi1/1 mlx5_0/1" },
	{ "pair-plane",       xdr,        { "mlx5_0", 3 }, "smi1/3 mlx5_0/1" },
	{ "pair-plane-is-up", xdr,        { "mlx5_1" },    "smi0/2 mlx5_1/1" },
};
/* clang-format on */

static void add_port(DiagFabric *host, const Port *row)
{
	DiagNode *node = diag_fabric_node(host, host->nodes->len - 1);
	gboolean down = row->flags & (DOWN | DISABLED);
	DiagPort *port;

	if (!node || strcmp(diag_node_name(node), row->device) != 0)
		node = diag_fabric_add_node(host, row->guid,
					    row->number ? DIAG_NODE_CA : DIAG_NODE_SWITCH);
	diag_node_set_text(node, DIAG_TEXT_DEVICE, row->device);
	port = build_port(node, row->number);
	port->guid = row->guid;
	diag_port_set_link_layer(port, (row->flags & ETHERNET) ? "Ethernet" : "InfiniBand");
	if (row->flags & GSI_ONLY)
		diag_port_set(port, DIAG_FIELD_CAP_MASK, 0xa751ec48);
	if (row->flags & DISABLED)
		diag_port_set(port, DIAG_FIELD_PHYS_STATE, DIAG_PHYS_DISABLED);
	if (down)
		return;
	diag_port_set(port, DIAG_FIELD_PHYS_STATE, DIAG_PHYS_LINK_UP);
	diag_port_set(port, DIAG_FIELD_STATE,
		      (row->flags & INITIALIZE) ? DIAG_STATE_INITIALIZE : DIAG_STATE_ACTIVE);
}

static void check_choice(DiagFabric *host, const DiagSettings *settings, const char *expected)
{
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(GError) error = NULL;
	DiagLocalPort local;

	diag_fabric_finish(host, NULL);
	if (!diag_local_port_choose(host, settings, &local, &error)) {
		check_error(error, DIAG_ERROR_NOT_FOUND, expected);
		return;
	}
	for (DiagChannel channel = 0; channel < DIAG_N_CHANNELS; channel++)
		diag_text_add(text, " ", "%s/%u", diag_node_name(local.ports[channel]->node),
			      local.ports[channel]->number);
	g_assert_cmpstr(text->str, ==, expected);
}

static void test_case(gconstpointer data)
{
	const struct Case *row = data;
	g_autoptr(DiagFabric) host = diag_fabric_new();

	for (const Port *port = row->host; port->device; port++)
		add_port(host, port);
	check_choice(host, &row->settings, row->expected);
}

/* The first has a GUID of 0, and only the last is up. */
static void test_many_devices(void)
{
	g_autoptr(DiagFabric) host = diag_fabric_new();

	for (guint i = 0; i < 200; i++) {
		g_autofree char *device = g_strdup_printf("mlx5_%u", i);

		add_port(host, &(Port){ device, 1, i, i == 199 ? 0 : DOWN });
	}
	check_choice(host, &(DiagSettings){ 0 }, "mlx5_199/1 mlx5_199/1");
	check_choice(host, &(DiagSettings){ "mlx5_150" }, "mlx5_150/1 mlx5_150/1");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *path = g_strconcat("/local/", cases[i].name, NULL);

		g_test_add_data_func(path, &cases[i], test_case);
	}
	g_test_add_func("/local/many-devices", test_many_devices);
	return g_test_run();
}
