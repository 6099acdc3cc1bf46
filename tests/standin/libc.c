/*
 * The libc calls that the stand-in takes over. Nothing under /sys/class/infiniband* or
 * /dev/infiniband reaches the real machine: with no STANDIN_DIR, those paths do not exist.
 */
#include "model.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))
#define ALIAS(name, target) EXPORT extern __typeof__(name)(name) __attribute__((alias(#target)))

/* The definition that this file hides. */
#define NEXT(name)                                                                                 \
	({                                                                                         \
		static __typeof__(name) *next;                                                     \
		if (!next)                                                                         \
			next = dlsym(RTLD_NEXT, #name);                                            \
		next;                                                                              \
	})

/* Evaluates a call that returns -errno under the lock, with libc's convention for the result. */
#define LOCKED(call)                                                                               \
	({                                                                                         \
		int cancellable = lock();                                                          \
		ssize_t outcome = (call);                                                          \
		unlock(cancellable);                                                               \
		with_errno(outcome);                                                               \
	})

#define DEVICE_FOLDER "/dev/infiniband"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static sem_t sent;
static bool virtual_clock;

/* Only programs that talk to the fabric get its clock: a shell's "sleep 1" must take a second. */
__attribute__((constructor)) static void choose_clock(void)
{
	virtual_clock = getenv("STANDIN_DIR") && dlsym(RTLD_DEFAULT, "umad_init");
	sem_init(&sent, 0, 0);
}

/* OpenSM cancels its receiving thread, which must not die with the lock held. */
static int lock(void)
{
	int cancellable;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellable);
	pthread_mutex_lock(&mutex);
	return cancellable;
}

static void unlock(int cancellable)
{
	pthread_mutex_unlock(&mutex);
	pthread_setcancelstate(cancellable, NULL);
}

static ssize_t with_errno(ssize_t outcome)
{
	if (outcome >= 0)
		return outcome;
	errno = -outcome;
	return -1;
}

static bool start(void)
{
	static bool started;

	if (!started && getenv("STANDIN_DIR")) {
		started = true;
		fabric_load();
		sim_attach(port_node(fabric_host())->id);
		wire_start();
		devices_start();
	}
	return started;
}

static bool starts_with(const char *path, const char *prefix)
{
	return path && !strncmp(path, prefix, strlen(prefix));
}

/* The result lasts until the thread's next call. The empty path names no file. */
static const char *redirect(const char *path)
{
	static __thread char moved[PATH_MAX];
	g_autofree char *copy = NULL;
	int cancellable;

	if (starts_with(path, DEVICE_FOLDER))
		return "";
	if (!starts_with(path, "/sys/class/infiniband"))
		return path;
	cancellable = lock();
	if (getenv("STANDIN_SYSFS"))
		copy = g_strconcat(getenv("STANDIN_SYSFS"), path, NULL);
	else if (start())
		copy = sysfs_path(path);
	unlock(cancellable);
	g_strlcpy(moved, copy ? copy : "", sizeof(moved));
	return moved;
}

static int open_path(int folder, const char *path, int flags, va_list args)
{
	bool has_mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE;

	if (starts_with(path, DEVICE_FOLDER "/"))
		return LOCKED(start() ? umad_file_open(path + sizeof(DEVICE_FOLDER)) : -ENOENT);
	return NEXT(openat64)(folder, redirect(path), flags, has_mode ? va_arg(args, mode_t) : 0);
}

EXPORT int open(const char *path, int flags, ...)
{
	va_list args;
	int fd;

	va_start(args, flags);
	fd = open_path(AT_FDCWD, path, flags, args);
	va_end(args);
	return fd;
}
ALIAS(open64, open);

EXPORT int openat(int folder, const char *path, int flags, ...)
{
	va_list args;
	int fd;

	va_start(args, flags);
	fd = open_path(folder, path, flags, args);
	va_end(args);
	return fd;
}
ALIAS(openat64, openat);

EXPORT int close(int fd)
{
	if (umad_file_owns(fd)) {
		int cancellable = lock();

		umad_file_close(fd);
		unlock(cancellable);
	}
	return NEXT(close)(fd);
}

EXPORT int ioctl(int fd, unsigned long request, ...)
{
	va_list args;
	void *argument;

	va_start(args, request);
	argument = va_arg(args, void *);
	va_end(args);
	if (umad_file_owns(fd))
		return LOCKED(umad_file_ioctl(fd, request, argument));
	return NEXT(ioctl)(fd, request, argument);
}

