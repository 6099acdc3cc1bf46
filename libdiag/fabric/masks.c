#include <libdiag/fabric/masks.h>
#include <libdiag/fabric/private.h>

static DiagMask mask_of(const DiagPort *port, const char *set, DiagField field)
{
	return (DiagMask){ diag_cap_set_find(set, NULL), diag_port_end_port(port),
			   diag_port_has(port, field), diag_port_get(port, field) };
}

void diag_port_add_masks(const DiagPort *port, GArray *masks)
{
	DiagMask first = mask_of(port, "capmask", DIAG_FIELD_CAP_MASK);
	DiagMask second = mask_of(port, "capmask2", DIAG_FIELD_CAP_MASK2);

	/* Without its bit in the first mask, the second is whatever reserved bytes hold. */
	if (first.known && !(first.value >> DIAG_CAP_MASK2 & 1))
		second = (DiagMask){ second.set, second.port, TRUE, 0 };
	g_array_append_val(masks, first);
	g_array_append_val(masks, second);
}

char *diag_mask_text(const DiagMask *mask)
{
	if (!mask->known)
		return NULL;
	return g_strdup_printf("0x%0*" G_GINT64_MODIFIER "x", (int)(mask->set->width + 3) / 4,
			       mask->value);
}
