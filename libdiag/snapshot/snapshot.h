/* What the snapshot's reader and writer share. ibdiagkit-files(5) gives the format. */
#pragma once

#include <stdio.h>

#include <libdiag/base/json.h>
#include <libdiag/fabric/private.h>

#define DIAG_SNAPSHOT_FORMAT "ibdiagkit-snapshot"

/* Version 2 adds the lines of tables. A snapshot without them is written as version 1. */
enum {
	DIAG_SNAPSHOT_VERSION = 2
};

/* write.c. The reader is import/snapshot.c, since a snapshot may be one of several files. */
void diag_write_snapshot(const DiagFabric *fabric, FILE *file);

/* values.c: the parts of a node's line, in both directions. */

void diag_snapshot_add_records(json_object *object, const DiagRecord *list, const char *foreign);

/*
 * Stores the attributes of the node or, if it is not NULL, of its port. Those of a later version
 * are kept as they are, to be saved again. FALSE if one is damaged.
 */
gboolean diag_snapshot_read_records(json_object *object, DiagNode *node, DiagPort *port);

void diag_snapshot_add_texts(json_object *object, const DiagNode *node);
void diag_snapshot_read_texts(json_object *object, DiagNode *node);

/* Only the counters that rose are written. */
void diag_snapshot_add_rises(json_object *object, const DiagPort *port);
void diag_snapshot_read_rises(json_object *object, DiagPort *port);

void diag_snapshot_add_rate(json_object *object, const char *key, DiagRate rate);
DiagRate diag_snapshot_rate(json_object *rate);

/* tables.c */

/* Returns how many lines it wrote. */
guint diag_snapshot_write_tables(const DiagFabric *fabric, DiagTableKind kind, FILE *file);

/* `nodes` has the nodes by their number in the file. FALSE if the line is damaged. */
gboolean diag_snapshot_read_tables(json_object *line, DiagTableKind kind, GHashTable *nodes);

/* prune.c: a node's line without what was read for those DiagGroups. Free with g_free(). */
char *diag_snapshot_prune(const char *line, guint groups);
