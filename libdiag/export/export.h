/* Writing the model out as a file. */
#pragma once

#include <stdio.h>

#include <libdiag/api/fabric.h>

#define DIAG_PLAN_HEADER "StartDevice,StartPort,EndDevice,EndPort"

typedef struct {
	const char *name; /* "snapshot", "ibnetdiscover", "dot" */
	/* Keys are never written. The caller checks the stream for errors. */
	void (*write)(const DiagFabric *fabric, FILE *file);
	/* What the format cannot hold and should, in words; may be NULL. Free with g_strfreev(). */
	char **(*left_out)(const DiagFabric *fabric);
} DiagWriter;

/* Each writer in turn; NULL past the last. Static. */
const DiagWriter *diag_writer_nth(guint index);

/* The writer of that name, or NULL. Static. */
const DiagWriter *diag_writer_find(const char *name);
