/*
 * Reads the "Label:....value" blocks of smpquery, ibportstate and perfquery, and lines grepped from
 * them. A block is held until its end, since only its fields show what kind of port it is about.
 */
#include <libdiag/import/attributes.h>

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
	DiagBlock block;
	DiagBlock next; /* what ibportstate has said of it */
	DiagBlock last;
	DiagPort *last_port;
	DiagRole awaited; /* the block that ibportstate goes on to print */
} Blocks;

static void clear_block(DiagBlock *block)
{
	g_free(block->address);
	diag_records_free(block->records);
	*block = (DiagBlock){ 0 };
}

/* A version that prints a key or the vendor's block leaves out only the speeds that a port lacks.
 */
static void rule_out_extended_speeds(DiagPort *port, const DiagBlock *block)
{
	const DiagSpeedFamilyRow *row = diag_speed_family_row(DIAG_SPEEDS_EXT);

	if (!block->role || !diag_block_is_verbatim(block) || diag_block_is_cut(block) ||
	    diag_port_has(port, row->active))
		return;
	diag_port_set(port, row->active, 0);
	diag_port_set(port, row->supported, 0);
	diag_port_set(port, row->enabled, 0);
}

static gboolean continues_last(const Blocks *blocks)
{
	const DiagBlock *block = &blocks->block;

	return blocks->last_port &&
	       (block->role == DIAG_ROLE_AFTER || block->attr == DIAG_ATTR_VENDOR_PORT) &&
	       !g_strcmp0(block->address, blocks->last.address) && block->port == blocks->last.port;
}

/* A later block about the same port overrides an earlier one. */
static DiagPort *store_block(DiagImport *import, Blocks *blocks)
{
	const DiagBlock *block = &blocks->block;
	DiagPort *last = blocks->last_port;
	DiagPort *port = continues_last(blocks) ? last : diag_block_port(import, block);

	diag_port_merge(port, block->records);
	if (diag_block_has(block, DIAG_FIELD_M_KEY_LEASE))
		rule_out_extended_speeds(port, block);
	if (port == last && block->attr == DIAG_ATTR_VENDOR_PORT)
		rule_out_extended_speeds(port, &blocks->last);
	if (block->role == DIAG_ROLE_PEER && last && last->number && port->number)
		diag_port_link(last, port);
	if (block->role == DIAG_ROLE_QUERY && block->type == DIAG_NODE_SWITCH && block->port &&
	    diag_block_get(block, DIAG_FIELD_PHYS_STATE) == DIAG_PHYS_LINK_UP)
		blocks->awaited = DIAG_ROLE_PEER;
	if (block->role == DIAG_ROLE_INITIAL)
		blocks->awaited = DIAG_ROLE_AFTER;
	return port;
}

static void end_block(DiagImport *import)
{
	Blocks *blocks = import->state;
	DiagBlock *block = &blocks->block;

	if (!blocks->open)
		return;
	if (diag_block_is_cut(block))
		diag_import_gap(import, "the block about %s is cut off",
				block->address ?: "a port");
	/* Port 255 is the sum of a switch's counters. */
	blocks->last_port =
		block->records && block->port <= DIAG_MAX_PORT ? store_block(import, blocks) : NULL;
	clear_block(&blocks->last);
	blocks->last = *block;
	*block = (DiagBlock){ 0 };
	blocks->open = FALSE;
}

static void begin_block(DiagImport *import, DiagAttr attr, const char *address, guint port)
{
	Blocks *blocks = import->state;

	end_block(import);
	blocks->open = TRUE;
	blocks->block =
		(DiagBlock){ attr, blocks->next.role, blocks->next.type, g_strdup(address), port };
	clear_block(&blocks->next);
}

static void expect_role(DiagImport *import, DiagRole role)
{
	Blocks *blocks = import->state;

	end_block(import);
	if (blocks->next.role)
		diag_import_gap(import, "a port's block is missing after its title");
	else if (blocks->awaited == DIAG_ROLE_PEER && role != DIAG_ROLE_PEER)
		diag_import_gap(import, "the block about the far end is missing");
	else if (blocks->awaited == DIAG_ROLE_AFTER && role != DIAG_ROLE_AFTER)
		diag_import_gap(import, "the block with the state after the change is missing");
	blocks->awaited = DIAG_ROLE_NONE;
	blocks->next.role = role;
}

static gboolean read_role(DiagImport *import)
{
	Blocks *blocks = import->state;

	if (g_str_has_prefix(import->line, "Initial"))
		expect_role(import, DIAG_ROLE_INITIAL);
	else if (g_str_has_prefix(import->line, "Peer"))
		expect_role(import, DIAG_ROLE_PEER);
	else if (g_str_has_prefix(import->line, "After"))
		expect_role(import, DIAG_ROLE_AFTER);
	else
		expect_role(import, DIAG_ROLE_QUERY);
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

static gboolean has_misspelt_label(DiagImport *import)
{
	const Blocks *blocks = import->state;

	for (DiagField field = 0; field < DIAG_N_FIELDS; field++)
		if (diag_field_info(field)->attr == current_attr(blocks) &&
		    diag_is_misspelt(import->line, diag_field_info(field)->label))
			return TRUE;
	return FALSE;
}

/* Versions add fields of no use here. One about the link or its errors is never passed over. */
static gboolean read_unknown_field(DiagImport *import, const char *label)
{
	const Blocks *blocks = import->state;

	if (!blocks->block.address && find_field(DIAG_ATTR_COUNTERS, label) != DIAG_N_FIELDS)
		return FALSE;
	return !g_str_has_prefix(label, "LinkSpeed") && !g_str_has_prefix(label, "LinkWidth") &&
	       !has_misspelt_label(import);
}

/* "A or B" still reads as a value if the text ends after "A". */
static gboolean may_be_cut(DiagImport *import, DiagField field, guint64 value)
{
	const Blocks *blocks = import->state;

	return import->lines->unended && field == DIAG_FIELD_SPEED_EXT_ENABLED && value &&
	       value < diag_block_get(&blocks->block, DIAG_FIELD_SPEED_EXT_SUPPORTED);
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
	if (!blocks->open || diag_block_has(&blocks->block, field))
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

static gboolean read_word(DiagImport *import)
{
	import->declined = !has_misspelt_label(import);
	return FALSE;
}

static void leave(DiagImport *import)
{
	expect_role(import, DIAG_ROLE_NONE);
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
	{ FALSE, "^\\w{1,40}$", read_word },
	{ 0 },
};

const DiagImporter diag_attributes_importer = {
	.name = "smpquery, ibportstate, perfquery",
	.rules = rules,
	.resembles = "\\bLink(?:Width|Speed|State)\\S{0,15}\\.{4}|^\\S{3,40}:\\.{4}|^Link(?:Width|Speed)\\w*$|"
		     "^#\\s*(?:MLNX ext|Port info\\b)|(?:info\\S?|^#.{1,40}:) ?(?:Lid \\d+ port \\d+$|DR path)|"
		     "^(?:\\S{1,9} ){0,2}\\S{0,7}PortInfo\\b.{0,5}$|^(?:Initial \\S+|Peer|After|Switch|CA/RT) \\S{8}(?: set)?:$",
	.remnant = "^\\S{3,40}\\.{4}|^\\S{20,40}\\.\\d+$",
	.state_size = sizeof(Blocks),
	.leave = leave,
};
/* clang-format on */
