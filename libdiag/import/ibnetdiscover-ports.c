/* Reads ibnetdiscover -p: a line for each port. */
#include <libdiag/import/import.h>
#include <libdiag/import/patterns.h>

/* The names of one end's groups in the pattern. */
typedef struct {
	const char *type, *lid, *port, *guid, *name;
} Groups;

static const Groups near_groups = { "type", "lid", "port", "guid", "name" };
static const Groups far_groups = { "far_type", "far_lid", "far_port", "far_guid", "far_name" };

/* The GUID is the port's. That of a switch is taken for its node's too. */
static DiagMention read_end(DiagImport *import, const Groups *groups)
{
	DiagMention mention = {
		.type = diag_import_type(import, groups->type),
		.description = diag_import_text_of(import, groups->name),
		.port = diag_import_number(import, groups->port, 10, DIAG_MAX_PORT),
		.port_guid = diag_import_number(import, groups->guid, 16, G_MAXUINT64),
		.lid = diag_import_number(import, groups->lid, 10, G_MAXUINT16),
		.has_lid = TRUE,
		.hearsay = groups == &far_groups,
	};

	if (mention.type == DIAG_NODE_SWITCH)
		mention.guid = mention.port_guid;
	import->bad |= !mention.port;
	return mention;
}

typedef struct {
	DiagPort *last;
	gboolean counts_down;
} Ports;

static DiagPort *add_port(DiagImport *import, const DiagMention *mention)
{
	DiagPort *port = diag_import_port(import, mention);
	Ports *ports = import->state;

	ports->counts_down = ports->last && ports->last->node == port->node &&
			     ports->last->number == port->number + 1;
	ports->last = port;
	import->fabric->swept = TRUE;
	return port;
}

/* ibnetdiscover lists every port of a switch, from the highest down. */
static void leave(DiagImport *import)
{
	const Ports *ports = import->state;

	if (ports->counts_down && ports->last->number > 1)
		diag_import_missing(import, DIAG_SCOPE_TOPOLOGY, "the ports of %s are cut off",
				    diag_node_label(ports->last->node));
}

static gboolean read_link(DiagImport *import)
{
	DiagMention near = read_end(import, &near_groups), far = read_end(import, &far_groups);
	DiagPort *port;

	if (import->bad)
		return FALSE;
	port = add_port(import, &near);
	diag_import_link(import, port, diag_import_port(import, &far));
	diag_import_rate(import, port);
	return TRUE;
}

/* A port with no peer shows whatever rate it last had. */
static gboolean read_unlinked(DiagImport *import)
{
	DiagMention mention = read_end(import, &near_groups);

	if (import->bad)
		return FALSE;
	add_port(import, &mention);
	return TRUE;
}

/* clang-format off */
#define END(end) \
	"(?<" end "type>CA|SW|RT)\\s*(?<" end "lid>\\d+)\\s+(?<" end "port>\\d+)\\s+" \
	"0x(?<" end "guid>" DIAG_RE_HEX ")"
#define NEAR "^" END("") "\\s+(?:" DIAG_RE_RATE "\\s*)?"
#define NAME(end) "'(?<" end "name>" DIAG_RE_TEXT ")'"

static const DiagLineRule rules[] = {
	{ TRUE, NEAR "-\\s*" END("far_") "\\s*\\(\\s*" NAME("") "\\s*-\\s*" NAME("far_") "\\s*\\)" DIAG_RE_END, read_link },
	{ TRUE, NEAR NAME("") DIAG_RE_END, read_unlinked },
	{ 0 },
};

const DiagImporter diag_ibnetdiscover_ports_importer = {
	.name = "ibnetdiscover -p",
	.rank = DIAG_TELLS_LINKS,
	.rules = rules,
	.resembles = "^(?:CA|SW|RT)\\s+\\d+(?:\\s+\\d+(?:\\s+0|$)|$)|\\b(?:CA|SW|RT)\\s+\\d+\\s+\\d+\\s+0x|"
		     "\\b0x[[:xdigit:]]{16} \\d+x [A-Z?]{3}|' - '" DIAG_RE_TEXT "' \\)$",
	.state_size = sizeof(Ports),
	.leave = leave,
};
/* clang-format on */
