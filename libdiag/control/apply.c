/* Sends one port's Sets, and finds by fresh Gets what came of them. */
#include <libdiag/control/private.h>

enum {
	PLACEHOLDER_LID = 0x1234,
	LOOK_PAUSE = 20000,
	CONFIRM_TIME = 3 * G_USEC_PER_SEC, /* a link keeps its old state for a moment */
};

static const DiagField lid_fields[] = { DIAG_FIELD_LID, DIAG_FIELD_SM_LID };

/* A route that was right a moment ago may lead elsewhere now. */
static gboolean check_identity(DiagEngine *engine, const DiagPort *port, GError **error)
{
	g_autoptr(DiagRecord) info = diag_read_node_info(engine, diag_port_route(port), error);

	if (!info)
		return FALSE;
	if (diag_record_get(info, DIAG_FIELD_NODE_GUID) != port->node->guid)
		return diag_fail(error, DIAG_ERROR_REFUSED, "its route now leads to another node");
	if (port->node->type != DIAG_NODE_SWITCH &&
	    diag_record_get(info, DIAG_FIELD_ENTRY_PORT) != port->number)
		return diag_fail(error, DIAG_ERROR_REFUSED,
				 "an adapter's port can be changed only over its own link");
	return TRUE;
}

/* The reply to a Set may only echo it, but an echo has no physical state. */
static gboolean shows_drop(const DiagTask *task, const DiagReply *reply)
{
	g_autoptr(DiagRecord) info = diag_record_new(DIAG_ATTR_PORT_INFO, reply->data, reply->size);
	guint state = diag_record_get(info, DIAG_FIELD_STATE);

	return state && diag_record_get(info, DIAG_FIELD_PHYS_STATE) &&
	       state < diag_port_get(task->result.before, DIAG_FIELD_STATE);
}

static DiagReply send_set(DiagEngine *engine, DiagTask *task, DiagAttr attr)
{
	g_autoptr(GBytes) payload = diag_edit_payload(&task->edit, task->port, attr);
	DiagRequest request = diag_attr_request(task->port, attr);
	guint8 data[DIAG_MAD_SIZE];
	DiagReply reply;

	if (!payload)
		return (DiagReply){ DIAG_REPLY_OK };
	request.set = TRUE;
	request.cuts_own_way = task->crosses;
	*(attr == DIAG_ATTR_PORT_INFO ? &task->result.sent_set : &task->result.sent_vendor_set) =
		TRUE;
	reply = diag_engine_call(engine, request, diag_port_route(task->port), payload, data, NULL);
	if (reply.outcome == DIAG_REPLY_OK && attr == DIAG_ATTR_PORT_INFO)
		task->dropped |= shows_drop(task, &reply);
	return (DiagReply){ reply.outcome, reply.status, .busy = reply.busy };
}

static gboolean state_is_reached(const DiagTask *task)
{
	guint state = task->edit.values[DIAG_FIELD_STATE];
	guint physical = task->edit.values[DIAG_FIELD_PHYS_STATE];
	gboolean off = diag_port_is_disabled(task->port);

	if (physical)
		return physical == DIAG_PHYS_DISABLED ? off :
							!off && (!task->retrains || task->dropped);
	/* A state moves on by itself: Down to Initialize, and Armed to Active. */
	if (state == DIAG_STATE_DOWN)
		return task->dropped ||
		       diag_port_get(task->port, DIAG_FIELD_STATE) < DIAG_STATE_ARMED;
	return diag_port_get(task->port, DIAG_FIELD_STATE) >= state;
}

static guint placeholder_for(const DiagPort *port, DiagField field)
{
	guint lid = PLACEHOLDER_LID;

	while (field == DIAG_FIELD_LID && lid < DIAG_MAX_LID &&
	       diag_other_lid_owner(port->node->fabric, port, lid))
		lid++;
	return lid;
}

