/* This machine's adapters: sysfs, and the port that MADs leave by. */
#pragma once

#include <libdiag/fabric/private.h>
#include <libdiag/mad/transport.h>

/* sysfs.c */

#define DIAG_SYSFS_CLASS "/sys/class/infiniband"

/* Adds the adapters in a class/infiniband folder. FALSE, with errno, if it cannot be listed. */
gboolean diag_sysfs_read(DiagFabric *fabric, const char *folder);

/* The same for a copy of the tree, given by any folder from its root down to that one. */
gboolean diag_sysfs_read_copy(DiagFabric *fabric, const char *path, GError **error);

/* Reads a port's counters afresh, from its folder. */
void diag_sysfs_read_counters(DiagPort *port, const char *folder);

/* Reads "400 Gb/sec (4X NDR)". FALSE if it is no rate. */
gboolean diag_sysfs_parse_rate(const char *text, DiagRate *rate);

/* local-port.c */

/* The local ports that MADs leave by, as found in the model of the local adapters. */
typedef struct {
	const DiagPort *ports[DIAG_N_CHANNELS];
} DiagLocalPort;

/* Picks the best InfiniBand port that fits the settings, and pairs the halves of a split one. */
gboolean diag_local_port_choose(const DiagFabric *adapters, const DiagSettings *settings,
				DiagLocalPort *local, GError **error);

DiagTransport *diag_local_port_open(const DiagLocalPort *local, const DiagSettings *settings,
				    GError **error);
