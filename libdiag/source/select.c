/* The ports that a question is about, read afresh. */
#include <libdiag/fabric/counts.h>
#include <libdiag/source/private.h>

void diag_selection_free(DiagSelection *selection)
{
	if (!selection)
		return;
	g_ptr_array_unref(selection->ports);
	g_strfreev(selection->missing);
	g_free(selection);
}

static void add_failure(GStrvBuilder *missing, GHashTable *seen, const DiagPort *port)
{
	g_autofree char *failure = diag_port_missing_text(port);
	g_autofree char *label = diag_port_label(port);
	g_autofree char *text = g_strjoin(": ", label, failure, NULL);

	if (failure && g_hash_table_add(seen, (gpointer)port))
		g_strv_builder_add(missing, text);
}

/* What a file lacks may be anything, but a port that has just been read is known. */
static char **list_missing(const DiagSelection *selection, const DiagSource *source)
{
	gboolean with_noted = !source->live || selection->fabric == source->adapters;
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	g_autoptr(GStrvBuilder) missing = g_strv_builder_new();

	for (guint i = 0; with_noted && diag_fabric_noted(selection->fabric, i); i++)
		g_strv_builder_add(missing, diag_fabric_noted(selection->fabric, i)->text);
	for (guint i = 0; i < selection->ports->len; i++) {
		const DiagPort *port = selection->ports->pdata[i];

		add_failure(missing, seen, diag_port_end_port(port));
		add_failure(missing, seen, port);
		if (port->peer) {
			add_failure(missing, seen, diag_port_end_port(port->peer));
			add_failure(missing, seen, port->peer);
		}
	}
	return g_strv_builder_end(missing);
}

void diag_selection_update(DiagSelection *selection, const DiagSource *source)
{
	g_strfreev(selection->missing);
	selection->missing = selection->whole ? diag_fabric_missing(selection->fabric) :
						list_missing(selection, source);
}

DiagSelection *diag_selection_new(const DiagSource *source, const DiagFabric *fabric,
				  GPtrArray *ports, gboolean whole)
{
	DiagSelection *selection = g_new(DiagSelection, 1);

	*selection = (DiagSelection){ g_ptr_array_ref(ports), NULL, fabric, whole };
	diag_selection_update(selection, source);
	return selection;
}

static void keep(DiagSelection *selection, gboolean peers, gboolean empty_ports)
{
	g_autoptr(GHashTable) kept = g_hash_table_new(NULL, NULL);
	GPtrArray *ports = selection->ports;

	for (guint i = ports->len > 1 ? ports->len : 0; i-- > 0;)
		if (!diag_port_number(ports->pdata[i]) ||
		    (diag_port_is_down(ports->pdata[i]) &&
		     !(empty_ports && diag_port_is_external(ports->pdata[i]))))
			g_ptr_array_remove_index(ports, i);
	for (guint i = 0; i < ports->len; i++)
		g_hash_table_add(kept, ports->pdata[i]);
	for (guint i = 0, count = ports->len; peers && i < count; i++) {
		DiagPort *peer = diag_port_peer(ports->pdata[i]);

		if (peer && g_hash_table_add(kept, peer))
			g_ptr_array_add(ports, peer);
	}
}

void diag_selection_keep_linked(DiagSelection *selection, gboolean peers)
{
	keep(selection, peers, FALSE);
}

void diag_selection_keep_counted(DiagSelection *selection, gboolean peers)
{
	keep(selection, peers, TRUE);
}

static gboolean refresh_peers(DiagSource *source, GPtrArray *ports, GError **error)
{
	gboolean ok = diag_read_peers(source->engine, ports, error);

	diag_fabric_finish(source->unswept, source->aliases);
	return ok;
}

static gboolean refresh(DiagSource *source, GPtrArray *ports, gboolean with_peers, GError **error)
{
	return !source->engine || (diag_read_ports(source->engine, ports, error) &&
				   (!with_peers || refresh_peers(source, ports, error)));
}

gboolean diag_source_refresh_port(DiagSource *source, DiagPort *port, GError **error)
{
	g_autoptr(GPtrArray) ports = g_ptr_array_new();

	g_ptr_array_add(ports, port);
	return refresh(source, ports, TRUE, error);
}

