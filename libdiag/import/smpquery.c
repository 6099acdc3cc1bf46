/*
 * Reads the "Label:....value" blocks of smpquery, ibportstate and perfquery, and lines grepped from
 * them. A block is held until its end, since only its fields show what kind of port it is about.
 */
#include <libdiag/import/import.h>

/* What ibportstate says before a block. */
typedef enum {
	ROLE_NONE,
	ROLE_QUERY,
	ROLE_INITIAL,
	ROLE_PEER,
	ROLE_AFTER,
} Role;

typedef struct {
	DiagAttr attr; /* DIAG_N_ATTRS for one that is not read */
	Role role;
	DiagNodeType type; /* if ibportstate gave it */
	char *address;	   /* NULL without a heading */
	guint port;
	DiagRecord *records;
} Block;

/* clang-format off */
/* A whole block that has the first field has the second too. Later versions print more fields. */
static const DiagField sequels[][2] = {
	{ DIAG_FIELD_GID_PREFIX,          DIAG_FIELD_CAP_MASK },
	{ DIAG_FIELD_GID_PREFIX,          DIAG_FIELD_OVERRUN_ERRORS },
	{ DIAG_FIELD_MCAST_TRAP_SUPPRESS, DIAG_FIELD_ROUND_TRIP_LATENCY },
	{ DIAG_FIELD_CAP_MASK2,           DIAG_FIELD_SPEED_EXT_ACTIVE },
	{ DIAG_FIELD_VENDOR_STATE_CHANGE, DIAG_FIELD_VENDOR_ACTIVE },
	{ DIAG_FIELD_M_KEY_LEASE,         DIAG_FIELD_M_KEY_PROTECT },
	{ DIAG_FIELD_LINEAR_FDB_CAP,      DIAG_FIELD_ENHANCED_PORT0 },
	{ DIAG_FIELD_BASE_VERSION,        DIAG_FIELD_VENDOR_ID },
};

static const DiagField link_fields[] = {
	DIAG_FIELD_STATE,        DIAG_FIELD_PHYS_STATE,    DIAG_FIELD_SPEED_ACTIVE,
	DIAG_FIELD_WIDTH_ACTIVE, DIAG_FIELD_WIDTH_ENABLED, DIAG_FIELD_WIDTH_SUPPORTED,
};
/* clang-format on */

static const DiagRecord *record_of(const Block *block, DiagField field)
{
	return diag_records_find(block->records, diag_field_info(field)->attr);
}

static gboolean block_has(const Block *block, DiagField field)
{
	return diag_record_has(record_of(block, field), field);
}

static guint64 block_get(const Block *block, DiagField field)
{
	return diag_record_get(record_of(block, field), field);
}

/* Whether it begins as a tool's whole output does. Lines that were grepped out may be any few. */
static gboolean block_is_verbatim(const Block *block)
{
	if (block->attr != DIAG_ATTR_PORT_INFO)
		return block_has(block, DIAG_FIELD_VENDOR_STATE_CHANGE) ||
		       block_has(block, DIAG_FIELD_LINEAR_FDB_CAP) ||
		       block_has(block, DIAG_FIELD_BASE_VERSION);
	/* The first versions of ibportstate show only the field that they set. */
	if (block->role)
		return block_has(block, DIAG_FIELD_STATE) ||
		       block_has(block, DIAG_FIELD_PHYS_STATE);
	return block_has(block, DIAG_FIELD_GID_PREFIX) &&
	       (block_has(block, DIAG_FIELD_DIAG_CODE) ||
		!block_has(block, DIAG_FIELD_WIDTH_ACTIVE));
}

static gboolean has_part_of_a_family(const Block *block)
{
	for (DiagSpeedFamily family = 0; family < DIAG_N_SPEED_FAMILIES; family++) {
		const DiagSpeedFamilyRow *row = diag_speed_family_row(family);
		gboolean has_active = block_has(block, row->active);

		if (block_has(block, row->supported) != has_active ||
		    block_has(block, row->enabled) != has_active)
			return TRUE;
	}
	return FALSE;
}

