/* Every value of every link end, for programs. */
#include <math.h>

#include <src/common/describe.h>
#include <src/ibcables/survey.h>

static void describe_count(Output *out, const char *key, double count)
{
	if (count < 0x1p64)
		out_number(out, key, NULL, (guint64)count);
	else
		out_null(out, key, NULL);
}

/* clang-format off */
static const struct {
	const char *key, *limits_key;
	gboolean by_lane;
} gauges[] = {
	[DIAG_GAUGE_CELSIUS] = { "celsius", "celsius_limits" },
	[DIAG_GAUGE_VOLTS]   = { "volts",   "volts_limits" },
	[DIAG_GAUGE_TX_DBM]  = { "tx_dbm",  "tx_dbm_limits",  TRUE },
	[DIAG_GAUGE_RX_DBM]  = { "rx_dbm",  "rx_dbm_limits",  TRUE },
	[DIAG_GAUGE_BIAS_MA] = { "bias_ma", "bias_ma_limits", TRUE },
};
/* clang-format on */

static void describe_reals(Output *out, const char *key, const double *values, guint count)
{
	out_list(out, key, OUT_INLINE);
	for (guint i = 0; i < count; i++)
		out_real(out, NULL, NULL, values[i]);
	out_end(out);
}

static void describe_gauge(Output *out, const DiagGauge *gauge, DiagGaugeKind kind)
{
	if (gauges[kind].by_lane)
		describe_reals(out, gauges[kind].key, gauge->values, gauge->count);
	else
		out_real(out, gauges[kind].key, NULL, gauge->count ? gauge->values[0] : NAN);
	if (gauge->count && !isnan(gauge->low))
		describe_reals(out, gauges[kind].limits_key, (double[]){ gauge->low, gauge->high },
			       2);
	else
		out_null(out, gauges[kind].limits_key, NULL);
}

static void describe_module(Output *out, const DiagModule *module)
{
	if (!module->known || module->kind == DIAG_MODULE_UNPLUGGED) {
		out_null(out, "module", NULL);
		return;
	}
	out_object(out, "module");
	out_text(out, "vendor", NULL, *module->vendor ? module->vendor : NULL);
	out_text(out, "part", NULL, *module->part ? module->part : NULL);
	out_text(out, "serial", NULL, *module->serial ? module->serial : NULL);
	out_text(out, "kind", NULL, diag_module_kind_name(module->kind));
	out_real(out, "length_m", NULL, module->length_m > 0 ? module->length_m : NAN);
	for (DiagGaugeKind kind = 0; kind < DIAG_N_GAUGES; kind++)
		describe_gauge(out, &module->gauges[kind], kind);
	if (module->rx_is_false)
		out_flag(out, "rx_ignored", NULL, TRUE);
	out_end(out);
}

static void describe_signal(Output *out, const DiagSignal *signal)
{
	out_object(out, "ber");
	for (DiagBerKind kind = 0; kind < DIAG_N_BERS; kind++)
		out_real(out, diag_ber_name(kind), NULL, signal->ber[kind]);
	out_end(out);
	out_real(out, "ber_bound", NULL, diag_signal_bound(signal));
	out_real(out, "seconds", NULL, signal->seconds);
	if (signal->is_rise)
		out_flag(out, "cleared", NULL, signal->cleared);
	describe_count(out, "symbol_errors", signal->errors[DIAG_BER_SYMBOL]);
	describe_count(out, "effective_errors", signal->errors[DIAG_BER_EFFECTIVE]);
	describe_count(out, "raw_errors", signal->errors[DIAG_BER_RAW]);
	describe_count(out, "link_downs", signal->link_downs);
	if (!signal->n_bins) {
		out_null(out, "fec_histogram", NULL);
		return;
	}
	out_list(out, "fec_histogram", OUT_INLINE);
	for (guint bin = 0; bin < signal->n_bins; bin++)
		out_number(out, NULL, NULL, signal->bins[bin]);
	out_end(out);
}

static void describe_end(Output *out, const DiagCableEnd *end, const char *verdict)
{
	out_item(out);
	describe_port_id(out, end->port, DETAIL_NONE);
	describe_peer(out, diag_port_peer(end->port), NULL);
	describe_field(out, "state", NULL, end->port, DIAG_FIELD_STATE);
	describe_field(out, "physical_state", NULL, end->port, DIAG_FIELD_PHYS_STATE);
	describe_rate(out, diag_link_rate(end->port), NULL);
	out_text(out, "health", NULL, health_name(health_of(end)));
	out_list(out, "faults", OUT_INLINE);
	for (DiagFault fault = 0; fault < DIAG_N_FAULTS; fault++)
		if (end->faults >> fault & 1)
			out_text(out, NULL, NULL, diag_fault_name(fault));
	out_end(out);
	out_text(out, "verdict", NULL, verdict);
	describe_signal(out, &end->signal);
	out_take(out, "last_down", NULL, diag_port_last_down(end->port));
	out_take(out, "firmware_advice", NULL, diag_port_firmware_advice(end->port));
	describe_module(out, &end->module);
	out_end(out);
}

void print_json(Output *out, const Survey *survey)
{
	out_list(out, "ports", OUT_INLINE);
	for (guint i = 0; i < survey->links->len; i++) {
		const Link *link = &g_array_index(survey->links, Link, i);
		g_autofree char *verdict = link_verdict(link);

		for (guint end = 0; end < link->n_ends; end++)
			describe_end(out, link->ends[end], verdict);
	}
	out_end(out);
}
