#include <libdiag/wire/register.h>

enum {
	PPCNT = 0x5008,
	PDDR = 0x5031,
};

/* Bytes of a port register's index, and their flags. */
enum {
	PORT = 1,
	NUMBERING = 2,
	PPCNT_GROUP = 3,
	PDDR_UNIT = 4,
	PDDR_PAGE = 7,
	AS_IN_INFINIBAND = 0x40,
	IN_MICROWATTS = 0x20,
};

/*
 * A Get can change state: one bit clears PPCNT's counters, and another resets MTMP's peak. So an
 * index is made from zeros, the port and the row, and never from a reply.
 *
 * A switch numbers its ports otherwise than InfiniBand does. An adapter's port is the first one
 * at its own LID.
 */
void diag_register_index(DiagAttr attr, guint port, gboolean on_switch,
			 guint8 index[DIAG_REGISTER_INDEX_SIZE])
{
	const DiagAttrRow *row = diag_attr_row(attr);

	memset(index, 0, DIAG_REGISTER_INDEX_SIZE);
	if (row->home == DIAG_HOME_PORT) {
		index[PORT] = on_switch ? port : 1;
		index[NUMBERING] = on_switch ? AS_IN_INFINIBAND : 0;
	}
	if (row->id == PPCNT)
		index[PPCNT_GROUP] = row->modifier;
	if (row->id == PDDR)
		index[PDDR_PAGE] = row->modifier;
	if (attr == DIAG_ATTR_MODULE)
		index[PDDR_UNIT] = IN_MICROWATTS;
}

/* The class, the method or the register is not supported. */
gboolean diag_register_is_lacking(guint status)
{
	return status == 0x04 || status == 0x0c || status == 0x14;
}

/* clang-format off */
static const struct {
	DiagAttr attr;
	guint offset, size; /* in bytes */
} strings[] = {
	[DIAG_STRING_SMP_BOARD]     = { DIAG_ATTR_FIRMWARE,    16,     16 },
	[DIAG_STRING_VENDOR_BOARD]  = { DIAG_ATTR_VENDOR_INFO, 48,     16 },
	[DIAG_STRING_MODULE_VENDOR] = { DIAG_ATTR_MODULE,      8 + 20, 16 },
	[DIAG_STRING_MODULE_PART]   = { DIAG_ATTR_MODULE,      8 + 36, 16 },
	[DIAG_STRING_MODULE_SERIAL] = { DIAG_ATTR_MODULE,      8 + 60, 16 },
	[DIAG_STRING_ADVICE]        = { DIAG_ATTR_ADVICE,      8 + 12, 200 },
};
/* clang-format on */

void diag_record_string(const DiagRecord *record, DiagString string, char *text, gsize size)
{
	gsize length = 0;

	if (diag_record_state(record) == DIAG_RECORD_READ && record->attr == strings[string].attr) {
		length = MIN(size - 1, strings[string].size);
		memcpy(text, record->data + strings[string].offset, length);
	}
	text[length] = '\0';
	g_strstrip(text);
}

void diag_record_set_string(DiagRecord *record, DiagString string, const char *text)
{
	guint8 *field = record->data + strings[string].offset;

	g_return_if_fail(record->attr == strings[string].attr);

	memset(field, 0, strings[string].size);
	memcpy(field, text, strnlen(text, strings[string].size));
}
