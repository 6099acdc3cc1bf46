/* mlxlink's keys and values, written back into the registers that it read them from. */
#include <math.h>

#include <libdiag/import/mlxlink.h>
#include <libdiag/wire/register.h>

typedef DiagMlxlinkPort Port;

/* A finite number at the start of the text, which then moves past it. */
static gboolean take_real(const char **text, double *value)
{
	char *end;

	*value = g_ascii_strtod(*text, &end);
	if (end == *text || !isfinite(*value))
		return FALSE;
	*text = end;
	return TRUE;
}

static gboolean is_real(const char *text, double *value)
{
	return take_real(&text, value) && !*text;
}

static gboolean read_count(Port *port, guint field, const char *value)
{
	guint64 count;

	if (!g_ascii_string_to_unsigned(value, 10, 0, diag_field_max(field), &count, NULL))
		return FALSE;
	diag_records_set(&port->records, field, count);
	return TRUE;
}

/* The last lane takes the errors of any lanes after it, so that the sum is right. */
static gboolean read_lane_errors(Port *port, guint first, const char *value)
{
	g_auto(GStrv) lanes = g_strsplit(value, ",", -1);

	for (guint i = 0; lanes[i]; i++) {
		DiagField field = first + MIN(i, DIAG_MAX_LANES - 1);
		guint64 before = diag_record_get(
			diag_records_find(port->records, DIAG_ATTR_BIT_ERRORS), field);
		guint64 count;

		if (!g_ascii_string_to_unsigned(g_strstrip(lanes[i]), 10, 0, G_MAXUINT64, &count,
						NULL))
			return FALSE;
		diag_records_set(&port->records, field, before + count);
	}
	return TRUE;
}

static gboolean read_minutes(Port *port, guint field, const char *value)
{
	double minutes;

	if (!is_real(value, &minutes) || minutes < 0 || minutes > G_MAXUINT32)
		return FALSE;
	diag_records_set(&port->records, field, llround(minutes * 60000));
	return TRUE;
}

/* "2E-10". No errors are "15E-255". No link works at 1e-2, so such a value was cut short. */
static gboolean read_ber(Port *port, guint exponent_field, const char *value)
{
	double ber, exponent;

	if (!is_real(value, &ber) || ber < 0 || ber >= 1e-2)
		return FALSE;
	exponent = ber < 1e-24 ? G_MAXUINT8 : -floor(log10(ber));
	diag_records_set(&port->records, exponent_field, (guint)exponent);
	diag_records_set(&port->records, exponent_field + 1,
			 exponent < G_MAXUINT8 ? lround(ber * pow(10, exponent)) : 15);
	return TRUE;
}

/* "0,0,0,-9.031 [-6.003..4]" */
static gboolean read_gauge(Port *port, guint kind, const char *value)
{
	g_auto(GStrv) parts = g_regex_split_simple("\\s*\\[|\\.\\.|\\]", value, G_REGEX_RAW, 0);
	DiagGauge gauge = { .low = NAN, .high = NAN };
	const char *rest = parts[0];
	double lane;

	while (take_real(&rest, &lane)) {
		if (gauge.count < DIAG_MAX_LANES)
			gauge.values[gauge.count++] = lane;
		rest += *rest == ',';
	}
	if (*rest ||
	    (parts[1] && !(g_str_has_suffix(value, "]") && parts[2] &&
			   is_real(parts[1], &gauge.low) && is_real(parts[2], &gauge.high))))
		return FALSE;
	port->module.gauges[kind] = gauge;
	return TRUE;
}

static gboolean read_millivolts(Port *port, guint kind, const char *value)
{
	DiagGauge *gauge = &port->module.gauges[kind];

	if (!read_gauge(port, kind, value))
		return FALSE;
	*gauge = (DiagGauge){
		gauge->count, { gauge->values[0] / 1000 }, gauge->low / 1000, gauge->high / 1000
	};
	return TRUE;
}

static gboolean read_identity(Port *port, guint which, const char *value)
{
	char *texts[] = { port->module.vendor, port->module.part, port->module.serial };

	g_strlcpy(texts[which], value, DIAG_MODULE_TEXT_SIZE);
	return TRUE;
}

