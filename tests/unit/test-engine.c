/* The request engine, on a scripted transport. */
#include <errno.h>
#include <infiniband/mad.h>

#include <tests/unit/build.h>
#include <tests/unit/mock.h>

typedef struct {
	Mock mock;
	DiagSettings settings;
	DiagEngine *engine;
	volatile sig_atomic_t stop;
	guint stop_after, n_requests, n_done;
	struct {
		guint n_calls, try;
		DiagReplyKind outcome;
	} results[MOCK_MAX_REQUESTS];
} Rig;

static Rig *rig_new(guint window, guint seed)
{
	Rig *rig = g_new0(Rig, 1);

	mock_init(&rig->mock, seed);
	rig->settings = (DiagSettings){ .window = window, .stop = &rig->stop };
	rig->engine = diag_engine_new(&rig->mock.transport, &rig->settings);
	return rig;
}

/* Whatever happened, each request is reported exactly once. */
static void rig_free(Rig *rig)
{
	diag_engine_free(rig->engine);
	g_assert_true(rig->mock.closed);
	for (guint i = 0; i < rig->n_requests; i++)
		g_assert_cmpuint(rig->results[i].n_calls, ==, 1);
	g_free(rig);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

static void note_reply(const DiagRequest *request, const DiagReply *reply)
{
	Rig *rig = request->owner;

	rig->results[request->modifier].n_calls++;
	rig->results[request->modifier].outcome = reply->outcome;
	if (reply->outcome == DIAG_REPLY_OK) {
		g_assert_cmpuint(reply->data[0], ==, request->modifier);
		rig->results[request->modifier].try = reply->data[1];
	}
	if (++rig->n_done == rig->stop_after)
		rig->stop = 1;
}

static void submit(Rig *rig, guint node, const char *script, gboolean set)
{
	DiagRequest request = { note_reply, rig, .modifier = rig->n_requests++,
				.attr_id = IB_ATTR_PORT_INFO, .set = set };

	rig->mock.scripts[request.modifier] = script;
	diag_engine_submit(rig->engine, GUINT_TO_POINTER(node), &request,
			   &(DiagRoute){ .n_hops = 1, .hops = { node } }, NULL);
}

static void submit_many(Rig *rig, guint count, guint n_nodes)
{
	for (guint i = 0; i < count; i++)
		submit(rig, 1 + i * n_nodes / count, "a", FALSE);
}

static guint count_outcomes(const Rig *rig, DiagReplyKind outcome)
{
	guint count = 0;

	for (guint i = 0; i < rig->n_requests; i++)
		count += rig->results[i].n_calls && rig->results[i].outcome == outcome;
	return count;
}

static void test_limits(void)
{
	/* The window asked for, the nodes, and the most in flight at once. */
	static const guint rows[][3] = { { 0, 15, 8 }, { 1, 15, 1 }, { 20, 15, 20 }, { 64, 3, 6 } };

	for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
		g_autoptr(Rig) rig = rig_new(rows[i][0], i);

		submit_many(rig, 240, rows[i][1]);
		g_assert_true(diag_engine_run(rig->engine, NULL));
		g_assert_cmpuint(count_outcomes(rig, DIAG_REPLY_OK), ==, 240);
		g_assert_cmpuint(rig->mock.n_sent, ==, 240);
		g_assert_cmpuint(rig->mock.most_pending, ==, rows[i][2]);
		g_assert_cmpuint(rig->mock.most_node_pending, <=, 2);
	}
}

/* The most that are in flight among so many further requests. */
static guint width_of_next(Rig *rig, guint count)
{
	rig->mock.most_pending = 0;
	submit_many(rig, count, 8);
	g_assert_true(diag_engine_run(rig->engine, NULL));
	return rig->mock.most_pending;
}

static void test_back_off(void)
{
	static const struct {
		const char *script;
		guint count;
		gboolean backs_off;
	} rows[] = { { "ba", 1, TRUE }, { "na", 1, FALSE }, { "na", 4, TRUE } };

	for (guint i = 0; i < G_N_ELEMENTS(rows); i++) {
		g_autoptr(Rig) rig = rig_new(0, i);

		for (guint node = 1; node <= rows[i].count; node++)
			submit(rig, node, rows[i].script, FALSE);
		g_assert_true(diag_engine_run(rig->engine, NULL));
		g_assert_cmpint(width_of_next(rig, 8) < 8, ==, rows[i].backs_off);
		g_assert_cmpuint(width_of_next(rig, 200), ==, 8);
	}
}

