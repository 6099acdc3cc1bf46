/* When a request is sent again, and when it is given up. */
#include <errno.h>

#include <libdiag/mad/flight.h>

enum {
	/* A send that fails in the kernel yields nothing, so each try has a deadline here too. */
	KERNEL_SLACK = 100000,
	FIRST_BUSY_PAUSE = 2000,
	MAX_BUSY = 9, /* pauses that double, a second in all */
	/* A node that has missed this many in a row has its other requests given up sooner. */
	HOPELESS_MISSES = 20,
	FEW_TRIES = 2,
	PATIENT_FACTOR = 3,
};

static DiagChannelState *channel_of(DiagEngine *engine, const DiagJob *job)
{
	return &engine->channels[diag_request_channel(&job->request)];
}

static void log_try(DiagEngine *engine, DiagLogLevel level, const DiagJob *job, const char *event)
{
	if (level <= engine->settings->log_level) {
		DiagRoute route = diag_job_route(job);
		g_autofree char *request = diag_request_text(&job->request, &route);

		diag_log(engine->settings, level, "%s: %s", request, event);
	}
}

static gboolean is_hopeless(const DiagJob *job)
{
	return job->queue->n_missed >= HOPELESS_MISSES;
}

static gboolean may_resend(const DiagFlight *flight)
{
	const DiagJob *job = flight->job;

	return !job->request.set && !flight->refused &&
	       flight->n_tries < (job->request.second_opinion || is_hopeless(job) ? FEW_TRIES :
										    DIAG_MAX_TRIES);
}

/* Worked out afresh each time: when one reply is late, those behind it are not yet lost. */
static gint64 patience(DiagEngine *engine, const DiagJob *job)
{
	if (diag_service_class(job->request.service)->slow)
		return channel_of(engine, job)->pace.timeout;
	return diag_pace_patience(&channel_of(engine, job)->pace, job->queue->trip,
				  job->queue->n_missed);
}

static void release_window(DiagEngine *engine, DiagFlight *flight)
{
	engine->channels[flight->channel].in_flight -= flight->holds_window;
	flight->holds_window = FALSE;
}

static void release(DiagEngine *engine, DiagFlight *flight)
{
	release_window(engine, flight);
	if (flight->holds_node)
		diag_queues_release(&engine->channels[flight->channel].queues, flight->job);
	flight->holds_node = FALSE;
}

static void report(const DiagJob *job, DiagReply reply)
{
	DiagRoute route = diag_job_route(job);

	reply.route = &route;
	job->request.done(&job->request, &reply);
}

void diag_job_finish(DiagEngine *engine, DiagJob *job, DiagReply reply)
{
	DiagFlight *flight = job->flight;

	if (flight) {
		release(engine, flight);
		flight->job = NULL;
		for (guint i = 0; i < DIAG_MAX_TRIES; i++)
			channel_of(engine, job)->n_stale += flight->tries[i].tid != 0;
	}
	if (!flight || !flight->reported || reply.outcome == DIAG_REPLY_OK)
		report(job, reply);
	diag_queues_remove(&channel_of(engine, job)->queues, job);
	engine->n_jobs -= !flight || !flight->unawaited;
}

void diag_engine_await_lingering(DiagEngine *engine)
{
	for (guint i = 0; i < engine->flights->len; i++) {
		DiagFlight *flight = engine->flights->pdata[i];

		engine->n_jobs += flight->job && flight->unawaited;
		flight->unawaited = FALSE;
	}
}

/*
 * One try of a request waits for as long as a slow switch may take. That is the first; but a lost
 * try keeps its place in the kernel to the end, so where such tries abound it is the last.
 */
static gboolean is_due_long_wait(const DiagEngine *engine, const DiagFlight *flight)
{
	const DiagChannelState *channel = &engine->channels[flight->channel];
	const DiagRequest *request = &flight->job->request;

	if (flight->waits_long || request->second_opinion || request->cuts_own_way)
		return FALSE;
	return channel->n_stale < channel->max_open / 2 || !may_resend(flight);
}

/* The other tries end together, but always get a fair time of their own. */
static gint64 time_allowed(DiagEngine *engine, DiagFlight *flight, gint64 now)
{
	gint64 timeout = engine->channels[flight->channel].pace.timeout;

	if (is_due_long_wait(engine, flight)) {
		flight->waits_long = TRUE;
		return engine->long_wait * (flight->job->request.patient ? PATIENT_FACTOR : 1);
	}
	if (flight->job->request.second_opinion)
		timeout /= 4;
	return MAX(MAX(flight->first_sent + timeout - now, timeout / 2),
		   patience(engine, flight->job));
}

