/* Lists of ports to act on. */
#pragma once

#include <libdiag/api/address.h>

typedef struct {
	DiagTarget target;
	guint port;
	char *label;	     /* on the front panel, in place of `port`; or NULL */
	gboolean switch_end; /* what is meant is the switch's end of this port's link */
	char *place;	     /* for messages: "ports.txt:3"; may be NULL */
} DiagListedPort;

/*
 * Reads "TARGET PORT" lines, or the link.trained-low findings in ibaudit's JSON, from a file or
 * "-". `kind` is as for diag_target_parse(). Fails with DIAG_ERROR_IO, _FORMAT or _INVALID.
 * `partial` tells whether the audit was incomplete. Returns DiagListedPorts; free the array with
 * g_ptr_array_unref().
 */
GPtrArray *diag_port_list_read(const char *path, DiagTargetKind kind, gboolean *partial,
			       GError **error);

/* Whether a port operand is meant as several ports, such as "1-8,12" or "1/9/1,1/9/2". */
gboolean diag_port_list_is_several(const char *ports);

/* The same array for those ports of one target. Fails with DIAG_ERROR_INVALID. */
GPtrArray *diag_port_list_parse(const char *target, DiagTargetKind kind, const char *ports,
				GError **error);
