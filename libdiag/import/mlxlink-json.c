/* Reads mlxlink --json, which has the keys of the text under result.output.TITLE. */
#include <libdiag/base/json.h>
#include <libdiag/import/mlxlink.h>

enum {
	MAX_OBJECT_SIZE = 1 << 20
};

typedef struct {
	DiagMlxlinkPort port;
	json_tokener *tokener; /* while an object is open */
	gsize size;
	gboolean has_title; /* other programs have a "result" too */
} Reader;

/* A list is {"values": [...]}, and reads as it does in the text. */
static char *text_of(json_object *value)
{
	json_object *values = diag_json_get(value, "values", json_type_array);
	GString *text = g_string_new(values ? NULL : json_object_get_string(value));

	for (gsize i = 0; i < diag_json_length(values); i++)
		diag_text_add(text, ",", "%s",
			      json_object_get_string(json_object_array_get_idx(values, i)) ?: "");
	return g_strstrip(g_string_free(text, FALSE));
}

static void read_section(DiagImport *import, Reader *reader, json_object *section)
{
	json_object_object_foreach(section, key, value) {
		g_autofree char *text = text_of(value);

		if (!diag_mlxlink_read_value(import, &reader->port, key, text))
			diag_import_missing(import, DIAG_SCOPE_ATTRIBUTE,
					    "cannot read mlxlink's %.40s: %.80s", key, text);
	}
}

/* The status is not looked at: it is an error whenever one part was refused. */
static void read_object(DiagImport *import, Reader *reader, json_object *object)
{
	json_object *output = diag_json_get(diag_json_get(object, "result", json_type_object),
					    "output", json_type_object);

	if (!output)
		return;
	json_object_object_foreach(output, title, section)
		if (*title && json_object_is_type(section, json_type_object))
			read_section(import, reader, section);
	diag_mlxlink_finish(import, &reader->port);
}

static void leave(DiagImport *import)
{
	Reader *reader = import->state;

	if (reader->tokener && reader->has_title)
		diag_import_missing(import, DIAG_SCOPE_TOPOLOGY,
				    "mlxlink's JSON is cut off or damaged");
	g_clear_pointer(&reader->tokener, json_tokener_free);
	*reader = (Reader){ 0 };
}

static gboolean take(DiagImport *import)
{
	Reader *reader = import->state;
	g_autoptr(json_object) object = NULL;
	gsize length = strlen(import->line);

	if (!reader->tokener)
		return FALSE;
	reader->size += length;
	reader->has_title |= strstr(import->line, " Info\"") != NULL;
	object = json_tokener_parse_ex(reader->tokener, import->line, (int)length);
	if (object) {
		g_clear_pointer(&reader->tokener, json_tokener_free);
		read_object(import, reader, object);
	} else if (json_tokener_get_error(reader->tokener) != json_tokener_continue ||
		   reader->size > MAX_OBJECT_SIZE) {
		leave(import);
		return FALSE;
	}
	return TRUE;
}

/* The brace may have stood alone on the line before. */
static gboolean begin(DiagImport *import)
{
	Reader *reader = import->state;

	*reader = (Reader){ .tokener = json_tokener_new() };
	diag_mlxlink_read_heading(import, &reader->port);
	if (*import->line != '{')
		json_tokener_parse_ex(reader->tokener, "{", 1);
	take(import);
	return TRUE;
}

static const DiagLineRule rules[] = {
	{ TRUE, "^\\{?\\s*\"result\"\\s*:\\s*(?:$|\\{\\s*(?:$|\"output\"))", begin },
	{ 0 },
};

const DiagImporter diag_mlxlink_json_importer = {
	.name = "mlxlink --json",
	.rules = rules,
	.resembles = "^\"(?:Operational|Module|Physical Counters and BER) Info\"\\s*:",
	.state_size = sizeof(Reader),
	.leave = leave,
	.take = take,
};
