/*
 * The masks of mlx5dv_query_device(). Names are without their prefix. The provider's header is the
 * only source, except for CQE formats, parsing and tunnels.
 */
#include <libdiag/wire/capability-tables.h>

/* clang-format off */
const DiagCapBit diag_mlx5_flag_bits[] = {
	{ 0, "CQE_V1",                   NULL, "completions have the version 1 layout" },
	{ 1, "OBSOLETE",                 NULL, "no longer used" },
	{ 2, "MPW_ALLOWED",              NULL, "several packets can go in one work request" },
	{ 3, "ENHANCED_MPW",             NULL, "one work request can hold packets of different sizes" },
	{ 4, "CQE_128B_COMP",            NULL, "128-byte completions can be compressed" },
	{ 5, "CQE_128B_PAD",             NULL, "completions can be padded to 128 bytes" },
	{ 6, "PACKET_BASED_CREDIT_MODE", NULL, "credits can count packets rather than messages" },
	{ 7, "REAL_TIME_TS",             NULL, "time stamps can be in real time" },
	{ 8, "BLUEFLAME",                NULL, "a work request can be written straight to the device" },
	{ 0 },
};

const DiagCapBit diag_mlx5_group_bits[] = {
	{ 0,  "CQE_COMPRESION",    "CQE_COMPRESSION", "cqe_comp_caps is valid" },
	{ 1,  "SWP",               NULL,              "sw_parsing_caps is valid" },
	{ 2,  "STRIDING_RQ",       NULL,              "striding_rq_caps is valid; a 2017 manual called this bit reserved" },
	{ 3,  "TUNNEL_OFFLOADS",   NULL,              "tunnel_offloads_caps is valid" },
	{ 4,  "DYN_BFREGS",        NULL,              "max_dynamic_bfregs is valid" },
	{ 5,  "CLOCK_INFO_UPDATE", NULL,              "max_clock_info_update_nsec is valid" },
	{ 6,  "FLOW_ACTION_FLAGS", NULL,              "flow_action_flags is valid" },
	{ 7,  "DC_ODP_CAPS",       NULL,              "dc_odp_caps is valid" },
	{ 8,  "HCA_CORE_CLOCK",    NULL,              "hca_core_clock is valid" },
	{ 9,  "NUM_LAG_PORTS",     NULL,              "num_lag_ports is valid" },
	{ 10, "SIGNATURE_OFFLOAD", NULL,              "sig_caps is valid" },
	{ 11, "DCI_STREAMS",       NULL,              "dci_streams_caps is valid" },
	{ 12, "WR_MEMCPY_LENGTH",  NULL,              "max_wr_memcpy_length is valid" },
	{ 13, "CRYPTO_OFFLOAD",    NULL,              "crypto_caps is valid" },
	{ 14, "MAX_DC_RD_ATOM",    NULL,              "the limits on DC reads and atomics are valid" },
	{ 15, "REG_C0",            NULL,              "reg_c0 is valid" },
	{ 16, "OOO_RECV_WRS",      NULL,              "the limits on receiving out of order are valid" },
	{ 0 },
};

const DiagCapBit diag_mlx5_cqe_bits[] = {
	{ 0, "HASH",        NULL, "a compressed completion keeps the receive hash" },
	{ 1, "CSUM",        NULL, "a compressed completion keeps the checksum" },
	{ 2, "CSUM_STRIDX", NULL, "a compressed completion keeps the checksum and the stride's index" },
	{ 0 },
};

const DiagCapBit diag_mlx5_parsing_bits[] = {
	{ 0, "SW_PARSING", NULL,              "software can say where the headers are" },
	{ 1, "CSUM",       "SW_PARSING_CSUM", "computes checksums of headers that software locates" },
	{ 2, "LSO",        "SW_PARSING_LSO",  "segments large sends whose headers software locates" },
	{ 0 },
};

const DiagCapBit diag_mlx5_qp_bits[] = {
	{ 2,  "RC",         NULL, "reliable connections" },
	{ 3,  "UC",         NULL, "unreliable connections" },
	{ 4,  "UD",         NULL, "unreliable datagrams" },
	{ 8,  "RAW_PACKET", NULL, "raw packets" },
	{ 9,  "XRC_SEND",   NULL, "the sending side of XRC" },
	{ 10, "XRC_RECV",   NULL, "the receiving side of XRC" },
	{ 0 },
};

