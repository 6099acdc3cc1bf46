/* The families of rules, and which rules an audit runs. Their rows are in rules/. */
#include <fnmatch.h>

#include <libdiag/audit/plan-private.h>
#include <libdiag/audit/rules.h>

gboolean diag_applies_on_fabric(const DiagAuditOptions *options)
{
	return !options->local;
}

gboolean diag_applies_on_host(const DiagAuditOptions *options)
{
	return options->local;
}

gboolean diag_applies_with_expect(const DiagAuditOptions *options)
{
	return options->n_expect || (options->plan && options->plan->has_rates);
}

gboolean diag_applies_with_baseline(const DiagAuditOptions *options)
{
	return options->baseline != NULL;
}

gboolean diag_applies_on_fabric_with_baseline(const DiagAuditOptions *options)
{
	return diag_applies_on_fabric(options) && diag_applies_with_baseline(options);
}

gboolean diag_applies_with_plan(const DiagAuditOptions *options)
{
	return options->plan != NULL;
}

/* clang-format off */
/* The families in the order of a report. */
static const DiagRuleRow *const families[] = {
	diag_sweep_rules,
	diag_node_rules,
	diag_hardware_rules,
	diag_sm_rules,
	diag_id_rules,
	diag_cabling_rules,
	diag_link_rate_rules,
	diag_link_state_rules,
	diag_host_rules,
	diag_topo_rules,
	diag_route_rules,
	diag_pkey_rules,
	diag_counter_rules,
	diag_phy_rules,
	diag_ibdiagnet_rules, /* last, since it looks at the findings of the others */
};
/* clang-format on */

const DiagRuleRow *diag_rule_row(guint index)
{
	for (guint i = 0; i < G_N_ELEMENTS(families); i++)
		for (const DiagRuleRow *row = families[i]; row->rule.name; row++)
			if (!index--)
				return row;
	return NULL;
}

const DiagRule *diag_rule_nth(guint index)
{
	const DiagRuleRow *row = diag_rule_row(index);

	return row ? &row->rule : NULL;
}

gboolean diag_rule_matches(const DiagRule *rule, const char *pattern)
{
	gsize family = strcspn(rule->name, ".");

	return !fnmatch(pattern, rule->name, FNM_CASEFOLD) ||
	       (strlen(pattern) == family && !g_ascii_strncasecmp(pattern, rule->name, family));
}

gboolean diag_rule_pattern_check(const char *pattern, GError **error)
{
	for (guint i = 0; diag_rule_nth(i); i++)
		if (diag_rule_matches(diag_rule_nth(i), pattern))
			return TRUE;
	return diag_fail(error, DIAG_ERROR_INVALID,
			 "'%s' matches no rule; ibaudit --list-rules lists them", pattern);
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

gboolean diag_rule_is_too_deep(const DiagRuleRow *row, const DiagAuditOptions *options)
{
	return row->groups & DIAG_GROUPS_DEEP && !options->deep &&
	       !matches_any(&row->rule, options->only);
}

static gboolean would_run(const DiagRuleRow *row, const DiagAuditOptions *options)
{
	return diag_rule_is_chosen(row, options) && (!row->applies || row->applies(options));
}

gboolean diag_audit_runs(const DiagAuditOptions *options, const char *pattern)
{
	const DiagRuleRow *row;

	for (guint i = 0; (row = diag_rule_row(i)); i++)
		if (diag_rule_matches(&row->rule, pattern) && would_run(row, options))
			return TRUE;
	return FALSE;
}

guint diag_audit_groups(const DiagAuditOptions *options)
{
	const DiagRuleRow *row;
	guint groups = 0;

	for (guint i = 0; (row = diag_rule_row(i)); i++)
		groups |= would_run(row, options) ? row->groups : 0;
	/* The node check has its firmware versions from sysfs. */
	return (options->deep || options->only) && !options->local ? groups :
								     groups & ~DIAG_GROUPS_DEEP;
}
