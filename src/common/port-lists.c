/* Many ports at once: in full for scripts, and briefly for people. */
#include <src/common/describe.h>

enum {
	MAX_NAMED = 8 /* of the nodes that are in no host */
};

void describe_port_list(Output *out, const char *key, const GPtrArray *ports)
{
	out_list(out, key, OUT_INLINE);
	for (guint i = 0; out_has_keys(out) && i < ports->len; i++) {
		out_item(out);
		describe_port_id(out, ports->pdata[i], DETAIL_NONE);
		out_end(out);
	}
	out_end(out);
}

static void add_count(GString *names, guint count, const char *noun)
{
	g_autofree char *words = diag_text_count(count, noun);

	if (count)
		diag_text_add(names, ", ", "%s", words);
}

char *describe_ports_briefly(const GPtrArray *ports)
{
	g_autoptr(GPtrArray) hosts = g_ptr_array_new();
	g_autofree char *count = diag_text_count(ports->len, "port");
	g_autoptr(GString) names = g_string_new(NULL);
	g_autofree char *list = NULL;
	guint n_others = 0, n_switches = 0, n_aggregation = 0;

	for (guint i = 0; i < ports->len; i++) {
		const DiagNode *node = diag_port_node(ports->pdata[i]);

		if (diag_node_host(node))
			g_ptr_array_add(hosts, (gpointer)diag_node_host(node));
		else if (diag_node_type(node) == DIAG_NODE_SWITCH)
			n_switches++;
		else if (diag_node_is_aggregation(node))
			n_aggregation++;
		else if (++n_others <= MAX_NAMED)
			diag_text_add(names, ", ", "%s", diag_node_label(node));
	}
	if (n_others > MAX_NAMED)
		g_string_append_printf(names, " and %u more", n_others - MAX_NAMED);
	add_count(names, n_switches, "switch");
	add_count(names, n_aggregation, "aggregation node");
	list = hosts->len ? diag_hostlist_fold(hosts) : NULL;
	if (!ports->len)
		return g_strdup("none");
	return g_strdup_printf("%s, of %s%s%s", count, list ?: "", list && names->len ? ", " : "",
			       names->str);
}
