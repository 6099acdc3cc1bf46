/* Reads ibdiagnet2.db_csv: sections of CSV between START_ and END_ lines. */
#include <libdiag/base/csv.h>
#include <libdiag/import/ibdiagnet-db.h>

enum {
	MAX_COLUMNS = 1000
};

/* The required sections hold the nodes and links, and those of free text what went unseen. */
static DiagScope scope_of(const DiagSection *section)
{
	return section && (section->required || section->free_text) ? DIAG_SCOPE_TOPOLOGY :
								      DIAG_SCOPE_ATTRIBUTE;
}

static void close_section(DiagImport *import, gboolean cut)
{
	DiagDatabase *db = import->state;

	if (db->name && cut)
		diag_import_missing(import, scope_of(db->section), "section %s is cut off",
				    db->name);
	g_clear_pointer(&db->name, g_free);
	g_clear_pointer(&db->columns, g_ptr_array_unref);
	g_clear_pointer(&db->fields, g_array_unref);
	db->section = NULL;
}

static gboolean read_start(DiagImport *import)
{
	DiagDatabase *db = import->state;

	close_section(import, TRUE);
	db->name = g_strdup(diag_import_capture(import, "name"));
	db->ports = db->ports ?: g_ptr_array_new();
	db->awaits_index &= strcmp(db->name, "INDEX_TABLE") != 0;
	for (guint i = 0; diag_dbcsv_sections[i].name; i++) {
		if (g_pattern_match_simple(diag_dbcsv_sections[i].name, db->name)) {
			db->section = &diag_dbcsv_sections[i];
			db->seen |= 1U << i;
			break;
		}
	}
	return TRUE;
}

static gboolean read_promise(DiagImport *import)
{
	((DiagDatabase *)import->state)->awaits_index = TRUE;
	return TRUE;
}

static void read_columns(DiagImport *import, DiagDatabase *db)
{
	db->columns = diag_csv_split(import->line, ',');
	if (db->columns->len > MAX_COLUMNS) {
		diag_fail(&import->fatal, DIAG_ERROR_FORMAT, "more columns than the limit of %d",
			  MAX_COLUMNS);
		return;
	}
	db->fields = g_array_new(FALSE, FALSE, sizeof(DiagField));
	for (guint i = 0; i < db->columns->len; i++) {
		DiagField field = diag_dbcsv_field(db->name, db->columns->pdata[i]);

		g_array_append_val(db->fields, field);
	}
}

/* ibdiagnet does not escape the quotes in a description, which comes first. */
static GPtrArray *split_row(const DiagDatabase *db, const char *line)
{
	const char *end = strrchr(line, '"');
	GPtrArray *cells = diag_csv_split(line, ',');

	if (cells->len == db->columns->len || !db->section->quoted_first || *line != '"' ||
	    end == line)
		return cells;
	g_ptr_array_unref(cells);
	cells = diag_csv_split(end[1] ? end + 1 : ",", ',');
	g_free(cells->pdata[0]);
	cells->pdata[0] = g_strndup(line + 1, end - line - 1);
	return cells;
}

/* The message does not quote the row, which may hold a key. */
static void read_row(DiagImport *import, DiagDatabase *db)
{
	g_autoptr(GPtrArray) cells = db->cells = split_row(db, import->line);
	gboolean ok =
		cells->len == db->columns->len ||
		(cells->len > db->columns->len && (db->section->free_text || db->section->remarks));
	DiagRecord *records = NULL;

	for (guint i = 0; ok && i < db->fields->len; i++)
		if (g_array_index(db->fields, DiagField, i) != DIAG_N_FIELDS)
			ok = diag_dbcsv_store(&records, g_array_index(db->fields, DiagField, i),
					      cells->pdata[i]);
	if (!ok || !db->section->read(import, db, records))
		diag_import_missing(import, scope_of(db->section),
				    "cannot read this row of section %s", db->name);
	diag_records_free(records);
}

static gboolean take(DiagImport *import)
{
	DiagDatabase *db = import->state;

	if (!db->name || g_str_has_prefix(import->line, "START_"))
		return FALSE;
	if (g_str_has_prefix(import->line, "END_"))
		close_section(import, !g_str_has_prefix(import->line + strlen("END_"), db->name));
	else if (db->section && db->columns)
		read_row(import, db);
	else if (db->section)
		read_columns(import, db);
	return TRUE;
}

/* An end with no start: the rows before it have been passed over. */
static gboolean read_stray_end(G_GNUC_UNUSED DiagImport *import)
{
	return FALSE;
}

static gboolean check_sections(DiagImport *import, const DiagDatabase *db)
{
	gboolean whole = TRUE;

	for (guint i = 0; db->seen && diag_dbcsv_sections[i].name; i++) {
		if (diag_dbcsv_sections[i].required && !(db->seen & 1U << i)) {
			diag_import_missing(import, DIAG_SCOPE_TOPOLOGY, "section %s is missing",
					    diag_dbcsv_sections[i].name);
			whole = FALSE;
		}
	}
	return whole;
}

/* What gave ibdiagnet no answer has no row. */
static void mark_silence(DiagPort *port)
{
	port->far_silent = port->number && !port->peer && diag_port_is_up(port);
	if (port->peer && !diag_port_has(port, DIAG_FIELD_STATE))
		diag_port_store(port,
				diag_record_new_empty(DIAG_ATTR_PORT_INFO, DIAG_RECORD_SILENT));
	if (port->node->unrecorded)
		diag_port_store(port,
				diag_record_new_empty(DIAG_ATTR_NODE_INFO, DIAG_RECORD_SILENT));
}

static void leave(DiagImport *import)
{
	DiagDatabase *db = import->state;
	g_autoptr(GPtrArray) ports = db->ports;
	gboolean cut = db->name && scope_of(db->section) == DIAG_SCOPE_TOPOLOGY;
	gboolean ends_in_section = db->name != NULL;

	close_section(import, TRUE);
	if (!check_sections(import, db) || cut)
		return;
	if (db->awaits_index && !ends_in_section)
		diag_import_missing(import, DIAG_SCOPE_ATTRIBUTE,
				    "the file ends before the index that its first lines promise");
	for (guint i = 0; ports && i < ports->len; i++)
		mark_silence(ports->pdata[i]);
}

static const DiagLineRule rules[] = {
	{ TRUE, "^START_(?<name>\\w{1,100}),*$", read_start },
	{ TRUE, "^#\\s*INDEX_TABLE offset:", read_promise },
	{ FALSE, "^END_\\w{1,100},*$", read_stray_end },
	{ 0 },
};

const DiagImporter diag_ibdiagnet_db_importer = {
	.name = "ibdiagnet2.db_csv",
	.rank = DIAG_TELLS_ATTRIBUTES,
	.rules = rules,
	.resembles = "^END_(?:NODES|PORTS|LINKS)$",
	.state_size = sizeof(DiagDatabase),
	.leave = leave,
	.take = take,
};
