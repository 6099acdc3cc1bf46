#include <libdiag/api/masks.h>
#include <libdiag/fabric/private.h>

/* Without the bit that makes it valid, a field is whatever reserved bytes hold. */
static gboolean is_absent(const DiagPort *port, DiagField field)
{
	const DiagRecord *masks = diag_port_link_records(port).masks;

	if (field == DIAG_FIELD_CAP_MASK2)
		return diag_port_has(port, DIAG_FIELD_CAP_MASK) &&
		       !diag_port_has_capability(port, DIAG_CAP_MASK2);
	if (field == DIAG_FIELD_EXT_CAP_MASK)
		return diag_has_mask2_bit(masks, DIAG_CAP2_PORT_INFO_EXT) == DIAG_NO;
	return !diag_port_field_is_valid(port, field);
}

static DiagMask read_mask(const DiagPort *port, const DiagCapSet *set, DiagField field)
{
	if (diag_field_info(field)->validity == DIAG_VALID_END)
		port = diag_port_end_port(port);
	if (is_absent(port, field))
		return (DiagMask){ set, port, TRUE, 0 };
	return (DiagMask){ set, port, diag_port_has(port, field), diag_port_get(port, field) };
}

/* An Ethernet driver makes its CapabilityMask up, in the terms of verbs. */
static DiagMask ethernet_mask(const DiagPort *port, const DiagCapSet *set)
{
	if (set->field == DIAG_FIELD_CAP_MASK)
		return (DiagMask){ set, port };
	if (set->field == DIAG_FIELD_VERBS_PORT_FLAGS && !diag_port_has(port, set->field))
		return read_mask(port, set, DIAG_FIELD_CAP_MASK);
	return read_mask(port, set, set->field);
}

/* A switch's port 0 has no cable, so what it says of links is nothing about the switch. */
static gboolean is_of_external_ports(const DiagPort *port, const DiagCapSet *set)
{
	if (port->node->type != DIAG_NODE_SWITCH || port->number)
		return FALSE;
	return set->kind == DIAG_CAPS_OF_LINK ||
	       (set->field == DIAG_FIELD_EXT_CAP_MASK && !diag_port_has(port, set->field));
}

static DiagMask switch_link_mask(const DiagPort *end, const DiagCapSet *set)
{
	DiagMask all = { set, end };

	DIAG_FOR_EACH_PORT(port, end->node) {
		DiagMask one = read_mask(port, set, set->field);

		if (port != end && one.known) {
			all.known = TRUE;
			all.value |= one.value;
		}
	}
	return all;
}

DiagMask diag_port_mask(const DiagPort *port, const DiagCapSet *set)
{
	if (set->field == DIAG_N_FIELDS)
		return (DiagMask){ set, port };
	if (port->link_layer == DIAG_LAYER_ETHERNET)
		return ethernet_mask(port, set);
	if (is_of_external_ports(port, set))
		return switch_link_mask(port, set);
	return read_mask(port, set, set->field);
}

static gboolean is_listed(const DiagPort *port, const DiagMask *mask)
{
	DiagField field = mask->set->field;
	gboolean in_verbs = diag_port_has(port, DIAG_FIELD_VERBS_PORT_FLAGS) ||
			    port->link_layer == DIAG_LAYER_ETHERNET;

	if (field == DIAG_FIELD_CAP_MASK || field == DIAG_FIELD_CAP_MASK2)
		return !in_verbs || (mask->known && diag_port_has(port, field));
	if (field == DIAG_FIELD_EXT_CAP_MASK)
		return diag_port_has(port, field);
	return mask->known && mask->set->kind != DIAG_CAPS_OF_LINK;
}

void diag_port_add_masks(const DiagPort *port, GArray *masks)
{
	for (guint i = 0; diag_cap_set_nth(i); i++) {
		DiagMask mask = diag_port_mask(port, diag_cap_set_nth(i));

		if (is_listed(port, &mask))
			g_array_append_val(masks, mask);
	}
}

char *diag_mask_text(const DiagMask *mask)
{
	if (!mask->known)
		return NULL;
	return g_strdup_printf("0x%0*" G_GINT64_MODIFIER "x", (int)(mask->set->width + 3) / 4,
			       mask->value);
}
