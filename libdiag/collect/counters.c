/* Reads and clears counters. Each agent first says which it has, in its ClassPortInfo. */
#include <libdiag/collect/collect.h>
#include <libdiag/wire/counter.h>

/* Bits of the agent's two masks. */
enum {
	HAS_WIDE = 9,
	HAS_WIDE_WITHOUT_CASTS = 10,
	HAS_WIDE_ERRORS = 1,
};

/* Where a request names the port, and a Set the counters to clear. */
enum {
	PORT_SELECT = 1,
	COUNTER_SELECT = 2,
	WIDE_COUNTER_SELECT2 = 4,
	COUNTER_SELECT2 = 18,
};

typedef struct {
	DiagEngine *engine;
	gint64 clock_offset; /* from the monotonic clock to the calendar */
	gboolean clear;
	GPtrArray *uncleared;
	gboolean raw; /* the masks of adapters have not been asked for */
} Counting;

static gboolean agent_has(const DiagPort *port, DiagField mask, guint bit)
{
	return diag_port_get(port, mask) >> bit & 1;
}

static gboolean has_wide_errors(const DiagPort *port)
{
	return agent_has(port, DIAG_FIELD_PM_CAP_MASK2, HAS_WIDE_ERRORS);
}

static gboolean has_wide_traffic(const DiagPort *port)
{
	return agent_has(port, DIAG_FIELD_PM_CAP_MASK, HAS_WIDE) ||
	       agent_has(port, DIAG_FIELD_PM_CAP_MASK, HAS_WIDE_WITHOUT_CASTS);
}

static gboolean has_counter(const DiagPort *port, const DiagCounter *counter)
{
	return counter->mask_bit < 0 || agent_has(port, DIAG_FIELD_PM_CAP_MASK, counter->mask_bit);
}

static gboolean has_wide_counter(const DiagPort *port, const DiagCounter *counter)
{
	if (counter->kind >= DIAG_COUNTS_BYTES)
		return has_counter(port, counter) && has_wide_traffic(port);
	return has_counter(port, counter) && has_wide_errors(port);
}

/* The bytes of a counter that the agent lacks are reserved, and must not read as 0. */
static void forget_absent(const DiagPort *port, DiagRecord *record)
{
	gboolean wide = record->attr == DIAG_ATTR_WIDE_COUNTERS;
	const DiagCounter *counter;

	for (guint i = 0; (counter = diag_counter_nth(i)); i++) {
		if (wide && !has_wide_counter(port, counter))
			diag_record_forget(record, counter->wide);
		else if (!wide && counter->narrow != DIAG_N_FIELDS && !has_counter(port, counter))
			diag_record_forget(record, counter->narrow);
	}
}

/* Selects every counter that the agent has, and no reserved bit. */
static void select_all(const DiagPort *port, DiagAttr attr, guint8 *data)
{
	guint optional = has_counter(port, diag_counter_find("PortXmitWait")) |
			 has_counter(port, diag_counter_find("QP1Dropped")) << 1;

	if (attr == DIAG_ATTR_COUNTERS) {
		diag_bits_set(data, COUNTER_SELECT * 8, 16, 0xffff);
		data[COUNTER_SELECT2] = optional;
		return;
	}
	if (has_wide_traffic(port))
		diag_bits_set(data, COUNTER_SELECT * 8, 16,
			      agent_has(port, DIAG_FIELD_PM_CAP_MASK, HAS_WIDE) ? 0xff : 0x0f);
	if (has_wide_errors(port))
		diag_bits_set(data, WIDE_COUNTER_SELECT2 * 8, 32, 0xfff | optional << 12);
}

static GBytes *selection_of(const DiagPort *port, DiagAttr attr, gboolean clear)
{
	guint8 data[COUNTER_SELECT2 + 1] = { [PORT_SELECT] = port->number };

	if (clear)
		select_all(port, attr, data);
	return g_bytes_new(data, sizeof(data));
}

static void ask(Counting *counting, DiagPort *port, DiagAttr attr, DiagReplyFunc done)
{
	DiagRoute route = { .lid = diag_port_get(port, DIAG_FIELD_LID) };
	DiagRequest request = diag_attr_request(port, attr);
	g_autoptr(GBytes) selection = NULL;

	request.done = done ?: request.done;
	request.owner = counting;
	if (attr != DIAG_ATTR_PM_CLASS) {
		request.set = counting->clear;
		selection = selection_of(port, attr, counting->clear);
	}
	diag_engine_submit(counting->engine, port->node, &request, &route, selection);
}

