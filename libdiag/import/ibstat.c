/* Reads a host's adapters as ibstat, ibstatus and ibv_devinfo list them. */
#include <libdiag/import/adapters.h>

/* The tools are old or the lines were grepped, and a guess must never make Ethernet InfiniBand. */
static void guess_layer(DiagPort *port)
{
	diag_port_set_link_layer(port, NULL);
	if (!diag_port_has(port, DIAG_FIELD_CAP_MASK) &&
	    diag_lid_is_assigned(diag_port_get(port, DIAG_FIELD_SM_LID)))
		port->link_layer = DIAG_LAYER_INFINIBAND;
}

/* A port has what the one before it had, if they were printed or grepped alike. */
static guint needed_parts(const DiagListing *listing, const DiagPort *port)
{
	gboolean alike = listing->last_parts && listing->last_needed == listing->needed;
	guint needed = listing->needed;

	if (alike)
		needed |= listing->last_parts & (needed ? DIAG_PART_LAYER : DIAG_PART_STATE);
	else if (needed && port->link_layer == DIAG_LAYER_UNKNOWN)
		needed |= DIAG_PART_LAYER;
	/* ibv_devinfo gives none for iWARP. */
	if (port->link_layer == DIAG_LAYER_ETHERNET && (needed & DIAG_PART_WIDTH))
		needed &= ~DIAG_PART_PHYSICAL;
	return needed;
}

