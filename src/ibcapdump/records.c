/* --decode: values, and records given as bytes. */
#include <src/ibcapdump/capdump.h>

static void describe_fact(Output *out, const DiagFact *fact)
{
	g_autoptr(GString) text = g_string_new(NULL);

	if (fact->n_digits) {
		g_string_printf(text, "0x%0*" G_GINT64_MODIFIER "x", (int)fact->n_digits,
				fact->value);
		out_text(out, fact->name, NULL, text->str);
	} else {
		g_string_printf(text, "%" G_GUINT64_FORMAT, fact->value);
		out_number(out, fact->name, NULL, fact->value);
	}
	if (fact->meaning)
		g_string_append_printf(text, " (%s)", fact->meaning);
	out_text(out, NULL, fact->name, text->str);
}

static void describe_link(Output *out, const DiagPort *port)
{
	describe_field(out, "state", "State", port, DIAG_FIELD_STATE);
	describe_field(out, "physical_state", "Physical", port, DIAG_FIELD_PHYS_STATE);
	describe_rate(out, diag_port_rate(port), "Rate");
	if (!diag_port_has(port, DIAG_FIELD_CAP_MASK))
		out_text(out, "note", "Note",
			 "it has no mask, as on a switch's external port; the masks are on port 0");
}

static void describe_record(const Tool *tool, const DiagDecoded *decoded)
{
	Output *out = tool->out;

	out_item(out);
	out_line(out, OUT_PLAIN, "%s", decoded->title);
	out_text(out, "layout", NULL, decoded->title);
	for (guint i = 0; i < decoded->facts->len; i++)
		describe_fact(out, &g_array_index(decoded->facts, DiagFact, i));
	if (decoded->cm) {
		cm_describe(out, decoded->cm, FALSE);
		out_text(out, "note", "Note", cm_caveat(decoded->cm));
	}
	if (decoded->port && diag_port_has(decoded->port, DIAG_FIELD_STATE))
		describe_link(out, decoded->port);
	if (decoded->port)
		describe_all_fields(out, decoded->port, tool->show_keys);
	out_end(out);
}

static gboolean decode_word(const char *word, gboolean decimal, GPtrArray *records, GArray *masks,
			    GError **error)
{
	g_auto(GStrv) parts = g_strsplit(word, "=", 2);
	const DiagRecordKind *kind =
		parts[0] && parts[1] ? diag_record_kind_find(g_strstrip(parts[0])) : NULL;
	DiagDecoded *decoded;

	if (!kind)
		return masks_parse(word, decimal, masks, error);
	decoded = diag_decode(kind, parts[1], error);
	if (!decoded)
		return FALSE;
	g_ptr_array_add(records, decoded);
	g_array_append_vals(masks, decoded->masks->data, decoded->masks->len);
	return TRUE;
}

Status records_decode(Tool *tool, const GPtrArray *words, gboolean decimal, const char *has,
		      GError **error)
{
	g_autoptr(GPtrArray) records =
		g_ptr_array_new_with_free_func((GDestroyNotify)diag_decoded_free);
	g_autoptr(GArray) masks = masks_new();

	for (guint i = 0; i < words->len; i++)
		if (!decode_word(words->pdata[i], decimal, records, masks, error))
			return STATUS_UNKNOWN;
	for (char **word = tool->operands; *word; word++)
		if (!decode_word(*word, decimal, records, masks, error))
			return STATUS_UNKNOWN;
	if (has) {
		g_autoptr(GArray) matches = question_parse(has, error);

		return matches ? question_answer_decoded(tool, matches, masks, error) :
				 STATUS_UNKNOWN;
	}
	if (records->len) {
		out_list(tool->out, "records", OUT_BLOCKS);
		for (guint i = 0; i < records->len; i++)
			describe_record(tool, records->pdata[i]);
		out_end(tool->out);
	}
	if (records->len && masks->len)
		out_gap(tool->out);
	masks_print(tool->out, masks);
	return STATUS_OK;
}
