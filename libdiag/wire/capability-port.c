/* The masks that travel in MADs. Aliases are the kernel's names, OpenSM's, then short ones. */
#include <libdiag/wire/capability-tables.h>

/* clang-format off */
const DiagCapBit diag_capmask_bits[] = {
	{ 1,  "IsSM",                                  "SM IS_SM",                                                        "a subnet manager runs on this port" },
	{ 2,  "IsNoticeSupported",                     "NOTICE_SUP HAS_NOTICE",                                           "keeps a readable queue of notices" },
	{ 3,  "IsTrapSupported",                       "TRAP_SUP HAS_TRAP",                                               "sends traps" },
	{ 4,  "IsOptionalIPDSupported",                "OPT_IPD_SUP HAS_IPD",                                             "offers the optional inter-packet delays" },
	{ 5,  "IsAutomaticMigrationSupported",         "AUTO_MIGR_SUP HAS_AUTO_MIG",                                      "can fail over to an alternate path" },
	{ 6,  "IsSLMappingSupported",                  "SL_MAP_SUP HAS_SL_MAP",                                           "has an SL-to-VL table" },
	{ 7,  "IsMKeyNVRAM",                           "MKEY_NVRAM HAS_NV_MKEY",                                          "its M_Key survives a power loss" },
	{ 8,  "IsPKeyNVRAM",                           "PKEY_NVRAM HAS_NV_PKEY",                                          "its P_Keys survive a power loss" },
	{ 9,  "IsLedInfoSupported",                    "LED_INFO_SUP HAS_LED_INFO",                                       "has an LED that can be switched" },
	{ 10, "IsSMdisabled",                          "SM_DISABLED SM_DISAB",                                            "no subnet manager may run on this port" },
	{ 11, "IsSystemImageGUIDsupported",            "SYS_IMAGE_GUID_SUP HAS_SYS_IMG_GUID",                             "reports a system image GUID" },
	{ 12, "IsPkeySwitchExternalPortTrapSupported", "PKEY_SW_EXT_PORT_TRAP_SUP HAS_PKEY_SW_EXT_PORT_TRAP",             "traps bad P_Keys on external ports" },
	{ 13, "IsCableInfoSupported",                  "HAS_CABLE_INFO",                                                  "answers CableInfo" },
	{ 14, "IsExtendedSpeedsSupported",             "EXTENDED_SPEEDS_SUP HAS_EXT_SPEEDS",                              "the fields for FDR to NDR are valid" },
	{ 15, "IsCapabilityMask2Supported",            "CAP_MASK2_SUP HAS_CAP_MASK2",                                     "CapabilityMask2 is valid" },
	{ 16, "IsCommunicationManagementSupported",    "CM_SUP HAS_COM_MGT IsCommunicatonManagementSupported",            "has a connection manager" },
	{ 17, "IsSNMPTunnelingSupported",              "SNMP_TUNNEL_SUP HAS_SNMP",                                        "has an SNMP tunnel agent" },
	{ 18, "IsReinitSupported",                     "REINIT_SUP REINIT",                                               "the node can be reinitialised" },
	{ 19, "IsDeviceManagementSupported",           "DEVICE_MGMT_SUP HAS_DEV_MGT",                                     "has a device management agent" },
	{ 20, "IsVendorClassSupported",                "VENDOR_CLASS_SUP HAS_VEND_CLS",                                   "answers vendor-class MADs" },
	{ 21, "IsDRNoticeSupported",                   "DR_NOTICE_SUP HAS_DR_NTC",                                        "its notices can carry a directed route" },
	{ 22, "IsCapabilityMaskNoticeSupported",       "CAP_MASK_NOTICE_SUP HAS_CAP_NTC",                                 "reports changes to this mask" },
	{ 23, "IsBootManagementSupported",             "BOOT_MGMT_SUP HAS_BM",                                            "has a boot management agent" },
	{ 24, "IsLinkRoundTripLatencySupported",       "LINK_LATENCY_SUP HAS_LINK_RT_LATENCY",                            "LinkRoundTripLatency is valid" },
	{ 25, "IsClientRegistrationSupported",         "CLIENT_REG_SUP HAS_CLIENT_REREG IsClientReregistrationSupported", "obeys ClientReregister" },
	{ 26, "IsOtherLocalChangesNoticeSupported",    "OTHER_LOCAL_CHANGES_SUP HAS_OTHER_LOCAL_CHANGES_NTC",             "reports other local changes" },
	{ 27, "IsLinkSpeedWidthPairsTableSupported",   "LINK_SPEED_WIDTH_TABLE_SUP HAS_LINK_SPEED_WIDTH_PAIRS_TBL",       "lists its valid pairs of speed and width" },
	{ 28, "IsVendorSpecificMadsTableSupported",    "VENDOR_SPECIFIC_MADS_TABLE_SUP HAS_VEND_MADS",                    "lists its vendor MADs" },
	{ 29, "IsMcastPkeyTrapSuppressionSupported",   "MCAST_PKEY_TRAP_SUPPRESSION_SUP HAS_MCAST_PKEY_TRAP_SUPPRESS",    "can mute multicast P_Key traps" },
	{ 30, "IsMulticastFDBTopSupported",            "MCAST_FDB_TOP_SUP HAS_MCAST_FDB_TOP",                             "honours MulticastFDBTop" },
	{ 31, "IsHierarchyInfoSupported",              "HIERARCHY_INFO_SUP HAS_HIER_INFO",                                "reports its place in a chassis" },
	{ 0 },
};