static void on_counters(const DiagRequest *request, const DiagReply *reply)
{
	Counting *counting = request->owner;
	DiagAttr attr = request->attr;
	DiagPort *port = request->subject;

	if (request->set) {
		if (reply->outcome != DIAG_REPLY_OK &&
		    !g_ptr_array_find(counting->uncleared, port, NULL))
			g_ptr_array_add(counting->uncleared, port);
	} else if (diag_attr_store(request, reply)) {
		if (!counting->raw || diag_port_has(port, DIAG_FIELD_PM_CAP_MASK))
			forget_absent(port, diag_records_find(port->records, attr));
		port->counted_at = g_get_monotonic_time() + counting->clock_offset;
	}
}

static gboolean is_barred(const DiagPort *port)
{
	return diag_record_state(diag_port_record(port, DIAG_ATTR_COUNTERS)) >= DIAG_RECORD_NO_LID;
}

static gboolean read_classes(Counting *counting, const GPtrArray *ports, GError **error)
{
	g_autoptr(GHashTable) asked = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < ports->len; i++) {
		DiagPort *end = diag_port_end_port(ports->pdata[i]);

		if (!is_barred(ports->pdata[i]) && !diag_port_has(end, DIAG_FIELD_PM_CAP_MASK) &&
		    g_hash_table_add(asked, end))
			ask(counting, end, DIAG_ATTR_PM_CLASS, NULL);
	}
	return diag_engine_run(counting->engine, error);
}

/* Returns whether the port can be asked. If not, that is noted. */
static gboolean check_agent(Counting *counting, DiagPort *port)
{
	const DiagRecord *class = diag_port_record(diag_port_end_port(port), DIAG_ATTR_PM_CLASS);

	if (!is_barred(port) && diag_record_state(class) != DIAG_RECORD_SILENT)
		return TRUE;
	if (counting->clear)
		g_ptr_array_add(counting->uncleared, port);
	else if (!is_barred(port))
		diag_port_store(port,
				diag_record_new_empty(DIAG_ATTR_COUNTERS, DIAG_RECORD_SILENT));
	return FALSE;
}

/* Both twins, since ConnectX-7 counts symbol errors only in the narrow one. */
static void ask_port(Counting *counting, DiagPort *port)
{
	if (!check_agent(counting, port))
		return;
	ask(counting, port, DIAG_ATTR_COUNTERS, on_counters);
	if (has_wide_errors(port) || has_wide_traffic(port))
		ask(counting, port, DIAG_ATTR_WIDE_COUNTERS, on_counters);
}

static gboolean run(Counting *counting, const GPtrArray *ports, GError **error)
{
	if (!read_classes(counting, ports, error))
		return FALSE;
	for (guint i = 0; i < ports->len; i++)
		ask_port(counting, ports->pdata[i]);
	return diag_engine_run(counting->engine, error);
}

gboolean diag_counters_read(DiagEngine *engine, const GPtrArray *ports, gint64 clock_offset,
			    GError **error)
{
	return run(&(Counting){ engine, clock_offset }, ports, error);
}

/*
 * Two readings see both twins. An adapter gives the wide ones in place of its masks, which matter
 * only if the twins differ. A switch gives them in place of the narrow ones, the first time.
 */
static void ask_for_errors(Counting *counting, DiagPort *port)
{
	gboolean of_switch = port->node->type == DIAG_NODE_SWITCH;
	gboolean wide = !port->counted_at && (!of_switch || has_wide_errors(port));

	if (!check_agent(counting, port))
		return;
	if (!wide || !of_switch)
		ask(counting, port, DIAG_ATTR_COUNTERS, on_counters);
	if (wide)
		ask(counting, port, DIAG_ATTR_WIDE_COUNTERS, on_counters);
}

static gboolean twins_differ(const DiagRecord *narrow, const DiagRecord *wide)
{
	const DiagCounter *counter;

	for (guint i = 0; (counter = diag_counter_nth(i)); i++) {
		guint64 value;

		if (counter->kind > DIAG_COUNTS_SIDE_EFFECTS ||
		    !diag_record_has(narrow, counter->narrow))
			continue;
		value = diag_record_get(narrow, counter->narrow);
		if (value == diag_field_max(counter->narrow) ||
		    (diag_record_has(wide, counter->wide) &&
		     value != diag_record_get(wide, counter->wide)))
			return TRUE;
	}
	return FALSE;
}

