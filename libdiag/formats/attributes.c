/*
 * Reads the "Label:....value" blocks of smpquery, ibportstate and perfquery, and lines grepped from
 * them. A block is held until its end, since only its fields show what kind of port it is about.
 */
#include <libdiag/formats/import.h>

enum {
	MAX_ADAPTER_PORT = 2
};

/* clang-format off */
static const struct {
	const char *heading;
	DiagAttr attr;
} headings[] = {
	{ "Port info",              DIAG_ATTR_PORT_INFO },
	{ "MLNX ext Port info",     DIAG_ATTR_VENDOR_PORT },
	{ "Port info Extended",     DIAG_ATTR_PORT_EXT },
	{ "Node info",              DIAG_ATTR_NODE_INFO },
	{ "Switch info",            DIAG_ATTR_SWITCH_INFO },
	{ "Port counters",          DIAG_ATTR_COUNTERS },
	{ "Port extended counters", DIAG_ATTR_WIDE_COUNTERS },
};
/* clang-format on */

/* What ibportstate says before a block. */
typedef enum {
	ROLE_NONE,
	ROLE_SWITCH,
	ROLE_ADAPTER,
	ROLE_PEER,
	ROLE_AFTER,
} Role;

typedef struct {
	gboolean open;
	DiagAttr attr; /* DIAG_N_ATTRS for one that is not read */
	DiagRecord *records;
	char *address; /* NULL without a heading */
	guint port;
	Role role, next_role;

	/* The block before. */
	DiagPort *last;
	char *last_address;
	guint last_port;
} Blocks;

static guint64 field(const Blocks *blocks, DiagField which)
{
	return diag_record_get(diag_records_find(blocks->records, diag_field_info(which)->attr),
			       which);
}

static gboolean has(const Blocks *blocks, DiagField which)
{
	return diag_record_has(diag_records_find(blocks->records, diag_field_info(which)->attr),
			       which);
}

static DiagNodeType guess_type(const Blocks *blocks)
{
	guint mask = field(blocks, DIAG_FIELD_CAP_MASK),
	      entry = field(blocks, DIAG_FIELD_LOCAL_PORT);

	if (blocks->role == ROLE_SWITCH || blocks->role == ROLE_ADAPTER)
		return blocks->role == ROLE_SWITCH ? DIAG_NODE_SWITCH : DIAG_NODE_CA;
	if (field(blocks, DIAG_FIELD_NODE_TYPE) &&
	    field(blocks, DIAG_FIELD_NODE_TYPE) <= DIAG_NODE_ROUTER)
		return field(blocks, DIAG_FIELD_NODE_TYPE);
	if (blocks->attr == DIAG_ATTR_SWITCH_INFO || MAX(blocks->port, entry) > MAX_ADAPTER_PORT)
		return DIAG_NODE_SWITCH;
	/* A switch's external ports have no mask, and its port 0 no connection manager. */
	if (has(blocks, DIAG_FIELD_CAP_MASK))
		return !mask || (blocks->address && !blocks->port && !(mask >> DIAG_CAP_CM & 1)) ?
			       DIAG_NODE_SWITCH :
			       DIAG_NODE_CA;
	if (blocks->role == ROLE_PEER)
		return has(blocks, DIAG_FIELD_M_KEY_LEASE) || field(blocks, DIAG_FIELD_SM_LID) ?
			       DIAG_NODE_CA :
			       DIAG_NODE_SWITCH;
	return DIAG_NODE_UNKNOWN;
}

/* "Lid 3" or "DR path slid 65535; dlid 65535; 0,1". A route on from a LID is neither. */
static DiagTarget parse_address(const char *address)
{
	const char *last = address ? strrchr(address, ' ') : NULL;
	gboolean directed = last && strstr(address, "DR path");
	DiagTarget target;

	if (!last || (directed && g_str_has_prefix(address, "Lid")) ||
	    !diag_target_parse(last + 1, directed ? DIAG_TARGET_ROUTE : DIAG_TARGET_LID, &target,
			       NULL))
		return (DiagTarget){ DIAG_TARGET_ANY };
	return target;
}

