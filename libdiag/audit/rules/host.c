/* The host.* rules: a host, or one of its rails, is not on the fabric. */
#include <libdiag/audit/rules.h>
#include <libdiag/base/hostlist.h>
#include <libdiag/fabric/host-kinds.h>

/* A baseline or a plan that has the host tells more: where it was cabled. */
static void add_former_links(const DiagAudit *audit, DiagFinding *finding)
{
	const DiagDiff *diff = audit->changes ?: audit->deviations;
	const GPtrArray *absent = audit->hosts->absent;

	for (guint i = 0; diff && i < absent->len; i++) {
		const GPtrArray *was =
			diag_fabric_adapters_called(diff->old.fabric, absent->pdata[i]);

		diag_finding_about(finding,
				   was ? diag_subject_link(diag_node_port_from(was->pdata[0], 0)) :
					 absent->pdata[i]);
	}
}

/* Whether each absent host was cabled to a port that is now Disabled. */
static gboolean are_switched_off(const DiagAudit *audit)
{
	g_autoptr(GPtrArray) ports = diag_audit_possible_causes(audit);
	g_autoptr(GHashTable) off = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < ports->len; i++) {
		const char *host = diag_audit_former_host(audit, ports->pdata[i]);

		if (host)
			g_hash_table_add(off, (char *)host);
	}
	for (guint i = 0; i < audit->hosts->absent->len; i++)
		if (!g_hash_table_contains(off, audit->hosts->absent->pdata[i]))
			return FALSE;
	return TRUE;
}

static gboolean check_missing(DiagAudit *audit)
{
	g_autofree char *text = diag_hosts_absent_text(audit->hosts);
	g_autofree char *doubt = text ? diag_hosts_doubt(audit->fabric) : NULL;
	DiagFinding *finding;

	if (!text)
		return TRUE;
	finding = diag_audit_add(audit, NULL, "%s", text);
	add_former_links(audit, finding);
	if (doubt)
		finding->severity = DIAG_SEVERITY_UNKNOWN;
	/* A job cannot run on the host, however good the reason for its absence. */
	diag_finding_merging(finding)->is_inexcusable = TRUE;
	finding->advice = g_strdup(
		are_switched_off(audit) ?
			"the switch ports were disabled; see by whom and why: ibportstate --disabled" :
			"check the name, the host's power and driver, and its cables");
	return TRUE;
}

/* The switch port that the adapter is cabled to, or NULL. */
static const DiagPort *place_of(const DiagNode *adapter)
{
	DIAG_FOR_EACH_PORT(port, adapter)
		if (port->peer && port->peer->node->type == DIAG_NODE_SWITCH)
			return port->peer;
	return NULL;
}

static gconstpointer leaf_of(const DiagNode *adapter)
{
	return place_of(adapter) ? place_of(adapter)->node : NULL;
}

/* "mlx5_0" of "gpu01 mlx5_0"; empty if the description is one word. */
static const char *device_of(const DiagNode *adapter)
{
	const char *rest = strpbrk(adapter->texts[DIAG_TEXT_DESCRIPTION] ?: "", " \t") ?: "";

	return rest + strspn(rest, " \t");
}

static gboolean has_leaf_of(const GPtrArray *host, const DiagNode *adapter)
{
	for (guint i = 0; i < host->len; i++)
		if (leaf_of(host->pdata[i]) == leaf_of(adapter))
			return TRUE;
	return FALSE;
}

static gboolean has_device_of(const GPtrArray *host, const DiagNode *adapter)
{
	for (guint i = 0; i < host->len; i++)
		if (strcmp(device_of(host->pdata[i]), device_of(adapter)) == 0)
			return TRUE;
	return FALSE;
}

/* The adapters of `model` that have no match in the host. */
static GPtrArray *unmatched(const GPtrArray *model, const GPtrArray *host,
			    gboolean (*has_like)(const GPtrArray *host, const DiagNode *adapter))
{
	GPtrArray *adapters = g_ptr_array_new();

	for (guint i = 0; i < model->len; i++)
		if (!has_like(host, model->pdata[i]))
			g_ptr_array_add(adapters, model->pdata[i]);
	return adapters;
}

/* The adapters that the host lacks, going by a complete host that otherwise matches it. */
static GPtrArray *find_lacking(const DiagShortHost *host,
			       gboolean (*has_like)(const GPtrArray *host, const DiagNode *adapter))
{
	for (guint i = 0; i < host->kind->len; i++) {
		const GPtrArray *model = host->kind->pdata[i];
		g_autoptr(GPtrArray) lacking = NULL;

		if (model->len != host->usual || !has_like(model, host->adapters->pdata[0]))
			continue;
		lacking = unmatched(model, host->adapters, has_like);
		if (lacking->len == host->usual - host->adapters->len)
			return g_steal_pointer(&lacking);
	}
	return NULL;
}

