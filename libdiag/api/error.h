/* The errors of libdiag. Every function that can fail takes a GError. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define DIAG_ERROR diag_error_quark()

typedef enum {
	DIAG_ERROR_INVALID,	/* an argument that makes no sense */
	DIAG_ERROR_IO,		/* a file or a device could not be used */
	DIAG_ERROR_FORMAT,	/* input of no known kind, damaged, or past a limit */
	DIAG_ERROR_NOT_FOUND,	/* no such node, port or adapter */
	DIAG_ERROR_AMBIGUOUS,	/* several fit; the message lists them */
	DIAG_ERROR_SILENT,	/* the fabric gave no usable answer */
	DIAG_ERROR_INTERRUPTED, /* the caller's stop flag was raised */
	DIAG_ERROR_REFUSED,	/* a change was refused, and nothing was sent */
	DIAG_ERROR_NOT_APPLIED, /* a change was sent, and did not take effect */
} DiagError;

/* The domain of those errors. */
GQuark diag_error_quark(void);

G_END_DECLS
