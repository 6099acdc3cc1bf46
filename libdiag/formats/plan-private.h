/* The insides of a plan. ibdiagkit-files(5) gives the format. */
#pragma once

#include <libdiag/fabric/private.h>
#include <libdiag/formats/lines.h>
#include <libdiag/formats/plan.h>

#pragma GCC visibility push(hidden)

struct DiagPlan {
	DiagFabric *planned; /* the plan as a model; a port's stated rate is the one expected */
	GHashTable *actual;  /* for each planned node, the one that it is in the fabric */
	gboolean has_rates;
};

/* plan-read.c */
DiagPlan *diag_plan_parse(DiagLines *lines, const DiagFabric *fabric, const DiagSettings *settings,
			  GError **error);

/* plan-names.c: from two cells to a planned port. */
typedef struct DiagPlanNames DiagPlanNames;

DiagPlanNames *diag_plan_names_new(DiagPlan *plan, const DiagFabric *fabric);
void diag_plan_names_free(DiagPlanNames *names);
gboolean diag_plan_names_knows(const DiagPlanNames *names, const char *name);
DiagPort *diag_plan_port(DiagPlanNames *names, const char *name, const char *port, GError **error);

/* Whether the cell has the form of a port: "7", "Port 7", "1/3/2" or "mlx5_2/1". */
gboolean diag_plan_is_port(const char *cell);

#pragma GCC visibility pop
