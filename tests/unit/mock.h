/* A transport that follows a script, on a clock that moves only while the engine waits. */
#pragma once

#include <libdiag/mad/engine.h>

enum {
	MOCK_MAX_REQUESTS = 256,
	MOCK_MAX_NODES = 16
};

/*
 * A request is known by its modifier, and its node by its first hop. A reply's data starts with
 * the modifier and the number of the try. A script has a letter for each try; the last repeats.
 *
 *   a  answered            l  answered late, but in time    x  answered after every deadline
 *   d  answered twice      e  an error status               b  BUSY
 *   r  redirected          s  cut short                     w  another attribute
 *   f  the send fails      n  nothing ever comes back       T  a long SA table
 *   i  the kernel refuses  z  answered after 2.1 s, if the kernel still waits
 *   t  timed out by the kernel, and otherwise like an answer
 */
typedef struct {
	DiagTransport transport;
	const char *scripts[MOCK_MAX_REQUESTS]; /* NULL is "a" */
	int receive_error;			/* an errno value... */
	guint n_receive_errors;			/* ...for this many receives */

	gint64 now;
	guint n_sent, tries[MOCK_MAX_REQUESTS];
	guint n_pending, most_pending; /* replies on their way */
	guint node_pending[MOCK_MAX_NODES], most_node_pending;
	DiagPacket last_sent;
	DiagChannel last_channel;
	gboolean closed;

	GRand *rand;
	GHashTable *tids;
	GList *events;
} Mock;

/* Replies take a time drawn from the seed, so they overtake one another. */
void mock_init(Mock *mock, guint seed);
