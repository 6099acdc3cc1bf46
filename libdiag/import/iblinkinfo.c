/*
 * Reads iblinkinfo, in blocks and with -l. A block names a far end only by its LID and description,
 * and -l does not say what is a switch, so the lines are held until all have been seen.
 */
#include <libdiag/import/import.h>
#include <libdiag/import/patterns.h>

/* What all the lines together show of a node. */
typedef struct {
	guint first_port;
	gboolean is_switch, split_mode;
} Hint;

typedef struct {
	DiagMention mention;
	char *description; /* NULL where the block's heading was grepped away */
	char *label;	   /* ibdiagnet prints one in place of the port's number */
	char *key;	   /* its LID and description */
	const Hint *hint;
} End;

/* One line. */
typedef struct {
	End near, far;
	gboolean linked;
	guint number;
	guint block; /* counts the headings; 0 without one */
	guint64 state, physical;
	DiagRate rate, could_be;
	DiagPort *port; /* once it is in the model */
} Row;

typedef struct {
	DiagImport *import;
	GHashTable *names;   /* the descriptions of far ends, by LID */
	GHashTable *hints;   /* by an end's GUID, or else its key */
	GHashTable *by_link; /* the rows, by link_key() */
} Join;

static gboolean has_switch_label(const End *end)
{
	return end->label && g_ascii_isdigit(*end->label);
}

static Hint *hint_for(Join *join, const End *end)
{
	guint64 guid = end->mention.port_guid;
	g_autofree char *key = guid ? g_strdup_printf(DIAG_GUID_FORMAT, guid) : g_strdup(end->key);
	Hint *hint = g_hash_table_lookup(join->hints, key);

	if (!hint) {
		hint = g_memdup2(&(Hint){ end->mention.port }, sizeof(*hint));
		g_hash_table_insert(join->hints, g_steal_pointer(&key), hint);
	}
	return hint;
}

static void note_end(Join *join, End *end)
{
	DiagMention *mention = &end->mention;
	Hint *hint;

	mention->description = end->description;
	if (!end->description)
		mention->description =
			g_hash_table_lookup(join->names, GUINT_TO_POINTER(mention->lid));
	mention->weak_id = end->key =
		g_strdup_printf("lid %u %s", mention->lid, mention->description ?: "");
	end->hint = hint = hint_for(join, end);
	/* The ports of an adapter have a GUID and a LID each. */
	hint->is_switch |= mention->type == DIAG_NODE_SWITCH || has_switch_label(end) ||
			   mention->port > DIAG_MAX_ADAPTER_PORT ||
			   (mention->port != hint->first_port &&
			    (mention->port_guid || diag_lid_is_assigned(mention->lid)));
	hint->split_mode |= has_switch_label(end) && diag_panel_is_half(end->label);
}

static void note_far_end(Join *join, Row *row)
{
	if (!row->linked)
		return;
	note_end(join, &row->far);
	if (diag_lid_is_assigned(row->far.mention.lid))
		g_hash_table_insert(join->names, GUINT_TO_POINTER(row->far.mention.lid),
				    row->far.description);
}

/* Without its heading, a switch's line is still the kind that has no GUID. */
static void note_near_end(Join *join, Row *row)
{
	if (!row->near.description && !row->near.mention.port_guid)
		row->near.mention.type = DIAG_NODE_SWITCH;
	note_end(join, &row->near);
}

/* An adapter's label is its place on the bus, and ends with the port. */
static guint port_number(const End *end)
{
	if (has_switch_label(end))
		return diag_panel_port(end->label, end->hint->split_mode);
	if (end->label)
		return diag_panel_port(strrchr(end->label, '/') + 1, FALSE);
	return end->mention.port;
}

static DiagNodeType guess_type(Join *join, const DiagMention *mention, const Hint *hint)
{
	const DiagNode *known = diag_import_lookup(join->import, mention);

	if (mention->type || (known && known->type))
		return mention->type;
	if (hint->is_switch)
		return DIAG_NODE_SWITCH;
	return mention->hearsay ? DIAG_NODE_UNKNOWN : DIAG_NODE_CA;
}