/* clang-format off */
static const struct Script {
	const char *name, *script;
	gboolean set;
	DiagReplyKind outcome;
	guint n_sent; /* 0 for "more than one" */
	guint try;    /* the one whose answer counts */
} scripts[] = {
	{ "answered",            "a",    FALSE, DIAG_REPLY_OK,       1, 1 },
	{ "repeated",            "d",    FALSE, DIAG_REPLY_OK,       1, 1 },
	{ "rejected",            "e",    FALSE, DIAG_REPLY_REJECTED, 1 },
	{ "lost-three-times",    "ttta", FALSE, DIAG_REPLY_OK,       4, 4 },
	{ "always-lost",         "t",    FALSE, DIAG_REPLY_SILENT,   4 },
	{ "never-completes",     "n",    FALSE, DIAG_REPLY_SILENT,   4 },
	{ "late",                "ln",   FALSE, DIAG_REPLY_OK,       0, 1 },
	{ "overtaken",           "la",   FALSE, DIAG_REPLY_OK,       2, 2 },
	{ "too-late",            "x",    FALSE, DIAG_REPLY_SILENT,   4 },
	{ "redirected",          "r",    FALSE, DIAG_REPLY_SILENT,   4 },
	{ "short",               "sa",   FALSE, DIAG_REPLY_OK,       2, 2 },
	{ "wrong-attribute",     "wa",   FALSE, DIAG_REPLY_OK,       2, 2 },
	{ "send-fails-once",     "fa",   FALSE, DIAG_REPLY_OK,       2, 2 },
	{ "send-always-fails",   "f",    FALSE, DIAG_REPLY_SILENT,   4 },
	{ "refused",             "ia",   FALSE, DIAG_REPLY_SILENT,   1 },
	{ "slowest",             "z",    FALSE, DIAG_REPLY_OK,       4, 1 },
	{ "busy-then-slowest",   "bz",   FALSE, DIAG_REPLY_OK,       5, 2 },
	{ "set-slowest",         "z",    TRUE,  DIAG_REPLY_OK,       1, 1 },
	{ "busy-is-no-try",      "bbbbbba", FALSE, DIAG_REPLY_OK,    7, 7 },
	{ "always-busy",         "b",    FALSE, DIAG_REPLY_SILENT,   0 },
	{ "set-answered-late",   "l",    TRUE,  DIAG_REPLY_OK,       1, 1 },
	{ "set-lost",            "ta",   TRUE,  DIAG_REPLY_SILENT,   1 },
	{ "set-never-completes", "na",   TRUE,  DIAG_REPLY_SILENT,   1 },
	{ "set-short",           "sa",   TRUE,  DIAG_REPLY_SILENT,   1 },
	{ "set-busy",            "ba",   TRUE,  DIAG_REPLY_OK,       2, 2 },
};
/* clang-format on */

static void test_script(gconstpointer data)
{
	const struct Script *row = data;
	g_autoptr(Rig) rig = rig_new(0, 1);

	submit(rig, 1, row->script, row->set);
	g_assert_true(diag_engine_run(rig->engine, NULL));
	g_assert_cmpint(rig->results[0].outcome, ==, row->outcome);
	g_assert_cmpuint(rig->results[0].try, ==, row->try);
	if (row->n_sent)
		g_assert_cmpuint(rig->mock.n_sent, ==, row->n_sent);
	else
		g_assert_cmpuint(rig->mock.n_sent, >, 1);
}

/* Whatever else goes wrong, a Get with a good second try succeeds, and no Set is repeated. */
static void run_random_faults(guint seed)
{
	static const char *const faults[] = { "a",  "a",  "a",	"d",   "l",  "ta",  "na",
					      "xa", "ra", "sa", "bba", "fa", "lba", "wd" };
	g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
	g_autoptr(Rig) rig = rig_new(g_rand_int_range(rand, 1, 33), seed);

	for (guint i = 0; i < 100; i++)
		submit(rig, g_rand_int_range(rand, 1, 2 + seed % 15),
		       faults[g_rand_int_range(rand, 0, G_N_ELEMENTS(faults))], i % 10 == 0);
	g_assert_true(diag_engine_run(rig->engine, NULL));
	for (guint i = 0; i < 100; i++) {
		if (i % 10)
			g_assert_cmpint(rig->results[i].outcome, ==, DIAG_REPLY_OK);
		else
			g_assert_cmpuint(rig->mock.tries[i], ==,
					 1 + strspn(rig->mock.scripts[i], "b"));
	}
}

static void test_random_faults(void)
{
	for (guint seed = 0; seed < 200 && !g_test_failed(); seed++)
		run_random_faults(seed);
}