void diag_source_refresh_peer(DiagSource *source, DiagPort *port)
{
	g_autoptr(GPtrArray) ports = g_ptr_array_new();

	g_ptr_array_add(ports, port);
	refresh_peers(source, ports, NULL);
}

static GPtrArray *ports_of(DiagSource *source, DiagPort *end, int number, GError **error)
{
	g_autoptr(GPtrArray) ports = g_ptr_array_new();
	guint n_ports = source->engine ? diag_port_get(end, DIAG_FIELD_NUM_PORTS) : 0;

	if (number != DIAG_ALL_PORTS) {
		g_ptr_array_add(ports, diag_source_port_of(source, end, number, error));
		return ports->pdata[0] ? g_steal_pointer(&ports) : NULL;
	}
	for (guint i = 1; i <= n_ports; i++)
		diag_node_add_port(end->node, i);
	DIAG_FOR_EACH_PORT(port, end->node)
		g_ptr_array_add(ports, port);
	return g_steal_pointer(&ports);
}

/* What only sysfs tells of the adapter that the requests leave by. */
static void add_local_texts(DiagPort *end, const DiagPort *local)
{
	for (DiagNodeText which = DIAG_TEXT_MODEL; which < DIAG_N_TEXTS; which++)
		diag_node_set_text(end->node, which, local->node->texts[which]);
}

/* The adapters of the host that the target names, once it has been looked for; or NULL. */
static const GPtrArray *host_meant(const DiagSource *source, const DiagTarget *target)
{
	if (target->kind != DIAG_TARGET_NAME || source->for_change)
		return NULL;
	return diag_fabric_host_meant(source->whole ?: source->unswept, target->text);
}

static GPtrArray *ports_of_host(DiagSource *source, const GPtrArray *adapters, int number,
				GError **error)
{
	g_autoptr(GPtrArray) ports = g_ptr_array_new();

	for (guint i = 0; i < adapters->len; i++) {
		DiagPort *first = diag_node_port_from(adapters->pdata[i], 0);
		GPtrArray *more =
			first ? ports_of(source, first, number, error) : g_ptr_array_new();

		if (!more)
			return NULL;
		g_ptr_array_extend_and_steal(ports, more);
	}
	return g_steal_pointer(&ports);
}

/* A host's name fits several nodes, or with a domain none, and is no mistake for that. */
static gboolean may_be_host(const GError *error)
{
	return !error || error->code == DIAG_ERROR_AMBIGUOUS || error->code == DIAG_ERROR_NOT_FOUND;
}

static DiagSelection *select_target(DiagSource *source, const DiagTarget *target, int port,
				    gboolean with_peers, GError **error)
{
	DiagPort *local = diag_source_aim(source, target, port), *end;
	g_autoptr(GPtrArray) ports = NULL;
	const GPtrArray *adapters;
	GError *failure = NULL;

	if (!local)
		end = diag_source_find(source, target, &failure);
	else
		end = diag_source_find_local(source, target, local, &failure);
	adapters = !local && may_be_host(failure) ? host_meant(source, target) : NULL;
	if (adapters)
		g_clear_error(&failure);
	else if (failure)
		g_propagate_error(error, failure);
	if (end && !with_peers && port == DIAG_ALL_PORTS && end->node->type == DIAG_NODE_SWITCH)
		port = 0;
	if (adapters)
		ports = ports_of_host(source, adapters, port, error);
	else if (end)
		ports = ports_of(source, end, port, error);
	if (!ports || !refresh(source, ports, with_peers, error))
		return NULL;
	if (local && end != local)
		add_local_texts(end, local);
	return diag_selection_new(source, ((DiagPort *)ports->pdata[0])->node->fabric, ports,
				  FALSE);
}

DiagSelection *diag_source_select(DiagSource *source, const DiagTarget *target, int port,
				  GError **error)
{
	return select_target(source, target, port, TRUE, error);
}

DiagSelection *diag_source_select_end(DiagSource *source, const DiagTarget *target, int port,
				      GError **error)
{
	return select_target(source, target, port, FALSE, error);
}

static void fail_no_local(const DiagSource *source, const char *device, guint port, GError **error)
{
	g_autoptr(GString) wanted = g_string_new(device);

	if (port)
		diag_text_add(wanted, " ", "port %u", port);
	if (wanted->len)
		diag_fail(error, DIAG_ERROR_NOT_FOUND, "%s has no %s",
			  source->live ? "this host" : "the input", wanted->str);
	else if (source->live)
		diag_fail(error, DIAG_ERROR_NOT_FOUND,
			  "this host has no InfiniBand adapter; --from reads a file instead");
	else
		diag_fail(error, DIAG_ERROR_NOT_FOUND, "the input does not describe any port");
}