EXPORT ssize_t read(int fd, void *bytes, size_t size)
{
	if (umad_file_owns(fd))
		return LOCKED(umad_file_read(fd, bytes, size));
	return NEXT(read)(fd, bytes, size);
}

EXPORT ssize_t write(int fd, const void *bytes, size_t size)
{
	ssize_t written;

	if (!umad_file_owns(fd))
		return NEXT(write)(fd, bytes, size);
	written = LOCKED(umad_file_write(fd, bytes, size));
	if (umad_file_serving())
		sem_post(&sent);
	return written;
}

static bool waits_for_real(void)
{
	return umad_file_serving() || setting("STANDIN_REAL_SLEEP", 0);
}

static int pass_time(double microseconds)
{
	wire_now += microseconds;
	return 0;
}

/* Waits a real millisecond, or until another thread sends. Fails if a signal comes. */
static int doze(void)
{
	struct timespec until;

	NEXT(clock_gettime)(CLOCK_REALTIME, &until);
	until.tv_nsec += 1000000;
	until.tv_sec += until.tv_nsec / 1000000000;
	until.tv_nsec %= 1000000000;
	if (!sem_timedwait(&sent, &until))
		return 0;
	return errno == EINTR ? -1 : LOCKED(pass_time(1e3));
}

static int poll_umad(struct pollfd *fds, nfds_t count, int timeout_ms)
{
	double deadline = wire_now + timeout_ms * 1e3;

	for (;;) {
		int ready = LOCKED(umad_file_poll(fds, count, timeout_ms));

		if (ready >= 0 || errno != EAGAIN)
			return ready;
		if (timeout_ms >= 0 && (wire_now >= deadline || !waits_for_real()))
			return LOCKED(pass_time(MAX(deadline - wire_now, 0)));
		if (doze())
			return -1;
	}
}

EXPORT int poll(struct pollfd *fds, nfds_t count, int timeout_ms)
{
	/* glibc declares the array write-only, and gcc then takes it for uninitialised. */
	const struct pollfd *volatile asked = fds;

	for (nfds_t i = 0; i < count; i++)
		if (umad_file_owns(asked[i].fd))
			return poll_umad(fds, count, timeout_ms);
	if (virtual_clock && !count && timeout_ms > 0)
		return nanosleep(
			&(struct timespec){ timeout_ms / 1000, timeout_ms % 1000 * 1000000 }, NULL);
	return NEXT(poll)(fds, count, timeout_ms);
}

EXPORT int clock_gettime(clockid_t clock, struct timespec *time)
{
	int64_t now = wire_now;

	if (!virtual_clock || clock != CLOCK_MONOTONIC)
		return NEXT(clock_gettime)(clock, time);
	*time = (struct timespec){ 1000 + now / 1000000, now % 1000000 * 1000 };
	return 0;
}

EXPORT int nanosleep(const struct timespec *span, struct timespec *left)
{
	if (virtual_clock)
		LOCKED(pass_time(span->tv_sec * 1e6 + span->tv_nsec / 1e3));
	return !virtual_clock || waits_for_real() ? NEXT(nanosleep)(span, left) : 0;
}

/* A call that only needs its path redirected. */
#define REDIRECT(type, name, parameters, ...)                                                      \
	EXPORT type name parameters                                                                \
	{                                                                                          \
		return NEXT(name)(redirect(path), ##__VA_ARGS__);                                  \
	}
#define SCANDIR(name, entry)                                                                       \
	REDIRECT(int, name,                                                                        \
		 (const char *path, struct entry ***list, int (*filter)(const struct entry *),     \
		  int (*compare)(const struct entry **, const struct entry **)),                   \
		 list, filter, compare)

/* clang-format off */
REDIRECT(FILE *, fopen,   (const char *path, const char *mode), mode)
REDIRECT(FILE *, fopen64, (const char *path, const char *mode), mode)
REDIRECT(DIR *,  opendir, (const char *path))
REDIRECT(int,    access,  (const char *path, int mode), mode)
REDIRECT(int,    stat,    (const char *path, struct stat *status), status)
REDIRECT(int,    stat64,  (const char *path, struct stat64 *status), status)
SCANDIR(scandir, dirent)
SCANDIR(scandir64, dirent64)
/* clang-format on */
