/* A LID, a route or a name means nothing until the subnet is known. A host may be on several. */
#include <libdiag/control/private.h>

static gboolean has_other_manager(const DiagPort *a, const DiagPort *b)
{
	guint a_sm = diag_port_get(a, DIAG_FIELD_SM_LID),
	      b_sm = diag_port_get(b, DIAG_FIELD_SM_LID);

	return diag_lid_is_assigned(a_sm) && diag_lid_is_assigned(b_sm) &&
	       (a_sm != b_sm ||
		diag_port_get(a, DIAG_FIELD_GID_PREFIX) != diag_port_get(b, DIAG_FIELD_GID_PREFIX));
}

/* Two subnets can look alike in sysfs, so the proof is to find the other port from this one. */
static gboolean is_elsewhere(DiagSource *source, const DiagPort *other)
{
	const DiagPort *local = source->local.ports[DIAG_GSI], *found = NULL;
	DiagTarget target = { DIAG_TARGET_GUID, "", other->guid };
	guint lid = diag_port_get(other, DIAG_FIELD_LID);
	g_autoptr(DiagSource) there = NULL;

	if (has_other_manager(local, other))
		return TRUE;
	if (other->guid == local->guid)
		return FALSE;
	if (diag_lid_is_assigned(lid))
		found = diag_source_trace(source, lid, NULL);
	if ((found && found->guid == other->guid) ||
	    (diag_source_fabric(source, NULL) && diag_fabric_find(source->whole, &target, NULL)))
		return FALSE;
	/* No sweep finds a virtual function, but neither can one send SMPs. */
	there = diag_source_new_on(source, other);
	return !diag_source_refuses_smps(there);
}

static GPtrArray *list_elsewhere(DiagSource *source)
{
	GPtrArray *ports = g_ptr_array_new();

	DIAG_FOR_EACH_NODE(node, source->adapters)
		DIAG_FOR_EACH_PORT(port, node)
			if (port->link_layer == DIAG_LAYER_INFINIBAND && diag_port_is_up(port) &&
			    !diag_port_is_external(port) && is_elsewhere(source, port))
				g_ptr_array_add(ports, port);
	return ports;
}

static gboolean refuse(const DiagSource *source, const DiagTarget *target, const DiagPort *other,
		       const char *relation, GError **error)
{
	const DiagPort *local = source->local.ports[DIAG_GSI];

	return diag_fail(error, DIAG_ERROR_REFUSED,
			 "'%s' is ambiguous: %s/%u and %s/%u are %s; choose with -C and -P",
			 target->text, diag_node_name(local->node), local->number,
			 diag_node_name(other->node), other->number, relation);
}

static gboolean check_own_adapters(const DiagSource *source, const DiagTarget *target,
				   GError **error)
{
	const DiagPort *local = source->local.ports[DIAG_GSI];

	DIAG_FOR_EACH_NODE(node, source->adapters)
		DIAG_FOR_EACH_PORT(port, node)
			if (node != local->node && port->link_layer == DIAG_LAYER_INFINIBAND &&
			    (port->guid != local->guid || has_other_manager(local, port)))
				return refuse(source, target, port, "both on this host", error);
	return TRUE;
}

static gboolean fits_a_node(DiagSource *source, const DiagTarget *target)
{
	g_autoptr(GError) error = NULL;

	return diag_source_find(source, target, &error) ||
	       g_error_matches(error, DIAG_ERROR, DIAG_ERROR_AMBIGUOUS);
}

static gboolean check_name(DiagSource *source, const DiagTarget *target, const DiagPort *other,
			   GError **error)
{
	g_autoptr(DiagSource) there = diag_source_new_on(source, other);
	gboolean here = fits_a_node(source, target), found = fits_a_node(there, target);

	if (found && !here &&
	    (!source->whole || diag_fabric_is_mapped(source->whole) ||
	     diag_fabric_is_isolated(source->whole)))
		return diag_fail(error, DIAG_ERROR_NOT_FOUND,
				 "'%s' is on another subnet; add -C %s -P %u", target->text,
				 diag_node_name(other->node), other->number);
	if (found || !there->whole || !diag_fabric_is_complete(there->whole))
		return refuse(source, target, other, "on different subnets", error);
	return TRUE;
}

void diag_control_suggest_subnet(DiagControl *control, GError **error)
{
	DiagSource *source = control->source;
	const DiagPort *other;

	if (source->settings.device || !source->engine)
		return;
	if (!control->elsewhere)
		control->elsewhere = list_elsewhere(source);
	other = control->elsewhere->len ? control->elsewhere->pdata[0] : NULL;
	if (other)
		diag_advise(error, "this host is on another subnet too: try -C %s -P %u",
			    diag_node_name(other->node), other->number);
}

gboolean diag_control_check_subnets(DiagControl *control, const DiagTarget *target, GError **error)
{
	DiagSource *source = control->source;

	if (!diag_source_engine(source, error))
		return FALSE;
	if (source->settings.device || target->kind == DIAG_TARGET_GUID)
		return TRUE;
	if (target->kind == DIAG_TARGET_ROUTE && !target->route.n_hops)
		return check_own_adapters(source, target, error);
	if (!control->elsewhere)
		control->elsewhere = list_elsewhere(source);
	for (guint i = 0; i < control->elsewhere->len; i++) {
		const DiagPort *other = control->elsewhere->pdata[i];

		if (source->settings.port && source->settings.port != other->number)
			continue;
		if (target->kind != DIAG_TARGET_NAME)
			return refuse(source, target, other, "on different subnets", error);
		if (!check_name(source, target, other, error))
			return FALSE;
	}
	return TRUE;
}
