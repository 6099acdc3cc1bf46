/*
 * The snapshot's lines of tables. Each holds the tables of one kind for many ports, back to back,
 * as gzip in base64. ibdiagkit-files(5) gives the layout.
 */
#include <libdiag/base/gzip.h>
#include <libdiag/snapshot/snapshot.h>

enum {
	/* What stands before each table: its node, its port and its size, as bits. */
	NODE_BITS = 32,
	PORT_BITS = 8,
	SIZE_BITS = 24,
	HEAD_SIZE = (NODE_BITS + PORT_BITS + SIZE_BITS) / 8,
	/* A line ends at this size. With one more table, in base64, it still fits DIAG_MAX_LINE. */
	FULL = 1 << 19,
	ROOM = 2 * FULL
};

static char *pack(const GByteArray *bytes)
{
	g_autofree guint8 *packed = g_malloc(ROOM);

	return g_base64_encode(packed, diag_gzip_pack(bytes->data, bytes->len, packed, ROOM));
}

/* libarchive does not test gzip's own checksum. */
static char *checksum(const char *text)
{
	return g_compute_checksum_for_string(G_CHECKSUM_MD5, text, -1);
}

static void write_line(FILE *file, DiagTableKind kind, GByteArray *bytes)
{
	g_autofree char *text = pack(bytes);
	g_autofree char *sum = checksum(text);

	fprintf(file, "{\"table\":\"%s\",\"md5\":\"%s\",\"gzip\":\"%s\"}\n",
		diag_table_row(kind)->name, sum, text);
	g_byte_array_set_size(bytes, 0);
}

static void append_table(GByteArray *bytes, const DiagPort *port, const DiagTable *table)
{
	guint8 head[HEAD_SIZE] = { 0 };

	diag_bits_set(head, 0, NODE_BITS, port->node->index);
	diag_bits_set(head, NODE_BITS, PORT_BITS, port->number);
	diag_bits_set(head, NODE_BITS + PORT_BITS, SIZE_BITS, table->size);
	g_byte_array_append(bytes, head, sizeof(head));
	g_byte_array_append(bytes, table->states, table->n_blocks);
	g_byte_array_append(bytes, table->data, table->size);
}

guint diag_snapshot_write_tables(const DiagFabric *fabric, DiagTableKind kind, FILE *file)
{
	g_autoptr(GByteArray) bytes = g_byte_array_new();
	guint n_lines = 0;

	DIAG_FOR_EACH_NODE(node, fabric) {
		DIAG_FOR_EACH_PORT(port, node) {
			const DiagTable *table = diag_port_table(port, kind);

			if (table && bytes->len >= FULL) {
				write_line(file, kind, bytes);
				n_lines++;
			}
			if (table)
				append_table(bytes, port, table);
		}
	}
	if (!bytes->len)
		return 0;
	write_line(file, kind, bytes);
	return n_lines + 1;
}

/* Fills `bytes` from the text of a line. Returns how many there are, or -1. */
static gssize unpack(const char *text, guint8 *bytes)
{
	gsize length;
	g_autofree guint8 *packed = g_base64_decode(text, &length);

	return diag_gzip_unpack(packed, length, bytes, ROOM);
}

/* Returns how many bytes the table took; 0 if it is damaged. */
static gsize read_table(const guint8 *bytes, gsize left, DiagTableKind kind, GHashTable *nodes)
{
	const DiagTableRow *row = diag_table_row(kind);
	DiagNode *node =
		g_hash_table_lookup(nodes, GUINT_TO_POINTER(diag_bits_get(bytes, 0, NODE_BITS)));
	DiagPort *port =
		node ? diag_node_port(node, diag_bits_get(bytes, NODE_BITS, PORT_BITS)) : NULL;
	guint size = diag_bits_get(bytes, NODE_BITS + PORT_BITS, SIZE_BITS);
	guint n_blocks = (size + row->block_size - 1) / row->block_size;
	gsize length = HEAD_SIZE + n_blocks + size;
	DiagTable *table;

	if (!port || n_blocks > row->max_blocks || length > left)
		return 0;
	table = diag_port_size_table(port, kind, size);
	for (guint block = 0; block < n_blocks; block++)
		table->states[block] = MIN(bytes[HEAD_SIZE + block], DIAG_RECORD_ABSENT);
	if (size)
		memcpy(table->data, bytes + HEAD_SIZE + n_blocks, size);
	return length;
}

gboolean diag_snapshot_read_tables(json_object *line, DiagTableKind kind, GHashTable *nodes)
{
	const char *text = diag_json_string(line, "gzip") ?: "";
	g_autofree char *sum = checksum(text);
	g_autofree guint8 *bytes = g_malloc(ROOM);
	gssize size = g_strcmp0(sum, diag_json_string(line, "md5")) ? -1 : unpack(text, bytes);
	gssize at = 0;

	for (gsize length = 1; length && at + HEAD_SIZE <= size; at += (gssize)length)
		length = read_table(bytes + at, size - at, kind, nodes);
	return at == size;
}
