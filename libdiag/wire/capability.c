#include <libdiag/wire/capability-tables.h>
#include <libdiag/wire/private.h>

/* clang-format off */
#define DIAG_FIELD_NONE DIAG_N_FIELDS
#define IS(kind, field) DIAG_CAPS_##kind, DIAG_FIELD_##field

/* A name that several sets have means the first of them. */
static const DiagCapSet sets[] = {
	{ "capmask",             "PortInfo CapabilityMask",                       32, IS(OF_PORT,   CAP_MASK),             diag_capmask_bits },
	{ "capmask2",            "PortInfo CapabilityMask2",                      16, IS(OF_PORT,   CAP_MASK2),            diag_capmask2_bits },
	{ "port-ext",            "PortInfoExtended CapabilityMask",               32, IS(OF_PORT,   EXT_CAP_MASK),         diag_port_ext_bits },
	{ "verbs-port",          "verbs port_cap_flags",                          32, IS(OF_PORT,   VERBS_PORT_FLAGS),     diag_verbs_port_bits, diag_capmask_bits },
	{ "width",               "PortInfo LinkWidth fields",                     8,  IS(OF_LINK,   WIDTH_SUPPORTED),      diag_width_bits },
	{ "speed",               "PortInfo LinkSpeed fields",                     4,  IS(OF_LINK,   SPEED_SUPPORTED),      diag_speed_bits },
	{ "speed-ext",           "PortInfo LinkSpeedExt fields",                  5,  IS(OF_LINK,   SPEED_EXT_SUPPORTED),  diag_speed_ext_bits },
	{ "speed-ext2",          "PortInfo LinkSpeedExt2 fields",                 3,  IS(OF_LINK,   SPEED_EXT2_SUPPORTED), diag_speed_ext2_bits },
	{ "pm",                  "performance agent's CapabilityMask",            16, IS(OF_PORT,   PM_CAP_MASK),          diag_pm_bits, diag_class_bits },
	{ "pm2",                 "performance agent's CapabilityMask2",           27, IS(OF_PORT,   PM_CAP_MASK2),         diag_pm2_bits },
	{ "sa",                  "subnet administrator's CapabilityMask",         16, IS(OF_PORT,   SA_CAP_MASK),          diag_sa_bits, diag_class_bits },
	{ "sa2",                 "subnet administrator's CapabilityMask2",        27, IS(OF_PORT,   SA_CAP_MASK2),         diag_sa2_bits },
	{ "device",              "verbs device_cap_flags and _ex",                64, IS(OF_DEVICE, VERBS_DEVICE_FLAGS),   diag_device_bits },
	{ "mlx5-flags",          "mlx5dv flags, from one source",                 64, IS(OF_DEVICE, NONE),                 diag_mlx5_flag_bits },
	{ "mlx5-comp-mask",      "mlx5dv comp_mask, from one source",             64, IS(OF_DEVICE, NONE),                 diag_mlx5_group_bits },
	{ "mlx5-cqe-comp",       "mlx5dv CQE compression formats",                32, IS(OF_DEVICE, NONE),                 diag_mlx5_cqe_bits },
	{ "mlx5-sw-parsing",     "mlx5dv sw_parsing_offloads",                    32, IS(OF_DEVICE, NONE),                 diag_mlx5_parsing_bits },
	{ "mlx5-qp-types",       "mlx5dv supported_qpts, from one source",        32, IS(OF_DEVICE, NONE),                 diag_mlx5_qp_bits },
	{ "mlx5-tunnel",         "mlx5dv tunnel_offloads_caps",                   32, IS(OF_DEVICE, NONE),                 diag_mlx5_tunnel_bits },
	{ "mlx5-flow-action",    "mlx5dv flow_action_flags, from one source",     32, IS(OF_DEVICE, NONE),                 diag_mlx5_flow_bits },
	{ "mlx5-dc-odp",         "mlx5dv dc_odp_caps, from one source",           32, IS(OF_DEVICE, NONE),                 diag_mlx5_odp_bits },
	{ "mlx5-sig-block-size", "mlx5dv signature block_size, from one source",  64, IS(OF_DEVICE, NONE),                 diag_mlx5_block_bits },
	{ "mlx5-sig-block-prot", "mlx5dv signature block_prot, from one source",  32, IS(OF_DEVICE, NONE),                 diag_mlx5_protection_bits },
	{ "mlx5-sig-t10dif",     "mlx5dv signature t10dif_bg, from one source",   16, IS(OF_DEVICE, NONE),                 diag_mlx5_guard_bits },
	{ "mlx5-sig-crc",        "mlx5dv signature crc_type, from one source",    16, IS(OF_DEVICE, NONE),                 diag_mlx5_crc_bits },
	{ "mlx5-crypto",         "mlx5dv crypto flags, from one source",          32, IS(OF_DEVICE, NONE),                 diag_mlx5_crypto_bits },
	{ "mlx5-crypto-engines", "mlx5dv crypto_engines, from one source",        8,  IS(OF_DEVICE, NONE),                 diag_mlx5_engine_bits },
	{ "mlx5-crypto-import",  "mlx5dv wrapped_import_method, from one source", 8,  IS(OF_DEVICE, NONE),                 diag_mlx5_import_bits },
	{ "qedr-dpm",            "qedr dpm_flags",                                8,  IS(OF_DEVICE, NONE),                 diag_qedr_dpm_bits },
	{ "rate",                "verbs and SA rate code",                        6,  IS(CODES,     NONE),                 diag_rate_codes },
};
/* clang-format on */