/* Among many that are lost, the slowest replies still count, and the kernel holds none back. */
static void test_crowded(void)
{
	g_autoptr(Rig) rig = rig_new(256, 1);

	for (guint i = 0; i < 250; i++)
		submit(rig, 1 + i, i % 10 ? "ta" : "z", FALSE);
	g_assert_true(diag_engine_run(rig->engine, NULL));
	g_assert_cmpuint(count_outcomes(rig, DIAG_REPLY_OK), ==, 250);
	g_assert_cmpuint(rig->mock.most_pending, ==, 127);
}

static void test_lingering(void)
{
	g_autoptr(Rig) rig = rig_new(0, 1);
	gint64 start = rig->mock.now;

	for (guint i = 0; i < 2; i++) {
		rig->mock.scripts[i] = i ? "zt" : "t";
		diag_engine_submit(rig->engine, rig,
				   &(DiagRequest){ note_reply, rig, .modifier = i,
						   .attr_id = IB_ATTR_PORT_INFO, .lingers = TRUE },
				   &(DiagRoute){ 0 }, NULL);
	}
	g_assert_true(diag_engine_run(rig->engine, NULL));
	g_assert_cmpint(rig->mock.now - start, <, G_USEC_PER_SEC);
	g_assert_cmpint(rig->results[1].outcome, ==, DIAG_REPLY_SILENT);
	diag_engine_await_lingering(rig->engine);
	g_assert_true(diag_engine_run(rig->engine, NULL));
	g_assert_cmpuint(rig->results[0].n_calls, ==, 1);
	g_assert_cmpint(rig->results[1].outcome, ==, DIAG_REPLY_OK);
}

static void test_receive_errors(void)
{
	g_autoptr(Rig) rig = rig_new(0, 1);
	g_autoptr(GError) error = NULL;

	rig->mock.receive_error = EINTR;
	rig->mock.n_receive_errors = 100;
	submit_many(rig, 20, 2);
	g_assert_true(diag_engine_run(rig->engine, NULL));
	g_assert_cmpuint(rig->mock.n_sent, ==, 20);

	rig->mock.receive_error = ENODEV;
	rig->mock.n_receive_errors = G_MAXUINT;
	submit_many(rig, 20, 2);
	g_assert_false(diag_engine_run(rig->engine, &error));
	check_error(error, DIAG_ERROR_IO, g_strerror(ENODEV));
	g_assert_cmpuint(count_outcomes(rig, DIAG_REPLY_OK), ==, 20);
	g_assert_cmpuint(count_outcomes(rig, DIAG_REPLY_CANCELLED), ==, 20);
}

static void test_stop(void)
{
	g_autoptr(Rig) rig = rig_new(4, 1);
	g_autoptr(GError) error = NULL;

	rig->stop_after = 10;
	submit_many(rig, 100, 5);
	g_assert_false(diag_engine_run(rig->engine, &error));
	g_assert_error(error, DIAG_ERROR, DIAG_ERROR_INTERRUPTED);
	g_assert_cmpuint(count_outcomes(rig, DIAG_REPLY_CANCELLED), ==, 90);
	g_assert_cmpuint(rig->mock.n_sent, <=, 10 + 4);

	diag_engine_hold(rig->engine, TRUE);
	submit(rig, 1, "a", TRUE);
	g_assert_true(diag_engine_run(rig->engine, NULL));
	g_assert_cmpuint(count_outcomes(rig, DIAG_REPLY_OK), ==, 11);
}

static void test_set_on_the_wire(void)
{
	const DiagRequest request = { .modifier = 0x80000005, IB_ATTR_PORT_INFO, .set = TRUE };
	const DiagRoute route = { .n_hops = 3, .hops = { 1, 3, 149 } };
	g_autoptr(GBytes) payload = g_bytes_new_static("data", 4);
	g_autoptr(Rig) rig = rig_new(0, 1);
	g_autoptr(GError) error = NULL;
	guint8 data[DIAG_MAD_SIZE], *mad = rig->mock.last_sent.mad;

	rig->mock.scripts[5] = "e";
	diag_engine_header(rig->engine)->m_key = 0x1122334455667788;
	diag_engine_call(rig->engine, request, &route, payload, data, &error);
	check_error(error, DIAG_ERROR_SILENT, "route 0,1,3,149 was rejected with status 0x1c");
	g_assert_cmphex(rig->mock.last_sent.lid, ==, 0xffff);
	g_assert_cmpmem(mad, 8, "\x01\x81\x01\x02\0\0\0\x03", 8);
	g_assert_cmpmem(mad + 16, 8, "\0\x15\0\0\x80\0\0\x05", 8);
	g_assert_cmpmem(mad + 24, 12, "\x11\x22\x33\x44\x55\x66\x77\x88\xff\xff\xff\xff", 12);
	g_assert_cmpmem(mad + 64, 4, "data", 4);
	g_assert_cmpmem(mad + 128, 5, "\0\x01\x03\x95\0", 5);
}

