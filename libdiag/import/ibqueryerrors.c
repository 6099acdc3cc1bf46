/* Reads ibqueryerrors, which lists only the counters that are above their thresholds. */
#include <libdiag/import/import.h>
#include <libdiag/import/patterns.h>
#include <libdiag/wire/counter.h>

typedef struct {
	DiagMention heading;
	char *description; /* NULL before the first heading */
	DiagPort *port;
	guint n_ports;
} Errors;

/* clang-format off */
/* The names of the counters in versions before 2011. */
static const struct {
	const char *old, *name;
} old_names[] = {
	{ "SymbolErrors",        "SymbolErrorCounter" },
	{ "LinkRecovers",        "LinkErrorRecoveryCounter" },
	{ "LinkDowned",          "LinkDownedCounter" },
	{ "RcvErrors",           "PortRcvErrors" },
	{ "RcvRemotePhysErrors", "PortRcvRemotePhysicalErrors" },
	{ "RcvSwRelayErrors",    "PortRcvSwitchRelayErrors" },
	{ "XmtDiscards",         "PortXmitDiscards" },
	{ "XmtConstraintErrors", "PortXmitConstraintErrors" },
	{ "RcvConstraintErrors", "PortRcvConstraintErrors" },
	{ "LinkIntegrityErrors", "LocalLinkIntegrityErrors" },
	{ "ExcBufOverrunErrors", "ExcessiveBufferOverrunErrors" },
	{ "XmtWait",             "PortXmitWait" },
};
/* clang-format on */

static gboolean read_heading(DiagImport *import)
{
	Errors *errors = import->state;
	guint64 guid = diag_import_number(import, "guid", 16, G_MAXUINT64);

	g_free(errors->description);
	errors->description = g_strdup(diag_import_capture(import, "name"));
	errors->heading = (DiagMention){ .guid = guid, .description = errors->description };
	errors->port = NULL;
	return TRUE;
}

static const DiagCounter *counter_called(const char *name)
{
	for (guint i = 0; i < G_N_ELEMENTS(old_names); i++)
		if (!strcmp(name, old_names[i].old))
			return diag_counter_find(old_names[i].name);
	return diag_counter_find(name);
}

/* "NAME == 9", or "NAME == 1234 (1.205K)" for a wide counter. Unknown names are passed over. */
static gboolean read_counter(DiagPort *port, const char *text)
{
	g_auto(GStrv) words = g_strsplit(text, " ", 4);
	const DiagCounter *counter = counter_called(words[0]);
	guint64 value;

	if (!g_ascii_string_to_unsigned(words[2], 10, 0, G_MAXUINT64, &value, NULL))
		return FALSE;
	if (counter)
		diag_port_set(port,
			      words[3] || counter->narrow == DIAG_N_FIELDS ||
					      value > diag_field_max(counter->narrow) ?
				      counter->wide :
				      counter->narrow,
			      value);
	return TRUE;
}

/* Only a switch's heading has a GUID, though -G prints that of an adapter too. */
static DiagMention mention_of_row(DiagImport *import, const Errors *errors)
{
	guint64 guid = diag_import_number(import, "guid", 16, G_MAXUINT64);
	DiagMention mention = errors->heading;
	const DiagNode *known;

	if (mention.guid && mention.guid != guid)
		mention = (DiagMention){ 0 };
	mention.port = diag_import_number(import, "port", 10, DIAG_MAX_PORT);
	mention.port_guid = guid;
	if (errors->port && mention.description)
		mention.node = errors->port->node;
	known = diag_import_lookup(import, &mention);
	if (known && known->type)
		return mention;
	if (mention.guid || !mention.port || mention.port > DIAG_MAX_ADAPTER_PORT)
		mention.type = DIAG_NODE_SWITCH;
	else if (mention.description)
		mention.type = DIAG_NODE_CA;
	return mention;
}

static gboolean read_row(DiagImport *import)
{
	g_auto(GStrv) counters = g_strsplit_set(diag_import_capture(import, "counters"), "[]", -1);
	Errors *errors = import->state;
	DiagMention mention = mention_of_row(import, errors);

	if (import->bad || !mention.port_guid)
		return FALSE;
	errors->port = diag_import_port(import, &mention);
	errors->n_ports++;
	for (char **counter = counters; *counter; counter++)
		if (*g_strstrip(*counter) && !read_counter(errors->port, *counter))
			return FALSE;
	return TRUE;
}