static gboolean read_kind(Port *port, G_GNUC_UNUSED guint unused, const char *value)
{
	if (strstr(value, "unplugged"))
		port->module.kind = DIAG_MODULE_UNPLUGGED;
	else if (g_str_has_prefix(value, "Active"))
		port->module.kind = DIAG_MODULE_ACTIVE;
	else if (g_str_has_prefix(value, "Optical"))
		port->module.kind = DIAG_MODULE_OPTICAL;
	else if (strstr(value, "opper"))
		port->module.kind = DIAG_MODULE_COPPER;
	return TRUE;
}

static gboolean read_length(Port *port, G_GNUC_UNUSED guint unused, const char *value)
{
	return is_real(value, &port->module.length_m);
}

/* mlxlink gives the state of the physical link: its "Active" needs no subnet manager. */
static gboolean read_state(Port *port, G_GNUC_UNUSED guint unused, const char *value)
{
	if (!strcmp(value, "Active") || strstr(value, "LinkUp")) {
		diag_records_set(&port->records, DIAG_FIELD_PHYS_STATE, DIAG_PHYS_LINK_UP);
		return TRUE;
	}
	if (g_str_has_prefix("Active", value))
		return FALSE;
	diag_records_set(&port->records, DIAG_FIELD_STATE, DIAG_STATE_DOWN);
	if (!strcmp(value, "Polling") || g_str_has_prefix(value, "Disable"))
		diag_records_set(&port->records, DIAG_FIELD_PHYS_STATE,
				 *value == 'P' ? DIAG_PHYS_POLLING : DIAG_PHYS_DISABLED);
	return TRUE;
}

/* "IB-NDR", or "400G" on Ethernet. */
static gboolean read_speed(Port *port, G_GNUC_UNUSED guint unused, const char *value)
{
	port->ethernet |= g_ascii_isdigit(*value);
	if (g_str_has_prefix(value, "IB-"))
		port->rate.speed = diag_speed_from_name(value + strlen("IB-"));
	return TRUE;
}

/* A port that is down has no speed, but its enabled ones tell the link layer. */
static gboolean read_enabled(Port *port, G_GNUC_UNUSED guint unused, const char *value)
{
	port->ethernet |= g_regex_match_simple("\\b\\d+G", value, G_REGEX_RAW, 0);
	return TRUE;
}

static gboolean read_width(Port *port, G_GNUC_UNUSED guint unused, const char *value)
{
	port->rate.width = diag_width_from_name(value);
	return TRUE;
}

static gboolean read_advice(Port *port, G_GNUC_UNUSED guint unused, const char *value)
{
	if (!diag_records_find(port->records, DIAG_ATTR_ADVICE))
		diag_records_put(&port->records,
				 diag_record_new_empty(DIAG_ATTR_ADVICE, DIAG_RECORD_READ));
	diag_record_set_string(diag_records_find(port->records, DIAG_ATTR_ADVICE),
			       DIAG_STRING_ADVICE, value);
	return TRUE;
}

static gboolean read_firmware(Port *port, G_GNUC_UNUSED guint unused, const char *value)
{
	g_strlcpy(port->firmware, value, sizeof(port->firmware));
	return TRUE;
}

static gboolean read_mstlink(Port *port, G_GNUC_UNUSED guint unused,
			     G_GNUC_UNUSED const char *value)
{
	port->from_mstlink = TRUE;
	return TRUE;
}

