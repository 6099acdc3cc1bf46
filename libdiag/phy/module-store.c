/* Writes what another tool printed of a module into the register that it came from. */
#include <math.h>

#include <libdiag/fabric/private.h>
#include <libdiag/phy/module-units.h>
#include <libdiag/wire/register.h>

enum {
	MAX_BIAS_SHIFT = 3,
	MAX_CMIS_LENGTH = 0x3f,
};

DiagModule diag_module_empty(void)
{
	DiagModule module = { 0 };

	for (DiagGaugeKind kind = 0; kind < DIAG_N_GAUGES; kind++)
		module.gauges[kind].low = module.gauges[kind].high = NAN;
	return module;
}

static gboolean is_whole(const DiagGauge *gauge)
{
	gboolean whole = !(fabs(fmod(gauge->low, 1)) > 0) && !(fabs(fmod(gauge->high, 1)) > 0);

	for (guint lane = 0; lane < gauge->count; lane++)
		whole &= fmod(gauge->values[lane], 1) == 0;
	return whole;
}

static guint bias_shift(const DiagGauge *gauge)
{
	double most = fmax(gauge->high, 0);
	guint shift = 0;

	for (guint lane = 0; lane < gauge->count; lane++)
		most = fmax(most, gauge->values[lane]);
	while (shift < MAX_BIAS_SHIFT &&
	       most / diag_gauge_row(DIAG_GAUGE_BIAS_MA)->unit > G_MAXUINT16 << shift)
		shift++;
	return shift;
}

static void store_value(DiagRecord *record, DiagGaugeKind kind, DiagField field, double value,
			gboolean microwatts)
{
	double unit = diag_gauge_row(kind)->unit, raw;

	if (kind == DIAG_GAUGE_BIAS_MA)
		unit *= 1 << diag_record_get(record, DIAG_FIELD_TX_BIAS_SHIFT);
	if (kind == DIAG_GAUGE_CELSIUS)
		raw = CLAMP(value / unit, G_MININT16, G_MAXINT16);
	else if (unit > 0)
		raw = CLAMP(value / unit, 0, G_MAXUINT16);
	else if (microwatts)
		raw = fmin(1000 * pow(10, value / 10), G_MAXINT16);
	else
		raw = CLAMP(value, DIAG_NO_LIGHT_DBM, -DIAG_NO_LIGHT_DBM);
	diag_record_set(record, field, (guint16)lround(raw));
}

static void store_gauges(DiagRecord *record, const DiagGauge *gauges)
{
	gboolean microwatts =
		!is_whole(&gauges[DIAG_GAUGE_RX_DBM]) || !is_whole(&gauges[DIAG_GAUGE_TX_DBM]);

	diag_record_set(record, DIAG_FIELD_TX_BIAS_SHIFT, bias_shift(&gauges[DIAG_GAUGE_BIAS_MA]));
	for (DiagGaugeKind kind = 0; kind < DIAG_N_GAUGES; kind++) {
		const DiagGaugeRow *row = diag_gauge_row(kind);
		const DiagGauge *gauge = &gauges[kind];

		for (guint lane = 0; lane < MIN(gauge->count, row->count); lane++)
			store_value(record, kind, row->first + lane, gauge->values[lane],
				    microwatts);
		if (isnan(gauge->low) || isnan(gauge->high))
			continue;
		store_value(record, kind, row->high, gauge->high, microwatts);
		store_value(record, kind, row->high + 1, gauge->low, microwatts);
	}
}

/* Whole metres fit a byte as they are. Any other length takes the form of CMIS. */
static void store_length(DiagRecord *record, double metres)
{
	double steps = metres * 10;
	guint power = 0;

	if (metres <= G_MAXUINT8 && fmod(metres, 1) == 0) {
		diag_record_set(record, DIAG_FIELD_MODULE_LENGTH, (guint)metres);
		return;
	}
	for (; round(steps) > MAX_CMIS_LENGTH && power < 3; power++)
		steps /= 10;
	diag_record_set(record, DIAG_FIELD_MODULE_IDENTIFIER, DIAG_FIRST_CMIS_IDENTIFIER);
	diag_record_set(record, DIAG_FIELD_MODULE_LENGTH,
			power << 6 | (guint)fmin(round(steps), MAX_CMIS_LENGTH));
}

void diag_port_set_module(DiagPort *port, const DiagModule *module)
{
	DiagRecord *record = diag_record_new_empty(DIAG_ATTR_MODULE, DIAG_RECORD_READ);

	diag_record_set(record, DIAG_FIELD_MODULE_TYPE, module->kind);
	diag_record_set_string(record, DIAG_STRING_MODULE_VENDOR, module->vendor);
	diag_record_set_string(record, DIAG_STRING_MODULE_PART, module->part);
	diag_record_set_string(record, DIAG_STRING_MODULE_SERIAL, module->serial);
	if (module->length_m > 0)
		store_length(record, module->length_m);
	store_gauges(record, module->gauges);
	diag_port_store(port, record);
}
