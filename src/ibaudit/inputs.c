#include <src/ibaudit/inputs.h>

void inputs_clear(Inputs *inputs)
{
	g_clear_pointer(&inputs->rates, g_array_unref);
	g_strfreev(inputs->only);
	g_strfreev(inputs->skip);
	g_strfreev(inputs->devices);
	diag_ignore_list_free(inputs->ignore);
	diag_journal_free(inputs->journal);
	diag_source_free(inputs->baseline);
	g_free(inputs->thresholds);
	diag_plan_free(inputs->plan);
	diag_hosts_free(inputs->hosts);
	diag_reading_free(inputs->earlier);
}

/* An option may be given several times, and each time with a list. NULL if it never was. */
static char **words_of(const GPtrArray *lists)
{
	g_autoptr(GStrvBuilder) all = g_strv_builder_new();

	for (guint i = 0; lists && i < lists->len; i++) {
		g_auto(GStrv) words = g_strsplit(lists->pdata[i], ",", -1);

		if (!words[0])
			g_strv_builder_add(all, "");
		for (char **word = words; *word; word++)
			g_strv_builder_add(all, g_strstrip(*word));
	}
	return lists ? g_strv_builder_end(all) : NULL;
}

static gboolean check_patterns(char **patterns, GError **error)
{
	for (; patterns && *patterns; patterns++)
		if (!diag_rule_pattern_check(*patterns, error))
			return FALSE;
	return TRUE;
}

static gboolean parse_words(Inputs *inputs, const Request *request, GError **error)
{
	g_auto(GStrv) rates = words_of(request->expect);
	DiagAuditOptions *options = &inputs->options;

	inputs->rates = g_array_new(FALSE, FALSE, sizeof(DiagRate));
	for (char **word = rates; word && *word; word++) {
		DiagRate rate;

		if (!diag_rate_parse(*word, &rate, error))
			return FALSE;
		g_array_append_val(inputs->rates, rate);
	}
	options->expect = (const DiagRate *)inputs->rates->data;
	options->n_expect = inputs->rates->len;
	options->only = (const char *const *)(inputs->only = words_of(request->only));
	options->skip = (const char *const *)(inputs->skip = words_of(request->skip));
	options->devices = (const char *const *)(inputs->devices = words_of(request->devices));
	options->n_ports = request->n_ports;
	options->local = request->local || request->n_ports || request->devices;
	if (options->local && request->plan)
		return usage_error(
			error,
			"--plan needs the whole fabric, so it cannot be used with --local, --ports or --device");
	return check_patterns(inputs->only, error) && check_patterns(inputs->skip, error);
}

static gboolean read_files(Inputs *inputs, Tool *tool, const Request *request, GError **error)
{
	DiagAuditOptions *options = &inputs->options;

	if (request->thresholds && !(options->thresholds = inputs->thresholds =
					     diag_thresholds_read(request->thresholds, error)))
		return FALSE;
	if (request->ignore &&
	    !(options->ignore = inputs->ignore = diag_ignore_list_read(request->ignore, error)))
		return FALSE;
	if (request->baseline &&
	    !(inputs->baseline = tool_open_file(tool, request->baseline, error)))
		return FALSE;
	if (inputs->baseline) {
		options->baseline = diag_source_fabric(inputs->baseline, NULL);
		options->earlier = inputs->earlier = diag_reading_new(options->baseline);
	}
	options->journal = inputs->journal = tool_read_journal(tool, request->journal);
	return TRUE;
}

/* Whether a host can talk to others shows only in their partitions, so all of those are read. */
static DiagSelection *select_for_rules(const Inputs *inputs, Tool *tool, guint *groups,
				       GError **error)
{
	g_autoptr(DiagSelection) all = NULL;

	if (!inputs->hosts || *groups & DIAG_GROUP_PARTITIONS)
		all = diag_source_select_linked(tool->source, TRUE, error);
	if (!inputs->hosts)
		return g_steal_pointer(&all);
	if (all && !diag_source_read(tool->source, all, DIAG_GROUP_PARTITIONS, error))
		return NULL;
	*groups &= ~DIAG_GROUP_PARTITIONS;
	return diag_source_select_links_of(tool->source, inputs->hosts, TRUE);
}

static DiagSelection *select_counted(const Inputs *inputs, Tool *tool, GError **error)
{
	if (inputs->options.local)
		return diag_source_select_adapters(tool->source, NULL, 0, error);
	return inputs->hosts ? diag_source_select_links_of(tool->source, inputs->hosts, FALSE) :
			       diag_source_select_counted(tool->source, error);
}

/*
 * The rise is since the baseline if that has counters, and otherwise over the interval. A baseline
 * or a file of thresholds may have any counter; by default only the errors are judged.
 */