static void end_port(DiagImport *import)
{
	DiagListing *listing = import->state;
	DiagPort *port = g_steal_pointer(&listing->port);

	if (!port)
		return;
	if (!(listing->parts & DIAG_PART_LAYER))
		guess_layer(port);
	if (!listing->port_rows || (needed_parts(listing, port) & ~listing->parts))
		diag_import_gap(import, "the record of %s port %u is cut off",
				diag_node_label(port->node), port->number);
	if (listing->has_device_flags)
		diag_port_set(port, DIAG_FIELD_VERBS_DEVICE_FLAGS, listing->device_flags);
	listing->last_parts = listing->parts;
	listing->last_needed = listing->needed;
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

static void merge_port(DiagImport *import, DiagPort *port, const DiagPort *read)
{
	diag_port_merge(port, read->records);
	port->guid = read->guid ?: port->guid;
	port->unnumbered = read->unnumbered;
	if (read->link_layer != DIAG_LAYER_UNKNOWN || !port->peer)
		port->link_layer = read->link_layer;
	/* ibstat's figure adds nothing to a width and a speed that make it. */
	if (read->stated &&
	    (read->stated->speed || read->stated->gbps != diag_port_rate(port).gbps))
		diag_import_state_rate(import, port, *read->stated);
}

/* A whole record lists every port, unless the tool was asked for a later one alone. */
static gboolean lacks_a_port(const DiagListing *listing)
{
	const DiagNode *node = listing->node;
	guint count = 0;

	DIAG_FOR_EACH_PORT(port, node)
		count++;
	if (!listing->needed || !diag_node_port(node, 1) || node->type == DIAG_NODE_SWITCH)
		return !count;
	return count < diag_node_get(node, DIAG_FIELD_NUM_PORTS);
}

static void end_device(DiagImport *import)
{
	DiagListing *listing = import->state;
	const DiagNode *read = listing->node;
	DiagNode *node;

	if (!read)
		return;
	end_port(import);
	if (lacks_a_port(listing))
		diag_import_gap(import, "the record of %s lacks a port", diag_node_label(read));
	node = node_for(import, read);
	for (DiagNodeText which = 0; which < DIAG_N_TEXTS; which++)
		diag_node_set_text(node, which, read->texts[which] ?: node->texts[which]);
	diag_records_merge(&node->records, read->records);
	DIAG_FOR_EACH_PORT(port, read)
		merge_port(import, diag_node_add_port(node, port->number), port);
	diag_fabric_free(listing->scratch);
	*listing = (DiagListing){ .last_parts = listing->last_parts,
				  .last_needed = listing->last_needed };
}

static gboolean read_device(DiagImport *import)
{
	DiagListing *listing = import->state;

	end_device(import);
	listing->scratch = diag_fabric_new();
	listing->node = diag_fabric_add_node(listing->scratch, 0,
					     diag_import_type(import, "type") ?: DIAG_NODE_CA);
	diag_node_set_text(listing->node, DIAG_TEXT_DEVICE, diag_import_capture(import, "device"));
	if (diag_import_capture(import, "one_port"))
		listing->needed = DIAG_PARTS_OF_IBSTAT;
	return TRUE;
}

static void begin_port(DiagImport *import, guint number)
{
	DiagListing *listing = import->state;

	end_port(import);
	listing->port = diag_node_add_port(listing->node, number);
	listing->parts = listing->port_rows = 0;
}

/* "Port 1:" is prose if that port has been listed. Any values after it are then out of place. */
static gboolean read_port(DiagImport *import)
{
	guint number = diag_import_number(import, "port", 10, DIAG_MAX_PORT);
	const DiagListing *listing = import->state;

	import->declined = number && diag_node_port(listing->node, number);
	if (!import->bad && !import->declined)
		begin_port(import, number);
	return TRUE;
}

/* ibstatus has a record for each port. */
static gboolean read_device_port(DiagImport *import)
{
	guint number = diag_import_number(import, "port", 10, DIAG_MAX_PORT);
	const DiagListing *listing = import->state;

	if (!listing->node || listing->device_rows || diag_node_port(listing->node, number) ||
	    strcmp(diag_node_name(listing->node), diag_import_capture(import, "device")) != 0)
		read_device(import);
	if (!import->bad)
		begin_port(import, number);
	return TRUE;
}

static guint64 bit_of(const DiagListingRow *row)
{
	return G_GUINT64_CONSTANT(1) << (row - diag_listing_rows);
}

static gboolean has_had(const DiagListing *listing, const DiagListingRow *row)
{
	return ((listing->device_rows | listing->port_rows) & bit_of(row)) != 0;
}

static const DiagListingRow *find_row(const char *label)
{
	const DiagListingRow *row = diag_listing_rows;

	while (row->label && g_ascii_strcasecmp(label, row->label) != 0)
		row++;
	return row->label ? row : NULL;
}

/* Tickets have a "State:" and a "Rate:" of their own. */
static gboolean is_prose(const DiagListing *listing, const DiagListingRow *row, const char *value)
{
	if (strpbrk(row->label, " _") || !row->parts || diag_listing_is_value(value))
		return FALSE;
	return g_ascii_islower(*value) || (has_had(listing, row) && !listing->port->unnumbered);
}

/* With the "Port 1:" lines grepped away, a value that comes again is the next port's. */
static gboolean make_room(DiagImport *import, const DiagListingRow *row)
{
	DiagListing *listing = import->state;

	if (!has_had(listing, row) && (listing->port || !row->of_port))
		return TRUE;
	if (!row->of_port || listing->needed || listing->node->n_slots >= DIAG_MAX_PORT ||
	    (listing->port && !listing->port->unnumbered))
		return FALSE;
	begin_port(import, MAX(listing->node->n_slots, 1));
	listing->port->unnumbered = TRUE;
	return TRUE;
}

/* ibv_devinfo -v has a hundred lines of no use here, so only near misses are reported. */
static gboolean read_other(DiagImport *import)
{
	for (const DiagListingRow *row = diag_listing_rows; row->label; row++)
		if (row->read && !has_had(import->state, row) &&
		    diag_is_misspelt(import->line, row->label))
			return FALSE;
	import->declined = TRUE;
	return TRUE;
}

static gboolean read_value(DiagImport *import)
{
	const DiagListingRow *row = find_row(diag_import_capture(import, "label") ?: "GID[  0]");
	const char *value = diag_import_value(import);
	DiagListing *listing = import->state;

	if (!row)
		return read_other(import);
	import->declined = is_prose(listing, row, value);
	if (import->declined || !make_room(import, row))
		return FALSE;
	*(row->of_port ? &listing->port_rows : &listing->device_rows) |= bit_of(row);
	listing->parts |= row->parts;
	listing->needed |= row->promises;
	return !row->read || row->read(listing, row, value);
}

/* clang-format off */
#define DEVICE "(?<device>[\\w.:-]{1,64})"

static const DiagLineRule rules[] = {
	{ TRUE, "^(?<type>CA|Switch|Router|iWARP RNIC)(?<one_port>:)?\\s*'" DEVICE "'$", read_device },
	{ TRUE, "^hca_id:\\s*" DEVICE "$", read_device },
	{ TRUE, "^Infiniband device '" DEVICE "' port (?<port>\\d+) status:$", read_device_port },
	{ FALSE, "^(?:Port\\s*(?=\\d+:$)|port:\\s*)(?<port>\\d+):?$", read_port },
	{ FALSE, "^(?:(?<label>\\w[\\w ]{0,30})|GID\\[\\s*0\\]):\\s*+(?<value>[^.].*|)$", read_value },
	{ FALSE, "^GID\\[\\s*\\d+\\]:" },
	{ FALSE, "^", read_other },
	{ 0 },
};

const DiagImporter diag_adapters_importer = {
	.name = "ibstat, ibstatus, ibv_devinfo",
	.rules = rules,
	.resembles = "\\bCA:? '[\\w.-]*'?$|\\bhca_id:|\\bInfiniband device '|' port \\d+ status:|"
		     "\\b(?:Physical state|Base lid|phys_state|Capability mask|default gid|node_guid):\\s*[A-Z\\d]|"
		     "^State:\\s*(?:Down|Initializing|Armed)$|^Rate:\\s*[\\d.]+$",
	.state_size = sizeof(DiagListing),
	.leave = end_device,
};
/* clang-format on */
