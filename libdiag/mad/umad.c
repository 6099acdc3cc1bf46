/* The transport that reaches hardware, through libibumad. */
#include <errno.h>

#include <infiniband/umad.h>
#include <infiniband/umad_types.h>

#include <libdiag/mad/transport.h>

/* clang-format off */
static const struct {
	guint8 class, version;
	DiagChannel channel;
} classes[] = {
	{ UMAD_CLASS_SUBN_DIRECTED_ROUTE, 1, DIAG_SMI },
	{ UMAD_CLASS_SUBN_LID_ROUTED,     1, DIAG_SMI },
	{ UMAD_CLASS_SUBN_ADM,            2, DIAG_GSI },
	{ UMAD_CLASS_PERF_MGMT,           1, DIAG_GSI },
};
/* clang-format on */

typedef struct {
	DiagTransport transport;
	DiagLocalPort local;
	int fds[DIAG_N_CHANNELS];
	int agents[G_N_ELEMENTS(classes)]; /* negative until the class is first used */
	guint pkey_index;
	void *buffer;
} Umad;

/* libibumad gives -EIO for most failures, and leaves the cause in errno. */
static int cause(int result)
{
	return result == -EIO && errno ? -errno : result;
}

static int open_channel(Umad *umad, DiagChannel channel)
{
	const DiagPort *port = umad->local.ports[channel];

	if (umad->fds[channel] < 0 && channel == DIAG_GSI && port == umad->local.ports[DIAG_SMI])
		umad->fds[channel] = umad->fds[DIAG_SMI];
	if (umad->fds[channel] < 0) {
		errno = 0;
		umad->fds[channel] =
			cause(umad_open_port(port->node->texts[DIAG_TEXT_DEVICE], port->number));
	}
	return umad->fds[channel];
}

static int agent_for(Umad *umad, guint8 class)
{
	for (guint i = 0; i < G_N_ELEMENTS(classes); i++) {
		int fd;

		if (classes[i].class != class)
			continue;
		fd = open_channel(umad, classes[i].channel);
		if (fd >= 0 && umad->agents[i] < 0)
			umad->agents[i] = umad_register(fd, class, classes[i].version, 0, NULL);
		return fd < 0 ? fd : umad->agents[i];
	}
	return -EINVAL;
}

static int send_packet(DiagTransport *self, DiagChannel channel, const DiagPacket *packet,
		       guint timeout_ms)
{
	Umad *umad = (Umad *)self;
	int agent = agent_for(umad, ((const struct umad_hdr *)packet->mad)->mgmt_class);
	gboolean gsi = channel == DIAG_GSI;
	guint sl = gsi ? diag_port_get(umad->local.ports[channel], DIAG_FIELD_SM_SL) : 0;

	if (agent < 0)
		return agent;
	memset(umad->buffer, 0, umad_size());
	memcpy(umad_get_mad(umad->buffer), packet->mad, DIAG_MAD_SIZE);
	umad_set_addr(umad->buffer, packet->lid, gsi ? 1 : 0, sl, gsi ? UMAD_QKEY : 0);
	umad_set_pkey(umad->buffer, gsi ? umad->pkey_index : 0);
	errno = 0;
	/* The kernel's own retries would repeat a Set, and hide the loss from the engine. */
	return cause(
		umad_send(umad->fds[channel], agent, umad->buffer, DIAG_MAD_SIZE, timeout_ms, 0));
}

static int receive_packet(DiagTransport *self, DiagChannel channel, DiagPacket *packet,
			  guint wait_ms)
{
	Umad *umad = (Umad *)self;
	int length = DIAG_MAD_SIZE, result;

	errno = 0;
	result = umad_recv(umad->fds[channel], umad->buffer, &length, wait_ms);
	if (result < 0)
		return cause(result);
	*packet = (DiagPacket){ .length = CLAMP(length, 0, DIAG_MAD_SIZE),
				.timed_out = umad_status(umad->buffer) != 0 };
	memcpy(packet->mad, umad_get_mad(umad->buffer), packet->length);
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
		return "it cannot send SMPs, as virtual functions cannot; try another with -C";
	return "is the ib_umad module loaded?";
}

DiagTransport *diag_umad_open(const DiagLocalPort *local, const DiagSettings *settings,
			      GError **error)
{
	const DiagPort *smi = local->ports[DIAG_SMI];
	Umad *umad = g_new0(Umad, 1);
	int result;

	umad->transport = (DiagTransport){ send_packet, receive_packet, now, close_ports };
	umad->local = *local;
	umad->pkey_index = settings->pkey_index;
	memset(umad->fds, -1, sizeof(umad->fds));
	memset(umad->agents, -1, sizeof(umad->agents));
	umad_init();
	result = agent_for(umad, UMAD_CLASS_SUBN_DIRECTED_ROUTE);
	if (result < 0) {
		diag_fail(error, DIAG_ERROR_IO, "cannot open %s/%u through /dev/infiniband: %s; %s",
			  smi->node->texts[DIAG_TEXT_DEVICE], smi->number, g_strerror(-result),
			  remedy(umad, -result));
		close_ports(&umad->transport);
		return NULL;
	}
	/* umad_size() grows when the first port is opened. */
	umad->buffer = g_malloc0(umad_size() + DIAG_MAD_SIZE);
	return &umad->transport;
}
