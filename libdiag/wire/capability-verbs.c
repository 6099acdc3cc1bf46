/* The flags that libibverbs and the drivers report. Names are without their prefix. */
#include <libdiag/wire/capability-tables.h>

/* clang-format off */
const DiagCapBit diag_device_bits[] = {
	{ 0,  "RESIZE_MAX_WR",            NULL,                    "a queue pair can be resized" },
	{ 1,  "BAD_PKEY_CNTR",            NULL,                    "counts packets with a bad P_Key" },
	{ 2,  "BAD_QKEY_CNTR",            NULL,                    "counts packets with a bad Q_Key" },
	{ 3,  "RAW_MULTI",                NULL,                    "raw packets can be multicast" },
	{ 4,  "AUTO_PATH_MIG",            NULL,                    "can fail over to an alternate path" },
	{ 5,  "CHANGE_PHY_PORT",          NULL,                    "a queue pair can move to another port" },
	{ 6,  "UD_AV_PORT_ENFORCE",       NULL,                    "checks the port in a datagram's address" },
	{ 7,  "CURR_QP_STATE_MOD",        NULL,                    "takes the caller's word for a queue pair's state" },
	{ 8,  "SHUTDOWN_PORT",            NULL,                    "a port can be shut down" },
	{ 9,  "INIT_TYPE",                NULL,                    "InitType can be set; unused" },
	{ 10, "PORT_ACTIVE_EVENT",        NULL,                    "reports when a port becomes Active" },
	{ 11, "SYS_IMAGE_GUID",           NULL,                    "has a system image GUID" },
	{ 12, "RC_RNR_NAK_GEN",           NULL,                    "says \"receiver not ready\" on reliable connections" },
	{ 13, "SRQ_RESIZE",               NULL,                    "a shared receive queue can be resized" },
	{ 14, "N_NOTIFY_CQ",              NULL,                    "can notify after N completions" },
	{ 15, "LOCAL_DMA_LKEY",           NULL,                    "has a key for all local memory; the kernel's own, shown by older ones" },
	{ 16, "RESERVED",                 "SEND_W_INV",            "once send with invalidate; the kernel's own, shown by older ones" },
	{ 17, "MEM_WINDOW",               NULL,                    "has memory windows" },
	{ 18, "UD_IP_CSUM",               NULL,                    "computes IP checksums of datagrams" },
	{ 19, "UD_TSO",                   NULL,                    "segments TCP over datagrams; the kernel's own, shown by older ones" },
	{ 20, "XRC",                      NULL,                    "has extended reliable connections" },
	{ 21, "MEM_MGT_EXTENSIONS",       NULL,                    "has fast registration and remote invalidation" },
	{ 22, "BLOCK_MULTICAST_LOOPBACK", NULL,                    "can keep its own multicast from itself; the kernel's own, shown by older ones" },
	{ 23, "MEM_WINDOW_TYPE_2A",       NULL,                    "has memory windows of type 2A" },
	{ 24, "MEM_WINDOW_TYPE_2B",       NULL,                    "has memory windows of type 2B" },
	{ 25, "RC_IP_CSUM",               NULL,                    "computes IP checksums on reliable connections" },
	{ 26, "RAW_IP_CSUM",              NULL,                    "computes IP checksums of raw packets" },
	{ 27, "CROSS_CHANNEL",            NULL,                    "one queue can wait for another; the kernel's own, shown by older ones" },
	{ 29, "MANAGED_FLOW_STEERING",    NULL,                    "steers flows to queues" },
	{ 30, "INTEGRITY_HANDOVER",       "SIGNATURE_HANDOVER",    "checks data integrity fields; the kernel's own, shown by older ones" },
	{ 31, "ON_DEMAND_PAGING",         "odp JUMBO_MAD jumbo",   "on-demand paging. A 2014 proposal gave this bit to jumbo MADs, and was never merged" },
	{ 32, "SG_GAPS_REG",              NULL,                    "registers memory that has gaps; the kernel's own, shown by older ones" },
	{ 33, "VIRTUAL_FUNCTION",         NULL,                    "is a virtual function; the kernel's own, shown by older ones" },
	{ 34, "RAW_SCATTER_FCS",          NULL,                    "passes on the checksum of Ethernet frames" },
	{ 35, "RDMA_NETDEV_OPA",          "RDMA_NETDEV_OPA_VNIC",  "has an Omni-Path network device; the kernel's own, shown by older ones" },
	{ 36, "PCI_WRITE_END_PADDING",    NULL,                    "can pad PCI writes to a cache line" },
	{ 37, "ALLOW_USER_UNREG",         NULL,                    "can be removed from user space; the kernel's own, shown by older ones" },
	{ 38, "FLUSH_GLOBAL",             NULL,                    "can flush remote writes until they are visible" },
	{ 39, "FLUSH_PERSISTENT",         NULL,                    "can flush remote writes until they are persistent" },
	{ 40, "ATOMIC_WRITE",             NULL,                    "has atomic writes" },
	{ 41, "CC_DMA_BOUNCE",            NULL,                    "bounces DMA in a confidential guest (one source)" },
	{ 0 },
};

/* The other bits are CapabilityMask's. */
const DiagCapBit diag_verbs_port_bits[] = {
	{ 26, "IP_BASED_GIDS", NULL, "GIDs may come from IP addresses; on the wire this bit means something else" },
	{ 0 },
};

const DiagCapBit diag_qedr_dpm_bits[] = {
	{ 0, "ROCE_ENHANCED",  NULL, "enhanced doorbell push for RoCE" },
	{ 1, "ROCE_LEGACY",    NULL, "legacy doorbell push for RoCE" },
	{ 2, "IWARP_LEGACY",   NULL, "legacy doorbell push for iWARP" },
	{ 3, "ROCE_EDPM_MODE", NULL, "the newer mode of enhanced push for RoCE" },
	{ 4, "SIZES_SET",      NULL, "ldpm_limit_size and the edpm sizes are valid" },
	{ 0 },
};
/* clang-format on */
