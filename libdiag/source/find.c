/* From a target to a port, with as few requests as will do. */
#include <libdiag/source/private.h>

static const DiagRoute here = { 0 };

static gboolean is_here(const DiagTarget *target)
{
	return target->kind == DIAG_TARGET_ROUTE && !target->route.n_hops;
}

static gboolean is_device(const DiagTarget *target, const DiagPort *local)
{
	return target->kind == DIAG_TARGET_NAME &&
	       !g_strcmp0(target->text, local->node->texts[DIAG_TEXT_DEVICE]);
}

/* An adapter that is up can be found through the fabric, like any other. */
static DiagPort *find_adapter(DiagSource *source, const DiagTarget *target, int number)
{
	DiagFabric *adapters = diag_source_adapters(source, NULL);
	DiagPort *port;

	if (!adapters || (target->kind != DIAG_TARGET_NAME && target->kind != DIAG_TARGET_GUID))
		return NULL;
	port = diag_fabric_find(adapters, target, NULL);
	if (port && number > 0 && diag_node_port(port->node, number))
		port = diag_node_port(port->node, number);
	if (!port || is_device(target, port))
		return port;
	return diag_port_is_down(port) && port->link_layer == DIAG_LAYER_INFINIBAND ? port : NULL;
}

DiagPort *diag_source_aim(DiagSource *source, const DiagTarget *target, int port)
{
	DiagSettings *settings = &source->settings, aimed = *settings;
	DiagLocalPort pair;
	DiagPort *local;

	if (!source->live || source->engine)
		return NULL;
	local = find_adapter(source, target, port);
	if (local && (!settings->device || is_device(target, local)))
		aimed.device = settings->device = local->node->texts[DIAG_TEXT_DEVICE];
	else if (!is_here(target))
		return NULL;
	/* An adapter takes a Set only for the port that it arrives by. */
	aimed.port = MAX(port, 0);
	if (!settings->port && source->adapters &&
	    diag_local_port_choose(source->adapters, &aimed, &pair, NULL))
		settings->port = aimed.port;
	return local;
}

DiagTarget diag_source_as_seen(DiagSource *source, const DiagTarget *target, guint number)
{
	const DiagPort *port = source->live && diag_source_engine(source, NULL) ?
				       find_adapter(source, target, (int)number) :
				       NULL;

	if (!port || !port->guid || !is_device(target, port) ||
	    port->link_layer != DIAG_LAYER_INFINIBAND ||
	    is_device(target, source->local.ports[DIAG_SMI]) ||
	    is_device(target, source->local.ports[DIAG_GSI]))
		return *target;
	return (DiagTarget){ DIAG_TARGET_GUID, target->text, port->guid };
}

static DiagPort *read_at(DiagSource *source, const DiagRoute *route, GError **error)
{
	return diag_read_node(source->engine, source->unswept, route, error);
}

static DiagPort *keep_if_target(DiagPort *port, const DiagTarget *target)
{
	return port && diag_port_is_target(port, target) ? port : NULL;
}

DiagPort *diag_source_trace(DiagSource *source, guint lid, GError **error)
{
	DiagTarget target = { DIAG_TARGET_LID, .route.lid = lid };
	DiagRoute route;

	if (!diag_locate_lid(source->engine, lid, &route, error))
		return NULL;
	return keep_if_target(read_at(source, &route, error), &target);
}

static DiagPort *find_lid(DiagSource *source, guint lid)
{
	DiagTarget target = { DIAG_TARGET_LID, .route.lid = lid };
	g_autoptr(GError) error = NULL;
	DiagPort *port;

	if (!diag_lid_is_assigned(lid))
		return NULL;
	port = diag_source_trace(source, lid, &error);
	/* A switch on the way may forward, though it does not answer us. */
	if (g_error_matches(error, DIAG_ERROR, DIAG_ERROR_SILENT))
		port = keep_if_target(read_at(source, &target.route, NULL), &target);
	return port;
}

static guint ask_administrator(DiagSource *source, guint64 guid)
{
	guint sm_lid = diag_live_sm_lid(source);

	return sm_lid ? diag_locate_guid(source->engine, source->local.ports[DIAG_GSI], sm_lid,
					 guid) :
			0;
}

static DiagPort *find_by_sweeping(DiagSource *source, const DiagTarget *target, GError **error)
{
	g_autoptr(DiagFabric) part = diag_sweep(source->engine, &source->settings, target, error);
	DiagPort *port;

	if (!part)
		return NULL;
	diag_fabric_finish(part, source->aliases);
	port = diag_fabric_find(part, target, error);
	return port ? read_at(source, diag_port_route(port), error) : NULL;
}

static DiagPort *find_by_routing(DiagSource *source, const DiagTarget *target)
{
	guint lid = target->kind == DIAG_TARGET_GUID ? ask_administrator(source, target->guid) :
						       target->route.lid;

	return keep_if_target(find_lid(source, lid), target);
}

