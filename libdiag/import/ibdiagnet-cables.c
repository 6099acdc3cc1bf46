/* Reads ibdiagnet2.cables: a block of "Key: value" for each port that has a module. */
#include <math.h>

#include <libdiag/import/import.h>
#include <libdiag/import/patterns.h>
#include <libdiag/phy/module-units.h>

typedef struct {
	DiagMention mention;
	char name[320];
	DiagModule module;
	gboolean has_end, others_have_end;
} Block;

/* ibdiagnet's own name for a port: "gpu01/U6/B66D0F0/0/0/1", or "leaf-03/U1/P1/16/2". */
static void name_node(DiagPort *port, const char *name)
{
	g_auto(GStrv) parts =
		g_regex_split_simple("/(P\\d+|B\\d+D\\d+F\\d+)((?:/\\d+)*)$", name, G_REGEX_RAW, 0);
	gboolean has_label = g_strv_length(parts) > 2 && *parts[2];
	char *unit = parts[0] ? g_strrstr(parts[0], "/U") : NULL;

	if (has_label && !port->node->type)
		diag_node_set_type(port->node, *parts[1] == 'P' ? DIAG_NODE_SWITCH : DIAG_NODE_CA);
	if (has_label && *parts[1] == 'P' && !port->panel) {
		g_autofree char *label = g_strconcat(parts[1] + 1, parts[2], NULL);

		diag_port_set_panel(port, label);
	}
	/* A host is the first word of its adapters' descriptions. */
	if (unit && port->node->type == DIAG_NODE_CA)
		*unit = ' ';
	if (!port->node->texts[DIAG_TEXT_DESCRIPTION])
		diag_node_set_text(port->node, DIAG_TEXT_DESCRIPTION, parts[0]);
}

/* The GUID is the port's. It is its node's too, on switches and on current adapters. */
static void store(DiagImport *import, Block *block)
{
	DiagPort *port;

	block->mention.node = diag_import_lookup(import, &block->mention);
	block->mention.guid = block->mention.node ? 0 : block->mention.port_guid;
	port = diag_import_port(import, &block->mention);
	name_node(port, block->name);
	diag_port_end_port(port)->guid = block->mention.port_guid;
	if (block->module.kind == DIAG_MODULE_OPTICAL && block->module.length_m > 0)
		block->module.kind = DIAG_MODULE_ACTIVE;
	diag_port_set_module(port, &block->module);
	if (block->others_have_end && !block->has_end)
		diag_import_missing(import, DIAG_SCOPE_ATTRIBUTE,
				    "the record of the cable at %.100s is cut off", block->name);
}

/* ibdiagnet's other files may have the same headings, and no module under them. */
static void leave(DiagImport *import)
{
	Block *block = import->state;

	if (block->module.known && block->mention.port)
		store(import, block);
	*block = (Block){ .others_have_end = block->others_have_end || block->has_end };
}

static gboolean read_heading(DiagImport *import)
{
	Block *block = import->state;

	leave(import);
	block->module = diag_module_empty();
	block->mention.port_guid = diag_import_number(import, "guid", 16, G_MAXUINT64);
	if (block->mention.port_guid)
		block->mention.port = diag_import_number(import, "port", 10, DIAG_MAX_PORT);
	g_strlcpy(block->name, diag_import_capture(import, "name"), sizeof(block->name));
	return block->mention.port != 0;
}

static gboolean read_identity(DiagImport *import)
{
	DiagModule *module = &((Block *)import->state)->module;
	const char *key = diag_import_capture(import, "key");
	const char *value = diag_import_capture(import, "value");
	char *text = *key == 'V' ? module->vendor : *key == 'P' ? module->part : module->serial;

	/* A key that comes again belongs to another port, whose heading is lost. */
	if (*text) {
		leave(import);
		return FALSE;
	}
	module->known = TRUE;
	if (strcmp(value, "NA") != 0 && strcmp(value, "N/A") != 0)
		g_strlcpy(text, value, DIAG_MODULE_TEXT_SIZE);
	return TRUE;
}

static gboolean read_type(DiagImport *import)
{
	DiagModule *module = &((Block *)import->state)->module;
	const char *value = diag_import_capture(import, "value");

	if (!g_str_has_prefix(value, "Copper"))
		module->kind = DIAG_MODULE_OPTICAL;
	else
		module->kind = strstr(value, "active") ? DIAG_MODULE_ACTIVE : DIAG_MODULE_COPPER;
	return TRUE;
}

static double number(DiagImport *import)
{
	return g_ascii_strtod(diag_import_capture(import, "number"), NULL);
}

