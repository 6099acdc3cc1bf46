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

#include <libdiag/wire/address.h>
#include <libdiag/wire/capability.h>
#include <libdiag/decode/cm.h>
#include <libdiag/wire/counter.h>
#include <libdiag/base/error.h>
#include <libdiag/wire/field-table.h>
#include <libdiag/wire/field.h>
#include <libdiag/wire/rate.h>
#include <libdiag/base/text.h>

#include <libdiag/fabric/counts.h>
#include <libdiag/fabric/fabric.h>
#include <libdiag/fabric/link.h>
#include <libdiag/fabric/masks.h>
#include <libdiag/fabric/node.h>
#include <libdiag/fabric/port.h>

#include <libdiag/base/settings.h>

#include <libdiag/decode/capture.h>
#include <libdiag/host/ibdiag-conf.h>
#include <libdiag/decode/decode.h>
#include <libdiag/control/journal.h>
#include <libdiag/audit/plan.h>
#include <libdiag/control/port-list.h>
#include <libdiag/audit/thresholds.h>
#include <libdiag/export/export.h>

#include <libdiag/source/source.h>

#include <libdiag/control/change.h>
#include <libdiag/control/control.h>

#include <libdiag/audit/audit.h>
#include <libdiag/audit/ignore.h>
