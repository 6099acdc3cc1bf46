/* Attributes, texts and rates as the snapshot holds them. */
#include <libdiag/snapshot/snapshot.h>
#include <libdiag/wire/counter.h>

static const char *const text_keys[DIAG_N_TEXTS] = {
	[DIAG_TEXT_ALIAS] = "alias",
	[DIAG_TEXT_DEVICE] = "device",
	[DIAG_TEXT_DESCRIPTION] = "description",
	[DIAG_TEXT_MODEL] = "model",
	[DIAG_TEXT_FIRMWARE] = "firmware",
	[DIAG_TEXT_BOARD] = "board",
};

static json_object *to_hex(const guint8 *bytes, gsize size)
{
	static const char digits[] = "0123456789abcdef";
	char text[2 * DIAG_MAX_ATTR_SIZE];

	for (gsize i = 0; i < size; i++) {
		text[2 * i] = digits[bytes[i] >> 4];
		text[2 * i + 1] = digits[bytes[i] & 0xf];
	}
	return json_object_new_string_len(text, 2 * size);
}

/* Most of a snapshot is hex, and g_ascii_xdigit_value() is a call for each digit. */
static guint nibble(char digit)
{
	return (digit & 0xf) + (digit > '9' ? 9 : 0);
}

static gboolean from_hex(const char *text, guint8 *bytes, gsize size)
{
	for (gsize i = 0; text && i < size; i++, text += 2) {
		if (!g_ascii_isxdigit(text[0]) || !g_ascii_isxdigit(text[1]))
			return FALSE;
		bytes[i] = nibble(text[0]) << 4 | nibble(text[1]);
	}
	return text && !*text;
}

static json_object *known_to_json(const DiagRecord *record)
{
	guint8 known[DIAG_MAX_ATTR_SIZE] = { 0 };

	DIAG_FOR_EACH_FIELD(field, record->attr) {
		const DiagFieldInfo *info = diag_field_info(field);

		if (info->format != DIAG_FORMAT_KEY && diag_record_has(record, field))
			diag_bits_set(known, info->offset, info->width, G_MAXUINT64);
	}
	return to_hex(known, diag_attr_row(record->attr)->size);
}

/* Which fields are known goes by their bits, so that a later version can add fields. */
static json_object *record_to_json(const DiagRecord *record)
{
	guint8 data[DIAG_MAX_ATTR_SIZE];
	gsize size = diag_attr_row(record->attr)->size;
	gboolean whole = TRUE;
	json_object *object;

	memcpy(data, record->data, size);
	DIAG_FOR_EACH_FIELD(field, record->attr) {
		const DiagFieldInfo *info = diag_field_info(field);

		if (info->format == DIAG_FORMAT_KEY)
			diag_bits_set(data, info->offset, info->width, 0);
		else
			whole &= diag_record_has(record, field);
	}
	if (whole)
		return to_hex(data, size);
	object = json_object_new_object();
	diag_json_add(object, "data", to_hex(data, size));
	diag_json_add(object, "known", known_to_json(record));
	return object;
}

static json_object *failure_to_json(const DiagRecord *record)
{
	json_object *object = json_object_new_object();

	diag_json_add_text(object, "failed", diag_record_state_name(record->state));
	return object;
}

void diag_snapshot_add_records(json_object *object, const DiagRecord *list, const char *foreign)
{
	g_autoptr(json_object) kept = foreign ? diag_json_parse(foreign) : NULL;

	for (; list; list = list->next)
		if (list->state != DIAG_RECORD_NOT_ASKED)
			diag_json_add(object, diag_attr_name(list->attr),
				      list->state == DIAG_RECORD_READ ? record_to_json(list) :
									failure_to_json(list));
	if (kept) {
		json_object_object_foreach(kept, name, value)
			diag_json_add(object, name, json_object_get(value));
	}
}

static DiagRecord *failure_from_json(const char *name, DiagAttr attr)
{
	for (DiagRecordState state = DIAG_RECORD_UNSUPPORTED; state <= DIAG_RECORD_SHARED_LID;
	     state++)
		if (!strcmp(name, diag_record_state_name(state)))
			return diag_record_new_empty(attr, state);
	return NULL;
}

