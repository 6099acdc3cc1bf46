/* The pkey.* rules: whether hosts have partitions in which they can talk. */
#include <libdiag/audit/rules.h>
#include <libdiag/routing/partitions.h>

enum {
	MAX_HOSTS_APART = 8 /* any more, and the cause is not in one host's entry */
};

/* The host ports that a subnet manager has set up; with `chosen`, only those of --hosts. */
static GPtrArray *host_ports(const DiagAudit *audit, gboolean chosen)
{
	g_autoptr(GPtrArray) all = chosen && audit->hosts ?
					   g_ptr_array_ref(audit->hosts->adapter_ports) :
					   diag_fabric_infiniband_ports(audit->fabric);
	GPtrArray *ports = g_ptr_array_new();

	for (guint i = 0; i < all->len; i++)
		if (diag_port_is_host(all->pdata[i]) && !diag_port_is_inactive(all->pdata[i]))
			g_ptr_array_add(ports, all->pdata[i]);
	return ports;
}

static DiagSubject host_of(const DiagPort *port)
{
	return diag_subject_host(port->node->fabric, diag_node_host(port->node)) ?:
		       diag_subject_node(port->node);
}

/* The host that all the ports are in; NULL if there are several. */
static DiagSubject only_host(const GPtrArray *ports)
{
	DiagSubject host = host_of(ports->pdata[0]);

	for (guint i = 1; i < ports->len; i++)
		if (host_of(ports->pdata[i]) != host)
			return NULL;
	return host;
}

/* Adds each of `members` that is not in the same host as all of `others`. */
static void add_talkers(GHashTable *talkers, const GPtrArray *members, const GPtrArray *others)
{
	DiagSubject host = others->len ? only_host(others) : NULL;

	for (guint i = 0; others->len && i < members->len; i++)
		if (host_of(members->pdata[i]) != host)
			g_hash_table_add(talkers, members->pdata[i]);
}

static GHashTable *find_talkers(const GPtrArray *ports)
{
	g_autoptr(GPtrArray) partitions = diag_partitions_of(ports);
	GHashTable *talkers = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < partitions->len; i++) {
		const DiagPartition *partition = partitions->pdata[i];

		add_talkers(talkers, partition->full, partition->full);
		add_talkers(talkers, partition->full, partition->limited);
		add_talkers(talkers, partition->limited, partition->full);
	}
	return talkers;
}

/* A file that is cut or damaged may give a table in part. */
static gboolean has_all_keys(const DiagPort *port)
{
	return diag_table_is_whole(diag_port_table(port, DIAG_TABLE_PKEYS)) &&
	       !diag_node_lacks(port->node, DIAG_SCOPE_ATTRIBUTE);
}

static gboolean all_are_known(const GPtrArray *ports)
{
	for (guint i = 0; i < ports->len; i++)
		if (!has_all_keys(ports->pdata[i]))
			return FALSE;
	return TRUE;
}

static void report_isolated(DiagAudit *audit, const DiagPort *port, DiagSubject subject)
{
	g_autoptr(GArray) keys = diag_port_pkeys(port);
	g_autofree char *label = diag_port_label(port), *text = diag_memberships_text(keys);
	DiagFinding *finding = diag_audit_add(
		audit, NULL, "%s has no partition in which it can reach another host; its keys: %s",
		label, text);

	g_ptr_array_add(finding->ports, (gpointer)port);
	diag_finding_advise(
		finding, NULL,
		"add its port GUID to a partition in the subnet manager's partitions.conf, where two limited members cannot talk; list the members: ibinfo --partitions");
	diag_finding_about(finding, subject);
	diag_finding_merging(finding)->clause = g_strdup_printf("the same goes for %s", label);
}

static gboolean check_isolated(DiagAudit *audit)
{
	g_autoptr(GPtrArray) all = host_ports(audit, FALSE), chosen = host_ports(audit, TRUE);
	g_autoptr(GHashTable) talkers = NULL, hosts = g_hash_table_new(NULL, NULL);

	if (!chosen->len || !all_are_known(chosen) || only_host(all))
		return FALSE;
	talkers = find_talkers(all);
	for (guint i = 0; i < chosen->len; i++)
		if (!g_hash_table_contains(talkers, chosen->pdata[i]))
			g_hash_table_add(hosts, (gpointer)host_of(chosen->pdata[i]));
	/* The partner may be among what is not known. */
	if (g_hash_table_size(hosts) &&
	    (!all_are_known(all) || audit->fabric->of_some_hosts || !audit->fabric->swept ||
	     !diag_fabric_is_mapped(audit->fabric)))
		return FALSE;
	for (guint i = 0; i < chosen->len; i++)
		if (!g_hash_table_contains(talkers, chosen->pdata[i]))
			report_isolated(audit, chosen->pdata[i],
					g_hash_table_size(hosts) > MAX_HOSTS_APART ?
						audit->fabric :
						host_of(chosen->pdata[i]));
	return TRUE;
}

static void report_mismatch(DiagAudit *audit, const DiagPort *port, const GArray *dropped)
{
	g_autofree char *keys = diag_pkeys_text(dropped);
	DiagFinding *finding =
		diag_audit_add(audit, port->peer,
			       "the switch port enforces partitions, and lacks the host's %s %s",
			       dropped->len > 1 ? "keys" : "key", keys);

	diag_finding_advise(
		finding, port->peer,
		"have the subnet manager sweep again, and read its log; show the port's keys: ibinfo {}");
}

static gboolean check_mismatch(DiagAudit *audit)
{
	g_autoptr(GPtrArray) ports = host_ports(audit, TRUE);
	gboolean judged = FALSE;

	for (guint i = 0; i < ports->len; i++) {
		const DiagPort *port = ports->pdata[i];
		g_autoptr(GArray) dropped =
			has_all_keys(port->peer) ? diag_pkeys_dropped(port) : NULL;

		judged |= dropped || (diag_port_table(port, DIAG_TABLE_PKEYS) &&
				      diag_port_has(port->peer, DIAG_FIELD_PARTITION_ENF_IN) &&
				      !diag_port_enforces_partitions(port->peer));
		if (dropped && dropped->len)
			report_mismatch(audit, port, dropped);
	}
	return judged;
}

/* clang-format off */
#define OF_PARTITIONS .applies = diag_applies_on_fabric, .groups = DIAG_GROUP_PARTITIONS, .cause = DIAG_CAUSE_PARTITION

const DiagRuleRow diag_pkey_rules[] = {
	{ { "pkey.isolated", DIAG_SEVERITY_WARNING, "a host port has no partition in which it can reach another host" },
	  .check_fabric = check_isolated, OF_PARTITIONS },
	{ { "pkey.mismatch", DIAG_SEVERITY_WARNING, "a switch port enforces partitions, and lacks a key that its host has" },
	  .check_fabric = check_mismatch, OF_PARTITIONS },
	{ { 0 } },
};
/* clang-format on */
