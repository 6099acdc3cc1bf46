/* Judges a block of "Label:....value" lines: whether it is whole, and which port it is about. */
#include <libdiag/import/attributes.h>

/* clang-format off */
/* A whole block that has the first field has the second too. Later versions print more fields. */
static const DiagField sequels[][2] = {
	{ DIAG_FIELD_GID_PREFIX,          DIAG_FIELD_CAP_MASK },
	{ DIAG_FIELD_GID_PREFIX,          DIAG_FIELD_OVERRUN_ERRORS },
	{ DIAG_FIELD_MCAST_TRAP_SUPPRESS, DIAG_FIELD_ROUND_TRIP_LATENCY },
	{ DIAG_FIELD_CAP_MASK2,           DIAG_FIELD_SPEED_EXT_ACTIVE },
	{ DIAG_FIELD_VENDOR_STATE_CHANGE, DIAG_FIELD_VENDOR_ACTIVE },
	{ DIAG_FIELD_M_KEY_LEASE,         DIAG_FIELD_M_KEY_PROTECT },
	{ DIAG_FIELD_LINEAR_FDB_CAP,      DIAG_FIELD_ENHANCED_PORT0 },
	{ DIAG_FIELD_BASE_VERSION,        DIAG_FIELD_VENDOR_ID },
};

static const DiagField link_fields[] = {
	DIAG_FIELD_STATE,        DIAG_FIELD_PHYS_STATE,    DIAG_FIELD_SPEED_ACTIVE,
	DIAG_FIELD_WIDTH_ACTIVE, DIAG_FIELD_WIDTH_ENABLED, DIAG_FIELD_WIDTH_SUPPORTED,
};
/* clang-format on */

static const DiagRecord *record_of(const DiagBlock *block, DiagField field)
{
	return diag_records_find(block->records, diag_field_info(field)->attr);
}

gboolean diag_block_has(const DiagBlock *block, DiagField field)
{
	return diag_record_has(record_of(block, field), field);
}

guint64 diag_block_get(const DiagBlock *block, DiagField field)
{
	return diag_record_get(record_of(block, field), field);
}

gboolean diag_block_is_verbatim(const DiagBlock *block)
{
	if (block->attr != DIAG_ATTR_PORT_INFO)
		return diag_block_has(block, DIAG_FIELD_VENDOR_STATE_CHANGE) ||
		       diag_block_has(block, DIAG_FIELD_LINEAR_FDB_CAP) ||
		       diag_block_has(block, DIAG_FIELD_BASE_VERSION);
	/* The first versions of ibportstate show only the field that they set. */
	if (block->role)
		return diag_block_has(block, DIAG_FIELD_STATE) ||
		       diag_block_has(block, DIAG_FIELD_PHYS_STATE);
	return diag_block_has(block, DIAG_FIELD_GID_PREFIX) &&
	       (diag_block_has(block, DIAG_FIELD_DIAG_CODE) ||
		!diag_block_has(block, DIAG_FIELD_WIDTH_ACTIVE));
}

static gboolean has_part_of_a_family(const DiagBlock *block)
{
	for (DiagSpeedFamily family = 0; family < DIAG_N_SPEED_FAMILIES; family++) {
		const DiagSpeedFamilyRow *row = diag_speed_family_row(family);
		gboolean has_active = diag_block_has(block, row->active);

		if (diag_block_has(block, row->supported) != has_active ||
		    diag_block_has(block, row->enabled) != has_active)
			return TRUE;
	}
	return FALSE;
}

static gboolean lacks_a_link_field(const DiagBlock *block)
{
	for (guint i = 0; i < G_N_ELEMENTS(link_fields); i++)
		if (!diag_block_has(block, link_fields[i]))
			return TRUE;
	return (diag_block_get(block, DIAG_FIELD_CAP_MASK) >> DIAG_CAP_EXT_SPEEDS & 1) &&
	       !diag_block_has(block, DIAG_FIELD_SPEED_EXT_ACTIVE);
}

gboolean diag_block_is_cut(const DiagBlock *block)
{
	if (!block->records)
		return block->attr != DIAG_N_ATTRS;
	if (!diag_block_is_verbatim(block))
		return FALSE;
	for (guint i = 0; i < G_N_ELEMENTS(sequels); i++)
		if (diag_block_has(block, sequels[i][0]) && !diag_block_has(block, sequels[i][1]))
			return TRUE;
	return has_part_of_a_family(block) ||
	       (block->attr == DIAG_ATTR_PORT_INFO && lacks_a_link_field(block));
}

