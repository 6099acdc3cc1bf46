/* Every counter of every port, for programs; and what is missing. */
#include <src/common/describe.h>
#include <src/ibcounters/report.h>

char **report_missing(const Counted *counted)
{
	const DiagSelection *selection = counted->selection;
	g_autoptr(GStrvBuilder) missing = g_strv_builder_new();

	for (char **what = selection->missing; *what; what++)
		g_strv_builder_add(missing, *what);
	for (guint i = 0; counted->as_rise && i < selection->ports->len; i++) {
		const DiagPort *port = selection->ports->pdata[i];
		DiagCounts counts = diag_port_counts(port, counted->earlier);
		g_autofree char *label = NULL;
		g_autofree char *text = NULL;

		if (!counts.has_errors || counts.errors_compared)
			continue;
		label = diag_port_label(port);
		text = g_strconcat(
			label,
			": its rise is unknown, because there is no earlier reading of the same counters",
			NULL);
		g_strv_builder_add(missing, text);
	}
	return g_strv_builder_end(missing);
}

double report_utilization(const DiagPort *port, const DiagCounts *counts, guint index)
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
	double use = report_utilization(port, counts, index);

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
	if (use >= 0)
		out_real(out, "utilization", NULL, use);
	if (diag_counter_nth(index)->kind == DIAG_COUNTS_BYTES)
		out_text(out, "unit", NULL, "bytes");
	out_end(out);
}

static void describe_ports(Output *out, const Counted *counted)
{
	out_list(out, "ports", OUT_INLINE);
	for (guint i = 0; i < counted->selection->ports->len; i++) {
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
	for (guint i = 0; i < ports->len; i++) {
		g_autofree char *failure = diag_port_missing_text(ports->pdata[i]);

		if (!failure)
			continue;
		out_item(out);
		describe_port_id(out, ports->pdata[i], DETAIL_NONE);
		out_text(out, "reason", NULL, failure);
		out_end(out);
	}
	out_end(out);
}

void report_print(Output *out, const Counted *counted)
{
	if (!out_has_keys(out)) {
		report_print_rankings(out, counted);
		return;
	}
	describe_ports(out, counted);
	describe_unread(out, counted->selection->ports);
}
