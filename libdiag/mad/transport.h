/* The seam between the engine and libibumad. Private to libdiag. */
#pragma once

#include <libdiag/fabric/private.h>
#include <libdiag/api/settings.h>

#pragma GCC visibility push(hidden)

enum {
	DIAG_MAD_SIZE = 256
};

/* SMPs travel on queue pair 0, and all other MADs on 1. An XDR adapter has a device for each. */
typedef enum {
	DIAG_SMI,
	DIAG_GSI,
	DIAG_N_CHANNELS,
} DiagChannel;

typedef struct {
	guint8 mad[DIAG_MAD_SIZE];
	gsize length;
	guint16 lid;
	gboolean timed_out; /* on receipt: this is our own request, returned by the kernel */
} DiagPacket;

typedef struct DiagTransport DiagTransport;

/* Failures are negative errno values. */
struct DiagTransport {
	int (*send)(DiagTransport *self, DiagChannel channel, const DiagPacket *packet,
		    guint timeout_ms);
	int (*receive)(DiagTransport *self, DiagChannel channel, DiagPacket *packet, guint wait_ms);
	gint64 (*now)(DiagTransport *self); /* microseconds */
	void (*free)(DiagTransport *self);
};

/* The local ports that MADs leave by, as found in the model of the local adapters. */
typedef struct {
	const DiagPort *ports[DIAG_N_CHANNELS];
} DiagLocalPort;

/* Picks the best InfiniBand port that fits the settings, and pairs the halves of a split one. */
gboolean diag_local_port_choose(const DiagFabric *adapters, const DiagSettings *settings,
				DiagLocalPort *local, GError **error);

DiagTransport *diag_umad_open(const DiagLocalPort *local, const DiagSettings *settings,
			      GError **error);

void diag_log(const DiagSettings *settings, DiagLogLevel level, const char *format, ...)
	G_GNUC_PRINTF(3, 4);
gboolean diag_is_stopped(const DiagSettings *settings);

#pragma GCC visibility pop