/* Routes from different hosts look alike, so a port's own LID is the better key. */
static DiagNode *find_node(DiagImport *import, const Blocks *blocks, const DiagTarget *address)
{
	DiagMention mention = { .type = guess_type(blocks),
				.guid = field(blocks, DIAG_FIELD_NODE_GUID) };
	guint lid = field(blocks, DIAG_FIELD_LID);
	g_autofree char *own = NULL;

	if (diag_lid_is_assigned(lid) && address->kind != DIAG_TARGET_LID &&
	    (mention.type != DIAG_NODE_SWITCH || !blocks->port))
		own = g_strdup_printf("Lid %u", lid);
	mention.id = own ?: blocks->address;
	mention.weak_id = blocks->address;
	mention.node = diag_import_lookup(import, &mention);
	if (mention.node && mention.node->type)
		mention.type = mention.node->type;
	return diag_import_node(import, &mention);
}

static DiagPort *find_port(DiagImport *import, const Blocks *blocks)
{
	DiagTarget address = parse_address(blocks->address);
	DiagNode *node = find_node(import, blocks, &address);
	guint entry = field(blocks, DIAG_FIELD_LOCAL_PORT) ?: field(blocks, DIAG_FIELD_ENTRY_PORT);
	gboolean is_switch = node->type == DIAG_NODE_SWITCH;
	gboolean numbered = is_switch ? blocks->address || field(blocks, DIAG_FIELD_CAP_MASK) :
					blocks->port || entry;
	DiagPort *port =
		diag_node_add_port(node, !numbered ? 1 :
					 is_switch ? blocks->port :
						     MIN(blocks->port ?: entry, DIAG_MAX_PORT));
	DiagPort *end = diag_port_end_port(port);

	port->unnumbered = !numbered;
	if (address.kind == DIAG_TARGET_LID && !diag_port_has(end, DIAG_FIELD_LID))
		diag_port_set(end, DIAG_FIELD_LID, address.route.lid);
	if (address.kind == DIAG_TARGET_ROUTE)
		diag_port_set_route(end, &address.route);
	if (address.kind == DIAG_TARGET_ROUTE && !address.route.n_hops && !import->fabric->origin)
		import->fabric->origin = end;
	if (has(blocks, DIAG_FIELD_PORT_GUID))
		end->guid = field(blocks, DIAG_FIELD_PORT_GUID);
	return port;
}

/* Lines that were grepped out may be any few. A block that begins as a whole one must end so. */
static gboolean is_cut(const Blocks *blocks)
{
	if (blocks->attr != DIAG_ATTR_PORT_INFO)
		return !blocks->records && blocks->attr != DIAG_N_ATTRS;
	if (blocks->role)
		return !has(blocks, DIAG_FIELD_SPEED_ACTIVE) ||
		       (has(blocks, DIAG_FIELD_SPEED_EXT_SUPPORTED) &&
			!has(blocks, DIAG_FIELD_SPEED_EXT_ACTIVE));
	if (has(blocks, DIAG_FIELD_GID_PREFIX) && has(blocks, DIAG_FIELD_SM_LID))
		return !has(blocks, DIAG_FIELD_OVERRUN_ERRORS) ||
		       (has(blocks, DIAG_FIELD_CAP_MASK2) &&
			!has(blocks, DIAG_FIELD_SPEED_EXT_ENABLED));
	return !blocks->records;
}

/* A later block about the same port overrides an earlier one. Port 255 is a switch's sum. */
static void end_block(DiagImport *import)
{
	Blocks *blocks = import->state;

	if (blocks->open && is_cut(blocks))
		diag_import_gap(import, "the block about %s is cut off",
				blocks->address ?: "a port");
	if (blocks->records && blocks->port <= DIAG_MAX_PORT) {
		gboolean same =
			blocks->last &&
			(blocks->role == ROLE_AFTER || blocks->attr == DIAG_ATTR_VENDOR_PORT) &&
			!g_strcmp0(blocks->address, blocks->last_address) &&
			blocks->port == blocks->last_port;
		DiagPort *port = same ? blocks->last : find_port(import, blocks);

		diag_port_merge(port, blocks->records);
		if (blocks->role == ROLE_PEER && blocks->last && blocks->last->number &&
		    port->number)
			diag_port_link(blocks->last, port);
		blocks->last = port;
	}
	if (blocks->open) {
		g_free(blocks->last_address);
		blocks->last_address = g_steal_pointer(&blocks->address);
		blocks->last_port = blocks->port;
	}
	diag_records_free(g_steal_pointer(&blocks->records));
	blocks->open = FALSE;
}

