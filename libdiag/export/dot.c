/* Writes the fabric as a Graphviz graph. */
#include <libdiag/export/private.h>

static void write_node(const DiagNode *node, FILE *file)
{
	g_autofree char *name = diag_text_printable(diag_node_label(node));
	g_autoptr(GString) label = g_string_new(name);

	g_string_replace(label, "\\", "\\\\", 0);
	g_string_replace(label, "\"", "\\\"", 0);
	g_string_replace(label, "&", "&amp;", 0);
	fprintf(file, "\tn%u [label=\"%s\", shape=%s%s];\n", node->index, label->str,
		node->type == DIAG_NODE_SWITCH ? "box" : "ellipse",
		node->unrecorded ? ", style=dashed" : "");
}

void diag_write_dot(const DiagFabric *fabric, FILE *file)
{
	g_autoptr(GPtrArray) links = diag_fabric_links(fabric);

	diag_write_gaps(fabric, file);
	fputs("graph fabric {\n", file);
	DIAG_FOR_EACH_NODE(node, fabric)
		write_node(node, file);
	for (guint i = 0; i < links->len; i++) {
		const DiagPort *port = links->pdata[i];
		g_autofree char *rate = diag_rate_name(diag_link_rate(port));

		fprintf(file, "\tn%u -- n%u [taillabel=%u, headlabel=%u, label=\"%s\"];\n",
			port->node->index, port->peer->node->index, port->number,
			port->peer->number, rate);
	}
	fputs("}\n", file);
}
