#include <libdiag/fabric/counts.h>
#include <libdiag/fabric/private.h>

struct DiagReading {
	GHashTable *samples;
};

enum {
	NARROW,
	WIDE,
	N_TWINS
};

typedef struct {
	gint64 time;
	gboolean failed;
	guint32 known[N_TWINS], wrapped; /* a bit for each counter */
	guint64 values[N_TWINS][DIAG_N_COUNTERS];
} Sample;

/* Firmware that subtracts a larger number from a smaller leaves a value just below 2^64. */
#define FIRST_WRAPPED (G_MAXUINT64 - G_MAXUINT32)

/* The name tells apart the nodes that a GUID does not. */
static char *key_of(const DiagPort *port)
{
	const DiagNode *node = port->node;
	gboolean unique =
		node->guid && diag_fabric_lookup(node->fabric, node->guid) == node && !node->twin;

	return g_strdup_printf(DIAG_GUID_FORMAT " %u %s", node->guid, port->number,
			       unique ? "" : diag_node_label(node));
}

static DiagField field_of(guint twin, guint index)
{
	return twin == WIDE ? diag_counter_nth(index)->wide : diag_counter_nth(index)->narrow;
}

static gboolean has(const Sample *sample, guint twin, guint index)
{
	return sample && sample->known[twin] >> index & 1;
}

static void take_twin(Sample *sample, guint twin, const DiagRecord *record)
{
	sample->failed |= diag_record_failed(record);
	for (guint i = 0; record && i < DIAG_N_COUNTERS; i++) {
		DiagField field = field_of(twin, i);

		if (field == DIAG_N_FIELDS || !diag_record_has(record, field))
			continue;
		sample->values[twin][i] = diag_record_get(record, field);
		if (sample->values[twin][i] >= FIRST_WRAPPED)
			sample->wrapped |= 1U << i;
		else
			sample->known[twin] |= 1U << i;
	}
}

/* Returns whether any counter is known. */
static gboolean take_records(DiagRecord *records, Sample *sample)
{
	take_twin(sample, NARROW, diag_records_find(records, DIAG_ATTR_COUNTERS));
	take_twin(sample, WIDE, diag_records_find(records, DIAG_ATTR_WIDE_COUNTERS));
	return sample->known[NARROW] || sample->known[WIDE];
}

