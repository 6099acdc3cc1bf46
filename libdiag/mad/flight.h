/* The engine's insides: the life of a request from its first try to its end. */
#pragma once

#include <libdiag/mad/pace.h>
#include <libdiag/mad/queue.h>

enum {
	DIAG_MAX_TRIES = 4
};

/* Each try has a transaction ID of its own and stays open, so a late reply still counts. */
typedef struct {
	guint32 tid; /* 0 once it is closed */
	gint64 sent, expires;
} DiagTry;

typedef struct DiagFlight {
	DiagJob *job; /* NULL once it is done; tries may still be open */
	DiagChannel channel;
	DiagTry tries[DIAG_MAX_TRIES];
	guint n_tries, n_busy;
	guint32 last_tid;
	gint64 first_sent, last_sent;
	gint64 resend_at; /* 0 unless a resend is planned */
	DiagRedirect redirect;
	gboolean holds_window, holds_node;
	gboolean waits_long; /* one of its tries was given the long wait */
	gboolean reported;   /* as silent, while it lingers */
	gboolean unawaited;  /* so that it does not count in `n_jobs` */
	gboolean refused;    /* by the kernel, which would refuse it again */
} DiagFlight;

typedef struct {
	DiagQueues queues;
	DiagPace pace;
	guint in_flight;
	guint n_open, max_open; /* tries that the kernel has, with those presumed lost */
	guint n_stale;		/* those of them whose request is done */
} DiagChannelState;

struct DiagEngine {
	DiagTransport *transport;
	const DiagSettings *settings;
	DiagHeader header;
	DiagChannelState channels[DIAG_N_CHANNELS];
	GPtrArray *flights;
	gint64 long_wait; /* how late a reply may be */
	guint n_jobs;
	guint32 last_tid, last_tid_heard;
	gboolean cancelled, held;
	int send_error; /* errno of the last send that failed */
};

void diag_flight_send(DiagEngine *engine, DiagJob *job);

/* FALSE if the packet is not for this flight. */
gboolean diag_flight_receive(DiagEngine *engine, DiagFlight *flight, const DiagPacket *packet);

/* Does what is due, and returns when to call again; G_MAXINT64 if it waits for nothing. */
gint64 diag_flight_advance(DiagEngine *engine, DiagFlight *flight, gint64 now);

/* Reports the reply and frees the job. */
void diag_job_finish(DiagEngine *engine, DiagJob *job, DiagReply reply);
