/* Reads ibnetdiscover's topology: plain, -g, --full, -s, and the dialect of ibdiagnet. */
#include <libdiag/import/import.h>
#include <libdiag/import/patterns.h>

/* The lines such as "vendid=0x2c9" that come before a node's own. */
static const struct {
	const char *key;
	DiagField field;
} preamble[] = {
	{ "vendid", DIAG_FIELD_VENDOR_ID },	  { "devid", DIAG_FIELD_DEVICE_ID },
	{ "sysimgguid", DIAG_FIELD_SYSTEM_GUID }, { "switchguid", DIAG_FIELD_NODE_GUID },
	{ "caguid", DIAG_FIELD_NODE_GUID },	  { "rtguid", DIAG_FIELD_NODE_GUID },
	{ "hcaguid", DIAG_FIELD_NODE_GUID },
};

typedef struct {
	DiagRecord *info; /* from the preamble, until its node's line comes */
	guint64 port_guid;
	DiagMention mention; /* of the node whose ports follow */
	char *id;
	DiagNode *node;
	gboolean has_link;
	gboolean has_rates; /* old versions and files for ibsim give none */
	gboolean has_heading, awaits_record;
	guint64 origin, origin_port;
} Topology;

static void end_record(DiagImport *import)
{
	Topology *topology = import->state;

	if (topology->node && !topology->has_link)
		diag_import_missing(import, DIAG_SCOPE_TOPOLOGY, "the record of %s lists no link",
				    diag_node_label(topology->node));
	topology->node = NULL;
	topology->has_link = FALSE;
	g_clear_pointer(&topology->id, g_free);
}

/* The node that the scan began at comes last, and so is the first to be cut off. */
static void end_paste(DiagImport *import)
{
	Topology *topology = import->state;

	end_record(import);
	if (topology->info || topology->awaits_record)
		diag_import_missing(import, DIAG_SCOPE_TOPOLOGY,
				    "the text ends in the middle of a record");
	else if (topology->origin &&
		 !diag_import_lookup(import, &(DiagMention){ .guid = topology->origin }))
		diag_import_missing(import, DIAG_SCOPE_TOPOLOGY,
				    "the node that the scan began at has no record");
	diag_record_free(topology->info);
	*topology = (Topology){ 0 };
}

static gboolean read_origin(DiagImport *import)
{
	Topology *topology = import->state;

	topology->origin = diag_import_number(import, "node", 16, G_MAXUINT64);
	topology->origin_port = diag_import_number(import, "port", 16, G_MAXUINT64);
	return TRUE;
}

static gboolean read_heading(DiagImport *import)
{
	Topology *topology = import->state;

	end_paste(import);
	/* ibdiagnet starts its other files with the same line. */
	topology->awaits_record = strstr(import->line, "Topology") != NULL;
	topology->has_heading = TRUE;
	import->fabric->swept |= topology->awaits_record;
	return TRUE;
}

static gboolean read_preamble(DiagImport *import)
{
	const char *key = diag_import_capture(import, "key");
	Topology *topology = import->state;
	guint row = 0;
	guint64 value;

	while (strcmp(preamble[row].key, key) != 0)
		row++;
	value = diag_import_number(import, "value", 16, diag_field_max(preamble[row].field));
	end_record(import);
	if (!topology->info)
		topology->info = diag_record_new_empty(DIAG_ATTR_NODE_INFO, DIAG_RECORD_READ);
	diag_record_set(topology->info, preamble[row].field, value);
	topology->port_guid = diag_import_number(import, "port_guid", 16, G_MAXUINT64);
	return TRUE;
}

/* An id is "S-", "H-" or "R-" and the GUID. Files written for ibsim may use any word. */
static DiagMention mention_id(const char *id)
{
	static const char letters[] = "HSR";
	const char *letter = *id && id[1] == '-' ? strchr(letters, *id) : NULL;
	DiagMention mention = { .type = letter ? DIAG_NODE_CA + (letter - letters) : 0 };

	if (!letter || !g_ascii_string_to_unsigned(id + 2, 16, 1, G_MAXUINT64, &mention.guid, NULL))
		mention.id = id;
	return mention;
}

static gboolean read_lid(DiagImport *import, const char *group, DiagMention *mention)
{
	mention->has_lid = diag_import_capture(import, group) != NULL;
	mention->lid = diag_import_number(import, group, 10, G_MAXUINT16);
	return !import->bad;
}

