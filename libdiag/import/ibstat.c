/* Reads a host's adapters as ibstat, ibstatus and ibv_devinfo list them. */
#include <libdiag/import/import.h>

/* What a port's record says, whatever the tool calls it. */
typedef enum {
	PART_STATE = 1 << 0,
	PART_PHYSICAL = 1 << 1,
	PART_WIDTH = 1 << 2,
	PART_RATE = 1 << 3,
	PART_LAYER = 1 << 4,
	PART_END = 1 << 5, /* its last line, in some version */

	PARTS_OF_IBSTATUS = PART_STATE | PART_PHYSICAL | PART_RATE,
	PARTS_OF_IBSTAT = PARTS_OF_IBSTATUS | PART_END,
} Part;

/* A device is read into a fabric of its own, since its GUIDs come after its name. */
typedef struct {
	DiagFabric *scratch;
	DiagNode *node;
	DiagPort *port;
	const char *tool;
	guint n_values;
	guint64 device_rows, port_rows; /* a bit for each Row that has come */
	guint parts;			/* those that the port has had */
	guint needed;			/* those that a whole record has; 0 if it was grepped */
	guint last_parts, last_needed;	/* of the port before */
	guint64 device_flags;
	gboolean has_device_flags;
	gboolean other_transport;
	double effective_gbps; /* of the port; 0 if it is not given */
} Listing;

typedef struct Row Row;

struct Row {
	const char *label; /* in any letter case */
	/* FALSE if the value cannot be read. NULL if it is of no use. */
	gboolean (*read)(Listing *listing, const Row *row, const char *value);
	guint which; /* a field or a text */
	gboolean of_port;
	guint parts;
	guint promises; /* nobody greps for this line, so the record goes on to have these parts */
};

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

static gboolean is_value(const char *text)
{
	guint64 state;

	return g_ascii_isdigit(*text) || parse_field(DIAG_FIELD_STATE, text, &state);
}

static gboolean read_field(Listing *listing, const Row *row, const char *text)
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

static gboolean read_text(Listing *listing, const Row *row, const char *text)
{
	diag_node_set_text(listing->node, row->which, text);
	return TRUE;
}

static gboolean read_model(Listing *listing, G_GNUC_UNUSED const Row *row, const char *text)
{
	diag_node_set_model(listing->node, text);
	return TRUE;
}

/* A virtual function's GUIDs may be 0. */
static gboolean read_guid(Listing *listing, const Row *row, const char *text)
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

static gboolean read_gid(Listing *listing, G_GNUC_UNUSED const Row *row, const char *text)
{
	g_autofree char *gid = g_strndup(text, strcspn(text, ", "));

	diag_port_set_gid(listing->port, gid);
	return diag_port_has(listing->port, DIAG_FIELD_GID_PREFIX) || !*gid ||
	       !strcmp(gid, "unknown");
}

static gboolean read_layer(Listing *listing, G_GNUC_UNUSED const Row *row, const char *text)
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

static gboolean read_rate(Listing *listing, G_GNUC_UNUSED const Row *row, const char *text)
{
	DiagRate rate;
	gboolean of_sysfs = diag_sysfs_parse_rate(text, &rate);

	/* ibstatus, which has given a GID by now, never prints a figure alone. */
	if (!of_sysfs &&
	    (diag_port_has(listing->port, DIAG_FIELD_GID_PREFIX) || !parse_figure(text, &rate)))
		return FALSE;
	diag_port_set_rate_in_words(listing->port, rate);
	/* The kernel names the width of any rate but 0. */
	return !of_sysfs || rate.gbps <= 0 || (rate.width && rate.speed);
}

/* Verbs has a bit for each speed, slowest first. Old versions stop at NDR, and call XDR that. */
static gboolean read_verbs_speed(Listing *listing, G_GNUC_UNUSED const Row *row, const char *text)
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
	diag_port_set_rate_in_words(port, rate);
	return TRUE;
}

static gboolean read_effective(Listing *listing, G_GNUC_UNUSED const Row *row, const char *text)
{
	char *unit;

	listing->effective_gbps = g_ascii_strtod(text, &unit);
	return g_ascii_isdigit(*text) && listing->effective_gbps <= G_MAXINT16 &&
	       (!*unit || !strcmp(unit, " Gbps"));
}

static gboolean read_transport(Listing *listing, G_GNUC_UNUSED const Row *row, const char *text)
{
	guint64 code = 0;
	gboolean ok = parse_code(text, G_MAXUINT8, &code);

	listing->other_transport = code != 0;
	return ok;
}

static gboolean read_device_flags(Listing *listing, G_GNUC_UNUSED const Row *row, const char *text)
{
	listing->has_device_flags = parse_code(text, G_MAXUINT64, &listing->device_flags);
	return listing->has_device_flags;
}

