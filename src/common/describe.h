/* The records that several tools print, each described once. */
#pragma once

#include <src/common/output.h>

typedef enum {
	DETAIL_NONE, /* nothing in text */
	DETAIL_ROW,
	DETAIL_BLOCK,
} Detail;

/* The keys that every port object starts with: guid, name, port, host. */
void describe_port_id(Output *out, const DiagPort *port, Detail detail);

/* The keys width, speed and gbps. In text, one value under `label`. */
void describe_rate(Output *out, DiagRate rate, const char *label);

/* The key peer: a port object, or null. */
void describe_peer(Output *out, const DiagPort *peer, const char *label);

/* A field's value in words, or unknown. */
void describe_field(Output *out, const char *key, const char *label, const DiagPort *port,
		    DiagField field);

/* A port as ibinfo shows it. */
void describe_port(Output *out, const DiagPort *port, Detail detail);

/* Every known field of the port and its node. */
void describe_all_fields(Output *out, const DiagPort *port, gboolean show_keys);

/* port-lists.c: a list of port objects, in JSON only. */
void describe_port_list(Output *out, const char *key, const GPtrArray *ports);

/* "24 ports, of gpu[01-12]". Free with g_free(). */
char *describe_ports_briefly(const GPtrArray *ports);
