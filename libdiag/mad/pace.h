/*
 * How hard to press the fabric: how many requests may be in flight, and how long a reply may take
 * before it is presumed lost.
 */
#pragma once

#include <glib.h>

/* Times are in microseconds. */
typedef struct {
	guint window;	/* the most that the user allows */
	guint limit;	/* what the fabric is given now */
	guint n_clean;	/* replies since the limit last moved */
	guint32 losses; /* a bit for each recent first try, set if it was lost */
	gint64 timeout;
	gint64 mean_trip, peak_trip; /* 0 until a reply has come */
} DiagPace;

DiagPace diag_pace_make(guint window, gint64 timeout);
void diag_pace_note_reply(DiagPace *pace, gint64 round_trip);
void diag_pace_note_loss(DiagPace *pace);
void diag_pace_note_busy(DiagPace *pace);

/* How long to wait for a node whose last reply took `node_trip`, and which missed `n_missed`. */
gint64 diag_pace_patience(const DiagPace *pace, gint64 node_trip, guint n_missed);
