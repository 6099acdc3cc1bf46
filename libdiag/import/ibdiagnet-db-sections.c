/* The sections of ibdiagnet2.db_csv that are read, and what a row of each adds to the model. */
#include <libdiag/fabric/counts.h>
#include <libdiag/import/ibdiagnet-db.h>

/* For a counter or an FEC mode that the device does not have. */
#define NO_COUNTER (G_MAXUINT64 - 1)
#define NO_FEC G_MAXUINT8

enum {
	MAX_REMARK = 400
};

typedef struct {
	const char *name;
	DiagField field;
} Column;

/* clang-format off */
#define COLUMN(name, id) { name, DIAG_FIELD_##id }

/* Columns that have the field's own name need no row. */
static const Column none[] = { { 0 } };

static const Column switches[] = {
	COLUMN("MCastFDBCap", MCAST_FDB_CAP), COLUMN("DefPort", DEFAULT_PORT), COLUMN("ENP0", ENHANCED_PORT0),
	COLUMN("MCastFDBTop", MCAST_FDB_TOP), { 0 },
};

static const Column ports[] = {
	COLUMN("GIDPrfx", GID_PREFIX),          COLUMN("MSMLID", SM_LID),
	COLUMN("CapMsk", CAP_MASK),             COLUMN("CapMsk2", CAP_MASK2),
	COLUMN("LinkWidthActv", WIDTH_ACTIVE),  COLUMN("LinkSpeedActv", SPEED_ACTIVE),
	COLUMN("LinkWidthSup", WIDTH_SUPPORTED), COLUMN("LinkSpeedSup", SPEED_SUPPORTED),
	COLUMN("LinkWidthEn", WIDTH_ENABLED),   COLUMN("LinkSpeedEn", SPEED_ENABLED),
	COLUMN("MKeyProtBits", M_KEY_PROTECT),  COLUMN("PortPhyState", PHYS_STATE),
	COLUMN("MSMSL", SM_SL),                 COLUMN("NMTU", NEIGHBOR_MTU),
	COLUMN("OpVLs", OPERATIONAL_VLS),       COLUMN("VLStallCnt", VL_STALL_COUNT),
	COLUMN("SubnTmo", SUBNET_TIMEOUT),      COLUMN("FECActv", FEC_ACTIVE),
	COLUMN("PartEnfInb", PARTITION_ENF_IN), COLUMN("PartEnfOutb", PARTITION_ENF_OUT),
	{ 0 },
};

static const Column fec[] = {
	COLUMN("FECActv", FEC_ACTIVE),
	COLUMN("FDRFECSup", FDR_FEC_SUPPORTED), COLUMN("FDRFECEn", FDR_FEC_ENABLED),
	COLUMN("EDRFECSup", EDR_FEC_SUPPORTED), COLUMN("EDRFECEn", EDR_FEC_ENABLED),
	COLUMN("HDRFECSup", HDR_FEC_SUPPORTED), COLUMN("HDRFECEn", HDR_FEC_ENABLED),
	COLUMN("NDRFECSup", NDR_FEC_SUPPORTED), COLUMN("NDRFECEn", NDR_FEC_ENABLED),
	{ 0 },
};

static const Column adaptive[] = { COLUMN("e", ADAPTIVE_ENABLED), COLUMN("by_sl_hbf_en", HASH_BY_SL), { 0 } };

static const Column old_counters[] = {
	COLUMN("link_down_counter", LINK_DOWNS), COLUMN("port_xmit_discard", XMIT_DISCARDS),
	COLUMN("excessive_buffer_errors", BUFFER_OVERRUNS), { 0 },
};

static const struct {
	const char *name;
	DiagAttr attr;
	const Column *columns;
} sections[] = {
	{ "NODES",              DIAG_ATTR_NODE_INFO,   none },
	{ "SWITCHES",           DIAG_ATTR_SWITCH_INFO, switches },
	{ "PORTS",              DIAG_ATTR_PORT_INFO,   ports },
	{ "EXTENDED_PORT_INFO", DIAG_ATTR_VENDOR_PORT, none },
	{ "PORT_INFO_EXTENDED", DIAG_ATTR_PORT_EXT,    none },
	{ "FEC_MODE",           DIAG_ATTR_PORT_EXT,    fec },
	{ "SM_INFO",            DIAG_ATTR_SM_INFO,     none },
	{ "AR_INFO",            DIAG_ATTR_ADAPTIVE,    adaptive },
};

