/* The model as the tools see it, beyond what is installed. */
#pragma once

#include <libdiag/api/link.h>
#include <libdiag/wire/address.h>
#include <libdiag/wire/rate.h>

/* Whether a sweep saw nothing because the local port is down. */
gboolean diag_fabric_is_isolated(const DiagFabric *fabric);

/* Whether its sweep was interrupted or isolated, and so says little about the fabric. */
gboolean diag_fabric_is_cut_short(const DiagFabric *fabric);

/* Notes that the reading which follows a sweep was interrupted. */
void diag_fabric_note_interrupted(DiagFabric *fabric);

/* For hash tables whose keys point to GUIDs; they compare with g_int64_equal(). */
guint diag_guid_hash(gconstpointer guid);

/* Accepts NULL. */
void diag_fabric_free(DiagFabric *fabric);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagFabric, diag_fabric_free)

/* An attribute of the node as a whole. NULL if it was not asked for. */
const DiagRecord *diag_node_record(const DiagNode *node, DiagAttr attr);

/* An attribute exactly as the port gave it. NULL if it was not asked for. */
const DiagRecord *diag_port_record(const DiagPort *port, DiagAttr attr);

/*
 * A field of the port or of its node. Those that are valid only on end ports come from
 * diag_port_end_port(). The value is 0 where the field is unknown.
 */
gboolean diag_port_has(const DiagPort *port, DiagField field);
guint64 diag_port_get(const DiagPort *port, DiagField field);

/* FALSE for the fields of speeds that the port's capability masks say it lacks. */
gboolean diag_port_field_is_valid(const DiagPort *port, DiagField field);

/* The route that its node was read by: the port's own if it has one. NULL in a file. */
const DiagRoute *diag_port_route(const DiagPort *port);

/* Shell words that name exactly this port to the tools: "leaf-03 7". Free with g_free(). */
char *diag_port_operands(const DiagPort *port);

/* Whether diag_fabric_links() lists the port's link under this end. It must have a peer. */
gboolean diag_port_is_first_end(const DiagPort *port);

/* Whether it is a switch's port that drops the packets of partitions that it is not in. */
gboolean diag_port_enforces_partitions(const DiagPort *port);

/* Another port that is up and answers to the end port's LID, or NULL. Its own planes are none. */
const DiagPort *diag_port_lid_rival(const DiagPort *end);
