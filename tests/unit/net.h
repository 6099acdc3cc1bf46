/* A small fabric in memory, as a transport. It answers SMPs and requests for counters at once. */
#pragma once

#include <libdiag/api/audit.h>
#include <libdiag/api/source.h>
#include <libdiag/collect/collect.h>

enum {
	NET_MAX_NODES = 255,
	NET_MAX_PORTS = 81,
	NET_PORTS = 8 /* of a node that net_add() has just made */
};

typedef struct {
	guint8 node, port; /* port 0 is no cable */
} NetEnd;

/* A DiagWidth and a DiagSpeed. Either is 0 for no limit. */
typedef struct {
	guint8 width, speed;
} NetRate;

/* A link runs at the best that its two ends and its cable allow. */
typedef struct {
	NetRate best;	   /* supported and enabled, with all below it; 0 for the node's */
	NetRate cable;	   /* what the cable carries; setting it at one end is enough */
	guint8 phys_state; /* while it has no link; 0 for Polling */
} NetPort;

typedef struct {
	guint64 guid;
	DiagNodeType type;
	guint64 system_guid;
	char description[64]; /* if empty, its index, which tells it from another of its GUID */
	guint16 device_id;
	guint8 n_ports;
	gboolean planes; /* its ports are the planes of one, and share its GUID and LID */
	NetRate best;
	NetEnd peers[NET_MAX_PORTS + 1];
	NetPort ports[NET_MAX_PORTS + 1];
} NetNode;

typedef struct Net Net;

/* Requests leave by port 1 of node 0, where the master subnet manager runs. Counters are 0. */
struct Net {
	DiagTransport transport;
	NetNode nodes[NET_MAX_NODES];
	guint n_nodes, n_sent;
	guint change_at; /* the request before which `change` is called */
	void (*change)(Net *net);

	/* May rewrite the reply of the node that was entered by `at`. FALSE drops it. */
	gboolean (*tamper)(Net *net, NetEnd at, guint8 *mad);
	gpointer data; /* for `change` and `tamper` */

	GQueue replies;
	gint64 now;
};

guint net_add(Net *net, DiagNodeType type);
void net_unplug(Net *net, NetEnd end);

/* Both ends are unplugged first. */
void net_plug(Net *net, NetEnd a, NetEnd b);

/* What the port's link runs at. */
NetRate net_rate(const Net *net, NetEnd end);

/* The result is finished. */
DiagFabric *net_sweep(Net *net);

/* A live source on the net. Only one may be in use at a time, but older ones keep their fabrics. */
DiagSource *net_source(Net *net);

/*
 * Sweeps, reads what the rules need, and audits, as ibaudit does. The counters are read twice
 * unless the options hold an earlier reading. NULL if the local port gives no answer.
 */
DiagReport *net_audit(DiagSource *source, const DiagAuditOptions *options);
