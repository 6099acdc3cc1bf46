/* Reads opensm-subnet.lst and ibdiagnet2.lst: a line for each link, with all numbers in hex. */
#include <libdiag/import/import.h>
#include <libdiag/import/patterns.h>

typedef struct {
	GPtrArray *far_ends;
	gboolean both_ways; /* some link has had a line for each direction */
	DiagSpeed speed;    /* of the line before */
} List;

/* `end` is "near" or "far". */
static guint64 number_of(DiagImport *import, const char *end, const char *what, guint64 max)
{
	g_autofree char *group = g_strjoin("_", end, what, NULL);

	return diag_import_number(import, group, 16, max);
}

static DiagMention read_end(DiagImport *import, const char *end)
{
	g_autofree char *type = g_strjoin("_", end, "type", NULL);
	g_autofree char *name = g_strjoin("_", end, "name", NULL);
	DiagMention mention = { .type = diag_import_type(import, type),
				.guid = number_of(import, end, "guid", G_MAXUINT64),
				.description = diag_import_capture(import, name),
				.port = number_of(import, end, "port", DIAG_MAX_PORT),
				.port_guid = number_of(import, end, "port_guid", G_MAXUINT64),
				.lid = number_of(import, end, "lid", G_MAXUINT16),
				.has_lid = TRUE };

	import->bad |= !mention.port || !mention.guid;
	return mention;
}

/* OpenSM pads some device IDs on the right, and gives 0 for those of a far end. */
static DiagPort *add_end(DiagImport *import, const DiagMention *mention, const char *end)
{
	DiagPort *port = diag_import_port(import, mention);
	guint64 device = number_of(import, end, "device", G_MAXUINT32);
	guint64 system = number_of(import, end, "system", G_MAXUINT64);

	diag_node_set(port->node, DIAG_FIELD_NUM_PORTS,
		      number_of(import, end, "ports", G_MAXUINT8));
	diag_node_set(port->node, DIAG_FIELD_VENDOR_ID, number_of(import, end, "vendor", 0xffffff));
	if (device)
		diag_node_set(port->node, DIAG_FIELD_DEVICE_ID,
			      device > G_MAXUINT16 ? device >> 16 : device);
	if (system)
		diag_node_set(port->node, DIAG_FIELD_SYSTEM_GUID, system);
	return port;
}

static DiagRate rate_of(DiagImport *import)
{
	return diag_rate_make(diag_width_from_name(diag_import_capture(import, "width")),
			      diag_speed_of_lane(diag_import_capture(import, "speed") ?: ""));
}

static guint state_of(DiagImport *import)
{
	static const char *const states[] = { "DWN", "INI", "ARM", "ACT" };

	for (guint i = 0; i < G_N_ELEMENTS(states); i++)
		if (!strcmp(diag_import_capture(import, "state"), states[i]))
			return DIAG_STATE_DOWN + i;
	return 0;
}

/* "SPD=5" is what a cut leaves of "SPD=50". */
static gboolean may_be_cut(const DiagImport *import, DiagRate rate)
{
	const List *list = import->state;

	return import->lines->unended && list->speed && rate.speed != list->speed &&
	       rate.speed <= DIAG_SPEED_QDR;
}

static gboolean read_link(DiagImport *import)
{
	DiagMention near = read_end(import, "near"), far = read_end(import, "far");
	DiagRate rate = rate_of(import);
	guint state = state_of(import);
	List *list = import->state;
	DiagPort *ends[2];

	if (import->bad || may_be_cut(import, rate))
		return FALSE;
	list->speed = rate.speed;
	ends[0] = add_end(import, &near, "near");
	ends[1] = add_end(import, &far, "far");
	diag_import_link(import, ends[0], ends[1]);
	list->both_ways |= g_hash_table_contains(import->listed, ends[1]);
	list->far_ends = list->far_ends ?: g_ptr_array_new();
	g_ptr_array_add(list->far_ends, ends[1]);
	for (guint i = 0; i < G_N_ELEMENTS(ends); i++) {
		if (state)
			diag_port_set(ends[i], DIAG_FIELD_STATE, state);
		if (diag_port_rate(ends[i]).gbps <= 0)
			diag_import_state_rate(import, ends[i], rate);
	}
	import->fabric->swept = TRUE;
	return TRUE;
}

/* ibdiagnet lists a link once. OpenSM lists both directions, so there a lone one shows a cut. */
static void leave(DiagImport *import)
{
	const List *list = import->state;
	g_autoptr(GPtrArray) far_ends = list->far_ends;

	for (guint i = 0; far_ends && !list->both_ways && i < far_ends->len; i++)
		if (diag_port_peer(far_ends->pdata[i]))
			diag_import_link(import, far_ends->pdata[i],
					 diag_port_peer(far_ends->pdata[i]));
}

/* clang-format off */
#define HEX(end, what) "(?<" end "_" what ">" DIAG_RE_HEX ")\\s+"
#define END(end) \
	"\\{\\s*(?<" end "_type>CA|SW|RT|Rt)(?:-SM)?\\s+Ports:" HEX(end, "ports") "SystemGUID:" HEX(end, "system") \
	"NodeGUID:" HEX(end, "guid") "PortGUID:" HEX(end, "port_guid") "VenID:" HEX(end, "vendor") \
	"DevID:" HEX(end, "device") "Rev:" DIAG_RE_HEX "\\s+\\{(?<" end "_name>" DIAG_RE_TEXT "?)\\}\\s+" \
	"LID:" HEX(end, "lid") "PN:" HEX(end, "port") "\\}\\s+"

static const DiagLineRule rules[] = {
	{ TRUE, "^" END("near") END("far") "PHY=(?<width>\\S+)\\s+LOG=(?<state>\\S{3})(?:\\s+SPD=(?<speed>\\S+))?", read_link },
	{ 0 },
};

const DiagImporter diag_subnet_list_importer = {
	.name = "a .lst file",
	.rank = DIAG_TELLS_LINKS_AND_STATES,
	.rules = rules,
	.resembles = "^\\{\\s*(?:CA|SW|RT|Rt)(?:-SM)?\\s+Ports:",
	.state_size = sizeof(List),
	.leave = leave,
};
/* clang-format on */
