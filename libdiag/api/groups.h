/* What can be read of ports, beyond what a sweep reads. */
#pragma once

/* They combine with "|". A new group takes the next bit. */
typedef enum {
	DIAG_GROUP_COUNTERS = 1 << 0,
	DIAG_GROUP_FEC = 1 << 1,
	DIAG_GROUP_AGENT_MASKS = 1 << 2, /* those of the performance agent and of the SA */
	DIAG_GROUP_FIRMWARE = 1 << 3,
	DIAG_GROUP_SIGNAL = 1 << 4,    /* bit errors and link downs */
	DIAG_GROUP_MODULE = 1 << 5,    /* the cable or transceiver */
	DIAG_GROUP_HISTOGRAM = 1 << 6, /* of FEC's corrections */
	DIAG_GROUP_DIAGNOSIS = 1 << 7, /* the firmware's advice, and why the link went down */
	DIAG_GROUP_ROUTES = 1 << 8,    /* forwarding tables; after a sweep, those of all switches */
	DIAG_GROUP_PARTITIONS = 1 << 9,
	DIAG_GROUP_TEMPERATURE = 1 << 10, /* of the node's chip */
	DIAG_GROUP_ERRORS = 1 << 12, /* of the counters, only errors: it takes fewer requests */
} DiagGroup;

/* Those that are read from NVIDIA's registers. */
#define DIAG_GROUPS_REGISTERS                                                                      \
	(DIAG_GROUP_SIGNAL | DIAG_GROUP_MODULE | DIAG_GROUP_HISTOGRAM | DIAG_GROUP_DIAGNOSIS |     \
	 DIAG_GROUP_TEMPERATURE)

/* What --deep adds. */
#define DIAG_GROUPS_DEEP                                                                           \
	(DIAG_GROUP_FIRMWARE | DIAG_GROUP_ROUTES | DIAG_GROUP_PARTITIONS | DIAG_GROUPS_REGISTERS)

/* With forwarding tables, these make up most of a deep snapshot. */
#define DIAG_GROUPS_BULKY (DIAG_GROUP_COUNTERS | DIAG_GROUP_ERRORS | DIAG_GROUPS_REGISTERS)
