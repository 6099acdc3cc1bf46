/* Field values in words: ours, and those of infiniband-diags. */
#include <libdiag/wire/private.h>

#define IBA_EXTENSION " (IBA extension)"

enum {
	N_CODES = 15
};

/* clang-format off */
static const char *const code_names[][N_CODES] = {
	[DIAG_FORMAT_NODE_TYPE]  = { NULL, "Channel Adapter", "Switch", "Router" },
	[DIAG_FORMAT_STATE]      = { "NoChange", "Down", "Initialize", "Armed", "Active", "ActiveDefer" },
	[DIAG_FORMAT_PHYS_STATE] = { "NoChange", "Sleep", "Polling", "Disabled", "PortConfigurationTraining",
				     "LinkUp", "LinkErrorRecovery", "PhyTest" },
	[DIAG_FORMAT_MTU]        = { NULL, "256", "512", "1024", "2048", "4096" },
	[DIAG_FORMAT_VLS]        = { NULL, "VL0", "VL0-1", "VL0-3", "VL0-7", "VL0-14" },
	[DIAG_FORMAT_FEC]        = { "none", "Fire code", "RS(528,514)", "low-latency RS(271,257)",
				     "RS(544,514)",
				     /* The vendor's own codes, from one source. */
				     [8] = "strong RS", "low-latency RS", "adaptive RS", "COD", "ZL",
				     "RS(544,514) with PLR", "RS(271,257) with PLR" },
	[DIAG_FORMAT_SM_STATE]   = { "NotActive", "Discovering", "Standby", "Master" },
};

/* The values that infiniband-diags spells outside its own pattern. */
static const struct {
	DiagField field;
	guint value;
	const char *text;
} legacy_exceptions[] = {
	{ DIAG_FIELD_STATE,                5,  "?(5)" },
	{ DIAG_FIELD_OPERATIONAL_VLS,      0,  "No change" },
	{ DIAG_FIELD_SPEED_ACTIVE,         0,  "Extended speed" },
	{ DIAG_FIELD_SPEED_EXT_ACTIVE,     0,  "No Extended Speed" },
	{ DIAG_FIELD_SPEED_EXT_SUPPORTED,  0,  "0" },
	{ DIAG_FIELD_SPEED_EXT_ENABLED,    0,  "0" },
	{ DIAG_FIELD_SPEED_EXT_ENABLED,    30, "Extended link speeds disabled" },
	{ DIAG_FIELD_SPEED_EXT2_ACTIVE,    0,  "No Extended Speed 2" },
	{ DIAG_FIELD_SPEED_EXT2_SUPPORTED, 0,  "0" },
	{ DIAG_FIELD_SPEED_EXT2_ENABLED,   0,  "0" },
};
/* clang-format on */

static const char *code_name(DiagFormat format, guint64 value)
{
	return format < G_N_ELEMENTS(code_names) && value < N_CODES ? code_names[format][value] :
								      NULL;
}

static DiagSpeedFamily family_of(DiagField field)
{
	for (DiagSpeedFamily family = 0; family < DIAG_N_SPEED_FAMILIES; family++) {
		const DiagSpeedFamilyRow *row = diag_speed_family_row(family);

		if (field == row->active || field == row->supported || field == row->enabled)
			return family;
	}
	g_return_val_if_reached(DIAG_SPEEDS_BASE);
}

static gboolean is_active_field(DiagField field)
{
	if (diag_field_info(field)->format == DIAG_FORMAT_WIDTHS)
		return field == DIAG_FIELD_WIDTH_ACTIVE;
	return field == diag_speed_family_row(family_of(field))->active;
}

/* Takes `names`, and adds the number where it holds more than they say. */
static char *with_undefined(char *names, guint value, guint defined)
{
	g_autofree char *known = names;

	if (!value)
		return g_strdup("none");
	if (value == defined)
		return g_steal_pointer(&known);
	return g_strdup_printf("%s%sunknown (%u)", known, *known ? ", " : "", value & ~defined);
}

static char *widths_text(DiagField field, guint value)
{
	guint widths = diag_widths_from_codes(value);

	if (field == DIAG_FIELD_WIDTH_ENABLED && value == DIAG_WIDTHS_ALL)
		return g_strdup("all supported");
	if (is_active_field(field) && !diag_width_from_code(value))
		widths = 0;
	return with_undefined(diag_widths_text(widths), value, diag_widths_to_codes(widths));
}

static char *speeds_text(DiagField field, guint value)
{
	DiagSpeedFamily family = family_of(field);
	const DiagSpeedFamilyRow *row = diag_speed_family_row(family);
	guint speeds = diag_speeds_from_codes(family, value);

	if (field == row->enabled && row->all && value == row->all)
		return g_strdup("all supported");
	if (field == row->enabled && (int)value == row->none)
		return g_strdup("none");
	if (field == row->active && !diag_speed_from_code(family, value))
		speeds = 0;
	return with_undefined(diag_speeds_text(speeds), value,
			      diag_speeds_to_codes(family, speeds));
}

char *diag_field_text(DiagField field, guint64 value)
{
	const DiagFieldInfo *info = diag_field_info(field);
	const char *name = code_name(info->format, value);

	switch (info->format) {
	case DIAG_FORMAT_DECIMAL:
		return g_strdup_printf("%" G_GUINT64_FORMAT, value);
	case DIAG_FORMAT_HEX:
	case DIAG_FORMAT_KEY:
		return g_strdup_printf("0x%0*" G_GINT64_MODIFIER "x", (int)(info->width + 3) / 4,
				       value);
	case DIAG_FORMAT_WIDTHS:
		return widths_text(field, value);
	case DIAG_FORMAT_SPEEDS:
		return speeds_text(field, value);
	default:
		return name ? g_strdup(name) : g_strdup_printf("unknown (%u)", (guint)value);
	}
}

