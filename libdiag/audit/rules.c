/* Every rule, one row each, and which of them an audit runs. */
#include <fnmatch.h>

#include <libdiag/audit/rules.h>
#include <libdiag/audit/plan-private.h>

static gboolean on_fabric(const DiagAuditOptions *options)
{
	return !options->local;
}

static gboolean on_host(const DiagAuditOptions *options)
{
	return options->local;
}

static gboolean with_expect(const DiagAuditOptions *options)
{
	return options->n_expect || (options->plan && options->plan->has_rates);
}

static gboolean with_baseline(const DiagAuditOptions *options)
{
	return options->baseline != NULL;
}

static gboolean with_plan(const DiagAuditOptions *options)
{
	return options->plan != NULL;
}

/* clang-format off */
#define FABRIC(name, severity, check, applies, when) { { name, DIAG_SEVERITY_##severity, when }, diag_check_##check, NULL, applies }
#define LINK(name, severity, check, applies, when)   { { name, DIAG_SEVERITY_##severity, when }, NULL, diag_check_##check, applies }

/* topo.uplinks comes after the rules that can explain a missing trunk. */
static const DiagRuleRow rules[] = {
	FABRIC("sweep.unreachable", UNKNOWN,  unreachable,    NULL,          "a far end or an attribute gave no answer, or input could not be read"),
	FABRIC("sweep.isolated",    UNKNOWN,  isolated,       on_fabric,     "the local port is down, so no fabric was seen"),
	FABRIC("node.ports",        CRITICAL, ports,          on_host,       "--local: fewer InfiniBand ports are Active than --ports, or than there are"),
	FABRIC("node.firmware",     WARNING,  firmware,       on_host,       "--local: adapters of one board type differ in firmware"),
	FABRIC("sm.master",         CRITICAL, master,         on_fabric,     "several subnet managers are master; or none is, in a complete sweep"),
	FABRIC("id.duplicate-guid", CRITICAL, duplicate_guid, on_fabric,     "one GUID is in two places"),
	FABRIC("id.duplicate-lid",  CRITICAL, duplicate_lid,  on_fabric,     "LID ranges overlap"),
	FABRIC("id.description",    INFO,     description,    on_fabric,     "a description is repeated, or is the factory's"),
	FABRIC("change.lost",       CRITICAL, lost,           with_baseline, "--baseline: a link or a node is gone"),
	FABRIC("change.slowed",     CRITICAL, slowed,         with_baseline, "--baseline: a link is slower"),
	FABRIC("change.moved",      WARNING,  moved,          with_baseline, "--baseline: a cable ends elsewhere, or two are swapped"),
	FABRIC("change.added",      INFO,     added,          with_baseline, "--baseline: a link or a node is new"),
	FABRIC("change.replaced",   INFO,     replaced,       with_baseline, "--baseline: another GUID has the same name in the same place"),
	FABRIC("plan.miswired",     CRITICAL, miswired,       with_plan,     "--plan: a cable ends elsewhere, or two are swapped"),
	FABRIC("plan.missing",      CRITICAL, missing,        with_plan,     "--plan: a link or a node is not there"),
	FABRIC("plan.extra",        WARNING,  extra,          with_plan,     "--plan: a link or a node is not in the plan"),
	LINK("link.trained-low",    CRITICAL, trained_low,    on_fabric,     "width or speed is below the best that both ends enable"),
	LINK("link.capped",         WARNING,  capped,         on_fabric,     "an end enables less than both support"),
	LINK("link.mismatched",     INFO,     mismatched,     on_fabric,     "the ends support different maxima"),
	LINK("link.below-expected", CRITICAL, expected,       with_expect,   "a link is below --expect, or below its rate in the plan"),
	FABRIC("link.odd-rate",     WARNING,  odd_rate,       on_fabric,     "masks are unknown, and a link is slower than most of its kind on its switch"),
	LINK("link.inconsistent",   WARNING,  inconsistent,   on_fabric,     "the ends disagree, or a speed lacks its capability bit"),
	LINK("link.not-active",     WARNING,  not_active,     NULL,          "a link is up, but Down, Initialize or Armed"),
	FABRIC("link.disabled",     WARNING,  disabled,       NULL,          "a port is Disabled; info if the journal says why"),
	LINK("link.loop",           INFO,     loop,           on_fabric,     "a cable joins a switch to itself"),
	FABRIC("topo.uplinks",      WARNING,  uplinks,        on_fabric,     "a leaf has fewer uplinks than its peers"),
	FABRIC("topo.rail",         WARNING,  rail,           on_fabric,     "most hosts on a leaf use one device name, and a few use another"),
	LINK("counter.errors",      WARNING,  errors,         on_fabric,     "error counters rise; info to critical, by the counter and the rise"),
	LINK("counter.saturated",   WARNING,  saturated,      on_fabric,     "an error counter is stuck at its maximum, and has no wider twin"),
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

gboolean diag_rule_matches(const DiagRule *rule, const char *pattern)
{
	gsize family = strcspn(rule->name, ".");

	return !fnmatch(pattern, rule->name, FNM_CASEFOLD) ||
	       (strlen(pattern) == family && !g_ascii_strncasecmp(pattern, rule->name, family));
}

gboolean diag_rule_pattern_check(const char *pattern, GError **error)
{
	for (guint i = 0; i < G_N_ELEMENTS(rules); i++)
		if (diag_rule_matches(&rules[i].rule, pattern))
			return TRUE;
	return diag_fail(error, DIAG_ERROR_INVALID,
			 "'%s' fits no rule; ibaudit --list-rules lists them", pattern);
}

static gboolean matches_any(const DiagRule *rule, const char *const *patterns)
{
	for (; patterns && *patterns; patterns++)
		if (diag_rule_matches(rule, *patterns))
			return TRUE;
	return FALSE;
}

gboolean diag_rule_is_chosen(const DiagRuleRow *row, const DiagAuditOptions *options)
{
	return (!options->only || matches_any(&row->rule, options->only)) &&
	       !matches_any(&row->rule, options->skip);
}

gboolean diag_audit_runs(const DiagAuditOptions *options, const char *pattern)
{
	for (const DiagRuleRow *row = rules; row < rules + G_N_ELEMENTS(rules); row++)
		if (diag_rule_matches(&row->rule, pattern) && diag_rule_is_chosen(row, options) &&
		    (!row->applies || row->applies(options)))
			return TRUE;
	return FALSE;
}
