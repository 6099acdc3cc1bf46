/* JSON lists every port. Text is three rankings of links: errors, congestion and traffic. */
#include <src/common/describe.h>
#include <src/ibcounters/report.h>

typedef struct {
	const DiagPort *port;
	double score;
} Ranked;

typedef struct {
	const char *title;
	DiagCounterKind first, last;
	guint shown; /* links, unless all are wanted */
} Ranking;

static const Ranking rankings[] = {
	{ "Errors", DIAG_COUNTS_ERRORS, DIAG_COUNTS_SIDE_EFFECTS, 10 },
	{ "Congestion, which is no fault", DIAG_COUNTS_CONGESTION, DIAG_COUNTS_CONGESTION, 3 },
	{ "Traffic", DIAG_COUNTS_BYTES, DIAG_COUNTS_BYTES, 3 },
};

/* The share of what the link can carry in one direction; negative if unknown. */
static double use_of(const DiagPort *port, const DiagCounts *counts, guint index)
{
	double capacity = diag_rate_data_gbps(diag_link_rate(port)) * 1e9 / 8;

	if (diag_counter_nth(index)->kind != DIAG_COUNTS_BYTES || !counts->of[index].has_delta ||
	    counts->seconds <= 0 || capacity <= 0)
		return -1;
	return (double)counts->of[index].delta / counts->seconds / capacity;
}

static void describe_count(Output *out, const DiagPort *port, const DiagCounts *counts, guint index)
{
	const DiagCount *count = &counts->of[index];

	out_object(out, diag_counter_name(diag_counter_nth(index)));
	out_number(out, "value", NULL, count->value);
	if (count->has_delta)
		out_number(out, "delta", NULL, count->delta);
	else
		out_null(out, "delta", NULL);
	out_flag(out, "saturated", NULL, count->saturated);
	if (count->has_delta)
		out_flag(out, "reset", NULL, count->reset);
	if (count->has_delta && counts->seconds > 0)
		out_real(out, "per_second", NULL, (double)count->delta / counts->seconds);
	if (use_of(port, counts, index) >= 0)
		out_real(out, "utilization", NULL, use_of(port, counts, index));
	if (diag_counter_nth(index)->kind == DIAG_COUNTS_BYTES)
		out_text(out, "unit", NULL, "bytes");
	out_end(out);
}

static void describe_ports(Output *out, const Counted *counted)
{
	out_list(out, "ports", OUT_INLINE);
	for (guint i = 0; out_has_keys(out) && i < counted->selection->ports->len; i++) {
		const DiagPort *port = counted->selection->ports->pdata[i];
		DiagCounts counts = diag_port_counts(port, counted->earlier);

		if (!counts.any_known)
			continue;
		out_item(out);
		describe_port_id(out, port, DETAIL_NONE);
		describe_peer(out, diag_port_peer(port), NULL);
		describe_rate(out, diag_link_rate(port), NULL);
		if (counts.seconds > 0)
			out_real(out, "seconds", NULL, counts.seconds);
		out_object(out, "counters");
		for (guint index = 0; index < DIAG_N_COUNTERS; index++)
			if (counts.of[index].known)
				describe_count(out, port, &counts, index);
		out_end(out);
		out_end(out);
	}
	out_end(out);
}

static void describe_unread(Output *out, const GPtrArray *ports)
{
	out_list(out, "unread", OUT_INLINE);
	for (guint i = 0; out_has_keys(out) && i < ports->len; i++) {
		g_autofree char *failure = diag_port_failure(ports->pdata[i]);

		if (!failure)
			continue;
		out_item(out);
		describe_port_id(out, ports->pdata[i], DETAIL_NONE);
		out_text(out, "reason", NULL, failure);
		out_end(out);
	}
	out_end(out);
}

/* What a counter adds to its link's place in a ranking; 0 leaves it out. A real error outweighs any
 * side effect. */
static double weight_of(const Counted *counted, const Ranking *ranking, const DiagCount *count,
			const DiagCounter *counter)
{
	double amount = counted->earlier ? (double)count->delta : (double)count->value;

	if (!count->known || counter->kind < ranking->first || counter->kind > ranking->last)
		return 0;
	if (amount == 0 && (count->saturated || count->reset || counter->kind == DIAG_COUNTS_BYTES))
		amount = 0.5;
	return counter->kind == DIAG_COUNTS_ERRORS ? amount * 1e20 / counter->warning : amount;
}

static int highest_first(gconstpointer a, gconstpointer b)
{
	double first = ((const Ranked *)a)->score, second = ((const Ranked *)b)->score;

	return (first < second) - (first > second);
}

/* Each link once, as the end that comes first in the selection. */
static GArray *rank(const Counted *counted, const Ranking *ranking)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
	GArray *links = g_array_new(FALSE, FALSE, sizeof(Ranked));

	for (guint i = 0; i < counted->selection->ports->len; i++) {
		const DiagPort *port = counted->selection->ports->pdata[i],
			       *ends[] = { port, diag_port_peer(port) };
		Ranked link = { port };

		for (guint end = 0;
		     end < 2 && ends[end] && g_hash_table_add(seen, (gpointer)ends[end]); end++) {
			DiagCounts counts = diag_port_counts(ends[end], counted->earlier);

			for (guint index = 0; index < DIAG_N_COUNTERS; index++)
				link.score += weight_of(counted, ranking, &counts.of[index],
							diag_counter_nth(index));
		}
		if (link.score > 0)
			g_array_append_val(links, link);
	}
	g_array_sort(links, highest_first);
	return links;
}

