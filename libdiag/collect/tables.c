#include <libdiag/collect/tables.h>
#include <libdiag/wire/class.h>

enum {
	/* A table is read in two chains, in which each reply asks for a later block. */
	CHAINS = 2,
	PKEY_SIZE = 2
};

/* PathRecord: the fields to match, and where they lie in bytes. */
enum {
	MATCH_DLID = 1 << 4,
	MATCH_SLID = 1 << 5,
	MATCH_NUMB_PATH = 1 << 12,
	PATH_DLID = 40,
	PATH_SLID = 42,
	PATH_NUMB_PATH = 49,
	PATH_SL = 53,
	PATH_SIZE = 64
};

/* A switch may refuse the blocks past its top LID. */
static guint forwarding_size(const DiagPort *port, G_GNUC_UNUSED gboolean in_use)
{
	if (port->number || !diag_port_has(port, DIAG_FIELD_LINEAR_FDB_TOP))
		return 0;
	return diag_port_get(port, DIAG_FIELD_LINEAR_FDB_TOP) + 1;
}

/* An adapter answers for the port that the request came in by, so it needs a route of its own. */
static guint pkeys_size(const DiagPort *port, gboolean in_use)
{
	if (!diag_port_is_external(port))
		return port->route ? PKEY_SIZE * diag_port_get(port, DIAG_FIELD_PARTITION_CAP) : 0;
	if (in_use && (!diag_port_enforces_partitions(port) || !port->peer ||
		       diag_port_is_external(port->peer)))
		return 0;
	return PKEY_SIZE * diag_port_get(port, DIAG_FIELD_PARTITION_ENF_CAP);
}

static guint on_demand(G_GNUC_UNUSED const DiagPort *port, G_GNUC_UNUSED gboolean in_use)
{
	return 0;
}

static guint size_of(const DiagPort *port, DiagTableKind kind, gboolean in_use)
{
#define SIZE(id, name, wire_id, block_size, max_blocks, block_shift, port_shift, size, ...) size,
	static guint (*const sizes[])(const DiagPort *, gboolean) = { DIAG_TABLES(SIZE) };

	return sizes[kind](port, in_use);
}

static guint32 modifier_of(const DiagPort *port, DiagTableKind kind, guint block)
{
	const DiagTableRow *row = diag_table_row(kind);

	return block << row->block_shift |
	       (diag_port_is_external(port) ? (guint)port->number << row->port_shift : 0);
}

static guint block_of(const DiagRequest *request)
{
	return (request->modifier ^ modifier_of(request->subject, request->attr, 0)) >>
	       diag_table_row(request->attr)->block_shift;
}

static void submit(DiagEngine *engine, DiagPort *port, DiagTableKind kind, guint block,
		   DiagReplyFunc done)
{
	DiagRequest request = { .done = done,
				.owner = engine,
				.subject = port,
				.attr = kind,
				.attr_id = diag_table_row(kind)->id,
				.modifier = modifier_of(port, kind, block) };

	diag_engine_submit(engine, port->node, &request, diag_port_route(port), NULL);
}

static DiagRecordState state_of(const DiagReply *reply)
{
	if (reply->outcome == DIAG_REPLY_OK)
		return DIAG_RECORD_READ;
	return reply->outcome == DIAG_REPLY_REJECTED ? DIAG_RECORD_REJECTED : DIAG_RECORD_SILENT;
}

static void store(const DiagRequest *request, const DiagReply *reply)
{
	diag_table_store(diag_port_table(request->subject, request->attr), block_of(request),
			 state_of(reply), reply->data);
}

/* A chain ends at its second silence in a row, so a node that has died costs few time-outs. */
static void store_and_go_on(const DiagRequest *request, const DiagReply *reply)
{
	DiagTable *table = diag_port_table(request->subject, request->attr);
	guint block = block_of(request), next = block + CHAINS;

	store(request, reply);
	if (reply->outcome == DIAG_REPLY_CANCELLED ||
	    (reply->outcome == DIAG_REPLY_SILENT && block >= CHAINS &&
	     table->states[block - CHAINS] == DIAG_RECORD_SILENT)) {
		for (; next < table->n_blocks; next += CHAINS)
			diag_table_store(table, next, DIAG_RECORD_SILENT, NULL);
	} else if (next < table->n_blocks) {
		submit(request->owner, request->subject, request->attr, next, store_and_go_on);
	}
}

