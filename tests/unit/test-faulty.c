/*
 * One random fault on a healthy fabric of random shape: it never passes, and is one finding.
 * SEEDS=1000 tries more of them. Packets are read and changed with libibmad's field table.
 */
#include <infiniband/mad.h>

#include <libdiag/fabric/counts.h>
#include <tests/unit/build.h>
#include <tests/unit/healthy.h>

enum {
	N_SEEDS = 128,
	N_SHAPES = 8,
	STATUS_INVALID_VALUE = 0x1c,
	AGGREGATION_NODE = 0xcf09,
	PM_DATA_SIZE = 192,
};

typedef enum {
	DROPPED,
	REFUSED,
	ZEROED,
	GARBLED,
} Mishap;

/* What tells a request from the others, whichever way it comes and however often. */
typedef struct {
	guint node, class, attr, port;
} Request;

typedef struct {
	guint seed;
	GRand *rand;
	Net *net;
	DiagSource *before, *now;
	DiagReading *earlier;
	DiagReport *report;

	NetEnd ends[2]; /* where the fault is; the finding must name one of these nodes */
	char *what;

	GArray *requests; /* those of an audit of the healthy fabric */
	Request victim;
	Mishap mishap;
	guint first_byte, n_bytes;
	guint8 noise[PM_DATA_SIZE];
	enum MAD_FIELDS counter;
	guint count;
} Trial;

static guint pick(Trial *trial, guint count)
{
	return g_rand_int_range(trial->rand, 0, (gint32)count);
}

static NetEnd far_end(const Trial *trial, NetEnd end)
{
	return trial->net->nodes[end.node].peers[end.port];
}

/* Not the link to an aggregation node or between the chips of an XDR switch, nor the local one. */
static gboolean has_cable(const Trial *trial, NetEnd end)
{
	NetEnd far = far_end(trial, end);
	const NetNode *a = &trial->net->nodes[end.node], *b = &trial->net->nodes[far.node];

	return far.port && far.node && a->type == DIAG_NODE_SWITCH &&
	       b->device_id != AGGREGATION_NODE &&
	       !(a->best.speed == DIAG_SPEED_XDR && a->system_guid == b->system_guid);
}

static NetEnd pick_cable(Trial *trial)
{
	for (;;) {
		guint node = pick(trial, trial->net->n_nodes);
		NetEnd end = { node, 1 + pick(trial, trial->net->nodes[node].n_ports) };

		if (has_cable(trial, end)) {
			trial->ends[0] = end;
			trial->ends[1] = far_end(trial, end);
			return end;
		}
	}
}

static void begin(Trial *trial, guint seed, guint kind)
{
	g_autoptr(DiagSelection) selection = NULL;

	*trial = (Trial){ seed, g_rand_new_with_seed(seed << 4 | kind), healthy_net(seed, NULL) };
	trial->net->data = trial;
	trial->before = net_source(trial->net);
	selection = diag_source_select_counted(trial->before, NULL);
	g_assert_true(diag_source_read(trial->before, selection, DIAG_GROUP_COUNTERS, NULL));
	trial->earlier = diag_reading_new(selection->fabric);
}

static void audit(Trial *trial, gboolean with_baseline)
{
	DiagAuditOptions options = { .live = TRUE };

	if (with_baseline) {
		options.baseline = diag_source_fabric(trial->before, NULL);
		options.earlier = trial->earlier;
	}
	diag_report_free(trial->report);
	diag_source_free(trial->now);
	trial->now = net_source(trial->net);
	trial->report = net_audit(trial->now, &options);
}

static void end(Trial *trial)
{
	diag_report_free(trial->report);
	diag_source_free(trial->now);
	diag_source_free(trial->before);
	diag_reading_free(trial->earlier);
	g_clear_pointer(&trial->requests, g_array_unref);
	g_rand_free(trial->rand);
	g_free(trial->what);
	g_free(trial->net);
}

