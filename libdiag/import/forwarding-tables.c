/*
 * Reads forwarding tables: those of ibroute and dump_fts, opensm-lfts.dump, and the .fdbs files of
 * OpenSM and ibdiagnet. They reach gigabytes, so the rows are taken without a pattern.
 *
 * What a damaged table says before the damage is kept, and the rest is unknown.
 */
#include <libdiag/api/groups.h>
#include <libdiag/import/import.h>
#include <libdiag/import/patterns.h>
#include <libdiag/routing/path.h>

typedef struct {
	DiagNode *node; /* whose table is open; or NULL */
	gboolean has_range;
	guint first, top;	/* the range of LIDs in the heading */
	gboolean may_be_chosen; /* ibroute takes a range, so the table may go on past `top` */
	guint end;		/* the LID after that of the last row */
	guint n_rows;
	gboolean damaged;
	gboolean multicast; /* the rows that follow are passed over */
	guint8 entries[DIAG_MAX_LID + 1];
} Dump;

static void note_damage(DiagImport *import, const char *what)
{
	Dump *dump = import->state;
	g_autofree char *name = diag_node_name(dump->node) ?
					g_strdup(diag_node_name(dump->node)) :
					g_strdup_printf(DIAG_GUID_FORMAT, dump->node->guid);

	if (!dump->damaged && !(import->skip_groups & DIAG_GROUP_ROUTES))
		diag_fabric_note_missing(import->fabric, DIAG_SCOPE_ATTRIBUTE, dump->node,
					 "%s:%u: the forwarding table of %s %s",
					 import->lines->name, import->number, name, what);
	dump->damaged = TRUE;
}

/* Gives the open table to its switch. `size` is the first LID that is not known. */
static void store(DiagImport *import, guint size)
{
	Dump *dump = import->state;
	DiagNode *node = g_steal_pointer(&dump->node);
	DiagTable *table;

	if (import->skip_groups & DIAG_GROUP_ROUTES)
		return;
	table = diag_port_size_table(diag_node_add_port(node, 0), DIAG_TABLE_FORWARDING, size);
	for (guint block = 0; block < table->n_blocks; block++) {
		guint lid = block * DIAG_LIDS_IN_BLOCK;

		diag_table_store(table, block,
				 dump->first <= MAX(lid, 1) ? DIAG_RECORD_READ :
							      DIAG_RECORD_NOT_ASKED,
				 dump->entries + lid);
	}
	if (dump->has_range && !dump->first && !dump->may_be_chosen)
		diag_node_set(node, DIAG_FIELD_LINEAR_FDB_TOP, dump->top);
}

/* Ends a table that has no closing line. A .fdbs file never has one, and lists every LID. */
static void close_table(DiagImport *import)
{
	Dump *dump = import->state;

	if (dump->node && dump->has_range && dump->end <= dump->top)
		note_damage(import, "is cut off");
	if (dump->node)
		store(import, dump->end);
}

static gboolean read_heading(DiagImport *import)
{
	guint base = diag_import_capture(import, "hex") ? 16 : 10;
	DiagMention mention = { .type = DIAG_NODE_SWITCH,
				.guid = diag_import_number(import, "guid", 16, G_MAXUINT64),
				.description = diag_import_capture(import, "name"),
				.hearsay = TRUE };
	Dump *dump = import->state;

	close_table(import);
	dump->has_range = diag_import_capture(import, "top") != NULL;
	dump->first = diag_import_number(import, "first", base, DIAG_MAX_LID);
	dump->top = diag_import_number(import, "top", base, DIAG_MAX_LID);
	dump->may_be_chosen = base == 16 && dump->top;
	dump->end = dump->n_rows = 0;
	dump->damaged = dump->multicast = FALSE;
	if (import->bad || !mention.guid)
		return FALSE;
	memset(dump->entries, DIAG_ENTRY_NONE, sizeof(dump->entries));
	dump->node = diag_import_node(import, &mention);
	return TRUE;
}

static gboolean read_multicast_heading(DiagImport *import)
{
	close_table(import);
	((Dump *)import->state)->multicast = TRUE;
	return TRUE;
}

/*
 * ibroute counts its rows, and OpenSM repeats the top LID. ibroute leaves out the top LID if it is
 * the first of a block.
 */
static gboolean read_count(DiagImport *import)
{
	guint count = diag_import_number(import, "count", 10, G_MAXUINT);
	Dump *dump = import->state;
	gboolean by_opensm = !diag_import_capture(import, "valid") && count == dump->top;

	if (!dump->node)
		return TRUE;
	if (!dump->damaged && count != dump->n_rows && !by_opensm) {
		note_damage(import, "lacks rows that its last line counts");
		dump->end = 0;
	}
	if (!dump->damaged)
		dump->end = MAX(dump->end, dump->top + (dump->top % DIAG_LIDS_IN_BLOCK != 0 ||
							(by_opensm && count != dump->n_rows)));
	store(import, dump->end);
	return TRUE;
}

