#include <libdiag/api/groups.h>
#include <libdiag/fabric/private.h>

const DiagTableRow *diag_table_row(DiagTableKind kind)
{
#define GROUP(name) DIAG_GROUP_##name
#define TRAIT(name) DIAG_TRAIT_##name
#define ROW(id, name, wire_id, block_size, max_blocks, block_shift, port_shift, size, ...)         \
	{ name, wire_id, block_size, max_blocks, block_shift, port_shift, __VA_ARGS__ },
	static const DiagTableRow rows[] = { DIAG_TABLES(ROW) };

	return &rows[kind];
}

DiagTable *diag_port_table(const DiagPort *port, DiagTableKind kind)
{
	DiagTable *table = port->tables;

	while (table && table->kind != kind)
		table = table->next;
	return table;
}

static guint8 *resize(guint8 *bytes, gsize old_size, gsize size)
{
	bytes = g_realloc(bytes, size);
	if (size > old_size)
		memset(bytes + old_size, 0, size - old_size);
	return bytes;
}

DiagTable *diag_port_size_table(DiagPort *port, DiagTableKind kind, guint size)
{
	const DiagTableRow *row = diag_table_row(kind);
	DiagTable *table = diag_port_table(port, kind);
	gsize n_blocks;

	if (!table) {
		table = g_new(DiagTable, 1);
		*table = (DiagTable){ port->tables, kind };
		port->tables = table;
	}
	size = MIN(size, row->max_blocks * row->block_size);
	port->node->fabric->table_bytes += (guint64)size - table->size;
	table->size = size;
	n_blocks = (table->size + row->block_size - 1) / row->block_size;
	table->states = resize(table->states, table->n_blocks, n_blocks);
	table->data = resize(table->data, (gsize)table->n_blocks * row->block_size,
			     n_blocks * row->block_size);
	table->n_blocks = n_blocks;
	return table;
}

DiagRecordState diag_table_state(const DiagTable *table, guint block)
{
	return table && block < table->n_blocks ? table->states[block] : DIAG_RECORD_NOT_ASKED;
}

gboolean diag_table_is_whole(const DiagTable *table)
{
	for (guint block = 0; table && block < table->n_blocks; block++)
		if (table->states[block] != DIAG_RECORD_READ)
			return FALSE;
	return table != NULL;
}

const guint8 *diag_table_at(const DiagTable *table, guint offset)
{
	if (!table || offset >= table->size ||
	    table->states[offset / diag_table_row(table->kind)->block_size] != DIAG_RECORD_READ)
		return NULL;
	return table->data + offset;
}

void diag_table_store(DiagTable *table, guint block, DiagRecordState state, const guint8 *data)
{
	gsize size = diag_table_row(table->kind)->block_size;

	table->states[block] = state;
	if (state == DIAG_RECORD_READ)
		memcpy(table->data + block * size, data, size);
}

static guint count_failures(const DiagTable *table, DiagRecordState *last)
{
	guint count = 0;

	if (!table || diag_table_row(table->kind)->traits & DIAG_TRAIT_MAY_FAIL)
		return 0;
	for (guint block = 0; block < table->n_blocks; block++) {
		if (table->states[block] >= DIAG_RECORD_SILENT) {
			*last = table->states[block];
			count++;
		}
	}
	return count;
}

gboolean diag_table_failed(const DiagTable *table)
{
	DiagRecordState state;

	return count_failures(table, &state) > 0;
}

void diag_tables_add_failures(GString *text, const DiagTable *list)
{
	for (; list; list = list->next) {
		DiagRecordState state = DIAG_RECORD_SILENT;
		guint count = count_failures(list, &state);

		if (count)
			diag_text_add(text, "; ", "%s: %s", diag_table_row(list->kind)->name,
				      diag_record_state_name(state));
		if (count && count < list->n_blocks)
			g_string_append_printf(text, " for %u of %u blocks", count, list->n_blocks);
	}
}

void diag_port_copy_tables(DiagPort *port, const DiagPort *from)
{
	for (const DiagTable *old = from->tables; old; old = old->next) {
		DiagTable *table = diag_port_size_table(port, old->kind, old->size);
		gsize size = diag_table_row(old->kind)->block_size;

		for (guint block = 0; block < old->n_blocks; block++)
			diag_table_store(table, block, old->states[block],
					 old->data + block * size);
	}
}

void diag_tables_free(DiagTable *list)
{
	while (list) {
		DiagTable *next = list->next;

		g_free(list->states);
		g_free(list->data);
		g_free(list);
		list = next;
	}
}

gboolean diag_fabric_has_table(const DiagFabric *fabric, DiagTableKind kind)
{
	DIAG_FOR_EACH_NODE(node, fabric)
		DIAG_FOR_EACH_PORT(port, node)
			if (diag_port_table(port, kind))
				return TRUE;
	return FALSE;
}
