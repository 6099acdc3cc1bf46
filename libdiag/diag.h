/*
 * libdiag: decodes InfiniBand management data, sweeps, audits and controls a fabric.
 *
 * Include this header, and build with `pkg-config --cflags --libs libdiag`. The library never
 * prints or exits, and has no global state; use each object from one thread at a time.
 *
 * Unless a function says otherwise, its arguments stay the caller's and may not be NULL, what it
 * returns as const stays its owner's, and it cannot fail if it takes no GError. One that takes a
 * GError, which may be NULL, fails by returning FALSE or NULL. "Static" means never to be freed.
 */
#pragma once

#include <libdiag/api/address.h>
#include <libdiag/api/capability.h>
#include <libdiag/decode/cm.h>
#include <libdiag/wire/counter.h>
#include <libdiag/api/error.h>
#include <libdiag/wire/field-table.h>
#include <libdiag/wire/field.h>
#include <libdiag/api/rate.h>
#include <libdiag/api/text.h>

#include <libdiag/api/counts.h>
#include <libdiag/api/fabric.h>
#include <libdiag/api/link.h>
#include <libdiag/api/masks.h>
#include <libdiag/api/node.h>
#include <libdiag/api/port.h>

#include <libdiag/api/settings.h>

#include <libdiag/decode/capture.h>
#include <libdiag/host/ibdiag-conf.h>
#include <libdiag/api/decode.h>
#include <libdiag/control/journal.h>
#include <libdiag/audit/plan.h>
#include <libdiag/control/port-list.h>
#include <libdiag/audit/thresholds.h>
#include <libdiag/export/export.h>

#include <libdiag/api/source.h>

#include <libdiag/control/change.h>
#include <libdiag/control/control.h>

#include <libdiag/api/audit.h>
#include <libdiag/audit/ignore.h>
