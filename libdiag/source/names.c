/*
 * Finds names without a sweep. The subnet administrator says where they are, and the wire confirms
 * it. At any doubt these functions give nothing, and the caller sweeps.
 */
#include <libdiag/collect/directory.h>
#include <libdiag/fabric/host-kinds.h>
#include <libdiag/source/names.h>
#include <libdiag/source/private.h>

static DiagFabric *ask(DiagSource *source, const char *description)
{
	DiagFabric *directory = NULL;

	if (!source->administrator_failed && diag_live_sm_lid(source))
		directory =
			diag_directory_read(source->engine, diag_live_sm_lid(source), description);
	source->administrator_failed = !directory;
	if (directory)
		diag_fabric_finish(directory, source->aliases);
	return directory;
}

/* A table that was cut to one packet has just one record. */
static const DiagFabric *whole_directory(DiagSource *source)
{
	if (!source->directory && !source->administrator_failed)
		source->directory =
			diag_directory_is_unfiltered(source->engine) ? ask(source, NULL) : NULL;
	source->administrator_failed = !source->directory;
	return source->directory && source->directory->nodes->len > 1 ? source->directory : NULL;
}

/* The listed end port as the wire shows it, if it is there and still has that name. */
static DiagPort *confirm(DiagSource *source, const DiagPort *listed)
{
	DiagNode *known = diag_fabric_lookup(source->unswept, listed->node->guid);
	DiagPort *port = known ? diag_node_port(known, listed->number) : NULL;
	guint lid = diag_port_get(listed, DIAG_FIELD_LID);

	if ((!port || !port->route) && diag_lid_is_assigned(lid))
		port = diag_source_trace(source, lid, NULL);
	if (!port || port->guid != listed->guid ||
	    g_strcmp0(port->node->texts[DIAG_TEXT_DESCRIPTION],
		      listed->node->texts[DIAG_TEXT_DESCRIPTION]) != 0)
		return NULL;
	return port;
}

static gboolean has_listed_lids(const DiagNode *node, const DiagNode *listed)
{
	DIAG_FOR_EACH_PORT(port, node) {
		const DiagPort *same = diag_node_port(listed, port->number);

		if (port->route && (!same || diag_port_get(same, DIAG_FIELD_LID) !=
						     diag_port_get(port, DIAG_FIELD_LID)))
			return FALSE;
	}
	return TRUE;
}

/* A port that the list lacks shows that it is short. One that is not yet Active is not in it. */
static gboolean lists_all_that_was_read(const DiagSource *source)
{
	DIAG_FOR_EACH_NODE(node, source->unswept) {
		const DiagNode *listed = diag_fabric_lookup(source->directory, node->guid);

		if (!listed || !has_listed_lids(node, listed) ||
		    g_strcmp0(node->texts[DIAG_TEXT_DESCRIPTION],
			      listed->texts[DIAG_TEXT_DESCRIPTION]) != 0)
			return FALSE;
	}
	return TRUE;
}

/* The administrator may be hiding the rest of a host that it lists with too few adapters. */
static gboolean any_is_short(const DiagHosts *listed)
{
	g_auto(DiagShortHosts) found = diag_short_hosts_find(listed->fabric);

	for (guint i = 0; i < found.hosts->len; i++)
		if (diag_hosts_use(listed,
				   g_array_index(found.hosts, DiagShortHost, i).adapters->pdata[0]))
			return TRUE;
	return FALSE;
}

static gboolean confirm_nodes(DiagSource *source, const GPtrArray *nodes)
{
	for (guint i = 0; i < nodes->len; i++)
		DIAG_FOR_EACH_PORT(port, (const DiagNode *)nodes->pdata[i])
			if (!confirm(source, port))
				return FALSE;
	return TRUE;
}

/* One record is far less work for the administrator than all. One word may also be a host's. */
static gboolean find_by_description(DiagSource *source, const char *name)
{
	g_autoptr(DiagFabric) one = source->aliases ? NULL : ask(source, name);
	const GPtrArray *nodes = one ? diag_fabric_nodes_called(one, name) : NULL;

	return nodes && !diag_fabric_adapters_called(one, name) && confirm_nodes(source, nodes);
}

static gboolean find_in_directory(DiagSource *source, const char *name)
{
	const DiagFabric *directory = whole_directory(source);
	const GPtrArray *nodes = directory ? diag_fabric_nodes_called(directory, name) : NULL;
	char *const names[] = { (char *)name, NULL };
	g_autoptr(DiagHosts) host = NULL;

	if (directory && diag_fabric_host_meant(directory, name)) {
		host = diag_hosts_find(directory, names);
		return !any_is_short(host) &&
		       confirm_nodes(source, diag_fabric_host_meant(directory, name));
	}
	return nodes && nodes->len == 1 && confirm_nodes(source, nodes);
}

gboolean diag_source_look_up(DiagSource *source, const char *name)
{
	gboolean found = find_by_description(source, name) || find_in_directory(source, name);

	diag_fabric_finish(source->unswept, source->aliases);
	return found;
}

gboolean diag_source_has_name(DiagSource *source, const char *name)
{
	if (source->whole || source->directory)
		return diag_fabric_nodes_called(source->whole ?: source->directory, name) != NULL;
	return source->engine && find_by_description(source, name);
}

