#include <libdiag/mad/pace.h>

enum {
	/* A switch's firmware pauses for milliseconds at times, however quick it is otherwise. */
	MIN_PATIENCE = 10000,
	/* Losing this many of the last 32 first tries is widespread loss; a silent node is not. */
	WIDESPREAD_LOSSES = 4,
	/* Whole windows of replies that earn one more slot. */
	WINDOWS_TO_GROW = 2,
};

DiagPace diag_pace_make(guint window, gint64 timeout)
{
	return (DiagPace){ .window = window, .limit = window, .timeout = timeout };
}

void diag_pace_note_reply(DiagPace *pace, gint64 round_trip)
{
	round_trip = MAX(round_trip, 1);
	pace->mean_trip = pace->mean_trip ? (7 * pace->mean_trip + round_trip) / 8 : round_trip;
	pace->peak_trip = MAX(round_trip, pace->peak_trip - pace->peak_trip / 64);
	pace->losses <<= 1;
	if (pace->limit < pace->window && ++pace->n_clean >= WINDOWS_TO_GROW * pace->limit) {
		pace->limit++;
		pace->n_clean = 0;
	}
}

void diag_pace_note_busy(DiagPace *pace)
{
	pace->limit = MAX(pace->limit / 2, 1);
	pace->n_clean = 0;
}

void diag_pace_note_loss(DiagPace *pace)
{
	pace->losses = pace->losses << 1 | 1;
	if (__builtin_popcount(pace->losses) >= WIDESPREAD_LOSSES) {
		pace->losses = 0;
		diag_pace_note_busy(pace);
	}
}

/* A whole window may land on one node and queue there, so the mean counts that many times. */
gint64 diag_pace_patience(const DiagPace *pace, gint64 node_trip, guint n_missed)
{
	gint64 patience =
		MAX(MAX(pace->window, 8) * pace->mean_trip, 2 * MAX(pace->peak_trip, node_trip));

	if (!pace->mean_trip)
		return pace->timeout / 4;
	return MIN(MAX(patience, (gint64)MIN_PATIENCE << MIN(n_missed, 2)), pace->timeout);
}