const DiagCapBit diag_mlx5_tunnel_bits[] = {
	{ 0, "VXLAN",            NULL, "offloads work inside VXLAN" },
	{ 1, "GRE",              NULL, "offloads work inside GRE" },
	{ 2, "GENEVE",           NULL, "offloads work inside Geneve" },
	{ 3, "CW_MPLS_OVER_GRE", NULL, "offloads work inside MPLS with a control word over GRE" },
	{ 4, "CW_MPLS_OVER_UDP", NULL, "offloads work inside MPLS with a control word over UDP" },
	{ 0 },
};

const DiagCapBit diag_mlx5_flow_bits[] = {
	{ 0, "ESP_AES_GCM",  NULL, "IPsec ESP with AES-GCM" },
	{ 1, "REQ_METADATA", NULL, "the ESP offload needs metadata" },
	{ 2, "SPI_STEERING", NULL, "flows can be steered by SPI" },
	{ 3, "FULL_OFFLOAD", NULL, "the device handles all of ESP" },
	{ 4, "TX_IV_IS_ESN", NULL, "the IV sent is the extended sequence number" },
	{ 0 },
};

const DiagCapBit diag_mlx5_odp_bits[] = {
	{ 0, "SEND",         NULL, "on-demand paging for sends" },
	{ 1, "RECV",         NULL, "on-demand paging for receives" },
	{ 2, "WRITE",        NULL, "on-demand paging for RDMA writes" },
	{ 3, "READ",         NULL, "on-demand paging for RDMA reads" },
	{ 4, "ATOMIC",       NULL, "on-demand paging for atomics" },
	{ 5, "SRQ_RECV",     NULL, "on-demand paging for shared receive queues" },
	{ 6, "FLUSH",        NULL, "on-demand paging for flushes" },
	{ 7, "ATOMIC_WRITE", NULL, "on-demand paging for atomic writes" },
	{ 0 },
};

const DiagCapBit diag_mlx5_block_bits[] = {
	{ 0, "512",  NULL, "signs blocks of 512 bytes" },
	{ 1, "520",  NULL, "signs blocks of 520 bytes" },
	{ 2, "4048", NULL, "signs blocks of 4,048 bytes" },
	{ 3, "4096", NULL, "signs blocks of 4,096 bytes" },
	{ 4, "4160", NULL, "signs blocks of 4,160 bytes" },
	{ 0 },
};

const DiagCapBit diag_mlx5_protection_bits[] = {
	{ 0, "T10DIF", NULL, "blocks can carry T10-DIF" },
	{ 1, "CRC",    NULL, "blocks can carry a CRC" },
	{ 0 },
};

const DiagCapBit diag_mlx5_guard_bits[] = {
	{ 0, "CRC",  NULL, "the T10-DIF guard can be a CRC" },
	{ 1, "CSUM", NULL, "the T10-DIF guard can be an IP checksum" },
	{ 0 },
};

const DiagCapBit diag_mlx5_crc_bits[] = {
	{ 0, "CRC32",      NULL, "the CRC can be CRC-32" },
	{ 1, "CRC32C",     NULL, "the CRC can be CRC-32C" },
	{ 2, "CRC64_XP10", NULL, "the CRC can be the 64-bit one of XP10" },
	{ 0 },
};

const DiagCapBit diag_mlx5_crypto_bits[] = {
	{ 0, "CRYPTO",                                NULL, "can encrypt" },
	{ 1, "WRAPPED_CRYPTO_OPERATIONAL",            NULL, "wrapped keys can be used" },
	{ 2, "WRAPPED_CRYPTO_GOING_TO_COMMISSIONING", NULL, "wrapped keys return to commissioning at the next reset" },
	{ 0 },
};

const DiagCapBit diag_mlx5_engine_bits[] = {
	{ 0, "AES_XTS",      NULL,                   "has AES-XTS" },
	{ 1, "SINGLE_BLOCK", "AES_XTS_SINGLE_BLOCK", "AES-XTS on one block at a time" },
	{ 2, "MULTI_BLOCK",  "AES_XTS_MULTI_BLOCK",  "AES-XTS on several blocks" },
	{ 0 },
};

const DiagCapBit diag_mlx5_import_bits[] = {
	{ 0, "AES_XTS", NULL, "AES-XTS keys can be imported wrapped" },
	{ 0 },
};
/* clang-format on */