/* Whether one request was too few: the twins differ, or the wide ones were not given. */
static gboolean needs_more(const DiagPort *port)
{
	const DiagRecord *narrow = diag_port_record(port, DIAG_ATTR_COUNTERS);
	const DiagRecord *wide = diag_port_record(port, DIAG_ATTR_WIDE_COUNTERS);

	if (!narrow)
		return diag_record_state(wide) == DIAG_RECORD_UNSUPPORTED;
	return !diag_record_failed(narrow) &&
	       (diag_record_failed(wide) || twins_differ(narrow, wide));
}

static void ask_for_more(Counting *counting, DiagPort *port)
{
	DiagRecord *narrow = diag_records_find(port->records, DIAG_ATTR_COUNTERS);

	diag_records_remove(&port->records, DIAG_ATTR_WIDE_COUNTERS);
	if (!check_agent(counting, port))
		return;
	if (!narrow) {
		ask(counting, port, DIAG_ATTR_COUNTERS, on_counters);
		return;
	}
	forget_absent(port, narrow);
	if (has_wide_errors(port))
		ask(counting, port, DIAG_ATTR_WIDE_COUNTERS, on_counters);
}

gboolean diag_counters_read_errors(DiagEngine *engine, const GPtrArray *ports, gint64 clock_offset,
				   GError **error)
{
	Counting counting = { engine, clock_offset, .raw = TRUE };
	g_autoptr(GPtrArray) of_switches = g_ptr_array_new();
	g_autoptr(GPtrArray) doubtful = g_ptr_array_new();

	for (guint i = 0; i < ports->len; i++)
		if (diag_port_node(ports->pdata[i])->type == DIAG_NODE_SWITCH)
			g_ptr_array_add(of_switches, ports->pdata[i]);
	if (!read_classes(&counting, of_switches, error))
		return FALSE;
	for (guint i = 0; i < ports->len; i++)
		ask_for_errors(&counting, ports->pdata[i]);
	if (!diag_engine_run(engine, error))
		return FALSE;
	for (guint i = 0; i < ports->len; i++)
		if (needs_more(ports->pdata[i]))
			g_ptr_array_add(doubtful, ports->pdata[i]);
	if (!read_classes(&counting, doubtful, error))
		return FALSE;
	for (guint i = 0; i < doubtful->len; i++)
		ask_for_more(&counting, doubtful->pdata[i]);
	return diag_engine_run(engine, error);
}

static gboolean has_stopped(const DiagPort *port)
{
	const DiagCounter *counter;

	for (guint i = 0; (counter = diag_counter_nth(i)); i++)
		if (counter->kind <= DIAG_COUNTS_CONGESTION &&
		    diag_port_get(port, counter->narrow) == diag_field_max(counter->narrow))
			return TRUE;
	return FALSE;
}

gboolean diag_counters_read_narrow(DiagEngine *engine, const GPtrArray *ports, gint64 clock_offset,
				   GError **error)
{
	Counting counting = { engine, clock_offset };

	if (!read_classes(&counting, ports, error))
		return FALSE;
	for (guint i = 0; i < ports->len; i++)
		if (check_agent(&counting, ports->pdata[i]))
			ask(&counting, ports->pdata[i], DIAG_ATTR_COUNTERS, on_counters);
	if (!diag_engine_run(engine, error))
		return FALSE;
	for (guint i = 0; i < ports->len; i++)
		if (has_stopped(ports->pdata[i]) && has_wide_errors(ports->pdata[i]))
			ask(&counting, ports->pdata[i], DIAG_ATTR_WIDE_COUNTERS, on_counters);
	return diag_engine_run(engine, error);
}

static void on_glance(const DiagRequest *request, const DiagReply *reply)
{
	DiagPort *port = request->subject;

	if (reply->outcome == DIAG_REPLY_OK && diag_attr_store(request, reply))
		forget_absent(port, diag_records_find(port->records, DIAG_ATTR_COUNTERS));
}

void diag_counters_glance(DiagEngine *engine, const GPtrArray *ports)
{
	Counting counting = { engine };

	for (guint i = 0; i < ports->len; i++)
		ask(&counting, ports->pdata[i], DIAG_ATTR_COUNTERS, on_glance);
	diag_engine_run(engine, NULL);
}

gboolean diag_counters_zero(DiagEngine *engine, const GPtrArray *ports, GPtrArray *uncleared,
			    GError **error)
{
	return run(&(Counting){ engine, 0, TRUE, uncleared }, ports, error);
}
