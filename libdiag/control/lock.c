/*
 * The guard's verdict holds only while nobody else changes ports, so changes from one host take
 * turns. The lock is the name of an abstract Unix socket: all users share it, it needs no folder
 * and dies with its holder, and the kernel tells a waiter who that is.
 */
#include <errno.h>
#include <poll.h>
#include <pwd.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <libdiag/control/private.h>

enum {
	STOP_CHECK_MS = 100
};

typedef struct {
	struct sockaddr_un address;
	socklen_t size;
} Name;

static Name lock_name(void)
{
	const char *chosen = g_getenv("IBDIAGKIT_LOCK");
	Name name = { { AF_UNIX } };
	char *text = name.address.sun_path + 1;

	g_strlcpy(text, chosen && *chosen ? chosen : PACKAGE_NAME,
		  sizeof(name.address.sun_path) - 1);
	name.size = offsetof(struct sockaddr_un, sun_path) + 1 + strlen(text);
	return name;
}

static int new_socket(void)
{
	return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
}

/* Returns the descriptor that holds the lock, or a negative errno value. */
static int take(const Name *name)
{
	int fd = new_socket(), cause;

	if (fd < 0)
		return -errno;
	if (bind(fd, (const struct sockaddr *)&name->address, name->size) == 0 &&
	    listen(fd, SOMAXCONN) == 0)
		return fd;
	cause = errno;
	close(fd);
	return -cause;
}

static void say_who_holds(const DiagControl *control, int fd)
{
	struct ucred holder;
	socklen_t size = sizeof(holder);
	struct passwd entry, *user = NULL;
	char strings[4096];

	if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &holder, &size) != 0)
		return;
	if (getpwuid_r(holder.uid, &entry, strings, sizeof(strings), &user) != 0)
		user = NULL;
	diag_log(&control->source->settings, DIAG_LOG_WARNING,
		 "waiting for process %d of %s, which is changing ports from this host", holder.pid,
		 user ? user->pw_name : "an unknown user");
}

/* The holder accepts no connection, so ours hangs up when the lock is let go. */
static void await_release(const DiagControl *control, const Name *name)
{
	struct pollfd holder = { new_socket() };

	if (holder.fd >= 0 &&
	    connect(holder.fd, (const struct sockaddr *)&name->address, name->size) == 0) {
		say_who_holds(control, holder.fd);
		while (!diag_control_is_stopped(control) && poll(&holder, 1, STOP_CHECK_MS) <= 0)
			continue;
	} else {
		g_usleep(1000 * STOP_CHECK_MS);
	}
	if (holder.fd >= 0)
		close(holder.fd);
}

gboolean diag_control_lock(DiagControl *control, GError **error)
{
	Name name = lock_name();

	if (control->lock >= 0 || control->options.dry_run || diag_change_is_query(control->change))
		return TRUE;
	while ((control->lock = take(&name)) == -EADDRINUSE) {
		await_release(control, &name);
		if (diag_control_is_stopped(control))
			return diag_fail(error, DIAG_ERROR_INTERRUPTED,
					 "interrupted; nothing was sent");
	}
	return control->lock >= 0 ||
	       diag_fail(error, DIAG_ERROR_IO,
			 "cannot take this host's lock on changes to ports: %s",
			 g_strerror(-control->lock));
}

void diag_control_unlock(DiagControl *control)
{
	if (control->lock >= 0)
		close(control->lock);
	control->lock = -1;
}