static DiagPort *add_end(Join *join, const End *end, DiagMention mention)
{
	DiagPort *port;

	mention.type = guess_type(join, &mention, end->hint);
	if (mention.type == DIAG_NODE_SWITCH && !mention.guid)
		mention.guid = mention.port_guid;
	mention.port = port_number(end);
	if (!mention.port) {
		diag_import_missing(join->import, DIAG_SCOPE_TOPOLOGY,
				    "cannot tell which port '%s' is", end->label ?: "0");
		return NULL;
	}
	port = diag_import_port(join->import, &mention);
	if (end->label)
		diag_port_set_panel(port, end->label);
	return port;
}

static gboolean same_node(const Row *row, const Row *previous)
{
	if (!previous || !previous->port || row->block != previous->block)
		return FALSE;
	return row->block ||
	       (!row->near.mention.port_guid && !strcmp(row->near.key, previous->near.key));
}

static char *link_key(const End *from, const End *to)
{
	return g_strdup_printf("%s\n%u %s\n%s\n%u %s", from->key, from->mention.port,
			       from->label ?: "", to->key, to->mention.port, to->label ?: "");
}

static void add_port(Join *join, Row *row, const Row *previous)
{
	DiagMention mention = row->near.mention;
	DiagPort *port;

	if (same_node(row, previous))
		mention.node = previous->port->node;
	port = row->port = add_end(join, &row->near, mention);
	if (!port)
		return;
	diag_port_set(port, DIAG_FIELD_STATE, row->state);
	diag_port_set(port, DIAG_FIELD_PHYS_STATE, row->physical);
	diag_import_state_rate(join->import, port, row->rate);
	g_clear_pointer(&port->could_be, g_free);
	if (row->could_be.width || row->could_be.speed)
		diag_port_set_could_be(port, row->could_be);
	port->far_silent = !row->linked && diag_port_is_up(port);
	if (row->linked)
		g_hash_table_insert(join->by_link, link_key(&row->near, &row->far), row);
}

/* The line that lists the same link from the other side is the surest way to the far end. */
static DiagPort *far_port(Join *join, const Row *row)
{
	g_autofree char *key = link_key(&row->far, &row->near);
	const Row *back = g_hash_table_lookup(join->by_link, key);
	DiagMention mention = row->far.mention;

	if (back && !mention.port_guid)
		return back->port;
	mention.hearsay = TRUE;
	return add_end(join, &row->far, mention);
}

static void add_link(Join *join, const Row *row)
{
	DiagPort *far = row->port && row->linked ? far_port(join, row) : NULL;

	if (far)
		diag_import_link(join->import, row->port, far);
}

static void join_rows(DiagImport *import, GPtrArray *list)
{
	g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) hints =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_autoptr(GHashTable) by_link =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	Join join = { import, names, hints, by_link };
	Row **rows = (Row **)list->pdata;

	for (guint i = 0; i < list->len; i++)
		note_far_end(&join, rows[i]);
	for (guint i = 0; i < list->len; i++)
		note_near_end(&join, rows[i]);
	for (guint i = 0; i < list->len && diag_import_check_size(import); i++) {
		import->number = rows[i]->number;
		add_port(&join, rows[i], i ? rows[i - 1] : NULL);
	}
	for (guint i = 0; i < list->len && diag_import_check_size(import); i++) {
		import->number = rows[i]->number;
		add_link(&join, rows[i]);
	}
}

typedef struct {
	GPtrArray *rows;
	DiagMention heading;
	char *description; /* from the heading; NULL outside a block */
	guint block;
	const Row *previous; /* in this block */
} LinkInfo;

/* The names of one end's groups in the pattern. */
typedef struct {
	const char *guid, *lid, *port, *name;
} Groups;

static const Groups near_groups = { "guid", "lid", "port", "name" };
static const Groups far_groups = { "far_guid", "far_lid", "far_port", "far_name" };

static void clear_end(End *end)
{
	g_free(end->description);
	g_free(end->key);
	g_free(end->label);
}

static void free_row(gpointer data)
{
	Row *row = data;

	clear_end(&row->near);
	clear_end(&row->far);
	g_free(row);
}

