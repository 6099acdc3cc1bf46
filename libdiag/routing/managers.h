/* The subnet managers of a fabric. */
#pragma once

#include <libdiag/fabric/fabric.h>

/* The end ports that have a subnet manager: masters first, then by falling priority. */
GPtrArray *diag_fabric_managers(const DiagFabric *fabric);

/* The port of the master; NULL unless exactly one is known. */
DiagPort *diag_fabric_master(const DiagFabric *fabric);

/* "master", "standby", "discovering" or "not active"; NULL if unknown. Static. */
const char *diag_manager_state_name(const DiagPort *port);
