/* Writes the two layouts of ibnetdiscover: the topology, which ibsim loads too, and -p. */
#include <libdiag/export/private.h>

#define HEX "%" G_GINT64_MODIFIER "x"
#define HEX16 "%016" G_GINT64_MODIFIER "x"

/* clang-format off */
static const struct {
	const char *word, *guid_key, *column;
	char letter;
} types[] = {
	[DIAG_NODE_UNKNOWN] = { "Ca",     "caguid",     "CA", 'H' },
	[DIAG_NODE_CA]      = { "Ca",     "caguid",     "CA", 'H' },
	[DIAG_NODE_SWITCH]  = { "Switch", "switchguid", "SW", 'S' },
	[DIAG_NODE_ROUTER]  = { "Rt",     "rtguid",     "RT", 'R' },
};
/* clang-format on */

static guint lid_of(const DiagPort *port)
{
	return diag_port_get(port, DIAG_FIELD_LID);
}

static char *name_of(const DiagNode *node)
{
	return diag_text_printable(diag_node_name(node) ?: "");
}

/* Nodes that share a GUID, or have none, still need ids of their own. */
static void write_id(const DiagNode *node, FILE *file)
{
	fprintf(file, "\"%c-" HEX16, types[node->type].letter, node->guid);
	if (!node->guid || diag_fabric_lookup(node->fabric, node->guid) != node)
		fprintf(file, "-%u", node->index);
	fputc('"', file);
}

/* A GUID of fewer than five digits would read back as a label. */
static void write_port_number(const DiagPort *port, FILE *file)
{
	fprintf(file, "[%u]", port->number);
	if (!diag_port_is_external(port) && port->guid)
		fprintf(file, "(%05" G_GINT64_MODIFIER "x) ", port->guid);
}

/* Neither layout can say "this or faster", so such a speed is written as unknown. */
static void write_rate(const DiagPort *port, const char *between, FILE *file)
{
	DiagRate own = diag_port_rate(port), rate = own.speed ? own : diag_link_rate(port);
	g_autofree char *width = g_ascii_strdown(diag_width_name(rate.width) ?: "??", -1);
	gboolean certain = rate.speed && !diag_rate_could_be_faster(rate);

	fprintf(file, "%s%s%s", width, between, certain ? diag_speed_name(rate.speed) : "???");
}

static void write_link(const DiagPort *port, FILE *file)
{
	g_autofree char *far_name = name_of(port->peer->node);

	write_port_number(port, file);
	fputc('\t', file);
	write_id(port->peer->node, file);
	write_port_number(port->peer, file);
	fputs("\t\t# ", file);
	if (!diag_port_is_external(port))
		fprintf(file, "lid %u lmc %u ", lid_of(port),
			(guint)diag_port_get(port, DIAG_FIELD_LMC));
	fprintf(file, "\"%s\" lid %u ", far_name, lid_of(port->peer));
	write_rate(port, "", file);
	fputc('\n', file);
}

static void write_preamble(const DiagNode *node, FILE *file)
{
	const DiagRecord *info = diag_node_record(node, DIAG_ATTR_NODE_INFO);

	fprintf(file, "\nvendid=0x" HEX "\ndevid=0x" HEX "\n",
		diag_record_get(info, DIAG_FIELD_VENDOR_ID),
		diag_record_get(info, DIAG_FIELD_DEVICE_ID));
	if (diag_record_get(info, DIAG_FIELD_SYSTEM_GUID))
		fprintf(file, "sysimgguid=0x" HEX "\n",
			diag_record_get(info, DIAG_FIELD_SYSTEM_GUID));
	fprintf(file, "%s=0x" HEX, types[node->type].guid_key, node->guid);
	if (node->type == DIAG_NODE_SWITCH)
		fprintf(file, "(" HEX ")", node->ports[0]->guid);
	fputc('\n', file);
}

static void write_node(const DiagNode *node, FILE *file)
{
	guint n_ports = diag_node_get(node, DIAG_FIELD_NUM_PORTS);
	g_autofree char *name = name_of(node);

	write_preamble(node, file);
	fprintf(file, "%s\t%d ", types[node->type].word, MAX((int)n_ports, node->n_slots - 1));
	write_id(node, file);
	fprintf(file, "\t\t# \"%s\"", name);
	if (node->type == DIAG_NODE_SWITCH)
		fprintf(file, " %s port 0 lid %u lmc %u",
			diag_port_get(node->ports[0], DIAG_FIELD_ENHANCED_PORT0) ? "enhanced" :
										   "base",
			lid_of(node->ports[0]),
			(guint)diag_port_get(node->ports[0], DIAG_FIELD_LMC));
	fputc('\n', file);
	DIAG_FOR_EACH_PORT(port, node)
		if (port->peer)
			write_link(port, file);
}

void diag_write_topology(const DiagFabric *fabric, FILE *file)
{
	g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(fabric->time / G_USEC_PER_SEC);
	g_autofree char *date = fabric->time && time ? g_date_time_format_iso8601(time) : NULL;

	if (fabric->swept)
		fprintf(file, "#\n# Topology file: generated on %s\n#\n",
			date ?: "an unknown date");
	if (fabric->origin)
		fprintf(file, "# Initiated from node " HEX16 " port " HEX16 "\n",
			fabric->origin->node->guid, fabric->origin->guid);
	diag_write_gaps(fabric, file);
	for (int switches = TRUE; switches >= FALSE; switches--)
		DIAG_FOR_EACH_NODE(node, fabric)
			if ((node->type == DIAG_NODE_SWITCH) == switches && !node->unrecorded)
				write_node(node, file);
}

static void write_columns(const DiagPort *port, FILE *file)
{
	fprintf(file, "%2s %5u %2u 0x" HEX16, types[port->node->type].column, lid_of(port),
		port->number, diag_port_guid(port) ?: port->node->guid);
}

static void write_port_line(const DiagPort *port, FILE *file)
{
	g_autofree char *name = name_of(port->node);
	g_autofree char *far_name = port->peer ? name_of(port->peer->node) : NULL;

	write_columns(port, file);
	fputc(' ', file);
	write_rate(port, " ", file);
	if (!port->peer) {
		fprintf(file, "%36s'%s'\n", "", name);
		return;
	}
	fputs(" - ", file);
	write_columns(port->peer, file);
	fprintf(file, " ( '%s' - '%s' )\n", name, far_name);
}

void diag_write_ports(const DiagFabric *fabric, FILE *file)
{
	diag_write_gaps(fabric, file);
	DIAG_FOR_EACH_NODE(node, fabric)
		DIAG_FOR_EACH_PORT(port, node)
			if (port->number && !node->unrecorded &&
			    port->link_layer == DIAG_LAYER_INFINIBAND)
				write_port_line(port, file);
}