/* clang-format off */
static const Row rows[] = {
	{ "CA type",             read_model },
	{ "Switch type",         read_model },
	{ "transport",           read_transport },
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
	{ "Hardware version",    .promises = PARTS_OF_IBSTAT },
	{ "hw_ver",              .promises = PART_STATE | PART_END },
	{ "max_mr_size",         .promises = PART_PHYSICAL | PART_WIDTH | PART_RATE },

	{ "State",           read_field,       DIAG_FIELD_STATE,            TRUE, PART_STATE },
	{ "Physical state",  read_field,       DIAG_FIELD_PHYS_STATE,       TRUE, PART_PHYSICAL },
	{ "phys state",      read_field,       DIAG_FIELD_PHYS_STATE,       TRUE, PART_PHYSICAL },
	{ "phys_state",      read_field,       DIAG_FIELD_PHYS_STATE,       TRUE, PART_PHYSICAL },
	{ "Rate",            read_rate,        0,                           TRUE, PART_RATE },
	{ "active_width",    read_field,       DIAG_FIELD_WIDTH_ACTIVE,     TRUE, PART_WIDTH },
	{ "active_speed",    read_verbs_speed, 0,                           TRUE, PART_RATE },
	{ "Effective speed", read_effective,   0,                           TRUE },
	{ "effective_speed", read_effective,   0,                           TRUE },
	{ "active_mtu",      read_field,       DIAG_FIELD_NEIGHBOR_MTU,     TRUE },
	{ "max_mtu",         read_field,       DIAG_FIELD_MTU_CAP,          TRUE },
	{ "Base lid",        read_field,       DIAG_FIELD_LID,              TRUE },
	{ "port_lid",        read_field,       DIAG_FIELD_LID,              TRUE },
	{ "LMC",             read_field,       DIAG_FIELD_LMC,              TRUE },
	{ "port_lmc",        read_field,       DIAG_FIELD_LMC,              TRUE, PART_END },
	{ "SM lid",          read_field,       DIAG_FIELD_SM_LID,           TRUE },
	{ "sm_lid",          read_field,       DIAG_FIELD_SM_LID,           TRUE },
	{ "Capability mask", read_field,       DIAG_FIELD_CAP_MASK,         TRUE },
	{ "port_cap_flags",  read_field,       DIAG_FIELD_VERBS_PORT_FLAGS, TRUE },
	{ "port_cap_flags2", read_field,       DIAG_FIELD_CAP_MASK2,        TRUE },
	{ "Port GUID",       read_guid,        0,                           TRUE, PART_END },
	{ "default gid",     read_gid,         0,                           TRUE, 0, PARTS_OF_IBSTATUS },
	{ "GID[  0]",        read_gid,         0,                           TRUE },
	{ "Link layer",      read_layer,       0,                           TRUE, PART_LAYER | PART_END },
	{ "link_layer",      read_layer,       0,                           TRUE, PART_LAYER | PART_END },
	{ 0 },
};
/* clang-format on */

G_STATIC_ASSERT(G_N_ELEMENTS(rows) <= 64);

/* The tools are old or the lines were grepped, and a guess must never make Ethernet InfiniBand. */
static void guess_layer(DiagPort *port)
{
	diag_port_set_link_layer(port, NULL);
	if (port->link_layer == DIAG_LAYER_UNKNOWN && !diag_port_has(port, DIAG_FIELD_CAP_MASK) &&
	    diag_lid_is_assigned(diag_port_get(port, DIAG_FIELD_SM_LID)))
		port->link_layer = DIAG_LAYER_INFINIBAND;
}

/* A port has what the one before it had, if they were printed or grepped alike. */
static guint needed_parts(const Listing *listing, const DiagPort *port)
{
	gboolean alike = listing->last_parts && listing->last_needed == listing->needed;
	guint needed = listing->needed;

	if (alike)
		needed |= listing->last_parts & (needed ? PART_LAYER : PART_STATE);
	else if (needed && port->link_layer == DIAG_LAYER_UNKNOWN)
		needed |= PART_LAYER;
	/* ibv_devinfo gives none for iWARP. */
	if (port->link_layer == DIAG_LAYER_ETHERNET && (needed & PART_WIDTH))
		needed &= ~PART_PHYSICAL;
	return needed;
}

/* A port that has lost a plane, or a member of its bond, still states its full rate. */
static void apply_effective(DiagPort *port, double gbps)
{
	DiagRate stated = diag_port_rate(port);

	if (gbps <= 0 || gbps == stated.gbps)
		return;
	if (gbps < stated.gbps)
		diag_port_set_could_be(port, stated);
	diag_port_set_rate_in_words(port, (DiagRate){ .gbps = gbps });
}

