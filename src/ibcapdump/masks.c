#include <src/ibcapdump/capdump.h>

GArray *masks_new(void)
{
	return g_array_new(FALSE, FALSE, sizeof(DiagMask));
}

void bit_describe(Output *out, const DiagCapSet *set, guint bit)
{
	const DiagCapBit *row = diag_cap_set_bit(set, bit);

	out_number(out, "bit", set->kind == DIAG_CAPS_CODES ? "Code" : "Bit", bit);
	out_text(out, "name", "Name", row ? row->name : NULL);
	out_text(out, "meaning", "Meaning", row ? row->meaning : "undefined");
}

/* Lists each bit that is set in `bits`. */
static void print_bits(Output *out, const DiagCapSet *set, guint64 bits)
{
	out_list(out, "bits", OUT_TABLE);
	for (guint bit = 0; bit < diag_cap_set_size(set); bit++) {
		if (bits >> bit & 1) {
			out_item(out);
			bit_describe(out, set, bit);
			out_end(out);
		}
	}
	out_end(out);
}

static guint64 defined_bits(const DiagCapSet *set)
{
	guint64 bits = 0;

	for (guint bit = 0; bit < diag_cap_set_size(set); bit++)
		if (diag_cap_set_bit(set, bit))
			bits |= G_GUINT64_CONSTANT(1) << bit;
	return bits;
}

guint64 mask_bits(const DiagMask *mask)
{
	if (mask->set->kind == DIAG_CAPS_CODES)
		return G_GUINT64_CONSTANT(1) << mask->value;
	return mask->value;
}

static char *owner_of(const DiagMask *mask)
{
	g_autofree char *port = NULL;

	if (!mask->port)
		return g_strdup("");
	if (mask->set->kind == DIAG_CAPS_OF_DEVICE)
		return g_strconcat(diag_node_label(diag_port_node(mask->port)), ": ", NULL);
	port = diag_port_label(mask->port);
	return g_strconcat(port, ": ", NULL);
}

static void print_mask(Output *out, const DiagMask *mask)
{
	const char *special = mask->known ? diag_cap_set_special(mask->set, mask->value) : NULL;
	g_autofree char *value = diag_mask_text(mask);
	g_autofree char *owner = owner_of(mask);

	out_item(out);
	if (mask->port)
		describe_port_id(out, mask->port, DETAIL_NONE);
	out_text(out, "set", NULL, mask->set->name);
	out_text(out, "value", NULL, value);
	out_line(out, OUT_PLAIN, "%s%s=%s (%s)", owner, mask->set->name, value ?: "unknown",
		 mask->set->title);
	if (special)
		out_text(out, "meaning", "Meaning", special);
	print_bits(out, mask->set, special ? 0 : mask_bits(mask));
	out_end(out);
}

void masks_print(Output *out, const GArray *masks)
{
	out_list(out, "masks", OUT_BLOCKS);
	for (guint i = 0; i < masks->len; i++)
		print_mask(out, &g_array_index(masks, DiagMask, i));
	out_end(out);
}

static void print_set(Output *out, const DiagCapSet *set, gboolean with_bits)
{
	out_item(out);
	out_text(out, "set", with_bits ? NULL : "Set", set->name);
	out_number(out, "width", with_bits ? NULL : "Bits", set->width);
	out_text(out, "title", with_bits ? NULL : "Is", set->title);
	if (with_bits)
		out_line(out, OUT_PLAIN, "%s (%s)", set->name, set->title);
	if (with_bits || out_has_keys(out))
		print_bits(out, set, defined_bits(set));
	out_end(out);
}

static void print_kinds(Output *out)
{
	const DiagRecordKind *kind;

	out_gap(out);
	out_list(out, "records", OUT_TABLE);
	for (guint i = 0; (kind = diag_record_kind_nth(i)); i++) {
		out_item(out);
		out_text(out, "record", "Record", diag_record_kind_name(kind));
		out_text(out, "title", "Is", diag_record_kind_title(kind));
		out_end(out);
	}
	out_end(out);
}

void masks_print_list(Output *out, char **names, gboolean with_bits, GError **error)
{
	const DiagCapSet *set;

	for (char **name = names; *name; name++)
		if (!diag_cap_set_find(*name, error))
			return;
	out_list(out, "sets", with_bits || *names ? OUT_BLOCKS : OUT_TABLE);
	for (char **name = names; *name; name++)
		print_set(out, diag_cap_set_find(*name, NULL), TRUE);
	for (guint i = 0; !*names && (set = diag_cap_set_nth(i)); i++)
		print_set(out, set, with_bits);
	out_end(out);
	if (!*names)
		print_kinds(out);
}

static void explain(Output *out, const DiagCapMatch *match)
{
	DiagMask mask = { match->set, NULL, TRUE, match->bit->bit };

	if (match->set->kind != DIAG_CAPS_CODES)
		mask.value = G_GUINT64_CONSTANT(1) << match->bit->bit;
	out_item(out);
	out_line(out, OUT_PLAIN, "%s (%s)", match->set->name, match->set->title);
	out_text(out, "set", NULL, match->set->name);
	bit_describe(out, match->set, match->bit->bit);
	out_take(out, "value", "Value", diag_mask_text(&mask));
	out_text(out, "aliases", "Also called", match->bit->aliases);
	out_end(out);
}

void masks_explain(Output *out, const char *name, GError **error)
{
	g_autoptr(GArray) matches = diag_cap_find(name, error);

	if (!matches)
		return;
	out_list(out, "bits", OUT_BLOCKS);
	for (guint i = 0; i < matches->len; i++)
		explain(out, &g_array_index(matches, DiagCapMatch, i));
	out_end(out);
}

gboolean masks_parse(const char *text, gboolean decimal, GArray *masks, GError **error)
{
	g_auto(GStrv) parts = g_strsplit(text, "=", 2);
	DiagMask mask = { .known = TRUE };

	if (g_strv_length(parts) != 2)
		return usage_error(error, "'%s' is not SET=VALUE, as in capmask2=0x1c32", text);
	mask.set = diag_cap_set_find(g_strstrip(parts[0]), error);
	if (!mask.set ||
	    !diag_cap_set_parse(mask.set, g_strstrip(parts[1]), decimal, &mask.value, error))
		return FALSE;
	g_array_append_val(masks, mask);
	return TRUE;
}
