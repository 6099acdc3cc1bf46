/* The kernel's side of /dev/infiniband/umadN and issmN. Errors are returned as -errno. */
#include "model.h"

#include <errno.h>
#include <rdma/ib_user_mad.h>
#include <signal.h>
#include <sys/eventfd.h>

enum {
	MAX_FILES = 1024,
	MAX_AGENTS = 32,
	TID_HIGH = 0x5100
};

typedef struct {
	bool registered, serves;
	uint8_t class;
} Agent;

typedef struct {
	const Device *device;
	int sm_handle;
	Agent agents[MAX_AGENTS];
} File;

static File *files[MAX_FILES];
static bool serving, interrupt_poll, interrupt_read;

bool umad_file_owns(int fd)
{
	return fd >= 0 && fd < MAX_FILES && files[fd];
}

/* A program that takes requests, such as OpenSM, waits for other processes: in real time. */
bool umad_file_serving(void)
{
	return serving;
}

int umad_file_open(const char *name)
{
	bool issm = g_str_has_prefix(name, "issm");
	const Device *device = NULL;
	guint64 index;
	int fd;

	if ((issm || g_str_has_prefix(name, "umad")) &&
	    g_ascii_string_to_unsigned(name + 4, 10, 0, MAX_FILES, &index, NULL))
		device = device_at(index);
	if (!device)
		return -ENOENT;
	if (device->kind->denied)
		return -EACCES;
	/* It only reserves the number. */
	fd = eventfd(0, EFD_CLOEXEC);
	if (fd < 0 || fd >= MAX_FILES)
		return -EMFILE;
	files[fd] = g_new0(File, 1);
	files[fd]->device = device;
	files[fd]->sm_handle = issm ? sim_claim_sm() : 0;
	return fd;
}

void umad_file_close(int fd)
{
	if (files[fd]->sm_handle)
		sim_release_sm(files[fd]->sm_handle);
	queue_forget(fd);
	g_clear_pointer(&files[fd], g_free);
}

static int register_agent(File *file, struct ib_user_mad_reg_req *request)
{
	static const uint8_t no_methods[sizeof(request->method_mask)];
	bool serves = memcmp(request->method_mask, no_methods, sizeof(no_methods)) != 0;

	if (!(request->qpn ? file->device->kind->gmps : file->device->kind->smps))
		return -EPROTONOSUPPORT;
	for (request->id = 0; request->id < MAX_AGENTS; request->id++) {
		if (file->agents[request->id].registered)
			continue;
		file->agents[request->id] = (Agent){ true, serves, request->mgmt_class };
		serving |= serves;
		sim_listen(request->mgmt_class);
		return 0;
	}
	return -ENOMEM;
}

static Agent *find_agent(File *file, uint32_t id)
{
	return id < MAX_AGENTS && file->agents[id].registered ? &file->agents[id] : NULL;
}

int umad_file_ioctl(int fd, unsigned long request, void *argument)
{
	Agent *agent;

	switch (request) {
	case IB_USER_MAD_ENABLE_PKEY:
		return 0;
	case IB_USER_MAD_REGISTER_AGENT:
		return register_agent(files[fd], argument);
	case IB_USER_MAD_UNREGISTER_AGENT:
		agent = find_agent(files[fd], *(uint32_t *)argument);
		if (!agent)
			return -EINVAL;
		*agent = (Agent){ 0 };
		return 0;
	default:
		/* libibumad then falls back from REGISTER_AGENT2. */
		return -EINVAL;
	}
}

static bool route_is_legal(const Device *device, const Packet *request)
{
	if (request->mad.class != CLASS_DR_SMP || !request->mad.hops)
		return true;
	if (request->mad.hops > MAX_HOPS)
		return false;
	return is_lid_routed(request) || !device->port->number ||
	       request->mad.path[1] == device->port->number;
}

/* Returns the size of the reply, or 0. */
static size_t answer(const Route *route, const Faults *faults, Packet *packet, size_t size)
{
	if (faults->drop || faults->vanish || route->blocked)
		return 0;
	if (faults->status) {
		make_reply(packet, faults->status);
		/* A redirect names the same agent again: its LID, QP and Q_Key. */
		if (faults->status == STATUS_REDIRECT && !is_smp(packet)) {
			put_be(packet->mad.data + 28, 2, GET(packet->lid));
			put_be(packet->mad.data + 32, 8, 0x180010000);
		}
		return sizeof(*packet);
	}
	size = agent_answer(route, packet, size, faults->ignore);
	if (is_smp(packet) && GET(packet->mad.attribute) == ATTR_PORT_INFO)
		wire_patch_port_info(packet->mad.data);
	return faults->drop_reply ? 0 : size;
}

