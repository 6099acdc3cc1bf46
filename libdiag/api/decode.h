/* Records that reach a support engineer as bare bytes. */
#pragma once

#include <libdiag/api/masks.h>

G_BEGIN_DECLS

/* A number, shown in decimal unless `n_digits` gives the digits of its hexadecimal form. */
typedef struct {
	const char *name;
	guint64 value;
	guint n_digits;
	const char *meaning; /* or NULL */
} DiagFact;

typedef struct {
	const char *title;    /* which layout it has */
	GArray *facts;	      /* of DiagFact */
	GArray *masks;	      /* of DiagMask */
	const DiagPort *port; /* if it holds an attribute of a port; or NULL */

	/* The rest is the library's own. */
	struct DiagCmMessage *cm; /* NULL unless it is a connection manager's message */
	DiagFabric *fabric;	  /* holds the port */
} DiagDecoded;

typedef struct DiagRecordKind DiagRecordKind;

/* Each kind in turn, NULL past the last; and the kind of that name, or NULL. Static. */
const DiagRecordKind *diag_record_kind_nth(guint index);
const DiagRecordKind *diag_record_kind_find(const char *name);
const char *diag_record_kind_name(const DiagRecordKind *kind);
const char *diag_record_kind_title(const DiagRecordKind *kind);

/*
 * Decodes hexadecimal bytes: plain, or as smpdump, xxd or hexdump -C print them. "-" reads them
 * from standard input. Fails with DIAG_ERROR_FORMAT or _IO. Free with diag_decoded_free().
 */
DiagDecoded *diag_decode(const DiagRecordKind *kind, const char *hex, GError **error);

/* Accepts NULL. */
void diag_decoded_free(DiagDecoded *decoded);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DiagDecoded, diag_decoded_free)

G_END_DECLS
