/*
 * Reads iblinkinfo, in blocks and with -l. A block names a far end only by its LID and description,
 * and -l does not say what is a switch, so the lines are held until all have been seen.
 */
#include <libdiag/formats/import.h>
#include <libdiag/formats/patterns.h>

enum {
	MAX_ADAPTER_PORT = 2
};

typedef struct {
	DiagMention mention;
	char *description, *key; /* the mention points to these */
	char *label;		 /* ibdiagnet prints one in place of the port's number */
} End;

typedef struct {
	End near, far;
	gboolean linked;
	guint number, block;
	guint64 state, physical;
	DiagRate rate, could_be;
	DiagPort *port;
} Row;

typedef struct {
	GPtrArray *rows;
	DiagMention heading;
	char *description;
	guint block;
	gboolean awaits_row;
} LinkInfo;

static void free_row(gpointer data)
{
	Row *row = data;

	for (End *end = &row->near; end; end = end == &row->near ? &row->far : NULL) {
		g_free(end->description);
		g_free(end->key);
		g_free(end->label);
	}
	g_free(row);
}

static void end_block(DiagImport *import)
{
	LinkInfo *info = import->state;

	if (info->awaits_row)
		diag_import_gap(import, "the record of %s lists no port", info->description);
	g_clear_pointer(&info->description, g_free);
	info->awaits_row = FALSE;
}

static gboolean read_heading(DiagImport *import)
{
	const char *type = diag_import_capture(import, "type");
	LinkInfo *info = import->state;

	end_block(import);
	info->description = g_strdup(diag_import_capture(import, "description"));
	info->heading = (DiagMention){
		.type = !type	     ? DIAG_NODE_SWITCH :
			*type == 'R' ? DIAG_NODE_ROUTER :
				       DIAG_NODE_CA,
		.guid = diag_import_number(import, "guid", 16, G_MAXUINT64),
	};
	info->block++;
	info->awaits_row = TRUE;
	return TRUE;
}

/* "4X 25.78125 Gbps", or "Could be 4X Could be 53.125 Gbps". */
static DiagRate parse_rate(const char *text)
{
	g_auto(GStrv) words = g_strsplit_set(text, " \t()", -1);
	DiagWidth width = DIAG_WIDTH_UNKNOWN;
	DiagSpeed speed = DIAG_SPEED_UNKNOWN;
	DiagRate rate;

	for (char **word = words; *word; word++) {
		width = diag_width_from_name(*word) ?: width;
		for (DiagSpeed each = 1; **word && each < DIAG_N_SPEEDS; each++) {
			const char *label = diag_speed_row(each)->label;

			if (strlen(*word) == strcspn(label, " ") && g_str_has_prefix(label, *word))
				speed = each;
		}
	}
	rate = diag_rate_make(width, speed);
	rate.could_also_be = speed == DIAG_SPEED_QDR ? 1U << DIAG_SPEED_FDR10 : 0;
	return rate;
}

static void read_end(DiagImport *import, End *end, const char *const groups[3],
		     const char *description)
{
	const char *port = diag_import_capture(import, groups[2]);

	end->mention.port_guid = diag_import_number(import, groups[0], 16, G_MAXUINT64);
	end->mention.lid = diag_import_number(import, groups[1], 10, G_MAXUINT16);
	end->mention.has_lid = TRUE;
	end->mention.description = end->description = g_strstrip(g_strdup(description ?: ""));
	end->mention.weak_id = end->key =
		g_strdup_printf("lid %u %s", end->mention.lid, end->description);
	if (strchr(port, '/'))
		end->label = g_strdup(port);
	else
		end->mention.port = diag_import_number(import, groups[2], 10, DIAG_MAX_PORT);
}

