/* Decides what is to be sent to one port, from how it stands now. */
#include <libdiag/control/private.h>

/* clang-format off */
static const struct {
	guint state, physical;
} orders[] = {
	[DIAG_ACTION_ON]      = { 0,                 DIAG_PHYS_POLLING },
	[DIAG_ACTION_ENABLE]  = { 0,                 DIAG_PHYS_POLLING },
	[DIAG_ACTION_RESET]   = { 0,                 DIAG_PHYS_POLLING },
	[DIAG_ACTION_DISABLE] = { DIAG_STATE_DOWN,   DIAG_PHYS_DISABLED },
	[DIAG_ACTION_DOWN]    = { DIAG_STATE_DOWN,   0 },
	[DIAG_ACTION_ARM]     = { DIAG_STATE_ARMED,  0 },
	[DIAG_ACTION_ACTIVE]  = { DIAG_STATE_ACTIVE, 0 },
};
/* clang-format on */

gboolean diag_task_setting_waits(const DiagTask *task, const DiagPort *port)
{
	const DiagPort *peer = task->port->peer;
	DiagModes modes = diag_port_enabled(port),
		  far = peer ? diag_port_enabled(peer) : (DiagModes){ 0 };
	DiagRate active = diag_port_rate(task->port), best;

	if (!active.width || !active.speed || !modes.widths || !modes.speeds)
		return FALSE;
	if (!far.widths || !far.speeds || diag_link_is_plane(task->port))
		return !(modes.widths & 1U << active.width) || !(modes.speeds & 1U << active.speed);
	best = diag_modes_best(diag_modes_common(modes, far));
	return diag_rate_is_below(active, best) || diag_rate_is_below(best, active);
}

/* Returns why the action need not be sent, or NULL if it must be. */
static const char *needless(const DiagControl *control, const DiagTask *task)
{
	const DiagPort *port = task->port;
	gboolean off = diag_port_is_disabled(port);

	switch (control->change->action) {
	case DIAG_ACTION_ON:
		return off ? NULL : "it is already on";
	case DIAG_ACTION_ENABLE:
		return !diag_port_is_up(port) || diag_task_setting_waits(task, task->planned) ?
			       NULL :
			       "it is already up, and has no new rate to apply; 'reset' retrains it";
	case DIAG_ACTION_RESET:
		return off && task->listed ? "skipped, because it is Disabled" : NULL;
	case DIAG_ACTION_DISABLE:
		return off && !control->options.reason ? "it is already off" : NULL;
	case DIAG_ACTION_ARM:
	case DIAG_ACTION_ACTIVE:
		return diag_port_get(port, DIAG_FIELD_STATE) >=
				       orders[control->change->action].state ?
			       "it has reached that state already" :
			       NULL;
	default:
		return NULL;
	}
}

static void prepare_action(const DiagControl *control, DiagTask *task)
{
	DiagAction action = control->change->action;
	const char *why_not = needless(control, task);

	if (why_not) {
		diag_task_note(task, "%s", why_not);
		if (action == DIAG_ACTION_RESET)
			task->edit = (DiagEdit){ 0 };
		return;
	}
	if (action == DIAG_ACTION_RESET && diag_port_is_disabled(task->port))
		diag_task_note(task, "it is Disabled, and 'reset' enables it");
	if (orders[action].state)
		diag_edit_put(&task->edit, DIAG_FIELD_STATE, orders[action].state);
	if (orders[action].physical)
		diag_edit_put(&task->edit, DIAG_FIELD_PHYS_STATE, orders[action].physical);
	task->cuts = action == DIAG_ACTION_DISABLE && !diag_port_is_down(task->port);
	task->retrains =
		diag_port_is_up(task->port) &&
		(action == DIAG_ACTION_DOWN || orders[action].physical == DIAG_PHYS_POLLING);
}

static void list_fields(DiagTask *task)
{
	for (DiagField field = 0; field < DIAG_N_FIELDS; field++) {
		DiagFieldChange change = { field, .to = task->edit.values[field] };

		task->sends |= task->edit.has[field];
		if (!diag_edit_sets(&task->edit, field) ||
		    diag_port_holds(task->port, field, change.to))
			continue;
		change.from_known = diag_port_has(task->port, field);
		change.from = diag_port_get(task->port, field);
		g_array_append_val(task->result.fields, change);
	}
}