static gboolean lacks_a_link_field(const Block *block)
{
	for (guint i = 0; i < G_N_ELEMENTS(link_fields); i++)
		if (!block_has(block, link_fields[i]))
			return TRUE;
	return (block_get(block, DIAG_FIELD_CAP_MASK) >> DIAG_CAP_EXT_SPEEDS & 1) &&
	       !block_has(block, DIAG_FIELD_SPEED_EXT_ACTIVE);
}

static gboolean block_is_cut(const Block *block)
{
	if (!block->records)
		return block->attr != DIAG_N_ATTRS;
	if (!block_is_verbatim(block))
		return FALSE;
	for (guint i = 0; i < G_N_ELEMENTS(sequels); i++)
		if (block_has(block, sequels[i][0]) && !block_has(block, sequels[i][1]))
			return TRUE;
	return has_part_of_a_family(block) ||
	       (block->attr == DIAG_ATTR_PORT_INFO && lacks_a_link_field(block));
}

/* A switch's external ports have no mask, and its port 0 no connection manager. */
static gboolean has_switch_mask(const Block *block)
{
	guint mask = block_get(block, DIAG_FIELD_CAP_MASK);

	return !mask || (block->address && !block->port && !(mask >> DIAG_CAP_CM & 1));
}

/* On a switch's external port, ibportstate shows no key, and there is no SM LID. */
static gboolean has_end_port_fields(const Block *block)
{
	return block_has(block, DIAG_FIELD_M_KEY_LEASE) || block_get(block, DIAG_FIELD_SM_LID);
}

