/* Who is in which partition. The arrays are new, and sorted by key. */
#pragma once

#include <libdiag/fabric/table.h>

#define DIAG_PKEY_FORMAT "0x%04x"

typedef struct {
	guint pkey; /* without bit 15 */
	gboolean full;
} DiagMembership;

/* The port's DiagMemberships, each key once. NULL unless all of its table is known. */
GArray *diag_port_pkeys(const DiagPort *port);

/*
 * The keys, as guint, by which two end ports can talk: both have the key, one as a full member, and
 * no switch port in front of them drops it. NULL if that is not known.
 */
GArray *diag_pkeys_shared(const DiagPort *a, const DiagPort *b);

/* The keys, as guint, that the port has and the switch port in front of it drops; or NULL. */
GArray *diag_pkeys_dropped(const DiagPort *port);

/* Such keys as "0x0001, 0x7fff". Free with g_free(). */
char *diag_pkeys_text(const GArray *pkeys);

/* DiagMemberships as "0x0001 full, 0x7fff limited", or "none". Free with g_free(). */
char *diag_memberships_text(const GArray *keys);

/* Why two ports that share no key do not. Free with g_free(). */
char *diag_pkeys_barrier_text(const DiagPort *a, const DiagPort *b);

typedef struct {
	guint pkey;
	GPtrArray *full, *limited; /* of end ports */
} DiagPartition;

/* The DiagPartitions of those end ports. */
GPtrArray *diag_partitions_of(const GPtrArray *ports);
