/* Every attribute that the model holds, one row each. field.h makes an enum of them. */
#pragma once

/* Whose attribute it is. */
typedef enum {
	DIAG_HOME_NODE,
	DIAG_HOME_END, /* an adapter's port, or a switch's port 0 */
	DIAG_HOME_PORT,
} DiagHome;

typedef enum {
	DIAG_TRAIT_NONE = 0,
	DIAG_TRAIT_OPTIONAL = 1 << 0, /* an error status means "unsupported" rather than a fault */
	DIAG_TRAIT_BY_PORT = 1 << 1,  /* the port's number is added to the modifier */
	DIAG_TRAIT_MAY_FAIL = 1 << 2, /* a failure to read it leaves nothing incomplete */
	DIAG_TRAIT_GUESSED = 1 << 3,  /* nothing says for certain who has it, so wait less for it */
	DIAG_TRAIT_SLOW = 1 << 4,     /* a program answers it, and may be busy for seconds */
} DiagTrait;

/* clang-format off */
/*
 * ID, name in snapshots and in ibinfo -v, service, attribute ID, modifier, bytes, home, who offers
 * it (a function in collect/offers.c), the DiagGroups that read it, DiagTraits.
 *
 * An attribute with no group is the sweep's own. A failure of SMInfo is a fact about that manager,
 * and one of PMClassPortInfo shows in the counters. A register has its own ID in place of the
 * attribute's, and its page or group in place of the modifier; only its first 220 bytes can be had.
 */
#define DIAG_ATTRS(X) \
	X(NODE_DESC,     "NodeDescription",         SMP,   0x0010, 0, 64,  NODE, everyone,       0,                  TRAIT(NONE)) \
	X(NODE_INFO,     "NodeInfo",                SMP,   0x0011, 0, 40,  NODE, everyone,       0,                  TRAIT(NONE)) \
	X(SWITCH_INFO,   "SwitchInfo",              SMP,   0x0012, 0, 20,  NODE, switches,       0,                  TRAIT(NONE)) \
	X(PORT_INFO,     "PortInfo",                SMP,   0x0015, 0, 64,  PORT, everyone,       0,                  TRAIT(BY_PORT)) \
	X(PORT_EXT,      "PortInfoExtended",        SMP,   0x0033, 0, 24,  PORT, extended_ports, GROUP(FEC),         TRAIT(BY_PORT) | TRAIT(OPTIONAL)) \
	X(VENDOR_PORT,   "MlnxExtendedPortInfo",    SMP,   0xff90, 0, 64,  PORT, fdr10_products, 0,                  TRAIT(BY_PORT) | TRAIT(OPTIONAL)) \
	X(SM_INFO,       "SMInfo",                  SMP,   0x0020, 0, 21,  END,  managers,       0,                  TRAIT(OPTIONAL) | TRAIT(MAY_FAIL) | TRAIT(SLOW)) \
	X(SA_CLASS,      "SAClassPortInfo",         SA,    0x0001, 0, 8,   END,  master_manager, GROUP(AGENT_MASKS), TRAIT(OPTIONAL) | TRAIT(MAY_FAIL) | TRAIT(GUESSED)) \
	X(PM_CLASS,      "PMClassPortInfo",         PM,    0x0001, 0, 8,   END,  lid_owners,     GROUP(AGENT_MASKS), TRAIT(MAY_FAIL)) \
	X(COUNTERS,      "PortCounters",            PM,    0x0012, 0, 44,  PORT, lid_owners,     GROUP(COUNTERS),    TRAIT(NONE)) \
	X(WIDE_COUNTERS, "PortCountersExtended",    PM,    0x001d, 0, 184, PORT, lid_owners,     GROUP(COUNTERS),    TRAIT(OPTIONAL)) \
	X(VENDOR_MASKS,  "GeneralInfoCapabilities", SMP,   0xff17, 4, 16,  NODE, nvidia,         GROUP(FIRMWARE) | GROUP(ROUTES) | DIAG_GROUPS_REGISTERS, TRAIT(OPTIONAL) | TRAIT(MAY_FAIL) | TRAIT(GUESSED)) \
	X(HARDWARE,      "GeneralInfoHardware",     SMP,   0xff17, 0, 32,  NODE, general_info,   GROUP(FIRMWARE),    TRAIT(OPTIONAL)) \
	X(FIRMWARE,      "GeneralInfoFirmware",     SMP,   0xff17, 1, 64,  NODE, general_info,   GROUP(FIRMWARE),    TRAIT(OPTIONAL)) \
	X(ADAPTIVE,      "ARInfo",                  SMP,   0xff20, 0, 28,  NODE, adaptive_switches, GROUP(ROUTES),   TRAIT(OPTIONAL) | TRAIT(MAY_FAIL) | TRAIT(GUESSED)) \
	X(PRIVATE_TABLES, "PrivateLFTInfo",         SMP,   0xff10, 0, 4,   NODE, private_table_switches, GROUP(ROUTES), TRAIT(OPTIONAL) | TRAIT(MAY_FAIL) | TRAIT(GUESSED)) \
	X(VENDOR_INFO,   "GeneralInfo",             VENDOR,   0x0017, 0,    144, NODE, vendor_class, DIAG_GROUPS_REGISTERS, TRAIT(OPTIONAL)) \
	X(CHIP_HEAT,     "MTMP",                    REGISTER, 0x900a, 0,    20,  NODE, registers,    GROUP(TEMPERATURE),    TRAIT(OPTIONAL)) \
	X(BIT_ERRORS,    "PPCNTStatistics",         REGISTER, 0x5008, 0x16, 140, PORT, cable_ends,   GROUP(SIGNAL),         TRAIT(NONE)) \
	X(LINK_EVENTS,   "PPCNTPhysical",           REGISTER, 0x5008, 0x12, 208, PORT, cable_ends,   GROUP(SIGNAL),         TRAIT(NONE)) \
	X(MODULE,        "PDDRModule",              REGISTER, 0x5031, 3,    192, PORT, cable_ends,   GROUP(MODULE),         TRAIT(NONE)) \
	X(HISTOGRAM,     "PPCNTHistogram",          REGISTER, 0x5008, 0x23, 136, PORT, cable_ends,   GROUP(HISTOGRAM),      TRAIT(OPTIONAL)) \
	X(HISTOGRAM_BINS, "PPHCR",                  REGISTER, 0x503e, 0,    80,  PORT, cable_ends,   GROUP(HISTOGRAM),      TRAIT(OPTIONAL)) \
	X(ADVICE,        "PDDRTroubleshooting",     REGISTER, 0x5031, 1,    220, PORT, cable_ends,   GROUP(DIAGNOSIS),      TRAIT(OPTIONAL)) \
	X(LAST_DOWN,     "PDDRLinkDown",            REGISTER, 0x5031, 6,    20,  PORT, cable_ends,   GROUP(DIAGNOSIS),      TRAIT(OPTIONAL)) \
	X(VERBS,         "Verbs",                   VERBS, 0,      0, 12,  PORT, nobody,         0,                  TRAIT(OPTIONAL)) \
	X(PCIE,          "PCIe",                    VERBS, 0,      0, 12,  NODE, nobody,         0,                  TRAIT(OPTIONAL))
/* clang-format on */
