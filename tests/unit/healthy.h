/* Healthy fabrics of random shape, as sites build them. */
#pragma once

#include <tests/unit/net.h>

/*
 * The same seed always gives the same fabric. Node 0 is the subnet manager's adapter. `shape`, if
 * it is not NULL, gets a static name for messages. Free with g_free().
 */
Net *healthy_net(guint seed, const char **shape);

/* The seeds that a test tries are 0 up to this: $SEEDS, or else `usual`. */
guint healthy_n_seeds(guint usual);
