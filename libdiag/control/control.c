/* A control and its tasks: making them, and what each has to report. */
#include <libdiag/control/journal-private.h>
#include <libdiag/control/private.h>
#include <libdiag/fabric/panel.h>

const char *diag_outcome_name(DiagOutcome outcome)
{
	static const char *const names[] = { "not tried",	  "queried",
					     "planned",		  "unchanged",
					     "refused",		  "done",
					     "wait failed",	  DIAG_JOURNAL_NOT_APPLIED,
					     DIAG_JOURNAL_UNKNOWN };

	return names[outcome];
}

static void free_task(gpointer data)
{
	DiagTask *task = data;

	g_array_unref(task->result.fields);
	g_ptr_array_unref(task->result.cut_off);
	g_ptr_array_unref(task->result.notes);
	g_clear_error(&task->result.error);
	g_clear_pointer(&task->ways, g_array_unref);
	g_free(task);
}

DiagControl *diag_control_new(DiagSource *source, const DiagChange *change,
			      const DiagControlOptions *options)
{
	DiagControl *control = g_new0(DiagControl, 1);

	control->source = source;
	control->change = change;
	source->for_change |= !diag_change_is_query(change);
	control->options = *options;
	control->options.dry_run |= !source->live;
	control->journal_path =
		options->journal ? g_strdup(options->journal) : diag_journal_default_path();
	control->tasks = g_ptr_array_new_with_free_func(free_task);
	control->by_port = g_hash_table_new(NULL, NULL);
	control->lock = -1;
	control->copies = diag_fabric_new();
	return control;
}

void diag_control_free(DiagControl *control)
{
	if (!control)
		return;
	diag_control_unlock(control);
	g_hash_table_unref(control->by_port);
	g_ptr_array_unref(control->tasks);
	g_clear_pointer(&control->elsewhere, g_ptr_array_unref);
	diag_fabric_free(control->copies);
	diag_journal_free(control->journal);
	g_free(control->journal_path);
	g_free(control);
}

const DiagResult *diag_control_result(const DiagControl *control, guint index)
{
	return index < control->tasks->len ? &((DiagTask *)control->tasks->pdata[index])->result :
					     NULL;
}

void diag_task_note(DiagTask *task, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_ptr_array_add(task->result.notes, g_strdup_vprintf(format, args));
	va_end(args);
}

static void fail(DiagTask *task, DiagOutcome outcome, GError *error)
{
	task->result.outcome = outcome;
	g_clear_error(&task->result.error);
	task->result.error = error;
}

void diag_task_fail_unsent(DiagTask *task, GError *error)
{
	fail(task,
	     error->code == DIAG_ERROR_REFUSED ? DIAG_OUTCOME_REFUSED : DIAG_OUTCOME_NOT_TRIED,
	     error);
}

void diag_task_failf(DiagTask *task, DiagOutcome outcome, DiagError code, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	fail(task, outcome, g_error_new_valist(DIAG_ERROR, code, format, args));
	va_end(args);
}

DiagTask *diag_control_task_of(const DiagControl *control, const DiagPort *port)
{
	return g_hash_table_lookup(control->by_port, port);
}

static void add_task(DiagControl *control, DiagPort *port, gboolean listed)
{
	DiagPort *before;
	DiagTask *task;

	if (diag_control_task_of(control, port))
		return;
	before = diag_fabric_copy_port(control->copies, port);
	if (port->peer)
		diag_port_link(before, diag_fabric_copy_port(control->copies, port->peer));
	task = g_new0(DiagTask, 1);
	task->port = port;
	task->listed = listed;
	task->m_key = control->source->settings.m_key;
	task->result.before = task->result.after = before;
	task->result.fields = g_array_new(FALSE, FALSE, sizeof(DiagFieldChange));
	task->result.cut_off = g_ptr_array_new();
	task->result.notes = g_ptr_array_new_with_free_func(g_free);
	g_ptr_array_add(control->tasks, task);
	g_hash_table_insert(control->by_port, port, task);
}

gboolean diag_control_add(DiagControl *control, const DiagTarget *target, guint number,
			  GError **error)
{
	DiagPort *port;

	if (!diag_control_lock(control, error))
		return FALSE;
	if (!control->options.peer)
		diag_source_aim(control->source, target, number);
	port = diag_control_resolve(control, target, number, error);
	if (port)
		add_task(control, port, FALSE);
	return port != NULL;
}

gboolean diag_control_find_label(DiagControl *control, const DiagTarget *target, const char *label,
				 guint *number, GError **error)
{
	const DiagPort *end = diag_control_lock(control, error) ?
				      diag_source_find(control->source, target, error) :
				      NULL;

	if (!end || !diag_node_find_panel(end->node, label, number, error))
		return FALSE;
	diag_log(&control->source->settings, DIAG_LOG_WARNING, "%s of %s is port %u", label,
		 diag_node_label(end->node), *number);
	return TRUE;
}

static gboolean add_listed(DiagControl *control, const DiagListedPort *listed, GError **error)
{
	guint number = listed->port;
	DiagPort *port = NULL;

	if (!listed->label ||
	    diag_control_find_label(control, &listed->target, listed->label, &number, error))
		port = diag_control_resolve(control, &listed->target, number, error);
	if (!port) {
		if (listed->place)
			g_prefix_error(error, "%s: ", listed->place);
		return FALSE;
	}
	if (listed->switch_end && !diag_port_is_external(port))
		port = port->peer && diag_port_is_external(port->peer) ? port->peer : NULL;
	if (port)
		add_task(control, port, TRUE);
	else
		diag_log(&control->source->settings, DIAG_LOG_WARNING,
			 "%s: skipped, because neither end of the link is a switch", listed->place);
	return TRUE;
}

gboolean diag_control_add_list(DiagControl *control, const GPtrArray *list, GError **error)
{
	/* One sweep puts all the listed ports in one model, where they can be judged together. */
	if (list->len &&
	    (!diag_control_lock(control, error) || !diag_source_fabric(control->source, error)))
		return FALSE;
	for (guint i = 0; i < list->len; i++)
		if (!add_listed(control, list->pdata[i], error))
			return FALSE;
	return TRUE;
}
