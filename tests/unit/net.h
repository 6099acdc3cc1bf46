/* A small fabric in memory, as a transport. It answers directed-route Gets at once. */
#pragma once

#include <libdiag/collect/collect.h>

enum {
	NET_MAX_NODES = 80,
	NET_PORTS = 8
};

typedef struct {
	guint8 node, port; /* port 0 is no cable */
} NetEnd;

/* A node's description is its index, which tells it from another with the same GUID. */
typedef struct {
	guint64 guid;
	DiagNodeType type;
	NetEnd peers[NET_PORTS + 1];
} NetNode;

typedef struct Net Net;

/* Requests leave by port 1 of node 0. */
struct Net {
	DiagTransport transport;
	NetNode nodes[NET_MAX_NODES];
	guint n_nodes, n_sent;
	guint change_at; /* the request before which `change` is called */
	void (*change)(Net *net);
	GQueue replies;
	gint64 now;
};

guint net_add(Net *net, DiagNodeType type);
void net_unplug(Net *net, NetEnd end);

/* Both ends are unplugged first. */
void net_plug(Net *net, NetEnd a, NetEnd b);

/* The result is finished. */
DiagFabric *net_sweep(Net *net);
