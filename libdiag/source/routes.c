/* Reads what it takes to judge all routes: the tables, a second look at faults, and the lanes. */
#include <libdiag/collect/tables.h>
#include <libdiag/routing/routes.h>
#include <libdiag/source/private.h>

enum {
	MAX_LOOKS_AGAIN = 3,
	/* What the subnet administrator is asked for at most: in tables, and a pair at a time. */
	MAX_PAIRS_BY_TABLE = 1 << 22,
	MAX_PAIRS_SINGLY = 1 << 16,
	BATCH = 256
};

static GPtrArray *switches_of(const DiagSource *source, const DiagSelection *selection)
{
	GPtrArray *ends = g_ptr_array_new();

	if (selection->fabric == source->whole) {
		DIAG_FOR_EACH_NODE(node, source->whole)
			if (node->type == DIAG_NODE_SWITCH)
				g_ptr_array_add(ends, node->ports[0]);
		return ends;
	}
	for (guint i = 0; i < selection->ports->len; i++)
		if (diag_port_node(selection->ports->pdata[i])->type == DIAG_NODE_SWITCH)
			g_ptr_array_add(ends, diag_port_end_port(selection->ports->pdata[i]));
	return ends;
}

/* Sets the blocks that hold a LID whose route fails, and returns whether there is one. */
static gboolean mark_faulty_blocks(const DiagRoutes *routes, guint8 *faulty)
{
	gboolean any = FALSE;

	for (guint i = 0; i < routes->faults->len; i++) {
		const DiagRouteFault *fault = routes->faults->pdata[i];

		for (guint n = 0; fault->outcome != DIAG_PATH_UNKNOWN && n < fault->lids->len; n++)
			any = faulty[g_array_index(fault->lids, guint, n) / DIAG_LIDS_IN_BLOCK] =
				TRUE;
	}
	return any;
}

/* The new route may avoid the switch at fault, so the block is read from all of them. */
static gboolean read_again(DiagEngine *engine, const GPtrArray *switches, const guint8 *faulty,
			   const GPtrArray *cycle, GError **error)
{
	for (guint i = 0; i < switches->len; i++)
		diag_attr_ask(engine, switches->pdata[i], DIAG_ATTR_SWITCH_INFO);
	if (!diag_engine_run(engine, error))
		return FALSE;
	for (guint i = 0; i < switches->len; i++) {
		DiagPort *end = switches->pdata[i];
		guint top = MIN(diag_port_get(end, DIAG_FIELD_LINEAR_FDB_TOP), DIAG_MAX_LID);

		for (guint block = 0; block <= top / DIAG_LIDS_IN_BLOCK; block++)
			if (faulty[block])
				diag_table_ask(engine, end, DIAG_TABLE_FORWARDING, block);
	}
	return diag_engine_run(engine, error) &&
	       (!cycle || diag_read_tables(engine, cycle, DIAG_GROUP_ROUTES, TRUE, error));
}

/* The subnet manager may be in the middle of rerouting. Looks until two checks agree. */
static DiagRoutes *check_until_steady(DiagSource *source, const GPtrArray *switches, GError **error)
{
	g_autoptr(DiagRoutes) routes = diag_routes_check(source->whole, NULL);

	for (guint look = 0; look < MAX_LOOKS_AGAIN; look++) {
		guint8 faulty[DIAG_MAX_LID / DIAG_LIDS_IN_BLOCK + 1] = { 0 };
		guint64 failed = routes->failed;

		if (!mark_faulty_blocks(routes, faulty) && !routes->cycle)
			break;
		if (!diag_source_pause(source, DIAG_REROUTE_SECONDS, error) ||
		    !read_again(source->engine, switches, faulty, routes->cycle, error))
			return NULL;
		diag_routes_free(routes);
		routes = diag_routes_check(source->whole, NULL);
		if (routes->failed == failed)
			break;
	}
	return g_steal_pointer(&routes);
}

/* Reads the blocks in batches, and gives up after a batch of which none was answered. */
static gboolean read_blocks(DiagSource *source, DiagTableKind kind, const GArray *list,
			    GError **error)
{
	const DiagBlock *blocks = (const DiagBlock *)list->data;
	gboolean answers = TRUE;

	for (guint first = 0; answers && first < list->len; first += BATCH) {
		guint end = MIN(first + BATCH, list->len);

		for (guint i = first; i < end; i++) {
			if (kind == DIAG_TABLE_LEVELS)
				diag_levels_ask(source->engine, diag_live_sm_lid(source),
						blocks[i].port, blocks[i].block);
			else
				diag_table_ask(source->engine, blocks[i].port, kind,
					       blocks[i].block);
		}
		if (!diag_engine_run(source->engine, error))
			return FALSE;
		answers = FALSE;
		for (guint i = first; i < end; i++) {
			const DiagTable *table = diag_port_table(blocks[i].port, kind);

			answers |= kind == DIAG_TABLE_LEVELS && !blocks[i].block ?
					   table != NULL :
					   diag_table_state(table, blocks[i].block) ==
						   DIAG_RECORD_READ;
		}
	}
	return TRUE;
}