/* One number holds all the speed fields, a byte for each family. */
static const guint speed_shifts[] = {
	[DIAG_SPEEDS_BASE] = 0, [DIAG_SPEEDS_EXT] = 8, [DIAG_SPEEDS_VENDOR] = 16, [DIAG_SPEEDS_EXT2] = 24,
};
/* clang-format on */

/* Older versions write "port_rcv_errors" for PortRcvErrors. */
static DiagField counter_field(const char *column)
{
	g_autoptr(GString) name = g_string_new(NULL);
	const DiagCounter *counter;
	gboolean wide;

	for (const Column *old = old_counters; old->name; old++)
		if (!strcmp(column, old->name))
			return old->field;
	for (; *column; column++)
		if (*column != '_')
			g_string_append_c(name, *column);
	wide = diag_text_remove_suffix(name, "Extended") || diag_text_remove_suffix(name, "Ext");
	counter = diag_counter_find(name->str);
	if (!counter)
		return DIAG_N_FIELDS;
	return wide || counter->narrow == DIAG_N_FIELDS ? counter->wide : counter->narrow;
}

static DiagField named_field(DiagAttr attr, const Column *columns, const char *column)
{
	for (; columns->name; columns++)
		if (!g_ascii_strcasecmp(column, columns->name))
			return columns->field;
	for (DiagField field = 0; field < DIAG_N_FIELDS; field++) {
		const DiagFieldInfo *info = diag_field_info(field);

		if (info->attr == attr && info->format != DIAG_FORMAT_KEY &&
		    (!g_ascii_strcasecmp(column, info->name) ||
		     !g_ascii_strcasecmp(column, info->label)))
			return field;
	}
	return DIAG_N_FIELDS;
}

DiagField diag_dbcsv_field(const char *section, const char *column)
{
	for (guint i = 0; i < G_N_ELEMENTS(sections); i++)
		if (!strcmp(section, sections[i].name))
			return named_field(sections[i].attr, sections[i].columns, column);
	return strcmp(section, "PM_INFO") != 0 && strcmp(section, "PM_DELTA") != 0 ?
		       DIAG_N_FIELDS :
		       counter_field(column);
}

/* The family's Active, Enabled or Supported field, whichever `base` is. */
static DiagField counterpart(DiagField base, DiagSpeedFamily family)
{
	const DiagSpeedFamilyRow *row = diag_speed_family_row(family);

	if (base == DIAG_FIELD_SPEED_ACTIVE)
		return row->active;
	return base == DIAG_FIELD_SPEED_ENABLED ? row->enabled : row->supported;
}

/* A version that does not know a family leaves its byte 0, which must not read as "none". */
static gboolean store_speeds(DiagRecord **records, DiagField base, guint64 packed)
{
	for (DiagSpeedFamily family = 0; family < DIAG_N_SPEED_FAMILIES; family++) {
		DiagField field = counterpart(base, family);
		guint value = packed >> speed_shifts[family] & G_MAXUINT8;

		if (value > diag_field_max(field))
			return FALSE;
		if (value || family == DIAG_SPEEDS_BASE || family == DIAG_SPEEDS_EXT)
			diag_records_set(records, field, value);
	}
	/* FDR10 shows in PortInfo as QDR. */
	if (base == DIAG_FIELD_SPEED_ACTIVE && (packed >> speed_shifts[DIAG_SPEEDS_VENDOR] & 1))
		diag_records_set(records, base, diag_speed_row(DIAG_SPEED_QDR)->code);
	return packed <= G_MAXUINT32;
}

gboolean diag_dbcsv_store(DiagRecord **records, DiagField field, const char *cell)
{
	const DiagFieldInfo *info = diag_field_info(field);
	gboolean packed = info->attr == DIAG_ATTR_PORT_INFO && info->format == DIAG_FORMAT_SPEEDS;
	guint64 value;

	if (!*cell || !strcmp(cell, "-1") || !strcmp(cell, "N/A") || !strcmp(cell, "NA") ||
	    !strcmp(cell, "ERR"))
		return TRUE;
	if (!diag_number_parse(cell, "", 0, G_MAXUINT64, &value, NULL))
		return FALSE;
	if (packed)
		return store_speeds(records, field, value);
	if (value == NO_FEC && field == DIAG_FIELD_FEC_ACTIVE)
		return TRUE;
	if (value == NO_COUNTER && diag_attr_row(info->attr)->service == DIAG_SERVICE_PM)
		return TRUE;
	if (value <= diag_field_max(field))
		diag_records_set(records, field, value);
	return value <= diag_field_max(field);
}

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
	guint64 major, minor, patch, uptime;

	if (node && number(db, "HWInfo_UpTime", G_MAXUINT32, &uptime))
		diag_node_set(node, DIAG_FIELD_UPTIME, uptime);
	if (node && cell(db, "FWInfo_PSID") && strcmp(cell(db, "FWInfo_PSID"), "N/A") != 0)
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