/* The line that -r adds. The far end is listed only if it has errors too, so it is not missed. */
static gboolean read_link(DiagImport *import)
{
	DiagPort *port = ((Errors *)import->state)->port, *far;
	DiagMention mention = { .hearsay = TRUE, .has_lid = TRUE };
	guint64 state, physical;

	if (!port || port->number != diag_import_number(import, "port", 10, DIAG_MAX_PORT) ||
	    !diag_field_legacy_parse(DIAG_FIELD_STATE, diag_import_capture(import, "state"),
				     &state) ||
	    !diag_field_legacy_parse(DIAG_FIELD_PHYS_STATE, diag_import_capture(import, "physical"),
				     &physical))
		return FALSE;
	diag_port_set(port, DIAG_FIELD_LID, diag_import_number(import, "lid", 10, G_MAXUINT16));
	diag_port_set(port, DIAG_FIELD_STATE, state);
	diag_port_set(port, DIAG_FIELD_PHYS_STATE, physical);
	diag_import_lane_rate(import, port, diag_import_capture(import, "width"),
			      diag_import_capture(import, "speed"));
	mention.port_guid = diag_import_number(import, "far_guid", 16, G_MAXUINT64);
	mention.lid = diag_import_number(import, "far_lid", 10, G_MAXUINT16);
	mention.port = diag_import_number(import, "far_port", 10, DIAG_MAX_PORT);
	mention.description = diag_import_capture(import, "far_name");
	if (import->bad || !mention.port_guid || !mention.port || !port->number || port->peer)
		return TRUE;
	far = diag_import_port(import, &mention);
	if (!far->peer && far != port)
		diag_port_link(port, far);
	return TRUE;
}

static gboolean read_summary(DiagImport *import)
{
	guint stated = diag_import_number(import, "count", 10, G_MAXUINT);
	Errors *errors = import->state;

	if (errors->n_ports < stated)
		diag_import_missing(
			import, DIAG_SCOPE_ATTRIBUTE,
			"ibqueryerrors counted %u ports with errors, but only %u are listed",
			stated, errors->n_ports);
	errors->n_ports = 0;
	return TRUE;
}

static gboolean read_failures(DiagImport *import)
{
	diag_import_missing(import, DIAG_SCOPE_ATTRIBUTE,
			    "ibqueryerrors could not read some counters");
	return TRUE;
}

static void leave(DiagImport *import)
{
	g_free(((Errors *)import->state)->description);
}

/* clang-format off */
#define COUNTERS "(?<counters>(?:\\s*\\[\\w+ == \\d+(?: \\([\\w. ]+\\))?\\]){1,60})"
#define EXTERNAL "\\[[ \\d]{0,9}\\]\\s*"
#define LINK \
	"(?<lid>\\d+)\\s+(?<port>\\d+)" EXTERNAL "==\\(\\s*(?:(?<width>\\d+X)\\s*(?<speed>[^/]{1,30}?)\\s+)?" \
	"(?<state>[A-Za-z]+)/\\s*(?<physical>[A-Za-z]+)\\)==>\\s*(?:0x(?<far_guid>" DIAG_RE_HEX ")\\s+" \
	"(?<far_lid>\\d+)\\s+(?<far_port>\\d+))?" EXTERNAL "\"(?<far_name>" DIAG_RE_TEXT ")\"\\s*\\(.*\\)"

static const DiagLineRule rules[] = {
	{ TRUE, "^GUID 0x(?<guid>" DIAG_RE_HEX ") port (?<port>\\d+):" COUNTERS DIAG_RE_END, read_row },
	{ TRUE, "^(?:Errors|Data Counters) for (?:0x(?<guid>" DIAG_RE_HEX ") )?\"(?<name>" DIAG_RE_TEXT ")\"$", read_heading },
	{ FALSE, "^GUID 0x" DIAG_RE_HEX " port ALL:" },
	{ FALSE, "^Link info:\\s*" LINK DIAG_RE_END, read_link },
	{ TRUE, "^##\\s+\\d+ ports checked, (?<count>\\d+) ports have errors", read_summary },
	{ FALSE, "^##\\s+[1-9]\\d* PMA query failures", read_failures },
	{ 0 },
};

const DiagImporter diag_ibqueryerrors_importer = {
	.name = "ibqueryerrors",
	.rules = rules,
	.resembles = "^GUID 0x[[:xdigit:]]*(?: p|$)|\\[\\w+ == \\d|^\\w* ?== \\d+\\]|^\\d+\\] \\[|^Errors for (?:0x|\")|^Link info:",
	.state_size = sizeof(Errors),
	.leave = leave,
};
/* clang-format on */