static void end_port(DiagImport *import)
{
	Listing *listing = import->state;
	DiagPort *port = g_steal_pointer(&listing->port);

	if (!port)
		return;
	if (!(listing->parts & PART_LAYER))
		guess_layer(port);
	if (listing->other_transport && port->link_layer != DIAG_LAYER_ETHERNET)
		port->link_layer = DIAG_LAYER_OTHER;
	apply_effective(port, listing->effective_gbps);
	listing->effective_gbps = 0;
	if (!listing->port_rows || (needed_parts(listing, port) & ~listing->parts))
		diag_import_missing(import, DIAG_SCOPE_TOPOLOGY,
				    "the record of %s port %u is cut off",
				    diag_node_label(port->node), port->number);
	if (listing->has_device_flags)
		diag_port_set(port, DIAG_FIELD_VERBS_DEVICE_FLAGS, listing->device_flags);
	listing->last_parts = listing->parts;
	listing->last_needed = listing->needed;
}

/* A whole record lists every port, unless the tool was asked for a later one alone. */
static gboolean lacks_a_port(const Listing *listing)
{
	const DiagNode *node = listing->node;
	guint count = 0;

	DIAG_FOR_EACH_PORT(port, node)
		count++;
	if (!listing->needed || !diag_node_port(node, 1) || node->type == DIAG_NODE_SWITCH)
		return !count;
	return count < diag_node_get(node, DIAG_FIELD_NUM_PORTS);
}

static void end_device(DiagImport *import)
{
	Listing *listing = import->state;
	const DiagNode *read = listing->node;

	if (!read)
		return;
	end_port(import);
	if (lacks_a_port(listing))
		diag_import_missing(import, DIAG_SCOPE_TOPOLOGY, "the record of %s lacks a port",
				    diag_node_label(read));
	diag_import_adapter(import, read, listing->tool);
	diag_fabric_free(listing->scratch);
	*listing =
		(Listing){ .last_parts = listing->last_parts, .last_needed = listing->last_needed };
}

static void begin_device(DiagImport *import, DiagNodeType type, const char *name, const char *tool)
{
	Listing *listing = import->state;

	end_device(import);
	listing->scratch = diag_fabric_new();
	listing->node = diag_fabric_add_node(listing->scratch, 0, type ?: DIAG_NODE_CA);
	listing->tool = tool;
	import->wordy = !strcmp(tool, "ibv_devinfo");
	diag_node_set_text(listing->node, DIAG_TEXT_DEVICE, name);
}

static gboolean is_nameless(const Listing *listing)
{
	return listing->node && !listing->node->texts[DIAG_TEXT_DEVICE];
}

/* A ticket may well have a line "State: Active" of its own. */
static void drop_lone_state(Listing *listing)
{
	if (is_nameless(listing) && !listing->last_parts && listing->n_values == 1 &&
	    diag_port_get(listing->port, DIAG_FIELD_STATE) == DIAG_STATE_ACTIVE) {
		diag_fabric_free(listing->scratch);
		*listing = (Listing){ 0 };
	}
}

static void leave(DiagImport *import)
{
	drop_lone_state(import->state);
	end_device(import);
}

static const char *tool_of(const char *heading)
{
	if (g_str_has_prefix(heading, "hca_id"))
		return "ibv_devinfo";
	return g_str_has_prefix(heading, "Infiniband") ? "ibstatus" : "ibstat";
}

static gboolean read_device(DiagImport *import)
{
	Listing *listing = import->state;

	drop_lone_state(listing);
	if (is_nameless(listing))
		diag_import_missing(import, DIAG_SCOPE_TOPOLOGY,
				    "the record before this line lacks its first line");
	begin_device(import, diag_import_type(import, "type"),
		     diag_import_capture(import, "device"), tool_of(import->line));
	if (diag_import_capture(import, "one_port"))
		listing->needed = PARTS_OF_IBSTAT;
	return TRUE;
}

static void begin_port(DiagImport *import, guint number)
{
	Listing *listing = import->state;

	end_port(import);
	listing->port = diag_node_add_port(listing->node, number);
	listing->parts = listing->port_rows = 0;
}

/* "Port 1:" is prose if that port has been listed. Any values after it are then out of place. */
static gboolean read_port(DiagImport *import)
{
	guint number = diag_import_number(import, "port", 10, DIAG_MAX_PORT);
	const Listing *listing = import->state;

	if (is_nameless(listing))
		return TRUE;
	import->declined = number && diag_node_port(listing->node, number);
	if (!import->bad && !import->declined)
		begin_port(import, number);
	return TRUE;
}

/* ibstatus has a record for each port. */
static gboolean read_device_port(DiagImport *import)
{
	guint number = diag_import_number(import, "port", 10, DIAG_MAX_PORT);
	const Listing *listing = import->state;

	if (!listing->node || listing->device_rows || diag_node_port(listing->node, number) ||
	    g_strcmp0(diag_node_name(listing->node), diag_import_capture(import, "device")) != 0)
		read_device(import);
	if (!import->bad)
		begin_port(import, number);
	return TRUE;
}

