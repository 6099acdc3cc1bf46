#include <libdiag/base/json.h>

/* From 32 up, the tokener's stack is a block so large that malloc tidies its heap for each line. */
enum {
	MAX_NESTING = 16
};

json_object *diag_json_parse(const char *text)
{
	json_tokener *tokener = json_tokener_new_ex(MAX_NESTING);
	g_autoptr(json_object) object = NULL;

	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
	object = json_tokener_parse_ex(tokener, text, -1);
	json_tokener_free(tokener);
	return json_object_is_type(object, json_type_object) ? g_steal_pointer(&object) : NULL;
}

const char *diag_json_line(json_object *object)
{
	return json_object_to_json_string_ext(object, JSON_C_TO_STRING_NOSLASHESCAPE);
}

json_object *diag_json_get(json_object *object, const char *key, json_type type)
{
	json_object *value = json_object_object_get(object, key);

	return json_object_is_type(value, type) ? value : NULL;
}

const char *diag_json_string(json_object *object, const char *key)
{
	return json_object_get_string(diag_json_get(object, key, json_type_string));
}

char *diag_json_text(json_object *object, const char *key)
{
	const char *text = diag_json_string(object, key);

	return text ? diag_text_unescape(text) : NULL;
}

gboolean diag_json_flag(json_object *object, const char *key)
{
	return json_object_get_boolean(diag_json_get(object, key, json_type_boolean));
}

guint64 diag_json_guid(json_object *object, const char *key)
{
	const char *text = diag_json_string(object, key);

	return text ? diag_guid_parse(text) : 0;
}

gint64 diag_json_number(json_object *object, const char *key, gint64 max)
{
	json_object *value = diag_json_get(object, key, json_type_int);
	gint64 number = value ? json_object_get_int64(value) : -1;

	return number >= 0 && number <= max ? number : -1;
}

gsize diag_json_length(json_object *array)
{
	return array ? json_object_array_length(array) : 0;
}

void diag_json_add(json_object *object, const char *key, json_object *value)
{
	if (value)
		json_object_object_add(object, key, value);
}

void diag_json_add_text(json_object *object, const char *key, const char *text)
{
	g_autofree char *printable = text ? diag_text_printable(text) : NULL;

	diag_json_add(object, key, text ? json_object_new_string(printable) : NULL);
}

void diag_json_add_flag(json_object *object, const char *key, gboolean flag)
{
	diag_json_add(object, key, flag ? json_object_new_boolean(TRUE) : NULL);
}

void diag_json_add_guid(json_object *object, const char *key, guint64 guid)
{
	g_autofree char *text = guid ? g_strdup_printf(DIAG_GUID_FORMAT, guid) : NULL;

	diag_json_add_text(object, key, text);
}

void diag_json_add_number(json_object *object, const char *key, gint64 number)
{
	diag_json_add(object, key, json_object_new_int64(number));
}

void diag_json_add_time(json_object *object, const char *key, gint64 time)
{
	g_autoptr(GDateTime) epoch = g_date_time_new_from_unix_utc(0);
	g_autoptr(GDateTime) date = time ? g_date_time_add(epoch, time) : NULL;
	g_autofree char *text = date ? g_date_time_format_iso8601(date) : NULL;

	diag_json_add_text(object, key, text);
}

gint64 diag_json_time(json_object *object, const char *key)
{
	const char *text = diag_json_string(object, key);
	g_autoptr(GDateTime) date = text ? g_date_time_new_from_iso8601(text, NULL) : NULL;

	return date ? g_date_time_to_unix(date) * G_USEC_PER_SEC +
			       g_date_time_get_microsecond(date) :
		      0;
}