/* ibroute asks for one block too many, and some switches refuse that. */
static gboolean read_failure(DiagImport *import)
{
	close_table(import);
	return TRUE;
}

static gboolean read_private_table(DiagImport *import)
{
	Dump *dump = import->state;

	if (dump->node && diag_import_number(import, "number", 10, G_MAXUINT8)) {
		diag_node_set(dump->node, DIAG_FIELD_PRIVATE_MODE, 1);
		dump->damaged = TRUE;
	}
	return TRUE;
}

/* "0x000a 003 ...", "0x000A : 003  : ..." or "0x000A : UNREACHABLE". FALSE for anything else. */
static gboolean parse_row(const char *line, guint *lid, guint *port)
{
	const char *at = line + strlen("0x");

	for (*lid = *port = 0; g_ascii_isxdigit(*at) && *lid <= DIAG_MAX_LID; at++)
		*lid = *lid << 4 | g_ascii_xdigit_value(*at);
	if (at - line != strlen("0x0000") || *lid > DIAG_MAX_LID)
		return FALSE;
	while (*at == ' ' || *at == '\t' || *at == ':')
		at++;
	if (g_str_has_prefix(at, "UNREACHABLE")) {
		*port = DIAG_ENTRY_NONE;
		return TRUE;
	}
	for (guint i = 0; i < strlen("000"); i++, at++) {
		if (!g_ascii_isdigit(*at))
			return FALSE;
		*port = 10 * *port + (*at - '0');
	}
	return *port <= DIAG_ENTRY_NONE && !g_ascii_isalnum(*at);
}

static gboolean take_row(DiagImport *import)
{
	Dump *dump = import->state;
	guint lid, port;

	if (import->line[0] != '0' || import->line[1] != 'x' || (!dump->node && !dump->multicast))
		return FALSE;
	if (dump->multicast || dump->damaged)
		return TRUE;
	if (!parse_row(import->line, &lid, &port) || (dump->has_range && lid > dump->top)) {
		note_damage(import, "has a row that cannot be read");
	} else if (lid < dump->end) {
		note_damage(import, "repeats a LID, or goes back");
		dump->end = lid;
	} else {
		dump->entries[lid] = port;
		dump->end = lid + 1;
		dump->n_rows++;
	}
	return TRUE;
}

/* A table without its switch shows a cut topology, which would look like ports that are down. */
void diag_import_check_tables(DiagImport *import)
{
	g_autoptr(GPtrArray) links =
		import->fabric->table_bytes ? diag_fabric_links(import->fabric) : NULL;

	for (guint i = 0; links && links->len && i < import->fabric->nodes->len; i++) {
		DiagNode *node = import->fabric->nodes->pdata[i];

		if (node->unrecorded && node->n_slots == 1 &&
		    diag_port_table(node->ports[0], DIAG_TABLE_FORWARDING)) {
			diag_fabric_note_missing(
				import->fabric, DIAG_SCOPE_TOPOLOGY, NULL,
				"the switch " DIAG_GUID_FORMAT
				" has a forwarding table, but no link; the topology is incomplete, or was collected at another time",
				node->guid);
			return;
		}
	}
}

/* clang-format off */
static const DiagLineRule rules[] = {
	{ TRUE, "^Unicast lids \\[(?<hex>0x)?(?<first>" DIAG_RE_HEX ")-(?:0x)?(?<top>" DIAG_RE_HEX ")\\] of switch "
		DIAG_RE_TEXT "? guid 0x(?<guid>" DIAG_RE_HEX ") \\('?(?<name>" DIAG_RE_TEXT "?)'?\\):", read_heading },
	{ TRUE, "^\\w{0,20}dump_ucast_routes: Switch 0x(?<guid>[[:xdigit:]]{16})\\b", read_heading },
	{ FALSE, "^Multicast mlids \\[", read_multicast_heading },
	{ FALSE, "^(?<count>\\d{1,6}) (?<valid>valid )?lids dumped", read_count },
	{ FALSE, "\\biberror: failed: dump tables: linear forwarding table get failed", read_failure },
	{ FALSE, "^PLFT_NUM: (?<number>\\d{1,3})", read_private_table },
	{ FALSE, "^(?:Lid\\s+Out\\s+Destination|Port\\s+Info|LID\\s+: Port : Hops)", NULL },
	{ 0 },
};

const DiagImporter diag_forwarding_tables_importer = {
	.name = "forwarding tables",
	.rules = rules,
	.resembles = "^Unicast lids \\[|dump_ucast_routes: Sw",
	.state_size = sizeof(Dump),
	.leave = close_table,
	.take = take_row,
	.unlimited = TRUE,
};
/* clang-format on */
