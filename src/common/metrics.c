#include <src/common/metrics.h>

#define BYTES_IN_GIGABIT 125e6

Metrics metrics_begin(FILE *file, const char *prefix)
{
	return (Metrics){ file, prefix, .labels = g_hash_table_new_full(NULL, NULL, NULL, g_free),
			  .taken = g_hash_table_new(g_str_hash, g_str_equal) };
}

void metrics_end(Metrics *metrics)
{
	g_hash_table_unref(metrics->taken);
	g_hash_table_unref(metrics->labels);
	g_free(metrics->family);
	g_free(metrics->heading);
}

void metrics_family(Metrics *metrics, const char *name, const char *help)
{
	g_free(metrics->family);
	g_free(metrics->heading);
	metrics->family = g_strjoin("_", metrics->prefix, name, NULL);
	metrics->heading = g_strdup_printf("# HELP %s %s\n# TYPE %s %s\n", metrics->family, help,
					   metrics->family,
					   g_str_has_suffix(name, "_total") ? "counter" : "gauge");
}

static void begin_sample(Metrics *metrics, const char *labels)
{
	g_autofree char *heading = g_steal_pointer(&metrics->heading);

	fprintf(metrics->file, "%s%s", heading ?: "", metrics->family);
	if (labels)
		fprintf(metrics->file, "{%s}", labels);
}

void metrics_count(Metrics *metrics, const char *labels, guint64 value)
{
	begin_sample(metrics, labels);
	fprintf(metrics->file, " %" G_GUINT64_FORMAT "\n", value);
}

void metrics_real(Metrics *metrics, const char *labels, double value)
{
	begin_sample(metrics, labels);
	fprintf(metrics->file, " %.15g\n", value);
}

void metrics_add_label(GString *labels, const char *name, const char *text)
{
	g_autofree char *printable = diag_text_printable(text ?: "");
	g_autoptr(GString) value = g_string_new(printable);

	g_string_replace(value, "\\", "\\\\", 0);
	g_string_replace(value, "\"", "\\\"", 0);
	diag_text_add(labels, ",", "%s=\"%s\"", name, value->str);
}

static void add_end(GString *labels, const char *prefix, const DiagPort *port)
{
	const DiagNode *node = diag_port_node(port);
	g_autofree char *name = g_strconcat(prefix, "name", NULL);

	diag_text_add(labels, ",", "%sguid=\"" DIAG_GUID_FORMAT "\"", prefix,
		      diag_node_guid(node) ?: diag_port_guid(port));
	metrics_add_label(labels, name, diag_node_name(node));
	g_string_append_printf(labels, ",%sport=\"%u\"", prefix, diag_port_number(port));
}

const char *metrics_port(Metrics *metrics, const DiagPort *port)
{
	char *known = g_hash_table_lookup(metrics->labels, port);
	GString *labels;

	if (known)
		return known;
	labels = g_string_new(NULL);
	add_end(labels, "", port);
	if (diag_port_peer(port))
		add_end(labels, "peer_", diag_port_peer(port));
	/* One repeated series would make Prometheus drop the whole file. */
	if (g_hash_table_contains(metrics->taken, labels->str))
		g_string_append_printf(labels, ",copy=\"%u\"", g_hash_table_size(metrics->taken));
	known = g_string_free(labels, FALSE);
	g_hash_table_insert(metrics->labels, (gpointer)port, known);
	g_hash_table_add(metrics->taken, known);
	return known;
}

/* One plane of an XDR port is at its best, whatever the whole port supports. */
static DiagRate best_rate(const DiagPort *port)
{
	DiagVerdict verdict = diag_link_verdict(port);

	return verdict.plane ? diag_link_rate(port) : verdict.supported;
}

static void add_rates(Metrics *metrics, const GPtrArray *ports,
		      DiagRate (*rate_of)(const DiagPort *port))
{
	for (guint i = 0; ports && i < ports->len; i++) {
		double gbps = rate_of(ports->pdata[i]).gbps;

		if (gbps > 0)
			metrics_real(metrics, metrics_port(metrics, ports->pdata[i]),
				     gbps * BYTES_IN_GIGABIT);
	}
}

void metrics_common(Metrics *metrics, gboolean complete, const GPtrArray *ports)
{
	metrics_family(metrics, "complete", "Whether everything could be read.");
	metrics_count(metrics, NULL, complete);
	metrics_family(metrics, "last_run_timestamp_seconds", "When this was written.");
	metrics_count(metrics, NULL, g_get_real_time() / G_USEC_PER_SEC);
	metrics_family(metrics, "link_rate_bytes_per_second", "The rate that the link runs at.");
	add_rates(metrics, ports, diag_link_rate);
	metrics_family(metrics, "link_best_rate_bytes_per_second",
		       "The best rate that both ends support.");
	add_rates(metrics, ports, best_rate);
}
