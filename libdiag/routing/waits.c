/* The graph of credit dependencies. A vertex is a lane of a channel. */
#include <libdiag/routing/private.h>

enum {
	UNSEEN,
	OPEN,
	DONE
};

struct DiagWaits {
	const DiagNetwork *network;
	guint n_lanes, n_vertices;
	/* For each vertex that waits, a bit for each vertex of the switch that it leads to. */
	guint64 **bits;
};

DiagWaits *diag_waits_new(const DiagNetwork *network, guint n_lanes)
{
	DiagWaits *waits = g_new(DiagWaits, 1);
	guint count = network->n_channels * n_lanes;

	*waits = (DiagWaits){ network, n_lanes, count, g_new0(guint64 *, count) };
	return waits;
}

void diag_waits_free(DiagWaits *waits)
{
	for (guint i = 0; i < waits->n_vertices; i++)
		g_free(waits->bits[i]);
	g_free(waits->bits);
	g_free(waits);
}

static const DiagSwitch *far_switch(const DiagWaits *waits, guint channel)
{
	return &waits->network->switches[waits->network->channels[channel].far];
}

void diag_waits_add(DiagWaits *waits, guint channel, guint lane, guint next_channel,
		    guint next_lane)
{
	const DiagSwitch *far = far_switch(waits, channel);
	guint64 **bits = &waits->bits[channel * waits->n_lanes + lane];
	guint bit = (next_channel - far->first_channel) * waits->n_lanes + next_lane;

	if (!*bits)
		*bits = g_new0(guint64, far->n_channels * waits->n_lanes / 64 + 1);
	(*bits)[bit / 64] |= G_GUINT64_CONSTANT(1) << bit % 64;
}

/* Each vertex that this one waits for, in turn. The cursor starts at 0. */
static guint next_successor(const DiagWaits *waits, guint vertex, guint *cursor)
{
	const guint64 *bits = waits->bits[vertex];
	const DiagSwitch *far = bits ? far_switch(waits, vertex / waits->n_lanes) : NULL;

	while (bits && *cursor < far->n_channels * waits->n_lanes) {
		guint bit = (*cursor)++;

		if (bits[bit / 64] >> bit % 64 & 1)
			return far->first_channel * waits->n_lanes + bit;
	}
	return DIAG_NOWHERE;
}

/* A depth-first search. Returns a vertex that lies on a cycle, or DIAG_NOWHERE. */
static guint find_vertex_on_cycle(const DiagWaits *waits)
{
	g_autofree guint8 *marks = g_new0(guint8, waits->n_vertices);
	g_autofree guint *cursors = g_new0(guint, waits->n_vertices);
	g_autofree guint *stack = g_new(guint, waits->n_vertices);

	for (guint root = 0; root < waits->n_vertices; root++) {
		guint depth = marks[root] == UNSEEN;

		stack[0] = root;
		while (depth) {
			guint vertex = stack[depth - 1];
			guint next = next_successor(waits, vertex, &cursors[vertex]);

			marks[vertex] = next == DIAG_NOWHERE ? DONE : OPEN;
			if (next == DIAG_NOWHERE)
				depth--;
			else if (marks[next] == OPEN)
				return next;
			else if (marks[next] == UNSEEN)
				stack[depth++] = next;
		}
	}
	return DIAG_NOWHERE;
}

/* A breadth-first search, until it comes back to `start`. */
static GPtrArray *shortest_cycle(const DiagWaits *waits, guint start)
{
	g_autofree guint *before = g_new(guint, waits->n_vertices);
	g_autofree guint *queue = g_new(guint, waits->n_vertices + 1);
	GPtrArray *cycle = g_ptr_array_new();
	guint length = 1, vertex = start;

	memset(before, 0xff, waits->n_vertices * sizeof(guint));
	queue[0] = start;
	for (guint i = 0; i < length && before[start] == DIAG_NOWHERE; i++) {
		guint cursor = 0, next;

		while ((next = next_successor(waits, queue[i], &cursor)) != DIAG_NOWHERE) {
			if (before[next] == DIAG_NOWHERE) {
				before[next] = queue[i];
				queue[length++] = next;
			}
		}
	}
	do {
		vertex = before[vertex];
		g_ptr_array_insert(cycle, 0,
				   waits->network->channels[vertex / waits->n_lanes].port);
	} while (vertex != start);
	return cycle;
}

GPtrArray *diag_waits_find_cycle(const DiagWaits *waits)
{
	guint start = find_vertex_on_cycle(waits);

	return start == DIAG_NOWHERE ? NULL : shortest_cycle(waits, start);
}
