/* The "label: value" lines of ibstat, ibstatus and ibv_devinfo, one row each. */
#include <libdiag/import/adapters.h>

typedef DiagListingRow Row;

/* "26", "0x1a", "4: ACTIVE" or "PORT_ACTIVE (4)". */
static gboolean parse_code(const char *text, guint64 max, guint64 *value)
{
	const char *bracket = g_str_has_suffix(text, ")") ? strrchr(text, '(') : NULL;
	const char *start = bracket ? bracket + 1 : text;
	g_autofree char *digits = g_strndup(start, strcspn(start, ":)"));

	return diag_number_parse(digits, "", 0, max, value, NULL);
}

/* ibstat has words of its own for two states. */
static gboolean parse_field(DiagField field, const char *text, guint64 *value)
{
	if (!strcmp(text, "Initializing"))
		text = "Initialize";
	if (!strcmp(text, "No state change"))
		text = "NoChange";
	return parse_code(text, diag_field_max(field), value) ||
	       diag_field_legacy_parse(field, text, value);
}

gboolean diag_listing_is_value(const char *text)
{
	guint64 state;

	return g_ascii_isdigit(*text) || parse_field(DIAG_FIELD_STATE, text, &state);
}

static gboolean read_field(DiagListing *listing, const Row *row, const char *text)
{
	guint64 value;

	if (!parse_field(row->which, text, &value))
		return FALSE;
	if (row->of_port)
		diag_port_set(listing->port, row->which, value);
	else
		diag_node_set(listing->node, row->which, value);
	return TRUE;
}

static gboolean read_text(DiagListing *listing, const Row *row, const char *text)
{
	diag_node_set_text(listing->node, row->which, text);
	return TRUE;
}

static gboolean read_model(DiagListing *listing, G_GNUC_UNUSED const Row *row, const char *text)
{
	diag_node_set_model(listing->node, text);
	return TRUE;
}

/* A virtual function's GUIDs may be 0. */
static gboolean read_guid(DiagListing *listing, const Row *row, const char *text)
{
	guint64 guid = diag_guid_parse(text);

	if (row->of_port)
		listing->port->guid = guid;
	else if (row->which == DIAG_FIELD_NODE_GUID)
		listing->node->guid = guid;
	else if (guid)
		diag_node_set(listing->node, row->which, guid);
	return strlen(text) >= 16 && (guid || !text[strspn(text, "0x:")]);
}

static gboolean read_gid(DiagListing *listing, G_GNUC_UNUSED const Row *row, const char *text)
{
	g_autofree char *gid = g_strndup(text, strcspn(text, ", "));

	diag_port_set_gid(listing->port, gid);
	return diag_port_has(listing->port, DIAG_FIELD_GID_PREFIX) || !*gid ||
	       !strcmp(gid, "unknown");
}

static gboolean read_layer(DiagListing *listing, G_GNUC_UNUSED const Row *row, const char *text)
{
	diag_port_set_link_layer(listing->port, text);
	return listing->port->link_layer != DIAG_LAYER_UNKNOWN;
}

/* ibstat gives a figure alone, which old versions round down, and marks FDR10. */
static gboolean parse_figure(const char *text, DiagRate *rate)
{
	char *rest;

	*rate = (DiagRate){ .gbps = g_ascii_strtod(text, &rest) };
	if (rate->gbps == 2)
		*rate = (DiagRate){ .gbps = diag_speed_row(DIAG_SPEED_SDR)->lane_gbps };
	if (!g_ascii_isdigit(*text) || rate->gbps > G_MAXINT16)
		return FALSE;
	if (!*rest)
		return TRUE;
	for (DiagWidth width = 1; width < DIAG_N_WIDTHS; width++)
		if (diag_rate_make(width, DIAG_SPEED_FDR10).gbps == rate->gbps)
			*rate = diag_rate_make(width, DIAG_SPEED_FDR10);
	return !strcmp(rest + strspn(rest, " "), "(FDR10)");
}

static gboolean read_rate(DiagListing *listing, G_GNUC_UNUSED const Row *row, const char *text)
{
	DiagRate rate;
	gboolean of_sysfs = diag_sysfs_parse_rate(text, &rate);

	/* ibstatus, which has given a GID by now, never prints a figure alone. */
	if (!of_sysfs &&
	    (diag_port_has(listing->port, DIAG_FIELD_GID_PREFIX) || !parse_figure(text, &rate)))
		return FALSE;
	diag_port_set_stated_rate(listing->port, rate);
	/* The kernel names the width of any rate but 0. */
	return !of_sysfs || rate.gbps <= 0 || (rate.width && rate.speed);
}

