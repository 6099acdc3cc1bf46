/* Works out a port's speeds from PortInfo and the capability masks that gate its fields. */
#include <libdiag/wire/private.h>

static DiagAnswer has_bit(const DiagRecord *masks, DiagField mask, guint bit)
{
	if (!diag_record_has(masks, mask))
		return DIAG_MAYBE;
	return (diag_record_get(masks, mask) >> bit & 1) ? DIAG_YES : DIAG_NO;
}

DiagAnswer diag_has_mask2_bit(const DiagRecord *masks, guint bit)
{
	if (has_bit(masks, DIAG_FIELD_CAP_MASK, DIAG_CAP_MASK2) == DIAG_NO)
		return DIAG_NO;
	return has_bit(masks, DIAG_FIELD_CAP_MASK2, bit);
}

DiagAnswer diag_speed_family_valid(const DiagRecord *masks, DiagSpeedFamily family)
{
	switch (family) {
	case DIAG_SPEEDS_EXT:
		return has_bit(masks, DIAG_FIELD_CAP_MASK, DIAG_CAP_EXT_SPEEDS);
	case DIAG_SPEEDS_EXT2:
		return diag_has_mask2_bit(masks, DIAG_CAP2_EXT_SPEEDS2);
	default:
		return DIAG_YES;
	}
}

/* The record that holds a family's fields, or NULL if the port does not have them. */
static const DiagRecord *family_record(const DiagLinkRecords *records, DiagSpeedFamily family)
{
	if (family == DIAG_SPEEDS_VENDOR)
		return records->vendor;
	return diag_speed_family_valid(records->masks, family) == DIAG_NO ? NULL : records->info;
}

/*
 * Whether a field that matters is missing from the source. Tools older than XDR never print
 * its fields, so those count only where the mask says that the port has them.
 */
static gboolean is_missing(const DiagLinkRecords *records, DiagSpeedFamily family, DiagField field)
{
	DiagAnswer valid = diag_speed_family_valid(records->masks, family);

	if (family == DIAG_SPEEDS_VENDOR)
		return !records->lacks_vendor && !diag_record_has(records->vendor, field) &&
		       diag_record_state(records->vendor) != DIAG_RECORD_UNSUPPORTED;
	if (valid == DIAG_NO || (valid == DIAG_MAYBE && family == DIAG_SPEEDS_EXT2))
		return FALSE;
	return !diag_record_has(records->info, field);
}

/* FDR10 shows in PortInfo as QDR, so the vendor's field counts only then. */
static gboolean can_be_active(const DiagLinkRecords *records, DiagSpeedFamily family)
{
	return family != DIAG_SPEEDS_VENDOR ||
	       diag_record_get(records->info, DIAG_FIELD_SPEED_ACTIVE) ==
		       diag_speed_row(DIAG_SPEED_QDR)->code;
}

DiagRate diag_decode_rate(const DiagLinkRecords *records)
{
	guint width_code = diag_record_get(records->info, DIAG_FIELD_WIDTH_ACTIVE);
	DiagRate rate = diag_rate_make(diag_width_from_code(width_code), DIAG_SPEED_UNKNOWN);
	guint hidden = 0;

	/* The newest family that names a speed wins: the older ones hold leftovers. */
	for (int family = DIAG_N_SPEED_FAMILIES - 1; family >= 0; family--) {
		DiagField field = diag_speed_family_row(family)->active;
		guint code = diag_record_get(family_record(records, family), field);

		if (!can_be_active(records, family))
			continue;
		if (is_missing(records, family, field))
			hidden |= diag_speeds_from_codes(family, G_MAXUINT);
		if (!code)
			continue;
		rate = diag_rate_make(rate.width, diag_speed_from_code(family, code));
		if (rate.speed) {
			rate.could_also_be = hidden;
		} else {
			rate.undefined_field = field;
			rate.undefined_value = code;
		}
		break;
	}
	if (width_code && !rate.width && !rate.undefined_value) {
		rate.undefined_field = DIAG_FIELD_WIDTH_ACTIVE;
		rate.undefined_value = width_code;
	}
	return rate;
}

DiagModes diag_decode_supported(const DiagLinkRecords *records)
{
	DiagModes modes = { diag_widths_from_codes(
		diag_record_get(records->info, DIAG_FIELD_WIDTH_SUPPORTED)) };

	for (DiagSpeedFamily family = 0; family < DIAG_N_SPEED_FAMILIES; family++) {
		DiagField field = diag_speed_family_row(family)->supported;

		if (family != DIAG_SPEEDS_VENDOR && is_missing(records, family, field))
			return (DiagModes){ modes.widths };
		modes.speeds |= diag_speeds_from_codes(
			family, diag_record_get(family_record(records, family), field));
	}
	return modes;
}

static guint enabled_codes(const DiagRecord *record, DiagField enabled, DiagField supported)
{
	guint codes = diag_record_get(record, enabled);

	/* This also reads "all supported", which is every bit. */
	return diag_record_has(record, supported) ? codes & diag_record_get(record, supported) :
						    codes;
}

DiagModes diag_decode_enabled(const DiagLinkRecords *records)
{
	DiagModes modes = { diag_widths_from_codes(enabled_codes(
		records->info, DIAG_FIELD_WIDTH_ENABLED, DIAG_FIELD_WIDTH_SUPPORTED)) };

	for (DiagSpeedFamily family = 0; family < DIAG_N_SPEED_FAMILIES; family++) {
		const DiagSpeedFamilyRow *row = diag_speed_family_row(family);
		const DiagRecord *record = family_record(records, family);

		if (family != DIAG_SPEEDS_VENDOR && is_missing(records, family, row->enabled))
			return (DiagModes){ modes.widths };
		if ((int)diag_record_get(record, row->enabled) != row->none)
			modes.speeds |= diag_speeds_from_codes(
				family, enabled_codes(record, row->enabled, row->supported));
	}
	return modes;
}
