/* The questions about all pairs of hosts: --all, --hosts and --through. */
#include <src/ibpath/ibpath.h>

enum {
	/* How much is listed without -v. */
	MAX_TRUNKS_SHOWN = 10,
	MAX_FAULTS_SHOWN = 10
};

/* Sweeps, reads every switch's table, and narrows `scope` to --hosts. */
static DiagSelection *read_tables(Tool *tool, DiagRouteScope *scope, GError **error)
{
	g_autoptr(DiagSelection) selection = diag_source_select_ends(tool->source, error);

	if (!selection || (tool->host_names && !(scope->hosts = tool_hosts(tool, error))) ||
	    !diag_source_read(tool->source, selection, DIAG_GROUP_ROUTES, error))
		return NULL;
	return g_steal_pointer(&selection);
}

static void print_histogram(Output *out, const GArray *by_cables)
{
	out_object(out, "by_hops");
	for (guint cables = 0; cables < by_cables->len; cables++) {
		guint64 count = g_array_index(by_cables, guint64, cables);
		g_autofree char *key = g_strdup_printf("%u", cables);
		g_autofree char *length = diag_text_count(cables, "cable");
		g_autofree char *pairs = diag_text_count(count, "pair");

		if (!count)
			continue;
		out_number(out, key, NULL, count);
		out_line(out, OUT_PLAIN, "  %s: %s", length, pairs);
	}
	out_end(out);
}

static void print_trunks(const Tool *tool, const DiagRoutes *routes)
{
	const DiagTrunkLoad *loads = (const DiagTrunkLoad *)routes->trunks->data;
	guint n_trunks = routes->trunks->len, n_used = 0;
	Output *out = tool->out;

	while (n_used < n_trunks && loads[n_used].paths)
		n_used++;
	out_number(out, "trunk_ports", NULL, n_trunks);
	out_number(out, "idle_trunk_ports", NULL, n_trunks - n_used);
	if (n_used) {
		out_gap(out);
		out_line(out, OUT_PLAIN, "Busiest trunks%s; %u of %u trunk ports carry no path:",
			 routes->adaptive == DIAG_ADAPTIVE_ON ? ", by the static routes" : "",
			 n_trunks - n_used, n_trunks);
	}
	out_list(out, "busiest", OUT_TABLE);
	for (guint i = 0; i < n_used && (tool->verbose || i < MAX_TRUNKS_SHOWN); i++) {
		out_item(out);
		describe_port_id(out, loads[i].port, DETAIL_ROW);
		describe_peer(out, diag_port_peer(loads[i].port), "Peer");
		out_number(out, "paths", "Paths", loads[i].paths);
		out_end(out);
	}
	out_end(out);
}

/* Returns the number of faults. Routes that are only unknown are listed as missing instead. */
static guint print_faults(Tool *tool, const GPtrArray *faults)
{
	Output *out = tool->out;
	guint count = 0;

	out_list(out, "faults", OUT_INLINE);
	for (guint i = 0; i < faults->len; i++) {
		const DiagRouteFault *fault = faults->pdata[i];
		g_autofree char *text = diag_route_fault_text(fault);

		if (fault->outcome == DIAG_PATH_UNKNOWN) {
			tool_add_missing(tool, "%s", text);
			continue;
		}
		if (!count++)
			out_gap(out);
		if (tool->verbose || count <= MAX_FAULTS_SHOWN)
			out_line(out, OUT_BAD, "%s", text);
		out_item(out);
		describe_port_id(out, fault->example->stop, DETAIL_NONE);
		out_text(out, "outcome", NULL, diag_path_outcome_name(fault->outcome));
		out_number(out, "pairs", NULL, fault->pairs);
		out_text(out, "cause", NULL, text);
		out_end(out);
	}
	out_end(out);
	if (!tool->verbose && count > MAX_FAULTS_SHOWN)
		out_line(out, OUT_BAD, "and %u more; -v lists them", count - MAX_FAULTS_SHOWN);
	return count;
}

static void print_verdict(Output *out, const DiagRoutes *routes)
{
	g_autofree char *hosts = diag_text_count(routes->n_hosts, "host port");
	g_autofree char *pairs = diag_text_count(routes->pairs, "pair");
	g_autofree char *failed = diag_text_count(routes->failed, "");
	g_autofree char *unknown = diag_text_count(routes->unknown, "");
	g_autoptr(GString) verdict = g_string_new(NULL);

	if (routes->failed)
		diag_text_add(verdict, ", ", "%s failed", failed);
	if (routes->unknown)
		diag_text_add(verdict, ", ", "%s not known", unknown);
	out_line(out,
		 routes->failed			   ? OUT_BAD :
		 routes->unknown || !routes->pairs ? OUT_DOUBTFUL :
						     OUT_GOOD,
		 "%s, %s: %s", hosts, pairs,
		 verdict->len  ? verdict->str :
		 routes->pairs ? "all arrive" :
				 "there is no route to check");
	out_number(out, "pairs", NULL, routes->pairs);
	out_number(out, "failed", NULL, routes->failed);
	out_number(out, "unknown", NULL, routes->unknown);
}

