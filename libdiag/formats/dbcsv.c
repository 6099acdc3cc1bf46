/* Reads ibdiagnet2.db_csv: sections of CSV between START_ and END_ lines. */
#include <libdiag/formats/csv.h>
#include <libdiag/formats/dbcsv.h>

typedef struct Database Database;

typedef struct {
	const char *name;
	gboolean (*read)(DiagImport *import, Database *db, DiagRecord *records);
	gboolean required;
} Section;

struct Database {
	char *name; /* of the section that is open, or NULL */
	const Section *section;
	GPtrArray *columns, *cells;
	GArray *fields; /* for each column */
	guint seen;	/* a bit for each section */
	gboolean awaits_index;
	gint64 time;
	GPtrArray *ports; /* those with a row in PORTS */
};

static const char *cell(const Database *db, const char *column)
{
	for (guint i = 0; i < db->columns->len; i++)
		if (!g_ascii_strcasecmp(db->columns->pdata[i], column))
			return db->cells->pdata[i];
	return NULL;
}

static gboolean number(const Database *db, const char *column, guint64 max, guint64 *value)
{
	return cell(db, column) && diag_number_parse(cell(db, column), "", 0, max, value, NULL);
}

static DiagPort *port_in(DiagImport *import, const Database *db, const char *guid_column,
			 const char *port_column)
{
	DiagMention mention = { .hearsay = TRUE };
	guint64 port;

	if (!number(db, guid_column, G_MAXUINT64, &mention.guid) || !mention.guid ||
	    !number(db, port_column, DIAG_MAX_PORT, &port))
		return NULL;
	mention.port = port;
	return diag_import_port(import, &mention);
}

static DiagPort *port_of_row(DiagImport *import, const Database *db)
{
	return port_in(import, db, "NodeGUID", cell(db, "PortNum") ? "PortNum" : "PortNumber");
}

static DiagNode *node_of_row(DiagImport *import, const Database *db)
{
	DiagMention mention = { .hearsay = TRUE };

	return number(db, "NodeGUID", G_MAXUINT64, &mention.guid) && mention.guid ?
		       diag_import_node(import, &mention) :
		       NULL;
}

/* "2025-03-31 23:43:18 UTC +0000" */
static gboolean read_run(DiagImport *import, Database *db, G_GNUC_UNUSED DiagRecord *records)
{
	g_auto(GStrv) words = g_strsplit(cell(db, "Date") ?: "", " ", -1);
	g_autofree char *iso = g_strv_length(words) == 4 ?
				       g_strconcat(words[0], "T", words[1], words[3], NULL) :
				       NULL;
	g_autoptr(GDateTime) time = iso ? g_date_time_new_from_iso8601(iso, NULL) : NULL;

	if (time)
		import->fabric->time = db->time = g_date_time_to_unix(time) * G_USEC_PER_SEC;
	return TRUE;
}

static gboolean read_node(DiagImport *import, Database *db, DiagRecord *records)
{
	DiagMention mention = { .type = diag_record_get(records, DIAG_FIELD_NODE_TYPE),
				.guid = diag_record_get(records, DIAG_FIELD_NODE_GUID),
				.description = cell(db, "NodeDesc") };

	if (!mention.guid || !mention.type || mention.type > DIAG_NODE_ROUTER)
		return FALSE;
	diag_records_merge(&diag_import_node(import, &mention)->records, records);
	import->fabric->swept = TRUE;
	return TRUE;
}

static gboolean read_switch(DiagImport *import, Database *db, DiagRecord *records)
{
	DiagNode *node = node_of_row(import, db);

	if (node)
		diag_records_merge(&node->records, records);
	return node != NULL;
}

static gboolean read_firmware(DiagImport *import, Database *db, G_GNUC_UNUSED DiagRecord *records)
{
	DiagNode *node = node_of_row(import, db);
	guint64 major, minor, patch;

	if (node && g_strcmp0(cell(db, "FWInfo_PSID"), "N/A") != 0)
		diag_node_set_text(node, DIAG_TEXT_BOARD, cell(db, "FWInfo_PSID"));
	if (node && number(db, "FWInfo_Extended_Major", G_MAXUINT32, &major) && major &&
	    number(db, "FWInfo_Extended_Minor", G_MAXUINT32, &minor) &&
	    number(db, "FWInfo_Extended_SubMinor", G_MAXUINT32, &patch)) {
		g_autofree char *version =
			g_strdup_printf("%u.%u.%04u", (guint)major, (guint)minor, (guint)patch);

		diag_node_set_text(node, DIAG_TEXT_FIRMWARE, version);
	}
	return node != NULL;
}

