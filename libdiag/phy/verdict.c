#include <math.h>

#include <libdiag/fabric/private.h>
#include <libdiag/phy/verdict.h>
#include <libdiag/wire/counter.h>

enum {
	/* Fewer errors than this say little about a rate. */
	LEAST_ERRORS = 3,
	LAST_BINS = 2,
};

int diag_gauge_side(const DiagGauge *gauge, guint lane)
{
	return (gauge->values[lane] > gauge->high) - (gauge->values[lane] < gauge->low);
}

/* The lane that is furthest out on that side of the limits, or -1. */
static int lane_outside(const DiagCableEnd *end, DiagGaugeKind kind, int side)
{
	const DiagGauge *gauge = &end->module.gauges[kind];
	int found = -1;

	if (kind == DIAG_GAUGE_RX_DBM && end->module.rx_is_false)
		return -1;
	for (guint lane = 0; lane < gauge->count; lane++)
		if (diag_gauge_side(gauge, lane) == side &&
		    (found < 0 || side * gauge->values[lane] > side * gauge->values[found]))
			found = (int)lane;
	return found;
}

static gboolean is_outside(const DiagCableEnd *end, DiagGaugeKind kind)
{
	return lane_outside(end, kind, -1) >= 0 || lane_outside(end, kind, 1) >= 0;
}

/* The firmware's own figure has one digit, so the counts decide where they say more. */
static double exact_ber(const DiagSignal *signal, DiagBerKind kind)
{
	return fmax(signal->ber[kind],
		    signal->bits > 0 ? signal->errors[kind] / signal->bits : NAN);
}

static gboolean exceeds(const DiagCableEnd *end, DiagBerKind kind)
{
	double ber = exact_ber(&end->signal, kind), limit = end->limits.of[kind];

	return !(end->signal.errors[kind] < LEAST_ERRORS) &&
	       (kind == DIAG_BER_SYMBOL ? ber > limit : ber >= limit);
}

static gboolean uses_last_bins(const DiagSignal *signal)
{
	return signal->n_bins > LAST_BINS &&
	       diag_signal_top_bin(signal) >= (int)signal->n_bins - LAST_BINS;
}

gboolean diag_signal_has_many_downs(const DiagSignal *signal)
{
	return !signal->is_rise && signal->link_downs > DIAG_USUAL_TOTAL;
}

/* A port without a link is dark, and may have switched its own light off. */
static gboolean has_fault(const DiagCableEnd *end, DiagFault fault)
{
	switch (fault) {
	case DIAG_FAULT_SYMBOL_ERRORS:
		return exceeds(end, DIAG_BER_SYMBOL);
	case DIAG_FAULT_WENT_DOWN:
		if (end->signal.is_rise)
			return end->signal.link_downs > 0;
		return diag_signal_has_many_downs(&end->signal) &&
		       diag_port_last_down_was_fault(end->port);
	case DIAG_FAULT_MARGIN:
		return !exceeds(end, DIAG_BER_SYMBOL) &&
		       (exceeds(end, DIAG_BER_EFFECTIVE) || exceeds(end, DIAG_BER_RAW) ||
			uses_last_bins(&end->signal));
	case DIAG_FAULT_LIGHT:
		return !diag_port_is_down(end->port) &&
		       (is_outside(end, DIAG_GAUGE_TX_DBM) || is_outside(end, DIAG_GAUGE_RX_DBM));
	default:
		return is_outside(end, DIAG_GAUGE_CELSIUS);
	}
}

DiagCableEnd diag_cable_end(const DiagPort *port, DiagSignal signal, DiagBerLimits limits)
{
	DiagCableEnd end = { port, signal, diag_port_module(port), limits };

	for (DiagFault fault = 0; fault < DIAG_N_FAULTS; fault++)
		end.faults |= (guint)has_fault(&end, fault) << fault;
	return end;
}

const char *diag_fault_name(DiagFault fault)
{
	static const char *const names[] = { "symbol errors", "went down", "margin", "light",
					     "temperature" };

	return names[fault];
}

