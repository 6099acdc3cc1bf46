/* The list of links, which fits in 100 columns. */
#include <math.h>

#include <src/ibcables/survey.h>

enum {
	WIDTH = 100,
	/* The five columns of numbers at their widest, and the gaps between all eight. */
	NUMBERS_WIDTH = 6 + 6 + 5 + 5 + 4 + 7 * 2,
	MAX_DOWNS = 99999,
};

typedef struct {
	guint port, peer, part;
} Widths;

/* Frees the text, and returns it fit for a terminal, without its middle if it is too long. */
static char *fitted(char *text, guint width)
{
	g_autofree char *taken = text;
	g_autofree char *printable = diag_text_printable(taken);
	glong length = g_utf8_strlen(printable, -1), head = width / 3;
	g_autofree char *start = NULL;

	if (length <= (glong)width)
		return g_steal_pointer(&printable);
	start = g_utf8_substring(printable, 0, head);
	return g_strconcat(start, "..",
			   g_utf8_offset_to_pointer(printable, length - (width - head - 2)), NULL);
}

/* Where nodes share a long name, the GUID alone says more than its pieces, and is a target too. */
static char *port_text(const DiagPort *port, guint width)
{
	const DiagNode *node = diag_port_node(port);
	g_autofree char *label = diag_port_label(port);
	g_autofree char *guid = g_strdup_printf(DIAG_GUID_FORMAT, diag_node_guid(node));

	if (strlen(label) > width && strstr(label, guid))
		return fitted(g_strdup_printf("%s/%u", guid, diag_port_number(port)), width);
	return fitted(g_steal_pointer(&label), width);
}

static guint width_of(char *text)
{
	g_autofree char *printable = fitted(text, G_MAXINT);

	return g_utf8_strlen(printable, -1);
}

/* The names share what the rest leaves. One that needs less than half gives way to the other. */
static Widths measure(const Survey *survey)
{
	Widths need = { 0, 0, strlen("PART") };
	guint room;

	for (guint i = 0; i < survey->links->len; i++) {
		const DiagCableEnd *end = g_array_index(survey->links, Link, i).ends[0];
		const DiagPort *peer = diag_port_peer(end->port);
		Widths row = { width_of(diag_port_label(end->port)),
			       peer ? width_of(diag_port_label(peer)) : 0,
			       width_of(g_strdup(end->module.part)) };

		need = (Widths){ MAX(need.port, row.port), MAX(need.peer, row.peer),
				 MAX(need.part, row.part) };
	}
	need.part = MIN(need.part, DIAG_MODULE_TEXT_SIZE - 1);
	room = WIDTH - NUMBERS_WIDTH - need.part;
	need.port = MIN(need.port, room - MIN(need.peer, room / 2));
	return (Widths){ need.port, room - need.port, need.part };
}

static char *number_text(double number, int decimals)
{
	return isnan(number) ? NULL : g_strdup_printf("%.*f", decimals, number);
}

static char *worse_ber(const DiagCableEnd *a, const DiagCableEnd *b, DiagBerKind kind)
{
	gboolean second = isnan(a->signal.ber[kind]) || b->signal.ber[kind] > a->signal.ber[kind];

	return ber_or_bound(second ? &b->signal : &a->signal, kind);
}