static void begin_block(DiagImport *import, DiagAttr attr, const char *address, guint port)
{
	Blocks *blocks = import->state;

	end_block(import);
	blocks->open = TRUE;
	blocks->attr = attr;
	blocks->address = g_strdup(address);
	blocks->port = port;
	blocks->role = blocks->next_role;
	blocks->next_role = ROLE_NONE;
}

static gboolean read_role(DiagImport *import)
{
	const char *word = diag_import_capture(import, "role");

	end_block(import);
	((Blocks *)import->state)->next_role = *word == 'S' ? ROLE_SWITCH :
					       *word == 'C' ? ROLE_ADAPTER :
					       *word == 'P' ? ROLE_PEER :
							      ROLE_AFTER;
	return TRUE;
}

static gboolean read_heading(DiagImport *import)
{
	DiagAttr attr = DIAG_N_ATTRS;

	for (guint i = 0; i < G_N_ELEMENTS(headings); i++)
		if (!g_ascii_strcasecmp(diag_import_capture(import, "heading"),
					headings[i].heading))
			attr = headings[i].attr;
	begin_block(import, attr, diag_import_capture(import, "address"),
		    diag_import_number(import, "port", 10, G_MAXUINT8));
	return TRUE;
}

static DiagField find_field(DiagAttr attr, const char *label)
{
	DiagField which = 0;

	while (which < DIAG_N_FIELDS && (diag_field_info(which)->attr != attr ||
					 strcmp(diag_field_info(which)->label, label) != 0))
		which++;
	return which;
}

static gboolean read_field(DiagImport *import)
{
	const char *label = diag_import_capture(import, "label"),
		   *text = diag_import_capture(import, "value");
	Blocks *blocks = import->state;
	DiagAttr attr = blocks->open && blocks->address ? blocks->attr : DIAG_ATTR_PORT_INFO;
	DiagField which = find_field(attr, label);
	guint64 value;

	/* Without headings, only their form tells the vendor's speeds from PortInfo's. */
	if (attr == DIAG_ATTR_PORT_INFO && g_str_has_prefix(text, "0x") &&
	    find_field(DIAG_ATTR_VENDOR_PORT, label) != DIAG_N_FIELDS)
		which = find_field(DIAG_ATTR_VENDOR_PORT, label);
	import->declined = which == DIAG_N_FIELDS && import->line[strlen(label) + 1] != '.';
	/* No key is taken in, so none can be passed on. */
	if (which == DIAG_N_FIELDS || diag_field_info(which)->format == DIAG_FORMAT_KEY)
		return TRUE;
	if (!diag_field_legacy_parse(which, text, &value))
		return FALSE;
	if (!blocks->open || has(blocks, which))
		begin_block(import, attr, NULL, 0);
	diag_records_set(&blocks->records, which, value);
	return TRUE;
}

static void leave(DiagImport *import)
{
	Blocks *blocks = import->state;

	end_block(import);
	if (blocks->next_role)
		diag_import_gap(import, "the text ends before a port's block");
	g_free(blocks->last_address);
}

/* clang-format off */
static const DiagLineRule rules[] = {
	{ TRUE, "^(?:Initial )?(?<role>Switch|CA(?:/RT)?|Peer|After) (?:PortInfo|MLNXExtendedPortInfo)(?: set)?:$", read_role },
	{ TRUE, "^#\\s*(?<heading>[\\w ]{1,40}):\\s*(?<address>(?:Lid \\d+|DR path)[\\w ;,]{0,300}?)"
		"(?:\\s+port (?<port>\\d+))?(?:\\s*\\(CapMask.*)?$", read_heading },
	{ TRUE, "^(?<label>\\w{1,40}):\\.+(?<value>[^.].*|)$", read_field },
	{ TRUE, "^(?<label>Link(?:Width|Speed)\\w+|(?:Phys)?LinkState|CapMask|CapabilityMask2):\\s*(?<value>.*)$", read_field },
	{ FALSE, "^(?<label>\\w{1,40}):\\s*(?<value>.*)$", read_field },
	{ 0 },
};
/* clang-format on */

const DiagImporter diag_attributes_importer = {
	"smpquery, ibportstate, perfquery",
	rules,
	"\\bLink(?:Width|Speed|State)\\w*:\\.|^Link(?:Width|Speed)\\w*$|^#\\s*Port info:",
	sizeof(Blocks),
	leave,
};
