/* ibpath A B: both directions of each rail, and what they come to. */
#include <src/ibpath/ibpath.h>

typedef struct {
	Tool *tool;
	const DiagReading *earlier;
	GPtrArray *marks; /* the lines on hops that stand out, each once */
	guint n_failed, n_unknown;
	gboolean lacks_pkeys;
} Report;

static gboolean add_path(Tool *tool, GPtrArray *paths, const End *from, const End *to,
			 GError **error)
{
	DiagPath *path = diag_source_trace_path(tool->source, from->port, to->port, to->lid, error);

	if (path)
		g_ptr_array_add(paths, path);
	return path != NULL;
}

/* The paths there and back, for each rail in turn. */
static GPtrArray *trace_rails(Tool *tool, const GArray *rails, GError **error)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func((GDestroyNotify)diag_path_free);

	for (guint i = 0; i < rails->len; i++) {
		const Rail *rail = &g_array_index(rails, Rail, i);

		if (!add_path(tool, paths, &rail->from, &rail->to, error) ||
		    !add_path(tool, paths, &rail->to, &rail->from, error))
			return NULL;
	}
	return g_steal_pointer(&paths);
}

static void print_end(Output *out, const char *key, const DiagPort *port)
{
	if (!port) {
		out_null(out, key, NULL);
		return;
	}
	out_object(out, key);
	describe_port_id(out, port, DETAIL_NONE);
	describe_field(out, "lid", NULL, port, DIAG_FIELD_LID);
	out_end(out);
}

static OutTone tone_of(DiagPathOutcome outcome)
{
	if (outcome == DIAG_PATH_ARRIVES)
		return OUT_GOOD;
	return outcome == DIAG_PATH_UNKNOWN ? OUT_DOUBTFUL : OUT_BAD;
}

static void print_heading(Output *out, const DiagPath *path)
{
	g_autofree char *from = diag_port_label(path->from), *to = diag_port_label(path->to);
	g_autofree char *cables = diag_text_count(path->hops->len, "cable");

	out_line(out, tone_of(path->outcome), "%s to %s, LID %u: %s %s %s%s", from, to, path->lid,
		 diag_path_outcome_name(path->outcome), path->cause ? "after" : "over", cables,
		 path->adaptive == DIAG_ADAPTIVE_ON ?
			 "; one possible path, since routing is adaptive" :
			 "");
}

static void print_pkeys(Output *out, const GArray *pkeys)
{
	if (!pkeys) {
		out_null(out, "pkeys", NULL);
		return;
	}
	out_list(out, "pkeys", OUT_INLINE);
	for (guint i = 0; i < pkeys->len; i++)
		out_take(out, NULL, NULL,
			 g_strdup_printf(DIAG_PKEY_FORMAT, g_array_index(pkeys, guint, i)));
	out_end(out);
}

static void keep_marks(GPtrArray *marks, const char *text)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

	for (char **line = lines; *line; line++)
		if (**line && !g_ptr_array_find_with_equal_func(marks, *line, g_str_equal, NULL))
			g_ptr_array_add(marks, g_strdup(*line));
}

static void print_path(Report *report, const DiagPath *path, const GArray *pkeys,
		       const char *barrier)
{
	Output *out = report->tool->out;
	g_autofree char *marks = NULL;

	out_item(out);
	print_heading(out, path);
	print_end(out, "from", path->from);
	print_end(out, "to", path->to);
	out_number(out, "lid", NULL, path->lid);
	out_text(out, "outcome", NULL, diag_path_outcome_name(path->outcome));
	out_text(out, "cause", NULL, path->cause ?: barrier);
	print_end(out, "stop", path->stop);
	marks = hops_print(out, path, report->earlier);
	keep_marks(report->marks, marks);
	if (path->cause)
		out_line(out, tone_of(path->outcome), "%s", path->cause);
	print_pkeys(out, pkeys);
	out_text(out, "adaptive", NULL, diag_adaptive_name(path->adaptive));
	out_end(out);
	out_gap(out);
	if (path->outcome == DIAG_PATH_UNKNOWN)
		tool_add_missing(report->tool, "%s", path->cause);
}

static void print_rail(Report *report, DiagPath *const *both)
{
	g_autoptr(GArray) pkeys = diag_pkeys_shared(both[0]->from, both[0]->to);
	g_autofree char *barrier =
		pkeys && !pkeys->len ? diag_pkeys_barrier_text(both[0]->from, both[0]->to) : NULL;
	g_autofree char *shared = pkeys ? diag_pkeys_text(pkeys) : NULL;
	gboolean failed = barrier != NULL, unknown = FALSE;

	for (guint i = 0; i < 2; i++) {
		print_path(report, both[i], pkeys, barrier);
		failed |= tone_of(both[i]->outcome) == OUT_BAD;
		unknown |= both[i]->outcome == DIAG_PATH_UNKNOWN;
	}
	out_line(report->tool->out, barrier ? OUT_BAD : OUT_PLAIN, "Shared partitions: %s%s",
		 barrier ? "none; " : "",
		 barrier	?:
			 shared ?:
				  "not known");
	out_gap(report->tool->out);
	report->lacks_pkeys |= !pkeys;
	report->n_failed += failed;
	report->n_unknown += unknown && !failed;
}

