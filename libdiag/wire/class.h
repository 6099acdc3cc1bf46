/* The management classes, and the header that every MAD starts with. */
#pragma once

#include <libdiag/wire/private.h>

enum {
	DIAG_MAD_HEADER_SIZE = 24,
	DIAG_CLASS_CM = 0x07,
	DIAG_CLASS_DIRECTED = 0x81,
	DIAG_METHOD_GET_TABLE = 0x12,
};

/* SMPs travel on queue pair 0, and all other MADs on 1. An XDR adapter has a device for each. */
typedef enum {
	DIAG_SMI,
	DIAG_GSI,
	DIAG_N_CHANNELS,
} DiagChannel;

typedef struct {
	guint8 class;
	const char *name;

	/* The rest is only for the classes that we send, which have a version. */
	guint8 version;
	DiagService service;
	DiagChannel channel;
	guint data_offset;
	guint least_data; /* a reply to a Get that has less is cut short */
	gboolean rmpp;	  /* a reply may be of any length */
	gboolean slow;	  /* software answers, so it is given the whole time-out */
	gboolean redirects;
} DiagClassRow;

/* NULL for a class that has no row. */
const DiagClassRow *diag_class_row(guint class);

/* The class that reaches the service by LID. */
const DiagClassRow *diag_service_class(DiagService service);

typedef struct {
	guint8 base_version, class, class_version, method;
	guint16 status, attribute;
	guint32 modifier;
	guint64 transaction;
} DiagMadHeader;

DiagMadHeader diag_mad_header(const guint8 *mad);

/* NULL where there is no name. */
const char *diag_mad_method_name(guint method);

/* The attribute, if the model holds it, and where in the MAD it starts; else DIAG_N_ATTRS. */
DiagAttr diag_mad_attr(const DiagMadHeader *header, guint *offset);
