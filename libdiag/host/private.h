/* This machine's adapters: sysfs, and the port that MADs leave by. */
#pragma once

#include <libdiag/fabric/private.h>
#include <libdiag/mad/transport.h>

/* sysfs-copy.c: the files of a class/infiniband folder, in memory. */

typedef struct DiagSysfsCopy DiagSysfsCopy;

enum {
	DIAG_SYSFS_VALUE_SIZE = 128
};

/* The folder's own path in the copy. */
#define DIAG_SYSFS_COPY "copy"

DiagSysfsCopy *diag_sysfs_copy_new(void);
void diag_sysfs_copy_free(DiagSysfsCopy *copy);
void diag_sysfs_copy_add(DiagSysfsCopy *copy, const char *device, const char *file,
			 const char *value);

/* Each is NULL if there is no such path. The copy owns the texts. */
const char *diag_sysfs_copy_value(const DiagSysfsCopy *copy, const char *path);
GPtrArray *diag_sysfs_copy_list(const DiagSysfsCopy *copy, const char *folder);

/* sysfs.c */

#define DIAG_SYSFS_CLASS "/sys/class/infiniband"

/* Adds the adapters in a class/infiniband folder. FALSE, with errno, if it cannot be listed. */
gboolean diag_sysfs_read(DiagFabric *fabric, const char *folder);

/* The same for a copy of the tree, given by any folder from its root down to that one. */
gboolean diag_sysfs_read_copy(DiagFabric *fabric, const char *path, GError **error);

/* The same for a copy in memory. */
void diag_sysfs_read_held(DiagFabric *fabric, const DiagSysfsCopy *copy);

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

/* nvswitch.c: among the nodes from `first` on, which came from that class/infiniband folder. */
void diag_sysfs_find_nvswitch_ports(DiagFabric *fabric, guint first, const char *folder);

/* pkeys.c */

/* Gives a port of this host its table of P_Keys, if sysfs has all of it. */
void diag_sysfs_read_pkeys(DiagPort *port);

/* Where the full default key is in that table; failing that, the limited one; failing that, 0. */
guint diag_sysfs_default_pkey_index(const DiagPort *port);
