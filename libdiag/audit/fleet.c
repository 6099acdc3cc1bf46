#include <libdiag/audit/fleet.h>
#include <libdiag/base/hostlist.h>

typedef struct {
	const char *name;
	GPtrArray *ports, *untyped;
} Host;

gboolean diag_node_is_own_adapter(const DiagNode *node)
{
	return node->texts[DIAG_TEXT_DEVICE] ||
	       (node->fabric->is_fleet && node->texts[DIAG_TEXT_ALIAS] &&
		!g_strcmp0(node->texts[DIAG_TEXT_ALIAS], node->host));
}

gboolean diag_fabric_has_own_adapters(const DiagFabric *fabric)
{
	DIAG_FOR_EACH_NODE(node, fabric)
		if (diag_node_is_own_adapter(node))
			return TRUE;
	return FALSE;
}

static void free_host(gpointer data)
{
	Host *host = data;

	g_ptr_array_unref(host->ports);
	g_ptr_array_unref(host->untyped);
	g_free(host);
}

static const char *host_name(const DiagNode *node)
{
	return node->host ?: "an unnamed host";
}

/* A host whose ports are all Ethernet is among them too. */
static GPtrArray *hosts_of(const DiagAudit *audit)
{
	GPtrArray *hosts = g_ptr_array_new_with_free_func(free_host);
	g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
	const GPtrArray *lists[] = { audit->ports, audit->untyped };

	DIAG_FOR_EACH_NODE(node, audit->fabric) {
		Host host = { host_name(node) };

		if (!diag_node_is_own_adapter(node) || g_hash_table_contains(by_name, host.name) ||
		    (audit->hosts && !diag_hosts_use(audit->hosts, node)))
			continue;
		host.ports = g_ptr_array_new();
		host.untyped = g_ptr_array_new();
		g_ptr_array_add(hosts, g_memdup2(&host, sizeof(host)));
		g_hash_table_insert(by_name, (gpointer)host.name, hosts->pdata[hosts->len - 1]);
	}
	for (guint list = 0; list < G_N_ELEMENTS(lists); list++) {
		for (guint i = 0; i < lists[list]->len; i++) {
			DiagPort *port = lists[list]->pdata[i];
			Host *host = g_hash_table_lookup(by_name, host_name(port->node));

			if (host)
				g_ptr_array_add(list ? host->untyped : host->ports, port);
		}
	}
	return hosts;
}

static void name_host(DiagFinding *finding, const char *host)
{
	g_autofree char *message = finding->message;

	finding->message = g_strdup_printf("%s: %s", host, message);
}

gboolean diag_audit_each_host(DiagAudit *audit, gboolean (*check)(DiagAudit *audit))
{
	g_autoptr(GPtrArray) hosts = audit->fabric->is_fleet ? hosts_of(audit) : NULL;
	const GPtrArray *findings = audit->report->findings;
	gboolean judged = FALSE;

	if (!hosts)
		return check(audit);
	g_ptr_array_set_size(audit->ports, 0);
	for (guint i = 0; i < hosts->len; i++) {
		const Host *host = hosts->pdata[i];
		guint n_before = findings->len;
		DiagAudit alone = *audit;

		alone.ports = host->ports;
		alone.untyped = host->untyped;
		judged |= check(&alone);
		g_ptr_array_extend(audit->ports, host->ports, NULL, NULL);
		while (n_before < findings->len)
			name_host(findings->pdata[n_before++], host->name);
	}
	return judged;
}

char *diag_audit_node_scope(const DiagAudit *audit)
{
	g_autoptr(GPtrArray) hosts = audit->fabric->is_fleet ? hosts_of(audit) : NULL;
	g_autofree char *ports = diag_text_count(audit->ports->len, "InfiniBand port");
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	g_autofree char *count = NULL, *list = NULL;

	if (!hosts || !hosts->len)
		return g_steal_pointer(&ports);
	for (guint i = 0; i < hosts->len; i++)
		g_ptr_array_add(names, (gpointer)((Host *)hosts->pdata[i])->name);
	count = diag_text_count(hosts->len, "host");
	list = diag_hostlist_fold(names);
	return g_strdup_printf("%s of %s (%s)", ports, count, list);
}