const DiagCapBit diag_capmask2_bits[] = {
	{ 0,  "IsSetNodeDescriptionSupported",   "SET_NODE_DESC_SUP",                                      "NodeDescription can be written" },
	{ 1,  "IsPortInfoExtendedSupported",     "EX_PORT_INFO_EX_SUP INFO_EXT_SUP PORT_INFO_EXT",         "answers PortInfoExtended, which holds the FEC mode" },
	{ 2,  "IsVirtualizationSupported",       "VIRT_SUP",                                               "has virtual ports" },
	{ 3,  "IsSwitchPortStateTableSupported", "SWITCH_PORT_STATE_TABLE_SUP SWITCH_PORT_STATE_TBL_SUPP", "answers SwitchPortStateTable" },
	{ 4,  "IsLinkWidth2xSupported",          "LINK_WIDTH_2X_SUP 2x",                                   "knows width 2X" },
	{ 5,  "IsLinkSpeedHDRSupported",         "LINK_SPEED_HDR_SUP hdr",                                 "knows HDR" },
	{ 6,  "IsMKeyProtectBitsExtSupported",   NULL,                                                     "has more M_Key protection levels (one source)" },
	{ 7,  "IsEnhancedTrap128Supported",      NULL,                                                     "sends a richer link-state trap (one source)" },
	{ 8,  "IsPartitionTopSupported",         NULL,                                                     "marks the top of its P_Key table (one source)" },
	{ 9,  "IsEnhancedQoSArbiterSupported",   NULL,                                                     "has an enhanced QoS arbiter (one source)" },
	{ 10, "IsLinkSpeedNDRSupported",         "LINK_SPEED_NDR_SUP ndr",                                 "knows NDR" },
	{ 11, "IsExtendedSpeeds2Supported",      "EXTENDED_SPEEDS2_SUP",                                   "the fields for XDR are valid" },
	{ 12, "IsLinkSpeedXDRSupported",         "LINK_SPEED_XDR_SUP xdr",                                 "knows XDR" },
	{ 0 },
};

const DiagCapBit diag_port_ext_bits[] = {
	{ 0, "IsFECModeSupported", "fec", "the FEC fields are valid" },
	{ 0 },
};

/* Every class has these. */
const DiagCapBit diag_class_bits[] = {
	{ 0, "IsTrapSupported",            "SUBN_TRAP_SUP",                  "the agent sends traps" },
	{ 1, "IsNoticeSupported",          "GETSET SUBN_GET_SET_NOTICE_SUP", "Notice can be read and written" },
	{ 2, "IsCapabilityMask2Supported", "CAPMASK2",                       "CapabilityMask2 is valid (one source)" },
	{ 0 },
};

const DiagCapBit diag_pm_bits[] = {
	{ 8,  "IsAllPortSelectSupported",                        "ALL_PORT_SELECT",             "port 255 stands for the sum of all ports" },
	{ 9,  "IsExtendedWidthSupported",                        "EXT_WIDTH_SUPPORTED",         "has 64-bit traffic counters" },
	{ 10, "IsExtendedWidthSupportedNoIETF",                  "EXT_WIDTH_NOIETF_SUP",        "has 64-bit traffic counters, but not for unicast and multicast" },
	{ 11, "IsSamplesOnlySupported",                          NULL,                          "has sampling counters only" },
	{ 12, "IsPortXmitWaitSupported",                         "PC_XMIT_WAIT_SUP XMIT_WAIT",  "counts PortXmitWait" },
	{ 13, "IsInhibitLimitedPKeyMCConstraintErrorsSupported", "INH_LMTD_PKEY_MC_CONSTR_ERR", "can leave limited-P_Key multicast out of constraint errors" },
	{ 14, "IsRSFECCountersSupported",                        "RSFEC_COUNTERS_SUP",          "has counters for Reed-Solomon FEC" },
	{ 15, "IsQP1DropSupported",                              "QP1_DROP_SUP",                "counts QP1Dropped" },
	{ 0 },
};

