/*
 * The snapshot's lines of tables. Each holds the tables of one kind for many ports, back to back,
 * as gzip in base64. ibdiagkit-files(5) gives the layout.
 */
#include <archive.h>
#include <archive_entry.h>

#include <libdiag/snapshot/snapshot.h>

enum {
	/* What stands before each table: its node, its port and its size, as bits. */
	NODE_BITS = 32,
	PORT_BITS = 8,
	SIZE_BITS = 24,
	HEAD_SIZE = (NODE_BITS + PORT_BITS + SIZE_BITS) / 8,
	/* With one more table, and in base64, it stays below the limit of a line. */
	FULL = 1 << 19,
	ROOM = 2 * FULL
};

static char *pack(const GByteArray *bytes)
{
	struct archive *archive = archive_write_new();
	struct archive_entry *entry = archive_entry_new();
	g_autofree guint8 *packed = g_malloc(ROOM);
	size_t size = 0;

	archive_entry_set_filetype(entry, AE_IFREG);
	archive_write_add_filter_gzip(archive);
	archive_write_set_options(archive, "gzip:compression-level=1,gzip:!timestamp");
	archive_write_set_format_raw(archive);
	archive_write_set_bytes_in_last_block(archive, 1);
	archive_write_open_memory(archive, packed, ROOM, &size);
	archive_write_header(archive, entry);
	archive_write_data(archive, bytes->data, bytes->len);
	archive_write_free(archive);
	archive_entry_free(entry);
	return g_base64_encode(packed, size);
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

/* Returns how many bytes it gave, or a negative number. */
static gssize unpack(const char *text, guint8 *bytes)
{
	struct archive *archive = archive_read_new();
	struct archive_entry *entry;
	gsize length;
	g_autofree guint8 *packed = g_base64_decode(text, &length);
	gssize size = -1;

	archive_read_support_filter_gzip(archive);
	archive_read_support_format_raw(archive);
	if (archive_read_open_memory(archive, packed, length) == ARCHIVE_OK &&
	    archive_read_next_header(archive, &entry) == ARCHIVE_OK)
		size = archive_read_data(archive, bytes, ROOM);
	archive_read_free(archive);
	return size < ROOM ? size : -1;
}

/* Returns how many bytes the table took; 0 if it is damaged. */
static gsize read_table(const guint8 *bytes, gsize left, DiagTableKind kind, GHashTable *nodes)
{
	const DiagTableRow *row = diag_table_row(kind);
	DiagNode *node = g_hash_table_lookup(nodes, GUINT_TO_POINTER(diag_bits_get(bytes, 0, NODE_BITS)));
	DiagPort *port = node ? diag_node_port(node, diag_bits_get(bytes, NODE_BITS, PORT_BITS)) : NULL;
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