/* Whole degrees, where the register has eighths. */
static gboolean read_temperature(DiagImport *import, Database *db,
				 G_GNUC_UNUSED DiagRecord *records)
{
	DiagNode *node = node_of_row(import, db);
	gint64 celsius;

	if (node && g_ascii_string_to_signed(cell(db, "CurrentTemperature") ?: "", 10, G_MININT8,
					     G_MAXUINT8, &celsius, NULL))
		diag_node_set(node, DIAG_FIELD_CHIP_HEAT, (guint16)(celsius * 8));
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

/* ibdiagnet reads the counters twice, and gives the differences under the counters' names. */
static gboolean read_rises(DiagImport *import, Database *db, DiagRecord *records)
{
	DiagPort *port = port_of_row(import, db);

	if (port)
		diag_port_set_rises(port, records);
	return port != NULL;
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

/* There is a row for each key that is set, and its bit 15 has a column of its own. */
static gboolean read_pkey(DiagImport *import, Database *db, G_GNUC_UNUSED DiagRecord *records)
{
	const DiagTableRow *row = diag_table_row(DIAG_TABLE_PKEYS);
	DiagPort *port = port_in(import, db, "NodeGUID", "LocalPortNum");
	guint64 block, index, pkey, full;
	DiagTable *table;
	guint offset;

	if (!port || !number(db, "BlockNum", row->max_blocks - 1, &block) ||
	    !number(db, "Index", G_MAXUINT16, &index) || !number(db, "PKey", G_MAXUINT16, &pkey) ||
	    !number(db, "Membership", 1, &full))
		return FALSE;
	offset = block * row->block_size + 2 * index % row->block_size;
	table = diag_port_table(port, DIAG_TABLE_PKEYS);
	if (!table || table->size < offset + 2)
		table = diag_port_size_table(port, DIAG_TABLE_PKEYS, offset + 2);
	diag_bits_set(table->data, 8 * offset, 16, full << 15 | (pkey & G_MAXINT16));
	memset(table->states, DIAG_RECORD_READ, table->n_blocks);
	return TRUE;
}

static gboolean read_error(DiagImport *import, Database *db, G_GNUC_UNUSED DiagRecord *records)
{
	diag_import_missing(import, DIAG_SCOPE_TOPOLOGY, "ibdiagnet reported a failure: %.300s",
			    cell(db, "Summary") ?: db->name);
	return TRUE;
}

/* A row that names no node of the file is kept all the same. */
static gboolean read_remark(DiagImport *import, Database *db, G_GNUC_UNUSED DiagRecord *records)
{
	DiagRemark remark = { .is_error = g_str_has_prefix(db->name, "ERRORS") };
	g_autofree char *text = g_strndup(cell(db, "Summary") ?: "", MAX_REMARK);
	guint64 guid = 0, port = 0;

	number(db, "NodeGUID", G_MAXUINT64, &guid);
	number(db, "PortNumber", DIAG_MAX_PORT, &port);
	remark.guid = guid;
	remark.port = port;
	remark.event = cell(db, "EventName") ?: db->name;
	remark.text = *text ? text : remark.event;
	diag_fabric_add_remark(import->fabric, remark);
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
	{ "GENERAL_INFO_SMP",            read_firmware },
	{ "TEMP_SENSING",                read_temperature },
	{ "EXTENDED_PORT_INFO",          read_of_port },
	{ "PORT_INFO_EXTENDED",          read_of_port },
	{ "FEC_MODE",                    read_of_port },
	{ "PORT_HIERARCHY_INFO",         read_of_port },
	{ "SM_INFO",                     read_of_port },
	{ "PKEY",                        read_pkey },
	{ "AR_INFO",                     read_switch },
	{ "PM_INFO",                     read_of_port },
	{ "PM_DELTA",                    read_rises },
	{ "ERRORS_*DISCOVER*",           read_error, .free_text = TRUE },
	{ "ERRORS_*DUPLICATED*GUID*",    read_error, .free_text = TRUE },
	{ "ERRORS_*",                    read_remark, .remarks = TRUE },
	{ "WARNINGS_*",                  read_remark, .remarks = TRUE },
	{ 0 },
};
/* clang-format on */
