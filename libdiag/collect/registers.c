/*
 * Reads NVIDIA's registers. Nothing says how many requests firmware can take, so each node has a
 * list of them, and the reply to one sends the next.
 */
#include <libdiag/collect/registers.h>
#include <libdiag/wire/register.h>

typedef struct {
	DiagEngine *engine;
	const DiagSettings *settings;
	const GPtrArray *ports;
	GHashTable *obstacles;
	GHashTable *turns; /* of Turns, by node */
	guint n_done, n_planned;
} Reader;

typedef struct {
	DiagPort *port;
	DiagAttr attr;
} Turn;

typedef struct {
	Reader *reader;
	GArray *list; /* of Turn */
	guint next;
	gboolean answered; /* its last request */
} Turns;

gboolean diag_attr_is_in_vendor_class(DiagAttr attr)
{
	DiagService service = diag_attr_row(attr)->service;

	return service == DIAG_SERVICE_VENDOR || service == DIAG_SERVICE_REGISTER;
}

static void free_turns(gpointer turns)
{
	g_array_unref(((Turns *)turns)->list);
	g_free(turns);
}

static void report_progress(const Reader *reader)
{
	const DiagSettings *settings = reader->settings;

	if (settings->read_progress)
		settings->read_progress(reader->n_done, reader->n_planned, settings->user_data);
}

static void on_reply(const DiagRequest *request, const DiagReply *reply);

static void send_next(Turns *turns)
{
	Turn turn = g_array_index(turns->list, Turn, turns->next++);
	DiagRoute route = { .lid = diag_port_get(turn.port, DIAG_FIELD_LID) };
	DiagRequest request = diag_attr_request(turn.port, turn.attr);
	g_autoptr(GBytes) payload = NULL;

	request.done = on_reply;
	request.owner = turns;
	if (request.service == DIAG_SERVICE_REGISTER) {
		guint8 index[DIAG_REGISTER_INDEX_SIZE];

		request.modifier = request.attr_id;
		request.attr_id = DIAG_REGISTER_GET;
		diag_register_index(turn.attr, turn.port->number,
				    turn.port->node->type == DIAG_NODE_SWITCH, index);
		payload = g_bytes_new(index, sizeof(index));
	}
	diag_engine_submit(turns->reader->engine, turn.port->node, &request, &route, payload);
}

/* Firmware refuses some registers of a port that has no link. */
static void store(const DiagRequest *request, const DiagReply *reply)
{
	DiagPort *port = request->subject;

	if (reply->outcome == DIAG_REPLY_REJECTED &&
	    (diag_register_is_lacking(reply->status) || diag_port_is_down(port)))
		diag_port_store(port,
				diag_record_new_empty(request->attr, DIAG_RECORD_UNSUPPORTED));
	else
		diag_attr_store(request, reply);
}

/* A silent node is given up, but one bad module does not hide the other ports of its switch. */
static void on_reply(const DiagRequest *request, const DiagReply *reply)
{
	Turns *turns = request->owner;
	gboolean answered = reply->outcome != DIAG_REPLY_SILENT;

	if (reply->outcome == DIAG_REPLY_CANCELLED)
		return;
	store(request, reply);
	turns->reader->n_done++;
	report_progress(turns->reader);
	if ((answered || turns->answered) && turns->next < turns->list->len)
		send_next(turns);
	turns->answered = answered;
}

static Turns *turns_of(Reader *reader, DiagNode *node)
{
	Turns *turns = g_hash_table_lookup(reader->turns, node);

	if (!turns) {
		turns = g_new(Turns, 1);
		*turns = (Turns){ reader, g_array_new(FALSE, FALSE, sizeof(Turn)) };
		g_hash_table_insert(reader->turns, node, turns);
	}
	return turns;
}

/* A node's own attribute is asked for through the first of its ports that can be reached. */
static void plan(Reader *reader, DiagAttr attr)
{
	g_autoptr(GHashTable) planned = g_hash_table_new(NULL, NULL);
	gboolean of_node = diag_attr_is_of_node(attr);

	for (guint i = 0; i < reader->ports->len; i++) {
		Turn turn = { reader->ports->pdata[i], attr };
		DiagNode *node = turn.port->node;
		DiagRecordState obstacle = GPOINTER_TO_UINT(
			g_hash_table_lookup(reader->obstacles, diag_port_end_port(turn.port)));

		if (of_node && g_hash_table_contains(planned, node))
			continue;
		/* The last reading must not pass for this one. */
		diag_records_remove(of_node ? &node->records : &turn.port->records, attr);
		if (!diag_attr_is_offered(turn.port, attr)) {
			if (attr == DIAG_ATTR_VENDOR_INFO)
				diag_node_store(
					node, diag_record_new_empty(attr, DIAG_RECORD_UNSUPPORTED));
		} else if (obstacle) {
			diag_port_store(turn.port, diag_record_new_empty(attr, obstacle));
		} else {
			g_array_append_val(turns_of(reader, node)->list, turn);
			g_hash_table_add(planned, node);
			reader->n_planned++;
		}
	}
}

static gboolean read_service(Reader reader, DiagService service, guint groups, GError **error)
{
	g_autoptr(GHashTable) by_node = g_hash_table_new_full(NULL, NULL, NULL, free_turns);
	gboolean ok;

	reader.turns = by_node;
	for (DiagAttr attr = 0; attr < DIAG_N_ATTRS; attr++)
		if (diag_attr_row(attr)->service == service && diag_attr_groups(attr) & groups)
			plan(&reader, attr);
	for (guint i = 0; i < reader.ports->len; i++) {
		Turns *turns = g_hash_table_lookup(by_node, diag_port_node(reader.ports->pdata[i]));

		if (turns && !turns->next)
			send_next(turns);
	}
	ok = diag_engine_run(reader.engine, error);
	reader.n_done = reader.n_planned;
	report_progress(&reader);
	return ok;
}

/* GeneralInfo comes first, since it tells who has registers. */
gboolean diag_registers_read(DiagEngine *engine, const DiagSettings *settings,
			     const GPtrArray *ports, guint groups, GHashTable *obstacles,
			     GError **error)
{
	Reader reader = { engine, settings, ports, obstacles };

	return read_service(reader, DIAG_SERVICE_VENDOR, groups, error) &&
	       read_service(reader, DIAG_SERVICE_REGISTER, groups, error);
}
