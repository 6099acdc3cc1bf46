/* The engine's loop. flight.c decides about single requests, and pace.c about the whole. */
#include <errno.h>

#include <libdiag/mad/flight.h>

enum {
	PER_NODE = 2,
	GSI_WINDOW = 64,
	/* Linux holds back SMPs beyond 128 unanswered ones, which would then seem to be lost. */
	MAX_OPEN_SMPS = DIAG_MAX_WINDOW,
	MAX_OPEN_OTHERS = 512,
	/* Resends are spread over this time, unless the user gives a timeout. */
	RESEND_TIME_MS = 500,
	/* The stop flag may be raised just before a wait begins. */
	MAX_WAIT_MS = 100,
	MAX_RECEIVE_ERRORS = 16,
	DRAIN_TIME = 250000,
};

DiagEngine *diag_engine_new(DiagTransport *transport, const DiagSettings *settings)
{
	DiagEngine *engine = g_new0(DiagEngine, 1);
	gint64 timeout = 1000 * (gint64)(settings->timeout_ms ?: RESEND_TIME_MS);
	guint window = MIN(settings->window ?: DIAG_DEFAULT_WINDOW, DIAG_MAX_WINDOW);

	engine->transport = transport;
	engine->settings = settings;
	engine->header = (DiagHeader){ .m_key = settings->m_key, .sa_key = settings->sa_key };
	engine->long_wait = 1000 * (gint64)(settings->timeout_ms ?: DIAG_DEFAULT_TIMEOUT_MS);
	engine->flights = g_ptr_array_new_with_free_func(g_free);
	for (DiagChannel channel = 0; channel < DIAG_N_CHANNELS; channel++) {
		diag_queues_init(&engine->channels[channel].queues, PER_NODE);
		engine->channels[channel].pace =
			diag_pace_make(channel == DIAG_SMI ? window : GSI_WINDOW, timeout);
		engine->channels[channel].max_open =
			channel == DIAG_SMI ? MAX_OPEN_SMPS : MAX_OPEN_OTHERS;
	}
	return engine;
}

DiagHeader *diag_engine_header(DiagEngine *engine)
{
	return &engine->header;
}

void diag_engine_hold(DiagEngine *engine, gboolean held)
{
	engine->held = held;
}

void diag_engine_cancel(DiagEngine *engine)
{
	engine->cancelled = TRUE;
}

void diag_engine_submit(DiagEngine *engine, gconstpointer node, const DiagRequest *request,
			const DiagRoute *route, GBytes *payload)
{
	diag_queues_add(&engine->channels[diag_request_channel(request)].queues, node, request,
			route, payload);
	engine->n_jobs++;
}

static gboolean send_what_fits(DiagEngine *engine)
{
	gboolean sent = FALSE;

	for (DiagChannelState *channel = engine->channels;
	     channel < engine->channels + DIAG_N_CHANNELS; channel++) {
		DiagJob *job;

		while (channel->in_flight < channel->pace.limit &&
		       channel->n_open < channel->max_open &&
		       (job = diag_queues_take(&channel->queues))) {
			diag_flight_send(engine, job);
			sent = TRUE;
		}
	}
	return sent;
}

/* Returns when something is next due, and the channel to listen on until then. */
static gint64 advance_flights(DiagEngine *engine, gint64 now, DiagChannel *channel)
{
	gint64 next = G_MAXINT64;
	guint32 newest = 0;

	for (guint i = engine->flights->len; i-- > 0;) {
		DiagFlight *flight = engine->flights->pdata[i];
		gint64 due = diag_flight_advance(engine, flight, now);

		next = MIN(next, due);
		if (flight->job && flight->last_tid > newest) {
			newest = flight->last_tid;
			*channel = flight->channel;
		}
		if (!flight->job && due == G_MAXINT64)
			g_ptr_array_remove_index_fast(engine->flights, i);
	}
	return next;
}

/* A packet that no flight claims is a repeat, or the answer to a try that has expired. */
static int receive(DiagEngine *engine, DiagChannel channel, gint64 wait)
{
	DiagPacket packet;
	int result = engine->transport->receive(engine->transport, channel, &packet,
						CLAMP((wait + 999) / 1000, 1, MAX_WAIT_MS));

	if (result == -ETIMEDOUT || result == -EINTR || result == -EAGAIN)
		return 0;
	for (guint i = engine->flights->len; result == 0 && i-- > 0;) {
		if (diag_flight_receive(engine, engine->flights->pdata[i], &packet)) {
			engine->last_tid_heard =
				MAX(engine->last_tid_heard, diag_packet_tid(&packet));
			break;
		}
	}
	return result;
}

