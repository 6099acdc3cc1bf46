/* A control's dealings with the journal. */
#include <syslog.h>

#include <libdiag/control/journal-private.h>
#include <libdiag/control/private.h>

const DiagJournal *diag_control_journal(DiagControl *control)
{
	const DiagSettings *settings = &control->source->settings;
	g_autoptr(GError) error = NULL;

	if (!control->journal_asked)
		control->journal = diag_journal_read(control->journal_path, settings, &error);
	control->journal_asked = TRUE;
	if (error)
		diag_log(settings, DIAG_LOG_WARNING, "going on without the journal: %s",
			 error->message);
	return control->journal;
}

void diag_task_record(const DiagControl *control, DiagTask *task, gboolean is_intent)
{
	guint physical = task->edit.values[DIAG_FIELD_PHYS_STATE];
	DiagJournalChange change = {
		.port = task->result.before,
		.operations = control->change->text->str,
		.switched = physical == DIAG_PHYS_DISABLED ? "off" :
			    physical			   ? "on" :
							     NULL,
		.outcome =
			is_intent ? DIAG_JOURNAL_INTENDED : diag_outcome_name(task->result.outcome),
		.reason = control->options.reason,
		.fields = task->result.fields,
	};
	g_autofree char *line = diag_journal_line(&change);
	g_autoptr(GError) error = NULL;

	syslog(LOG_USER | LOG_NOTICE, "%s", line);
	if (!diag_journal_append(control->journal_path, line, &error) && !is_intent)
		diag_task_note(task,
			       "WARNING: this change is not in the journal: %s; syslog has it",
			       error->message);
}
