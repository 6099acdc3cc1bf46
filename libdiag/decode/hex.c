#include <libdiag/decode/hex.h>

enum {
	MAX_BYTES = 4096,
	USUAL_LINE = 16,
	SMP_STATUS_BITS = 0x7fff /* the top one is a directed route's direction */
};

typedef struct {
	GByteArray *bytes;
	gboolean has_offsets, repeats;
	guint64 first_offset;
	guint last_line; /* how many bytes it had */
	guint first_skipped;
} Dump;

static gsize count_digits(const char *text)
{
	return strspn(text, "0123456789abcdefABCDEF");
}

static char *without_0x(char *word)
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
static gboolean go_to(Dump *dump, guint64 offset, GError **error)
{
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

/* xxd and tcpdump end an offset with a colon; hexdump -C and Wireshark put single bytes after it.
 */
static gboolean starts_with_offset(const Dump *dump, const char *line)
{
	gsize digits = count_digits(line);
	const char *rest = line + digits;

	if (digits < 4 || digits > 8)
		return FALSE;
	if (*rest == ':')
		return g_ascii_isspace(rest[1]);
	if (!*rest)
		return dump->has_offsets;
	return g_ascii_isspace(*rest) && count_digits(rest + strspn(rest, " \t")) == 2;
}

/* Ends the line where its bytes do. Returns the text that was beside them, or NULL. */
static char *cut_text(char *bytes, gboolean has_colon)
{
	char *text = has_colon ? strstr(bytes, "  ") : strchr(bytes, '|');

	if (!text && !has_colon)
		text = strstr(bytes, "   ");
	if (!text)
		return NULL;
	*text = '\0';
	return g_strchug(text + 1);
}

/* Only the text shows that xxd -e has reversed each group of bytes. */
static gboolean check_text(const Dump *dump, const char *text, GError **error)
{
	if (!text || strlen(text) != dump->last_line)
		return TRUE;
	for (guint i = 0; i < dump->last_line; i++) {
		guint8 byte = dump->bytes->data[dump->bytes->len - dump->last_line + i];

		if (g_ascii_isalnum(byte) && text[i] == '.')
			return diag_fail(error, DIAG_ERROR_FORMAT,
					 "the bytes are not in the order of the text beside them; "
					 "use xxd without -e");
	}
	return TRUE;
}

static gboolean read_after_offset(Dump *dump, char *line, GError **error)
{
	char *rest = line + count_digits(line);
	char *bytes = rest + strspn(rest, ": \t");
	gboolean has_colon = *rest == ':';
	const char *text;

	if (!go_to(dump, g_ascii_strtoull(line, NULL, 16), error))
		return FALSE;
	text = cut_text(bytes, has_colon);
	add_words(dump, bytes, text ? MAX_BYTES : USUAL_LINE);
	return !has_colon || check_text(dump, text, error);
}

/* smpdump prints the bytes of a refusal too. */
static gboolean check_status(const char *text, GError **error)
{
	guint status = g_ascii_strtoull(text, NULL, 16) & SMP_STATUS_BITS;

	return !status ||
	       diag_fail(error, DIAG_ERROR_FORMAT,
			 "the request failed with status 0x%04x, so the bytes mean nothing",
			 status);
}

static void read_plain(Dump *dump, const char *line, guint number)
{
	guint before = dump->bytes->len;

	if (add_words(dump, line, G_MAXUINT))
		return;
	g_byte_array_set_size(dump->bytes, before);
	dump->last_line = 0;
	dump->first_skipped = dump->first_skipped ?: number;
}

static gboolean read_line(Dump *dump, char *line, guint number, GError **error)
{
	if (g_str_has_prefix(line, "SMP status:"))
		return check_status(line + strlen("SMP status:"), error);
	if (count_digits(line) == 7 && line[7] == ' ')
		return diag_fail(
			error, DIAG_ERROR_FORMAT,
			"plain hexdump and od swap the bytes of each pair; use hexdump -C");
	if (starts_with_offset(dump, without_0x(line)))
		return read_after_offset(dump, without_0x(line), error);
	if (!strcmp(line, "*"))
		dump->repeats = TRUE;
	else
		read_plain(dump, line, number);
	return TRUE;
}

static gboolean check_length(const Dump *dump, GError **error)
{
	return dump->bytes->len <= MAX_BYTES ||
	       diag_fail(error, DIAG_ERROR_FORMAT, "more than %d bytes", MAX_BYTES);
}

GByteArray *diag_hex_read(DiagLines *lines, guint *first_skipped, GError **error)
{
	g_autoptr(GByteArray) bytes = g_byte_array_new();
	Dump dump = { bytes };
	char *line;

	while ((line = diag_lines_next(lines))) {
		if (!read_line(&dump, line, lines->number, error) || !check_length(&dump, error)) {
			diag_lines_locate(lines, error);
			return NULL;
		}
	}
	*first_skipped = dump.first_skipped;
	return g_steal_pointer(&bytes);
}
