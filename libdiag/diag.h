/*
 * libdiag: decodes InfiniBand management data, and sweeps and audits a fabric.
 *
 * Include this header, and build with `pkg-config --cflags --libs libdiag`. The library never
 * prints or exits, and has no global state; use each object from one thread at a time.
 *
 * Unless a function says otherwise, its arguments stay the caller's and may not be NULL, what it
 * returns as const stays its owner's, and it cannot fail if it takes no GError. One that takes a
 * GError, which may be NULL, fails by returning FALSE or NULL. "Static" means never to be freed.
 *
 * A program that is built against one release runs with later ones of the same soname. So an enum
 * grows only at its end, and so does a struct that only the library allocates. Any other struct
 * grows only into its `reserved` member.
 */
#pragma once

#include <libdiag/api/address.h>
#include <libdiag/api/audit-inputs.h>
#include <libdiag/api/audit.h>
#include <libdiag/api/capability.h>
#include <libdiag/api/counts.h>
#include <libdiag/api/decode.h>
#include <libdiag/api/error.h>
#include <libdiag/api/fabric.h>
#include <libdiag/api/groups.h>
#include <libdiag/api/link.h>
#include <libdiag/api/masks.h>
#include <libdiag/api/node.h>
#include <libdiag/api/path.h>
#include <libdiag/api/port.h>
#include <libdiag/api/rate.h>
#include <libdiag/api/settings.h>
#include <libdiag/api/source.h>
#include <libdiag/api/text.h>
