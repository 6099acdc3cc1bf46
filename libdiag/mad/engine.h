/*
 * The request engine carries every MAD. It keeps a queue for each node and serves the nodes in
 * turn, resends what is lost, and slows down when the fabric does.
 */
#pragma once

#include <libdiag/mad/transport.h>

typedef struct DiagEngine DiagEngine;
typedef struct DiagRequest DiagRequest;

typedef enum {
	DIAG_REPLY_OK,
	DIAG_REPLY_REJECTED, /* an error status */
	DIAG_REPLY_SILENT,   /* no usable reply; a Set may or may not have been applied */
	DIAG_REPLY_CANCELLED,
} DiagReplyKind;

typedef struct {
	DiagReplyKind outcome;
	guint16 status;
	const guint8 *data; /* the attribute, if the outcome is OK */
	gsize size;
	guint stride; /* from one record of an SA table to the next; 0 if it has none */
	const DiagRoute *route;
	gboolean busy; /* it counts as silent because the node stayed BUSY */
} DiagReply;

/* Called exactly once for each request, unless it lingers. It may submit more. */
typedef void (*DiagReplyFunc)(const DiagRequest *request, const DiagReply *reply);

struct DiagRequest {
	DiagReplyFunc done;
	gpointer owner, subject; /* for `done` */
	guint64 sa_components;	 /* which fields of an SA query's record must match */
	guint32 modifier;
	guint16 attr_id;
	guint8 service;
	guint8 method;	/* 0 for Get, or for Set where `set` says so */
	guint8 attr;	/* for `done`: the DiagAttr that it stands for */
	guint8 set : 1; /* sent once only, since a lost reply does not mean a lost request */
	guint8 passes_through : 1; /* its node only forwards it, and is not to blame for a loss */
	guint8 second_opinion : 1; /* on something silent: wait less, and try less */
	guint8 patient : 1; /* its answer may wait behind other work, so the long wait is longer */
	guint8 lingers : 1; /* see diag_engine_await_lingering() */
	guint8 cuts_own_way : 1; /* it may take down the link that its reply needs: no long wait */
};

/* Takes the transport. The settings must outlast the engine. */
DiagEngine *diag_engine_new(DiagTransport *transport, const DiagSettings *settings);
void diag_engine_free(DiagEngine *engine);

/*
 * Queues a copy of the request. `node` is any pointer that stands for the node that will serve
 * it. `payload` is the attribute to send, and may be NULL.
 */
void diag_engine_submit(DiagEngine *engine, gconstpointer node, const DiagRequest *request,
			const DiagRoute *route, GBytes *payload);

/* Runs until every request is done. FALSE if they were cancelled by the stop flag or an error. */
gboolean diag_engine_run(DiagEngine *engine, GError **error);

/*
 * A request that `lingers` is reported silent once its resends have failed, and holds up no run for
 * the rest of the long wait. If a reply does come in a later run, it is reported again. After this
 * call, the next run waits for those that linger now.
 */
void diag_engine_await_lingering(DiagEngine *engine);

/* From a reply function: cancels the requests that remain. The run still succeeds. */
void diag_engine_cancel(DiagEngine *engine);

/* One request, run to its end. The reply's first DIAG_MAD_SIZE bytes of data go to `data`. */
DiagReply diag_engine_call(DiagEngine *engine, DiagRequest request, const DiagRoute *route,
			   GBytes *payload, guint8 *data, GError **error);

/* What goes into the header of each MAD. */
typedef struct {
	guint64 m_key;
	guint64 sa_key;
	guint16 local_lid; /* for a route that starts at a LID and goes on by hops */
} DiagHeader;

DiagHeader *diag_engine_header(DiagEngine *engine);

/* While held, the stop flag is ignored, so that a change can be seen through. */
void diag_engine_hold(DiagEngine *engine, gboolean held);

/* packet.c: requests to bytes, and bytes to replies. */
typedef enum {
	DIAG_PACKET_ANSWER,
	DIAG_PACKET_BUSY,
	DIAG_PACKET_REDIRECT,
	DIAG_PACKET_USELESS, /* timed out, cut short or not what was asked */
} DiagPacketKind;

DiagChannel diag_request_channel(const DiagRequest *request);

char *diag_request_text(const DiagRequest *request, const DiagRoute *route);
void diag_packet_build(DiagPacket *packet, const DiagRequest *request, const DiagRoute *route,
		       GBytes *payload, const DiagHeader *header, guint32 tid);
guint32 diag_packet_tid(const DiagPacket *packet);
DiagPacketKind diag_packet_read(const DiagPacket *packet, const DiagRequest *request,
				DiagReply *reply);

/* Where a redirection sends us. A `lid` of 0 is none. */
typedef struct {
	guint16 lid;
	guint32 qp, q_key;
} DiagRedirect;

DiagRedirect diag_packet_redirect(const DiagPacket *packet, const DiagRequest *request);
