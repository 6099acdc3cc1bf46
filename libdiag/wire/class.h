/* The header that every MAD starts with. Private to libdiag. */
#pragma once

#include <libdiag/wire/private.h>

#pragma GCC visibility push(hidden)

enum {
	DIAG_MAD_HEADER_SIZE = 24,
	DIAG_CLASS_CM = 0x07
};

typedef struct {
	guint8 base_version, class, class_version, method;
	guint16 status, attribute;
	guint32 modifier;
	guint64 transaction;
} DiagMadHeader;

DiagMadHeader diag_mad_header(const guint8 *mad);

/* NULL where there is no name. */
const char *diag_mad_class_name(guint class);
const char *diag_mad_method_name(guint method);

/* The attribute, if the model holds it, and where in the MAD it starts; else DIAG_N_ATTRS. */
DiagAttr diag_mad_attr(const DiagMadHeader *header, guint *offset);

#pragma GCC visibility pop
