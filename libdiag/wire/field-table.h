/* Every field that libdiag decodes, one row each. field.h makes an enum of them. */
#pragma once

#include <libdiag/wire/register-fields.h>

/* clang-format off */

/*
 * ID, attribute, first bit (0 is the top bit of byte 0), bits, format, where it is valid,
 * name in the specification, label in infiniband-diags.
 *
 * The rows of an attribute stay together, and number at most 64.
 */
#define DIAG_FIELDS(X) \
	X(BASE_VERSION,         NODE_INFO,   0,   8,  DECIMAL,    ANY, "BaseVersion",     "BaseVers") \
	X(CLASS_VERSION,        NODE_INFO,   8,   8,  DECIMAL,    ANY, "ClassVersion",    "ClassVers") \
	X(NODE_TYPE,            NODE_INFO,   16,  8,  NODE_TYPE,  ANY, "NodeType",        "NodeType") \
	X(NUM_PORTS,            NODE_INFO,   24,  8,  DECIMAL,    ANY, "NumPorts",        "NumPorts") \
	X(SYSTEM_GUID,          NODE_INFO,   32,  64, HEX,        ANY, "SystemImageGUID", "SystemGuid") \
	X(NODE_GUID,            NODE_INFO,   96,  64, HEX,        ANY, "NodeGUID",        "Guid") \
	X(PORT_GUID,            NODE_INFO,   160, 64, HEX,        ANY, "PortGUID",        "PortGuid") \
	X(PARTITION_CAP,        NODE_INFO,   224, 16, DECIMAL,    ANY, "PartitionCap",    "PartCap") \
	X(DEVICE_ID,            NODE_INFO,   240, 16, HEX,        ANY, "DeviceID",        "DevId") \
	X(REVISION,             NODE_INFO,   256, 32, HEX,        ANY, "Revision",        "Revision") \
	X(ENTRY_PORT,           NODE_INFO,   288, 8,  DECIMAL,    ANY, "LocalPortNum",    "LocalPort") \
	X(VENDOR_ID,            NODE_INFO,   296, 24, HEX,        ANY, "VendorID",        "VendorId") \
	\
	X(LINEAR_FDB_CAP,       SWITCH_INFO, 0,   16, DECIMAL,    ANY, "LinearFDBCap",                      "LinearFdbCap") \
	X(RANDOM_FDB_CAP,       SWITCH_INFO, 16,  16, DECIMAL,    ANY, "RandomFDBCap",                      "RandomFdbCap") \
	X(MCAST_FDB_CAP,        SWITCH_INFO, 32,  16, DECIMAL,    ANY, "MulticastFDBCap",                   "McastFdbCap") \
	X(LINEAR_FDB_TOP,       SWITCH_INFO, 48,  16, DECIMAL,    ANY, "LinearFDBTop",                      "LinearFdbTop") \
	X(DEFAULT_PORT,         SWITCH_INFO, 64,  8,  DECIMAL,    ANY, "DefaultPort",                       "DefPort") \
	X(MCAST_PRIMARY_PORT,   SWITCH_INFO, 72,  8,  DECIMAL,    ANY, "DefaultMulticastPrimaryPort",       "DefMcastPrimPort") \
	X(MCAST_OTHER_PORT,     SWITCH_INFO, 80,  8,  DECIMAL,    ANY, "DefaultMulticastNotPrimaryPort",    "DefMcastNotPrimPort") \
	X(LIFE_TIME,            SWITCH_INFO, 88,  5,  DECIMAL,    ANY, "LifeTimeValue",                     "LifeTime") \
	X(PORT_STATE_CHANGE,    SWITCH_INFO, 93,  1,  DECIMAL,    ANY, "PortStateChange",                   "StateChange") \
	X(OPTIMIZED_SL_TO_VL,   SWITCH_INFO, 94,  2,  DECIMAL,    ANY, "OptimizedSLtoVLMappingProgramming", "OptSLtoVLMapping") \
	X(LIDS_PER_PORT,        SWITCH_INFO, 96,  16, DECIMAL,    ANY, "LIDsPerPort",                       "LidsPerPort") \
	X(PARTITION_ENF_CAP,    SWITCH_INFO, 112, 16, DECIMAL,    ANY, "PartitionEnforcementCap",           "PartEnforceCap") \
	X(INBOUND_ENF_CAP,      SWITCH_INFO, 128, 1,  DECIMAL,    ANY, "InboundEnforcementCap",             "InboundPartEnf") \
	X(OUTBOUND_ENF_CAP,     SWITCH_INFO, 129, 1,  DECIMAL,    ANY, "OutboundEnforcementCap",            "OutboundPartEnf") \
	X(FILTER_RAW_IN_CAP,    SWITCH_INFO, 130, 1,  DECIMAL,    ANY, "FilterRawInboundCap",               "FilterRawInbound") \
	X(FILTER_RAW_OUT_CAP,   SWITCH_INFO, 131, 1,  DECIMAL,    ANY, "FilterRawOutboundCap",              "FilterRawOutbound") \
	X(ENHANCED_PORT0,       SWITCH_INFO, 132, 1,  DECIMAL,    ANY, "EnhancedPort0",                     "EnhancedPort0") \
	X(MCAST_FDB_TOP,        SWITCH_INFO, 144, 16, HEX,        ANY, "MulticastFDBTop",                   "MulticastFDBTop") \
	\
	X(M_KEY,                PORT_INFO,   0,   64, KEY,        END, "M_Key",                               "Mkey") \
	X(GID_PREFIX,           PORT_INFO,   64,  64, HEX,        END, "GidPrefix",                           "GidPrefix") \
	X(LID,                  PORT_INFO,   128, 16, DECIMAL,    END, "LID",                                 "Lid") \
	X(SM_LID,               PORT_INFO,   144, 16, DECIMAL,    END, "MasterSMLID",                         "SMLid") \
	X(CAP_MASK,             PORT_INFO,   160, 32, HEX,        END, "CapabilityMask",                      "CapMask") \
	X(DIAG_CODE,            PORT_INFO,   192, 16, HEX,        ANY, "DiagCode",                            "DiagCode") \
	X(M_KEY_LEASE,          PORT_INFO,   208, 16, DECIMAL,    END, "M_KeyLeasePeriod",                    "MkeyLeasePeriod") \
	X(LOCAL_PORT,           PORT_INFO,   224, 8,  DECIMAL,    ANY, "LocalPortNum",                        "LocalPort") \
	X(WIDTH_ENABLED,        PORT_INFO,   232, 8,  WIDTHS,     ANY, "LinkWidthEnabled",                    "LinkWidthEnabled") \
	X(WIDTH_SUPPORTED,      PORT_INFO,   240, 8,  WIDTHS,     ANY, "LinkWidthSupported",                  "LinkWidthSupported") \
	X(WIDTH_ACTIVE,         PORT_INFO,   248, 8,  WIDTHS,     ANY, "LinkWidthActive",                     "LinkWidthActive") \
	X(SPEED_SUPPORTED,      PORT_INFO,   256, 4,  SPEEDS,     ANY, "LinkSpeedSupported",                  "LinkSpeedSupported") \
	X(STATE,                PORT_INFO,   260, 4,  STATE,      ANY, "PortState",                           "LinkState") \
	X(PHYS_STATE,           PORT_INFO,   264, 4,  PHYS_STATE, ANY, "PortPhysicalState",                   "PhysLinkState") \
	X(LINK_DOWN_DEFAULT,    PORT_INFO,   268, 4,  PHYS_STATE, ANY, "LinkDownDefaultState",                "LinkDownDefState") \
	X(M_KEY_PROTECT,        PORT_INFO,   272, 2,  DECIMAL,    END, "M_KeyProtectBits",                    "ProtectBits") \
	X(LMC,                  PORT_INFO,   277, 3,  DECIMAL,    END, "LMC",                                 "LMC") \
	X(SPEED_ACTIVE,         PORT_INFO,   280, 4,  SPEEDS,     ANY, "LinkSpeedActive",                     "LinkSpeedActive") \
	X(SPEED_ENABLED,        PORT_INFO,   284, 4,  SPEEDS,     ANY, "LinkSpeedEnabled",                    "LinkSpeedEnabled") \
	X(NEIGHBOR_MTU,         PORT_INFO,   288, 4,  MTU,        ANY, "NeighborMTU",                         "NeighborMTU") \
	X(SM_SL,                PORT_INFO,   292, 4,  DECIMAL,    END, "MasterSMSL",                          "SMSL") \
	X(VL_CAP,               PORT_INFO,   296, 4,  VLS,        ANY, "VLCap",                               "VLCap") \
	X(INIT_TYPE,            PORT_INFO,   300, 4,  HEX,        ANY, "InitType",                            "InitType") \
	X(VL_HIGH_LIMIT,        PORT_INFO,   304, 8,  DECIMAL,    ANY, "VLHighLimit",                         "VLHighLimit") \
	X(VL_ARB_HIGH_CAP,      PORT_INFO,   312, 8,  DECIMAL,    ANY, "VLArbitrationHighCap",                "VLArbHighCap") \
	X(VL_ARB_LOW_CAP,       PORT_INFO,   320, 8,  DECIMAL,    ANY, "VLArbitrationLowCap",                 "VLArbLowCap") \
	X(INIT_TYPE_REPLY,      PORT_INFO,   328, 4,  HEX,        ANY, "InitTypeReply",                       "InitReply") \
	X(MTU_CAP,              PORT_INFO,   332, 4,  MTU,        ANY, "MTUCap",                              "MtuCap") \
	X(VL_STALL_COUNT,       PORT_INFO,   336, 3,  DECIMAL,    ANY, "VLStallCount",                        "VLStallCount") \
	X(HOQ_LIFE,             PORT_INFO,   339, 5,  DECIMAL,    ANY, "HOQLife",                             "HoqLife") \
	X(OPERATIONAL_VLS,      PORT_INFO,   344, 4,  VLS,        ANY, "OperationalVLs",                      "OperVLs") \
	X(PARTITION_ENF_IN,     PORT_INFO,   348, 1,  DECIMAL,    ANY, "PartitionEnforcementInbound",         "PartEnforceInb") \
	X(PARTITION_ENF_OUT,    PORT_INFO,   349, 1,  DECIMAL,    ANY, "PartitionEnforcementOutbound",        "PartEnforceOutb") \
	X(FILTER_RAW_IN,        PORT_INFO,   350, 1,  DECIMAL,    ANY, "FilterRawInbound",                    "FilterRawInb") \
	X(FILTER_RAW_OUT,       PORT_INFO,   351, 1,  DECIMAL,    ANY, "FilterRawOutbound",                   "FilterRawOutb") \
	X(M_KEY_VIOLATIONS,     PORT_INFO,   352, 16, DECIMAL,    ANY, "M_KeyViolations",                     "MkeyViolations") \
	X(P_KEY_VIOLATIONS,     PORT_INFO,   368, 16, DECIMAL,    ANY, "P_KeyViolations",                     "PkeyViolations") \
	X(Q_KEY_VIOLATIONS,     PORT_INFO,   384, 16, DECIMAL,    ANY, "Q_KeyViolations",                     "QkeyViolations") \
	X(GUID_CAP,             PORT_INFO,   400, 8,  DECIMAL,    END, "GUIDCap",                             "GuidCap") \
	X(CLIENT_REREGISTER,    PORT_INFO,   408, 1,  DECIMAL,    END, "ClientReregister",                    "ClientReregister") \
	X(MCAST_TRAP_SUPPRESS,  PORT_INFO,   409, 2,  DECIMAL,    ANY, "MulticastPKeyTrapSuppressionEnabled", "McastPkeyTrapSuppressionEnabled") \
	X(SUBNET_TIMEOUT,       PORT_INFO,   411, 5,  DECIMAL,    END, "SubnetTimeOut",                       "SubnetTimeout") \
	X(RESP_TIME,            PORT_INFO,   419, 5,  DECIMAL,    ANY, "RespTimeValue",                       "RespTimeVal") \
	X(LOCAL_PHY_ERRORS,     PORT_INFO,   424, 4,  DECIMAL,    ANY, "LocalPhyErrors",                      "LocalPhysErr") \
	X(OVERRUN_ERRORS,       PORT_INFO,   428, 4,  DECIMAL,    ANY, "OverrunErrors",                       "OverrunErr") \
	X(MAX_CREDIT_HINT,      PORT_INFO,   432, 16, DECIMAL,    ANY, "MaxCreditHint",                       "MaxCreditHint") \
	X(SPEED_EXT2_ACTIVE,    PORT_INFO,   449, 2,  SPEEDS,     ANY, "LinkSpeedExtActive2",                 "LinkSpeedExtActive2") \
	X(SPEED_EXT2_SUPPORTED, PORT_INFO,   451, 2,  SPEEDS,     ANY, "LinkSpeedExtSupported2",              "LinkSpeedExtSupported2") \
	X(SPEED_EXT2_ENABLED,   PORT_INFO,   453, 3,  SPEEDS,     ANY, "LinkSpeedExtEnabled2",                "LinkSpeedExtEnabled2") \
	X(ROUND_TRIP_LATENCY,   PORT_INFO,   456, 24, DECIMAL,    ANY, "LinkRoundTripLatency",                "RoundTrip") \
	X(CAP_MASK2,            PORT_INFO,   480, 16, HEX,        END, "CapabilityMask2",                     "CapabilityMask2") \
	X(SPEED_EXT_ACTIVE,     PORT_INFO,   496, 4,  SPEEDS,     ANY, "LinkSpeedExtActive",                  "LinkSpeedExtActive") \
	X(SPEED_EXT_SUPPORTED,  PORT_INFO,   500, 4,  SPEEDS,     ANY, "LinkSpeedExtSupported",               "LinkSpeedExtSupported") \
	X(SPEED_EXT_ENABLED,    PORT_INFO,   507, 5,  SPEEDS,     ANY, "LinkSpeedExtEnabled",                 "LinkSpeedExtEnabled") \
	\
	X(EXT_CAP_MASK,         PORT_EXT,    0,   32, HEX,        ANY, "CapabilityMask",      "CapMask") \
	X(FEC_ACTIVE,           PORT_EXT,    32,  16, FEC,        ANY, "FECModeActive",       "FECModeActive") \
	X(FDR_FEC_SUPPORTED,    PORT_EXT,    48,  16, HEX,        ANY, "FDRFECModeSupported", "FDRFECModeSupported") \
	X(FDR_FEC_ENABLED,      PORT_EXT,    64,  16, HEX,        ANY, "FDRFECModeEnabled",   "FDRFECModeEnabled") \
	X(EDR_FEC_SUPPORTED,    PORT_EXT,    80,  16, HEX,        ANY, "EDRFECModeSupported", "EDRFECModeSupported") \
	X(EDR_FEC_ENABLED,      PORT_EXT,    96,  16, HEX,        ANY, "EDRFECModeEnabled",   "EDRFECModeEnabled") \
	X(HDR_FEC_SUPPORTED,    PORT_EXT,    112, 16, HEX,        ANY, "HDRFECModeSupported", "HDRFECModeSupported") \
	X(HDR_FEC_ENABLED,      PORT_EXT,    128, 16, HEX,        ANY, "HDRFECModeEnabled",   "HDRFECModeEnabled") \
	X(NDR_FEC_SUPPORTED,    PORT_EXT,    144, 16, HEX,        ANY, "NDRFECModeSupported", "NDRFECModeSupported") \
	X(NDR_FEC_ENABLED,      PORT_EXT,    160, 16, HEX,        ANY, "NDRFECModeEnabled",   "NDRFECModeEnabled") \
	\
	X(VENDOR_STATE_CHANGE,  VENDOR_PORT, 24,  8,  HEX,        ANY, "StateChangeEnable",  "StateChangeEnable") \
	X(VENDOR_SUPPORTED,     VENDOR_PORT, 56,  8,  SPEEDS,     ANY, "LinkSpeedSupported", "LinkSpeedSupported") \
	X(VENDOR_ENABLED,       VENDOR_PORT, 88,  8,  SPEEDS,     ANY, "LinkSpeedEnabled",   "LinkSpeedEnabled") \
	X(VENDOR_ACTIVE,        VENDOR_PORT, 120, 8,  SPEEDS,     ANY, "LinkSpeedActive",    "LinkSpeedActive") \
	\
	X(SM_GUID,              SM_INFO,     0,   64, HEX,        ANY, "GUID",     "SmInfoGuid") \
	X(SM_KEY,               SM_INFO,     64,  64, KEY,        ANY, "SM_Key",   "SmInfoKey") \
	X(SM_ACTIVITY,          SM_INFO,     128, 32, DECIMAL,    ANY, "ActCount", "SmActivity") \
	X(SM_PRIORITY,          SM_INFO,     160, 4,  DECIMAL,    ANY, "Priority", "SmPriority") \
	X(SM_STATE,             SM_INFO,     164, 4,  SM_STATE,   ANY, "SMState",  "SmState") \
	\
	X(SA_CAP_MASK,          SA_CLASS,    16,  16, HEX,        END, "CapabilityMask",  "CapabilityMask") \
	X(SA_CAP_MASK2,         SA_CLASS,    32,  27, HEX,        END, "CapabilityMask2", "CapabilityMask2") \
	\
	X(PM_CAP_MASK,          PM_CLASS,    16,  16, HEX,        END, "CapabilityMask",  "CapabilityMask") \
	X(PM_CAP_MASK2,         PM_CLASS,    32,  27, HEX,        END, "CapabilityMask2", "CapabilityMask2") \
	\
	X(SYMBOL_ERRORS,        COUNTERS,    32,  16, DECIMAL,    ANY, "SymbolErrorCounter",           "SymbolErrorCounter") \
	X(LINK_RECOVERIES,      COUNTERS,    48,  8,  DECIMAL,    ANY, "LinkErrorRecoveryCounter",     "LinkErrorRecoveryCounter") \
	X(LINK_DOWNS,           COUNTERS,    56,  8,  DECIMAL,    ANY, "LinkDownedCounter",            "LinkDownedCounter") \
	X(RCV_ERRORS,           COUNTERS,    64,  16, DECIMAL,    ANY, "PortRcvErrors",                "PortRcvErrors") \
	X(REMOTE_ERRORS,        COUNTERS,    80,  16, DECIMAL,    ANY, "PortRcvRemotePhysicalErrors",  "PortRcvRemotePhysicalErrors") \
	X(RELAY_ERRORS,         COUNTERS,    96,  16, DECIMAL,    ANY, "PortRcvSwitchRelayErrors",     "PortRcvSwitchRelayErrors") \
	X(XMIT_DISCARDS,        COUNTERS,    112, 16, DECIMAL,    ANY, "PortXmitDiscards",             "PortXmitDiscards") \
	X(XMIT_CONSTRAINT,      COUNTERS,    128, 8,  DECIMAL,    ANY, "PortXmitConstraintErrors",     "PortXmitConstraintErrors") \
	X(RCV_CONSTRAINT,       COUNTERS,    136, 8,  DECIMAL,    ANY, "PortRcvConstraintErrors",      "PortRcvConstraintErrors") \
	X(INTEGRITY_ERRORS,     COUNTERS,    152, 4,  DECIMAL,    ANY, "LocalLinkIntegrityErrors",     "LocalLinkIntegrityErrors") \
	X(BUFFER_OVERRUNS,      COUNTERS,    156, 4,  DECIMAL,    ANY, "ExcessiveBufferOverrunErrors", "ExcessiveBufferOverrunErrors") \
	X(QP1_DROPPED,          COUNTERS,    160, 16, DECIMAL,    ANY, "QP1Dropped",                   "QP1Dropped") \
	X(VL15_DROPPED,         COUNTERS,    176, 16, DECIMAL,    ANY, "VL15Dropped",                  "VL15Dropped") \
	X(XMIT_DATA,            COUNTERS,    192, 32, DECIMAL,    ANY, "PortXmitData",                 "PortXmitData") \
	X(RCV_DATA,             COUNTERS,    224, 32, DECIMAL,    ANY, "PortRcvData",                  "PortRcvData") \
	X(XMIT_PACKETS,         COUNTERS,    256, 32, DECIMAL,    ANY, "PortXmitPkts",                 "PortXmitPkts") \
	X(RCV_PACKETS,          COUNTERS,    288, 32, DECIMAL,    ANY, "PortRcvPkts",                  "PortRcvPkts") \
	X(XMIT_WAIT,            COUNTERS,    320, 32, DECIMAL,    ANY, "PortXmitWait",                 "PortXmitWait") \
	\
	X(WIDE_XMIT_DATA,        WIDE_COUNTERS, 64,   64, DECIMAL, ANY, "PortXmitData",                 "PortXmitData") \
	X(WIDE_RCV_DATA,         WIDE_COUNTERS, 128,  64, DECIMAL, ANY, "PortRcvData",                  "PortRcvData") \
	X(WIDE_XMIT_PACKETS,     WIDE_COUNTERS, 192,  64, DECIMAL, ANY, "PortXmitPkts",                 "PortXmitPkts") \
	X(WIDE_RCV_PACKETS,      WIDE_COUNTERS, 256,  64, DECIMAL, ANY, "PortRcvPkts",                  "PortRcvPkts") \
	X(WIDE_UNICAST_XMIT,     WIDE_COUNTERS, 320,  64, DECIMAL, ANY, "PortUnicastXmitPkts",          "PortUnicastXmitPkts") \
	X(WIDE_UNICAST_RCV,      WIDE_COUNTERS, 384,  64, DECIMAL, ANY, "PortUnicastRcvPkts",           "PortUnicastRcvPkts") \
	X(WIDE_MULTICAST_XMIT,   WIDE_COUNTERS, 448,  64, DECIMAL, ANY, "PortMulticastXmitPkts",        "PortMulticastXmitPkts") \
	X(WIDE_MULTICAST_RCV,    WIDE_COUNTERS, 512,  64, DECIMAL, ANY, "PortMulticastRcvPkts",         "PortMulticastRcvPkts") \
	X(WIDE_SYMBOL_ERRORS,    WIDE_COUNTERS, 576,  64, DECIMAL, ANY, "SymbolErrorCounter",           "SymbolErrorCounter") \
	X(WIDE_LINK_RECOVERIES,  WIDE_COUNTERS, 640,  64, DECIMAL, ANY, "LinkErrorRecoveryCounter",     "LinkErrorRecoveryCounter") \
	X(WIDE_LINK_DOWNS,       WIDE_COUNTERS, 704,  64, DECIMAL, ANY, "LinkDownedCounter",            "LinkDownedCounter") \
	X(WIDE_RCV_ERRORS,       WIDE_COUNTERS, 768,  64, DECIMAL, ANY, "PortRcvErrors",                "PortRcvErrors") \
	X(WIDE_REMOTE_ERRORS,    WIDE_COUNTERS, 832,  64, DECIMAL, ANY, "PortRcvRemotePhysicalErrors",  "PortRcvRemotePhysicalErrors") \
	X(WIDE_RELAY_ERRORS,     WIDE_COUNTERS, 896,  64, DECIMAL, ANY, "PortRcvSwitchRelayErrors",     "PortRcvSwitchRelayErrors") \
	X(WIDE_XMIT_DISCARDS,    WIDE_COUNTERS, 960,  64, DECIMAL, ANY, "PortXmitDiscards",             "PortXmitDiscards") \
	X(WIDE_XMIT_CONSTRAINT,  WIDE_COUNTERS, 1024, 64, DECIMAL, ANY, "PortXmitConstraintErrors",     "PortXmitConstraintErrors") \
	X(WIDE_RCV_CONSTRAINT,   WIDE_COUNTERS, 1088, 64, DECIMAL, ANY, "PortRcvConstraintErrors",      "PortRcvConstraintErrors") \
	X(WIDE_INTEGRITY_ERRORS, WIDE_COUNTERS, 1152, 64, DECIMAL, ANY, "LocalLinkIntegrityErrors",     "LocalLinkIntegrityErrors") \
	X(WIDE_BUFFER_OVERRUNS,  WIDE_COUNTERS, 1216, 64, DECIMAL, ANY, "ExcessiveBufferOverrunErrors", "ExcessiveBufferOverrunErrors") \
	X(WIDE_VL15_DROPPED,     WIDE_COUNTERS, 1280, 64, DECIMAL, ANY, "VL15Dropped",                  "VL15Dropped") \
	X(WIDE_XMIT_WAIT,        WIDE_COUNTERS, 1344, 64, DECIMAL, ANY, "PortXmitWait",                 "PortXmitWait") \
	X(WIDE_QP1_DROPPED,      WIDE_COUNTERS, 1408, 64, DECIMAL, ANY, "QP1Dropped",                   "QP1Dropped") \
	\
	X(VENDOR_SMP_MASK,      VENDOR_MASKS, 0,  32, HEX,        ANY, "CapabilityMask",   "CapabilityMask") \
	\
	X(HARDWARE_REVISION,    HARDWARE,    0,   16, HEX,        ANY, "HardwareRevision", "HardwareRevision") \
	X(UPTIME,               HARDWARE,    224, 32, DECIMAL,    ANY, "Uptime",           "Uptime") \
	\
	X(FIRMWARE_MAJOR,       FIRMWARE,    288, 32, DECIMAL,    ANY, "Major",            "Major") \
	X(FIRMWARE_MINOR,       FIRMWARE,    320, 32, DECIMAL,    ANY, "Minor",            "Minor") \
	X(FIRMWARE_SUBMINOR,    FIRMWARE,    352, 32, DECIMAL,    ANY, "SubMinor",         "SubMinor") \
	\
	X(ADAPTIVE_ENABLED,     ADAPTIVE,    31,  1,  DECIMAL,    ANY, "Enabled",          "Enabled") \
	X(HASH_BY_SL,           ADAPTIVE,    176, 1,  DECIMAL,    ANY, "HashBySLEnabled",  "HashBySLEnabled") \
	\
	X(PRIVATE_MODE,         PRIVATE_TABLES, 24, 8, DECIMAL,   ANY, "ActiveMode",       "ActiveMode") \
	\
	DIAG_REGISTER_FIELDS(X) \
	\
	X(VERBS_DEVICE_FLAGS,   VERBS,       0,   64, HEX,        ANY, "device_cap_flags", "device_cap_flags") \
	X(VERBS_PORT_FLAGS,     VERBS,       64,  32, HEX,        ANY, "port_cap_flags",   "port_cap_flags") \
	\
	X(PCIE_WIDTH,           PCIE,        0,   16, DECIMAL,    ANY, "Lanes",            "Lanes") \
	X(PCIE_BEST_WIDTH,      PCIE,        16,  16, DECIMAL,    ANY, "BestLanes",        "BestLanes") \
	X(PCIE_SPEED,           PCIE,        32,  32, DECIMAL,    ANY, "MTPerSecond",      "MTPerSecond") \
	X(PCIE_BEST_SPEED,      PCIE,        64,  32, DECIMAL,    ANY, "BestMTPerSecond",  "BestMTPerSecond")

/* clang-format on */