/* Returns the clause for the last line, or NULL if neither host lacks a rail. */
static char *print_lacking(Output *out, const GArray *rails)
{
	g_autoptr(GString) labels = g_string_new(NULL);
	const char *host = NULL;
	guint n_matched = rails->len;

	out_list(out, "lacking", OUT_INLINE);
	for (guint i = 0; i < rails->len; i++) {
		const Rail *rail = &g_array_index(rails, Rail, i);
		g_autofree char *label = NULL;

		if (!rail->unmatched)
			continue;
		host = rail->lacking_host;
		n_matched--;
		label = diag_port_label(rail->unmatched);
		diag_text_add(labels, ", ", "%s", label);
		out_item(out);
		out_text(out, "host", NULL, host);
		print_end(out, "unmatched", rail->unmatched);
		out_end(out);
	}
	out_end(out);
	return host ? g_strdup_printf("%s has only %u of %u rails: it has no link to match %s",
				      host, n_matched, rails->len, labels->str) :
		      NULL;
}

static void print_verdict(const Report *report, guint n_rails, const char *lacking)
{
	guint n_bad = report->n_failed ?: report->n_unknown;
	g_autoptr(GString) text =
		g_string_new(report->n_failed	 ? "Traffic cannot pass" :
			     report->n_unknown	 ? "It is not known whether traffic can pass" :
			     report->lacks_pkeys ? "The routes arrive in both directions" :
						   "Traffic can pass in both directions");

	if (n_rails > 1 && (n_bad || !lacking))
		g_string_append_printf(text, " on %u of %u %s", n_bad ?: n_rails, n_rails,
				       lacking ? "pairs of adapters" : "rails");
	if (lacking)
		g_string_append_printf(text, ", %s %s", n_bad ? "and" : "but", lacking);
	if (report->lacks_pkeys && !n_bad)
		g_string_append(text, "; the partitions are not known");
	out_line(report->tool->out,
		 report->n_failed ? OUT_BAD :
		 n_bad || lacking ? OUT_DOUBTFUL :
				    OUT_GOOD,
		 "%s.", text->str);
}

static void sum_up(const Report *report, const GArray *rails, const GPtrArray *paths)
{
	g_autofree char *lacking = print_lacking(report->tool->out, rails);
	DiagAdaptive adaptive = DIAG_ADAPTIVE_OFF;
	Output *out = report->tool->out;

	for (guint i = 0; i < paths->len; i++)
		adaptive = MAX(adaptive, ((DiagPath *)paths->pdata[i])->adaptive);
	out_line(out, OUT_PLAIN, "Adaptive routing: %s", diag_adaptive_name(adaptive));
	for (guint i = 0; i < report->marks->len; i++)
		out_line(out, OUT_DOUBTFUL, "%s", (char *)report->marks->pdata[i]);
	print_verdict(report, rails->len, lacking);
}

/* Returns what was read last. With an interval, `earlier` gets the first reading. */
static DiagSelection *read_along(Tool *tool, const GPtrArray *paths, double interval,
				 DiagReading **earlier, GError **error)
{
	g_autoptr(DiagSelection) first = diag_source_read_along(
		tool->source, paths, DIAG_GROUP_COUNTERS | DIAG_GROUP_PARTITIONS, error);

	if (!first || interval <= 0)
		return g_steal_pointer(&first);
	*earlier = diag_reading_new(first->fabric);
	return tool_pause(tool, interval, error) ?
		       diag_source_read_along(tool->source, paths, DIAG_GROUP_COUNTERS, error) :
		       NULL;
}

Status trace_run(Tool *tool, double interval, GError **error)
{
	g_autoptr(GPtrArray) marks = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GArray) rails = rails_find(tool, error);
	g_autoptr(GPtrArray) paths = rails ? trace_rails(tool, rails, error) : NULL;
	g_autoptr(DiagReading) earlier = NULL;
	g_autoptr(DiagSelection) selection =
		paths ? read_along(tool, paths, interval, &earlier, error) : NULL;
	Report report = { tool, earlier, marks };

	if (!selection)
		return STATUS_UNKNOWN;
	out_list(tool->out, "paths", OUT_INLINE);
	for (guint i = 0; i < paths->len; i += 2)
		print_rail(&report, (DiagPath **)paths->pdata + i);
	out_end(tool->out);
	sum_up(&report, rails, paths);
	tool_report_missing(tool, selection->missing);
	return report.n_failed ? STATUS_CRITICAL : STATUS_OK;
}
