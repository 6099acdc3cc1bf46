/* What the snapshot's reader and writer share. ibdiagkit-files(5) gives the format. */
#pragma once

#include <libdiag/fabric/private.h>
#include <libdiag/base/json.h>

#pragma GCC visibility push(hidden)

#define DIAG_SNAPSHOT_FORMAT "ibdiagkit-snapshot"

enum {
	DIAG_SNAPSHOT_VERSION = 1
};

/* snapshot-values.c: the parts of a node's line, in both directions. */

void diag_snapshot_add_records(json_object *object, const DiagRecord *list);

/* NULL if the attribute is not there. A damaged one also sets `bad`. */
DiagRecord *diag_snapshot_record(json_object *object, DiagAttr attr, gboolean *bad);

void diag_snapshot_add_texts(json_object *object, const DiagNode *node);
void diag_snapshot_read_texts(json_object *object, DiagNode *node);

void diag_snapshot_add_rate(json_object *object, const char *key, DiagRate rate);
DiagRate diag_snapshot_rate(json_object *rate);

#pragma GCC visibility pop
