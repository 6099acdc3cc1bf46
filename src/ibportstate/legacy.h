/* The text that infiniband-diags 65 prints for a port, byte for byte: scripts parse it. */
#pragma once

#include <src/common/output.h>

/* How the user addressed the port, which the headings repeat. */
typedef struct {
	const DiagTarget *target; /* NULL if the port was not named directly */
	guint port;
	guint local_lid;
	gboolean show_keys;
} Legacy;

void legacy_print(Output *out, const Legacy *legacy, const DiagChange *change,
		  const DiagResult *result);
