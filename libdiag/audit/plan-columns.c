/* The columns of a plan that no rule reads, such as racks and cable IDs, kept for work orders. */
#include <libdiag/audit/audit.h>
#include <libdiag/audit/plan-private.h>

enum {
	MAX_OTHER_COLUMNS = 64
};

static const char *cell_at(const DiagPlanRow *row, guint index)
{
	return row && index < row->cells->len ? row->cells->pdata[index] : "";
}

/* The last row before the first link that has words above both of its ports. */
static const DiagPlanRow *find_headings(const DiagPlanTable *table, const DiagPlanRow *first)
{
	const DiagPlanRow *found = NULL;

	for (guint i = 0; table->rows->pdata[i] != first; i++)
		if (*diag_plan_cell(table, table->rows->pdata[i], DIAG_PLAN_START_PORT) &&
		    *diag_plan_cell(table, table->rows->pdata[i], DIAG_PLAN_END_PORT) &&
		    (!table->header_line || diag_plan_row_is_header(table->rows->pdata[i])))
			found = table->rows->pdata[i];
	return found;
}

static gboolean is_other(const DiagPlanTable *table, const GPtrArray *rows, guint index)
{
	for (DiagPlanColumn column = 0; column <= DIAG_PLAN_END_PORT; column++)
		if (table->columns[column] == index)
			return FALSE;
	for (guint i = 0; i < rows->len; i++)
		if (*cell_at(rows->pdata[i], index))
			return TRUE;
	return FALSE;
}

void diag_plan_keep_others(DiagPlan *plan, const DiagPlanTable *table, const GPtrArray *rows,
			   const GPtrArray *ports)
{
	const DiagPlanRow *headings = find_headings(table, rows->pdata[0]);
	guint others[MAX_OTHER_COLUMNS], count = 0;

	for (guint index = 0; index < MAX_OTHER_COLUMNS; index++) {
		const char *heading = cell_at(headings, index);

		if (!is_other(table, rows, index))
			continue;
		others[count++] = index;
		g_ptr_array_add(plan->other_headings,
				*heading ? g_strdup(heading + (*heading == '#')) :
					   g_strdup_printf("column %u", index + 1));
	}
	for (guint i = 0; count && i < rows->len; i++) {
		GPtrArray *cells = g_ptr_array_sized_new(count);
		const DiagPort *port = ports->pdata[i];

		for (guint j = 0; j < count; j++)
			g_ptr_array_add(cells, (gpointer)diag_fabric_keep_text(
						       plan->planned, NULL,
						       cell_at(rows->pdata[i], others[j])));
		g_hash_table_insert(plan->other_cells, (gpointer)port, cells);
		g_hash_table_insert(plan->other_cells, port->peer, g_ptr_array_ref(cells));
	}
}

const GPtrArray *diag_plan_other_headings(const DiagPlan *plan)
{
	return plan->other_headings;
}

static const DiagPort *as_planned(const DiagPlan *plan, const DiagPort *port)
{
	const DiagNode *node;

	if (!port || port->node->fabric == plan->planned)
		return port;
	node = g_hash_table_lookup(plan->as_planned, port->node);
	return node ? diag_node_port(node, port->number) : NULL;
}

/* Where the two ends are in different rows, a cable has moved. An adapter keeps its cable. */
const GPtrArray *diag_plan_other_cells(const DiagPlan *plan, const DiagPort *a, const DiagPort *b)
{
	const GPtrArray *of_a = g_hash_table_lookup(plan->other_cells, as_planned(plan, a));
	const GPtrArray *of_b = g_hash_table_lookup(plan->other_cells, as_planned(plan, b));

	return !of_a || (of_b && b->node->type != DIAG_NODE_SWITCH) ? of_b : of_a;
}
