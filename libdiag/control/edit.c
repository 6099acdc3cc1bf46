/* Turns settings into the fields of one port, and those into the bytes of a Set. */
#include <libdiag/control/private.h>

/* In a Set, 0 in these means "no change", while what was read would be an order. */
static const DiagField unchanged_if_zero[] = {
	DIAG_FIELD_STATE,
	DIAG_FIELD_PHYS_STATE,
	DIAG_FIELD_LINK_DOWN_DEFAULT,
	DIAG_FIELD_WIDTH_ENABLED,
	DIAG_FIELD_SPEED_ENABLED,
	DIAG_FIELD_SPEED_EXT_ENABLED,
	DIAG_FIELD_SPEED_EXT2_ENABLED,
	DIAG_FIELD_CLIENT_REREGISTER,
};

/* A setting's bound, as the port states it. */
typedef struct {
	DiagField field;
	gboolean is_mask;
	guint all;
	int none;
} Limit;

static gboolean find_limit(DiagField field, Limit *limit)
{
	*limit = (Limit){ DIAG_N_FIELDS };
	if (field == DIAG_FIELD_WIDTH_ENABLED)
		*limit = (Limit){ DIAG_FIELD_WIDTH_SUPPORTED, TRUE, DIAG_WIDTHS_ALL, -1 };
	else if (field == DIAG_FIELD_NEIGHBOR_MTU)
		limit->field = DIAG_FIELD_MTU_CAP;
	else if (field == DIAG_FIELD_OPERATIONAL_VLS)
		limit->field = DIAG_FIELD_VL_CAP;
	for (DiagSpeedFamily family = 0; family < DIAG_N_SPEED_FAMILIES; family++) {
		const DiagSpeedFamilyRow *row = diag_speed_family_row(family);

		if (field == row->enabled)
			*limit = (Limit){ row->supported, TRUE, row->all, row->none };
	}
	return limit->field != DIAG_N_FIELDS;
}

void diag_edit_put(DiagEdit *edit, DiagField field, guint64 value)
{
	edit->has[field] = TRUE;
	edit->values[field] = value;
}

gboolean diag_edit_sets(const DiagEdit *edit, DiagField field)
{
	for (guint i = 0; edit->has[field] && i < G_N_ELEMENTS(unchanged_if_zero); i++)
		if (field == unchanged_if_zero[i] && !edit->values[field])
			return FALSE;
	return edit->has[field];
}

static guint64 effective_value(const DiagPort *port, DiagField field, guint64 value)
{
	Limit limit;

	if (!find_limit(field, &limit) || !limit.is_mask)
		return value;
	return (int)value == limit.none ? 0 : value & diag_port_get(port, limit.field);
}

gboolean diag_port_holds(const DiagPort *port, DiagField field, guint64 value)
{
	return diag_port_has(port, field) &&
	       effective_value(port, field, diag_port_get(port, field)) ==
		       effective_value(port, field, value);
}

static gboolean has_family(const DiagPort *port, DiagSpeedFamily family)
{
	if (family == DIAG_SPEEDS_VENDOR)
		return diag_port_has(port, DIAG_FIELD_VENDOR_SUPPORTED);
	return diag_speed_family_valid(diag_port_link_records(port).masks, family) != DIAG_NO;
}

static gboolean check_exists(const DiagPort *port, DiagField field, GError **error)
{
	const DiagFieldInfo *info = diag_field_info(field);

	if (info->validity == DIAG_VALID_END && diag_port_is_external(port))
		return diag_fail(error, DIAG_ERROR_REFUSED, "a switch keeps its %s on port 0",
				 info->name);
	for (DiagSpeedFamily family = 0; family < DIAG_N_SPEED_FAMILIES; family++) {
		g_autofree char *speeds =
			diag_speeds_text(diag_speeds_from_codes(family, G_MAXUINT));

		if (field == diag_speed_family_row(family)->enabled && !has_family(port, family))
			return diag_fail(error, DIAG_ERROR_REFUSED, "it does not support %s",
					 speeds);
	}
	return TRUE;
}

static gboolean fail_unknown(const char *what, GError **error)
{
	return diag_fail(error, DIAG_ERROR_NOT_FOUND, "the input does not give its %s", what);
}

static gboolean check_supported(const DiagPort *port, DiagField field, guint64 value,
				GError **error)
{
	g_autofree char *wanted = diag_field_text(field, value);
	g_autofree char *offered = NULL;
	guint64 most;
	Limit limit;

	if (!find_limit(field, &limit))
		return TRUE;
	if (!diag_port_has(port, limit.field))
		return fail_unknown(diag_field_info(limit.field)->name, error);
	most = diag_port_get(port, limit.field);
	if (limit.is_mask ? !(value & ~most) || value == limit.all || (int)value == limit.none :
			    value <= most)
		return TRUE;
	offered = diag_field_text(limit.field, most);
	return diag_fail(error, DIAG_ERROR_REFUSED, "%s %u means %s, but its %s is %s",
			 diag_field_info(field)->name, (guint)value, wanted,
			 diag_field_info(limit.field)->name, offered);
}

