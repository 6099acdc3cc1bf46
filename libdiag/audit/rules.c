/* Every rule, one row each. */
#include <libdiag/audit/rules.h>

static gboolean with_expect(const DiagAudit *audit)
{
	return audit->options->n_expect > 0;
}

/* clang-format off */
#define RULE(name, severity, fires_when) { name, DIAG_SEVERITY_##severity, fires_when }

static const DiagRuleRow rules[] = {
	{ RULE("sweep.unreachable", UNKNOWN, "a far end or an attribute gave no answer, or input could not be read"),
	  diag_check_unreachable },
	{ RULE("sweep.isolated", UNKNOWN, "the local port is down, so no fabric was seen"),
	  diag_check_isolated },

	{ RULE("link.trained-low", CRITICAL, "width or speed is below the best that both ends enable"),
	  .check_link = diag_check_trained_low },
	{ RULE("link.capped", WARNING, "an end enables less than both support"),
	  .check_link = diag_check_capped },
	{ RULE("link.mismatched", INFO, "the ends support different maxima"),
	  .check_link = diag_check_mismatched },
	{ RULE("link.below-expected", CRITICAL, "a link is below --expect"),
	  .check_link = diag_check_expected, with_expect },
	{ RULE("link.odd-rate", WARNING, "masks are unknown, and a link is slower than most of its kind on its switch"),
	  diag_check_odd_rate },
	{ RULE("link.inconsistent", WARNING, "the ends disagree, or a speed lacks its capability bit"),
	  .check_link = diag_check_inconsistent },
	{ RULE("link.not-active", WARNING, "a link is up, but Down, Initialize or Armed"),
	  .check_link = diag_check_not_active },
	{ RULE("link.disabled", WARNING, "a port is Disabled; info if the journal says why"),
	  diag_check_disabled },
	{ RULE("link.loop", INFO, "a cable joins a switch to itself"),
	  .check_link = diag_check_loop },
};
/* clang-format on */

const DiagRuleRow *diag_rule_row(guint index)
{
	return index < G_N_ELEMENTS(rules) ? &rules[index] : NULL;
}

const DiagRule *diag_rule_nth(guint index)
{
	return index < G_N_ELEMENTS(rules) ? &rules[index].rule : NULL;
}