/* A rejection came back over the link, so there is no drop to wait for. */
static gboolean look_after_rejection(DiagControl *control, DiagTask *task)
{
	gboolean crosses = task->crosses, answered;

	task->crosses = FALSE;
	answered = diag_task_look(control, task);
	task->crosses = crosses;
	return answered;
}

/* An end port refuses LID 0 even as it read it, so one that has none could never be enabled. */
static gboolean put_placeholders(DiagControl *control, DiagTask *task)
{
	g_autofree char *unheld = NULL;
	gboolean put = FALSE;

	if (diag_port_is_external(task->port) || !look_after_rejection(control, task))
		return FALSE;
	/* A Set that is rejected may have been applied all the same. */
	unheld = diag_task_unheld(task);
	if (!unheld && state_is_reached(task))
		return FALSE;
	for (guint i = 0; i < G_N_ELEMENTS(lid_fields); i++) {
		DiagFieldChange change = { lid_fields[i], TRUE,
					   diag_port_get(task->port, lid_fields[i]),
					   placeholder_for(task->port, lid_fields[i]) };

		if (task->edit.has[change.field] || diag_lid_is_assigned(change.from))
			continue;
		diag_edit_put(&task->edit, change.field, change.to);
		g_array_append_val(task->result.fields, change);
		diag_task_note(
			task,
			"it has no %s and rejected the Set, so the placeholder 0x%x was sent; a subnet manager may keep it",
			diag_field_info(change.field)->name, (guint)change.to);
		put = TRUE;
	}
	return put;
}

static DiagReply send_sets(DiagControl *control, DiagTask *task)
{
	DiagEngine *engine = control->source->engine;
	DiagReply reply = send_set(engine, task, DIAG_ATTR_VENDOR_PORT);

	if (reply.outcome == DIAG_REPLY_REJECTED)
		return reply;
	reply = send_set(engine, task, DIAG_ATTR_PORT_INFO);
	if (reply.outcome == DIAG_REPLY_REJECTED && put_placeholders(control, task))
		reply = send_set(engine, task, DIAG_ATTR_PORT_INFO);
	return reply;
}

/* Looks until the state is reached or time is up. Returns whether the port answered at the end. */
static gboolean observe(DiagControl *control, DiagTask *task, gboolean rejected)
{
	gint64 start = g_get_monotonic_time();
	gint64 way_back = (gint64)(control->options.wait_s ?: DIAG_DEFAULT_WAIT_S) * G_USEC_PER_SEC;

	for (;; g_usleep(LOOK_PAUSE)) {
		gboolean answered = diag_task_look(control, task);
		gboolean is_away = !answered && task->crosses && task->dropped;
		gint64 spent = g_get_monotonic_time() - start;

		if (answered ? rejected || state_is_reached(task) : is_away && task->cuts)
			return answered;
		if (is_away && (spent > way_back || diag_control_is_stopped(control)))
			return FALSE;
		if (!is_away && spent > CONFIRM_TIME) {
			task->crosses = FALSE;
			return answered || diag_task_look(control, task);
		}
	}
}

static char *describe_reply(DiagReply reply)
{
	if (reply.outcome == DIAG_REPLY_REJECTED)
		return g_strdup_printf("the Set was rejected with status 0x%02x", reply.status);
	if (reply.busy)
		return g_strdup("the port answered BUSY to every attempt at the Set");
	return g_strdup(reply.outcome == DIAG_REPLY_OK ?
				"the Set was accepted" :
				"the Set got no answer (a wrong M_Key is a likely cause; see -y)");
}

static void conclude_answered(DiagTask *task, DiagReply reply)
{
	g_autofree char *unheld = diag_task_unheld(task);
	g_autofree char *sent = describe_reply(reply);
	g_autofree char *states = diag_port_state_text(task->port);

	if (unheld)
		diag_task_failf(task, DIAG_OUTCOME_NOT_APPLIED, DIAG_ERROR_NOT_APPLIED,
				"%s, and %s", sent, unheld);
	else if (!state_is_reached(task))
		diag_task_failf(task, DIAG_OUTCOME_NOT_APPLIED, DIAG_ERROR_NOT_APPLIED,
				"%s, and the port stays %s", sent, states);
	else if (reply.outcome == DIAG_REPLY_SILENT && !task->crosses)
		diag_task_note(
			task,
			"the reply to the Set was lost, but reading the port shows that it was applied");
	else if (reply.outcome == DIAG_REPLY_REJECTED)
		diag_task_note(task, "%s, but reading the port shows the requested values", sent);
}

