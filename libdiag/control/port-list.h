/* Lists of ports to act on. */
#pragma once

#include <libdiag/api/address.h>

typedef struct {
	DiagTarget target;
	guint port;
	gboolean switch_end; /* what is meant is the switch's end of this port's link */
	char *place;	     /* for messages: "ports.txt:3" */
} DiagListedPort;

/*
 * Reads "TARGET PORT" lines, or the link.trained-low findings in ibaudit's JSON, from a file or
 * "-". `kind` is as for diag_target_parse(). Fails with DIAG_ERROR_IO, _FORMAT or _INVALID.
 * `partial` tells whether the audit was incomplete. Returns DiagListedPorts; free the array with
 * g_ptr_array_unref().
 */
GPtrArray *diag_port_list_read(const char *path, DiagTargetKind kind, gboolean *partial,
			       GError **error);