static void add_ber(GString *text, const DiagCableEnd *end, DiagBerKind kind)
{
	g_autofree char *ber = diag_ber_text(
		end->signal.ber[kind] > 0 ? end->signal.ber[kind] : exact_ber(&end->signal, kind));

	if (exceeds(end, kind))
		diag_text_add(text, " and ", "%s %s BER of %s",
			      kind == DIAG_BER_EFFECTIVE ? "an" : "a", diag_ber_name(kind), ber);
}

static char *symbol_text(const DiagCableEnd *end)
{
	double errors = end->signal.errors[DIAG_BER_SYMBOL];
	g_autofree char *time =
		end->signal.seconds > 0 ? diag_text_duration(end->signal.seconds) : NULL;
	GString *text = g_string_new(NULL);

	add_ber(text, end, DIAG_BER_SYMBOL);
	g_string_prepend(text, "receives with ");
	if (time && errors < 0x1p64) {
		g_autofree char *count = diag_text_count((guint64)errors, "error");

		g_string_append_printf(text, " (%s in %s)", count, time);
	}
	return g_string_free(text, FALSE);
}

static char *margin_text(const DiagCableEnd *end)
{
	GString *text = g_string_new(NULL);

	add_ber(text, end, DIAG_BER_EFFECTIVE);
	add_ber(text, end, DIAG_BER_RAW);
	if (uses_last_bins(&end->signal))
		diag_text_add(text, " and ", "codewords in FEC bin %d of %u",
			      diag_signal_top_bin(&end->signal), end->signal.n_bins - 1);
	g_string_prepend(text, "has little margin, with ");
	return g_string_free(text, FALSE);
}

static char *light_text(const DiagCableEnd *end)
{
	GString *text = g_string_new(NULL);

	for (DiagGaugeKind kind = DIAG_GAUGE_TX_DBM; kind <= DIAG_GAUGE_RX_DBM; kind++) {
		const DiagGauge *gauge = &end->module.gauges[kind];

		for (int side = -1; side <= 1; side += 2) {
			int lane = lane_outside(end, kind, side);

			if (lane >= 0)
				diag_text_add(text, ", and ",
					      "%s %.1f dBm on lane %d, %s its limit of %.1f",
					      kind == DIAG_GAUGE_TX_DBM ? "sends" : "receives",
					      gauge->values[lane], lane + 1,
					      side < 0 ? "below" : "above",
					      side < 0 ? gauge->low : gauge->high);
		}
	}
	return g_string_free(text, FALSE);
}

static char *downs_text(const DiagCableEnd *end)
{
	double count = end->signal.link_downs;
	g_autofree char *reason = diag_port_last_down(end->port);

	if (end->signal.is_rise)
		return g_strdup_printf("went down %.0f time%s", count, count > 1 ? "s" : "");
	return g_strdup_printf("went down %.0f times (last reason: %s)", count, reason);
}

static char *predicate(const DiagCableEnd *end, DiagFault fault)
{
	const DiagGauge *heat = &end->module.gauges[DIAG_GAUGE_CELSIUS];
	gboolean hot = diag_gauge_side(heat, 0) > 0;

	switch (fault) {
	case DIAG_FAULT_SYMBOL_ERRORS:
		return symbol_text(end);
	case DIAG_FAULT_WENT_DOWN:
		return downs_text(end);
	case DIAG_FAULT_MARGIN:
		return margin_text(end);
	case DIAG_FAULT_LIGHT:
		return light_text(end);
	default:
		return g_strdup_printf("has a module at %.3g C, %s its limit of %.3g",
				       heat->values[0], hot ? "above" : "below",
				       hot ? heat->high : heat->low);
	}
}

char *diag_fault_text(const DiagCableEnd *end, DiagFault fault)
{
	g_autofree char *label = diag_port_label(end->port);
	g_autofree char *text = predicate(end, fault);

	return g_strjoin(" ", label, text, NULL);
}

static gboolean is_fixed_cable(const DiagCableEnd *end)
{
	return end->module.kind == DIAG_MODULE_ACTIVE || end->module.kind == DIAG_MODULE_COPPER;
}

static char *blame_transmitter(const DiagCableEnd *end)
{
	g_autofree char *label = diag_port_label(end->port);

	return g_strdup_printf("the transmitter at %s is to blame: replace %s", label,
			       is_fixed_cable(end) ? "the cable" : "that module");
}

