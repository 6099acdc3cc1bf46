#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <libdiag/base/input.h>

enum {
	BLOCK = 1 << 16
};

struct DiagInput {
	char *name;
	gboolean may_be_archive;
	struct archive *reader;
	struct archive_entry *entry; /* NULL at the end */
	gboolean entry_is_new;	     /* diag_input_next_member() has not yet returned it */

	/* The bytes come from one of these three. */
	int fd;
	const GString *bytes;
	DiagInput *parent;

	GString *piped;
	off_t start;  /* in `fd` */
	guint64 size; /* before decompression */
	char *block;  /* of `parent` */
};

const char *diag_input_name(const char *path)
{
	return strcmp(path, "-") != 0 ? path : "standard input";
}

gboolean diag_input_fail_size(const char *name, GError **error)
{
	return diag_fail(error, DIAG_ERROR_FORMAT,
			 "give only the fabric data: %s is larger than the limit of %d MiB", name,
			 DIAG_MAX_INPUT_MIB);
}

static gboolean fail_system(const DiagInput *input, GError **error)
{
	return diag_fail(error, DIAG_ERROR_IO, "%s: %s", input->name, g_strerror(errno));
}

static gboolean fail_reader(const DiagInput *input, GError **error)
{
	return diag_fail(error, DIAG_ERROR_IO, "ask for another copy of %s: it cannot be read (%s)",
			 input->name, archive_error_string(input->reader) ?: "it is cut off");
}

static la_ssize_t read_parent(struct archive *reader, void *data, const void **block)
{
	DiagInput *input = data;
	la_ssize_t count = archive_read_data(input->parent->reader, input->block, BLOCK);

	*block = input->block;
	if (count < 0)
		archive_copy_error(reader, input->parent->reader);
	return count < 0 ? ARCHIVE_FATAL : count;
}

static gboolean next_entry(DiagInput *input, GError **error)
{
	int status = archive_read_next_header(input->reader, &input->entry);

	if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
		input->entry = NULL;
	return input->entry || status == ARCHIVE_EOF || fail_reader(input, error);
}

/* The filters are named one by one, since some of libarchive's others run programs. */
static struct archive *reader_new(gboolean may_be_archive)
{
	struct archive *reader = archive_read_new();

	archive_read_support_filter_gzip(reader);
	archive_read_support_filter_bzip2(reader);
	archive_read_support_filter_xz(reader);
	archive_read_support_filter_zstd(reader);
	archive_read_support_format_empty(reader);
	archive_read_support_format_raw(reader);
	if (may_be_archive) {
		archive_read_support_format_tar(reader);
		archive_read_support_format_zip(reader);
	}
	return reader;
}

gboolean diag_input_rewind(DiagInput *input, GError **error)
{
	int status;

	archive_read_free(input->reader);
	input->reader = reader_new(input->may_be_archive);
	if (input->parent)
		status = archive_read_open(input->reader, input, NULL, read_parent, NULL);
	else if (input->bytes)
		status = archive_read_open_memory2(input->reader, input->bytes->str,
						   input->bytes->len, BLOCK);
	else if (lseek(input->fd, input->start, SEEK_SET) < 0)
		return fail_system(input, error);
	else
		status = archive_read_open_fd(input->reader, input->fd, BLOCK);
	input->entry_is_new = TRUE;
	return status == ARCHIVE_OK ? next_entry(input, error) : fail_reader(input, error);
}

static gboolean keep_pipe(DiagInput *input, GError **error)
{
	char block[BLOCK];
	gssize count;

	input->bytes = input->piped = g_string_new(NULL);
	while ((count = read(input->fd, block, sizeof(block))) != 0) {
		if (count < 0 && errno != EINTR)
			return fail_system(input, error);
		if (input->piped->len + MAX(count, 0) >= DIAG_MAX_INPUT)
			return diag_input_fail_size(input->name, error);
		g_string_append_len(input->piped, block, MAX(count, 0));
	}
	input->size = input->piped->len;
	return TRUE;
}

