/* The seam between the engine and libibumad. */
#pragma once

#include <libdiag/base/log.h>
#include <libdiag/wire/class.h>

enum {
	DIAG_MAD_SIZE = 256
};

typedef struct {
	guint8 mad[DIAG_MAD_SIZE];
	gsize length;
	const guint8 *whole; /* all of a longer reply, until the next is received; otherwise NULL */
	guint16 lid;
	guint32 qp, q_key;  /* where an agent has redirected us; 0 for the usual ones */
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

/* The local port that a channel's MADs leave by. `device` must outlast the transport. */
typedef struct {
	const char *device;
	guint port, sl, pkey_index;
} DiagUmadPort;

/* `ports` has one for each channel. */
DiagTransport *diag_umad_open(const DiagUmadPort *ports, GError **error);