/* A Set with the wrong key is dropped, counts as a violation, and starts the key's lease. */
static gboolean check_key(const DiagControl *control, const DiagTask *task, GError **error)
{
	guint64 key = diag_port_get(task->port, DIAG_FIELD_M_KEY);
	gboolean may_be_hidden = !key && diag_port_get(task->port, DIAG_FIELD_M_KEY_PROTECT) == 1;

	if (!control->source->live || control->options.force)
		return TRUE;
	if (key && key != task->m_key)
		return diag_fail(error, DIAG_ERROR_REFUSED,
				 "it is protected by %s; give it with -y",
				 task->m_key ? "another M_Key" : "an M_Key");
	if (may_be_hidden && !diag_port_is_external(task->port) &&
	    !task->edit.has[DIAG_FIELD_M_KEY])
		return diag_fail(
			error, DIAG_ERROR_REFUSED,
			"its M_Key reads 0 at protection level 1, so it may be hidden, and a change "
			"could erase it; give the %s with -y, or --force if the port has no key",
			task->m_key ? "right key" : "key");
	return TRUE;
}

/* A link that is listed by both ends is retrained once, from the end that stays in reach. */
static void share_retraining(const DiagControl *control, DiagTask *task)
{
	DiagTask *other = diag_control_task_of(control, task->port->peer);

	if (!other || other == task || !other->retrains || !task->retrains || other->result.error)
		return;
	if (diag_port_route_crosses(other->port))
		task = other;
	task->yields = TRUE;
	task->retrains = FALSE;
	task->edit.has[DIAG_FIELD_STATE] = task->edit.has[DIAG_FIELD_PHYS_STATE] = FALSE;
	task->edit.values[DIAG_FIELD_STATE] = task->edit.values[DIAG_FIELD_PHYS_STATE] = 0;
	diag_task_note(task, "its link is retrained from the other end");
}

/* A number sets the oldest field alone, which surprises whoever wants to slow a link down. */
static void note_faster_speeds(const DiagControl *control, DiagTask *task)
{
	const DiagEdit *numbers = &control->change->numbers;
	DiagSpeed best = diag_modes_best(diag_port_enabled(task->planned)).speed;

	if (diag_edit_sets(numbers, DIAG_FIELD_SPEED_ENABLED) &&
	    !numbers->has[DIAG_FIELD_SPEED_EXT_ENABLED] &&
	    numbers->values[DIAG_FIELD_SPEED_ENABLED] !=
		    diag_speed_family_row(DIAG_SPEEDS_BASE)->all &&
	    best > DIAG_SPEED_QDR)
		diag_task_note(
			task,
			"%s stays enabled, since a number covers only SDR to QDR; a name, such as 'speed EDR', covers all",
			diag_speed_name(best));
}

static DiagPort *copy_as_planned(DiagControl *control, const DiagTask *task)
{
	DiagPort *planned = diag_fabric_copy_port(control->copies, task->port);

	for (DiagField field = 0; field < DIAG_N_FIELDS; field++)
		if (diag_edit_sets(&task->edit, field))
			diag_port_set(planned, field, task->edit.values[field]);
	return planned;
}

static void prepare_edit(DiagControl *control, DiagTask *task)
{
	GError *error = NULL;

	if (!diag_edit_settings(&task->edit, control->change, task->port, &error)) {
		diag_task_fail_unsent(task, error);
		return;
	}
	task->planned = control->change->has_settings ? copy_as_planned(control, task) :
							task->result.before;
	note_faster_speeds(control, task);
	prepare_action(control, task);
	share_retraining(control, task);
}

static void note_lid(const DiagControl *control, DiagTask *task)
{
	const DiagPort *port = task->port;

	if (control->options.dry_run && !task->edit.has[DIAG_FIELD_LID] &&
	    !diag_port_is_external(port) && diag_port_has(port, DIAG_FIELD_LID) &&
	    !diag_lid_is_assigned(diag_port_get(port, DIAG_FIELD_LID)))
		diag_task_note(
			task,
			"it has no LID, and will be given a placeholder LID if it rejects the Set without one");
}

static void check_task(const DiagControl *control, DiagTask *task)
{
	GError *error = NULL;

	list_fields(task);
	if (!task->sends)
		task->result.outcome = DIAG_OUTCOME_UNCHANGED;
	else if (!check_key(control, task, &error))
		diag_task_fail_unsent(task, error);
	else if (task->edit.has[DIAG_FIELD_LID] && control->tasks->len > 1)
		diag_task_failf(task, DIAG_OUTCOME_REFUSED, DIAG_ERROR_REFUSED,
				"several ports cannot be given the same LID");
	else
		note_lid(control, task);
}

void diag_control_prepare(DiagControl *control)
{
	DiagTask *task;

	FOR_EACH_TASK(task, control)
		prepare_edit(control, task);
	FOR_EACH_TASK(task, control)
		if (!task->result.error)
			check_task(control, task);
}