/* "CA: see below:" may be prose. If it is not, the far end's line shows what is missing. */
static void end_block(DiagImport *import)
{
	LinkInfo *info = import->state;

	if (info->description && !info->previous && info->heading.guid)
		diag_import_missing(import, DIAG_SCOPE_TOPOLOGY, "the record of %s lists no port",
				    info->description);
	g_clear_pointer(&info->description, g_free);
	info->previous = NULL;
}

static gboolean read_heading(DiagImport *import)
{
	LinkInfo *info = import->state;

	end_block(import);
	info->description = g_strstrip(g_strdup(diag_import_capture(import, "name")));
	info->heading.type = diag_import_type(import, "type");
	info->heading.guid = diag_import_number(import, "guid", 16, G_MAXUINT64);
	info->block++;
	return TRUE;
}

static DiagWidth read_width(DiagImport *import, const char *group)
{
	const char *text = diag_import_capture(import, group);
	guint64 code = 0;

	import->bad |= text && !diag_field_legacy_parse(DIAG_FIELD_WIDTH_ACTIVE, text, &code);
	return diag_width_from_code(code);
}

/* A version that is older than an extended speed prints its code: "undefined (8)". */
static DiagSpeed read_speed(DiagImport *import, const char *group)
{
	const char *text = diag_import_capture(import, group);
	guint64 code = 0;

	if (!text)
		return DIAG_SPEED_UNKNOWN;
	if (strstr(text, "FDR10"))
		return DIAG_SPEED_FDR10;
	for (DiagSpeed speed = 1; speed < DIAG_N_SPEEDS; speed++)
		if (g_ascii_strtod(text, NULL) ==
			    g_ascii_strtod(diag_speed_row(speed)->label, NULL) &&
		    g_ascii_isdigit(*text) && speed != DIAG_SPEED_FDR10)
			return speed;
	import->bad |= !diag_field_legacy_parse(DIAG_FIELD_SPEED_EXT_ACTIVE, text, &code);
	return diag_speed_from_code(DIAG_SPEEDS_EXT, code);
}

static void read_rates(DiagImport *import, Row *row)
{
	row->rate = diag_rate_make(read_width(import, "width"), read_speed(import, "speed"));
	if (row->rate.speed == DIAG_SPEED_QDR)
		row->rate.could_also_be = 1U << DIAG_SPEED_FDR10;
	row->could_be =
		diag_rate_make(read_width(import, "best_width"), read_speed(import, "best_speed"));
	import->bad |= row->linked && row->state != DIAG_STATE_DOWN &&
		       !diag_import_capture(import, "width");
}

static void read_end(DiagImport *import, End *end, const Groups *groups)
{
	const char *port = diag_import_capture(import, groups->port);
	char *name = diag_import_capture(import, groups->name);

	end->mention.port_guid = diag_import_number(import, groups->guid, 16, G_MAXUINT64);
	end->mention.lid = diag_import_number(import, groups->lid, 10, G_MAXUINT16);
	end->mention.has_lid = diag_import_capture(import, groups->lid) != NULL;
	end->description = name ? g_strdup(g_strstrip(name)) : NULL;
	if (strchr(port, '/'))
		end->label = g_strdup(port);
	else
		end->mention.port = diag_import_number(import, groups->port, 10, DIAG_MAX_PORT);
}

/* An adapter's lines have a GUID, and a switch's one LID. Both come in the order of the ports. */
static gboolean fits_block(const LinkInfo *info, const End *end)
{
	const DiagMention *own = &end->mention;
	const DiagMention *before = info->previous ? &info->previous->near.mention : NULL;

	if (info->heading.type == DIAG_NODE_SWITCH)
		return (!own->port_guid || own->port_guid == info->heading.guid) &&
		       (!before || !before->has_lid || !own->has_lid || own->lid == before->lid);
	return own->port_guid && (!before || end->label || own->port > before->port);
}

static void place_in_block(DiagImport *import, Row *row)
{
	LinkInfo *info = import->state;

	if (!fits_block(info, &row->near)) {
		diag_import_missing(import, DIAG_SCOPE_TOPOLOGY,
				    "the heading before this line is missing");
		end_block(import);
		return;
	}
	row->block = info->block;
	row->near.description = g_strdup(info->description);
	row->near.mention.type = info->heading.type;
	row->near.mention.guid = info->heading.guid;
	info->previous = row;
}

