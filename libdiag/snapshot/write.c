/* Writes the snapshot: a header, a line for each node, the tables, and a trailer. */
#include <libdiag/snapshot/snapshot.h>

static void write_line(json_object *object, FILE *file)
{
	fprintf(file, "%s\n", diag_json_line(object));
	json_object_put(object);
}

/* The scopes stand apart from the texts, so that a reader that knows only the texts gets them. */
static void add_missing(json_object *object, const DiagFabric *fabric)
{
	json_object *texts = json_object_new_array(), *scopes = json_object_new_array();
	const DiagMissing *missing;

	for (guint i = 0; (missing = diag_fabric_noted(fabric, i)); i++) {
		g_autofree char *text = diag_text_printable(missing->text);
		json_object *scope = json_object_new_object();

		json_object_array_add(texts, json_object_new_string(text));
		diag_json_add_text(scope, "scope", diag_scope_name(missing->scope));
		if (missing->node)
			diag_json_add_number(scope, "node", missing->node->index);
		json_object_array_add(scopes, scope);
	}
	diag_json_add(object, "gaps", texts);
	if (fabric->noted->len)
		diag_json_add(object, "gap_scopes", scopes);
	else
		json_object_put(scopes);
}

static json_object *header(const DiagFabric *fabric)
{
	json_object *object = json_object_new_object();

	diag_json_add_text(object, "format", DIAG_SNAPSHOT_FORMAT);
	diag_json_add_number(object, "version", fabric->table_bytes ? DIAG_SNAPSHOT_VERSION : 1);
	diag_json_add_time(object, "time", fabric->time);
	diag_json_add_text(object, "source", fabric->source);
	diag_json_add_flag(object, "swept", fabric->swept);
	diag_json_add_flag(object, "fleet", fabric->is_fleet);
	diag_json_add_flag(object, "excerpt", fabric->of_some_hosts);
	add_missing(object, fabric);
	return object;
}

static json_object *port_object(const DiagPort *port)
{
	json_object *object = json_object_new_object();

	diag_json_add_number(object, "port", port->number);
	diag_json_add_guid(object, "guid", port->guid);
	diag_json_add_flag(object, "origin", port == port->node->fabric->origin);
	diag_json_add_text(object, "label", port->panel);
	if (port->link_layer != DIAG_LAYER_INFINIBAND)
		diag_json_add_text(object, "link_layer",
				   diag_link_layer_name(port->link_layer)	?:
					   port->link_layer == DIAG_LAYER_OTHER ? "other" :
										  "unknown");
	/* A link is written at its later end, so that a reader has seen the other. */
	if (port->peer && port->peer->node->index <= port->node->index) {
		diag_json_add_number(object, "peer_node", port->peer->node->index);
		diag_json_add_number(object, "peer_port", port->peer->number);
	}
	diag_json_add_flag(object, "far_end_silent", port->far_silent);
	if (port->rate_in_words)
		diag_snapshot_add_rate(object, "rate", *port->rate_in_words);
	if (port->could_be)
		diag_snapshot_add_rate(object, "could_be", *port->could_be);
	diag_json_add_flag(object, "unnumbered", port->unnumbered);
	diag_json_add_time(object, "counted_at", port->counted_at);
	diag_snapshot_add_rises(object, port);
	diag_snapshot_add_records(object, port->records, port->foreign);
	return object;
}

static json_object *node_object(const DiagNode *node, guint *n_ports)
{
	json_object *object = json_object_new_object(), *ports = json_object_new_array();

	diag_json_add_number(object, "node", node->index);
	diag_json_add_guid(object, "guid", node->guid);
	diag_json_add_text(object, "type", diag_node_type_name(node->type));
	diag_json_add_flag(object, "unrecorded", node->unrecorded);
	diag_snapshot_add_texts(object, node);
	diag_snapshot_add_records(object, node->records, node->foreign);
	DIAG_FOR_EACH_PORT(port, node)
		json_object_array_add(ports, port_object(port));
	*n_ports += json_object_array_length(ports);
	diag_json_add(object, "ports", ports);
	return object;
}

void diag_write_snapshot(const DiagFabric *fabric, FILE *file)
{
	json_object *trailer = json_object_new_object();
	guint n_ports = 0, n_table_lines = 0;

	write_line(header(fabric), file);
	DIAG_FOR_EACH_NODE(node, fabric)
		write_line(node_object(node, &n_ports), file);
	for (DiagTableKind kind = 0; fabric->table_bytes && kind < DIAG_N_TABLES; kind++)
		n_table_lines += diag_snapshot_write_tables(fabric, kind, file);
	diag_json_add_flag(trailer, "end", TRUE);
	diag_json_add_number(trailer, "nodes", fabric->nodes->len);
	diag_json_add_number(trailer, "ports", n_ports);
	if (n_table_lines)
		diag_json_add_number(trailer, "table_lines", n_table_lines);
	write_line(trailer, file);
}
