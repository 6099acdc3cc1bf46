/* One link, with its ends side by side. */
#include <math.h>

#include <src/ibcables/survey.h>

enum {
	LABEL_WIDTH = 20,
	CELL_WIDTH = 38,
	/* A bar of the histogram has a mark for each power of ten. */
	BAR_WIDTH = 16,
};

/* A row's text for one end, or NULL. `which` tells apart the rows that share the function. */
typedef char *(*CellFunc)(const DiagCableEnd *end, guint which);

typedef struct {
	Output *out;
	const Link *link;
	gboolean wants_gap;
} Page;

/* A row of which neither end knows anything is left out. */
static void print_row(Page *page, const char *label, CellFunc cell, guint which)
{
	const Link *link = page->link;
	g_autofree char *left = cell(link->ends[0], which);
	g_autofree char *right = link->n_ends > 1 ? cell(link->ends[1], which) : NULL;
	g_autofree char *shown = diag_text_printable(left ?: "-");
	int padding = CELL_WIDTH - (int)g_utf8_strlen(shown, -1);

	if (!left && !right)
		return;
	if (page->wants_gap)
		out_gap(page->out);
	page->wants_gap = FALSE;
	if (link->n_ends == 1) {
		out_line(page->out, OUT_PLAIN, "%-*s%s", LABEL_WIDTH, label, left);
	} else if (padding >= 0) {
		out_line(page->out, OUT_PLAIN, "%-*s%s%*s  %s", LABEL_WIDTH, label, left ?: "-",
			 padding, "", right ?: "-");
	} else {
		out_line(page->out, OUT_PLAIN, "%-*s%s", LABEL_WIDTH, label, left);
		out_line(page->out, OUT_PLAIN, "%*s  %s", LABEL_WIDTH + CELL_WIDTH, "",
			 right ?: "-");
	}
}

static char *name_cell(const DiagCableEnd *end, G_GNUC_UNUSED guint which)
{
	return diag_port_label(end->port);
}

static char *state_cell(const DiagCableEnd *end, G_GNUC_UNUSED guint which)
{
	g_autofree char *state = diag_port_state_text(end->port);
	g_autofree char *rate = diag_rate_name(diag_port_rate(end->port));

	if (!diag_port_is_up(end->port) && !diag_port_is_down(end->port))
		return NULL;
	return g_strjoin(", ", state, diag_port_rate(end->port).speed ? rate : NULL, NULL);
}

static char *firmware_cell(const DiagCableEnd *end, G_GNUC_UNUSED guint which)
{
	return g_strdup(diag_node_text(diag_port_node(end->port), DIAG_TEXT_FIRMWARE));
}

static char *kind_cell(const DiagCableEnd *end, G_GNUC_UNUSED guint which)
{
	const char *kind = diag_module_kind_name(end->module.kind);

	if (kind && end->module.length_m > 0)
		return g_strdup_printf("%s, %g m", kind, end->module.length_m);
	return g_strdup(kind);
}

static char *identity_cell(const DiagCableEnd *end, guint which)
{
	const char *texts[] = { end->module.vendor, end->module.part, end->module.serial };

	return *texts[which] ? g_strdup(texts[which]) : NULL;
}

/* `which` is the gauge times DIAG_MAX_LANES, plus the lane. */
static char *gauge_cell(const DiagCableEnd *end, guint which)
{
	static const struct {
		const char *unit;
		int decimals;
	} forms[] = { { "C", 0 }, { "V", 2 }, { "dBm", 1 }, { "dBm", 1 }, { "mA", 1 } };
	static const char *const sides[] = { "  TOO LOW", "", "  TOO HIGH" };
	guint kind = which / DIAG_MAX_LANES, lane = which % DIAG_MAX_LANES;
	const DiagGauge *gauge = &end->module.gauges[kind];
	int decimals = forms[kind].decimals;
	GString *text;

	if (lane >= gauge->count)
		return NULL;
	if (kind == DIAG_GAUGE_RX_DBM && end->module.rx_is_false)
		return g_strdup("no valid reading");
	text = g_string_new(NULL);
	g_string_printf(text, "%.*f %s", decimals, gauge->values[lane], forms[kind].unit);
	if (!isnan(gauge->low))
		g_string_append_printf(text, "%*s(%.*f to %.*f)%s", MAX(10 - (int)text->len, 1), "",
				       decimals, gauge->low, decimals, gauge->high,
				       sides[1 + diag_gauge_side(gauge, lane)]);
	return g_string_free(text, FALSE);
}