static const char *legacy_bit_name(DiagField field, guint code)
{
	DiagSpeed speed;

	if (diag_field_info(field)->format == DIAG_FORMAT_WIDTHS)
		return diag_width_name(diag_width_from_code(code));
	speed = diag_speed_from_code(family_of(field), code);
	return speed ? diag_speed_row(speed)->label : NULL;
}

/* The specification lists the combinations that a port may have; others are marked. */
static gboolean is_iba_extension(DiagField field, guint value)
{
	if (field == DIAG_FIELD_WIDTH_SUPPORTED)
		return !(value & 1) || ((value & 0xc) && !(value & 2));
	return (field == DIAG_FIELD_SPEED_SUPPORTED || field == DIAG_FIELD_SPEED_ENABLED) &&
	       !(value & 1);
}

static char *legacy_mask_text(DiagField field, guint value)
{
	GString *text = g_string_new(NULL);
	guint named = 0;

	for (guint code = 1; code <= value; code <<= 1) {
		const char *name = (value & code) ? legacy_bit_name(field, code) : NULL;

		if (name) {
			g_string_append_printf(text, "%s%s", named ? " or " : "", name);
			named |= code;
		}
	}
	if (named != value &&
	    (field == DIAG_FIELD_SPEED_EXT2_SUPPORTED || field == DIAG_FIELD_SPEED_EXT2_ENABLED))
		g_string_printf(text, " undefined (%u)", value);
	else if (named != value || !value)
		g_string_append_printf(text, "%sundefined (%u)", named ? " or " : "", value);
	if (named == value && is_iba_extension(field, value))
		g_string_append(text, IBA_EXTENSION);
	return g_string_free(text, FALSE);
}

char *diag_field_legacy_text(DiagField field, guint64 value)
{
	const DiagFieldInfo *info = diag_field_info(field);
	const char *name = code_name(info->format, value);

	for (guint i = 0; i < G_N_ELEMENTS(legacy_exceptions); i++)
		if (legacy_exceptions[i].field == field && legacy_exceptions[i].value == value)
			return g_strdup(legacy_exceptions[i].text);
	if (info->attr == DIAG_ATTR_VENDOR_PORT)
		return g_strdup_printf("0x%02x", (guint)value);
	if (field == DIAG_FIELD_CAP_MASK || field == DIAG_FIELD_CAP_MASK2)
		return g_strdup_printf("0x%x", (guint)value);
	if (field == DIAG_FIELD_LINK_DOWN_DEFAULT && value > DIAG_PHYS_POLLING)
		name = NULL;

	switch (info->format) {
	case DIAG_FORMAT_WIDTHS:
	case DIAG_FORMAT_SPEEDS:
		if (!is_active_field(field))
			return legacy_mask_text(field, value);
		name = legacy_bit_name(field, value);
		return name ? g_strdup(name) : g_strdup_printf("undefined (%u)", (guint)value);
	case DIAG_FORMAT_HEX:
		return g_strdup_printf("0x%0*" G_GINT64_MODIFIER "x",
				       (int)(info->width + 7) / 8 * 2, value);
	case DIAG_FORMAT_FEC:
		return g_strdup_printf("%u", (guint)value);
	case DIAG_FORMAT_NODE_TYPE:
		return name ? g_strdup(name) : g_strdup_printf("?(%u)?", (guint)value);
	case DIAG_FORMAT_STATE:
	case DIAG_FORMAT_PHYS_STATE:
	case DIAG_FORMAT_MTU:
	case DIAG_FORMAT_VLS:
		return name ? g_strdup(name) : g_strdup_printf("?(%u)", (guint)value);
	default:
		return diag_field_text(field, value);
	}
}

static gboolean is_spelt(DiagField field, guint64 value, const char *text)
{
	g_autofree char *spelling = diag_field_legacy_text(field, value);
	gsize length = strlen(text);

	return !g_ascii_strncasecmp(spelling, text, length) &&
	       (!spelling[length] || !strcmp(spelling + length, IBA_EXTENSION));
}

gboolean diag_field_legacy_parse(DiagField field, const char *text, guint64 *value)
{
	const char *undefined = strstr(text, "undefined (") ?: strstr(text, "?(");
	g_autofree char *bare = NULL;

	if (diag_number_parse(text, "", 0, diag_field_max(field), value, NULL) &&
	    diag_field_info(field)->format != DIAG_FORMAT_MTU)
		return TRUE;
	if (undefined) {
		const char *number = strchr(undefined, '(') + 1;

		bare = g_strndup(number, strcspn(number, ")"));
		return strchr(number, ')') &&
		       diag_number_parse(bare, "", 0, diag_field_max(field), value, NULL);
	}
	/* Versions differ in which values they mark. */
	bare = g_strndup(
		text,
		strlen(text) - (g_str_has_suffix(text, IBA_EXTENSION) ? strlen(IBA_EXTENSION) : 0));
	for (*value = 0; *value <= MIN(diag_field_max(field), 31); ++*value)
		if (is_spelt(field, *value, bare))
			return TRUE;
	return FALSE;
}
