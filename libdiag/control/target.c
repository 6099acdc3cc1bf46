/* Finds the port that the user means: the one named, or its far end, live or from the journal. */
#include <libdiag/control/journal-private.h>
#include <libdiag/control/private.h>

static DiagPort *read_port(DiagSource *source, DiagPort *port, GError **error)
{
	g_autofree char *label = NULL;
	g_autofree char *failure = NULL;

	if (!port || !diag_source_refresh_port(source, port, error))
		return NULL;
	if (!source->live ||
	    (diag_port_has(port, DIAG_FIELD_STATE) && diag_port_has(port, DIAG_FIELD_CAP_MASK) &&
	     !diag_record_failed(diag_port_record(port, DIAG_ATTR_VENDOR_PORT))))
		return port;
	label = diag_port_label(port);
	failure = diag_port_unread_text(port) ?: diag_port_unread_text(diag_port_end_port(port));
	diag_fail(error, DIAG_ERROR_SILENT, "%s: %s; a wrong M_Key is a likely cause (-y)", label,
		  failure ?: "no answer");
	return NULL;
}

/* A name or a node GUID stands for the whole adapter. */
static gboolean names_several_ports(const DiagTarget *target, const DiagPort *end)
{
	return end->node->type != DIAG_NODE_SWITCH &&
	       diag_port_get(end, DIAG_FIELD_NUM_PORTS) > 1 && target->kind != DIAG_TARGET_ROUTE &&
	       !diag_port_is_target(end, target);
}

static DiagPort *find_port(DiagControl *control, const DiagTarget *target, guint number,
			   GError **error)
{
	DiagSource *source = control->source;
	DiagPort *end = diag_source_find(source, target, error);

	if (end && !number && !diag_change_is_query(control->change) &&
	    names_several_ports(target, end)) {
		diag_fail(error, DIAG_ERROR_AMBIGUOUS,
			  "%s has several ports, so give a port number other than 0",
			  diag_node_label(end->node));
		return NULL;
	}
	/* The other port of an adapter has to be reached by a route of its own. */
	if (end && source->live && !diag_change_is_query(control->change) && number &&
	    end->node->type != DIAG_NODE_SWITCH && number != end->number && !source->whole)
		end = diag_source_fabric(source, error) ? diag_source_find(source, target, error) :
							  NULL;
	return read_port(source, end ? diag_source_port_of(source, end, number, error) : NULL,
			 error);
}

/* With one of its adapters disabled, a host's name matches only the other, which misleads. */
static gboolean check_absent_namesakes(DiagControl *control, const DiagTarget *target,
				       const DiagPort *named, GError **error)
{
	const GPtrArray *namesakes;
	const DiagJournal *journal;

	if (target->kind != DIAG_TARGET_NAME ||
	    diag_node_is_called(named->node, target->text, DIAG_NAME_FOLDED) ||
	    !(journal = diag_control_journal(control)))
		return TRUE;
	namesakes = diag_fabric_nodes_called(journal->fabric, target->text);
	for (guint i = 0; namesakes && i < namesakes->len; i++) {
		const DiagNode *node = namesakes->pdata[i];

		if (diag_fabric_lookup(named->node->fabric, node->guid))
			continue;
		DIAG_FOR_EACH_PORT(port, node)
			if (port->peer && diag_journal_find(journal, port->peer) &&
			    !(named->peer && diag_journal_find(journal, named->peer) ==
						     diag_journal_find(journal, port->peer)))
				return diag_fail(
					error, DIAG_ERROR_AMBIGUOUS,
					"'%s' could mean %s, or %s, whose link is disabled; give the name in full",
					target->text, diag_node_label(named->node),
					diag_node_label(node));
	}
	return TRUE;
}

/* The named port as the journal has it. `error` holds why the fabric had none, and may change. */
static const DiagPort *recall(DiagControl *control, const DiagTarget *target, const DiagPort *named,
			      guint number, GError **error)
{
	const DiagJournal *journal = diag_control_journal(control);
	DiagTarget by_guid = { DIAG_TARGET_GUID, "", named ? named->node->guid : 0 };
	g_autoptr(GError) failure = NULL;
	const DiagPort *end;

	if (!journal)
		return NULL;
	end = diag_fabric_find(journal->fabric, named ? &by_guid : target, &failure);
	if (g_error_matches(failure, DIAG_ERROR, DIAG_ERROR_AMBIGUOUS)) {
		g_clear_error(error);
		g_propagate_error(error, g_steal_pointer(&failure));
	}
	return end && number ? diag_node_port(end->node, number) : end;
}

