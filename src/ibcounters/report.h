/* One reading of the counters, for people, for scripts and for monitoring. */
#pragma once

#include <stdio.h>

#include <src/common/output.h>

typedef struct {
	const DiagSelection *selection; /* NULL after a failure */
	const DiagReading *earlier;	/* NULL for totals alone */
	gboolean all;			/* text shows every row, not just the worst */
} Counted;

void report_print(Output *out, const Counted *counted);

/* Takes a Counted. */
void report_write_prometheus(FILE *file, gconstpointer counted);