static gboolean read_row(DiagImport *import)
{
	const char *own = diag_import_capture(import, "own");
	LinkInfo *info = import->state;
	Row *row = g_new0(Row, 1);
	gboolean in_block = !own && info->description;

	row->number = import->number;
	row->block = in_block ? info->block : 0;
	row->linked = diag_import_capture(import, "far_port") != NULL;
	if (in_block)
		row->near.mention = info->heading;
	read_end(import, &row->near, (const char *[]){ "guid", "lid", "port" },
		 in_block ? info->description : own);
	if (row->linked)
		read_end(import, &row->far, (const char *[]){ "far_guid", "far_lid", "far_port" },
			 diag_import_capture(import, "description"));
	row->rate = parse_rate(diag_import_capture(import, "rate"));
	row->could_be = parse_rate(diag_import_capture(import, "remark") ?: "");
	info->awaits_row = FALSE;
	if (import->bad ||
	    !diag_field_legacy_parse(DIAG_FIELD_STATE, diag_import_capture(import, "state"),
				     &row->state) ||
	    !diag_field_legacy_parse(DIAG_FIELD_PHYS_STATE, diag_import_capture(import, "physical"),
				     &row->physical)) {
		free_row(row);
		return FALSE;
	}
	if (!info->rows)
		info->rows = g_ptr_array_new_with_free_func(free_row);
	g_ptr_array_add(info->rows, row);
	return TRUE;
}

/* What all the lines together show of a node. */
typedef struct {
	guint first_port;
	gboolean is_switch, split_mode;
} Hint;

static Hint *note_end(GHashTable *hints, const End *end)
{
	Hint *hint = g_hash_table_lookup(hints, end->key);
	gboolean switch_label = end->label && g_ascii_isdigit(*end->label);

	if (!hint) {
		hint = g_memdup2(&(Hint){ end->mention.port }, sizeof(Hint));
		g_hash_table_insert(hints, end->key, hint);
	}
	/* The ports of an adapter have a LID each. */
	hint->is_switch |=
		switch_label || end->mention.port > MAX_ADAPTER_PORT ||
		(end->mention.port != hint->first_port && diag_lid_is_assigned(end->mention.lid));
	hint->split_mode |= switch_label && diag_panel_is_half(end->label);
	return hint;
}

static DiagPort *add_end(DiagImport *import, GHashTable *hints, const End *end, DiagMention mention)
{
	const Hint *hint = g_hash_table_lookup(hints, end->key);
	const DiagNode *known = diag_import_lookup(import, &mention);
	DiagPort *port;

	if (!mention.type && !(known && known->type))
		mention.type = hint->is_switch ? DIAG_NODE_SWITCH :
			       mention.hearsay ? DIAG_NODE_UNKNOWN :
						 DIAG_NODE_CA;
	if (mention.type == DIAG_NODE_SWITCH && !mention.guid)
		mention.guid = mention.port_guid;
	/* An adapter's label is its place on the bus, and ends with the port. */
	if (end->label)
		mention.port = g_ascii_isdigit(*end->label) ?
				       diag_panel_port(end->label, hint->split_mode) :
				       diag_panel_port(strrchr(end->label, '/') + 1, FALSE);
	if (!mention.port) {
		diag_import_gap(import, "cannot tell which port '%s' is", end->label ?: "0");
		return NULL;
	}
	port = diag_import_port(import, &mention);
	if (end->label)
		diag_port_set_panel(port, end->label);
	return port;
}

static void add_near(DiagImport *import, GHashTable *hints, Row *row, const Row *previous)
{
	DiagMention mention = row->near.mention;

	if (previous && previous->port &&
	    (row->block ? row->block == previous->block :
			  !mention.port_guid && !strcmp(row->near.key, previous->near.key)))
		mention.node = previous->port->node;
	row->port = add_end(import, hints, &row->near, mention);
	if (!row->port)
		return;
	diag_port_set(row->port, DIAG_FIELD_STATE, row->state);
	diag_port_set(row->port, DIAG_FIELD_PHYS_STATE, row->physical);
	diag_port_state_rate(row->port, row->rate);
	if (row->could_be.width || row->could_be.speed)
		diag_port_state_could_be(row->port, row->could_be);
	row->port->far_silent = !row->linked && diag_port_is_up(row->port);
}