/* In rails a host has the same port on each leaf. That port of one more leaf, if it is free. */
static const DiagPort *likely_port(const GPtrArray *host, const DiagNode *leaf)
{
	const DiagPort *first = place_of(host->pdata[0]);
	const DiagPort *port = first && leaf ? diag_node_port(leaf, first->number) : NULL;

	for (guint i = 1; port && i < host->len; i++)
		if (!place_of(host->pdata[i]) || place_of(host->pdata[i])->number != first->number)
			return NULL;
	return port && !port->peer ? port : NULL;
}

/* A port of the leaf behind which one of the host's adapters may be, unrecognised; or NULL. */
static const DiagPort *hiding_place(const DiagNode *leaf)
{
	DIAG_FOR_EACH_PORT(port, leaf)
		if (diag_port_hides_far_end(port) ||
		    (port->peer && diag_node_is_nameless_adapter(port->peer->node)))
			return port;
	return NULL;
}

/* Hosts that are short of adapters, and have the same leaves: one cause is likely. */
typedef struct {
	const GPtrArray *hosts; /* of DiagShortHost */
	GPtrArray *by_leaf; /* adapters of a whole host on the leaves that these lack; or NULL */
	GString *text;
} Shortage;

static const GPtrArray *adapters_of(const Shortage *shortage, guint index)
{
	return ((const DiagShortHost *)shortage->hosts->pdata[index])->adapters;
}

static void describe_counts(const Shortage *shortage)
{
	const DiagShortHost *first = shortage->hosts->pdata[0];
	g_autofree char *count = diag_text_count(first->adapters->len, "adapter");
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	gboolean one = shortage->hosts->len == 1;
	g_autofree char *list = NULL;

	for (guint i = 0; i < shortage->hosts->len; i++)
		g_ptr_array_add(names, (char *)diag_node_host(adapters_of(shortage, i)->pdata[0]));
	list = diag_hostlist_fold(names);
	g_string_printf(shortage->text,
			"%s %s only %s on the fabric, while %u hosts with similar names have %u",
			list, one ? "has" : "each have", count, first->n_usual, first->usual);
}

static void describe_lacking(const Shortage *shortage)
{
	g_autoptr(GPtrArray) by_device =
		shortage->by_leaf ? NULL : find_lacking(shortage->hosts->pdata[0], has_device_of);
	const GPtrArray *lacking = shortage->by_leaf ?: by_device;
	g_autoptr(GString) list = g_string_new(NULL);

	for (guint i = 0; lacking && i < lacking->len; i++) {
		const DiagNode *model = lacking->pdata[i];
		gboolean is_named = *device_of(model) != '\0';

		for (guint j = 0; j < shortage->hosts->len; j++)
			is_named &= !has_device_of(adapters_of(shortage, j), model);
		if (shortage->by_leaf && leaf_of(model))
			diag_text_add(list, ", ", "%s on %s",
				      is_named ? device_of(model) : "the adapter",
				      diag_node_label(leaf_of(model)));
		else if (is_named)
			diag_text_add(list, ", ", "%s", device_of(model));
	}
	if (list->len)
		g_string_append_printf(shortage->text, "; %s %s",
				       shortage->hosts->len > 1 ? "they all lack" : "it lacks",
				       list->str);
}

static void advise(DiagFinding *finding, const Shortage *shortage)
{
	const DiagNode *leaf = shortage->by_leaf ? leaf_of(shortage->by_leaf->pdata[0]) : NULL;
	const DiagPort *port = likely_port(adapters_of(shortage, 0), leaf);

	if (shortage->hosts->len == 1)
		diag_finding_set_site(finding, port);
	if (port && shortage->hosts->len == 1)
		diag_finding_advise(
			finding, port,
			diag_port_is_disabled(port) ?
				"its switch port is disabled; see by whom and why: ibinfo {}" :
				"check the adapter, and its cable at both ends: ibinfo {}");
	else if (leaf)
		diag_finding_advise(finding, diag_node_port_from(leaf, 0),
				    "look for the ports that are down: ibinfo {node}");
	else
		diag_finding_advise(
			finding, NULL,
			shortage->hosts->len > 1 ?
				"these hosts use the same leaf switches, so one of those is probably off or cut off; check its power and its uplinks" :
				"on that host, look for the adapter that is down or missing: ibinfo");
}

/* Each host is explained by a finding about itself, or about the port where its rail should be. */
static void add_subjects(const DiagAudit *audit, DiagFinding *finding, const Shortage *shortage)
{
	const GPtrArray *by_leaf = shortage->by_leaf;

	for (guint i = 0; i < shortage->hosts->len; i++) {
		const GPtrArray *adapters = adapters_of(shortage, i);
		const DiagNode *first = adapters->pdata[0];

		g_ptr_array_add(finding->ports, diag_node_port_from(first, 0));
		diag_finding_about(finding,
				   diag_subject_host(audit->fabric, diag_node_host(first)));
		if (by_leaf && by_leaf->len == 1)
			diag_finding_about(finding, diag_subject_link(likely_port(
							    adapters, leaf_of(by_leaf->pdata[0]))));
	}
	diag_finding_merging(finding)->n_needed = shortage->hosts->len;
}