static void complain(const Trial *trial, const char *complaint)
{
	const GPtrArray *findings = trial->report->findings;

	g_test_fail();
	g_test_message("seed %u, %s at %s/%u: %s", trial->seed, trial->what,
		       trial->net->nodes[trial->ends[0].node].description, trial->ends[0].port,
		       complaint);
	for (guint i = 0; i < findings->len; i++) {
		const DiagFinding *finding = findings->pdata[i];

		if (finding->severity != DIAG_SEVERITY_INFO)
			g_test_message("  %s %s", finding->rule->name, finding->message);
	}
}

/* A node that gave no description goes by its GUID. */
static gboolean names_fault(const Trial *trial, const DiagFinding *finding)
{
	for (guint i = 0; i < G_N_ELEMENTS(trial->ends); i++) {
		const NetNode *node = &trial->net->nodes[trial->ends[i].node];
		g_autofree char *guid = g_strdup_printf(DIAG_GUID_FORMAT, node->guid);

		if (strstr(finding->message, node->description) || strstr(finding->message, guid))
			return TRUE;
	}
	return FALSE;
}

static void expect_one(const Trial *trial, const char *rule)
{
	const GPtrArray *findings = trial->report->findings;
	const DiagFinding *first = findings->len ? findings->pdata[0] : NULL;

	if (trial->report->status == DIAG_SEVERITY_OK || !first)
		complain(trial, "it passes");
	else if (findings->len > 1 &&
		 ((DiagFinding *)findings->pdata[1])->severity != DIAG_SEVERITY_INFO)
		complain(trial, "several findings");
	else if (strcmp(first->rule->name, rule) != 0 || !names_fault(trial, first))
		complain(trial, "the finding does not name it");
}

static void slow_link(Trial *trial)
{
	NetEnd end = pick_cable(trial);
	NetRate rate = net_rate(trial->net, end);
	gboolean narrow = rate.width > DIAG_WIDTH_1X && pick(trial, 2);

	trial->what = g_strdup(narrow ? "a narrow link" : "a slow link");
	trial->net->nodes[end.node].ports[end.port].cable =
		narrow ? (NetRate){ .width = DIAG_WIDTH_1X } : (NetRate){ .speed = DIAG_SPEED_DDR };
	audit(trial, pick(trial, 2));
	expect_one(trial, "link.trained-low");
}

static void pull_cable(Trial *trial)
{
	trial->what = g_strdup("a pulled cable");
	net_unplug(trial->net, pick_cable(trial));
	audit(trial, TRUE);
	expect_one(trial, "change.lost");
}

/* At one switch, so that nothing is cut off, and between like ports, so that nothing is slowed. */
static gboolean can_swap(const Trial *trial, NetEnd a, NetEnd b)
{
	const NetPort *ports = trial->net->nodes[a.node].ports;

	return a.port != b.port && has_cable(trial, b) &&
	       ports[a.port].best.width == ports[b.port].best.width;
}

static void swap_cables(Trial *trial)
{
	NetEnd a, b, a_far, b_far;
	guint tries = 0;

	do {
		a = pick_cable(trial);
		b = (NetEnd){ a.node, 1 + pick(trial, trial->net->nodes[a.node].n_ports) };
		g_assert_cmpuint(++tries, <, 100000);
	} while (!can_swap(trial, a, b));
	a_far = far_end(trial, a);
	b_far = far_end(trial, b);
	net_plug(trial->net, a, b_far);
	net_plug(trial->net, b, a_far);
	trial->what = g_strdup_printf("a swap with port %u", b.port);
	audit(trial, TRUE);
	expect_one(trial, "change.moved");
}

static Request request_of(NetEnd at, guint8 *mad)
{
	guint class = mad_get_field(mad, 0, IB_MAD_MGMTCLASS_F);

	return (Request){ at.node, class, mad_get_field(mad, 0, IB_MAD_ATTRID_F),
			  class == IB_PERFORMANCE_CLASS ?
				  mad_get_field(mad + IB_PC_DATA_OFFS, 0, IB_PC_PORT_SELECT_F) :
				  mad_get_field(mad, 0, IB_MAD_ATTRMOD_F) & G_MAXUINT8 };
}

