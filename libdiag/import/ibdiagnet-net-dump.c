/*
 * Reads ibdiagnet2.net_dump: each switch, with a row for each port. A far end is given by its
 * label, which only its own switch's rows turn into a number, so the links are made last.
 */
#include <libdiag/import/import.h>
#include <libdiag/import/patterns.h>

typedef struct {
	DiagPort *port;
	guint number; /* of its line */
	DiagMention far;
	const char *label;
} Link;

typedef struct {
	DiagNode *node;
	gboolean has_port;
	GArray *links;
	GStringChunk *strings;
	GHashTable *switches;
} Dump;

static void end_switch(DiagImport *import)
{
	Dump *dump = import->state;

	if (dump->node && !dump->has_port)
		diag_import_missing(import, DIAG_SCOPE_TOPOLOGY, "the record of %s lists no port",
				    diag_node_label(dump->node));
	dump->node = NULL;
	dump->has_port = FALSE;
}

static gboolean read_switch(DiagImport *import)
{
	DiagMention mention = { .type = DIAG_NODE_SWITCH, .has_lid = TRUE };
	Dump *dump = import->state;

	end_switch(import);
	mention.guid = mention.port_guid = diag_import_number(import, "guid", 16, G_MAXUINT64);
	mention.lid = diag_import_number(import, "lid", 10, G_MAXUINT16);
	mention.description = diag_import_capture(import, "name");
	if (import->bad || !mention.guid)
		return FALSE;
	if (!dump->links) {
		dump->links = g_array_new(FALSE, FALSE, sizeof(Link));
		dump->strings = g_string_chunk_new(4096);
		dump->switches = g_hash_table_new(NULL, NULL);
	}
	dump->node = diag_import_port(import, &mention)->node;
	g_hash_table_add(dump->switches, dump->node);
	return TRUE;
}

/* The code, from 1, of the first word that the text starts with; 0 if there is none. */
static guint code_of(const char *text, const char *const *words)
{
	for (guint i = 0; words[i]; i++)
		if (g_str_has_prefix(text, words[i]))
			return i + 1;
	return 0;
}

static gboolean read_states(DiagImport *import, DiagPort *port)
{
	static const char *const states[] = { "DOWN", "INI", "ARM", "ACT", NULL };
	static const char *const physicals[] = { "SLEEP", "POL", "DIS", "CFG", "LINK UP", NULL };
	guint state = code_of(diag_import_capture(import, "state"), states);
	guint physical = code_of(diag_import_capture(import, "physical"), physicals);

	if (state)
		diag_port_set(port, DIAG_FIELD_STATE, state);
	if (physical)
		diag_port_set(port, DIAG_FIELD_PHYS_STATE, physical);
	return state && (physical || state == DIAG_STATE_DOWN);
}

static void hold_link(DiagImport *import, Dump *dump, DiagPort *port)
{
	Link link = { port, import->number, { .hearsay = TRUE, .has_lid = TRUE } };

	link.far.port_guid = diag_import_number(import, "far_guid", 16, G_MAXUINT64);
	link.far.lid = diag_import_number(import, "far_lid", 10, G_MAXUINT16);
	link.far.description =
		g_string_chunk_insert_const(dump->strings, diag_import_capture(import, "far_name"));
	link.label = g_string_chunk_insert_const(dump->strings,
						 diag_import_capture(import, "far_label"));
	g_array_append_val(dump->links, link);
}

static gboolean read_port(DiagImport *import)
{
	guint number = diag_import_number(import, "port", 10, DIAG_MAX_PORT);
	const char *label = diag_import_capture(import, "label");
	Dump *dump = import->state;
	DiagPort *port;

	if (!dump->node || !number)
		return FALSE;
	port = diag_node_add_port(dump->node, number);
	dump->has_port = TRUE;
	if (strchr(label, '/'))
		diag_port_set_panel(port, label);
	if (!read_states(import, port))
		return FALSE;
	if (!diag_port_is_down(port))
		diag_import_lane_rate(import, port, diag_import_capture(import, "width"),
				      diag_import_capture(import, "speed"));
	if (diag_import_capture(import, "far_guid"))
		hold_link(import, dump, port);
	else
		port->far_silent = !port->peer && diag_port_is_up(port);
	return TRUE;
}

