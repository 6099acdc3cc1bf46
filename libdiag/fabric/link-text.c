/* A link and its verdict in words. */
#include <libdiag/fabric/counts.h>
#include <libdiag/fabric/private.h>

char *diag_link_label(const DiagPort *port)
{
	g_autofree char *near = diag_port_label(port);
	g_autofree char *far = port->peer ? diag_port_label(port->peer) : NULL;

	return g_strjoin(" - ", near, far, NULL);
}

/* An end may also leave out the best common rate, and enable a higher one that is of no use. */
static void add_cap(GString *text, const DiagPort *end, DiagRate supported)
{
	DiagRate best = diag_modes_best(diag_port_enabled(end));
	gboolean lower = diag_rate_is_below(best, supported);
	g_autofree char *label = diag_port_label(end);
	g_autofree char *rate = diag_rate_name(lower ? best : supported);

	diag_text_add(text, " and ", "%s %s %s", label,
		      lower ? "enables at most" : "does not enable", rate);
}

char *diag_verdict_capped_text(const DiagVerdict *verdict)
{
	g_autofree char *supported = diag_rate_name(verdict->supported);
	GString *text = g_string_new(NULL);

	for (guint i = 0; i < 2 && verdict->capped_by[i]; i++)
		add_cap(text, verdict->capped_by[i], verdict->supported);
	g_string_append_printf(text, ", though both ends support %s", supported);
	return g_string_free(text, FALSE);
}

char *diag_verdict_limited_text(const DiagVerdict *verdict)
{
	const DiagPort *weak = verdict->limited_by;
	g_autofree char *label = diag_port_label(weak);
	g_autofree char *most = diag_rate_name(diag_modes_best(diag_port_supported(weak)));
	g_autofree char *other = diag_rate_name(diag_modes_best(diag_port_supported(weak->peer)));

	return g_strdup_printf("%s supports at most %s, and the other end %s", label, most, other);
}

/* What can be said without the masks of both ends. */
static char *partial_verdict_text(const DiagPort *port, const DiagVerdict *verdict)
{
	DiagRate enabled = diag_modes_best(diag_port_enabled(port));
	DiagRate supported = diag_modes_best(diag_port_supported(port));
	g_autofree char *could_be = diag_rate_name(verdict->enabled);
	g_autofree char *enables = diag_rate_name(enabled);
	g_autofree char *supports = diag_rate_name(supported);
	GString *text = g_string_new(NULL);

	if (verdict->trained_low)
		g_string_printf(text, "trained low or capped: it could be %s", could_be);
	else if (port->number && diag_rate_is_below(verdict->active, supported) &&
		 !diag_link_is_plane(port))
		g_string_printf(text, "this end supports %s and enables %s; the far end is unknown",
				supports, enables);
	return g_string_free(text, text->len == 0);
}

static void add_damage(GString *text, const DiagPort *end)
{
	DiagCounts counts = diag_port_counts(end, NULL);

	for (guint i = 0; i < DIAG_N_COUNTERS; i++) {
		g_autofree char *label = NULL;
		g_autofree char *total = NULL;

		if (counts.of[i].value <= DIAG_USUAL_TOTAL ||
		    !diag_counter_shows_damage(diag_counter_nth(i)))
			continue;
		label = diag_port_label(end);
		total = diag_text_count(counts.of[i].value, "");
		diag_text_add(text, ", ", "%s is %s at %s", diag_counter_name(diag_counter_nth(i)),
			      total, label);
	}
}

char *diag_link_verdict_text(const DiagPort *port)
{
	DiagVerdict verdict = diag_link_verdict(port);
	g_autofree char *enabled = diag_rate_name(verdict.enabled);
	g_autoptr(GString) damage = g_string_new(NULL);
	GString *text;

	if (!verdict.judged)
		return partial_verdict_text(port, &verdict);
	text = g_string_new(NULL);
	if (verdict.trained_low)
		diag_text_add(text, "; ", "trained low: both ends enable %s", enabled);
	if (verdict.capped_by[0]) {
		g_autofree char *cause = diag_verdict_capped_text(&verdict);

		diag_text_add(text, "; ", "capped: %s", cause);
	}
	if (verdict.limited_by) {
		g_autofree char *cause = diag_verdict_limited_text(&verdict);

		diag_text_add(text, "; ", "limited by hardware: %s", cause);
	}
	if (verdict.plane && verdict.supported.width > DIAG_WIDTH_1X)
		g_string_append(text, "taken for one plane of a multi-plane port");
	if (!text->len && verdict.active.could_also_be &&
	    verdict.active.speed < verdict.enabled.speed)
		g_string_printf(text, "cannot tell whether it reached %s", enabled);
	add_damage(damage, port);
	if (port->peer)
		add_damage(damage, port->peer);
	if (damage->len)
		g_string_append_printf(text, "%s %s", text->len ? ";" : "at full rate, but",
				       damage->str);
	if (!text->len)
		g_string_append(text, "at its best");
	return g_string_free(text, FALSE);
}
