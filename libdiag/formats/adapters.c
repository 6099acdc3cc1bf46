/* Reads a host's adapters as ibstat, ibstatus and ibv_devinfo list them. */
#include <libdiag/formats/adapters.h>

/* The tools are old or the lines were grepped, and a guess must never make Ethernet InfiniBand. */
static void guess_layer(DiagPort *port)
{
	diag_port_set_link_layer(port, NULL);
	if (!diag_port_has(port, DIAG_FIELD_CAP_MASK) &&
	    diag_lid_is_assigned(diag_port_get(port, DIAG_FIELD_SM_LID)))
		port->link_layer = DIAG_LAYER_INFINIBAND;
}

static void end_port(DiagImport *import)
{
	DiagListing *listing = import->state;
	guint needed = listing->needed ? listing->needed | (listing->last_parts & DIAG_PART_LAYER) :
					 DIAG_PART_STATE;
	DiagPort *port = g_steal_pointer(&listing->port);

	if (!port)
		return;
	if ((listing->parts & needed) != needed && (listing->needed || !listing->parts))
		diag_import_gap(import, "the record of %s port %u is cut off",
				diag_node_label(port->node), port->number);
	if (!(listing->parts & DIAG_PART_LAYER))
		guess_layer(port);
	if (listing->has_device_flags)
		diag_port_set(port, DIAG_FIELD_VERBS_DEVICE_FLAGS, listing->device_flags);
	listing->last_parts = listing->parts;
}

/* Several tools may list one device. Virtual functions share a GUID, and hosts a device's name. */
static DiagNode *node_for(DiagImport *import, const DiagNode *read)
{
	const DiagPort *first = diag_node_port_from(read, 0);
	DiagMention mention = { .type = read->type,
				.guid = read->guid,
				.port_guid = first ? first->guid : 0 };
	const DiagNode *known = diag_import_lookup(import, &mention);
	const char *device = known ? known->texts[DIAG_TEXT_DEVICE] : NULL;
	g_autofree char *id = g_strdup_printf("%s " DIAG_GUID_FORMAT, read->texts[DIAG_TEXT_DEVICE],
					      mention.port_guid);
	const DiagPort *same = known && first ? diag_node_port(known, first->number) : NULL;

	if ((device && strcmp(device, read->texts[DIAG_TEXT_DEVICE]) != 0) ||
	    (same && same->guid && first->guid && same->guid != first->guid))
		mention.id = id;
	return diag_import_node(import, &mention);
}

static void merge_port(DiagPort *port, const DiagPort *read)
{
	diag_port_merge(port, read->records);
	port->guid = read->guid ?: port->guid;
	port->unnumbered = read->unnumbered;
	if (read->link_layer != DIAG_LAYER_UNKNOWN || !port->peer)
		port->link_layer = read->link_layer;
	/* ibstat's figure adds nothing to a width and a speed that make it. */
	if (read->stated &&
	    (read->stated->speed || read->stated->gbps != diag_port_rate(port).gbps))
		diag_port_state_rate(port, *read->stated);
}

static void end_device(DiagImport *import)
{
	DiagListing *listing = import->state;
	const DiagNode *read = listing->node;
	guint n_ports = 0;
	DiagNode *node;

	if (!read)
		return;
	end_port(import);
	node = node_for(import, read);
	for (DiagNodeText which = 0; which < DIAG_N_TEXTS; which++)
		diag_node_set_text(node, which, read->texts[which] ?: node->texts[which]);
	diag_records_merge(&node->records, read->records);
	DIAG_FOR_EACH_PORT(port, read) {
		merge_port(diag_node_add_port(node, port->number), port);
		n_ports++;
	}
	if (n_ports < MAX(listing->n_ports, 1))
		diag_import_gap(import, "the record of %s lacks a port", diag_node_label(read));
	diag_fabric_free(listing->scratch);
	*listing = (DiagListing){ .last_parts = listing->last_parts };
}

static gboolean read_device(DiagImport *import)
{
	DiagListing *listing = import->state;

	end_device(import);
	listing->scratch = diag_fabric_new();
	listing->node = diag_fabric_add_node(
		listing->scratch, 0, *import->line == 'S' ? DIAG_NODE_SWITCH : DIAG_NODE_CA);
	diag_node_set_text(listing->node, DIAG_TEXT_DEVICE, diag_import_capture(import, "device"));
	return TRUE;
}

static void begin_port(DiagImport *import, guint number)
{
	DiagListing *listing = import->state;

	end_port(import);
	listing->port = diag_node_add_port(listing->node, number);
	listing->parts = 0;
}

static gboolean read_port(DiagImport *import)
{
	guint number = diag_import_number(import, "port", 10, DIAG_MAX_PORT);

	if (import->bad || !((DiagListing *)import->state)->node)
		return FALSE;
	begin_port(import, number);
	return TRUE;
}

/* ibstatus has a record for each port. */
static gboolean read_device_port(DiagImport *import)
{
	DiagListing *listing = import->state;

	if (!listing->node || listing->n_ports || listing->node->guid ||
	    strcmp(diag_node_name(listing->node), diag_import_capture(import, "device")) != 0 ||
	    diag_node_port(listing->node, diag_import_number(import, "port", 10, DIAG_MAX_PORT)))
		read_device(import);
	if (!read_port(import))
		return FALSE;
	listing->needed = 0;
	return TRUE;
}

static gboolean read_value(DiagImport *import)
{
	const char *label = diag_import_capture(import, "label") ?: "GID[0]";
	DiagListing *listing = import->state;
	guint part = diag_listing_part(label);

	import->declined = !diag_listing_knows(label);
	if (import->declined)
		return TRUE;
	/* With the "Port 1:" lines grepped away, a value that comes again is the next port's. */
	if (part && listing->node && (!listing->port || (listing->parts & part)) &&
	    listing->node->n_slots < DIAG_MAX_PORT) {
		begin_port(import, MAX(listing->node->n_slots, 1));
		listing->port->unnumbered = TRUE;
	}
	if (!strcmp(label, "default gid"))
		listing->needed = DIAG_PART_STATE | DIAG_PART_RATE;
	return diag_listing_read(listing, label, diag_import_capture(import, "value"));
}

#define DEVICE "(?<device>[\\w.-]{1,64})"

/* clang-format off */
static const DiagLineRule rules[] = {
	{ TRUE, "^(?:CA|Switch|Router|iWARP RNIC):?\\s*'" DEVICE "'$", read_device },
	{ TRUE, "^hca_id:\\s*" DEVICE "$", read_device },
	{ TRUE, "^Infiniband device '" DEVICE "' port (?<port>\\d+) status:$", read_device_port },
	{ FALSE, "^(?:Port\\s*(?=\\d+:$)|port:\\s*)(?<port>\\d+):?$", read_port },
	{ FALSE, "^(?:(?<label>\\w[\\w ]{0,30})|GID\\[\\s*0\\]):\\s*(?<value>[^.].*|)$", read_value },
	{ 0 },
};
/* clang-format on */

const DiagImporter diag_adapters_importer = {
	"ibstat, ibstatus, ibv_devinfo",
	rules,
	"\\bCA '[\\w.-]*'?$|\\bhca_id:|\\bInfiniband device '|\\b(?:Physical state|Base lid|phys_state|Capability mask):",
	sizeof(DiagListing),
	end_device,
};