static char *link_key(const End *from, const End *to)
{
	return g_strdup_printf("%s\n%u %s\n%s\n%u %s", from->key, from->mention.port,
			       from->label ?: "", to->key, to->mention.port, to->label ?: "");
}

/* The line that lists the same link from the other side is the surest way to the far end. */
static void add_link(DiagImport *import, GHashTable *hints, GHashTable *by_link, const Row *row)
{
	g_autofree char *key = link_key(&row->far, &row->near);
	const Row *back = g_hash_table_lookup(by_link, key);
	DiagMention mention = row->far.mention;
	DiagPort *far;

	mention.hearsay = TRUE;
	if (row->port->peer && back)
		far = row->port->peer;
	else
		far = back && !mention.port_guid ? back->port :
						   add_end(import, hints, &row->far, mention);
	if (far)
		diag_import_link(import, row->port, far);
}

static void leave(DiagImport *import)
{
	g_autoptr(GHashTable) by_link =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) hints = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	g_autoptr(GPtrArray) list = ((LinkInfo *)import->state)->rows ?: g_ptr_array_new();
	Row **rows = (Row **)list->pdata;

	end_block(import);
	for (guint i = 0; i < list->len; i++) {
		note_end(hints, &rows[i]->near)->is_switch |=
			rows[i]->near.mention.type == DIAG_NODE_SWITCH;
		if (rows[i]->linked)
			note_end(hints, &rows[i]->far);
	}
	for (guint i = 0; i < list->len; i++) {
		import->number = rows[i]->number;
		add_near(import, hints, rows[i], i ? rows[i - 1] : NULL);
		if (rows[i]->port && rows[i]->linked)
			g_hash_table_insert(by_link, link_key(&rows[i]->near, &rows[i]->far),
					    rows[i]);
	}
	for (guint i = 0; i < list->len; i++) {
		import->number = rows[i]->number;
		if (rows[i]->port && rows[i]->linked)
			add_link(import, hints, by_link, rows[i]);
	}
}

#define END(end) "(?<" end "lid>\\d+)\\s+(?<" end "port>[\\w/]+)\\s*"
#define EXTERNAL "\\[\\s*\\d*\\s*\\]\\s*"
#define GUID(name) "0x(?<" name ">" DIAG_RE_HEX ")\\b"

/* clang-format off */
static const DiagLineRule rules[] = {
	{ TRUE, "^(?:" GUID("guid") "\\s*(?:\"(?<own>" DIAG_RE_TEXT ")\")?\\s*)?" END("") EXTERNAL
		"==\\((?<rate>.{0,60}?)(?<state>[A-Za-z]+|\\?\\(\\d+\\))/\\s*(?<physical>[A-Za-z]+|\\?\\(\\d+\\))\\)"
		"\\s*(?:\\([\\w: ]+\\))?\\s*==>\\s*(?:" GUID("far_guid") "\\s*)?(?:" END("far_") ")?" EXTERNAL
		"\"(?<description>" DIAG_RE_TEXT ")\"\\s*(?:\\((?<remark>[^\"]{0,100})\\))?$", read_row },
	{ TRUE, "^Switch:?\\s*" GUID("guid") "\\s*(?<description>" DIAG_RE_TEXT "):$", read_heading },
	{ TRUE, "^(?<type>CA|Router|RT):\\s*(?<description>" DIAG_RE_TEXT "):$", read_heading },
	{ 0 },
};
/* clang-format on */

const DiagImporter diag_linkinfo_importer = {
	"iblinkinfo",
	rules,
	"==\\(|\\)==>|\\d\\[ *\\]|^Switch:\\s*0x[0-9a-f]+(?!\\w*\\s+ports )|^\\(?\\s*Could be \\d",
	sizeof(LinkInfo),
	leave,
};
