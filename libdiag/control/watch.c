/* Reads a port whose link may be down, and follows the link on its way back. */
#include <libdiag/control/journal-private.h>
#include <libdiag/control/private.h>

enum {
	WAIT_PAUSE = 100000
};

gboolean diag_control_is_stopped(const DiagControl *control)
{
	return diag_is_stopped(&control->source->settings);
}

static gboolean read_with_key(DiagEngine *engine, const DiagTask *task, guint64 key)
{
	DiagHeader *header = diag_engine_header(engine);
	guint64 usual = header->m_key;
	gboolean answered;

	header->m_key = key;
	answered = diag_read_attr(engine, task->port, DIAG_ATTR_PORT_INFO, NULL);
	if (answered && diag_port_has(task->result.before, DIAG_FIELD_VENDOR_ACTIVE))
		answered = diag_read_attr(engine, task->port, DIAG_ATTR_VENDOR_PORT, NULL);
	header->m_key = usual;
	return answered;
}

static gboolean has_left(const DiagPort *now, const DiagPort *before)
{
	return diag_port_is_down(now) ||
	       diag_port_get(now, DIAG_FIELD_STATE) < diag_port_get(before, DIAG_FIELD_STATE) ||
	       diag_port_rate(now).gbps != diag_port_rate(before).gbps;
}

/* Asking the far side of a link that is down would only time out, so the near end is asked. */
static gboolean near_end_says_wait(DiagEngine *engine, DiagTask *task)
{
	DiagPort *near = task->crosses ? task->port->peer : NULL;

	if (!near || !task->result.before->peer ||
	    !diag_read_attr(engine, near, DIAG_ATTR_PORT_INFO, NULL))
		return FALSE;
	task->dropped |= has_left(near, task->result.before->peer);
	return !task->dropped || diag_port_is_down(near);
}

gboolean diag_task_look(DiagControl *control, DiagTask *task)
{
	DiagEngine *engine = control->source->engine;
	guint64 old_key = control->source->settings.m_key;
	gboolean answered;

	if (near_end_says_wait(engine, task))
		return FALSE;
	answered = read_with_key(engine, task, task->m_key);
	if (!answered && task->m_key != old_key &&
	    (answered = read_with_key(engine, task, old_key)))
		task->m_key = old_key;
	if (answered && (task->retrains || task->cuts))
		task->dropped |= has_left(task->port, task->result.before);
	return answered;
}

char *diag_task_unheld(const DiagTask *task)
{
	for (DiagField field = 0; field < DIAG_N_FIELDS; field++) {
		g_autofree char *wanted = NULL;
		g_autofree char *read = NULL;

		if (field == DIAG_FIELD_STATE || field == DIAG_FIELD_PHYS_STATE ||
		    !diag_edit_sets(&task->edit, field) ||
		    diag_port_holds(task->port, field, task->edit.values[field]))
			continue;
		if (diag_field_info(field)->format == DIAG_FORMAT_KEY)
			return g_strdup("the port does not have the new M_Key");
		wanted = diag_field_text(field, task->edit.values[field]);
		read = diag_field_text(field, diag_port_get(task->port, field));
		return g_strdup_printf("%s reads %s, not %s", diag_field_info(field)->name, read,
				       wanted);
	}
	return NULL;
}

static guint goal_of(const DiagControl *control, const DiagTask *task)
{
	return control->options.wait_s ? DIAG_STATE_ACTIVE :
					 diag_port_get(task->result.before, DIAG_FIELD_STATE);
}

static const char *likely_cause(const DiagPort *port)
{
	switch (diag_port_get(port, DIAG_FIELD_PHYS_STATE)) {
	case DIAG_PHYS_POLLING:
	case DIAG_PHYS_SLEEP:
		return "no cable, or the far end is off or has no speed or width in common";
	case DIAG_PHYS_LINK_UP:
		return "no subnet manager has activated it";
	default:
		return "the link does not finish training; suspect the cable";
	}
}

/* The journal's entry for the port's far end, unless that is known to be on again. */
static const DiagJournalEntry *far_end_entry(DiagControl *control, const DiagPort *port)
{
	const DiagJournal *journal = diag_control_journal(control);
	const DiagNode *node =
		journal ? diag_fabric_lookup(journal->fabric, port->node->guid) : NULL;
	const DiagPort *recalled = node ? diag_node_port(node, port->number) : NULL;
	const DiagPort *far = recalled ? recalled->peer : NULL, *seen;

	if (!far)
		return NULL;
	node = diag_fabric_lookup(port->node->fabric, far->node->guid);
	seen = node ? diag_node_port(node, far->number) : NULL;
	if (seen && diag_port_has(seen, DIAG_FIELD_PHYS_STATE) && !diag_port_is_disabled(seen))
		return NULL;
	return diag_journal_find(journal, far);
}