static guint64 bit_of(const Row *row)
{
	return G_GUINT64_CONSTANT(1) << (row - rows);
}

static gboolean has_had(const Listing *listing, const Row *row)
{
	return ((listing->device_rows | listing->port_rows) & bit_of(row)) != 0;
}

static const Row *find_row(const char *label)
{
	const Row *row = rows;

	while (row->label && g_ascii_strcasecmp(label, row->label) != 0)
		row++;
	return row->label ? row : NULL;
}

/* Tickets have a "State:" and a "Rate:" of their own. */
static gboolean is_prose(const Listing *listing, const Row *row, const char *value)
{
	if (strpbrk(row->label, " _") || !row->parts || is_value(value))
		return FALSE;
	return g_ascii_islower(*value) || (has_had(listing, row) && !listing->port->unnumbered);
}

/* With the "Port 1:" lines grepped away, a value that comes again is the next port's. */
static gboolean make_room(DiagImport *import, const Row *row)
{
	Listing *listing = import->state;

	/* Without the devices' names, each port stands alone. */
	if (!listing->node || (is_nameless(listing) && row->of_port && has_had(listing, row)))
		begin_device(import, DIAG_NODE_CA, NULL,
			     "lines of ibstat, ibstatus or ibv_devinfo");
	if (is_nameless(listing) && !row->of_port)
		return FALSE;
	if (!has_had(listing, row) && (listing->port || !row->of_port))
		return TRUE;
	if (!row->of_port || listing->needed || listing->node->n_slots >= DIAG_MAX_PORT ||
	    (listing->port && !listing->port->unnumbered))
		return FALSE;
	begin_port(import, MAX(listing->node->n_slots, 1));
	listing->port->unnumbered = TRUE;
	return TRUE;
}

static gboolean read_value(DiagImport *import)
{
	const Row *row = find_row(diag_import_capture(import, "label") ?: "GID[  0]");
	const char *value = diag_import_value(import);
	Listing *listing = import->state;

	/* ibv_devinfo -v has a hundred lines of no use here. */
	import->declined = !row || is_prose(listing, row, value);
	if (import->declined || !make_room(import, row))
		return FALSE;
	*(row->of_port ? &listing->port_rows : &listing->device_rows) |= bit_of(row);
	listing->n_values++;
	listing->parts |= row->parts;
	listing->needed |= row->promises;
	return !row->read || row->read(listing, row, value);
}

/* clang-format off */
#define DEVICE "(?<device>[\\w.:-]{1,64})"

/* The lines that show their tool even where grep has dropped the device's name. */
#define TELLING \
	"State:\\s*(?:Active|Down|Initializing|Armed)$|Rate:\\s*[\\d.]+(?: \\(FDR10\\))?$|" \
	"state:\\s*(?:PORT_[A-Z]|\\d: [A-Z])|rate:\\s*[\\d.]+ Gb/sec|(?:Link layer|link_layer):\\s*(?:Inf|Eth)|" \
	"(?:Physical state|phys[ _]state|Base lid|SM lid|(?:port|sm)_lid|active_(?:width|speed|mtu)|max_mtu):\\s*[A-Z\\d]"

static const DiagLineRule rules[] = {
	{ TRUE, "^(?<type>CA|Switch|Router|iWARP RNIC)(?<one_port>:)?\\s*'" DEVICE "'$", read_device },
	{ TRUE, "^hca_id:\\s*" DEVICE "$", read_device },
	{ TRUE, "^Infiniband device '" DEVICE "' port (?<port>\\d+) status:$", read_device_port },
	{ FALSE, "^(?:Port\\s*(?=\\d+:$)|port:\\s*)(?<port>\\d+):?$", read_port },
	{ FALSE, "^(?:(?<label>\\w[\\w ]{0,30})|GID\\[\\s*0\\]):\\s*+(?<value>[^.].*|)$", read_value },
	{ TRUE, "^(?=" TELLING ")(?<label>[\\w ]+):\\s*+(?<value>.*)$", read_value },
	{ FALSE, "^GID\\[\\s*\\d+\\]:" },
	{ 0 },
};

const DiagImporter diag_ibstat_importer = {
	.name = "ibstat, ibstatus, ibv_devinfo",
	.rules = rules,
	.rank = DIAG_TELLS_ADAPTERS,
	.resembles = "\\bCA:? '[\\w.-]*'?$|\\bhca_id:|\\bInfiniband device '|' port \\d+ status:|"
		     "\\b(?:Physical state|Base lid|phys_state|Capability mask|default gid|node_guid|Node GUID):\\s*[A-Z\\d]",
	.state_size = sizeof(Listing),
	.leave = leave,
};
/* clang-format on */