static gboolean is_victim(const Trial *trial, NetEnd at, guint8 *mad)
{
	Request request = request_of(at, mad);

	return !memcmp(&request, &trial->victim, sizeof(request));
}

static gboolean write_counter(Net *net, NetEnd at, guint8 *mad)
{
	const Trial *trial = net->data;

	if (is_victim(trial, at, mad))
		mad_set_field(mad + IB_PC_DATA_OFFS, 0, trial->counter, trial->count);
	return TRUE;
}

static void raise_counter(Trial *trial)
{
	static const enum MAD_FIELDS counters[] = {
		IB_PC_ERR_SYM_F, IB_PC_LINK_RECOVERS_F,	 IB_PC_LINK_DOWNED_F,
		IB_PC_ERR_RCV_F, IB_PC_ERR_LOCALINTEG_F, IB_PC_ERR_EXCESS_OVR_F,
	};
	gboolean with_baseline = pick(trial, 2);
	NetEnd end;

	pick_cable(trial);
	end = trial->ends[pick(trial, 2)];
	trial->victim = (Request){ end.node, IB_PERFORMANCE_CLASS, IB_GSI_PORT_COUNTERS, end.port };
	trial->counter = counters[pick(trial, G_N_ELEMENTS(counters))];
	/* The narrowest stop at 15. */
	trial->count = with_baseline ? 1 + pick(trial, 15) : 11 + pick(trial, 5);
	trial->what = g_strdup_printf("%s=%u", mad_field_name(trial->counter), trial->count);
	trial->net->tamper = write_counter;
	audit(trial, with_baseline);
	expect_one(trial, with_baseline ? "counter.errors" : "counter.history");
}

static gboolean note_request(Net *net, NetEnd at, guint8 *mad)
{
	Request request = request_of(at, mad);

	g_array_append_val(((Trial *)net->data)->requests, request);
	return TRUE;
}

static gboolean spoil_reply(Net *net, NetEnd at, guint8 *mad)
{
	const Trial *trial = net->data;

	if (!is_victim(trial, at, mad))
		return TRUE;
	if (trial->mishap == REFUSED)
		mad_set_field(mad, 0, IB_DRSMP_STATUS_F, STATUS_INVALID_VALUE);
	else
		memcpy(mad + IB_SMP_DATA_OFFS + trial->first_byte, trial->noise, trial->n_bytes);
	return trial->mishap != DROPPED;
}

/* Each kind of attribute is as likely as another, though most requests are about empty ports. */
static void pick_victim(Trial *trial)
{
	static const guint attrs[] = { IB_ATTR_NODE_DESC, IB_ATTR_NODE_INFO, IB_ATTR_PORT_INFO,
				       IB_ATTR_PORT_INFO, 0 };
	guint attr = attrs[pick(trial, G_N_ELEMENTS(attrs))];
	const NetNode *node;

	trial->requests = g_array_new(FALSE, FALSE, sizeof(Request));
	trial->net->tamper = note_request;
	audit(trial, TRUE);
	for (guint tries = pick(trial, 4); TRUE;) {
		trial->victim =
			g_array_index(trial->requests, Request, pick(trial, trial->requests->len));
		node = &trial->net->nodes[trial->victim.node];
		if ((!attr ||
		     (trial->victim.class != IB_PERFORMANCE_CLASS && trial->victim.attr == attr)) &&
		    (!trial->victim.port || node->peers[trial->victim.port].port || !tries--))
			break;
	}
	trial->ends[0] = trial->ends[1] = (NetEnd){ trial->victim.node, trial->victim.port };
}

/* What a pass vouches for at one end of a cable: its rate, its state and its errors. Not names. */
static char *facts_of(const DiagPort *port)
{
	DiagVerdict verdict = diag_link_verdict(port);
	DiagCounts counts = diag_port_counts(port, NULL);
	gboolean is_clean = counts.has_errors;

	for (guint i = 0; i < DIAG_N_COUNTERS; i++)
		is_clean &= !diag_counter_shows_damage(diag_counter_nth(i)) || !counts.of[i].value;
	return g_strdup_printf("%u %u %u %u %d %d %d", port->number, port->peer->number,
			       verdict.active.width, verdict.active.speed, verdict.judged,
			       diag_port_get(port, DIAG_FIELD_STATE) >= DIAG_STATE_ACTIVE,
			       is_clean);
}