static void ask_port(DiagEngine *engine, DiagPort *port, guint groups, gboolean in_use)
{
	for (DiagTableKind kind = 0; kind < DIAG_N_TABLES; kind++) {
		guint size =
			diag_table_row(kind)->groups & groups ? size_of(port, kind, in_use) : 0;
		const DiagTable *table = size ? diag_port_size_table(port, kind, size) : NULL;

		for (guint block = 0; table && block < MIN(CHAINS, table->n_blocks); block++)
			submit(engine, port, kind, block, store_and_go_on);
	}
}

gboolean diag_read_tables(DiagEngine *engine, const GPtrArray *ports, guint groups, gboolean in_use,
			  GError **error)
{
	g_autoptr(GHashTable) asked = g_hash_table_new(NULL, NULL);

	for (guint i = 0; groups && i < ports->len; i++) {
		DiagPort *both[] = { diag_port_end_port(ports->pdata[i]), ports->pdata[i] };

		for (guint n = 0; n < G_N_ELEMENTS(both); n++)
			if (g_hash_table_add(asked, both[n]))
				ask_port(engine, both[n], groups, in_use);
	}
	return !g_hash_table_size(asked) || diag_engine_run(engine, error);
}

static DiagTable *make_room(DiagPort *port, DiagTableKind kind, guint block)
{
	DiagTable *table = diag_port_table(port, kind);
	guint size = (block + 1) * diag_table_row(kind)->block_size;

	return table && table->size >= size ? table : diag_port_size_table(port, kind, size);
}

void diag_table_ask(DiagEngine *engine, DiagPort *port, DiagTableKind kind, guint block)
{
	make_room(port, kind, block);
	submit(engine, port, kind, block, store);
}

static void store_levels(const DiagRequest *request, const DiagReply *reply)
{
	DiagPort *port = request->subject;
	gsize stride = request->method == DIAG_METHOD_GET_TABLE ? reply->stride : reply->size;

	if (reply->outcome != DIAG_REPLY_OK || stride < PATH_SIZE)
		return;
	for (gsize at = 0; at + stride <= reply->size; at += stride) {
		const guint8 *record = reply->data + at;
		guint lid = diag_bits_get(record, PATH_DLID * 8, 16);
		guint8 level = record[PATH_SL] & 0xf;

		if (diag_lid_is_assigned(lid) &&
		    diag_port_owns_lid(port, diag_bits_get(record, PATH_SLID * 8, 16)))
			diag_table_store(make_room(port, DIAG_TABLE_LEVELS, lid), lid,
					 DIAG_RECORD_READ, &level);
	}
}

void diag_levels_ask(DiagEngine *engine, guint sm_lid, DiagPort *port, guint lid)
{
	DiagRequest request = { .done = store_levels,
				.subject = port,
				.service = DIAG_SERVICE_SA,
				.method = lid ? 0 : DIAG_METHOD_GET_TABLE,
				.attr_id = diag_table_row(DIAG_TABLE_LEVELS)->id,
				.sa_components =
					MATCH_SLID | (lid ? MATCH_DLID | MATCH_NUMB_PATH : 0) };
	guint8 record[PATH_SIZE] = { [PATH_NUMB_PATH] = lid != 0 };
	g_autoptr(GBytes) query = NULL;

	diag_bits_set(record, PATH_DLID * 8, 16, lid);
	diag_bits_set(record, PATH_SLID * 8, 16, diag_port_get(port, DIAG_FIELD_LID));
	query = g_bytes_new(record, sizeof(record));
	diag_engine_submit(engine, engine, &request, &(DiagRoute){ .lid = sm_lid }, query);
}