static DiagRecord *record_from_json(json_object *value, DiagAttr attr)
{
	gboolean whole = json_object_is_type(value, json_type_string);
	guint8 data[DIAG_MAX_ATTR_SIZE], known[DIAG_MAX_ATTR_SIZE];
	gsize size = diag_attr_row(attr)->size;
	DiagRecord *record;

	if (diag_json_string(value, "failed"))
		return failure_from_json(diag_json_string(value, "failed"), attr);
	if (!from_hex(whole ? json_object_get_string(value) : diag_json_string(value, "data"), data,
		      size) ||
	    (!whole && !from_hex(diag_json_string(value, "known"), known, size)))
		return NULL;
	record = diag_record_new(attr, data, size);
	DIAG_FOR_EACH_FIELD(field, attr) {
		const DiagFieldInfo *info = diag_field_info(field);

		if (info->format == DIAG_FORMAT_KEY ||
		    (!whole && !diag_bits_get(known, info->offset, info->width)))
			diag_record_forget(record, field);
	}
	return record;
}

/* An attribute's name starts with a capital, and no other key does. */
gboolean diag_snapshot_read_records(json_object *object, DiagNode *node, DiagPort *port)
{
	const char **foreign = port ? &port->foreign : &node->foreign;
	g_autoptr(json_object) unknown = NULL;
	gboolean ok = TRUE;

	json_object_object_foreach(object, name, value) {
		DiagAttr attr = g_ascii_isupper(*name) ? diag_attr_named(name) : DIAG_N_ATTRS;
		DiagRecord *record = attr == DIAG_N_ATTRS ? NULL : record_from_json(value, attr);

		ok &= record || attr == DIAG_N_ATTRS;
		if (record && port) {
			diag_port_store(port, record);
		} else if (record) {
			diag_node_store(node, record);
		} else if (attr == DIAG_N_ATTRS && g_ascii_isupper(*name)) {
			unknown = unknown ?: json_object_new_object();
			diag_json_add(unknown, name, json_object_get(value));
		}
	}
	if (unknown)
		*foreign = diag_fabric_keep_text(node->fabric, *foreign, diag_json_line(unknown));
	return ok;
}

void diag_snapshot_add_texts(json_object *object, const DiagNode *node)
{
	for (DiagNodeText which = 0; which < DIAG_N_TEXTS; which++)
		diag_json_add_text(object, text_keys[which], node->texts[which]);
}

void diag_snapshot_read_texts(json_object *object, DiagNode *node)
{
	for (DiagNodeText which = 0; which < DIAG_N_TEXTS; which++) {
		g_autofree char *text = diag_json_text(object, text_keys[which]);

		if (text)
			diag_node_set_text(node, which, text);
	}
}

void diag_snapshot_add_rises(json_object *object, const DiagPort *port)
{
	json_object *rises;

	if (!port->rises)
		return;
	rises = json_object_new_object();
	for (guint i = 0; i < DIAG_N_COUNTERS; i++)
		if (port->rises[i])
			diag_json_add_number(rises, diag_counter_name(diag_counter_nth(i)),
					     MIN(port->rises[i], G_MAXINT64));
	diag_json_add(object, "rises", rises);
}

void diag_snapshot_read_rises(json_object *object, DiagPort *port)
{
	json_object *rises = diag_json_get(object, "rises", json_type_object);

	g_free(port->rises);
	port->rises = rises ? g_new0(guint64, DIAG_N_COUNTERS) : NULL;
	for (guint i = 0; rises && i < DIAG_N_COUNTERS; i++) {
		gint64 rise =
			diag_json_number(rises, diag_counter_name(diag_counter_nth(i)), G_MAXINT64);

		port->rises[i] = MAX(rise, 0);
	}
}

void diag_snapshot_add_rate(json_object *object, const char *key, DiagRate rate)
{
	g_autofree char *others = diag_speeds_text(rate.could_also_be);
	json_object *value = json_object_new_object();

	diag_json_add_text(value, "width", diag_width_name(rate.width));
	diag_json_add_text(value, "speed", diag_speed_name(rate.speed));
	diag_json_add_number(value, "mbps", (gint64)(rate.gbps * 1000));
	diag_json_add_text(value, "could_also_be", *others ? others : NULL);
	diag_json_add(object, key, value);
}

DiagRate diag_snapshot_rate(json_object *value)
{
	DiagRate rate =
		diag_rate_make(diag_width_from_name(diag_json_string(value, "width") ?: ""),
			       diag_speed_from_name(diag_json_string(value, "speed") ?: ""));
	g_auto(GStrv) others = g_strsplit(diag_json_string(value, "could_also_be") ?: "", ", ", -1);

	rate.gbps = (double)MAX(diag_json_number(value, "mbps", G_MAXINT32), 0) / 1000;
	for (char **other = others; *other; other++)
		rate.could_also_be |= 1U << diag_speed_from_name(*other) & ~1U;
	return rate;
}
