/* A cabling plan, as it comes out of a spreadsheet. */
#pragma once

#include <libdiag/api/fabric.h>
#include <libdiag/api/settings.h>

G_BEGIN_DECLS

typedef struct DiagPlan DiagPlan;

/*
 * Reads a plan, and ties its names and port labels to the nodes of `fabric`, which must outlast it.
 * Rows that are passed over are reported to the settings' log. Whatever is ambiguous fails, with
 * the line, as DIAG_ERROR_FORMAT or _AMBIGUOUS. Free with diag_plan_free(), which accepts NULL.
 */
DiagPlan *diag_plan_read(const char *path, const DiagFabric *fabric, const DiagSettings *settings,
			 GError **error);
void diag_plan_free(DiagPlan *plan);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagPlan, diag_plan_free)

G_END_DECLS
