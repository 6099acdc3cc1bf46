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
#include <libdiag/wire/cm.h>
#include <libdiag/wire/counter.h>
#include <libdiag/wire/error.h>
#include <libdiag/wire/field-table.h>
#include <libdiag/wire/field.h>
#include <libdiag/wire/rate.h>
#include <libdiag/wire/text.h>

#include <libdiag/fabric/counts.h>
#include <libdiag/fabric/fabric.h>
#include <libdiag/fabric/link.h>
#include <libdiag/fabric/masks.h>
#include <libdiag/fabric/node.h>
#include <libdiag/fabric/port.h>

#include <libdiag/mad/settings.h>

#include <libdiag/formats/capture.h>
#include <libdiag/formats/config.h>
#include <libdiag/formats/decode.h>
#include <libdiag/formats/journal.h>
#include <libdiag/formats/plan.h>
#include <libdiag/formats/port-list.h>
#include <libdiag/formats/thresholds.h>
#include <libdiag/formats/write.h>

#include <libdiag/source/source.h>

#include <libdiag/control/change.h>
#include <libdiag/control/control.h>

#include <libdiag/audit/audit.h>
#include <libdiag/audit/ignore.h>
