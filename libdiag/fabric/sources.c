#include <libdiag/fabric/private.h>

void diag_fabric_note_source(DiagFabric *fabric, const char *name, DiagSourceUse use,
			     const char *format, ...)
{
	DiagSourceNote note = { diag_fabric_keep_text(fabric, NULL, name), use };
	g_autofree char *text = NULL;
	va_list args;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	note.text = g_string_chunk_insert_const(fabric->strings, text);
	g_array_append_val(fabric->source_notes, note);
}

const DiagSourceNote *diag_fabric_source_note(const DiagFabric *fabric, guint index)
{
	return index < fabric->source_notes->len ?
		       &g_array_index(fabric->source_notes, DiagSourceNote, index) :
		       NULL;
}

void diag_fabric_add_remark(DiagFabric *fabric, DiagRemark remark)
{
	remark.event = g_string_chunk_insert_const(fabric->strings, remark.event);
	remark.text = diag_fabric_keep_text(fabric, NULL, remark.text);
	g_array_append_val(fabric->remarks, remark);
}

const DiagRemark *diag_fabric_remark(const DiagFabric *fabric, guint index)
{
	return index < fabric->remarks->len ? &g_array_index(fabric->remarks, DiagRemark, index) :
					      NULL;
}
