/* Refuses speeds and widths with which a link would not come back, or might not. */
#include <libdiag/control/private.h>

static DiagModes planned_modes(const DiagControl *control, const DiagPort *port)
{
	const DiagTask *task = diag_control_task_of(control, port);

	return diag_port_enabled(task && task->planned ? task->planned : port);
}

static gboolean narrows(DiagModes from, DiagModes to)
{
	return (from.widths & ~to.widths) || (from.speeds & ~to.speeds);
}

/* The far end has shown that it takes the active rate, and every port takes SDR. */
static void check_alone(const DiagControl *control, DiagTask *task, DiagModes own)
{
	DiagRate active = diag_port_rate(task->port);

	if (!(own.widths & 1U << active.width) ||
	    !(own.speeds & (1U << active.speed | 1U << DIAG_SPEED_SDR)))
		diag_task_refuse(
			control, task,
			"the speeds and widths that its far end enables are unknown, so the link might not come back");
}

/* Whether a link that has already failed to train wider is left with only wider widths. */
static gboolean forces_failed_width(const DiagPort *port, DiagModes common)
{
	guint tried = diag_port_enabled(port).widths & diag_port_enabled(port->peer).widths;
	guint active = 1U << diag_port_rate(port).width, up_to_active = 2 * active - 1;

	return (tried & active) && (tried & ~up_to_active) && !(common.widths & up_to_active);
}

static void check_against(const DiagControl *control, DiagTask *task, DiagModes own, DiagModes far)
{
	DiagModes common = diag_modes_common(own, far);
	guint named = control->change->names.speeds;
	g_autofree char *peer = diag_port_label(task->port->peer);
	g_autofree char *offered =
		common.widths ? diag_speeds_text(far.speeds) : diag_widths_text(far.widths);
	g_autofree char *left = diag_rate_name(diag_modes_best(common));

	if (!common.widths || !common.speeds)
		diag_task_refuse(
			control, task,
			"the two ends would have nothing in common, and the link to %s would be lost: that end enables %s",
			peer, offered);
	/* A speed given by name leaves SDR enabled too, which must not pass for it. */
	else if (named && !(named & common.speeds))
		diag_task_refuse(
			control, task,
			"the far end enables none of the speeds that you named, and the link to %s would fall to %s: that end enables %s",
			peer, left, offered);
	else if (diag_port_route_crosses(task->port) && forces_failed_width(task->port, common))
		diag_task_refuse(
			control, task,
			"its link has failed to train at that width, and if it fails again this host could not reach the port; set it on %s instead",
			peer);
}

static gboolean keeps_active_rate(const DiagPort *port, DiagModes modes)
{
	DiagRate active = diag_port_rate(port);

	return modes.widths & 1U << active.width && modes.speeds & 1U << active.speed;
}

void diag_task_guard_rate(const DiagControl *control, DiagTask *task)
{
	const DiagPort *port = task->port;
	DiagModes own = diag_port_enabled(task->planned);
	DiagModes far = port->peer ? planned_modes(control, port->peer) : (DiagModes){ 0 };
	/* A training also brings out a setting that was left waiting by someone else. */
	gboolean trains = task->edit.values[DIAG_FIELD_PHYS_STATE] == DIAG_PHYS_POLLING;

	if (!diag_port_is_up(port) || !port->number || !own.widths || !own.speeds ||
	    (!trains && !narrows(diag_port_enabled(port), own)))
		return;
	if (far.widths && far.speeds)
		check_against(control, task, own, far);
	else
		check_alone(control, task, own);
	/* No cable says which rates it carries; only the active one is known to work. */
	task->risks_link =
		!task->result.error && port->peer && !keeps_active_rate(port, own) &&
		(diag_port_is_external(port) ?
			 diag_port_route_crosses(port) || !control->source->live :
			 diag_port_owns_lid(port, diag_port_get(port, DIAG_FIELD_SM_LID)));
}
