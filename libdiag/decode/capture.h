/* The connection handshakes in captured frames. The caller reads the file, as libpcap does. */
#pragma once

#include <libdiag/decode/cm.h>

typedef struct {
	guint frame; /* counted from 1 */
	DiagCmMessage message;
} DiagCaptured;

typedef struct {
	GArray *messages;      /* of DiagCaptured, in order */
	char *client, *server; /* "LID 4", or an IP address */
	/* "established", "resolved" (of SIDR), "replied", "rejected" or "no reply" */
	const char *outcome;
	/* "not offered", "offered", "answered", "not answered", "rejected" or "unknown" */
	const char *ece;
} DiagHandshake;

typedef struct DiagCapture DiagCapture;

/*
 * `link_type` is pcap's. NULL with DIAG_ERROR_FORMAT for one that cannot hold MADs.
 * Free with diag_capture_free(), which accepts NULL.
 */
DiagCapture *diag_capture_new(int link_type, GError **error);
void diag_capture_free(DiagCapture *capture);

/* `snapped` says that the frame was longer than the `size` that was captured. */
void diag_capture_add_frame(DiagCapture *capture, const guint8 *bytes, gsize size,
			    gboolean snapped);

/* Each handshake in turn; NULL past the last. The capture owns it. */
const DiagHandshake *diag_capture_handshake(const DiagCapture *capture, guint index);

/* How many frames may have held such a message, but were captured too short to read it. */
guint diag_capture_count_short(const DiagCapture *capture);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagCapture, diag_capture_free)
