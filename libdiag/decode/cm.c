#include <libdiag/decode/cm.h>
#include <libdiag/wire/class.h>

enum {
	NONE = -1,
	REJ_REASON = 10,
	SIDR_REP_STATUS = 4
};

/* clang-format off */
/* Bytes into the message. Only the kernel is a source for the three of the vendor ID. */
static const struct {
	const char *name;
	int remote_id, qpn, service_id, vendor[3];
} types[] = {
	{ "REQ",      NONE, 32,   8,    { 5, 6, 7 } },
	{ "MRA",      4,    NONE, NONE },
	{ "REJ",      4,    NONE, NONE },
	{ "REP",      4,    12,   NONE, { 15, 19, 23 } },
	{ "RTU",      4,    NONE, NONE },
	{ "DREQ",     4,    NONE, NONE },
	{ "DREP",     4,    NONE, NONE },
	{ "SIDR_REQ", NONE, NONE, 8 },
	{ "SIDR_REP", NONE, 8,    12,   { 6, 7, 11 } },
	{ "LAP",      4,    NONE, NONE },
	{ "APR",      4,    NONE, NONE },
};

static const char *const reasons[] = {
	[1] = "no QP available", "no EEC available", "no resources", "timeout", "unsupported request",
	"bad communication ID", "bad communication instance", "bad service ID", "bad transport type",
	[10] = "stale connection", "no such RDC",
	[12] = "bad primary GID", "bad primary LID", "bad primary SL", "bad primary traffic class",
	"bad primary hop limit", "bad primary rate",
	[18] = "bad alternate GID", "bad alternate LID", "bad alternate SL", "bad alternate traffic class",
	"bad alternate hop limit", "bad alternate rate",
	[24] = "port and CM redirection", "port redirection", "bad MTU", "too few responder resources",
	"defined by the consumer", "bad RNR retry count",
	[30] = "duplicate communication ID", "bad class version", "bad primary flow label", "bad alternate flow label",
	[DIAG_CM_REJECTS_ECE] = "vendor option not supported",
};

static const char *const statuses[] = {
	"success", "service not supported", "rejected by the service", "no QP available", "redirected", "bad class version",
};
/* clang-format on */

const char *diag_cm_type_name(DiagCmType type)
{
	return types[type - DIAG_CM_REQ].name;
}

const char *diag_cm_reason_name(guint reason)
{
	return reason < G_N_ELEMENTS(reasons) ? reasons[reason] : NULL;
}

const char *diag_cm_status_name(guint status)
{
	return status < G_N_ELEMENTS(statuses) ? statuses[status] : NULL;
}

static guint64 read_at(const guint8 *data, int offset, guint n_bytes)
{
	return offset == NONE ? 0 : diag_bits_get(data, 8 * offset, 8 * n_bytes);
}

gboolean diag_cm_read(const guint8 *mad, gsize size, DiagCmMessage *message)
{
	const guint8 *data = mad + DIAG_MAD_HEADER_SIZE;
	DiagMadHeader header;
	guint row;

	if (size < DIAG_CM_MIN_SIZE)
		return FALSE;
	header = diag_mad_header(mad);
	row = header.attribute - DIAG_CM_REQ;
	if (header.class != DIAG_CLASS_CM || row >= G_N_ELEMENTS(types))
		return FALSE;
	*message = (DiagCmMessage){
		.type = header.attribute,
		.transaction = header.transaction,
		.local_id = read_at(data, 0, 4),
		.remote_id = read_at(data, types[row].remote_id, 4),
		.has_qpn = types[row].qpn != NONE,
		.has_ece = types[row].vendor[0] != 0,
		.qpn = read_at(data, types[row].qpn, 3),
		.service_id = read_at(data, types[row].service_id, 8),
		.reason = header.attribute == DIAG_CM_REJ ? read_at(data, REJ_REASON, 2) : 0,
		.status = header.attribute == DIAG_CM_SIDR_REP ? data[SIDR_REP_STATUS] : 0,
	};
	for (guint i = 0; message->has_ece && i < G_N_ELEMENTS(types[row].vendor); i++)
		message->ece_vendor = message->ece_vendor << 8 | data[types[row].vendor[i]];
	message->ece_options = message->has_ece ? header.modifier : 0;
	return TRUE;
}
