/* Replies and time-outs, each waiting for its moment on the virtual clock. */
#include "standin.h"

#include <errno.h>

typedef struct {
	int fd;
	double due;
	size_t size;
	Packet packet;
	uint8_t *rest; /* what the kernel has joined to the first MAD */
} Entry;

enum {
	CAPACITY = 1 << 16
};

static Entry entries[CAPACITY];
static unsigned length;
static uint8_t *next_rest;

void queue_set_rest(const uint8_t *bytes, size_t size)
{
	g_free(next_rest);
	next_rest = g_memdup2(bytes, size);
}

static void take_out(Entry *entry)
{
	g_free(entry->rest);
	*entry = entries[--length];
}

void queue_add(int fd, const Packet *packet, size_t size, double due)
{
	if (length == CAPACITY)
		die("%d replies are waiting to be read", CAPACITY);
	entries[length] = (Entry){ fd, due, size, *packet };
	if (size > sizeof(Packet))
		entries[length].rest = g_memdup2(next_rest, size - sizeof(Packet));
	entries[length++].packet.length = size;
}

void queue_forget(int fd)
{
	for (unsigned i = length; i--;)
		if (entries[i].fd == fd)
			take_out(&entries[i]);
}

unsigned queue_length(void)
{
	return length;
}

bool queue_in_flight(int fd, const Packet *request)
{
	for (const Entry *entry = entries; entry < entries + length; entry++)
		if (entry->fd == fd && entry->due > wire_now &&
		    entry->packet.mad.class == request->mad.class &&
		    !memcmp(entry->packet.mad.tid, request->mad.tid, sizeof(request->mad.tid)))
			return true;
	return false;
}

static Entry *earliest(int fd)
{
	Entry *first = NULL;

	for (Entry *entry = entries; entry < entries + length; entry++)
		if (entry->fd == fd && (!first || entry->due < first->due))
			first = entry;
	return first;
}

/* A call that finds nothing costs a microsecond, so that a busy loop gets somewhere. */
ssize_t queue_read(int fd, void *bytes, size_t size)
{
	Entry *entry = earliest(fd);

	if (!entry || entry->due > wire_now) {
		wire_now += 1;
		return -EAGAIN;
	}
	if (size < MIN(entry->size, sizeof(Packet)))
		return -EINVAL;
	memcpy(bytes, &entry->packet, MIN(entry->size, sizeof(Packet)));
	/* The reply stays, and its header tells how much room it needs. */
	if (size < entry->size)
		return -ENOSPC;
	size = entry->size;
	if (entry->rest)
		memcpy((uint8_t *)bytes + sizeof(Packet), entry->rest, size - sizeof(Packet));
	take_out(entry);
	return size;
}

/* Moves the clock to the next entry or the time-out. -EAGAIN if these files have no entry. */
int queue_poll(struct pollfd *fds, nfds_t count, int timeout_ms)
{
	const Entry *first = NULL;
	nfds_t owner = 0;

	for (nfds_t i = 0; i < count; i++) {
		const Entry *entry = earliest(fds[i].fd);

		fds[i].revents = 0;
		if (entry && (!first || entry->due < first->due)) {
			first = entry;
			owner = i;
		}
	}
	if (!first)
		return -EAGAIN;
	if (timeout_ms >= 0 && first->due > wire_now + timeout_ms * 1e3) {
		wire_now += timeout_ms ? timeout_ms * 1e3 : 1;
		return 0;
	}
	wire_now = MAX(wire_now, first->due);
	fds[owner].revents = POLLIN;
	return 1;
}
