/* Groups the connection manager's messages into handshakes, and says how each went. */
#include <libdiag/decode/capture.h>
#include <libdiag/decode/frame.h>
#include <libdiag/wire/class.h>

/* A handshake, and what has been seen of it. */
typedef struct {
	DiagHandshake handshake;
	guint64 transaction;
	gboolean requested, replied, resolved, established, rejected;
	gboolean ece_offered, ece_answered, ece_rejected;
} Progress;

struct DiagCapture {
	DiagPeelFunc peel;
	GPtrArray *handshakes; /* of Progress */
	GHashTable *by_client; /* the latest handshake, by the client's address and ID */
	guint n_frames, n_short;
};

static void free_handshake(gpointer data)
{
	DiagHandshake *handshake = data;

	g_array_unref(handshake->messages);
	g_free(handshake->client);
	g_free(handshake->server);
	g_free(handshake);
}

DiagCapture *diag_capture_new(int link_type, GError **error)
{
	DiagCapture *capture;

	if (!diag_frame_peeler(link_type)) {
		diag_fail(error, DIAG_ERROR_FORMAT,
			  "link type %d holds no MADs; capture with ibdump, or on a RoCE port",
			  link_type);
		return NULL;
	}
	capture = g_new0(DiagCapture, 1);
	capture->peel = diag_frame_peeler(link_type);
	capture->handshakes = g_ptr_array_new_with_free_func(free_handshake);
	capture->by_client = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	return capture;
}

void diag_capture_free(DiagCapture *capture)
{
	if (!capture)
		return;
	g_hash_table_unref(capture->by_client);
	g_ptr_array_unref(capture->handshakes);
	g_free(capture);
}

const DiagHandshake *diag_capture_handshake(const DiagCapture *capture, guint index)
{
	return index < capture->handshakes->len ? capture->handshakes->pdata[index] : NULL;
}

guint diag_capture_count_short(const DiagCapture *capture)
{
	return capture->n_short;
}

static char *key_of(const char *address, guint32 id)
{
	return g_strdup_printf("%s %x", address, id);
}

static Progress *find(const DiagCapture *capture, const char *address, guint32 id)
{
	g_autofree char *key = key_of(address, id);

	return g_hash_table_lookup(capture->by_client, key);
}

static gboolean is_request(const DiagCmMessage *message)
{
	return message->type == DIAG_CM_REQ || message->type == DIAG_CM_SIDR_REQ;
}

static gboolean is_from_client(const DiagCmMessage *message)
{
	return is_request(message) || message->type == DIAG_CM_RTU;
}

/* The ID of the side that receives the message. */
static guint32 receiver_id(const DiagCmMessage *message)
{
	return message->type == DIAG_CM_SIDR_REP ? message->local_id : message->remote_id;
}

/* The capture may have begun after the request. A lone REJ or MRA is taken to be the server's. */
static Progress *begin(DiagCapture *capture, const DiagFrame *frame, const DiagCmMessage *message)
{
	gboolean from_client = is_from_client(message);
	guint32 client_id = from_client ? message->local_id : receiver_id(message);
	Progress *progress = g_new0(Progress, 1);
	DiagHandshake *handshake = &progress->handshake;

	handshake->messages = g_array_new(FALSE, FALSE, sizeof(DiagCaptured));
	handshake->client = g_strdup(from_client ? frame->source : frame->destination);
	handshake->server = g_strdup(from_client ? frame->destination : frame->source);
	progress->transaction = message->transaction;
	g_ptr_array_add(capture->handshakes, progress);
	g_hash_table_insert(capture->by_client, key_of(handshake->client, client_id), progress);
	return progress;
}

static Progress *find_handshake(const DiagCapture *capture, const DiagFrame *frame,
				const DiagCmMessage *message)
{
	Progress *of_sender = find(capture, frame->source, message->local_id);
	Progress *of_receiver = find(capture, frame->destination, receiver_id(message));

	/* IDs are used again; a request that is only sent again keeps its transaction ID. */
	if (is_request(message) && of_sender && of_sender->transaction != message->transaction)
		return NULL;
	if (is_from_client(message))
		return of_sender;
	if (message->type == DIAG_CM_REJ || message->type == DIAG_CM_MRA)
		return of_receiver ?: of_sender;
	return of_receiver;
}

/* Messages may be sent again, or be missing from the capture, so their order tells nothing. */
static void note_message(Progress *progress, const DiagCmMessage *message)
{
	gboolean is_reply = message->type == DIAG_CM_REP || message->type == DIAG_CM_SIDR_REP;

	progress->requested |= is_request(message);
	progress->replied |= is_reply && !message->status;
	progress->resolved |= message->type == DIAG_CM_SIDR_REP;
	progress->established |= message->type == DIAG_CM_RTU;
	progress->rejected |= message->type == DIAG_CM_REJ || message->status;
	progress->ece_offered |= is_request(message) && message->ece_vendor;
	progress->ece_answered |= is_reply && message->ece_vendor;
	progress->ece_rejected |= message->reason == DIAG_CM_REJECTS_ECE;
}

static const char *outcome_of(const Progress *progress)
{
	if (progress->rejected)
		return "rejected";
	if (progress->established)
		return "established";
	if (progress->resolved)
		return "resolved";
	return progress->replied ? "replied" : "no reply";
}

static const char *ece_of(const Progress *progress)
{
	if (progress->ece_rejected)
		return "rejected";
	if (progress->ece_answered)
		return "answered";
	if (progress->ece_offered)
		return progress->replied ? "not answered" : "offered";
	return progress->requested ? "not offered" : "unknown";
}

static void add_message(Progress *progress, const DiagCaptured *captured)
{
	g_array_append_val(progress->handshake.messages, *captured);
	note_message(progress, &captured->message);
	progress->handshake.outcome = outcome_of(progress);
	progress->handshake.ece = ece_of(progress);
}

static gboolean sets_up(DiagCmType type)
{
	return type <= DIAG_CM_RTU || type == DIAG_CM_SIDR_REQ || type == DIAG_CM_SIDR_REP;
}

static gboolean may_be_cm(const DiagFrame *frame)
{
	return frame->left < 2 || frame->at[1] == DIAG_CLASS_CM;
}

void diag_capture_add_frame(DiagCapture *capture, const guint8 *bytes, gsize size, gboolean snapped)
{
	DiagCaptured captured = { ++capture->n_frames };
	const DiagCmMessage *message = &captured.message;
	DiagFrame frame = { bytes, size };

	if (!capture->peel(&frame))
		capture->n_short += frame.ran_out && snapped;
	else if (frame.left < DIAG_CM_MIN_SIZE)
		capture->n_short += may_be_cm(&frame);
	else if (diag_cm_read(frame.at, frame.left, &captured.message) && sets_up(message->type))
		add_message(find_handshake(capture, &frame, message) ?:
				    begin(capture, &frame, message),
			    &captured);
}