static void note_end_port(DiagImport *import, DiagPort *port)
{
	const Topology *topology = import->state;

	if (diag_import_capture(import, "lmc"))
		diag_port_set(port, DIAG_FIELD_LMC, diag_import_number(import, "lmc", 10, 7));
	if (topology->origin && port->node->guid == topology->origin &&
	    (port->guid == topology->origin_port || !port->number))
		import->fabric->origin = port;
}

/* FALSE if it gives another GUID than the node's id does. */
static gboolean apply_preamble(Topology *topology)
{
	g_autoptr(DiagRecord) info = g_steal_pointer(&topology->info);
	guint64 guid = diag_record_get(info, DIAG_FIELD_NODE_GUID);

	/* For a director, ibdiagnet gives the chassis's GUID, and the chip's in brackets. */
	if (guid && guid == diag_record_get(info, DIAG_FIELD_SYSTEM_GUID) && topology->port_guid &&
	    topology->port_guid == topology->mention.guid) {
		guid = topology->port_guid;
		diag_record_set(info, DIAG_FIELD_NODE_GUID, guid);
	}
	for (guint i = 0; i < G_N_ELEMENTS(preamble); i++)
		if (diag_record_has(info, preamble[i].field))
			diag_node_set(topology->node, preamble[i].field,
				      diag_record_get(info, preamble[i].field));
	if (guid && !topology->mention.guid)
		topology->node->guid = guid;
	return !guid || guid == topology->node->guid;
}

static gboolean read_node(DiagImport *import)
{
	const char *port0 = diag_import_capture(import, "port0");
	guint n_ports = diag_import_number(import, "ports", 10, DIAG_MAX_PORT);
	const char *description = diag_import_text_of(import, "description");
	Topology *topology = import->state;
	DiagMention mention;

	end_record(import);
	topology->id = g_strdup(diag_import_capture(import, "id"));
	mention = mention_id(topology->id);
	mention.type = diag_import_type(import, "type");
	topology->mention = mention;
	topology->awaits_record = FALSE;
	import->fabric->swept |= topology->has_heading;
	mention.description = description ?: diag_import_capture(import, "unquoted");
	if (!mention.description)
		mention.description = mention.id;
	if (!read_lid(import, "lid", &mention))
		return FALSE;
	topology->node = diag_import_node(import, &mention);
	import->bad |= !apply_preamble(topology);
	diag_node_set(topology->node, DIAG_FIELD_NUM_PORTS, n_ports);
	if (port0)
		diag_node_set(topology->node, DIAG_FIELD_ENHANCED_PORT0, *port0 == 'e');
	mention.port_guid = topology->port_guid;
	if (mention.type == DIAG_NODE_SWITCH)
		note_end_port(import, diag_import_port(import, &mention));
	topology->port_guid = 0;
	return TRUE;
}

/* The writer tells nodes that share a GUID apart by a suffix: "H-GUID-7". 0 for any other id. */
static guint64 twin_guid(const char *id)
{
	g_auto(GStrv) parts = g_strsplit(id ? id : "", "-", 4);

	return g_strv_length(parts) == 3 && strlen(parts[1]) == 16 ? diag_guid_parse(parts[1]) : 0;
}

/* After a port number come, in brackets, ibdiagnet's label, an adapter's port GUID, or both. */
static DiagPort *read_end(DiagImport *import, DiagMention *mention, const char *brackets)
{
	g_auto(GStrv) words = g_strsplit_set(brackets, "() \t", -1);
	const char *label = NULL;
	DiagPort *port;

	for (char **word = words; *word; word++) {
		guint64 guid;

		if (strlen(*word) > 4 &&
		    g_ascii_string_to_unsigned(*word, 16, 0, G_MAXUINT64, &guid, NULL))
			mention->port_guid = guid;
		else if (**word)
			label = *word;
	}
	port = diag_import_port(import, mention);
	/* Left without a GUID until its record comes, it would be taken for its twin. */
	if (!port->node->guid)
		port->node->guid = twin_guid(mention->id);
	if (label)
		diag_port_set_panel(port, label);
	return port;
}

/* A link's line still fits the pattern if it is cut before its rate, or within "FDR10". */
static gboolean lost_its_rate(DiagImport *import, const DiagPort *port)
{
	Topology *topology = import->state;

	if (!diag_import_capture(import, "width"))
		return topology->has_rates;
	topology->has_rates = TRUE;
	return import->lines->unended && g_str_has_suffix(import->line, "FDR") &&
	       diag_port_rate(port->peer).speed == DIAG_SPEED_FDR10;
}

