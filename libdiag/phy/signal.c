#include <math.h>

#include <libdiag/fabric/private.h>
#include <libdiag/phy/module.h>
#include <libdiag/phy/signal.h>

/* The exponent with which firmware says that there was no error. */
enum {
	NO_ERRORS = 255
};

/* clang-format off */
static const struct {
	const char *name;
	DiagField exponent;
} kinds[] = {
	[DIAG_BER_RAW]       = { "raw",       DIAG_FIELD_RAW_BER_EXPONENT },
	[DIAG_BER_EFFECTIVE] = { "effective", DIAG_FIELD_EFFECTIVE_BER_EXPONENT },
	[DIAG_BER_SYMBOL]    = { "symbol",    DIAG_FIELD_SYMBOL_BER_EXPONENT },
};
/* clang-format on */

static double number(const DiagPort *port, DiagField field)
{
	return diag_port_has(port, field) ? (double)diag_port_get(port, field) : NAN;
}

static double raw_errors(const DiagPort *port)
{
	double sum = number(port, DIAG_FIELD_RAW_ERRORS_1);

	for (guint lane = 1; lane < DIAG_MAX_LANES; lane++)
		sum += (double)diag_port_get(port, DIAG_FIELD_RAW_ERRORS_1 + lane);
	return sum;
}

/* From HDR on, RS(544,514) and its framing put 17 bits on the wire for each 16 of the rate. */
static double wire_bits_per_second(const DiagPort *port)
{
	DiagRate rate = diag_port_rate(port);

	return rate.gbps * 1e9 * (rate.speed && rate.speed < DIAG_SPEED_HDR ? 1 : 17.0 / 16);
}

static double quotient(double errors, double bits)
{
	return bits > 0 ? errors / bits : NAN;
}

/* Firmware that does not work out a rate leaves its two bytes 0. */
static double stated_ber(const DiagPort *port, DiagBerKind kind)
{
	guint exponent = diag_port_get(port, kinds[kind].exponent);
	guint coefficient = diag_port_get(port, kinds[kind].exponent + 1);

	if (exponent == NO_ERRORS)
		return 0;
	return coefficient ? coefficient / pow(10, exponent) : NAN;
}

static void add_histogram(DiagSignal *signal, const DiagPort *port)
{
	guint count = MIN(diag_port_get(port, DIAG_FIELD_FEC_BIN_COUNT), DIAG_MAX_FEC_BINS);

	for (guint bin = 0; bin < count; bin++) {
		if (!diag_port_has(port, DIAG_FIELD_FEC_BIN_0 + bin))
			return;
		signal->bins[bin] = diag_port_get(port, DIAG_FIELD_FEC_BIN_0 + bin);
	}
	signal->n_bins = count;
}

DiagSignal diag_port_signal(const DiagPort *port)
{
	DiagSignal signal = {
		.errors = { [DIAG_BER_RAW] = raw_errors(port),
			    [DIAG_BER_EFFECTIVE] = number(port, DIAG_FIELD_EFFECTIVE_ERRORS),
			    [DIAG_BER_SYMBOL] = number(port, DIAG_FIELD_PHY_SYMBOL_ERRORS) },
		.bits = number(port, DIAG_FIELD_BITS_RECEIVED),
		.seconds = number(port, DIAG_FIELD_SINCE_CLEAR) / 1000,
		.link_downs = number(port, DIAG_FIELD_PHY_LINK_DOWNS),
	};

	if (number(port, DIAG_FIELD_HAS_EFFECTIVE) == 0)
		signal.errors[DIAG_BER_EFFECTIVE] = NAN;
	if (isnan(signal.bits) && wire_bits_per_second(port) > 0)
		signal.bits = signal.seconds * wire_bits_per_second(port);
	for (DiagBerKind kind = 0; kind < DIAG_N_BERS; kind++) {
		signal.ber[kind] = stated_ber(port, kind);
		if (isnan(signal.ber[kind]) || (signal.ber[kind] == 0 && signal.bits == 0))
			signal.ber[kind] = quotient(signal.errors[kind], signal.bits);
	}
	add_histogram(&signal, port);
	return signal;
}