/* Verbs has a bit for each speed, slowest first. Old versions stop at NDR, and call XDR that. */
static gboolean read_verbs_speed(DiagListing *listing, G_GNUC_UNUSED const Row *row,
				 const char *text)
{
	DiagPort *port = listing->port;
	DiagWidth width = diag_width_from_code(diag_port_get(port, DIAG_FIELD_WIDTH_ACTIVE));
	DiagRate rate = diag_rate_make(width, DIAG_SPEED_UNKNOWN);
	guint64 code;

	if (!strchr(text, '(') || !parse_code(text, G_MAXUINT32, &code))
		return FALSE;
	for (DiagSpeed speed = 1; speed < DIAG_N_SPEEDS; speed++)
		if (code == 1U << (speed - 1))
			rate = diag_rate_make(width, speed);
	if (rate.speed == DIAG_SPEED_NDR &&
	    diag_port_get(port, DIAG_FIELD_CAP_MASK2) >> diag_speed_row(DIAG_SPEED_XDR)->mask2_bit &
		    1)
		rate.could_also_be = 1U << DIAG_SPEED_XDR;
	diag_port_set_stated_rate(port, rate);
	return TRUE;
}

static gboolean read_device_flags(DiagListing *listing, G_GNUC_UNUSED const Row *row,
				  const char *text)
{
	listing->has_device_flags = parse_code(text, G_MAXUINT64, &listing->device_flags);
	return listing->has_device_flags;
}

/* clang-format off */
#define PART(name) DIAG_PART_##name

const Row diag_listing_rows[] = {
	{ "CA type",             read_model },
	{ "Switch type",         read_model },
	{ "vendor_id",           read_field, DIAG_FIELD_VENDOR_ID },
	{ "vendor_part_id",      read_field, DIAG_FIELD_DEVICE_ID },
	{ "Number of ports",     read_field, DIAG_FIELD_NUM_PORTS },
	{ "phys_port_cnt",       read_field, DIAG_FIELD_NUM_PORTS },
	{ "Firmware version",    read_text,  DIAG_TEXT_FIRMWARE },
	{ "fw_ver",              read_text,  DIAG_TEXT_FIRMWARE },
	{ "board_id",            read_text,  DIAG_TEXT_BOARD },
	{ "Node GUID",           read_guid,  DIAG_FIELD_NODE_GUID },
	{ "node_guid",           read_guid,  DIAG_FIELD_NODE_GUID },
	{ "System image GUID",   read_guid,  DIAG_FIELD_SYSTEM_GUID },
	{ "sys_image_guid",      read_guid,  DIAG_FIELD_SYSTEM_GUID },
	{ "device_cap_flags",    read_device_flags },
	{ "device_cap_flags_ex", read_device_flags },
	{ "Hardware version",    .promises = DIAG_PARTS_OF_IBSTAT },
	{ "hw_ver",              .promises = PART(STATE) | PART(END) },
	{ "max_mr_size",         .promises = PART(PHYSICAL) | PART(WIDTH) | PART(RATE) },

	{ "State",           read_field,       DIAG_FIELD_STATE,            TRUE, PART(STATE) },
	{ "Physical state",  read_field,       DIAG_FIELD_PHYS_STATE,       TRUE, PART(PHYSICAL) },
	{ "phys state",      read_field,       DIAG_FIELD_PHYS_STATE,       TRUE, PART(PHYSICAL) },
	{ "phys_state",      read_field,       DIAG_FIELD_PHYS_STATE,       TRUE, PART(PHYSICAL) },
	{ "Rate",            read_rate,        0,                           TRUE, PART(RATE) },
	{ "active_width",    read_field,       DIAG_FIELD_WIDTH_ACTIVE,     TRUE, PART(WIDTH) },
	{ "active_speed",    read_verbs_speed, 0,                           TRUE, PART(RATE) },
	{ "active_mtu",      read_field,       DIAG_FIELD_NEIGHBOR_MTU,     TRUE },
	{ "max_mtu",         read_field,       DIAG_FIELD_MTU_CAP,          TRUE },
	{ "Base lid",        read_field,       DIAG_FIELD_LID,              TRUE },
	{ "port_lid",        read_field,       DIAG_FIELD_LID,              TRUE },
	{ "LMC",             read_field,       DIAG_FIELD_LMC,              TRUE },
	{ "port_lmc",        read_field,       DIAG_FIELD_LMC,              TRUE, PART(END) },
	{ "SM lid",          read_field,       DIAG_FIELD_SM_LID,           TRUE },
	{ "sm_lid",          read_field,       DIAG_FIELD_SM_LID,           TRUE },
	{ "Capability mask", read_field,       DIAG_FIELD_CAP_MASK,         TRUE },
	{ "port_cap_flags",  read_field,       DIAG_FIELD_VERBS_PORT_FLAGS, TRUE },
	{ "port_cap_flags2", read_field,       DIAG_FIELD_CAP_MASK2,        TRUE },
	{ "Port GUID",       read_guid,        0,                           TRUE, PART(END) },
	{ "default gid",     read_gid,         0,                           TRUE, 0, DIAG_PARTS_OF_IBSTATUS },
	{ "GID[  0]",        read_gid,         0,                           TRUE },
	{ "Link layer",      read_layer,       0,                           TRUE, PART(LAYER) | PART(END) },
	{ "link_layer",      read_layer,       0,                           TRUE, PART(LAYER) | PART(END) },
	{ 0 },
};
/* clang-format on */

G_STATIC_ASSERT(G_N_ELEMENTS(diag_listing_rows) <= 64);
