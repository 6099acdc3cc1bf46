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

FILE *diag_gzip_open(FILE *file)
{
	struct archive *writer = archive_write_new();
	struct archive_entry *entry = archive_entry_new();
	FILE *stream = NULL;

	archive_entry_set_filetype(entry, AE_IFREG);
	archive_write_add_filter_gzip(writer);
	archive_write_set_format_raw(writer);
	archive_write_set_bytes_in_last_block(writer, 1);
	if (archive_write_open_FILE(writer, file) == ARCHIVE_OK &&
	    archive_write_header(writer, entry) == ARCHIVE_OK)
		stream = fopencookie(
			writer, "w",
			(cookie_io_functions_t){ .write = write_bytes, .close = finish });
	archive_entry_free(entry);
	if (!stream)
		archive_write_free(writer);
	return stream;
}
