/* From the operands to pairs of ports. A host's name means all its adapters. */
#include <src/ibpath/ibpath.h>

static gboolean is_cabled_adapter(const DiagPort *port)
{
	return diag_node_type(diag_port_node(port)) != DIAG_NODE_SWITCH && diag_port_is_up(port);
}

/* A name is taken as the other tools take it. Of several ports, those that are down are spare. */
static gboolean add_named(const Tool *tool, const char *operand, GArray *ends, GError **error)
{
	g_autofree char *name = g_strdup(operand);
	g_autoptr(DiagSelection) selection = NULL;
	Tool asking = *tool;
	gboolean of_host;

	asking.operands = (char *[]){ name, NULL };
	asking.n_operands = 1;
	asking.ends_only = TRUE;
	selection = tool_select(&asking, error);
	of_host = selection && diag_fabric_host_meant(selection->fabric, operand);
	for (guint i = 0; selection && i < selection->ports->len; i++)
		if (is_cabled_adapter(selection->ports->pdata[i]))
			g_array_append_vals(
				ends, &(End){ selection->ports->pdata[i], .of_host = of_host }, 1);
	if (selection && !ends->len)
		g_array_append_vals(ends, &(End){ diag_port_end_port(selection->ports->pdata[0]) },
				    1);
	return selection != NULL;
}

static GArray *find_ends(const Tool *tool, const char *operand, DiagTargetKind kind, GError **error)
{
	g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(End));
	DiagTarget target;
	End end;

	if (!diag_target_parse(operand, kind, &target, error))
		return NULL;
	if (target.kind == DIAG_TARGET_NAME)
		return add_named(tool, operand, ends, error) ? g_steal_pointer(&ends) : NULL;
	end = (End){ diag_source_find(tool->source, &target, error),
		     target.kind == DIAG_TARGET_LID ? target.route.lid : 0 };
	return end.port ? g_array_append_val(g_steal_pointer(&ends), end) : NULL;
}

static GArray *find_here(Tool *tool, GError **error)
{
	GArray *ends = find_ends(tool, "0", DIAG_TARGET_ROUTE, error);

	if (ends || diag_source_is_live(tool->source))
		return ends;
	g_clear_error(error);
	usage_error(
		error,
		"the source does not say which host it was collected on, so name both ends of the path");
	return NULL;
}

/* What follows the host's name: "mlx5_2". */
static const char *device_of(const End *end)
{
	const char *description = diag_node_text(diag_port_node(end->port), DIAG_TEXT_DESCRIPTION);

	return description ? description + strcspn(description, " \t") : "";
}

static gboolean is_same_rail(const End *a, const End *b)
{
	return !strcmp(device_of(a), device_of(b)) &&
	       diag_port_number(a->port) == diag_port_number(b->port);
}

/* Returns the first end that is not used, or that is also on the same rail as `like`. */
static End *take_end(GArray *ends, guint8 *used, const End *like)
{
	for (guint i = 0; i < ends->len; i++) {
		if (!used[i] && (!like || is_same_rail(like, &g_array_index(ends, End, i)))) {
			used[i] = TRUE;
			return &g_array_index(ends, End, i);
		}
	}
	return NULL;
}

static void add_rail(GArray *rails, Rail rail)
{
	if (rail.from.port != rail.to.port)
		g_array_append_val(rails, rail);
}

/* `extra` is the end that is left over. Whoever names one adapter does not miss the others. */
static Rail extra_rail(const End *from, const End *to, const End *extra)
{
	const DiagPort *other = extra == from ? to->port : from->port;

	return from->of_host && to->of_host ?
		       (Rail){ *from, *to, extra->port, diag_node_host(diag_port_node(other)) } :
		       (Rail){ *from, *to };
}

/* Pairs adapters by device name, then in order. One left over gets the other host's first. */
static GArray *pair_up(GArray *from, GArray *to)
{
	g_autofree End **partners = g_new(End *, from->len);
	g_autofree guint8 *used = g_new0(guint8, to->len);
	GArray *rails = g_array_new(FALSE, FALSE, sizeof(Rail));
	const End first_from = g_array_index(from, End, 0), first_to = g_array_index(to, End, 0);
	const End *rest;

	for (guint i = 0; i < from->len; i++)
		partners[i] = take_end(to, used, &g_array_index(from, End, i));
	for (guint i = 0; i < from->len; i++) {
		const End *end = &g_array_index(from, End, i);
		const End *partner = partners[i] ?: take_end(to, used, NULL);

		add_rail(rails,
			 partner ? (Rail){ *end, *partner } : extra_rail(end, &first_to, end));
	}
	while ((rest = take_end(to, used, NULL)))
		add_rail(rails, extra_rail(&first_from, rest, rest));
	return rails;
}

GArray *rails_find(Tool *tool, GError **error)
{
	g_autoptr(GArray) from = NULL, to = NULL, rails = NULL;

	from = tool->n_operands == 2 ? find_ends(tool, tool->operands[0], tool->kind, error) :
				       find_here(tool, error);
	to = from ? find_ends(tool, tool->operands[tool->n_operands - 1], tool->kind, error) : NULL;
	if (!to)
		return NULL;
	rails = pair_up(from, to);
	if (rails->len)
		return g_steal_pointer(&rails);
	usage_error(error, "both ends of the path are the same");
	return NULL;
}
