/*
 * The way to ibsim: one libumad2sim port, with one request out at a time.
 *
 * The library is loaded on demand rather than preloaded, so that the shells and other programs
 * that inherit LD_PRELOAD never meet it.
 */
#include "standin.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <rdma/ib_user_mad.h>
#include <unistd.h>

/* An answer from another client, such as the SA, takes real time. */
enum {
	ANSWER_WAIT_MS = 900
};

/* libumad2sim keeps this much of a packet, and pads it from the heap. */
enum {
	SIM_BUFFER = 288
};

static struct {
	int (*open)(const char *, int, ...);
	int (*close)(int);
	int (*ioctl)(int, unsigned long, ...);
	int (*poll)(struct pollfd *, nfds_t, int);
	ssize_t (*read)(int, void *, size_t);
	ssize_t (*write)(int, const void *, size_t);
	size_t (*umad_size)(void);
} sim;

static int port;
static uint32_t last_tid;
static uint32_t agents[256]; /* by class, plus one */
static GQueue requests;	     /* of Packet, from other clients */

/* libumad2sim makes ./sys-PID when it starts, and removes it at exit. */
static void enter_fabric_folder(void)
{
	g_autofree char *folder = fabric_file(".");

	if (chdir(folder))
		die("cannot enter %s", folder);
}

static void load_library(void)
{
	const char *path = getenv("UMAD2SIM");
	void *library = path ? dlopen(path, RTLD_NOW) : NULL;

	if (!library)
		die("UMAD2SIM must name libumad2sim.so");
	sim.open = dlsym(library, "open");
	sim.close = dlsym(library, "close");
	sim.ioctl = dlsym(library, "ioctl");
	sim.poll = dlsym(library, "poll");
	sim.read = dlsym(library, "read");
	sim.write = dlsym(library, "write");
	sim.umad_size = dlsym(library, "umad_size");
}

void sim_attach(const char *host)
{
	int here = open(".", O_PATH | O_CLOEXEC);

	load_library();
	/* Given the node's id, it attaches without a line on stderr. */
	setenv("SIM_HOST", host, 1);
	enter_fabric_folder();
	port = sim.open("/dev/infiniband/umad0", O_RDWR);
	if (port < 0 || here < 0 || fchdir(here))
		die("cannot attach to ibsim");
	close(here);
	atexit(enter_fabric_folder);
}

int sim_claim_sm(void)
{
	return sim.open("/dev/infiniband/issm0", O_RDWR);
}

void sim_release_sm(int handle)
{
	sim.close(handle);
}

void sim_listen(unsigned class)
{
	struct ib_user_mad_reg_req request = {
		.mgmt_class = class,
		.qpn = class != CLASS_LID_SMP && class != CLASS_DR_SMP,
	};

	if (agents[class])
		return;
	if (sim.ioctl(port, IB_USER_MAD_REGISTER_AGENT, &request))
		die("libumad2sim has no agent left for class %#x", class);
	agents[class] = request.id + 1;
}

/* The header that libumad2sim expects is shorter until the program has opened a port. */
void sim_send(const Packet *packet, size_t size)
{
	size_t header = sim.umad_size();
	Packet raw = *packet;

	sim_listen(packet->mad.class);
	raw.agent = agents[packet->mad.class] - 1;
	memcpy((uint8_t *)&raw + header, &packet->mad, MAD_SIZE);
	if (sim.write(port, &raw, size - UMAD_HEADER + header) < 0)
		die("ibsim has gone");
}

static size_t receive(Packet *packet, int wait_ms)
{
	struct pollfd ready = { .fd = port, .events = POLLIN };
	size_t header = sim.umad_size();
	uint8_t raw[sizeof(Packet)] = { 0 };
	ssize_t size;

	if (sim.poll(&ready, 1, wait_ms) <= 0)
		return 0;
	size = sim.read(port, raw, sizeof(raw));
	if (size < (ssize_t)header)
		return 0;
	*packet = (Packet){ 0 };
	memcpy(packet, raw, G_STRUCT_OFFSET(Packet, address_rest));
	memcpy(&packet->mad, raw + header, SIM_BUFFER - header);
	packet->length = size - header + UMAD_HEADER;
	return packet->length;
}

static bool is_request(const Packet *packet)
{
	return !packet->error && !(packet->mad.method & RESPONSE_BIT);
}

/* Replaces the request with its answer. */
size_t sim_exchange(Packet *packet, size_t size)
{
	Packet answer;

	PUT(packet->mad.tid_high, 0);
	PUT(packet->mad.tid, ++last_tid);
	sim_send(packet, size);
	while ((size = receive(&answer, ANSWER_WAIT_MS))) {
		if (is_request(&answer)) {
			g_queue_push_tail(&requests, g_memdup2(&answer, sizeof(answer)));
		} else if (GET(answer.mad.tid) == last_tid) {
			if (answer.error)
				return 0;
			*packet = answer;
			return size;
		}
	}
	return 0;
}

/* A trap, or a query for a subnet manager that runs on the stand-in. */
size_t sim_next_request(Packet *packet)
{
	g_autofree Packet *kept = g_queue_pop_head(&requests);

	if (kept) {
		*packet = *kept;
		return packet->length;
	}
	while (receive(packet, 0))
		if (is_request(packet))
			return packet->length;
	return 0;
}