/* An adapter's label is its place on the bus, and ends with the port. */
static guint far_number(const DiagNode *node, const char *label)
{
	if (!strchr(label, '/'))
		return diag_panel_port(label, FALSE);
	if (!g_ascii_isdigit(*label))
		return diag_panel_port(strrchr(label, '/') + 1, FALSE);
	for (guint number = 1; node && number < node->n_slots; number++)
		if (node->ports[number] && !g_strcmp0(node->ports[number]->panel, label))
			return number;
	return diag_panel_port(label, diag_panel_is_half(label));
}

/* Adapters have no records of their own, so what a switch's row says of one is all there is. */
static void add_link(DiagImport *import, const Dump *dump, Link *link)
{
	const DiagNode *known = diag_import_lookup(import, &link->far);
	gboolean is_switch;
	DiagPort *far;

	import->number = link->number;
	link->far.port = far_number(known, link->label);
	is_switch = g_hash_table_contains(dump->switches, known) ||
		    link->far.port > DIAG_MAX_ADAPTER_PORT ||
		    (g_ascii_isdigit(*link->label) && strchr(link->label, '/'));
	if (!link->far.port || !link->far.port_guid) {
		diag_import_missing(import, DIAG_SCOPE_TOPOLOGY, "cannot tell which port '%s' is",
				    link->label);
		return;
	}
	link->far.type = is_switch ? DIAG_NODE_SWITCH : DIAG_NODE_CA;
	link->far.guid = is_switch ? link->far.port_guid : 0;
	link->far.hearsay = is_switch;
	far = diag_import_port(import, &link->far);
	if (strchr(link->label, '/'))
		diag_port_set_panel(far, link->label);
	diag_import_link(import, link->port, far);
	if (!is_switch && link->port->peer == far)
		diag_import_link(import, far, link->port);
}

static void leave(DiagImport *import)
{
	Dump *dump = import->state;

	end_switch(import);
	if (!dump->links)
		return;
	for (guint i = 0; i < dump->links->len && diag_import_check_size(import); i++)
		add_link(import, dump, &g_array_index(dump->links, Link, i));
	g_array_unref(dump->links);
	g_string_chunk_free(dump->strings);
	g_hash_table_unref(dump->switches);
}

/* clang-format off */
#define CELL(pattern) "\\s*+" pattern "\\s*+:"
#define ANY "[^:]{0,40}:"
#define NEAR \
	CELL("(?<label>[\\d/]{1,20})") CELL("(?<port>\\d+)") CELL("(?<state>[A-Z]{3,6})") \
	CELL("(?<physical>[A-Z/]+(?: [A-Z]+){0,3})")

/* The MTU, the width, the speed, the FEC mode and retransmission. */
#define RATE ANY CELL("(?<width>[\\w/]*)") CELL("(?<speed>[\\w./]*)") ANY ANY
#define FAR \
	CELL("0x(?<far_guid>" DIAG_RE_HEX ")") CELL("(?<far_label>[\\w/]{1,40})") CELL("(?<far_lid>\\d+)") \
	"\\s*\"(?<far_name>" DIAG_RE_TEXT ")\""
#define NO_FAR "(?:\\s*(?:N/A)?\\s*:){3}\\s*(?:\"\"|N/A)?"

static const DiagLineRule rules[] = {
	{ FALSE, "^" NEAR RATE "(?:" FAR "|" NO_FAR ")" DIAG_RE_END, read_port },
	{ TRUE, "^\"(?<name>" DIAG_RE_TEXT ")\",[^,\"]{0,60},\\s*0x(?<guid>" DIAG_RE_HEX "),\\s*LID (?<lid>\\d+)$", read_switch },
	{ 0 },
};

const DiagImporter diag_ibdiagnet_net_dump_importer = {
	.name = "ibdiagnet2.net_dump",
	.rank = DIAG_TELLS_LINKS_AND_STATES,
	.rules = rules,
	.resembles = "^[\\d/]+\\s*:\\s*\\d+\\s*:\\s*(?:ACT|DOWN|INI|ARM)|^\".*\", \\w+, 0x",
	.state_size = sizeof(Dump),
	.leave = leave,
};
/* clang-format on */