/* clang-format off */
static const struct {
	const char *key;
	gboolean (*read)(Port *port, guint which, const char *value);
	guint which;
	gboolean of_module;
} rows[] = {
	{ "State",                        read_state },
	{ "Speed",                        read_speed },
	{ "Width",                        read_width },
	{ "Enabled Link Speed",           read_enabled },
	{ "Enabled Link Speed (Ext.)",    read_enabled },
	{ "Status Opcode",                read_count,       DIAG_FIELD_ADVICE_CODE },
	{ "Recommendation",               read_advice },
	{ "Firmware Version",             read_firmware },
	{ "MSTFLINT Version",             read_mstlink },
	{ "Temperature [C]",              read_gauge,       DIAG_GAUGE_CELSIUS, TRUE },
	{ "Voltage [mV]",                 read_millivolts,  DIAG_GAUGE_VOLTS,   TRUE },
	{ "Bias Current [mA]",            read_gauge,       DIAG_GAUGE_BIAS_MA, TRUE },
	{ "Rx Power Current [dBm]",       read_gauge,       DIAG_GAUGE_RX_DBM,  TRUE },
	{ "Tx Power Current [dBm]",       read_gauge,       DIAG_GAUGE_TX_DBM,  TRUE },
	{ "Cable Type",                   read_kind,        0, TRUE },
	{ "Transfer Distance [m]",        read_length,      0, TRUE },
	{ "Vendor Name",                  read_identity,    0, TRUE },
	{ "Vendor Part Number",           read_identity,    1, TRUE },
	{ "Vendor Serial Number",         read_identity,    2, TRUE },
	{ "Time Since Last Clear [Min]",  read_minutes,     DIAG_FIELD_SINCE_CLEAR },
	{ "Symbol Errors",                read_count,       DIAG_FIELD_PHY_SYMBOL_ERRORS },
	{ "Symbol BER",                   read_ber,         DIAG_FIELD_SYMBOL_BER_EXPONENT },
	{ "Effective Physical Errors",    read_count,       DIAG_FIELD_EFFECTIVE_ERRORS },
	{ "Effective Physical BER",       read_ber,         DIAG_FIELD_EFFECTIVE_BER_EXPONENT },
	{ "Raw Physical Errors Per Lane", read_lane_errors, DIAG_FIELD_RAW_ERRORS_1 },
	{ "Raw Physical BER",             read_ber,         DIAG_FIELD_RAW_BER_EXPONENT },
	{ "Link Down Counter",            read_count,       DIAG_FIELD_PHY_LINK_DOWNS },
};
/* clang-format on */

G_STATIC_ASSERT(G_N_ELEMENTS(rows) < 32);
#define SEEN_A_BIN (1U << 31)

/* "Bin 3" and "[3]  177": the range of symbol errors, and the count. */
static gboolean read_bin(Port *port, const char *number, const char *value)
{
	const char *count = strchr(value, ']');
	guint64 bin;

	if (!count || !g_ascii_string_to_unsigned(number, 10, 0, G_MAXUINT8, &bin, NULL))
		return FALSE;
	port->seen |= SEEN_A_BIN;
	return bin >= DIAG_MAX_FEC_BINS ||
	       read_count(port, DIAG_FIELD_FEC_BIN_0 + bin, count + strspn(count, "], \t"));
}

gboolean diag_mlxlink_read_value(DiagImport *import, Port *port, const char *key, const char *value)
{
	guint row = 0;

	if (g_str_has_prefix(key, "Bin "))
		return read_bin(port, key + strlen("Bin "), value);
	while (row < G_N_ELEMENTS(rows) && strcmp(key, rows[row].key) != 0)
		row++;
	if (row == G_N_ELEMENTS(rows))
		return TRUE;
	if (port->seen >> row & 1)
		diag_mlxlink_finish(import, port);
	port->seen |= 1U << row;
	if (!*value || g_str_has_prefix(value, "N/A"))
		return TRUE;
	if (rows[row].of_module && !port->module.known) {
		port->module = diag_module_empty();
		port->module.known = TRUE;
	}
	return rows[row].read(port, rows[row].which, value);
}