static void close_try(DiagEngine *engine, const DiagFlight *flight, DiagTry *try)
{
	try->tid = 0;
	engine->channels[flight->channel].n_open--;
	engine->channels[flight->channel].n_stale -= !flight->job;
}

static DiagTry *find_try(DiagFlight *flight, guint32 tid)
{
	for (guint i = 0; i < DIAG_MAX_TRIES; i++)
		if (flight->tries[i].tid == tid)
			return &flight->tries[i];
	return NULL;
}

static gboolean is_passing_failure(int code)
{
	return code == ENOMEM || code == EAGAIN || code == EINTR || code == EIO;
}

void diag_flight_send(DiagEngine *engine, DiagJob *job)
{
	gint64 now = engine->transport->now(engine->transport), allowed;
	DiagRoute route = diag_job_route(job);
	DiagFlight *flight = job->flight;
	DiagPacket packet;
	int result;

	if (!flight) {
		flight = job->flight = g_new0(DiagFlight, 1);
		flight->job = job;
		flight->channel = diag_request_channel(&job->request);
		g_ptr_array_add(engine->flights, flight);
	}
	if (flight->n_tries++ == 0)
		flight->first_sent = now;
	flight->last_sent = now;
	flight->last_tid = ++engine->last_tid;
	flight->holds_window = flight->holds_node = TRUE;
	engine->channels[flight->channel].in_flight++;

	allowed = time_allowed(engine, flight, now);
	diag_packet_build(&packet, &job->request, &route, job->payload, &engine->header,
			  flight->last_tid);
	packet.lid = flight->redirect.lid ?: packet.lid;
	packet.qp = flight->redirect.qp;
	packet.q_key = flight->redirect.q_key;
	log_try(engine, DIAG_LOG_MAD, job, "sent");
	result = engine->transport->send(engine->transport, flight->channel, &packet,
					 (allowed + 999) / 1000);
	if (result < 0) {
		engine->send_error = -result;
		flight->refused = !is_passing_failure(-result);
		flight->waits_long = FALSE;
		log_try(engine, DIAG_LOG_MAD_ERROR, job, g_strerror(-result));
		release(engine, flight);
		flight->resend_at = may_resend(flight) ? now + FIRST_BUSY_PAUSE : 0;
		return;
	}
	*find_try(flight, 0) = (DiagTry){ flight->last_tid, now, now + allowed + KERNEL_SLACK };
	engine->channels[flight->channel].n_open++;
}

/* The latest try is presumed lost: it stops counting against the window. */
static void note_miss(DiagEngine *engine, DiagFlight *flight, gint64 resend_at)
{
	DiagJob *job = flight->job;

	if (flight->holds_window) {
		if (flight->n_tries == 1 && !job->request.second_opinion)
			diag_pace_note_loss(&engine->channels[flight->channel].pace);
		job->queue->n_missed += !job->request.passes_through;
		log_try(engine, DIAG_LOG_MAD_ERROR, job, "no usable reply");
		release(engine, flight);
	}
	if (may_resend(flight) && !job->link.data)
		flight->resend_at = resend_at;
}

/* BUSY means "not done, ask later", so it is no try, and even a Set goes again. */
static void note_busy(DiagEngine *engine, DiagFlight *flight, gint64 now)
{
	DiagJob *job = flight->job;

	log_try(engine, DIAG_LOG_MAD_ERROR, job, "busy");
	diag_pace_note_busy(&engine->channels[flight->channel].pace);
	job->queue->n_missed += !job->request.passes_through;
	flight->n_tries--;
	flight->waits_long = FALSE;
	if (flight->n_busy >= (is_hopeless(job) ? FEW_TRIES : MAX_BUSY)) {
		diag_job_finish(engine, job, (DiagReply){ DIAG_REPLY_SILENT, .busy = TRUE });
		return;
	}
	/* The pause keeps the node's slot, which gives that node a rest. */
	if (job->request.passes_through)
		release(engine, flight);
	release_window(engine, flight);
	if (!job->link.data)
		flight->resend_at = now + ((gint64)FIRST_BUSY_PAUSE << flight->n_busy++);
}