static gboolean take_sample(const DiagPort *port, Sample *sample)
{
	*sample = (Sample){ .time = port->counted_at };
	return take_records(port->records, sample);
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

static gboolean is_saturated(const Sample *sample, guint twin, guint index)
{
	return sample->values[twin][index] == diag_field_max(field_of(twin, index));
}

/* Some firmware counts errors in only one of the twins. Narrow traffic counters fill in seconds. */
static guint larger_twin(const Sample *sample, guint index)
{
	if (!has(sample, WIDE, index))
		return NARROW;
	if (!has(sample, NARROW, index) || diag_counter_nth(index)->kind >= DIAG_COUNTS_BYTES)
		return WIDE;
	return sample->values[NARROW][index] > sample->values[WIDE][index] ? NARROW : WIDE;
}

static gboolean has_fallen(const Sample *now, const Sample *before, guint index)
{
	for (guint twin = 0; twin < N_TWINS; twin++)
		if (has(now, twin, index) && has(before, twin, index) &&
		    now->values[twin][index] < before->values[twin][index])
			return TRUE;
	return FALSE;
}

static guint64 in_units(guint index, guint64 raw)
{
	guint64 bytes;

	if (diag_counter_nth(index)->kind != DIAG_COUNTS_BYTES)
		return raw;
	return g_uint64_checked_mul(&bytes, raw, DIAG_COUNTER_WORD) ? bytes : G_MAXUINT64;
}

/* Each twin is compared with itself. One that was already stuck has not stood still. */
static void add_rise(DiagCount *count, const Sample *now, const Sample *before, guint index)
{
	guint larger = larger_twin(now, index);

	for (guint twin = 0; twin < N_TWINS; twin++) {
		guint64 rise = now->values[twin][index] - before->values[twin][index];

		if (!has(now, twin, index) || !has(before, twin, index) ||
		    is_saturated(before, twin, index) ||
		    (twin != larger && count->saturated && !rise) ||
		    (twin != larger && diag_counter_nth(index)->kind >= DIAG_COUNTS_BYTES))
			continue;
		count->has_delta = TRUE;
		count->delta = MAX(count->delta, in_units(index, rise));
	}
}

static DiagCount count_of(const Sample *now, const Sample *before, gboolean cleared, guint index)
{
	guint twin = larger_twin(now, index);
	DiagCount count = { TRUE, is_saturated(now, twin, index),
			    in_units(index, now->values[twin][index]) };

	/* The most bytes that can be shown are a maximum too. */
	count.saturated |= count.value == G_MAXUINT64;
	if (cleared) {
		count.has_delta = TRUE;
		count.reset = count.value || has_fallen(now, before, index);
		count.delta = count.value;
	} else if (before) {
		add_rise(&count, now, before, index);
	}
	return count;
}

static gboolean is_comparable(const Sample *now, const Sample *before, guint index)
{
	return (has(now, NARROW, index) && has(before, NARROW, index)) ||
	       (has(now, WIDE, index) && has(before, WIDE, index));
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

static void add_own_rises(DiagCounts *counts, const guint64 *rises)
{
	for (guint i = 0; i < DIAG_N_COUNTERS; i++) {
		if (!counts->of[i].known || diag_counter_nth(i)->kind >= DIAG_COUNTS_BYTES)
			continue;
		counts->of[i].has_delta = counts->any_delta = TRUE;
		counts->of[i].delta = rises[i];
	}
	counts->errors_compared = counts->has_errors;
}

DiagCounts diag_port_counts(const DiagPort *port, const DiagReading *earlier)
{
	const Sample *before = sample_before(port, earlier);
	DiagCounts counts = { .earlier_failed = before && before->failed,
			      .earlier_lacks = !before };
	gboolean comparable = !counts.earlier_failed;
	Sample now;

	counts.any_known = take_sample(port, &now);
	/* Counters are cleared together, and one may since have passed its old value. */
	for (guint i = 0; before && i < DIAG_N_COUNTERS; i++)
		counts.cleared |= has_fallen(&now, before, i);
	for (guint i = 0; i < DIAG_N_COUNTERS; i++) {
		gboolean is_error = diag_counter_nth(i)->kind == DIAG_COUNTS_ERRORS;

		if (!has(&now, NARROW, i) && !has(&now, WIDE, i)) {
			counts.wrapped |= is_error && now.wrapped >> i & 1;
			continue;
		}
		counts.of[i] = count_of(&now, before, counts.cleared, i);
		counts.any_delta |= counts.of[i].has_delta;
		counts.has_errors |= is_error;
		comparable &= !is_error || is_comparable(&now, before, i);
	}
	counts.errors_compared = counts.has_errors && comparable;
	if (counts.any_delta && before && before->time && now.time)
		counts.seconds = (double)(now.time - before->time) / G_USEC_PER_SEC;
	if (!earlier && port->rises)
		add_own_rises(&counts, port->rises);
	return counts;
}

void diag_port_set_rises(DiagPort *port, DiagRecord *records)
{
	Sample sample = { 0 };

	if (!take_records(records, &sample))
		return;
	g_free(port->rises);
	port->rises = g_new0(guint64, DIAG_N_COUNTERS);
	for (guint i = 0; i < DIAG_N_COUNTERS; i++)
		if (diag_counter_nth(i)->kind < DIAG_COUNTS_BYTES)
			port->rises[i] = sample.values[larger_twin(&sample, i)][i];
}

gboolean diag_port_is_idle(const DiagPort *port)
{
	Sample sample;

	if (!diag_port_is_external(port) || !diag_port_is_down(port))
		return FALSE;
	take_sample(port, &sample);
	for (guint i = 0; i < DIAG_N_COUNTERS; i++)
		if (diag_counter_nth(i)->kind == DIAG_COUNTS_ERRORS &&
		    (sample.values[NARROW][i] || sample.values[WIDE][i]))
			return FALSE;
	return TRUE;
}

DiagCount diag_port_count(const DiagPort *port, const char *name, const DiagReading *earlier)
{
	const DiagCounter *counter = diag_counter_find(name);

	return counter ? diag_port_counts(port, earlier).of[diag_counter_index(counter)] :
			 (DiagCount){ 0 };
}
