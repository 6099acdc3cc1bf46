/* The few files of a sosreport, among its thousands, that tell of InfiniBand. */
#include <libdiag/import/container/members.h>

const char *const diag_sosreport_places[] = {
	"sos_commands/host/hostname", "sos_commands/general/hostname", "proc/sys/kernel/hostname",
	"sos_commands/infiniband",    "sys/class/infiniband",	       NULL
};

/* Where a folder of that name starts in the path, or NULL. */
static const char *find_folder(const char *path, const char *start)
{
	const char *found = strstr(path, start);

	while (found && found != path && found[-1] != '/')
		found = strstr(found + 1, start);
	return found;
}

gssize diag_sosreport_root(const char *path)
{
	const char *commands = find_folder(path, "sos_commands/");

	return commands ? commands - path : -1;
}

gboolean diag_sosreport_names_host(const char *path)
{
	return g_str_has_suffix(path, "/hostname") && g_strv_contains(diag_sosreport_places, path);
}

/* sys/class holds only links, and the files are under sys/devices. */
gboolean diag_sosreport_wants(const char *path)
{
	for (const char *const *place = diag_sosreport_places; *place; place++)
		if (g_str_has_prefix(path, *place) && strchr("/", path[strlen(*place)]))
			return TRUE;
	return g_str_has_prefix(path, "sys/devices/") && strstr(path, "/infiniband/");
}

/* An adapter has hundreds of files for its tables, of which only the first GID is read. */
static gboolean is_table_of_sysfs(const char *path)
{
	const char *port = strstr(path, "/ports/");

	return port && (strstr(port, "/gid_attrs/") || strstr(port, "/hw_counters/") ||
			strstr(port, "/pkeys/") ||
			(strstr(port, "/gids/") && !g_str_has_suffix(port, "/0")));
}

/* A folder called sosreport-* may just hold archives, so one of a root's folders must follow.
 */
gboolean diag_member_is_useless(const char *path)
{
	static const char *const folders[] = { "boot/", "dev/", "etc/",		 "lib/",
					       "proc/", "run/", "sos_commands/", "sos_logs/",
					       "sys/",	"usr/", "sos_strings/",	 "var/" };
	const char *top = find_folder(path, "sosreport-");

	for (const char *rest = top; rest && (rest = strchr(rest, '/')) && *++rest;)
		for (guint i = 0; i < G_N_ELEMENTS(folders); i++)
			if (g_str_has_prefix(rest, folders[i]))
				return !diag_sosreport_wants(rest) || is_table_of_sysfs(rest);
	return is_table_of_sysfs(path);
}
