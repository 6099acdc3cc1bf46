/* The counters for people: links in order of errors, congestion and traffic, and a summary. */
#include <src/common/describe.h>
#include <src/ibcounters/report.h>

typedef struct {
	const char *title;
	DiagCounterKind first, last;
	guint shown; /* links, unless all are wanted */
} Ranking;

static const Ranking errors = { "Errors", DIAG_COUNTS_ERRORS, DIAG_COUNTS_SIDE_EFFECTS, 10 };
static const Ranking congestion = { "Congestion, which is not a fault", DIAG_COUNTS_CONGESTION,
				    DIAG_COUNTS_CONGESTION, 3 };
static const Ranking traffic = { "Traffic", DIAG_COUNTS_BYTES, DIAG_COUNTS_BYTES, 3 };

/* Links are ordered by their gravest counter, as an audit would judge it, and then by the sum. */
typedef struct {
	const DiagPort *ends[2];
	guint n_rows, gravity;
	double sum;
} Link;

static guint64 amount_of(const Counted *counted, const DiagCount *count)
{
	return counted->as_rise ? count->delta : count->value;
}

static gboolean has_row(const Counted *counted, const Ranking *ranking, const DiagCounts *counts,
			guint index)
{
	DiagCounterKind kind = diag_counter_nth(index)->kind;
	const DiagCount *count = &counts->of[index];

	if (!count->known || kind < ranking->first || kind > ranking->last)
		return FALSE;
	return amount_of(counted, count) || count->saturated || count->reset ||
	       kind == DIAG_COUNTS_BYTES;
}

static guint gravity_of(const DiagCounter *counter, guint64 amount)
{
	if (counter->critical && amount >= counter->critical)
		return 3;
	if (counter->warning && amount >= counter->warning)
		return 2;
	return counter->kind == DIAG_COUNTS_ERRORS;
}

static void weigh_end(Link *link, const DiagPort *end, const Counted *counted,
		      const Ranking *ranking)
{
	DiagCounts counts = diag_port_counts(end, counted->earlier);

	for (guint i = 0; i < DIAG_N_COUNTERS; i++) {
		guint64 amount = amount_of(counted, &counts.of[i]);

		if (!has_row(counted, ranking, &counts, i))
			continue;
		link->n_rows++;
		link->gravity = MAX(link->gravity, gravity_of(diag_counter_nth(i), amount));
		link->sum += (double)amount;
	}
}

static int worst_first(gconstpointer a, gconstpointer b)
{
	const Link *first = a, *second = b;

	if (first->gravity != second->gravity)
		return (int)second->gravity - (int)first->gravity;
	return (first->sum < second->sum) - (first->sum > second->sum);
}

/* Lists each link that has something to show, once. */
static GArray *rank(const Counted *counted, const Ranking *ranking)
{
	const GPtrArray *ports = counted->selection->ports;
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	GArray *links = g_array_new(FALSE, FALSE, sizeof(Link));

	for (guint i = 0; i < ports->len; i++) {
		Link link = { { ports->pdata[i], diag_port_peer(ports->pdata[i]) } };

		for (guint end = 0; end < 2 && link.ends[end]; end++)
			if (g_hash_table_add(seen, (gpointer)link.ends[end]))
				weigh_end(&link, link.ends[end], counted, ranking);
		if (link.n_rows)
			g_array_append_val(links, link);
	}
	g_array_sort(links, worst_first);
	return links;
}

static char *amount_text(const DiagCounter *counter, const char *before, guint64 amount,
			 const char *after)
{
	g_autofree char *number = counter->kind == DIAG_COUNTS_BYTES ? g_format_size(amount) :
								       diag_text_count(amount, "");
	GString *text = g_string_new(NULL);

	g_string_printf(text, "%s%s%s", before, number, after);
	/* GLib puts a no-break space before the unit, which grep would not find. */
	g_string_replace(text, "\u00a0", " ", 0);
	return g_string_free(text, FALSE);
}

static char *rise_text(const DiagCounter *counter, const DiagCount *count)
{
	if (count->reset)
		return amount_text(counter, "+", count->delta, " (since a reset)");
	return amount_text(counter, count->saturated ? ">=" : "+", count->delta, "");
}

static char *rate_text(const DiagCounter *counter, double rate)
{
	if (counter->kind != DIAG_COUNTS_BYTES && rate < 1000)
		return g_strdup_printf("%.3g", rate);
	return amount_text(counter, "", (guint64)MIN(rate, (double)G_MAXINT64), "");
}