static gboolean read_counters(Inputs *inputs, Tool *tool, double interval, GError **error)
{
	DiagAuditOptions *options = &inputs->options;
	guint group = !options->local && (inputs->earlier || inputs->thresholds) ?
			      DIAG_GROUP_COUNTERS :
			      DIAG_GROUP_ERRORS;
	g_autoptr(DiagSelection) selection = NULL;

	if (interval == 0 && !inputs->earlier && !options->local)
		return TRUE;
	/* A host with no InfiniBand port is a finding of the node check, and no error. */
	selection = select_counted(inputs, tool, options->local ? NULL : error);
	if (!selection || !diag_source_read(tool->source, selection, group, error))
		return !*error;
	if (inputs->earlier || interval == 0 || !diag_audit_runs(options, "counter.errors"))
		return TRUE;
	options->earlier = inputs->earlier = diag_reading_new(inputs->fabric);
	return !inputs->earlier || (tool_pause(tool, interval, error) &&
				    diag_source_read(tool->source, selection, group, error));
}

static gboolean read_for_rules(Inputs *inputs, Tool *tool, double interval, GError **error)
{
	guint wanted = diag_audit_groups(&inputs->options), groups = wanted & ~DIAG_GROUP_COUNTERS;
	g_autoptr(DiagSelection) selection = NULL;

	if (groups) {
		selection = select_for_rules(inputs, tool, &groups, error);
		if (!selection || !diag_source_read(tool->source, selection, groups, error))
			return FALSE;
	}
	return !(wanted & DIAG_GROUP_COUNTERS) || !inputs->options.live ||
	       read_counters(inputs, tool, interval, error);
}

gboolean inputs_check(Inputs *inputs, Tool *tool, const Request *request, GError **error)
{
	if (!parse_words(inputs, request, error))
		return FALSE;
	inputs->options.hosts = (const char *const *)tool->host_names;
	if (inputs->options.local && tool->host_names && !tool->from)
		return usage_error(
			error,
			"--local, --ports and --device check only this host, so --hosts needs a file with them");
	return read_files(inputs, tool, request, error);
}

/* --hosts needs no sweep, except for a baseline, a plan, routes or partitions. */
static const DiagFabric *find_fabric(Inputs *inputs, Tool *tool, const Request *request,
				     GError **error)
{
	const DiagAuditOptions *options = &inputs->options;

	if (options->local)
		return diag_source_adapters(tool->source, error);
	if (!options->hosts)
		return diag_source_fabric(tool->source, error);
	if ((request->baseline || request->plan ||
	     diag_audit_groups(options) & (DIAG_GROUP_ROUTES | DIAG_GROUP_PARTITIONS)) &&
	    !diag_source_fabric(tool->source, error))
		return NULL;
	inputs->hosts = diag_source_find_hosts(tool->source, tool->host_names, error);
	return inputs->hosts ? inputs->hosts->fabric : NULL;
}

/* The groups to skip when reading a file: with --rule, all that its rules do not need. */
static guint unneeded_groups(const DiagAuditOptions *options)
{
	gboolean needs_bulk = !options->only || diag_audit_groups(options) & DIAG_GROUPS_BULKY;

	return (diag_audit_runs(options, "route") ? 0 : DIAG_GROUP_ROUTES) |
	       (needs_bulk ? 0 : DIAG_GROUPS_BULKY);
}

gboolean inputs_gather(Inputs *inputs, Tool *tool, const Request *request, GError **error)
{
	DiagAuditOptions *options = &inputs->options;

	/* Even the report of a failure says whether the audit was deep. */
	options->deep = request->deep;
	if (!inputs_check(inputs, tool, request, error))
		return FALSE;
	tool->settings.skip_groups = unneeded_groups(options);
	if (!tool_source(tool, error))
		return FALSE;
	options->live = diag_source_is_live(tool->source);
	inputs->fabric = find_fabric(inputs, tool, request, error);
	if (!inputs->fabric)
		return FALSE;
	if (request->plan && !(options->plan = inputs->plan = diag_plan_read(
				       request->plan, inputs->fabric, &tool->settings, error)))
		return FALSE;
	if (options->baseline && diag_fabric_time(inputs->fabric) &&
	    diag_fabric_time(options->baseline) > diag_fabric_time(inputs->fabric))
		tool_note("the baseline is the newer of the two; are they the wrong way round?");
	/* What an interrupted sweep has found is still reported, as incomplete. */
	if (*tool->settings.stop && !diag_fabric_is_complete(inputs->fabric))
		return TRUE;
	return read_for_rules(inputs, tool, request->interval, error);
}
