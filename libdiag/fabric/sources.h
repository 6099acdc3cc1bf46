/* Which files a fabric was read from, what was passed over, and what other tools said of it. */
#pragma once

#include <libdiag/fabric/fabric.h>

typedef enum {
	DIAG_SOURCE_READ,
	DIAG_SOURCE_NO_DATA, /* passed over, and it seems to tell nothing more */
	DIAG_SOURCE_UNREAD,  /* passed over, though it may tell something */
} DiagSourceUse;

typedef struct {
	const char *name; /* a file, or "FILE:LINE" */
	DiagSourceUse use;
	const char *text; /* its kinds if it was read, and otherwise why it was not */
} DiagSourceNote;

void diag_fabric_note_source(DiagFabric *fabric, const char *name, DiagSourceUse use,
			     const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Each note in turn; NULL past the last. It is valid until another is added. */
const DiagSourceNote *diag_fabric_source_note(const DiagFabric *fabric, guint index);

/* An error or a warning of ibdiagnet. */
typedef struct {
	guint64 guid; /* of its node; 0 if it names none */
	guint port;   /* 0 if it is about the whole node */
	gboolean is_error;
	const char *event, *text;
} DiagRemark;

/* Copies the texts. */
void diag_fabric_add_remark(DiagFabric *fabric, DiagRemark remark);
const DiagRemark *diag_fabric_remark(const DiagFabric *fabric, guint index);