static DiagPort *find_by_number(DiagSource *source, const DiagTarget *target, GError **error)
{
	if (diag_port_is_target(source->local.ports[DIAG_GSI], target))
		return read_at(source, &here, error);
	return find_by_routing(source, target) ?: find_by_sweeping(source, target, error);
}

/* A LID may still lead past a node that would not answer the sweep, as for another M_Key. */
static DiagPort *find_in_sweep(DiagSource *source, const DiagTarget *target, GError **error)
{
	DiagFabric *whole = diag_source_fabric(source, error);
	DiagPort *port = whole ? diag_fabric_find(whole, target, error) : NULL;
	gboolean is_hidden = whole ? g_error_matches(*error, DIAG_ERROR, DIAG_ERROR_NOT_FOUND) &&
					     !diag_fabric_is_mapped(whole) :
				     g_error_matches(*error, DIAG_ERROR, DIAG_ERROR_SILENT);

	if (is_hidden && target->kind != DIAG_TARGET_NAME &&
	    (port = find_by_routing(source, target)))
		g_clear_error(error);
	return port;
}

static DiagPort *find_live(DiagSource *source, const DiagTarget *target, GError **error)
{
	if (is_device(target, source->local.ports[DIAG_SMI]) ||
	    is_device(target, source->local.ports[DIAG_GSI]))
		return read_at(source, &here, error);
	/* Once there has been a sweep, all ports come from it, so that they can be compared. */
	if (target->kind == DIAG_TARGET_ROUTE)
		return (source->whole ? diag_fabric_find(source->whole, target, NULL) : NULL) ?:
			       read_at(source, &target->route, error);
	if (source->whole || source->for_change)
		return find_in_sweep(source, target, error);
	if (target->kind != DIAG_TARGET_NAME)
		return find_by_number(source, target, error);
	if (diag_source_look_up(source, target->text))
		return diag_fabric_find(source->unswept, target, error);
	return find_in_sweep(source, target, error);
}

static gboolean has_nameless_node(const DiagFabric *fabric)
{
	DIAG_FOR_EACH_NODE(node, fabric)
		if (diag_record_failed(diag_node_record(node, DIAG_ATTR_NODE_DESC)))
			return TRUE;
	return !diag_fabric_is_mapped(fabric) && !diag_fabric_is_isolated(fabric);
}

/* If one adapter of a host is hung, the host's name matches only the healthy one. */
static gboolean check_host_name(const DiagPort *port, const DiagTarget *target, GError **error)
{
	if (target->kind != DIAG_TARGET_NAME || port->node->type == DIAG_NODE_SWITCH ||
	    !port->node->fabric->swept ||
	    diag_node_is_called(port->node, target->text, DIAG_NAME_FOLDED) ||
	    !has_nameless_node(port->node->fabric))
		return TRUE;
	return diag_fail(
		error, DIAG_ERROR_AMBIGUOUS,
		"'%s' matches %s, but that host may have another adapter in the part of the fabric that did not answer; give the name in full",
		target->text, diag_node_label(port->node));
}

DiagPort *diag_live_find(DiagSource *source, const DiagTarget *target, GError **error)
{
	GError *failure = NULL;
	DiagPort *port;

	if (!diag_source_engine(source, error))
		return NULL;
	port = find_live(source, target, &failure);
	diag_fabric_finish(source->unswept, source->aliases);
	if (port)
		return !source->for_change || check_host_name(port, target, error) ? port : NULL;
	if (failure->code == DIAG_ERROR_NOT_FOUND && diag_is_stopped(&source->settings)) {
		g_clear_error(&failure);
		diag_fail(&failure, DIAG_ERROR_INTERRUPTED, "interrupted");
	}
	/* A node that wants another M_Key says nothing, just as a dead one does. */
	if (!diag_source_blame_local_port(source, &failure) && failure->code == DIAG_ERROR_SILENT)
		diag_advise(&failure, "a node that does not answer may be down, or %s",
			    diag_source_key_advice(source));
	g_propagate_error(error, failure);
	return NULL;
}

DiagPort *diag_source_port_of(DiagSource *source, DiagPort *end, guint number, GError **error)
{
	guint n_ports = diag_port_get(end, DIAG_FIELD_NUM_PORTS);
	g_autofree char *count = diag_text_count(n_ports, "port");
	const char *label = diag_node_label(end->node);
	DiagPort *port = diag_node_port(end->node, number);

	if (port || !number)
		return port ?: end;
	if (n_ports && number > n_ports)
		diag_fail(error, DIAG_ERROR_NOT_FOUND, "%s has %s, so there is no port %u", label,
			  count, number);
	else if (!source->live || !n_ports)
		diag_fail(error, DIAG_ERROR_NOT_FOUND, "nothing is known about port %u of %s",
			  number, label);
	else
		port = diag_node_add_port(end->node, number);
	return port;
}