static DiagNode *leaf_of(const DiagPort *port)
{
	return port->peer && port->peer->node->type == DIAG_NODE_SWITCH ? port->peer->node : NULL;
}

/* Reads the leaf of a listed adapter's port, with all that is cabled to it, unless it is in
 * `leaves`. */
static gboolean read_leaf(DiagSource *source, const DiagPort *listed, GPtrArray *leaves)
{
	g_autoptr(GPtrArray) ports = g_ptr_array_new();
	DiagPort *port = confirm(source, listed);
	DiagNode *leaf;

	if (port && !port->peer)
		diag_source_refresh_port(source, port, NULL);
	leaf = port ? leaf_of(port) : NULL;
	if (!leaf || g_ptr_array_find(leaves, leaf, NULL))
		return leaf != NULL;
	g_ptr_array_add(leaves, leaf);
	for (guint i = 1; i <= diag_node_get(leaf, DIAG_FIELD_NUM_PORTS); i++)
		g_ptr_array_add(ports, diag_node_add_port(leaf, i));
	return diag_read_ports(source->engine, ports, NULL) &&
	       diag_read_peers(source->engine, ports, NULL);
}

static guint count_trunks(const DiagNode *leaf)
{
	guint count = 0;

	DIAG_FOR_EACH_PORT(port, leaf)
		count += leaf_of(port) != NULL;
	return count;
}

static gboolean has_down_port(const GPtrArray *leaves)
{
	for (guint i = 0; i < leaves->len; i++)
		DIAG_FOR_EACH_PORT(port, (const DiagNode *)leaves->pdata[i])
			if (port->number && diag_port_is_down(port))
				return TRUE;
	return FALSE;
}

/* The next host by name that is on none of the leaves read so far is most likely built alike. */
static const DiagPort *next_unread_host(const DiagSource *source, const DiagNode *from)
{
	guint count = source->directory->nodes->len;

	for (guint i = 1; i < count; i++) {
		const DiagNode *node =
			diag_fabric_node(source->directory, (from->index + i) % count);

		if (diag_node_host(node) && !diag_fabric_lookup(source->unswept, node->guid))
			return diag_node_port_from(node, 0);
	}
	return NULL;
}

/* A port that is down may be a trunk. Only other leaves can tell, and if they differ, all must. */
static gboolean have_all_trunks(DiagSource *source, const DiagHosts *listed, GPtrArray *leaves)
{
	const DiagPort *other;

	if (!has_down_port(leaves))
		return TRUE;
	other = next_unread_host(source, diag_port_node(listed->adapter_ports->pdata[0]));
	if (other && !read_leaf(source, other, leaves))
		return FALSE;
	for (guint i = 1; i < leaves->len; i++)
		if (count_trunks(leaves->pdata[i]) != count_trunks(leaves->pdata[0]))
			return FALSE;
	return TRUE;
}

/* An audit needs the master subnet manager in the model, to tell that there is one. */
static void read_manager(DiagSource *source)
{
	DiagPort *port = diag_source_trace(source, diag_live_sm_lid(source), NULL);

	if (port && diag_source_refresh_port(source, port, NULL) &&
	    diag_attr_is_offered(port, DIAG_ATTR_SM_INFO))
		diag_read_attr(source->engine, port, DIAG_ATTR_SM_INFO, NULL);
}

/* Leaf by leaf is slower than a sweep once it comes to half of the fabric. */
static gboolean are_few(const DiagHosts *listed)
{
	return 2 * listed->adapter_ports->len < listed->fabric->nodes->len;
}

/* Two nodes with one GUID are one node here, which leaves a port that is up without its peer. */
static gboolean has_loose_end(const GPtrArray *leaves)
{
	for (guint i = 0; i < leaves->len; i++)
		DIAG_FOR_EACH_PORT(port, (const DiagNode *)leaves->pdata[i])
			if (port->number && !port->peer && !diag_port_is_down(port))
				return TRUE;
	return FALSE;
}

static gboolean read_leaves(DiagSource *source, const DiagHosts *listed)
{
	g_autoptr(GPtrArray) leaves = g_ptr_array_new();

	for (guint i = 0; i < listed->adapter_ports->len; i++)
		if (!read_leaf(source, listed->adapter_ports->pdata[i], leaves))
			return FALSE;
	return have_all_trunks(source, listed, leaves) && !has_loose_end(leaves);
}

gboolean diag_source_read_hosts(DiagSource *source, char *const *names)
{
	const DiagFabric *directory = whole_directory(source);
	g_autoptr(DiagHosts) listed = directory ? diag_hosts_find(directory, names) : NULL;
	DiagFabric *part = source->unswept;

	if (!listed || listed->absent->len || !are_few(listed) || any_is_short(listed) ||
	    !read_leaves(source, listed))
		return FALSE;
	read_manager(source);
	diag_fabric_finish(part, source->aliases);
	if (!diag_fabric_is_complete(part) || !lists_all_that_was_read(source))
		return FALSE;
	part->of_some_hosts = TRUE;
	part->time = g_get_real_time();
	part->source = part->source ?: diag_live_name(source);
	return TRUE;
}
