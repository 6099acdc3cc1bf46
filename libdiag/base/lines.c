#include <libdiag/base/lines.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* PowerShell's ">" and Excel's "Unicode text" write UTF-16, and mark it so. */
static gboolean is_utf16(const GString *text)
{
	return g_str_has_prefix(text->str, "\xff\xfe") || g_str_has_prefix(text->str, "\xfe\xff");
}

static void start(DiagLines *lines)
{
	GString *text = lines->text;
	g_autofree char *utf8 = NULL;

	if (is_utf16(text))
		utf8 = g_convert(text->str, text->len, "UTF-8", "UTF-16", NULL, NULL, NULL);
	if (utf8)
		g_string_assign(text, utf8);
	lines->next = text->str;
	lines->separator = strchr(text->str, '\n') ? '\n' : '\r';
}

/* `end` is at the line's separator, or at its first zero byte. */
static gboolean check_line(const DiagLines *lines, const char *line, const char *end, guint number,
			   GError **error)
{
	if (!*end && end < lines->text->str + lines->text->len)
		return diag_fail(error, DIAG_ERROR_FORMAT, "%s:%u: not text: it holds a zero byte",
				 lines->name, number);
	return end - line <= DIAG_MAX_LINE ||
	       diag_fail(error, DIAG_ERROR_FORMAT,
			 "%s:%u: the line is longer than the limit of %d bytes", lines->name,
			 number, DIAG_MAX_LINE);
}

gboolean diag_lines_init(DiagLines *lines, const char *name, GString *bytes, GError **error)
{
	guint number = 1;

	*lines = (DiagLines){ name, bytes };
	start(lines);
	for (const char *line = bytes->str, *end; line < bytes->str + bytes->len; line = end + 1) {
		end = strchrnul(line, lines->separator);
		if (!check_line(lines, line, end, number++, error))
			return FALSE;
	}
	return TRUE;
}

static void read_block(DiagLines *lines)
{
	if (diag_input_append(lines->input, lines->text, &lines->error) <= 0)
		lines->input = NULL;
}

void diag_lines_stream(DiagLines *lines, const char *name, DiagInput *input)
{
	*lines = (DiagLines){ name, g_string_new(NULL), .input = input };
	while (lines->input && !strchr(lines->text->str, '\n') && lines->text->len <= DIAG_MAX_LINE)
		read_block(lines);
	if (lines->input && is_utf16(lines->text))
		diag_input_append_rest(g_steal_pointer(&lines->input), lines->text, &lines->error);
	start(lines);
}

gboolean diag_lines_open(DiagLines *lines, const char *path, GError **error)
{
	GString *bytes = diag_input_read(path, error);

	return bytes && diag_lines_init(lines, diag_input_name(path), bytes, error);
}

void diag_lines_clear(DiagLines *lines)
{
	g_clear_error(&lines->error);
	if (lines->text)
		g_string_free(g_steal_pointer(&lines->text), TRUE);
}

/* The length of the terminal escape that starts the text: a colour, or a window's title. */
static gsize escape_length(const char *text)
{
	gsize length = 2;

	if (text[0] != '\033' || !text[1] || !strchr("[](", text[1]))
		return 0;
	length += text[1] == ']' ? strcspn(text + 2, "\a\033") : strspn(text + 2, "0123456789;:?");
	return length + (text[length] != '\0');
}

/* Web pages and word processors put these in place of what was pasted into them. */
static char plain_form(const char *text, const char *straight_quotes, gsize *length)
{
	static const struct {
		const char *fancy;
		char plain;
	} forms[] = { { "\u00a0", ' ' },  { "\u201c", '"' },  { "\u201d", '"' },
		      { "\u2018", '\'' }, { "\u2019", '\'' }, { BYTE_ORDER_MARK, '\0' } };

	*length = 1;
	for (guint i = 0; (guchar)*text >= 0xc2 && i < G_N_ELEMENTS(forms); i++) {
		/* Beside straight quotes, a curly one is part of somebody's text. */
		if (strncmp(text, forms[i].fancy, strlen(forms[i].fancy)) != 0 ||
		    (straight_quotes && forms[i].plain > ' '))
			continue;
		*length = strlen(forms[i].fancy);
		return forms[i].plain;
	}
	return *text;
}

static char *clean(char *line, gboolean keep_tabs)
{
	const char *straight_quotes = strpbrk(line, "\"'");
	/* Forwarding tables are gigabytes of lines that have none of these first bytes. */
	char *out = line + strcspn(line, "\033\xc2\xe2\xef");
	gsize length;

	for (const char *in = out; *in; in += length) {
		length = escape_length(in);
		if (!length && (*out = plain_form(in, straight_quotes, &length)))
			out++;
	}
	*out = '\0';
	return g_strchomp(line + strspn(line, keep_tabs ? "> \r\f\x1a" : "> \t\r\f\x1a"));
}

/* The end of the next line, once all of it has been read. NULL if there is no other. */
static char *find_end(DiagLines *lines)
{
	while (!lines->error) {
		char *end = strchrnul(lines->next, lines->separator);

		if (!check_line(lines, lines->next, end, lines->number + 1, &lines->error))
			break;
		if (*end || !lines->input)
			return *lines->next ? end : NULL;
		g_string_erase(lines->text, 0, lines->next - lines->text->str);
		read_block(lines);
		lines->next = lines->text->str;
	}
	return NULL;
}

char *diag_lines_next(DiagLines *lines)
{
	char *end;

	while ((end = find_end(lines))) {
		char *line = lines->next;

		lines->next = *end ? end + 1 : end;
		lines->offset += lines->next - line;
		lines->number++;
		lines->unended = !*end;
		*end = '\0';
		line = clean(line, lines->keep_tabs);
		if (*line)
			return line;
	}
	return NULL;
}

char **diag_lines_peek(const DiagLines *lines, guint count)
{
	g_autoptr(GStrvBuilder) ahead = g_strv_builder_new();
	g_auto(DiagLines) copy = { lines->name, g_string_new(lines->next), NULL, lines->separator,
				   lines->keep_tabs };
	const char *line;

	copy.next = copy.text->str;
	while (count-- && (line = diag_lines_next(&copy)))
		g_strv_builder_add(ahead, line);
	return g_strv_builder_end(ahead);
}

gboolean diag_line_split(char *line, char **key, char **value, GError **error)
{
	char *equals;

	line[strcspn(line, "#")] = '\0';
	equals = strchr(line, '=');
	*key = NULL;
	if (!equals)
		return !*line || diag_fail(error, DIAG_ERROR_FORMAT, "expected KEY=VALUE");
	*equals = '\0';
	*key = g_strstrip(line);
	*value = g_strstrip(g_strdelimit(equals + 1, "\"'", ' '));
	return TRUE;
}

gboolean diag_lines_locate(const DiagLines *lines, GError **error)
{
	g_prefix_error(error, "%s:%u: ", lines->name, lines->number);
	return FALSE;
}
