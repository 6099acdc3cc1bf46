/* The functions behind the table of writers. */
#pragma once

#include <libdiag/export/export.h>
#include <libdiag/fabric/private.h>

void diag_write_topology(const DiagFabric *fabric, FILE *file);
void diag_write_ports(const DiagFabric *fabric, FILE *file);
void diag_write_dot(const DiagFabric *fabric, FILE *file);
void diag_write_plan(const DiagFabric *fabric, FILE *file);
void diag_write_slurm(const DiagFabric *fabric, FILE *file);
char **diag_slurm_unplaced(const DiagFabric *fabric);

/* Writes a comment for each thing that is missing, so that the file cannot pass for whole. */
void diag_write_gaps(const DiagFabric *fabric, FILE *file);
