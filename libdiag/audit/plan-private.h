/* The insides of a plan. ibdiagkit-files(5) gives the format. */
#pragma once

#include <libdiag/api/audit.h>
#include <libdiag/base/lines.h>
#include <libdiag/export/export.h>
#include <libdiag/fabric/private.h>

struct DiagPlan {
	DiagFabric *planned;	/* the plan as a model; a port's stated rate is the one expected */
	GHashTable *actual;	/* for each planned node, the one that it is in the fabric */
	GHashTable *as_planned; /* the reverse */
	gboolean has_rates;
	GPtrArray *other_headings; /* see diag_plan_other_headings() */
	GHashTable *other_cells;   /* by planned port */
};

/* plan-read.c */
DiagPlan *diag_plan_parse(DiagLines *lines, const DiagFabric *fabric, const DiagSettings *settings,
			  GError **error);

/* plan-names.c: from two cells to a planned port. */
typedef struct DiagPlanNames DiagPlanNames;

DiagPlanNames *diag_plan_names_new(DiagPlan *plan, const DiagFabric *fabric);
void diag_plan_names_free(DiagPlanNames *names);
DiagPort *diag_plan_port(DiagPlanNames *names, const char *name, const char *port, GError **error);

/* Whether the name fits any node of the fabric, and whether it fits just one that is a switch. */
gboolean diag_plan_names_knows(const DiagPlanNames *names, const char *name);
gboolean diag_plan_names_is_switch(const DiagPlanNames *names, const char *name);

/* Whether the cell has the form of a port: "7", "Port 7", "1/3/2" or "mlx5_2/1". */
gboolean diag_plan_is_port(const char *cell);

/* The same, or the description of an adapter of the host with that name. */
gboolean diag_plan_is_port_of(const char *name, const char *cell);

/* plan-table.c: from lines to rows, and to the columns that matter. */
typedef enum {
	DIAG_PLAN_START_DEVICE,
	DIAG_PLAN_START_PORT,
	DIAG_PLAN_END_DEVICE,
	DIAG_PLAN_END_PORT,
	DIAG_PLAN_RATE,
	DIAG_PLAN_LINK_TYPE,
	DIAG_PLAN_N_COLUMNS
} DiagPlanColumn;

typedef struct {
	guint line;
	char *text;
	GPtrArray *cells;
} DiagPlanRow;

typedef struct {
	GPtrArray *rows;
	guint columns[DIAG_PLAN_N_COLUMNS];
	guint header_line; /* 0 unless it has NVIDIA's headings */
	gboolean has_unread_rates;
} DiagPlanTable;

/* Clear the table even if this fails. */
gboolean diag_plan_table_read(DiagPlanTable *table, DiagLines *lines, const DiagPlanNames *names,
			      GError **error);
void diag_plan_table_clear(DiagPlanTable *table);

/* Empty if the row or the table has no such column. */
const char *diag_plan_cell(const DiagPlanTable *table, const DiagPlanRow *row,
			   DiagPlanColumn column);

/* Whether the row has NVIDIA's four headings. */
gboolean diag_plan_row_is_header(const DiagPlanRow *row);

/* plan-columns.c. `rows` are those with a link, and `ports` has a planned port of each. */
void diag_plan_keep_others(DiagPlan *plan, const DiagPlanTable *table, const GPtrArray *rows,
			   const GPtrArray *ports);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DiagPlanTable, diag_plan_table_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagPlanNames, diag_plan_names_free)
