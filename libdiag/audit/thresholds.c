#include <libdiag/audit/thresholds.h>
#include <libdiag/base/lines.h>

DiagThresholds diag_thresholds_default(void)
{
	DiagThresholds thresholds = { .bers = DIAG_DEFAULT_BER_LIMITS };

	for (guint i = 0; i < DIAG_N_COUNTERS; i++) {
		thresholds.info[i] = diag_counter_nth(i)->kind == DIAG_COUNTS_SIDE_EFFECTS;
		thresholds.warning[i] = diag_counter_nth(i)->warning;
		thresholds.critical[i] = diag_counter_nth(i)->critical;
	}
	return thresholds;
}

/* "SymbolBER", in any letter case; DIAG_N_BERS for any other name. */
static DiagBerKind find_ber(const char *name)
{
	g_autoptr(GString) kind = g_string_new(name);
	DiagBerKind found = diag_text_remove_suffix(kind, "BER") ? 0 : DIAG_N_BERS;

	while (found < DIAG_N_BERS && g_ascii_strcasecmp(kind->str, diag_ber_name(found)) != 0)
		found++;
	return found;
}

static gboolean set_ber(double *limit, const char *name, const char *text, GError **error)
{
	char *end;

	*limit = g_ascii_strtod(text, &end);
	return (!*end && *limit > 0 && *limit <= 1) ||
	       diag_fail(error, DIAG_ERROR_FORMAT, "%s '%s' is not a rate like 1e-14", name, text);
}

static gboolean set(DiagThresholds *thresholds, const char *name, const char *text, GError **error)
{
	const DiagCounter *counter = diag_counter_find(name);
	guint64 allowed;
	guint index;

	if (find_ber(name) != DIAG_N_BERS)
		return set_ber(&thresholds->bers.of[find_ber(name)], name, text, error);
	if (!counter || counter->kind > DIAG_COUNTS_CONGESTION)
		return diag_fail(
			error, DIAG_ERROR_FORMAT,
			"'%s' is not an error counter; use a name such as SymbolErrorCounter, or SymbolBER for a bit error rate",
			name);
	if (!diag_number_parse(text, name, 0, G_MAXINT64, &allowed, error))
		return FALSE;
	index = diag_counter_index(counter);
	/* Congestion is never a fault. */
	thresholds->info[index] = counter->kind == DIAG_COUNTS_CONGESTION ? allowed + 1 : 0;
	thresholds->warning[index] = counter->kind == DIAG_COUNTS_CONGESTION ? 0 : allowed + 1;
	thresholds->critical[index] = counter->critical ? MAX(counter->critical, allowed + 1) : 0;
	return TRUE;
}

DiagThresholds *diag_thresholds_read(const char *path, GError **error)
{
	DiagThresholds thresholds = diag_thresholds_default();
	g_auto(DiagLines) lines = { 0 };
	char *line, *name, *value;

	if (!diag_lines_open(&lines, path, error))
		return NULL;
	while ((line = diag_lines_next(&lines))) {
		if (!diag_line_split(line, &name, &value, error) ||
		    (name && !set(&thresholds, name, value, error))) {
			diag_lines_locate(&lines, error);
			return NULL;
		}
	}
	return g_memdup2(&thresholds, sizeof(thresholds));
}
