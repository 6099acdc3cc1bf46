/* NVIDIA's registers: the bytes that ask for one, and the texts in them. */
#pragma once

#include <libdiag/wire/private.h>

enum {
	DIAG_REGISTER_GET = 0x0051, /* the attribute whose modifier is a register's ID */
	DIAG_REGISTER_INDEX_SIZE = 8,
};

/* The bytes that a request for the register starts with. All its other bytes are zero. */
void diag_register_index(DiagAttr attr, guint port, gboolean on_switch,
			 guint8 index[DIAG_REGISTER_INDEX_SIZE]);

/* Whether a MAD status says that the device has no such register, or none at all. */
gboolean diag_register_is_lacking(guint status);

/* Fields that hold text, which field-table.h cannot describe. */
typedef enum {
	DIAG_STRING_SMP_BOARD,
	DIAG_STRING_VENDOR_BOARD,
	DIAG_STRING_MODULE_VENDOR,
	DIAG_STRING_MODULE_PART,
	DIAG_STRING_MODULE_SERIAL,
	DIAG_STRING_ADVICE,
} DiagString;

/* Copies the text without its padding. It is empty if the record, which may be NULL, lacks it. */
void diag_record_string(const DiagRecord *record, DiagString string, char *text, gsize size);

/* What does not fit the field is cut off. */
void diag_record_set_string(DiagRecord *record, DiagString string, const char *text);
