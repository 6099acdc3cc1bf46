/* The tables of attributes and fields, and the records that they decode. */
#include <libdiag/api/groups.h>
#include <libdiag/wire/private.h>

#define GROUP(name) DIAG_GROUP_##name
#define TRAIT(name) DIAG_TRAIT_##name
#define ATTR_ROW(id, name, service, wire_id, modifier, size, home, offered, groups, traits)        \
	{ name, DIAG_SERVICE_##service, wire_id, modifier, size, DIAG_HOME_##home, groups, traits },
static const DiagAttrRow attrs[] = { DIAG_ATTRS(ATTR_ROW) };

#define FIELD_ROW(id, attr, offset, width, format, validity, name, label)                          \
	{                                                                                          \
		DIAG_ATTR_##attr,      offset, width, DIAG_FORMAT_##format,                        \
		DIAG_VALID_##validity, name,   label                                               \
	},
static const DiagFieldInfo fields[] = { DIAG_FIELDS(FIELD_ROW) };

const DiagAttrRow *diag_attr_row(DiagAttr attr)
{
	return &attrs[attr];
}

/* The modifier counts only where it tells apart the rows that have one ID. */
DiagAttr diag_attr_find(DiagService service, guint id, guint32 modifier)
{
	DiagAttr found = DIAG_N_ATTRS;
	guint count = 0;

	for (DiagAttr attr = 0; attr < DIAG_N_ATTRS; attr++) {
		if (attrs[attr].id != id || attrs[attr].service != service)
			continue;
		if (attrs[attr].modifier == modifier)
			return attr;
		found = count++ ? DIAG_N_ATTRS : attr;
	}
	return found;
}

DiagAttr diag_attr_named(const char *name)
{
	DiagAttr attr = 0;

	while (attr < DIAG_N_ATTRS && strcmp(attrs[attr].name, name) != 0)
		attr++;
	return attr;
}

const char *diag_attr_name(DiagAttr attr)
{
	return attrs[attr].name;
}

guint diag_attr_groups(DiagAttr attr)
{
	return attrs[attr].groups;
}

const DiagFieldInfo *diag_field_info(DiagField field)
{
	return &fields[field];
}

DiagField diag_attr_field_from(DiagAttr attr, DiagField field)
{
	if (field && fields[field - 1].attr == attr)
		return field < DIAG_N_FIELDS && fields[field].attr == attr ? field : DIAG_N_FIELDS;
	while (field < DIAG_N_FIELDS && fields[field].attr != attr)
		field++;
	return field;
}

guint64 diag_field_max(DiagField field)
{
	return G_MAXUINT64 >> (64 - fields[field].width);
}

guint64 diag_bits_get(const guint8 *bytes, guint offset, guint width)
{
	guint64 value = 0;

	for (guint end = offset + width, count; offset < end; offset += count) {
		count = MIN(8 - offset % 8, end - offset);
		value = value << count | (guint8)(bytes[offset / 8] << offset % 8) >> (8 - count);
	}
	return value;
}

void diag_bits_set(guint8 *bytes, guint offset, guint width, guint64 value)
{
	for (guint end = offset + width, count; end > offset; end -= count, value >>= count) {
		guint shift = 7 - (end - 1) % 8, mask;

		count = MIN(8 - shift, end - offset);
		mask = ((1U << count) - 1) << shift;
		bytes[(end - 1) / 8] = (bytes[(end - 1) / 8] & ~mask) | (value << shift & mask);
	}
}

/* An attribute's rows are adjacent and at most 64, so no two of them share a bit. */
static guint64 known_bit(DiagField field)
{
	return G_GUINT64_CONSTANT(1) << field % 64;
}

DiagRecord *diag_record_new_empty(DiagAttr attr, DiagRecordState state)
{
	DiagRecord *record = g_malloc0(sizeof(*record) + attrs[attr].size);

	record->attr = attr;
	record->state = state;
	return record;
}

DiagRecord *diag_record_new(DiagAttr attr, const guint8 *bytes, gsize size)
{
	DiagRecord *record = diag_record_new_empty(attr, DIAG_RECORD_READ);

	memcpy(record->data, bytes, MIN(size, attrs[attr].size));
	record->known = G_MAXUINT64;
	for (DiagField field = 0; size < attrs[attr].size && field < DIAG_N_FIELDS; field++)
		if (fields[field].offset + fields[field].width > size * 8)
			diag_record_forget(record, field);
	return record;
}

void diag_record_free(DiagRecord *record)
{
	g_free(record);
}

DiagRecordState diag_record_state(const DiagRecord *record)
{
	return record ? record->state : DIAG_RECORD_NOT_ASKED;
}

const char *diag_record_state_name(DiagRecordState state)
{
	static const char *const names[] = {
		[DIAG_RECORD_NOT_ASKED] = "not asked",
		[DIAG_RECORD_READ] = "read",
		[DIAG_RECORD_UNSUPPORTED] = "unsupported",
		[DIAG_RECORD_SILENT] = "no answer",
		[DIAG_RECORD_REJECTED] = "rejected",
		[DIAG_RECORD_ABSENT] = "not in the source",
		[DIAG_RECORD_NO_LID] = "no LID leads to it",
		[DIAG_RECORD_SHARED_LID] = "its LID is shared",
	};

	return names[state];
}

gboolean diag_record_has(const DiagRecord *record, DiagField field)
{
	return record && record->attr == fields[field].attr && (record->known & known_bit(field));
}

guint64 diag_record_get(const DiagRecord *record, DiagField field)
{
	if (!diag_record_has(record, field))
		return 0;
	return diag_bits_get(record->data, fields[field].offset, fields[field].width);
}

void diag_record_set(DiagRecord *record, DiagField field, guint64 value)
{
	g_return_if_fail(record->attr == fields[field].attr && record->state == DIAG_RECORD_READ);

	diag_bits_set(record->data, fields[field].offset, fields[field].width, value);
	record->known |= known_bit(field);
}

void diag_record_forget(DiagRecord *record, DiagField field)
{
	if (!diag_record_has(record, field))
		return;
	diag_record_set(record, field, 0);
	record->known &= ~known_bit(field);
}