static char *cause_of(DiagControl *control, const DiagPort *port)
{
	const DiagJournalEntry *entry =
		diag_port_is_down(port) ? far_end_entry(control, port) : NULL;
	g_autofree char *label = entry ? diag_port_label(entry->port) : NULL;
	g_autofree char *how = entry ? diag_journal_entry_text(entry) : NULL;

	return entry ? g_strdup_printf("its far end, %s, was switched off %s", label, how) :
		       g_strdup(likely_cause(port));
}

static DiagOutcome outcome_if_wait_fails(const DiagTask *task)
{
	return task->result.outcome == DIAG_OUTCOME_DONE ? DIAG_OUTCOME_WAIT_FAILED :
							   task->result.outcome;
}

static void report_stuck(DiagControl *control, DiagTask *task, guint seconds)
{
	const DiagPort *seen = task->crosses && task->port->peer ? task->port->peer : task->port;
	g_autofree char *states = diag_port_state_text(seen);
	g_autofree char *cause = cause_of(control, seen);
	DiagOutcome outcome = outcome_if_wait_fails(task);

	if (diag_control_is_stopped(control))
		diag_task_failf(task, outcome, DIAG_ERROR_INTERRUPTED,
				"interrupted while waiting for the link");
	else if (!diag_port_has(seen, DIAG_FIELD_STATE))
		diag_task_failf(task, outcome, DIAG_ERROR_SILENT,
				"it stopped answering during the wait for its link");
	else if (diag_port_is_disabled(seen))
		diag_task_failf(task, outcome, DIAG_ERROR_NOT_APPLIED,
				"the link cannot come up, because %s is Disabled",
				seen == task->port ? "it" : "its far end");
	else
		diag_task_failf(task, outcome, DIAG_ERROR_NOT_APPLIED,
				"after %u s the link is stuck at %s: %s", seconds, states, cause);
}

static void judge_arrival(DiagControl *control, DiagTask *task)
{
	DiagOutcome outcome = outcome_if_wait_fails(task);
	g_autofree char *unheld = diag_task_unheld(task);
	g_autofree char *active = NULL;
	g_autofree char *enabled = NULL;
	DiagVerdict verdict;

	diag_source_refresh_peer(control->source, task->port);
	verdict = diag_link_verdict(task->port);
	active = diag_rate_text(verdict.active);
	enabled = diag_rate_name(verdict.enabled);
	if (unheld)
		diag_task_failf(task, outcome, DIAG_ERROR_NOT_APPLIED,
				"the subnet manager has undone a setting: %s", unheld);
	else if (control->change->has_settings && !task->dropped &&
		 diag_port_is_up(task->result.before) && diag_task_setting_waits(task, task->port))
		diag_task_failf(task, outcome, DIAG_ERROR_NOT_APPLIED,
				"the link has not retrained, and still runs at %s; add 'reset'",
				active);
	else if (verdict.trained_low)
		diag_task_failf(
			task, outcome, DIAG_ERROR_NOT_APPLIED,
			"the link is Active at %s, but both ends enable %s; suspect the cable",
			active, enabled);
	else if (task->port->number && !verdict.judged)
		diag_task_failf(
			task, outcome, DIAG_ERROR_SILENT,
			"the link is Active at %s, but its far end could not be read to check that this is the best rate",
			active);
}

/* Returns whether the task needs no more waiting. */
static gboolean poll_task(DiagControl *control, DiagTask *task)
{
	if (!diag_task_look(control, task))
		return FALSE;
	if (diag_port_is_disabled(task->port)) {
		report_stuck(control, task, 0);
		return TRUE;
	}
	if (!diag_port_is_up(task->port) ||
	    diag_port_get(task->port, DIAG_FIELD_STATE) < goal_of(control, task))
		return FALSE;
	if (control->options.wait_s)
		judge_arrival(control, task);
	return TRUE;
}

void diag_control_wait(DiagControl *control, GPtrArray *tasks)
{
	guint seconds = control->options.wait_s ?: DIAG_DEFAULT_WAIT_S;
	gint64 deadline = g_get_monotonic_time() + (gint64)seconds * G_USEC_PER_SEC;

	while (!diag_control_is_stopped(control)) {
		for (guint i = tasks->len; i-- > 0;)
			if (poll_task(control, tasks->pdata[i]))
				g_ptr_array_remove_index_fast(tasks, i);
		if (!tasks->len || g_get_monotonic_time() > deadline)
			break;
		g_usleep(WAIT_PAUSE);
	}
	for (guint i = 0; i < tasks->len; i++)
		report_stuck(control, tasks->pdata[i], seconds);
	g_ptr_array_set_size(tasks, 0);
}
