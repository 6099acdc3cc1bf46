/* Reading a live fabric into the model. */
#pragma once

#include <libdiag/fabric/private.h>
#include <libdiag/mad/engine.h>

/* reader.c: attributes, as their rows describe them. */

/* The request for an attribute of the port, or of its node. Its `done` stores the reply. */
DiagRequest diag_attr_request(DiagPort *port, DiagAttr attr);

/* Stores the reply to that request, or why there was none. TRUE if there is data. */
gboolean diag_attr_store(const DiagRequest *request, const DiagReply *reply);

/* Queues that request: an SMP by the port's route, and any other by its LID. */
void diag_attr_ask(DiagEngine *engine, DiagPort *port, DiagAttr attr);

/*
 * Reads afresh each attribute of the groups that the ports offer; without `by_lid`, only SMPs. The
 * counters and the registers are not among them: counters.c and registers.c read those. Fails only
 * if stopped.
 */
gboolean diag_read_groups(DiagEngine *engine, const GPtrArray *ports, guint groups, gboolean by_lid,
			  GError **error);

/* offers.c: whether the port is one to ask for the attribute. */
gboolean diag_attr_is_offered(const DiagPort *port, DiagAttr attr);

/* node-info.c */

/* NodeInfo from a reply, or NULL if it has none or says something impossible. */
DiagRecord *diag_node_info_new(const DiagReply *reply);

/* Adds the node that NodeInfo describes, and takes the record. Returns the port entered by. */
DiagPort *diag_fabric_add_from_info(DiagFabric *fabric, DiagRecord *info, const DiagRoute *route);

/* Notes that a known node was entered by NodeInfo's port, and returns that port. */
DiagPort *diag_node_enter(DiagNode *node, const DiagRecord *info, const DiagRoute *route);

/* sweep.c: the whole fabric. */

/*
 * Sweeps from the local port. With a LID or GUID as `until`, it stops once it has found that.
 * What cannot be read is noted in the result; it fails only if the local port gives no answer.
 */
DiagFabric *diag_sweep(DiagEngine *engine, const DiagSettings *settings, const DiagTarget *until,
		       GError **error);

/* single.c: single nodes and ports, each read to the end before the call returns. */

/* NodeInfo from the end of a route. Free with diag_record_free(). */
DiagRecord *diag_read_node_info(DiagEngine *engine, const DiagRoute *route, GError **error);

/* Reads the node at the end of a route, and returns the end port that answered. */
DiagPort *diag_read_node(DiagEngine *engine, DiagFabric *fabric, const DiagRoute *route,
			 GError **error);

/* Reads one attribute afresh. Fails unless there is data. */
gboolean diag_read_attr(DiagEngine *engine, DiagPort *port, DiagAttr attr, GError **error);

/* Reads the ports' states and rates afresh. Fails only if stopped. */
gboolean diag_read_ports(DiagEngine *engine, GPtrArray *ports, GError **error);

/* Find the far ends of ports that have just been read. The second also reads those ports. */
gboolean diag_find_peers(DiagEngine *engine, const GPtrArray *ports, GError **error);
gboolean diag_read_peers(DiagEngine *engine, GPtrArray *ports, GError **error);

/* counters.c: ports that have a PortCounters record which says why not are passed over. */

/* `clock_offset` turns the monotonic clock into the time that is noted. Fails only if stopped. */
gboolean diag_counters_read(DiagEngine *engine, const GPtrArray *ports, gint64 clock_offset,
			    GError **error);

/*
 * The error counters alone, in one request for most ports. A PortCountersExtended record of the
 * last such reading must have been left in place: it stays for as long as its twins agree with it.
 */
gboolean diag_counters_read_errors(DiagEngine *engine, const GPtrArray *ports, gint64 clock_offset,
				   GError **error);

/* PortCounters, and the wide twins only where an error or PortXmitWait has stopped at its maximum.
 */
gboolean diag_counters_read_narrow(DiagEngine *engine, const GPtrArray *ports, gint64 clock_offset,
				   GError **error);

/* PortCounters alone, in one request for each port. A port that fails keeps no record of that. */
void diag_counters_glance(DiagEngine *engine, const GPtrArray *ports);
gboolean diag_counters_zero(DiagEngine *engine, const GPtrArray *ports, GPtrArray *uncleared,
			    GError **error);

/* locate.c: from a LID or GUID to a route. */

/* The directed route that the forwarding tables give for a LID. */
gboolean diag_locate_lid(DiagEngine *engine, guint lid, DiagRoute *route, GError **error);

/* Asks the subnet administrator for a port GUID's LID; 0 if it gives none. */
guint diag_locate_guid(DiagEngine *engine, const DiagPort *local, guint sm_lid, guint64 guid);