static DiagNodeType guess_type(const Block *block)
{
	guint stated = block->type ?: block_get(block, DIAG_FIELD_NODE_TYPE);
	guint entry = block_get(block, DIAG_FIELD_LOCAL_PORT);

	if (stated && stated <= DIAG_NODE_ROUTER)
		return stated;
	if (block->attr == DIAG_ATTR_SWITCH_INFO || MAX(block->port, entry) > DIAG_MAX_ADAPTER_PORT)
		return DIAG_NODE_SWITCH;
	if (block_has(block, DIAG_FIELD_CAP_MASK))
		return has_switch_mask(block) ? DIAG_NODE_SWITCH : DIAG_NODE_CA;
	/* Old versions print no LID and no key for any port, so their absence tells nothing. */
	if (block->role == ROLE_PEER && block_has(block, DIAG_FIELD_SM_LID))
		return has_end_port_fields(block) ? DIAG_NODE_CA : DIAG_NODE_SWITCH;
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
static DiagNode *find_node(DiagImport *import, const Block *block, const DiagTarget *address)
{
	DiagMention mention = { .type = guess_type(block),
				.guid = block_get(block, DIAG_FIELD_NODE_GUID) };
	guint lid = block_get(block, DIAG_FIELD_LID);
	g_autofree char *own = NULL;

	if (diag_lid_is_assigned(lid) && address->kind != DIAG_TARGET_LID &&
	    (mention.type != DIAG_NODE_SWITCH || !block->port))
		own = g_strdup_printf("Lid %u", lid);
	mention.id = own ?: block->address;
	mention.weak_id = block->address;
	mention.node = diag_import_lookup(import, &mention);
	if (mention.node && mention.node->type)
		mention.type = mention.node->type;
	return diag_import_node(import, &mention);
}

/* -1 if the block does not say. An adapter that is asked for port 0 answers for the one reached. */
static int port_number(const Block *block, const DiagNode *node)
{
	guint number = block->port;

	if (node->type == DIAG_NODE_SWITCH)
		return block->address || block_get(block, DIAG_FIELD_CAP_MASK) ? (int)number : -1;
	if (!number)
		number = MAX(block_get(block, DIAG_FIELD_LOCAL_PORT),
			     block_get(block, DIAG_FIELD_ENTRY_PORT));
	return number && number <= DIAG_MAX_PORT ? (int)number : -1;
}

static void note_address(DiagPort *end, const DiagTarget *address)
{
	DiagFabric *fabric = end->node->fabric;

	if (address->kind == DIAG_TARGET_LID && !diag_port_has(end, DIAG_FIELD_LID))
		diag_port_set(end, DIAG_FIELD_LID, address->route.lid);
	if (address->kind != DIAG_TARGET_ROUTE)
		return;
	diag_port_set_route(end, &address->route);
	if (!address->route.n_hops && !fabric->origin)
		fabric->origin = end;
}

static DiagPort *block_port(DiagImport *import, const Block *block)
{
	DiagTarget address = parse_address(block->address);
	DiagNode *node = find_node(import, block, &address);
	int number = port_number(block, node);
	DiagPort *port = diag_node_add_port(node, number < 0 ? 1 : number);

	port->unnumbered = number < 0;
	note_address(diag_port_end_port(port), &address);
	if (block_has(block, DIAG_FIELD_PORT_GUID))
		diag_port_end_port(port)->guid = block_get(block, DIAG_FIELD_PORT_GUID);
	return port;
}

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

typedef struct {
	gboolean open;
	Block block;
	Block next; /* what ibportstate has said of it */
	Block last;
	DiagPort *last_port;
	Role awaited; /* the block that ibportstate goes on to print */
} Blocks;

static void clear_block(Block *block)
{
	g_free(block->address);
	diag_records_free(block->records);
	*block = (Block){ 0 };
}

/* A version that prints a key or the vendor's block leaves out only the speeds that a port lacks.
 */
static void rule_out_extended_speeds(DiagPort *port, const Block *block)
{
	const DiagSpeedFamilyRow *row = diag_speed_family_row(DIAG_SPEEDS_EXT);

	if (!block->role || !block_is_verbatim(block) || block_is_cut(block) ||
	    diag_port_has(port, row->active))
		return;
	diag_port_set(port, row->active, 0);
	diag_port_set(port, row->supported, 0);
	diag_port_set(port, row->enabled, 0);
}

static gboolean continues_last(const Blocks *blocks)
{
	const Block *block = &blocks->block;

	return blocks->last_port &&
	       (block->role == ROLE_AFTER || block->attr == DIAG_ATTR_VENDOR_PORT) &&
	       !g_strcmp0(block->address, blocks->last.address) && block->port == blocks->last.port;
}

/* A later block about the same port overrides an earlier one. */
static DiagPort *store_block(DiagImport *import, Blocks *blocks)
{
	const Block *block = &blocks->block;
	DiagPort *last = blocks->last_port;
	DiagPort *port = continues_last(blocks) ? last : block_port(import, block);

	diag_port_merge(port, block->records);
	if (block_has(block, DIAG_FIELD_M_KEY_LEASE))
		rule_out_extended_speeds(port, block);
	if (port == last && block->attr == DIAG_ATTR_VENDOR_PORT)
		rule_out_extended_speeds(port, &blocks->last);
	if (block->role == ROLE_PEER && last && last->number && port->number)
		diag_port_link(last, port);
	if (block->role == ROLE_QUERY && block->type == DIAG_NODE_SWITCH && block->port &&
	    block_get(block, DIAG_FIELD_PHYS_STATE) == DIAG_PHYS_LINK_UP)
		blocks->awaited = ROLE_PEER;
	if (block->role == ROLE_INITIAL)
		blocks->awaited = ROLE_AFTER;
	return port;
}

static void end_block(DiagImport *import)
{
	Blocks *blocks = import->state;
	Block *block = &blocks->block;

	if (!blocks->open)
		return;
	if (block_is_cut(block))
		diag_import_missing(import, DIAG_SCOPE_TOPOLOGY, "the block about %s is cut off",
				    block->address ?: "a port");
	/* Port 255 is the sum of a switch's counters. */
	blocks->last_port =
		block->records && block->port <= DIAG_MAX_PORT ? store_block(import, blocks) : NULL;
	clear_block(&blocks->last);
	blocks->last = *block;
	*block = (Block){ 0 };
	blocks->open = FALSE;
}

static void begin_block(DiagImport *import, DiagAttr attr, const char *address, guint port)
{
	Blocks *blocks = import->state;

	end_block(import);
	blocks->open = TRUE;
	blocks->block =
		(Block){ attr, blocks->next.role, blocks->next.type, g_strdup(address), port };
	clear_block(&blocks->next);
}

static void expect_role(DiagImport *import, Role role)
{
	Blocks *blocks = import->state;

	end_block(import);
	if (blocks->next.role)
		diag_import_missing(import, DIAG_SCOPE_TOPOLOGY,
				    "a port's block is missing after its title");
	else if (blocks->awaited == ROLE_PEER && role != ROLE_PEER)
		diag_import_missing(import, DIAG_SCOPE_TOPOLOGY,
				    "the block about the far end is missing");
	else if (blocks->awaited == ROLE_AFTER && role != ROLE_AFTER)
		diag_import_missing(import, DIAG_SCOPE_TOPOLOGY,
				    "the block with the state after the change is missing");
	blocks->awaited = ROLE_NONE;
	blocks->next.role = role;
}

static gboolean read_role(DiagImport *import)
{
	Blocks *blocks = import->state;

	if (g_str_has_prefix(import->line, "Initial"))
		expect_role(import, ROLE_INITIAL);
	else if (g_str_has_prefix(import->line, "Peer"))
		expect_role(import, ROLE_PEER);
	else if (g_str_has_prefix(import->line, "After"))
		expect_role(import, ROLE_AFTER);
	else
		expect_role(import, ROLE_QUERY);
	blocks->next.type = diag_import_type(import, "type");
	return TRUE;
}

static gboolean read_heading(DiagImport *import)
{
	const char *heading = diag_import_capture(import, "heading");
	DiagAttr attr = DIAG_N_ATTRS;

	for (guint i = 0; i < G_N_ELEMENTS(headings); i++)
		if (!g_ascii_strcasecmp(heading, headings[i].heading))
			attr = headings[i].attr;
	begin_block(import, attr, diag_import_capture(import, "address"),
		    diag_import_number(import, "port", 10, G_MAXUINT8));
	return TRUE;
}

static DiagAttr current_attr(const Blocks *blocks)
{
	return blocks->block.address ? blocks->block.attr : DIAG_ATTR_PORT_INFO;
}

static DiagField find_field(DiagAttr attr, const char *label)
{
	DiagField field = 0;

	while (field < DIAG_N_FIELDS && (diag_field_info(field)->attr != attr ||
					 strcmp(diag_field_info(field)->label, label) != 0))
		field++;
	return field;
}

/* Without headings, only their form tells the vendor's speeds from PortInfo's. */
static DiagField field_of_line(DiagAttr attr, const char *label, const char *text)
{
	DiagField vendor = find_field(DIAG_ATTR_VENDOR_PORT, label);

	if (attr == DIAG_ATTR_PORT_INFO && vendor != DIAG_N_FIELDS && g_str_has_prefix(text, "0x"))
		return vendor;
	return find_field(attr, label);
}

/* Versions add fields of no use here. One about the link or its errors is never passed over. */
static gboolean read_unknown_field(DiagImport *import, const char *label)
{
	const Blocks *blocks = import->state;

	if (!blocks->block.address && find_field(DIAG_ATTR_COUNTERS, label) != DIAG_N_FIELDS)
		return FALSE;
	return !g_str_has_prefix(label, "LinkSpeed") && !g_str_has_prefix(label, "LinkWidth");
}

/* "A or B" still reads as a value if the text ends after "A". */
static gboolean may_be_cut(DiagImport *import, DiagField field, guint64 value)
{
	const Blocks *blocks = import->state;

	return import->lines->unended && field == DIAG_FIELD_SPEED_EXT_ENABLED && value &&
	       value < block_get(&blocks->block, DIAG_FIELD_SPEED_EXT_SUPPORTED);
}

/* What is left of "2.5 Gbps" or "4X" must not be taken for a code. */
static gboolean is_bare_figure(DiagField field, const char *text)
{
	DiagFormat format = diag_field_info(field)->format;

	return (format == DIAG_FORMAT_SPEEDS || format == DIAG_FORMAT_WIDTHS) && *text != '0' &&
	       !text[strspn(text, "0123456789")];
}

static gboolean read_field(DiagImport *import)
{
	const char *label = diag_import_capture(import, "label"), *text = diag_import_value(import);
	Blocks *blocks = import->state;
	DiagField field = field_of_line(current_attr(blocks), label, text);
	guint64 value;

	if (field == DIAG_N_FIELDS)
		return read_unknown_field(import, label);
	/* No key is taken in, so none can be passed on. */
	if (diag_field_info(field)->format == DIAG_FORMAT_KEY)
		return TRUE;
	if (!diag_field_legacy_parse(field, text, &value) || is_bare_figure(field, text))
		return FALSE;
	if (!blocks->open || block_has(&blocks->block, field))
		begin_block(import, current_attr(blocks), NULL, 0);
	diag_records_set(&blocks->block.records, field, value);
	return !may_be_cut(import, field, value);
}

/* Somebody may have taken the dots out, but "Lid: see below" is prose. */
static gboolean read_undotted(DiagImport *import)
{
	const char *label = diag_import_capture(import, "label"), *text = diag_import_value(import);

	import->declined = g_ascii_islower(*text) ||
			   field_of_line(current_attr(import->state), label, text) == DIAG_N_FIELDS;
	return import->declined || read_field(import);
}

static void leave(DiagImport *import)
{
	expect_role(import, ROLE_NONE);
	clear_block(&((Blocks *)import->state)->last);
}

/* clang-format off */
#define ROUTE "DR path [\\w ;,\\[\\]]{1,300}?"
#define ADDRESS "(?<address>Lid \\d+(?: ?" ROUTE ")?|" ROUTE ")(?: {1,9}port (?<port>\\d+))?"

static const DiagLineRule rules[] = {
	{ TRUE, "^(?:Initial |Peer |After )?(?:(?<type>Switch|CA(?:/RT)?) )?(?:MLNXExtended)?PortInfo(?: set)?:$", read_role },
	{ TRUE, "^#\\s*(?<heading>[\\w ]{1,40}):\\s*" ADDRESS "(?: {0,9}\\(CapMask.*)?$", read_heading },
	{ TRUE, "^(?<label>\\w{1,40}):\\.++(?<value>.*)$", read_field },
	{ TRUE, "^(?<label>Link(?:Width|Speed)(?:Ext)?(?:Active|Enabled|Supported)2?|(?:Phys)?LinkState|"
		"CapMask|CapabilityMask2):\\s*+(?<value>.*)$", read_field },
	{ FALSE, "^(?<label>\\w{1,40}):\\s*+(?<value>.*)$", read_undotted },
	{ 0 },
};

const DiagImporter diag_smpquery_importer = {
	.name = "smpquery, ibportstate or perfquery",
	.wordy = TRUE,
	.rules = rules,
	.resembles = "\\bLink(?:Width|Speed|State)\\w{0,15}:\\.{4}|^\\w{3,40}:\\.{4}|^#\\s*(?:MLNX ext )?Port info:",
	.state_size = sizeof(Blocks),
	.leave = leave,
};
/* clang-format on */