static gboolean resolve_names(guint *set, guint supported, char *(*text_of)(guint), GError **error)
{
	g_autofree char *lacking = text_of(*set & ~supported);
	g_autofree char *offered = text_of(supported);

	if (!supported)
		return fail_unknown("supported speeds and widths", error);
	if (*set == DIAG_ALL_SUPPORTED)
		*set = supported;
	return !(*set & ~supported) ||
	       diag_fail(error, DIAG_ERROR_REFUSED, "it does not support %s, only %s", lacking,
			 offered);
}

static gboolean put_family(DiagEdit *edit, const DiagPort *port, DiagSpeedFamily family,
			   guint speeds, GError **error)
{
	const DiagSpeedFamilyRow *row = diag_speed_family_row(family);
	guint codes = diag_speeds_to_codes(family, speeds);
	g_autofree char *enabled = diag_speeds_text(diag_port_enabled(port).speeds &
						    diag_speeds_from_codes(family, G_MAXUINT));

	if (!diag_speeds_to_codes(family, diag_port_supported(port).speeds))
		return TRUE;
	if (codes || row->none >= 0)
		diag_edit_put(edit, row->enabled, codes ?: (guint)row->none);
	else if (*enabled)
		return diag_fail(
			error, DIAG_ERROR_REFUSED,
			"no value is known to disable %s, so this port cannot be slowed down by naming a speed",
			enabled);
	return TRUE;
}

static gboolean put_speeds(DiagEdit *edit, const DiagPort *port, guint speeds, GError **error)
{
	if (!resolve_names(&speeds, diag_port_supported(port).speeds, diag_speeds_text, error))
		return FALSE;
	/* What the older fields must hold for XDR is unknown, so for it alone they are left as they
	 * are. */
	if (!(speeds & ~diag_speeds_from_codes(DIAG_SPEEDS_EXT2, G_MAXUINT)))
		return put_family(edit, port, DIAG_SPEEDS_EXT2, speeds, error);
	/* SDR cannot be switched off, and FDR10 is negotiated from QDR. */
	speeds |= 1U << DIAG_SPEED_SDR;
	if (speeds & 1U << DIAG_SPEED_FDR10)
		speeds |= 1U << DIAG_SPEED_QDR;
	for (DiagSpeedFamily family = 0; family < DIAG_N_SPEED_FAMILIES; family++)
		if (!put_family(edit, port, family, speeds, error))
			return FALSE;
	return TRUE;
}

gboolean diag_edit_settings(DiagEdit *edit, const DiagChange *change, const DiagPort *port,
			    GError **error)
{
	guint widths = change->names.widths;

	*edit = change->numbers;
	for (DiagField field = 0; field < DIAG_N_FIELDS; field++)
		if (diag_edit_sets(edit, field) &&
		    (!check_exists(port, field, error) ||
		     !check_supported(port, field, edit->values[field], error)))
			return FALSE;
	if (widths &&
	    !resolve_names(&widths, diag_port_supported(port).widths, diag_widths_text, error))
		return FALSE;
	if (widths)
		diag_edit_put(edit, DIAG_FIELD_WIDTH_ENABLED, diag_widths_to_codes(widths));
	return !change->names.speeds || put_speeds(edit, port, change->names.speeds, error);
}

GBytes *diag_edit_payload(const DiagEdit *edit, const DiagPort *port, DiagAttr attr)
{
	g_autoptr(DiagRecord) record = NULL;

	for (DiagField field = 0; field < DIAG_N_FIELDS && !record; field++)
		if (edit->has[field] && diag_field_info(field)->attr == attr)
			record = diag_record_copy(diag_port_record(port, attr));
	if (!record)
		return NULL;
	if (attr == DIAG_ATTR_VENDOR_PORT)
		diag_record_set(record, DIAG_FIELD_VENDOR_STATE_CHANGE, 1);
	for (guint i = 0; attr == DIAG_ATTR_PORT_INFO && i < G_N_ELEMENTS(unchanged_if_zero); i++)
		diag_record_set(record, unchanged_if_zero[i], 0);
	for (DiagField field = 0; field < DIAG_N_FIELDS; field++)
		if (edit->has[field] && diag_field_info(field)->attr == attr)
			diag_record_set(record, field, edit->values[field]);
	return g_bytes_new(record->data, diag_attr_row(attr)->size);
}
