#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <libdiag/control/journal-private.h>

enum {
	LOCK_TRIES = 200,
	LOCK_PAUSE_US = 10000
};

char *diag_journal_default_path(void)
{
	const char *chosen = g_getenv("IBDIAGKIT_JOURNAL"), *state = g_getenv("XDG_STATE_HOME");
	const char *tail = PACKAGE_NAME "/journal.jsonl";

	if (chosen && *chosen)
		return g_strdup(chosen);
	if (geteuid() == 0)
		return g_build_filename("/var/lib", tail, NULL);
	if (state && g_path_is_absolute(state))
		return g_build_filename(state, tail, NULL);
	return g_build_filename(g_get_home_dir(), ".local/state", tail, NULL);
}

static json_object *end_to_json(const DiagPort *port)
{
	json_object *end = port ? json_object_new_object() : NULL;

	if (!port)
		return NULL;
	diag_json_add_guid(end, "guid", port->node->guid);
	diag_json_add_text(end, "name", diag_node_name(port->node));
	diag_json_add_number(end, "port", port->number);
	diag_json_add_text(end, "type", diag_node_type_name(port->node->type));
	if (port->node->texts[DIAG_TEXT_ALIAS])
		diag_json_add_text(end, "description", port->node->texts[DIAG_TEXT_DESCRIPTION]);
	diag_json_add_guid(end, "port_guid", diag_port_guid(port));
	if (diag_port_has(port, DIAG_FIELD_LID))
		diag_json_add_number(end, "lid", diag_port_get(port, DIAG_FIELD_LID));
	return end;
}

static json_object *fields_to_json(const GArray *fields)
{
	json_object *list = json_object_new_array();

	for (guint i = 0; i < fields->len; i++) {
		const DiagFieldChange *change = &g_array_index(fields, DiagFieldChange, i);
		const DiagFieldInfo *info = diag_field_info(change->field);
		json_object *field = json_object_new_object();

		diag_json_add_text(field, "attribute", diag_attr_name(info->attr));
		diag_json_add_text(field, "name", info->name);
		if (info->format != DIAG_FORMAT_KEY) {
			diag_json_add_number(field, "from", change->from);
			diag_json_add_number(field, "to", change->to);
		}
		json_object_array_add(list, field);
	}
	return list;
}

char *diag_journal_line(const DiagJournalChange *change)
{
	g_autoptr(json_object) entry = json_object_new_object();
	const char *behind_sudo = geteuid() == 0 ? g_getenv("SUDO_USER") : NULL;
	gboolean is_intent = !strcmp(change->outcome, DIAG_JOURNAL_INTENDED);

	diag_json_add_number(entry, "version", DIAG_JOURNAL_VERSION);
	diag_json_add_time(entry, "time", g_get_real_time());
	diag_json_add_text(entry, "user",
			   behind_sudo && *behind_sudo ? behind_sudo : g_get_user_name());
	diag_json_add_text(entry, "host", g_get_host_name());
	diag_json_add_text(entry, "operations", change->operations);
	/* A reader that knows no intents must not take one for the deed. */
	diag_json_add_text(entry, is_intent ? "to_switch" : "switched", change->switched);
	diag_json_add_text(entry, "outcome", change->outcome);
	diag_json_add(entry, "port", end_to_json(change->port));
	diag_json_add(entry, "peer", end_to_json(change->port->peer));
	diag_json_add(entry, "fields", fields_to_json(change->fields));
	diag_json_add_text(entry, "reason", change->reason);
	return g_strdup(diag_json_line(entry));
}

/* O_APPEND is enough on a local disk and the lock is for NFS, so it is not awaited for ever. */
static void lock(int fd)
{
	for (guint i = 0; i < LOCK_TRIES && flock(fd, LOCK_EX | LOCK_NB) && errno == EAGAIN; i++)
		g_usleep(LOCK_PAUSE_US);
}

/* `line` starts with a newline, which is kept only to close a line that was torn. */
static int append(int fd, const char *line)
{
	char last = '\n';
	off_t size;

	lock(fd);
	size = lseek(fd, 0, SEEK_END);
	if (size <= 0 || pread(fd, &last, 1, size - 1) != 1 || last == '\n')
		line++;
	errno = ENOSPC;
	if (write(fd, line, strlen(line)) != (ssize_t)strlen(line))
		return errno;
	return fsync(fd) == 0 || errno == EINVAL ? 0 : errno;
}

gboolean diag_journal_append(const char *path, const char *line, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(path);
	g_autofree char *framed = g_strconcat("\n", line, "\n", NULL);
	int fd, cause;

	g_mkdir_with_parents(folder, 0755);
	fd = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
	cause = fd < 0 ? errno : append(fd, framed);
	if (fd >= 0)
		close(fd);
	return !cause || diag_fail(error, DIAG_ERROR_IO, "%s: %s", path, g_strerror(cause));
}
