/* Groups the connection manager's messages into handshakes, and says how each went. */
#include <libdiag/formats/capture.h>
#include <libdiag/formats/frame.h>
#include <libdiag/wire/mad.h>

struct DiagCapture {
	DiagPeelFunc peel;
	GPtrArray *handshakes;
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

static DiagHandshake *find(const DiagCapture *capture, const char *address, guint32 id)
{
	g_autofree char *key = key_of(address, id);

	return g_hash_table_lookup(capture->by_client, key);
}

static gboolean is_request(const DiagCmMessage *message)
{
	return message->type == DIAG_CM_REQ || message->type == DIAG_CM_SIDR_REQ;
}

/* The capture may have begun after the request. */
static DiagHandshake *begin(DiagCapture *capture, const DiagFrame *frame,
			    const DiagCmMessage *message, guint32 replied_id)
{
	gboolean from_client = is_request(message) || message->type == DIAG_CM_RTU;
	DiagHandshake *handshake = g_new0(DiagHandshake, 1);

	handshake->messages = g_array_new(FALSE, FALSE, sizeof(DiagCaptured));
	handshake->client = g_strdup(from_client ? frame->source : frame->destination);
	handshake->server = g_strdup(from_client ? frame->destination : frame->source);
	handshake->outcome = "no reply";
	handshake->ece = "unknown";
	g_ptr_array_add(capture->handshakes, handshake);
	g_hash_table_insert(capture->by_client,
			    key_of(handshake->client, from_client ? message->local_id : replied_id),
			    handshake);
	return handshake;
}

static DiagHandshake *handshake_of(DiagCapture *capture, const DiagFrame *frame,
				   const DiagCmMessage *message)
{
	guint32 replied_id =
		message->type == DIAG_CM_SIDR_REP ? message->local_id : message->remote_id;
	DiagHandshake *to_client =
		is_request(message) ? NULL : find(capture, frame->destination, replied_id);
	DiagHandshake *known = to_client ?: find(capture, frame->source, message->local_id);

	/* A request that is sent again keeps its transaction ID. */
	if (known && (!is_request(message) ||
		      g_array_index(known->messages, DiagCaptured, 0).message.transaction ==
			      message->transaction))
		return known;
	return begin(capture, frame, message, replied_id);
}

static void judge(DiagHandshake *handshake, const DiagCmMessage *message)
{
	gboolean offered = !strcmp(handshake->ece, "offered");

	if (is_request(message) && handshake->messages->len == 1)
		handshake->ece = message->ece_vendor ? "offered" : "not offered";
	if (message->type == DIAG_CM_REP || message->type == DIAG_CM_SIDR_REP) {
		if (strcmp(handshake->outcome, "established") != 0)
			handshake->outcome = "replied";
		if (message->ece_vendor || offered)
			handshake->ece = message->ece_vendor ? "answered" : "not answered";
	}
	if (message->type == DIAG_CM_RTU)
		handshake->outcome = "established";
	if (message->type == DIAG_CM_REJ)
		handshake->outcome = "rejected";
	if (message->reason == DIAG_CM_REJECTS_ECE)
		handshake->ece = "rejected";
}

static gboolean sets_up(DiagCmType type)
{
	return type <= DIAG_CM_RTU || type == DIAG_CM_SIDR_REQ || type == DIAG_CM_SIDR_REP;
}

void diag_capture_add_frame(DiagCapture *capture, const guint8 *bytes, gsize size, gboolean snapped)
{
	DiagCaptured captured = { ++capture->n_frames };
	DiagFrame frame = { bytes, size };
	DiagHandshake *handshake;

	if (!capture->peel(&frame)) {
		capture->n_short += frame.ran_out && snapped;
		return;
	}
	if (frame.left < DIAG_CM_MIN_SIZE)
		capture->n_short += frame.left < 2 || frame.at[1] == DIAG_CLASS_CM;
	if (!diag_cm_read(frame.at, frame.left, &captured.message) ||
	    !sets_up(captured.message.type))
		return;
	handshake = handshake_of(capture, &frame, &captured.message);
	g_array_append_val(handshake->messages, captured);
	judge(handshake, &captured.message);
}