const DiagCapBit diag_pm2_bits[] = {
	{ 0, "IsPMKeySupported",                          "PM_KEY_SUPPORTED",       "can be protected by a PM_Key" },
	{ 1, "IsAdditionalPortCountersExtendedSupported", "ADDL_PORT_CTRS_EXT_SUP", "has 64-bit error counters" },
	{ 0 },
};

const DiagCapBit diag_sa_bits[] = {
	{ 8,  "IsSubnetOptionalRecordsSupported",     "SUBN_OPT_RECS_SUP SUBNET_OPT_REC_SUP", "answers for the optional records" },
	{ 9,  "IsUDMulticastSupported",               "UD_MCAST_SUP",                         "manages multicast groups" },
	{ 10, "IsMultiPathSupported",                 "MULTIPATH_SUP",                        "answers for MultiPathRecord" },
	{ 11, "IsReinitSupported",                    "REINIT_SUP",                           "supports the reinitialising of nodes" },
	{ 12, "IsGIDScopedMultiPathSupported",        "GID_SCOPED_MULTIPATH_SUP",             "MultiPathRecord can be scoped by GID (one source)" },
	{ 13, "IsPortInfoCapMaskMatchSupported",      "PORTINFO_CAP_MASK_MATCH_SUP",          "finds ports by the bits of CapabilityMask" },
	{ 14, "IsLinkSpeedWidthPairsRecordSupported", "LINK_SPEED_WIDTH_PAIRS_REC_SUP",       "has records of speed and width pairs (one source)" },
	{ 15, "IsPAServicesSupported",                "PA_SERVICES_SUP",                      "offers performance administration (one source)" },
	{ 0 },
};

const DiagCapBit diag_sa2_bits[] = {
	{ 0,  "IsUnpathRepathSupported",            "UNPATH_REPATH_SUP",                                      "sends UnPath and RePath notices (one source)" },
	{ 1,  "IsQoSSupported",                     "QOS_SUP",                                                "paths can be asked for by quality of service" },
	{ 2,  "IsReversePathPKeyMemberSupported",   "REV_PATH_PKEY_MEM_BIT_SUP REVERSE_PATH_PKEY_SUPPPORTED", "gives the P_Key membership of the reverse path" },
	{ 3,  "IsMulticastTopSupported",            "MCAST_TOP_SUP",                                          "knows MulticastFDBTop" },
	{ 4,  "IsHierarchyInfoSupported",           "HIERARCHY_INFO_SUP HIERARCHY_SUPPORTED",                 "has records of places in a chassis" },
	{ 5,  "IsAdditionalGUIDsSupported",         "ADDITIONAL_GUID_SUP ALIAS_GUIDS_SUPPORTED",              "assigns alias GUIDs" },
	{ 6,  "IsFullPortInfoRecordSupported",      "FULL_PORTINFO_REC_SUP",                                  "PortInfoRecord holds all of PortInfo" },
	{ 7,  "IsExtendedSpeedsSupported",          "EXT_SPEEDS_SUP",                                         "knows the rates of extended speeds" },
	{ 8,  "IsMulticastServiceRecordsSupported", "MCAST_SERVICE_REC_SUP MULTICAST_SERVICE_RECS",           "has service records for multicast" },
	{ 9,  "IsCableInfoRecordSupported",         "CABLE_INFO_REC_SUP",                                     "answers for CableInfoRecord (one source)" },
	{ 10, "IsPortInfoCapMask2MatchSupported",   "PORT_INFO_CAPMASK2_MATCH_SUP",                           "finds ports by the bits of CapabilityMask2" },
	{ 11, "IsPortInfoExtendedRecordSupported",  "PORT_INFO_EXT_REC_SUP",                                  "answers for PortInfoExtendedRecord (one source)" },
	{ 12, "IsSendOnlyFullMemberSupported",      "SEND_ONLY_FULL_MEM_SUP",                                 "a group can be joined as a send-only full member" },
	{ 13, "IsLinkWidth2xSupported",             NULL,                                                     "knows width 2X (one source)" },
	{ 15, "IsLinkSpeedHDRSupported",            NULL,                                                     "knows HDR (one source)" },
	{ 17, "IsLinkSpeedNDRSupported",            NULL,                                                     "knows NDR (one source)" },
	{ 19, "IsExtendedSpeeds2Supported",         NULL,                                                     "knows the fields for XDR (one source)" },
	{ 20, "IsLinkSpeedXDRSupported",            NULL,                                                     "knows XDR (one source)" },
	{ 0 },
};
/* clang-format on */
