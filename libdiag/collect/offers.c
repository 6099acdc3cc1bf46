/* Who is asked for each attribute. The rows of wire/attribute-table.h name these functions. */
#include <libdiag/collect/collect.h>

/* The bit of GeneralInfo's mask for SMPs that tells of registers. */
enum {
	SMP_MASK_REGISTERS = 10
};

static gboolean everyone(G_GNUC_UNUSED const DiagPort *port)
{
	return TRUE;
}

static gboolean nobody(G_GNUC_UNUSED const DiagPort *port)
{
	return FALSE;
}

static gboolean switches(const DiagPort *port)
{
	return port->node->type == DIAG_NODE_SWITCH;
}

static gboolean extended_ports(const DiagPort *port)
{
	return port->number && diag_has_mask2_bit(diag_port_link_records(port).masks,
						  DIAG_CAP2_PORT_INFO_EXT) == DIAG_YES;
}

static gboolean fdr10_products(const DiagPort *port)
{
	return diag_node_has_vendor_port_info(port->node);
}

static gboolean managers(const DiagPort *port)
{
	return !diag_port_is_external(port) && diag_port_has_capability(port, DIAG_CAP_IS_SM);
}

static gboolean lid_owners(const DiagPort *port)
{
	return diag_lid_is_assigned(diag_port_get(port, DIAG_FIELD_LID)) &&
	       !diag_port_is_down(diag_port_end_port(port));
}

/* The subnet administrator lives with the master subnet manager. */
static gboolean master_manager(const DiagPort *port)
{
	return managers(port) && lid_owners(port) &&
	       diag_port_owns_lid(port, diag_port_get(port, DIAG_FIELD_SM_LID));
}

/* A vendor's attribute may mean something else to another maker. */
static gboolean nvidia(const DiagPort *port)
{
	return diag_product_is_nvidia(diag_port_get(port, DIAG_FIELD_VENDOR_ID));
}

/* A node that drops the first part of GeneralInfo costs one time-out, and not one for each part. */
static gboolean general_info(const DiagPort *port)
{
	return diag_port_has(port, DIAG_FIELD_VENDOR_SMP_MASK);
}

/* Older chips may drop NVIDIA's class in silence. Where the mask got no answer, it must be tried.
 */
static gboolean vendor_class(const DiagPort *port)
{
	const DiagRecord *masks = diag_node_record(port->node, DIAG_ATTR_VENDOR_MASKS);

	return nvidia(port) && !diag_node_is_aggregation(port->node) &&
	       (diag_record_failed(masks) ||
		diag_record_get(masks, DIAG_FIELD_VENDOR_SMP_MASK) >> SMP_MASK_REGISTERS & 1);
}

static gboolean registers(const DiagPort *port)
{
	return diag_port_get(port, DIAG_FIELD_HAS_REGISTERS) != 0;
}

static gboolean cable_ends(const DiagPort *port)
{
	return registers(port) && port->number && diag_link_is_cabled(port);
}

static gboolean adaptive_switches(const DiagPort *port)
{
	return switches(port) &&
	       diag_port_get(port, DIAG_FIELD_VENDOR_SMP_MASK) & DIAG_VENDOR_HAS_ADAPTIVE;
}

static gboolean private_table_switches(const DiagPort *port)
{
	return switches(port) &&
	       diag_port_get(port, DIAG_FIELD_VENDOR_SMP_MASK) & DIAG_VENDOR_HAS_PRIVATE_TABLES;
}

gboolean diag_attr_is_offered(const DiagPort *port, DiagAttr attr)
{
#define OFFERED(id, name, service, wire_id, modifier, size, home, offered, ...) offered,
	static gboolean (*const offered[])(const DiagPort *port) = { DIAG_ATTRS(OFFERED) };

	return offered[attr](port);
}
