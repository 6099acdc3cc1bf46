#include <arpa/inet.h>

#include <libdiag/fabric/private.h>

enum {
	VENDOR_INTEL = 0x1175,
	DEVICE_OMNI_PATH = 0x24f0, /* and the next, for the one within a processor */
};

void diag_port_free(DiagPort *port)
{
	if (!port)
		return;
	diag_records_free(port->records);
	diag_tables_free(port->tables);
	g_free(port->route);
	g_free(port->rate_in_words);
	g_free(port->could_be);
	g_free(port->rises);
	g_free(port);
}

DiagNode *diag_port_node(const DiagPort *port)
{
	return port->node;
}

guint diag_port_number(const DiagPort *port)
{
	return port->number;
}

gboolean diag_port_number_is_known(const DiagPort *port)
{
	return !port->unnumbered;
}

DiagPort *diag_port_peer(const DiagPort *port)
{
	return port->peer;
}

gboolean diag_port_is_external(const DiagPort *port)
{
	return port->node->type == DIAG_NODE_SWITCH && port->number;
}

DiagPort *diag_port_end_port(const DiagPort *port)
{
	return port->node->ports[diag_port_is_external(port) ? 0 : port->number];
}

guint64 diag_port_guid(const DiagPort *port)
{
	return diag_port_end_port(port)->guid;
}

DiagLinkLayer diag_port_link_layer(const DiagPort *port)
{
	return port->link_layer;
}

const char *diag_link_layer_name(DiagLinkLayer layer)
{
	static const char *const names[] = { "InfiniBand", "Ethernet", NULL, NULL, "NVSwitch" };

	return names[layer];
}

/* Omni-Path and EFA say that they are InfiniBand. Their drivers, or udev, give them these names. */
static gboolean is_other_fabric(const DiagNode *node)
{
	static const char *const devices[] = { "hfi1_", "opap", "opas", "opao", "efa_", "rdmap" };

	for (guint i = 0; node->texts[DIAG_TEXT_DEVICE] && i < G_N_ELEMENTS(devices); i++)
		if (g_str_has_prefix(node->texts[DIAG_TEXT_DEVICE], devices[i]))
			return TRUE;
	return diag_node_get(node, DIAG_FIELD_VENDOR_ID) == VENDOR_INTEL &&
	       (diag_node_get(node, DIAG_FIELD_DEVICE_ID) & ~1U) == DEVICE_OMNI_PATH;
}

/* The boards of HGX B200 and B300 hosts. host/nvswitch.c finds others. */
static gboolean manages_nvswitches(const DiagNode *node)
{
	static const char *const boards[] = { "MT_0000001121", "NVD0000000079", NULL };

	return node->texts[DIAG_TEXT_DEVICE] && node->texts[DIAG_TEXT_BOARD] &&
	       g_strv_contains(boards, node->texts[DIAG_TEXT_BOARD]);
}

void diag_port_set_link_layer(DiagPort *port, const char *name)
{
	if (is_other_fabric(port->node))
		name = "other";
	if (manages_nvswitches(port->node) || !g_strcmp0(name, "NVSwitch"))
		port->link_layer = DIAG_LAYER_NVSWITCH;
	/* Only InfiniBand has the traps and tables of the mask's low half. */
	else if (name ? !g_ascii_strcasecmp(name, "InfiniBand") || !strcmp(name, "IB") :
			(diag_port_get(port, DIAG_FIELD_CAP_MASK) & G_MAXUINT16) != 0)
		port->link_layer = DIAG_LAYER_INFINIBAND;
	else if (name && !g_ascii_strcasecmp(name, "Ethernet"))
		port->link_layer = DIAG_LAYER_ETHERNET;
	else if (name &&
		 g_strv_contains((const char *const[]){ "Unknown", "Unspecified", "other", NULL },
				 name))
		port->link_layer = DIAG_LAYER_OTHER;
	else
		port->link_layer = DIAG_LAYER_UNKNOWN;
}

void diag_port_set_gid(DiagPort *port, const char *gid)
{
	guint8 bytes[16];

	if (inet_pton(AF_INET6, gid, bytes) != 1)
		return;
	diag_port_set(port, DIAG_FIELD_GID_PREFIX, diag_bits_get(bytes, 0, 64));
	port->guid = diag_bits_get(bytes, 64, 64);
}

