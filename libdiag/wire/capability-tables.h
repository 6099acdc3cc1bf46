/* The bit tables that capability.c makes into sets. Each ends with a row that has no name. */
#pragma once

#include <libdiag/api/capability.h>

/* capability-port.c */
extern const DiagCapBit diag_capmask_bits[], diag_capmask2_bits[], diag_port_ext_bits[],
	diag_class_bits[], diag_pm_bits[], diag_pm2_bits[], diag_sa_bits[], diag_sa2_bits[];

/* capability-link.c */
extern const DiagCapBit diag_width_bits[], diag_speed_bits[], diag_speed_ext_bits[],
	diag_speed_ext2_bits[], diag_rate_codes[];

/* capability-verbs.c */
extern const DiagCapBit diag_device_bits[], diag_verbs_port_bits[], diag_qedr_dpm_bits[];

/* capability-mlx5.c */
extern const DiagCapBit diag_mlx5_flag_bits[], diag_mlx5_group_bits[], diag_mlx5_cqe_bits[],
	diag_mlx5_parsing_bits[], diag_mlx5_qp_bits[], diag_mlx5_tunnel_bits[],
	diag_mlx5_flow_bits[], diag_mlx5_odp_bits[], diag_mlx5_block_bits[],
	diag_mlx5_protection_bits[], diag_mlx5_guard_bits[], diag_mlx5_crc_bits[],
	diag_mlx5_crypto_bits[], diag_mlx5_engine_bits[], diag_mlx5_import_bits[];