static double queue_time_out(int fd, Packet request)
{
	double due = wire_time_out(&request);

	request.error = ETIMEDOUT;
	queue_add(fd, &request, UMAD_HEADER + MAD_HEADER, due);
	return due;
}

/* Returns when the kernel is done with the request. */
static double queue_outcome(int fd, const Packet *request, const Faults *faults, Packet *reply,
			    size_t size)
{
	double due, end;

	if (!wire_schedule(request, size ? reply : NULL, &due))
		return queue_time_out(fd, *request);
	reply->agent = request->agent;
	PUT(reply->mad.tid_high, GET(request->mad.tid_high));
	PUT(reply->mad.tid, GET(request->mad.tid));
	patch_bytes((uint8_t *)&reply->mad, MAD_SIZE, faults->patch);
	if (faults->short_size)
		size = MIN(size, UMAD_HEADER + faults->short_size);
	end = due += faults->late_ms * 1e3;
	if (faults->late_ms >= request->timeout_ms * (request->retries + 1.0))
		end = queue_time_out(fd, *request);
	for (int copy = 0; copy <= faults->repeat; copy++)
		queue_add(fd, reply, size, due);
	return end;
}

static void queue_smp_outcome(int fd, const Packet *request, const Faults *faults, Packet *reply,
			      size_t size)
{
	double now = wire_now, *end = wire_leave_backlog();

	*end = queue_outcome(fd, request, faults, reply, size);
	wire_now = now;
}

/*
 * Agents are in the default partition. A port that holds both of its keys is taken to be among
 * limited members, who cannot talk to each other. So only the last key of a table gets through.
 */
static bool has_wrong_pkey(const DeviceKind *kind, const Packet *request)
{
	unsigned last = 0;

	while (kind->pkeys[last + 1])
		last++;
	return !is_smp(request) && request->pkey_index != last;
}

static void send_request(int fd, Packet *request, size_t size)
{
	Route route = route_find(files[fd]->device->port, request);
	Faults faults =
		faults_for(files[fd]->device, request, route.to ? port_node(route.to)->guid : 0);
	bool awaited = request->timeout_ms && !faults.vanish;
	Packet reply = *request;

	faults.drop |= has_wrong_pkey(files[fd]->device->kind, request);
	wire_count(request, queue_length() + awaited);
	size = answer(&route, &faults, &reply, size);
	PUT(request->mad.tid_high, TID_HIGH + request->agent);
	if (awaited && is_smp(request))
		queue_smp_outcome(fd, request, &faults, &reply, size);
	else if (awaited)
		queue_outcome(fd, request, &faults, &reply, size);
	interrupt_poll |= faults.eintr_poll;
	interrupt_read |= faults.eintr_read;
	if (faults.sigint)
		raise(SIGINT);
}

ssize_t umad_file_write(int fd, const void *bytes, size_t size)
{
	size_t kept = MIN(size, sizeof(Packet));
	Packet packet = { 0 };

	memcpy(&packet, bytes, kept);
	if (size < UMAD_HEADER + MAD_HEADER || !find_agent(files[fd], packet.agent))
		return -EINVAL;
	if (files[fd]->device->kind->is_virtual && is_smp(&packet))
		return -EINVAL;
	if (packet.mad.method & RESPONSE_BIT ||
	    (!packet.timeout_ms && packet.mad.method > METHOD_SET)) {
		wire_count(&packet, 0);
		sim_send(&packet, kept);
		return size;
	}
	if (!route_is_legal(files[fd]->device, &packet) || queue_in_flight(fd, &packet))
		return -EINVAL;
	send_request(fd, &packet, kept);
	return size;
}

ssize_t umad_file_read(int fd, void *bytes, size_t size)
{
	if (interrupt_read) {
		interrupt_read = false;
		return -EINTR;
	}
	return queue_read(fd, bytes, size);
}

static void hand_to_server(Packet *request, size_t size)
{
	for (int fd = 0; fd < MAX_FILES; fd++) {
		for (unsigned id = 0; files[fd] && id < MAX_AGENTS; id++) {
			const Agent *agent = &files[fd]->agents[id];

			if (agent->serves && agent->class == request->mad.class) {
				request->agent = id;
				queue_add(fd, request, size, wire_now);
				return;
			}
		}
	}
}

int umad_file_poll(struct pollfd *fds, nfds_t count, int timeout_ms)
{
	Packet request;
	size_t size;

	if (interrupt_poll) {
		interrupt_poll = false;
		return -EINTR;
	}
	while (serving && (size = sim_next_request(&request)))
		hand_to_server(&request, size);
	return queue_poll(fds, count, timeout_ms);
}