/* Adds `step` to the count of each end's facts. Returns whether none fell below 0. */
static gboolean count_facts(GHashTable *counts, DiagSource *source, int step)
{
	gboolean enough = TRUE;

	DIAG_FOR_EACH_NODE(node, diag_source_fabric(source, NULL))
		DIAG_FOR_EACH_PORT(port, node) {
			char *facts =
				port->peer && diag_link_is_cabled(port) ? facts_of(port) : NULL;
			int count =
				facts ? GPOINTER_TO_INT(g_hash_table_lookup(counts, facts)) + step :
					0;

			if (facts)
				g_hash_table_insert(counts, facts, GINT_TO_POINTER(count));
			enough &= count >= 0;
		}
	return enough;
}

static gboolean saw_every_cable_as_it_is(const Trial *trial)
{
	g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	return count_facts(counts, trial->now, 1) && count_facts(counts, trial->before, -1);
}

static void spoil_request(Trial *trial, Mishap mishap)
{
	static const char *const names[] = { "dropped", "refused", "zeroed", "garbled" };

	pick_victim(trial);
	trial->mishap = mishap;
	trial->n_bytes = mishap == GARBLED && pick(trial, 2) ? 1 : IB_SMP_DATA_SIZE;
	trial->first_byte = pick(trial, IB_SMP_DATA_SIZE - trial->n_bytes + 1);
	for (guint i = 0; mishap == GARBLED && i < trial->n_bytes; i++)
		trial->noise[i] = pick(trial, 256);
	trial->what = g_strdup_printf("class 0x%x attribute 0x%x %s (%u bytes from %u)",
				      trial->victim.class, trial->victim.attr, names[mishap],
				      trial->n_bytes, trial->first_byte);
	trial->net->tamper = spoil_reply;
	audit(trial, TRUE);
	/* Without its own NodeInfo, the sweep fails as a whole. */
	if (!trial->report)
		return;
	if (trial->report->status == DIAG_SEVERITY_OK && !saw_every_cable_as_it_is(trial))
		complain(trial, "it passes");
	else if (trial->report->status != DIAG_SEVERITY_OK && mishap <= REFUSED)
		expect_one(trial, trial->victim.attr == IB_ATTR_SMINFO ? "sm.master" :
									 "sweep.unreachable");
}

static void drop_request(Trial *trial)
{
	spoil_request(trial, DROPPED);
}

static void refuse_request(Trial *trial)
{
	spoil_request(trial, REFUSED);
}

static void zero_reply(Trial *trial)
{
	spoil_request(trial, ZEROED);
}

static void garble_reply(Trial *trial)
{
	spoil_request(trial, GARBLED);
}

static const struct {
	const char *path;
	void (*plant)(Trial *trial);
} faults[] = {
	{ "/faulty/slowed", slow_link },     { "/faulty/pulled", pull_cable },
	{ "/faulty/swapped", swap_cables },  { "/faulty/counter", raise_counter },
	{ "/faulty/dropped", drop_request }, { "/faulty/refused", refuse_request },
	{ "/faulty/zeroed", zero_reply },    { "/faulty/garbled", garble_reply },
};

/* The shapes take turns from seed to seed, so each fault has a run of seeds with every shape. */
static void test_fault(gconstpointer data)
{
	guint kind = GPOINTER_TO_UINT(data);

	for (guint seed = 0; seed < healthy_n_seeds(N_SEEDS); seed++) {
		Trial trial;

		if (seed / N_SHAPES % G_N_ELEMENTS(faults) != kind)
			continue;
		begin(&trial, seed, kind);
		faults[kind].plant(&trial);
		end(&trial);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_set_nonfatal_assertions();
	for (guint i = 0; i < G_N_ELEMENTS(faults); i++)
		g_test_add_data_func(faults[i].path, GUINT_TO_POINTER(i), test_fault);
	return g_test_run();
}
