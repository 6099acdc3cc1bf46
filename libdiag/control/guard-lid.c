/* Refuses a LID or LMC with which two ports would answer to one LID. */
#include <libdiag/control/private.h>

/* A port that was read before the sweep is also in the swept fabric, as another object. */
static gboolean is_same_port(const DiagPort *a, const DiagPort *b)
{
	return a == b || (a->node->fabric != b->node->fabric && a->guid == b->guid);
}

const DiagPort *diag_other_lid_owner(const DiagFabric *fabric, const DiagPort *port, guint lid)
{
	const GPtrArray *owners = diag_fabric_lid_owners(fabric, lid);

	for (guint i = 0; owners && i < owners->len; i++)
		if (!is_same_port(owners->pdata[i], port))
			return owners->pdata[i];
	return NULL;
}

/* A port ignores the low LMC bits of a LID, so with an odd base it answers below that too. */
static gboolean answers_to(const DiagPort *port, guint lid)
{
	guint base = diag_port_get(port, DIAG_FIELD_LID), lmc = diag_port_get(port, DIAG_FIELD_LMC);

	return diag_port_owns_lid(port, lid) ||
	       (diag_lid_is_assigned(base) && lid >> lmc == base >> lmc);
}

static gboolean knows_all_lids(const DiagFabric *fabric)
{
	DIAG_FOR_EACH_NODE(node, fabric)
		DIAG_FOR_EACH_PORT(port, node)
			if (diag_port_end_port(port) == port &&
			    diag_record_failed(diag_port_record(port, DIAG_ATTR_PORT_INFO)))
				return FALSE;
	return diag_fabric_is_mapped(fabric);
}

static void check_task(const DiagControl *control, DiagTask *task, const DiagFabric *fabric)
{
	guint base = diag_port_get(task->planned, DIAG_FIELD_LID);
	guint count = 1U << diag_port_get(task->planned, DIAG_FIELD_LMC);

	for (guint lid = base / count * count; lid < base + count; lid++) {
		const DiagPort *owner =
			answers_to(task->planned, lid) && !answers_to(task->port, lid) ?
				diag_other_lid_owner(fabric, task->port, lid) :
				NULL;
		g_autofree char *label = owner ? diag_port_label(owner) : NULL;

		if (owner) {
			diag_task_refuse(control, task, "it would share LID %u with %s", lid,
					 label);
			return;
		}
	}
}

void diag_control_guard_lids(DiagControl *control)
{
	const guint8 *has = control->change->numbers.has;
	const DiagFabric *fabric;
	gboolean is_sure;
	DiagTask *task;

	if (!has[DIAG_FIELD_LID] && !has[DIAG_FIELD_LMC])
		return;
	fabric = diag_control_map(control);
	is_sure = fabric && knows_all_lids(fabric);
	FOR_EACH_TASK(task, control) {
		if (fabric && !task->result.error)
			check_task(control, task, fabric);
		if (!is_sure && !task->result.error)
			diag_task_note(
				task,
				"part of the fabric could not be read, so a port there may already have this LID");
	}
}
