#include <math.h>

#include <libdiag/fabric/private.h>
#include <libdiag/phy/module-units.h>
#include <libdiag/wire/register.h>

enum {
	FIRST_CO_PACKAGED = 6,
	LAST_CO_PACKAGED = 8,
};

/* clang-format off */
static const DiagGaugeRow gauges[] = {
	[DIAG_GAUGE_CELSIUS] = { DIAG_FIELD_MODULE_HEAT,   DIAG_FIELD_MODULE_HEAT_HIGH,   1,              1.0 / 256 },
	[DIAG_GAUGE_VOLTS]   = { DIAG_FIELD_MODULE_SUPPLY, DIAG_FIELD_MODULE_SUPPLY_HIGH, 1,              0.0001 },
	[DIAG_GAUGE_TX_DBM]  = { DIAG_FIELD_TX_POWER_1,    DIAG_FIELD_TX_POWER_HIGH,      DIAG_MAX_LANES },
	[DIAG_GAUGE_RX_DBM]  = { DIAG_FIELD_RX_POWER_1,    DIAG_FIELD_RX_POWER_HIGH,      DIAG_MAX_LANES },
	[DIAG_GAUGE_BIAS_MA] = { DIAG_FIELD_TX_BIAS_1,     DIAG_FIELD_TX_BIAS_HIGH,       DIAG_MAX_LANES, 0.002 },
};
/* clang-format on */

const DiagGaugeRow *diag_gauge_row(DiagGaugeKind kind)
{
	return &gauges[kind];
}

/* Old firmware gives whole dBm whatever is asked for. No optic sends 40 dBm, or as little as 40 uW.
 */
static gboolean is_in_microwatts(const DiagRecord *record)
{
	int most = MAX((gint16)diag_record_get(record, DIAG_FIELD_RX_POWER_HIGH),
		       (gint16)diag_record_get(record, DIAG_FIELD_TX_POWER_HIGH));

	for (guint lane = 0; lane < DIAG_MAX_LANES; lane++)
		for (DiagGaugeKind kind = DIAG_GAUGE_TX_DBM; kind <= DIAG_GAUGE_RX_DBM; kind++)
			most = MAX(most,
				   (gint16)diag_record_get(record, gauges[kind].first + lane));
	return most > -DIAG_NO_LIGHT_DBM;
}

static double value_of(const DiagRecord *record, DiagGaugeKind kind, DiagField field,
		       gboolean microwatts)
{
	guint raw = diag_record_get(record, field);

	if (kind == DIAG_GAUGE_CELSIUS)
		return (gint16)raw * gauges[kind].unit;
	if (kind == DIAG_GAUGE_BIAS_MA)
		raw <<= diag_record_get(record, DIAG_FIELD_TX_BIAS_SHIFT);
	if (gauges[kind].unit > 0)
		return raw * gauges[kind].unit;
	if (!microwatts)
		return (gint16)raw;
	/* Adding 0 turns a rounded -0 into 0. */
	return raw ? round(1e4 * log10(raw / 1e3)) / 1e3 + 0 : DIAG_NO_LIGHT_DBM;
}

/* A bit for each gauge says that the module has it. Old firmware leaves them all 0. */
static gboolean measures(const DiagRecord *record, DiagGaugeKind kind)
{
	guint monitors = diag_record_get(record, DIAG_FIELD_MODULE_MONITORS);
	guint64 any = diag_record_get(record, gauges[kind].first) |
		      diag_record_get(record, gauges[kind].high);

	if (monitors)
		return monitors >> kind & 1;
	return any || !diag_record_has(record, gauges[kind].high);
}

static DiagGauge gauge_of(const DiagRecord *record, DiagGaugeKind kind, guint n_lanes)
{
	const DiagGaugeRow *row = &gauges[kind];
	gboolean microwatts = row->unit == 0 && is_in_microwatts(record);
	DiagGauge gauge = { .low = value_of(record, kind, row->high + 1, microwatts),
			    .high = value_of(record, kind, row->high, microwatts) };

	if (gauge.low >= gauge.high)
		gauge.low = gauge.high = NAN;
	while (measures(record, kind) && gauge.count < MIN(row->count, n_lanes) &&
	       diag_record_has(record, row->first + gauge.count)) {
		gauge.values[gauge.count] =
			value_of(record, kind, row->first + gauge.count, microwatts);
		gauge.count++;
	}
	return gauge;
}

