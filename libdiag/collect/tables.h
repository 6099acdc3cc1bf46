/* Reading tables into the model, each as its row in wire/table-rows.h says. */
#pragma once

#include <libdiag/collect/collect.h>

/*
 * Reads afresh each table of the groups that the ports, or their end ports, have. With `in_use`, it
 * leaves out those that have no bearing on hosts' traffic. Fails only if stopped.
 */
gboolean diag_read_tables(DiagEngine *engine, const GPtrArray *ports, guint groups, gboolean in_use,
			  GError **error);

/* Queues the request for one block. The table grows to hold it. */
void diag_table_ask(DiagEngine *engine, DiagPort *port, DiagTableKind kind, guint block);

/*
 * Queues a question to the subnet administrator at `sm_lid` for the SL from the port to a LID, or
 * with 0 to every LID. An answer to the latter may leave LIDs out.
 */
void diag_levels_ask(DiagEngine *engine, guint sm_lid, DiagPort *port, guint lid);