const DiagCapSet *diag_cap_set_nth(guint index)
{
	return index < G_N_ELEMENTS(sets) ? &sets[index] : NULL;
}

const DiagCapSet *diag_cap_set_find(const char *name, GError **error)
{
	g_autoptr(GString) names = g_string_new(NULL);

	for (guint i = 0; i < G_N_ELEMENTS(sets); i++) {
		/* Of the fields that share a name, PortInfo's come first. */
		if (!g_ascii_strcasecmp(name, sets[i].name) ||
		    (sets[i].field != DIAG_N_FIELDS &&
		     !g_ascii_strcasecmp(name, diag_field_info(sets[i].field)->name)))
			return &sets[i];
		diag_text_add(names, ", ", "%s", sets[i].name);
	}
	diag_fail(error, DIAG_ERROR_INVALID, "there is no set '%s'; the sets are %s", name,
		  names->str);
	return NULL;
}

guint diag_cap_set_size(const DiagCapSet *set)
{
	return set->kind == DIAG_CAPS_CODES ? 1U << set->width : set->width;
}

static const DiagCapBit *find_bit(const DiagCapBit *row, guint bit)
{
	for (; row && row->name; row++)
		if (row->bit == bit)
			return row;
	return NULL;
}

const DiagCapBit *diag_cap_set_bit(const DiagCapSet *set, guint bit)
{
	return find_bit(set->bits, bit) ?: find_bit(set->inherited, bit);
}

const char *diag_cap_set_special(const DiagCapSet *set, guint64 value)
{
	gboolean all = set->field == DIAG_FIELD_WIDTH_SUPPORTED && value == DIAG_WIDTHS_ALL;

	for (DiagSpeedFamily family = 0; family < DIAG_N_SPEED_FAMILIES; family++) {
		const DiagSpeedFamilyRow *row = diag_speed_family_row(family);

		if (set->field == row->supported && (int)value == row->none)
			return "in an Enabled field: all of these speeds are off";
		all |= set->field == row->supported && value == row->all;
	}
	return all ? "in an Enabled field: all that the port supports" : NULL;
}

static gboolean read_number(const DiagCapSet *set, const char *digits, guint base, guint64 *value)
{
	return g_ascii_string_to_unsigned(digits, base, 0, G_MAXUINT64 >> (64 - set->width), value,
					  NULL);
}

static gboolean refuse_decimal(const DiagCapSet *set, const char *text, GError **error)
{
	if (!read_number(set, text, 16, NULL))
		return diag_fail(
			error, DIAG_ERROR_INVALID,
			"'%s' fits %s only as a decimal number; if it is one, add --decimal", text,
			set->name);
	return diag_fail(error, DIAG_ERROR_INVALID,
			 "'%s' could be hexadecimal or decimal; write 0x%s, or add --decimal", text,
			 text);
}

gboolean diag_cap_set_parse(const DiagCapSet *set, const char *text, gboolean decimal,
			    guint64 *value, GError **error)
{
	gboolean prefixed = !g_ascii_strncasecmp(text, "0x", 2);
	guint base = decimal && !prefixed ? 10 : 16;
	guint64 as_decimal;

	if (!decimal && read_number(set, text, 10, &as_decimal) && as_decimal > 9)
		return refuse_decimal(set, text, error);
	if (read_number(set, prefixed ? text + 2 : text, base, value))
		return TRUE;
	return diag_fail(error, DIAG_ERROR_INVALID,
			 "'%s' is not a value of %s: expected a %s number of at most %u bits", text,
			 set->name, base == 10 ? "decimal" : "hexadecimal", set->width);
}
