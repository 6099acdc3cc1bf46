/* A node's firmware version and board ID, from either form of NVIDIA's GeneralInfo. */
#include <libdiag/fabric/private.h>
#include <libdiag/wire/register.h>

void diag_node_take_firmware(DiagNode *node, const DiagRecord *record)
{
	gboolean by_smp = record->attr == DIAG_ATTR_FIRMWARE;
	DiagField major = by_smp ? DIAG_FIELD_FIRMWARE_MAJOR : DIAG_FIELD_VENDOR_MAJOR;
	char text[64];

	diag_record_string(record, by_smp ? DIAG_STRING_SMP_BOARD : DIAG_STRING_VENDOR_BOARD, text,
			   sizeof(text));
	if (*text)
		diag_node_set_text(node, DIAG_TEXT_BOARD, text);
	if (!diag_record_get(record, major))
		return;
	g_snprintf(text, sizeof(text), "%u.%u.%04u", (guint)diag_record_get(record, major),
		   (guint)diag_record_get(record, major + 1),
		   (guint)diag_record_get(record, major + 2));
	diag_node_set_text(node, DIAG_TEXT_FIRMWARE, text);
}