static char *amount_text(const DiagCounter *counter, guint64 amount, const char *before,
			 const char *after)
{
	g_autofree char *number = counter->kind == DIAG_COUNTS_BYTES ? g_format_size(amount) :
								       diag_text_count(amount, "");
	GString *text = g_string_new(NULL);

	g_string_printf(text, "%s%s%s", before, number, after);
	g_string_replace(text, "\u00a0", " ", 0);
	return g_string_free(text, FALSE);
}

static void print_row(Output *out, const DiagPort *port, const DiagCounts *counts, guint index)
{
	const DiagCounter *counter = diag_counter_nth(index);
	const DiagCount *count = &counts->of[index];
	double use = use_of(port, counts, index);

	out_item(out);
	out_take(out, NULL, "Port", diag_port_label(port));
	describe_peer(out, diag_port_peer(port), "Peer");
	out_text(out, NULL, "Counter", diag_counter_name(counter));
	out_take(out, NULL, "Total",
		 amount_text(counter, count->value, "", count->saturated ? " (saturated)" : ""));
	out_take(out, NULL, "Rise",
		 count->has_delta ? amount_text(counter, count->delta, "+",
						count->reset ? " (since a reset)" : "") :
				    NULL);
	if (count->has_delta && counts->seconds > 0 && counter->kind == DIAG_COUNTS_BYTES)
		out_take(out, NULL, "Per second",
			 amount_text(counter, (double)count->delta / counts->seconds, "", ""));
	else if (count->has_delta && counts->seconds > 0)
		out_take(out, NULL, "Per second",
			 g_strdup_printf("%.4g", (double)count->delta / counts->seconds));
	out_take(out, NULL, "Of capacity", use >= 0 ? g_strdup_printf("%.1f%%", 100 * use) : NULL);
	out_end(out);
}

static guint print_ranking(Output *out, const Counted *counted, const Ranking *ranking)
{
	g_autoptr(GArray) links = rank(counted, ranking);
	guint shown = counted->all ? links->len : MIN(links->len, ranking->shown);
	g_autofree char *count = diag_text_count(links->len, "link");

	if (!links->len)
		return 0;
	if (shown < links->len)
		out_line(out, OUT_PLAIN, "%s: the first %u of %s; -v lists them all",
			 ranking->title, shown, count);
	else
		out_line(out, OUT_PLAIN, "%s:", ranking->title);
	out_list(out, NULL, OUT_TABLE);
	for (guint i = 0; i < shown; i++) {
		const DiagPort *port = g_array_index(links, Ranked, i).port,
			       *ends[] = { port, diag_port_peer(port) };

		for (guint end = 0; end < 2 && ends[end]; end++) {
			DiagCounts counts = diag_port_counts(ends[end], counted->earlier);

			for (guint index = 0; index < DIAG_N_COUNTERS; index++)
				if (weight_of(counted, ranking, &counts.of[index],
					      diag_counter_nth(index)) > 0)
					print_row(out, ends[end], &counts, index);
		}
	}
	out_end(out);
	out_gap(out);
	return links->len;
}

static void print_summary(Output *out, const Counted *counted, guint n_faulty)
{
	const GPtrArray *ports = counted->selection->ports;
	g_autofree char *links = diag_text_count(n_faulty, "link");
	g_autofree char *read = NULL;
	g_autofree char *all = diag_text_count(ports->len, "port");
	g_autofree char *time = NULL;
	double seconds = 0;
	guint n_read = 0;

	for (guint i = 0; i < ports->len; i++) {
		DiagCounts counts = diag_port_counts(ports->pdata[i], counted->earlier);

		n_read += counts.any_known;
		seconds = MAX(seconds, counts.seconds);
	}
	read = diag_text_count(n_read, "");
	time = diag_text_duration(seconds);
	if (counted->earlier)
		out_line(
			out, OUT_PLAIN,
			"Read %s of %s; %s had new errors%s%s, or a counter that is saturated or was reset",
			read, all, links, time ? " in " : "", time ?: "");
	else
		out_line(out, OUT_PLAIN, "Read %s of %s; errors on %s%s", read, all, links,
			 n_faulty ? ", which may be old: --interval shows what is rising" : "");
}

void report_print(Output *out, const Counted *counted)
{
	guint n_faulty = 0;

	describe_ports(out, counted);
	describe_unread(out, counted->selection->ports);
	if (out_has_keys(out))
		return;
	for (guint i = 0; i < G_N_ELEMENTS(rankings); i++)
		n_faulty += print_ranking(out, counted, &rankings[i]) * (i == 0);
	print_summary(out, counted, n_faulty);
}
