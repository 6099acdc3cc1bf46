/* Reads the lines of iblinkinfo, in blocks and with -l. They are held until all have been seen. */
#include <libdiag/import/linkinfo.h>
#include <libdiag/import/patterns.h>

typedef struct {
	GPtrArray *rows;
	DiagMention heading;
	char *description; /* from the heading; NULL outside a block */
	guint block;
	const DiagLinkRow *previous; /* in this block */
} LinkInfo;

/* The names of one end's groups in the pattern. */
typedef struct {
	const char *guid, *lid, *port, *name;
} Groups;

static const Groups near_groups = { "guid", "lid", "port", "name" };
static const Groups far_groups = { "far_guid", "far_lid", "far_port", "far_name" };

static void clear_end(DiagLinkEnd *end)
{
	g_free(end->description);
	g_free(end->key);
	g_free(end->label);
}

static void free_row(gpointer data)
{
	DiagLinkRow *row = data;

	clear_end(&row->near);
	clear_end(&row->far);
	g_free(row);
}

/* "CA: see below:" may be prose. If it is not, the far end's line shows what is missing. */
static void end_block(DiagImport *import)
{
	LinkInfo *info = import->state;

	if (info->description && !info->previous && info->heading.guid)
		diag_import_gap(import, "the record of %s lists no port", info->description);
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

static void read_rates(DiagImport *import, DiagLinkRow *row)
{
	row->rate = diag_rate_make(read_width(import, "width"), read_speed(import, "speed"));
	if (row->rate.speed == DIAG_SPEED_QDR)
		row->rate.could_also_be = 1U << DIAG_SPEED_FDR10;
	row->could_be =
		diag_rate_make(read_width(import, "best_width"), read_speed(import, "best_speed"));
	import->bad |= row->linked && row->state != DIAG_STATE_DOWN &&
		       !diag_import_capture(import, "width");
}

static void read_end(DiagImport *import, DiagLinkEnd *end, const Groups *groups)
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
static gboolean fits_block(const LinkInfo *info, const DiagLinkEnd *end)
{
	const DiagMention *own = &end->mention;
	const DiagMention *before = info->previous ? &info->previous->near.mention : NULL;

	if (info->heading.type == DIAG_NODE_SWITCH)
		return (!own->port_guid || own->port_guid == info->heading.guid) &&
		       (!before || !before->has_lid || !own->has_lid || own->lid == before->lid);
	return own->port_guid && (!before || end->label || own->port > before->port);
}

static void place_in_block(DiagImport *import, DiagLinkRow *row)
{
	LinkInfo *info = import->state;

	if (!fits_block(info, &row->near)) {
		diag_import_gap(import, "the heading before this line is missing");
		end_block(import);
		return;
	}
	row->block = info->block;
	row->near.description = g_strdup(info->description);
	row->near.mention.type = info->heading.type;
	row->near.mention.guid = info->heading.guid;
	info->previous = row;
}

static gboolean read_states(DiagImport *import, DiagLinkRow *row)
{
	return diag_field_legacy_parse(DIAG_FIELD_STATE, diag_import_capture(import, "state"),
				       &row->state) &&
	       diag_field_legacy_parse(DIAG_FIELD_PHYS_STATE,
				       diag_import_capture(import, "physical"), &row->physical);
}

static gboolean read_row(DiagImport *import)
{
	LinkInfo *info = import->state;
	DiagLinkRow *row = g_new0(DiagLinkRow, 1);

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
		diag_linkinfo_join(import, rows);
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

const DiagImporter diag_linkinfo_importer = {
	.name = "iblinkinfo",
	.rules = rules,
	.resembles = "==\\(\\s*(?:\\d+X|Down)|\\)==>|\\d\\[  ?\\]|^\\(?\\s*Could be \\d|"
		     "^Switch:\\s*0x[[:xdigit:]]{16}(?!\\s+ports )|^S?\\S{5,7}\\s?0x\\S{15,17} " DIAG_RE_TEXT ":$",
	.remnant = "^(?:0x[[:xdigit:]]*(?:\\s*\".*)?|\\d+)(?:\\s+\\d+){0,2}(?:\\[[ \\d]*\\]?[ =(]*)?$",
	.state_size = sizeof(LinkInfo),
	.leave = leave,
};
/* clang-format on */