static gboolean read_link(DiagImport *import)
{
	Topology *topology = import->state;
	DiagMention near = topology->mention, far = mention_id(diag_import_capture(import, "id"));
	DiagPort *port;

	near.port = diag_import_number(import, "port", 10, DIAG_MAX_PORT);
	far.port = diag_import_number(import, "far_port", 10, DIAG_MAX_PORT);
	far.description = diag_import_text_of(import, "description");
	far.hearsay = TRUE;
	if (!topology->node || !near.port || !far.port || !read_lid(import, "lid", &near) ||
	    !read_lid(import, "far_lid", &far))
		return FALSE;
	port = read_end(import, &near, diag_import_capture(import, "brackets"));
	diag_import_link(import, port,
			 read_end(import, &far, diag_import_capture(import, "far_brackets")));
	diag_import_rate(import, port);
	if (!diag_port_is_external(port))
		note_end_port(import, port);
	topology->has_link = TRUE;
	return !lost_its_rate(import, port);
}

/* A link's line belongs to the record that is open. Any other may have begun the next record. */
static DiagNode *open_node(const DiagImport *import)
{
	return *import->line == '[' ? ((const Topology *)import->state)->node : NULL;
}

/* clang-format off */
#define ID "\"(?<id>[^\"]{1,100})\""
#define DESCRIPTION "\"(?<description>" DIAG_RE_TEXT ")\""
#define LID_AND_LMC "lid\\s+(?<lid>\\d+)(?:\\s+lmc\\s+(?<lmc>[0-7]))?"
#define PORT(number, brackets) \
	"\\[(?<" number ">\\d+)\\](?:\\[ext \\d+\\])?(?<" brackets ">(?:\\s*\\([\\w/.-]+\\)){0,2})"

/* What --full adds, and what is said of a Xsigo chassis. */
#define EXTRAS "(?:\\s+(?:\\w+=\\d+|slot \\d+|\\(\\w+\\))){0,10}"

#define LINK \
	PORT("port", "brackets") "\\s*" ID PORT("far_port", "far_brackets") \
	"(?:\\s*#\\s*(?:" LID_AND_LMC ")?(?:\\s*" DESCRIPTION ")?(?:\\s*lid\\s+(?<far_lid>\\d+))?" \
	"(?:\\s+" DIAG_RE_RATE ")?" EXTRAS ")?"

/* The first versions put no quotes round a description. */
#define NODE \
	"(?<type>Switch|Ca|Hca|Rt)\\s*(?<ports>\\d+)\\s*" ID \
	"(?:\\s*#\\s*(?:" DESCRIPTION "|(?<unquoted>[^\"]{0,100}?))" \
	"(?:\\s*(?:(?<port0>enhanced|base)\\s+)?port\\s+0\\s+" LID_AND_LMC ")?" EXTRAS ")?"

#define PREAMBLE \
	"(?<key>vendid|devid|sysimgguid|(?:switch|h?ca|rt)guid)=0x(?<value>" DIAG_RE_HEX ")" \
	"(?:\\((?<port_guid>" DIAG_RE_HEX ")\\))?\\s*(?:#.*)?"

static const DiagLineRule rules[] = {
	{ TRUE, "^" LINK DIAG_RE_END, read_link },
	{ TRUE, "^" PREAMBLE "$", read_preamble },
	{ TRUE, "^" NODE DIAG_RE_END, read_node },
	{ TRUE, "^#\\s*Initiated from node (?<node>" DIAG_RE_HEX ") port (?<port>" DIAG_RE_HEX ")$", read_origin },
	{ TRUE, "^#\\s*(?:Topology file: generated|This database file was automatically generated)", read_heading },
	{ FALSE, "^(?:Non-Chassis Nodes|# (?:Spine|Line|Chassis) \\w+|#\\s+(?:Running|File|Switch label|Quantum).*)$" },
	{ 0 },
};

const DiagImporter diag_ibnetdiscover_importer = {
	.name = "ibnetdiscover",
	.rank = DIAG_TELLS_NODES_AND_LINKS,
	.rules = rules,
	.resembles = "^(?:\\[\\d+\\](?:\\s*\"|\\([[:xdigit:]]|\\[ext|$)|\\[\\d*$|(?:vendid|devid|\\w{2,6}guid)=|"
		     "(?:Switch|Ca|Rt)\\s*\\d+\\s*(?:\"|$)|(?:\\S+ )?\\d+x[A-Z]DR\\d*$)|"
		     "\"[HSR]-[[:xdigit:]]{16}\"(?:\\[|\\s*#)",
	.state_size = sizeof(Topology),
	.leave = end_paste,
	.subject = open_node,
};
/* clang-format on */
