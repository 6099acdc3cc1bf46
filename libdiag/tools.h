/* All that the tools may use: the installed library, and the rest of libcore that is not private.
 */
#pragma once

#include <libdiag/audit/audit.h>
#include <libdiag/audit/thresholds.h>
#include <libdiag/base/gzip.h>
#include <libdiag/base/hostlist.h>
#include <libdiag/base/text.h>
#include <libdiag/control/control.h>
#include <libdiag/decode/capture.h>
#include <libdiag/diag.h>
#include <libdiag/export/export.h>
#include <libdiag/fabric/counts.h>
#include <libdiag/fabric/fabric.h>
#include <libdiag/fabric/index.h>
#include <libdiag/fabric/missing.h>
#include <libdiag/fabric/panel.h>
#include <libdiag/fabric/sources.h>
#include <libdiag/host/drivers.h>
#include <libdiag/host/ibdiag-conf.h>
#include <libdiag/phy/verdict.h>
#include <libdiag/routing/managers.h>
#include <libdiag/routing/partitions.h>
#include <libdiag/routing/routes.h>
#include <libdiag/source/names.h>
#include <libdiag/source/source.h>
