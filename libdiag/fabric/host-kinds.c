#include <libdiag/fabric/host-kinds.h>
#include <libdiag/fabric/private.h>

enum {
	MIN_WITNESSES = 2, /* one other host sets no norm */
	MAX_ADAPTERS = 255
};

typedef struct {
	GPtrArray *hosts;
	guint with_at_least[MAX_ADAPTERS + 1];
} Kind;

static void free_kind(gpointer kind)
{
	g_ptr_array_unref(((Kind *)kind)->hosts);
	g_free(kind);
}

/* "r#n#" for "R12n07.site". */
static char *kind_name(const char *host)
{
	GString *name = g_string_new(NULL);

	for (; *host && *host != '.'; host++)
		if (!g_ascii_isdigit(*host))
			g_string_append_c(name, g_ascii_tolower(*host));
		else if (!g_ascii_isdigit(host[1]))
			g_string_append_c(name, '#');
	return g_string_free(name, FALSE);
}

static Kind *kind_of(GHashTable *kinds, const DiagNode *adapter)
{
	g_autofree char *name = kind_name(diag_node_host(adapter));
	Kind *kind = g_hash_table_lookup(kinds, name);

	if (!kind) {
		kind = g_new0(Kind, 1);
		kind->hosts = g_ptr_array_new();
		g_hash_table_insert(kinds, g_steal_pointer(&name), kind);
	}
	return kind;
}

/* The adapters of the node's host, if the node is the first of them. */
static const GPtrArray *host_led_by(const DiagNode *node)
{
	const char *host = diag_node_host(node);
	g_autofree char *name = host ? g_strndup(host, strcspn(host, ".")) : NULL;
	const GPtrArray *adapters = name ? diag_fabric_adapters_called(node->fabric, name) : NULL;

	return adapters && adapters->pdata[0] == node ? adapters : NULL;
}

static DiagShortHost compare_with_kind(const GPtrArray *adapters, const Kind *kind)
{
	guint needed = MAX(MIN_WITNESSES, (kind->hosts->len - 1) / 2 + 1);
	DiagShortHost host = { adapters, kind->hosts, adapters->len };

	while (host.usual < MAX_ADAPTERS && kind->with_at_least[host.usual + 1] >= needed)
		host.n_usual = kind->with_at_least[++host.usual];
	return host;
}

DiagShortHosts diag_short_hosts_find(const DiagFabric *fabric)
{
	DiagShortHosts found = { g_array_new(FALSE, FALSE, sizeof(DiagShortHost)),
				 g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						       free_kind) };
	g_autoptr(GPtrArray) hosts = g_ptr_array_new();

	DIAG_FOR_EACH_NODE(node, fabric) {
		const GPtrArray *adapters = host_led_by(node);
		Kind *kind = adapters ? kind_of(found.kinds, node) : NULL;

		if (!kind)
			continue;
		g_ptr_array_add(hosts, (gpointer)adapters);
		g_ptr_array_add(kind->hosts, (gpointer)adapters);
		for (guint count = 1; count <= MIN(adapters->len, MAX_ADAPTERS); count++)
			kind->with_at_least[count]++;
	}
	for (guint i = 0; i < hosts->len; i++) {
		const GPtrArray *adapters = hosts->pdata[i];
		DiagShortHost host =
			compare_with_kind(adapters, kind_of(found.kinds, adapters->pdata[0]));

		if (host.n_usual)
			g_array_append_val(found.hosts, host);
	}
	return found;
}

void diag_short_hosts_clear(DiagShortHosts *found)
{
	g_array_unref(found->hosts);
	g_hash_table_unref(found->kinds);
}
