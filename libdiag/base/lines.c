#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include <libdiag/base/lines.h>

#define MAX_FILE ((gsize)DIAG_MAX_FILE_MIB << 20)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

const char *diag_input_name(const char *path)
{
	return strcmp(path, "-") != 0 ? path : "standard input";
}

/* Returns 0 or an errno value. */
static int read_all(FILE *file, GString *bytes)
{
	char block[1 << 16];
	struct stat status;
	gsize count;

	if (fstat(fileno(file), &status) == 0 && (gsize)status.st_size > MAX_FILE)
		return EFBIG;
	while ((count = fread(block, 1, sizeof(block), file)) > 0) {
		if (bytes->len + count > MAX_FILE)
			return EFBIG;
		g_string_append_len(bytes, block, count);
	}
	return ferror(file) ? errno : 0;
}

GString *diag_input_read(const char *path, GError **error)
{
	g_autoptr(GString) bytes = g_string_new(NULL);
	FILE *file = strcmp(path, "-") != 0 ? fopen(path, "rbe") : stdin;
	int cause = file ? read_all(file, bytes) : errno;

	if (file && file != stdin)
		fclose(file);
	if (cause == EFBIG)
		diag_fail(error, DIAG_ERROR_FORMAT, "%s: larger than the limit of %d MiB",
			  diag_input_name(path), DIAG_MAX_FILE_MIB);
	else if (cause)
		diag_fail(error, DIAG_ERROR_IO, "%s: %s", diag_input_name(path), g_strerror(cause));
	return cause ? NULL : g_steal_pointer(&bytes);
}

/* PowerShell's ">" and Excel's "Unicode text" write UTF-16, and mark it so. */
static void convert_utf16(GString *text)
{
	g_autofree char *utf8 = NULL;

	if (g_str_has_prefix(text->str, "\xff\xfe") || g_str_has_prefix(text->str, "\xfe\xff"))
		utf8 = g_convert(text->str, text->len, "UTF-8", "UTF-16", NULL, NULL, NULL);
	if (utf8)
		g_string_assign(text, utf8);
}

gboolean diag_lines_init(DiagLines *lines, const char *name, GString *bytes, GError **error)
{
	guint number = 1;

	convert_utf16(bytes);
	*lines = (DiagLines){ name, bytes, bytes->str, strchr(bytes->str, '\n') ? '\n' : '\r' };
	for (const char *line = bytes->str, *end; line < bytes->str + bytes->len; line = end + 1) {
		end = strchrnul(line, lines->separator);
		if (!*end && end < bytes->str + bytes->len)
			return diag_fail(error, DIAG_ERROR_FORMAT,
					 "%s:%u: not text: it holds a zero byte", name, number);
		if (end - line > DIAG_MAX_LINE)
			return diag_fail(error, DIAG_ERROR_FORMAT,
					 "%s:%u: the line is longer than the limit of %d bytes",
					 name, number, DIAG_MAX_LINE);
		number++;
	}
	return TRUE;
}

gboolean diag_lines_open(DiagLines *lines, const char *path, GError **error)
{
	GString *bytes = diag_input_read(path, error);

	return bytes && diag_lines_init(lines, diag_input_name(path), bytes, error);
}

void diag_lines_clear(DiagLines *lines)
{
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
	char *out = line;
	gsize length;

	for (const char *in = line; *in; in += length) {
		length = escape_length(in);
		if (!length && (*out = plain_form(in, straight_quotes, &length)))
			out++;
	}
	*out = '\0';
	return g_strchomp(line + strspn(line, keep_tabs ? "> \r\f\x1a" : "> \t\r\f\x1a"));
}

char *diag_lines_next(DiagLines *lines)
{
	while (*lines->next) {
		char *line = lines->next, *end = strchrnul(line, lines->separator);

		lines->next = *end ? end + 1 : end;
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
	g_autofree char *rest = g_strdup(lines->next);
	DiagLines copy = *lines;
	const char *line;

	copy.next = rest;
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
