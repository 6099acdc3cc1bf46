#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <src/common/options.h>
#include <src/common/save.h>

/* These return 0 or an errno value. */
static int write_to(int fd, gboolean sync, SaveFunc write, gconstpointer data)
{
	FILE *file = fd < 0 ? NULL : fdopen(fd, "w");
	int cause = 0;

	if (!file)
		return errno;
	write(file, data);
	if (fflush(file) != 0 || ferror(file) || (sync && fsync(fd) != 0))
		cause = errno ?: EIO;
	return fclose(file) == 0 || cause ? cause : errno;
}

static int replace(const char *path, const struct stat *old, SaveFunc write, gconstpointer data)
{
	g_autofree char *temporary = g_strconcat(path, ".XXXXXX", NULL);
	int fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, old ? 0600 : 0666);
	int cause = write_to(fd, TRUE, write, data);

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
	return cause;
}

gboolean save_is_same_file(const char *a, const char *b)
{
	struct stat first, second;

	return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 && S_ISREG(first.st_mode) &&
	       first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

gboolean save_is_stdout(const char *path)
{
	return !path || !strcmp(path, "-") || !strcmp(path, "/dev/stdout") ||
	       save_is_same_file(path, "/dev/stdout");
}

gboolean save_file(const char *path, SaveFunc write, gconstpointer data, GError **error)
{
	g_autofree char *real = NULL;
	struct stat old;
	gboolean exists;
	int cause;

	if (save_is_stdout(path)) {
		write(stdout, data);
		return TRUE;
	}
	real = realpath(path, NULL);
	exists = stat(path, &old) == 0;
	if (exists && !S_ISREG(old.st_mode))
		cause = write_to(open(path, O_WRONLY | O_CLOEXEC), FALSE, write, data);
	else
		cause = replace(real ?: path, exists ? &old : NULL, write, data);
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
			error, "there is no format '%s'; it is text or %s, and --json gives JSON",
			format, names->str);
	return !output || *write || usage_error(error, "--output needs --format %s", names->str);
}
