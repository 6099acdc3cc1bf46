#include <errno.h>
#include <infiniband/mad.h>

#include <tests/unit/mock.h>

enum {
	LATE = 200000,
	SLOWEST = 2100000,
	TOO_LATE = 5000000,
	/* An engine that is still waiting by then would never end. */
	END_OF_TIME = 600000000,
	STATUS_BUSY = 0x01,
	STATUS_REDIRECT = 0x02,
	STATUS_INVALID_FIELD = 0x1c,
};

typedef struct {
	gint64 at;
	DiagChannel channel;
	guint node;
	DiagPacket packet;
} Event;

static int compare_events(gconstpointer a, gconstpointer b)
{
	return ((const Event *)a)->at < ((const Event *)b)->at ? -1 : 1;
}

static void schedule(Mock *mock, const DiagPacket *packet, gint64 delay)
{
	guint8 path[IB_SUBNET_PATH_HOPS_MAX];
	Event *event = g_new(Event, 1);

	mad_get_array((void *)packet->mad, 0, IB_DRSMP_PATH_F, path);
	*event =
		(Event){ mock->now + delay, mock->last_channel, path[1] % MOCK_MAX_NODES, *packet };
	mock->events = g_list_insert_sorted(mock->events, event, compare_events);
	mock->n_pending++;
	mock->node_pending[event->node]++;
	mock->most_pending = MAX(mock->most_pending, mock->n_pending);
	mock->most_node_pending = MAX(mock->most_node_pending, mock->node_pending[event->node]);
}

static DiagPacket make_reply(DiagPacket reply, char action, guint request, guint try)
{
	guint class = mad_get_field(reply.mad, 0, IB_MAD_MGMTCLASS_F);
	guint8 *data = reply.mad + (class == IB_SA_CLASS ? IB_SA_DATA_OFFS : IB_SMP_DATA_OFFS);
	guint status = action == 'b' ? STATUS_BUSY :
		       action == 'r' ? STATUS_REDIRECT :
		       action == 'e' ? STATUS_INVALID_FIELD :
				       0;

	mad_set_field(reply.mad, 0, IB_MAD_METHOD_F, IB_MAD_METHOD_GET);
	mad_set_field(reply.mad, 0, IB_MAD_RESPONSE_F, 1);
	mad_set_field(reply.mad, 0, IB_MAD_STATUS_F, status);
	mad_set_field(reply.mad, 0, IB_DRSMP_DIRECTION_F, class == IB_SMI_DIRECT_CLASS);
	/* The kernel puts its agent's number in the top half. */
	mad_set_field64(reply.mad, 0, IB_MAD_TRID_F,
			mad_get_field64(reply.mad, 0, IB_MAD_TRID_F) | G_GUINT64_CONSTANT(7) << 32);
	if (action == 'w')
		mad_set_field(reply.mad, 0, IB_MAD_ATTRID_F, IB_ATTR_GUID_INFO);
	if (action == 's')
		reply.length = IB_SMP_DATA_OFFS + IB_SMP_DATA_SIZE - 1;
	/* A table of three NodeRecords, which is longer than one MAD. */
	if (action == 'T') {
		static const guint8 table[IB_SA_DATA_OFFS + 3 * 112] = { [IB_SA_DATA_OFFS +
									  2 * 112] = 42 };

		mad_set_field(reply.mad, 0, IB_MAD_METHOD_F, IB_MAD_METHOD_GET_TABLE);
		mad_set_field(reply.mad, 0, IB_SA_ATTROFFS_F, 112 / 8);
		reply.whole = table;
		reply.length = sizeof(table);
	}
	reply.timed_out = action == 't';
	data[0] = request;
	data[1] = try;
	return reply;
}

static char action_of(const char *script, guint try)
{
	while (--try && script[1])
		script++;
	return *script;
}

static int mock_send(DiagTransport *self, DiagChannel channel, const DiagPacket *packet,
		     guint timeout_ms)
{
	Mock *mock = (Mock *)self;
	guint request = mad_get_field((void *)packet->mad, 0, IB_MAD_ATTRMOD_F) % MOCK_MAX_REQUESTS;
	guint32 tid = mad_get_field64((void *)packet->mad, 0, IB_MAD_TRID_F);
	const char *script = mock->scripts[request] ?: "a";
	guint try = ++mock->tries[request];
	char action = action_of(script, try);
	DiagPacket reply = make_reply(*packet, action, request, try);
	gint64 delay;

	reply.timed_out |= action == 'z' && 1000 * timeout_ms < SLOWEST;
	delay = reply.timed_out ? 1000 * (gint64)timeout_ms :
		action == 'z'	? SLOWEST :
		action == 'l'	? LATE :
		action == 'x'	? TOO_LATE :
				  g_rand_int_range(mock->rand, 50, 500);

	/* Linux refuses an ID that is in use, and drops the reply to a send with no timeout. */
	g_assert_true(g_hash_table_add(mock->tids, GUINT_TO_POINTER(tid)));
	g_assert_cmpuint(timeout_ms, >, 0);
	mock->n_sent++;
	mock->last_sent = *packet;
	mock->last_channel = channel;
	if (!strchr("fin", action))
		schedule(mock, &reply, delay);
	if (action == 'd')
		schedule(mock, &reply, delay + 1);
	return action == 'f' ? -ENOMEM : action == 'i' ? -EINVAL : 0;
}

static int mock_receive(DiagTransport *self, DiagChannel channel, DiagPacket *packet, guint wait_ms)
{
	Mock *mock = (Mock *)self;
	gint64 deadline = mock->now + 1000 * (gint64)wait_ms;

	if (mock->now > END_OF_TIME)
		g_error("the engine does not end");
	if (mock->n_receive_errors) {
		mock->n_receive_errors--;
		return -mock->receive_error;
	}
	for (GList *link = mock->events; link; link = link->next) {
		Event *event = link->data;

		if (event->channel != channel || event->at > deadline)
			continue;
		mock->now = MAX(mock->now, event->at);
		mock->n_pending--;
		mock->node_pending[event->node]--;
		*packet = event->packet;
		mock->events = g_list_delete_link(mock->events, link);
		g_free(event);
		return 0;
	}
	mock->now = deadline;
	return -ETIMEDOUT;
}

static gint64 mock_now(DiagTransport *self)
{
	return ((Mock *)self)->now;
}

static void mock_close(DiagTransport *self)
{
	Mock *mock = (Mock *)self;

	g_list_free_full(g_steal_pointer(&mock->events), g_free);
	g_hash_table_unref(mock->tids);
	g_rand_free(mock->rand);
	mock->closed = TRUE;
}

void mock_init(Mock *mock, guint seed)
{
	*mock = (Mock){ { mock_send, mock_receive, mock_now, mock_close },
			.now = G_USEC_PER_SEC,
			.rand = g_rand_new_with_seed(seed),
			.tids = g_hash_table_new(NULL, NULL) };
}
