#include <libdiag/fabric/masks.h>
#include <libdiag/fabric/private.h>

/* Without the bit that makes it valid, a field is whatever reserved bytes hold. */
static gboolean is_absent(const DiagPort *port, DiagField field)
{
	if (field == DIAG_FIELD_CAP_MASK2)
		return diag_port_has(port, DIAG_FIELD_CAP_MASK) &&
		       !diag_port_has_capability(port, DIAG_CAP_MASK2);
	return !diag_port_field_is_valid(port, field);
}

DiagMask diag_port_mask(const DiagPort *port, const DiagCapSet *set)
{
	DiagField field = set->field;

	if (field == DIAG_N_FIELDS)
		return (DiagMask){ set, port };
	/* An Ethernet driver makes its mask up, in the terms of verbs. */
	if (port->link_layer == DIAG_LAYER_ETHERNET && field == DIAG_FIELD_VERBS_PORT_FLAGS &&
	    !diag_port_has(port, field))
		field = DIAG_FIELD_CAP_MASK;
	else if (port->link_layer == DIAG_LAYER_ETHERNET && field == DIAG_FIELD_CAP_MASK)
		return (DiagMask){ set, port };
	if (diag_field_info(field)->validity == DIAG_VALID_END)
		port = diag_port_end_port(port);
	if (is_absent(port, field))
		return (DiagMask){ set, port, TRUE, 0 };
	return (DiagMask){ set, port, diag_port_has(port, field), diag_port_get(port, field) };
}

void diag_port_add_masks(const DiagPort *port, GArray *masks)
{
	gboolean in_verbs = diag_port_has(port, DIAG_FIELD_VERBS_PORT_FLAGS) ||
			    port->link_layer == DIAG_LAYER_ETHERNET;
	const DiagCapSet *set;

	for (guint i = 0; (set = diag_cap_set_nth(i)); i++) {
		gboolean expected =
			set->field == DIAG_FIELD_CAP_MASK || set->field == DIAG_FIELD_CAP_MASK2;
		DiagMask mask = diag_port_mask(port, set);

		if (set->kind != DIAG_CAPS_OF_LINK && (mask.known || (expected && !in_verbs)))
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