static DiagInput *open_path(const char *path, gboolean may_be_archive, GError **error)
{
	g_autoptr(DiagInput) input = g_new0(DiagInput, 1);
	struct stat status;

	input->name = g_strdup(diag_input_name(path));
	input->may_be_archive = may_be_archive;
	input->fd = strcmp(path, "-") != 0 ? open(path, O_RDONLY | O_CLOEXEC) :
					     fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
	if (input->fd < 0 || fstat(input->fd, &status) < 0) {
		fail_system(input, error);
		return NULL;
	}
	input->size = status.st_size;
	input->start = lseek(input->fd, 0, SEEK_CUR);
	if (!S_ISREG(status.st_mode) && !keep_pipe(input, error))
		return NULL;
	return diag_input_rewind(input, error) ? g_steal_pointer(&input) : NULL;
}

DiagInput *diag_input_open(const char *path, GError **error)
{
	return open_path(path, TRUE, error);
}

DiagInput *diag_input_open_bytes(const char *name, const GString *bytes, GError **error)
{
	g_autoptr(DiagInput) input = g_new(DiagInput, 1);

	*input = (DiagInput){ g_strdup(name), .fd = -1, .bytes = bytes, .size = bytes->len };
	return diag_input_rewind(input, error) ? g_steal_pointer(&input) : NULL;
}

DiagInput *diag_input_open_member(DiagInput *archive, const char *name, GError **error)
{
	g_autoptr(DiagInput) input = g_new(DiagInput, 1);

	*input = (DiagInput){ g_strdup(name),
			      TRUE,
			      .fd = -1,
			      .parent = archive,
			      .size = archive_entry_size(archive->entry),
			      .block = g_malloc(BLOCK) };
	return diag_input_rewind(input, error) ? g_steal_pointer(&input) : NULL;
}

void diag_input_free(DiagInput *input)
{
	if (!input)
		return;
	archive_read_free(input->reader);
	if (input->fd >= 0)
		close(input->fd);
	if (input->piped)
		g_string_free(input->piped, TRUE);
	g_free(input->block);
	g_free(input->name);
	g_free(input);
}

gssize diag_input_append(DiagInput *input, GString *bytes, GError **error)
{
	char block[BLOCK];
	gssize count = input->entry ? archive_read_data(input->reader, block, sizeof(block)) : 0;

	if (count < 0) {
		fail_reader(input, error);
		return -1;
	}
	g_string_append_len(bytes, block, count);
	return count;
}

gboolean diag_input_append_rest(DiagInput *input, GString *bytes, GError **error)
{
	gssize count = 1;

	while (count > 0) {
		if (MAX(bytes->len + BLOCK, diag_input_size(input)) >= DIAG_MAX_INPUT)
			return diag_input_fail_size(input->name, error);
		count = diag_input_append(input, bytes, error);
	}
	return count == 0;
}

GString *diag_input_read(const char *path, GError **error)
{
	g_autoptr(DiagInput) input = open_path(path, FALSE, error);
	g_autoptr(GString) bytes = g_string_new(NULL);

	return input && diag_input_append_rest(input, bytes, error) ? g_steal_pointer(&bytes) :
								      NULL;
}

guint64 diag_input_size(const DiagInput *input)
{
	return archive_filter_code(input->reader, 0) == ARCHIVE_FILTER_NONE ? input->size : 0;
}

gboolean diag_input_is_archive(const DiagInput *input)
{
	int format = archive_format(input->reader) & ARCHIVE_FORMAT_BASE_MASK;

	/* Any run of zeros passes for an empty tar archive. */
	return input->entry && (format == ARCHIVE_FORMAT_TAR || format == ARCHIVE_FORMAT_ZIP);
}

gboolean diag_input_next_member(DiagInput *archive, DiagMember *member, GError **error)
{
	if ((!archive->entry_is_new && !next_entry(archive, error)) || !archive->entry)
		return FALSE;
	archive->entry_is_new = FALSE;
	member->path = archive_entry_pathname(archive->entry)		   ?:
			       archive_entry_pathname_utf8(archive->entry) ?:
									     "(unnamed)";
	member->is_folder = archive_entry_filetype(archive->entry) == AE_IFDIR;
	member->is_file = archive_entry_filetype(archive->entry) == AE_IFREG &&
			  !archive_entry_hardlink(archive->entry);
	member->size = MAX(archive_entry_size(archive->entry), 0);
	return TRUE;
}
