/* Attributes, their fields, and the records that hold them as raw bytes. */
#pragma once

#include <glib.h>

#include <libdiag/wire/attribute-table.h>
#include <libdiag/wire/field-table.h>

#define DIAG_ATTR_ENUM(id, ...) DIAG_ATTR_##id,
typedef enum {
	DIAG_ATTRS(DIAG_ATTR_ENUM) DIAG_N_ATTRS
} DiagAttr;

#define DIAG_FIELD_ENUM(id, ...) DIAG_FIELD_##id,
typedef enum {
	DIAG_FIELDS(DIAG_FIELD_ENUM) DIAG_N_FIELDS
} DiagField;

typedef enum {
	DIAG_FORMAT_DECIMAL,
	DIAG_FORMAT_HEX,
	DIAG_FORMAT_KEY, /* a secret: show it only on request, and never store it */
	DIAG_FORMAT_NODE_TYPE,
	DIAG_FORMAT_STATE,
	DIAG_FORMAT_PHYS_STATE,
	DIAG_FORMAT_WIDTHS,
	DIAG_FORMAT_SPEEDS,
	DIAG_FORMAT_MTU,
	DIAG_FORMAT_VLS,
	DIAG_FORMAT_FEC,
	DIAG_FORMAT_SM_STATE,
} DiagFormat;

typedef enum {
	DIAG_VALID_ANY,
	DIAG_VALID_END, /* on end ports only: a switch keeps it on port 0 */
} DiagValidity;

typedef struct {
	DiagAttr attr;
	guint offset; /* in bits; 0 is the top bit of byte 0 */
	guint width;
	DiagFormat format;
	DiagValidity validity;
	const char *name;  /* as in the specification */
	const char *label; /* as infiniband-diags prints it */
} DiagFieldInfo;

/* Values of DIAG_FIELD_STATE. */
enum {
	DIAG_STATE_DOWN = 1,
	DIAG_STATE_INITIALIZE,
	DIAG_STATE_ARMED,
	DIAG_STATE_ACTIVE,
	DIAG_STATE_ACTIVE_DEFER,
};

/* Values of DIAG_FIELD_PHYS_STATE. */
enum {
	DIAG_PHYS_SLEEP = 1,
	DIAG_PHYS_POLLING,
	DIAG_PHYS_DISABLED,
	DIAG_PHYS_TRAINING,
	DIAG_PHYS_LINK_UP,
	DIAG_PHYS_ERROR_RECOVERY,
};

/* The attribute's name in the specification. Static. */
const char *diag_attr_name(DiagAttr attr);

/* The DiagGroups that read it; 0 for what a sweep reads. */
guint diag_attr_groups(DiagAttr attr);

/* The field's row in the table. Static. */
const DiagFieldInfo *diag_field_info(DiagField field);

/* A value in words: "Active", "HDR, NDR", "0x0432". Free with g_free(). */
char *diag_field_text(DiagField field, guint64 value);

/*
 * A value as infiniband-diags 65 spells it: "53.125 Gbps or 106.25 Gbps". A capability mask comes
 * without the lines that name its bits. Free with g_free().
 */
char *diag_field_legacy_text(DiagField field, guint64 value);

typedef struct {
	DiagField field;
	gboolean from_known;
	guint64 from, to;
} DiagFieldChange;

/* One attribute as it was read. Text from other tools fills only some of its fields. */
typedef struct DiagRecord DiagRecord;

/* From SILENT on they are failures, and from NO_LID on nothing was sent. */
typedef enum {
	DIAG_RECORD_NOT_ASKED,
	DIAG_RECORD_READ,
	DIAG_RECORD_UNSUPPORTED, /* the device lacks this optional attribute */
	DIAG_RECORD_SILENT,	 /* no usable answer */
	DIAG_RECORD_REJECTED,	 /* an error status, for an attribute that every device has */
	DIAG_RECORD_ABSENT,	 /* a file lacks it, though it has it for other ports */
	DIAG_RECORD_NO_LID,	 /* it is asked for by LID, and none leads to the port */
	DIAG_RECORD_SHARED_LID,	 /* the answer could be another port's */
} DiagRecordState;

/*
 * Copies an attribute's wire bytes. Fields that lie past `size` stay unknown.
 * Free with diag_record_free().
 */
DiagRecord *diag_record_new(DiagAttr attr, const guint8 *bytes, gsize size);

/* Accepts NULL. */
void diag_record_free(DiagRecord *record);

/* The functions below take NULL as a record that was not asked for. */
DiagRecordState diag_record_state(const DiagRecord *record);

/* A state in words: "no answer". Static. */
const char *diag_record_state_name(DiagRecordState state);

/* Whether the record knows the field. */
gboolean diag_record_has(const DiagRecord *record, DiagField field);

/* The field's value. It is 0 where diag_record_has() is false. */
guint64 diag_record_get(const DiagRecord *record, DiagField field);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagRecord, diag_record_free)
