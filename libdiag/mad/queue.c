#include <libdiag/mad/queue.h>

void diag_queues_init(DiagQueues *queues, guint per_node)
{
	*queues = (DiagQueues){ g_hash_table_new_full(NULL, NULL, NULL, g_free), G_QUEUE_INIT,
				per_node };
}

void diag_queues_clear(DiagQueues *queues)
{
	g_hash_table_unref(queues->queues);
}

/* Keeps the round to exactly the queues that could send now. */
static void update_turn(DiagQueues *queues, DiagQueue *queue)
{
	gboolean can_send = queue->waiting.length && queue->in_flight < queues->per_node;

	if (can_send && !queue->turn.data) {
		queue->turn.data = queue;
		g_queue_push_tail_link(&queues->round, &queue->turn);
	} else if (!can_send && queue->turn.data) {
		g_queue_unlink(&queues->round, &queue->turn);
		queue->turn.data = NULL;
	}
}

void diag_queues_add(DiagQueues *queues, gconstpointer node, const DiagRequest *request,
		     const DiagRoute *route, GBytes *payload)
{
	DiagQueue *queue = g_hash_table_lookup(queues->queues, node);
	DiagJob *job = g_malloc0(sizeof(*job) + route->n_hops);

	if (!queue) {
		queue = g_new0(DiagQueue, 1);
		queue->node = node;
		g_hash_table_insert(queues->queues, (gpointer)node, queue);
	}
	job->link.data = job;
	job->request = *request;
	job->queue = queue;
	job->payload = payload ? g_bytes_ref(payload) : NULL;
	job->lid = route->lid;
	job->n_hops = route->n_hops;
	memcpy(job->hops, route->hops, route->n_hops);
	queue->n_jobs++;
	g_queue_push_tail_link(&queue->waiting, &job->link);
	update_turn(queues, queue);
}

void diag_queues_put_back(DiagQueues *queues, DiagJob *job)
{
	job->link.data = job;
	g_queue_push_head_link(&job->queue->waiting, &job->link);
	update_turn(queues, job->queue);
}

DiagJob *diag_queues_take(DiagQueues *queues)
{
	GList *turn = g_queue_pop_head_link(&queues->round);
	DiagQueue *queue;
	DiagJob *job;

	if (!turn)
		return NULL;
	queue = g_steal_pointer(&turn->data);
	job = g_steal_pointer(&g_queue_pop_head_link(&queue->waiting)->data);
	queue->in_flight++;
	update_turn(queues, queue);
	return job;
}

void diag_queues_release(DiagQueues *queues, DiagJob *job)
{
	job->queue->in_flight--;
	update_turn(queues, job->queue);
}

void diag_queues_remove(DiagQueues *queues, DiagJob *job)
{
	DiagQueue *queue = job->queue;

	if (job->link.data)
		g_queue_unlink(&queue->waiting, &job->link);
	update_turn(queues, queue);
	if (--queue->n_jobs == 0)
		g_hash_table_remove(queues->queues, queue->node);
	g_clear_pointer(&job->payload, g_bytes_unref);
	g_free(job);
}

DiagRoute diag_job_route(const DiagJob *job)
{
	DiagRoute route = { job->lid, job->n_hops };

	memcpy(route.hops, job->hops, job->n_hops);
	return route;
}
