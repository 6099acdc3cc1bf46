/* The sections of ibdiagnet2.db_csv that are read, and what a row of each adds to the model. */
#include <libdiag/import/ibdiagnet-db.h>

typedef DiagDatabase Database;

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

	if (!number(db, "NodeGUID", G_MAXUINT64, &mention.guid) || !mention.guid)
		return NULL;
	return diag_import_node(import, &mention);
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

/* Every version has these, so the names are damaged if one is missing. */
static gboolean has_link_columns(const Database *db)
{
	static const char *const columns[] = { "PortState",    "PortPhyState", "LinkWidthActv",
					       "LinkWidthSup", "LinkWidthEn",  "LinkSpeedActv",
					       "LinkSpeedSup", "LinkSpeedEn" };

	for (guint i = 0; i < G_N_ELEMENTS(columns); i++)
		if (!cell(db, columns[i]))
			return FALSE;
	return TRUE;
}

static gboolean read_port(DiagImport *import, Database *db, DiagRecord *records)
{
	DiagPort *port = port_of_row(import, db);

	if (!port || !has_link_columns(db))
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
	g_ptr_array_add(db->ports, near);
	g_ptr_array_add(db->ports, far);
	return TRUE;
}

static gboolean read_error(DiagImport *import, Database *db, G_GNUC_UNUSED DiagRecord *records)
{
	diag_import_gap(import, "ibdiagnet reported a failure: %.300s",
			cell(db, "Summary") ?: db->name);
	return TRUE;
}

/* clang-format off */
const DiagSection diag_dbcsv_sections[] = {
	{ "RUN_INFO",                    read_run },
	{ "NODES",                       read_node,  .required = TRUE, .quoted_first = TRUE },
	{ "PORTS",                       read_port,  .required = TRUE },
	{ "LINKS",                       read_link,  .required = TRUE },
	{ "SWITCHES",                    read_switch },
	{ "NODES_INFO",                  read_firmware },
	{ "EXTENDED_PORT_INFO",          read_of_port },
	{ "PORT_INFO_EXTENDED",          read_of_port },
	{ "FEC_MODE",                    read_of_port },
	{ "PORT_HIERARCHY_INFO",         read_of_port },
	{ "SM_INFO",                     read_of_port },
	{ "PM_INFO",                     read_of_port },
	{ "ERRORS_*DISCOVER*",           read_error, .free_text = TRUE },
	{ "ERRORS_*DUPLICATED*GUID*",    read_error, .free_text = TRUE },
	{ 0 },
};
/* clang-format on */