static void print_row(Output *out, const DiagPort *port, const DiagCounts *counts, guint index)
{
	const DiagCounter *counter = diag_counter_nth(index);
	const DiagCount *count = &counts->of[index];
	gboolean timed = count->has_delta && counts->seconds > 0;
	double use = report_utilization(port, counts, index);

	out_item(out);
	out_take(out, NULL, "Port", diag_port_label(port));
	describe_peer(out, diag_port_peer(port), "Peer");
	out_text(out, NULL, "Counter", diag_counter_name(counter));
	out_take(out, NULL, "Total",
		 amount_text(counter, "", count->value, count->saturated ? " (saturated)" : ""));
	out_take(out, NULL, "Rise", count->has_delta ? rise_text(counter, count) : NULL);
	out_take(out, NULL, "Per second",
		 timed ? rate_text(counter, (double)count->delta / counts->seconds) : NULL);
	out_take(out, NULL, "Of capacity", use >= 0 ? g_strdup_printf("%.1f%%", 100 * use) : NULL);
	out_end(out);
}

static void print_link(Output *out, const Counted *counted, const Ranking *ranking,
		       const Link *link)
{
	for (guint end = 0; end < 2 && link->ends[end]; end++) {
		DiagCounts counts = diag_port_counts(link->ends[end], counted->earlier);

		for (guint i = 0; i < DIAG_N_COUNTERS; i++)
			if (has_row(counted, ranking, &counts, i))
				print_row(out, link->ends[end], &counts, i);
	}
}

/* Returns the number of links whose counters are not all 0. */
static guint print_ranking(Output *out, const Counted *counted, const Ranking *ranking)
{
	g_autoptr(GArray) links = rank(counted, ranking);
	guint shown = counted->all ? links->len : MIN(links->len, ranking->shown), n_counting = 0;
	g_autofree char *count = diag_text_count(links->len, "link");

	if (!links->len)
		return 0;
	if (shown < links->len)
		out_line(out, OUT_PLAIN, "%s: the first %u of %s; -v lists them all",
			 ranking->title, shown, count);
	else
		out_line(out, OUT_PLAIN, "%s:", ranking->title);
	out_list(out, NULL, OUT_TABLE);
	for (guint i = 0; i < links->len; i++) {
		n_counting += g_array_index(links, Link, i).sum > 0;
		if (i < shown)
			print_link(out, counted, ranking, &g_array_index(links, Link, i));
	}
	out_end(out);
	out_gap(out);
	return n_counting;
}

/* Numbers of ports. */
typedef struct {
	guint read, compared, saturated, reset;
	double seconds;
} Tally;

static void tally_port(Tally *tally, const DiagCounts *counts)
{
	gboolean saturated = FALSE, reset = FALSE;

	for (guint i = 0; i < DIAG_N_COUNTERS; i++) {
		saturated |= counts->of[i].saturated;
		reset |= counts->of[i].reset;
	}
	tally->read += counts->has_errors;
	tally->compared += counts->errors_compared;
	tally->saturated += saturated;
	tally->reset += reset;
	tally->seconds = MAX(tally->seconds, counts->seconds);
}

static void add_clause(GString *text, const char *words, guint count, const char *noun)
{
	g_autofree char *number = diag_text_count(count, noun);

	if (count)
		g_string_append_printf(text, "%s%s", words, number);
}

static void print_summary(Output *out, const Counted *counted, const Tally *tally, guint n_faulty)
{
	guint n_judged = counted->as_rise ? tally->compared : tally->read;
	g_autofree char *judged = diag_text_count(n_judged, "");
	g_autofree char *all = diag_text_count(counted->selection->ports->len, "port");
	g_autofree char *time = diag_text_duration(tally->seconds);
	g_autoptr(GString) text = g_string_new(NULL);

	g_string_printf(text, "%s %s of %s", counted->as_rise ? "Compared" : "Read", judged, all);
	if (time)
		g_string_append_printf(text, " over %s", time);
	add_clause(text, counted->as_rise ? ": new errors on " : ": errors on ", n_faulty, "link");
	if (n_faulty && !counted->as_rise)
		g_string_append(text, ", which may be old (--interval shows what is rising)");
	if (!n_faulty && n_judged) {
		g_string_append(text, counted->as_rise ? ": no new errors" : ": no errors");
		g_string_append(text, counted->complete ? "" : " on those");
	}
	add_clause(text, "; saturated counters on ", tally->saturated, "port");
	add_clause(text, "; counters were reset on ", tally->reset, "port");
	out_line(out, OUT_PLAIN, "%s", text->str);
}

void report_print_rankings(Output *out, const Counted *counted)
{
	const GPtrArray *ports = counted->selection->ports;
	guint n_faulty = print_ranking(out, counted, &errors);
	Tally tally = { 0 };

	print_ranking(out, counted, &congestion);
	/* A whole fabric's lifetime traffic would only push the errors off the screen. */
	if (counted->as_rise || counted->all || !counted->selection->whole)
		print_ranking(out, counted, &traffic);
	for (guint i = 0; i < ports->len; i++) {
		DiagCounts counts = diag_port_counts(ports->pdata[i], counted->earlier);

		tally_port(&tally, &counts);
	}
	print_summary(out, counted, &tally, n_faulty);
}
