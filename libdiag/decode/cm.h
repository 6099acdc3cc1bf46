/* The connection manager's messages, as far as they bear on Enhanced Connection Establishment. */
#pragma once

#include <glib.h>

/* Their attribute IDs. */
typedef enum {
	DIAG_CM_REQ = 0x10,
	DIAG_CM_MRA,
	DIAG_CM_REJ,
	DIAG_CM_REP,
	DIAG_CM_RTU,
	DIAG_CM_DREQ,
	DIAG_CM_DREP,
	DIAG_CM_SIDR_REQ,
	DIAG_CM_SIDR_REP,
	DIAG_CM_LAP,
	DIAG_CM_APR,
} DiagCmType;

enum {
	DIAG_CM_REJECTS_ECE = 35, /* a REJ's reason */
	DIAG_CM_MIN_SIZE = 60	  /* of a MAD, for all that is read here */
};

typedef struct DiagCmMessage {
	DiagCmType type;
	guint64 transaction;
	guint32 local_id;	   /* in SIDR, the request ID */
	guint32 remote_id;	   /* 0 where there is none */
	gboolean has_qpn, has_ece; /* whether this type has room for them */
	guint32 qpn;
	guint32 ece_vendor; /* 0 for no ECE */
	guint32 ece_options;
	guint64 service_id; /* 0 where there is none */
	guint reason;	    /* of a REJ */
	guint status;	    /* of a SIDR_REP; 0 for success */
} DiagCmMessage;

/* Whether the MAD, of `size` bytes, is one of these messages and long enough to read. */
gboolean diag_cm_read(const guint8 *mad, gsize size, DiagCmMessage *message);

/* "REQ", "vendor option not supported", "no QP available"; NULL for a code with no name. Static. */
const char *diag_cm_type_name(DiagCmType type);
const char *diag_cm_reason_name(guint reason);
const char *diag_cm_status_name(guint status);