static gboolean read_length(DiagImport *import)
{
	((Block *)import->state)->module.length_m = number(import);
	return TRUE;
}

static DiagGaugeKind gauge_named(const char *line)
{
	if (strstr(line, "Temperature"))
		return DIAG_GAUGE_CELSIUS;
	if (strstr(line, "Voltage"))
		return DIAG_GAUGE_VOLTS;
	if (strstr(line, "Bias"))
		return DIAG_GAUGE_BIAS_MA;
	return *line == 'R' ? DIAG_GAUGE_RX_DBM : DIAG_GAUGE_TX_DBM;
}

/* Version 2.10 prints negative dBm as unsigned 16-bit numbers. */
static double value_of(DiagImport *import, DiagGaugeKind kind)
{
	double value = number(import);

	if (kind == DIAG_GAUGE_VOLTS)
		return value / 1e6;
	if (kind == DIAG_GAUGE_RX_DBM || kind == DIAG_GAUGE_TX_DBM)
		return value > G_MAXINT16 ? value - (G_MAXUINT16 + 1) : value;
	return value;
}

static gboolean read_gauge(DiagImport *import)
{
	DiagGaugeKind kind = gauge_named(import->line);
	DiagGauge *gauge = &((Block *)import->state)->module.gauges[kind];
	guint lane = MAX(diag_import_number(import, "lane", 10, 8), 1) - 1;

	if (lane == gauge->count && lane < DIAG_MAX_LANES)
		gauge->values[gauge->count++] = value_of(import, kind);
	return TRUE;
}

/* Limits on the bias are in the module's own unit. Those on light may be in microwatts. */
static gboolean read_limit(DiagImport *import)
{
	DiagGaugeKind kind = gauge_named(import->line);
	Block *block = import->state;
	DiagGauge *gauge = &block->module.gauges[kind];
	double value = value_of(import, kind);

	if (kind == DIAG_GAUGE_BIAS_MA)
		value *= diag_gauge_row(kind)->unit;
	else if (diag_gauge_row(kind)->unit == 0 && value > -DIAG_NO_LIGHT_DBM)
		value = 10 * log10(value / 1000);
	*(strstr(import->line, "High") ? &gauge->high : &gauge->low) = value;
	return TRUE;
}

static gboolean read_end(DiagImport *import)
{
	((Block *)import->state)->has_end = TRUE;
	return TRUE;
}

static gboolean refuse(G_GNUC_UNUSED DiagImport *import)
{
	return FALSE;
}

/* clang-format off */
#define NUMBER "(?<number>-?\\d{1,9}(?:\\.\\d{1,9})?)"
#define MEASURED "(?:Temperature|Supply Voltage Reporting|[RT]X\\d (?:Power|Bias)|(?:Alarm|[RT]X)\\w+Thresh)"

static const DiagLineRule rules[] = {
	{ TRUE,  "^Port=(?<port>\\d+) Lid=0x" DIAG_RE_HEX " GUID=0x(?<guid>" DIAG_RE_HEX ") Port Name=(?<name>" DIAG_RE_TEXT ")$", read_heading },
	{ FALSE, "^(?<key>Vendor|PN|SN):\\s*(?<value>.*)", read_identity },
	{ FALSE, "^(?:Type|Length|" MEASURED "):\\s*N/?A\\b", NULL },
	{ FALSE, "^Type:\\s*(?<value>.+)", read_type },
	{ FALSE, "^Length:\\s*" NUMBER " ?m\\b", read_length },
	{ FALSE, "^(?:Temperature|Supply Voltage Reporting):\\s*" NUMBER "(?:C|uV)" DIAG_RE_END, read_gauge },
	{ FALSE, "^[RT]X(?<lane>[1-8]) (?:Power:.*,|Bias:)\\s*" NUMBER " (?:dBm|mA)" DIAG_RE_END, read_gauge },
	{ FALSE, "^(?:Alarm(?:Temperature|Voltage)|[RT]XPower|TXBias)(?:High|Low)Thresh:\\s*" NUMBER "(?:C|uV)?" DIAG_RE_END, read_limit },
	{ FALSE, "^DateCode:", read_end },
	{ FALSE, "^" MEASURED ":", refuse },
	{ 0 },
};

const DiagImporter diag_ibdiagnet_cables_importer = {
	.name = "ibdiagnet2.cables",
	.wordy = TRUE,
	.rules = rules,
	.resembles = "^Port=\\d+ Lid=0x(?!.* Device=)|^[RT]X\\d Power: .* mW, ",
	.state_size = sizeof(Block),
	.leave = leave,
};
/* clang-format on */
