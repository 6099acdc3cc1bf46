#include <libdiag/fabric/counts.h>
#include <libdiag/fabric/private.h>

struct DiagReading {
	GHashTable *samples;
};

typedef struct {
	gint64 time;
	gboolean failed;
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

static gboolean take_field(Sample *sample, guint index, const DiagRecord *record, DiagField field)
{
	if (field == DIAG_N_FIELDS || !diag_record_has(record, field))
		return FALSE;
	sample->values[index] = diag_record_get(record, field);
	sample->widths[index] = diag_field_info(field)->width;
	return TRUE;
}

/* Returns whether any counter is known. */
static gboolean take_sample(const DiagPort *port, Sample *sample)
{
	const DiagRecord *narrow = diag_port_record(port, DIAG_ATTR_COUNTERS);
	const DiagRecord *wide = diag_port_record(port, DIAG_ATTR_WIDE_COUNTERS);
	gboolean any = FALSE;

	*sample = (Sample){ .time = port->counted_at,
			    .failed = diag_record_failed(narrow) || diag_record_failed(wide) };
	for (guint i = 0; (narrow || wide) && i < DIAG_N_COUNTERS; i++)
		any |= take_field(sample, i, wide, diag_counter_nth(i)->wide) ||
		       take_field(sample, i, narrow, diag_counter_nth(i)->narrow);
	return any;
}

static gboolean add_sample(DiagReading *reading, const DiagPort *port)
{
	Sample sample;
	gboolean known = take_sample(port, &sample);

	if (known || sample.failed)
		g_hash_table_insert(reading->samples, key_of(port),
				    g_memdup2(&sample, sizeof(sample)));
	return known;
}

DiagReading *diag_reading_new(const DiagFabric *fabric)
{
	g_autoptr(DiagReading) reading = g_new0(DiagReading, 1);
	gboolean any = FALSE;

	reading->samples = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	DIAG_FOR_EACH_NODE(node, fabric)
		DIAG_FOR_EACH_PORT(port, node)
			any |= add_sample(reading, port);
	return any ? g_steal_pointer(&reading) : NULL;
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

	/* The most bytes that can be shown are a maximum too. */
	count.saturated |= count.value == G_MAXUINT64;
	/* A counter that was already stuck has not stood still, and twins need not agree. */
	if (!before || before->widths[index] != now->widths[index] ||
	    (count.saturated && is_saturated(before, index)))
		return count;
	count.has_delta = TRUE;
	count.reset = raw < before->values[index];
	count.delta = in_units(index, count.reset ? raw : raw - before->values[index]);
	return count;
}

static const Sample *sample_before(const DiagPort *port, const DiagReading *earlier)
{
	g_autofree char *key = earlier ? key_of(port) : NULL;
	const Sample *before = earlier ? g_hash_table_lookup(earlier->samples, key) : NULL;

	/* Two files the wrong way round would make every total look like a rise after a reset. */
	if (before && port->counted_at && before->time > port->counted_at)
		return NULL;
	return before;
}

DiagCounts diag_port_counts(const DiagPort *port, const DiagReading *earlier)
{
	const Sample *before = sample_before(port, earlier);
	DiagCounts counts = { .earlier_failed = before && before->failed };
	gboolean comparable = !counts.earlier_failed;
	Sample now;

	counts.any_known = take_sample(port, &now);
	for (guint i = 0; i < DIAG_N_COUNTERS; i++) {
		if (!now.widths[i])
			continue;
		counts.of[i] = count_of(&now, before, i);
		counts.any_delta |= counts.of[i].has_delta;
		if (diag_counter_nth(i)->kind != DIAG_COUNTS_ERRORS)
			continue;
		counts.has_errors = TRUE;
		comparable &= before && before->widths[i] == now.widths[i];
	}
	counts.errors_compared = counts.has_errors && comparable;
	if (counts.any_delta && before && before->time && now.time)
		counts.seconds = (double)(now.time - before->time) / G_USEC_PER_SEC;
	return counts;
}

DiagCount diag_port_count(const DiagPort *port, const char *name, const DiagReading *earlier)
{
	const DiagCounter *counter = diag_counter_find(name);

	return counter ? diag_port_counts(port, earlier).of[diag_counter_index(counter)] :
			 (DiagCount){ 0 };
}
