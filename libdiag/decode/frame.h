/* Peels a captured frame down to the MAD on queue pair 1, if it has one. */
#pragma once

#include <libdiag/wire/private.h>

enum {
	DIAG_ADDRESS_SIZE = 48
};

typedef struct {
	const guint8 *at; /* what is still to be read */
	gsize left;
	gboolean ran_out; /* it ended while it still could have been a MAD */
	char source[DIAG_ADDRESS_SIZE], destination[DIAG_ADDRESS_SIZE];
} DiagFrame;

/* Returns whether `at` has come to a MAD. */
typedef gboolean (*DiagPeelFunc)(DiagFrame *frame);

/* NULL for a link type that is not known. */
DiagPeelFunc diag_frame_peeler(int link_type);
