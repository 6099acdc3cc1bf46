/* A connection manager's message, from a record or a capture. */
#include <src/ibcapdump/capdump.h>

static void describe_hex(Output *out, const char *key, const char *label, gboolean present,
			 guint n_digits, guint64 value)
{
	out_take(out, key, label,
		 present ? g_strdup_printf("0x%0*" G_GINT64_MODIFIER "x", (int)n_digits, value) :
			   NULL);
}

static void describe_code(Output *out, const char *key, const char *name_key, const char *label,
			  guint code, const char *name)
{
	out_number(out, key, NULL, code);
	out_text(out, name_key, NULL, name);
	out_take(out, NULL, label, g_strdup_printf("%u (%s)", code, name ?: "undefined"));
}

void cm_describe(Output *out, const DiagCmMessage *message, gboolean as_row)
{
	out_text(out, "type", "Message", diag_cm_type_name(message->type));
	describe_hex(out, "local_id", "Local ID", TRUE, 8, message->local_id);
	describe_hex(out, "remote_id", "Remote ID", message->remote_id != 0, 8, message->remote_id);
	describe_hex(out, "qpn", "QPN", message->has_qpn, 6, message->qpn);
	describe_hex(out, "service_id", as_row ? NULL : "Service ID", message->service_id != 0, 16,
		     message->service_id);
	describe_hex(out, "ece_vendor_id", "ECE vendor ID", message->has_ece, 6,
		     message->ece_vendor);
	describe_hex(out, "ece_options", "ECE options", message->has_ece, 8, message->ece_options);
	if (message->has_ece && !as_row)
		out_flag(out, "ece", "Uses ECE", message->ece_vendor != 0);
	if (message->type == DIAG_CM_REJ)
		describe_code(out, "reason", "reason_name", "Reason", message->reason,
			      diag_cm_reason_name(message->reason));
	if (message->type == DIAG_CM_SIDR_REP)
		describe_code(out, "sidr_status", "sidr_status_name", "SIDR status",
			      message->status, diag_cm_status_name(message->status));
}

const char *cm_caveat(const DiagCmMessage *message)
{
	if (message->ece_vendor || message->status ||
	    (message->reason && message->reason != DIAG_CM_REJECTS_ECE))
		return "the position of the vendor ID and the names of the codes are known only from the Linux kernel";
	return NULL;
}