static gboolean read_states(DiagImport *import, Row *row)
{
	return diag_field_legacy_parse(DIAG_FIELD_STATE, diag_import_capture(import, "state"),
				       &row->state) &&
	       diag_field_legacy_parse(DIAG_FIELD_PHYS_STATE,
				       diag_import_capture(import, "physical"), &row->physical);
}

static gboolean read_row(DiagImport *import)
{
	LinkInfo *info = import->state;
	Row *row = g_new0(Row, 1);

	row->number = import->number;
	row->linked = diag_import_capture(import, "far_port") != NULL;
	read_end(import, &row->near, &near_groups);
	if (row->linked)
		read_end(import, &row->far, &far_groups);
	if (import->bad || !read_states(import, row)) {
		free_row(row);
		return FALSE;
	}
	read_rates(import, row);
	if (info->description && !row->near.description)
		place_in_block(import, row);
	if (!info->rows)
		info->rows = g_ptr_array_new_with_free_func(free_row);
	g_ptr_array_add(info->rows, row);
	return TRUE;
}

static void leave(DiagImport *import)
{
	g_autoptr(GPtrArray) rows = ((LinkInfo *)import->state)->rows;

	end_block(import);
	if (rows)
		join_rows(import, rows);
}

/* clang-format off */
#define GUID(group) "0x(?<" group ">" DIAG_RE_HEX ")\\b"
#define NAME(group) "\"(?<" group ">" DIAG_RE_TEXT ")\""
#define EXTERNAL "\\[[ \\d]{0,9}\\]\\s*"
#define UNDEFINED "undefined \\(\\d+\\)"
#define STATE(group) "(?<" group ">[A-Za-z]+|\\?\\(\\d+\\))"
#define FIGURE "[\\d.]+\\s*Gbps"

/* The Perl script that came first leaves out the LID of a port that is down. */
#define NEAR \
	"(?:" GUID("guid") "\\s*(?:" NAME("name") "\\s*)?)?(?:(?<lid>\\d+)\\s+)?(?<port>[\\w/]+)\\s*" EXTERNAL

/* -p adds the second pair of brackets. */
#define LINK \
	"==\\(\\s*(?:(?<width>\\d+X|" UNDEFINED ")\\s*" \
	"(?<speed>" FIGURE "(?:\\s*\\(FDR10\\))?|" UNDEFINED "|[\\w ]{0,12}[Ss]peed)\\s*)?" \
	STATE("state") "\\s*/\\s*" STATE("physical") "\\s*\\)\\s*(?:\\([\\w: ]{1,60}\\)\\s*)?==>\\s*"

#define COULD_BE \
	"\\(\\s*(?:Could be (?<best_width>\\d+X)\\s*)?(?:Could be " UNDEFINED "\\s*){0,2}" \
	"(?:Could be (?<best_speed>" FIGURE "|FDR10)(?: \\([\\w ]{1,80}\\))?\\s*)?\\)"

#define FAR \
	"(?:" GUID("far_guid") "\\s*)?(?:(?<far_lid>\\d+)\\s+(?<far_port>[\\w/]+)\\s*)?" EXTERNAL \
	NAME("far_name") "\\s*" COULD_BE

static const DiagLineRule rules[] = {
	{ TRUE, "^" NEAR LINK "(?:" FAR "|\"Port not available\")" DIAG_RE_END, read_row },
	{ TRUE, "^(?<type>Switch):?\\s*" GUID("guid") "\\s*(?<name>" DIAG_RE_TEXT "):$", read_heading },
	{ TRUE, "^(?<type>CA|Router|RT):\\s*(?<name>" DIAG_RE_TEXT "):$", read_heading },
	{ 0 },
};

const DiagImporter diag_iblinkinfo_importer = {
	.name = "iblinkinfo",
	.rank = DIAG_TELLS_LINKS_AND_STATES,
	.rules = rules,
	.resembles = "==\\(\\s*(?:\\d+X|Down)|\\)==>|\\d\\[  ?\\]|^\\(?\\s*Could be \\d|"
		     "^Switch:\\s*0x[[:xdigit:]]{16}(?!\\s+ports )",
	.state_size = sizeof(LinkInfo),
	.leave = leave,
};
/* clang-format on */
