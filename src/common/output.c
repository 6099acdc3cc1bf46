/* JSON is written an item at a time, so that a large fabric is never in memory twice. */
#include <math.h>
#include <unistd.h>

#include <json.h>

#include <src/common/output.h>
#include <src/common/table.h>

enum {
	MAX_DEPTH = 12
};

typedef struct {
	gboolean is_list;
	gboolean hidden; /* from JSON: it, or something around it, has no key */
	const char *key;
	json_object *built; /* NULL for the outermost object and its lists, which are streamed */
	guint n_streamed;
	OutStyle style;
	Table *table; /* where labelled values go; the list that made it owns it */
} Level;

struct Output {
	gboolean json, colour;
	Level levels[MAX_DEPTH], *top;
	gboolean wants_gap; /* before the next block */
};

Output *out_new(gboolean json)
{
	Output *out = g_new0(Output, 1);
	const char *no_colour = g_getenv("NO_COLOR");

	out->json = json;
	out->colour = isatty(STDOUT_FILENO) && !(no_colour && *no_colour);
	out->top = out->levels;
	out->top->hidden = !json;
	return out;
}

gboolean out_has_keys(const Output *out)
{
	return out->json;
}

static void stream_key(Level *level, const char *key)
{
	if (level->is_list)
		fputs(level->n_streamed++ ? ",\n    " : "\n    ", stdout);
	else
		printf("%s\n  \"%s\": ", level->n_streamed++ ? "," : "{", key);
}

static gboolean shows(const Output *out, const char *key)
{
	return !out->top->hidden && (key || out->top->is_list);
}

/* Takes the value. */
static void add_json(Output *out, const char *key, json_object *value)
{
	Level *level = out->top;

	if (!level->built) {
		stream_key(level, key);
		fputs(json_object_to_json_string_ext(value, JSON_C_TO_STRING_NOSLASHESCAPE),
		      stdout);
		json_object_put(value);
	} else if (level->is_list) {
		json_object_array_add(level->built, value);
	} else {
		json_object_object_add(level->built, key, value);
	}
}

static Level *push(Output *out, const char *key, gboolean is_list)
{
	Level level = { is_list, !shows(out, key), key, .table = out->top->table };

	g_assert(out->top + 1 < out->levels + MAX_DEPTH);
	if (!level.hidden && is_list && out->top == out->levels) {
		stream_key(out->top, key);
		putchar('[');
	} else if (!level.hidden) {
		level.built = is_list ? json_object_new_array() : json_object_new_object();
	}
	*++out->top = level;
	return out->top;
}

static void flush_block(Output *out)
{
	if (out->top->table)
		table_flush_block(out->top->table);
}

void out_list(Output *out, const char *key, OutStyle style)
{
	Level *list = push(out, key, TRUE);

	if (out->json || style == OUT_INLINE)
		return;
	flush_block(out);
	list->style = style;
	list->table = table_new(style == OUT_BLOCKS);
	out->wants_gap = FALSE;
}

void out_item(Output *out)
{
	if (out->top->style == OUT_BLOCKS && out->wants_gap)
		putchar('\n');
	push(out, NULL, FALSE);
}

void out_object(Output *out, const char *key)
{
	push(out, key, FALSE);
}

void out_end(Output *out)
{
	Level level = *out->top--;

	if (level.built)
		add_json(out, level.key, level.built);
	else if (!level.hidden)
		fputs(level.n_streamed ? "\n  ]" : "]", stdout);
	if (level.style != OUT_INLINE)
		table_finish(level.table);
	if (out->top->style != OUT_INLINE) {
		table_end_row(out->top->table);
		out->wants_gap = TRUE;
	}
}

void out_finish(Output *out)
{
	while (out->top > out->levels)
		out_end(out);
	if (out->json)
		puts("\n}");
	g_free(out);
}

static void add_label(Output *out, const char *label, const char *text)
{
	if (label && out->top->table)
		table_set(out->top->table, label, text);
}

void out_text(Output *out, const char *key, const char *label, const char *text)
{
	if (shows(out, key)) {
		g_autofree char *valid = text ? diag_text_valid(text) : NULL;

		add_json(out, key, valid ? json_object_new_string(valid) : NULL);
	}
	add_label(out, label, text);
}

void out_take(Output *out, const char *key, const char *label, char *text)
{
	out_text(out, key, label, text);
	g_free(text);
}

void out_null(Output *out, const char *key, const char *label)
{
	out_text(out, key, label, NULL);
}

void out_flag(Output *out, const char *key, const char *label, gboolean flag)
{
	if (shows(out, key))
		add_json(out, key, json_object_new_boolean(flag));
	add_label(out, label, flag ? "yes" : "no");
}

void out_number(Output *out, const char *key, const char *label, guint64 number)
{
	char text[32];

	g_snprintf(text, sizeof(text), "%" G_GUINT64_FORMAT, number);
	if (shows(out, key))
		add_json(out, key, json_object_new_uint64(number));
	add_label(out, label, text);
}

void out_real(Output *out, const char *key, const char *label, double number)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];

	if (isnan(number)) {
		out_null(out, key, label);
		return;
	}
	g_ascii_formatd(text, sizeof(text), "%.12g", number);
	if (shows(out, key))
		add_json(out, key, json_object_new_double_s(number, text));
	add_label(out, label, text);
}

void out_guid(Output *out, const char *key, const char *label, guint64 guid)
{
	char text[32];

	g_snprintf(text, sizeof(text), DIAG_GUID_FORMAT, guid);
	out_text(out, key, label, guid ? text : NULL);
}

void out_texts(Output *out, const char *key, char **texts)
{
	out_list(out, key, OUT_INLINE);
	for (; *texts; texts++)
		out_text(out, NULL, NULL, *texts);
	out_end(out);
}

void out_line(Output *out, OutTone tone, const char *format, ...)
{
	static const int colours[] = { [OUT_GOOD] = 32, [OUT_DOUBTFUL] = 33, [OUT_BAD] = 31 };
	g_autofree char *text = NULL;
	g_autofree char *printable = NULL;
	va_list args;

	if (out->json)
		return;
	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	printable = diag_text_printable(text);
	flush_block(out);
	if (out->colour && tone != OUT_PLAIN)
		printf("\033[%dm%s\033[0m\n", colours[tone], printable);
	else
		puts(printable);
}

void out_gap(Output *out)
{
	out_line(out, OUT_PLAIN, "%s", "");
}
