/* Routes and LIDs, beyond what is installed. */
#pragma once

#include <libdiag/api/address.h>

/* Adds a hop. FALSE if the route has 63 already. */
gboolean diag_route_extend(DiagRoute *route, guint port);

/* Whether a LID is an assigned unicast one: 0 and 0xFFFF are not. */
gboolean diag_lid_is_assigned(guint lid);