static gboolean has_unread_name(const DiagFabric *fabric)
{
	DIAG_FOR_EACH_NODE(node, fabric)
		if (diag_record_failed(diag_node_record(node, DIAG_ATTR_NODE_DESC)))
			return TRUE;
	return FALSE;
}

/* Whether the lacking adapters may be among the nodes that gave no answer or no name. */
static gboolean is_hidden(const DiagAudit *audit, const Shortage *shortage)
{
	if (!shortage->by_leaf)
		return !diag_fabric_is_mapped(audit->fabric) || has_unread_name(audit->fabric);
	for (guint i = 0; i < shortage->by_leaf->len; i++) {
		const DiagNode *leaf = leaf_of(shortage->by_leaf->pdata[i]);

		if (!leaf || !hiding_place(leaf))
			return FALSE;
	}
	return TRUE;
}

static void report_shortage(DiagAudit *audit, const GPtrArray *hosts)
{
	g_autoptr(GPtrArray) by_leaf = find_lacking(hosts->pdata[0], has_leaf_of);
	g_autoptr(GString) text = g_string_new(NULL);
	Shortage shortage = { hosts, by_leaf, text };
	gboolean hidden = is_hidden(audit, &shortage);
	char *counts;
	DiagFinding *finding;

	if (hidden && !audit->hosts)
		return;
	describe_counts(&shortage);
	counts = g_strdup(text->str);
	describe_lacking(&shortage);
	finding = diag_audit_add(
		audit, NULL, "%s%s", text->str,
		hidden ? ", unless that is one of the nodes that gave no answer or have no name" :
			 "");
	/* A finding that takes this one in has already named the adapter. */
	diag_finding_merging(finding)->clause = counts;
	if (hidden)
		finding->severity = DIAG_SEVERITY_UNKNOWN;
	advise(finding, &shortage);
	add_subjects(audit, finding, &shortage);
}

static int compare_pointers(gconstpointer a, gconstpointer b)
{
	return memcmp(a, b, sizeof(gpointer));
}

/* A key that is equal for hosts of one kind that have the same leaves. */
static GBytes *leaves_key(const DiagShortHost *host)
{
	g_autoptr(GPtrArray) key = g_ptr_array_new();

	for (guint i = 0; i < host->adapters->len; i++)
		g_ptr_array_add(key, (gpointer)leaf_of(host->adapters->pdata[i]));
	g_ptr_array_sort(key, compare_pointers);
	g_ptr_array_add(key, (gpointer)host->kind);
	return g_bytes_new(key->pdata, key->len * sizeof(gpointer));
}

static gboolean is_asked_about(const DiagAudit *audit, const DiagShortHost *host)
{
	const DiagPort *port = diag_node_port_from(host->adapters->pdata[0], 0);

	return port && diag_audit_covers(audit, port);
}

static void report_short_hosts(DiagAudit *audit)
{
	g_auto(DiagShortHosts) found = diag_short_hosts_find(audit->fabric);
	g_autoptr(GHashTable) by_leaves = g_hash_table_new_full(
		g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
	g_autoptr(GPtrArray) groups =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

	for (guint i = 0; i < found.hosts->len; i++) {
		DiagShortHost *host = &g_array_index(found.hosts, DiagShortHost, i);
		g_autoptr(GBytes) key = leaves_key(host);
		GPtrArray *group = g_hash_table_lookup(by_leaves, key);

		if (!is_asked_about(audit, host))
			continue;
		if (!group) {
			g_ptr_array_add(groups, group = g_ptr_array_new());
			g_hash_table_insert(by_leaves, g_bytes_ref(key), group);
		}
		g_ptr_array_add(group, host);
	}
	for (guint i = 0; i < groups->len; i++)
		report_shortage(audit, groups->pdata[i]);
}

static gboolean check_adapters(DiagAudit *audit)
{
	const DiagFabric *fabric = audit->fabric;

	/* Hosts are read without a sweep only if the subnet administrator lists them whole. */
	if (fabric->of_some_hosts)
		return audit->options->live;
	if (!diag_fabric_lists_all(fabric) || diag_fabric_lacks(fabric, DIAG_SCOPE_TOPOLOGY))
		return FALSE;
	report_short_hosts(audit);
	return TRUE;
}

static gboolean applies_with_hosts(const DiagAuditOptions *options)
{
	return options->hosts && !options->local;
}

/* clang-format off */
const DiagRuleRow diag_host_rules[] = {
	{ { "host.missing", DIAG_SEVERITY_CRITICAL, "--hosts: a listed host is not on the fabric" },
	  .check_fabric = check_missing, .applies = applies_with_hosts,
	  .cause = DIAG_CAUSE_ABSENT, .rank = DIAG_RANK_EFFECT },
	{ { "host.adapters", DIAG_SEVERITY_WARNING, "a host has fewer adapters on the fabric than most hosts with similar names" },
	  .check_fabric = check_adapters, .applies = diag_applies_on_fabric,
	  .cause = DIAG_CAUSE_ABSENT, .rank = DIAG_RANK_EFFECT },
	{ { 0 } },
};
/* clang-format on */
