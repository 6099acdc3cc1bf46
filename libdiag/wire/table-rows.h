/* Every table that the model holds, one row each. A table is an attribute that comes in blocks. */
#pragma once

#include <libdiag/wire/attribute-table.h>

/* clang-format off */
/*
 * ID, name in snapshots and messages, attribute ID, bytes in a block, the most blocks, how far the
 * modifier shifts the block's number and the external port's, how many bytes a port has (a function
 * in collect/tables.c), the DiagGroups that it belongs to, DiagTraits.
 *
 * FORWARDING is on a switch's port 0, and has a byte for each LID: the port to leave by.
 * PKEYS has two bytes for each key.
 * LANES is on the port that packets leave by, and has a block for each port that they enter by.
 * LEVELS is on the port that sends, and has a block for each LID: the SL of its PathRecord.
 *
 * The last two are read only to judge a credit loop, and then only the blocks that are needed.
 */
#define DIAG_TABLES(X) \
	X(FORWARDING, "LinearForwardingTable", 0x0019, 64, 768,   0, 0,  forwarding_size, GROUP(ROUTES),     TRAIT(NONE)) \
	X(PKEYS,      "P_KeyTable",            0x0016, 64, 2048,  0, 16, pkeys_size,      GROUP(PARTITIONS), TRAIT(NONE)) \
	X(LANES,      "SLtoVLMappingTable",    0x0017, 8,  256,   8, 0,  on_demand,       GROUP(ROUTES),     TRAIT(MAY_FAIL)) \
	X(LEVELS,     "PathRecordSL",          0x0035, 1,  49152, 0, 0,  on_demand,       GROUP(ROUTES),     TRAIT(MAY_FAIL))
/* clang-format on */

#define DIAG_TABLE_ENUM(id, ...) DIAG_TABLE_##id,
typedef enum {
	DIAG_TABLES(DIAG_TABLE_ENUM) DIAG_N_TABLES
} DiagTableKind;
