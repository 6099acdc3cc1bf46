#include <libdiag/export/export.h>
#include <libdiag/import/import.h>
#include <tests/unit/build.h>

enum {
	MELLANOX = 0x02c9,
	CONNECTX_7 = 0x1021,
	QUANTUM_2 = 0xd2f2,
};

/* clang-format off */
/* The wire's codes are spelled out, so that tests do not rest on the tables that they test. */
static const guint8 width_codes[DIAG_N_WIDTHS] = { 0, 1, 16, 2, 4, 8 };

static const struct {
	guint8 base, ext, ext2;
} speed_codes[DIAG_N_SPEEDS] = {
	[DIAG_SPEED_SDR] = { 1 },    [DIAG_SPEED_DDR] = { 2 },    [DIAG_SPEED_QDR] = { 4 },
	[DIAG_SPEED_FDR] = { 4, 1 }, [DIAG_SPEED_EDR] = { 4, 2 }, [DIAG_SPEED_HDR] = { 4, 4 },
	[DIAG_SPEED_NDR] = { 4, 8 }, [DIAG_SPEED_XDR] = { 4, 0, 1 },
};

typedef struct {
	DiagField width, base, ext, ext2;
} Fields;

static const Fields
	active_fields    = { DIAG_FIELD_WIDTH_ACTIVE,         DIAG_FIELD_SPEED_ACTIVE,
			     DIAG_FIELD_SPEED_EXT_ACTIVE,     DIAG_FIELD_SPEED_EXT2_ACTIVE },
	supported_fields = { DIAG_FIELD_WIDTH_SUPPORTED,      DIAG_FIELD_SPEED_SUPPORTED,
			     DIAG_FIELD_SPEED_EXT_SUPPORTED,  DIAG_FIELD_SPEED_EXT2_SUPPORTED },
	enabled_fields   = { DIAG_FIELD_WIDTH_ENABLED,        DIAG_FIELD_SPEED_ENABLED,
			     DIAG_FIELD_SPEED_EXT_ENABLED,    DIAG_FIELD_SPEED_EXT2_ENABLED };
/* clang-format on */

static void set_rate(DiagPort *port, const Fields *fields, const char *text)
{
	gboolean alone = fields == &active_fields;
	guint widths = 0, base = 0, ext = 0, ext2 = 0;
	DiagRate rate;

	if (!diag_rate_parse(text, &rate, NULL) || !rate.width || !speed_codes[rate.speed].base)
		g_error("cannot build the rate '%s'", text);
	for (DiagWidth width = alone ? rate.width : 1; width <= rate.width; width++)
		widths |= width_codes[width];
	for (DiagSpeed speed = alone ? rate.speed : 1; speed <= rate.speed; speed++) {
		base |= speed_codes[speed].base;
		ext |= speed_codes[speed].ext;
		ext2 |= speed_codes[speed].ext2;
	}
	diag_port_set(port, fields->width, widths);
	diag_port_set(port, fields->base, base);
	diag_port_set(port, fields->ext, ext);
	diag_port_set(port, fields->ext2, ext2);
}

void build_modes(DiagPort *port, const char *supported, const char *enabled)
{
	set_rate(port, &supported_fields, supported);
	set_rate(port, &enabled_fields, enabled);
}

DiagPort *build_port(DiagNode *node, guint number)
{
	static const guint8 zeros[DIAG_SMP_SIZE];
	DiagPort *port = diag_node_add_port(node, number);

	if (diag_port_record(port, DIAG_ATTR_PORT_INFO))
		return port;
	diag_port_store(port, diag_record_new(DIAG_ATTR_PORT_INFO, zeros, sizeof(zeros)));
	diag_node_set(node, DIAG_FIELD_NUM_PORTS, node->n_slots - 1);
	diag_port_set(port, DIAG_FIELD_STATE, DIAG_STATE_DOWN);
	diag_port_set(port, DIAG_FIELD_PHYS_STATE, DIAG_PHYS_POLLING);
	build_modes(port, "4xNDR", "4xNDR");
	if (!diag_port_is_external(port)) {
		port->guid = node->guid + number;
		diag_port_set(port, DIAG_FIELD_CAP_MASK, 0xa751e848);
		diag_port_set(port, DIAG_FIELD_CAP_MASK2, 0x1c32);
	}
	return port;
}

static void activate(DiagPort *port, const char *rate)
{
	diag_port_set(port, DIAG_FIELD_STATE, DIAG_STATE_ACTIVE);
	diag_port_set(port, DIAG_FIELD_PHYS_STATE, DIAG_PHYS_LINK_UP);
	set_rate(port, &active_fields, rate);
}

void build_link(DiagPort *port, DiagPort *peer, const char *rate)
{
	diag_port_link(port, peer);
	activate(port, rate);
	activate(peer, rate);
}

static DiagPort *build_node(DiagFabric *fabric, DiagNodeType type, guint64 guid,
			    const char *description, guint lid)
{
	DiagNode *node = diag_fabric_add_node(fabric, guid, type);
	DiagPort *port = build_port(node, type != DIAG_NODE_SWITCH);

	diag_node_set_description(node, description);
	diag_node_set(node, DIAG_FIELD_NODE_TYPE, type);
	diag_node_set(node, DIAG_FIELD_NODE_GUID, guid);
	diag_node_set(node, DIAG_FIELD_VENDOR_ID, MELLANOX);
	diag_node_set(node, DIAG_FIELD_DEVICE_ID,
		      type == DIAG_NODE_SWITCH ? QUANTUM_2 : CONNECTX_7);
	diag_port_set(port, DIAG_FIELD_LID, lid);
	return port;
}

DiagNode *build_switch(DiagFabric *fabric, guint64 guid, const char *description, guint lid)
{
	DiagPort *port = build_node(fabric, DIAG_NODE_SWITCH, guid, description, lid);

	activate(port, "4xNDR");
	return port->node;
}

DiagPort *build_adapter(DiagFabric *fabric, guint64 guid, const char *description, guint lid)
{
	return build_node(fabric, DIAG_NODE_CA, guid, description, lid);
}

DiagFabric *build_from_text(const char *text, GError **error)
{
	g_autoptr(DiagImport) import = diag_import_new();
	DiagFabric *fabric;

	if (!diag_import_text(import, "file", g_string_new(text), error))
		return NULL;
	fabric = diag_import_finish(import);
	diag_fabric_finish(fabric, NULL);
	return fabric;
}

char *build_text(const DiagFabric *fabric, const char *writer)
{
	char *text = NULL;
	size_t size;
	FILE *file = open_memstream(&text, &size);

	diag_writer_find(writer)->write(fabric, file);
	fclose(file);
	return text;
}

void check_error(const GError *error, DiagError code, const char *words)
{
	g_assert_error(error, DIAG_ERROR, (int)code);
	if (error && !strstr(error->message, words))
		g_assert_cmpstr(error->message, ==, words);
}
