#include <archive.h>
#include <archive_entry.h>

#include <libdiag/base/gzip.h>

static ssize_t write_bytes(void *writer, const char *bytes, size_t size)
{
	return archive_write_data(writer, bytes, size) < 0 ? 0 : (ssize_t)size;
}

static int finish(void *writer)
{
	int status = archive_write_close(writer);

	archive_write_free(writer);
	return status == ARCHIVE_OK ? 0 : EOF;
}

/* A writer of one gzip stream with no archive around it. The caller opens it on its output. */
static struct archive *writer_new(void)
{
	struct archive *writer = archive_write_new();

	archive_write_add_filter_gzip(writer);
	archive_write_set_format_raw(writer);
	archive_write_set_bytes_in_last_block(writer, 1);
	return writer;
}

static gboolean begin_data(struct archive *writer)
{
	struct archive_entry *entry = archive_entry_new();
	int status;

	archive_entry_set_filetype(entry, AE_IFREG);
	status = archive_write_header(writer, entry);
	archive_entry_free(entry);
	return status == ARCHIVE_OK;
}

FILE *diag_gzip_open(FILE *file)
{
	struct archive *writer = writer_new();
	FILE *stream = NULL;

	if (archive_write_open_FILE(writer, file) == ARCHIVE_OK && begin_data(writer))
		stream = fopencookie(
			writer, "w",
			(cookie_io_functions_t){ .write = write_bytes, .close = finish });
	if (!stream)
		archive_write_free(writer);
	return stream;
}

gsize diag_gzip_pack(const guint8 *bytes, gsize length, guint8 *packed, gsize room)
{
	struct archive *writer = writer_new();
	size_t size = 0;

	archive_write_set_options(writer, "gzip:compression-level=1,gzip:!timestamp");
	archive_write_open_memory(writer, packed, room, &size);
	begin_data(writer);
	archive_write_data(writer, bytes, length);
	archive_write_free(writer);
	return size;
}

gssize diag_gzip_unpack(const guint8 *packed, gsize length, guint8 *bytes, gsize room)
{
	struct archive *reader = archive_read_new();
	struct archive_entry *entry;
	gssize size = -1;

	archive_read_support_filter_gzip(reader);
	archive_read_support_format_raw(reader);
	if (archive_read_open_memory(reader, packed, length) == ARCHIVE_OK &&
	    archive_read_next_header(reader, &entry) == ARCHIVE_OK)
		size = archive_read_data(reader, bytes, room);
	archive_read_free(reader);
	return size >= 0 && (gsize)size < room ? size : -1;
}
