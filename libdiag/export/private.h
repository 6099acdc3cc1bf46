/* The functions behind the table of writers. Private to libdiag. */
#pragma once

#include <libdiag/fabric/private.h>
#include <libdiag/export/export.h>

#pragma GCC visibility push(hidden)

void diag_write_snapshot(const DiagFabric *fabric, FILE *file);
void diag_write_topology(const DiagFabric *fabric, FILE *file);
void diag_write_ports(const DiagFabric *fabric, FILE *file);
void diag_write_dot(const DiagFabric *fabric, FILE *file);
void diag_write_plan(const DiagFabric *fabric, FILE *file);

/* Writes a comment for each thing that is missing, so that the file cannot pass for whole. */
void diag_write_gaps(const DiagFabric *fabric, FILE *file);

#pragma GCC visibility pop
