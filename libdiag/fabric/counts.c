#include <libdiag/fabric/counts.h>
#include <libdiag/fabric/private.h>

struct DiagReading {
	GHashTable *samples;
};

typedef struct {
	gint64 time;
	guint64 values[DIAG_N_COUNTERS];
	guint8 widths[DIAG_N_COUNTERS]; /* in bits; 0 for unknown */
} Sample;

/* The name tells apart the nodes that a GUID does not. */
static char *key_of(const DiagPort *port)
{
	const DiagNode *node = port->node;
	gboolean unique =
		node->guid && diag_fabric_lookup(node->fabric, node->guid) == node && !node->twin;

	return g_strdup_printf(DIAG_GUID_FORMAT " %u %s", node->guid, port->number,
			       unique ? "" : diag_node_label(node));
}

static gboolean take_sample(const DiagPort *port, Sample *sample)
{
	const DiagRecord *narrow = diag_port_record(port, DIAG_ATTR_COUNTERS);
	const DiagRecord *wide = diag_port_record(port, DIAG_ATTR_WIDE_COUNTERS);
	gboolean any = FALSE;

	*sample = (Sample){ port->counted_at };
	for (guint i = 0; (narrow || wide) && i < DIAG_N_COUNTERS; i++) {
		const DiagCounter *counter = diag_counter_nth(i);
		gboolean is_wide = diag_record_has(wide, counter->wide);
		DiagField field = is_wide ? counter->wide : counter->narrow;

		if (!is_wide && (field == DIAG_N_FIELDS || !diag_record_has(narrow, field)))
			continue;
		sample->values[i] = diag_record_get(is_wide ? wide : narrow, field);
		sample->widths[i] = diag_field_info(field)->width;
		any = TRUE;
	}
	return any;
}

DiagReading *diag_reading_new(const DiagFabric *fabric)
{
	g_autoptr(DiagReading) reading = g_new0(DiagReading, 1);
	Sample sample;

	reading->samples = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	DIAG_FOR_EACH_NODE(node, fabric)
		DIAG_FOR_EACH_PORT(port, node)
			if (take_sample(port, &sample))
				g_hash_table_insert(reading->samples, key_of(port),
						    g_memdup2(&sample, sizeof(sample)));
	return g_hash_table_size(reading->samples) ? g_steal_pointer(&reading) : NULL;
}

void diag_reading_free(DiagReading *reading)
{
	if (reading)
		g_hash_table_unref(reading->samples);
	g_free(reading);
}

static gboolean is_saturated(const Sample *sample, guint index)
{
	return sample->values[index] == G_MAXUINT64 >> (64 - sample->widths[index]);
}

static guint64 in_units(guint index, guint64 raw)
{
	guint64 bytes;

	if (diag_counter_nth(index)->kind != DIAG_COUNTS_BYTES)
		return raw;
	return g_uint64_checked_mul(&bytes, raw, DIAG_COUNTER_WORD) ? bytes : G_MAXUINT64;
}

static DiagCount count_of(const Sample *now, const Sample *before, guint index)
{
	guint64 raw = now->values[index];
	DiagCount count = { TRUE, is_saturated(now, index), in_units(index, raw) };

	/* A counter that was already stuck has not stood still, and twins need not agree. */
	if (!before || before->widths[index] != now->widths[index] ||
	    (count.saturated && is_saturated(before, index)))
		return count;
	count.has_delta = TRUE;
	count.reset = raw < before->values[index];
	count.delta = in_units(index, count.reset ? raw : raw - before->values[index]);
	return count;
}

DiagCounts diag_port_counts(const DiagPort *port, const DiagReading *earlier)
{
	g_autofree char *key = earlier ? key_of(port) : NULL;
	const Sample *before = earlier ? g_hash_table_lookup(earlier->samples, key) : NULL;
	DiagCounts counts = { 0 };
	Sample now;

	counts.any_known = take_sample(port, &now);
	for (guint i = 0; i < DIAG_N_COUNTERS; i++) {
		if (now.widths[i])
			counts.of[i] = count_of(&now, before, i);
		counts.any_delta |= counts.of[i].has_delta;
	}
	if (before && before->time && now.time > before->time)
		counts.seconds = (double)(now.time - before->time) / G_USEC_PER_SEC;
	return counts;
}
