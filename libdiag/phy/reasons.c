/* What firmware says of a link, in words. */
#include <libdiag/phy/signal.h>
#include <libdiag/wire/register.h>

enum {
	NOTICED_BY_PEER = 2
};

/* A lost lock or heartbeat is unclear, since a peer that loses power can cause it too. */
typedef enum {
	UNCLEAR,
	INTENDED,
	FAULT
} Kind;

typedef struct {
	Kind kind;
	const char *text;
} Reason;

/* clang-format off */
static const Reason down_reasons[] = {
	[1]  = { UNCLEAR,  "an unknown cause" },
	[2]  = { FAULT,    "a high BER" },
	[3]  = { UNCLEAR,  "lost block lock" },
	[4]  = { UNCLEAR,  "lost alignment" },
	[5]  = { UNCLEAR,  "lost FEC sync" },
	[6]  = { UNCLEAR,  "lost PLL lock" },
	[9]  = { FAULT,    "too many minor errors" },
	[10] = { FAULT,    "a retransmission time-out" },
	[11] = { UNCLEAR,  "lost heartbeats" },
	[12] = { FAULT,    "the credit watchdog" },
	[13] = { FAULT,    "link integrity errors" },
	[14] = { FAULT,    "buffer overruns" },
	[15] = { INTENDED, "an out-of-band command" },
	[16] = { INTENDED, "an out-of-band command, with a high BER" },
	[17] = { INTENDED, "an in-band command" },
	[18] = { INTENDED, "an in-band command, with a high BER" },
	[20] = { UNCLEAR,  "a remote fault" },
	[21] = { UNCLEAR,  "the peer retrained" },
	[22] = { INTENDED, "a management command" },
	[23] = { INTENDED, "the cable was unplugged" },
	[24] = { UNCLEAR,  "the cable could not be accessed" },
	[25] = { FAULT,    "the cable was too hot" },
	[26] = { FAULT,    "the cable drew too much current" },
	[27] = { UNCLEAR,  "the power budget" },
	[28] = { FAULT,    "the limit on raw BER" },
	[29] = { FAULT,    "the limit on effective BER" },
	[30] = { FAULT,    "the limit on symbol BER" },
	[31] = { FAULT,    "the credit watchdog" },
	[32] = { INTENDED, "the peer went to sleep" },
	[33] = { INTENDED, "the peer was disabled" },
	[34] = { INTENDED, "the peer was locked" },
	[35] = { UNCLEAR,  "the peer overheated" },
	[36] = { INTENDED, "the peer was forced down" },
	[37] = { INTENDED, "the peer was reset" },
	[43] = { FAULT,    "too many recoveries" },
};
/* clang-format on */

static Reason reason_of(guint code)
{
	return code < G_N_ELEMENTS(down_reasons) ? down_reasons[code] : (Reason){ UNCLEAR };
}

gboolean diag_port_last_down_was_fault(const DiagPort *port)
{
	Kind own = reason_of(diag_port_get(port, DIAG_FIELD_DOWN_REASON)).kind;
	Kind peers = reason_of(diag_port_get(port, DIAG_FIELD_DOWN_PEER_REASON)).kind;

	return (own == FAULT || peers == FAULT) && own != INTENDED && peers != INTENDED;
}

static void add_reason(GString *text, const char *prefix, guint code)
{
	if (reason_of(code).text)
		diag_text_add(text, "; ", "%s%s", prefix, reason_of(code).text);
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
