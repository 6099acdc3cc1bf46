#include <libdiag/wire/capability-tables.h>
#include <libdiag/wire/private.h>

/* clang-format off */
static const DiagCapSet sets[] = {
	{ "capmask",  "PortInfo CapabilityMask",  32, diag_capmask_bits },
	{ "capmask2", "PortInfo CapabilityMask2", 16, diag_capmask2_bits },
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
		if (!g_ascii_strcasecmp(name, sets[i].name))
			return &sets[i];
		diag_text_add(names, ", ", "%s", sets[i].name);
	}
	diag_fail(error, DIAG_ERROR_INVALID, "there is no set '%s'; the sets are %s", name,
		  names->str);
	return NULL;
}

const DiagCapBit *diag_cap_set_bit(const DiagCapSet *set, guint bit)
{
	for (const DiagCapBit *row = set->bits; row->name; row++)
		if (row->bit == bit)
			return row;
	return NULL;
}

gboolean diag_cap_set_parse(const DiagCapSet *set, const char *text, gboolean decimal,
			    guint64 *value, GError **error)
{
	guint64 max = G_MAXUINT64 >> (64 - set->width), as_decimal = 0;
	gboolean prefixed = !g_ascii_strncasecmp(text, "0x", 2);
	gboolean is_decimal =
		g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &as_decimal, NULL);
	gboolean read_decimal = decimal && !prefixed;
	const char *digits = prefixed ? text + 2 : text;
	gboolean fits =
		g_ascii_string_to_unsigned(digits, read_decimal ? 10 : 16, 0, max, value, NULL);

	if (!decimal && is_decimal && as_decimal > 9 && as_decimal <= max)
		return diag_fail(
			error, DIAG_ERROR_INVALID,
			"'%s' could be hexadecimal or decimal; write 0x%s, or add --decimal", text,
			text);
	return fits ||
	       diag_fail(error, DIAG_ERROR_INVALID,
			 "'%s' is not a value of %s: expected a %s number of at most %u bits", text,
			 set->name, read_decimal ? "decimal" : "hexadecimal", set->width);
}
