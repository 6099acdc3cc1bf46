/* A path's cables: their rates and counters, and which of them stands out. */
#include <src/ibpath/ibpath.h>

typedef struct {
	const DiagPort *ends[2];
	DiagCounts counts[2];
	double gbps;
	gboolean counted;
	guint64 errors;
} Hop;

/* Gives a counter's rise or its total, and returns whether that is known. */
static gboolean value_of(const DiagCount *count, gboolean rise, guint64 *value)
{
	*value = rise ? count->delta : count->value;
	return rise ? count->has_delta : count->known;
}

/* Each reboot of a host takes its link down, so that total says nothing of the cable. */
static gboolean error_count(const DiagCounts *counts, guint index, gboolean rise, guint64 *value)
{
	const DiagCounter *counter = diag_counter_nth(index);

	return counter->kind == DIAG_COUNTS_ERRORS &&
	       (rise || counter->narrow != DIAG_FIELD_LINK_DOWNS) &&
	       value_of(&counts->of[index], rise, value);
}

static Hop hop_at(const DiagPort *port, const DiagReading *earlier)
{
	Hop hop = { { port, diag_port_peer(port) }, .gbps = diag_link_rate(port).gbps };
	guint n_counted = 0;

	for (guint end = 0; end < G_N_ELEMENTS(hop.ends); end++) {
		gboolean counted = FALSE;
		guint64 value;

		hop.counts[end] = diag_port_counts(hop.ends[end], earlier);
		for (guint i = 0; i < DIAG_N_COUNTERS; i++) {
			if (error_count(&hop.counts[end], i, earlier != NULL, &value)) {
				hop.errors += MIN(value, G_MAXUINT64 - hop.errors);
				counted = TRUE;
			}
		}
		n_counted += counted;
	}
	hop.counted = n_counted == G_N_ELEMENTS(hop.ends) || hop.errors;
	return hop;
}

/* Adds the errors that are not 0 to `text`. */
static void print_end(Output *out, const Hop *hop, guint end, gboolean rise, GString *text)
{
	g_autofree char *label = diag_port_label(hop->ends[end]);
	guint64 value;

	out_item(out);
	describe_port_id(out, hop->ends[end], DETAIL_NONE);
	out_text(out, NULL, end ? "To" : "From", label);
	out_object(out, "errors");
	for (guint i = 0; i < DIAG_N_COUNTERS; i++) {
		const char *name = diag_counter_name(diag_counter_nth(i));

		if (!error_count(&hop->counts[end], i, rise, &value) || !value)
			continue;
		out_number(out, name, NULL, value);
		diag_text_add(text, ", ", "%s %" G_GUINT64_FORMAT "%s at %s", name, value,
			      hop->counts[end].of[i].saturated ? "+" : "", label);
	}
	out_end(out);
	out_end(out);
}

static void print_count(Output *out, const char *key, const char *label, gboolean known,
			guint64 value)
{
	if (known)
		out_number(out, key, label, value);
	else
		out_null(out, key, label);
}

static void print_hop(Output *out, const Hop *hop, gboolean rise, gboolean narrowest,
		      gboolean sickest)
{
	guint index = diag_counter_index(diag_counter_find("PortXmitWait"));
	g_autoptr(GString) errors = g_string_new(NULL), note = g_string_new(NULL);
	guint64 wait;
	gboolean wait_known = value_of(&hop->counts[0].of[index], rise, &wait);

	out_item(out);
	out_list(out, "ends", OUT_INLINE);
	for (guint end = 0; end < G_N_ELEMENTS(hop->ends); end++)
		print_end(out, hop, end, rise, errors);
	out_end(out);
	describe_rate(out, diag_link_rate(hop->ends[0]), "Rate");
	print_count(out, "errors", "Errors", hop->counted, hop->errors);
	print_count(out, "xmit_wait", "XmitWait", wait_known, wait);
	out_flag(out, "narrowest", NULL, narrowest);
	out_flag(out, "sickest", NULL, sickest);
	if (narrowest)
		g_string_append(note, "narrowest");
	if (errors->len)
		diag_text_add(note, "; ", "%s%s", sickest ? "sickest: " : "", errors->str);
	out_text(out, NULL, "Note", note->len ? note->str : NULL);
	out_end(out);
}

static void add_mark(GString *marks, const Hop *hop, gboolean narrowest, gboolean sickest)
{
	g_autofree char *link = diag_link_label(hop->ends[!diag_port_is_first_end(hop->ends[0])]);
	g_autofree char *rate = diag_rate_text(diag_link_rate(hop->ends[0]));
	g_autofree char *errors = diag_text_count(hop->errors, "error");

	if (narrowest)
		g_string_append_printf(marks, "Narrowest: %s, at %s\n", link, rate);
	if (sickest)
		g_string_append_printf(marks, "Sickest: %s, with %s\n", link, errors);
}

char *hops_print(Output *out, const DiagPath *path, const DiagReading *earlier)
{
	g_autofree Hop *hops = g_new(Hop, path->hops->len);
	GString *marks = g_string_new(NULL);
	double least = G_MAXDOUBLE, most = 0;
	guint64 worst = 0;

	for (guint i = 0; i < path->hops->len; i++) {
		hops[i] = hop_at(path->hops->pdata[i], earlier);
		least = hops[i].gbps > 0 ? MIN(least, hops[i].gbps) : least;
		most = MAX(most, hops[i].gbps);
		worst = MAX(worst, hops[i].errors);
	}
	out_list(out, "hops", OUT_TABLE);
	for (guint i = 0; i < path->hops->len; i++) {
		gboolean narrowest = hops[i].gbps == least && least < most;
		gboolean sickest = worst && hops[i].errors == worst;

		print_hop(out, &hops[i], earlier != NULL, narrowest, sickest);
		add_mark(marks, &hops[i], narrowest, sickest);
	}
	out_end(out);
	return g_string_free(marks, FALSE);
}