DiagSelection *diag_source_select_local(DiagSource *source, const char *device, guint port,
					GError **error)
{
	DiagFabric *adapters = diag_source_adapters(source, error);
	g_autoptr(GPtrArray) ports = g_ptr_array_new();

	if (!adapters)
		return NULL;
	DIAG_FOR_EACH_NODE(node, adapters) {
		if (node->unrecorded ||
		    (device && g_strcmp0(device, node->texts[DIAG_TEXT_DEVICE]) != 0))
			continue;
		DIAG_FOR_EACH_PORT(each, node) {
			if (port && port != each->number)
				continue;
			if (source->live)
				diag_live_complete_local(source, each, 0);
			g_ptr_array_add(ports, each);
		}
	}
	if (ports->len)
		return diag_selection_new(source, ((DiagPort *)ports->pdata[0])->node->fabric,
					  ports, FALSE);
	fail_no_local(source, device, port, error);
	return NULL;
}

DiagSelection *diag_source_select_adapters(DiagSource *source, const char *device, guint port,
					   GError **error)
{
	DiagFabric *adapters = diag_source_adapters(source, error);
	g_autoptr(GPtrArray) ports = adapters ? diag_fabric_infiniband_ports(adapters) : NULL;

	if (!ports)
		return NULL;
	for (guint i = ports->len; i-- > 0;) {
		const DiagPort *each = ports->pdata[i];

		if ((device && g_strcmp0(device, each->node->texts[DIAG_TEXT_DEVICE]) != 0) ||
		    (port && port != each->number))
			g_ptr_array_remove_index(ports, i);
	}
	if (ports->len)
		return diag_selection_new(source, adapters, ports, FALSE);
	diag_fail(error, DIAG_ERROR_NOT_FOUND, "%s has no %sInfiniBand port",
		  source->live ? "this host" : "the input", device || port ? "such " : "");
	return NULL;
}

static gboolean is_linked(const DiagPort *port, gboolean active)
{
	const DiagPort *end = diag_port_end_port(port);

	if (active)
		return port->peer && diag_lid_is_assigned(diag_port_get(end, DIAG_FIELD_LID)) &&
		       diag_port_get(port, DIAG_FIELD_STATE) >= DIAG_STATE_ARMED;
	return !port->node->unrecorded &&
	       (diag_port_is_up(port) || diag_port_counts(port, NULL).any_known);
}

DiagSelection *diag_source_select_linked(DiagSource *source, gboolean active, GError **error)
{
	DiagFabric *fabric = diag_source_fabric(source, error);
	g_autoptr(GPtrArray) all = fabric ? diag_fabric_infiniband_ports(fabric) : NULL;
	g_autoptr(GPtrArray) ports = g_ptr_array_new();

	for (guint i = 0; all && i < all->len; i++)
		if (is_linked(all->pdata[i], active))
			g_ptr_array_add(ports, all->pdata[i]);
	return all ? diag_selection_new(source, fabric, ports, TRUE) : NULL;
}

DiagSelection *diag_source_select_links_of(const DiagSource *source, const DiagHosts *hosts,
					   gboolean active)
{
	g_autoptr(GPtrArray) ports = g_ptr_array_new();

	for (guint i = 0; i < hosts->ports->len; i++)
		if (is_linked(hosts->ports->pdata[i], active))
			g_ptr_array_add(ports, hosts->ports->pdata[i]);
	return diag_selection_new(source, hosts->fabric, ports, FALSE);
}

DiagSelection *diag_source_select_ends(DiagSource *source, GError **error)
{
	DiagFabric *fabric = diag_source_fabric(source, error);
	g_autoptr(GPtrArray) ports = g_ptr_array_new();

	if (!fabric)
		return NULL;
	DIAG_FOR_EACH_NODE(node, fabric)
		DIAG_FOR_EACH_PORT(port, node)
			if (!node->unrecorded && !diag_port_is_external(port) &&
			    port->link_layer == DIAG_LAYER_INFINIBAND)
				g_ptr_array_add(ports, port);
	return diag_selection_new(source, fabric, ports, TRUE);
}
