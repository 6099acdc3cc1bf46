/* The counters as metrics. */
#include <src/common/metrics.h>
#include <src/ibcounters/report.h>

static void begin_counter(Metrics *metrics, const DiagCounter *counter)
{
	g_autofree char *file = g_ascii_strdown(counter->file, -1);
	g_autofree char *name =
		g_strdup_printf("%s%s%s_total", g_str_has_prefix(file, "port_") ? "" : "port_",
				file, counter->kind == DIAG_COUNTS_BYTES ? "_bytes" : "");
	g_autofree char *help = g_strdup_printf("The port's %s.", diag_counter_name(counter));

	metrics_family(metrics, name, help);
}

static void add_counter(Metrics *metrics, const GPtrArray *ports, const DiagCounts *counts,
			guint index)
{
	begin_counter(metrics, diag_counter_nth(index));
	for (guint i = 0; i < ports->len; i++)
		if (counts[i].of[index].known)
			metrics_count(metrics, metrics_port(metrics, ports->pdata[i]),
				      counts[i].of[index].value);
}

static void add_saturated(Metrics *metrics, const DiagPort *port, const DiagCounts *counts)
{
	for (guint index = 0; index < DIAG_N_COUNTERS; index++) {
		g_autofree char *labels = NULL;

		if (!counts->of[index].saturated)
			continue;
		labels = g_strdup_printf("%s,counter=\"%s\"", metrics_port(metrics, port),
					 diag_counter_name(diag_counter_nth(index)));
		metrics_count(metrics, labels, 1);
	}
}

static void add_ports(Metrics *metrics, const GPtrArray *ports)
{
	g_autofree DiagCounts *counts = g_new(DiagCounts, ports->len);

	for (guint i = 0; i < ports->len; i++)
		counts[i] = diag_port_counts(ports->pdata[i], NULL);
	for (guint index = 0; index < DIAG_N_COUNTERS; index++)
		add_counter(metrics, ports, counts, index);
	metrics_family(metrics, "port_saturated",
		       "1 for each counter that has stopped at its maximum.");
	for (guint i = 0; i < ports->len; i++)
		add_saturated(metrics, ports->pdata[i], &counts[i]);
	metrics_family(metrics, "port_read", "Whether the port's error counters could be read.");
	for (guint i = 0; i < ports->len; i++)
		metrics_count(metrics, metrics_port(metrics, ports->pdata[i]),
			      counts[i].has_errors);
}

/* Empty ports have a series too: one reading cannot tell them from links that have gone down. */
static void add_states(Metrics *metrics, const GPtrArray *ports)
{
	metrics_family(metrics, "port_up", "Whether the port has a physical link.");
	for (guint i = 0; i < ports->len; i++) {
		const DiagPort *port = ports->pdata[i];

		if (diag_port_is_up(port) || diag_port_is_down(port))
			metrics_count(metrics, metrics_port_alone(metrics, port),
				      diag_port_is_up(port));
	}
	metrics_family(metrics, "port_disabled", "1 for each port that has been switched off.");
	for (guint i = 0; i < ports->len; i++)
		if (diag_port_is_disabled(ports->pdata[i]))
			metrics_count(metrics, metrics_port_alone(metrics, ports->pdata[i]), 1);
}

void report_write_prometheus(FILE *file, gconstpointer data)
{
	const Counted *counted = data;
	const GPtrArray *ports = counted->selection ? counted->selection->ports : NULL;
	Metrics metrics = metrics_begin(file, "ibcounters");

	metrics_common(&metrics, counted->complete, ports);
	if (ports) {
		add_states(&metrics, counted->all_ports);
		add_ports(&metrics, ports);
	}
	metrics_end(&metrics);
}
