/* json-c with its types checked, for files that hold one object on a line. */
#pragma once

#include <json.h>

#include <libdiag/base/text.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

/* NULL unless the text is one JSON object. */
json_object *diag_json_parse(const char *text);

/* The object on one line. It owns the text. */
const char *diag_json_line(json_object *object);

/* A member, or NULL if it is missing or of another type. These all accept a NULL object. */
json_object *diag_json_get(json_object *object, const char *key, json_type type);
const char *diag_json_string(json_object *object, const char *key);
gboolean diag_json_flag(json_object *object, const char *key);
guint64 diag_json_guid(json_object *object, const char *key);

/* A whole number up to `max`, or -1. */
gint64 diag_json_number(json_object *object, const char *key, gint64 max);

/* A string as diag_json_add_text() wrote it. Free with g_free(). */
char *diag_json_text(json_object *object, const char *key);

/* The length of an array that may be NULL. */
gsize diag_json_length(json_object *array);

/* These add nothing for NULL, FALSE and a GUID of 0. Text may hold any bytes. */
void diag_json_add(json_object *object, const char *key, json_object *value);
void diag_json_add_text(json_object *object, const char *key, const char *text);
void diag_json_add_flag(json_object *object, const char *key, gboolean flag);
void diag_json_add_guid(json_object *object, const char *key, guint64 guid);
void diag_json_add_number(json_object *object, const char *key, gint64 number);

/* Times are microseconds since 1970, written in ISO 8601; 0 is unknown. */
void diag_json_add_time(json_object *object, const char *key, gint64 time);
gint64 diag_json_time(json_object *object, const char *key);
