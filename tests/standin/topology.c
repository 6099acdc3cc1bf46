/* Reads the nodes, the cables and their rates from the file that ibsim loaded. */
#include "model.h"

typedef struct {
	GArray *nodes, *ports;
	GHashTable *index_of_id;
	GHashTable *far_ends; /* port index to the text "ID"[PORT] */
	uint64_t next_guid;
} Reader;

/* A file that is missing has no lines. */
char **read_lines(const char *name)
{
	g_autofree char *path = fabric_file(name);
	g_autofree char *text = NULL;

	/* Not g_strsplit, which a sanitizer's strstr makes quadratic. */
	return g_strsplit_set(g_file_get_contents(path, &text, NULL, NULL) ? text : "", "\n", 0);
}

static void read_node(Reader *reader, const char *line)
{
	Node node = { .guid = reader->next_guid, .first_port = reader->ports->len };
	char type[8];

	if (sscanf(line, "%7[A-Za-z] %hhu \"%64[^\"]\" # \"%64[^\"]", type, &node.n_ports, node.id,
		   node.description) < 3)
		return;
	if (!node.guid)
		die("the topology gives no GUID for %s", node.id);
	if (!*node.description)
		g_strlcpy(node.description, node.id, sizeof(node.description));
	node.is_switch = !strcmp(type, "Switch");
	for (unsigned number = 0; number <= node.n_ports; number++) {
		Port port = { .node = reader->nodes->len, .number = number };

		g_array_append_val(reader->ports, port);
	}
	g_array_append_val(reader->nodes, node);
	g_hash_table_insert(reader->index_of_id, g_strdup(node.id),
			    GUINT_TO_POINTER(reader->nodes->len));
	reader->next_guid = 0;
}

/* The rate follows the last quoted name, as in: "leaf-01" lid 7 4xHDR */
static Rates read_rate(const char *line)
{
	g_auto(GStrv) words = g_strsplit_set(strrchr(line, '"'), " \t", 0);
	Rates rate = { 0 };

	for (char **word = words; *word; word++) {
		char lanes[3], speed[8], list[16];

		if (sscanf(*word, "%2[0-9]x%7s", lanes, speed) != 2)
			continue;
		g_snprintf(list, sizeof(list), "%sX,%s", lanes, speed);
		if (rates_parse(&rate, list))
			return rate;
	}
	rates_parse(&rate, "4X,SDR");
	return rate;
}

static void read_cable(Reader *reader, char *line)
{
	const Node *node = &g_array_index(reader->nodes, Node, reader->nodes->len - 1);
	unsigned number = strtoul(line + 1, NULL, 10), index = node->first_port + number;

	if (number > node->n_ports || !strchr(line, '"'))
		die("cannot read this line of the topology: %s", line);
	g_array_index(reader->ports, Port, index).cable = read_rate(line);
	g_hash_table_insert(reader->far_ends, GUINT_TO_POINTER(index), strchr(line, '"'));
}

static void connect_cable(void *index, void *far_end, void *index_of_id)
{
	Port *port = &fabric.ports[GPOINTER_TO_UINT(index)], *peer = NULL;
	unsigned number = 0, node = 0;
	char id[65];

	if (sscanf(far_end, "\"%64[^\"]\"[%u", id, &number) == 2)
		node = GPOINTER_TO_UINT(g_hash_table_lookup(index_of_id, id));
	if (node)
		peer = node_port(&fabric.nodes[node - 1], number);
	if (!peer)
		die("the topology has no port %s", (char *)far_end);
	port->peer = peer - fabric.ports;
	peer->peer = port - fabric.ports;
	if (!peer->cable.speeds)
		peer->cable = port->cable;
}

/* A node supports everything up to its fastest link. */
static void choose_supported(const Node *node)
{
	Rates seen = { 1, 0 }, supported;

	for (unsigned number = 1; number <= node->n_ports; number++) {
		seen.speeds |= node_port(node, number)->cable.speeds;
		seen.widths |= node_port(node, number)->cable.widths;
	}
	supported = rates_default(rates_best(seen).speeds);
	supported.speeds |= seen.speeds;
	supported.widths |= seen.widths;
	for (unsigned number = 0; number <= node->n_ports; number++) {
		Port *port = node_port(node, number);

		port->supported = port->enabled = supported;
	}
}

/* The cable limits the link only where the ends do not explain the rate in the file. */
static void choose_cable(Port *port)
{
	const Port *peer = port_peer(port);
	Rates best =
		peer ? rates_best(rates_common(port->supported, peer->supported)) : port->cable;

	if (port->cable.widths == best.widths)
		port->cable.widths = UINT8_MAX;
	if (port->cable.speeds == best.speeds)
		port->cable.speeds = UINT16_MAX;
	else
		port->cable.speeds |= port->cable.speeds - 1;
}

void topology_read(void)
{
	g_auto(GStrv) lines = read_lines("topology");
	g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) far_ends = g_hash_table_new(NULL, NULL);
	Reader reader = { g_array_new(FALSE, FALSE, sizeof(Node)),
			  g_array_new(FALSE, FALSE, sizeof(Port)), ids, far_ends };

	for (char **line = lines; *line; line++) {
		if (g_pattern_match_simple("switchguid=*", *line) ||
		    g_pattern_match_simple("??guid=*", *line))
			reader.next_guid = strtoull(strchr(*line, '=') + 1, NULL, 16);
		else if (**line == '[' && reader.nodes->len)
			read_cable(&reader, *line);
		else
			read_node(&reader, *line);
	}
	fabric.header->n_nodes = reader.nodes->len;
	fabric.header->n_ports = reader.ports->len;
	if (!reader.nodes->len)
		die("STANDIN_DIR holds no topology");
	fabric.nodes = (Node *)g_array_free(reader.nodes, FALSE);
	fabric.ports = (Port *)g_array_free(reader.ports, FALSE);
	g_hash_table_foreach(far_ends, connect_cable, ids);
	for (unsigned i = 0; i < fabric.header->n_nodes; i++)
		choose_supported(&fabric.nodes[i]);
	for (unsigned i = 0; i < fabric.header->n_ports; i++)
		choose_cable(&fabric.ports[i]);
}