static void test_sa_query_on_the_wire(void)
{
	const DiagRequest request = { .attr_id = IB_SA_ATTR_PATHRECORD,
				      .sa_components = 12,
				      .service = DIAG_SERVICE_SA };
	g_autoptr(Rig) rig = rig_new(0, 1);
	guint8 data[DIAG_MAD_SIZE], *mad = rig->mock.last_sent.mad;
	DiagReply reply;

	*diag_engine_header(rig->engine) = (DiagHeader){ .m_key = G_MAXUINT64, .sa_key = 1 };
	reply = diag_engine_call(rig->engine, request, &(DiagRoute){ 38 }, NULL, data, NULL);
	g_assert_cmpint(reply.outcome, ==, DIAG_REPLY_OK);
	g_assert_cmpint(rig->mock.last_channel, ==, DIAG_GSI);
	g_assert_cmpuint(rig->mock.last_sent.lid, ==, 38);
	g_assert_cmpmem(mad, 4, "\x01\x03\x02\x01", 4);
	g_assert_cmphex(mad_get_field64(mad, 0, IB_MAD_MKEY_F), ==, 0);
	g_assert_cmphex(mad_get_field64(mad, 0, IB_SA_MKEY_F), ==, 1);
	g_assert_cmphex(mad_get_field64(mad, 0, IB_SA_COMPMASK_F), ==, 12);
}

static void check_table(const DiagRequest *request, const DiagReply *reply)
{
	g_assert_cmpint(reply->outcome, ==, DIAG_REPLY_OK);
	g_assert_cmpuint(reply->size, ==, 336);
	g_assert_cmpuint(reply->stride, ==, 112);
	g_assert_cmpuint(reply->data[224], ==, 42);
	((Rig *)request->owner)->n_done++;
}

static void test_sa_table(void)
{
	g_autoptr(Rig) rig = rig_new(0, 1);
	const DiagRequest request = { check_table,
				      rig,
				      .attr_id = IB_SA_ATTR_NODERECORD,
				      .sa_components = G_GUINT64_CONSTANT(1) << 40,
				      .service = DIAG_SERVICE_SA,
				      .method = DIAG_METHOD_GET_TABLE };
	guint8 *mad = rig->mock.last_sent.mad;

	rig->mock.scripts[0] = "T";
	diag_engine_submit(rig->engine, rig, &request, &(DiagRoute){ 38 }, NULL);
	g_assert_true(diag_engine_run(rig->engine, NULL));
	g_assert_cmpuint(rig->n_done, ==, 1);
	g_assert_cmpmem(mad, 4, "\x01\x03\x02\x12", 4);
	g_assert_cmphex(mad_get_field64(mad, 0, IB_SA_COMPMASK_F), ==, request.sa_components);
}

/* A quick answer first would have any other agent asked again after 10 ms. */
static void test_slow_sa(void)
{
	const DiagRequest request = { .attr_id = IB_SA_ATTR_PATHRECORD,
				      .service = DIAG_SERVICE_SA };
	g_autoptr(Rig) rig = rig_new(0, 1);
	guint8 data[DIAG_MAD_SIZE];

	rig->mock.scripts[0] = "al";
	for (guint i = 0; i < 2; i++)
		g_assert_cmpint(
			diag_engine_call(rig->engine, request, &(DiagRoute){ 38 }, NULL, data, NULL)
				.outcome,
			==, DIAG_REPLY_OK);
	g_assert_cmpuint(rig->mock.n_sent, ==, 2);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	for (guint i = 0; i < G_N_ELEMENTS(scripts); i++) {
		g_autofree char *path = g_strconcat("/engine/script/", scripts[i].name, NULL);

		g_test_add_data_func(path, &scripts[i], test_script);
	}
	g_test_add_func("/engine/limits", test_limits);
	g_test_add_func("/engine/back-off", test_back_off);
	g_test_add_func("/engine/random-faults", test_random_faults);
	g_test_add_func("/engine/lingering", test_lingering);
	g_test_add_func("/engine/crowded", test_crowded);
	g_test_add_func("/engine/receive-errors", test_receive_errors);
	g_test_add_func("/engine/stop", test_stop);
	g_test_add_func("/engine/set-on-the-wire", test_set_on_the_wire);
	g_test_add_func("/engine/sa-query-on-the-wire", test_sa_query_on_the_wire);
	g_test_add_func("/engine/sa-table", test_sa_table);
	g_test_add_func("/engine/slow-sa", test_slow_sa);
	return g_test_run();
}