static gboolean was_cleared(const DiagSignal *now, const DiagSignal *earlier)
{
	gboolean cleared = now->seconds < earlier->seconds || now->link_downs < earlier->link_downs;

	for (DiagBerKind kind = 0; kind < DIAG_N_BERS; kind++)
		cleared |= now->errors[kind] < earlier->errors[kind];
	return cleared;
}

/* The count of bits wraps within 17 months at 400 Gb/s. */
static double bits_between(const DiagSignal *now, const DiagSignal *earlier, double seconds)
{
	if (now->seconds == earlier->seconds)
		return seconds * quotient(now->bits, now->seconds);
	return now->bits - earlier->bits + (now->bits < earlier->bits ? 0x1p64 : 0);
}

DiagSignal diag_signal_since(const DiagSignal *now, const DiagSignal *earlier, double seconds)
{
	DiagSignal since = *now;

	if (!earlier)
		return (DiagSignal){ { NAN, NAN, NAN }, { NAN, NAN, NAN }, NAN, NAN, NAN,
				     .is_rise = TRUE };
	since.is_rise = TRUE;
	since.cleared = was_cleared(now, earlier);
	if (since.cleared)
		return since;
	since.seconds =
		now->seconds == earlier->seconds ? seconds : now->seconds - earlier->seconds;
	since.bits = bits_between(now, earlier, seconds);
	since.link_downs -= earlier->link_downs;
	for (DiagBerKind kind = 0; kind < DIAG_N_BERS; kind++) {
		since.errors[kind] -= earlier->errors[kind];
		since.ber[kind] = quotient(since.errors[kind], since.bits);
	}
	if (now->n_bins != earlier->n_bins)
		since.n_bins = 0;
	/* The histogram can be cleared on its own. */
	for (guint bin = 0; bin < since.n_bins && now->bins[0] >= earlier->bins[0]; bin++)
		since.bins[bin] -= MIN(earlier->bins[bin], since.bins[bin]);
	return since;
}

double diag_signal_bound(const DiagSignal *signal)
{
	return quotient(3, signal->bits);
}

int diag_signal_top_bin(const DiagSignal *signal)
{
	int bin = (int)signal->n_bins - 1;

	while (bin >= 0 && !signal->bins[bin])
		bin--;
	return bin;
}

const char *diag_ber_name(DiagBerKind kind)
{
	return kinds[kind].name;
}

char *diag_ber_text(double ber)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];
	GString *plain;

	if (isnan(ber))
		return NULL;
	plain = g_string_new(g_ascii_formatd(text, sizeof(text), ber > 0 ? "%.0e" : "%.0f", ber));
	g_string_replace(plain, "e-0", "e-", 1);
	return g_string_free(plain, FALSE);
}

DiagRecordState diag_port_registers_state(const DiagPort *port)
{
	const DiagRecord *info = diag_node_record(port->node, DIAG_ATTR_VENDOR_INFO);
	DiagRecordState state = DIAG_RECORD_NOT_ASKED;

	for (const DiagRecord *record = port->records; record; record = record->next) {
		if (diag_attr_row(record->attr)->service != DIAG_SERVICE_REGISTER)
			continue;
		if (record->state == DIAG_RECORD_READ)
			return DIAG_RECORD_READ;
		state = MAX(state, record->state);
	}
	if (state != DIAG_RECORD_NOT_ASKED)
		return state;
	if (diag_record_state(info) != DIAG_RECORD_READ)
		return diag_record_state(info);
	return number(port, DIAG_FIELD_HAS_REGISTERS) == 0 ? DIAG_RECORD_UNSUPPORTED : state;
}

const DiagPort *diag_port_in(const DiagPort *port, const DiagFabric *other)
{
	guint64 guid = port->node->guid ?: diag_port_guid(port);
	const DiagNode *node = guid ? diag_fabric_guid_owner(other, guid) : NULL;

	/* mlxlink gives no GUID, so two of its outputs go by their names. */
	if (!guid && diag_node_name(port->node)) {
		const GPtrArray *named =
			diag_fabric_nodes_called(other, diag_node_name(port->node));

		node = named && named->len == 1 ? named->pdata[0] : NULL;
	}
	return node ? diag_node_port(node, port->number) : NULL;
}
