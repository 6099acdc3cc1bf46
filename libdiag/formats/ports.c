/* Reads ibnetdiscover -p: a line for each port. */
#include <libdiag/formats/import.h>
#include <libdiag/formats/patterns.h>

static const char *capture(DiagImport *import, const char *end, const char *group)
{
	char name[32];

	g_snprintf(name, sizeof(name), "%s%s", end, group);
	return diag_import_capture(import, name);
}

static guint64 number(DiagImport *import, const char *end, const char *group, guint base,
		      guint64 max)
{
	guint64 value = 0;

	import->bad |= !g_ascii_string_to_unsigned(capture(import, end, group), base, 0, max,
						   &value, NULL);
	return value;
}

/* The GUID is the port's. That of a switch is taken for its node's too. */
static DiagMention read_end(DiagImport *import, const char *end, const char *description)
{
	char letter = *capture(import, end, "type");
	DiagMention mention = {
		.type = letter == 'S' ? DIAG_NODE_SWITCH :
			letter == 'R' ? DIAG_NODE_ROUTER :
					DIAG_NODE_CA,
		.description = description,
		.port = number(import, end, "port", 10, DIAG_MAX_PORT),
		.port_guid = number(import, end, "guid", 16, G_MAXUINT64),
		.lid = number(import, end, "lid", 10, G_MAXUINT16),
		.has_lid = TRUE,
		.hearsay = *end != '\0',
	};

	mention.guid = mention.type == DIAG_NODE_SWITCH ? mention.port_guid : 0;
	import->bad |= !mention.port;
	return mention;
}

static gboolean read_port(DiagImport *import)
{
	gboolean linked = capture(import, "far_", "type") != NULL;
	g_autofree char *name =
		diag_text_unescape(capture(import, "", "name") ?: capture(import, "", "alone"));
	g_autofree char *far_name =
		linked ? diag_text_unescape(capture(import, "far_", "name")) : NULL;
	DiagMention near = read_end(import, "", name);
	DiagMention far = linked ? read_end(import, "far_", far_name) : near;
	DiagPort *port;

	if (import->bad)
		return FALSE;
	import->fabric->swept = TRUE;
	port = diag_import_port(import, &near);
	/* A port with no peer shows whatever rate it last had. */
	if (linked) {
		diag_import_link(import, port, diag_import_port(import, &far));
		diag_import_rate(import, port);
	}
	return TRUE;
}

#define END(end)                                                                                   \
	"(?<" end "type>CA|SW|RT)\\s*(?<" end "lid>\\d+)\\s+(?<" end "port>\\d+)\\s+0x(?<" end     \
	"guid>" DIAG_RE_HEX ")"

/* clang-format off */
static const DiagLineRule rules[] = {
	{ TRUE, "^" END("") "\\s+(?:" DIAG_RE_RATE "\\s*)?"
		"(?:-\\s*" END("far_") "\\s*\\(\\s*'(?<name>" DIAG_RE_TEXT ")'\\s*-\\s*'(?<far_name>" DIAG_RE_TEXT ")'\\s*\\)"
		"|'(?<alone>" DIAG_RE_TEXT ")')$", read_port },
	{ 0 },
};
/* clang-format on */

const DiagImporter diag_ports_importer = {
	NULL,
	rules,
	"^(?:CA|SW|RT)\\s+\\d+(?:\\s+\\d+(?:\\s+0|$)|$)|\\b(?:CA|SW|RT)\\s+\\d+\\s+\\d+\\s+0x|' - '" DIAG_RE_TEXT
	"' \\)$",
};
