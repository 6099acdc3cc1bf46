/* What the readers of mlxlink's text and of its JSON share. */
#pragma once

#include <libdiag/import/import.h>
#include <libdiag/phy/module-units.h>
#include <libdiag/phy/signal.h>

/* What mlxlink has said of one port so far. Zeroed, it is empty. */
typedef struct {
	char device[64]; /* from the command or the heading before it */
	char host[64];	 /* from the prompt before that command */
	guint32 seen;	 /* a bit for each key */
	DiagRecord *records;
	DiagModule module;
	DiagRate rate;
	gboolean ethernet, from_mstlink;
	char firmware[32];
} DiagMlxlinkPort;

/* mlxlink-values.c */

/* Begins another port if the line before this one names a device. */
void diag_mlxlink_read_heading(DiagImport *import, DiagMlxlinkPort *port);

/* Takes a value, or passes over it. A key that comes again begins another port. FALSE if bad. */
gboolean diag_mlxlink_read_value(DiagImport *import, DiagMlxlinkPort *port, const char *key,
				 const char *value);

/* Adds the port to the model, unless it is empty, and empties it. */
void diag_mlxlink_finish(DiagImport *import, DiagMlxlinkPort *port);