static void conclude_unanswered(const DiagControl *control, DiagTask *task, DiagReply reply)
{
	g_autofree char *sent = describe_reply(reply);

	diag_port_store(task->port, diag_record_new_empty(DIAG_ATTR_PORT_INFO, DIAG_RECORD_SILENT));
	if (task->crosses && task->dropped)
		diag_port_unlink(task->port);
	if (task->crosses && task->dropped && task->cuts)
		diag_task_note(
			task,
			"it can no longer be reached; the near end shows that the link is down");
	else if (task->crosses && task->dropped && diag_control_is_stopped(control))
		diag_task_failf(
			task, DIAG_OUTCOME_UNKNOWN, DIAG_ERROR_INTERRUPTED,
			"interrupted while the link retrains, so the port was not read back");
	else if (task->crosses && task->dropped)
		diag_task_failf(
			task, DIAG_OUTCOME_UNKNOWN, DIAG_ERROR_NOT_APPLIED,
			"the link went down and has not come back, so the port cannot be read; check the cable");
	else
		diag_task_failf(task, DIAG_OUTCOME_UNKNOWN, DIAG_ERROR_SILENT,
				"outcome unknown: %s, and the port does not answer", sent);
}

static gboolean has_changed(const DiagTask *task)
{
	const GArray *fields = task->result.fields;

	for (guint i = 0; i < fields->len; i++) {
		const DiagFieldChange *change = &g_array_index(fields, DiagFieldChange, i);

		if (diag_port_has(task->port, change->field) &&
		    !diag_port_holds(task->port, change->field, change->from))
			return TRUE;
	}
	return task->dropped && task->result.outcome != DIAG_OUTCOME_NOT_APPLIED;
}

void diag_task_apply(DiagControl *control, DiagTask *task)
{
	DiagEngine *engine = control->source->engine;
	GError *error = NULL;
	DiagReply reply;

	/* The Set writes back what it does not change, so that is read at the last moment. */
	if (!diag_task_check_ways(control, task, &error) ||
	    !check_identity(engine, task->port, &error) ||
	    !diag_read_attr(engine, task->port, DIAG_ATTR_PORT_INFO, &error)) {
		if (error->code != DIAG_ERROR_REFUSED)
			g_prefix_error(&error, "no Set was sent%s: ",
				       error->code == DIAG_ERROR_INTERRUPTED ?
					       "" :
					       ", because the port could not be read");
		diag_task_fail_unsent(task, error);
		return;
	}
	task->crosses = (task->cuts || task->retrains) && diag_port_route_crosses(task->port);
	task->result.outcome = DIAG_OUTCOME_DONE;
	diag_task_record(control, task, TRUE);
	diag_engine_hold(engine, TRUE);
	reply = send_sets(control, task);
	if (reply.outcome != DIAG_REPLY_REJECTED && task->edit.has[DIAG_FIELD_M_KEY])
		task->m_key = task->edit.values[DIAG_FIELD_M_KEY];
	if (reply.outcome == DIAG_REPLY_OK && task->edit.has[DIAG_FIELD_LID] &&
	    task->port->route->lid)
		task->port->route->lid = task->edit.values[DIAG_FIELD_LID];
	if (observe(control, task, reply.outcome == DIAG_REPLY_REJECTED))
		conclude_answered(task, reply);
	else
		conclude_unanswered(control, task, reply);
	diag_engine_hold(engine, FALSE);
	task->result.changed = has_changed(task);
	diag_task_record(control, task, FALSE);
}