static gboolean read_lacking(DiagSource *source, DiagTableKind kind, GError **error)
{
	g_autoptr(GArray) blocks = diag_lanes_lacking(source->whole, kind);

	return (kind == DIAG_TABLE_LEVELS && blocks->len > MAX_PAIRS_SINGLY) ||
	       read_blocks(source, kind, blocks, error);
}

static gboolean read_witness_levels(DiagSource *source, const GPtrArray *cycle, GError **error)
{
	g_autoptr(GPtrArray) paths = diag_cycle_witnesses(cycle);
	g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(DiagBlock));

	for (guint i = 0; i < paths->len; i++) {
		const DiagPath *path = paths->pdata[i];

		g_array_append_vals(pairs, &(DiagBlock){ path->from, path->lid }, 1);
	}
	return read_blocks(source, DIAG_TABLE_LEVELS, pairs, error);
}

/* An answer for all of a port's paths may be refused or cut, so the rest is asked singly. */
static gboolean read_all_levels(DiagSource *source, GError **error)
{
	g_autoptr(GArray) senders = g_array_new(FALSE, FALSE, sizeof(DiagBlock));

	DIAG_FOR_EACH_NODE(node, source->whole)
		DIAG_FOR_EACH_PORT(port, node)
			if (diag_port_is_host(port) && !diag_port_is_inactive(port))
				g_array_append_vals(senders, &(DiagBlock){ port, 0 }, 1);
	return read_blocks(source, DIAG_TABLE_LEVELS, senders, error) &&
	       read_lacking(source, DIAG_TABLE_LEVELS, error);
}

/* One pair for each link can prove a loop. It takes all pairs to rule one out. */
static gboolean read_lanes(DiagSource *source, const DiagRoutes *routes, GError **error)
{
	g_autoptr(GPtrArray) proven = NULL;

	if (!read_witness_levels(source, routes->cycle, error) ||
	    !read_lacking(source, DIAG_TABLE_LANES, error))
		return FALSE;
	proven = diag_lanes_check(source->whole, NULL).cycle;
	if (proven || routes->pairs > MAX_PAIRS_BY_TABLE ||
	    !diag_fabric_has_table(source->whole, DIAG_TABLE_LEVELS))
		return TRUE;
	return read_all_levels(source, error) && read_lacking(source, DIAG_TABLE_LANES, error);
}

guint diag_live_sm_lid(const DiagSource *source)
{
	const DiagPort *local = source->local.ports[DIAG_GSI];
	guint lid = source->settings.sm_lid ?: diag_port_get(local, DIAG_FIELD_SM_LID);

	return diag_port_get(local, DIAG_FIELD_STATE) == DIAG_STATE_ACTIVE &&
			       diag_lid_is_assigned(lid) ?
		       lid :
		       0;
}

/* The largest fabrics take millions of requests, so progress is told after each batch. */
static gboolean read_forwarding(DiagSource *source, const GPtrArray *switches, GError **error)
{
	const DiagSettings *settings = &source->settings;
	g_autoptr(GPtrArray) part = g_ptr_array_new();
	gboolean ok = TRUE;

	for (guint done = 0; ok && done < switches->len;) {
		g_ptr_array_set_size(part, 0);
		while (done < switches->len && part->len < BATCH)
			g_ptr_array_add(part, switches->pdata[done++]);
		ok = diag_read_tables(source->engine, part, DIAG_GROUP_ROUTES, TRUE, error);
		if (settings->read_progress)
			settings->read_progress(ok ? done : switches->len, switches->len,
						settings->user_data);
	}
	return ok;
}

gboolean diag_live_read_routes(DiagSource *source, const DiagSelection *selection, GError **error)
{
	g_autoptr(GPtrArray) switches = switches_of(source, selection);
	g_autoptr(DiagRoutes) routes = NULL;

	if (!diag_read_groups(source->engine, switches, DIAG_GROUP_ROUTES, FALSE, error) ||
	    !read_forwarding(source, switches, error))
		return FALSE;
	if (selection->fabric != source->whole)
		return TRUE;
	routes = check_until_steady(source, switches, error);
	return routes &&
	       (!routes->cycle || !diag_live_sm_lid(source) || read_lanes(source, routes, error));
}