static void print_adaptive(Output *out, DiagAdaptive adaptive)
{
	out_text(out, "adaptive", NULL, diag_adaptive_name(adaptive));
	out_line(out, OUT_PLAIN, "Adaptive routing: %s%s", diag_adaptive_name(adaptive),
		 adaptive == DIAG_ADAPTIVE_ON ? ", so traffic may take other paths than these" :
						"");
}

Status survey_all(Tool *tool, GError **error)
{
	DiagRouteScope scope = { 0 };
	g_autoptr(DiagSelection) selection = read_tables(tool, &scope, error);
	g_autoptr(DiagRoutes) routes =
		selection ? diag_routes_check(selection->fabric, &scope) : NULL;
	g_autofree char *inactive = routes ? describe_ports_briefly(routes->inactive) : NULL;
	guint n_faults;

	if (!routes)
		return STATUS_UNKNOWN;
	print_verdict(tool->out, routes);
	print_histogram(tool->out, routes->by_cables);
	print_adaptive(tool->out, routes->adaptive);
	describe_port_list(tool->out, "inactive", routes->inactive);
	if (routes->inactive->len)
		out_line(tool->out, OUT_BAD,
			 "Cut off, because they are not Active or have no LID: %s", inactive);
	n_faults = print_faults(tool, routes->faults);
	print_trunks(tool, routes);
	if (routes->n_unaddressed)
		tool_add_missing(tool, "host ports whose LID is not known were left out (%u)",
				 routes->n_unaddressed);
	tool_report_missing(tool, selection->missing);
	return routes->failed || n_faults || routes->inactive->len ? STATUS_CRITICAL : STATUS_OK;
}

/* "leaf-03/14", or as the other tools take it, with the number as an operand. */
static const DiagPort *find_port(const Tool *tool, const char *label, GError **error)
{
	g_autofree char *name = g_strdup(label);
	g_autoptr(DiagSelection) selection = NULL;
	Tool asking = *tool;

	asking.operands = (char *[]){ name, tool->operands[0], NULL };
	asking.n_operands++;
	asking.host_names = NULL;
	selection = tool_select(&asking, error);
	if (selection &&
	    (selection->ports->len != 1 || !diag_port_number(selection->ports->pdata[0])))
		usage_error(
			error,
			"--through needs a single port, other than port 0 of a switch, such as leaf-03/14");
	else if (selection)
		return diag_source_in_sweep(tool->source, selection->ports->pdata[0], error);
	return NULL;
}

Status survey_through(Tool *tool, const char *label, GError **error)
{
	const DiagPort *port = tool_fabric(tool, error) ? find_port(tool, label, error) : NULL;
	DiagRouteScope scope = { 0 };
	g_autoptr(DiagSelection) selection = port ? read_tables(tool, &scope, error) : NULL;
	g_autoptr(DiagLinkUsers) users = selection ? diag_link_users(port, &scope) : NULL;
	g_autofree char *link = NULL, *pairs = NULL, *unknown = NULL;
	g_autofree char *sources = NULL, *destinations = NULL;

	if (!users)
		return STATUS_UNKNOWN;
	link = diag_link_label(port);
	pairs = diag_text_count(users->pairs, "pair");
	unknown = diag_text_count(users->unknown, "pair");
	sources = describe_ports_briefly(users->sources);
	destinations = describe_ports_briefly(users->destinations);
	out_line(tool->out, OUT_PLAIN, "%s carries the routes of %s, in its two directions", link,
		 pairs);
	out_line(tool->out, OUT_PLAIN, "Sources: %s", sources);
	out_line(tool->out, OUT_PLAIN, "Destinations: %s", destinations);
	out_number(tool->out, "pairs", NULL, users->pairs);
	describe_port_list(tool->out, "sources", users->sources);
	describe_port_list(tool->out, "destinations", users->destinations);
	print_adaptive(tool->out, users->adaptive);
	if (users->unknown)
		tool_add_missing(
			tool,
			"the routes of another %s could not be followed to their end, and may use this link too",
			unknown);
	tool_report_missing(tool, selection->missing);
	return STATUS_OK;
}
