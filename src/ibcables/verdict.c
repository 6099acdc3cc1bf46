/* The verdict on a link, in sentences. */
#include <math.h>

#include <src/ibcables/survey.h>

/* Adds the clause as a sentence, and frees it. A remedy that two faults share is said once. */
static void add_sentence(GString *text, char *clause)
{
	g_autofree char *sentence = g_strconcat(clause, ".", NULL);

	if (!strstr(text->str, sentence))
		diag_text_add(text, " ", "%s", sentence);
	g_free(clause);
}

/* A remedy may start with a port's name, whose letter case must stay. */
static char *after_lead(const char *lead, char *clause)
{
	g_autofree char *taken = clause;

	return g_strconcat(lead, taken, NULL);
}

static void add_faults(GString *text, const Link *link)
{
	g_autoptr(GString) remedies = g_string_new(NULL);

	for (DiagFault fault = 0; fault < DIAG_N_FAULTS; fault++) {
		for (guint i = 0; i < link->n_ends; i++) {
			if (!(link->ends[i]->faults >> fault & 1))
				continue;
			add_sentence(text, diag_fault_text(link->ends[i], fault));
			add_sentence(remedies, after_lead("Verdict: ",
							  diag_fault_blame(link->ends[i],
									   link->ends[!i], fault)));
		}
	}
	if (remedies->len)
		diag_text_add(text, " ", "%s", remedies->str);
}

/* "No fault" is said only of what was seen. */
static void add_limits_of_view(GString *text, const DiagCableEnd *end)
{
	g_autofree char *label = diag_port_label(end->port);
	Health health = health_of(end);

	if (health == HEALTH_UNSUPPORTED)
		add_sentence(text, g_strdup_printf("%s does not report its signal", label));
	else if (health == HEALTH_UNKNOWN)
		add_sentence(text, g_strdup_printf("The signal at %s is unknown", label));
	else if (health == HEALTH_GOOD && isnan(end->signal.ber[DIAG_BER_RAW]))
		add_sentence(text, g_strdup_printf("The bit errors at %s are unknown", label));
	if (end->module.rx_is_false)
		add_sentence(
			text,
			g_strdup_printf(
				"%s reports no light on any lane although its link works, so that reading is ignored",
				label));
}

char *link_verdict(const Link *link)
{
	const DiagCableEnd *first = link->ends[0];
	g_autofree char *label = diag_port_label(first->port);
	GString *text = g_string_new(NULL);

	if (diag_port_is_down(first->port) &&
	    diag_port_registers_state(first->port) == DIAG_RECORD_READ) {
		g_autofree char *lead = g_strconcat(label, " is down: ", NULL);

		add_sentence(text, after_lead(lead, diag_down_blame(first)));
	}
	add_faults(text, link);
	for (guint i = 0; i < link->n_ends; i++)
		add_limits_of_view(text, link->ends[i]);
	if (health_of(first) == HEALTH_GOOD)
		add_sentence(text, g_strdup(text->len ? "What could be read shows no fault" :
					    link->n_ends == 2 ? "Neither end shows a fault" :
								"This end shows no fault"));
	return g_string_free(text, FALSE);
}
