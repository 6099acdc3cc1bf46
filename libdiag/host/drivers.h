/* What only this machine's drivers know of an adapter. */
#pragma once

#include <libdiag/api/masks.h>

/* netlink.c: the kernel's word for the device's protocol, such as "ib" or "opa"; or NULL. */
char *diag_device_protocol(const char *device);

/* netlink.c: finds Omni-Path among this host's adapters, whatever they have been named. */
void diag_find_omni_path_ports(DiagFabric *adapters);

/*
 * verbs.c: appends the adapter's masks, and returns why some are missing; or NULL. It is not in
 * libcore, so that only a tool that calls it loads libibverbs.
 */
char *diag_verbs_add_masks(const DiagNode *node, GArray *masks);
