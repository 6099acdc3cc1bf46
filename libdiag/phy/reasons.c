/* What firmware says of a link, in words. */
#include <libdiag/phy/signal.h>
#include <libdiag/wire/register.h>

enum {
	NOTICED_BY_PEER = 2
};

/* clang-format off */
static const char *const down_reasons[] = {
	[1] = "an unknown cause",
	[2] = "a high BER",
	[3] = "lost block lock",
	[4] = "lost alignment",
	[5] = "lost FEC sync",
	[6] = "lost PLL lock",
	[9] = "too many minor errors",
	[10] = "a retransmission time-out",
	[11] = "lost heartbeats",
	[12] = "the credit watchdog",
	[13] = "link integrity errors",
	[14] = "buffer overruns",
	[15] = "an out-of-band command",
	[16] = "an out-of-band command, with a high BER",
	[17] = "an in-band command",
	[18] = "an in-band command, with a high BER",
	[20] = "a remote fault",
	[21] = "the peer retrained",
	[22] = "a management command",
	[23] = "the cable was unplugged",
	[24] = "the cable could not be accessed",
	[25] = "the cable was too hot",
	[26] = "the cable drew too much current",
	[27] = "the power budget",
	[28] = "the limit on raw BER",
	[29] = "the limit on effective BER",
	[30] = "the limit on symbol BER",
	[31] = "the credit watchdog",
	[32] = "the peer went to sleep",
	[33] = "the peer was disabled",
	[34] = "the peer was locked",
	[35] = "the peer overheated",
	[36] = "the peer was forced down",
	[37] = "the peer was reset",
	[43] = "too many recoveries",
};
/* clang-format on */

static void add_reason(GString *text, const char *prefix, guint code)
{
	if (code < G_N_ELEMENTS(down_reasons) && down_reasons[code])
		diag_text_add(text, "; ", "%s%s", prefix, down_reasons[code]);
	else if (code)
		diag_text_add(text, "; ", "%sreason %u", prefix, code);
}

char *diag_port_last_down(const DiagPort *port)
{
	guint own = diag_port_get(port, DIAG_FIELD_DOWN_REASON);
	guint peers = diag_port_get(port, DIAG_FIELD_DOWN_PEER_REASON);
	GString *text = g_string_new(NULL);

	add_reason(text, "", own);
	if (peers != own)
		add_reason(text, "at the peer, ", peers);
	if (text->len && diag_port_get(port, DIAG_FIELD_DOWN_NOTICED_BY) == NOTICED_BY_PEER)
		g_string_append(text, " (the peer noticed)");
	return g_string_free(text, text->len == 0);
}

char *diag_port_firmware_advice(const DiagPort *port)
{
	guint code = diag_port_get(port, DIAG_FIELD_ADVICE_CODE);
	char text[DIAG_ADVICE_SIZE];

	diag_record_string(diag_port_record(port, DIAG_ATTR_ADVICE), DIAG_STRING_ADVICE, text,
			   sizeof(text));
	if (!code)
		return *text ? g_strdup(text) : NULL;
	return *text ? g_strdup_printf("%s (opcode %u)", text, code) :
		       g_strdup_printf("opcode %u", code);
}
