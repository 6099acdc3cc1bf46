/*
 * The timing model: latency, busy agents, loss and time-outs.
 *
 * Time moves only while the program sends, waits or sleeps, so the figures do not depend on the
 * machine's load.
 */
#include "standin.h"

/* An address (route or LID) with the node behind it, or a node's agent with its backlog. */
typedef struct {
	uint64_t key, guid;
	double free_at;
} Slot;

enum {
	KERNEL_SMP_LIMIT = 128
};

double wire_now;

static GHashTable *slots;
static double travel_us, service_us, host_us, queue_depth, loss;
static unsigned short random_state[3];
static unsigned long mads, sets, peak, overruns, timeouts;
static double smp_ends[KERNEL_SMP_LIMIT];

static FILE *append_to(const char *variable)
{
	const char *path = getenv(variable);

	return path ? fopen(path, "ae") : NULL;
}

static void report(void)
{
	FILE *out = mads ? append_to("WIRE_STATS") : NULL;

	if (!out)
		return;
	fprintf(out, "mads=%lu sets=%lu seconds=%.4f peak=%lu overruns=%lu timeouts=%lu\n", mads,
		sets, wire_now / 1e6, peak, overruns, timeouts);
	fclose(out);
}

void wire_start(void)
{
	uint32_t seed = setting("WIRE_SEED", 1);

	slots = g_hash_table_new(g_int64_hash, g_int64_equal);
	travel_us = setting("WIRE_RTT_US", 30);
	service_us = setting("WIRE_SERVICE_US", 55);
	host_us = setting("WIRE_HOST_US", 5);
	queue_depth = setting("WIRE_QUEUE", 32);
	loss = setting("WIRE_LOSS", 0);
	/* The sequence of srand48(seed), without disturbing the program's own. */
	random_state[0] = 0x330e;
	random_state[1] = seed;
	random_state[2] = seed >> 16;
	atexit(report);
}

static uint64_t hash(uint64_t seed, const void *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		seed = (seed ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3;
	return seed;
}

static Slot *slot(uint64_t key)
{
	Slot *found = g_hash_table_lookup(slots, &key);

	if (!found) {
		found = g_new0(Slot, 1);
		found->key = key;
		g_hash_table_add(slots, found);
	}
	return found;
}

/* The node that a request is for, known once a NodeInfo has come back from that address. */
static Slot *address(const Packet *request, const Packet *reply)
{
	uint64_t key = hash(0xcbf29ce484222325, request->lid, sizeof(request->lid));
	Slot *found;

	if (request->mad.class == CLASS_DR_SMP)
		key = hash(key, request->mad.path + 1, request->mad.hops);
	found = slot(key);
	if (reply && is_smp(request) && GET(request->mad.attribute) == ATTR_NODE_INFO)
		found->guid = get_be(reply->mad.data + 12, 8);
	return found;
}

static bool is_dead(uint64_t guid)
{
	const char *text = getenv("WIRE_DEAD");
	char *end;

	for (; guid && text && *text; text = *end ? end + 1 : end)
		if (strtoull(text, &end, 16) == guid)
			return true;
	return false;
}

void wire_patch_port_info(uint8_t *data)
{
	patch_bytes(data, SMP_SIZE, getenv("WIRE_PORTINFO"));
}

static void log_set(const Packet *request)
{
	FILE *out = append_to("WIRE_SETS");

	if (!out)
		return;
	fprintf(out, "%02x %04x %08x ", request->mad.class, (unsigned)GET(request->mad.attribute),
		(unsigned)GET(request->mad.modifier));
	for (int i = 0; i < SMP_SIZE; i++)
		fprintf(out, "%02x", request->mad.data[i]);
	fputc('\n', out);
	fclose(out);
}

void wire_count(const Packet *request, unsigned in_flight)
{
	mads++;
	wire_now += host_us;
	peak = MAX(peak, in_flight);
	if (request->mad.method == METHOD_SET) {
		sets++;
		log_set(request);
	}
}

/*
 * Linux has only so many SMPs unanswered, and the next waits for the first of them to end. Moves
 * the clock to then. The caller puts it back, and stores when this one ends.
 */
double *wire_leave_backlog(void)
{
	double *first = smp_ends;

	for (double *end = first; *first > wire_now && end < smp_ends + KERNEL_SMP_LIMIT; end++)
		first = *end < *first ? end : first;
	wire_now = MAX(wire_now, *first);
	return first;
}

/* Plays the kernel's tries. False if none gets through; reply is NULL if the fabric gave none. */
bool wire_schedule(const Packet *request, const Packet *reply, double *due)
{
	const Slot *to = address(request, reply);
	uint64_t node = to->guid ? to->guid : to->key;
	Slot *agent = slot(hash(is_smp(request) ? 1 : 2, &node, sizeof(node)));

	if (!reply || is_dead(to->guid))
		return false;
	for (unsigned try = 0; try <= request->retries; try++) {
		double sent = wire_now + request->timeout_ms * 1e3 * try;
		double begin = MAX(agent->free_at, sent);

		if (erand48(random_state) < loss)
			continue;
		if (is_smp(request) && begin - sent >= queue_depth * service_us) {
			overruns++;
			continue;
		}
		/* A retry lies in the future, and must not hold up what is sent before it. */
		if (try == 0)
			agent->free_at = begin + service_us;
		*due = begin + service_us + travel_us;
		return true;
	}
	return false;
}

/* Counts a time-out, and returns when the kernel reports it. */
double wire_time_out(const Packet *request)
{
	timeouts++;
	return wire_now + request->timeout_ms * 1e3 * (request->retries + 1.0);
}
