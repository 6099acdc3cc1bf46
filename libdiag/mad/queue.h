/* The engine's waiting room: a queue for each node, served in turn. */
#pragma once

#include <libdiag/mad/engine.h>

typedef struct {
	gconstpointer node;
	GQueue waiting;
	GList turn;   /* its place in the round; `data` is NULL while it has none */
	guint n_jobs; /* waiting or started */
	guint in_flight;
	guint n_missed; /* tries since it last answered */
	gint64 trip;	/* how long that answer took */
} DiagQueue;

/* A sweep has some hundred thousand of these waiting, so the route is kept at its own length. */
typedef struct {
	GList link; /* `data` is NULL unless it is waiting */
	DiagRequest request;
	DiagQueue *queue;
	GBytes *payload;
	struct DiagFlight *flight; /* once it has been sent */
	guint16 lid;
	guint8 n_hops;
	guint8 hops[];
} DiagJob;

typedef struct {
	GHashTable *queues;
	GQueue round;
	guint per_node;
} DiagQueues;

void diag_queues_init(DiagQueues *queues, guint per_node);
void diag_queues_clear(DiagQueues *queues);

void diag_queues_add(DiagQueues *queues, gconstpointer node, const DiagRequest *request,
		     const DiagRoute *route, GBytes *payload);

/* Puts a job that was sent before at the head of its queue. */
void diag_queues_put_back(DiagQueues *queues, DiagJob *job);

/* The next job whose node has room, or NULL. It takes up that room until it is released. */
DiagJob *diag_queues_take(DiagQueues *queues);
void diag_queues_release(DiagQueues *queues, DiagJob *job);

/* Frees a job, waiting or not. */
void diag_queues_remove(DiagQueues *queues, DiagJob *job);

DiagRoute diag_job_route(const DiagJob *job);
