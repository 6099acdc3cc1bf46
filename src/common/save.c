#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <libdiag/tools.h>
#include <src/common/options.h>
#include <src/common/save.h>
#include <src/common/signals.h>

enum {
	MAX_LINKS = 40
};

typedef struct {
	SaveFunc write;
	gconstpointer data;
	gboolean packed;
} Content;

/* The functions that write a file return 0 or an errno value. */
static int write_packed(FILE *file, SaveFunc write, gconstpointer data)
{
	FILE *packed = diag_gzip_open(file);
	gboolean failed;

	if (!packed)
		return errno ?: EIO;
	write(packed, data);
	failed = ferror(packed);
	return fclose(packed) != 0 || failed ? errno ?: EIO : 0;
}

static int write_to(int fd, gboolean sync, const Content *content)
{
	FILE *file = fd < 0 ? NULL : fdopen(fd, "w");
	int cause = 0;

	if (!file)
		return errno;
	if (content->packed)
		cause = write_packed(file, content->write, content->data);
	else
		content->write(file, content->data);
	if (fflush(file) != 0 || ferror(file) || (sync && fsync(fd) != 0))
		cause = errno ?: EIO;
	return fclose(file) == 0 || cause ? cause : errno;
}

static int replace(const char *path, const struct stat *old, const Content *content)
{
	g_autofree char *temporary = g_strconcat(path, ".XXXXXX", NULL);
	int fd, cause;

	signals_remove_on_end(temporary);
	fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, old ? 0600 : 0666);
	cause = write_to(fd, TRUE, content);
	/* Only root may give a file away; for others, the new one is their own. */
	if (!cause && old && chown(temporary, old->st_uid, old->st_gid) != 0 && errno != EPERM &&
	    errno != EINVAL)
		cause = errno;
	if (!cause && old && chmod(temporary, old->st_mode & ACCESSPERMS) != 0)
		cause = errno;
	if (!cause && rename(temporary, path) != 0)
		cause = errno;
	if (cause && fd >= 0)
		unlink(temporary);
	signals_remove_on_end(NULL);
	return cause;
}

/* A FIFO waits for its reader, for ever if need be, but not once the tool was told to stop. */
static int write_in_place(const char *path, const Content *content)
{
	int fd, cause;

	signals_release(TRUE);
	fd = open(path, O_WRONLY | O_CLOEXEC | (signals_stop ? O_NONBLOCK : 0));
	if (fd >= 0)
		fcntl(fd, F_SETFL, 0);
	cause = write_to(fd, FALSE, content);
	signals_release(FALSE);
	return cause;
}

/* Where symbolic links lead, even if nothing is there yet. NULL if they form a loop. */
static char *follow_links(const char *path)
{
	g_autofree char *at = g_strdup(path);

	for (guint i = 0; i < MAX_LINKS; i++) {
		g_autofree char *target = g_file_read_link(at, NULL);
		g_autofree char *folder = g_path_get_dirname(at);

		if (!target)
			return g_steal_pointer(&at);
		g_free(at);
		at = g_path_is_absolute(target) ? g_strdup(target) :
						  g_build_filename(folder, target, NULL);
	}
	return NULL;
}

gboolean save_is_same_file(const char *a, const char *b)
{
	struct stat first, second;

	return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
	       first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

char *save_peek(const char *path)
{
	FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
	char start[512] = "";

	if (file) {
		start[fread(start, 1, sizeof(start) - 1, file)] = '\0';
		fclose(file);
	}
	return g_strdup(start);
}

gboolean save_is_stdout(const char *path)
{
	return !path || !strcmp(path, "-") || !strcmp(path, "/dev/stdout") ||
	       save_is_same_file(path, "/dev/stdout");
}

gboolean save_file(const char *path, SaveFunc write, gconstpointer data, GError **error)
{
	Content content = { write, data, path && g_str_has_suffix(path, ".gz") };
	g_autofree char *real = NULL;
	struct stat old;
	gboolean exists;
	int cause;

	if (save_is_stdout(path)) {
		write(stdout, data);
		return TRUE;
	}
	real = follow_links(path);
	exists = stat(path, &old) == 0;
	/* Linux may forbid following another user's link in /tmp, and readlink() does not ask. */
	if (!exists && errno != ENOENT)
		cause = errno;
	else if (exists && !S_ISREG(old.st_mode))
		cause = write_in_place(path, &content);
	else
		cause = real ? replace(real, exists ? &old : NULL, &content) : ELOOP;
	if (cause)
		g_set_error(error, DIAG_ERROR, DIAG_ERROR_IO, "cannot write %s: %s", path,
			    g_strerror(cause));
	return !cause;
}

gboolean save_choose(const SaveFormat *formats, const char *format, const char *output,
		     SaveFunc *write, GError **error)
{
	g_autoptr(GString) names = g_string_new(NULL);

	for (; formats->name; formats++) {
		diag_text_add(names, " or ", "%s", formats->name);
		if (!g_strcmp0(format, formats->name))
			*write = formats->write;
	}
	if (format && !*write && strcmp(format, "text") != 0)
		return usage_error(
			error, "there is no format '%s'; choose text or %s, or use --json for JSON",
			format, names->str);
	return !output || *write || usage_error(error, "--output needs --format %s", names->str);
}