/* A link that is down has the lanes that it could have. */
static guint lanes_of(const DiagPort *port)
{
	DiagWidth width =
		diag_port_rate(port).width ?: diag_modes_best(diag_port_supported(port)).width;

	return width == DIAG_WIDTH_1X ? 1 : width == DIAG_WIDTH_2X ? 2 : DIAG_MAX_LANES;
}

static DiagModuleKind kind_of(const DiagRecord *record)
{
	guint type = diag_record_get(record, DIAG_FIELD_MODULE_TYPE);

	if (type >= FIRST_CO_PACKAGED && type <= LAST_CO_PACKAGED)
		return DIAG_MODULE_OPTICAL;
	return type <= DIAG_MODULE_UNPLUGGED ? type : DIAG_MODULE_UNKNOWN;
}

/* In a CMIS module, the top two bits multiply the rest by 0.1, 1, 10 or 100. */
static double length_of(const DiagRecord *record)
{
	guint length = diag_record_get(record, DIAG_FIELD_MODULE_LENGTH);

	if (diag_record_get(record, DIAG_FIELD_MODULE_IDENTIFIER) < DIAG_FIRST_CMIS_IDENTIFIER)
		return length;
	return (length & 0x3f) * pow(10, length >> 6) / 10;
}

static gboolean is_dark(const DiagGauge *gauge)
{
	for (guint lane = 0; lane < gauge->count; lane++)
		if (gauge->values[lane] > DIAG_NO_LIGHT_DBM)
			return FALSE;
	return gauge->count > 0;
}

DiagModule diag_port_module(const DiagPort *port)
{
	const DiagRecord *record = diag_port_record(port, DIAG_ATTR_MODULE);
	DiagModule module = { diag_record_state(record) == DIAG_RECORD_READ, kind_of(record) };
	guint n_lanes;

	if (!module.known || module.kind == DIAG_MODULE_UNPLUGGED)
		return module;
	diag_record_string(record, DIAG_STRING_MODULE_VENDOR, module.vendor, sizeof(module.vendor));
	diag_record_string(record, DIAG_STRING_MODULE_PART, module.part, sizeof(module.part));
	diag_record_string(record, DIAG_STRING_MODULE_SERIAL, module.serial, sizeof(module.serial));
	module.length_m = length_of(record);
	/* Passive copper reports zeros for all that it cannot measure. */
	if (module.kind == DIAG_MODULE_COPPER)
		return module;
	n_lanes = lanes_of(port);
	for (DiagGaugeKind kind = 0; kind < DIAG_N_GAUGES; kind++)
		module.gauges[kind] = gauge_of(record, kind, n_lanes);
	module.rx_is_false = is_dark(&module.gauges[DIAG_GAUGE_RX_DBM]) && !diag_port_is_down(port);
	return module;
}

const char *diag_module_kind_name(DiagModuleKind kind)
{
	static const char *const names[] = { NULL, "active", "optical", "copper", "unplugged" };

	return names[kind];
}

int diag_module_weakest_lane(const DiagModule *module, DiagGaugeKind kind)
{
	const DiagGauge *gauge = &module->gauges[kind];
	int weakest = 0;

	if (!gauge->count || (kind == DIAG_GAUGE_RX_DBM && module->rx_is_false))
		return -1;
	for (guint lane = 1; lane < gauge->count; lane++)
		if (gauge->values[lane] < gauge->values[weakest])
			weakest = (int)lane;
	return weakest;
}

static double node_number(const DiagNode *node, DiagField field)
{
	const DiagRecord *record = diag_node_record(node, diag_field_info(field)->attr);

	return diag_record_has(record, field) ? (double)diag_record_get(record, field) : NAN;
}

/* The chip gives eighths of a degree, and 0 for a limit that is not set. */
DiagChip diag_node_chip(const DiagNode *node)
{
	DiagChip chip = { NAN, NAN, node_number(node, DIAG_FIELD_UPTIME) };

	if (!isnan(node_number(node, DIAG_FIELD_CHIP_HEAT)))
		chip.celsius = (gint16)diag_node_get(node, DIAG_FIELD_CHIP_HEAT) / 8.0;
	if ((gint16)diag_node_get(node, DIAG_FIELD_CHIP_HEAT_LIMIT) > 0)
		chip.warning_celsius = node_number(node, DIAG_FIELD_CHIP_HEAT_LIMIT) / 8;
	if (isnan(chip.uptime))
		chip.uptime = node_number(node, DIAG_FIELD_VENDOR_UPTIME);
	return chip;
}