static gboolean read_of_port(DiagImport *import, Database *db, DiagRecord *records)
{
	DiagPort *port = port_of_row(import, db);

	if (!port)
		return FALSE;
	diag_port_merge(port, records);
	if (diag_records_find(records, DIAG_ATTR_COUNTERS))
		port->counted_at = db->time;
	if (cell(db, "Label") && strchr(cell(db, "Label"), '/') &&
	    strcmp(cell(db, "Label"), "N/A") != 0)
		diag_port_set_panel(port, cell(db, "Label"));
	return TRUE;
}

static gboolean read_port(DiagImport *import, Database *db, DiagRecord *records)
{
	DiagPort *port = port_of_row(import, db);

	if (!port)
		return FALSE;
	/* A version that lists XDR as supported has said so if it is not active or enabled. */
	if (diag_record_has(records, DIAG_FIELD_SPEED_EXT2_SUPPORTED)) {
		diag_port_set(port, DIAG_FIELD_SPEED_EXT2_ACTIVE, 0);
		diag_port_set(port, DIAG_FIELD_SPEED_EXT2_ENABLED, 0);
	}
	diag_port_merge(port, records);
	if (!diag_port_is_external(port))
		number(db, "PortGuid", G_MAXUINT64, &port->guid);
	g_ptr_array_add(db->ports, port);
	return TRUE;
}

static gboolean read_link(DiagImport *import, Database *db, G_GNUC_UNUSED DiagRecord *records)
{
	DiagPort *near = port_in(import, db, "NodeGuid1", "PortNum1"),
		 *far = port_in(import, db, "NodeGuid2", "PortNum2");

	if (!near || !far || !near->number || !far->number)
		return FALSE;
	diag_import_link(import, near, far);
	if (near->peer == far)
		diag_import_link(import, far, near);
	for (DiagPort *end = near; end; end = end == near && far != near ? far : NULL)
		if (!diag_port_has(end, DIAG_FIELD_STATE) && db->ports->len)
			diag_port_store(end, diag_record_new_empty(DIAG_ATTR_PORT_INFO,
								   DIAG_RECORD_SILENT));
	return TRUE;
}

static gboolean read_error(DiagImport *import, Database *db, G_GNUC_UNUSED DiagRecord *records)
{
	diag_import_gap(import, "ibdiagnet reported a failure: %.300s",
			cell(db, "Summary") ?: db->name);
	return TRUE;
}

/* clang-format off */
static const Section sections[] = {
	{ "RUN_INFO",                    read_run },
	{ "NODES",                       read_node, TRUE },
	{ "PORTS",                       read_port, TRUE },
	{ "LINKS",                       read_link, TRUE },
	{ "SWITCHES",                    read_switch },
	{ "NODES_INFO",                  read_firmware },
	{ "EXTENDED_PORT_INFO",          read_of_port },
	{ "PORT_INFO_EXTENDED",          read_of_port },
	{ "FEC_MODE",                    read_of_port },
	{ "PORT_HIERARCHY_INFO",         read_of_port },
	{ "SM_INFO",                     read_of_port },
	{ "PM_INFO",                     read_of_port },
	{ "ERRORS_*DISCOVER*",           read_error },
	{ "ERRORS_*DUPLICATED*GUID*",    read_error },
};
/* clang-format on */

static void close_section(DiagImport *import, gboolean cut)
{
	Database *db = import->state;

	if (db->name && cut)
		diag_import_gap(import, "section %s is cut off", db->name);
	g_clear_pointer(&db->name, g_free);
	g_clear_pointer(&db->columns, g_ptr_array_unref);
	g_clear_pointer(&db->fields, g_array_unref);
	db->section = NULL;
}

