/* The transport that reaches hardware, through libibumad. */
#include <errno.h>

#include <infiniband/umad.h>
#include <infiniband/umad_types.h>

#include <libdiag/mad/transport.h>

typedef struct {
	DiagTransport transport;
	DiagUmadPort ports[DIAG_N_CHANNELS];
	int fds[DIAG_N_CHANNELS];
	int agents[G_MAXUINT8 + 1]; /* by class; negative until it is first used */
	void *buffer;
	int capacity; /* of the MAD in the buffer */
} Umad;

/* libibumad gives -EIO for most failures, and leaves the cause in errno. */
static int cause(int result)
{
	return result == -EIO && errno ? -errno : result;
}

static int open_channel(Umad *umad, DiagChannel channel)
{
	const DiagUmadPort *port = &umad->ports[channel], *smi = &umad->ports[DIAG_SMI];

	if (umad->fds[channel] < 0 && port->port == smi->port &&
	    !g_strcmp0(port->device, smi->device))
		umad->fds[channel] = umad->fds[DIAG_SMI];
	if (umad->fds[channel] < 0) {
		errno = 0;
		umad->fds[channel] = cause(umad_open_port(port->device, port->port));
	}
	return umad->fds[channel];
}

static int agent_for(Umad *umad, guint8 class)
{
	const DiagClassRow *row = diag_class_row(class);
	int fd = open_channel(umad, row->channel);

	if (fd >= 0 && umad->agents[class] < 0)
		umad->agents[class] = umad_register(fd, class, row->version, row->rmpp, NULL);
	return fd < 0 ? fd : umad->agents[class];
}

static int send_packet(DiagTransport *self, DiagChannel channel, const DiagPacket *packet,
		       guint timeout_ms)
{
	Umad *umad = (Umad *)self;
	int agent = agent_for(umad, ((const struct umad_hdr *)packet->mad)->mgmt_class);
	gboolean gsi = channel == DIAG_GSI;

	if (agent < 0)
		return agent;
	memset(umad->buffer, 0, umad_size());
	memcpy(umad_get_mad(umad->buffer), packet->mad, DIAG_MAD_SIZE);
	umad_set_addr(umad->buffer, packet->lid, packet->qp ?: (guint)gsi, umad->ports[channel].sl,
		      packet->q_key ?:
			      gsi   ? UMAD_QKEY :
				      0);
	umad_set_pkey(umad->buffer, umad->ports[channel].pkey_index);
	errno = 0;
	/* The kernel's own retries would repeat a Set, and hide the loss from the engine. */
	return cause(
		umad_send(umad->fds[channel], agent, umad->buffer, DIAG_MAD_SIZE, timeout_ms, 0));
}

static int receive_packet(DiagTransport *self, DiagChannel channel, DiagPacket *packet,
			  guint wait_ms)
{
	Umad *umad = (Umad *)self;
	int length = umad->capacity, result;

	errno = 0;
	result = umad_recv(umad->fds[channel], umad->buffer, &length, wait_ms);
	/* The kernel keeps a reply that is too long, and tells its length. */
	if (result < 0 && errno == ENOSPC && length > umad->capacity) {
		umad->capacity = length;
		umad->buffer = g_realloc(umad->buffer, umad_size() + length);
		result = umad_recv(umad->fds[channel], umad->buffer, &length, wait_ms);
	}
	if (result < 0)
		return cause(result);
	*packet = (DiagPacket){ .length = CLAMP(length, 0, umad->capacity),
				.whole = length > DIAG_MAD_SIZE ? umad_get_mad(umad->buffer) : NULL,
				.timed_out = umad_status(umad->buffer) != 0 };
	memcpy(packet->mad, umad_get_mad(umad->buffer), MIN(packet->length, DIAG_MAD_SIZE));
	return 0;
}

static gint64 now(G_GNUC_UNUSED DiagTransport *self)
{
	return g_get_monotonic_time();
}

static void close_ports(DiagTransport *self)
{
	Umad *umad = (Umad *)self;

	if (umad->fds[DIAG_GSI] >= 0 && umad->fds[DIAG_GSI] != umad->fds[DIAG_SMI])
		umad_close_port(umad->fds[DIAG_GSI]);
	if (umad->fds[DIAG_SMI] >= 0)
		umad_close_port(umad->fds[DIAG_SMI]);
	g_free(umad->buffer);
	g_free(umad);
}

static const char *remedy(const Umad *umad, int code)
{
	if (code == EACCES || (code == EPERM && umad->fds[DIAG_SMI] < 0))
		return "run as root";
	if (umad->fds[DIAG_SMI] >= 0)
		return "it does not accept SMPs, so it may be a virtual function; try another with -C";
	return "is the ib_umad module loaded?";
}

DiagTransport *diag_umad_open(const DiagUmadPort *ports, GError **error)
{
	Umad *umad = g_new0(Umad, 1);
	int result;

	umad->transport = (DiagTransport){ send_packet, receive_packet, now, close_ports };
	memcpy(umad->ports, ports, sizeof(umad->ports));
	umad->capacity = DIAG_MAD_SIZE;
	memset(umad->fds, -1, sizeof(umad->fds));
	memset(umad->agents, -1, sizeof(umad->agents));
	umad_init();
	result = agent_for(umad, DIAG_CLASS_DIRECTED);
	if (result < 0) {
		diag_fail(error, DIAG_ERROR_IO, "cannot open %s/%u through /dev/infiniband: %s; %s",
			  ports[DIAG_SMI].device, ports[DIAG_SMI].port, g_strerror(-result),
			  remedy(umad, -result));
		close_ports(&umad->transport);
		return NULL;
	}
	/* umad_size() grows when the first port is opened. */
	umad->buffer = g_malloc0(umad_size() + DIAG_MAD_SIZE);
	return &umad->transport;
}
