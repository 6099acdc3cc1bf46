/* A local port's P_Keys, as the kernel has them. */
#include <libdiag/host/private.h>

static char *key_path(const DiagPort *port, guint index)
{
	return g_strdup_printf(DIAG_SYSFS_CLASS "/%s/ports/%u/pkeys/%u",
			       port->node->texts[DIAG_TEXT_DEVICE], port->number, index);
}

static gboolean read_key(const char *path, guint64 *key)
{
	g_autofree char *text = NULL;

	return g_file_get_contents(path, &text, NULL, NULL) &&
	       diag_number_parse(g_strstrip(text), "", 0, G_MAXUINT16, key, NULL);
}

guint diag_sysfs_default_pkey_index(const DiagPort *port)
{
	int limited = -1;

	for (guint index = 0; index <= G_MAXUINT16; index++) {
		g_autofree char *path = key_path(port, index);
		guint64 key;

		if (!read_key(path, &key))
			break;
		if (key == DIAG_FULL_DEFAULT_PKEY)
			return index;
		if (key == DIAG_LIMITED_DEFAULT_PKEY && limited < 0)
			limited = index;
	}
	return MAX(limited, 0);
}

void diag_sysfs_read_pkeys(DiagPort *port)
{
	const DiagTableRow *row = diag_table_row(DIAG_TABLE_PKEYS);
	g_autoptr(GByteArray) keys = g_byte_array_new();
	DiagTable *table;

	while (keys->len < row->max_blocks * row->block_size) {
		g_autofree char *path = key_path(port, keys->len / 2);
		guint64 key;

		if (!g_file_test(path, G_FILE_TEST_EXISTS))
			break;
		if (!read_key(path, &key))
			return;
		g_byte_array_append(keys, (guint8[]){ key >> 8, key }, 2);
	}
	if (!keys->len)
		return;
	table = diag_port_size_table(port, DIAG_TABLE_PKEYS, keys->len);
	memcpy(table->data, keys->data, keys->len);
	memset(table->states, DIAG_RECORD_READ, table->n_blocks);
}