static gboolean read_start(DiagImport *import)
{
	Database *db = import->state;

	close_section(import, TRUE);
	db->name = g_strdup(diag_import_capture(import, "name"));
	db->ports = db->ports ?: g_ptr_array_new();
	db->awaits_index &= strcmp(db->name, "INDEX_TABLE") != 0;
	for (guint i = 0; i < G_N_ELEMENTS(sections); i++) {
		if (g_pattern_match_simple(sections[i].name, db->name)) {
			db->section = &sections[i];
			db->seen |= 1U << i;
		}
	}
	return TRUE;
}

static gboolean read_promise(DiagImport *import)
{
	((Database *)import->state)->awaits_index = TRUE;
	return TRUE;
}

static void read_columns(Database *db, const char *line)
{
	db->columns = diag_csv_split(line, ',');
	db->fields = g_array_new(FALSE, FALSE, sizeof(DiagField));
	for (guint i = 0; i < db->columns->len; i++) {
		DiagField field = diag_dbcsv_field(db->name, db->columns->pdata[i]);

		g_array_append_val(db->fields, field);
	}
}

/* ibdiagnet does not escape the quotes in a description, which comes first. */
static GPtrArray *split_row(const Database *db, const char *line)
{
	const char *end = strrchr(line, '"');
	GPtrArray *cells = diag_csv_split(line, ',');

	if (cells->len == db->columns->len || db->section->read != read_node || *line != '"' ||
	    end == line)
		return cells;
	g_ptr_array_unref(cells);
	cells = diag_csv_split(end[1] ? end + 1 : ",", ',');
	g_free(cells->pdata[0]);
	cells->pdata[0] = g_strndup(line + 1, end - line - 1);
	return cells;
}

/* The message does not quote the row, which may hold a key. */
static void read_row(DiagImport *import, Database *db)
{
	g_autoptr(GPtrArray) cells = db->cells = split_row(db, import->line);
	gboolean ok = cells->len == db->columns->len ||
		      (cells->len > db->columns->len && db->section->read == read_error);
	DiagRecord *records = NULL;

	for (guint i = 0; ok && i < db->fields->len; i++)
		if (g_array_index(db->fields, DiagField, i) != DIAG_N_FIELDS)
			ok = diag_dbcsv_store(&records, g_array_index(db->fields, DiagField, i),
					      cells->pdata[i]);
	if (!ok || !db->section->read(import, db, records))
		diag_import_gap(import, "cannot read this row of section %s", db->name);
	diag_records_free(records);
}

static gboolean take(DiagImport *import)
{
	Database *db = import->state;

	if (!db->name || g_str_has_prefix(import->line, "START_"))
		return FALSE;
	if (g_str_has_prefix(import->line, "END_"))
		close_section(import, FALSE);
	else if (db->section && db->columns)
		read_row(import, db);
	else if (db->section)
		read_columns(db, import->line);
	return TRUE;
}

static void leave(DiagImport *import)
{
	Database *db = import->state;
	gboolean whole = !db->name;

	close_section(import, TRUE);
	for (guint i = 0; db->seen && i < G_N_ELEMENTS(sections); i++) {
		if (sections[i].required && !(db->seen & 1U << i)) {
			diag_import_gap(import, "section %s is missing", sections[i].name);
			whole = FALSE;
		}
	}
	if (whole && db->awaits_index)
		diag_import_gap(import,
				"the file ends before the index that its first lines promise");
	for (guint i = 0; whole && db->ports && i < db->ports->len; i++) {
		DiagPort *port = db->ports->pdata[i];

		port->far_silent = port->number && !port->peer && diag_port_is_up(port);
		if (port->node->unrecorded)
			diag_port_store(port, diag_record_new_empty(DIAG_ATTR_NODE_INFO,
								    DIAG_RECORD_SILENT));
	}
	g_clear_pointer(&db->ports, g_ptr_array_unref);
}

static const DiagLineRule rules[] = {
	{ TRUE, "^START_(?<name>[A-Z0-9_]{1,100}),*$", read_start },
	{ TRUE, "^#\\s*INDEX_TABLE offset:", read_promise },
	{ 0 },
};

const DiagImporter diag_dbcsv_importer = {
	"ibdiagnet2.db_csv", rules, "^END_(?:NODES|PORTS|LINKS)$", sizeof(Database), leave, take,
};