static char *period_cell(const DiagCableEnd *end, G_GNUC_UNUSED guint which)
{
	const DiagSignal *signal = &end->signal;
	g_autofree char *time = signal->seconds > 0 ? diag_text_duration(signal->seconds) : NULL;

	if (!time || (signal->is_rise && !signal->cleared))
		return g_steal_pointer(&time);
	return g_strconcat(time, ", since the last clear", NULL);
}

static char *ber_cell(const DiagCableEnd *end, guint kind)
{
	g_autofree char *ber = ber_or_bound(&end->signal, kind);
	g_autofree char *errors = NULL;
	double count = end->signal.errors[kind];

	if (!ber || kind == DIAG_BER_RAW || !(count < 0x1p64))
		return g_steal_pointer(&ber);
	errors = diag_text_count((guint64)count, "error");
	return g_strdup_printf("%-9s (%s)", ber, errors);
}

static char *downs_cell(const DiagCableEnd *end, G_GNUC_UNUSED guint which)
{
	return isnan(end->signal.link_downs) ? NULL :
					       g_strdup_printf("%.0f", end->signal.link_downs);
}

static char *last_down_cell(const DiagCableEnd *end, G_GNUC_UNUSED guint which)
{
	return diag_port_last_down(end->port);
}

static char *advice_cell(const DiagCableEnd *end, G_GNUC_UNUSED guint which)
{
	return diag_port_firmware_advice(end->port);
}

static char *bin_cell(const DiagCableEnd *end, guint bin)
{
	guint64 count = end->signal.bins[bin];
	g_autofree char *digits = g_strdup_printf("%" G_GUINT64_FORMAT, count);
	g_autofree char *bar = g_strnfill(count ? MIN(strlen(digits), BAR_WIDTH) : 0, '#');
	g_autofree char *number = diag_text_count(count, "");

	return bin < end->signal.n_bins ? g_strdup_printf("%-*s %s", BAR_WIDTH, bar, number) : NULL;
}

static void print_lanes(Page *page, const char *name, DiagGaugeKind kind)
{
	for (guint lane = 0; lane < DIAG_MAX_LANES; lane++) {
		g_autofree char *label = g_strdup_printf("%s, lane %u", name, lane + 1);

		print_row(page, label, gauge_cell, kind * DIAG_MAX_LANES + lane);
	}
}

static void print_module(Page *page)
{
	print_row(page, "Module", kind_cell, 0);
	print_row(page, "Vendor", identity_cell, 0);
	print_row(page, "Part number", identity_cell, 1);
	print_row(page, "Serial number", identity_cell, 2);
	print_row(page, "Temperature", gauge_cell, DIAG_GAUGE_CELSIUS * DIAG_MAX_LANES);
	print_row(page, "Supply", gauge_cell, DIAG_GAUGE_VOLTS * DIAG_MAX_LANES);
	print_lanes(page, "Sends", DIAG_GAUGE_TX_DBM);
	print_lanes(page, "Receives", DIAG_GAUGE_RX_DBM);
}

static void print_signal(Page *page)
{
	print_row(page, "Counted over", period_cell, 0);
	print_row(page, "Symbol BER", ber_cell, DIAG_BER_SYMBOL);
	print_row(page, "Effective BER", ber_cell, DIAG_BER_EFFECTIVE);
	print_row(page, "Raw BER", ber_cell, DIAG_BER_RAW);
	print_row(page, "Link downs", downs_cell, 0);
	print_row(page, "Last down", last_down_cell, 0);
	print_row(page, "Firmware's advice", advice_cell, 0);
}

static void print_histogram(Page *page)
{
	for (guint bin = 0; bin < DIAG_MAX_FEC_BINS; bin++) {
		g_autofree char *label = g_strdup_printf("FEC bin %u", bin);

		print_row(page, label, bin_cell, bin);
	}
}

void print_link(Output *out, const Link *link)
{
	static void (*const parts[])(Page * page) = { print_module, print_signal, print_histogram };
	static const OutTone tones[N_HEALTHS] = { OUT_BAD, OUT_DOUBTFUL,
						  OUT_DOUBTFUL, [HEALTH_GOOD] = OUT_GOOD };
	g_autofree char *verdict = link_verdict(link);
	Page page = { out, link };

	print_row(&page, "Port", name_cell, 0);
	print_row(&page, "State", state_cell, 0);
	print_row(&page, "Firmware", firmware_cell, 0);
	for (guint i = 0; i < G_N_ELEMENTS(parts); i++) {
		page.wants_gap = TRUE;
		parts[i](&page);
	}
	out_gap(out);
	print_wrapped(out, tones[health_of(link->ends[0])], verdict);
}
