#include <libdiag/base/hostlist.h>
#include <libdiag/fabric/host-kinds.h>
#include <libdiag/fabric/hosts.h>
#include <libdiag/fabric/private.h>

static void add_link(DiagHosts *hosts, DiagPort *port)
{
	DiagPort *ends[] = { port, port->peer };

	for (guint i = 0; i < G_N_ELEMENTS(ends) && ends[i]; i++) {
		g_hash_table_add(hosts->members, ends[i]->node);
		if (g_hash_table_add(hosts->members, ends[i]))
			g_ptr_array_add(hosts->ports, ends[i]);
	}
}

/* A port whose far end is unknown may be a trunk. */
static void add_trunks(DiagHosts *hosts, const DiagNode *leaf)
{
	DIAG_FOR_EACH_PORT(port, leaf)
		if (port->peer ? port->peer->node->type == DIAG_NODE_SWITCH :
				 diag_port_hides_far_end(port))
			add_link(hosts, port);
}

static void add_adapter(DiagHosts *hosts, const DiagNode *adapter)
{
	DIAG_FOR_EACH_PORT(port, adapter) {
		g_ptr_array_add(hosts->adapter_ports, port);
		add_link(hosts, port);
	}
}

DiagHosts *diag_hosts_find(const DiagFabric *fabric, char *const *names)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	DiagHosts *hosts = g_new(DiagHosts, 1);

	*hosts = (DiagHosts){ fabric,
			      g_ptr_array_new(),
			      g_ptr_array_new(),
			      g_ptr_array_new(),
			      g_hash_table_new(NULL, NULL),
			      g_hash_table_new(NULL, NULL) };
	for (; *names; names++) {
		const GPtrArray *adapters = diag_fabric_adapters_called(fabric, *names);

		if (!adapters)
			g_ptr_array_add(hosts->absent, *names);
		for (guint i = 0; adapters && i < adapters->len; i++)
			if (g_hash_table_add(seen, adapters->pdata[i]))
				add_adapter(hosts, adapters->pdata[i]);
	}
	for (guint i = 0; i < hosts->adapter_ports->len; i++) {
		const DiagPort *peer = diag_port_peer(hosts->adapter_ports->pdata[i]);

		if (peer && peer->node->type == DIAG_NODE_SWITCH &&
		    g_hash_table_add(hosts->leaves, peer->node))
			add_trunks(hosts, peer->node);
	}
	return hosts;
}

void diag_hosts_free(DiagHosts *hosts)
{
	if (!hosts)
		return;
	g_ptr_array_unref(hosts->adapter_ports);
	g_ptr_array_unref(hosts->ports);
	g_ptr_array_unref(hosts->absent);
	g_hash_table_unref(hosts->leaves);
	g_hash_table_unref(hosts->members);
	g_free(hosts);
}

gboolean diag_hosts_use(const DiagHosts *hosts, const DiagNode *node)
{
	return g_hash_table_contains(hosts->members, node);
}

gboolean diag_hosts_cover(const DiagHosts *hosts, const DiagPort *port)
{
	return port->number ? g_hash_table_contains(hosts->members, port) :
			      diag_hosts_use(hosts, port->node);
}

const GPtrArray *diag_fabric_host_meant(const DiagFabric *fabric, const char *name)
{
	const GPtrArray *adapters = diag_fabric_adapters_called(fabric, name);
	const GPtrArray *nodes = adapters ? diag_fabric_nodes_called(fabric, name) : NULL;

	for (guint i = 0; nodes && i < nodes->len; i++)
		if (!g_ptr_array_find((GPtrArray *)adapters, nodes->pdata[i], NULL))
			return NULL;
	return adapters && diag_node_port_from(adapters->pdata[0], 0) ? adapters : NULL;
}

char *diag_hosts_short_text(const DiagHosts *hosts)
{
	g_auto(DiagShortHosts) found = diag_short_hosts_find(hosts->fabric);
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	g_autofree char *list = NULL;

	for (guint i = 0; diag_fabric_lists_all(hosts->fabric) && i < found.hosts->len; i++) {
		const DiagNode *first =
			g_array_index(found.hosts, DiagShortHost, i).adapters->pdata[0];

		if (diag_hosts_use(hosts, first))
			g_ptr_array_add(names, (char *)diag_node_host(first));
	}
	list = diag_hostlist_fold(names);
	return *list ? g_strdup_printf(
			       "%s %s fewer adapters on the fabric than most hosts named like %s",
			       list, names->len > 1 ? "have" : "has",
			       names->len > 1 ? "them" : "it") :
		       NULL;
}

gboolean diag_node_is_nameless_adapter(const DiagNode *node)
{
	return diag_node_is_host_adapter(node) && !diag_node_host(node) &&
	       !node->texts[DIAG_TEXT_ALIAS];
}

gboolean diag_fabric_lists_all(const DiagFabric *fabric)
{
	gboolean has_links = FALSE;

	if (fabric->swept || fabric->of_some_hosts)
		return fabric->swept;
	DIAG_FOR_EACH_NODE(node, fabric) {
		if (node->unrecorded)
			return FALSE;
		DIAG_FOR_EACH_PORT(port, node)
			has_links |= port->peer != NULL;
	}
	return has_links;
}

char *diag_hosts_doubt(const DiagFabric *fabric)
{
	g_autofree char *count = NULL;
	guint nameless = 0;

	if (!diag_fabric_lists_all(fabric))
		return g_strdup("the source does not list the whole fabric");
	if (!diag_fabric_is_mapped(fabric))
		return g_strdup("part of the fabric is silent");
	DIAG_FOR_EACH_NODE(node, fabric)
		nameless += diag_node_is_nameless_adapter(node);
	count = diag_text_count(nameless, "adapter");
	return nameless ? g_strdup_printf("%s %s no host's name", count,
					  nameless == 1 ? "has" : "have") :
			  NULL;
}

char *diag_hosts_absent_text(const DiagHosts *hosts)
{
	g_autofree char *names = diag_hostlist_fold(hosts->absent);
	g_autofree char *doubt = hosts->absent->len ? diag_hosts_doubt(hosts->fabric) : NULL;
	gboolean one = hosts->absent->len == 1;

	if (!hosts->absent->len)
		return NULL;
	if (doubt)
		return g_strdup_printf("%s %s not found, but %s", names, one ? "was" : "were",
				       doubt);
	return g_strdup_printf("%s %s not on the fabric", names, one ? "is" : "are");
}