void diag_mlxlink_read_heading(DiagImport *import, Port *port)
{
	const char *line = import->line;
	char *device, *label;

	import->line = import->heading;
	if (*import->heading &&
	    diag_import_matches(import,
				"(?J)\\bm(?:lx|st)link\\b.* (?:-d|--device)[ =]*(?:/dev/mst/)?"
				"(?<device>[\\w:.,-]+)(?:.* (?:-p|--port)[ =]*(?<label>[\\d/]+))?|"
				"^(?!.*\\bm(?:lx|st)link\\b.* -d).*?\\b(?<device>mlx5_\\d+)\\b")) {
		diag_mlxlink_finish(import, port);
		device = diag_import_capture(import, "device");
		label = diag_import_capture(import, "label");
		g_snprintf(port->device, sizeof(port->device), "%s%s%s", device,
			   label ? " port " : "", label ?: "");
		if (diag_import_matches(import, "^\\S*@(?<host>[\\w-]+)"))
			g_strlcpy(port->host, diag_import_capture(import, "host"),
				  sizeof(port->host));
	}
	*import->heading = '\0';
	import->line = line;
}

/* Only a histogram of a length that some FEC has is whole: one that is cut would look full. */
static void count_bins(Port *port)
{
	const DiagRecord *record = diag_records_find(port->records, DIAG_ATTR_HISTOGRAM);
	guint count = 0;

	while (count < DIAG_MAX_FEC_BINS && diag_record_has(record, DIAG_FIELD_FEC_BIN_0 + count))
		count++;
	if (count == DIAG_MAX_FEC_BINS || count == DIAG_MAX_FEC_BINS / 2)
		diag_records_set(&port->records, DIAG_FIELD_FEC_BIN_COUNT, count);
}

/* mstlink 4.31 and 4.33 have no lines for symbol errors, and print them as the effective ones. */
static void correct_mstlink(Port *port)
{
	DiagRecord *record = diag_records_find(port->records, DIAG_ATTR_BIT_ERRORS);

	if (!port->from_mstlink || diag_record_has(record, DIAG_FIELD_PHY_SYMBOL_ERRORS) ||
	    !diag_record_has(record, DIAG_FIELD_EFFECTIVE_ERRORS))
		return;
	diag_record_set(record, DIAG_FIELD_PHY_SYMBOL_ERRORS,
			diag_record_get(record, DIAG_FIELD_EFFECTIVE_ERRORS));
	diag_record_forget(record, DIAG_FIELD_EFFECTIVE_ERRORS);
}

/*
 * Nothing in the output says whose it is, so a device's name holds only within its file, and for
 * the host in the prompt. Where a second host has that device too, its name goes before it.
 */
static DiagPort *add_port(DiagImport *import, const Port *read)
{
	g_autofree char *device =
		*read->device ? g_strdup(read->device) :
				g_strdup_printf("mlxlink-%u", import->fabric->nodes->len + 1);
	g_autofree char *of_file = g_strjoin(" ", "mlxlink", import->lines->name, device, NULL);
	g_autofree char *of_host = g_strjoin(" ", of_file, read->host, NULL);
	g_autofree char *with_host = g_strjoin(" ", read->host, device, NULL);
	gboolean is_taken = diag_import_lookup(import, &(DiagMention){ .id = of_file }) != NULL;
	DiagMention mention = { .id = *read->host ? of_host : of_file,
				.weak_id = of_file,
				.port = 1 };
	DiagPort *port = diag_import_port(import, &mention);

	if (!port->node->texts[DIAG_TEXT_DEVICE])
		diag_node_set_text(port->node, DIAG_TEXT_DEVICE, is_taken ? with_host : device);
	port->unnumbered = TRUE;
	return port;
}

static void store(DiagImport *import, Port *read)
{
	DiagPort *port = add_port(import, read);

	count_bins(read);
	correct_mstlink(read);
	diag_port_merge(port, read->records);
	if (read->module.known)
		diag_port_set_module(port, &read->module);
	if (read->ethernet)
		port->link_layer = DIAG_LAYER_ETHERNET;
	if (read->rate.speed)
		diag_port_set_rate_in_words(port,
					    diag_rate_make(read->rate.width, read->rate.speed));
	if (*read->firmware)
		diag_node_set_text(port->node, DIAG_TEXT_FIRMWARE, read->firmware);
}

void diag_mlxlink_finish(DiagImport *import, Port *port)
{
	if (!port->seen)
		return;
	if (port->records || port->module.known)
		store(import, port);
	diag_records_free(port->records);
	*port = (Port){ 0 };
}
