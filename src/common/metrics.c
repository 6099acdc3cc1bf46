#include <src/common/metrics.h>

#define BYTES_IN_GIGABIT 125e6

typedef struct {
	char *alone, *with_peer;
} PortLabels;

static void free_port_labels(gpointer data)
{
	PortLabels *labels = data;

	g_free(labels->alone);
	g_free(labels->with_peer);
	g_free(labels);
}

Metrics metrics_begin(FILE *file, const char *prefix)
{
	return (Metrics){ file, prefix,
			  .ports = g_hash_table_new_full(NULL, NULL, NULL, free_port_labels),
			  .copies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) };
}

void metrics_end(Metrics *metrics)
{
	g_hash_table_unref(metrics->copies);
	g_hash_table_unref(metrics->ports);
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
	if (labels && metrics->shared)
		fprintf(metrics->file, "{%s,%s}", labels, metrics->shared);
	else if (labels || metrics->shared)
		fprintf(metrics->file, "{%s}", labels ?: metrics->shared);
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

void metrics_add_end(GString *labels, const char *prefix, const DiagNode *node,
		     const DiagPort *port)
{
	g_autofree char *name = g_strconcat(prefix, "name", NULL);
	g_autofree char *host = g_strconcat(prefix, "host", NULL);

	diag_text_add(labels, ",", "%sguid=\"" DIAG_GUID_FORMAT "\"", prefix,
		      diag_node_guid(node) ?:
			      port	   ? diag_port_guid(port) :
					     0);
	metrics_add_label(labels, name, diag_node_name(node));
	if (port)
		g_string_append_printf(labels, ",%sport=\"%u\"", prefix, diag_port_number(port));
	if (diag_node_host(node))
		metrics_add_label(labels, host, diag_node_host(node));
}

static const PortLabels *labels_of(Metrics *metrics, const DiagPort *port)
{
	PortLabels *known = g_hash_table_lookup(metrics->ports, port);
	const DiagPort *peer = diag_port_peer(port);
	GString *labels;
	guint copies;

	if (known)
		return known;
	labels = g_string_new(NULL);
	metrics_add_end(labels, "", diag_port_node(port), port);
	/* One repeated series would make Prometheus drop the whole file. */
	copies = GPOINTER_TO_UINT(g_hash_table_lookup(metrics->copies, labels->str));
	g_hash_table_insert(metrics->copies, g_strdup(labels->str), GUINT_TO_POINTER(copies + 1));
	if (copies)
		g_string_append_printf(labels, ",copy=\"%u\"", copies);
	known = g_new(PortLabels, 1);
	known->alone = g_strdup(labels->str);
	if (peer)
		metrics_add_end(labels, "peer_", diag_port_node(peer), peer);
	known->with_peer = g_string_free(labels, FALSE);
	g_hash_table_insert(metrics->ports, (gpointer)port, known);
	return known;
}

const char *metrics_port(Metrics *metrics, const DiagPort *port)
{
	return labels_of(metrics, port)->with_peer;
}

const char *metrics_port_alone(Metrics *metrics, const DiagPort *port)
{
	return labels_of(metrics, port)->alone;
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
