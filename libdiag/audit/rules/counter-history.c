/* counter.history: the totals that restarts do not explain, where no baseline has accepted them. */
#include <libdiag/audit/rules/counter.h>

enum {
	FAR_ABOVE = 4, /* times the link downs of comparable ports */
};

static int ascending(gconstpointer a, gconstpointer b)
{
	return (*(const guint64 *)a > *(const guint64 *)b) -
	       (*(const guint64 *)a < *(const guint64 *)b);
}

static void add_downs(GArray *totals, const DiagPort *port)
{
	DiagCount count = diag_port_counts(port, NULL).of[diag_link_downs_index()];

	if (count.known)
		g_array_append_val(totals, count.value);
}

static guint64 median_of(GArray *totals)
{
	g_array_sort(totals, ascending);
	return totals->len ? g_array_index(totals, guint64, totals->len / 2) : 0;
}

static gboolean is_trunk(const DiagPort *port)
{
	return port->peer && diag_port_is_external(port->peer);
}

/* Hosts restart more often than switches, so host ports and trunks are compared apart. */
static guint64 downs_on_switch(const DiagPort *port)
{
	g_autoptr(GArray) like = g_array_new(FALSE, FALSE, sizeof(guint64));
	g_autoptr(GArray) unlike = g_array_new(FALSE, FALSE, sizeof(guint64));

	DIAG_FOR_EACH_PORT(other, port->node)
		if (other != port && other->peer && diag_link_is_cabled(other))
			add_downs(is_trunk(other) == is_trunk(port) ? like : unlike, other);
	return median_of(like->len ? like : unlike);
}

static void add_far_downs(GArray *totals, const DiagNode *node, const DiagPort *except)
{
	DIAG_FOR_EACH_PORT(port, node)
		if (port->peer && port->peer != except && diag_port_is_external(port->peer))
			add_downs(totals, port->peer);
}

/* Each restart of the far host or switch was counted on its other links too. */
static guint64 downs_of_far_end(const DiagPort *port)
{
	g_autoptr(GArray) totals = g_array_new(FALSE, FALSE, sizeof(guint64));
	const char *host = port->peer ? diag_node_host(port->peer->node) : NULL;
	const GPtrArray *adapters =
		host ? diag_fabric_host_adapters(port->node->fabric, host) : NULL;

	for (guint i = 0; adapters && i < adapters->len; i++)
		add_far_downs(totals, adapters->pdata[i], port);
	if (port->peer && !adapters)
		add_far_downs(totals, port->peer->node, port);
	return median_of(totals);
}

/* An adapter's counters start again with its host, so its link downs are never restarts. */
static gboolean is_too_high(const DiagAudit *audit, const DiagPort *port, guint index,
			    guint64 total)
{
	guint64 limit = MAX(DIAG_USUAL_TOTAL + 1, audit->thresholds.warning[index]);

	if (total < limit)
		return FALSE;
	if (index != diag_link_downs_index())
		return diag_counter_shows_damage(diag_counter_nth(index));
	return !diag_port_is_external(port) ||
	       (total - limit) / FAR_ABOVE >= MAX(downs_on_switch(port), downs_of_far_end(port));
}

/* Returns whether the port has error counters. */
static gboolean add_totals(GString *text, const DiagAudit *audit, const DiagPort *port)
{
	DiagCounts counts = diag_port_counts(port, audit->options->earlier);
	const DiagPort *was = diag_audit_in_baseline(audit, port);

	if (was && counts.errors_compared && diag_port_counts(was, NULL).has_errors)
		return TRUE;
	for (guint i = 0; i < DIAG_N_COUNTERS; i++) {
		g_autofree char *label = NULL;
		g_autofree char *total = NULL;

		if (!is_too_high(audit, port, i, counts.of[i].value))
			continue;
		label = diag_port_label(port);
		total = diag_text_count(counts.of[i].value, "");
		diag_text_add(text, ", ", "%s is %s%s%s%s", diag_counter_name(diag_counter_nth(i)),
			      counts.of[i].saturated ? "at least " : "", total,
			      port->peer ? " at " : "", port->peer ? label : "");
	}
	return counts.has_errors;
}

