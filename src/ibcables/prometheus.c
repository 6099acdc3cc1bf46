/* The link ends as metrics. Counts are totals, so that Prometheus can work out any period's rate.
 */
#include <math.h>

#include <src/common/metrics.h>
#include <src/ibcables/survey.h>

/* clang-format off */
#define SIGNAL(member) G_STRUCT_OFFSET(DiagSignal, member)
static const struct {
	const char *name, *help;
	gboolean is_total;
	glong offset;
} signal_families[] = {
	{ "port_raw_ber",                "The bit error rate before FEC.",                  FALSE, SIGNAL(ber[DIAG_BER_RAW]) },
	{ "port_effective_ber",          "The bit error rate after FEC.",                   FALSE, SIGNAL(ber[DIAG_BER_EFFECTIVE]) },
	{ "port_symbol_ber",             "The bit error rate after FEC and retransmission.", FALSE, SIGNAL(ber[DIAG_BER_SYMBOL]) },
	{ "port_raw_errors_total",       "Bit errors before FEC, on all lanes.",            TRUE,  SIGNAL(errors[DIAG_BER_RAW]) },
	{ "port_effective_errors_total", "Errors that FEC could not correct.",              TRUE,  SIGNAL(errors[DIAG_BER_EFFECTIVE]) },
	{ "port_symbol_errors_total",    "Errors after FEC and retransmission.",            TRUE,  SIGNAL(errors[DIAG_BER_SYMBOL]) },
	{ "port_counted_seconds_total",  "The time since the port's counts were cleared.",  TRUE,  SIGNAL(seconds) },
	{ "port_link_downs_total",       "How often the link went down.",                   TRUE,  SIGNAL(link_downs) },
};

static const struct {
	const char *name, *help;
	DiagGaugeKind kind;
} gauge_families[] = {
	{ "module_temperature_celsius", "The module's temperature.",          DIAG_GAUGE_CELSIUS },
	{ "module_rx_power_dbm",        "The light that each lane receives.", DIAG_GAUGE_RX_DBM },
	{ "module_tx_power_dbm",        "The light that each lane sends.",    DIAG_GAUGE_TX_DBM },
};
/* clang-format on */

static void add_signals(Metrics *metrics, const Survey *survey)
{
	g_autofree DiagSignal *totals = g_new(DiagSignal, survey->ports->len);

	for (guint i = 0; i < survey->ports->len; i++)
		totals[i] = diag_port_signal(survey->ends[i].port);
	for (guint family = 0; family < G_N_ELEMENTS(signal_families); family++) {
		metrics_family(metrics, signal_families[family].name, signal_families[family].help);
		for (guint i = 0; i < survey->ports->len; i++) {
			const DiagCableEnd *end = &survey->ends[i];
			double value = G_STRUCT_MEMBER(
				double,
				signal_families[family].is_total ? &totals[i] : &end->signal,
				signal_families[family].offset);

			if (!isnan(value))
				metrics_real(metrics, metrics_port(metrics, end->port), value);
		}
	}
}

static void add_gauge(Metrics *metrics, const DiagCableEnd *end, DiagGaugeKind kind)
{
	const DiagGauge *gauge = &end->module.gauges[kind];
	const char *port = metrics_port(metrics, end->port);

	for (guint lane = 0; !isnan(lowest_value(end, kind)) && lane < gauge->count; lane++) {
		g_autofree char *labels = g_strdup_printf("%s,lane=\"%u\"", port, lane + 1);

		metrics_real(metrics, kind == DIAG_GAUGE_CELSIUS ? port : labels,
			     gauge->values[lane]);
	}
}

static void add_light_limits(Metrics *metrics, const Survey *survey)
{
	metrics_family(metrics, "module_rx_power_low_limit_dbm",
		       "The least light that the module is meant to receive.");
	for (guint i = 0; i < survey->ports->len; i++) {
		const DiagCableEnd *end = &survey->ends[i];
		const DiagGauge *light = &end->module.gauges[DIAG_GAUGE_RX_DBM];

		if (light->count && isfinite(light->low))
			metrics_real(metrics, metrics_port(metrics, end->port), light->low);
	}
}

static void add_identity(Metrics *metrics, const DiagCableEnd *end)
{
	g_autoptr(GString) labels = g_string_new(metrics_port(metrics, end->port));

	metrics_add_label(labels, "kind", diag_module_kind_name(end->module.kind));
	metrics_add_label(labels, "vendor", end->module.vendor);
	metrics_add_label(labels, "part", end->module.part);
	metrics_add_label(labels, "serial", end->module.serial);
	metrics_count(metrics, labels->str, 1);
}

static void add_health(Metrics *metrics, const DiagCableEnd *end)
{
	g_autoptr(GString) labels = g_string_new(metrics_port(metrics, end->port));

	metrics_add_label(labels, "health", health_name(health_of(end)));
	metrics_count(metrics, labels->str, 1);
}

static void add_ends(Metrics *metrics, const Survey *survey)
{
	add_signals(metrics, survey);
	for (guint family = 0; family < G_N_ELEMENTS(gauge_families); family++) {
		metrics_family(metrics, gauge_families[family].name, gauge_families[family].help);
		for (guint i = 0; i < survey->ports->len; i++)
			add_gauge(metrics, &survey->ends[i], gauge_families[family].kind);
	}
	add_light_limits(metrics, survey);
	metrics_family(metrics, "module_info", "1, with the module's identity as labels.");
	for (guint i = 0; i < survey->ports->len; i++)
		if (survey->ends[i].module.known)
			add_identity(metrics, &survey->ends[i]);
	metrics_family(metrics, "port_health", "1, with the verdict on this end as a label.");
	for (guint i = 0; i < survey->ports->len; i++)
		add_health(metrics, &survey->ends[i]);
}

void write_prometheus(FILE *file, gconstpointer data)
{
	const Survey *survey = data;
	Metrics metrics = metrics_begin(file, "ibcables");

	metrics_common(&metrics, survey && survey->complete, NULL);
	if (survey)
		add_ends(&metrics, survey);
	metrics_end(&metrics);
}