/* Each number is that of whichever end is worse in it. */
static void print_row(Output *out, const Link *link, Widths widths)
{
	const DiagCableEnd *a = link->ends[0], *b = link->ends[link->n_ends - 1];
	const DiagPort *peer = diag_port_peer(a->port);
	const char *part = *a->module.part ? a->module.part : b->module.part;
	double downs = fmax(a->signal.link_downs, b->signal.link_downs);
	double light = fmin(lowest_value(a, DIAG_GAUGE_RX_DBM), lowest_value(b, DIAG_GAUGE_RX_DBM));
	double heat =
		fmax(lowest_value(a, DIAG_GAUGE_CELSIUS), lowest_value(b, DIAG_GAUGE_CELSIUS));

	out_item(out);
	out_take(out, NULL, "Port", port_text(a->port, widths.port));
	out_take(out, NULL, "Peer", peer ? port_text(peer, widths.peer) : NULL);
	out_take(out, NULL, "Symbol", worse_ber(a, b, DIAG_BER_SYMBOL));
	out_take(out, NULL, "Raw", worse_ber(a, b, DIAG_BER_RAW));
	out_take(out, NULL, "Downs", downs > MAX_DOWNS ? g_strdup("many") : number_text(downs, 0));
	out_take(out, NULL, "Light", number_text(light, 1));
	out_take(out, NULL, "Temp", number_text(heat, 0));
	out_take(out, NULL, "Part", *part ? fitted(g_strdup(part), widths.part) : NULL);
	out_end(out);
}

void print_wrapped(Output *out, OutTone tone, const char *text)
{
	g_auto(GStrv) words = g_strsplit(text, " ", -1);
	g_autoptr(GString) line = g_string_new(NULL);

	for (char **word = words; *word; word++) {
		if (line->len && line->len + 1 + strlen(*word) > WIDTH) {
			out_line(out, tone, "%s", line->str);
			g_string_truncate(line, 0);
		}
		diag_text_add(line, " ", "%s", *word);
	}
	out_line(out, tone, "%s", line->str);
}

static void print_verdicts(Output *out, const Survey *survey)
{
	for (guint i = 0; i < survey->links->len; i++) {
		const Link *link = &g_array_index(survey->links, Link, i);
		Health health = health_of(link->ends[0]);
		g_autofree char *verdict = health < HEALTH_UNKNOWN ? link_verdict(link) : NULL;

		if (!verdict)
			return;
		out_gap(out);
		print_wrapped(out, health == HEALTH_SICK ? OUT_BAD : OUT_DOUBTFUL, verdict);
	}
}

/* What the numbers cover: an average over months can hide a fault that began today. */
static char *period_text(const Survey *survey)
{
	double longest = 0;
	gboolean any = FALSE, is_rise = FALSE;
	g_autofree char *time = NULL;

	for (guint i = 0; i < survey->ports->len; i++) {
		const DiagSignal *signal = &survey->ends[i].signal;

		any |= !isnan(signal->ber[DIAG_BER_RAW]);
		is_rise |= signal->is_rise;
		longest = fmax(longest, signal->cleared ? 0 : signal->seconds);
	}
	time = diag_text_duration(longest);
	if (!any)
		return g_strdup(
			"No bit error rates are known, so only light and temperature were judged.");
	if (is_rise)
		return g_strdup_printf("The BERs and link downs cover %s.",
				       time ?: "the time since they were cleared");
	return g_strdup(
		"The BERs are averages since the last clear; --interval shows the present.");
}

static void print_summary(Output *out, const Survey *survey)
{
	g_autofree char *total = diag_text_count(survey->ports->len, "link end");
	g_autofree char *period = period_text(survey);
	g_autoptr(GString) tally = g_string_new(NULL);
	guint counts[N_HEALTHS] = { 0 };

	for (guint i = 0; i < survey->ports->len; i++)
		counts[health_of(&survey->ends[i])]++;
	for (Health health = 0; health < N_HEALTHS; health++) {
		g_autofree char *count = diag_text_count(counts[health], "");

		if (counts[health])
			diag_text_add(tally, ", ", "%s %s", count, health_name(health));
	}
	out_gap(out);
	out_line(out, OUT_PLAIN, "%s%s%s.", total, tally->len ? ": " : "", tally->str);
	out_line(out, OUT_PLAIN, "%s", period);
}

void print_list(Output *out, const Survey *survey)
{
	Widths widths = measure(survey);

	out_list(out, NULL, OUT_TABLE);
	for (guint i = 0; i < survey->links->len; i++)
		print_row(out, &g_array_index(survey->links, Link, i), widths);
	out_end(out);
	print_verdicts(out, survey);
	print_summary(out, survey);
}
