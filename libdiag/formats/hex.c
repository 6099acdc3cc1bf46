#include <libdiag/formats/hex.h>

enum {
	MAX_BYTES = 4096,
	USUAL_LINE = 16
};

typedef struct {
	GByteArray *bytes;
	gboolean has_offsets, repeats;
	guint64 first_offset;
	guint last_line; /* how many bytes it had */
} Dump;

static gsize count_digits(const char *text)
{
	return strspn(text, "0123456789abcdefABCDEF");
}

static const char *without_0x(const char *word)
{
	return g_ascii_strncasecmp(word, "0x", 2) ? word : word + 2;
}

static gboolean is_bytes(const char *word)
{
	return !word[count_digits(word)] && strlen(word) % 2 == 0;
}

/* Adds words while they are bytes, up to `most` bytes. Returns whether all were. */
static gboolean add_words(Dump *dump, const char *text, guint most)
{
	g_auto(GStrv) words = g_strsplit_set(text, " \t,:", -1);
	guint before = dump->bytes->len;
	char **word = words;

	for (; *word && is_bytes(without_0x(*word)) && dump->bytes->len - before < most; word++) {
		for (const char *digit = without_0x(*word); *digit; digit += 2) {
			guint8 byte = g_ascii_xdigit_value(digit[0]) << 4 |
				      g_ascii_xdigit_value(digit[1]);

			g_byte_array_append(dump->bytes, &byte, 1);
		}
	}
	dump->last_line = dump->bytes->len - before;
	return !*word;
}

/* A "*" stands for repeats of the line before it, up to the next offset. */
static gboolean go_to(Dump *dump, const char *line, GError **error)
{
	guint64 offset = g_ascii_strtoull(line, NULL, 16);

	if (!dump->has_offsets)
		dump->first_offset = offset - dump->bytes->len;
	dump->has_offsets = TRUE;
	offset -= dump->first_offset;
	while (dump->repeats && dump->last_line && dump->bytes->len < MIN(offset, MAX_BYTES + 1)) {
		guint8 byte = dump->bytes->data[dump->bytes->len - dump->last_line];

		g_byte_array_append(dump->bytes, &byte, 1);
	}
	dump->repeats = FALSE;
	return offset == dump->bytes->len ||
	       diag_fail(error, DIAG_ERROR_FORMAT, "its offset does not follow the line before");
}

/* After xxd's bytes come two spaces and their text, and after hexdump's a bar. */
static gboolean read_line(Dump *dump, char *line, gboolean *skipped, GError **error)
{
	gsize digits = count_digits(line);
	char *rest = line + digits,
	     *text = *rest == ':' ? strstr(rest + 2 * !!rest[1], "  ") : strchr(rest, '|');
	guint before = dump->bytes->len;

	if (!strcmp(line, "*")) {
		dump->repeats = TRUE;
	} else if (digits >= 4 &&
		   ((rest[0] == ':' && rest[1] == ' ') || text || (dump->has_offsets && !*rest))) {
		if (!go_to(dump, line, error))
			return FALSE;
		if (text)
			*text = '\0';
		add_words(dump, rest, text ? MAX_BYTES : USUAL_LINE);
	} else if (digits == 7 && *rest == ' ') {
		return diag_fail(
			error, DIAG_ERROR_FORMAT,
			"plain hexdump and od swap the bytes of each pair; use hexdump -C");
	} else if (!add_words(dump, line, G_MAXUINT)) {
		g_byte_array_set_size(dump->bytes, before);
		dump->last_line = 0;
		*skipped = !g_str_has_prefix(line, "SMP status");
	}
	return dump->bytes->len <= MAX_BYTES ||
	       diag_fail(error, DIAG_ERROR_FORMAT, "more than %d bytes", MAX_BYTES);
}

GByteArray *diag_hex_read(DiagLines *lines, guint *first_skipped, GError **error)
{
	g_autoptr(GByteArray) bytes = g_byte_array_new();
	Dump dump = { bytes };
	char *line;

	*first_skipped = 0;
	while ((line = diag_lines_next(lines))) {
		gboolean skipped = FALSE;

		if (!read_line(&dump, line, &skipped, error)) {
			diag_lines_locate(lines, error);
			return NULL;
		}
		if (skipped && !*first_skipped)
			*first_skipped = lines->number;
	}
	return g_steal_pointer(&bytes);
}