/* A switch's external ports have no mask, and its port 0 no connection manager. */
static gboolean has_switch_mask(const DiagBlock *block)
{
	guint mask = diag_block_get(block, DIAG_FIELD_CAP_MASK);

	return !mask || (block->address && !block->port && !(mask >> DIAG_CAP_CM & 1));
}

/* On a switch's external port, ibportstate shows no key, and there is no SM LID. */
static gboolean has_end_port_fields(const DiagBlock *block)
{
	return diag_block_has(block, DIAG_FIELD_M_KEY_LEASE) ||
	       diag_block_get(block, DIAG_FIELD_SM_LID);
}

static DiagNodeType guess_type(const DiagBlock *block)
{
	guint stated = block->type ?: diag_block_get(block, DIAG_FIELD_NODE_TYPE);
	guint entry = diag_block_get(block, DIAG_FIELD_LOCAL_PORT);

	if (stated && stated <= DIAG_NODE_ROUTER)
		return stated;
	if (block->attr == DIAG_ATTR_SWITCH_INFO || MAX(block->port, entry) > DIAG_MAX_ADAPTER_PORT)
		return DIAG_NODE_SWITCH;
	if (diag_block_has(block, DIAG_FIELD_CAP_MASK))
		return has_switch_mask(block) ? DIAG_NODE_SWITCH : DIAG_NODE_CA;
	if (block->role == DIAG_ROLE_PEER)
		return has_end_port_fields(block) ? DIAG_NODE_CA : DIAG_NODE_SWITCH;
	return DIAG_NODE_UNKNOWN;
}

/* "Lid 3" or "DR path slid 65535; dlid 65535; 0,1". A route on from a LID is neither. */
static DiagTarget parse_address(const char *address)
{
	const char *last = address ? strrchr(address, ' ') : NULL;
	gboolean directed = last && strstr(address, "DR path");
	DiagTarget target;

	if (!last || (directed && g_str_has_prefix(address, "Lid")) ||
	    !diag_target_parse(last + 1, directed ? DIAG_TARGET_ROUTE : DIAG_TARGET_LID, &target,
			       NULL))
		return (DiagTarget){ DIAG_TARGET_ANY };
	return target;
}

/* Routes from different hosts look alike, so a port's own LID is the better key. */
static DiagNode *find_node(DiagImport *import, const DiagBlock *block, const DiagTarget *address)
{
	DiagMention mention = { .type = guess_type(block),
				.guid = diag_block_get(block, DIAG_FIELD_NODE_GUID) };
	guint lid = diag_block_get(block, DIAG_FIELD_LID);
	g_autofree char *own = NULL;

	if (diag_lid_is_assigned(lid) && address->kind != DIAG_TARGET_LID &&
	    (mention.type != DIAG_NODE_SWITCH || !block->port))
		own = g_strdup_printf("Lid %u", lid);
	mention.id = own ?: block->address;
	mention.weak_id = block->address;
	mention.node = diag_import_lookup(import, &mention);
	if (mention.node && mention.node->type)
		mention.type = mention.node->type;
	return diag_import_node(import, &mention);
}

/* -1 if the block does not say. An adapter that is asked for port 0 answers for the one reached. */
static int port_number(const DiagBlock *block, const DiagNode *node)
{
	guint number = block->port;

	if (node->type == DIAG_NODE_SWITCH)
		return block->address || diag_block_get(block, DIAG_FIELD_CAP_MASK) ? (int)number :
										      -1;
	if (!number)
		number = MAX(diag_block_get(block, DIAG_FIELD_LOCAL_PORT),
			     diag_block_get(block, DIAG_FIELD_ENTRY_PORT));
	return number && number <= DIAG_MAX_PORT ? (int)number : -1;
}

static void note_address(DiagPort *end, const DiagTarget *address)
{
	DiagFabric *fabric = end->node->fabric;

	if (address->kind == DIAG_TARGET_LID && !diag_port_has(end, DIAG_FIELD_LID))
		diag_port_set(end, DIAG_FIELD_LID, address->route.lid);
	if (address->kind != DIAG_TARGET_ROUTE)
		return;
	diag_port_set_route(end, &address->route);
	if (!address->route.n_hops && !fabric->origin)
		fabric->origin = end;
}

DiagPort *diag_block_port(DiagImport *import, const DiagBlock *block)
{
	DiagTarget address = parse_address(block->address);
	DiagNode *node = find_node(import, block, &address);
	int number = port_number(block, node);
	DiagPort *port = diag_node_add_port(node, number < 0 ? 1 : number);

	port->unnumbered = number < 0;
	note_address(diag_port_end_port(port), &address);
	if (diag_block_has(block, DIAG_FIELD_PORT_GUID))
		diag_port_end_port(port)->guid = diag_block_get(block, DIAG_FIELD_PORT_GUID);
	return port;
}