void diag_port_set_panel(DiagPort *port, const char *label)
{
	port->panel = diag_fabric_keep_text(port->node->fabric, port->panel, label);
}

void diag_port_unlink(DiagPort *port)
{
	if (port->peer)
		port->peer->peer = NULL;
	port->peer = NULL;
}

void diag_port_link(DiagPort *port, DiagPort *peer)
{
	diag_port_unlink(port);
	diag_port_unlink(peer);
	port->peer = peer;
	peer->peer = port;
	port->far_silent = peer->far_silent = FALSE;
}

const DiagRoute *diag_port_route(const DiagPort *port)
{
	if (diag_port_end_port(port)->route)
		return diag_port_end_port(port)->route;
	DIAG_FOR_EACH_PORT(other, port->node)
		if (other->route)
			return other->route;
	return NULL;
}

void diag_port_set_route(DiagPort *port, const DiagRoute *route)
{
	if (!port->route)
		port->route = g_new(DiagRoute, 1);
	*port->route = *route;
}

const DiagRecord *diag_port_record(const DiagPort *port, DiagAttr attr)
{
	return diag_records_find(port->records, attr);
}

/* The LID and the LMC as one number, to notice a change that the index must follow. */
static guint lid_range(const DiagPort *port)
{
	return diag_port_get(port, DIAG_FIELD_LID) << 3 | diag_port_get(port, DIAG_FIELD_LMC);
}

void diag_port_store(DiagPort *port, DiagRecord *record)
{
	gboolean indexed = port->node->fabric->index->by_lid != NULL;
	guint before = indexed ? lid_range(port) : 0;

	if (diag_attr_is_of_node(record->attr))
		diag_node_store(port->node, record);
	else
		diag_records_put(&port->records, record);
	if (indexed && lid_range(port) != before)
		diag_fabric_forget_index(port->node->fabric);
}

static DiagRecord **home(const DiagPort *port, DiagField field)
{
	const DiagFieldInfo *info = diag_field_info(field);

	if (diag_attr_is_of_node(info->attr))
		return &port->node->records;
	if (info->validity == DIAG_VALID_END)
		return &diag_port_end_port(port)->records;
	return &port->node->ports[port->number]->records;
}

static const DiagRecord *record_of(const DiagPort *port, DiagField field)
{
	return diag_records_find(*home(port, field), diag_field_info(field)->attr);
}

gboolean diag_port_has(const DiagPort *port, DiagField field)
{
	return diag_record_has(record_of(port, field), field);
}

guint64 diag_port_get(const DiagPort *port, DiagField field)
{
	return diag_record_get(record_of(port, field), field);
}

gboolean diag_port_field(const DiagPort *port, const char *attribute, const char *field,
			 guint64 *value)
{
	for (DiagField each = 0; each < DIAG_N_FIELDS; each++) {
		const DiagFieldInfo *info = diag_field_info(each);

		if (!strcmp(field, info->name) && !strcmp(attribute, diag_attr_name(info->attr))) {
			*value = diag_port_get(port, each);
			return diag_port_has(port, each);
		}
	}
	return FALSE;
}

gboolean diag_port_field_is_valid(const DiagPort *port, DiagField field)
{
	for (DiagSpeedFamily family = 0; family < DIAG_N_SPEED_FAMILIES; family++) {
		const DiagSpeedFamilyRow *row = diag_speed_family_row(family);

		if (field == row->active || field == row->supported || field == row->enabled)
			return diag_speed_family_valid(diag_port_link_records(port).masks,
						       family) != DIAG_NO;
	}
	return TRUE;
}

void diag_port_set(DiagPort *port, DiagField field, guint64 value)
{
	diag_records_set(home(port, field), field, value);
	if (field == DIAG_FIELD_LID || field == DIAG_FIELD_LMC)
		diag_fabric_forget_index(port->node->fabric);
}

static gboolean is_in_range(const DiagPort *port, DiagField field, guint last)
{
	return !diag_port_has(port, field) ||
	       (diag_port_get(port, field) && diag_port_get(port, field) <= last);
}

