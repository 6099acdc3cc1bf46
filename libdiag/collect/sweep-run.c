/* The rounds of a sweep, and the second pass that a doubtful one gets. */
#include <libdiag/collect/sweep.h>

enum {
	MAX_RETRY_ROUNDS = 2,
	MAX_SETTLE_ROUNDS = 1024
};

static void note_distant_ports(DiagFabric *fabric)
{
	DIAG_FOR_EACH_NODE(node, fabric) {
		DIAG_FOR_EACH_PORT(port, node)
			if (port->far_silent && diag_port_route(port)->n_hops == DIAG_MAX_HOPS)
				diag_fabric_add_gap(
					fabric,
					"%s/%u leads beyond the %d hops of a directed route",
					diag_node_label(node), port->number, DIAG_MAX_HOPS);
	}
}

static void run(DiagSweep *sweep)
{
	g_autoptr(GError) error = NULL;
	guint n_retries = 0, n_settles = 0;

	while (diag_engine_run(sweep->engine, &error) && !sweep->found) {
		if (n_settles++ < MAX_SETTLE_ROUNDS && diag_sweep_settle(sweep))
			continue;
		sweep->brief = TRUE;
		if (n_retries++ >= MAX_RETRY_ROUNDS || !diag_sweep_retry(sweep))
			break;
		sweep->brief = FALSE;
	}
	if (!error && !sweep->found) {
		sweep->brief = TRUE;
		diag_sweep_check_switches(sweep);
		diag_engine_run(sweep->engine, &error);
	}
	sweep->stopped = error || sweep->found;
	if (error)
		diag_fabric_add_gap(sweep->fabric, "the sweep did not finish: %s", error->message);
	else if (sweep->found)
		diag_fabric_add_gap(sweep->fabric, "the sweep stopped at its target");
	else if (g_hash_table_size(sweep->claims))
		diag_fabric_add_gap(sweep->fabric, "the two ends of some links do not agree");
}

static void free_claim(gpointer data)
{
	DiagClaim *claim = data;

	diag_record_free(claim->info);
	g_free(claim);
}

static DiagFabric *make_pass(DiagSweep *sweep, GError **error)
{
	g_autoptr(GHashTable) claims = g_hash_table_new_full(NULL, NULL, NULL, free_claim);
	g_autoptr(GHashTable) blame = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL);
	g_autoptr(DiagFabric) fabric = diag_fabric_new();

	fabric->swept = TRUE;
	fabric->time = g_get_real_time();
	sweep->fabric = fabric;
	sweep->claims = claims;
	sweep->blame = blame;
	sweep->checked = checked;
	if (!diag_sweep_start(sweep, error))
		return NULL;
	run(sweep);
	note_distant_ports(fabric);
	return g_steal_pointer(&fabric);
}

/* A cable that moves can make one node look like two. */
static gboolean is_doubtful(const DiagSweep *sweep)
{
	return !sweep->stopped && (sweep->changed || g_hash_table_size(sweep->fabric->by_guid) <
							     sweep->fabric->nodes->len);
}

/* Takes the first pass's result, and returns the better one. */
static DiagFabric *repeat(const DiagSweep *first)
{
	DiagSweep sweep = { first->engine, first->settings, first->until, first->fabric };
	DiagFabric *fabric = make_pass(&sweep, NULL);

	if (fabric && (!sweep.stopped || sweep.found)) {
		diag_fabric_free(first->fabric);
		return fabric;
	}
	diag_fabric_free(fabric);
	diag_fabric_add_gap(first->fabric, "the sweep did not finish checking what it had found");
	return first->fabric;
}

DiagFabric *diag_sweep(DiagEngine *engine, const DiagSettings *settings, const DiagTarget *until,
		       GError **error)
{
	DiagSweep sweep = { engine, settings, until };
	DiagFabric *fabric = make_pass(&sweep, error);

	if (fabric && is_doubtful(&sweep))
		fabric = repeat(&sweep);
	if (fabric && settings->progress)
		settings->progress(fabric->nodes->len, TRUE, settings->user_data);
	return fabric;
}
