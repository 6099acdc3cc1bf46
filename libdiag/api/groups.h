/* What can be read of ports, beyond what a sweep reads. */
#pragma once

/* They combine with "|". A new group takes the next bit. */
typedef enum {
	DIAG_GROUP_COUNTERS = 1 << 0,
	DIAG_GROUP_FEC = 1 << 1,
	DIAG_GROUP_AGENT_MASKS = 1 << 2, /* those of the performance agent and of the SA */
	DIAG_GROUP_FIRMWARE = 1 << 3,
} DiagGroup;

/* What --deep adds. */
#define DIAG_GROUPS_DEEP (DIAG_GROUP_FIRMWARE)