/* A switch's port 0 need not give its states, and a port just disabled may still say Active. */
gboolean diag_port_states_are_impossible(const DiagPort *port)
{
	const guint phy_test = DIAG_PHYS_ERROR_RECOVERY + 1;

	if (!port->number || port->link_layer != DIAG_LAYER_INFINIBAND)
		return FALSE;
	return !is_in_range(port, DIAG_FIELD_STATE, DIAG_STATE_ACTIVE_DEFER) ||
	       !is_in_range(port, DIAG_FIELD_PHYS_STATE, phy_test) ||
	       (diag_port_get(port, DIAG_FIELD_STATE) > DIAG_STATE_DOWN &&
		diag_port_is_down(port) && !diag_port_is_disabled(port));
}

gboolean diag_port_hides_far_end(const DiagPort *port)
{
	return port->far_silent || (!port->peer && diag_port_states_are_impossible(port)) ||
	       diag_record_failed(diag_port_record(port, DIAG_ATTR_PORT_INFO));
}

gboolean diag_port_has_capability(const DiagPort *port, guint bit)
{
	return diag_port_get(port, DIAG_FIELD_CAP_MASK) >> bit & 1;
}

gboolean diag_port_enforces_partitions(const DiagPort *port)
{
	return diag_port_is_external(port) && (diag_port_get(port, DIAG_FIELD_PARTITION_ENF_IN) ||
					       diag_port_get(port, DIAG_FIELD_PARTITION_ENF_OUT));
}

gboolean diag_port_owns_lid(const DiagPort *port, guint lid)
{
	guint base = diag_port_get(port, DIAG_FIELD_LID);

	return diag_lid_is_assigned(base) && lid >= base &&
	       lid < base + (1U << diag_port_get(port, DIAG_FIELD_LMC));
}

/* The physical state decides: a disabled port may still say Active. */
static DiagAnswer link_is_up(const DiagPort *port)
{
	guint physical = diag_port_get(port, DIAG_FIELD_PHYS_STATE);
	guint logical = diag_port_get(port, DIAG_FIELD_STATE);

	if (physical)
		return physical == DIAG_PHYS_LINK_UP || physical == DIAG_PHYS_ERROR_RECOVERY ?
			       DIAG_YES :
			       DIAG_NO;
	if (logical)
		return logical == DIAG_STATE_DOWN ? DIAG_NO : DIAG_YES;
	return port->peer || port->far_silent ? DIAG_YES : DIAG_MAYBE;
}

gboolean diag_port_is_up(const DiagPort *port)
{
	return link_is_up(port) == DIAG_YES;
}

gboolean diag_port_is_down(const DiagPort *port)
{
	return link_is_up(port) == DIAG_NO;
}

gboolean diag_port_is_disabled(const DiagPort *port)
{
	return diag_port_get(port, DIAG_FIELD_PHYS_STATE) == DIAG_PHYS_DISABLED;
}

DiagLinkRecords diag_port_link_records(const DiagPort *port)
{
	return (DiagLinkRecords){
		.info = diag_port_record(port, DIAG_ATTR_PORT_INFO),
		.masks = diag_port_record(diag_port_end_port(port), DIAG_ATTR_PORT_INFO),
		.vendor = diag_port_record(port, DIAG_ATTR_VENDOR_PORT),
		.lacks_vendor = diag_port_has(port, DIAG_FIELD_DEVICE_ID) &&
				!diag_node_has_vendor_port_info(port->node),
	};
}

void diag_port_set_rate_in_words(DiagPort *port, DiagRate rate)
{
	g_free(port->rate_in_words);
	port->rate_in_words = g_memdup2(&rate, sizeof(rate));
}

void diag_port_set_could_be(DiagPort *port, DiagRate rate)
{
	g_free(port->could_be);
	port->could_be = g_memdup2(&rate, sizeof(rate));
}

DiagRate diag_port_rate(const DiagPort *port)
{
	DiagLinkRecords records = diag_port_link_records(port);

	if (diag_port_is_down(port) || diag_port_get(port, DIAG_FIELD_STATE) == DIAG_STATE_DOWN)
		return (DiagRate){ 0 };
	return port->rate_in_words ? *port->rate_in_words : diag_decode_rate(&records);
}

DiagModes diag_port_supported(const DiagPort *port)
{
	DiagLinkRecords records = diag_port_link_records(port);

	return diag_decode_supported(&records);
}

DiagModes diag_port_enabled(const DiagPort *port)
{
	DiagLinkRecords records = diag_port_link_records(port);

	return diag_decode_enabled(&records);
}

gboolean diag_port_far_end_is_silent(const DiagPort *port)
{
	return port->far_silent;
}