/* Light that leaves the far end well and arrives badly is lost on the way. */
static char *blame_receiving(const DiagCableEnd *end, const DiagCableEnd *far)
{
	g_autofree char *here = diag_port_label(end->port);
	g_autofree char *there = far ? diag_port_label(far->port) : NULL;
	gboolean far_sends_well = far && far->module.gauges[DIAG_GAUGE_TX_DBM].count;

	if (far && is_outside(far, DIAG_GAUGE_TX_DBM))
		return blame_transmitter(far);
	if (is_fixed_cable(end))
		return g_strdup("suspect the cable: reseat both ends, then replace it");
	if (lane_outside(end, DIAG_GAUGE_RX_DBM, -1) >= 0 && far_sends_well)
		return g_strdup_printf("%s sends well, so suspect the fibre to %s: clean both "
				       "connectors, then replace it",
				       there, here);
	if (lane_outside(end, DIAG_GAUGE_RX_DBM, -1) >= 0)
		return g_strdup_printf("suspect the fibre to %s or the transmitter at its far end: "
				       "clean both connectors first",
				       here);
	if (lane_outside(end, DIAG_GAUGE_RX_DBM, 1) >= 0)
		return g_strdup_printf("too much light reaches %s: check that the modules at both "
				       "ends are of one type",
				       here);
	if (diag_module_weakest_lane(&end->module, DIAG_GAUGE_RX_DBM) < 0)
		return g_strdup_printf("suspect the cable, the far transmitter or the receiver at "
				       "%s: reseat both ends first",
				       here);
	return g_strdup_printf("the light is within its limits, so clean both connectors, then "
			       "replace the module at %s, then the one at %s",
			       there ?: "the far end", here);
}

char *diag_fault_blame(const DiagCableEnd *end, const DiagCableEnd *far, DiagFault fault)
{
	g_autofree char *label = diag_port_label(end->port);

	if (fault == DIAG_FAULT_TEMPERATURE)
		return g_strdup_printf("check the air flow at %s, and if its neighbours are within "
				       "their limits, replace that module",
				       label);
	if (fault == DIAG_FAULT_LIGHT && is_outside(end, DIAG_GAUGE_TX_DBM))
		return blame_transmitter(end);
	if (fault == DIAG_FAULT_WENT_DOWN && !end->signal.is_rise)
		return g_strdup(
			"suspect the cable: reseat both ends, and replace it if the link still goes down");
	if (fault == DIAG_FAULT_WENT_DOWN)
		return g_strdup("unless somebody restarted an end, suspect the cable");
	return blame_receiving(end, far);
}

static gboolean is_dark(const DiagCableEnd *end, DiagGaugeKind kind)
{
	const DiagGauge *gauge = &end->module.gauges[kind];

	for (guint lane = 0; lane < gauge->count; lane++)
		if (diag_gauge_side(gauge, lane) >= 0 && gauge->values[lane] > DIAG_NO_LIGHT_DBM)
			return FALSE;
	return gauge->count > 0;
}

char *diag_down_blame(const DiagCableEnd *end)
{
	int weak = lane_outside(end, DIAG_GAUGE_RX_DBM, -1);

	if (diag_port_is_disabled(end->port))
		return g_strdup("somebody has disabled this port");
	if (end->module.kind == DIAG_MODULE_UNPLUGGED)
		return g_strdup("nothing is plugged into this port");
	if (lane_outside(end, DIAG_GAUGE_TX_DBM, -1) >= 0)
		return g_strdup(
			"its own module sends too little light: reseat it, then replace it");
	if (is_dark(end, DIAG_GAUGE_RX_DBM))
		return g_strdup(
			"no usable light arrives, so the far end is off or disabled, or the "
			"fibre is unplugged or broken");
	if (weak >= 0)
		return g_strdup_printf(
			"too little light arrives on lane %d: clean both connectors, "
			"then replace the fibre",
			weak + 1);
	if (end->module.gauges[DIAG_GAUGE_RX_DBM].count)
		return g_strdup("light arrives, so the fibre is whole: look at the port at the far "
				"end, and at the speeds that both enable");
	return g_strdup("check that the far end is on and enabled, then reseat both ends");
}