static DiagPort *find_recalled(DiagControl *control, const DiagPort *recalled, GError **error)
{
	g_autofree char *label = diag_port_label(recalled->peer);
	DiagTarget target = { DIAG_TARGET_GUID, label, recalled->peer->node->guid };
	DiagPort *port = find_port(control, &target, recalled->peer->number, error);

	if (!port) {
		g_prefix_error(error, "the journal gives %s as the far end: ", label);
		return NULL;
	}
	if (port->peer && port->peer->node->guid != recalled->node->guid) {
		diag_fail(error, DIAG_ERROR_NOT_FOUND,
			  "the journal gives %s as the far end, but that port is now cabled to %s",
			  label, diag_node_label(port->peer->node));
		return NULL;
	}
	diag_log(&control->source->settings, DIAG_LOG_WARNING,
		 "the journal gives %s as the far end", label);
	return port;
}

static DiagPort *find_far_end(DiagControl *control, const DiagTarget *target, guint number,
			      GError **error)
{
	g_autoptr(GError) failure = NULL;
	DiagPort *named = find_port(control, target, number, &failure);
	const DiagPort *recalled = NULL;

	if (named && !check_absent_namesakes(control, target, named, error))
		return NULL;
	if (named && named->peer)
		return read_port(control->source, named->peer, error);
	if (named) {
		g_autofree char *label = diag_port_label(named);

		diag_fail(
			&failure, DIAG_ERROR_NOT_FOUND, "%s: %s", label,
			named->far_silent ?
				DIAG_FAR_END_SILENT :
				"it has no link, and the journal does not say what it was cabled to");
	}
	if (failure->code == DIAG_ERROR_NOT_FOUND && !(named && named->far_silent))
		recalled = recall(control, target, named, number, &failure);
	if (recalled && recalled->peer)
		return find_recalled(control, recalled, error);
	g_propagate_error(error, g_steal_pointer(&failure));
	return NULL;
}

/* A node whose link is off cannot be found, but the journal knows where to switch it on. */
static void explain_absence(DiagControl *control, const DiagTarget *target, guint number,
			    GError **error)
{
	const DiagPort *recalled = recall(control, target, NULL, number, error);
	const DiagPort *far = recalled ? recalled->peer : NULL;
	g_autofree char *label = far ? diag_port_label(far) : NULL;

	if (far && diag_journal_find(control->journal, far))
		diag_advise(
			error,
			"the journal shows that its link was disabled at %s; add --peer to act on that port",
			label);
	else if (target->kind != DIAG_TARGET_NAME || diag_change_is_query(control->change))
		diag_control_suggest_subnet(control, error);
}

static DiagPort *find_named(DiagControl *control, const DiagTarget *target, guint number,
			    GError **error)
{
	GError *failure = NULL;
	DiagPort *port = find_port(control, target, number, &failure);

	if (port)
		return diag_change_is_query(control->change) ||
				       check_absent_namesakes(control, target, port, error) ?
			       port :
			       NULL;
	if (failure->code == DIAG_ERROR_NOT_FOUND && control->source->live)
		explain_absence(control, target, number, &failure);
	g_propagate_error(error, failure);
	return NULL;
}

DiagPort *diag_control_resolve(DiagControl *control, const DiagTarget *named, guint number,
			       GError **error)
{
	DiagSource *source = control->source;
	DiagTarget seen = diag_source_as_seen(source, named, number);
	DiagPort *port = NULL;

	if (!source->live || diag_change_is_query(control->change) ||
	    diag_control_check_subnets(control, &seen, error))
		port = (control->options.peer ? find_far_end : find_named)(control, &seen, number,
									   error);
	/* What was not found in half a sweep says nothing of the fabric. */
	if (!port && diag_control_is_stopped(control)) {
		g_clear_error(error);
		diag_fail(error, DIAG_ERROR_INTERRUPTED, "interrupted; nothing was sent");
	}
	return port;
}
