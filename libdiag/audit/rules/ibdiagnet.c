/* What ibdiagnet reported in its db_csv, where none of our findings says the same. */
#include <libdiag/audit/rules.h>

enum {
	MAX_QUOTED = 3
};

/* The rules that speak of the same things as ibdiagnet's events. The first row that fits counts. */
/* clang-format off */
static const struct {
	const char *events, *rules;
	gboolean anywhere; /* its finding may be about other nodes than ibdiagnet names */
} counterparts[] = {
	{ "*FW_VERSION*",  "node.firmware", TRUE },
	{ "*NODE_DESC*",   "id.description" },
	{ "*DUPLICATED*",  "id" },
	{ "PM_*",          "counter" },
	{ "*BER*",         "phy" },
	{ "LINK_*",        "link" },
	{ "*CABLE*",       "cable" },
	{ "*TEMP*",        "node.temperature" },
	{ "SM_*",          "sm" },
	{ "*PKEY*",        "pkey" },
};
/* clang-format on */

/* The remarks of one event. */
typedef struct {
	const DiagRemark *first;
	guint count;
	GPtrArray *texts, *ports;
} Event;

static void free_event(gpointer data)
{
	Event *event = data;

	g_ptr_array_unref(event->texts);
	g_ptr_array_unref(event->ports);
	g_free(event);
}

static guint rows_told(GHashTable *told, gconstpointer place)
{
	return GPOINTER_TO_UINT(g_hash_table_lookup(told, place));
}

/* A bit for each counterpart that has a finding there, by port and by node; NULL is anywhere. */
static GHashTable *find_told(const DiagAudit *audit)
{
	GHashTable *told = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < audit->report->findings->len; i++) {
		const DiagFinding *finding = audit->report->findings->pdata[i];
		g_autoptr(GPtrArray) places = g_ptr_array_new();
		guint bits = 0;

		for (guint row = 0; row < G_N_ELEMENTS(counterparts); row++)
			bits |= diag_rule_matches(finding->rule, counterparts[row].rules) << row;
		g_ptr_array_add(places, NULL);
		for (guint at = 0; at < finding->ports->len; at++) {
			g_ptr_array_add(places, finding->ports->pdata[at]);
			g_ptr_array_add(places, diag_port_node(finding->ports->pdata[at]));
		}
		for (guint at = 0; bits && at < places->len; at++)
			g_hash_table_insert(
				told, places->pdata[at],
				GUINT_TO_POINTER(rows_told(told, places->pdata[at]) | bits));
	}
	return told;
}

static gboolean is_told(GHashTable *told, const DiagRemark *remark, gconstpointer place)
{
	for (guint row = 0; row < G_N_ELEMENTS(counterparts); row++)
		if (g_pattern_match_simple(counterparts[row].events, remark->event))
			return rows_told(told, counterparts[row].anywhere ? NULL : place) >> row &
			       1;
	return FALSE;
}

static void add_remark(GHashTable *by_name, GPtrArray *events, const DiagRemark *remark,
		       DiagPort *port)
{
	Event *event = g_hash_table_lookup(by_name, remark->event);

	if (!event) {
		event = g_memdup2(&(Event){ remark, 0, g_ptr_array_new(), g_ptr_array_new() },
				  sizeof(*event));
		g_hash_table_insert(by_name, (gpointer)remark->event, event);
		g_ptr_array_add(events, event);
	}
	event->count++;
	if (event->texts->len < MAX_QUOTED &&
	    !g_ptr_array_find_with_equal_func(event->texts, remark->text, g_str_equal, NULL))
		g_ptr_array_add(event->texts, (gpointer)remark->text);
	if (port)
		g_ptr_array_add(event->ports, port);
}

static void report_event(DiagAudit *audit, const Event *event)
{
	g_autofree char *count =
		diag_text_count(event->count, event->first->is_error ? "error" : "warning");
	g_autoptr(GString) texts = g_string_new(NULL);
	DiagFinding *finding;

	for (guint i = 0; i < event->texts->len; i++)
		diag_text_add(texts, ", ", "\"%s\"", (const char *)event->texts->pdata[i]);
	finding = diag_audit_add(audit, NULL, "ibdiagnet gave %s %s: %s", count,
				 event->first->event, texts->str);
	finding->advice = g_strdup(
		"this is quoted from ibdiagnet, and was not checked; the db_csv lists them all");
	g_ptr_array_extend(finding->ports, event->ports, NULL, NULL);
}

static int errors_first(gconstpointer a, gconstpointer b)
{
	return (*(Event *const *)b)->first->is_error - (*(Event *const *)a)->first->is_error;
}

static gboolean check_remarks(DiagAudit *audit)
{
	g_autoptr(GPtrArray) events = g_ptr_array_new_with_free_func(free_event);
	g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) told = NULL;
	const DiagRemark *remark;

	for (guint i = 0; (remark = diag_fabric_remark(audit->fabric, i)); i++) {
		DiagNode *node =
			remark->guid ? diag_fabric_lookup(audit->fabric, remark->guid) : NULL;
		DiagPort *port = node ? diag_node_port_from(node, remark->port) : NULL;

		told = told ?: find_told(audit);
		if (port && remark->port && port->number != remark->port)
			port = NULL;
		if (!is_told(told, remark, port && remark->port ? (gconstpointer)port : node))
			add_remark(by_name, events, remark, port);
	}
	g_ptr_array_sort(events, errors_first);
	for (guint i = 0; i < events->len; i++)
		report_event(audit, events->pdata[i]);
	return TRUE;
}

/* clang-format off */
const DiagRuleRow diag_ibdiagnet_rules[] = {
	{ { "ibdiagnet.reported", DIAG_SEVERITY_INFO, "ibdiagnet recorded an error or a warning that no other finding covers" },
	  .check_fabric = check_remarks, .applies = diag_applies_on_fabric },
	{ { 0 } },
};
/* clang-format on */