static gboolean check_link(DiagAudit *audit, const DiagPort *port)
{
	g_autoptr(GString) text = g_string_new(NULL);
	gboolean has_counters = add_totals(text, audit, port);
	gsize near_length = text->len;

	if (port->peer)
		has_counters |= add_totals(text, audit, port->peer);
	if (text->len)
		diag_advise_to_clear(
			diag_audit_add(audit, port, "%s%s",
				       diag_port_is_down(port) ? "the link is down now; " : "",
				       text->str),
			near_length ? port : NULL, text->len > near_length ? port->peer : NULL);
	return has_counters;
}

/* PortInfo holds this total, and a switch's other ports need not fill it in. */
static void check_partition(DiagAudit *audit, const DiagPort *port)
{
	const DiagPort *was = diag_audit_in_baseline(audit, port);
	guint64 total = diag_port_get(port, DIAG_FIELD_P_KEY_VIOLATIONS);
	guint64 accepted = was ? diag_port_get(was, DIAG_FIELD_P_KEY_VIOLATIONS) : 0;
	g_autofree char *label = NULL;
	g_autofree char *count = NULL;
	DiagFinding *finding;

	if ((total < accepted ? total : total - accepted) <= DIAG_USUAL_TOTAL)
		return;
	label = diag_port_label(port);
	count = diag_text_count(total, "");
	finding = diag_audit_add(audit, port, "P_KeyViolations is %s at %s", count, label);
	diag_finding_merging(finding)->cause = DIAG_CAUSE_PARTITION;
	diag_finding_advise(
		finding, port,
		"it received packets for a partition that it is not a member of; check its P_Keys: ibinfo {}");
}

/* A file with the counters of most links was meant to have them all. */
static void report_uncounted(DiagAudit *audit)
{
	g_autoptr(GPtrArray) lacking = g_ptr_array_new();
	g_autofree char *count = NULL;
	g_autofree char *first = NULL;
	guint n_counted = 0;
	DiagFinding *finding;

	for (guint i = 0; i < audit->ports->len; i++) {
		DiagPort *port = audit->ports->pdata[i];

		if (!port->peer || !diag_link_is_cabled(port))
			continue;
		if (diag_port_counts(port, NULL).has_errors)
			n_counted++;
		else if (diag_record_state(diag_port_record(port, DIAG_ATTR_COUNTERS)) <=
				 DIAG_RECORD_READ &&
			 !diag_record_failed(diag_port_record(port, DIAG_ATTR_WIDE_COUNTERS)))
			g_ptr_array_add(lacking, port);
	}
	if (!lacking->len || lacking->len >= n_counted)
		return;
	count = diag_text_count(lacking->len, "port");
	first = diag_port_label(lacking->pdata[0]);
	finding = diag_audit_add(audit, NULL, "the source lacks the error counters of %s, %s %s",
				 count, lacking->len > 1 ? "such as" : "namely", first);
	finding->severity = DIAG_SEVERITY_UNKNOWN;
	finding->advice = g_strdup("those ports were not checked; collect the data again");
	g_ptr_array_extend(finding->ports, lacking, NULL, NULL);
}

gboolean diag_check_history(DiagAudit *audit)
{
	g_autoptr(GPtrArray) links = diag_counted_links(audit);
	gboolean any = FALSE;

	for (guint i = 0; i < links->len; i++)
		any |= check_link(audit, links->pdata[i]);
	for (guint i = 0; i < audit->ports->len; i++)
		check_partition(audit, audit->ports->pdata[i]);
	if (!audit->options->live)
		report_uncounted(audit);
	return any;
}