/* A redirected request was not carried out, so even a Set goes again; but only to one new place. */
static void follow_redirect(DiagEngine *engine, DiagFlight *flight, const DiagPacket *packet,
			    gint64 now)
{
	if (flight->redirect.lid) {
		note_miss(engine, flight, now);
		return;
	}
	log_try(engine, DIAG_LOG_MAD, flight->job, "redirected");
	flight->redirect = diag_packet_redirect(packet, &flight->job->request);
	flight->n_tries--;
	flight->waits_long = FALSE;
	release(engine, flight);
	if (!flight->job->link.data)
		flight->resend_at = now;
}

gboolean diag_flight_receive(DiagEngine *engine, DiagFlight *flight, const DiagPacket *packet)
{
	guint32 tid = diag_packet_tid(packet);
	DiagTry *try = tid ? find_try(flight, tid) : NULL;
	DiagJob *job = flight->job;
	DiagReply reply;
	gint64 now;

	if (!try)
		return FALSE;
	close_try(engine, flight, try);
	if (!job)
		return TRUE;
	now = engine->transport->now(engine->transport);

	switch (diag_packet_read(packet, &job->request, &reply)) {
	case DIAG_PACKET_ANSWER:
		log_try(engine, reply.status ? DIAG_LOG_MAD_ERROR : DIAG_LOG_MAD, job,
			reply.status ? "rejected" : "answered");
		diag_pace_note_reply(&engine->channels[flight->channel].pace, now - try->sent);
		job->queue->trip = now - try->sent;
		job->queue->n_missed = 0;
		diag_job_finish(engine, job, reply);
		break;
	case DIAG_PACKET_BUSY:
		note_busy(engine, flight, now);
		break;
	case DIAG_PACKET_REDIRECT:
		follow_redirect(engine, flight, packet, now);
		break;
	case DIAG_PACKET_USELESS:
		if (tid == flight->last_tid)
			note_miss(engine, flight, now);
		break;
	}
	return TRUE;
}

static gint64 expire_tries(DiagEngine *engine, DiagFlight *flight, gint64 now)
{
	gint64 next = G_MAXINT64;

	for (DiagTry *try = flight->tries; try < flight->tries + DIAG_MAX_TRIES; try++) {
		if (try->tid && try->expires <= now)
			close_try(engine, flight, try);
		if (try->tid)
			next = MIN(next, try->expires);
	}
	return next;
}

/* The waits between tries grow, so that they do not all fall into one short outage. */
static gint64 resend_gap(DiagEngine *engine, const DiagFlight *flight)
{
	gint64 wait = patience(engine, flight->job);

	return MAX(wait, MIN(wait << 2 * (flight->n_tries - 1),
			     engine->channels[flight->channel].pace.timeout / 4));
}

/* Whether only its first try is still open, after others have come to nothing. */
static gboolean may_linger(const DiagFlight *flight)
{
	guint n_open = 0;

	for (guint i = 0; i < DIAG_MAX_TRIES; i++)
		n_open += flight->tries[i].tid != 0;
	return flight->job->request.lingers && !flight->reported && n_open == 1 &&
	       flight->tries[0].tid && flight->tries[0].sent < flight->last_sent;
}

gint64 diag_flight_advance(DiagEngine *engine, DiagFlight *flight, gint64 now)
{
	gint64 next = expire_tries(engine, flight, now);
	DiagJob *job = flight->job;

	if (!job)
		return next;
	if (flight->holds_window) {
		gint64 overdue_at = flight->last_sent + patience(engine, job);

		if (now < overdue_at)
			return MIN(next, overdue_at);
		note_miss(engine, flight, flight->last_sent + resend_gap(engine, flight));
	}
	if (flight->resend_at > now)
		return MIN(next, flight->resend_at);
	if (flight->resend_at) {
		flight->resend_at = 0;
		release(engine, flight);
		diag_queues_put_back(&engine->channels[flight->channel].queues, job);
	} else if (next == G_MAXINT64 && !job->link.data) {
		diag_job_finish(engine, job, (DiagReply){ DIAG_REPLY_SILENT });
	} else if (!job->link.data && may_linger(flight)) {
		flight->reported = flight->unawaited = TRUE;
		engine->n_jobs--;
		report(job, (DiagReply){ DIAG_REPLY_SILENT });
	}
	return next;
}