static void cancel_jobs(DiagEngine *engine)
{
	DiagReply reply = { DIAG_REPLY_CANCELLED };

	for (guint i = 0; i < engine->flights->len; i++) {
		DiagFlight *flight = engine->flights->pdata[i];

		if (flight->job)
			diag_job_finish(engine, flight->job, reply);
	}
	for (DiagChannelState *channel = engine->channels;
	     channel < engine->channels + DIAG_N_CHANNELS; channel++) {
		DiagJob *job;

		while ((job = diag_queues_take(&channel->queues))) {
			diag_queues_release(&channel->queues, job);
			diag_job_finish(engine, job, reply);
		}
	}
}

static gboolean is_stopped(const DiagEngine *engine)
{
	return !engine->held && diag_is_stopped(engine->settings);
}

gboolean diag_engine_run(DiagEngine *engine, GError **error)
{
	guint n_errors = 0;
	int result = 0;

	engine->cancelled = FALSE;
	while (engine->n_jobs && !engine->cancelled && !is_stopped(engine) &&
	       n_errors < MAX_RECEIVE_ERRORS) {
		gint64 now = engine->transport->now(engine->transport);
		DiagChannel channel = DIAG_SMI;
		gint64 next = advance_flights(engine, now, &channel);

		if (!engine->n_jobs || engine->cancelled || send_what_fits(engine))
			continue;
		result = receive(engine, channel, MIN(next - now, 1000 * MAX_WAIT_MS));
		n_errors = result < 0 ? n_errors + 1 : 0;
	}
	if (!engine->n_jobs && !engine->cancelled)
		return TRUE;
	cancel_jobs(engine);
	if (n_errors >= MAX_RECEIVE_ERRORS)
		return diag_fail(error, DIAG_ERROR_IO, "cannot receive from the local port: %s",
				 g_strerror(-result));
	return engine->cancelled || diag_fail(error, DIAG_ERROR_INTERRUPTED, "interrupted");
}

static void keep_reply(const DiagRequest *request, const DiagReply *reply)
{
	DiagReply *kept = request->owner;

	*kept = *reply;
	kept->route = NULL;
	kept->size = MIN(reply->size, DIAG_MAD_SIZE);
	if (reply->outcome == DIAG_REPLY_OK)
		kept->data = memcpy(request->subject, reply->data, kept->size);
}

DiagReply diag_engine_call(DiagEngine *engine, DiagRequest request, const DiagRoute *route,
			   GBytes *payload, guint8 *data, GError **error)
{
	DiagReply reply = { DIAG_REPLY_CANCELLED };

	request.done = keep_reply;
	request.owner = &reply;
	request.subject = data;
	engine->send_error = 0;
	diag_engine_submit(engine, engine, &request, route, payload);
	if (diag_engine_run(engine, error) && reply.outcome != DIAG_REPLY_OK) {
		g_autofree char *text = diag_request_text(&request, route);

		if (reply.outcome == DIAG_REPLY_REJECTED)
			diag_fail(error, DIAG_ERROR_SILENT, "%s was rejected with status 0x%02x",
				  text, reply.status);
		else if (engine->send_error == EINVAL && !route->lid && route->n_hops)
			diag_fail(error, DIAG_ERROR_INVALID,
				  "%s could not be sent; a route must leave by the local port (-P)",
				  text);
		else if (engine->send_error == EINVAL && !route->lid)
			diag_fail(error, DIAG_ERROR_IO, "the local port refuses %s", text);
		else if (engine->send_error)
			diag_fail(error, DIAG_ERROR_SILENT, "%s could not be sent: %s", text,
				  g_strerror(engine->send_error));
		else
			diag_fail(error, DIAG_ERROR_SILENT, "%s got no answer", text);
	}
	return reply;
}

/* The channel of a try whose reply may be on its way: nothing sent after it has been heard of. */
static gboolean awaits_reply(const DiagEngine *engine, DiagChannel *channel)
{
	for (guint i = 0; i < engine->flights->len; i++) {
		const DiagFlight *flight = engine->flights->pdata[i];

		*channel = flight->channel;
		for (guint n = 0; n < DIAG_MAX_TRIES; n++)
			if (flight->tries[n].tid > engine->last_tid_heard)
				return TRUE;
	}
	return FALSE;
}

/* ibsim's client library hangs or crashes if a reply arrives while its port is closing. */
static void drain(DiagEngine *engine)
{
	gint64 deadline = engine->transport->now(engine->transport) + DRAIN_TIME;
	DiagChannel channel;

	while (awaits_reply(engine, &channel)) {
		gint64 left = deadline - engine->transport->now(engine->transport);

		if (left <= 0 || receive(engine, channel, left) < 0)
			break;
	}
}

void diag_engine_free(DiagEngine *engine)
{
	if (!engine)
		return;
	cancel_jobs(engine);
	drain(engine);
	engine->transport->free(engine->transport);
	for (DiagChannel channel = 0; channel < DIAG_N_CHANNELS; channel++)
		diag_queues_clear(&engine->channels[channel].queues);
	g_ptr_array_unref(engine->flights);
	g_free(engine);
}
